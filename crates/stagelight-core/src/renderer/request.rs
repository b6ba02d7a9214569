//! What to draw in a frame, and where.

use stagelight_scene::{CameraId, TextureId};

use super::{Canvas, PipelineId};

/// Where a view is drawn. Each kind converts into this.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Target<'a> {
    /// A host's texture, such as a window's. It may be sRGB or not; it must not be multisampled, and the view must
    /// have the texture's own format.
    Host(&'a wgpu::TextureView),
    /// A canvas of this renderer's device.
    Canvas(&'a Canvas),
    /// A texture from [`Scene::add_render_texture`](stagelight_scene::Scene::add_render_texture), for materials to show.
    Texture(TextureId),
}

impl<'a> From<&'a wgpu::TextureView> for Target<'a> {
    fn from(view: &'a wgpu::TextureView) -> Self {
        Self::Host(view)
    }
}

impl<'a> From<&'a Canvas> for Target<'a> {
    fn from(canvas: &'a Canvas) -> Self {
        Self::Canvas(canvas)
    }
}

impl From<TextureId> for Target<'_> {
    fn from(texture: TextureId) -> Self {
        Self::Texture(texture)
    }
}

/// One camera's picture in a frame.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(super) camera: CameraId,
    pub(super) target: Target<'a>,
    pub(super) pipeline: Option<PipelineId>,
    pub(super) viewport: Option<[u32; 4]>,
    pub(super) over: bool,
    pub(super) every: u32,
    pub(super) is_cut: bool,
    pub(super) freezes_culling: bool,
    pub(super) capture: Option<crate::Detail>,
}

impl<'a> View<'a> {
    /// The camera fills the target.
    pub fn new(camera: CameraId, target: impl Into<Target<'a>>) -> Self {
        Self {
            camera,
            target: target.into(),
            pipeline: None,
            viewport: None,
            over: false,
            every: 1,
            is_cut: false,
            freezes_culling: false,
            capture: None,
        }
    }

    /// Draws through this pipeline instead of the default one.
    pub fn pipeline(self, pipeline: PipelineId) -> Self {
        Self { pipeline: Some(pipeline), ..self }
    }

    /// Fills only this rectangle of the target, in pixels from its top left: a split screen or a minimap.
    pub fn viewport(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { viewport: Some([x, y, width, height]), ..self }
    }

    /// Lays the picture over what the target holds, with its own depth and no sky: a first-person weapon.
    pub fn over(self) -> Self {
        Self { over: true, ..self }
    }

    /// Takes this view apart as it is drawn, for [`Renderer::take_capture`](crate::Renderer::take_capture).
    /// The picture is the same, but the frame waits for the GPU at its end.
    pub fn captured(self, detail: crate::Detail) -> Self {
        Self { capture: Some(detail), ..self }
    }

    /// Culls, and chooses levels of detail, as the first of an unbroken run of such frames did. Moving the camera
    /// then shows what was left out.
    pub fn frozen_culling(self) -> Self {
        Self { freezes_culling: true, ..self }
    }

    /// Says that the camera has jumped, so that nothing of its last frame is used.
    pub fn cut(self) -> Self {
        Self { is_cut: true, ..self }
    }

    /// Draws the scene on one frame in `frames`, and shows that picture again on the others.
    pub fn every(self, frames: u32) -> Self {
        Self { every: frames.max(1), ..self }
    }
}
