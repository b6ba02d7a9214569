//! Exponential height fog, from settings or from the mood, and the shafts of light in it.

mod volume;

use glam::Vec4;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    Feature, Flag, Frame, Hook, Lowering, OpenType, OtherFeatures, Registry, Setting, SettingId, SharedId,
};

use crate::common::color::parse_color;
use crate::common::daylight::Day;
use crate::common::exposure::background_setting;
use crate::common::hook_points::UNLIT_COLOR;

/// Metres over which haze thins to 37%.
const HAZE_HEIGHT: f32 = 1200.0;

/// Fog on surfaces, decals, particles and the sky: that of the settings `fog`, `fog_height`, `fog_start` and `fog_color`, or
/// else the mood's, or else the daylight's haze. Add it after the feature that has the mood.
#[derive(Default)]
pub struct Fog {
    density: SettingId,
    height: SettingId,
    start: SettingId,
    color: SettingId,
    background: SettingId,
    uniform: SharedId,
    in_use: Flag,
    has_color: Flag,
    has_volume: Flag,
    volume: volume::FogVolume,
}

impl Feature for Fog {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "height_fog", "fog_volume");
        self.volume.register(registry);
        let about = "The share of light that a metre of fog takes, up to y = 0; mood leaves the fog to the mood.";
        self.density = registry.setting(Setting::words("fog", &["mood", "off"], about).or_number(0.0..=100.0));
        let about = "Metres of height over which that fog thins to 37%.";
        self.height = registry.setting(Setting::number("fog_height", "100", 0.01..=1e9, about));
        let about = "Metres from the camera at which that fog starts.";
        self.start = registry.setting(Setting::number("fog_start", "0", 0.0..=1e9, about));
        let color = Setting::words("fog_color", &["sky"], "That fog's sRGB colour; sky is the horizon's.");
        self.color = registry.setting(color.or_text("RRGGBB", |text| parse_color(text).is_some()));
        self.background = registry.setting(background_setting());
        self.uniform = registry.shared("height_fog");
        (self.in_use, self.has_color) = (registry.flag("HEIGHT_FOG"), registry.flag("HEIGHT_FOG_COLOR"));
        self.has_volume = registry.flag("THICK_FOG");
        registry.extend(OpenType::Varyings, "HEIGHT_FOG && VERTEX_LIT", "vertex_fog: vec4f");
        registry.hook(Hook::Varyings, 0, "HEIGHT_FOG && VERTEX_LIT", "stagelight::height_fog::fog_vertex");
        registry.hook_point(&UNLIT_COLOR);
        registry.hook(Hook::Custom(&UNLIT_COLOR), 50, "HEIGHT_FOG", "stagelight::height_fog::fog_unlit");
        registry.hook(Hook::Color, 50, "HEIGHT_FOG", "stagelight::height_fog::fog_surface");
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if lowering.in_use(self.has_volume) {
            self.volume.lower(lowering);
        }
        Ok(())
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        self.volume.describe(frame);
    }

    #[cfg_attr(not(feature = "mobile"), allow(unused_variables))]
    fn use_others(&mut self, others: &mut OtherFeatures<'_>, frame: &mut Frame) {
        let settings = &frame.settings;
        let number = |id| settings.number(id).unwrap_or_default();
        let own = settings.number(self.density).map(|density| [density, number(self.height), number(self.start)]);
        let color = own.and(parse_color(settings.text(self.color)).or(parse_color(settings.text(self.background))));
        #[cfg(feature = "mobile")]
        let own = own.or_else(|| {
            let mood = others.get::<super::moods::Ambience>()?.current().filter(|_| settings.is_on(self.density))?;
            Some([mood.fog_density, mood.fog_height, mood.fog_start])
        });
        self.volume.density = own.map(|[density, ..]| density);
        // The haze is too thin for shafts, and gives way to any thicker fog.
        let haze =
            Day::of(frame).filter(|_| settings.text(self.density) != "off").map(|day| [day.haze, HAZE_HEIGHT, 0.0]);
        let own = own.into_iter().chain(haze).max_by(|a, b| a[0].total_cmp(&b[0]));
        frame.set_flag(self.in_use, own.is_some());
        frame.set_flag(self.has_volume, self.volume.density.is_some());
        frame.set_flag(self.has_color, color.is_some());
        if let Some([density, height, start]) = own {
            let shape = Vec4::new(density, height.max(1e-3).recip(), start, 0.0);
            frame.write_uniform(self.uniform, &[color.unwrap_or_default(), shape]);
        }
    }
}
