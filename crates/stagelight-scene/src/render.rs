//! What a renderer reads. All of it is as of the last [`Scene::update`].

use bytemuck::{Pod, Zeroable};
use glam::{Vec3A, Vec4};

pub use crate::batches::BatchInfo;
#[doc(hidden)]
pub use crate::changes::RowChange;
pub use crate::changes::{Change, ChangeList, Changes};
#[doc(hidden)]
pub use crate::checked_model::CheckedModel;
pub use crate::cull::{CullQuery, Motion, Visible};
use crate::error::Result;
use crate::geometry::{Extent, rows};
use crate::handle::Handle;
#[doc(hidden)]
pub use crate::journal::Journal;
pub use crate::lod::LodView;
use crate::placement::Placement;
pub use crate::{Aabb, CameraView, Frustum, Ray};
use crate::{MaterialId, MeshId, NodeId, ObjectId, Scene};

/// What shaders know of one object: eight `vec4`s.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct ObjectRow {
    /// The rows of a 3x4 matrix, applied after skinning. Where a skin places vertices in the world it only adds
    /// the anchor that the joint matrices are relative to, which is zero near the origin.
    pub world_from_mesh: [Vec4; 3],
    /// Linear RGBA.
    pub tint: Vec4,
    /// The host's own values.
    pub custom: [Vec4; 2],
    /// Where the joint matrices start in [`Scene::deform_rows`], at three rows each.
    pub skin_offset: u32,
    /// Where the morph weights start in [`Scene::deform_rows`], at four to a row.
    pub morph_offset: u32,
    /// Holds [`RECEIVES_SHADOWS`](Self::RECEIVES_SHADOWS).
    pub flags: u32,
    /// The object's index.
    pub id: u32,
    /// In xyz, what rounding took from the translation: along axis `i` it is `world_from_mesh[i].w + low[i]`.
    /// Zero near the origin. In w, the index of its finest level's material.
    pub low: Vec4,
}

impl ObjectRow {
    /// The flag of an object that shadows fall on.
    pub const RECEIVES_SHADOWS: u32 = 1;

    /// True if that moved it.
    #[inline]
    pub(crate) fn place(&mut self, placement: &Placement) -> bool {
        let now = (rows(&placement.matrix), placement.low.extend(self.low.w));
        let moved = now != (self.world_from_mesh, self.low);
        (self.world_from_mesh, self.low) = now;
        moved
    }
}

/// The rest of what is known of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectInfo {
    /// Its handle.
    pub id: ObjectId,
    /// Where it is.
    pub node: NodeId,
    /// The mesh of its finest level.
    pub mesh: MeshId,
    /// The material of its finest level.
    pub material: MaterialId,
    /// The batch of its finest level; `u32::MAX` before its first update.
    pub batch: u32,
    /// Whether its transform, with its skin's first joint, has a negative determinant.
    pub mirrored: bool,
    /// Whether joints move it.
    pub skinned: bool,
    /// Whether it has morph targets.
    pub morphed: bool,
    /// Whether it casts shadows.
    pub casts_shadows: bool,
    /// Whether shadows fall on it.
    pub receives_shadows: bool,
    /// Its layer mask.
    pub layers: u32,
    /// Whether its node and all of that node's ancestors are shown.
    pub visible: bool,
    /// Whether it has moved or deformed since its first update, or a clip is going to move it.
    pub moving: bool,
}

impl Scene {
    /// One row for each [`ObjectId::index`]. The rows of removed objects are left as they were.
    pub fn object_rows(&self) -> &[ObjectRow] {
        &self.objects.rows
    }

    /// Joint matrices and morph weights, at the offsets that object rows give.
    pub fn deform_rows(&self) -> &[Vec4] {
        &self.deform.rows
    }

    /// The index of every object, in rising order.
    pub fn object_indices(&self) -> impl Iterator<Item = u32> {
        self.objects.entries.iter().map(|(id, _)| id.slot())
    }

    /// The handle of the object at an index, if there is one.
    #[inline]
    pub fn object_at(&self, index: u32) -> Option<ObjectId> {
        self.objects.entries.id_at(index)
    }

    /// What is known of an object.
    pub fn object(&self, id: ObjectId) -> Result<ObjectInfo> {
        self.objects.entries.get(id).map(|_| self.object_info(id.slot()))
    }

    /// What is known of the object at an index.
    ///
    /// # Panics
    /// If no object has that index. Those from [`cull`](Self::cull) and [`object_indices`](Self::object_indices) do.
    #[inline]
    pub fn object_info(&self, index: u32) -> ObjectInfo {
        let id = self.object_at(index).expect("no object has this index");
        let object = &self.objects.entries[id];
        ObjectInfo {
            id,
            node: self.tree.id(object.node),
            mesh: object.mesh,
            material: object.material,
            batch: object.batch,
            mirrored: object.mirrored,
            skinned: object.skinned,
            morphed: object.morphed,
            casts_shadows: object.casts_shadows,
            receives_shadows: self.objects.rows[id.index()].flags & ObjectRow::RECEIVES_SHADOWS != 0,
            layers: object.layers,
            visible: self.tree.is_visible(object.node),
            moving: object.moving,
        }
    }

    /// The world box round the object at an index, in its pose; empty if there is none.
    #[inline]
    pub fn object_bounds(&self, index: u32) -> Aabb {
        let [min, max] = self.object_corners(index);
        Extent { min, max }.into()
    }

    /// The same box's lowest and highest corners. An [`Aabb`] has to be packed and unpacked, which stalls a tight loop.
    #[doc(hidden)]
    #[inline]
    pub fn object_corners(&self, index: u32) -> [Vec3A; 2] {
        let bounds = self.object_at(index).map_or(&Extent::EMPTY, |id| &self.objects.entries[id].bounds);
        [bounds.min, bounds.max]
    }

    /// A number that grows whenever the shadow of the object at an index may have changed; 0 if there is none.
    #[inline]
    pub fn shadow_revision(&self, index: u32) -> u64 {
        let own = self.object_at(index).map(|id| self.objects.entries[id].shadow_revision);
        own.map_or(0, |own| own.max(self.all_shadows_revision))
    }

    /// The batches by index. One keeps its index for as long as any object is in it.
    pub fn batches(&self) -> &[Option<BatchInfo>] {
        &self.batches.infos
    }

    /// The batches of the mesh at an index.
    pub fn mesh_batches(&self, mesh: u32) -> impl Iterator<Item = u32> {
        self.batches.by_mesh.range((mesh, 0)..=(mesh, u32::MAX)).map(|(_, batch)| *batch)
    }

    /// The batches of the material at an index.
    pub fn material_batches(&self, material: u32) -> impl Iterator<Item = u32> {
        self.batches.by_material.range((material, 0)..=(material, u32::MAX)).map(|(_, batch)| *batch)
    }

    /// The indices of the objects that have a mesh, at any level of detail, in no order.
    pub fn mesh_objects(&self, mesh: MeshId) -> impl Iterator<Item = u32> {
        self.meshes.get(mesh).into_iter().flat_map(|entry| entry.users.iter().copied())
    }

    /// Whether joints move any object.
    pub fn has_skinned_objects(&self) -> bool {
        self.batches.skinned > 0
    }

    /// Whether no object of a batch has been in another, so that none was ever drawn in another way.
    #[doc(hidden)]
    pub fn is_batch_of_newcomers(&self, batch: u32) -> bool {
        self.batches.is_of_newcomers.get(batch as usize) == Some(&true)
    }

    /// How many objects count as moving, and a number that grows whenever one of them comes, goes, is hidden or is
    /// edited other than by moving.
    #[doc(hidden)]
    pub fn movers(&self) -> (usize, u64) {
        (self.index.mover_count(), self.index.movers_revision)
    }

    /// Whether the object at an index is always drawn as one mesh, within that mesh's box as its row places it.
    #[doc(hidden)]
    pub fn is_rigid(&self, index: u32) -> bool {
        let object = self.objects.entries.at(index);
        object.lod.is_none() && !object.skinned && !object.morphed && !object.unbounded && object.margin == 0.0
    }

    /// How many objects and levels of detail are in each batch.
    #[doc(hidden)]
    pub fn batch_sizes(&self) -> &[u32] {
        &self.batches.counts
    }

    /// Grows whenever a batch comes or goes.
    pub fn batch_revision(&self) -> u64 {
        self.batches.journal.revision()
    }

    /// The batches that have come or gone since a revision, with repeats. With none, or a very old one, it gives all.
    pub fn batches_since(&self, revision: Option<u64>) -> impl Iterator<Item = u32> {
        let listed = revision.and_then(|revision| self.batches.journal.since(revision));
        let all = 0..if listed.is_some() { 0 } else { self.batches.infos.len() as u32 };
        listed.into_iter().flatten().chain(all)
    }

    #[doc(hidden)]
    pub fn batch_journal(&self) -> &Journal {
        &self.batches.journal
    }

    /// The world box round every visible object.
    pub fn bounds(&self) -> Aabb {
        self.index.bounds().into()
    }
}
