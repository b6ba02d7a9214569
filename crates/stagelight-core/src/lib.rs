//! Stagelight's renderer: materials and shader variants, batching, features, and the lowering of a pipeline's
//! commands to a render graph. It knows no particular effect: each is a [`Feature`].
//!
//! This crate is a part of `stagelight`. Only what that crate re-exports is stable.

mod capture;
mod command_needs;
mod draw;
mod error;
mod feature;
mod frame;
mod frame_readers;
mod gpu;
mod image;
mod kernel;
mod load;
mod lower;
mod motion;
mod occlusion;
mod renderer;
mod settings;
mod shader;
mod stats;
mod store;
mod surface;
mod sync;
mod view;
mod waiting;
mod workers;

pub use capture::{Capture, Detail, Explanation, Fate, PassCost, Picture, StageCapture, Topic};
pub use draw::{Batch, BlendOrder, Divider, Draw, DrawDesc, Geometry, GeometryDesc, VertexStream};
pub use error::Error;
pub use feature::{Feature, OtherFeatures, Registry};
pub use frame::Frame;
pub use gpu::{Backend, Capabilities, DeviceClass, Gpu, Tier};
pub use image::Image;
pub use load::LoadState;
pub use lower::{DrawPass, FrameResource, GeometryPass, History, Lowering, Pass, PassDesc};
pub use occlusion::{LitSurfaces, Occluder};
pub use renderer::{Canvas, PipelineId, Renderer, Target, View, WarmUp};
pub use settings::{Quality, Setting, SettingId, Settings};
pub use shader::{Flag, ForeignShader, FrontEnd, Hook, HookPoint, OpenType, Translation};
pub use stats::{CounterId, Stats};
#[cfg(feature = "simplify")]
pub use store::simplified_mesh;
pub use store::{ObjectColumn, Resource, SharedId, Table, TableRows};
pub use surface::{Surface, SurfaceFrame, SurfaceOptions};
pub use view::{ViewSlot, Viewpoint};
pub use workers::{Panicked, Task};
