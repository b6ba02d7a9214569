//! Every mesh's indices, in one buffer. They take 16 bits where they can.

use std::ops::Range;

use super::heap::Heap;
use crate::Gpu;

/// Vertex buffers are bound from a multiple of this, so that neighbouring meshes need no new binding.
const PAGE: u32 = 1 << 15;

/// What must be bound to draw a mesh. Its indices count from `base`, since WebGL2 has no base vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VertexSource {
    pub heap: u32,
    pub base: u32,
    pub is_short: bool,
}

impl VertexSource {
    pub(super) fn of(heap: usize, vertices: &Range<u32>) -> Self {
        let base = vertices.start / PAGE * PAGE;
        // WebGL2 always takes the highest index for the end of a strip.
        let is_short = vertices.end - base <= u32::from(u16::MAX);
        Self { heap: heap as u32, base: if is_short { base } else { 0 }, is_short }
    }

    pub fn index_format(self) -> wgpu::IndexFormat {
        if self.is_short { wgpu::IndexFormat::Uint16 } else { wgpu::IndexFormat::Uint32 }
    }

    /// How many indices four bytes hold. Writes start and end on those.
    pub(super) fn per_word(self) -> u32 {
        if self.is_short { 2 } else { 1 }
    }
}

/// Ranges count indices of their source's own size, as draws do.
pub(super) struct IndexHeap {
    words: Heap,
    scratch: Vec<u32>,
}

impl Default for IndexHeap {
    fn default() -> Self {
        Self { words: Heap::new(wgpu::BufferUsages::INDEX, vec![4]), scratch: Vec::new() }
    }
}

impl IndexHeap {
    pub fn buffer(&self) -> Option<&wgpu::Buffer> {
        self.words.buffers.first()
    }

    pub fn allocate(&mut self, gpu: &Gpu, source: VertexSource, count: usize) -> Option<Range<u32>> {
        let first = self.words.allocate(gpu, count.div_ceil(source.per_word() as usize))?.start * source.per_word();
        Some(first..first + count as u32)
    }

    pub fn free(&mut self, source: VertexSource, range: Range<u32>) {
        self.words.ranges.free_range(range.start / source.per_word()..range.end.div_ceil(source.per_word()));
    }

    /// `indices` count from `first_vertex` in the heap.
    pub fn write(&mut self, gpu: &Gpu, (source, first_vertex): (VertexSource, u32), at: u32, indices: &[u32]) {
        let shift = first_vertex - source.base;
        self.scratch.clear();
        if source.is_short {
            let pair = |two: &[u32]| (two[0] + shift) | (two[two.len() - 1] + shift) << 16;
            self.scratch.extend(indices.chunks(2).map(pair));
        } else {
            self.scratch.extend(indices.iter().map(|index| index + shift));
        }
        self.words.write(gpu, 0, at / source.per_word(), bytemuck::cast_slice(&self.scratch));
    }

    /// Finds room for a list, and writes it.
    pub fn add(&mut self, gpu: &Gpu, owner: (VertexSource, u32), indices: &[u32]) -> Option<Range<u32>> {
        let range = self.allocate(gpu, owner.0, indices.len())?;
        self.write(gpu, owner, range.start, indices);
        Some(range)
    }
}
