//! The whole sky for one elevation of the sun, as a small table: bearings from the sun across, and elevations down.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::{LazyLock, OnceLock};

use glam::{Vec3, Vec4};

use super::air::{Path, transmittance};
use crate::lighting::environment::irradiance;

pub(super) const SIDE: usize = 48;
/// Kilometres.
const VIEWER: f32 = 0.2;
/// Elevations at which the sky is worked out, and the root of the lowest as a share of 90 degrees. It is night by then.
const KEYS: usize = 57;
const LOWEST: f32 = -0.4;
/// The eye lifts shade and sky above what a meter finds.
const SKY_LIFT: f32 = 2.0;
/// The share of the stops lost toward dusk that the eye makes up.
const ADAPTATION: f32 = 0.53;

/// Makes the sun at noon white, and of 1 lux.
static BALANCE: LazyLock<Vec3> = LazyLock::new(|| transmittance(VIEWER, 0.85).recip());

pub(super) fn luminance(light: Vec3) -> f32 {
    light.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// The sunlight at a height in kilometres above the viewer.
pub(super) fn sunlight(height: f32, sine: f32) -> Vec3 {
    transmittance(VIEWER + height, sine) * *BALANCE
}

/// The sky as the adapted eye sees it.
#[derive(Clone, Default)]
pub(super) struct SkyView {
    pub texels: Vec<Vec3>,
    pub irradiance: [Vec4; 9],
    /// What adapting has multiplied it by.
    pub gain: f32,
}

/// A texel's elevation is 90 degrees times the square of this, as in `environment.wesl`.
fn row_root(row: usize) -> f32 {
    1.0 - 2.0 * row as f32 / (SIDE - 1) as f32
}

fn elevation(root: f32) -> f32 {
    root * root.abs() * FRAC_PI_2
}

fn bearing(column: usize) -> f32 {
    column as f32 / (SIDE - 1) as f32 * PI
}

impl SkyView {
    fn key(index: usize) -> &'static Self {
        static MADE: [OnceLock<SkyView>; KEYS] = [const { OnceLock::new() }; KEYS];
        MADE[index].get_or_init(|| Self::traced(elevation(LOWEST + (1.0 - LOWEST) * index as f32 / (KEYS - 1) as f32)))
    }

    fn traced(sun_elevation: f32) -> Self {
        let sun = Vec3::new(sun_elevation.cos(), sun_elevation.sin(), 0.0);
        let rows = (0..SIDE).map(|row| Path::new(VIEWER, elevation(row_root(row)).sin(), 16));
        let each = rows.flat_map(|path| (0..SIDE).map(move |column| path.radiance(bearing(column), sun)));
        let texels: Vec<Vec3> = each.map(|radiance| radiance * *BALANCE * SKY_LIFT).collect();
        let cones = texels.iter().enumerate().flat_map(|(index, radiance)| {
            let (root, column) = (row_root(index / SIDE), index % SIDE);
            let ((rise, level), (across, along)) = (elevation(root).sin_cos(), bearing(column).sin_cos());
            let solid_angle = level.max(0.0) * root.abs() * if column % (SIDE - 1) == 0 { 0.5 } else { 1.0 };
            [across, -across].map(|across| (Vec3::new(along * level, rise, across * level), solid_angle, *radiance))
        });
        let physical = Self { irradiance: irradiance(cones), texels, gain: 1.0 };
        let lux = luminance(physical.skylight() * PI + sunlight(0.0, sun.y) * sun.y.max(0.0));
        let mut adapted = Self::default();
        adapted.add(&physical, Vec3::splat((lux + 1e-5).powf(-ADAPTATION).max(1.0)));
        adapted
    }

    /// The radiance of a white surface that faces up.
    pub fn skylight(&self) -> Vec3 {
        (self.irradiance[0] + self.irradiance[2] + self.irradiance[7] * 2.0).truncate().max(Vec3::ZERO)
    }

    pub fn clear(&mut self) {
        self.texels.clear();
        (self.irradiance, self.gain) = Default::default();
    }

    fn add(&mut self, other: &Self, share: Vec3) {
        self.texels.resize(SIDE * SIDE, Vec3::ZERO);
        for (texel, more) in self.texels.iter_mut().zip(&other.texels) {
            *texel += more * share;
        }
        for (band, more) in self.irradiance.iter_mut().zip(other.irradiance) {
            *band += more * share.extend(0.0);
        }
        self.gain += other.gain * share.y;
    }

    /// Adds the sky of a light of this colour, at an elevation in radians.
    pub fn add_light(&mut self, elevation: f32, color: Vec3) {
        let root = (elevation.abs() / FRAC_PI_2).sqrt().copysign(elevation);
        let at = ((root - LOWEST) / (1.0 - LOWEST) * (KEYS - 1) as f32).clamp(0.0, KEYS as f32 - 1.001);
        // The lowest key fades to nothing.
        self.add(Self::key(at as usize), color * (1.0 - at.fract()) * f32::from(at >= 1.0));
        self.add(Self::key(at as usize + 1), color * at.fract());
    }
}
