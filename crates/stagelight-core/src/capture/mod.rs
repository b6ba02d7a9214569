//! One view of one frame, taken apart: what each pass cost, what each stage read and wrote, and what became of each
//! object. The view is drawn literally, a pass at a time, which gives the same picture.

mod fates;
mod meter;
mod pictures;
mod recorder;
mod recording;

use std::sync::Arc;
use std::time::Duration;

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::PipelineData;
use stagelight_graph::Plan;
use stagelight_scene::ObjectId;

pub use fates::Fate;
pub(crate) use fates::GeometryLog;
pub(crate) use meter::Meter;
pub(crate) use recorder::Recorder;
pub(crate) use recording::Recording;

use crate::Image;

/// How much of a view to capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The plan, and what each pass cost.
    Costs,
    /// Those, with each stage's pictures and each object's fate.
    Everything,
}

/// What [`View::captured`](crate::View::captured) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// The pipeline that drew it.
    pub pipeline: PipelineData,
    /// The plan that the frame would have had if it had not been captured.
    pub plan: Plan,
    /// One for each of the plan's passes.
    pub passes: Vec<PassCost>,
    /// One for each of the pipeline's stages, and a last for the passes that the renderer adds to present the picture.
    pub stages: Vec<StageCapture>,
    /// Every object of the scene.
    pub objects: Vec<(ObjectId, Fate)>,
    /// What some of the plan's textures are for.
    pub explanations: Vec<Explanation>,
    /// Whether the view had no earlier frame to go on from, and so also filled its caches.
    pub is_first: bool,
    /// The warnings and errors since the last reload.
    pub problems: Vec<Diagnostic>,
    /// What to add to the frame's [counters](crate::Stats::counters), now that the GPU's own readback has come.
    pub corrections: Vec<(&'static str, i64)>,
}

/// What a texture is for: see [`Lowering::explain`](crate::Lowering::explain).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// An index into the plan's resources.
    pub resource: usize,
    /// The section of a report that shows it.
    pub topic: Topic,
    /// A sentence.
    pub about: &'static str,
}

/// What a texture belongs with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Shadow maps.
    Shadows,
    /// Reflections, ambient occlusion and the light in fog.
    IndirectLight,
    /// Depth, normals and motion vectors.
    Surfaces,
    /// What is kept for the next frame.
    History,
}

/// What one pass cost. `None` is a figure that the device cannot measure.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PassCost {
    /// An index into [`Capture::stages`].
    pub stage: usize,
    /// As in [`Stats`](crate::Stats).
    pub draw_calls: u32,
    /// As in [`Stats`](crate::Stats).
    pub triangles: u64,
    /// How often a fragment shader ran.
    pub pixels: Option<u64>,
    /// Planning, preparing and recording.
    pub cpu: Duration,
    /// Running alone, with every attachment loaded and stored.
    pub gpu: Option<Duration>,
}

/// The pictures of one stage.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StageCapture {
    /// Whether the host has it switched on. Its `when` may still keep it from running.
    pub switched_on: bool,
    /// The last colour buffer of the view's size that it drew to, among the output and the pipeline's targets.
    pub frame: Option<Arc<Picture>>,
    /// The textures that it read, as it found them.
    pub reads: Vec<Arc<Picture>>,
    /// The textures that it wrote, as it left them.
    pub writes: Vec<Arc<Picture>>,
    /// Its draws on empty buffers.
    pub alone: Option<Arc<Picture>>,
    /// The edges of its triangles, if it has more than full-screen ones and the device can draw edges.
    pub wireframe: Option<Arc<Picture>>,
}

/// A texture, made visible. One that is larger than the view is scaled down.
#[derive(Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The texture's name in the graph.
    pub name: String,
    /// Its format and size, and how its values became colours.
    pub caption: String,
    /// Its colours, depth or single channel, opaque.
    pub image: Image,
    /// Its alpha as a grey picture, unless that is the same everywhere.
    pub alpha: Option<Image>,
}
