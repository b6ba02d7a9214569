//! What a renderer reads. All of it is as of the last [`Scene::update`].

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

pub use crate::batches::BatchInfo;
pub use crate::changes::{Change, ChangeList, Changes};
#[doc(hidden)]
pub use crate::checked_model::CheckedModel;
pub use crate::cull::{CullQuery, Motion, Visible};
use crate::error::Result;
use crate::handle::Handle;
#[doc(hidden)]
pub use crate::journal::Journal;
pub use crate::lod::LodView;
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
    /// Zero near the origin.
    pub low: Vec4,
}

impl ObjectRow {
    /// The flag of an object that shadows fall on.
    pub const RECEIVES_SHADOWS: u32 = 1;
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
        self.object_at(index).map_or(Aabb::EMPTY, |id| self.objects.entries[id].bounds.into())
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

    /// How many objects and levels of detail are in each batch.
    #[doc(hidden)]
    pub fn batch_sizes(&self) -> &[u32] {
        &self.batches.counts
    }

    /// Grows whenever a batch comes or goes.
    pub fn batch_revision(&self) -> u64 {
        self.batches.journal.revision()
    }

    /// Which batches those were.
    #[doc(hidden)]
    pub fn batch_journal(&self) -> &Journal {
        &self.batches.journal
    }

    /// The world box round every visible object.
    pub fn bounds(&self) -> Aabb {
        self.index.bounds().into()
    }
}
