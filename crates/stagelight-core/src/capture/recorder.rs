//! Watches a view's passes as the graph records them, and takes each stage's pictures.

use rustc_hash::FxHashMap;
use stagelight_assets::pipeline::PipelineData;
use stagelight_graph::{
    FrameReport, GpuPassInfo, GraphError, Observer, Options, PassId, PassInfo, PassKind, Plan, Pool, TargetLayout,
    Timestamps, plan::Status,
};

use super::fates::{self, Cover};
use super::pictures::{Reader, Shot};
use super::recording::{Recording, StageShots};
use super::{Capture, Detail, Explanation, Fate, StageCapture};
use crate::lower::{Lowered, World};

/// Empty buffers on which a stage's draws are recorded again.
struct Blank {
    layout: TargetLayout,
    size: [u32; 2],
    colors: Vec<wgpu::TextureView>,
    depth: Option<wgpu::TextureView>,
}

pub(crate) struct Recorder {
    detail: Detail,
    plan: Plan,
    passes: Vec<PassId>,
    switches: Vec<bool>,
    explanations: Vec<Explanation>,
    target_buffers: Vec<usize>,
    shots: Vec<Shot>,
    stages: Vec<StageShots>,
    reader: Reader,
    /// By resource: the shot of what it holds now, if one has been taken since it was last written.
    known: FxHashMap<usize, usize>,
    /// What the present stage has written, and the frame among them.
    written: Vec<usize>,
    frame: Option<usize>,
    /// Its draws alone, and their edges.
    blanks: [Option<Blank>; 2],
    /// The shots of depth buffers of the view's size.
    depths: Vec<usize>,
}

impl Recorder {
    /// Records a view whose passes have planned. The report is that of the frame as `options` would have it.
    pub fn watch(
        lowered: &mut Lowered,
        world: &mut World,
        encoder: &mut wgpu::CommandEncoder,
        detail: Detail,
        options: Options,
    ) -> Result<(FrameReport, Option<Self>), GraphError> {
        let (size, passes) = (world.frame.size, lowered.nodes.iter().map(|(id, _)| *id).collect());
        let mut recorder = Self::new(world, detail, lowered.graph.plan(world, size)?, passes, lowered);
        lowered.graph.set_options(Options {
            optimize: false,
            extra_texture_usages: wgpu::TextureUsages::TEXTURE_BINDING,
            ..options
        });
        // A pool of its own, so that the renderer's does not keep a texture for every resource.
        let mut pool = Pool::new(world.frame.gpu.device());
        lowered.graph.execute_observed(&mut pool, encoder, size, world, &mut recorder)?;
        if let Some(meter) = &mut world.meter {
            meter.resolve(&world.frame.gpu, encoder);
        }
        Ok((recorder.plan.report, Some(recorder)))
    }

    fn new(world: &World, detail: Detail, plan: Plan, passes: Vec<PassId>, lowered: &Lowered) -> Self {
        let switches = &lowered.shape.switches;
        Self {
            detail,
            reader: Reader::new(&world.frame.gpu, plan.view),
            plan,
            passes,
            switches: switches.iter().copied().chain([true]).collect(),
            explanations: lowered.explanations.clone(),
            target_buffers: lowered.target_buffers.clone(),
            shots: Vec::new(),
            stages: vec![StageShots::default(); switches.len() + 1],
            known: FxHashMap::default(),
            written: Vec::new(),
            frame: None,
            blanks: [None, None],
            depths: Vec::new(),
        }
    }

    pub fn finish(self, world: &mut World, pipeline: &PipelineData) -> Recording {
        let (meter, frame) = (world.meter.take(), &mut world.frame);
        let objects = frame.geometry_log.take().map(|log| fates::of_objects(frame, &log)).unwrap_or_default();
        let drawn = objects.iter().enumerate().filter(|(_, (_, fate))| *fate == Fate::Drawn);
        let covers = drawn.filter_map(|(index, (object, _))| Some((index, Cover::of(frame, *object)?))).collect();
        let mut problems: Vec<_> = frame.reported.iter().cloned().collect();
        problems.sort_by_cached_key(ToString::to_string);
        let stage = |switched_on| StageCapture { switched_on, ..StageCapture::default() };
        let capture = Capture {
            pipeline: pipeline.clone(),
            plan: self.plan,
            passes: Vec::new(),
            stages: self.switches.into_iter().map(stage).collect(),
            objects,
            explanations: self.explanations,
            is_first: !frame.has_history(),
            problems,
            corrections: Vec::new(),
        };
        let (gpu, gamma_space) = (frame.gpu.clone(), frame.scene.gamma_space());
        Recording {
            gpu,
            capture,
            meter,
            shots: self.shots,
            stages: self.stages,
            depths: self.depths,
            covers,
            gamma_space,
        }
    }

    /// With nothing merged, a GPU pass is one pass.
    fn index(&self, gpu_pass: &GpuPassInfo) -> Option<usize> {
        let (id, _) = gpu_pass.passes().last()?;
        self.passes.iter().position(|known| *known == id)
    }

    /// Whether the pass would run in a frame that was not captured.
    fn is_shown(&self, index: usize) -> bool {
        self.detail == Detail::Everything
            && matches!(self.plan.passes[index].status, Status::Runs | Status::ActionsOnly)
    }

    fn keep(&mut self, shot: Shot) -> usize {
        self.shots.push(shot);
        self.shots.len() - 1
    }

    /// A shot of what a resource now holds.
    fn shot(&mut self, gpu_pass: &GpuPassInfo, encoder: &mut wgpu::CommandEncoder, resource: usize) -> Option<usize> {
        if let Some(known) = self.known.get(&resource) {
            return Some(*known);
        }
        let texture = gpu_pass.planned_texture(resource)?;
        let shot = self.reader.shoot(encoder, &self.plan.resources[resource].name, texture)?;
        if shot.format.has_depth_aspect() && shot.size == self.plan.view {
            self.depths.push(self.shots.len());
        }
        let index = self.keep(shot);
        self.known.insert(resource, index);
        Some(index)
    }

    fn note_reads(&mut self, gpu_pass: &GpuPassInfo, encoder: &mut wgpu::CommandEncoder, index: usize, stage: usize) {
        let planned = &self.plan.passes[index];
        let inputs = planned
            .reads
            .iter()
            .filter(|resource| !planned.writes.contains(resource) && !self.written.contains(resource));
        for resource in inputs.copied().collect::<Vec<_>>() {
            let (shot, reads) = (self.shot(gpu_pass, encoder, resource), &mut self.stages[stage].reads);
            reads.extend(shot.filter(|shot| !reads.contains(shot)));
        }
    }

    fn note_writes(&mut self, gpu_pass: &GpuPassInfo, index: usize) {
        for &resource in self.plan.passes[index].writes.iter().rev() {
            self.known.remove(&resource);
            self.written.extend((!self.written.contains(&resource)).then_some(resource));
            let is_frame = |texture: &wgpu::Texture| {
                self.target_buffers.contains(&resource)
                    && [texture.width(), texture.height()] == self.plan.view
                    && texture.format().has_color_aspect()
                    && texture.format().components() >= 3
            };
            self.frame =
                gpu_pass.planned_texture(resource).filter(|texture| is_frame(texture)).map(|_| resource).or(self.frame);
        }
    }

    fn end_stage(&mut self, gpu_pass: &GpuPassInfo, encoder: &mut wgpu::CommandEncoder, stage: usize) {
        self.written.sort_unstable();
        for resource in std::mem::take(&mut self.written) {
            let (shot, captured) = (self.shot(gpu_pass, encoder, resource), &mut self.stages[stage]);
            captured.writes.extend(shot);
            captured.frame = shot.filter(|_| self.frame == Some(resource)).or(captured.frame);
        }
        self.frame = None;
        for (blank, name) in std::mem::take(&mut self.blanks).into_iter().zip(["alone", "wireframe"]) {
            let Some(texture) = blank
                .as_ref()
                .and_then(|blank| blank.colors.first().or(blank.depth.as_ref()))
                .map(wgpu::TextureView::texture)
            else {
                continue;
            };
            let picture = self.reader.shoot(encoder, name, texture).map(|shot| self.keep(shot));
            let captured = &mut self.stages[stage];
            *if name == "alone" { &mut captured.alone } else { &mut captured.wireframe } = picture;
        }
    }

    /// Records a pass again on blank buffers, and once more as edges.
    fn replay(&mut self, world: &mut World, encoder: &mut wgpu::CommandEncoder, index: usize, info: &PassInfo) {
        let (meter, stats, layout) = (world.meter.take(), world.frame.stats.clone(), *info.layout());
        let has_meshes =
            meter.as_ref().is_some_and(|meter| meter.costs[index].triangles > u64::from(meter.costs[index].draw_calls));
        let is_float = |format: wgpu::TextureFormat| {
            matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }))
        };
        let has_edges = has_meshes
            && layout.colors[0].is_some_and(is_float)
            && world.frame.gpu.device().features().contains(wgpu::Features::POLYGON_MODE_LINE);
        for (blank, edges) in self.blanks.iter_mut().zip([false, true]).filter(|(_, edges)| !edges || has_edges) {
            // Of a stage's targets, its meshes' says most.
            blank.take_if(|blank| has_meshes && (blank.layout, blank.size) != (layout, info.target_size()));
            let blank = blank.get_or_insert_with(|| Blank::new(world.frame.gpu.device(), layout, info.target_size()));
            if (blank.layout, blank.size) == (layout, info.target_size()) {
                world.frame.draws_edges = edges;
                if edges {
                    world.prepare_pass(index, info);
                }
                world.render_pass(index, &mut blank.begin(encoder), info);
            }
        }
        (world.meter, world.frame.stats, world.frame.draws_edges) = (meter, stats, false);
    }
}

fn stage_of(world: &World, index: usize) -> usize {
    world.meter.as_ref().map_or(0, |meter| meter.costs[index].stage)
}

impl Observer<World> for Recorder {
    fn before(&mut self, gpu_pass: &GpuPassInfo, encoder: &mut wgpu::CommandEncoder, world: &mut World) {
        if let Some(index) = self.index(gpu_pass).filter(|index| self.is_shown(*index)) {
            self.note_reads(gpu_pass, encoder, index, stage_of(world, index));
        }
    }

    fn timestamps(&mut self, gpu_pass: &GpuPassInfo, world: &mut World) -> Option<Timestamps> {
        world.meter.as_mut()?.timestamps(self.index(gpu_pass)?)
    }

    fn after(&mut self, gpu_pass: &GpuPassInfo, encoder: &mut wgpu::CommandEncoder, world: &mut World) {
        let Some(index) = self.index(gpu_pass).filter(|index| self.is_shown(*index)) else { return };
        self.note_writes(gpu_pass, index);
        // Where a stage draws to a target, its other passes only prepare for that, as by copying the picture.
        let draws_to_target =
            |pass: usize| self.plan.passes[pass].writes.iter().any(|it| self.target_buffers.contains(it));
        let mut own = (0..self.passes.len())
            .filter(|pass| self.is_shown(*pass) && stage_of(world, *pass) == stage_of(world, index));
        let is_telling = draws_to_target(index) || !own.any(draws_to_target);
        for info in gpu_pass.recorded().filter(|_| gpu_pass.kind() == PassKind::Render && is_telling) {
            self.replay(world, encoder, index, &info);
        }
        let next = (index + 1..self.passes.len()).find(|later| self.is_shown(*later));
        if next.is_none_or(|next| stage_of(world, next) != stage_of(world, index)) {
            self.end_stage(gpu_pass, encoder, stage_of(world, index));
        }
    }
}

impl Blank {
    /// wgpu zeroes a new texture, which is transparent black and depth far.
    fn new(device: &wgpu::Device, layout: TargetLayout, size: [u32; 2]) -> Self {
        let texture = |format| {
            let sampled =
                if layout.samples == 1 { wgpu::TextureUsages::TEXTURE_BINDING } else { wgpu::TextureUsages::empty() };
            let descriptor = wgpu::TextureDescriptor {
                label: Some("capture"),
                size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: layout.samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | sampled,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        Self {
            layout,
            size,
            colors: layout.colors.into_iter().flatten().map(texture).collect(),
            depth: layout.depth.map(texture),
        }
    }

    fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        fn keep<V>() -> wgpu::Operations<V> {
            wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }
        }
        let color =
            |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: keep() });
        let depth = self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(keep()),
            stencil_ops: view.texture().format().has_stencil_aspect().then(keep),
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("capture"),
            color_attachments: &self.colors.iter().map(color).collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            ..Default::default()
        })
    }
}
