//! A scene in a window: its clock, its camera, and its files as they change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use stagelight::{CameraId, Diagnostics, Error, Gpu, Playback, Severity, Stats, View, Watcher, wgpu};
use stagelight_demos::Input;
use stagelight_viewer::{FreeCamera, framing};

use crate::args::SceneOptions;
use crate::session::{Session, Subject};
use crate::{output, report};

/// Seconds. After a stall, the scene goes on from where it was.
const LONGEST_STEP: f32 = 0.25;

pub struct Viewer {
    pub session: Session,
    /// Where the inspector's report has just been written.
    pub saved_report: Option<PathBuf>,
    /// The errors that stand, as they were printed.
    pub errors: Vec<String>,
    /// How many warnings there have been since the last reload.
    pub warnings: usize,
    pub stats: Stats,
    /// Seconds from one frame to the next, smoothed.
    pub frame_time: f32,
    pub reloaded_at: Option<Instant>,
    options: SceneOptions,
    time: f64,
    last_frame: Option<Instant>,
    /// What the session showed at first.
    first_camera: Option<CameraId>,
    free_camera: Option<FreeCamera>,
    watcher: Option<Watcher>,
    /// The picture from before the last reload, until a whole frame has followed it.
    last_good: Option<wgpu::TextureView>,
    /// Draws `last_good`.
    blitter: Option<wgpu::util::TextureBlitter>,
    is_frozen: bool,
    /// The saved files of a reload that has not ended.
    reloading: BTreeSet<PathBuf>,
    warming: Option<f32>,
}

impl Viewer {
    pub fn new(session: Session, options: SceneOptions) -> Self {
        let watcher = Watcher::new(&session.renderer).inspect_err(|error| report::say(format_args!("{error}\n")));
        Self {
            saved_report: None,
            errors: Vec::new(),
            warnings: 0,
            stats: Stats::default(),
            frame_time: 0.0,
            reloaded_at: None,
            time: options.time,
            last_frame: None,
            first_camera: session.camera,
            free_camera: None,
            watcher: watcher.ok(),
            last_good: None,
            blitter: None,
            is_frozen: false,
            reloading: BTreeSet::new(),
            warming: Some(0.0),
            session,
            options,
        }
    }

    /// A demo's controls, or `None` for a model.
    pub fn demo_help(&self) -> Option<&str> {
        match &self.session.subject {
            Subject::Demo(demo) => Some(demo.help()),
            Subject::Model { .. } => None,
        }
    }

    /// Whether the keyboard and pointer move the camera, and not a demo.
    pub fn moves_camera(&self) -> bool {
        self.free_camera.is_some() || self.demo_help().is_none()
    }

    /// Whether an edit broke the frame, so that the one before it is shown.
    pub fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    /// The share of shaders that are compiled, while the scene waits for them.
    pub fn warming(&self) -> Option<f32> {
        self.warming
    }

    /// Reloads what was saved, moves on, and draws. False if the target was left as it was.
    pub fn frame(&mut self, gpu: &Gpu, target: &wgpu::TextureView, input: &mut Input) -> bool {
        if self.session.renderer.gpu().is_lost() {
            self.session.renderer.replace_gpu(gpu.clone());
            (self.last_good, self.blitter, self.is_frozen, self.warming) = (None, None, false, Some(0.0));
        }
        if let Err(error) = self.reload(target.texture()) {
            self.note_error(&error);
        }
        let seconds = self.tick();
        if !self.reloading.is_empty() {
            self.draw_while_reloading(seconds, input);
        } else if !self.is_frozen && self.warm_up(target) {
            let size = [target.texture().width(), target.texture().height()];
            let drawn = self.advance(size, seconds, input).and_then(|()| self.session.draw(target.into()));
            let found = self.session.renderer.take_diagnostics();
            let whole = drawn.as_ref().is_ok_and(|stats| !stats.device_failed) && !found.has_errors();
            self.note(found);
            let drawn = match drawn {
                Ok(stats) => {
                    self.inspect(&stats).unwrap_or_else(|error| self.note_error(&error));
                    Some(stats)
                }
                Err(_) if gpu.is_lost() => return false,
                Err(error) => {
                    self.note_error(&error.into());
                    None
                }
            };
            self.last_good.take_if(|_| whole);
            self.is_frozen = self.last_good.is_some();
            if !self.is_frozen {
                return drawn.map(|stats| self.stats = stats).is_some();
            }
        }
        let Some(picture) = &self.last_good else { return false };
        let (device, format) = (gpu.device(), target.texture().format());
        let blitter = self.blitter.get_or_insert_with(|| wgpu::util::TextureBlitter::new(device, format));
        let mut encoder = device.create_command_encoder(&Default::default());
        blitter.copy(device, &mut encoder, picture, target);
        gpu.queue().submit([encoder.finish()]);
        true
    }

    /// Compiles for a moment, if anything waits for that. True once nothing does.
    fn warm_up(&mut self, target: &wgpu::TextureView) -> bool {
        if self.warming.is_some() {
            let view = View::new(self.session.shown_camera(), target).pipeline(self.session.pipeline);
            // Whatever stops it stops the frame too, which reports it.
            let reached = self.session.renderer.warm_up(&view).ok();
            self.warming = reached.filter(|reached| !reached.is_ready).map(|reached| reached.progress);
        }
        self.warming.is_none()
    }

    /// The scene goes on while its files are read. It is drawn by way of `last_good`, which so stays up to date.
    fn draw_while_reloading(&mut self, seconds: f32, input: &mut Input) {
        // Errors are left for the frame after the reload, which has them too if they last.
        _ = match self.last_good.clone().filter(|_| !self.is_frozen) {
            Some(picture) => {
                let size = [picture.texture().width(), picture.texture().height()];
                self.advance(size, seconds, input).and_then(|()| self.session.draw((&picture).into())).map(drop)
            }
            None => self.session.renderer.advance_loads(),
        };
    }

    fn inspect(&mut self, stats: &Stats) -> Result<()> {
        let Some(explained) = self.session.inspector.observe(&mut self.session.renderer, stats) else { return Ok(()) };
        let path = output::unused_name("frame", "html");
        stagelight::assets::write_file(&path, explained.to_html()?.as_bytes())?;
        report::result(self.saved_report.insert(path).display())
    }

    /// The seconds to move on by.
    fn tick(&mut self) -> f32 {
        let Some(last) = self.last_frame.replace(Instant::now()) else { return 0.0 };
        let seconds = last.elapsed().as_secs_f32();
        // Over about half a second, however many frames that is.
        let weight = if self.frame_time == 0.0 { 1.0 } else { (seconds * 2.0).min(1.0) };
        self.frame_time += (seconds - self.frame_time) * weight;
        seconds.min(LONGEST_STEP)
    }

    fn advance(&mut self, size: [u32; 2], seconds: f32, input: &mut Input) -> Result<(), Error> {
        if self.free_camera.is_none() && self.moves_camera() && FreeCamera::is_wanted(input) {
            self.switch_camera()?;
        }
        self.time += self.session.inspector.advance(seconds.into());
        let Some(camera) = &mut self.free_camera else { return self.session.advance(self.time, size, input) };
        camera.update(self.session.renderer.scene_mut(), input, size[1], seconds)?;
        self.session.advance(self.time, size, &mut Input::default())
    }

    fn reload(&mut self, like: &wgpu::Texture) -> Result<()> {
        let Some(watcher) = &mut self.watcher else { return Ok(()) };
        let changed = watcher.changes(&self.session.renderer)?;
        if !changed.is_empty() {
            // The renderer refuses most bad edits, but some faults show only when they are drawn.
            if self.last_good.is_none() && self.warming.is_none() {
                let (size, usage) = ([like.width(), like.height()], wgpu::TextureUsages::RENDER_ATTACHMENT);
                let picture = self.session.renderer.gpu().texture("last good frame", size, like.format(), usage);
                self.last_good = self.session.draw((&picture).into()).is_ok().then_some(picture);
            }
            self.session.renderer.reload_in_background(&changed);
            self.reloading.extend(changed);
        }
        let Some(reloaded) = self.session.renderer.take_reloaded() else { return Ok(()) };
        (self.errors, self.warnings, self.reloaded_at) = (Vec::new(), 0, Some(Instant::now()));
        (self.is_frozen, self.warming) = (false, Some(0.0));
        for file in std::mem::take(&mut self.reloading).iter().filter(|_| reloaded.is_ok()) {
            report::say(format_args!("Reloaded {}", file.display()));
        }
        self.refit_cameras()?;
        Ok(reloaded?)
    }

    /// A model that was reloaded may have grown, or lost its camera.
    fn refit_cameras(&mut self) -> Result<()> {
        let scene = self.session.renderer.scene_mut();
        scene.update();
        if self.first_camera.is_some_and(|camera| scene.camera(camera).is_err()) {
            let (now, aspect) = (scene.time(), self.options.frame.aspect());
            self.first_camera = Some(framing::camera(scene, None, self.options.camera.into(), aspect, &(now..=now))?);
        }
        match &mut self.free_camera {
            Some(camera) => camera.refit(scene),
            None => self.session.camera = self.first_camera,
        }
        Ok(())
    }

    fn note(&mut self, found: Diagnostics) {
        for problem in found {
            match problem.severity {
                Severity::Error => self.note_error(&problem.into()),
                _ => {
                    report::say(format_args!("{problem}\n"));
                    self.warnings += 1;
                }
            }
        }
    }

    fn note_error(&mut self, error: &anyhow::Error) {
        let text = report::describe(error);
        if self.errors.len() < Diagnostics::MOST_OF_A_KIND && !self.errors.contains(&text) {
            report::say(format_args!("{text}\n"));
            self.errors.push(text);
        }
    }

    /// Frees the camera, or goes back to the first.
    pub fn switch_camera(&mut self) -> Result<(), Error> {
        let shown = self.session.shown_camera();
        let scene = self.session.renderer.scene_mut();
        match self.free_camera.take() {
            Some(camera) => scene.remove_node(scene.camera_node(camera.id)?)?,
            None => self.free_camera = Some(FreeCamera::new(scene, shown)?),
        }
        self.session.camera = self.free_camera.as_ref().map(|camera| camera.id).or(self.first_camera);
        Ok(())
    }

    /// Returns the new value of the setting `view`.
    pub fn next_view(&mut self) -> Result<&'static str> {
        let renderer = &mut self.session.renderer;
        let next = renderer
            .settings()
            .iter()
            .find(|(setting, _)| setting.key() == "view")
            .and_then(|(setting, now)| setting.choices().iter().copied().skip_while(|view| *view != now).nth(1));
        let next = next.unwrap_or("lit");
        renderer.set("view", next)?;
        Ok(next)
    }

    /// Returns what now plays, in words.
    pub fn next_animation(&mut self) -> Result<String> {
        let scene = self.session.renderer.scene_mut();
        let none = || Ok("This scene has no animations".into());
        let Subject::Model { model, root } = self.session.subject else { return none() };
        let (clips, playing) = (scene.model_clips(model)?, scene.animation_state(root, 0)?.map(|state| state.clip));
        let next = clips.iter().position(|clip| Some(*clip) == playing).map_or(0, |index| (index + 1) % clips.len());
        let Some(&clip) = clips.get(next) else { return none() };
        scene.play(root, clip, Playback::looping().fade(if self.session.inspector.paused { 0.0 } else { 0.2 }))?;
        Ok(format!("Animation {next}: {}", scene.clip_name(clip)?))
    }

    /// Saves the scene with no panel over it.
    pub fn screenshot(&mut self, path: &Path, size: [u32; 2]) -> Result<()> {
        let canvas = self.session.renderer.canvas(size)?;
        self.session.draw((&canvas).into())?;
        output::write_picture(path, &self.session.renderer, &canvas)?;
        report::result(path.display())
    }
}
