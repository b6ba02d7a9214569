//! One state of the weather and the light.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::common::daylight::{Day, NOON};

/// Metres a second.
pub(crate) const RAIN_SPEED: f32 = 14.0;

/// One state of the weather and the light. Colours are linear, and those of the sky and fog are radiances.
///
/// The default is a plain blue sky that changes nothing else.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
pub struct Mood {
    /// Multiplies the sun's light.
    pub sun_tint: Vec3,
    /// Multiplies the light from all round.
    pub ambient_tint: Vec3,
    /// The sky straight up.
    pub zenith: Vec3,
    /// The sky at the horizon.
    pub horizon: Vec3,
    /// What the sky and the fog gain toward the sun.
    pub glow: Vec3,
    /// The sun itself.
    pub disc: Vec3,
    /// How far these hide the sky of the time of day, from 0 to 1. A mood that takes most of the sun hides it anyway.
    pub overcast: f32,
    /// The share of the sky under cloud.
    pub cloud_cover: f32,
    /// A cloud's sunward side.
    pub cloud_light: Vec3,
    /// Its other side.
    pub cloud_shade: Vec3,
    /// What is seen through thick fog.
    pub fog_color: Vec3,
    /// The share of light that a metre of fog takes, at y = 0.
    pub fog_density: f32,
    /// Metres of height over which the fog thins to 37%.
    pub fog_height: f32,
    /// Metres from the camera at which it starts.
    pub fog_start: f32,
    /// Multiplies the picture.
    pub grade_tint: Vec3,
    /// Is added to it.
    pub grade_lift: Vec3,
    /// 0 is grey, and 1 leaves colours as they are.
    pub saturation: f32,
    /// The share of light that the picture's corners lose.
    pub vignette: f32,
    /// Metres a second.
    pub wind: Vec3,
    /// How far the wind's speed strays from that, as a share of it.
    pub gusts: f32,
    /// How much dust blows, from 0 to 1.
    pub dust: f32,
    /// Its radiance.
    pub dust_color: Vec3,
    /// How hard it rains, from 0 to 1.
    pub rain: f32,
    /// How wet what faces up is, from 0 to 1.
    pub wetness: f32,
    /// Strikes of lightning a minute, up to 40.
    pub strikes: f32,
    /// The light from all round at the height of a strike.
    pub lightning_color: Vec3,
}

impl Default for Mood {
    fn default() -> Self {
        Self {
            sun_tint: Vec3::ONE,
            ambient_tint: Vec3::ONE,
            zenith: Vec3::new(0.1, 0.2, 0.45),
            horizon: Vec3::new(0.4, 0.5, 0.6),
            cloud_light: Vec3::splat(0.9),
            cloud_shade: Vec3::splat(0.4),
            fog_color: Vec3::new(0.4, 0.5, 0.6),
            fog_height: 100.0,
            grade_tint: Vec3::ONE,
            saturation: 1.0,
            dust_color: Vec3::splat(0.5),
            lightning_color: Vec3::new(0.7, 0.8, 1.1),
            ..Self::zeroed()
        }
    }
}

impl Mood {
    /// The mood that lies `share` of the way from this one to `other`.
    #[must_use]
    pub fn blend(mut self, other: &Self, share: f32) -> Self {
        let values: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self));
        for (value, other) in values.iter_mut().zip(other.values()) {
            *value = *value * (1.0 - share) + other * share;
        }
        self
    }

    /// Metres a second.
    pub(crate) fn rain_velocity(&self) -> Vec3 {
        self.wind.with_y(0.0) * 0.5 - Vec3::Y * RAIN_SPEED
    }

    /// The share of its own sky in what is seen by daylight.
    pub(super) fn own_sky(&self) -> f32 {
        (1.3 * (1.0 - self.sun_tint.element_sum() / 3.0)).max(self.overcast).clamp(0.0, 1.0)
    }

    /// Its radiances at a time of day.
    pub(super) fn under(mut self, day: &Day) -> Self {
        let overcast = self.own_sky();
        let level = ((day.skylight * 6.0 + day.cloud_light).element_sum() / (3.6 * NOON)).min(1.0);
        let sunlit = day.skylight * 1.1 + day.cloud_light * 0.2;
        let pairs = [
            (&mut self.cloud_light, sunlit),
            (&mut self.cloud_shade, day.skylight * 1.1 + day.cloud_light * 0.04),
            (&mut self.glow, day.cloud_light * 0.06),
            (&mut self.horizon, sunlit * 0.6),
        ];
        for (own, clear) in pairs {
            *own = clear.lerp(*own * level, overcast);
        }
        for own in [&mut self.zenith, &mut self.disc, &mut self.fog_color, &mut self.dust_color, &mut self.grade_lift] {
            *own *= level;
        }
        self
    }

    pub(super) fn values(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}
