//! Tells the scene which materials move vertices, so that no view culls their objects by their rest bounds.

use stagelight_scene::MaterialId;
use stagelight_scene::render::Change;

use super::states::keeps_shape;
use crate::Frame;
use crate::shader::FlagSet;

/// The frame's flags and revision of programs when every material was last examined.
#[derive(Default)]
pub(crate) struct DisplacementCheck(Option<(FlagSet, u64)>);

impl DisplacementCheck {
    /// Examines the materials that are new or changed, or all of them if a flag or shader has changed.
    pub fn run(&mut self, frame: &mut Frame) {
        let is_current = self
            .0
            .as_ref()
            .is_some_and(|(flags, programs)| *flags == frame.flags && *programs == frame.revisions.programs);
        let materials: Vec<MaterialId> = if is_current {
            let changes = frame.scene.changes().materials.iter();
            changes
                .filter(|(_, change)| matches!(change, Change::Added | Change::Replaced))
                .map(|(id, _)| *id)
                .collect()
        } else {
            self.0 = Some((frame.flags.clone(), frame.revisions.programs));
            frame.scene.materials().map(|(id, _)| id).collect()
        };
        for id in materials {
            let moves = !keeps_shape(frame, id);
            frame.scene.set_moves_vertices(id, moves);
        }
    }
}
