//! The materials that use an effect, kept up to date so that no frame compares their names.

use rustc_hash::FxHashSet;
use stagelight_core::Frame;
use stagelight_scene::render::Change;
use stagelight_scene::{Material, MaterialId};

/// The materials that pass a test.
#[derive(Default)]
pub struct MaterialSet {
    members: FxHashSet<MaterialId>,
    scanned: bool,
}

impl MaterialSet {
    /// Call it in every `begin_frame`, with the same test.
    pub fn update(&mut self, frame: &Frame, belongs: impl Fn(&Material) -> bool) {
        if !std::mem::replace(&mut self.scanned, true) {
            self.members.extend(frame.scene.materials().filter(|(_, material)| belongs(material)).map(|(id, _)| id));
        }
        for (id, _) in frame.changes.materials.iter().filter(|(_, change)| *change != Change::Values) {
            if frame.scene.material(*id).is_ok_and(&belongs) {
                self.members.insert(*id);
            } else {
                self.members.remove(id);
            }
        }
    }

    /// Whether this one does.
    pub fn contains(&self, material: MaterialId) -> bool {
        self.members.contains(&material)
    }

    /// Whether none does.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }
}

/// Whether a material sets this shader flag itself.
pub fn has_flag(material: &Material, flag: &str) -> bool {
    material.flags.iter().any(|own| own == flag)
}
