//! Drawing with no window, and reading the picture back.

use stagelight_assets::Diagnostic;
use stagelight_scene::CameraId;

use super::{Renderer, View};
use crate::waiting::block_on;
use crate::{Error, Gpu, Image};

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

    /// As [`read`](Self::read), without blocking.
    pub async fn read_async(&self, canvas: &Canvas) -> Result<Image, Error> {
        self.gpu().read_async(canvas.view_on(self.gpu())?.texture()).await
    }

    /// Draws one frame of a camera through its default pipeline, and returns the picture. It first waits for
    /// background loads, and its bounce light and anti-aliasing are converged.
    pub fn snapshot(&mut self, camera: CameraId, size: [u32; 2]) -> Result<Image, Error> {
        let draw = async {
            let canvas = self.draw_snapshot(camera, size)?;
            self.read(&canvas)
        };
        block_on("Renderer::snapshot", draw)
    }

    /// As [`snapshot`](Self::snapshot), without blocking. It also waits for bakes and downloads.
    pub async fn snapshot_async(&mut self, camera: CameraId, size: [u32; 2]) -> Result<Image, Error> {
        loop {
            self.settle_async(|_| {}).await?;
            let canvas = self.draw_snapshot(camera, size)?;
            // A shader is asked for only when it is first drawn with.
            if !self.content().awaits_files() {
                return self.read_async(&canvas).await;
            }
        }
    }

    fn draw_snapshot(&mut self, camera: CameraId, size: [u32; 2]) -> Result<Canvas, Error> {
        let canvas =
            self.snapshot.take().filter(|canvas| canvas.size() == size).map_or_else(|| self.canvas(size), Ok)?;
        (self.world.frame.waits, self.world.frame.converges) = (true, true);
        self.render(&[View::new(camera, &canvas)])?;
        Ok(self.snapshot.insert(canvas).clone())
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
