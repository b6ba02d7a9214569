//! Takes the sun out of a panorama, so that it can be a light that casts shadows.

use std::f32::consts::PI;

use glam::{Vec3, Vec4};

use super::cube::{Cube, texel_cone};

/// Degrees: the radii that are tried for the sun and its glare. A wider source would not cast a sharp shadow.
const RADII: [f32; 3] = [2.5, 4.5, 8.0];
/// How many times brighter than the ring about it the sun's disc must be.
const CONTRAST: f32 = 12.0;
/// The share of the panorama's light that it must give.
const LEAST_SHARE: f32 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(super) struct PanoramaSun {
    /// In the panorama's own space.
    pub to_light: Vec3,
    /// Lux.
    pub illuminance: Vec3,
}

/// Finds a small source that stands out, and leaves in its place the sky that is about it.
pub(super) fn extract(cube: &mut Cube) -> Option<PanoramaSun> {
    let (peak, ..) = cube.cones().max_by(|a, b| a.2.element_sum().total_cmp(&b.2.element_sum()))?;
    // The brightest texel may be anywhere on an even disc.
    let near = cube.cones().filter(|(toward, ..)| toward.dot(peak) > RADII[2].to_radians().cos());
    let total = cube.mean().element_sum() * 4.0 * PI;
    let flux = near.map(|(toward, solid_angle, radiance)| toward * (radiance.element_sum() * solid_angle / total));
    let centre = flux.sum::<Vec3>().try_normalize()?;
    let mean_between = |inner: f32, outer: f32| {
        let cosines = outer.to_radians().cos()..=inner.to_radians().cos();
        let within = cube.cones().filter(|(toward, ..)| cosines.contains(&toward.dot(centre).min(1.0)));
        let sum: Vec4 = within.map(|(_, solid_angle, radiance)| radiance.extend(1.0) * solid_angle).sum();
        sum.truncate() / sum.w
    };
    let (radius, sky) = RADII.into_iter().find_map(|radius| {
        let sky = mean_between(radius, radius + 2.0);
        (mean_between(0.0, radius).element_sum() > CONTRAST * sky.element_sum()).then_some((radius + 2.0, sky))
    })?;
    let sky = sky.min(mean_between(radius, radius + 2.0));

    let (mut disc, mut illuminance, mut toward_sum) = (Vec::new(), Vec3::ZERO, Vec3::ZERO);
    for (index, radiance) in cube.texels.iter().enumerate() {
        let (toward, solid_angle) = texel_cone(cube.side, index);
        if toward.dot(centre) > radius.to_radians().cos() {
            let excess = (*radiance - sky).max(Vec3::ZERO) * solid_angle;
            illuminance += excess;
            toward_sum += toward * (excess.element_sum() / total);
            disc.push(index);
        }
    }
    if illuminance.element_sum() < LEAST_SHARE * total {
        return None;
    }
    for index in disc {
        cube.texels[index] = cube.texels[index].min(sky);
    }
    Some(PanoramaSun { to_light: toward_sum.normalize(), illuminance })
}

#[cfg(test)]
mod tests {
    use stagelight_assets::paced::at_once;

    use super::*;

    fn disc(degrees: f32, radiance: f32) -> (Cube, Vec3) {
        let centre = Vec3::new(0.6, 0.58, -0.3).normalize();
        let inside = |toward: Vec3| toward.dot(centre) > degrees.to_radians().cos();
        (at_once(Cube::from_fn(128, |toward| Vec3::splat(if inside(toward) { radiance } else { 1.0 }))), centre)
    }

    #[test]
    fn a_sun_takes_just_the_light_that_the_sky_loses() {
        for degrees in [1.0, 3.0, 6.0] {
            let (mut cube, centre) = disc(degrees, 1e5);
            let before = cube.mean().x;
            let sun = extract(&mut cube).unwrap();
            assert!(sun.to_light.angle_between(centre) < 0.005 && (cube.mean().x - 1.0).abs() < 0.01);
            assert!((sun.illuminance.x / (4.0 * PI) / (before - 1.0) - 1.0).abs() < 0.01);
        }
    }

    #[test]
    fn a_soft_box_a_faint_glint_and_darkness_are_no_sun() {
        assert!(extract(&mut disc(20.0, 500.0).0).is_none() && extract(&mut disc(1.0, 200.0).0).is_none());
        assert!(extract(&mut at_once(Cube::from_fn(8, |_| Vec3::ZERO))).is_none());
    }
}
