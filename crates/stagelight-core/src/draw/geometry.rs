//! The scene's objects as instanced draws.
//!
//! The scene keeps a persistent batch for each mesh and material. A pass maps those to its own slots once, so a
//! frame only counts visible objects into slots.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use stagelight_assets::pipeline::{ClassFilter, DrawOrder};
use stagelight_assets::{AlphaMode, Topology};
use stagelight_graph::PassInfo;
use stagelight_scene::render::{BatchInfo, Visible};
use stagelight_scene::{Material, MaterialId};

use super::detail::Tolerance;
use super::slots::{NO_SLOT, Slot, Slots, Wanted};
use super::states::{Cursor, States, Vertices, keeps_shape};
use super::{Bound, Scope, VertexStream};
use crate::store::MeshFormat;
use crate::{DrawDesc, Frame, LitSurfaces, Occluder, ViewSlot};

/// Which objects a [`Geometry`] draws, and how.
#[derive(Clone, Debug)]
pub struct GeometryDesc {
    pub(crate) draw: DrawDesc,
    pub(crate) class: ClassFilter,
    pub(crate) order: DrawOrder,
    edges: bool,
    ignores_clock: bool,
    mirrored: bool,
    solid_only: bool,
}

impl GeometryDesc {
    /// Draws each object with this context of its material's shader, and skips those that lack it.
    pub fn new(context: impl Into<String>) -> Self {
        let draw = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, []).context(context);
        Self {
            draw,
            class: ClassFilter::default(),
            order: DrawOrder::Batched,
            edges: false,
            ignores_clock: false,
            mirrored: false,
            solid_only: false,
        }
    }

    /// Only materials of this class.
    pub fn class(self, class: ClassFilter) -> Self {
        Self { class, ..self }
    }

    /// The order of the draws.
    pub fn order(self, order: DrawOrder) -> Self {
        Self { order, ..self }
    }

    /// Draws every object with this shader instead of its material's.
    pub fn shader(self, path: impl Into<String>) -> Self {
        Self { draw: self.draw.shader(path), ..self }
    }

    /// Sets a shader flag.
    pub fn flag(self, flag: impl Into<String>) -> Self {
        Self { draw: self.draw.flag(flag), ..self }
    }

    /// Binds one of the graph's textures by name, and declares the read.
    pub fn texture(mut self, name: impl Into<String>, texture: impl Into<stagelight_graph::TexturePart>) -> Self {
        self.draw.bound.push((name.into(), Bound::Texture(texture.into())));
        self
    }

    /// A material whose values override each object's, after the stage's link.
    pub fn link(self, material: MaterialId) -> Self {
        Self { draw: self.draw.link(material), ..self }
    }

    /// Clears a shader flag, though the frame, a material or an object sets it.
    pub fn without_flag(mut self, flag: impl Into<String>) -> Self {
        self.draw.withheld.push(flag.into());
        self
    }

    /// Gives a member of the shaders' uniforms a constant value.
    pub fn uniform(self, name: impl Into<String>, value: glam::Vec4) -> Self {
        Self { draw: self.draw.uniform(name, value), ..self }
    }

    /// For the context `DEPTH`: only objects that are sure to fill their triangles in every opaque context. That leaves
    /// out masked materials, and shaders that move vertices, discard, or have contexts of their own.
    pub fn solid_only(self) -> Self {
        Self { solid_only: true, ..self }
    }

    /// For a bake. Otherwise the context `SHADOWMAP` makes objects count as moving if their shader reads the clock.
    pub fn ignores_clock(self) -> Self {
        Self { ignores_clock: true, ..self }
    }

    /// Draws the edges of each mesh's triangles, as lines.
    pub fn edges(self) -> Self {
        Self { edges: true, ..self }
    }

    /// For a view through a mirror, which reverses the winding of triangles.
    pub fn mirrored(self) -> Self {
        Self { mirrored: true, ..self }
    }
}

impl Frame {
    /// Whether a class filter selects a material. A blended one also answers to `Transparent` and `Translucent`.
    pub fn class_selects(class: &ClassFilter, material: &Material) -> bool {
        let classes = [material.class.as_str(), "Transparent", "Translucent"];
        class.matches(&classes[..if material.alpha == AlphaMode::Blend { 3 } else { 1 }])
    }
}

/// One instanced draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// Its part of the shared index buffer.
    pub indices: Range<u32>,
    /// Its part of the frame's list of object indices.
    pub instances: Range<u32>,
    slot: u32,
}

/// Mesh format, topology, and whether it is mirrored, skinned, morphed and receives shadows.
type Choice = (MaterialId, MeshFormat, Topology, [bool; 4]);

/// The scene's objects, batched for one pass.
///
/// [`Lowering::geometry`](crate::Lowering::geometry) makes one. A pass that draws the camera's view calls
/// [`plan`](Self::plan), [`prepare`](Self::prepare) and [`record`](Self::record). One with views of its own calls
/// [`begin`](Self::begin), then [`add`](Self::add) for each, and records each range.
pub struct Geometry {
    pub(super) states: States,
    class: ClassFilter,
    order: DrawOrder,
    mirrored: bool,
    solid_only: bool,
    /// Whether any of its states adds direct light.
    lit: bool,
    /// Whether an object that the frame's occluder hides would change nothing here.
    skips_hidden: bool,
    /// Each state, and whether its material leaves vertices where the mesh puts them.
    choices: FxHashMap<Choice, Option<(u32, bool)>>,
    /// The revisions of the scene's batches and of the meshes that `slots` is for.
    mapped_at: (u64, u64),
    edges: bool,
    follows_clock: bool,
    moves_vertices: bool,
    slots: Slots,
    /// The slot of each object being added.
    chosen: Vec<u32>,
    /// For each slot: its objects while counting, then its next place in the instance list. Zero between uses.
    counts: Vec<u32>,
    touched: Vec<u32>,
    /// Distance key, object and slot.
    sorted: Vec<(u32, u32, u32)>,
    batches: Vec<Batch>,
    view: ViewSlot,
}

impl Geometry {
    pub(crate) fn new(scope: Scope, desc: GeometryDesc) -> Self {
        Self {
            states: States::new(scope),
            class: desc.class,
            order: desc.order,
            mirrored: desc.mirrored,
            solid_only: desc.solid_only,
            lit: false,
            skips_hidden: false,
            choices: FxHashMap::default(),
            mapped_at: (u64::MAX, 0),
            edges: desc.edges,
            follows_clock: desc.draw.context == "SHADOWMAP" && !desc.ignores_clock,
            moves_vertices: false,
            slots: Slots::default(),
            chosen: Vec::new(),
            counts: Vec::new(),
            touched: Vec::new(),
            sorted: Vec::new(),
            batches: Vec::new(),
            view: ViewSlot::default(),
        }
    }

    /// Batches what the camera sees. False if there is nothing to draw.
    pub fn plan(&mut self, frame: &mut Frame) -> bool {
        self.begin(frame);
        if !self.slots.slots.is_empty() {
            let (visible, occluder) = (std::mem::take(&mut frame.visible), frame.occluder.take());
            let unhidden = occluder.as_deref().filter(|_| self.skips_hidden).and_then(Occluder::unhidden);
            self.add(frame, unhidden.unwrap_or(&visible), frame.camera.eye());
            (frame.visible, frame.occluder) = (visible, occluder);
        }
        !self.batches.is_empty()
    }

    /// Forgets the last frame's batches, and catches up with the scene.
    pub fn begin(&mut self, frame: &mut Frame) {
        self.batches.clear();
        if let Some(log) = frame.geometry_log.as_mut().filter(|_| self.draws_color()) {
            log.asked.push((self.class.clone(), self.states.scope.context.clone()));
        }
        self.view = frame.camera_slot(self.states.scope.target_size);
        let outdated = self.states.take_outdated(frame);
        if outdated {
            self.choices.clear();
        }
        let now = (frame.scene.batch_revision(), frame.meshes.revision);
        if std::mem::replace(&mut self.mapped_at, now) != now || outdated {
            self.map_batches(frame);
            let states = || self.slots.slots.iter().filter_map(|slot| self.states.get(slot.state));
            self.lit = states().any(|state| state.compiled.lit);
            self.skips_hidden = self.states.scope.occluded && states().all(|state| state.fixed.state.hidden_fails());
        }
        if self.lit {
            frame.survey.note_lit(if self.skips_hidden { LitSurfaces::Objects } else { LitSurfaces::Anywhere });
        }
    }

    /// Whether any object of the scene, seen or not, can be drawn here. Valid after [`begin`](Self::begin).
    pub fn can_draw(&self) -> bool {
        !self.slots.slots.is_empty()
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

    /// Batches `objects`, and returns their place in [`batches`](Self::batches). `eye` is what they are sorted from.
    /// If it is the camera's, meshes are simplified just as in the camera's other passes; otherwise they are whole.
    pub fn add(&mut self, frame: &mut Frame, objects: &[Visible], eye: Vec3) -> Range<usize> {
        let tolerance = if eye == frame.camera.eye() { frame.tolerance } else { Tolerance::default() };
        self.add_within(frame, objects, eye, tolerance)
    }

    /// As [`add`](Self::add), for a view whose texels are so many metres wide. Meshes are simplified to suit.
    pub fn add_coarse(&mut self, frame: &mut Frame, objects: &[Visible], eye: Vec3, texel: f32) -> Range<usize> {
        self.add_within(frame, objects, eye, Tolerance::metres(texel * frame.mesh_error))
    }

    /// As [`add`](Self::add), for another view whose picture is `height` pixels tall. Meshes are simplified to suit.
    pub fn add_seen(
        &mut self,
        frame: &mut Frame,
        objects: &[Visible],
        view: &crate::Viewpoint,
        height: u32,
    ) -> Range<usize> {
        self.add_within(frame, objects, view.eye(), Tolerance::pixels(frame.mesh_error, view, height))
    }

    /// This frame's draws so far.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// Makes or refreshes its pipelines and bind groups.
    pub fn prepare(&mut self, frame: &mut Frame, info: &PassInfo) {
        self.states.prepare(frame, info);
    }

    /// Records every batch, as the camera sees it.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>, frame: &mut Frame) {
        self.record_range(pass, frame, 0..self.batches.len(), self.view);
    }

    /// Records some batches, as `view` sees them.
    pub fn record_range(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &mut Frame,
        range: Range<usize>,
        view: ViewSlot,
    ) {
        self.record_with(pass, frame, range, view, |pass, run| {
            self.batches[run]
                .iter()
                .for_each(|batch| pass.draw_indexed(batch.indices.clone(), 0, batch.instances.clone()));
        });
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
        let Some(indices) = frame.meshes.index_buffer().filter(|_| !range.is_empty()) else { return };
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, frame.instances.buffer.slice(..));
        let (mut cursor, mut bound_streams, mut first) = (Cursor::default(), None, range.start);
        let slot = |batch: &Batch| &self.slots.slots[batch.slot as usize];
        for run in self.batches[range].chunk_by(|a, b| (slot(a).state, slot(a).heap) == (slot(b).state, slot(b).heap)) {
            let Slot { state, heap, .. } = *slot(&run[0]);
            first += run.len();
            if !self.states.bind(pass, state, view, &mut cursor) {
                continue;
            }
            let streams = self.states.get(state).map_or(0, |state| state.fixed.streams.len() - 1);
            if bound_streams.replace((heap, streams)) != Some((heap, streams)) {
                (1..)
                    .zip(&frame.meshes.vertex_buffers(heap)[..streams])
                    .for_each(|(at, buffer)| pass.set_vertex_buffer(at, buffer.slice(..)));
            }
            draw(pass, first - run.len()..first);
            let triangles =
                run.iter().map(|batch| u64::from(slot(batch).triangles) * batch.instances.len() as u64).sum();
            frame.count_draws(run.len() as u32, triangles);
        }
        cursor.finish(pass);
    }

    fn add_within(&mut self, frame: &mut Frame, objects: &[Visible], eye: Vec3, tolerance: Tolerance) -> Range<usize> {
        let first = self.batches.len();
        self.slots.choose(&frame.scene, objects, tolerance, &mut self.chosen);
        if let Some(log) = frame.geometry_log.as_mut().filter(|_| self.draws_color() && eye == frame.camera.eye()) {
            log.drawn.extend(objects.iter().filter(|object| self.slots.draws(**object)).map(|object| object.object));
        }
        match self.order {
            DrawOrder::FrontToBack | DrawOrder::BackToFront => self.add_sorted(frame, objects, eye),
            _ => self.add_batched(&mut frame.instances.items, objects),
        }
        first..self.batches.len()
    }

    /// Whether it gives objects their own look, as opposed to a depth, a shadow or an outline.
    fn draws_color(&self) -> bool {
        self.states.scope.shader.is_none() && self.states.scope.has_colors
    }

    fn add_batched(&mut self, instances: &mut Vec<u32>, objects: &[Visible]) {
        for &slot in &self.chosen {
            if let Some(count) = self.counts.get_mut(slot as usize) {
                if *count == 0 {
                    self.touched.push(slot);
                }
                *count += 1;
            }
        }
        self.touched.sort_unstable();
        let mut end = instances.len() as u32;
        for &slot in &self.touched {
            let start = end;
            end += std::mem::replace(&mut self.counts[slot as usize], start);
            let [first, last] = self.slots.slots[slot as usize].indices;
            self.batches.push(Batch { indices: first..last, instances: start..end, slot });
        }
        if !self.touched.is_empty() {
            instances.resize(end as usize, 0);
            for (object, &slot) in objects.iter().zip(&self.chosen) {
                if let Some(next) = self.counts.get_mut(slot as usize) {
                    instances[*next as usize] = object.object;
                    *next += 1;
                }
            }
        }
        self.touched.drain(..).for_each(|slot| self.counts[slot as usize] = 0);
    }

    fn add_sorted(&mut self, frame: &mut Frame, objects: &[Visible], eye: Vec3) {
        let flip = if self.order == DrawOrder::BackToFront { u32::MAX } else { 0 };
        self.sorted.clear();
        for (object, &slot) in objects.iter().zip(&self.chosen) {
            if slot != NO_SLOT {
                let bounds = frame.scene.object_bounds(object.object);
                let nearest = eye.max(bounds.min).min(bounds.max);
                // The bits of a float that is not negative sort as it does.
                self.sorted.push((nearest.distance_squared(eye).to_bits() ^ flip, object.object, slot));
            }
        }
        self.sorted.sort_unstable();
        for run in self.sorted.chunk_by(|a, b| a.2 == b.2) {
            let (start, slot) = (frame.instances.items.len() as u32, run[0].2);
            frame.instances.items.extend(run.iter().map(|(_, object, _)| object));
            let [first, last] = self.slots.slots[slot as usize].indices;
            self.batches.push(Batch { indices: first..last, instances: start..start + run.len() as u32, slot });
        }
    }

    /// Every batch of the scene gets its state now, seen or not, so that turning a corner compiles nothing.
    fn map_batches(&mut self, frame: &mut Frame) {
        let mut programs = Vec::new();
        let wanted: Vec<Option<Wanted>> = (0..frame.scene.batches().len())
            .map(|index| {
                let batch = frame.scene.batches()[index]?;
                let mut mesh = frame.meshes.get(batch.mesh)?.clone();
                if self.edges && mesh.topology == Topology::Triangles {
                    mesh.indices = frame.meshes.edges(&frame.gpu, batch.mesh, frame.scene.mesh(batch.mesh).ok()?)?;
                    (mesh.topology, mesh.simplified) = (Topology::Lines, Vec::new());
                }
                let (state, keeps_shape) = self.choose(frame, &batch, mesh.format, mesh.topology)?;
                // Numbered as they are met, not by address, so that every run draws in the same order.
                let address = Arc::as_ptr(&self.states.get(state)?.compiled);
                let program = programs.iter().position(|known| *known == address).unwrap_or_else(|| {
                    programs.push(address);
                    programs.len() - 1
                });
                let slot = |indices: &Range<u32>| Slot {
                    program: program as u32,
                    heap: mesh.heap,
                    state,
                    indices: [indices.start, indices.end],
                    triangles: if mesh.topology == Topology::Triangles { indices.len() as u32 / 3 } else { 0 },
                };
                let simplified =
                    mesh.simplified.iter().filter(|_| keeps_shape).map(|(error, indices)| (*error, slot(indices)));
                let rest_radius =
                    frame.scene.mesh_bounds(batch.mesh).ok().filter(|_| batch.skinned).map(|bounds| bounds.radius());
                Some(Wanted {
                    levels: std::iter::once((0.0, slot(&mesh.indices))).chain(simplified).collect(),
                    rest_radius,
                })
            })
            .collect();
        // Once true it stays so: what such a material drew may be in a cache still.
        self.moves_vertices |= self.choices.values().flatten().any(|(_, keeps_shape)| !keeps_shape);
        self.slots = Slots::new(&wanted);
        self.counts.resize(self.slots.slots.len(), 0);
        self.states.retain(frame, self.choices.values().flatten().map(|(state, _)| *state));
    }

    fn choose(
        &mut self,
        frame: &mut Frame,
        batch: &BatchInfo,
        format: MeshFormat,
        topology: Topology,
    ) -> Option<(u32, bool)> {
        let traits = [batch.mirrored, batch.skinned, batch.morphed, batch.receives_shadows];
        *self.choices.entry((batch.material, format, topology, traits)).or_insert_with(|| {
            frame.scene.material(batch.material).ok().filter(|material| Frame::class_selects(&self.class, material))?;
            let named = [
                (batch.skinned, "SKINNED"),
                (batch.morphed, "MORPHED"),
                (batch.receives_shadows, "RECEIVES_SHADOWS"),
                (topology == Topology::Triangles, "MESH_TRIANGLES"),
            ];
            let flags: Vec<&str> =
                format.flags().chain(named.into_iter().filter_map(|(on, name)| on.then_some(name))).collect();
            let topology = match topology {
                Topology::Points => wgpu::PrimitiveTopology::PointList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                _ => wgpu::PrimitiveTopology::TriangleList,
            };
            let (mirrored, streams) =
                (batch.mirrored != self.mirrored, |inputs| VertexStream::for_mesh(format, inputs));
            let vertices = Vertices { flags: &flags, topology, mirrored, streams: &streams };
            let state = self.states.choose(frame, Some(batch.material), &vertices)?;
            if self.follows_clock && self.states.get(state)?.compiled.reads_time {
                frame.scene.note_animated_shader(batch.material);
            }
            let keeps_shape = keeps_shape(frame, batch.material);
            if self.solid_only {
                let shader = frame.scene.material(batch.material).ok()?.shader.as_ref()?;
                let plain = keeps_shape && frame.shaders.is_plain_surface(shader);
                self.states.get(state).filter(|state| plain && !state.compiled.has_fragment)?;
            }
            Some((state, keeps_shape))
        })
    }
}
