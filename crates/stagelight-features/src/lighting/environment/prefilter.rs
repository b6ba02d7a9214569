//! Turns a panorama or cube map into what shading needs: its sun, a cube blurred for each roughness, and its irradiance.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};
use stagelight_assets::{TexelFormat, TextureData, TextureKind};

use super::cube::Cube;
use super::sun::{self, PanoramaSun};

/// Texels along the sharpest level of the prefiltered cube.
const SIDE: usize = 128;
/// Samples of the lobe for each level after the first. Roughness runs evenly from 0 to 1 over the levels, whose
/// count the shader has too.
const SAMPLES: [u32; 5] = [64, 192, 512, 1024, 1024];

pub(super) struct Prefiltered {
    /// The file's own image, to be seen as the sky.
    pub sky: TextureData,
    /// Its light is in neither `specular` nor `irradiance`.
    pub sun: Option<PanoramaSun>,
    pub specular: TextureData,
    /// The radiance that 1 stands for in `specular`, which keeps any sky within the range of half floats.
    pub unit: f32,
    /// Coefficients of `basis`, whose sum is the radiance of a white matte surface.
    pub irradiance: [Vec4; 9],
}

pub(super) async fn prefilter(mut sky: TextureData) -> Prefiltered {
    sky.generate_mips = false;
    let mut sharpest = Cube::project(&sky, SIDE).await;
    let sun = sun::extract(&mut sharpest);
    let mut chain = vec![sharpest];
    while let Some(larger) = chain.last().filter(|cube| cube.side > 1) {
        chain.push(Cube::from_fn(larger.side / 2, |toward| larger.sample(toward)).await);
    }

    let brightest = chain[0].texels.iter().fold(0.0, |most: f32, texel| most.max(texel.max_element()));
    let unit = (brightest / 16384.0).max(1e-20).log2().ceil().exp2();
    let halves = |cube: &Cube| {
        let parts = cube.texels.iter().flat_map(|texel| (*texel / unit).extend(1.0).to_array());
        parts.flat_map(|part| half::f16::from_f32(part).to_le_bytes()).collect()
    };
    let mut specular = TextureData::default();
    (specular.name, specular.width, specular.height) = ("environment".into(), SIDE as u32, SIDE as u32);
    (specular.kind, specular.format) = (TextureKind::Cube, TexelFormat::Rgba16Float);
    specular.levels.push(halves(&chain[0]));
    for (level, samples) in (1..).zip(SAMPLES) {
        specular.levels.push(halves(&blur(&chain, SIDE >> level, level as f32 / SAMPLES.len() as f32, samples).await));
    }
    Prefiltered { irradiance: irradiance(chain[2].cones()), sky, sun, specular, unit }
}

/// Samples of the GGX lobe, seen head on along +Z: each a direction, a level and a weight. The weights sum to 1.
///
/// The level is the one whose texels are as large as the sample's share of the lobe, so that few samples give no
/// speckles. The first of the `levels` has `texels` over the whole sphere.
pub(crate) fn ggx_lobe(roughness: f32, samples: u32, texels: f32, levels: usize) -> Vec<(Vec3, f32, f32)> {
    let alpha2 = roughness.powi(4);
    let lobe: Vec<(Vec3, f32, f32)> = (0..samples)
        .map(|index| {
            let (turn, rise) =
                (index.reverse_bits() as f32 / 2f32.powi(32) * TAU, (index as f32 + 0.5) / samples as f32);
            let cos2 = (1.0 - rise) / (1.0 + (alpha2 - 1.0) * rise);
            let halfway = (Vec2::from_angle(turn) * (1.0 - cos2).sqrt()).extend(cos2.sqrt());
            let density = alpha2 / (4.0 * PI * (cos2 * (alpha2 - 1.0) + 1.0).powi(2));
            let covered = texels / (4.0 * PI * density * samples as f32);
            let toward = 2.0 * halfway.z * halfway - Vec3::Z;
            let unmasked = toward.z / (toward.z + (toward.z * toward.z * (1.0 - alpha2) + alpha2).sqrt());
            (toward, (0.5 * covered.log2() + 0.25).clamp(0.0, levels as f32 - 1.001), unmasked)
        })
        .filter(|(toward, ..)| toward.z > 0.0)
        .collect();
    let total: f32 = lobe.iter().map(|(.., weight)| weight).sum();
    lobe.into_iter().map(|(toward, level, weight)| (toward, level, weight / total)).collect()
}

async fn blur(chain: &[Cube], side: usize, roughness: f32, samples: u32) -> Cube {
    let lobe = ggx_lobe(roughness, samples, (6 * SIDE * SIDE) as f32, chain.len());
    Cube::from_fn(side, |normal| {
        let (tangent, bitangent) = normal.any_orthonormal_pair();
        let weighted = lobe.iter().map(|&(local, level, weight)| {
            let toward = tangent * local.x + bitangent * local.y + normal * local.z;
            chain[level as usize].sample(toward).lerp(chain[level as usize + 1].sample(toward), level.fract()) * weight
        });
        weighted.sum()
    })
    .await
}

/// The real spherical harmonics up to the second band, without their constants. The shader has the same.
fn basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, x * z, 3.0 * y * y - 1.0, x * x - z * z]
}

/// From unit directions, each with a weight in proportion to its solid angle and a radiance.
pub(crate) fn irradiance(cones: impl Iterator<Item = (Vec3, f32, Vec3)>) -> [Vec4; 9] {
    // Each constant squared, times 4 pi, times the cosine lobe's share of its band: 1, 2/3 and 1/4.
    const SCALES: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];
    let (mut sums, mut total) = ([Vec3::ZERO; 9], 0.0);
    for (toward, solid_angle, radiance) in cones {
        total += solid_angle;
        for (sum, weight) in sums.iter_mut().zip(basis(toward)) {
            *sum += radiance * weight * solid_angle;
        }
    }
    std::array::from_fn(|index| (sums[index] * SCALES[index] / total).extend(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sky_that_is_white_above_and_black_below_lights_by_the_share_of_it_in_view() {
        let sky = TextureData::rgba8(2, 2, [[255; 4], [255; 4], [0, 0, 0, 255], [0, 0, 0, 255]].concat());
        let coefficients = stagelight_assets::paced::at_once(prefilter(sky)).irradiance;
        for (normal, expected) in [(Vec3::Y, 1.0), (Vec3::X, 0.5), (Vec3::NEG_Y, 0.0)] {
            let radiance: f32 =
                coefficients.iter().zip(basis(normal)).map(|(coefficient, weight)| coefficient.x * weight).sum();
            assert!((radiance - expected).abs() < 0.01, "{normal}: {radiance}");
        }
    }
}
