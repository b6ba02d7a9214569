//! All that the pipeline adds to a pass's draws: bindings, flags and values.

use glam::Vec4;
use stagelight_assets::Place;
use stagelight_graph::{BufferRef, Size, TexturePart};
use stagelight_scene::MaterialId;

use crate::SharedId;
use crate::shader::{DrawKind, FlagSet};

/// One of the graph's resources, or one of a feature's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound {
    Texture(TexturePart),
    Buffer(BufferRef),
    Shared(SharedId),
}

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    /// Labels the GPU objects.
    pub label: String,
    /// Whether its pass has the depth buffer that the pipeline culls by.
    pub occluded: bool,
    pub kind: DrawKind,
    /// With `None`, each material's own shader draws it.
    pub shader: Option<String>,
    pub context: String,
    pub flags: FlagSet,
    /// Flags that are off, whatever sets them.
    pub withheld: FlagSet,
    pub bound: Vec<(String, Bound)>,
    /// The names that `BindBuffer` has given, if any, and the place of the command that draws.
    pub offered: Option<(Vec<String>, Place)>,
    /// Values that replace a material's own, for one material or for all.
    pub uniforms: Vec<(Option<MaterialId>, String, Vec4)>,
    /// Materials whose values override the drawn one's, the strongest last.
    pub links: Vec<MaterialId>,
    pub target_size: Size,
    pub has_colors: bool,
    pub has_depth: bool,
    /// Whether it binds a texture whose storage changes places with another's in every frame.
    pub alternates: bool,
}

impl Scope {
    /// Whether the material at this index overrides what it draws.
    pub fn takes_values_from(&self, material: u32) -> bool {
        self.links.iter().any(|link| link.index() == material as usize)
    }
}
