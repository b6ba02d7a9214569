//! Drawing with no window, and reading the picture back.

use std::path::Path;

use stagelight_assets::{Diagnostic, encode_png, write_file};
use stagelight_scene::CameraId;

use super::{Renderer, View};
use crate::{Error, Gpu};

/// A texture to draw to with no window. [`Renderer::read`] gives its picture.
#[derive(Clone, Debug)]
pub struct Canvas(wgpu::TextureView, Gpu);

impl Canvas {
    /// The texture, for a host that shows it itself.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.0
    }

    /// wgpu would take a texture from another instance for one of its own, or panic.
    pub(super) fn view_on(&self, gpu: &Gpu) -> Result<&wgpu::TextureView, Diagnostic> {
        let foreign = || Diagnostic::error("foreign-handle", "this canvas belongs to another device; make a new one");
        self.1.is(gpu).then_some(&self.0).ok_or_else(foreign)
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.0.texture().width(), self.0.texture().height()]
    }
}

/// A picture in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Rows from the top, four bytes a pixel: sRGB colour, and alpha that is not premultiplied.
    pub rgba: Vec<u8>,
}

impl Image {
    /// The pixel `x` from the left and `y` from the top, or zeros outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let pixel = self.rgba.as_chunks().0.get(y as usize * self.width as usize + x as usize);
        pixel.filter(|_| x < self.width).copied().unwrap_or_default()
    }

    /// The bytes of a PNG file, which has alpha only if some pixel is not opaque.
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        Ok(encode_png([self.width, self.height], &self.rgba)?)
    }

    /// Writes it as a PNG file, whole or not at all.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(write_file(path.as_ref(), &self.to_png()?)?)
    }
}

impl Renderer {
    /// Makes a texture to draw to.
    pub fn canvas(&self, size: [u32; 2]) -> Result<Canvas, Error> {
        self.check_size(size)?;
        let format = if self.scene().gamma_space() {
            wgpu::TextureFormat::Rgba8Unorm
        } else {
            wgpu::TextureFormat::Rgba8UnormSrgb
        };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        self.gpu().catch(|| Canvas(self.gpu().texture("canvas", size, format, usage), self.gpu().clone()))
    }

    /// Waits for the GPU, and returns what has been drawn to a canvas.
    pub fn read(&self, canvas: &Canvas) -> Result<Image, Error> {
        self.gpu().read(canvas.view_on(self.gpu())?.texture())
    }

    /// Draws one frame of a camera through its default pipeline, and returns the picture. It first waits for
    /// background loads.
    pub fn snapshot(&mut self, camera: CameraId, size: [u32; 2]) -> Result<Image, Error> {
        let canvas =
            self.snapshot.take().filter(|canvas| canvas.size() == size).map_or_else(|| self.canvas(size), Ok)?;
        self.world.frame.waits = true;
        self.render(&[View::new(camera, &canvas)])?;
        let image = self.read(&canvas);
        self.snapshot = Some(canvas);
        image
    }

    pub(super) fn check_size(&self, [width, height]: [u32; 2]) -> Result<(), Diagnostic> {
        let most = self.gpu().capabilities().max_texture_side;
        if width.min(height) == 0 || width.max(height) > most {
            let message =
                format!("a picture cannot be {width}x{height}; this device allows from 1 to {most} pixels a side");
            return Err(Diagnostic::error("bad-size", message));
        }
        Ok(())
    }
}

impl Gpu {
    /// Waits for the GPU, and returns the texels of a texture that has four bytes to each and can be copied from.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Image, Error> {
        self.check()?;
        let (width, height) = (texture.width(), texture.height());
        let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let mut rgba = Vec::with_capacity(width as usize * height as usize * 4);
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
                buffer.map_async(wgpu::MapMode::Read, .., drop);
            })?;
            self.wait()?;
            let mapped = buffer.get_mapped_range(..).map_err(|cause| Error::Device(cause.to_string()))?;
            mapped
                .chunks(row_bytes as usize)
                .take(rows as usize)
                .for_each(|row| rgba.extend_from_slice(&row[..width as usize * 4]));
            drop(mapped);
            buffer.unmap();
        }
        Ok(Image { width, height, rgba })
    }
}
