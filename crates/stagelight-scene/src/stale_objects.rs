//! The objects that the spatial index has yet to catch up with, for queries between updates.

use std::sync::{Arc, Mutex, PoisonError};

use crate::Scene;
use crate::geometry::Extent;
use crate::handle::Handle;
use crate::tree::DIRTY;

/// Slots in rising order, each with its present bounds.
type List = Arc<[(u32, Extent)]>;

/// The last list, with the count of edits that it is for, so that a burst of rays measures each object once.
#[derive(Default)]
pub(crate) struct StaleObjects(Mutex<Option<(u64, List)>>);

impl Scene {
    /// Every object that was added, edited or moved since the last update. Some may since have been removed.
    pub(crate) fn stale_objects(&self) -> Option<List> {
        if self.objects.pending.is_empty() && self.tree.dirty.is_empty() && self.skins.pending.is_empty() {
            return None;
        }
        let edits = self.objects.edits + self.tree.edits + self.skins.edits;
        let mut kept = self.stale_objects.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|(at, _)| *at != edits);
        Some(kept.get_or_insert_with(|| (edits, self.find_stale_objects())).1.clone())
    }

    fn find_stale_objects(&self) -> List {
        let (mut objects, mut skins) = (self.objects.pending.clone(), self.skins.pending.clone());
        let is_dirty = |slot: u32| self.tree.links[slot as usize].flags & DIRTY != 0;
        let is_highest = |&slot: &u32| is_dirty(slot) && !self.tree.ancestry(slot).skip(1).any(is_dirty);
        for slot in self.tree.dirty.iter().copied().filter(is_highest).flat_map(|top| self.tree.subtree(top)) {
            let node = self.tree.nodes.at(slot);
            objects.extend(&node.objects);
            skins.extend(node.skins.iter().map(|skin| skin.slot()));
        }
        skins.sort_unstable();
        skins.dedup();
        for id in skins.into_iter().filter_map(|slot| self.skins.entries.id_at(slot)) {
            objects.extend(&self.skins.entries[id].objects);
        }
        objects.retain(|&slot| self.object_at(slot).is_some());
        objects.sort_unstable();
        objects.dedup();
        objects.into_iter().map(|slot| (slot, self.current_bounds(slot))).collect()
    }
}
