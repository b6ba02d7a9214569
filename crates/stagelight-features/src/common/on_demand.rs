//! A command that costs nothing until the host asks for its effect.

use stagelight_core::{Flag, Frame, Lowering, Registry};

/// Whether an effect has been asked for. Once it has, its passes stay in the graph, so that one which comes and goes,
/// as an outline does, is compiled once.
#[derive(Clone, Copy, Debug, Default)]
pub struct OnDemand {
    command: &'static str,
    flag: Flag,
}

impl OnDemand {
    /// Registers the command.
    pub fn new(registry: &mut Registry<'_>, command: &'static str, attributes: &'static [&'static str]) -> Self {
        registry.command(command, attributes);
        Self { command, flag: registry.flag(&format!("USES_{command}")) }
    }

    /// In `begin_frame`: says whether the host is asking for `what`. It is told if its pipeline lacks the command.
    pub fn note(&self, frame: &mut Frame, what: &'static str, is_asked_for: bool) {
        if is_asked_for {
            frame.set_flag(self.flag, true);
            frame.needs_command(self.command, what);
        }
    }

    /// In `lower`: whether to declare its passes.
    pub fn is_wanted(&self, lowering: &mut Lowering<'_>) -> bool {
        lowering.in_use(self.flag)
    }
}
