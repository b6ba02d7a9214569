//! Buffers that many meshes share, and the room that is free in them.

use std::ops::Range;

use range_alloc::RangeAllocator;

use crate::Gpu;

/// Buffers of equally many items, which grow together.
pub(super) struct Heap {
    usage: wgpu::BufferUsages,
    strides: Vec<u64>,
    pub buffers: Vec<wgpu::Buffer>,
    pub ranges: RangeAllocator<u32>,
}

impl Heap {
    pub fn new(usage: wgpu::BufferUsages, strides: Vec<u64>) -> Self {
        Self {
            usage: usage | wgpu::BufferUsages::COPY_SRC,
            strides,
            buffers: Vec::new(),
            ranges: RangeAllocator::new(0..0),
        }
    }

    /// `None` if the device allows no buffer that large.
    pub fn allocate(&mut self, gpu: &Gpu, count: usize) -> Option<Range<u32>> {
        let count = u32::try_from(count).ok()?;
        if let Ok(range) = self.ranges.allocate_range(count) {
            return Some(range);
        }
        let most = (gpu.device().limits().max_buffer_size / self.strides.iter().max()?).min(1 << 31) as u32;
        let capacity = self.ranges.initial_range().end;
        let needed = capacity.checked_add(count).filter(|needed| *needed <= most)?;
        let capacity = needed.max(capacity.saturating_mul(2)).max(1 << 14).min(most);
        let grown: Vec<_> =
            self.strides.iter().map(|stride| gpu.buffer("meshes", stride * u64::from(capacity), self.usage)).collect();
        if !self.buffers.is_empty() {
            // Submitted at once: the queue's next writes to the new buffers must land after this copy.
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            for (old, new) in self.buffers.iter().zip(&grown) {
                encoder.copy_buffer_to_buffer(old, 0, new, 0, old.size());
            }
            gpu.queue().submit([encoder.finish()]);
        }
        self.buffers = grown;
        self.ranges.grow_to(capacity);
        self.ranges.allocate_range(count).ok()
    }

    pub fn write(&self, gpu: &Gpu, stream: usize, first: u32, bytes: &[u8]) {
        if !bytes.is_empty() {
            gpu.queue().write_buffer(&self.buffers[stream], u64::from(first) * self.strides[stream], bytes);
        }
    }
}
