//! Brings textures and buffers back from the device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use stagelight_assets::Diagnostic;

use super::Gpu;
use crate::waiting::{Waiting, block_on};
use crate::{Error, Image};

impl Gpu {
    /// Waits for the GPU, and returns the picture in an 8-bit RGBA or BGRA texture that can be copied from.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Image, Error> {
        block_on("Gpu::read", self.read_image(texture, Waiting::Blocks))
    }

    /// As [`read`](Self::read), without blocking.
    pub async fn read_async(&self, texture: &wgpu::Texture) -> Result<Image, Error> {
        self.read_image(texture, Waiting::Yields).await
    }

    async fn read_image(&self, texture: &wgpu::Texture, how: Waiting) -> Result<Image, Error> {
        let format = texture.format().remove_srgb_suffix();
        if !matches!(format, wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm) {
            let problem =
                Diagnostic::error("bad-target", format!("a texture of {format:?} cannot be read as a picture"));
            return Err(problem.help("draw to one that is Rgba8Unorm or Bgra8Unorm, with or without sRGB").into());
        }
        let mut rgba = self.read_texels(texture, 4, how).await?;
        if format == wgpu::TextureFormat::Bgra8Unorm {
            for pixel in rgba.as_chunks_mut::<4>().0.iter_mut() {
                pixel.swap(0, 2);
            }
        }
        Ok(Image { width: texture.width(), height: texture.height(), rgba })
    }

    /// Rows from the top, with no padding.
    pub(crate) async fn read_texels(
        &self,
        texture: &wgpu::Texture,
        texel_bytes: u32,
        how: Waiting,
    ) -> Result<Vec<u8>, Error> {
        self.check()?;
        let (width, height) = (texture.width(), texture.height());
        let row_bytes = (width * texel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let used_bytes = (width * texel_bytes) as usize;
        let mut texels = Vec::with_capacity(used_bytes * height as usize);
        // In bands, since a large picture does not fit the largest buffer.
        let band = ((32 << 20) / row_bytes).clamp(1, height);
        let buffer =
            self.catch(|| self.buffer("readback", u64::from(row_bytes * band), wgpu::BufferUsages::MAP_READ))?;
        for top in (0..height).step_by(band as usize) {
            let rows = band.min(height - top);
            self.catch(|| {
                let mut encoder = self.device().create_command_encoder(&Default::default());
                let layout =
                    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
                encoder.copy_texture_to_buffer(
                    wgpu::TexelCopyTextureInfo {
                        origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                        ..texture.as_image_copy()
                    },
                    wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                    wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 },
                );
                self.queue().submit([encoder.finish()]);
            })?;
            self.read_buffer(&buffer, how, |bytes| {
                let padded = bytes.chunks(row_bytes as usize).take(rows as usize);
                for row in padded {
                    texels.extend_from_slice(&row[..used_bytes]);
                }
            })
            .await?;
        }
        Ok(texels)
    }

    /// Waits for what has been submitted, and lends a buffer's bytes to `read`.
    pub(crate) async fn read_buffer<T>(
        &self,
        buffer: &wgpu::Buffer,
        how: Waiting,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let has_come = Arc::<AtomicBool>::default();
        let note = has_come.clone();
        self.catch(|| buffer.map_async(wgpu::MapMode::Read, .., move |_| note.store(true, Ordering::Release)))?;
        self.wait_until(how, || has_come.load(Ordering::Acquire)).await?;
        let value = read(&buffer.get_mapped_range(..).map_err(|cause| Error::Device(cause.to_string()))?);
        buffer.unmap();
        Ok(value)
    }
}
