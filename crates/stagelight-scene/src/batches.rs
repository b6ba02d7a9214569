//! Objects that can be drawn by one instanced call.

use rustc_hash::FxHashMap;

use crate::handle::{NONE, put};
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
}

#[derive(Default)]
pub(crate) struct Batches {
    pub infos: Vec<Option<BatchInfo>>,
    pub counts: Vec<u32>,
    pub journal: Journal,
    by_info: FxHashMap<BatchInfo, u32>,
    free: Vec<u32>,
}

impl Batches {
    /// Moves one user from the batch `from`, which may be `NONE`, to the batch for `info`.
    pub fn join(&mut self, from: u32, info: BatchInfo) -> u32 {
        if self.infos.get(from as usize) == Some(&Some(info)) {
            return from;
        }
        let batch = *self.by_info.entry(info).or_insert_with(|| {
            let batch = self.free.pop().unwrap_or(self.infos.len() as u32);
            put(&mut self.infos, batch, Some(info));
            put(&mut self.counts, batch, 0);
            self.journal.note(batch);
            batch
        });
        self.counts[batch as usize] += 1;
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
            self.free.push(batch);
            self.journal.note(batch);
        }
    }
}
