//! Boxes in blocks of four, with or without a tree above them.

use glam::{BVec4A, Vec3A, Vec4};

use super::Entry;
use crate::geometry::Extent;
use crate::handle::NONE;
use crate::render::Visible;

/// Four boxes, one in each SIMD lane.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    /// Low x, y and z, then high x, y and z.
    pub sides: [Vec4; 6],
    /// The bits that any key under a lane has.
    pub any: [u64; 4],
    /// The bits that every key under a lane has.
    pub all: [u64; 4],
}

impl Block {
    const VACANT: Self = Self { sides: [Vec4::ZERO; 6], any: [0; 4], all: [0; 4] };

    /// With one box in every lane, and no entry.
    pub fn around(Extent { min, max }: Extent) -> Self {
        Self { sides: [min.x, min.y, min.z, max.x, max.y, max.z].map(Vec4::splat), ..Self::VACANT }
    }

    #[inline]
    pub fn bounds(&self, lane: usize) -> Extent {
        let side = |side: usize| self.sides[side][lane];
        Extent { min: Vec3A::new(side(0), side(1), side(2)), max: Vec3A::new(side(3), side(4), side(5)) }
    }

    #[inline]
    fn set(&mut self, lane: usize, (bounds, any, all): (Extent, u64, u64)) {
        self.set_bounds(lane, bounds);
        (self.any[lane], self.all[lane]) = (any, all);
    }

    #[inline]
    fn set_bounds(&mut self, lane: usize, bounds: Extent) {
        for axis in 0..3 {
            self.sides[axis][lane] = bounds.min[axis];
            self.sides[axis + 3][lane] = bounds.max[axis];
        }
    }

    /// The lane that stands for this block in the level above.
    pub fn summary(&self) -> (Extent, u64, u64) {
        let shown = (0..4).filter(|&lane| self.any[lane] != 0);
        let bounds = shown.fold(Extent::EMPTY, |bounds, lane| bounds.union(self.bounds(lane)));
        (bounds, self.any.iter().fold(0, |a, b| a | b), self.all.iter().fold(!0, |a, b| a & b))
    }
}

/// Level 0 holds the entries. In each level above, lane `i` bounds block `i` of the level below, so whatever is
/// under a lane is one run of `visibles`. A flat list has only level 0.
pub(crate) struct Store {
    pub levels: Vec<Vec<Block>>,
    pub visibles: Vec<Visible>,
    pub(super) vacancies: usize,
}

impl Default for Store {
    fn default() -> Self {
        Self { levels: vec![Vec::new()], visibles: Vec::new(), vacancies: 0 }
    }
}

/// Orders entries so that each aligned run of a power of two is compact.
pub(super) fn arrange(entries: &mut [(Vec3A, u32)]) {
    if entries.len() <= 4 {
        return;
    }
    let spread = entries.iter().fold(Extent::EMPTY, |spread, &(at, _)| spread.union(Extent { min: at, max: at }));
    let (axis, middle) = ((spread.max - spread.min).max_position(), entries.len().next_power_of_two() / 2);
    entries.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = entries.split_at_mut(middle);
    arrange(low);
    arrange(high);
}

impl Store {
    pub(super) fn tree(entries: Vec<Entry>) -> Self {
        let mut order: Vec<_> = entries.iter().map(|entry| entry.bounds.center()).zip(0..).collect();
        arrange(&mut order);
        let mut store = Self::default();
        store.refill(order.into_iter().map(|(_, entry)| entries[entry as usize]));
        store
    }

    /// Makes it a tree over these entries, in their order, in the memory that it has.
    pub(super) fn refill(&mut self, entries: impl ExactSizeIterator<Item = Entry>) {
        self.visibles.clear();
        self.levels[0].clear();
        self.levels[0].resize(entries.len().div_ceil(4), Block::VACANT);
        for (position, entry) in entries.enumerate() {
            self.visibles.push(entry.visible);
            self.levels[0][position / 4].set(position % 4, (entry.bounds, entry.key, entry.key));
        }
        let mut depth = 1;
        while self.levels[depth - 1].len() > 1 {
            self.levels.resize_with(self.levels.len().max(depth + 1), Vec::new);
            let [below, level] = self.levels.get_disjoint_mut([depth - 1, depth]).expect("both are there");
            level.clear();
            level.resize(below.len().div_ceil(4), Block::VACANT);
            for (lane, block) in below.iter().enumerate() {
                level[lane / 4].set(lane % 4, block.summary());
            }
            depth += 1;
        }
        self.levels.truncate(depth);
    }

    /// Only for a flat list. Gives each entry the box that `bounds` has for its object, if any.
    pub(super) fn follow(&mut self, bounds: impl Fn(u32) -> Option<Extent>) {
        for (block, visibles) in self.levels[0].iter_mut().zip(self.visibles.chunks(4)) {
            for (lane, visible) in visibles.iter().enumerate() {
                if let Some(bounds) = bounds(visible.object) {
                    block.set_bounds(lane, bounds);
                }
            }
        }
    }

    /// Round all that is shown.
    pub(super) fn bounds(&self) -> Extent {
        let (mut low, mut high) = ([Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]);
        for block in self.levels.last().into_iter().flatten() {
            let shown = BVec4A::from_array(block.any.map(|key| key != 0));
            for axis in 0..3 {
                low[axis] = low[axis].min(Vec4::select(shown, block.sides[axis], Vec4::INFINITY));
                high[axis] = high[axis].max(Vec4::select(shown, block.sides[axis + 3], Vec4::NEG_INFINITY));
            }
        }
        Extent { min: low.map(Vec4::min_element).into(), max: high.map(Vec4::max_element).into() }
    }

    pub(super) fn len(&self) -> usize {
        self.visibles.len() - self.vacancies
    }

    pub(super) fn entry(&self, position: usize) -> Entry {
        let (block, lane) = (&self.levels[0][position / 4], position % 4);
        Entry { bounds: block.bounds(lane), key: block.any[lane], visible: self.visibles[position] }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.visibles.len()).map(|position| self.entry(position)).filter(|entry| entry.visible.object != NONE)
    }

    #[inline]
    pub(super) fn set(&mut self, mut position: usize, entry: Entry) {
        self.visibles[position] = entry.visible;
        self.levels[0][position / 4].set(position % 4, (entry.bounds, entry.key, entry.key));
        for level in 1..self.levels.len() {
            position /= 4;
            let summary = self.levels[level - 1][position].summary();
            self.levels[level][position / 4].set(position % 4, summary);
        }
    }

    /// Only for a flat list.
    pub(super) fn push(&mut self, entry: Entry) -> u32 {
        let position = self.visibles.len();
        self.visibles.push(entry.visible);
        self.levels[0].resize(position / 4 + 1, Block::VACANT);
        self.set(position, entry);
        position as u32
    }

    /// Only for a flat list.
    pub(super) fn pop(&mut self) -> Entry {
        let position = self.visibles.len() - 1;
        let entry = self.entry(position);
        self.set(position, Entry::VACANT);
        self.visibles.pop();
        self.levels[0].truncate(position.div_ceil(4));
        entry
    }
}
