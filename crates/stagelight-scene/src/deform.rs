//! The pool of rows that shaders read joint matrices and morph weights from.

use std::ops::Range;

use glam::Vec4;

/// Rows that keep their offset for as long as they are held.
#[derive(Default)]
pub(crate) struct DeformPool {
    pub rows: Vec<Vec4>,
    /// Sorted and apart.
    free: Vec<Range<u32>>,
}

impl DeformPool {
    pub fn reserve(&mut self, count: u32) -> u32 {
        let Some(position) = self.free.iter().position(|gap| gap.len() >= count as usize) else {
            let start = self.free.pop_if(|gap| gap.end as usize == self.rows.len()).map(|gap| gap.start);
            let start = start.unwrap_or(self.rows.len() as u32);
            self.rows.resize((start + count) as usize, Vec4::ZERO);
            return start;
        };
        let start = self.free[position].start;
        self.free[position].start += count;
        if self.free[position].is_empty() {
            self.free.remove(position);
        }
        start
    }

    pub fn release(&mut self, mut rows: Range<u32>) {
        self.rows[rows.start as usize..rows.end as usize].fill(Vec4::ZERO);
        let first = self.free.partition_point(|gap| gap.end < rows.start);
        let last = self.free.partition_point(|gap| gap.start <= rows.end);
        for gap in self.free.drain(first..last) {
            rows = rows.start.min(gap.start)..rows.end.max(gap.end);
        }
        self.free.insert(first, rows);
    }
}
