//! What a pass declared, as plain data.

use smallvec::SmallVec;

use crate::{GraphError, Init, PassKind};

/// Every mip, or every layer.
pub(crate) const ALL: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub resource: u32,
    pub mip: u16,
    pub layer: u16,
}

impl Part {
    pub fn overlaps(self, other: Self) -> bool {
        let meet = |a, b| a == b || a == ALL || b == ALL;
        self.resource == other.resource && meet(self.mip, other.mip) && meet(self.layer, other.layer)
    }
}

/// Anything too large for a `u16` becomes an index that no texture has, which validation reports.
pub(crate) fn narrow(index: Option<u32>, default: u16) -> u16 {
    index.map_or(default, |index| index.min(u32::from(ALL) - 1) as u16)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attachment {
    pub part: Part,
    pub init: Init,
    pub is_depth: bool,
    pub resolve: Option<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// Writes some of it, so earlier writes still count.
    Modify,
    Replace,
}

/// An access other than as an attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    pub part: Part,
    pub access: Access,
    /// The bits of `TextureUsages` or `BufferUsages`, by the kind of resource.
    pub usage: u32,
}

/// How far a pass can adapt to a GPU pass with more attachments than its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subset {
    #[default]
    Never,
    SameSlots,
    AnySlots,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Declaration {
    pub kind: PassKind,
    /// The colours in order, then depth.
    pub attachments: SmallVec<[Attachment; 2]>,
    pub uses: SmallVec<[Use; 2]>,
    pub side_effect: bool,
    pub no_draw: bool,
    pub dynamic_state: bool,
    pub subset: Subset,
    /// Setup returns nothing, so a mistake made there waits here for the next compile.
    pub fault: Option<Box<GraphError>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Disabled,
    Idle,
    Active,
}

/// All that the compiler knows of a pass.
pub(crate) struct Node {
    pub name: String,
    pub declaration: Declaration,
}
