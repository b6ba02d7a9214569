//! Exposure, tone mapping and FXAA. Both passes are plain `DrawQuad`s; this gives them their settings.

use glam::{Vec3, Vec4};
use stagelight_core::{Feature, Frame, Registry, Setting, SettingId, SharedId};

use crate::common::color::parse_color;

pub(crate) fn exposure_setting() -> Setting {
    let about = "Multiplies the light before tone mapping. auto follows the picture, in a pipeline that measures it.";
    Setting::words("exposure", &["auto"], about).or_number(0.0..=1e9).default("1")
}

pub(crate) fn background_setting() -> Setting {
    let about = "An sRGB colour that replaces the sky of a stock pipeline.";
    Setting::words("background", &["sky"], about).or_text("RRGGBB or RRGGBBAA", |text| parse_color(text).is_some())
}

/// The shaders `stagelight/tonemap.wesl` and `stagelight/fxaa.wesl`, and the settings `tonemap`, `exposure` and
/// `antialias`.
#[derive(Default)]
pub struct Post {
    exposure: SettingId,
    background: SettingId,
    grading: SharedId,
    /// The settings' revision, and the uniform made from it.
    made: (u64, Vec4),
}

impl Feature for Post {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "tonemap", "tone_curves", "fxaa");
        registry.setting(Setting::words(
            "tonemap",
            &["neutral", "aces", "none"],
            "How bright light is fitted to the display.",
        ));
        registry.setting(Setting::words("antialias", &["fxaa", "msaa", "off"], "How edges are smoothed."));
        registry.imply("ANTIALIAS_MSAA", "MULTISAMPLING");
        self.exposure = registry.setting(exposure_setting());
        self.background = registry.setting(background_setting());
        self.grading = registry.shared("grading");
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        if self.made.0 != frame.settings.revision() {
            let background = parse_color(frame.settings.text(self.background)).map_or(Vec3::ZERO, Vec4::truncate);
            self.made =
                (frame.settings.revision(), background.extend(frame.settings.number(self.exposure).unwrap_or(1.0)));
        }
        frame.write_uniform(self.grading, &self.made.1);
    }
}
