//! Exposure, tone mapping and anti-aliasing: the end of every stock frame.

use glam::{Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{Command, Stage};
use stagelight_core::{Feature, Frame, Lowering, OtherFeatures, Registry, Setting, SettingId, SharedId};

use super::antialiasing;
use super::exposure::Exposure;
use crate::common::color::parse_color;
use crate::common::exposure::background_setting;

pub(super) const TONEMAP_SHADER: &str = "shaders/stagelight/tonemap.wesl";

/// Whether that shader grades, and resolves clamped samples. A user's own file at its path may do neither.
pub(super) fn is_stock_tone_mapping(lowering: &mut Lowering<'_>) -> bool {
    lowering.has_context(TONEMAP_SHADER, "GRADED")
}

/// The include `stagelight/post.xml` with its shaders, and the settings `exposure`, `tonemap` and `antialias`.
#[derive(Default)]
pub struct Post {
    exposure: Exposure,
    background: SettingId,
    uniform: SharedId,
}

impl Post {
    /// What `exposure=fit` multiplied the scene's lights by in the last frame: 1, or less if they are too bright.
    pub fn fitted_exposure(&self) -> f32 {
        self.exposure.fitted()
    }
}

impl Feature for Post {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "tonemap", "tone_curves");
        registry.file("stagelight/post.xml", include_bytes!("../post.xml").as_slice());
        let curves = &["shoulder", "neutral", "agx", "aces", "none"];
        registry.setting(Setting::words("tonemap", curves, "How bright light is fitted to the display."));
        antialiasing::register(registry);
        self.exposure.register(registry);
        self.background = registry.setting(background_setting());
        self.uniform = registry.shared("grading");
    }

    fn amend(&mut self, stages: &mut [Stage], _: &mut Lowering<'_>) {
        Exposure::adapt_once(stages);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        antialiasing::clamp_samples(lowering);
        Ok(())
    }

    fn use_others(&mut self, others: &mut OtherFeatures<'_>, frame: &mut Frame) {
        let remaining = self.exposure.update(others, frame);
        let background = parse_color(frame.settings.text(self.background)).map_or(Vec3::ZERO, Vec4::truncate);
        frame.write_uniform(self.uniform, &background.extend(remaining));
    }
}
