//! The checks that need the whole pipeline, whether a file or the builder made it.

use rustc_hash::FxHashMap;

use super::vocabulary::MOST_COLOR_BUFFERS;
use super::{BufferIndex, Command, CommandKind, PipelineData, Stage, Target};
use crate::{Diagnostic, Diagnostics, Place};

impl PipelineData {
    /// Reports each target that cannot be made, and each use of a target or buffer that is not declared.
    #[doc(hidden)]
    pub fn validate(&self, problems: &mut Diagnostics) {
        let mut validator = Validator { pipeline: self, targets: FxHashMap::default(), suggestions: 0, problems };
        for target in &self.targets {
            if validator.targets.insert(&target.id, target).is_some() {
                let problem =
                    Diagnostic::error("repeated-target", format!("target \"{}\" is declared twice", target.id));
                validator.problems.push(problem.at(target.place.clone()));
            }
        }
        for target in &self.targets {
            validator.check_target(target);
        }
        for stage in &self.stages {
            validator.check_stage(stage);
        }
    }
}

struct Validator<'a> {
    pipeline: &'a PipelineData,
    targets: FxHashMap<&'a str, &'a Target>,
    /// Each suggestion looks at every target, so those that would never be shown are not made.
    suggestions: usize,
    problems: &'a mut Diagnostics,
}

impl<'a> Validator<'a> {
    fn find(&mut self, id: &str, place: &Place) -> Option<&'a Target> {
        let found = self.targets.get(id).copied();
        if found.is_none() {
            let mut problem = Diagnostic::error("unknown-target", format!("no render target is called \"{id}\""))
                .at(place.clone())
                .help("declare it with a <RenderTarget> in <Setup>");
            if self.suggestions < Diagnostics::MOST_OF_A_KIND {
                self.suggestions += 1;
                problem = problem.suggest(id, self.pipeline.targets.iter().take(1000).map(|target| &*target.id));
            }
            self.problems.push(problem);
        }
        found
    }

    fn check_target(&mut self, target: &Target) {
        let lender = target.depth_from.as_ref().and_then(|id| self.find(id, &target.place));
        let faults = [
            (target.id.is_empty(), "has no id", "give it one: the empty name is the camera's output"),
            (target.colors.is_empty() && !target.depth, "has no buffers", "give it a colour or depth buffer"),
            (target.colors.len() > MOST_COLOR_BUFFERS, "has more than 4 colour buffers", "use a second target"),
            (!(target.scale > 0.0 && target.scale.is_finite()), "has no size", "give it a scale above 0, such as 0.5"),
            (
                lender.is_some_and(|lender| !lender.depth || lender.depth_from.is_some()),
                "takes its depth from a target with no depth buffer of its own",
                "name a target that has depthBuf=\"true\" and no depthFrom",
            ),
            (
                lender.is_some_and(|lender| (lender.size, lender.scale) != (target.size, target.scale)),
                "takes its depth from a target of another size",
                "give both the same width, height and scale",
            ),
            (
                lender.is_some_and(|lender| target.stencil && !lender.stencil),
                "asks for a stencil, but takes its depth from a target that has none",
                "add stencilBuf=\"true\" to that target",
            ),
        ];
        for (_, fault, help) in faults.into_iter().filter(|(found, ..)| *found) {
            let problem = Diagnostic::error("bad-target", format!("target \"{}\" {fault}", target.id));
            self.problems.push(problem.at(target.place.clone()).help(help));
        }
    }

    fn check_stage(&mut self, stage: &Stage) {
        if let Some((input, output)) = &stage.bypass {
            for id in [input, output].into_iter().filter(|id| !id.is_empty()) {
                self.find(id, &stage.place);
            }
            if input.is_empty() || input == output {
                let problem = Diagnostic::error("bad-bypass", "a bypass leads from a declared target to another one");
                self.problems
                    .push(problem.at(stage.place.clone()).help("write the stage's input, \":\", and its output"));
            }
        }
        for command in stage.commands.iter() {
            self.check_command(command);
        }
    }

    fn check_command(&mut self, command: &Command) {
        match &command.kind {
            CommandKind::SwitchTarget(id) if !id.is_empty() => drop(self.find(id, &command.place)),
            CommandKind::BindBuffer { source, buffer, .. } if !source.is_empty() => {
                let Some(target) = self.find(source, &command.place) else { return };
                let lacking = match buffer {
                    Some(BufferIndex::Color(index)) if *index >= target.colors.len() => {
                        format!("colour buffer {index}")
                    }
                    Some(BufferIndex::Depth) if !target.depth => "depth buffer".into(),
                    _ => return,
                };
                let message = format!("target \"{source}\" has no {lacking}, so no texture is bound");
                let problem = Diagnostic::warning("missing-buffer", message).at(command.place.clone());
                self.problems.push(problem.help(format!("its buffers are declared at {}", target.place)));
            }
            _ => {}
        }
    }
}
