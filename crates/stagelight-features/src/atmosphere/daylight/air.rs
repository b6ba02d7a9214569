//! The Earth's air, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique". Lengths are
//! kilometres, and light is for a sun of 1 lux above the air.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{Vec2, Vec3};

const GROUND: f32 = 6360.0;
const DEPTH: f32 = 100.0;
const ALBEDO: Vec3 = Vec3::new(0.11, 0.115, 0.09);
/// For each kilometre at the ground, or at the ozone's thickest. They are means over the bands of sRGB's primaries:
/// those of single wavelengths turn twilight magenta.
const RAYLEIGH: Vec3 = Vec3::new(6.6e-3, 12.3e-3, 29.4e-3);
const MIE: f32 = 5e-3;
const OZONE: Vec3 = Vec3::new(1.55e-3, 1.8e-3, 0.07e-3);
/// How far forward haze scatters.
const MIE_G: f32 = 0.7;

/// By height, and by the cosine between a direction and straight up. Both are finest near 0.
struct Table<const HEIGHTS: usize, const COSINES: usize>(Vec<Vec3>);

impl<const HEIGHTS: usize, const COSINES: usize> Table<HEIGHTS, COSINES> {
    fn new(value: impl Fn(f32, f32) -> Vec3) -> Self {
        let entry = |index: usize| {
            let rise = (index / COSINES) as f32 / (HEIGHTS - 1) as f32;
            let across = (index % COSINES) as f32 / (COSINES - 1) as f32 * 2.0 - 1.0;
            value(rise * rise * DEPTH, across * across.abs())
        };
        Self((0..HEIGHTS * COSINES).map(entry).collect())
    }

    fn at(&self, height: f32, cosine: f32) -> Vec3 {
        let last = Vec2::new((COSINES - 1) as f32, (HEIGHTS - 1) as f32);
        let at = Vec2::new(cosine.abs().sqrt().copysign(cosine) * 0.5 + 0.5, (height.max(0.0) / DEPTH).sqrt()) * last;
        let at = at.clamp(Vec2::ZERO, last - 1e-3);
        let first = at.y as usize * COSINES + at.x as usize;
        let row = |first: usize| self.0[first].lerp(self.0[first + 1], at.x.fract());
        row(first).lerp(row(first + COSINES), at.y.fract())
    }
}

static TRANSMITTANCE: LazyLock<Table<24, 96>> = LazyLock::new(|| {
    // Entries below the horizon are blended with those above it, so they must not be of paths that end on the ground.
    Table::new(|height, cosine| Path::new(height, cosine.max(horizon(height)), 24).transmittance)
});

/// The mean radiance, from all round, of light that has been scattered at least once.
static MULTIPLE: LazyLock<Table<8, 48>> = LazyLock::new(|| {
    Table::new(|height, cosine| {
        let sun = Vec3::new((1.0 - cosine * cosine).sqrt(), cosine, 0.0);
        let (mut arriving, mut kept) = (Vec3::ZERO, Vec3::ZERO);
        for ring in 0..8 {
            let path = Path::new(height.max(0.05), ring as f32 / 4.0 - 0.875, 10);
            for bearing in [0.25, 0.75] {
                arriving += path.gather(bearing * PI, sun, [0.25 / PI; 2], |_, _| Vec3::ZERO) / 16.0;
            }
            kept += path.steps.iter().map(|step| step.rayleigh + step.mie).sum::<Vec3>() / 8.0;
        }
        arriving / (1.0 - kept)
    })
});

/// The share of sunlight that reaches a height, for the sine of the sun's elevation. It ignores the horizon.
pub(super) fn transmittance(height: f32, sine: f32) -> Vec3 {
    TRANSMITTANCE.at(height, sine.max(horizon(height)))
}

/// The cosine, from straight up, at which the ground begins.
fn horizon(height: f32) -> f32 {
    -(height * (2.0 * GROUND + height)).max(0.0).sqrt() / (GROUND + height)
}

struct Step {
    height: f32,
    /// Straight up from there: along the path's bearing, and along the viewer's own up.
    up: Vec2,
    /// The shares of the light there that are scattered, and reach the viewer.
    rayleigh: Vec3,
    mie: Vec3,
}

/// A line of sight, to the ground or out of the air.
pub(super) struct Path {
    cosine: f32,
    steps: Vec<Step>,
    transmittance: Vec3,
    meets_ground: bool,
}

impl Path {
    pub fn new(height: f32, cosine: f32, count: u32) -> Self {
        let (radius, meets_ground) = (GROUND + height, cosine < horizon(height) - 1e-6);
        let end = if meets_ground { 0.0 } else { DEPTH };
        let root = ((radius * cosine).powi(2) + (end - height) * (GROUND + end + radius)).max(0.0).sqrt();
        let length = -radius * cosine + if meets_ground { -root } else { root };
        let mut transmittance = Vec3::ONE;
        let step = |index: u32| {
            let [from, to] = [index, index + 1].map(|end| (end as f32 / count as f32).powi(2) * length);
            let point = Vec2::new((1.0 - cosine * cosine).sqrt(), cosine) * from.midpoint(to) + Vec2::Y * radius;
            let height = (point.length() - GROUND).max(0.0);
            let (rayleigh, mie) = (RAYLEIGH * (-height / 8.0).exp(), MIE * (-height / 1.2).exp());
            let extinction = rayleigh + mie * 1.11 + OZONE * (1.0 - (height - 25.0).abs() / 15.0).max(0.0);
            let passed = (extinction * (from - to)).exp();
            let seen = transmittance * (1.0 - passed) / extinction;
            transmittance *= passed;
            Step { height, up: point.normalize(), rayleigh: seen * rayleigh, mie: seen * mie }
        };
        let steps = (0..count).map(step).collect();
        Self { cosine, steps, transmittance, meets_ground }
    }

    /// The radiance along it, at a bearing in radians from +X.
    pub fn radiance(&self, bearing: f32, sun: Vec3) -> Vec3 {
        let cosine = (1.0 - self.cosine * self.cosine).sqrt() * bearing.cos() * sun.x + self.cosine * sun.y;
        let rayleigh = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let mie = (1.0 - MIE_G * MIE_G) / (4.0 * PI * (1.0 + MIE_G * MIE_G - 2.0 * MIE_G * cosine).powf(1.5));
        self.gather(bearing, sun, [rayleigh, mie], |height, sine| MULTIPLE.at(height, sine))
    }

    fn gather(&self, bearing: f32, sun: Vec3, phases: [f32; 2], around: impl Fn(f32, f32) -> Vec3) -> Vec3 {
        let sun = Vec2::new(sun.x * bearing.cos(), sun.y);
        let direct = |height: f32, sine: f32| {
            transmittance(height, sine) * ((sine - horizon(height)) * 60.0 + 0.5).clamp(0.0, 1.0)
        };
        let scattered = self.steps.iter().map(|Step { height, up, rayleigh, mie }| {
            let sine = up.dot(sun);
            direct(*height, sine) * (rayleigh * phases[0] + mie * phases[1]) + around(*height, sine) * (rayleigh + mie)
        });
        let ground = self.steps.last().filter(|_| self.meets_ground).map(|last| {
            let sine = last.up.dot(sun);
            ALBEDO * (direct(0.0, sine) * sine.max(0.0) / PI + around(0.0, sine)) * self.transmittance
        });
        scattered.chain(ground).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_overhead_loses_each_layers_whole_thickness() {
        // Each exponential layer's scale height, and half the base of the ozone's triangle.
        let expected = (-(RAYLEIGH * 8.0 + MIE * 1.11 * 1.2 + OZONE * 15.0)).exp();
        assert!(transmittance(0.0, 1.0).abs_diff_eq(expected, 0.005), "{} for {expected}", transmittance(0.0, 1.0));
    }
}
