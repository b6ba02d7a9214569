//! Tells the host when it has asked a feature for something that no pipeline in use has the command to draw.

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{CommandKind, PipelineData};

use crate::Frame;

#[derive(Default)]
pub(crate) struct CommandNeeds {
    /// This frame's: each command, and what needs it.
    unmet: Vec<(&'static str, &'static str)>,
    /// The commands that the host has been told of.
    reported: Vec<&'static str>,
}

impl Frame {
    /// Says, in `begin_frame`, that the host has asked for `what`, which only this command draws. If the pipelines of
    /// the frame's views all lack it, the host is told once. A stage that is switched off counts as having it.
    pub fn needs_command(&mut self, command: &'static str, what: &'static str) {
        if !self.commands.reported.contains(&command) {
            self.commands.unmet.push((command, what));
        }
    }

    pub(crate) fn forget_needs(&mut self) {
        self.commands.unmet.clear();
    }

    pub(crate) fn meet_needs(&mut self, pipeline: &PipelineData) {
        let commands = || pipeline.stages.iter().flat_map(|stage| &stage.commands);
        self.commands.unmet.retain(|(needed, _)| {
            !commands().any(|command| matches!(&command.kind, CommandKind::Custom { name, .. } if name == needed))
        });
    }

    pub(crate) fn report_needs(&mut self) {
        while let Some((command, what)) = self.commands.unmet.pop() {
            let message = format!("the pipeline has no <{command}/>, which it needs for {what}");
            let help = format!("add <{command}/> to a stage; stagelight/forward.pipeline.xml shows where it goes");
            self.report(Diagnostic::warning("missing-command", message).help(help));
            self.commands.reported.push(command);
        }
    }
}
