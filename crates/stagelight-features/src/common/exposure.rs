//! The settings that say how light becomes a colour on the display, and the factors that shaders take from them.

use stagelight_core::{Registry, Setting, SharedId};

use super::color::parse_color;

/// The setting `exposure`.
pub fn exposure_setting() -> Setting {
    let about = "Multiplies the light. fit is 1 unless the scene's lights are too bright; auto follows the picture.";
    Setting::words("exposure", &["fit", "auto"], about).or_number(0.0..=1e9)
}

/// The setting `background`.
pub fn background_setting() -> Setting {
    let about = "An sRGB colour that replaces the sky of a stock pipeline.";
    Setting::words("background", &["sky"], about).or_text("RRGGBB or RRGGBBAA", |text| parse_color(text).is_some())
}

/// Registers the shader module `stagelight::exposure`, and returns its uniform.
pub fn register_pre_exposure(registry: &mut Registry<'_>) -> SharedId {
    shaders!(registry, "exposure");
    registry.shared("pre_exposure")
}

/// The factors of that module, as the frame's blackboard has them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PreExposure {
    /// Multiplies the sun, the lamps and the light from all round.
    pub light: f32,
    /// Multiplies what surfaces emit.
    pub emission: f32,
}

impl Default for PreExposure {
    fn default() -> Self {
        Self { light: 1.0, emission: 1.0 }
    }
}
