//! A vertex buffer of instances that grows as it must.

use stagelight_core::Gpu;

/// Bytes. With this much room, a list that changes from frame to frame seldom needs a new buffer.
const SMALLEST: u64 = 1 << 16;

/// The buffer, once something has been uploaded.
#[derive(Default)]
pub struct Instances(Option<wgpu::Buffer>);

impl Instances {
    /// Replaces its contents.
    pub fn upload<T: bytemuck::Pod>(&mut self, gpu: &Gpu, label: &str, items: &[T]) {
        let bytes = size_of_val(items) as u64;
        self.0.take_if(|buffer| buffer.size() < bytes);
        let make = || gpu.buffer(label, (bytes * 2).max(SMALLEST), wgpu::BufferUsages::VERTEX);
        gpu.queue().write_buffer(self.0.get_or_insert_with(make), 0, bytemuck::cast_slice(items));
    }

    /// Binds it as the first vertex buffer.
    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(buffer) = &self.0 {
            pass.set_vertex_buffer(0, buffer.slice(..));
        }
    }

    /// Draws a strip of four vertices for each item of `run`.
    pub fn draw<T>(
        &self,
        run: &std::ops::Range<usize>,
        frame: &mut stagelight_core::Frame,
        pass: &mut wgpu::RenderPass<'_>,
    ) {
        if let Some(buffer) = &self.0 {
            pass.set_vertex_buffer(0, buffer.slice((run.start * size_of::<T>()) as u64..));
            pass.draw(0..4, 0..run.len() as u32);
            frame.count_draws(1, run.len() as u64 * 2);
        }
    }
}
