//! An embeddable real-time game renderer whose frame is a file.
//!
//! ```
//! use stagelight::glam::Vec3;
//! use stagelight::{Camera, Material, Projection, Transform, shapes};
//!
//! let mut renderer = stagelight::headless()?;
//! let scene = renderer.scene_mut();
//! let ball = scene.add_mesh(shapes::sphere(1.0, 32))?;
//! let red = scene.add_material(Material::pbr().base_color([0.8, 0.1, 0.1, 1.0]))?;
//! scene.spawn(ball, red, Transform::IDENTITY)?;
//! let lens = Camera::new(Projection::Perspective { fov_y: 0.8, near: 0.1, far: 100.0 });
//! let camera = scene.spawn_camera(lens, Transform::from_translation(Vec3::Z * 4.0))?;
//!
//! let picture = renderer.snapshot(camera, [64, 64])?;
//! let [red, green, ..] = picture.pixel(32, 32);
//! assert!(red > green);
//! # Ok::<(), stagelight::Error>(())
//! ```

#[cfg(feature = "dissect")]
mod dissect;
#[cfg(feature = "inspector")]
mod inspector;
mod stock;
#[cfg(feature = "hot-reload")]
mod watcher;

#[cfg(feature = "dissect")]
pub use dissect::dissect;
#[cfg(feature = "inspector")]
pub use inspector::Inspector;
pub use stagelight_assets::{
    AlphaMode, ByteSource, ClipData, Content, Diagnostic, Diagnostics, Filter, Light, LightKind, Limits, MeshData,
    ModelData, MorphTarget, Place, Projection, Sampler, Severity, TexelFormat, TextureData, TextureKind, TextureSlot,
    Topology, Transform, Wrap, pipeline,
};
pub use stagelight_core::WarmUp;
pub use stagelight_core::{
    Backend, Canvas, Capabilities, Error, Gpu, Image, PipelineId, Renderer, Setting, Settings, Stats, Surface,
    SurfaceFrame, SurfaceOptions, Target, Tier, View,
};
pub use stagelight_scene::*;
pub use stock::{headless, renderer};
#[cfg(feature = "hot-reload")]
pub use watcher::Watcher;
pub use {glam, stagelight_assets as assets, stagelight_features as features, stagelight_graph as graph, wgpu};

/// A frame taken apart: see [`View::captured`].
pub mod capture {
    pub use stagelight_core::{Capture, Detail, Fate, PassCost, Picture, StageCapture};

    #[cfg(feature = "dissect")]
    pub use crate::dissect::Report;
}

/// What it takes to write an effect of your own: see [`Feature`](extend::Feature).
pub mod extend {
    pub use stagelight_core::{
        Batch, CounterId, Draw, DrawDesc, DrawPass, Feature, Flag, Frame, Geometry, GeometryDesc, GeometryPass, Hook,
        Lowering, OtherFeatures, Pass, PassDesc, Registry, Resource, SettingId, SharedId, Table, VertexStream,
        ViewSlot, Viewpoint,
    };
    pub use stagelight_core::{LitSurfaces, Occluder};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/particles.md")]
#[doc = include_str!("../../../docs/overlay.md")]
struct ParticlesAndOverlayManuals;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/moba.md")]
struct MobaManual;

#[cfg(all(doctest, feature = "dissect"))]
#[doc = include_str!("../../../docs/rendering.md")]
#[doc = include_str!("../../../docs/dissect.md")]
struct RenderingAndDissectManuals;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/horde3d.md")]
struct Horde3dManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mobile.md")]
struct MobileManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/lights.md")]
struct LightsManual;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
