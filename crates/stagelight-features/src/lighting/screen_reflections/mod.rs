//! Screen-space reflections: rays are marched through the depth buffer, and take their colour from the last frame.

use glam::Vec4;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    DrawDesc, Feature, Flag, Frame, FrameResource, Hook, Lowering, PassDesc, Registry, Setting, SettingId, SharedId,
    Topic,
};
use stagelight_graph::{Init, TextureDesc};

use crate::common::attributes::number;
use crate::common::gloss::LeastRoughness;
use crate::shadows::world_scale;

const SHADER: &str = "shaders/stagelight/reflection_rays.wesl";
const IN_USE: &str = "HAS_SCREEN_REFLECTIONS";
/// The shaders have it too.
const ROUGHEST: f32 = 0.6;

/// The command `<ScreenReflections/>`, after which opaque surfaces reflect what is on screen, over the probes and the sky.
#[derive(Default)]
pub struct ScreenReflections {
    enabled: SettingId,
    uniform: SharedId,
    roughness: LeastRoughness,
    has_gloss: Flag,
}

impl Feature for ScreenReflections {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "screen_reflections", "reflection_rays");
        crate::common::register_shaders(registry);
        let about = "Whether glossy surfaces reflect what is on screen.";
        self.enabled =
            registry.setting(Setting::words("screen_reflections", &["on", "off"], about).presets(["off", "off", "on"]));
        (self.uniform, self.has_gloss) = (registry.shared("reflection_unit"), registry.flag("HAS_GLOSS"));
        registry.shared("screen_reflections");
        let when = "HAS_SCREEN_REFLECTIONS && !ALPHA_BLEND && !VERTEX_LIT";
        registry.hook(Hook::Ambient, 90, when, "stagelight::screen_reflections::reflect_screen");
        registry.command("ScreenReflections", &["scale"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let scale = number(command, lowering, "scale", 0.5, 0.25..=1.0);
        let has_floats = lowering.frame().gpu.capabilities().float_targets;
        if lowering.setting(self.enabled) == "off"
            || !has_floats
            || !lowering.in_use(self.has_gloss)
            || lowering.has_flag(IN_USE)
        {
            return Ok(());
        }
        let desc = TextureDesc::new(wgpu::TextureFormat::Rgba16Float).scale(scale);
        let [noisy, guide] = ["noisy reflections", "reflecting surfaces"].map(|name| lowering.texture(name, desc));
        let smooth = lowering.texture("screen reflections", desc.layers(2));
        let spreads = lowering.texture("spreads", TextureDesc::new(wgpu::TextureFormat::R8Unorm).scale(scale));
        let draw = |context| DrawDesc::quad().shader(SHADER).context(context);
        let pass = PassDesc::new("march")
            .color(noisy, Init::Overwrite)
            .color(guide, Init::Overwrite)
            .color(spreads, Init::Overwrite);
        // First, since it brings the depth along.
        lowering.frame_resource(FrameResource::Normals, &pass);
        lowering.add_quad(pass, draw("MARCH"));
        let pass =
            PassDesc::new("blur").color(smooth.layer(0), Init::Overwrite).color(smooth.layer(1), Init::Overwrite);
        lowering
            .add_quad(pass, draw("BLUR").texture("noisy", noisy).texture("guides", guide).texture("spreads", spreads));
        lowering.explain(
            smooth,
            Topic::IndirectLight,
            "Screen-space reflections, taken from the last frame's picture.",
        );
        lowering.publish("screen_reflections", smooth);
        lowering.set_flag(IN_USE, true);
        lowering.accumulate(3);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let has_gloss = self.roughness.update(frame) < ROUGHEST;
        frame.ask_flag(self.has_gloss, has_gloss);
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        if frame.settings.is_on(self.enabled) {
            frame.write_uniform(self.uniform, &Vec4::splat(world_scale(frame)));
        }
    }
}
