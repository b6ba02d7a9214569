//! The scene's objects as instanced draws.
//!
//! The scene keeps a persistent batch for each mesh and material. A pass maps those to its own slots once, so a
//! frame only counts visible objects into slots.

mod batcher;
mod desc;
mod indirect;
mod mapping;
mod slots;
mod sorted;

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;
use stagelight_assets::pipeline::{ClassFilter, DrawOrder};
use stagelight_graph::PassInfo;
use stagelight_scene::render::{CullQuery, Motion, Visible};

pub use batcher::Batch;
use batcher::Batcher;
pub use desc::GeometryDesc;
use indirect::IndirectDraws;
use mapping::{Choice, Chosen};
use slots::{Slot, Slots};

use super::states::{Cursor, States};
use super::{Scope, Tolerance};
use crate::store::VertexSource;
use crate::{Frame, LitSurfaces, Occluder, ViewSlot, Viewpoint};

/// The scene's objects, batched for one pass.
///
/// [`Lowering::geometry`](crate::Lowering::geometry) makes one. A pass that draws the camera's view calls
/// [`plan`](Self::plan), [`prepare`](Self::prepare) and [`record`](Self::record). One that chooses its own objects
/// calls [`begin`](Self::begin) and [`add`](Self::add) in place of `plan`. One with views of its own calls
/// [`add_seen`](Self::add_seen) or [`add_coarse`](Self::add_coarse) for each, and records each range.
pub struct Geometry {
    pub(super) states: States,
    class: ClassFilter,
    order: DrawOrder,
    /// Whether its pass is sorted with others, which puts its batching off until all have planned.
    shares_order: bool,
    mirrored: bool,
    solid_only: bool,
    both_sides: Option<desc::MeshTest>,
    only: Option<desc::MaterialTest>,
    /// By the key of a material or of a family.
    choices: FxHashMap<u32, Vec<(Choice, Chosen)>>,
    /// The addresses of its programs as they were met, so that every run draws in the same order.
    programs: Vec<usize>,
    /// The revisions of the scene's batches and of the meshes that `slots` is for.
    mapped_at: (u64, u64),
    /// How often any slot may have changed.
    mappings: u64,
    indirect: Option<Box<IndirectDraws>>,
    edges: bool,
    follows_clock: bool,
    moves_vertices: bool,
    slots: Slots,
    batcher: Batcher,
    moving_only: bool,
    /// With that, by batch: whether its shader moves vertices.
    displaced: Vec<bool>,
    /// Scratch space.
    kept: Vec<Visible>,
    view: ViewSlot,
}

impl Geometry {
    pub(crate) fn new(scope: Scope, desc: GeometryDesc) -> Self {
        Self {
            states: States::new(scope),
            class: desc.class,
            order: desc.order,
            shares_order: desc.shares_order,
            mirrored: desc.mirrored,
            solid_only: desc.solid_only,
            both_sides: desc.both_sides,
            only: desc.only,
            programs: Vec::new(),
            choices: FxHashMap::default(),
            mapped_at: (u64::MAX, 0),
            mappings: 0,
            indirect: None,
            edges: desc.edges,
            follows_clock: desc.draw.context == "SHADOWMAP" && !desc.ignores_clock,
            moves_vertices: false,
            slots: Slots::default(),
            batcher: Batcher::default(),
            moving_only: desc.moving_only,
            displaced: Vec::new(),
            kept: Vec::new(),
            view: ViewSlot::default(),
        }
    }

    /// Batches what the camera sees. False if there is nothing to draw.
    pub fn plan(&mut self, frame: &mut Frame) -> bool {
        self.begin(frame);
        if self.can_draw() {
            let (visible, occluder) = (std::mem::take(&mut frame.visible), frame.occluder.take());
            let unhidden = occluder.as_deref().filter(|_| self.skips_hidden()).and_then(Occluder::unhidden);
            let objects = unhidden.unwrap_or(&visible);
            let mut kept = std::mem::take(&mut self.kept);
            let is_narrowed = self.narrow(frame, objects, &mut kept);
            self.add(frame, if is_narrowed { &kept } else { objects });
            self.kept = kept;
            (frame.visible, frame.occluder) = (visible, occluder);
        }
        !self.batcher.batches.is_empty() || (self.shares_order && !self.batcher.listed.is_empty())
    }

    /// Lists those of the camera's objects that are its to draw. False if all are.
    fn narrow(&self, frame: &Frame, objects: &[Visible], kept: &mut Vec<Visible>) -> bool {
        if self.moving_only {
            frame.scene.cull(&CullQuery { motion: Motion::MovingOnly, ..frame.query }, kept);
            let is_displaced = |it: &&Visible| self.displaced.get(it.batch as usize) == Some(&true);
            let displaced = objects.iter().take_while(|_| self.moves_vertices).filter(is_displaced);
            kept.extend(displaced.filter(|it| !frame.scene.object_info(it.object).moving));
        } else if self.shares_order && !frame.taken.is_empty() {
            kept.clear();
            kept.extend(objects.iter().filter(|it| frame.taken.binary_search(&it.object).is_err()));
        } else {
            return false;
        }
        true
    }

    /// Forgets the last frame's batches, and catches up with the scene.
    pub fn begin(&mut self, frame: &mut Frame) {
        self.batcher.batches.clear();
        self.batcher.listed.clear();
        if let Some(indirect) = &mut self.indirect {
            indirect.begin();
        }
        if let Some(log) = frame.geometry_log.as_mut().filter(|_| self.draws_color()) {
            log.asked.push((self.class.clone(), self.states.scope.context.clone()));
        }
        self.view = frame.camera_slot(self.states.scope.target_size);
        self.map_batches(frame);
        if self.slots.lit > 0 {
            frame.survey.note_lit(if self.skips_hidden() { LitSurfaces::Objects } else { LitSurfaces::Anywhere });
        }
    }

    /// Whether an object that the frame's occluder hides would change nothing here.
    fn skips_hidden(&self) -> bool {
        self.states.scope.occluded && self.slots.showing_hidden == 0
    }

    /// Whether any object of the scene, seen or not, can be drawn here. Valid after [`begin`](Self::begin).
    pub fn can_draw(&self) -> bool {
        !self.slots.is_empty()
    }

    /// Whether the shader of any material that it draws moves vertices, which may then leave their object's bounds.
    /// Valid after [`begin`](Self::begin).
    pub fn moves_vertices(&self) -> bool {
        self.moves_vertices
    }

    /// Whether this object is one that it draws. Valid after [`begin`](Self::begin).
    pub fn draws(&self, object: Visible) -> bool {
        self.slots.draws(object)
    }

    /// Batches `objects` for the camera, and returns their place in [`batches`](Self::batches). Meshes are simplified
    /// just as in the camera's other passes, so that their depths agree.
    pub fn add(&mut self, frame: &mut Frame, objects: &[Visible]) -> Range<usize> {
        if let Some(log) = frame.geometry_log.as_mut().filter(|_| self.draws_color()) {
            log.drawn.extend(objects.iter().filter(|object| self.slots.draws(**object)).map(|object| object.object));
        }
        self.add_within(frame, objects, &{ frame.camera }, frame.tolerance)
    }

    /// As [`add`](Self::add), for a view from `eye` whose texels are so many metres wide. Meshes are simplified to
    /// suit; with 0 they are whole.
    pub fn add_coarse(&mut self, frame: &mut Frame, objects: &[Visible], eye: Vec3, texel: f32) -> Range<usize> {
        let view = if self.order == DrawOrder::Batched { frame.camera } else { frame.camera.moved_to(eye.as_dvec3()) };
        self.add_within(frame, objects, &view, Tolerance::metres(texel * frame.mesh_error))
    }

    /// As [`add`](Self::add), for another view whose picture is `height` pixels tall. Meshes are simplified to suit.
    pub fn add_seen(&mut self, frame: &mut Frame, objects: &[Visible], view: &Viewpoint, height: u32) -> Range<usize> {
        self.add_within(frame, objects, view, Tolerance::pixels(frame.mesh_error, view, height))
    }

    /// This frame's draws so far.
    pub fn batches(&self) -> &[Batch] {
        &self.batcher.batches
    }

    /// Makes or refreshes its pipelines and bind groups.
    pub fn prepare(&mut self, frame: &mut Frame, info: &PassInfo) {
        self.states.prepare(frame, info);
    }

    /// Records every batch, as the camera sees it.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>, frame: &mut Frame) {
        self.record_range(pass, frame, 0..self.batcher.batches.len(), self.view);
    }

    /// The camera's view, for [`record_range`](Self::record_range).
    pub fn camera_view(&self) -> ViewSlot {
        self.view
    }

    /// Records some batches, as `view` sees them.
    pub fn record_range(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &mut Frame,
        range: Range<usize>,
        view: ViewSlot,
    ) {
        if self.order == DrawOrder::BackToFront {
            return self.record_blended(pass, frame, range, 0..u32::MAX, view);
        }
        let middle =
            range.start + self.batcher.batches[range.clone()].partition_point(|batch| batch.indirect.is_none());
        self.record_with(pass, frame, range.start..middle, view, |pass, run| {
            for batch in self.batcher.batches[run].iter() {
                pass.draw_indexed(batch.indices.clone(), 0, batch.instances.clone());
            }
        });
        self.record_indirect(pass, frame, middle..range.end, view);
    }

    /// Binds for each run of batches that need the same, and calls `draw` with the run: for indirect draws.
    pub fn record_with(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &mut Frame,
        range: Range<usize>,
        view: ViewSlot,
        mut draw: impl FnMut(&mut wgpu::RenderPass<'_>, Range<usize>),
    ) {
        let Some(mut bound) = Bindings::begin(pass, frame, &range) else { return };
        let mut first = range.start;
        let slot = |batch: &Batch| &self.slots.slots[batch.slot as usize];
        for run in self.batcher.batches[range]
            .chunk_by(|a, b| (slot(a).state, slot(a).source) == (slot(b).state, slot(b).source))
        {
            let Slot { state, source, .. } = *slot(&run[0]);
            first += run.len();
            if !bound.bind(&self.states, pass, frame, (state, source), view) {
                continue;
            }
            draw(pass, first - run.len()..first);
            let triangles =
                run.iter().map(|batch| u64::from(slot(batch).triangles) * batch.instances.len() as u64).sum();
            frame.count_draws(run.len() as u32, triangles);
        }
        bound.cursor.finish(pass);
    }

    fn add_within(
        &mut self,
        frame: &mut Frame,
        objects: &[Visible],
        view: &Viewpoint,
        tolerance: Tolerance,
    ) -> Range<usize> {
        let first = self.batcher.batches.len();
        self.slots.choose(frame, objects, tolerance, &mut self.batcher.chosen);
        let (batcher, slots) = (&mut self.batcher, &self.slots.slots);
        match self.order {
            _ if self.shares_order => batcher.list(slots, objects),
            DrawOrder::FrontToBack | DrawOrder::BackToFront => {
                batcher.list(slots, objects);
                let is_tested = self.states.scope.has_depth && self.slots.showing_hidden + self.slots.ordered == 0;
                batcher.add_sorted(slots, frame, view, self.order, is_tested && self.order == DrawOrder::FrontToBack);
            }
            _ => batcher.add_grouped(slots, &mut frame.instances.items, objects.iter().map(|it| it.object), true),
        }
        if self.slots.skinned > 0 {
            for batch in batcher.batches[first..].iter().filter(|batch| slots[batch.slot as usize].reads_skin_cache) {
                let objects = &frame.instances.items[batch.instances.start as usize..batch.instances.end as usize];
                frame.skin_cache.note_draw(objects, batch.indices.len() as u32);
            }
        }
        first..self.batcher.batches.len()
    }

    /// Whether it gives objects their own look, as opposed to a depth, a shadow or an outline.
    fn draws_color(&self) -> bool {
        self.states.scope.shader.is_none() && self.states.scope.has_colors
    }
}

/// What the GPU pass has bound for a [`Geometry`].
struct Bindings<'a> {
    cursor: Cursor<'a>,
    index_format: Option<wgpu::IndexFormat>,
    /// The vertices, and how many of their streams.
    streams: Option<(VertexSource, usize)>,
}

impl<'a> Bindings<'a> {
    /// `None` if there is nothing to draw.
    fn begin(pass: &mut wgpu::RenderPass<'_>, frame: &Frame, batches: &Range<usize>) -> Option<Self> {
        if batches.is_empty() {
            return None;
        }
        pass.set_vertex_buffer(0, frame.instances.buffer.slice(..));
        Some(Self { cursor: Cursor::default(), index_format: None, streams: None })
    }

    /// False if the state cannot be drawn.
    fn bind(
        &mut self,
        states: &'a States,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &Frame,
        (state, source): (u32, VertexSource),
        view: ViewSlot,
    ) -> bool {
        let Some(indices) = frame.meshes.index_buffer().filter(|_| states.bind(pass, state, view, &mut self.cursor))
        else {
            return false;
        };
        if self.index_format.replace(source.index_format()) != Some(source.index_format()) {
            pass.set_index_buffer(indices.slice(..), source.index_format());
        }
        let streams = states.get(state).map_or(0, |state| state.fixed.streams.len() - 1);
        if self.streams.replace((source, streams)) != Some((source, streams)) {
            let (format, buffers) = frame.meshes.vertex_buffers(source);
            for (stream, buffer) in buffers[..streams].iter().enumerate() {
                pass.set_vertex_buffer(
                    stream as u32 + 1,
                    buffer.slice(u64::from(source.base) * format.stride(stream)..),
                );
            }
        }
        true
    }
}
