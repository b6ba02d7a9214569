//! What each stage and built-in command means.

use glam::Vec4;
use rustc_hash::FxHashSet;
use stagelight_assets::pipeline::{
    BufferIndex, COMMAND_NAMES, Command, CommandKind, DrawOrder, PipelineData, Program, Stage,
};
use stagelight_assets::{Diagnostic, Diagnostics};
use stagelight_graph::{Init, PassInfo};

use super::pass::Actions;
use super::{GeometryPass, Lowering, Pass, PassDesc};
use crate::feature::Registered;
use crate::{Draw, DrawDesc, Feature, Frame, GeometryDesc};

pub(super) fn lower_pipeline(
    lowering: &mut Lowering<'_>,
    features: &mut [Box<dyn Feature>],
    registered: &[Registered],
    pipeline: &PipelineData,
    switches: &[bool],
) {
    let running: Vec<bool> =
        pipeline.stages.iter().zip(switches).map(|(stage, on)| lowering.passes_conditions(stage) && *on).collect();
    let mut amended = pipeline.stages.clone();
    for (stage, runs) in amended.iter_mut().zip(&running) {
        stage.enabled = *runs;
    }
    remove_fallbacks(&mut amended, &mut lowering.problems);
    lowering.commands = registered.iter().map(|known| known.name).collect();
    for feature in features.iter_mut() {
        feature.amend(&mut amended, lowering);
    }
    let stages = || amended.iter().zip(running.iter().copied());
    let commands = || stages().filter(|(_, runs)| *runs).flat_map(|(stage, _)| &stage.commands);
    lowering.add_targets(pipeline, &running);
    // A uniform keeps its value into the next frame, so a draw before the first `SetUniform` sees the last one.
    for command in commands() {
        if let CommandKind::SetUniform { program, uniform, value, .. } = &command.kind {
            lowering.place = command.place.clone();
            lowering.set_uniform(program, uniform, *value);
        }
    }
    for (index, (stage, runs)) in stages().enumerate() {
        (lowering.stage, lowering.place) = (Some((index, stage.id.clone())), stage.place.clone());
        if !runs {
            for (input, output) in stage.bypass.iter() {
                lowering.bypass(input, output);
            }
            continue;
        }
        lowering.link = stage.link.as_ref().and_then(|link| lowering.material(link));
        for command in &stage.commands {
            lowering.place = command.place.clone();
            lowering.command(command).unwrap_or_else(|problem| lowering.report(problem));
            lowering.offer(command, features, registered);
        }
    }
    (lowering.stage, lowering.link) = (None, None);
    lowering.keep_opaque_color();
    lowering.present();
}

/// A command with `fallback="true"` gives way to one of its name that has no such attribute.
fn remove_fallbacks(stages: &mut [Stage], problems: &mut Diagnostics) {
    let (mut own, mut fallbacks) = (FxHashSet::default(), Vec::new());
    for command in stages.iter_mut().flat_map(|stage| &mut stage.commands) {
        let CommandKind::Custom { name, attributes } = &mut command.kind else { continue };
        let marks = attributes.extract_if(.., |attribute| attribute.name == "fallback");
        let is_fallback = marks.fold(false, |any, mark| any | mark.flag(false, problems));
        fallbacks.push(is_fallback);
        if !is_fallback {
            own.insert(name.clone());
        }
    }
    let mut fallbacks = fallbacks.into_iter();
    for stage in stages {
        stage.commands.retain(|command| match &command.kind {
            CommandKind::Custom { name, .. } => !(fallbacks.next() == Some(true) && own.contains(name)),
            _ => true,
        });
    }
}

impl Lowering<'_> {
    fn passes_conditions(&mut self, stage: &Stage) -> bool {
        self.place = stage.place.clone();
        let results = stage.when.iter().map(|condition| {
            let Ok(id) = self.frame.settings.find(&condition.key).map_err(|problem| self.report(problem)) else {
                return false;
            };
            let setting = self.frame.settings.setting(id).clone();
            let is_choice = |value: &str| setting.choices().iter().any(|word| word.eq_ignore_ascii_case(value));
            if let Some(value) =
                condition.values.iter().find(|value| !is_choice(value) && value.parse::<f64>().is_err())
            {
                let message =
                    format!("the setting {} is never \"{value}\"; it takes {}", setting.key(), setting.accepts());
                self.report(
                    Diagnostic::warning("bad-setting", message).suggest(value, setting.choices().iter().copied()),
                );
            }
            let passed = self.frame.settings.is_any(id, &condition.values);
            self.conditions_read.push((id, condition.values.clone(), passed));
            passed != condition.negated
        });
        results.filter(|passed| !passed).count() == 0
    }

    fn add_targets(&mut self, pipeline: &PipelineData, running: &[bool]) {
        let multisampled = self.frame.shaders.flag("MULTISAMPLING");
        let msaa = self.frame_flag(multisampled);
        // A target that an idle stage passes on to the output is drawn straight into it, unless a later one reads it.
        let mut outputs = FxHashSet::from_iter([""]);
        let (mut target, mut has_geometry) = ("", false);
        let mut read_later = FxHashSet::default();
        for (stage, runs) in pipeline.stages.iter().zip(running).rev() {
            if *runs {
                read_later.extend(stage.commands.iter().filter_map(|command| match &command.kind {
                    CommandKind::BindBuffer { source, .. } => Some(source.as_str()),
                    _ => None,
                }));
                continue;
            }
            outputs.extend(
                stage
                    .bypass
                    .iter()
                    .filter(|(input, output)| outputs.contains(output.as_str()) && !read_later.contains(input.as_str()))
                    .map(|(input, _)| input.as_str())
                    .next(),
            );
        }
        for command in
            pipeline.stages.iter().zip(running).filter(|(_, runs)| **runs).flat_map(|(stage, _)| &stage.commands)
        {
            match &command.kind {
                CommandKind::SwitchTarget(id) => target = id,
                CommandKind::DrawGeometry { .. } => has_geometry |= target.is_empty(),
                _ => {}
            }
        }
        self.add_output(msaa && has_geometry);
        let (borrowers, owners): (Vec<_>, Vec<_>) =
            pipeline.targets.iter().partition(|target| target.depth_from.is_some());
        for target in owners.into_iter().chain(borrowers) {
            self.add_target(target, msaa, outputs.contains(target.id.as_str()));
        }
    }

    /// From here on, `output` holds what `input` does: as the same storage where it can, and otherwise as a copy.
    fn bypass(&mut self, input: &str, output: &str) {
        let [Ok(from), Ok(to)] = [input, output].map(|target| self.find_buffer(target, BufferIndex::Color(0))) else {
            return;
        };
        let outline = |buffer: usize| (self.buffers[buffer].desc.size, self.buffers[buffer].desc.samples);
        if from == to {
        } else if outline(from) == outline(to) && to != self.targets[""].colors[0] {
            self.targets.entry(output.into()).or_default().colors[0] = from;
        } else {
            self.stretch(from, to, "bypass");
        }
    }

    fn command(&mut self, command: &Command) -> Result<(), Diagnostic> {
        match &command.kind {
            CommandKind::SwitchTarget(target) => {
                self.target.clone_from(target);
                self.bindings.clear();
            }
            CommandKind::UnbindBuffers => self.bindings.clear(),
            CommandKind::BindBuffer { sampler, source, buffer } => {
                self.bindings.retain(|(known, _)| known != sampler);
                let found = buffer.and_then(|buffer| self.find_buffer(source, buffer).ok());
                self.bindings.extend(found.map(|buffer| (sampler.clone(), buffer)));
            }
            CommandKind::ClearTarget { depth, colors, color, .. } => self.clear(*depth, *colors, *color),
            CommandKind::DrawGeometry { context, class, order, .. } if !context.is_empty() => {
                let mut pass = self.on_target(&format!("DrawGeometry {context}"));
                if pass.attachments().next().is_some() {
                    let mut desc = GeometryDesc::new(context).class(class.clone()).order(*order).flag("PIPELINE_DRAW");
                    desc.shares_order = *order == DrawOrder::BackToFront
                        && !pass.colors.is_empty()
                        && ["TRANSLUCENT", "TRANSPARENT"].contains(&context.as_str());
                    pass.sorted = desc.shares_order;
                    let geometry = self.geometry(&mut pass, desc);
                    self.add(pass, GeometryPass(geometry));
                }
            }
            CommandKind::DrawQuad { program, context, .. } => {
                if let Some(desc) = self.program(DrawDesc::quad().context(context), program) {
                    self.quad(desc);
                }
            }
            CommandKind::Dispatch { program, context, groups, .. } => {
                if !self.frame.gpu.capabilities().compute {
                    let problem =
                        Diagnostic::warning("no-compute", "this device has no compute shaders, so Dispatch is skipped");
                    return Err(
                        problem.help("give the stage when=\"tier!=low\" and a bypass, or another stage for tier=low")
                    );
                }
                let Some(desc) = self.program(DrawDesc::compute().context(context), program) else { return Ok(()) };
                let mut pass = PassDesc::compute(format!("Dispatch {}", program_name(&desc, self.frame)));
                pass.size = [BufferIndex::Color(0), BufferIndex::Depth]
                    .into_iter()
                    .find_map(|index| self.target_buffer(index))
                    .map(|desc| desc.size);
                let (size, draw) = (pass.size.unwrap_or_default(), self.draw(&mut pass, desc));
                self.add(pass, Dispatch { draw, groups: *groups, size });
            }
            CommandKind::SetUniform { program, uniform, value, .. } => self.set_uniform(program, uniform, *value),
            CommandKind::Custom { name, attributes } if name == "SetFlag" => {
                let attribute = |name: &str| attributes.iter().find(|attribute| attribute.name == name);
                let flag = attribute("name").ok_or_else(|| {
                    Diagnostic::warning("missing-attribute", "<SetFlag> has no name, so it is skipped")
                })?;
                let on = attribute("on").is_none_or(|on| on.flag(true, &mut self.problems));
                self.set_flag(flag.value.trim(), on);
            }
            _ => {}
        }
        Ok(())
    }

    /// Lets the features that registered a command lower it.
    fn offer(&mut self, command: &Command, features: &mut [Box<dyn Feature>], registered: &[Registered]) {
        let (name, attributes) = match &command.kind {
            CommandKind::Custom { name, attributes } => (name.as_str(), &attributes[..]),
            CommandKind::DrawGeometry { .. } => ("DrawGeometry", &[][..]),
            CommandKind::ForwardLightLoop { .. } => ("DoForwardLightLoop", &[][..]),
            CommandKind::DeferredLightLoop { .. } => ("DoDeferredLightLoop", &[][..]),
            _ => return,
        };
        let takers = || registered.iter().filter(|known| known.name == name);
        if takers().next().is_none() && name != "DrawGeometry" {
            let known = COMMAND_NAMES
                .iter()
                .copied()
                .chain(registered.iter().map(|known| known.name))
                .filter(|known| *known != name);
            let problem =
                Diagnostic::warning("unknown-command", format!("no feature has a command <{name}>, so it is skipped"));
            return self.report(problem.suggest(name, known));
        }
        let known = || takers().flat_map(|taker| taker.attributes.iter().copied());
        for attribute in attributes.iter().filter(|attribute| !known().any(|name| name == attribute.name)) {
            let problem =
                Diagnostic::warning("unknown-attribute", format!("<{name}> has no attribute \"{}\"", attribute.name));
            self.report(problem.at(attribute.place.clone()).suggest(&attribute.name, known()));
        }
        for taker in takers() {
            features[taker.feature].lower(command, self).unwrap_or_else(|problem| self.report(problem));
        }
    }

    fn clear(&mut self, depth: bool, colors: [bool; 4], color: [f32; 4]) {
        let mut pass = self.on_target("ClearTarget").declare(|builder| _ = builder.no_draw());
        let mut cleared = colors.into_iter();
        pass.colors.retain(|_| cleared.next() == Some(true));
        for (_, init) in pass.colors.iter_mut() {
            *init = Init::Clear(color);
        }
        pass.depth = pass.depth.filter(|_| depth).map(|(part, _)| (part, Init::Clear([0.0; 4])));
        if pass.attachments().next().is_some() {
            self.add(pass, Actions);
        }
    }

    fn program(&mut self, desc: DrawDesc, program: &Program) -> Option<DrawDesc> {
        match program {
            Program::Shader(path) => Some(desc.shader(path)),
            Program::Material(name) => Some(desc.material(self.material(name)?)),
        }
    }

    /// Covers the current target with a shader, as `DrawQuad` does: it attaches the depth buffer only if it must,
    /// and overwrites the target unless it blends, discards, masks channels or can fail a test.
    pub fn quad(&mut self, desc: DrawDesc) {
        let Some(variant) = self.variant(&desc) else { return };
        let (name, state) = (format!("DrawQuad {}", program_name(&desc, self.frame)), variant.state);
        let mut pass = if state.quad_uses_depth() { self.on_target(&name) } else { self.on_target_colors(&name) };
        let is_bound = |name: &str| variant.compiled.binding(name).is_some();
        let sampled = |part: stagelight_graph::TexturePart| {
            self.bindings.iter().any(|(name, buffer)| is_bound(name) && self.buffers[*buffer].texture == part.texture())
        };
        // Reading the depth buffer is cheaper than copying it to keep it attached.
        pass.depth = pass.depth.filter(|(part, _)| state.quad_uses_depth() || !sampled(*part));
        if !state.quad_can_fail() && !variant.compiled.discards {
            let whole = state.write_mask.is_none_or(|mask| mask.is_all());
            let written =
                pass.colors.iter_mut().enumerate().filter(|(slot, _)| {
                    whole && state.blend(*slot).is_none() && variant.compiled.outputs >> slot & 1 == 1
                });
            for (_, (_, init)) in written {
                *init = Init::Overwrite;
            }
            // A clear, since the stencil is not written.
            for (_, init) in pass.depth.iter_mut().filter(|_| state.depth_write == Some(true)) {
                *init = Init::Clear([0.0; 4]);
            }
        }
        if pass.attachments().next().is_some() {
            self.add_quad(pass, desc);
        }
    }

    fn set_uniform(&mut self, program: &Program, uniform: &str, value: [f32; 4]) {
        let (owner, declared): (&str, Vec<String>) = match program {
            Program::Material(name) => {
                let Some(material) = self.material(name).and_then(|id| self.frame.scene.material(id).ok()) else {
                    return;
                };
                (name, material.uniforms.iter().map(|(name, _)| name.clone()).collect())
            }
            Program::Shader(path) => {
                let Ok(module) = self.frame.shaders.sources.file(path).map_err(|problem| self.report(problem)) else {
                    return;
                };
                (path, module.parameters.clone())
            }
        };
        if !declared.iter().any(|name| name == uniform) {
            let problem = Diagnostic::warning(
                "unknown-uniform",
                format!("{owner} declares no uniform \"{uniform}\", so this sets nothing"),
            );
            return self.report(problem.suggest(uniform, declared.iter().map(String::as_str)));
        }
        self.uniforms.retain(|(known, name, _)| (known, name.as_str()) != (program, uniform));
        self.uniforms.push((program.clone(), uniform.into(), Vec4::from_array(value)));
    }
}

/// The context, or failing that the shader's file name.
fn program_name(desc: &DrawDesc, frame: &Frame) -> String {
    let shader = desc.shader.as_deref().or_else(|| frame.scene.material(desc.material?).ok()?.shader.as_deref());
    let file = shader.and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    if desc.context.is_empty() { file.into() } else { desc.context.clone() }
}

struct Dispatch {
    draw: Draw,
    groups: Option<[u32; 3]>,
    size: stagelight_graph::Size,
}

impl Pass for Dispatch {
    type Feature = ();

    fn plan(&mut self, _: &mut (), frame: &mut Frame) -> bool {
        self.draw.plan(frame)
    }

    fn prepare(&mut self, _: &mut (), frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn compute(&mut self, _: &mut (), frame: &mut Frame, pass: &mut wgpu::ComputePass<'_>, _: &PassInfo) {
        let [width, height] = self.size.resolve(frame.size);
        match self.groups {
            Some(groups) => self.draw.dispatch_groups(pass, groups),
            None => self.draw.dispatch(pass, [width, height, 1]),
        }
    }
}
