//! The spatial index.
//!
//! Moving objects are in a flat list, with a tree beside it if many lights will each ask for them. New static ones
//! wait in another until there are enough for a tree, and trees of like size merge, as the digits of a binary counter
//! carry. An object is therefore sorted only a logarithmic number of times, and any other edit refits one path of one
//! tree. Objects that a shader may draw anywhere have two flat lists of their own, whose boxes no query tests.

mod movers;
mod store;

pub(crate) use store::{Block, Store};

use self::movers::MoverTree;
use crate::geometry::Extent;
use crate::handle::NONE;
use crate::render::Visible;

/// An entry's key holds its layers in the low half, and these above. The key of a hidden entry is 0.
pub(crate) const SHOWN: u64 = 1 << 32;
pub(crate) const CASTS: u64 = 1 << 33;
/// The entry has no levels of detail, so every view draws it in the same batch.
pub(crate) const ONE_LEVEL: u64 = 1 << 34;

pub(crate) fn key(layers: u32, casts: bool, one_level: bool) -> u64 {
    u64::from(layers) | SHOWN | if casts { CASTS } else { 0 } | if one_level { ONE_LEVEL } else { 0 }
}

const UNBOUNDED_MOVING: usize = 0;
const UNBOUNDED_STILL: usize = 1;
const MOVING: usize = 2;
const WAITING: usize = 3;
const FIRST_TREE: usize = 4;
/// Testing this many boxes costs about as much as entering one more tree.
const MAX_WAITING: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Entry {
    pub bounds: Extent,
    pub key: u64,
    pub visible: Visible,
}

impl Entry {
    const VACANT: Self = Self { bounds: Extent::EMPTY, key: 0, visible: Visible { object: NONE, batch: NONE } };
}

pub(crate) struct SpatialIndex {
    /// The flat lists, then trees from the largest down.
    stores: Vec<Store>,
    /// By object: its store and its position there.
    places: Vec<Option<(u16, u32)>>,
    mover_tree: MoverTree,
    pub movers_revision: u64,
}

impl Default for SpatialIndex {
    fn default() -> Self {
        Self {
            stores: (0..FIRST_TREE).map(|_| Store::default()).collect(),
            places: Vec::new(),
            mover_tree: MoverTree::default(),
            movers_revision: 0,
        }
    }
}

impl SpatialIndex {
    pub fn moving(&self) -> &[Store] {
        std::slice::from_ref(self.mover_tree.current().unwrap_or(&self.stores[MOVING]))
    }

    /// The box round the shown movers, unless they have changed since the last update.
    pub fn mover_bounds(&self) -> Option<Extent> {
        self.mover_tree.bounds()
    }

    pub fn mover_count(&self) -> usize {
        self.stores[MOVING].visibles.len()
    }

    pub fn still(&self) -> &[Store] {
        &self.stores[WAITING..]
    }

    pub fn unbounded(&self, moving: bool) -> &Store {
        &self.stores[if moving { UNBOUNDED_MOVING } else { UNBOUNDED_STILL }]
    }

    pub fn has_unbounded(&self) -> bool {
        self.stores[..MOVING].iter().any(|store| store.len() > 0)
    }

    pub fn entry(&self, object: u32) -> Option<Entry> {
        let (store, position) = (*self.places.get(object as usize)?)?;
        Some(self.stores[usize::from(store)].entry(position as usize))
    }

    /// Adds or updates an object's entry.
    #[inline]
    pub fn set(&mut self, entry: Entry, moving: bool, unbounded: bool) {
        let object = entry.visible.object;
        let store = match (unbounded, moving) {
            (true, true) => UNBOUNDED_MOVING,
            (true, false) => UNBOUNDED_STILL,
            (false, true) => MOVING,
            (false, false) => WAITING,
        };
        if store == MOVING {
            self.mover_tree.is_stale = true;
        }
        if let Some(&Some((number, position))) = self.places.get(object as usize) {
            let (number, position) = (usize::from(number), position as usize);
            let held = &mut self.stores[number];
            // A static object that is somewhere else now would stretch its branch.
            if number.min(WAITING) == store && (store != WAITING || held.entry(position).bounds == entry.bounds) {
                self.movers_revision +=
                    u64::from(moving && held.levels[0][position / 4].any[position % 4] != entry.key);
                self.movers_revision += u64::from(moving && held.visibles[position] != entry.visible);
                return held.set(position, entry);
            }
            self.remove(object);
        }
        if self.places.len() <= object as usize {
            self.places.resize(object as usize + 1, None);
        }
        self.movers_revision += u64::from(moving);
        self.places[object as usize] = Some((store as u16, self.stores[store].push(entry)));
    }

    pub fn remove(&mut self, object: u32) {
        let Some((number, position)) = self.places.get_mut(object as usize).and_then(Option::take) else { return };
        self.mover_tree.is_stale |= usize::from(number) == MOVING;
        self.movers_revision += u64::from([MOVING, UNBOUNDED_MOVING].contains(&usize::from(number)));
        let store = &mut self.stores[usize::from(number)];
        if usize::from(number) >= FIRST_TREE {
            store.set(position as usize, Entry::VACANT);
            store.vacancies += 1;
            return;
        }
        let last = store.pop();
        if last.visible.object != object {
            store.set(position as usize, last);
            self.places[last.visible.object as usize] = Some((number, position));
        }
    }

    /// Gives each mover the box that `bounds` has for it, if any.
    pub fn follow_movers(&mut self, bounds: impl Fn(u32) -> Option<Extent>) {
        self.mover_tree.is_stale = true;
        self.stores[MOVING].follow(bounds);
    }

    /// Builds a tree if many objects wait, or if some tree is mostly vacant. The scene has so many `lights`.
    pub fn maintain(&mut self, lights: usize) {
        self.mover_tree.update(&self.stores[MOVING], lights);
        let sparse =
            (FIRST_TREE..self.stores.len()).find(|&tree| self.stores[tree].vacancies > self.stores[tree].len());
        if sparse.is_none() && self.stores[WAITING].len() <= MAX_WAITING {
            return;
        }
        let mut entries: Vec<_> = std::mem::take(&mut self.stores[WAITING]).entries().collect();
        for tree in (FIRST_TREE..self.stores.len()).rev() {
            if sparse.is_none_or(|sparse| tree < sparse) && self.stores[tree].len() > 2 * entries.len() {
                break;
            }
            entries.extend(self.stores.remove(tree).entries());
        }
        if !entries.is_empty() {
            let tree = Store::tree(entries);
            for (position, visible) in (0..).zip(&tree.visibles) {
                self.places[visible.object as usize] = Some((self.stores.len() as u16, position));
            }
            self.stores.push(tree);
        }
    }

    pub fn bounds(&self) -> Extent {
        let others = self.stores[..MOVING].iter().chain(self.still());
        others
            .fold(self.mover_bounds().unwrap_or_else(|| self.stores[MOVING].bounds()), |all, it| all.union(it.bounds()))
    }
}
