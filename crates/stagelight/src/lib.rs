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
pub mod features;
#[cfg(feature = "inspector")]
mod inspector;
#[cfg(all(doctest, feature = "default"))]
mod manual;
mod stock;
#[cfg(feature = "hot-reload")]
mod watcher;

#[cfg(feature = "dissect")]
pub use dissect::dissect;
pub use stagelight_assets::{
    AlphaMode, ByteSource, ClipData, Content, Diagnostic, Diagnostics, Download, Downloads, Filter, Light, LightKind,
    Limits, MeshData, ModelData, MorphTarget, Place, Projection, Sampler, Severity, TexelFormat, TextureData,
    TextureKind, TextureSlot, Topology, Transform, Wrap,
};
pub use stagelight_core::{
    Backend, Canvas, Capabilities, DeviceClass, Error, Gpu, Image, LoadState, PipelineId, Quality, Renderer, Setting,
    Settings, Stats, Surface, SurfaceFrame, SurfaceOptions, Target, Tier, View, WarmUp,
};
#[doc(inline)]
pub use stagelight_graph as graph;
pub use stagelight_scene::render::ObjectInfo;
pub use stagelight_scene::{
    ALL_LAYERS, Aabb, AnimationEvent, AnimationState, Attached, BlendSpace, Camera, CameraId, CameraView, ClipId,
    DEFAULT_LAYERS, Frustum, IntoSlot, Joint, JointPose, LightId, LodLevel, Material, MaterialId, MeshId, ModelId,
    NodeId, ObjectId, Objects, Playback, Ray, RayHit, Scene, SceneError, Skin, TextureId, TextureRegion, UniformValue,
    VerticesMut, shapes,
};
pub use stock::{headless, headless_async, renderer};
#[cfg(feature = "hot-reload")]
pub use watcher::Watcher;
#[cfg(feature = "inspector")]
pub use {egui, inspector::Inspector};
pub use {glam, wgpu};

/// Files as plain data, for a host that reads on its own threads or builds a [`ModelData`] or a [`ClipData`] in code.
pub mod assets {
    pub use stagelight_assets::{
        CameraData, Channel, ChannelTarget, Curve, Horde3dAttachment, Horde3dEmitter, Horde3dLight,
        Horde3dParticleChannel, Horde3dParticleEffect, Horde3dTerrain, InputKind, Interpolation, LayerInput, Located,
        MATERIAL_LAYERS, MaterialChannel, MaterialData, MaterialLayer, NodeData, PBR_SHADER, PartData, Property,
        SkinData, linear_to_srgb, read_gltf_bytes, read_heights, read_model, read_texture, srgb_to_linear,
    };
    pub use stagelight_assets::{write_file, write_new_file};

    /// The XML layer under every format of ours, for a feature that reads files of its own.
    pub mod xml {
        pub use stagelight_assets::xml::{Attributes, Document, Element};
    }
}

/// A frame taken apart: see [`View::captured`].
pub mod capture {
    pub use stagelight_core::{Capture, Detail, Explanation, Fate, PassCost, Picture, StageCapture, Topic};

    #[cfg(feature = "dissect")]
    pub use crate::dissect::Report;
}

/// What it takes to write an effect of your own: see [`Feature`](extend::Feature).
pub mod extend {
    pub use bytemuck;
    pub use stagelight_assets::fingerprint;
    pub use stagelight_assets::paced::pause;
    #[cfg(feature = "simplify")]
    pub use stagelight_core::simplified_mesh;
    pub use stagelight_core::{
        Batch, BlendOrder, CounterId, Divider, Draw, DrawDesc, DrawPass, Feature, Flag, ForeignShader, Frame,
        FrameResource, FrontEnd, Geometry, GeometryDesc, GeometryPass, History, Hook, HookPoint, LitSurfaces, Lowering,
        ObjectColumn, Occluder, OpenType, OtherFeatures, Panicked, Pass, PassDesc, Registry, Resource, SettingId,
        SharedId, Table, TableRows, Task, Translation, VertexStream, ViewSlot, Viewpoint,
    };
    pub use stagelight_features::common;
    pub use stagelight_scene::render::{
        BatchInfo, Change, ChangeList, Changes, CullQuery, LodView, Motion, ObjectRow, Visible,
    };
}

/// What a pipeline file says, and [`PipelineBuilder`](pipeline::PipelineBuilder), which says the same in code.
pub mod pipeline {
    pub use stagelight_assets::pipeline::{
        Attribute, BufferIndex, ClassFilter, Command, CommandKind, Condition, DrawOrder, PipelineBuilder, PipelineData,
        Program, Stage, StageBuilder, Target, TargetFormat,
    };
}
