//! Turns a panorama or cube map into what shading needs: a cube blurred for each roughness, and its irradiance.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use stagelight_assets::srgb_to_linear;
use stagelight_assets::{TexelFormat, TextureData, TextureKind};

/// Texels along the sharpest level of the prefiltered cube.
const SIDE: usize = 128;
/// Roughness runs evenly from 0 at the first level to 1 at the last, which is 4 texels a side.
const LEVELS: usize = 6;
const SAMPLES: u32 = 96;

pub(super) struct Prefiltered {
    /// The file's own image, to be seen as the sky.
    pub sky: TextureData,
    pub specular: TextureData,
    /// Coefficients of `basis`, whose sum is the radiance of a white matte surface.
    pub irradiance: [Vec4; 9],
}

/// One level of a cube, in linear light.
struct Cube {
    side: usize,
    texels: Vec<Vec3>,
}

/// `uv` runs from -1 to 1 across a face, from its top left.
fn direction(face: usize, Vec2 { x: u, y: v }: Vec2) -> Vec3 {
    Vec3::from([[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]][face])
}

/// The face that a direction meets, and where, from 0 to 1.
fn face_of(toward: Vec3) -> (usize, Vec2) {
    let axis = toward.abs().max_position();
    let (face, Vec3 { x, y, z }) = (axis * 2 + usize::from(toward[axis] < 0.0), toward / toward[axis].abs());
    (face, Vec2::from([[-z, -y], [z, -y], [x, z], [x, -z], [x, -y], [-x, -y]][face]) * 0.5 + 0.5)
}

impl Cube {
    /// `radiance` is given each texel's face and its centre there.
    fn from_fn(side: usize, radiance: impl Fn(usize, Vec2) -> Vec3 + Sync) -> Self {
        let texels = (0..6 * side * side).into_par_iter().map(|at| {
            let cell = Vec2::new((at % side) as f32, (at / side % side) as f32);
            radiance(at / (side * side), (cell + 0.5) / side as f32 * 2.0 - 1.0)
        });
        Self { side, texels: texels.collect() }
    }

    fn sample(&self, toward: Vec3) -> Vec3 {
        let (face, uv) = face_of(toward);
        let at = (uv * self.side as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(self.side as f32 - 1.0));
        let (x, y) = (at.x as usize, at.y as usize);
        let texel = |x: usize, y: usize| {
            self.texels[(face * self.side + y.min(self.side - 1)) * self.side + x.min(self.side - 1)]
        };
        let row = |y| texel(x, y).lerp(texel(x + 1, y), at.x.fract());
        row(y).lerp(row(y + 1), at.y.fract())
    }
}

pub(super) fn prefilter(mut sky: TextureData) -> Prefiltered {
    sky.generate_mips = false;
    let decoded = sky.decompressed();
    let texel = |toward: Vec3| {
        let (face, uv) = match decoded.kind {
            TextureKind::Cube => face_of(toward),
            _ => (0, Vec2::new(toward.x.atan2(-toward.z) / TAU + 0.5, toward.normalize().y.acos() / PI)),
        };
        let [x, y] = [(uv.x, decoded.width), (uv.y, decoded.height)]
            .map(|(along, side)| ((along * side as f32) as u32).min(side - 1));
        let color = decoded.texel(face as _, x, y).truncate();
        let light = if decoded.format == TexelFormat::Rgba8 { color.map(srgb_to_linear) } else { color };
        light.map(|part| if part.is_nan() { 0.0 } else { part.clamp(0.0, 60_000.0) })
    };
    // Enough taps to meet every texel of a large image, so that a small sun keeps its energy.
    let face_width = if decoded.kind == TextureKind::Cube { decoded.width } else { decoded.width / 4 };
    let taps = (face_width as usize).div_ceil(SIDE).clamp(2, 16);
    let mut chain = vec![Cube::from_fn(SIDE, |face, uv| {
        let offset = |tap: usize| (Vec2::new((tap % taps) as f32, (tap / taps) as f32) + 0.5) / taps as f32 - 0.5;
        (0..taps * taps).map(|tap| texel(direction(face, uv + offset(tap) * 2.0 / SIDE as f32))).sum::<Vec3>()
            / (taps * taps) as f32
    })];
    while let Some(larger) = chain.last().filter(|cube| cube.side > 1) {
        chain.push(Cube::from_fn(larger.side / 2, |face, uv| larger.sample(direction(face, uv))));
    }

    let mut specular = TextureData::default();
    (specular.name, specular.width, specular.height) = ("environment".into(), SIDE as u32, SIDE as u32);
    (specular.kind, specular.format) = (TextureKind::Cube, TexelFormat::Rgba16Float);
    for level in 0..LEVELS {
        let blurred = (level > 0).then(|| blur(&chain, SIDE >> level, level as f32 / (LEVELS - 1) as f32));
        let halves = blurred.as_ref().unwrap_or(&chain[0]).texels.iter().flat_map(|texel| texel.extend(1.0).to_array());
        specular.levels.push(halves.flat_map(|part| half::f16::from_f32(part).to_le_bytes()).collect());
    }
    Prefiltered { irradiance: irradiance(&chain[2]), sky, specular }
}

/// Averages the sky over the GGX lobe, seen head on. Each sample reads the level whose texels are as large as its
/// share of the lobe, so that few samples give no speckles.
fn blur(chain: &[Cube], side: usize, roughness: f32) -> Cube {
    let alpha2 = roughness.powi(4);
    let lobe: Vec<(Vec3, f32)> = (0..SAMPLES)
        .map(|index| {
            let (turn, rise) =
                (index.reverse_bits() as f32 / 2f32.powi(32) * TAU, (index as f32 + 0.5) / SAMPLES as f32);
            let cos2 = (1.0 - rise) / (1.0 + (alpha2 - 1.0) * rise);
            let halfway = (Vec2::from_angle(turn) * (1.0 - cos2).sqrt()).extend(cos2.sqrt());
            let density = alpha2 / (4.0 * PI * (cos2 * (alpha2 - 1.0) + 1.0).powi(2));
            let texels = (6 * SIDE * SIDE) as f32 / (4.0 * PI * density * SAMPLES as f32);
            (2.0 * halfway.z * halfway - Vec3::Z, (0.5 * texels.log2() + 0.5).clamp(0.0, chain.len() as f32 - 1.001))
        })
        .filter(|(toward, _)| toward.z > 0.0)
        .collect();
    let total: f32 = lobe.iter().map(|(toward, _)| toward.z).sum();
    Cube::from_fn(side, |face, uv| {
        let normal = direction(face, uv).normalize();
        let (tangent, bitangent) = normal.any_orthonormal_pair();
        let weighted = lobe.iter().map(|(local, level)| {
            let toward = tangent * local.x + bitangent * local.y + normal * local.z;
            chain[*level as usize].sample(toward).lerp(chain[*level as usize + 1].sample(toward), level.fract())
                * local.z
        });
        weighted.sum::<Vec3>() / total
    })
}

/// The real spherical harmonics up to the second band, without their constants. The shader has the same.
fn basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, x * z, 3.0 * y * y - 1.0, x * x - z * z]
}

fn irradiance(cube: &Cube) -> [Vec4; 9] {
    // Each constant squared, times 4 pi, times the cosine lobe's share of its band: 1, 2/3 and 1/4.
    const SCALES: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];
    let (mut sums, mut total) = ([Vec3::ZERO; 9], 0.0);
    for (at, texel) in cube.texels.iter().enumerate() {
        let cell = Vec2::new((at % cube.side) as f32, (at / cube.side % cube.side) as f32);
        let toward = direction(at / cube.side.pow(2), (cell + 0.5) / cube.side as f32 * 2.0 - 1.0);
        let solid_angle = toward.length().powi(-3);
        total += solid_angle;
        sums.iter_mut().zip(basis(toward.normalize())).for_each(|(sum, weight)| *sum += *texel * weight * solid_angle);
    }
    std::array::from_fn(|index| (sums[index] * SCALES[index] / total).extend(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sky_that_is_white_above_and_black_below_lights_by_the_share_of_it_in_view() {
        let sky = TextureData::rgba8(2, 2, [[255; 4], [255; 4], [0, 0, 0, 255], [0, 0, 0, 255]].concat());
        let coefficients = prefilter(sky).irradiance;
        for (normal, expected) in [(Vec3::Y, 1.0), (Vec3::X, 0.5), (Vec3::NEG_Y, 0.0)] {
            let radiance: f32 =
                coefficients.iter().zip(basis(normal)).map(|(coefficient, weight)| coefficient.x * weight).sum();
            assert!((radiance - expected).abs() < 0.01, "{normal}: {radiance}");
        }
    }

    #[test]
    fn a_direction_finds_the_texel_that_it_came_from() {
        for face in 0..6 {
            let (found, uv) = face_of(direction(face, Vec2::new(0.5, -0.25)));
            assert_eq!((found, uv), (face, Vec2::new(0.75, 0.375)));
        }
    }
}
