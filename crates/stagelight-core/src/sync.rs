//! Brings the GPU's mirror of the scene up to date, uploading only what changed.

use std::ops::Range;

use stagelight_scene::render::Change;

use crate::{Flag, Frame, Registry, SharedId, Table};

/// Unchanged rows between two changed ones are uploaded too if they are fewer than this, since a write costs as much.
const ROW_GAP: usize = 24;

pub(crate) struct Mirror {
    objects: (SharedId, Table),
    deforms: (SharedId, Table),
    morphs: SharedId,
    pub view: SharedId,
    pub gamma_flag: Flag,
    dirty: Vec<u32>,
}

impl Mirror {
    pub fn new(registry: &mut Registry<'_>) -> Self {
        registry.frame.shaders.keep_unpacked("view");
        Self {
            objects: (registry.shared("object_rows"), Table::new("objects")),
            deforms: (registry.shared("deform_rows"), Table::in_texture("joints and morph weights")),
            morphs: registry.shared("morph_rows"),
            view: registry.shared("view"),
            gamma_flag: registry.flag("GAMMA_SPACE"),
            dirty: Vec::new(),
        }
    }

    pub fn forget_gpu(&mut self) {
        (self.objects.1, self.deforms.1) = (Table::new("objects"), Table::in_texture("joints and morph weights"));
    }

    pub fn sync(&mut self, frame: &mut Frame) {
        let Frame { gpu, scene, meshes, textures, revisions, changes, loads, .. } = frame;
        let mut problems = Vec::new();
        for &(id, change) in changes.meshes.iter().filter(|(id, _)| !loads.has_staged(*id, scene.mesh_revision(*id))) {
            problems.extend(meshes.update(gpu, id.index(), scene.mesh(id).ok(), change != Change::Values).err());
        }
        if frame.waits {
            // Only those that have just changed are left, and no cache holds their shadows.
            meshes.adopt_simplified(gpu, true, drop);
        }
        for &(id, change) in &changes.textures {
            let region = changes.texture_region(id).filter(|_| change == Change::Values);
            textures.update(
                gpu,
                id.index(),
                scene.texture(id).ok(),
                region.map(|at| [at.x, at.y, at.width, at.height]),
            );
        }
        for &(id, change) in &changes.materials {
            revisions.values += 1;
            revisions.materials.resize(revisions.materials.len().max(id.index() + 1), 0);
            revisions.materials[id.index()] = revisions.values;
            revisions.programs += u64::from(matches!(change, Change::Replaced | Change::Removed));
            revisions.unchecked.extend(matches!(change, Change::Added | Change::Replaced).then_some(id));
        }
        self.dirty.clear();
        self.dirty.extend_from_slice(&changes.object_rows);
        self.dirty.sort_unstable();
        let runs = self.dirty.chunk_by(|a, b| ((b - a) as usize) < ROW_GAP);
        self.objects.1.upload_changed(
            gpu,
            scene.object_rows(),
            runs.map(|run| run[0] as usize..run[run.len() - 1] as usize + 1),
        );
        let ranges = changes.deform_ranges.iter().map(|Range { start, end }| *start as usize..*end as usize);
        self.deforms.1.upload_changed(gpu, scene.deform_rows(), ranges);

        frame.adopt_staged();
        if frame.meshes.has_levels {
            frame.meshes.layers.update(&frame.scene, &frame.changes, frame.waits);
        }
        frame.share(self.objects.0, self.objects.1.resource());
        frame.share(self.deforms.0, self.deforms.1.resource());
        frame.share(self.morphs, frame.meshes.morph_table.resource());
        problems.into_iter().for_each(|problem| frame.report(problem));
    }
}
