//! Stagelight's scene: nodes, resources, animation and visibility, with no GPU.
//!
//! A game edits a [`Scene`] through typed handles. A renderer calls [`Scene::update`] once a frame and then reads
//! the tables, batches and change lists of the [`render`] module.
//!
//! ```
//! use glam::Vec3;
//! use stagelight_assets::Transform;
//! use stagelight_scene::{Material, Scene, shapes};
//!
//! let mut scene = Scene::default();
//! let mesh = scene.add_mesh(shapes::cube(Vec3::ONE))?;
//! let red = scene.add_material(Material::pbr().base_color([0.8, 0.1, 0.1, 1.0]))?;
//! let cube = scene.spawn(mesh, red, Transform::IDENTITY)?;
//! scene.set_translation(cube, Vec3::new(0.0, 2.0, 0.0))?;
//! assert_eq!(scene.world_bounds(cube)?.max.y, 2.5);
//! # Ok::<(), stagelight_scene::SceneError>(())
//! ```
//!
//! This crate is a part of `stagelight`. Only what that crate re-exports is stable.

mod animation;
mod attachment;
mod batches;
mod camera;
mod changes;
mod checked_model;
mod cull;
mod deform;
mod displacement;
mod error;
mod frustum;
mod geometry;
mod handle;
mod index;
mod instance;
mod instance_sync;
mod journal;
mod light;
mod lod;
mod material;
mod material_layers;
mod merge;
mod mesh;
mod model;
mod model_resources;
mod morph;
mod node;
mod object;
mod placement;
mod posing;
mod raycast;
pub mod render;
mod scene;
pub mod shapes;
mod skin;
mod stale_objects;
mod sweep;
mod template_node;
mod texture;
mod tree;
mod triangle_bvh;
mod update;

pub use animation::{AnimationEvent, AnimationState, BlendSpace, JointPose, Playback};
pub use attachment::Attached;
pub use camera::{Camera, CameraView};
pub use error::SceneError;
pub use frustum::Frustum;
pub use geometry::{Aabb, Ray};
pub use handle::{CameraId, ClipId, LightId, MaterialId, MeshId, ModelId, NodeId, ObjectId, TextureId};
pub use lod::LodLevel;
pub use material::{IntoSlot, Material, UniformValue};
pub use mesh::VerticesMut;
pub use object::{ALL_LAYERS, DEFAULT_LAYERS, Objects};
pub use raycast::RayHit;
pub use scene::Scene;
pub use skin::{Joint, Skin};
pub use texture::TextureRegion;
