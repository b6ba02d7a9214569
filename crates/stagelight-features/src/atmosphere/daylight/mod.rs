//! The sun, the moon, the stars and the sky, all from one time of day.

mod air;
mod sky_view;

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Quat, Vec2, Vec3};
use sky_view::{SIDE, SkyView, luminance, sunlight};
use stagelight_core::{Feature, Frame, Registry, Resource, Setting, SettingId, SharedId};

use crate::common::daylight::{Day, NOON};

/// The full moon's light as a share of the sun's. It is far brighter and bluer than the real one, as night is in films.
const MOONLIGHT: Vec3 = Vec3::new(0.05, 0.072, 0.115);
/// The share of light that a metre of air takes on a clear day.
const HAZE: f32 = 1.6e-4;
/// The sky is made again when the sun has risen by this many radians.
const STEP: f32 = 2e-4;

fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The light and the sky of the setting `time_of_day`. The sun rises in +X at 6 and sets at 18, and a full moon stands
/// opposite. Add it before the features that build on it: moods, the environment and fog.
#[derive(Default)]
pub struct Daylight {
    /// `time_of_day`, `day_length`, `latitude`, `sun_illuminance` and `haze`.
    settings: [SettingId; 5],
    uniform: SharedId,
    texture: SharedId,
    now: Option<(f32, Vec3)>,
    sky: SkyView,
    /// The texture, and the elevation that it is of.
    uploaded: Option<(wgpu::TextureView, f32)>,
    halves: Vec<[half::f16; 4]>,
}

impl Daylight {
    /// The hour of the last frame, from 0 to 24.
    pub fn hour(&self) -> Option<f32> {
        self.now.map(|(hour, _)| hour)
    }

    /// The unit vector toward the sun in the last frame. At night it points below the horizon.
    pub fn to_sun(&self) -> Option<Vec3> {
        self.now.map(|(_, to_sun)| to_sun)
    }

    fn update_sky(&mut self, frame: &mut Frame, elevation: f32, night: f32) {
        if self.uploaded.as_ref().is_some_and(|(_, shown)| *shown == elevation) {
            return;
        }
        self.sky.clear();
        self.sky.add_light(elevation, Vec3::splat(NOON));
        let gain = self.sky.gain / NOON;
        self.sky.add_light(FRAC_PI_2, luminance(MOONLIGHT) * NOON * night * Vec3::new(0.9, 1.0, 1.1));
        self.sky.gain = gain;
        self.halves.clear();
        self.halves.extend(self.sky.texels.iter().map(|texel| texel.extend(1.0).to_array().map(half::f16::from_f32)));
        let (format, usage) = (wgpu::TextureFormat::Rgba16Float, wgpu::TextureUsages::COPY_DST);
        let make = || frame.gpu.texture("sky view", [SIDE as u32; 2], format, usage);
        let view = self.uploaded.take().map_or_else(make, |(view, _)| view);
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(8 * SIDE as u32), rows_per_image: None };
        let bytes = bytemuck::cast_slice(half::slice::HalfFloatSliceExt::reinterpret_cast(self.halves.as_flattened()));
        frame.gpu.queue().write_texture(view.texture().as_image_copy(), bytes, layout, view.texture().size());
        frame.share(self.texture, Some(Resource::Texture(view.clone())));
        self.uploaded = Some((view, elevation));
    }

    fn day(&mut self, frame: &mut Frame) -> Option<Day> {
        let [start, length, latitude, lux, haze] = self.settings.map(|id| frame.settings.number(id));
        let passed = length.map_or(0.0, |seconds| 24.0 * frame.time() / f64::from(seconds));
        let hour = (f64::from(start?) + passed).rem_euclid(24.0) as f32;
        let north = frame.settings.find("environment_rotation").ok().and_then(|id| frame.settings.number(id));
        // The stars' own space has the sun on +Y, and the pole on -Z.
        let world_from_stars = Quat::from_rotation_y(north.unwrap_or_default().to_radians())
            * Quat::from_rotation_x(latitude.unwrap_or_default().to_radians())
            * Quat::from_rotation_z((hour - 12.0) * 15_f32.to_radians());
        let to_sun = world_from_stars * Vec3::Y;
        self.now = Some((hour, to_sun));

        let elevation = (to_sun.y.clamp(-1.0, 1.0).asin() / STEP).round() * STEP;
        let (sine, night) = (elevation.sin(), ease(0.0, -0.14, elevation));
        self.update_sky(frame, elevation, night);
        // The eye lets the sun itself fade sooner than the sky.
        let adapted = NOON * self.sky.gain.clamp(1.0, 12.0).sqrt();
        let (sun, moon) = (sunlight(0.0, sine) * adapted, MOONLIGHT * NOON * ease(-0.01, -0.2, sine));
        let light = if sine > -0.01 { (to_sun, sun * ease(-0.01, 0.025, sine)) } else { (-to_sun, moon) };
        let axes = Mat3::from_quat(world_from_stars);
        let rows = [axes.x_axis.extend(night), axes.y_axis.extend(0.0), axes.z_axis.extend(0.0), sun.extend(0.0)];
        frame.write_uniform(self.uniform, &rows);
        Some(Day {
            lux,
            light,
            turn: Vec2::new(to_sun.x, -to_sun.z).normalize_or(Vec2::X),
            irradiance: self.sky.irradiance,
            skylight: self.sky.skylight(),
            cloud_light: sunlight(3.0, sine + 0.03) * adapted * ease(-0.1, -0.02, sine) + moon,
            haze: HAZE * haze.unwrap_or_default(),
        })
    }
}

impl Feature for Daylight {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "daylight");
        let about = "The lux of the noon sun; auto suits the scene's lamps, whatever their units.";
        self.settings = [
            Setting::words("time_of_day", &["off"], "The hour of a sky with its own sun, moon and stars.")
                .or_number(0.0..=24.0),
            Setting::words("day_length", &["still"], "The scene's seconds in which that day goes round.")
                .or_number(0.1..=1e9),
            Setting::number("latitude", "35", -90.0..=90.0, "Degrees by which the noon sun leans toward +Z."),
            Setting::words("sun_illuminance", &["auto"], about).or_number(1e-3..=1e6),
            Setting::number("haze", "1", 0.0..=1000.0, "Multiplies the haze of that sky's air."),
        ]
        .map(|setting| registry.setting(setting));
        (self.uniform, self.texture) = (registry.shared("heavens"), registry.shared("sky_view"));
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.now = None;
        // A panorama is a sky with a light of its own.
        let panorama = || frame.settings.find("environment").is_ok_and(|id| frame.settings.text(id) != "none");
        let is_on = frame.settings.number(self.settings[0]).is_some() && !panorama();
        *frame.blackboard_mut() = if is_on { self.day(frame) } else { None };
    }

    fn forget_gpu(&mut self) {
        self.uploaded = None;
    }
}
