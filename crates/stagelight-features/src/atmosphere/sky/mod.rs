//! What is seen where nothing has been drawn.

use glam::Vec4;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{DrawDesc, Feature, Flag, Frame, Lowering, Registry, SettingId, SharedId};

use crate::common::color::parse_color;
use crate::common::exposure::background_setting;

/// The command `<DrawSky/>`. It shows the colour of the setting `background`, or else the mood's sky, or else the
/// environment.
#[derive(Default)]
pub struct Sky {
    background: SettingId,
    color: SharedId,
    is_plain: Flag,
}

impl Feature for Sky {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "sky");
        self.background = registry.setting(background_setting());
        self.color = registry.shared("sky_background");
        self.is_plain = registry.flag("PLAIN_BACKGROUND");
        registry.command("DrawSky", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        lowering.quad(DrawDesc::quad().shader("shaders/stagelight/sky.wesl"));
        Ok(())
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        let color =
            if frame.is_overlaid() { Some(Vec4::ZERO) } else { parse_color(frame.settings.text(self.background)) };
        frame.write_uniform(self.color, &color.unwrap_or_default());
        frame.set_flag(self.is_plain, color.is_some());
    }
}
