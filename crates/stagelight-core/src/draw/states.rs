//! The distinct pipeline-and-bindings states of one pass. Materials that come to the same state share it, which is
//! how opaque depth and shadow draws batch by mesh alone.

use std::sync::Arc;

use glam::Affine2;
use rustc_hash::FxHashMap;
use stagelight_assets::{AlphaMode, Diagnostic, Place};
use stagelight_graph::{PassInfo, TargetLayout};
use stagelight_scene::{Material, MaterialId};

use super::Scope;
use super::bindings::{Chain, Lookup, material_texture_flags, overriding};
use super::pipelines::{Fixed, Pipeline, VertexStream};
use crate::shader::{Compiled, Condition, FlagSet, Shaders};
use crate::store::Resource;
use crate::{Frame, ViewSlot};

/// The flags that a material's own flags, textures and modes set.
pub(crate) fn material_flags(material: &Material, shaders: &mut Shaders, flags: &mut FlagSet) {
    let mut set = |name: &str| flags.set(shaders.flag(name), true);
    for flag in material.flags.iter() {
        set(flag);
    }
    material.layer_flags().for_each(&mut set);
    for (name, slot) in &material.textures {
        set(&format!("HAS_{}", name.to_uppercase()));
        if slot.uv_set != 0 || slot.transform != Affine2::IDENTITY {
            set("UV_TRANSFORMS");
        }
    }
    match material.alpha {
        AlphaMode::Mask(_) => set("ALPHA_MASK"),
        AlphaMode::Blend => set("ALPHA_BLEND"),
        _ => {}
    }
    if is_transmissive(material) {
        set("ALPHA_BLEND");
        if material.alpha != AlphaMode::Blend {
            set("FULL_COVERAGE");
        }
    }
    if material.double_sided {
        set("DOUBLE_SIDED");
    }
}

/// Whether a material shows what is behind it by reading `frame_color`, and so is sorted with the blended ones.
pub(crate) fn is_transmissive(material: &Material) -> bool {
    material.has_flag("TRANSMISSION")
}

/// Whether a material's shader leaves vertices where the mesh puts them. Every pass must give the same answer, or
/// their depths would differ, so a pass's own shader and flags have no say.
pub(super) fn keeps_shape(frame: &mut Frame, material: MaterialId) -> bool {
    let Ok(material @ Material { shader: Some(shader), .. }) = frame.scene.material(material) else { return false };
    let mut flags = frame.flags.clone();
    material_flags(material, &mut frame.shaders, &mut flags);
    frame.shaders.keeps_shape(shader, &flags)
}

/// Whether a material has the flag `UNSIMPLIFIED`, or one that implies it.
pub(super) fn is_unsimplified(frame: &mut Frame, material: MaterialId) -> bool {
    let Ok(material) = frame.scene.material(material) else { return false };
    let mut flags = FlagSet::default();
    material_flags(material, &mut frame.shaders, &mut flags);
    frame.shaders.sources.add_implied(&mut flags);
    flags.contains(frame.shaders.flag("UNSIMPLIFIED"))
}

/// Whether a material's shader gives every pixel of a triangle the depth that its context `DEPTH` does.
pub(super) fn is_plain_surface(frame: &mut Frame, material: MaterialId, mesh_flags: &[&str]) -> bool {
    let Ok(material @ Material { shader: Some(shader), .. }) = frame.scene.material(material) else { return false };
    let mut flags = frame.flags.clone();
    for name in mesh_flags.iter() {
        flags.set(frame.shaders.flag(name), true);
    }
    material_flags(material, &mut frame.shaders, &mut flags);
    frame.shaders.is_plain_surface(shader, &flags)
}

/// Where a material's file wrote a name, or its shader's path.
pub(crate) fn place_in(material: &Material, name: &str) -> Option<Box<Place>> {
    material.places.iter().find(|(known, _)| known == name).map(|(_, place)| Box::new(place.clone()))
}

/// How a draw's vertices arrive.
pub(super) struct Vertices<'a> {
    pub flags: &'a [&'a str],
    pub topology: wgpu::PrimitiveTopology,
    pub mirrored: bool,
    /// The streams for a shader with these input bits.
    pub streams: &'a dyn Fn(u32) -> Vec<VertexStream>,
}

pub(super) struct State {
    pub compiled: Arc<Compiled>,
    pub fixed: Fixed,
    /// Whether it is a stock context that blends.
    pub blends_over: bool,
    /// `None` if the shader binds nothing of a material's.
    material: Option<MaterialId>,
    overriding: Chain,
    /// By group and position, the buffers of uniforms that are filled by name.
    uniforms: Vec<(usize, usize, wgpu::Buffer)>,
    /// Likewise, those that hold shared values.
    blocks: Vec<(usize, usize, Arc<wgpu::Buffer>)>,
    /// Whether group 0 has the view, at a dynamic offset.
    uses_view: bool,
    /// `None` until prepared, and after a failure.
    ready: Option<Ready>,
    /// What it had before the last change of storage, which a ping-pong history brings back in every other frame.
    previous: Option<Ready>,
    in_use: bool,
}

/// A pipeline and its two bind groups.
type Ready = (Pipeline, [Option<Arc<wgpu::BindGroup>>; 2]);
type StateKey = (usize, Fixed, Option<MaterialId>);

/// What the GPU pass has bound already.
#[derive(Default)]
pub(super) struct Cursor<'a> {
    pipeline: Option<&'a Pipeline>,
    groups: [Option<&'a Arc<wgpu::BindGroup>>; 2],
    stencil: u32,
}

impl Cursor<'_> {
    /// Leaves the pass as its neighbours expect it.
    pub fn finish(self, pass: &mut wgpu::RenderPass<'_>) {
        if self.stencil != 0 {
            pass.set_stencil_reference(0);
        }
    }
}

pub(super) struct States {
    pub scope: Scope,
    states: Vec<Option<State>>,
    free: Vec<u32>,
    by_key: FxHashMap<StateKey, u32>,
    /// The frame's flags and revision of programs when the states were last chosen.
    chosen_at: (FlagSet, u64),
    /// What the states' `ready` and `previous` were made for.
    prepared_at: [Option<(u64, u64, TargetLayout, bool)>; 2],
    /// See [`Shaders::lighting_conditions`], each with its result for the pass itself.
    lighting: Vec<(Condition, bool)>,
    values_at: u64,
}

impl States {
    pub fn new(scope: Scope) -> Self {
        let chosen_at = (FlagSet::default(), u64::MAX);
        Self {
            scope,
            states: Vec::new(),
            free: Vec::new(),
            by_key: FxHashMap::default(),
            chosen_at,
            prepared_at: [None; 2],
            lighting: Vec::new(),
            values_at: 0,
        }
    }

    /// Whether a flag, shader or material has changed since the last call, so that every state must be chosen again.
    pub fn take_outdated(&mut self, frame: &mut Frame) -> bool {
        let outdated = self.chosen_at.1 != frame.revisions.programs || self.chosen_at.0 != frame.flags;
        if outdated {
            self.chosen_at = (frame.flags.clone(), frame.revisions.programs);
            let mut own = frame.flags.clone();
            own.add_all(&self.scope.flags);
            own.set(frame.shaders.flag("RECEIVES_SHADOWS"), true);
            frame.shaders.sources.add_implied(&mut own);
            let conditions = frame.shaders.lighting_conditions().into_iter();
            self.lighting = conditions.map(|when| (when.clone(), when.holds(&own))).collect();
        }
        outdated
    }

    pub fn iter(&self) -> impl Iterator<Item = &State> {
        self.states.iter().flatten()
    }

    pub fn get(&self, id: u32) -> Option<&State> {
        self.states.get(id as usize)?.as_ref()
    }

    /// The state that draws a material. `None` if its shader lacks the context or is broken.
    pub fn choose(&mut self, frame: &mut Frame, material_id: Option<MaterialId>, vertices: &Vertices) -> Option<u32> {
        self.choose_context(frame, material_id, vertices, None)
    }

    /// As [`choose`](Self::choose), with another context than the pass's.
    pub fn choose_context(
        &mut self,
        frame: &mut Frame,
        material_id: Option<MaterialId>,
        vertices: &Vertices,
        context: Option<&str>,
    ) -> Option<u32> {
        let mut flags = frame.flags.clone();
        flags.add_all(&self.scope.flags);
        material_texture_flags(frame, &self.scope, material_id, &mut flags);
        let material = material_id.map(|id| frame.scene.material(id)).transpose().ok()?;
        let shader = self.scope.shader.as_ref().or_else(|| material?.shader.as_ref())?;
        for name in vertices.flags.iter() {
            flags.set(frame.shaders.flag(name), true);
        }
        material.inspect(|material| material_flags(material, &mut frame.shaders, &mut flags));
        flags.remove_all(&self.scope.withheld);
        let mut implied = flags.clone();
        frame.shaders.sources.add_implied(&mut implied);
        let differs = self.lighting.iter().any(|(when, for_pass)| when.holds(&implied) != *for_pass);
        flags.set(frame.shaders.flag("CUSTOM_LIGHTING"), differs);
        let variant =
            match frame.shaders.variant(shader, context.unwrap_or(&self.scope.context), self.scope.kind, &flags) {
                Ok(variant) => variant?,
                Err(mut problem) => {
                    problem.place = problem.place.or_else(|| place_in(material?, shader));
                    frame.report(problem);
                    return None;
                }
            };
        let mut state = variant.state;
        if material.is_some_and(|material| material.double_sided) {
            state.cull.get_or_insert(None);
        }
        if let Some(material) = material.filter(|_| !variant.left_out.is_empty()) {
            let start = format!("this device has too few texture slots for the material \"{}\"", material.name);
            // Passes differ in how many slots they leave, and a shadow's leaves the most.
            if self.scope.context != "SHADOWMAP" && !frame.reported.iter().any(|told| told.message.starts_with(&start))
            {
                let message = format!("{start}, which does without {}", variant.left_out.join(", "));
                frame.report(Diagnostic::warning("texture-left-out", message));
            }
        }
        for warning in variant.warnings {
            frame.report(warning);
        }
        let (compiled, topology, mirrored) = (variant.compiled, vertices.topology, vertices.mirrored);
        let fixed = Fixed {
            edges: false,
            kind: self.scope.kind,
            state,
            topology,
            mirrored,
            streams: (vertices.streams)(compiled.inputs),
        };
        let material = material_id.filter(|_| !compiled.groups[1].is_empty());
        Some(self.intern(compiled, fixed, material, variant.is_stock && state.blend(0).is_some()))
    }

    /// A state like this one that culls these faces.
    pub fn culling(&mut self, id: u32, faces: Option<wgpu::Face>) -> Option<u32> {
        let State { compiled, fixed, material, blends_over, .. } = self.get(id)?;
        let mut fixed = fixed.clone();
        fixed.state.cull = Some(faces);
        Some(self.intern(compiled.clone(), fixed, *material, *blends_over))
    }

    fn intern(
        &mut self,
        compiled: Arc<Compiled>,
        fixed: Fixed,
        material: Option<MaterialId>,
        blends_over: bool,
    ) -> u32 {
        *self.by_key.entry((Arc::as_ptr(&compiled) as usize, fixed.clone(), material)).or_insert_with(|| {
            let uses_view = compiled.groups[0].iter().any(|binding| binding.entry.ty.has_dynamic_offset());
            let state = State {
                compiled,
                fixed,
                material,
                blends_over,
                overriding: Chain::new(),
                uniforms: Vec::new(),
                blocks: Vec::new(),
                previous: None,
                uses_view,
                ready: None,
                in_use: true,
            };
            let id = self.free.pop().unwrap_or(self.states.len() as u32);
            self.states.resize_with(self.states.len().max(id as usize + 1), || None);
            self.states[id as usize] = Some(state);
            self.prepared_at = [None; 2];
            id
        })
    }

    /// Drops every state but these.
    pub fn retain(&mut self, frame: &mut Frame, kept: impl Iterator<Item = u32>) {
        for state in self.states.iter_mut().flatten() {
            state.in_use = false;
        }
        for id in kept {
            self.states[id as usize].iter_mut().for_each(|state| state.in_use = true);
        }
        self.by_key.retain(|_, id| {
            let dropped = self.states[*id as usize].take_if(|state| !state.in_use).is_some();
            self.free.extend(dropped.then_some(*id));
            frame.pipelines.untidy |= dropped;
            !dropped
        });
    }

    /// Makes or refreshes what the states need on the GPU. It does nothing in a steady frame.
    pub fn prepare(&mut self, frame: &mut Frame, info: &PassInfo) {
        let stamp = Some((info.generation(), frame.bindings_revision(), *info.layout(), frame.draws_edges));
        if self.prepared_at[0] != stamp {
            // Only another generation can come back, and holding more would keep textures alive for nothing.
            let alternates = self.prepared_at[0].is_some_and(|(_, revision, ..)| revision == frame.bindings_revision())
                && self.scope.alternates;
            self.prepared_at = [self.prepared_at[1], self.prepared_at[0].filter(|_| alternates)];
            for state in self.states.iter_mut().flatten().filter(|_| self.scope.alternates) {
                std::mem::swap(&mut state.ready, &mut state.previous);
            }
        }
        let rebind = self.prepared_at[0] != stamp;
        if !rebind && self.values_at == frame.revisions.values {
            return;
        }
        for state in self.states.iter_mut().flatten() {
            let fresh = state.uniforms.len();
            if rebind {
                state.overriding = overriding(&frame.scene, &self.scope, state.material);
                state.ready = state.resolve(&self.scope, frame, info).map_err(|problem| frame.report(problem)).ok();
            }
            let edited =
                state.overriding.iter().chain(&state.material).any(|id| frame.revisions.material(*id) > self.values_at);
            let lookup = Lookup { scope: &self.scope, own: state.material, overriding: &state.overriding };
            for (group, at, buffer) in &state.uniforms[if edited { 0 } else { fresh }..] {
                lookup.fill(&frame.scene, &state.compiled.groups[*group][*at], &mut frame.scratch);
                frame.gpu.queue().write_buffer(buffer, 0, &frame.scratch);
            }
        }
        (self.prepared_at[0], self.values_at) = (stamp, frame.revisions.values);
    }

    /// Binds what differs from the cursor. False if the state cannot be drawn.
    pub fn bind<'a>(
        &'a self,
        pass: &mut wgpu::RenderPass<'_>,
        id: u32,
        view: ViewSlot,
        cursor: &mut Cursor<'a>,
    ) -> bool {
        let Some(state @ State { ready: Some((pipeline @ Pipeline::Render(render), groups)), .. }) = self.get(id)
        else {
            return false;
        };
        if cursor.pipeline.replace(pipeline) != Some(pipeline) {
            pass.set_pipeline(render);
        }
        for (index, group) in groups.iter().enumerate() {
            if let Some(group) = group
                && !cursor.groups[index].replace(group).is_some_and(|held| Arc::ptr_eq(held, group))
            {
                pass.set_bind_group(
                    index as u32,
                    &**group,
                    &[view.offset()][..usize::from(index == 0 && state.uses_view)],
                );
            }
        }
        if let Some(stencil) = state.fixed.state.stencil
            && std::mem::replace(&mut cursor.stencil, stencil.reference) != stencil.reference
        {
            pass.set_stencil_reference(stencil.reference);
        }
        true
    }

    pub fn bind_compute(&self, pass: &mut wgpu::ComputePass<'_>, id: u32, view: ViewSlot) -> bool {
        let Some(state @ State { ready: Some((Pipeline::Compute(pipeline), groups)), .. }) = self.get(id) else {
            return false;
        };
        pass.set_pipeline(pipeline);
        for (index, group) in groups.iter().enumerate().filter_map(|(index, group)| Some((index, group.as_ref()?))) {
            pass.set_bind_group(index as u32, &**group, &[view.offset()][..usize::from(index == 0 && state.uses_view)]);
        }
        true
    }
}

impl State {
    fn resolve(&mut self, scope: &Scope, frame: &mut Frame, info: &PassInfo) -> Result<Ready, Diagnostic> {
        let compiled = self.compiled.clone();
        let label = &compiled.label;
        let refused = |cause: String| {
            Diagnostic::error("draw-refused", format!("{} cannot draw with {label}: {cause}", scope.label))
        };
        let fixed = Fixed { edges: frame.draws_edges, ..self.fixed.clone() };
        let pipeline = frame.pipelines.pipeline(&frame.gpu, &self.compiled, &fixed, *info.layout()).map_err(refused)?;
        let overriding = self.overriding.clone();
        let lookup = Lookup { scope, own: self.material, overriding: &overriding };
        let mut groups = [None, None];
        for (group, bindings) in compiled.groups.iter().enumerate().filter(|(_, bindings)| !bindings.is_empty()) {
            let mut resources = Vec::new();
            for (at, binding) in bindings.iter().enumerate() {
                resources.push(match binding.entry.ty {
                    wgpu::BindingType::Sampler(_) => lookup.sampler(frame, info, binding),
                    wgpu::BindingType::Buffer { .. } => lookup
                        .offered(frame, info, &binding.name)
                        .unwrap_or_else(|| Resource::Buffer(self.filled_buffer(&lookup, frame, group, at))),
                    _ => lookup.texture(frame, info, binding, label)?,
                });
            }
            let made = frame.pipelines.bind_group(&frame.gpu, &scope.label, bindings, resources);
            groups[group] = Some(made.map_err(|error| refused(error.to_string()))?);
        }
        Ok((pipeline, groups))
    }

    /// The buffer of a binding that nothing offers one for.
    fn filled_buffer(&mut self, lookup: &Lookup, frame: &mut Frame, group: usize, at: usize) -> wgpu::Buffer {
        let shared = self.blocks.iter().map(|(group, at, buffer)| (*group, *at, &**buffer));
        let mut held = self.uniforms.iter().map(|(group, at, buffer)| (*group, *at, buffer)).chain(shared);
        if let Some((.., buffer)) = held.find(|held| (held.0, held.1) == (group, at)) {
            return buffer.clone();
        }
        let binding = &self.compiled.groups[group][at];
        let is_uniform =
            matches!(binding.entry.ty, wgpu::BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, .. });
        let values = lookup.shared_values(frame, group, binding);
        if is_uniform && !values.is_empty() {
            Lookup { scope: lookup.scope, own: None, overriding: &[] }.fill(&frame.scene, binding, &mut frame.scratch);
            let block = frame.shared.block(&frame.gpu, values, &frame.scratch);
            self.blocks.push((group, at, block.clone()));
            return (*block).clone();
        }
        let usage = if is_uniform { wgpu::BufferUsages::UNIFORM } else { wgpu::BufferUsages::STORAGE };
        let buffer = frame.gpu.buffer(&lookup.scope.label, binding.size as u64, usage);
        self.uniforms.push((group, at, buffer.clone()));
        buffer
    }
}
