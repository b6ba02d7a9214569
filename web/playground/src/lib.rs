//! The playground's renderer. It runs in a worker, which `page/worker.js` drives. Structured values cross as JSON.

mod describe;
mod files;
mod look;
mod scene;

use std::collections::BTreeMap;
use std::sync::Arc;

use js_sys::Function;
use serde_json::json;
use stagelight::capture::{Detail, Report};
use stagelight::glam::Vec2;
use stagelight::{Backend, Quality, Surface, SurfaceOptions};
use stagelight_demos::{Button, Input, Key};
use wasm_bindgen::prelude::*;

use files::Files;
use scene::Scene;

/// Frames that are drawn after a change while time stands still, so that what builds up over frames can.
const FRAMES_TO_CONVERGE: u32 = 48;
const FRAMES_WITH_NO_HISTORY: u32 = 3;
/// Milliseconds.
const LONGEST_JOB_BUDGET: f32 = 100.0;

type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    /// The worker's own, which tells the page.
    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// A canvas, and what it shows.
#[wasm_bindgen]
pub struct Playground {
    surface: Surface,
    files: Arc<Files>,
    scene: Option<Scene>,
    input: Input,
    size: [u32; 2],
    /// Since anything changed.
    still_frames: u32,
    was_loading: bool,
}

#[wasm_bindgen]
impl Playground {
    /// `api` is `webgpu`, `webgl2`, or anything else for the best one.
    pub async fn open(canvas: web_sys::OffscreenCanvas, api: String) -> Result<Playground> {
        std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
        let backend = match api.as_str() {
            "webgpu" => Backend::WebGpu,
            "webgl2" => Backend::Gl,
            _ => Backend::Auto,
        };
        let surface = Surface::on_canvas(&canvas, SurfaceOptions::default().backend(backend)).await?;
        let (files, scene, input, still_frames, was_loading) = Default::default();
        Ok(Self { surface, files, scene, input, size: [canvas.width(), canvas.height()], still_frames, was_loading })
    }

    /// The size of later frames, in pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        let most = self.surface.gpu().capabilities().max_texture_side;
        (self.size, self.still_frames) = ([width, height].map(|side| side.clamp(1, most)), 0);
    }

    /// Adds one of the user's files, for the next [`show`](Self::show).
    pub fn add_file(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.insert(path, bytes);
    }

    /// Shows a demo, `spheres`, or a model among the files that were added. The last scene stays if this one fails.
    ///
    /// `settings` is a JSON object, and `progress` is called with the share that is done.
    pub async fn show(&mut self, name: String, settings: String, progress: Function) -> Result<()> {
        let (files, settings) = (std::mem::take(&mut self.files), serde_json::from_str(&settings)?);
        let report = |done: f32| _ = progress.call1(&JsValue::NULL, &done.into());
        self.scene = Some(Scene::load(self.surface.gpu(), files, &name, &settings, self.size, report).await?);
        (self.input, self.still_frames) = Default::default();
        Ok(())
    }

    /// The device, the clips, the pipelines, the stages and the settings, as JSON.
    pub fn describe(&mut self) -> Result<String> {
        Ok(describe::scene(self.scene()?)?.to_string())
    }

    /// The original of each file that can be edited, as JSON.
    pub fn originals(&mut self) -> Result<String> {
        Ok(describe::originals(self.scene()?)?.to_string())
    }

    /// Draws with a stock pipeline, or the scene's own for `""`, and these edited files, given as a JSON object.
    /// Returns their problems as JSON. If any is an error, the last good files go on being drawn.
    pub async fn edit(&mut self, pipeline: String, edits: String) -> Result<String> {
        let (edits, size, format): (BTreeMap<_, _>, _, _) =
            (serde_json::from_str(&edits)?, self.size, self.surface.format());
        Ok(describe::problems(&self.scene()?.edit(&pipeline, edits, size, format).await).to_string())
    }

    /// Changes a setting.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        Ok(self.scene()?.renderer.set(key, value)?)
    }

    /// Switches a stage.
    pub fn set_stage(&mut self, stage: &str, on: bool) -> Result<()> {
        let scene = self.scene()?;
        Ok(scene.renderer.set_stage(scene.look.pipeline, stage, on)?)
    }

    /// Plays the model's clip at this index, or none if there is no such clip.
    pub fn play(&mut self, clip: i32) -> Result<()> {
        Ok(self.scene()?.play(usize::try_from(clip).ok())?)
    }

    /// Frees the camera, or goes back to the scene's own.
    pub fn free_camera(&mut self, is_free: bool) -> Result<()> {
        Ok(self.scene()?.free_camera(is_free)?)
    }

    /// `name` is a letter, a digit, or `KeyboardEvent.key` for one of the other keys.
    pub fn key(&mut self, name: &str, is_down: bool) {
        let key = match name {
            " " => Key::Space,
            "Enter" => Key::Enter,
            "Shift" => Key::Shift,
            "Control" => Key::Control,
            "ArrowUp" => Key::Up,
            "ArrowDown" => Key::Down,
            "ArrowLeft" => Key::Left,
            "ArrowRight" => Key::Right,
            _ => match name.parse() {
                Ok(sign) => Key::Char(sign),
                Err(_) => return,
            },
        };
        self.input.set_key(key, is_down);
    }

    /// `buttons` is as in a `PointerEvent`. The place and the motion are in pixels; a negative place is outside.
    pub fn pointer(&mut self, x: f32, y: f32, motion_x: f32, motion_y: f32, buttons: u32, notches: f32) {
        for (bit, button) in [(1, Button::Left), (2, Button::Right), (4, Button::Middle)] {
            // A drag starts here, and not where the pointer was at the last frame.
            if buttons & bit != 0 && !self.input.button_held(button) && !self.input.button_pressed(button) {
                self.input.motion = Vec2::ZERO;
            }
            self.input.set_button(button, buttons & bit != 0);
        }
        self.input.pointer = (x >= 0.0).then_some(Vec2::new(x, y));
        self.input.motion += Vec2::new(motion_x, motion_y);
        self.input.scroll += notches;
        self.still_frames = 0;
    }

    /// Moves on by `seconds`, and draws if anything may have changed. Returns its figures as JSON, if it drew.
    pub async fn frame(&mut self, seconds: f32, is_paused: bool) -> Result<Option<String>> {
        let Some(scene) = &mut self.scene else { return Ok(None) };
        // Otherwise a slow device would fall ever further behind.
        self.surface.gpu().wait_async().await.or_else(|error| scene.note_failure(error))?;
        let is_loading = scene.renderer.progress().is_some();
        if std::mem::replace(&mut self.was_loading, is_loading) && !is_loading && is_paused {
            // What has come in would fade in only as time passed.
            scene.renderer.settle_async(|_| {}).await?;
            self.still_frames = 0;
        }
        let is_still = is_paused && !stagelight_viewer::FreeCamera::is_wanted(&self.input);
        self.still_frames = if is_still { self.still_frames.saturating_add(1) } else { 0 };
        let is_low = scene.renderer.settings().quality() == Quality::Low;
        if self.still_frames > if is_low { FRAMES_WITH_NO_HISTORY } else { FRAMES_TO_CONVERGE } {
            if !is_loading {
                return Ok(None);
            }
            scene.renderer.set("job_budget", &LONGEST_JOB_BUDGET.to_string())?;
            scene.renderer.render(&[])?;
            return Ok(Some(json!({"progress": scene.renderer.progress()}).to_string()));
        }
        // A longer frame leaves more time for work in the background.
        scene.renderer.set("job_budget", &(seconds * 400.0).clamp(6.0, LONGEST_JOB_BUDGET).to_string())?;
        scene.advance(seconds, is_paused, self.size, &self.input)?;
        self.input.end_frame();
        let Some(frame) = self.surface.acquire(self.size)? else { return Ok(None) };
        let stats = scene
            .renderer
            .render(&[scene.view(&frame)])
            .or_else(|error| scene.note_failure(error).map(|()| Default::default()))?;
        frame.present();
        let figures = json!({
            "draws": stats.draw_calls,
            "triangles": stats.triangles,
            "progress": scene.renderer.progress(),
            "is_free": scene.is_free(),
            "problems": describe::problems(&scene.take_problems()),
        });
        Ok(Some(figures.to_string()))
    }

    /// Whether the device has stopped working.
    pub fn is_lost(&self) -> bool {
        self.surface.gpu().is_lost()
    }

    /// A PNG file of the present frame, converged.
    pub async fn picture(&mut self) -> Result<Vec<u8>> {
        let (size, scene) = (self.size, self.scene()?);
        Ok(scene.renderer.snapshot_async(scene.camera(), size).await?.to_png()?)
    }

    /// The report of the present frame, as a page.
    pub async fn report(&mut self) -> Result<String> {
        let (size, format, scene) = (self.size, self.surface.format(), self.scene()?);
        let target = scene.target(size, format);
        let stats = scene.renderer.render(&[scene.view(&target).captured(Detail::Everything)])?;
        Ok(Report::take_async(&mut scene.renderer, &stats).await?.to_html()?)
    }

    /// The scene, which is then drawn again.
    fn scene(&mut self) -> Result<&mut Scene> {
        self.still_frames = 0;
        self.scene.as_mut().ok_or_else(|| JsError::new("no scene is shown"))
    }
}
