//! Brings the GPU's mirror of the scene up to date, uploading only what changed.

use std::ops::Range;

use stagelight_scene::render::{Change, Changes, RowChange};

use crate::store::{RowScatter, has_narrow_tables, overflow_flag, table_too_large};
use crate::{CounterId, Flag, Frame, Registry, Resource, SharedId, Table};

/// Unchanged rows between two changed ones are uploaded too if they are fewer than this, since a write costs as much.
const ROW_GAP: usize = 24;

pub(crate) struct Mirror {
    objects: (SharedId, Table),
    deforms: (SharedId, Table),
    morphs: SharedId,
    materials: SharedId,
    skinned_vertices: SharedId,
    skinned_once: CounterId,
    table_texels: SharedId,
    narrow_flag: Flag,
    /// One past the last object's index. The scene keeps the rows of those that are gone.
    object_end: usize,
    object_rows: usize,
    pub view: SharedId,
    pub gamma_flag: Flag,
    /// The rows to upload whole, and those of which only the placement is new.
    dirty: Vec<u32>,
    moved: Vec<u32>,
    scatter: RowScatter,
}

impl Mirror {
    pub fn new(registry: &mut Registry<'_>) -> Self {
        registry.frame.shaders.keep_unpacked("view");
        Self {
            objects: (registry.shared("object_rows"), Table::new("objects")),
            deforms: (registry.shared("deform_rows"), Table::in_texture("joints and morph weights")),
            morphs: registry.shared("morph_rows"),
            materials: registry.shared("material_rows"),
            skinned_vertices: registry.shared("skinned_vertices"),
            skinned_once: registry.counter("objects.skinned_once"),
            table_texels: registry.shared("table_texels"),
            narrow_flag: registry.flag("NARROW_TABLES"),
            object_end: 0,
            object_rows: 0,
            view: registry.shared("view"),
            gamma_flag: registry.flag("GAMMA_SPACE"),
            dirty: Vec::new(),
            moved: Vec::new(),
            scatter: RowScatter::default(),
        }
    }

    pub fn forget_gpu(&mut self) {
        self.scatter = RowScatter::default();
        (self.objects.1, self.deforms.1) = (Table::new("objects"), Table::in_texture("joints and morph weights"));
    }

    pub fn sync(&mut self, frame: &mut Frame) {
        let Frame {
            gpu,
            scene,
            meshes,
            textures,
            revisions,
            changes,
            loads,
            families,
            material_table,
            shaders,
            suits_gpu,
            mesh_error,
            ..
        } = frame;
        let mut problems = Vec::new();
        meshes.simplifier.is_wanted = *mesh_error > 0.0;
        for &(id, change) in changes.meshes.iter().filter(|(id, _)| !loads.has_staged(*id, scene.mesh_revision(*id))) {
            problems.extend(meshes.update(gpu, id, scene.mesh(id).ok(), change != Change::Values).err());
        }
        meshes.simplify_the_rest(scene);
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
            revisions.unchecked.extend(matches!(change, Change::Added | Change::Replaced).then_some(id));
        }
        families.update(scene, changes, shaders, gpu.capabilities().texture_arrays);
        material_table.update(gpu, scene, families, changes);

        let is_in_buffer = matches!(self.objects.1.resource(), Some(Resource::Buffer(_)));
        self.list_rows(changes, *suits_gpu && is_in_buffer);
        let listed_end = self.dirty.last().max(self.moved.last()).map_or(0, |last| *last as usize + 1);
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
        self.moved.truncate(self.moved.partition_point(|object| (*object as usize) < self.object_end));
        // A table that has just outgrown its buffer was written whole.
        if let Some(table @ Resource::Buffer(_)) = self.objects.1.resource().filter(|_| !self.moved.is_empty()) {
            self.scatter.upload(gpu, table, scene.object_rows(), &self.moved);
        }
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
            frame.meshes.layers.update(&frame.scene, &frame.changes, frame.waits, frame.converges);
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

    /// Once a view has planned.
    pub fn fill_skin_cache(&self, frame: &mut Frame) {
        let Some(Resource::Rows(joints)) = self.deforms.1.resource().filter(|_| frame.suits_gpu) else { return };
        let cache =
            frame.skin_cache.fill(&frame.gpu, &frame.scene, &frame.meshes, joints.first_row(), &mut frame.dispatches);
        frame.share(self.skinned_vertices, cache);
        frame.count(self.skinned_once, Some(frame.skin_cache.count));
    }

    /// Sorts the changed rows into `dirty` and, if the device `can_scatter` and they are many, `moved`.
    fn list_rows(&mut self, changes: &Changes, can_scatter: bool) {
        self.dirty.clear();
        self.moved.clear();
        let (listed, marks) = (&changes.object_rows, changes.row_changes());
        let scatters = can_scatter && listed.len() >= RowScatter::FEWEST;
        let mut note = |row: u32| match marks[row as usize] {
            RowChange::None => {}
            RowChange::Placement if scatters => self.moved.push(row),
            _ => self.dirty.push(row),
        };
        // Going through every row's mark is quicker than sorting most of them.
        if listed.len() > marks.len() / 16 {
            (0..marks.len() as u32).for_each(note);
        } else {
            listed.iter().copied().for_each(&mut note);
            self.dirty.sort_unstable();
            self.moved.sort_unstable();
        }
    }

    /// Catches up with the tables' texture, which any table on the device may have made grow.
    pub fn share_tables(&self, frame: &mut Frame) {
        let materials = frame.material_table.upload(&frame.gpu);
        frame.share(self.materials, materials);
        let view = frame.gpu.table_texture().view.clone();
        frame.share(self.table_texels, view.map(Resource::Texture));
        let Frame { shared, shaders, flags, .. } = frame;
        shared.follow_tables(|name, overflowed| flags.set(shaders.flag(&overflow_flag(name)), overflowed));
    }
}
