//! The distinct pipeline-and-bindings states of one pass. Materials that come to the same state share it, which is
//! how opaque depth and shadow draws batch by mesh alone.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stagelight_assets::Diagnostic;
use stagelight_graph::{PassInfo, TargetLayout};
use stagelight_scene::MaterialId;

use super::bindings::material_texture_flags;
use super::families::Owner;
use super::material_facts::{material_flags, place_in};
use super::pipelines::{Fixed, Pipeline, VertexStream};
use super::state::State;
use super::{Bound, Scope};
use crate::shader::{Binding, Compiled, Condition, FlagSet, MATERIAL_ROWS, TEXTURE_ARRAYS};
use crate::{Frame, Resource, SharedId, ViewSlot};

/// How a draw's vertices arrive.
pub(super) struct Vertices<'a> {
    pub flags: &'a [&'a str],
    pub topology: wgpu::PrimitiveTopology,
    pub mirrored: bool,
    /// The streams for a shader with these input bits.
    pub streams: &'a dyn Fn(u32) -> Vec<VertexStream>,
}

type StateKey = (usize, Fixed, Option<Owner>);

/// Which of a pass's choices of state no longer hold.
pub(super) enum Outdated {
    All,
    /// Those for the owners with these [keys](Owner::key).
    Owners(Vec<u32>),
}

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
    /// By the key of their owner.
    by_owner: FxHashMap<u32, SmallVec<[u32; 2]>>,
    /// Those that have yet to be prepared, and those that may have no user.
    fresh: Vec<u32>,
    unheld: Vec<u32>,
    /// The frame's flags and revision of programs when the states were last chosen.
    chosen_at: (FlagSet, u64),
    /// What the states' `ready` and `previous` were made for.
    prepared_at: [Option<(u64, u64, TargetLayout, bool)>; 2],
    /// The shared names that the states may bind, each with what it stood for when they were prepared.
    shared: Vec<(SharedId, Option<Resource>)>,
    /// See [`Shaders::lighting_conditions`](crate::shader::Shaders::lighting_conditions), each with its result for the
    /// pass itself.
    lighting: Vec<(Condition, bool)>,
    /// How far it has followed the journals of reshaped and of edited materials.
    reshaped_at: u64,
    edited_at: u64,
}

impl States {
    pub fn new(scope: Scope) -> Self {
        let (states, free, by_key, by_owner, fresh, unheld, shared, lighting) = Default::default();
        Self {
            scope,
            states,
            free,
            by_key,
            by_owner,
            fresh,
            unheld,
            chosen_at: (FlagSet::default(), u64::MAX),
            prepared_at: [None; 2],
            shared,
            lighting,
            reshaped_at: 0,
            edited_at: 0,
        }
    }

    /// What a change of flags, shaders or materials since the last call has outdated, if anything. The caller chooses
    /// again, and [releases](Self::release) what it held.
    pub fn take_outdated(&mut self, frame: &mut Frame) -> Option<Outdated> {
        let since = std::mem::replace(&mut self.reshaped_at, frame.families.reshaped.revision());
        let owners = frame.families.reshaped.since(since).map(Vec::from_iter);
        let owners = owners.filter(|owners| !owners.iter().any(|key| self.scope.takes_values_from(*key)));
        // What was bound for them no longer holds, so those states must not be found again.
        match &owners {
            Some(owners) => {
                for id in owners.iter().filter_map(|key| self.by_owner.remove(key)).flatten() {
                    self.states[id as usize].iter().for_each(|state| _ = self.by_key.remove(&key_of(state)));
                }
            }
            None => (self.by_key, self.by_owner) = Default::default(),
        }
        if self.chosen_at.1 != frame.revisions.programs || self.chosen_at.0 != frame.flags {
            self.chosen_at = (frame.flags.clone(), frame.revisions.programs);
            let mut own = frame.flags.clone();
            own.add_all(&self.scope.flags);
            own.set(frame.shaders.flag("RECEIVES_SHADOWS"), true);
            frame.shaders.sources.add_implied(&mut own);
            let conditions = frame.shaders.lighting_conditions().into_iter();
            self.lighting = conditions.map(|when| (when.clone(), when.holds(&own))).collect();
            return Some(Outdated::All);
        }
        owners.map_or(Some(Outdated::All), |owners| (!owners.is_empty()).then_some(Outdated::Owners(owners)))
    }

    pub fn iter(&self) -> impl Iterator<Item = &State> {
        self.states.iter().flatten()
    }

    pub fn get(&self, id: u32) -> Option<&State> {
        self.states.get(id as usize)?.as_ref()
    }

    /// The state that draws a material, in the pass's context or in another. `None` if its shader lacks that or is
    /// broken. With the material's `family`, it is one for all of the family if it can be.
    pub fn choose(
        &mut self,
        frame: &mut Frame,
        (material_id, family): (Option<MaterialId>, Option<u32>),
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
        let context = context.unwrap_or(&self.scope.context);
        let variant = match frame.shaders.variant(shader, context, self.scope.kind, &flags) {
            Ok(variant) => variant?,
            Err(mut problem) => {
                problem.place = problem.place.or_else(|| place_in(material?, shader));
                frame.report(problem);
                return None;
            }
        };
        let (mut compiled, mut owner) = (variant.compiled.clone(), material_id.map(Owner::Material));
        if let Some(family) = family.filter(|_| self.scope.links.is_empty() && self.scope.uniforms.is_empty()) {
            let varied: Vec<&str> = frame.families.varied_textures(family).collect();
            let build = |extra: &[&str]| {
                extra.iter().for_each(|name| flags.set(frame.shaders.flag(name), true));
                // The plain variant is right too, so one that cannot be had is no fault.
                Some(frame.shaders.variant(shader, context, self.scope.kind, &flags).ok()??.compiled)
            };
            if let Some(shared) = family_program(&self.scope, &compiled, &varied, build) {
                (compiled, owner) = (shared, Some(Owner::Family(family)));
            }
        }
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
        let Vertices { topology, mirrored, streams, .. } = *vertices;
        let fixed =
            Fixed { edges: false, kind: self.scope.kind, state, topology, mirrored, streams: streams(compiled.inputs) };
        let owner = owner.filter(|_| !compiled.groups[1].is_empty());
        Some(self.intern(frame, compiled, fixed, owner, variant.is_stock && state.blend(0).is_some()))
    }

    /// A state like this one that culls these faces.
    pub fn culling(&mut self, frame: &mut Frame, id: u32, faces: Option<wgpu::Face>) -> Option<u32> {
        let State { compiled, fixed, owner, blends_over, .. } = self.get(id)?;
        let mut fixed = fixed.clone();
        fixed.state.cull = Some(faces);
        Some(self.intern(frame, compiled.clone(), fixed, *owner, *blends_over))
    }

    fn intern(
        &mut self,
        frame: &mut Frame,
        compiled: Arc<Compiled>,
        fixed: Fixed,
        owner: Option<Owner>,
        blends_over: bool,
    ) -> u32 {
        *self.by_key.entry((Arc::as_ptr(&compiled) as usize, fixed.clone(), owner)).or_insert_with(|| {
            let id = self.free.pop().unwrap_or(self.states.len() as u32);
            self.states.resize_with(self.states.len().max(id as usize + 1), || None);
            self.states[id as usize] = Some(State::new(frame, compiled, fixed, owner, blends_over));
            if let Some(owner) = owner {
                self.by_owner.entry(owner.key()).or_default().push(id);
            }
            // A pass that never has work would otherwise list every state that it has ever had.
            if self.fresh.len() > self.states.len() || self.scope.alternates {
                self.prepared_at = [None; 2];
                self.fresh.clear();
            }
            self.fresh.push(id);
            self.unheld.push(id);
            id
        })
    }

    /// Keeps a state until it is released as often.
    pub fn hold(&mut self, id: u32) {
        if let Some(state) = &mut self.states[id as usize] {
            state.users += 1;
        }
    }

    pub fn release(&mut self, id: u32) {
        if let Some(state) = &mut self.states[id as usize] {
            state.users -= 1;
            self.unheld.push(id);
        }
    }

    /// Drops the states that nothing holds.
    pub fn sweep(&mut self, frame: &mut Frame) {
        for id in self.unheld.drain(..) {
            let Some(state) = self.states[id as usize].take_if(|state| state.users == 0) else { continue };
            if self.by_key.get(&key_of(&state)) == Some(&id) {
                self.by_key.remove(&key_of(&state));
            }
            if let Some(listed) = state.owner.and_then(|owner| self.by_owner.get_mut(&owner.key())) {
                listed.retain(|other| *other != id);
            }
            self.free.push(id);
            frame.pipelines.untidy = true;
        }
    }

    /// Makes or refreshes what the states need on the GPU. It does nothing in a steady frame.
    pub fn prepare(&mut self, frame: &mut Frame, info: &PassInfo) {
        // Another view may have had a name stand for something else in between, which changes nothing here.
        if self.shared.iter().any(|(id, bound)| frame.shared.bindable(*id) != bound.as_ref()) {
            self.prepared_at = [None; 2];
        }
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
        if std::mem::replace(&mut self.prepared_at[0], stamp) != stamp {
            self.fresh.clear();
            self.fresh.extend(0..self.states.len() as u32);
            self.shared.clear();
        }
        self.follow_values(frame);
        let mut noted = None;
        while let Some(id) = self.fresh.pop() {
            let Some(state) = &mut self.states[id as usize] else { continue };
            state.bind_afresh(&self.scope, frame, info);
            if noted.replace(Arc::as_ptr(&state.compiled)) != Some(Arc::as_ptr(&state.compiled)) {
                note_shared(&mut self.shared, &self.scope, &state.compiled, frame);
            }
        }
    }

    fn follow_values(&mut self, frame: &mut Frame) {
        let since = std::mem::replace(&mut self.edited_at, frame.families.edited.revision());
        if since == self.edited_at {
            return;
        }
        let edited = std::mem::take(&mut frame.families.edited);
        match edited.since(since).filter(|keys| !keys.clone().any(|key| self.scope.takes_values_from(key))) {
            Some(keys) => {
                for (key, ids) in keys.filter_map(|key| Some((key, self.by_owner.get(&key)?))) {
                    if Owner::is_family(key) {
                        self.fresh
                            .extend(ids.iter().filter(|id| !self.fresh.contains(id)).copied().collect::<Vec<_>>());
                        self.prepared_at[1] = None;
                    } else {
                        ids.iter().filter_map(|id| self.get(*id)).for_each(|state| state.fill(&self.scope, frame, 0));
                    }
                }
            }
            None => {
                for (id, state) in (0..).zip(&self.states).filter_map(|(id, state)| Some((id, state.as_ref()?))) {
                    state.fill(&self.scope, frame, 0);
                    if matches!(state.owner, Some(Owner::Family(_))) {
                        self.fresh.push(id);
                        self.prepared_at[1] = None;
                    }
                }
            }
        }
        frame.families.edited = edited;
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

/// The program that draws all of a family, if one can. `plain` draws one member, and `build` gives the variant with some
/// more flags. The images of the textures that are `varied` differ among the members.
fn family_program(
    scope: &Scope,
    plain: &Arc<Compiled>,
    varied: &[&str],
    build: impl FnOnce(&[&str]) -> Option<Arc<Compiled>>,
) -> Option<Arc<Compiled>> {
    let own = &plain.groups[1];
    let lacks_array = |binding: &Binding| binding.entry.count.is_none() && varied.contains(&binding.name.as_str());
    let needs_arrays = own.iter().any(lacks_array);
    if !needs_arrays && !own.iter().any(|binding| matches!(binding.entry.ty, wgpu::BindingType::Buffer { .. })) {
        return Some(plain.clone());
    }
    let is_bound = |name: &String| scope.bound.iter().any(|(bound, _)| bound == name);
    if own.iter().flat_map(|binding| &binding.variables).any(|it| !it.members.is_empty() && is_bound(&it.name)) {
        return None;
    }
    build(&[MATERIAL_ROWS, TEXTURE_ARRAYS][..if needs_arrays { 2 } else { 1 }])
        .filter(|shared| !shared.groups[1].iter().any(lacks_array))
}

fn key_of(state: &State) -> StateKey {
    (Arc::as_ptr(&state.compiled) as usize, state.fixed.clone(), state.owner)
}

/// Adds the shared names that a program may bind in a scope.
fn note_shared(known: &mut Vec<(SharedId, Option<Resource>)>, scope: &Scope, compiled: &Compiled, frame: &Frame) {
    let bound =
        scope.bound.iter().filter_map(|(_, bound)| if let Bound::Shared(id) = bound { Some(*id) } else { None });
    let names = compiled.groups.iter().flatten().flat_map(|binding| [&binding.name, &binding.texture]);
    for id in names.filter_map(|name| frame.shared.id(name)).chain(bound) {
        if known.iter().all(|(other, _)| *other != id) {
            known.push((id, frame.shared.bindable(id).cloned()));
        }
    }
}
