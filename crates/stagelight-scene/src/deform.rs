//! The pool of rows that shaders read joint matrices and morph weights from.

use std::ops::Range;

use glam::Vec4;
use range_alloc::RangeAllocator;

/// Rows that keep their offset for as long as they are held.
pub(crate) struct DeformPool {
    pub rows: Vec<Vec4>,
    ranges: RangeAllocator<u32>,
}

impl Default for DeformPool {
    fn default() -> Self {
        Self { rows: Vec::new(), ranges: RangeAllocator::new(0..u32::MAX) }
    }
}

impl DeformPool {
    pub fn reserve(&mut self, count: u32) -> u32 {
        if count == 0 {
            return 0;
        }
        let rows = self.ranges.allocate_range(count).expect("memory ends long before four billion rows do");
        self.rows.resize(self.rows.len().max(rows.end as usize), Vec4::ZERO);
        rows.start
    }

    pub fn release(&mut self, rows: Range<u32>) {
        if !rows.is_empty() {
            self.rows[rows.start as usize..rows.end as usize].fill(Vec4::ZERO);
            self.ranges.free_range(rows);
        }
    }
}
