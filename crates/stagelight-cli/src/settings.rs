//! Applies the options that shape a frame to a renderer, and adds the program's own settings.

use anyhow::Result;
use stagelight::extend::{Feature, Registry};
use stagelight::{Backend, Content, Diagnostic, Error, Gpu, PipelineId, Renderer, Setting, Tier};

use crate::args::FrameOptions;

/// Registers what the demos take, so that `--set` checks and lists it like the rest.
struct DemoSettings;

impl Feature for DemoSettings {
    fn register(&mut self, registry: &mut Registry<'_>) {
        let seed = Setting::words("seed", &[], "Picks a demo's world.");
        registry.setting(seed.or_text("a whole number from 0", |text| text.parse::<u64>().is_ok()).default("1"));
        let champion = Setting::words("champion", &["none"], "A model that replaces the arena's own champions.");
        registry.setting(champion.or_text("a skinned glTF file", |text| !text.is_empty()));
    }
}

/// The stock renderer, with the program's settings.
pub fn renderer(gpu: Gpu) -> Renderer {
    let mut renderer = stagelight::renderer(gpu);
    renderer.add_feature(DemoSettings);
    renderer
}

/// A renderer that needs no GPU.
pub fn dry_renderer(tier: Tier) -> Result<Renderer> {
    Ok(renderer(Gpu::open(Backend::Noop, tier)?))
}

/// The table of settings in `--help`.
pub fn help() -> String {
    let Ok(renderer) = dry_renderer(Tier::Auto) else { return String::new() };
    let mut entries: Vec<String> = (renderer.settings().iter())
        .map(|(setting, value)| {
            let (key, about, accepts) = (setting.key(), setting.about(), setting.accepts());
            format!("  {key}={value}\n          {about}\n          Takes {accepts}.")
        })
        .collect();
    entries.sort();
    format!("Settings for --set, with their defaults:\n{}", entries.join("\n"))
}

fn text<'a>(renderer: &'a Renderer, key: &str) -> &'a str {
    renderer.settings().find(key).map_or("", |id| renderer.settings().text(id))
}

/// What the settings say of a demo's world.
pub fn demo_options(renderer: &Renderer) -> Result<stagelight_demos::Options> {
    let mut options = stagelight_demos::Options::default();
    options.seed = text(renderer, "seed").parse()?;
    options.champion = Some(text(renderer, "champion")).filter(|file| *file != "none").map(Into::into);
    Ok(options)
}

/// Whether the background can be seen through.
pub fn has_alpha(renderer: &Renderer) -> bool {
    let digits = text(renderer, "background").trim_start_matches('#');
    digits.len() == 8 && u32::from_str_radix(digits, 16).is_ok_and(|rgba| rgba & 0xff != 0xff)
}

impl FrameOptions {
    /// The tier belongs to the device, so it is read before there is a renderer to check it.
    pub fn tier(&self) -> Result<Tier, Diagnostic> {
        self.set.iter().filter(|(key, _)| key == "tier").try_fold(Tier::Auto, |_, (_, value)| {
            match value.to_ascii_lowercase().as_str() {
                "auto" => Ok(Tier::Auto),
                "low" => Ok(Tier::Low),
                _ => {
                    let message = format!("the setting tier cannot be \"{value}\"; it takes auto, low");
                    Err(Diagnostic::error("bad-setting", message).suggest(value, ["auto", "low"]))
                }
            }
        })
    }

    /// Refuses a content root that is no folder, since files would then silently come from elsewhere.
    pub fn check_roots(&self) -> Result<(), Diagnostic> {
        self.content.iter().find(|root| !root.is_dir()).map_or(Ok(()), |root| {
            Err(Diagnostic::error("missing-file", format!("the content root {} is not a folder", root.display())))
        })
    }

    pub fn add_roots(&self, content: &mut Content) {
        for root in &self.content {
            content.add_root(root);
        }
        // The user chose these files, and exporters do write paths such as ../textures/a.png.
        content.allow_outside_paths = true;
    }

    /// Every setting to change, in order.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let given = self.set.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        given.filter(|(key, _)| *key != "tier").chain(self.background.as_deref().map(|color| ("background", color)))
    }

    pub fn apply_settings(&self, renderer: &mut Renderer) -> Result<(), Error> {
        self.settings().try_for_each(|(key, value)| renderer.set(key, value))
    }

    pub fn switch_stages(&self, renderer: &mut Renderer, pipeline: PipelineId) -> Result<(), Error> {
        self.stage.iter().try_for_each(|(stage, on)| renderer.set_stage(pipeline, stage, *on))
    }
}
