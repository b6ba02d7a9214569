//! Brings the GPU's mirror of the scene up to date, uploading only what changed.

use std::ops::Range;

use stagelight_scene::render::Change;

use crate::store::{has_narrow_tables, overflow_flag, table_too_large};
use crate::{Flag, Frame, Registry, Resource, SharedId, Table};

/// Unchanged rows between two changed ones are uploaded too if they are fewer than this, since a write costs as much.
const ROW_GAP: usize = 24;

pub(crate) struct Mirror {
    objects: (SharedId, Table),
    deforms: (SharedId, Table),
    morphs: SharedId,
    table_texels: SharedId,
    narrow_flag: Flag,
    /// One past the last object's index. The scene keeps the rows of those that are gone.
    object_end: usize,
    object_rows: usize,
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
            table_texels: registry.shared("table_texels"),
            narrow_flag: registry.flag("NARROW_TABLES"),
            object_end: 0,
            object_rows: 0,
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
        let listed_end = self.dirty.last().map_or(0, |last| *last as usize + 1);
        let rows = scene.object_rows().len();
        let is_resized = std::mem::replace(&mut self.object_rows, rows) != rows;
        self.object_end = if is_resized { rows } else { self.object_end.max(listed_end) };
        while self.object_end > 0 && scene.object_at(self.object_end as u32 - 1).is_none() {
            self.object_end -= 1;
        }
        let runs = self.dirty.chunk_by(|a, b| ((b - a) as usize) < ROW_GAP);
        self.objects.1.upload_changed(
            gpu,
            &scene.object_rows()[..self.object_end],
            runs.map(|run| run[0] as usize..run[run.len() - 1] as usize + 1),
        );
        let ranges = changes.deform_ranges.iter().map(|Range { start, end }| *start as usize..*end as usize);
        self.deforms.1.upload_changed(gpu, scene.deform_rows(), ranges);
        problems.extend(meshes.tidy_morphs(gpu).err());
        for (table, what) in [(&self.objects.1, "objects"), (&self.deforms.1, "joints")] {
            if table.is_cut_short() {
                problems.push(table_too_large(what));
            }
        }
        gpu.table_texture().trim(gpu);

        frame.adopt_staged();
        if frame.meshes.has_levels {
            frame.meshes.layers.update(&frame.scene, &frame.changes, frame.waits);
        }
        frame.share(self.objects.0, self.objects.1.resource());
        frame.share(self.deforms.0, self.deforms.1.resource());
        frame.share(self.morphs, frame.meshes.morph_table.resource());
        frame.set_flag(self.narrow_flag, has_narrow_tables(&frame.gpu));
        self.share_tables(frame);
        for problem in problems {
            frame.report(problem);
        }
    }

    /// Catches up with the tables' texture, which any table on the device may have made grow.
    pub fn share_tables(&self, frame: &mut Frame) {
        let view = frame.gpu.table_texture().view.clone();
        frame.share(self.table_texels, view.map(Resource::Texture));
        let Frame { shared, shaders, flags, .. } = frame;
        shared.follow_tables(|name, overflowed| flags.set(shaders.flag(&overflow_flag(name)), overflowed));
    }
}
