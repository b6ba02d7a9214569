//! An array of 16-byte rows that shaders index: a storage buffer, or a texture on a device that has none.

use std::ops::Range;

use super::Resource;
use crate::Gpu;

/// Rows across the texture form: the least that WebGL2 promises.
pub(crate) const TABLE_WIDTH: usize = 2048;
const ROW_BYTES: usize = 16;

/// An array of 16-byte rows that any shader stage can index, on any device.
///
/// Share it under a name with [`Frame::share`](crate::Frame::share). A shader then calls `table::NAME::row(index)`
/// for a `vec4f`, or `table::NAME::bits(index)` for a `vec4u`.
#[derive(Debug)]
pub struct Table {
    label: &'static str,
    resource: Option<Resource>,
    /// In rows.
    capacity: usize,
    in_texture: bool,
}

impl Table {
    /// A table with no storage yet.
    pub fn new(label: &'static str) -> Self {
        Self { label, resource: None, capacity: 0, in_texture: false }
    }

    /// One that is a texture on every device, which shaders read as `texture_table::NAME`. Where neighbouring pixels
    /// may read different rows, a software rasteriser reads that about three times as fast as a buffer.
    pub fn in_texture(label: &'static str) -> Self {
        Self { in_texture: true, ..Self::new(label) }
    }

    /// What to share, once something has been uploaded. It changes when the table grows.
    pub fn resource(&self) -> Option<Resource> {
        self.resource.clone()
    }

    /// Uploads all of `rows`, whose size in bytes is a multiple of 16.
    pub fn upload<T: bytemuck::Pod>(&mut self, gpu: &Gpu, rows: &[T]) {
        self.upload_changed(gpu, rows, std::iter::once(0..rows.len()));
    }

    /// Uploads the items of `rows` in the `changed` ranges, or all of them if the table has to grow.
    pub fn upload_changed<T: bytemuck::Pod>(
        &mut self,
        gpu: &Gpu,
        rows: &[T],
        changed: impl IntoIterator<Item = Range<usize>>,
    ) {
        let bytes: &[u8] = bytemuck::cast_slice(rows);
        let (count, scale) = (bytes.len() / ROW_BYTES, size_of::<T>());
        if self.resource.is_none() || count > self.capacity {
            self.allocate(gpu, count + count / 2);
            return self.write(gpu, bytes, 0..count);
        }
        for range in changed {
            self.write(gpu, bytes, range.start * scale / ROW_BYTES..(range.end * scale).div_ceil(ROW_BYTES).min(count));
        }
    }

    fn allocate(&mut self, gpu: &Gpu, rows: usize) {
        self.capacity = rows.max(1).next_multiple_of(TABLE_WIDTH);
        self.resource = Some(if gpu.capabilities().compute && !self.in_texture {
            Resource::Buffer(gpu.buffer(self.label, (self.capacity * ROW_BYTES) as u64, wgpu::BufferUsages::STORAGE))
        } else {
            let size = [TABLE_WIDTH as u32, (self.capacity / TABLE_WIDTH) as u32];
            Resource::Texture(gpu.texture(
                self.label,
                size,
                wgpu::TextureFormat::Rgba32Uint,
                wgpu::TextureUsages::COPY_DST,
            ))
        });
    }

    fn write(&self, gpu: &Gpu, bytes: &[u8], mut rows: Range<usize>) {
        while !rows.is_empty() {
            let data = &bytes[rows.start * ROW_BYTES..rows.end * ROW_BYTES];
            let Some(Resource::Texture(view)) = &self.resource else {
                if let Some(Resource::Buffer(buffer)) = &self.resource {
                    gpu.queue().write_buffer(buffer, (rows.start * ROW_BYTES) as u64, data);
                }
                return;
            };
            // At most three rectangles: the rest of the first line, whole lines, and the start of the last.
            let (x, y) = (rows.start % TABLE_WIDTH, rows.start / TABLE_WIDTH);
            let width = rows.len().min(TABLE_WIDTH - x);
            let height = if width == TABLE_WIDTH { rows.len() / TABLE_WIDTH } else { 1 };
            let origin = wgpu::Origin3d { x: x as u32, y: y as u32, z: 0 };
            gpu.queue().write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() },
                &data[..width * height * ROW_BYTES],
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some((width * ROW_BYTES) as u32),
                    rows_per_image: None,
                },
                wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
            );
            rows.start += width * height;
        }
    }
}
