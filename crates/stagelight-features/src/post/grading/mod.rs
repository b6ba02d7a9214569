//! Brightness, and the grey of a death screen, in one pass.

use glam::Vec4;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{DrawDesc, Feature, Frame, Lowering, Registry, Setting, SettingId, SharedId};

/// The command `<ApplyGamma/>`, which draws the buffer bound as `source` through the settings `gamma` and `desaturate`.
/// Both may change in every frame: no material has a variant for them.
#[derive(Default)]
pub struct Gamma {
    settings: [SettingId; 2],
    uniform: SharedId,
}

impl Feature for Gamma {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "gamma");
        self.settings = [
            Setting::number("gamma", "1", 0.1..=10.0, "Brightens the middle tones above 1, and darkens them below."),
            Setting::number("desaturate", "0", 0.0..=1.0, "How far the world turns grey, as on a death screen."),
        ]
        .map(|setting| registry.setting(setting));
        self.uniform = registry.shared("gamma_curve");
        registry.command("ApplyGamma", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        lowering.quad(DrawDesc::quad().shader("shaders/stagelight/gamma.wesl"));
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let [gamma, desaturate] = self.settings.map(|id| frame.settings.number(id).unwrap_or(1.0));
        frame.write_uniform(self.uniform, &Vec4::new(gamma.recip(), desaturate, 0.0, 0.0));
    }
}
