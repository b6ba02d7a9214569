//! Colour grading: white balance and the mood's grade before the tone curve, and a look-up table, greying and
//! brightness after it.
//!
//! Tone mapping does all of it in its own pass. A pipeline whose tone mapping does not, or that has none, is given a
//! pass for what is in use.

mod cube;
mod lut;
mod white_balance;

use std::path::PathBuf;

use glam::Vec4;
use stagelight_assets::pipeline::{BufferIndex, Command, CommandKind, Program, Stage};
use stagelight_assets::{Diagnostic, Diagnostics};
use stagelight_core::{DrawDesc, Feature, Flag, Frame, Lowering, Registry, Setting, SettingId, SharedId};

use super::tone_mapping::{TONEMAP_SHADER, is_stock_tone_mapping};

const SHADER: &str = "shaders/stagelight/grading.wesl";
/// The commands that draw over the finished picture, and keep their colours.
const OVERLAYS: [&str; 3] = ["DrawDebug", "DrawIndicators", "DrawOverlays"];

/// White balance and the mood's grade, and the command `<ApplyGamma/>` for the settings `lut`, `desaturate` and `gamma`.
/// No material has a variant for any of them.
#[derive(Default)]
pub struct Grading {
    gamma: SettingId,
    desaturate: SettingId,
    white_balance: SettingId,
    white_tint: SettingId,
    lut: lut::Lut,
    uniform: SharedId,
    has_mood: Flag,
    /// Each is set from the first frame in which one of its settings is not at its default.
    balances: Flag,
    in_use: Flag,
    /// For the pipeline being lowered: whether an `ApplyGamma` with no source has to draw.
    needs_gamma_pass: bool,
}

/// A command that will run, and the target that is bound as `source` when it does.
struct Step<'a> {
    stage: usize,
    index: usize,
    kind: &'a CommandKind,
    source: Option<&'a str>,
}

impl Step<'_> {
    fn is(&self, wanted: &str) -> bool {
        matches!(self.kind, CommandKind::Custom { name, .. } if name == wanted)
    }

    fn tone_maps(&self) -> bool {
        matches!(self.kind, CommandKind::DrawQuad { program: Program::Shader(path), .. } if path == TONEMAP_SHADER)
    }
}

fn steps(stages: &[Stage]) -> Vec<Step<'_>> {
    let (mut steps, mut bound) = (Vec::new(), None);
    for (stage, Stage { commands, .. }) in stages.iter().enumerate().filter(|(_, stage)| stage.enabled) {
        for (index, Command { kind, .. }) in commands.iter().enumerate() {
            match kind {
                CommandKind::SwitchTarget(_) | CommandKind::UnbindBuffers => bound = None,
                CommandKind::BindBuffer { sampler, source, .. } if sampler == "source" => bound = Some(source.as_str()),
                _ => {}
            }
            steps.push(Step { stage, index, kind, source: bound });
        }
    }
    steps
}

/// Adds `GradeScene` before the first command that finishes the picture or draws over it, or else at the end.
fn add_scene_grade(stages: &mut [Stage]) {
    let steps = steps(stages);
    let Some(last) = steps.last() else { return };
    let finishes = |step: &Step<'_>| step.tone_maps() || step.is("ApplyGamma");
    let mut commands = vec![CommandKind::Custom { name: "GradeScene".into(), attributes: Vec::new() }];
    let mut place = (last.stage, last.index + 1);
    if let Some(at) = steps.iter().position(|step| finishes(step) || OVERLAYS.iter().any(|name| step.is(name))) {
        let mut next = &steps[at];
        // Its source is graded before the switch to its target, which then undoes this one.
        if let Some(source) = next.source.filter(|_| finishes(next))
            && let Some(switch) = steps[..at].iter().rfind(|step| matches!(step.kind, CommandKind::SwitchTarget(_)))
        {
            commands.insert(0, CommandKind::SwitchTarget(source.into()));
            next = switch;
        }
        place = (next.stage, next.index);
    }
    stages[place.0].commands.splice(place.1..place.1, commands.into_iter().map(Command::new));
}

impl Feature for Grading {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "grading");
        let about = "Brightens the middle tones above 1, and darkens them below.";
        self.gamma = registry.setting(Setting::number("gamma", "1", 0.1..=10.0, about));
        let about = "How far the world turns grey, as on a death screen.";
        self.desaturate = registry.setting(Setting::number("desaturate", "0", 0.0..=1.0, about));
        let about = "The colour temperature, in kelvin, of light that is shown as white.";
        self.white_balance = registry.setting(Setting::number("white_balance", "6500", 2000.0..=15000.0, about));
        let about = "How green that light is; below 0, how magenta.";
        self.white_tint = registry.setting(Setting::number("white_tint", "0", -1.0..=1.0, about));
        self.lut.register(registry);
        self.balances = registry.flag("WHITE_BALANCE");
        self.uniform = registry.shared("color_grade");
        (self.has_mood, self.in_use) = (registry.flag("MOOD"), registry.flag("DISPLAY_GRADE"));
        registry.command("ApplyGamma", &[]);
        registry.command("GradeScene", &[]);
    }

    fn amend(&mut self, stages: &mut [Stage], lowering: &mut Lowering<'_>) {
        let steps = steps(stages);
        let grades = steps.iter().any(Step::tone_maps) && is_stock_tone_mapping(lowering);
        let mut gammas = steps.iter().filter(|step| step.is("ApplyGamma")).peekable();
        let is_implied = gammas.peek().is_some() && gammas.all(|step| step.source.is_none());
        lowering.set_flag("TONEMAP_APPLIES_GAMMA", is_implied);
        self.needs_gamma_pass = is_implied && !grades;

        if !grades && (lowering.frame_flag(self.has_mood) || lowering.frame_flag(self.balances)) {
            add_scene_grade(stages);
        }
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let (draw, pass) = (DrawDesc::quad().shader(SHADER), lowering.on_target(""));
        let context = match &command.kind {
            CommandKind::Custom { name, .. } if name == "GradeScene" => "SCENE_GRADE",
            _ if lowering.sample_bound("source", &pass).is_some() => {
                lowering.quad(draw.context("GAMMA"));
                return Ok(());
            }
            _ if self.needs_gamma_pass && lowering.frame_flag(self.in_use) => "GAMMA",
            _ => return Ok(()),
        };
        let target = lowering.target_id().to_owned();
        let picture = lowering.sample_target(&target, BufferIndex::Color(0), &pass)?;
        lowering.quad(draw.context(context).texture("source", picture));
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let gamma = frame.settings.number(self.gamma).unwrap_or(1.0);
        let desaturate = frame.settings.number(self.desaturate).unwrap_or(0.0);
        let kelvin = frame.settings.number(self.white_balance).unwrap_or(white_balance::NEUTRAL_KELVIN);
        let tint = frame.settings.number(self.white_tint).unwrap_or(0.0);
        let [red, green, blue] =
            white_balance::matrix(kelvin, tint).to_cols_array_2d().map(|[x, y, z]| Vec4::new(x, y, z, 0.0));
        frame.write_uniform(self.uniform, &[red, green, blue, Vec4::new(gamma.recip(), desaturate, 0.0, 0.0)]);
        self.lut.update(frame);
        if kelvin != white_balance::NEUTRAL_KELVIN || tint != 0.0 {
            frame.set_flag(self.balances, true);
        }
        if gamma != 1.0 || desaturate != 0.0 || self.lut.table.is_some() {
            frame.set_flag(self.in_use, true);
        }
    }

    fn forget_gpu(&mut self) {
        self.lut.uploaded = false;
    }

    fn files(&self) -> Vec<PathBuf> {
        self.lut.file.paths()
    }

    fn reload(&mut self, changed: &[PathBuf], frame: &mut Frame) -> Result<(), Diagnostics> {
        if self.lut.file.is_among(changed) {
            self.lut.read(frame)?;
        }
        Ok(())
    }
}
