//! A scene on its way into a window, which goes on drawing meanwhile.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use stagelight::{Error, Gpu, LoadState, ModelId, Renderer, Severity};

use super::viewer::Viewer;
use crate::args::SceneOptions;
use crate::report;
use crate::session::Session;

/// With no scene to draw, uploading may take this much of each frame.
const SLICE: Duration = Duration::from_millis(15);

pub struct Loading {
    scene: PathBuf,
    options: SceneOptions,
    /// While a model is read and uploaded.
    reading: Option<(Renderer, ModelId)>,
    /// Then a thread places it, or builds a demo, and reads the pipeline.
    building: Option<JoinHandle<Result<Viewer>>>,
}

impl Loading {
    pub fn start(gpu: Gpu, scene: &Path, options: &SceneOptions) -> Result<Self> {
        let mut loading = Self { scene: scene.into(), options: options.clone(), reading: None, building: None };
        match Session::begin(gpu, scene, options)? {
            (renderer, Some(model)) => loading.reading = Some((renderer, model)),
            (renderer, None) => loading.build(renderer, None),
        }
        Ok(loading)
    }

    /// The share of a model that is in.
    pub fn progress(&self) -> Option<f32> {
        self.reading.as_ref()?.0.progress()
    }

    /// Goes on for a moment, and gives the viewer once there is one.
    pub fn advance(&mut self, gpu: &Gpu) -> Result<Option<Viewer>> {
        if let Some((mut renderer, model)) = self.reading.take() {
            match upload(&mut renderer, model, gpu)? {
                LoadState::Ready => self.build(renderer, Some(model)),
                LoadState::Failed(problems) => {
                    // Warnings often explain the error.
                    let warnings = renderer.take_diagnostics().into_iter().filter(|it| it.severity != Severity::Error);
                    for warning in warnings {
                        report::say(format_args!("{warning}\n"));
                    }
                    return Err(Error::from(problems).into());
                }
                _ => self.reading = Some((renderer, model)),
            }
        }
        let built = self.building.take_if(|thread| thread.is_finished());
        built.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).transpose()
    }

    fn build(&mut self, renderer: Renderer, model: Option<ModelId>) {
        let (scene, options) = (self.scene.clone(), self.options.clone());
        let build = move || Ok(Viewer::new(Session::finish(renderer, model, &scene, &options)?, options));
        self.building = Some(std::thread::spawn(build));
    }
}

/// Uploads until the slice is over, or the workers have nothing more to give.
fn upload(renderer: &mut Renderer, model: ModelId, gpu: &Gpu) -> Result<LoadState, Error> {
    if renderer.gpu().is_lost() {
        renderer.replace_gpu(gpu.clone());
    }
    let (started, mut state) = (Instant::now(), renderer.model_state(model)?);
    while started.elapsed() < SLICE {
        renderer.advance_loads().or_else(|error| if gpu.is_lost() { Ok(()) } else { Err(error) })?;
        if std::mem::replace(&mut state, renderer.model_state(model)?) == state {
            break;
        }
    }
    Ok(state)
}
