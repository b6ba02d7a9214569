//! Temporal anti-aliasing and upscaling: each frame is drawn a little shifted, and added to a history at the size that
//! is shown.

use glam::{Vec2, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{BufferIndex, Command, CommandKind, Stage};
use stagelight_core::{DrawDesc, Feature, Frame, Lowering, Registry, SettingId, SharedId};
use stagelight_graph::{Init, Size, TextureDesc};

use crate::shadows::world_scale;

const COMMAND: &str = "TemporalAntialiasing";
/// Frames before the shifts repeat.
const PERIOD: u32 = 32;
/// The drawings that make a final picture, at full size and when upscaling.
const STILL_FRAMES: [u32; 2] = [16, 32];

/// The command `<TemporalAntialiasing/>`, which draws the buffer bound as `source`, or else the current target, to that
/// target.
#[derive(Default)]
pub struct TemporalAntialiasing {
    setting: SettingId,
    unit: SharedId,
}

fn halton(mut index: u32, base: u32) -> f32 {
    let (mut sum, mut place) = (0.0, 1.0);
    while index > 0 {
        place /= base as f32;
        sum += place * (index % base) as f32;
        index /= base;
    }
    sum
}

fn jitter(age: u32) -> Vec2 {
    Vec2::from([2, 3].map(|base| halton(age % PERIOD + 1, base))) - 0.5
}

impl Feature for TemporalAntialiasing {
    fn register(&mut self, registry: &mut Registry<'_>) {
        (self.setting, self.unit) = (registry.setting(super::setting()), registry.shared("taa_unit"));
        registry.command(COMMAND, &[]);
    }

    /// A pipeline that offers only other kinds of anti-aliasing is given the command after them.
    fn amend(&mut self, stages: &mut [Stage], lowering: &mut Lowering<'_>) {
        let is_own = |command: &Command| matches!(&command.kind, CommandKind::Custom { name, .. } if name == COMMAND);
        let has_command = |stage: &Stage| stage.commands.iter().any(is_own);
        let smooths =
            |stage: &Stage| stage.when.iter().any(|condition| condition.key.eq_ignore_ascii_case("antialias"));
        if lowering.setting(self.setting) == "taa"
            && !stages.iter().any(|stage| has_command(stage) || (stage.enabled && smooths(stage)))
            && let Some(last) = stages.iter().rposition(smooths)
        {
            let commands = [
                CommandKind::SwitchTarget(String::new()),
                CommandKind::Custom { name: COMMAND.into(), attributes: Vec::new() },
            ];
            if let Some(stage) = stages[last..].iter_mut().find(|stage| stage.enabled) {
                stage.commands.splice(0..0, commands.map(Command::new));
            } else if let Some(stage) = stages.iter_mut().rfind(|stage| stage.enabled) {
                stage.commands.extend(commands.map(Command::new));
            }
        }
        let jitters = stages.iter().any(|stage| stage.enabled && has_command(stage));
        lowering.set_flag("JITTERED", jitters);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let (reader, target) = (lowering.on_target(""), lowering.target_id().to_owned());
        let source = match lowering.sample_bound("source", &reader) {
            Some(bound) => bound,
            None => lowering.sample_target(&target, BufferIndex::Color(0), &reader)?,
        };
        let draw = DrawDesc::quad().texture("source", source);
        if !lowering.frame().gpu.capabilities().float_targets {
            lowering.quad(draw.shader("shaders/stagelight/fxaa.wesl"));
            return Ok(());
        }
        lowering.upscale();
        let size = lowering.target_buffer(BufferIndex::Color(0)).map(|desc| desc.size).unwrap_or_default();
        let desc = TextureDesc::new(wgpu::TextureFormat::Rgba16Float).size(size);
        let [colors, facts] = ["taa colors", "taa facts"].map(|name| lowering.ping_pong(name, desc));
        let pass = lowering.on_target("accumulate").without_depth().first_color_only().overwrites();
        let pass = pass.color(colors.current, Init::Overwrite).color(facts.current, Init::Overwrite);
        let draw = draw.texture("previous_colors", colors.previous).texture("previous_facts", facts.previous);
        lowering.add_quad(pass, draw.shader("shaders/stagelight/taa.wesl"));
        lowering.jitter(jitter);
        lowering.accumulate(STILL_FRAMES[usize::from(size != Size::default())]);
        Ok(())
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        if frame.settings.text(self.setting) == "taa" {
            frame.write_uniform(self.unit, &Vec4::splat(world_scale(frame)));
        }
    }
}
