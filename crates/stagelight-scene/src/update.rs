//! The frame's update: world matrices, skins, rows, batches and the spatial index. It visits only what changed.

use glam::Affine3A;

use crate::batches::BatchInfo;
use crate::changes::{Change, RowChange};
use crate::geometry::Extent;
use crate::handle::{Handle, NONE, Pool};
use crate::index::{Entry, key};
use crate::instance_sync::NODES_AN_UPDATE;
use crate::mesh::MeshEntry;
use crate::object::{ANIMATED, DEFORMED, EDITED, Object, RECOLORED, SETTLED};
use crate::placement::is_far;
use crate::render::{ObjectRow, Visible};
use crate::tree::{CARRIES, DIRTY, HAS_OBJECTS};
use crate::{MeshId, Scene};

impl Object {
    /// The box round every level of detail in a pose, before `world_from_mesh`.
    #[inline]
    pub(crate) fn measure(
        &self,
        meshes: &Pool<MeshId, MeshEntry>,
        weights: &[f32],
        palette: Option<&[Affine3A]>,
    ) -> Extent {
        self.looks().fold(Extent::EMPTY, |bounds, (mesh, _)| bounds.union(meshes[mesh].posed_bounds(weights, palette)))
    }
}

impl Scene {
    /// Brings everything in [`render`](crate::render) up to date. A renderer calls this once a frame.
    pub fn update(&mut self) {
        self.place_nodes(NODES_AN_UPDATE);
        if self.poses_stale {
            self.pose_all();
        }
        let needs_sweep = self.propagate();
        self.pose_skins();
        self.shadow_revision += 1;
        if needs_sweep {
            self.sweep();
        }
        for id in self.edited_materials.drain(..) {
            let Ok(material) = self.materials.get_mut(id) else { continue };
            material.edited = false;
            for &slot in &material.users {
                let object = self.objects.entries.at_mut(slot);
                object.shadow_revision = self.shadow_revision;
                if object.has_shadow {
                    self.changes.note_caster(object.cull_bounds(), object.moving);
                }
            }
        }
        self.stir_animated_materials();
        let mut pending = std::mem::take(&mut self.objects.pending);
        for slot in pending.drain(..) {
            if self.objects.entries.id_at(slot).is_some() {
                self.refresh_object(slot);
            }
        }
        self.objects.pending = pending;
        self.index.maintain(self.lights.len());
        self.changes.list_merged_regions();
        self.changes.coalesce_deform();
    }

    fn stir_animated_materials(&mut self) {
        if std::mem::replace(&mut self.updated_at, self.time) == self.time {
            return;
        }
        self.animated_materials.retain(|id| self.materials.contains(*id));
        for &slot in self.animated_materials.iter().flat_map(|id| &self.materials[*id].users) {
            if self.objects.entries.at(slot).has_shadow {
                self.objects.touch(slot, DEFORMED);
            }
        }
    }

    /// True if so many objects moved that the rest of them were left to a sweep.
    fn propagate(&mut self) -> bool {
        let most = self.objects.pending.len() + crate::sweep::most_listed(self.objects.entries.len());
        let mut dirty = std::mem::take(&mut self.tree.dirty);
        for slot in dirty.drain(..) {
            let is_dirty = |&slot: &u32| self.tree.links[slot as usize].flags & DIRTY != 0;
            if is_dirty(&slot) {
                // Starting from the highest dirty ancestor computes each node once.
                self.propagate_from(self.tree.ancestry(slot).filter(is_dirty).last().unwrap_or(slot), most);
            }
        }
        self.tree.dirty = dirty;
        self.objects.pending.len() >= most
    }

    fn propagate_from(&mut self, top: u32, most_listed: usize) {
        let (mut next, mut touched_skin) = (Some(top), NONE);
        while let stops = if self.objects.pending.len() < most_listed { CARRIES | HAS_OBJECTS } else { CARRIES }
            && let Some((slot, before)) =
                next.and_then(|slot| self.tree.propagate_plain(slot, top, touched_skin, stops))
        {
            let links = &self.tree.links[slot as usize];
            if links.skin != touched_skin && links.skin != NONE {
                touched_skin = links.skin;
                self.skins.touch(touched_skin);
            }
            // Far out, a move may show only in the low part.
            if links.flags & stops != 0 && (self.tree.world[slot as usize] != before || is_far(before.translation)) {
                let node = self.tree.nodes.at(slot);
                for &object in node.objects.iter() {
                    self.objects.touch(object, 0);
                }
                for skin in node.skins.iter() {
                    self.skins.touch(skin.slot());
                }
                for &light in node.lights.iter() {
                    self.changes.lights.note(light, Change::Replaced);
                }
            }
            next = self.tree.step(slot, top);
        }
    }

    fn refresh_object(&mut self, slot: u32) {
        let placement = self.object_placement(self.objects.entries.at(slot));
        let (object, row) = (self.objects.entries.at_mut(slot), &mut self.objects.rows[slot as usize]);
        let reasons = std::mem::take(&mut object.pending);
        if reasons == 0 {
            return;
        }
        let (edited, deformed) = (reasons & EDITED != 0, reasons & DEFORMED != 0);
        let skin = object.skin.filter(|_| object.skinned).map(|skin| &self.skins.entries[skin]);
        if skin.is_none() && (edited || deformed) {
            let morph = object.morphed.then(|| self.tree.nodes.at(object.node).morph.as_deref()).flatten();
            object.posed = object.measure(&self.meshes, self.deform.weights(morph), None);
        }
        let moved = row.place(&placement);
        row.low.w = object.material.slot() as f32;
        let recolored = reasons & RECOLORED != 0;
        if moved || edited || recolored {
            self.changes.note_row(slot, if edited || recolored { RowChange::Any } else { RowChange::Placement });
        }

        let (old_bounds, was_moving, had_shadow) = (object.cull_bounds(), object.moving, object.has_shadow);
        if edited {
            object.margin = object.displacement(&self.materials);
            object.unbounded = object.lacks_bounds(&self.materials);
        }
        let stirred = object.batch != NONE && (moved || deformed);
        object.moving = reasons & SETTLED == 0 && (was_moving || stirred || reasons & ANIMATED != 0);
        object.bounds = placement.bounds(object.posed, object.margin);
        let shown = self.tree.is_visible(object.node) && !object.bounds.is_empty();
        object.has_shadow = shown && object.casts_shadows;
        let reshaped = recolored && object.looks().any(|(_, id)| self.materials[id].data.values_shape_shadows());
        if moved || deformed || edited || reshaped || (object.moving, object.has_shadow) != (was_moving, had_shadow) {
            object.shadow_revision = self.shadow_revision;
            if had_shadow {
                self.changes.note_caster(old_bounds, was_moving);
            }
            let bounds = object.cull_bounds();
            if object.has_shadow && (true, bounds, object.moving) != (had_shadow, old_bounds, was_moving) {
                self.changes.note_caster(bounds, object.moving);
            }
        }

        let mirrored = (placement.matrix.matrix3.determinant() < 0.0) != skin.is_some_and(|skin| skin.mirrored);
        if edited || mirrored != object.mirrored {
            object.mirrored = mirrored;
            let (skinned, receives_shadows) = (object.skinned, row.flags & ObjectRow::RECEIVES_SHADOWS != 0);
            let (own, is_new) = (object.material, object.batch == NONE);
            let info = |mesh: MeshId, material| {
                let entry = &self.meshes[mesh];
                let (skinned, morphed) = (skinned && entry.joint_count() > 0, !entry.data.morph_targets.is_empty());
                BatchInfo { mesh, material, mirrored, skinned, morphed, receives_shadows, is_stand_in: material != own }
            };
            object.batch = self.batches.join(object.batch, info(object.mesh, object.material), is_new);
            for (level, batch) in object.lod.iter_mut().flat_map(|lod| &mut lod.levels) {
                *batch = self.batches.join(*batch, info(level.mesh, level.material), is_new);
            }
        }
        let key = if shown { key(object.layers, object.casts_shadows, object.lod.is_none()) } else { 0 };
        let visible = Visible { object: slot, batch: object.batch };
        self.index.movers_revision += u64::from(edited && object.moving);
        self.index.set(Entry { bounds: object.bounds, key, visible }, object.moving, object.unbounded);
    }
}
