//! The least that shows a glTF model in a page. `page/main.js` gives it a canvas and its frames.

use std::sync::Arc;

use stagelight::glam::{EulerRot, Quat, Vec3};
use stagelight::{Aabb, Camera, CameraId, Downloads, LoadState, Playback, Projection, Renderer, Surface, Transform};
use wasm_bindgen::prelude::*;

/// A model on a canvas.
#[wasm_bindgen]
pub struct Viewer {
    surface: Surface,
    renderer: Renderer,
    camera: CameraId,
    bounds: Aabb,
}

#[wasm_bindgen]
impl Viewer {
    /// Fetches a model, with its buffers and images, from beside the page.
    pub async fn open(canvas: web_sys::HtmlCanvasElement, path: String) -> Result<Viewer, JsError> {
        let surface = Surface::on_canvas(&canvas, Default::default()).await?;
        let mut renderer = stagelight::renderer(surface.gpu().clone());
        renderer.edit_content(|content| content.set_source(Arc::new(Downloads::fetching("."))));
        let model = renderer.load_model_in_background(path)?;
        renderer.settle_async(|_| {}).await?;
        if let LoadState::Failed(problems) = renderer.model_state(model)? {
            return Err(problems.into());
        }
        let scene = renderer.scene_mut();
        let root = scene.instantiate(model, None)?;
        if let Some(clip) = scene.model_clips(model)?.first().copied() {
            scene.play(root, clip, Playback::looping())?;
        }
        scene.update();
        let bounds = Some(scene.bounds()).filter(|bounds| bounds.radius() > 0.0 && !bounds.is_empty());
        let bounds = bounds.ok_or_else(|| JsError::new("the model has nothing to show"))?;
        let lens = Projection::Perspective { fov_y: 0.6, near: bounds.radius() * 0.1, far: bounds.radius() * 10.0 };
        let camera = scene.spawn_camera(Camera::new(lens), Transform::IDENTITY)?;
        Ok(Self { surface, renderer, camera, bounds })
    }

    /// Draws it as it is after so many seconds, from angles in radians, at a size in pixels.
    pub fn draw(&mut self, seconds: f64, yaw: f32, pitch: f32, width: u32, height: u32) -> Result<(), JsError> {
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
        let distance = self.bounds.radius() * 3.5 * (height as f32 / width.max(1) as f32).clamp(1.0, 2.5);
        let eye = Transform::from_translation(self.bounds.center() + rotation * Vec3::Z * distance);
        let scene = self.renderer.scene_mut();
        scene.set_time(seconds);
        scene.set_transform(scene.camera_node(self.camera)?, eye.with_rotation(rotation))?;
        self.surface.draw(&mut self.renderer, self.camera, [width, height])?;
        Ok(())
    }
}
