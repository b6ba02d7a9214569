//! The update's way with a great many movers. Listing each object and then visiting it would miss the cache twice for
//! each, so this goes through all of them once, in order and across threads. It gives the same result.

use std::num::NonZeroU32;

use crate::Scene;
use crate::changes::RowChange;
use crate::geometry::Extent;
use crate::handle::NONE;
use crate::object::Object;
use crate::render::ObjectRow;
use crate::tree::Tree;

/// Objects that one thread takes without sharing: about 100 microseconds of work.
const OBJECTS_A_TASK: usize = 4096;

/// How many of so many objects an update lists one by one as they move, before it leaves the rest to a sweep.
pub(crate) fn most_listed(objects: usize) -> usize {
    (objects / 32).max(1024)
}

/// What a sweep did with an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Swept {
    Unmoved,
    Moved,
    /// More than its place may change, as when it moves for the first time.
    NeedsVisit,
}

/// A run of slots, and what is written for each.
struct Run<'a> {
    objects: &'a mut [Option<(NonZeroU32, Object)>],
    rows: &'a mut [ObjectRow],
    outcomes: &'a mut [Swept],
    bounds: &'a mut [Extent],
}

impl Run<'_> {
    /// Returns the box in which shadows changed.
    fn sweep(self, tree: &Tree, shadow_revision: u64) -> Extent {
        let Self { objects, rows, outcomes, bounds } = self;
        if objects.len() > OBJECTS_A_TASK {
            let half = objects.len() / 2;
            let (objects, rows) = (objects.split_at_mut(half), rows.split_at_mut(half));
            let (outcomes, bounds) = (outcomes.split_at_mut(half), bounds.split_at_mut(half));
            let low = Run { objects: objects.0, rows: rows.0, outcomes: outcomes.0, bounds: bounds.0 };
            let high = Run { objects: objects.1, rows: rows.1, outcomes: outcomes.1, bounds: bounds.1 };
            let (low, high) = rayon::join(|| low.sweep(tree, shadow_revision), || high.sweep(tree, shadow_revision));
            return low.union(high);
        }
        let mut stirred = Extent::EMPTY;
        for (((entry, row), outcome), listed_bounds) in objects.iter_mut().zip(rows).zip(outcomes).zip(bounds) {
            *outcome = Swept::Unmoved;
            let Some((_, object)) = entry.as_mut().filter(|(_, object)| object.pending == 0) else { continue };
            let (placement, mut placed) = (tree.placement(object.node), *row);
            if !placed.place(&placement) {
                continue;
            }
            let bounds = placement.bounds(object.posed, object.margin);
            let is_plain = object.moving && object.batch != NONE && !object.skinned && !object.unbounded;
            let mirrored = placement.matrix.matrix3.determinant() < 0.0;
            if !is_plain || mirrored != object.mirrored || bounds.is_empty() || object.bounds.is_empty() {
                *outcome = Swept::NeedsVisit;
                continue;
            }
            if object.has_shadow {
                stirred = stirred.union(object.bounds).union(bounds);
            }
            (row.world_from_mesh, row.low) = (placed.world_from_mesh, placed.low);
            (object.bounds, object.shadow_revision) = (bounds, shadow_revision);
            (*outcome, *listed_bounds) = (Swept::Moved, bounds);
        }
        stirred
    }
}

/// Scratch by object, kept so that a frame allocates nothing.
#[derive(Default)]
pub(crate) struct Sweep {
    outcomes: Vec<Swept>,
    bounds: Vec<Extent>,
}

impl Scene {
    /// Follows every object that is not pending to where its node now is.
    pub(crate) fn sweep(&mut self) {
        let Sweep { mut outcomes, mut bounds } = std::mem::take(&mut self.objects.sweep);
        let objects = self.objects.entries.slots_mut();
        outcomes.resize(objects.len(), Swept::Unmoved);
        bounds.resize(objects.len(), Extent::EMPTY);
        let all = Run { objects, rows: &mut self.objects.rows, outcomes: &mut outcomes, bounds: &mut bounds };
        let stirred = all.sweep(&self.tree, self.shadow_revision);
        if !stirred.is_empty() {
            self.changes.note_caster(stirred, true);
        }
        let has_moved = |object: u32| outcomes[object as usize] == Swept::Moved;
        let follow = || self.index.follow_movers(|object| has_moved(object).then(|| bounds[object as usize]));
        let list = || {
            for (slot, outcome) in (0..).zip(&outcomes) {
                match outcome {
                    Swept::Unmoved => {}
                    Swept::Moved => self.changes.note_row(slot, RowChange::Placement),
                    Swept::NeedsVisit => self.objects.touch(slot, 0),
                }
            }
        };
        rayon::join(follow, list);
        self.objects.sweep = Sweep { outcomes, bounds };
    }
}
