//! The compiler: named steps on plain data. It sees no device and no view size, and takes time linear in the passes.

mod cull;
mod lower;
mod merge;
mod share;
mod validate;

use std::ops::Range;

use crate::declaration::{Activity, Attachment, Declaration, Node, Part, Use};
use crate::plan::{Load, Store};
use crate::registry::Registry;
use crate::{ErrorKind, GraphError, Init, Options, PassKind};

/// No step, group or slot.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub registry: &'a Registry,
    pub nodes: &'a [Node],
    pub activity: &'a [Activity],
    pub options: Options,
}

impl<'a> Input<'a> {
    fn declaration(&self, pass: u32) -> &'a Declaration {
        &self.nodes[pass as usize].declaration
    }

    /// What a step reads and writes besides its attachments: nothing, unless it records.
    pub fn uses(&self, step: &Step) -> &'a [Use] {
        if step.records { &self.declaration(step.pass).uses } else { &[] }
    }

    #[cold]
    pub fn error(&self, kind: ErrorKind, pass: u32, resource: u32, message: impl Into<String>) -> GraphError {
        self.registry.error(kind, &self.nodes[pass as usize].name, resource, message)
    }
}

/// What became of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Disabled,
    Idle,
    Unused,
    /// It draws nothing, and its clears became load actions of this later pass.
    Folded(u32),
    Live,
}

/// An attachment, and whether anything wants its contents afterwards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub attachment: Attachment,
    pub needed: bool,
}

impl Target {
    pub fn load(&self) -> Load {
        match self.attachment.init {
            Init::Keep => Load::Load,
            Init::Clear(value) => Load::Clear(value),
            Init::Overwrite => Load::DontCare,
        }
    }

    pub fn store(&self) -> Store {
        if self.needed { Store::Store } else { Store::Discard }
    }
}

/// A pass as it runs this frame.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub pass: u32,
    /// False for a pass that only clears or resolves.
    pub records: bool,
    pub targets: Range<usize>,
}

/// Why a step did not join the group before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    First,
    Literal,
    Kind,
    Attachments,
    NoOptIn,
    NoIndependentBlend,
    Clears(Part),
    Resolved(Part),
    Hazard(Part),
}

/// One GPU pass.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub kind: PassKind,
    pub steps: Range<usize>,
    pub targets: Range<usize>,
    pub split: Split,
}

/// How the frame uses one resource.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lifetime {
    pub resource: u32,
    pub first_pass: u32,
    /// Indices of groups, both included.
    pub first: u32,
    pub last: u32,
    pub usage: u32,
    /// It is loaded, stored or used outside a render pass's attachments.
    pub needs_memory: bool,
}

/// Storage that resources take in turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    /// The first of them. They all have its description.
    pub resource: u32,
    pub usage: u32,
    pub needs_memory: bool,
}

/// A compiled frame.
#[derive(Default)]
pub(crate) struct Schedule {
    pub fates: Vec<Fate>,
    pub steps: Vec<Step>,
    pub step_targets: Vec<Target>,
    pub groups: Vec<Group>,
    pub group_targets: Vec<Target>,
    /// In order of first use.
    pub lifetimes: Vec<Lifetime>,
    pub slots: Vec<Slot>,
    /// By resource; `NONE` for imports and for what the frame does not use.
    pub slot_of: Vec<u32>,
}

impl Schedule {
    pub fn steps_of(&self, group: &Group) -> &[Step] {
        &self.steps[group.steps.clone()]
    }

    pub fn targets_of(&self, group: &Group) -> &[Target] {
        &self.group_targets[group.targets.clone()]
    }
}

pub(crate) fn compile(input: Input) -> Result<Schedule, GraphError> {
    validate::validate(input)?;
    let mut schedule = Schedule::default();
    let first_writers = lower::lower(input, &mut schedule);
    cull::cull(input, &first_writers, &mut schedule)?;
    merge::merge(input, &mut schedule);
    share::find_lifetimes(input, &mut schedule);
    share::share_storage(input, &mut schedule);
    Ok(schedule)
}
