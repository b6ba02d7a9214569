//! What a graph decided, as plain data. Passes, GPU passes, resources and slots refer to each other by index.

mod describe;
mod print;

use serde::Serialize;

pub(crate) use describe::describe;

use crate::{FrameReport, PassKind};

/// A compiled frame at one view size. It prints as text with `Display`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The view's width and height.
    pub view: [u32; 2],
    /// The counts that executing it would report.
    pub report: FrameReport,
    /// Every pass, in the order of adding.
    pub passes: Vec<PlannedPass>,
    /// What the GPU runs, in order.
    pub gpu_passes: Vec<GpuPass>,
    /// Every resource, in the order of declaring.
    pub resources: Vec<Resource>,
    /// The storage that transient resources take turns in.
    pub slots: Vec<Slot>,
}

impl Plan {
    /// The first pass with this name.
    pub fn pass(&self, name: &str) -> Option<&PlannedPass> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    /// The GPU pass that the first pass with this name is part of.
    pub fn gpu_pass_of(&self, name: &str) -> Option<&GpuPass> {
        self.gpu_passes.get(self.pass(name)?.gpu_pass?)
    }

    /// The first resource with this name.
    pub fn resource(&self, name: &str) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.name == name)
    }
}

/// A pass, and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlannedPass {
    /// The name that it was added under.
    pub name: String,
    /// Whether it runs, and why not.
    pub status: Status,
    /// The GPU pass that it is part of. For clears that went to several, the first.
    pub gpu_pass: Option<usize>,
    /// The resources that it declared as read or kept.
    pub reads: Vec<usize>,
    /// The resources that it declared as written.
    pub writes: Vec<usize>,
    /// The colour slots of its GPU pass that belong to its neighbours.
    pub masked: Vec<usize>,
    /// The attachments that its pipelines must be built for, if it runs.
    #[serde(skip)]
    pub layout: Option<crate::TargetLayout>,
}

/// What became of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It records commands.
    Runs,
    /// It records nothing, but its clears or resolves happen, as actions of a GPU pass.
    ActionsOnly,
    /// It is turned off.
    Disabled,
    /// Culled: it has no work.
    NoWork,
    /// Culled: nothing needs what it writes.
    Unused,
}

/// A render pass, a compute pass or a run of copies.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GpuPass {
    /// Its label in a GPU debugger.
    pub label: String,
    /// Whether it renders, computes or copies.
    pub kind: PassKind,
    /// Its passes, in order, with those whose clears it took over.
    pub passes: Vec<usize>,
    /// Its colour attachments, by slot.
    pub colors: Vec<Attachment>,
    /// Its depth attachment.
    pub depth: Option<Attachment>,
    /// Why it is not part of the GPU pass before it. `None` for the first.
    pub split: Option<Split>,
}

/// Why two neighbours did not merge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "reason", content = "resource")]
#[non_exhaustive]
pub enum Split {
    /// Optimisation is off.
    NotOptimized,
    /// They are of different kinds, or are copies.
    Kind,
    /// Their attachments differ.
    Attachments,
    /// One's attachments are a subset of the other's, but it does not allow that merge.
    SubsetNotAllowed,
    /// The subset merge needs [`Options::independent_blend`](crate::Options::independent_blend).
    NoIndependentBlend,
    /// The later one clears this shared attachment.
    Clears(String),
    /// The earlier one resolves this shared attachment.
    Resolved(String),
    /// One writes this resource, and the other uses it in another way.
    Hazard(String),
}

/// An attachment of a GPU pass.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attachment {
    /// The texture's index.
    pub resource: usize,
    /// The texture's name.
    pub name: String,
    /// The mip that is drawn to.
    pub mip: u32,
    /// The layer that is drawn to.
    pub layer: u32,
    /// What happens to it first.
    pub load: Load,
    /// What happens to it last.
    pub store: Store,
    /// The name of the texture that it is resolved into.
    pub resolve: Option<String>,
}

/// What a GPU pass does with an attachment as it begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Load {
    /// Loads its contents.
    Load,
    /// Clears it to this value.
    Clear([f32; 4]),
    /// Needs nothing of it. See [`Options::dont_care`](crate::Options::dont_care).
    DontCare,
}

/// What a GPU pass does with an attachment as it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Store {
    /// Writes it to memory.
    Store,
    /// Drops it, since nothing reads it.
    Discard,
}

/// A texture or buffer, and when the frame uses it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Resource {
    /// The name that it was declared under.
    pub name: String,
    /// The host owns it.
    pub imported: bool,
    /// A texture's format; `None` for a buffer.
    pub format: Option<String>,
    /// A texture's width and height; `None` for a buffer.
    pub size: Option<[u32; 2]>,
    /// Its estimated size; 0 if it is imported or unused.
    pub bytes: u64,
    /// The first and last GPU pass to use it.
    pub lifetime: Option<[usize; 2]>,
    /// Its storage, unless it is imported or unused.
    pub slot: Option<usize>,
}

/// One texture or buffer from the pool.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Slot {
    /// The resources that take turns in it, in order.
    pub resources: Vec<usize>,
    /// Its estimated size.
    pub bytes: u64,
    /// The names of its inferred usage flags. `TRANSIENT_ATTACHMENT` needs no memory on a tiled GPU.
    pub usage: Vec<String>,
}
