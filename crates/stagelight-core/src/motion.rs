//! Where objects, joints and morph weights were in the last frame, kept only while motion vectors are drawn.

use glam::Vec4;
use stagelight_scene::ObjectId;
use stagelight_scene::render::ObjectRow;

use crate::{Frame, Registry, SharedId, Table};

/// It stops after this many frames with no motion vectors.
const IDLE_FRAMES: u64 = 60;

pub(crate) struct PreviousPoses {
    /// Of the objects' rows and of the deformations'.
    names: [SharedId; 2],
    kept: Option<Kept>,
}

struct Kept {
    /// The frame that last needed it.
    used_at: u64,
    /// Each as of the last frame and of this one.
    objects: [Vec<ObjectRow>; 2],
    deforms: [Vec<Vec4>; 2],
    /// Whose row each index holds in this frame.
    ids: Vec<Option<ObjectId>>,
    /// The objects whose two rows differ, and whether the two lists of deformations do.
    moved: Vec<u32>,
    deformed: bool,
    tables: [Table; 2],
}

impl PreviousPoses {
    pub fn new(registry: &mut Registry<'_>) -> Self {
        Self { names: ["previous_object_rows", "previous_deform_rows"].map(|name| registry.shared(name)), kept: None }
    }

    pub fn forget_gpu(&mut self) {
        self.kept = None;
    }

    /// For a view that draws motion vectors. In the first such frame, nothing has moved.
    pub fn provide(&mut self, frame: &mut Frame) {
        let kept = self.kept.get_or_insert_with(|| {
            let (objects, deforms) = (frame.scene.object_rows(), frame.scene.deform_rows());
            let mut tables = [Table::new("previous objects"), Table::in_texture("previous joints and morph weights")];
            tables[0].upload(&frame.gpu, objects);
            tables[1].upload(&frame.gpu, deforms);
            Kept {
                used_at: 0,
                objects: [objects.into(), objects.into()],
                deforms: [deforms.into(), deforms.into()],
                ids: (0..objects.len() as u32).map(|index| frame.scene.object_at(index)).collect(),
                moved: Vec::new(),
                deformed: false,
                tables,
            }
        });
        kept.used_at = frame.number;
        for (name, table) in self.names.into_iter().zip(&kept.tables) {
            frame.share(name, table.resource());
        }
    }

    /// Follows the scene's changes, once a frame.
    pub fn advance(&mut self, frame: &mut Frame) {
        if self.kept.take_if(|kept| frame.number - kept.used_at > IDLE_FRAMES).is_some() {
            for name in self.names {
                frame.share(name, None);
            }
        }
        let Some(Kept { objects: [before, now], deforms, ids, moved, deformed, tables, .. }) = &mut self.kept else {
            return;
        };
        let (scene, changes) = (&frame.scene, &frame.changes);
        let rows = scene.object_rows();
        before.resize(rows.len(), ObjectRow::default());
        now.resize(rows.len(), ObjectRow::default());
        ids.resize(rows.len(), None);
        moved.extend(&changes.object_rows);
        moved.sort_unstable();
        moved.dedup();
        for index in moved.iter().map(|index| *index as usize) {
            before[index] = std::mem::replace(&mut now[index], rows[index]);
            let id = scene.object_at(index as u32);
            if std::mem::replace(&mut ids[index], id) != id {
                // As `object::is_new` tests it.
                before[index].id = u32::MAX;
            }
        }
        let runs = moved.chunk_by(|a, b| b - a < 24).map(|run| run[0] as usize..run[run.len() - 1] as usize + 1);
        tables[0].upload_changed(&frame.gpu, before, runs);
        moved.clone_from(&changes.object_rows);

        if std::mem::replace(deformed, !changes.deform_ranges.is_empty()) || *deformed {
            deforms.swap(0, 1);
            scene.deform_rows().clone_into(&mut deforms[1]);
            tables[1].upload(&frame.gpu, &deforms[0]);
        }
    }
}
