//! The way of one frame: update and upload the scene, then cull, plan, record and submit each view.

use stagelight_assets::Diagnostic;
use stagelight_graph::Options;
use stagelight_scene::CameraId;
use stagelight_scene::render::CullQuery;

use super::history::Histories;
use super::{PipelineId, Renderer, Target, View};
use crate::Detail;
use crate::capture::Recorder;
use crate::draw::Tolerance;
use crate::lower::{Lowered, Output, Shape, Step, World};
use crate::{Error, Resource, Stats, Viewpoint};

/// Lowerings kept for each view, so that a stage or setting that comes and goes is lowered once.
const RECENT_LOWERINGS: usize = 8;
/// A view that goes this many frames without being drawn gives up its textures.
const IDLE_FRAMES: u64 = 600;

/// Which of a view's passes run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    All,
    /// Those of its stages, for a drawing that only builds up its histories.
    Stages,
    /// Those after the last stage, which show the kept picture again.
    Presenting,
}

/// What one camera keeps between frames.
pub(super) struct ViewState {
    camera: CameraId,
    pub pipeline: PipelineId,
    /// The most recent first.
    pub lowered: Vec<Lowered>,
    history: Histories,
    /// The camera when it was last drawn, and the size that it was shown at.
    previous: Option<(Viewpoint, [u32; 2])>,
    /// Frames drawn since its histories began.
    age: u32,
    /// Frame numbers.
    shown_at: Option<u64>,
    drawn_at: Option<(u64, [u32; 2])>,
}

impl Renderer {
    /// Draws one frame: each view in order, each submitted to the queue. It waits for the GPU only if that is more
    /// than three frames behind. Visible cameras with an [`output`](stagelight_scene::Camera::output) of their own are
    /// drawn first, unless they are among the views.
    ///
    /// Call [`Scene::advance`](stagelight_scene::Scene::advance) first to move time on.
    ///
    /// [`Error::OutOfMemory`] and [`Error::Device`] are returned once. While frames go on failing in the same way, they
    /// only say so in [`Stats::device_failed`]. Running out of memory also frees all that the renderer holds on the
    /// device, and the next frame uploads what the scene then has.
    pub fn render(&mut self, views: &[View<'_>]) -> Result<Stats, Error> {
        let gpu = self.gpu().clone();
        gpu.check()?;
        let before = (gpu.objects_created() + self.pool.stats().objects_created, self.world.frame.pipelines.compiled);
        self.note_frame_time();
        let drawn = gpu.catch(|| {
            self.world.frame.cameras.extend(views.iter().map(|view| view.camera));
            let to_textures = self.views_to_textures(views);
            self.world.frame.cameras.extend(to_textures.iter().map(|view| view.camera));
            self.world.frame.awaited.can_wait = self.may_compile_later(views);
            self.begin_frame();
            let drawn = to_textures.iter().chain(views).try_for_each(|view| self.draw_view(view));
            if drawn.is_ok() && !views.is_empty() {
                self.world.frame.report_needs();
            }
            self.rehearse();
            self.end_frame();
            drawn
        });
        let (drawn, fault) = drawn.map_or_else(|fault| (Ok(()), Some(fault)), |drawn| (drawn, None));
        let failed = self.note_fault(fault)?;
        if !failed {
            self.faults = Default::default();
        }
        drawn?;
        let frame = &mut self.world.frame;
        frame.stats.device_failed = failed;
        (frame.settling, frame.converges) = (false, false);
        // A fault may have replaced the pool and the pipelines, with their counts.
        let created = gpu.objects_created() + self.pool.stats().objects_created;
        frame.stats.gpu_objects_created = created.saturating_sub(before.0);
        frame.stats.pipeline_compiles = frame.pipelines.compiled.saturating_sub(before.1) as u32;
        Ok(frame.stats.clone())
    }

    fn views_to_textures(&self, views: &[View<'_>]) -> Vec<View<'static>> {
        let scene = self.scene();
        let cameras = scene.cameras().filter(|_| !views.is_empty()).filter_map(|(id, camera)| {
            let texture = camera.output.filter(|texture| scene.texture(*texture).is_ok())?;
            let is_shown = scene.is_visible(scene.camera_node(id).ok()?) == Ok(true);
            (is_shown && views.iter().all(|view| view.camera != id)).then(|| View::new(id, texture))
        });
        cameras.collect()
    }

    /// Whether each frame waits for its share of the work in the background, so that a recording is the same on every
    /// run. It starts off.
    pub fn set_lockstep(&mut self, on: bool) {
        self.lockstep = on;
    }

    pub(super) fn begin_frame(&mut self) {
        self.take_in_downloads();
        self.apply_settings();
        let World { frame, features, .. } = &mut self.world;
        frame.stats.reset();
        frame.revisions.programs += u64::from(frame.pipelines.drop_refused());
        frame.waits |= self.lockstep;
        if frame.waits {
            frame.advance_loads(None);
        }
        if frame.waits || frame.settling {
            frame.scene.finish_placing();
        }
        crate::draw::Awaited::before_update(frame);
        frame.meshes.adopt_simplified(&frame.gpu, frame.waits, |slot| frame.scene.mark_mesh_shadows_changed(slot));
        for feature in features.iter_mut() {
            feature.edit_scene(frame);
        }
        crate::draw::DisplacementCheck::before_update(frame);
        frame.scene.update();
        let previous = std::mem::replace(&mut frame.time, frame.scene.time());
        frame.delta_time = (frame.time - previous).max(0.0) as f32;
        // Set aside, so that what features change in the scene is listed for the next frame.
        frame.scene.take_changes(&mut frame.changes);
        self.mirror.sync(frame);
        crate::draw::Awaited::after_update(frame);
        self.readers.update(frame);
        self.motion.advance(frame);
        frame.forget_needs();
        for index in 0..features.len() {
            if let (before, [feature, after @ ..]) = features.split_at_mut(index) {
                feature.begin_frame(frame);
                feature.use_others(&mut crate::OtherFeatures([before, after]), frame);
            }
        }
        self.displacement.after_features(frame);
        frame.waits = false;
    }

    pub(super) fn end_frame(&mut self) {
        if self.world.frame.camera_id.is_some() {
            self.check_names();
        }
        // Last, so that the host hears of a model before it is first drawn.
        if self.world.frame.loads.uploaded.is_none() {
            self.spend_budgets();
        }
        let frame = &mut self.world.frame;
        frame.stats.loaded_bytes = frame.loads.uploaded.take().unwrap_or(0) as u64;
        let views = self.views.len();
        self.views.retain(|view| {
            view.shown_at.is_some_and(|at| frame.number - at < IDLE_FRAMES) && frame.scene.camera(view.camera).is_ok()
        });
        frame.pipelines.untidy |= views != self.views.len();
        frame.pipelines.sweep();
        frame.cameras.clear();
        frame.awaited.can_wait = false;
        frame.number += 1;
        frame.gpu.end_frame();
        self.pool.end_frame();
    }

    fn draw_view(&mut self, view: &View<'_>) -> Result<(), Error> {
        let pipeline = view.pipeline.map_or_else(|| self.pipeline_for(view.camera), Ok)?;
        let data = &self.pipelines[self.pipeline_index(pipeline)?].data;
        self.world.frame.meet_needs(data);
        let target = self.target_view(view.target)?;
        let whole = [0, 0, target.texture().width(), target.texture().height()];
        let [x, y, width, height] = view.viewport.unwrap_or(whole);
        if x.saturating_add(width) > whole[2] || y.saturating_add(height) > whole[3] {
            let message = format!(
                "the viewport {width}x{height} at {x},{y} reaches outside its {}x{} target",
                whole[2], whole[3]
            );
            return Err(Diagnostic::error("bad-size", message).into());
        }
        if width == 0 || height == 0 {
            return Ok(());
        }
        let to_texture = matches!(view.target, Target::Texture(_));
        let output = self.output_of(view, &target);
        let state = self.view_state(view.camera, pipeline);
        let number = self.world.frame.number;
        let skips = self.views[state].drawn_at.is_some_and(|(at, size)| {
            number - at < u64::from(view.every) && size == [width, height] && view.capture.is_none()
        });
        if skips && to_texture {
            return Ok(());
        }
        // A view whose graph is new is drawn even on a frame that would skip it.
        let switches = &self.pipelines[self.pipeline_index(pipeline)?].switches;
        let is_idle = skips && self.views[state].is_current(&self.world.frame, output, switches);
        let is_cut = self.world.frame.settling || view.is_cut;
        let previous = self.views[state].previous.filter(|(_, size)| *size == [width, height] && !is_cut);
        self.world.frame.previous_camera = previous.map(|(camera, _)| camera);
        let camera = self.begin_view(view, [x, y], [width, height], is_idle)?;
        let lowered_afresh = self.lower(state, output)?;
        let skips = skips && !lowered_afresh;
        if !skips {
            let repeats = self.views[state].lowered[0].repeats;
            let converges = self.world.frame.converges && repeats > 1;
            if converges || previous.is_none() {
                (self.views[state].age, self.world.frame.previous_camera) = (0, None);
            }
            for repeat in 1..if converges { repeats } else { 0 } {
                let stats = self.world.frame.stats.clone();
                self.views[state].advance(&mut self.world.frame, repeat);
                self.execute(state, &target, Part::Stages, None)?;
                if crate::waiting::MAY_BLOCK {
                    self.world.frame.gpu.wait()?;
                }
                // The frame's figures are those of one drawing.
                self.world.frame.stats = stats;
                self.world.frame.previous_camera = Some(camera);
                self.begin_view(view, [x, y], [width, height], false)?;
            }
            self.views[state].advance(&mut self.world.frame, if converges { repeats } else { 0 });
            self.views[state].drawn_at = Some((number, [width, height]));
            self.views[state].previous = Some((camera, [width, height]));
        }
        let drawn = match view.capture {
            Some(detail) => self.execute_captured(state, pipeline, &target, detail),
            None => self.execute(state, &target, if skips { Part::Presenting } else { Part::All }, None).map(drop),
        };
        if let (Target::Host(_), Some(lowered)) = (view.target, self.views[state].lowered.first_mut()) {
            lowered.graph.release_import(lowered.output);
        }
        drawn
    }

    pub(super) fn output_of(&self, view: &View<'_>, target: &wgpu::TextureView) -> Output {
        let (to_texture, whole) =
            (matches!(view.target, Target::Texture(_)), [0, 0, target.texture().width(), target.texture().height()]);
        let [.., width, height] = view.viewport.unwrap_or(whole);
        Output {
            scaled_to: Some([width, height]).filter(|shown| self.drawn_size(*shown) != *shown),
            format: target.texture().format(),
            gamma_space: self.scene().gamma_space(),
            indirect: to_texture || view.over || view.every > 1 || view.viewport.is_some_and(|part| part != whole),
            over: view.over,
            kept: view.every > 1 && !to_texture,
        }
    }

    pub(super) fn target_view(&mut self, target: Target<'_>) -> Result<wgpu::TextureView, Error> {
        let frame = &mut self.world.frame;
        let view = match target {
            Target::Host(view) => Some(view.clone()),
            Target::Canvas(canvas) => Some(canvas.view_on(&frame.gpu)?.clone()),
            Target::Texture(id) => {
                frame.scene.texture(id)?;
                frame.scene_texture(id, !frame.scene.gamma_space())
            }
        };
        let drawable = |view: &wgpu::TextureView| {
            view.texture().usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
                && view.texture().sample_count() == 1
        };
        view.filter(drawable).ok_or_else(|| {
            Diagnostic::error("bad-target", "a view's target must be a render texture with one sample a pixel").into()
        })
    }

    /// A camera that is shown twice in a frame has a state for each time.
    fn view_state(&mut self, camera: CameraId, pipeline: PipelineId) -> usize {
        let now = Some(self.world.frame.number);
        let known = self
            .views
            .iter()
            .position(|view| (view.camera, view.pipeline) == (camera, pipeline) && view.shown_at != now);
        let index = known.unwrap_or_else(|| {
            self.views.push(ViewState {
                camera,
                pipeline,
                lowered: Vec::new(),
                history: Histories::default(),
                previous: None,
                age: 0,
                shown_at: None,
                drawn_at: None,
            });
            self.views.len() - 1
        });
        self.views[index].shown_at = now;
        index
    }

    /// `size` is the size that is shown. Returns the camera.
    pub(super) fn begin_view(
        &mut self,
        view: &View<'_>,
        corner: [u32; 2],
        size: [u32; 2],
        is_idle: bool,
    ) -> Result<Viewpoint, Error> {
        let drawn = self.drawn_size(size);
        let World { frame, features, .. } = &mut self.world;
        let lens = frame.scene.camera_view(view.camera, size[0] as f32 / size[1] as f32)?;
        frame.camera = Viewpoint::new(lens.world_from_view, lens.clip_from_view, lens.near, lens.far);
        frame.camera.eye_low = lens.eye_low;
        // It stays set, since each flip compiles every shader again.
        if frame.camera.is_far_from_origin() {
            frame.set_flag(self.settings.far_from_origin, true);
        }
        (frame.camera_id, frame.corner, frame.size, frame.over) = (Some(view.camera), corner, drawn, view.over);
        (frame.output_size, frame.jitter, frame.repeat) = (size, glam::Vec2::ZERO, 0);
        frame.is_captured = view.capture.is_some();
        let camera = frame.camera;
        frame.tolerance = Tolerance::pixels(frame.mesh_error, &frame.camera, drawn[1]);
        frame.query = CullQuery::new(lens.frustum());
        (frame.query.layers, frame.query.lod) =
            (frame.scene.camera(view.camera)?.layers, Some(lens.lod_view(view.camera.index() as u32)));
        if view.freezes_culling {
            frame.query =
                self.frozen_query.filter(|(_, at)| frame.number - at <= 1).map_or(frame.query, |(query, _)| query);
            self.frozen_query = Some((frame.query, frame.number));
        }
        frame.instances.items.clear();
        frame.views.items.clear();
        frame.camera_slots.clear();
        frame.visible.clear();
        frame.taken.clear();
        frame.occluder = None;
        if !is_idle {
            frame.scene.cull(&frame.query, &mut frame.visible);
            for feature in features.iter_mut() {
                feature.begin_view(frame);
            }
        }
        Ok(camera)
    }

    /// Puts the lowering for this frame first in the view's list. True if it was not first already.
    fn lower(&mut self, state: usize, output: Output) -> Result<bool, Error> {
        let pipeline = &self.pipelines[self.pipeline_index(self.views[state].pipeline)?];
        let recent = &mut self.views[state].lowered;
        let fits = |lowered: &mut Lowered| {
            lowered.shape.is(output, &pipeline.switches) && lowered.still_holds(&mut self.world.frame)
        };
        if let Some(found) = recent.iter_mut().position(fits) {
            recent[..=found].rotate_right(1);
            return Ok(found > 0);
        }
        let lowered = Lowered::new(
            &mut self.world,
            &self.commands,
            &pipeline.data,
            &Shape { switches: pipeline.switches.clone(), output, all_in_use: false },
        );
        for problem in lowered.problems.iter() {
            self.world.frame.report(problem.clone());
        }
        recent.truncate(RECENT_LOWERINGS - 1);
        recent.insert(0, lowered);
        self.world.frame.pipelines.untidy = true;
        Ok(true)
    }

    pub(super) fn graph_options(&self) -> Options {
        let frame = &self.world.frame;
        Options {
            optimize: frame.settings.is_on(self.settings.optimize),
            independent_blend: frame.gpu.capabilities().independent_blend,
            ..Options::default()
        }
    }

    /// With `capture`, it returns what watched the passes.
    pub(super) fn execute(
        &mut self,
        state: usize,
        target: &wgpu::TextureView,
        part: Part,
        capture: Option<Detail>,
    ) -> Result<Option<Recorder>, Error> {
        let (options, shows_again) = (self.graph_options(), part == Part::Presenting);
        let (ViewState { lowered, history, .. }, world) = (&mut self.views[state], &mut self.world);
        let lowered = &mut lowered[0];
        let gpu = world.frame.gpu.clone();
        std::mem::swap(&mut world.passes, &mut lowered.passes);
        world.frame.survey.begin_view();
        let staged = lowered.nodes.iter().rposition(|(_, stage)| stage.is_some());
        for &index in &lowered.planning_order {
            let runs = part == Part::All || shows_again == (Some(index) > staged);
            lowered.graph.set_enabled(lowered.nodes[index].0, runs);
            world.passes[index].has_work = runs && world.run(index, Step::Plan);
            world.frame.survey.end_pass(world.passes[index].has_work);
        }
        if !shows_again {
            world.sort_blended();
            if lowered.has_motion {
                self.motion.provide(&mut world.frame);
            }
            for feature in world.features.iter_mut() {
                feature.end_planning(&mut world.frame);
            }
        }
        let frame = &mut world.frame;
        frame.instances.upload(&gpu);
        frame.views.upload(&gpu);
        self.mirror.share_tables(frame);
        self.mirror.fill_skin_cache(frame);
        frame.shared.upload_blocks(&gpu);
        frame.share(self.mirror.view, Some(Resource::Buffer(frame.views.buffer.clone())));

        let (graph, size) = (&mut lowered.graph, frame.size);
        graph.set_options(options);
        graph.set_import(lowered.output, target);
        for kept in &lowered.history {
            graph.set_import(kept.texture, history.texture(&gpu, kept, size));
        }
        for (id, texture) in &lowered.imports {
            if let Some(Resource::Texture(view)) = frame.shared.get(*id) {
                graph.set_import(*texture, view);
            }
        }
        for (id, buffer) in &lowered.buffer_imports {
            if let Some(Resource::Buffer(storage)) = frame.shared.get(*id) {
                graph.set_import_buffer(*buffer, storage);
            }
        }
        let mut encoder =
            gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("stagelight") });
        for dispatch in world.frame.dispatches.drain(..) {
            dispatch.record(&mut encoder);
        }
        let report = match capture {
            None => graph.execute(&mut self.pool, &mut encoder, size, world).map(|report| (report, None)),
            Some(detail) => Recorder::watch(lowered, world, &mut encoder, detail, options),
        };
        std::mem::swap(&mut world.passes, &mut lowered.passes);
        let (report, recorder) = report?;
        world.frame.shared.upload_blocks(&gpu);
        gpu.submit(encoder);

        let World { frame, features, .. } = world;
        if !shows_again {
            for feature in features.iter_mut() {
                feature.end_view(frame);
            }
        }
        let stats = &mut frame.stats;
        stats.passes_declared += report.declared;
        stats.passes_culled += report.culled;
        stats.gpu_passes += report.gpu_passes;
        stats.transient_bytes = stats.transient_bytes.max(report.transient_bytes);
        stats.transient_bytes_unshared += report.transient_bytes_unshared;
        stats.graph_compiles += u32::from(report.compiled);
        Ok(recorder)
    }
}

impl ViewState {
    /// Moves its histories and its jitter on by one drawing.
    fn advance(&mut self, frame: &mut crate::Frame, repeat: u32) {
        self.history.swap();
        let pixels = self.lowered[0].jitter.map_or(glam::Vec2::ZERO, |jitter| jitter(self.age));
        frame.jitter = pixels * glam::Vec2::new(2.0, -2.0) / glam::UVec2::from(frame.size).as_vec2();
        (frame.repeat, self.age) = (repeat, self.age.wrapping_add(1));
    }

    fn is_current(&self, frame: &crate::Frame, output: Output, switches: &[bool]) -> bool {
        self.lowered.first().is_some_and(|lowered| lowered.shape.is(output, switches) && lowered.was_checked(frame))
    }
}
