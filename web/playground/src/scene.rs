//! A demo or a model, with its own renderer, its clock and its camera.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use stagelight::glam::Vec3;
use stagelight::{
    CameraId, Diagnostic, Error, Gpu, LoadState, Material, ModelId, NodeId, Playback, Renderer, Severity, Target,
    Transform, View, shapes, wgpu,
};
use stagelight_demos::{Demo, Input};
use stagelight_viewer::{FreeCamera, framing};

use crate::files::{Files, LOOK};
use crate::look::{Edits, Look};

/// Seconds. After a stall, the scene goes on from where it was.
const LONGEST_STEP: f32 = 0.25;

pub enum Subject {
    Demo(Box<dyn Demo>),
    Model { model: Option<(ModelId, NodeId)>, camera: CameraId },
}

pub struct Scene {
    pub renderer: Renderer,
    pub subject: Subject,
    pub files: Arc<Files>,
    pub look: Look,
    /// The stock pipeline that suits it.
    own_pipeline: String,
    free_camera: Option<FreeCamera>,
    time: f64,
    /// What has been wrong under good files, and so is no fault of an edit.
    known: Vec<Diagnostic>,
    /// How many of those the page has been told.
    told: usize,
    /// Whether any edit has been tried.
    has_tried: bool,
}

impl Scene {
    pub async fn load(
        gpu: &Gpu,
        files: Arc<Files>,
        name: &str,
        settings: &BTreeMap<String, String>,
        size: [u32; 2],
        progress: impl FnMut(f32),
    ) -> Result<Self, Error> {
        let mut renderer = stagelight::renderer(gpu.clone());
        let is_horde3d = name.to_ascii_lowercase().ends_with(".xml");
        renderer.scene_mut().set_gamma_space(is_horde3d);
        renderer.edit_content(|content| {
            content.set_source(files.clone());
            // Every path leads to the user's own files.
            content.allow_outside_paths = true;
            content.add_root(LOOK);
            for folder in Path::new(name).ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()) {
                content.add_root(folder);
            }
        });
        let aspect = size[0] as f32 / size[1] as f32;
        let apply_settings = |renderer: &mut Renderer| {
            // One that was stored by another version, or for another demo, may not exist.
            for (key, value) in settings {
                _ = renderer.set(key, value);
            }
        };
        apply_settings(&mut renderer);
        let subject = match name.strip_prefix("demo:") {
            Some(demo) => Subject::Demo(stagelight_demos::build(demo, &mut renderer, &Default::default())?),
            None if name == "spheres" => spheres(&mut renderer, aspect)?,
            None => model(&mut renderer, name, aspect, progress).await?,
        };
        // They win over any that a demo made.
        apply_settings(&mut renderer);
        let own_pipeline = String::from(if let Subject::Demo(demo) = &subject { demo.pipeline() } else { "forward" });
        let look = Look::apply(&mut renderer, &files, &own_pipeline, &Edits::new(), Edits::new())?;
        let (free_camera, time, known, told, has_tried) = Default::default();
        let mut scene =
            Self { renderer, subject, files, look, own_pipeline, free_camera, time, known, told, has_tried };
        scene.advance(0.0, true, size, &Input::default())?;
        scene.note_diagnostics();
        Ok(scene)
    }

    pub fn camera(&self) -> CameraId {
        match (&self.free_camera, &self.subject) {
            (Some(free), _) => free.id,
            (None, Subject::Demo(demo)) => demo.camera(),
            (None, Subject::Model { camera, .. }) => *camera,
        }
    }

    pub fn view<'a>(&self, target: impl Into<Target<'a>>) -> View<'a> {
        View::new(self.camera(), target)
    }

    /// A texture to draw to in place of the canvas.
    pub fn target(&self, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
        self.renderer.gpu().texture("unseen frame", size, format, wgpu::TextureUsages::RENDER_ATTACHMENT)
    }

    pub fn is_free(&self) -> bool {
        self.free_camera.is_some()
    }

    pub fn free_camera(&mut self, is_free: bool) -> Result<(), Error> {
        let (shown, scene) = (self.camera(), self.renderer.scene_mut());
        if let Some(camera) = self.free_camera.take_if(|_| !is_free) {
            scene.remove_node(scene.camera_node(camera.id)?)?;
        } else if is_free && self.free_camera.is_none() {
            scene.update();
            self.free_camera = Some(FreeCamera::new(scene, shown)?);
        }
        Ok(())
    }

    pub fn play(&mut self, clip: Option<usize>) -> Result<(), Error> {
        let (Subject::Model { model: Some((model, root)), .. }, scene) = (&self.subject, self.renderer.scene_mut())
        else {
            return Ok(());
        };
        match clip.and_then(|index| scene.model_clips(*model).ok()?.get(index).copied()) {
            Some(clip) => scene.play(*root, clip, Playback::looping())?,
            None => scene.stop(*root)?,
        }
        Ok(())
    }

    pub fn advance(&mut self, seconds: f32, is_paused: bool, size: [u32; 2], input: &Input) -> Result<(), Error> {
        let seconds = seconds.min(LONGEST_STEP);
        if matches!(self.subject, Subject::Model { .. }) && FreeCamera::is_wanted(input) {
            self.free_camera(true)?;
        }
        self.time += if is_paused { 0.0 } else { f64::from(seconds) };
        self.renderer.scene_mut().set_time(self.time);
        let mut idle = Input::default();
        if let Some(camera) = &mut self.free_camera {
            camera.update(self.renderer.scene_mut(), input, size[1], seconds)?;
            idle.free_camera = Some(camera.id);
        }
        match &mut self.subject {
            Subject::Demo(demo) => {
                demo.update(&mut self.renderer, self.time, size, if idle.free_camera.is_some() { &idle } else { input })
            }
            Subject::Model { .. } => Ok(()),
        }
    }

    /// Takes on edits if a frame can be drawn with them. Returns their problems.
    pub async fn edit(
        &mut self,
        stock: &str,
        edits: Edits,
        size: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> Vec<Diagnostic> {
        let stock = if stock.is_empty() { self.own_pipeline.clone() } else { stock.into() };
        if stock == self.look.stock && edits == self.look.edits {
            return Vec::new();
        }
        if !std::mem::replace(&mut self.has_tried, true) && !edits.is_empty() {
            // Edits that were stored come before the first frame, which is what finds the scene's own faults.
            _ = self.renderer.render(&[self.view(&self.target(size, format))]);
            self.note_diagnostics();
        }
        let tried = async {
            let look = Look::apply(&mut self.renderer, &self.files, &stock, &self.look.edits, edits.clone())?;
            // The renderer refuses most bad edits, but some faults show only when they are drawn.
            self.renderer.render(&[self.view(&self.target(size, format))])?;
            self.renderer.gpu().wait_async().await?;
            Ok(look)
        };
        let outcome = tried.await;
        let mut problems: Vec<_> =
            self.renderer.take_diagnostics().into_iter().filter(|it| !self.known.contains(it)).collect();
        match outcome {
            Ok(look) if problems.iter().all(|problem| problem.severity != Severity::Error) => self.look = look,
            outcome => {
                problems.extend(outcome.err().into_iter().flat_map(diagnostics));
                let Look { stock, edits: good, .. } = self.look.clone();
                let restored = Look::apply(&mut self.renderer, &self.files, &stock, &edits, good);
                problems.extend(restored.err().into_iter().flat_map(diagnostics));
            }
        }
        problems
    }

    /// Keeps a frame's failure to tell the page, unless it ends the device.
    pub fn note_failure(&mut self, error: Error) -> Result<(), Error> {
        if let Error::DeviceLost(_) = error {
            return Err(error);
        }
        for problem in diagnostics(error) {
            self.note(problem);
        }
        Ok(())
    }

    /// The problems that the page has not been told of.
    pub fn take_problems(&mut self) -> Vec<Diagnostic> {
        self.note_diagnostics();
        self.known[std::mem::replace(&mut self.told, self.known.len())..].to_vec()
    }

    fn note_diagnostics(&mut self) {
        for problem in self.renderer.take_diagnostics() {
            self.note(problem);
        }
    }

    fn note(&mut self, problem: Diagnostic) {
        const MOST: usize = 200;
        if self.known.len() < MOST && !self.known.contains(&problem) {
            self.known.push(problem);
        }
    }
}

fn diagnostics(error: Error) -> Vec<Diagnostic> {
    match error {
        Error::Input(problems) => problems.into_iter().collect(),
        other => vec![Diagnostic::error(other.id(), other.to_string())],
    }
}

async fn model(renderer: &mut Renderer, path: &str, aspect: f32, progress: impl FnMut(f32)) -> Result<Subject, Error> {
    let model = renderer.load_model_in_background(path)?;
    renderer.settle_async(progress).await?;
    if let LoadState::Failed(problems) = renderer.model_state(model)? {
        return Err(problems.into());
    }
    let scene = renderer.scene_mut();
    let (root, clip) = (scene.instantiate(model, None)?, scene.model_clips(model)?.first().copied());
    let duration = clip.map_or(Ok(0.0), |clip| scene.clip_duration(clip))?;
    clip.map(|clip| scene.play(root, clip, Playback::looping())).transpose()?;
    let camera = framing::present(renderer, Default::default(), aspect, &framing::times(None, duration))?;
    Ok(Subject::Model { model: Some((model, root)), camera })
}

/// Metal and plastic from smooth to rough, to show a panorama on.
fn spheres(renderer: &mut Renderer, aspect: f32) -> Result<Subject, Error> {
    let scene = renderer.scene_mut();
    let ball = scene.add_mesh(shapes::sphere(0.5, 64))?;
    for (row, color) in [[0.7, 0.1, 0.08, 1.0], [0.95, 0.93, 0.88, 1.0]].into_iter().enumerate() {
        for column in 0..4 {
            let material =
                Material::pbr().base_color(color).metallic(row as f32).roughness(0.05 + column as f32 * 0.25);
            let material = scene.add_material(material)?;
            scene.spawn(
                ball,
                material,
                Transform::from_translation(Vec3::new(column as f32, row as f32, 0.0) * 1.15),
            )?;
        }
    }
    Ok(Subject::Model { model: None, camera: framing::present(renderer, Default::default(), aspect, &(0.0..=0.0))? })
}
