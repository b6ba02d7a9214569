//! The state of the interpreter, and what it offers to features.

use std::any::TypeId;

use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;
use stagelight_assets::pipeline::{BufferIndex, Program};
use stagelight_assets::{Diagnostic, Diagnostics, Place};
use stagelight_graph::{BufferDesc, BufferRef, Graph, Init, TextureDesc, TextureRef};
use stagelight_scene::MaterialId;

use super::frame_resources::Produced;
use super::pass::{Node, PassState, World};
use super::sorted::{Group, Role};
use super::targets::{Buffer, Buffers, Occluding};
use super::{Assumption, Kept, Lessons, Lowered, Output, Pass, PassDesc, Shape};
use crate::capture::{Explanation, Topic};
use crate::draw::Bound;
use crate::shader::FlagSet;
use crate::{Flag, Frame, SettingId, SharedId};

/// The two textures of a [`Lowering::ping_pong`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// What `current` held at the end of this camera's last frame.
    pub previous: TextureRef,
    /// For this frame to write.
    pub current: TextureRef,
}

/// A pipeline part-way through being turned into passes. A [`Feature`](crate::Feature) adds its own here.
pub struct Lowering<'a> {
    pub(super) frame: &'a mut Frame,
    feature_types: &'a [TypeId],
    pub(super) lessons: &'a mut Lessons,
    pub(super) output: Output,
    pub(super) graph: Graph<World>,
    /// The host's texture.
    pub(super) host: TextureRef,
    /// Whether the picture needs no conversion on its way there.
    pub(super) direct: bool,
    pub(super) buffers: Vec<Buffer>,
    pub(super) targets: FxHashMap<String, Buffers>,
    pub(super) target: String,
    pub(super) occluding: Occluding,
    /// `BindBuffer`'s names and buffers.
    pub(super) bindings: Vec<(String, usize)>,
    pub(super) uniforms: Vec<(Program, String, Vec4)>,
    pub(super) link: Option<MaterialId>,
    /// The stage's index and id.
    pub(super) stage: Option<(usize, String)>,
    pub(super) place: Place,
    pub(super) problems: Diagnostics,
    pub(super) commands: Vec<&'static str>,
    pub(super) published: Vec<(String, Bound)>,
    pub(super) flags: FlagSet,
    passes: Vec<(PassDesc, PassState, Option<usize>)>,
    history: Vec<Kept>,
    explanations: Vec<Explanation>,
    pub(super) produced: Produced,
    pub(super) groups: Vec<Group>,
    /// Whether the output is still at the size that is drawn, which is not the size that is shown.
    pub(super) awaits_upscale: bool,
    imports: Vec<(SharedId, TextureRef)>,
    buffer_imports: Vec<(SharedId, BufferRef)>,
    settings_read: Vec<(SettingId, String)>,
    flags_read: Vec<(Flag, bool)>,
    all_in_use: bool,
    repeats: u32,
    jitter: Option<fn(u32) -> Vec2>,
    pub(super) conditions_read: Vec<(SettingId, Vec<String>, bool)>,
    pub(super) assumptions: Vec<Assumption>,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        frame: &'a mut Frame,
        feature_types: &'a [TypeId],
        lessons: &'a mut Lessons,
        &Shape { output, all_in_use, .. }: &Shape,
    ) -> Self {
        let mut graph = Graph::new();
        let host = graph.import_texture("output", TextureDesc::new(output.format).size(output.size()));
        Self {
            frame,
            feature_types,
            lessons,
            output,
            graph,
            host,
            direct: false,
            buffers: Vec::new(),
            targets: FxHashMap::default(),
            target: String::new(),
            occluding: Occluding::Unchosen,
            bindings: Vec::new(),
            uniforms: Vec::new(),
            link: None,
            stage: None,
            place: Place::default(),
            problems: Diagnostics::default(),
            commands: Vec::new(),
            published: Vec::new(),
            flags: FlagSet::default(),
            passes: Vec::new(),
            history: Vec::new(),
            explanations: Vec::new(),
            produced: Produced::default(),
            groups: Vec::new(),
            awaits_upscale: output.scaled_to.is_some(),
            imports: Vec::new(),
            buffer_imports: Vec::new(),
            settings_read: Vec::new(),
            flags_read: Vec::new(),
            all_in_use,
            repeats: 1,
            jitter: None,
            conditions_read: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    pub(super) fn finish(mut self, shape: Shape) -> Lowered {
        let (mut passes, mut nodes) = (Vec::new(), Vec::new());
        let mut planning_order: Vec<usize> = (0..self.passes.len()).collect();
        planning_order.sort_by_key(|index| self.passes[*index].0.plans_last);
        let mut draws = Vec::new();
        for (index, (mut desc, state, stage)) in self.passes.into_iter().enumerate() {
            draws.extend(desc.draws.drain(..).map(|recipe| (index, recipe)));
            nodes.push((self.graph.add_pass(desc.name.clone(), Node { index, desc }), stage));
            passes.push(state);
        }
        Lowered {
            shape,
            graph: self.graph,
            passes,
            nodes,
            planning_order,
            draws,
            output: self.host,
            history: self.history,
            explanations: self.explanations,
            target_buffers: self
                .buffers
                .iter()
                .map(|buffer| buffer.texture.index())
                .chain([self.host.index()])
                .collect(),
            has_motion: self.produced.motion.is_some(),
            repeats: self.repeats,
            jitter: self.jitter,
            view_mips: self.produced.mips,
            imports: self.imports,
            buffer_imports: self.buffer_imports,
            problems: self.problems,
            settings_read: self.settings_read,
            flags_read: self.flags_read,
            conditions_read: self.conditions_read,
            assumptions: self.assumptions,
            made_at: self.frame.revisions.lowerings,
            checked_at: (self.frame.settings.revision(), self.frame.flags.clone(), self.frame.variants_revision()),
        }
    }

    /// The device, the scene and the rest. Nothing read from here causes another lowering when it changes.
    pub fn frame(&mut self) -> &mut Frame {
        self.frame
    }

    /// A setting that the passes depend on: the pipeline is lowered again when it changes.
    pub fn setting(&mut self, id: SettingId) -> &str {
        self.settings_read.push((id, self.frame.settings.text(id).into()));
        self.frame.settings.text(id)
    }

    /// A flag of the frame, set with [`Frame::set_flag`] or implied, that the passes depend on: the pipeline is lowered again when it flips.
    /// With it, a feature declares no pass and compiles no shader until it is first used.
    pub fn frame_flag(&mut self, flag: Flag) -> bool {
        let on = self.frame.has_flag(flag);
        self.flags_read.push((flag, on));
        on
    }

    /// As [`frame_flag`](Self::frame_flag), for a flag that says that the scene uses an effect. While a pipeline is
    /// checked or planned it is true, so that the effect's problems and its memory are seen with no scene.
    pub fn in_use(&mut self, flag: Flag) -> bool {
        self.frame_flag(flag) || self.all_in_use
    }

    /// Reports a problem. One with no place is given the command's.
    pub fn report(&mut self, mut problem: Diagnostic) {
        problem.place.get_or_insert_with(|| Box::new(self.place.clone()));
        self.problems.push(problem);
    }

    /// The scene's material of this name, or the material file at this content path. A failure is reported.
    pub fn material(&mut self, name: &str) -> Option<MaterialId> {
        self.frame
            .load_material(name)
            .map_err(|problems| problems.into_iter().for_each(|problem| self.report(problem)))
            .ok()
    }

    /// A texture that lasts no longer than the view.
    pub fn texture(&mut self, name: &str, desc: TextureDesc) -> TextureRef {
        self.graph.texture(name, self.drawable(desc))
    }

    /// Has a frame report show a texture under a topic, with a sentence on what it holds.
    pub fn explain(&mut self, texture: TextureRef, topic: Topic, about: &'static str) {
        self.explanations.retain(|known| known.resource != texture.index());
        self.explanations.push(Explanation { resource: texture.index(), topic, about });
    }

    fn drawable(&self, mut desc: TextureDesc) -> TextureDesc {
        desc.format = self.frame.gpu.capabilities().drawable(desc.format);
        desc
    }

    /// A buffer that lasts no longer than the view.
    pub fn buffer(&mut self, name: &str, desc: BufferDesc) -> BufferRef {
        self.graph.buffer(name, desc)
    }

    /// A texture that each camera keeps from frame to frame. It starts as zeros, and again after a resize.
    /// Passes that write it always run.
    pub fn history(&mut self, name: &str, desc: TextureDesc) -> TextureRef {
        let desc = self.drawable(desc);
        let texture = self.graph.import_texture(name, desc);
        self.history.push(Kept { name: name.into(), texture, desc, side: None });
        self.explain(texture, Topic::History, "It keeps its contents from frame to frame.");
        texture
    }

    /// Two such textures, which change places in every frame: a pass reads the one and writes the other, with no copy.
    /// [`Frame::has_history`] says whether the first holds anything.
    pub fn ping_pong(&mut self, name: &str, desc: TextureDesc) -> History {
        let desc = self.drawable(desc);
        let [previous, current] = [("previous", false), ("current", true)].map(|(word, side)| {
            let texture = self.graph.import_texture(format!("{word} {name}"), desc);
            self.history.push(Kept { name: name.into(), texture, desc, side: Some(side) });
            texture
        });
        self.explain(previous, Topic::History, "What the last frame left for this one.");
        self.explain(current, Topic::History, "What this frame leaves for the next.");
        History { previous, current }
    }

    /// Says that the picture builds up over so many frames. A frame that [converges](Frame::converges) draws the view
    /// that often, which shaders count as `view.repeat`.
    pub fn accumulate(&mut self, frames: u32) {
        self.repeats = self.repeats.max(frames);
    }

    /// Shifts the camera's picture in each frame by so many pixels, right and down, given the count of frames since its
    /// histories began. Motion vectors and [`Frame::camera`] leave the shift out.
    pub fn jitter(&mut self, pixels: fn(u32) -> Vec2) {
        self.jitter = Some(pixels);
    }

    pub(super) fn alternates(&self, texture: TextureRef) -> bool {
        self.history.iter().any(|kept| kept.texture == texture && kept.side.is_some())
    }

    /// A feature's own texture: whatever it has given [`Frame::share`] for `id` once every pass has planned.
    /// Passes that write it always run if they have work.
    pub fn import(&mut self, name: &str, id: SharedId, desc: TextureDesc) -> TextureRef {
        self.imports.iter().find(|(known, _)| *known == id).map(|(_, texture)| *texture).unwrap_or_else(|| {
            let texture = self.graph.import_texture(name, self.drawable(desc));
            self.imports.push((id, texture));
            texture
        })
    }

    /// The id of a name that a feature gave [`Registry::shared`](crate::Registry::shared).
    pub fn shared(&mut self, name: &str) -> SharedId {
        self.frame.shared.register(name)
    }

    /// As [`import`](Self::import), for a buffer.
    pub fn import_buffer(&mut self, name: &str, id: SharedId) -> BufferRef {
        self.buffer_imports.iter().find(|(known, _)| *known == id).map(|(_, buffer)| *buffer).unwrap_or_else(|| {
            let buffer = self.graph.import_buffer(name);
            self.buffer_imports.push((id, buffer));
            buffer
        })
    }

    /// The description of any of the graph's textures.
    pub fn describe(&self, texture: TextureRef) -> Option<TextureDesc> {
        self.graph.texture_desc(texture)
    }

    /// Offers a texture to the shaders of every later pass, whose reads of it are edges of the graph.
    pub fn publish(&mut self, name: &str, texture: TextureRef) {
        self.published.retain(|(known, _)| known != name);
        self.published.push((name.into(), Bound::Texture(texture.into())));
    }

    /// As [`publish`](Self::publish), for a storage buffer.
    pub fn publish_buffer(&mut self, name: &str, buffer: BufferRef) {
        self.published.retain(|(known, _)| known != name);
        let bound = [(name.into(), Bound::Buffer(buffer))];
        self.keep_buffers_unpacked(&bound);
        self.published.extend(bound);
    }

    /// The texture that an earlier command published under this name.
    pub fn published(&self, name: &str) -> Option<TextureRef> {
        self.published.iter().find_map(|(known, bound)| match bound {
            Bound::Texture(part) if known == name => Some(part.texture()),
            _ => None,
        })
    }

    /// Sets or clears a flag for the shaders of every later pass.
    pub fn set_flag(&mut self, name: &str, on: bool) {
        self.flags.set(self.frame.shaders.flag(name), on);
    }

    /// Whether an earlier command set this flag.
    pub fn has_flag(&mut self, name: &str) -> bool {
        self.flags.contains(self.frame.shaders.flag(name))
    }

    /// Whether some feature has registered this command.
    pub fn has_command(&self, name: &str) -> bool {
        self.commands.contains(&name)
    }

    /// The id of the current target; empty for the camera's output.
    pub fn target_id(&self) -> &str {
        &self.target
    }

    /// The description of one of the current target's buffers, if it has it.
    pub fn target_buffer(&self, index: BufferIndex) -> Option<TextureDesc> {
        self.find_buffer(&self.target, index).ok().map(|buffer| self.buffers[buffer].desc)
    }

    /// A pass that draws on top of what the current target holds, with its depth buffer.
    pub fn on_target(&self, name: &str) -> PassDesc {
        let Buffers { colors, depth } = self.targets.get(&self.target).cloned().unwrap_or_default();
        let mut desc = PassDesc::new(name);
        desc.colors = colors.iter().map(|buffer| (self.buffers[*buffer].texture.into(), Init::Keep)).collect();
        desc.depth = depth.map(|buffer| (self.buffers[buffer].texture.into(), Init::Keep));
        desc
    }

    /// As [`on_target`](Self::on_target), for draws that use no depth. The depth buffer stays attached only if that
    /// lets the pass share a GPU pass with the one before it.
    pub fn on_target_colors(&self, name: &str) -> PassDesc {
        let mut desc = self.on_target(name);
        let follows = self.passes.last().is_some_and(|(last, ..)| last.attachments().eq(desc.attachments()));
        desc.depth = desc.depth.filter(|_| follows || desc.colors.is_empty());
        desc
    }

    /// As [`on_target`](Self::on_target), with the depth buffer alone. `None` if the target has none.
    pub fn on_target_depth(&self, name: &str) -> Option<PassDesc> {
        let mut desc = self.on_target(name);
        desc.colors.clear();
        desc.depth.is_some().then_some(desc)
    }

    /// A texture that holds what a target's buffer does now, for the shaders of `reader` to bind. If the buffer is
    /// multisampled, or `reader` draws to it, a resolve or a copy is added.
    pub fn sample_target(
        &mut self,
        target: &str,
        index: BufferIndex,
        reader: &PassDesc,
    ) -> Result<TextureRef, Diagnostic> {
        let buffer = self.find_buffer(target, index)?;
        Ok(self.sample_for(buffer, reader))
    }

    /// As [`sample_target`](Self::sample_target), for the buffer that `BindBuffer` gave this name.
    pub fn sample_bound(&mut self, name: &str, reader: &PassDesc) -> Option<TextureRef> {
        let (_, buffer) = self.bindings.iter().find(|(known, _)| known == name)?;
        Some(self.sample_for(*buffer, reader))
    }

    pub(super) fn sample_for(&mut self, buffer: usize, reader: &PassDesc) -> TextureRef {
        self.sample(buffer, reader.draws_to(self.buffers[buffer].texture))
    }

    /// Adds a pass.
    pub fn add<P: Pass>(&mut self, mut desc: PassDesc, pass: P) {
        if desc.sorted {
            self.join_group(&mut desc);
        }
        let role = desc.role;
        self.push(desc, pass);
        if let Role::Sorted { group, .. } = role {
            self.finish_group(group);
        }
    }

    pub(super) fn push<P: Pass>(&mut self, mut desc: PassDesc, pass: P) {
        let Some(feature) = self.feature_types.iter().position(|known| *known == TypeId::of::<P::Feature>()) else {
            let message = format!("the pass {} needs the feature {}", desc.name, std::any::type_name::<P::Feature>());
            return self.report(Diagnostic::error("missing-feature", message));
        };
        self.note_attachments(&desc);
        desc.name = self.label(&desc);
        let current: Vec<_> = self.on_target("").attachments().collect();
        // A pass that also writes another texture may have published it, and then this one reads it.
        let is_on_current = |other: &PassDesc| {
            other.attachments().next().is_some() && other.attachments().all(|part| current.contains(&part))
        };
        let in_run = |(other, ..): &&(PassDesc, _, _)| desc.early && is_on_current(other);
        let at = self.passes.len() - self.passes.iter().rev().take_while(in_run).count();
        let state = PassState { pass: Box::new(pass), feature, has_work: true, role: desc.role, runs: Vec::new() };
        self.passes.insert(at, (desc, state, self.stage.as_ref().map(|(index, _)| *index)));
    }

    pub(super) fn label(&self, pass: &PassDesc) -> String {
        match &self.stage {
            Some((_, id)) if !id.is_empty() => format!("{id}/{}", pass.name),
            _ => pass.name.clone(),
        }
    }
}
