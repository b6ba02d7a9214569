//! Compiles ahead all that a view could need, so that nothing stutters when it first comes into sight.

use std::time::Duration;

use stagelight_graph::TargetLayout;
use web_time::Instant;

use super::{PipelineId, Renderer, View};
use crate::Error;
use crate::draw::Recipe;
use crate::lower::{Lowered, Shape};

/// A call takes no further draw in hand after this long, so that a loading screen keeps moving.
const SLICE: Duration = Duration::from_millis(8);

/// How far [`Renderer::warm_up`] has got.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WarmUp {
    /// From 0 to 1.
    pub progress: f32,
    /// Whether everything has been compiled.
    pub is_ready: bool,
    /// Each pipeline found so far, as its pass, shader and context.
    pub pipelines: Vec<String>,
}

pub(super) struct Warming {
    waiting: Vec<(Recipe, Option<TargetLayout>)>,
    draws: usize,
    names: Vec<String>,
}

impl Renderer {
    /// Works toward having every pipeline compiled that this view could need with the present scene, settings and
    /// stages: for every object, seen or not, every level of detail, and every pass, whether or not it has work.
    ///
    /// Call it once a frame until it is ready, and then for the next view, if there is another. It draws nothing. Each
    /// call links shaders for a few milliseconds, and the driver compiles them on other threads.
    pub fn warm_up(&mut self, view: &View<'_>) -> Result<WarmUp, Error> {
        self.gpu().check()?;
        self.gpu().clone().catch(|| {
            self.begin_frame();
            let reached = self.warm_up_slice(view);
            self.end_frame();
            reached
        })?
    }

    /// Each shader variant that has been linked so far, as its label and its plain WGSL, in no order: for another
    /// compiler or a profiler.
    pub fn linked_shaders(&self) -> impl Iterator<Item = (&str, &str)> {
        self.world.frame.shaders.linked()
    }

    /// What the driver has compiled, to save for the next run. `None` if it keeps no such cache, as only Vulkan does.
    pub fn pipeline_cache(&self) -> Option<Vec<u8>> {
        self.world.frame.pipelines.driver_cache.as_ref()?.get_data()
    }

    /// Starts from a saved [`pipeline_cache`](Self::pipeline_cache). One from another device or driver is ignored.
    ///
    /// # Safety
    /// The bytes must be just as that call returned them: a driver runs what they hold unchecked.
    #[allow(unsafe_code, reason = "wgpu cannot validate a driver's cache")]
    pub unsafe fn load_pipeline_cache(&mut self, bytes: &[u8]) {
        let frame = &mut self.world.frame;
        let descriptor = wgpu::PipelineCacheDescriptor { label: Some("stagelight"), data: Some(bytes), fallback: true };
        if let Some(cache) = &mut frame.pipelines.driver_cache {
            // SAFETY: the caller vouches for the bytes.
            *cache = unsafe { frame.gpu.device().create_pipeline_cache(&descriptor) };
        }
    }

    fn warm_up_slice(&mut self, view: &View<'_>) -> Result<WarmUp, Error> {
        let (start, target) = (Instant::now(), self.target_view(view.target)?);
        let [x, y, width, height] =
            view.viewport.unwrap_or([0, 0, target.texture().width(), target.texture().height()]);
        self.check_size([width, height])?;
        // It sets the flags that depend on the scene's lights and sky.
        self.begin_view(view, [x, y], [width, height], false)?;
        let mut warming = self.warming.take().map_or_else(|| self.list_draws(view, &target), Ok)?;
        let frame = &mut self.world.frame;
        while let Some((recipe, layout)) = warming.waiting.pop() {
            let (pass, batches) = (recipe.label().to_owned(), 0..frame.scene.batches().len() as u32);
            for needed in recipe.needs(frame, layout, batches) {
                needed.compile_ahead(frame);
                warming.names.push(format!("{pass}: {}", needed.label()));
            }
            warming.names.dedup();
            if start.elapsed() > SLICE {
                break;
            }
        }
        let (linked, compiled) =
            (1.0 - warming.waiting.len() as f32 / warming.draws.max(1) as f32, frame.pipelines.adopt_compiled());
        let is_ready = warming.waiting.is_empty() && compiled == 1.0;
        let reached = WarmUp { progress: linked * (1.0 + compiled) / 2.0, is_ready, pipelines: warming.names.clone() };
        self.warming = (!is_ready).then_some(warming);
        Ok(reached)
    }

    fn list_draws(&mut self, view: &View<'_>, target: &wgpu::TextureView) -> Result<Warming, Error> {
        let id = view.pipeline.map_or_else(|| self.pipeline_for(view.camera), Ok)?;
        let pipeline = &self.pipelines[self.pipeline_index(id)?];
        let shape =
            Shape { switches: pipeline.switches.clone(), output: self.output_of(view, target), all_in_use: false };
        let waiting = self.recipes(id, &shape)?;
        Ok(Warming { draws: waiting.len(), waiting, names: Vec::new() })
    }

    /// Every draw of a pipeline, whether or not it has work, with the layout of its target.
    pub(super) fn recipes(
        &mut self,
        pipeline: PipelineId,
        shape: &Shape,
    ) -> Result<Vec<(Recipe, Option<TargetLayout>)>, Error> {
        let data = &self.pipelines[self.pipeline_index(pipeline)?].data;
        let mut lowered = Lowered::new(&mut self.world, &self.commands, data, shape);
        lowered.graph.set_options(self.graph_options());
        let plan = lowered.graph.plan_all(self.world.frame.size)?;
        let draws = lowered.draws.into_iter().map(|(pass, recipe)| (recipe, plan.passes[pass].layout));
        Ok(draws.filter(|(recipe, layout)| layout.is_some() || matches!(recipe, Recipe::Geometry(..))).collect())
    }
}
