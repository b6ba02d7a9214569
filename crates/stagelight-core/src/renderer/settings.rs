//! The settings that every renderer has, and how any setting reaches the shaders.

use web_time::Instant;

use super::Renderer;
use super::dynamic_resolution::DynamicResolution;
use crate::settings::QUALITY;
use crate::shader::FlagSet;
use crate::{DeviceClass, Flag, Quality, Registry, Setting, SettingId};

pub(super) struct CoreSettings {
    pub optimize: SettingId,
    anisotropy: SettingId,
    mesh_error: SettingId,
    pub upload_budget: SettingId,
    pub job_budget: SettingId,
    tuning: SettingId,
    pub compile: SettingId,
    render_scale: SettingId,
    frame_time: SettingId,
    resolution: DynamicResolution,
    /// When the last frame began, under `render_scale=auto`.
    last_frame: Option<Instant>,
    pub far_from_origin: Flag,
    /// The revision that the frame's flags were made from, and those flags.
    applied: (u64, FlagSet),
}

impl CoreSettings {
    pub fn register(registry: &mut Registry<'_>) -> Self {
        let views = &["lit", "albedo", "normals", "untextured"];
        registry.setting(Setting::words(
            "view",
            views,
            "What surfaces show: the lit picture, or one of its ingredients.",
        ));
        let about = "A preset of other settings' defaults; auto suits the device.";
        registry.setting(Setting::words(QUALITY, &["auto", "low", "medium", "high"], about));
        let about = "The size that is drawn, as a share of the size that is shown; auto follows frame_time.";
        let render_scale =
            registry.setting(Setting::words("render_scale", &["auto"], about).or_number(0.25..=2.0).default("1"));
        let about = "The milliseconds a frame that render_scale=auto aims for.";
        let frame_time = registry.setting(Setting::number("frame_time", "16.7", 1.0..=1000.0, about));
        registry.setting(Setting::words(
            "tier",
            &["auto", "low"],
            "How much of the device is used; fixed when it is opened.",
        ));
        let optimize =
            Setting::words("optimize", &["on", "off"], "Off runs every pass literally, with its own storage.");
        let about = "Off gives each material draws of its own, even among many that differ only in values.";
        registry.setting(Setting::words("material_table", &["on", "off"], about));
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
            job_budget: registry.setting(Setting::number(
                "job_budget",
                "6",
                0.0..=1000.0,
                "Milliseconds of each frame for loads and bakes, where there are no threads.",
            )),
            tuning: registry.setting(Setting::words(
                "tuning",
                &["auto", "gpu", "cpu"],
                "Which of two ways to the same picture is taken: that for a GPU, or that for a software rasteriser.",
            )),
            compile: registry.setting(Setting::words(
                "compile",
                &["auto", "background", "blocking"],
                "Whether what is new waits for its shaders while frames go on; auto is background in a window.",
            )),
            optimize: registry.setting(optimize),
            anisotropy: registry.setting(anisotropy.or_number(1.0..=16.0)),
            render_scale,
            frame_time,
            resolution: DynamicResolution::default(),
            last_frame: None,
            far_from_origin: registry.flag("FAR_FROM_ORIGIN"),
            applied: Default::default(),
        }
    }
}

impl Renderer {
    pub(super) fn note_tier(&mut self) {
        self.settings.applied.0 = u64::MAX;
        let frame = &mut self.world.frame;
        let compute = frame.gpu.capabilities().compute;
        let storage = frame.shaders.flag("STORAGE");
        frame.set_flag(storage, compute);
        let no_floats = frame.shaders.flag("NO_FLOAT_TARGETS");
        frame.set_flag(no_floats, !frame.gpu.capabilities().float_targets);
        frame.settings.set_automatic_quality(match frame.gpu.capabilities().class {
            DeviceClass::Discrete => Quality::High,
            DeviceClass::Integrated => Quality::Medium,
            _ => Quality::Low,
        });
        frame
            .settings
            .set("tier", if compute { "auto" } else { "low" })
            .unwrap_or_else(|problem| frame.report(problem));
    }

    /// Times the frame that has just ended, for `render_scale=auto`.
    pub(super) fn note_frame_time(&mut self) {
        let (settings, own) = (&self.world.frame.settings, &mut self.settings);
        let now = settings.number(own.render_scale).is_none().then(Instant::now);
        if let (Some(before), Some(now), Some(target)) =
            (std::mem::replace(&mut own.last_frame, now), now, settings.number(own.frame_time))
        {
            own.resolution.observe((now - before).as_secs_f32() * 1e3 / target);
        }
    }

    /// The size that a picture is drawn at, if it is shown at this one.
    pub(super) fn drawn_size(&self, shown: [u32; 2]) -> [u32; 2] {
        let scale = self.settings().number(self.settings.render_scale).unwrap_or(self.settings.resolution.scale());
        let most = self.gpu().capabilities().max_texture_side as f32 / shown[0].max(shown[1]) as f32;
        stagelight_graph::Size::Relative(scale.min(most)).resolve(shown)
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
        flags.set(frame.shaders.flag(&format!("QUALITY_{}", frame.settings.quality().name().to_uppercase())), true);
        let capabilities = frame.gpu.capabilities();
        frame.suits_gpu = capabilities.compute
            && match frame.settings.text(self.settings.tuning) {
                // `noop` measures what a GPU would cost the CPU.
                "auto" => !capabilities.software || !capabilities.draws,
                tuning => tuning == "gpu",
            };
        flags.set(frame.shaders.flag("FOR_GPU"), frame.suits_gpu);
        frame.flags.add_all(flags);
        frame.mesh_error = frame.settings.number(self.settings.mesh_error).unwrap_or_default();
        let automatic = if frame.gpu.capabilities().software { 1.0 } else { 8.0 };
        let anisotropy = frame.settings.number(self.settings.anisotropy).unwrap_or(automatic) as u16;
        frame.revisions.programs += u64::from(std::mem::replace(&mut frame.anisotropy, anisotropy) != anisotropy);
    }
}
