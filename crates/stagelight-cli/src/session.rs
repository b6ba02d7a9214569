//! A renderer that holds what the command line asked for: a scene or demo, its camera, and its pipeline.

use std::path::Path;
use std::thread::JoinHandle;

use anyhow::Result;
use stagelight::assets::read_model;
use stagelight::{
    CameraId, Canvas, ClipId, Content, Diagnostic, Diagnostics, Error, Gpu, ModelData, ModelId, NodeId, PipelineId,
    Playback, Renderer, Stats, Target, View,
};
use stagelight_demos::{Demo, Input};
use stagelight_viewer::framing::{self, Times};

use crate::args::SceneOptions;
use crate::report::{self, Progress};
use crate::settings;

pub struct Session {
    pub renderer: Renderer,
    pub subject: Subject,
    /// The camera that is shown; `None` shows a demo's own.
    pub camera: Option<CameraId>,
    pub pipeline: PipelineId,
    #[cfg(feature = "window")]
    pub inspector: stagelight::Inspector,
    /// How much of the next frame to capture.
    pub capture: Option<stagelight::capture::Detail>,
}

pub enum Subject {
    Model { model: ModelId, root: NodeId },
    Demo(Box<dyn Demo>),
}

/// A model that was begun early.
enum Reading {
    /// Before there was a renderer.
    OnThread(JoinHandle<(Result<ModelData, Diagnostics>, Diagnostics)>),
    Done(ModelId),
}

impl Session {
    /// Loads a scene with no window, and waits until its first frame would be final. A model is framed for the
    /// times that are `shown`, or else for all of its animation.
    pub fn headless(scene: &Path, options: &SceneOptions, shown: Option<Times>) -> Result<(Self, Canvas)> {
        options.frame.check_roots()?;
        let tier = options.frame.tier()?;
        // A glTF file names no built-in content, so it can be read while the driver starts.
        let reading = (has_extension(scene, "gltf") || has_extension(scene, "glb")).then(|| {
            let (mut content, path) = (Content::default(), scene.to_owned());
            options.frame.add_roots(&mut content);
            Reading::OnThread(std::thread::spawn(move || {
                let mut warnings = Diagnostics::default();
                (read_model(&content, &path, &mut warnings), warnings)
            }))
        });
        let renderer = prepare(Gpu::open(options.backend, tier)?, scene, options);
        let canvas = renderer.canvas(options.frame.size)?;
        let mut session = Self::fill(renderer, scene, options, reading, shown)?;
        let mut progress = Progress::new("Preparing");
        session.renderer.settle(|done| progress.show(done))?;
        drop(progress);
        report::diagnostics(&mut session.renderer)?;
        Ok((session, canvas))
    }

    /// Makes a renderer on a window's device, and starts to load the scene if that is a file.
    pub fn begin(gpu: Gpu, scene: &Path, options: &SceneOptions) -> Result<(Renderer, Option<ModelId>)> {
        options.frame.check_roots()?;
        let mut renderer = prepare(gpu, scene, options);
        if demo_name(scene).is_some() {
            return Ok((renderer, None));
        }
        options.frame.apply_settings(&mut renderer)?;
        let model = renderer.load_model_in_background(scene)?;
        Ok((renderer, Some(model)))
    }

    /// Goes on from [`begin`](Self::begin), once its model is ready.
    pub fn finish(renderer: Renderer, model: Option<ModelId>, scene: &Path, options: &SceneOptions) -> Result<Self> {
        Self::fill(renderer, scene, options, model.map(Reading::Done), None)
    }

    fn fill(
        mut renderer: Renderer,
        scene: &Path,
        options: &SceneOptions,
        reading: Option<Reading>,
        shown: Option<Times>,
    ) -> Result<Self> {
        match load(&mut renderer, scene, options, reading, shown) {
            Ok((subject, camera, pipeline)) => Ok(Self {
                renderer,
                subject,
                camera,
                pipeline,
                #[cfg(feature = "window")]
                inspector: Default::default(),
                capture: None,
            }),
            Err(error) => {
                // Earlier warnings often explain the error.
                _ = report::diagnostics(&mut renderer);
                Err(error)
            }
        }
    }

    /// The camera that the next frame shows.
    pub fn shown_camera(&self) -> CameraId {
        match (self.camera, &self.subject) {
            (Some(camera), _) => camera,
            (None, Subject::Demo(demo)) => demo.camera(),
            (None, Subject::Model { .. }) => unreachable!("a model is always given a camera"),
        }
    }

    /// Brings the scene to a time, for a picture of this size.
    pub fn advance(&mut self, time: f64, size: [u32; 2], input: &mut Input) -> Result<(), Error> {
        self.renderer.scene_mut().set_time(time);
        if let Subject::Demo(demo) = &mut self.subject {
            input.free_camera = self.camera;
            demo.update(&mut self.renderer, time, size, input)?;
        }
        Ok(())
    }

    /// Submits a frame of the scene as it stands.
    pub fn draw(&mut self, target: Target<'_>) -> Result<Stats, Error> {
        let view = View::new(self.shown_camera(), target).pipeline(self.pipeline);
        #[cfg(feature = "window")]
        let view = self.inspector.watch(view);
        let view = self.capture.take().map_or(view, |detail| view.captured(detail));
        self.renderer.render(&[view])
    }

    /// Advances with no input and draws, failing if some of the frame was left out.
    pub fn play(&mut self, time: f64, canvas: &Canvas) -> Result<Stats> {
        let stats = self.advance(time, canvas.size(), &mut Input::default()).and_then(|()| self.draw(canvas.into()));
        report::diagnostics(&mut self.renderer)?;
        Ok(stats?)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether the scene is Horde3D's, which is lit on gamma values.
pub fn is_gamma_space(scene: &Path) -> bool {
    has_extension(scene, "xml")
}

fn demo_name(scene: &Path) -> Option<&str> {
    scene.to_str()?.strip_prefix("demo:")
}

fn prepare(gpu: Gpu, scene: &Path, options: &SceneOptions) -> Renderer {
    let mut renderer = settings::renderer(gpu);
    renderer.scene_mut().set_gamma_space(is_gamma_space(scene));
    renderer.edit_content(|content| {
        options.frame.add_roots(content);
        if let (None, Some(folder)) = (demo_name(scene), scene.parent()) {
            content.add_root(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        }
    });
    renderer
}

fn load(
    renderer: &mut Renderer,
    scene: &Path,
    options: &SceneOptions,
    reading: Option<Reading>,
    shown: Option<Times>,
) -> Result<(Subject, Option<CameraId>, PipelineId)> {
    let aspect = options.frame.aspect();
    let (subject, camera) = match demo_name(scene) {
        Some(name) => {
            let demo = build_demo(renderer, name, options)?;
            let own = demo.camera();
            (Subject::Demo(demo), framing::demo_camera(renderer.scene_mut(), own, options.camera.into(), aspect)?)
        }
        None => {
            options.frame.apply_settings(renderer)?;
            let model = load_model(renderer, scene, reading)?;
            let root = renderer.scene_mut().instantiate(model, None)?;
            let clip = choose_clip(renderer, model, scene, options.animation.as_deref())?;
            let scene = renderer.scene_mut();
            let duration = clip.map_or(Ok(0.0), |clip| scene.clip_duration(clip))?;
            clip.map(|clip| scene.play(root, clip, Playback::looping())).transpose()?;
            scene.set_time(options.time);
            let camera = framing::present(renderer, options.camera.into(), aspect, &framing::times(shown, duration))?;
            (Subject::Model { model, root }, Some(camera))
        }
    };
    let pipeline = match (&options.pipeline, &subject, camera) {
        (Some(name), ..) => renderer.load_pipeline(name)?,
        (None, Subject::Demo(demo), _) => renderer.load_pipeline(demo.pipeline())?,
        (None, _, Some(camera)) => renderer.pipeline_for(camera)?,
        (None, _, None) => renderer.load_pipeline("forward")?,
    };
    renderer.set_default_pipeline(pipeline)?;
    options.frame.switch_stages(renderer, pipeline)?;
    if options.pipeline.as_deref().is_some_and(|name| has_extension(name, "xml")) {
        renderer.check_contexts(pipeline)?;
    }
    Ok((subject, camera, pipeline))
}

fn build_demo(renderer: &mut Renderer, name: &str, options: &SceneOptions) -> Result<Box<dyn Demo>> {
    if options.animation.is_some() {
        let problem = Diagnostic::error("unknown-animation", "a demo plays its own animations");
        return Err(problem.help("leave out --animation").into());
    }
    // The world is built under the user's settings, which then win over any that the demo made. A key may belong to
    // a feature that the demo adds, so an unknown one is an error only afterwards.
    for (key, value) in options.frame.settings() {
        if renderer.settings().find(key).is_ok() {
            renderer.set(key, value)?;
        }
    }
    let world = settings::demo_options(renderer)?;
    let mut demo = stagelight_demos::build(name, renderer, &world)?;
    options.frame.apply_settings(renderer)?;

    renderer.scene_mut().set_time(options.time);
    demo.update(renderer, options.time, options.frame.size, &Input::default())?;
    Ok(demo)
}

fn load_model(renderer: &mut Renderer, path: &Path, reading: Option<Reading>) -> Result<ModelId, Error> {
    let reading = match reading {
        None => return renderer.load_model(path),
        Some(Reading::Done(model)) => return Ok(model),
        Some(Reading::OnThread(thread)) => thread,
    };
    let (data, warnings) = reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    if !warnings.is_empty() {
        report::say(format_args!("{warnings}\n"));
    }
    let refused = |error| Diagnostic::error("bad-model", format!("{}: {error}", path.display())).into();
    renderer.scene_mut().add_model(data?).map_err(refused)
}

/// A clip's own name comes before an index or `none`, since exporters do name clips "0".
fn choose_clip(renderer: &mut Renderer, model: ModelId, file: &Path, wanted: Option<&str>) -> Result<Option<ClipId>> {
    let scene = renderer.scene();
    let clips = scene.model_clips(model)?;
    let Some(wanted) = wanted else { return Ok(clips.first().copied()) };
    let by_index = || wanted.parse().ok().and_then(|index: usize| clips.get(index).copied());
    if let Some(clip) = scene.find_clip(model, wanted).or_else(by_index) {
        return Ok(Some(clip));
    }
    if wanted.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    if ["anim", "gltf", "glb"].iter().any(|extension| has_extension(wanted.as_ref(), extension)) {
        return Ok(Some(renderer.load_clip(wanted)?));
    }
    let names: Vec<&str> = clips.iter().filter_map(|clip| scene.clip_name(*clip).ok()).collect();
    let listed: Vec<String> = names.iter().enumerate().map(|(index, name)| format!("{index} \"{name}\"")).collect();
    let listed = if listed.is_empty() { "none".into() } else { listed.join(", ") };
    let message = format!("{} has no animation \"{wanted}\"; it has {listed}", file.display());
    Err(Diagnostic::error("unknown-animation", message).suggest(wanted, names).into())
}
