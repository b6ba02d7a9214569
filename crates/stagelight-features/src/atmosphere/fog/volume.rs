//! The light that fog scatters from the sun and from lamps, in froxels: cells of the camera's frustum (Wronski,
//! "Volumetric Fog"). The slices lie side by side in a flat texture, which any device can draw to.

use glam::Vec4;
use stagelight_core::{DrawDesc, Frame, Lowering, PassDesc, Registry, Setting, SettingId, SharedId, Topic};
use stagelight_graph::{Init, Size, TextureDesc};

use crate::shadows::world_scale;

const SHADER: &str = "shaders/stagelight/fog_volume.wesl";
const IN_USE: &str = "HAS_FOG_LIGHT";
/// Eight slices by six, of 128 by 72 froxels. The shaders have it too.
const SIZE: Size = Size::Fixed(1024, 432);

#[derive(Default)]
pub(super) struct FogVolume {
    /// `None` with no fog.
    pub density: Option<f32>,
    enabled: SettingId,
    uniform: SharedId,
}

impl FogVolume {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        let about = "Whether the sun and lamps light the fog, with shafts where they are shadowed.";
        self.enabled =
            registry.setting(Setting::words("volumetric_fog", &["on", "off"], about).presets(["off", "off", "on"]));
        self.uniform = registry.shared("fog_reach");
        registry.shared("fog_light");
        registry.command("FogVolume", &[]);
    }

    pub fn lower(&self, lowering: &mut Lowering<'_>) {
        let has_floats = lowering.frame().gpu.capabilities().float_targets;
        if lowering.setting(self.enabled) == "off" || !has_floats || lowering.has_flag(IN_USE) {
            return;
        }
        let desc = TextureDesc::new(wgpu::TextureFormat::Rgba16Float).size(SIZE);
        let [scattered, rows, whole] =
            ["scattered light", "summed rows", "fog light"].map(|name| lowering.texture(name, desc));
        // As a draw of vertices, so that lights are kept wherever they shine in the frustum.
        let mut scatter =
            DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, []).shader(SHADER).context("SCATTER");
        for flag in ["IN_AIR", "WITHOUT_SUN", "RECEIVES_SHADOWS"] {
            scatter = scatter.flag(flag);
        }
        scatter = scatter.without_flag("HAS_SUN_SHADOW_DEPTHS").without_flag("HAS_LIGHT_ATLAS_DEPTHS");
        lowering.add_quad(PassDesc::new("scatter").color(scattered, Init::Overwrite), scatter);
        for (context, from, to) in [("SUM_ROW", scattered, rows), ("SUM_ROWS", rows, whole)] {
            let draw = DrawDesc::quad().shader(SHADER).context(context).texture("froxels", from);
            lowering.add_quad(PassDesc::new("integrate").color(to, Init::Overwrite), draw);
        }
        lowering.explain(
            whole,
            Topic::IndirectLight,
            "The light that fog scatters toward the camera, in slices by distance.",
        );
        lowering.publish("fog_light", whole);
        lowering.set_flag(IN_USE, true);
    }

    pub fn describe(&self, frame: &mut Frame) {
        if let Some(density) = self.density.filter(|_| frame.settings.is_on(self.enabled)) {
            let scale = world_scale(frame);
            frame.write_uniform(self.uniform, &Vec4::splat((3.0 / density).clamp(8.0 * scale, 96.0 * scale)));
        }
    }
}
