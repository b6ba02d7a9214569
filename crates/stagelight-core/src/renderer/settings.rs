//! The settings that every renderer has, and how any setting reaches the shaders.

use super::Renderer;
use crate::shader::FlagSet;
use crate::{Registry, Setting, SettingId};

pub(super) struct CoreSettings {
    pub optimize: SettingId,
    anisotropy: SettingId,
    mesh_error: SettingId,
    pub upload_budget: SettingId,
    /// The revision that the frame's flags were made from, and those flags.
    applied: (u64, FlagSet),
}

impl CoreSettings {
    pub fn register(registry: &mut Registry<'_>) -> Self {
        let views = &["lit", "albedo", "normals", "untextured", "overdraw", "wireframe", "lights", "joints"];
        registry.setting(Setting::words(
            "view",
            views,
            "What surfaces show: the lit picture, or one of its ingredients.",
        ));

        registry.setting(Setting::words(
            "tier",
            &["auto", "low"],
            "How much of the device is used; fixed when it is opened.",
        ));
        let optimize =
            Setting::words("optimize", &["on", "off"], "Off runs every pass literally, with its own storage.");
        let anisotropy = Setting::words(
            "anisotropy",
            &["auto"],
            "Texture samples at a grazing angle; auto is 8 on a GPU and 1 on a CPU.",
        );
        let about = "Pixels that a mesh may stray by when it is drawn with fewer triangles; 0 draws all of them.";
        Self {
            mesh_error: registry.setting(Setting::number("mesh_error", "0.25", 0.0..=64.0, about)),
            upload_budget: registry.setting(Setting::number(
                "upload_budget",
                "4",
                0.0..=4096.0,
                "MiB that background loads may upload in one frame.",
            )),
            optimize: registry.setting(optimize),
            anisotropy: registry.setting(anisotropy.or_number(1.0..=16.0)),
            applied: Default::default(),
        }
    }
}

impl Renderer {
    pub(super) fn note_tier(&mut self) {
        let frame = &mut self.world.frame;
        let compute = frame.gpu.capabilities().compute;
        let storage = frame.shaders.flag("STORAGE");
        frame.set_flag(storage, compute);
        frame
            .settings
            .set("tier", if compute { "auto" } else { "low" })
            .unwrap_or_else(|problem| frame.report(problem));
    }

    /// Turns settings into flags, if any has changed.
    pub(super) fn apply_settings(&mut self) {
        let frame = &mut self.world.frame;
        let gamma_space = self.mirror.gamma_flag;
        frame.set_flag(gamma_space, frame.scene.gamma_space());
        let (revision, flags) = &mut self.settings.applied;
        if std::mem::replace(revision, frame.settings.revision()) == frame.settings.revision() {
            return;
        }
        frame.flags.remove_all(&std::mem::take(flags));
        for (setting, value) in frame.settings.iter().filter(|(setting, value)| setting.choices().contains(value)) {
            flags.set(frame.shaders.flag(&format!("{}_{value}", setting.key()).to_uppercase()), true);
        }
        frame.flags.add_all(flags);
        frame.mesh_error = frame.settings.number(self.settings.mesh_error).unwrap_or_default();
        let automatic = if frame.gpu.capabilities().software { 1.0 } else { 8.0 };
        let anisotropy = frame.settings.number(self.settings.anisotropy).unwrap_or(automatic) as u16;
        frame.revisions.programs += u64::from(std::mem::replace(&mut frame.anisotropy, anisotropy) != anisotropy);
    }
}
