//! Moods: fog, grade, sky, wind, dust, rain and lightning as data, blended at run time.

mod clouds;
mod file;
#[cfg(test)]
mod file_tests;
mod mood;

use std::path::PathBuf;

use glam::{DVec3, Vec3, Vec4};
use stagelight_assets::{Content, Diagnostic, Diagnostics, Located};
use stagelight_core::{Feature, Flag, Frame, Hook, OtherFeatures, Registry, Resource, Setting, SettingId, SharedId};

use crate::common::daylight::Day;
use crate::common::named_file::NamedFile;
use crate::common::sun::Sun;
use crate::shadows::directional::shelter::Shelter;
pub use mood::Mood;
pub(crate) use mood::RAIN_SPEED;

/// The material flag of cloth and leaves that the mood's wind moves.
pub const SWAYS: &str = "SWAYS";

/// Metres across the tile of clouds, and how much faster than the wind they move.
const CLOUD_TILE: f64 = 4000.0;
const CLOUD_SPEED: f64 = 4.0;

/// A blend that is under way.
struct Blend {
    from: Mood,
    /// Seconds.
    age: f32,
}

/// The weather and the light of the settings `mood` and `moods`, in any pipeline. Every value of a mood is a uniform,
/// so a change from one to another compiles nothing.
#[derive(Default)]
pub struct Ambience {
    /// A mood of the host's own, which takes the place of the setting's and is not eased into. One that holds a NaN
    /// or an infinity is ignored.
    pub custom: Option<Mood>,
    /// `mood`, `moods` and `mood_blend`.
    settings: [SettingId; 3],
    uniform: SharedId,
    clouds: SharedId,
    in_use: Flag,
    /// What the settings `mood` and `moods` last said.
    followed: [String; 2],
    file: NamedFile,
    moods: Vec<(String, Mood)>,
    goal: Option<Mood>,
    blend: Option<Blend>,
    undimmed: Option<Mood>,
    current: Option<Mood>,
    /// Metres that the air has moved, and the time at which that was so.
    drift: (DVec3, f64),
    flash: f32,
    uploaded: bool,
}

impl Ambience {
    /// The mood of the last frame, part-way through any blend, and dimmed by the time of day.
    pub fn current(&self) -> Option<&Mood> {
        self.current.as_ref()
    }

    /// The moods by name: the stock ones and those of the `moods` file, once a frame has had a mood or that file.
    pub fn moods(&self) -> impl Iterator<Item = (&str, &Mood)> {
        self.moods.iter().map(|(name, mood)| (name.as_str(), mood))
    }

    /// How bright lightning was in the last frame, from 0 to 1: for timing thunder.
    pub fn flash(&self) -> f32 {
        self.flash
    }

    /// Reads the stock moods and the file's. If that fails, those from before stay.
    fn read(&mut self, frame: &mut Frame) -> Result<(), Diagnostic> {
        let (content, mut moods, mut warnings): (Content, _, _) =
            (frame.content().clone(), Vec::new(), Diagnostics::default());
        let stock = Located::in_memory("stagelight/moods.xml", include_bytes!("moods.xml").as_slice());
        file::read_moods(&stock, &content.limits, &mut moods, &mut warnings)?;
        if self.moods.is_empty() {
            self.moods.clone_from(&moods);
        }
        let path = &self.followed[1];
        if path != "none" {
            let file = self.file.read(&content, path)?;
            file::read_moods(&file, &content.limits, &mut moods, &mut warnings)?;
        }
        for warning in warnings {
            frame.report(warning);
        }
        self.moods = moods;
        Ok(())
    }

    /// Starts toward the setting's mood. An unknown one leaves things as they are.
    fn aim(&mut self) -> Result<(), Diagnostic> {
        let name = &self.followed[0];
        self.goal = if name == "none" { None } else { Some(file::find(&self.moods, name)?) };
        self.blend = self.undimmed.map(|from| Blend { from, age: 0.0 });
        Ok(())
    }

    fn follow_settings(&mut self, frame: &mut Frame) {
        let now = [self.settings[0], self.settings[1]].map(|id| frame.settings.text(id));
        if self.followed == now {
            return;
        }
        let reads =
            (self.followed[1] != now[1] || self.moods.is_empty()) && (now != ["none"; 2] || !self.moods.is_empty());
        self.followed = now.map(String::from);
        if reads {
            self.file = NamedFile::default();
            self.read(frame).unwrap_or_else(|problem| frame.report(problem));
        }
        self.aim().unwrap_or_else(|problem| frame.report(problem));
    }

    fn blended(&mut self, frame: &Frame) -> Option<Mood> {
        let seconds = frame.settings.number(self.settings[2]).unwrap_or_default();
        if let Some(blend) = &mut self.blend {
            blend.age += frame.delta_time();
        }
        self.blend.take_if(|blend| blend.age >= seconds || frame.is_settling());
        let eased = |share: f32| share * share * (3.0 - 2.0 * share);
        self.goal
            .map(|goal| self.blend.as_ref().map_or(goal, |blend| blend.from.blend(&goal, eased(blend.age / seconds))))
    }

    /// `Mood` in `stagelight::mood`.
    fn uniform(&mut self, frame: &mut Frame, mood: &Mood) -> [Vec4; 14] {
        let (moved, at) = &mut self.drift;
        *moved += mood.wind.as_dvec3() * (frame.time() - std::mem::replace(at, frame.time()));
        let clouds = (*moved * CLOUD_SPEED / CLOUD_TILE).fract_gl().as_vec3();
        let (flash, strike) = clouds::lightning(frame.time(), mood.strikes);
        self.flash = flash;
        let to_sun =
            Day::of(frame).map_or_else(|| Sun::of(frame).map_or(Vec3::ZERO, |sun| sun.to_light), |day| day.light.0);
        [
            mood.sun_tint.extend(mood.wetness),
            mood.ambient_tint.extend(mood.cloud_cover),
            mood.zenith.extend(clouds.x),
            mood.horizon.extend(clouds.z),
            mood.glow.extend(mood.fog_density),
            mood.disc.extend(mood.fog_height.max(1e-3).recip()),
            mood.cloud_light.extend(mood.own_sky()),
            mood.cloud_shade.extend(mood.saturation),
            mood.fog_color.extend(mood.vignette),
            mood.grade_tint.extend(mood.gusts),
            mood.grade_lift.extend(strike),
            mood.wind.extend(mood.rain),
            (mood.lightning_color * flash).extend(flash),
            to_sun.extend(0.0),
        ]
    }
}

impl Feature for Ambience {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "mood", "mood_sky");
        Sun::register(registry);
        let named = |key, about, kind| Setting::words(key, &["none"], about).or_text(kind, |text| !text.is_empty());
        self.settings = [
            named("mood", "The weather and the light: day, evil, storm, or one from the moods file.", "a mood's name"),
            named("moods", "A file of more moods.", "an XML file"),
            Setting::number("mood_blend", "2", 0.0..=1e6, "Seconds that a change of mood takes."),
        ]
        .map(|setting| registry.setting(setting));
        (self.uniform, self.clouds) = (registry.shared("mood"), registry.shared("mood_clouds"));
        self.in_use = registry.flag("MOOD");
        registry.hook(Hook::Vertex, 0, "MOOD && SWAYS", "stagelight::mood::sway");
        registry.hook(Hook::Surface, 50, "MOOD && VIEW_LIT && !UNLIT && !MIRROR", "stagelight::mood::wet");
        registry.hook(Hook::SunVisibility, 50, "MOOD", "stagelight::mood::tint_sun");
        registry.hook(Hook::Ambient, 50, "MOOD", "stagelight::mood::tint_ambient");
        registry.hook(Hook::Ambient, 60, "MOOD && MIRROR", "stagelight::mood_sky::mirror_sky");
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.follow_settings(frame);
        let blended = self.blended(frame);
        self.undimmed = self.custom.filter(|mood| mood.values().iter().all(|value| value.is_finite())).or(blended);
        let day = Day::of(frame);
        self.current = self.undimmed.map(|mood| day.map_or(mood, |day| mood.under(&day)));
        frame.set_flag(self.in_use, self.current.is_some());
        let Some(mood) = self.current else { return self.flash = 0.0 };
        if !std::mem::replace(&mut self.uploaded, true) {
            let view = frame.upload_texture(&clouds::clouds(), false);
            frame.share(self.clouds, view.map(Resource::Texture));
        }
        let uniform = self.uniform(frame, &mood);
        frame.write_uniform(self.uniform, &uniform);
    }

    fn use_others(&mut self, others: &mut OtherFeatures<'_>, frame: &mut Frame) {
        if let Some(shelter) = others.get::<Shelter>() {
            shelter.follow(frame, self.current.map(|mood| (-mood.rain_velocity().normalize(), mood.rain > 0.0)));
        }
    }

    fn forget_gpu(&mut self) {
        self.uploaded = false;
    }

    fn files(&self) -> Vec<PathBuf> {
        self.file.paths()
    }

    fn reload(&mut self, changed: &[PathBuf], frame: &mut Frame) -> Result<(), Diagnostics> {
        if self.file.is_among(changed) {
            self.read(frame)?;
            self.aim()?;
        }
        Ok(())
    }
}
