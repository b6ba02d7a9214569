//! The sizes of lights, which make shadows soft far from their casters and hard at contact.

use glam::Vec4;
use stagelight_core::{Frame, Lowering, Registry, Setting, SettingId, SharedId};
use stagelight_graph::TextureRef;

use super::world_scale;

#[derive(Clone, Copy, Default)]
pub(crate) struct Softness {
    enabled: SettingId,
    sun: SettingId,
    lamps: SettingId,
    uniform: SharedId,
}

impl Softness {
    pub fn register(registry: &mut Registry<'_>) -> Self {
        shaders!(registry, "soft_shadows");
        for name in ["sun_shadow_depths", "light_atlas_depths"] {
            registry.shared(name);
        }
        let about = "Whether shadows soften with distance from their casters.";
        let enabled =
            registry.setting(Setting::words("soft_shadows", &["on", "off"], about).presets(["off", "off", "on"]));
        let sun = registry.setting(Setting::number(
            "sun_size",
            "0.53",
            0.0..=10.0,
            "Degrees across the sun, for soft shadows.",
        ));
        let about = "Metres across a lamp, for soft shadows; auto is 0.1 at life size.";
        let lamps = registry.setting(Setting::words("lamp_size", &["auto"], about).or_number(0.0..=1e6));
        Self { enabled, sun, lamps, uniform: registry.shared("light_sizes") }
    }

    pub fn is_on(self, frame: &Frame) -> bool {
        frame.settings.is_on(self.enabled) && !frame.scene.gamma_space()
    }

    /// Gives the view's shaders the sizes.
    pub fn describe(self, frame: &mut Frame) {
        if self.is_on(frame) {
            let sun = (frame.settings.number(self.sun).unwrap_or_default() / 2.0).to_radians().tan();
            let lamps = frame.settings.number(self.lamps).unwrap_or_else(|| 0.1 * world_scale(frame)) / 2.0;
            frame.write_uniform(self.uniform, &Vec4::new(sun, lamps, 0.0, 0.0));
        }
    }

    /// Offers a map under a second name, by which shaders search it for blockers: GL cannot both compare and read
    /// through one binding.
    pub fn publish_depths(lowering: &mut Lowering<'_>, name: &str, map: TextureRef) {
        let setting = lowering.frame().settings.find("soft_shadows");
        if setting.is_ok_and(|id| lowering.setting(id) == "on") && !lowering.frame().scene.gamma_space() {
            lowering.publish(name, map);
            lowering.set_flag(&format!("HAS_{}", name.to_uppercase()), true);
        }
    }
}
