//! A buffer that is filled afresh for each view, and uploaded in one write.

use bytemuck::Pod;

use crate::Gpu;

pub(crate) struct Arena<T> {
    label: &'static str,
    usage: wgpu::BufferUsages,
    pub items: Vec<T>,
    pub buffer: wgpu::Buffer,
}

impl<T: Pod> Arena<T> {
    pub fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { label, usage, items: Vec::new(), buffer: gpu.buffer(label, 1 << 16, usage) }
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        let bytes: &[u8] = bytemuck::cast_slice(&self.items);
        if bytes.len() as u64 > self.buffer.size() {
            // Room to spare, so that a count that wanders does not keep outgrowing it.
            self.buffer = gpu.buffer(self.label, (bytes.len() as u64 * 3 / 2).next_power_of_two(), self.usage);
        }
        if !bytes.is_empty() {
            gpu.queue().write_buffer(&self.buffer, 0, bytes);
        }
    }
}
