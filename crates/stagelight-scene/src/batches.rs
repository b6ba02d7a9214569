//! Objects that can be drawn by one instanced call.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::handle::{Handle, NONE, put};
use crate::journal::Journal;
use crate::{MaterialId, MeshId};

/// What the objects of one batch share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BatchInfo {
    /// The mesh.
    pub mesh: MeshId,
    /// The material.
    pub material: MaterialId,
    /// Whether the transform turns the triangles' winding round.
    pub mirrored: bool,
    /// Whether joints move the vertices.
    pub skinned: bool,
    /// Whether the mesh has morph targets.
    pub morphed: bool,
    /// Whether shadows fall on it.
    pub receives_shadows: bool,
    /// Whether the material is a coarser level's, and not the one that its objects' rows name.
    pub is_stand_in: bool,
}

#[derive(Default)]
pub(crate) struct Batches {
    pub infos: Vec<Option<BatchInfo>>,
    pub counts: Vec<u32>,
    /// Whether each has had only objects that were never in another.
    pub is_of_newcomers: Vec<bool>,
    /// How many are skinned.
    pub skinned: usize,
    pub journal: Journal,
    by_info: FxHashMap<BatchInfo, u32>,
    /// The slot of each batch's mesh, and of its material, with the batch.
    pub by_mesh: BTreeSet<(u32, u32)>,
    pub by_material: BTreeSet<(u32, u32)>,
    free: Vec<u32>,
}

impl Batches {
    /// Moves one user from the batch `from`, which may be `NONE`, to the batch for `info`.
    pub fn join(&mut self, from: u32, info: BatchInfo, is_newcomer: bool) -> u32 {
        if self.infos.get(from as usize) == Some(&Some(info)) {
            return from;
        }
        let batch = *self.by_info.entry(info).or_insert_with(|| {
            let batch = self.free.pop().unwrap_or(self.infos.len() as u32);
            put(&mut self.infos, batch, Some(info));
            put(&mut self.counts, batch, 0);
            put(&mut self.is_of_newcomers, batch, true);
            self.skinned += usize::from(info.skinned);
            self.by_mesh.insert((info.mesh.slot(), batch));
            self.by_material.insert((info.material.slot(), batch));
            self.journal.note(batch);
            batch
        });
        self.counts[batch as usize] += 1;
        self.is_of_newcomers[batch as usize] &= is_newcomer;
        self.leave(from);
        batch
    }

    pub fn leave(&mut self, batch: u32) {
        if batch == NONE {
            return;
        }
        self.counts[batch as usize] -= 1;
        if let Some(info) = self.infos[batch as usize].take_if(|_| self.counts[batch as usize] == 0) {
            self.by_info.remove(&info);
            self.skinned -= usize::from(info.skinned);
            self.by_mesh.remove(&(info.mesh.slot(), batch));
            self.by_material.remove(&(info.material.slot(), batch));
            self.free.push(batch);
            self.journal.note(batch);
        }
    }
}
