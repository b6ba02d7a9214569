//! What is derived from the flat list of movers at the end of an update: their box and, where it pays, a tree.

use glam::Vec3A;

use super::store::{Store, arrange};
use crate::geometry::Extent;

/// A tree costs about as much as this many queries of the list, and each light makes one.
const FEWEST_LIGHTS: usize = 8;
const FEWEST_MOVERS: usize = 128;
/// Between sortings the tree is only refitted, and slowly loosens.
const UPDATES_A_SORTING: u32 = 16;

pub(super) struct MoverTree {
    /// Whether the list has changed since the last update.
    pub is_stale: bool,
    bounds: Extent,
    tree: Store,
    /// The centre and the position in the list of each of the tree's entries. Empty while there is no tree.
    order: Vec<(Vec3A, u32)>,
    age: u32,
}

impl Default for MoverTree {
    fn default() -> Self {
        Self { is_stale: false, bounds: Extent::EMPTY, tree: Store::default(), order: Vec::new(), age: 0 }
    }
}

impl MoverTree {
    pub fn current(&self) -> Option<&Store> {
        (!self.is_stale && !self.order.is_empty()).then_some(&self.tree)
    }

    pub fn bounds(&self) -> Option<Extent> {
        (!self.is_stale).then_some(self.bounds)
    }

    pub fn update(&mut self, list: &Store, lights: usize) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        self.bounds = list.bounds();
        let count = list.visibles.len();
        if lights < FEWEST_LIGHTS || count < FEWEST_MOVERS {
            return self.order.clear();
        }
        self.age += 1;
        if self.age >= UPDATES_A_SORTING || self.order.len().abs_diff(count) > count / 8 {
            self.age = 0;
            self.order.clear();
            self.order.extend((0..count).map(|position| (list.entry(position).bounds.center(), position as u32)));
            arrange(&mut self.order);
        } else if self.order.len() != count {
            // The list's positions have no gaps, so those that came or went are its last.
            self.order.retain(|(_, position)| (*position as usize) < count);
            self.order.extend((self.order.len() as u32..count as u32).map(|position| (Vec3A::ZERO, position)));
        }
        self.tree.refill(self.order.iter().map(|(_, position)| list.entry(*position as usize)));
    }
}
