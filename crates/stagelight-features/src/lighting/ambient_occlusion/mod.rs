//! Ground-truth ambient occlusion (Jimenez et al., "Practical Real-Time Strategies for Accurate Indirect Occlusion").

use glam::Vec4;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    DrawDesc, Feature, Frame, Hook, Lowering, PassDesc, Registry, Setting, SettingId, SharedId, Topic,
};
use stagelight_graph::{Init, TextureDesc};

use crate::common::attributes::number;
use crate::shadows::world_scale;

const SHADER: &str = "shaders/stagelight/horizons.wesl";
const IN_USE: &str = "HAS_SCREEN_OCCLUSION";
/// Metres at life size.
const USUAL_RADIUS: f32 = 1.2;

/// The command `<AmbientOcclusion/>`, after which opaque surfaces lose the ambient light that their neighbours hide.
#[derive(Default)]
pub struct AmbientOcclusion {
    enabled: SettingId,
    radius: SettingId,
    uniform: SharedId,
}

impl Feature for AmbientOcclusion {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "ambient_occlusion", "horizons");
        crate::common::register_shaders(registry);
        let about = "Whether corners and gaps get less ambient light.";
        self.enabled =
            registry.setting(Setting::words("ambient_occlusion", &["on", "off"], about).presets(["off", "on", "on"]));
        let about = "Metres within which one surface occludes another; auto is 1.2 at life size.";
        self.radius = registry.setting(Setting::words("occlusion_radius", &["auto"], about).or_number(1e-6..=1e6));
        self.uniform = registry.shared("occlusion_reach");
        registry.shared("screen_occlusion");
        // After the probes, and before reflections of the frame, which are occluded already.
        let when = "HAS_SCREEN_OCCLUSION && !ALPHA_BLEND && !VERTEX_LIT";
        registry.hook(Hook::Ambient, 20, when, "stagelight::ambient_occlusion::occlude");
        registry.command("AmbientOcclusion", &["scale"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let scale = number(command, lowering, "scale", 0.5, 0.25..=1.0);
        let has_floats = lowering.frame().gpu.capabilities().float_targets;
        if lowering.setting(self.enabled) == "off" || !has_floats || lowering.has_flag(IN_USE) {
            return Ok(());
        }
        let desc = TextureDesc::new(wgpu::TextureFormat::Rg16Float).scale(scale);
        let [noisy, smooth] = ["noisy occlusion", "occlusion"].map(|name| lowering.texture(name, desc));
        let draw = |context| DrawDesc::quad().shader(SHADER).context(context);
        lowering.add_quad(PassDesc::new("horizons").color(noisy, Init::Overwrite), draw("HORIZONS"));
        lowering.add_quad(PassDesc::new("blur").color(smooth, Init::Overwrite), draw("BLUR").texture("noisy", noisy));
        lowering.explain(
            smooth,
            Topic::IndirectLight,
            "Ambient occlusion: how much of the sky and the bounce light each pixel sees.",
        );
        lowering.publish("screen_occlusion", smooth);
        lowering.set_flag(IN_USE, true);
        Ok(())
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        if frame.settings.is_on(self.enabled) {
            let radius = frame.settings.number(self.radius).unwrap_or_else(|| USUAL_RADIUS * world_scale(frame));
            frame.write_uniform(self.uniform, &Vec4::new(radius, 0.0, 0.0, 0.0));
        }
    }
}
