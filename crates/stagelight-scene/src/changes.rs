//! What a renderer must upload or redraw.

use std::ops::{Deref, Range};

use crate::geometry::Extent;
use crate::handle::{Handle, NONE};
use crate::{Aabb, LightId, MaterialId, MeshId, ObjectId, Scene, TextureId, TextureRegion};

/// Past this many regions the rest merge, so that the list stays bounded when nobody clears it.
const MAX_REGIONS: usize = 4096;

/// How much of an object's row is new.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowChange {
    None,
    /// Its matrix and the low part of that.
    Placement,
    Any,
}

/// What happened to a resource. Of several changes to one, the latest in this list stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Change {
    /// Only values: a mesh's vertices, a texture's texels, a material's uniforms, or a light's colour and intensity.
    Values,
    /// Anything may differ. A light that moved, or was shown or hidden, counts.
    Replaced,
    /// It is new.
    Added,
    /// It is gone, perhaps before it was ever reported as added.
    Removed,
}

/// Changed resources, each once. A removal comes before the addition that reuses its index.
#[derive(Debug)]
pub struct ChangeList<Id> {
    entries: Vec<(Id, Change)>,
    /// By slot: where its latest entry may be.
    positions: Vec<u32>,
}

impl<Id> Default for ChangeList<Id> {
    fn default() -> Self {
        Self { entries: Vec::new(), positions: Vec::new() }
    }
}

impl<Id> Deref for ChangeList<Id> {
    type Target = [(Id, Change)];
    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

impl<'a, Id> IntoIterator for &'a ChangeList<Id> {
    type Item = &'a (Id, Change);
    type IntoIter = std::slice::Iter<'a, (Id, Change)>;
    fn into_iter(self) -> Self::IntoIter {
        self.entries.iter()
    }
}

impl<Id> ChangeList<Id> {
    pub(crate) fn note(&mut self, id: Id, change: Change)
    where
        Id: Handle,
    {
        let slot = id.slot() as usize;
        if self.positions.len() <= slot {
            self.positions.resize(slot + 1, NONE);
        }
        match self.entries.get_mut(self.positions[slot] as usize) {
            Some((listed, earlier)) if *listed == id => *earlier = change.max(*earlier),
            _ => {
                self.positions[slot] = self.entries.len() as u32;
                self.entries.push((id, change));
            }
        }
    }
}

/// Everything that changed in a scene between two frames.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// Indices into [`Scene::object_rows`], each once, in no order.
    pub object_rows: Vec<u32>,
    /// The objects that are gone and, as [`Change::Replaced`], those that were shown or hidden.
    pub objects: ChangeList<ObjectId>,
    /// Ranges of [`Scene::deform_rows`], sorted and apart.
    pub deform_ranges: Vec<Range<u32>>,
    /// Meshes.
    pub meshes: ChangeList<MeshId>,
    /// Textures. For [`Change::Values`], [`texture_region`](Self::texture_region) gives the texels.
    pub textures: ChangeList<TextureId>,
    /// Materials. A change to one is also listed for those that link to it.
    pub materials: ChangeList<MaterialId>,
    /// Lights.
    pub lights: ChangeList<LightId>,
    /// World boxes in which a shadow caster came, went or changed, each with whether that caster counts as moving.
    pub caster_regions: Vec<(Aabb, bool)>,
    pub(crate) texture_regions: Vec<(TextureId, TextureRegion)>,
    /// By object.
    row_changes: Vec<RowChange>,
    /// Round the static casters and the moving ones that the list of regions had no room for.
    merged: Option<[Extent; 2]>,
}

impl Changes {
    /// How each object's row has changed. It may be shorter than the scene's rows.
    #[doc(hidden)]
    pub fn row_changes(&self) -> &[RowChange] {
        &self.row_changes
    }

    /// The rectangle round every texel that [`Scene::update_texture`] wrote.
    pub fn texture_region(&self, texture: TextureId) -> Option<TextureRegion> {
        self.texture_regions.iter().find(|(id, _)| *id == texture).map(|(_, region)| *region)
    }

    #[inline]
    pub(crate) fn note_row(&mut self, object: u32, change: RowChange) {
        if self.row_changes.len() <= object as usize {
            self.row_changes.resize(object as usize + 1, RowChange::None);
        }
        let known = &mut self.row_changes[object as usize];
        if std::mem::replace(known, change.max(*known)) == RowChange::None {
            self.object_rows.push(object);
        }
    }

    #[inline]
    pub(crate) fn note_deform(&mut self, rows: Range<u32>) {
        match self.deform_ranges.last_mut() {
            Some(last) if (last.start..=last.end).contains(&rows.start) => last.end = last.end.max(rows.end),
            _ if rows.is_empty() => {}
            _ => self.deform_ranges.push(rows),
        }
    }

    pub(crate) fn coalesce_deform(&mut self) {
        self.deform_ranges.sort_unstable_by_key(|range| range.start);
        self.deform_ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
    }

    #[inline]
    pub(crate) fn note_caster(&mut self, bounds: Extent, moving: bool) {
        if self.caster_regions.len() < MAX_REGIONS {
            return self.caster_regions.push((bounds.into(), moving));
        }
        let merged = &mut self.merged.get_or_insert([Extent::EMPTY; 2])[usize::from(moving)];
        *merged = merged.union(bounds);
    }

    /// If regions have overflowed, makes the list one box round the static ones and one round the moving.
    pub(crate) fn list_merged_regions(&mut self) {
        let Some(mut merged) = self.merged.take() else { return };
        for (bounds, moving) in self.caster_regions.drain(..) {
            merged[usize::from(moving)] = merged[usize::from(moving)].union(bounds.into());
        }
        let kinds = merged.into_iter().zip([false, true]).filter(|(bounds, _)| !bounds.is_empty());
        self.caster_regions.extend(kinds.map(|(bounds, moving)| (bounds.into(), moving)));
    }
}

impl Scene {
    /// What changed since [`clear_changes`](Self::clear_changes).
    #[doc(hidden)]
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// Empties the lists of changes, once a renderer has acted on them.
    #[doc(hidden)]
    pub fn clear_changes(&mut self) {
        let changes = &mut self.changes;
        for object in changes.object_rows.drain(..) {
            changes.row_changes[object as usize] = RowChange::None;
        }
        changes.deform_ranges.clear();
        changes.objects.entries.clear();
        changes.meshes.entries.clear();
        changes.textures.entries.clear();
        changes.materials.entries.clear();
        changes.lights.entries.clear();
        changes.caster_regions.clear();
        changes.merged = None;
        changes.texture_regions.clear();
    }

    /// Moves the list of changes into `taken` and starts a new one, which reuses the memory that `taken` had.
    #[doc(hidden)]
    pub fn take_changes(&mut self, taken: &mut Changes) {
        self.changes.list_merged_regions();
        std::mem::swap(&mut self.changes, taken);
        self.clear_changes();
    }

    /// Lists everything as added, for a renderer that has lost its device or has never seen this scene.
    #[doc(hidden)]
    pub fn mark_all_changed(&mut self) {
        self.mark_shadows_changed();
        let changes = &mut self.changes;
        for (id, _) in self.objects.entries.iter() {
            changes.note_row(id.slot(), RowChange::Any);
        }
        changes.note_deform(0..self.deform.rows.len() as u32);
        changes.coalesce_deform();
        for (id, _) in self.meshes.iter() {
            changes.meshes.note(id, Change::Added);
        }
        for (id, _) in self.textures.iter() {
            changes.textures.note(id, Change::Added);
        }
        for (id, _) in self.materials.iter() {
            changes.materials.note(id, Change::Added);
        }
        for (id, _) in self.lights.iter() {
            changes.lights.note(id, Change::Added);
        }
        self.batches.journal.note_all();
    }

    /// Lists every cached shadow as out of date, for a renderer whose shaders have changed.
    #[doc(hidden)]
    pub fn mark_shadows_changed(&mut self) {
        self.shadow_revision += 1;
        self.all_shadows_revision = self.shadow_revision;
        let bounds = if self.index.has_unbounded() { Extent::EVERYWHERE } else { self.index.bounds() };
        if !bounds.is_empty() {
            self.changes.note_caster(bounds, false);
            self.changes.note_caster(bounds, true);
        }
    }

    /// Lists a batch and its objects as changed, for a renderer that could not draw them until now.
    #[doc(hidden)]
    pub fn mark_batch_changed(&mut self, batch: u32) {
        let Some(&Some(info)) = self.batches.infos.get(batch as usize) else { return };
        let (Ok(mesh), Ok(material)) = (self.meshes.get(info.mesh), self.materials.get(info.material)) else { return };
        self.batches.journal.note(batch);
        let users = [&mesh.users, &material.users];
        for &user in users[usize::from(users[1].len() < users[0].len())] {
            if self.objects.entries.at(user).looks().any(|look| look == (info.mesh, info.material)) {
                self.objects.touch(user, crate::object::EDITED);
            }
        }
    }

    /// Says that a material's shadow changes with the clock. Its objects then count as moving whenever time does.
    #[doc(hidden)]
    pub fn note_animated_shader(&mut self, material: MaterialId) {
        if !self.animated_materials.contains(&material) {
            self.animated_materials.push(material);
        }
    }
}
