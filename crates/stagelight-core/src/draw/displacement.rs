//! Tells the scene which materials move vertices, so that no view culls their objects by their rest bounds.

use stagelight_scene::MaterialId;
use stagelight_scene::render::Change;

use super::material_facts::keeps_shape;
use crate::Frame;
use crate::shader::FlagSet;

/// The frame's flags and revision of programs when every material was last examined.
#[derive(Default)]
pub(crate) struct DisplacementCheck(Option<(FlagSet, u64)>);

fn examine(frame: &mut Frame, materials: Vec<MaterialId>) {
    for id in materials {
        let moves = !keeps_shape(frame, id) && !frame.is_foreign(id);
        frame.scene.set_moves_vertices(id, moves);
    }
}

impl DisplacementCheck {
    /// Examines the materials that are new or changed, so that the scene's update knows of them.
    pub fn before_update(frame: &mut Frame) {
        let changes = frame.scene.changes().materials.iter();
        let changed = changes.filter(|(_, change)| matches!(change, Change::Added | Change::Replaced));
        examine(frame, changed.map(|(id, _)| *id).collect());
    }

    /// Examines all of them if a shader has changed, or a feature has set a flag, which may turn a vertex hook on.
    pub fn after_features(&mut self, frame: &mut Frame) {
        let is_current =
            |(flags, programs): &(FlagSet, u64)| *flags == frame.flags && *programs == frame.revisions.programs;
        if !self.0.as_ref().is_some_and(is_current) {
            self.0 = Some((frame.flags.clone(), frame.revisions.programs));
            examine(frame, frame.scene.materials().map(|(id, _)| id).collect());
        }
    }
}
