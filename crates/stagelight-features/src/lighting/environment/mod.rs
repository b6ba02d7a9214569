//! Light from all round.

mod cube;
mod panorama;
mod prefilter;
mod sun;

use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3, Vec4};
use stagelight_assets::{Diagnostics, TextureKind};
use stagelight_core::{Feature, Flag, Frame, Hook, Registry, Resource, Setting, SettingId, SharedId};

use crate::common::daylight::Day;
use crate::common::exposure::register_pre_exposure;
use crate::common::sun::{Sun, ambient_setting};
use panorama::Panorama;
pub(crate) use prefilter::{ggx_lobe, irradiance};

/// A sky that fades from one colour overhead, through another at the horizon, to a third below.
/// Each is a radiance in linear RGB.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gradient {
    /// Straight up.
    pub zenith: Vec3,
    /// At the horizon.
    pub horizon: Vec3,
    /// Below it.
    pub ground: Vec3,
}

impl Gradient {
    /// From its radiances straight up, at the horizon and below it.
    pub fn new(zenith: impl Into<Vec3>, horizon: impl Into<Vec3>, ground: impl Into<Vec3>) -> Self {
        Self { zenith: zenith.into(), horizon: horizon.into(), ground: ground.into() }
    }

    /// A clear day under a sun of this many lux.
    pub fn daylight(lux: f32) -> Self {
        let [zenith, horizon, ground] =
            [[0.030, 0.058, 0.125], [0.115, 0.14, 0.17], [0.04, 0.038, 0.034]].map(|color| Vec3::from(color) * lux);
        Self { zenith, horizon, ground }
    }

    /// The same radiance from every direction.
    pub fn uniform(radiance: Vec3) -> Self {
        Self { zenith: radiance, horizon: radiance, ground: radiance }
    }

    fn is_finite(&self) -> bool {
        [self.zenith, self.horizon, self.ground].iter().all(|radiance| radiance.is_finite())
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Uniform {
    /// Zenith, horizon and ground.
    gradient: [Vec4; 3],
    /// The cosine and sine of the panorama's turn.
    turn: Vec2,
    /// The radiance that 1 stands for in the prefiltered cube, or in the daylight's sky.
    unit: f32,
    /// 1 for the default fill.
    is_fill: f32,
    irradiance: [Vec4; 9],
    /// The direction and the lux of the panorama's sun, if the scene has a brighter one.
    outshone: [Vec4; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Dark,
    Uniform,
    Gradient,
    Studio,
    Map,
    Daylight,
}

const KIND_FLAGS: [(Kind, &str); 5] = [
    (Kind::Uniform, "SKY_UNIFORM"),
    (Kind::Gradient, "SKY_GRADIENT"),
    (Kind::Studio, "SKY_STUDIO"),
    (Kind::Map, "SKY_MAP"),
    (Kind::Daylight, "SKY_DAYLIGHT"),
];

/// Image-based light.
///
/// The light is the first of these that applies: the file in the `environment` setting, the sky of `time_of_day`,
/// the uniform sky of the `ambient` setting, the host's [`gradient`](Self::gradient), a studio for a scene with no lights, and a soft sky
/// scaled to the sun.
#[derive(Default)]
pub struct Environment {
    /// The host's own sky. One that holds a NaN or an infinity is ignored.
    pub gradient: Option<Gradient>,
    /// `ambient`, `environment` and `environment_rotation`.
    settings: [SettingId; 3],
    uniform: SharedId,
    /// The prefiltered cube, and the file's own image as a cube or as a panorama.
    textures: [SharedId; 3],
    kinds: [Flag; 5],
    cube_sky: Flag,
    outshone: Flag,
    panorama: Panorama,
    uploaded: bool,
}

impl Feature for Environment {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "environment");
        Sun::register(registry);
        register_pre_exposure(registry);
        let about = "A panorama or cube map that lights the scene and is its sky.";
        let environment =
            Setting::words("environment", &["none"], about).or_text("an image file", |path| !path.is_empty());
        let about = "Turns the panorama about the vertical, in degrees anticlockwise as seen from above.";
        let rotation = Setting::number("environment_rotation", "0", -360.0..=360.0, about);
        self.settings = [ambient_setting(), environment, rotation].map(|setting| registry.setting(setting));
        self.uniform = registry.shared("environment");
        self.textures = ["environment_map", "sky_cube", "sky_panorama"].map(|name| registry.shared(name));
        self.kinds = KIND_FLAGS.map(|(_, name)| registry.flag(name));
        (self.cube_sky, self.outshone) = (registry.flag("SKY_CUBE"), registry.flag("SKY_SUN_OUTSHONE"));
        registry.imply(&KIND_FLAGS.map(|(_, name)| name).join(" || "), "SKY_LIGHT");
        registry.hook(Hook::Ambient, 0, "SKY_LIGHT", "stagelight::environment::sky_light");
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.uploaded &= !self.panorama.follow(frame.settings.text(self.settings[1]), frame.content());
        if let Some(outcome) = self.panorama.collect(frame.waits_for_loads()) {
            outcome.unwrap_or_else(|problem| frame.report(problem));
            self.uploaded = false;
        }
        if !std::mem::replace(&mut self.uploaded, true) {
            self.upload(frame);
        }
        Sun::offer(frame, self.sun(frame));
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        let [ambient, ..] = self.settings;
        let (mut uniform, own) = (Uniform::default(), self.gradient.filter(Gradient::is_finite));
        let (kind, gradient) = match (&self.panorama.ready, frame.settings.number(ambient), own) {
            (Some(ready), ..) => {
                uniform.irradiance = ready.irradiance;
                (uniform.turn, uniform.unit) = (Vec2::from_angle(self.turn(frame)), ready.unit);
                (Kind::Map, Gradient::uniform(Vec3::ZERO))
            }
            _ if let Some(day) = Day::of(frame) => {
                // Only now is this frame's exposure known.
                Sun::offer(frame, self.sun(frame));
                (uniform.turn, uniform.unit) = (day.turn, day.unit(frame));
                uniform.irradiance = day.irradiance.map(|band| band * uniform.unit);
                (Kind::Daylight, Gradient::uniform(Vec3::ZERO))
            }
            (_, Some(radiance), _) => {
                (if radiance > 0.0 { Kind::Uniform } else { Kind::Dark }, Gradient::uniform(Vec3::splat(radiance)))
            }
            (_, _, Some(gradient)) => (Kind::Gradient, gradient),
            _ => match Sun::of(frame) {
                Some(Sun { light: None, .. }) => (Kind::Studio, Gradient::uniform(Vec3::ZERO)),
                Some(sun) => (Kind::Gradient, Gradient::daylight(sun.illuminance.max_element())),
                None => {
                    uniform.is_fill = 1.0;
                    (Kind::Uniform, Gradient::uniform(Vec3::splat(0.02)))
                }
            },
        };
        uniform.gradient = [gradient.zenith, gradient.horizon, gradient.ground].map(|radiance| radiance.extend(0.0));
        let outshone = self.sun(frame).filter(|_| Sun::of(frame).is_some_and(|sun| sun.light.is_some()));
        if let Some((to_light, illuminance)) = outshone {
            uniform.outshone = [to_light.extend(0.0), illuminance.extend(0.0)];
        }
        frame.set_flag(self.outshone, outshone.is_some());
        frame.write_uniform(self.uniform, &uniform);
        for ((known, _), flag) in KIND_FLAGS.iter().zip(self.kinds) {
            frame.set_flag(flag, *known == kind);
        }
    }

    fn forget_gpu(&mut self) {
        self.uploaded = false;
    }

    fn progress(&self) -> Option<f32> {
        self.panorama.is_loading().then_some(0.0)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.panorama.file.paths()
    }

    fn reload(&mut self, changed: &[PathBuf], frame: &mut Frame) -> Result<(), Diagnostics> {
        if self.panorama.file.is_among(changed) {
            self.panorama.reload(frame.content())?;
            self.uploaded = false;
        }
        Ok(())
    }
}

impl Environment {
    /// The lux on a surface that faces the brightest side of the panorama, the `ambient` sky or the host's gradient.
    /// It is 0 for the skies that are chosen to suit the scene's lights.
    pub fn illuminance(&self, frame: &Frame) -> f32 {
        let radiance = match (&self.panorama.ready, frame.settings.number(self.settings[0]), self.gradient) {
            (Some(ready), ..) => {
                let [mean, x, y, z, ..] = ready.irradiance.map(|band| band.truncate());
                let sun = ready.sun.map_or(Vec3::ZERO, |sun| sun.illuminance / std::f32::consts::PI);
                (mean + (x * x + y * y + z * z).powf(0.5) + sun).max_element()
            }
            _ if let Some(day) = Day::of(frame) => return day.lux.unwrap_or_default(),
            (_, Some(radiance), _) => radiance,
            (.., Some(own)) if own.is_finite() => own.zenith.midpoint(own.horizon).max(own.ground).max_element(),
            _ => 0.0,
        };
        radiance * std::f32::consts::PI
    }

    /// In radians.
    fn turn(&self, frame: &Frame) -> f32 {
        frame.settings.number(self.settings[2]).unwrap_or_default().to_radians()
    }

    /// The direction in the world and the lux of the sky's own sun.
    fn sun(&self, frame: &Frame) -> Option<(Vec3, Vec3)> {
        if let Some(day @ Day { light: (to_light, illuminance), .. }) = Day::of(frame) {
            return Some((to_light, illuminance * day.unit(frame)));
        }
        let sun = self.panorama.ready.as_ref()?.sun?;
        Some((Quat::from_rotation_y(self.turn(frame)) * sun.to_light, sun.illuminance))
    }

    fn upload(&self, frame: &mut Frame) {
        let ready = self.panorama.ready.as_ref();
        let sky = |kind| ready.map(|ready| &ready.sky).filter(|sky| sky.kind == kind);
        let textures = [ready.map(|ready| &ready.specular), sky(TextureKind::Cube), sky(TextureKind::Flat)];
        for (id, texture) in self.textures.into_iter().zip(textures) {
            let view = texture.and_then(|texture| frame.upload_texture(texture, true));
            frame.share(id, view.map(Resource::Texture));
        }
        frame.set_flag(self.cube_sky, textures[1].is_some());
    }
}
