//! The sky that follows the time of day, as the effects that build on it see it.

use glam::{Vec2, Vec3, Vec4};
use stagelight_core::Frame;

/// The lux of the noon sun in a picture that needs no exposure.
pub const NOON: f32 = 4.0;

/// This frame's daylight. Its light is for a noon sun of [`NOON`] lux.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Day {
    /// The noon sun's lux in the scene's units; `None` if it follows the exposure.
    pub lux: Option<f32>,
    /// The direction to the sun or, once that has set, to the moon, and its lux.
    pub light: (Vec3, Vec3),
    /// The cosine and sine of the turn that brings the sun's bearing to +X, as the texture `sky_view` has it.
    pub turn: Vec2,
    /// The sky's light in that space, as `stagelight::environment` takes it.
    pub irradiance: [Vec4; 9],
    /// The radiance of a white surface that faces up, in the shade.
    pub skylight: Vec3,
    /// The lux of that light on clouds, which keep the sun a little longer.
    pub cloud_light: Vec3,
    /// The share of light that a metre of air takes.
    pub haze: f32,
}

impl Day {
    /// `None` while `time_of_day` is off.
    pub fn of(frame: &Frame) -> Option<Self> {
        *frame.blackboard::<Option<Self>>()?
    }

    /// What its light is multiplied by to be in the scene's units.
    pub fn unit(&self, frame: &Frame) -> f32 {
        let exposure = frame.blackboard::<super::exposure::PreExposure>().map_or(1.0, |exposure| exposure.light);
        self.lux.map_or(exposure.max(1e-30).recip(), |lux| lux / NOON)
    }
}
