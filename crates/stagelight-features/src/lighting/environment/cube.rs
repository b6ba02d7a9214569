//! A cube map of radiance, and the projection of an image onto one.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};
use stagelight_assets::{TexelFormat, TextureData, TextureKind, paced, srgb_to_linear};

/// The parts that an image is projected in. The count is fixed, so that every machine adds in the same order.
const BANDS: usize = 6;

/// One level of a cube, in linear light.
pub(super) struct Cube {
    pub side: usize,
    pub texels: Vec<Vec3>,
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

/// A texel's unit direction and its solid angle.
pub(super) fn texel_cone(side: usize, index: usize) -> (Vec3, f32) {
    let cell = Vec2::new((index % side) as f32, (index / side % side) as f32);
    let toward = direction(index / (side * side), (cell + 0.5) / side as f32 * 2.0 - 1.0);
    let nearness = toward.length_recip();
    (toward * nearness, nearness.powi(3) * 4.0 / (side * side) as f32)
}

/// The four texels about a direction, with their weights.
fn bilinear(side: usize, toward: Vec3) -> [(usize, f32); 4] {
    let (face, uv) = face_of(toward);
    let at = (uv * side as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(side as f32 - 1.0));
    let (x, y) = (at.x as usize, at.y as usize);
    let (right, down) = (at.x - x as f32, at.y - y as f32);
    let index = |x: usize, y: usize| (face * side + y.min(side - 1)) * side + x.min(side - 1);
    [
        (index(x, y), (1.0 - right) * (1.0 - down)),
        (index(x + 1, y), right * (1.0 - down)),
        (index(x, y + 1), (1.0 - right) * down),
        (index(x + 1, y + 1), right * down),
    ]
}

/// One row of an image's texels as light, counting the rows of all its faces.
fn read_row(image: &TextureData, row: usize) -> Vec<Vec3> {
    let (face, y) = (row as u32 / image.height, row as u32 % image.height);
    let light = |x| {
        let color = image.texel(face, x, y).truncate();
        let light = if image.format == TexelFormat::Rgba16Float { color } else { color.map(srgb_to_linear) };
        light.map(|part| if part > 0.0 { part.min(65504.0) } else { 0.0 })
    };
    let mut texels: Vec<Vec3> = (0..image.width).map(light).collect();
    let start = row * texels.len();
    let overflow = &image.overflow[image.overflow.partition_point(|(index, _)| *index < start)..];
    for (index, light) in overflow.iter().take_while(|(index, _)| *index < start + image.width as usize) {
        // Sums of many such texels must stay finite.
        texels[index - start] = light.clamp(Vec3::ZERO, Vec3::splat(1e15));
    }
    texels
}

impl Cube {
    /// `radiance` is given each texel's unit direction.
    pub async fn from_fn(side: usize, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let row = async |row: usize| -> Vec<Vec3> {
            (row * side..(row + 1) * side).map(|index| radiance(texel_cone(side, index).0)).collect()
        };
        Self { side, texels: paced::map((0..6 * side).collect(), row).await.concat() }
    }

    /// Spreads each texel of a panorama or cube over the texels that it covers. Looking the image up
    /// from each of them instead would miss a small sun, or count it several times.
    pub async fn project(image: &TextureData, side: usize) -> Self {
        let decoded = image.format.is_compressed().then(|| image.decompressed());
        let image = decoded.as_ref().unwrap_or(image);
        let is_cube = image.kind == TextureKind::Cube;
        let (width, height) = (image.width as usize, image.height as usize);
        // Texels are cut into parts that are well under the size of the cube's.
        let wanted = if is_cube { [3 * side, 3 * side] } else { [12 * side, 6 * side] };
        let (across, down) = (wanted[0].div_ceil(width), wanted[1].div_ceil(height));
        let (columns, rows) = (width * across, height * down);
        let along = |part: usize, parts: usize| (part as f32 + 0.5) / parts as f32;
        let azimuths: Vec<Vec2> = (0..columns).map(|x| Vec2::from_angle((along(x, columns) - 0.5) * TAU)).collect();
        let all_rows = rows * image.face_count() as usize;
        let band = async |band: usize| {
            let mut sums = vec![Vec4::ZERO; 6 * side * side];
            for row in all_rows * band / BANDS..all_rows * (band + 1) / BANDS {
                paced::pause().await;
                let (texels, v) = (read_row(image, row / down), along(row % rows, rows));
                let (level, up) = (v * PI).sin_cos();
                for (column, azimuth) in azimuths.iter().enumerate() {
                    let (toward, solid_angle) = if is_cube {
                        let toward = direction(row / rows, Vec2::new(along(column, columns), v) * 2.0 - 1.0);
                        (toward, toward.length_recip().powi(3))
                    } else {
                        (Vec3::new(azimuth.y * level, up, -azimuth.x * level), level)
                    };
                    let light = texels[column / across].extend(1.0) * solid_angle;
                    for (index, weight) in bilinear(side, toward) {
                        sums[index] += light * weight;
                    }
                }
            }
            sums
        };
        let bands = paced::map((0..BANDS).collect(), band).await;
        let sums = (0..6 * side * side).map(|index| bands.iter().map(|band| band[index]).sum::<Vec4>());
        Self { side, texels: sums.map(|sum| sum.truncate() / sum.w).collect() }
    }

    pub fn sample(&self, toward: Vec3) -> Vec3 {
        bilinear(self.side, toward).into_iter().map(|(index, weight)| self.texels[index] * weight).sum()
    }

    /// Each texel's unit direction, solid angle and radiance.
    pub fn cones(&self) -> impl Iterator<Item = (Vec3, f32, Vec3)> {
        self.texels.iter().enumerate().map(|(index, radiance)| {
            let (toward, solid_angle) = texel_cone(self.side, index);
            (toward, solid_angle, *radiance)
        })
    }

    /// The radiance over all directions.
    pub fn mean(&self) -> Vec3 {
        self.cones().map(|(_, solid_angle, radiance)| radiance * solid_angle).sum::<Vec3>() / (4.0 * PI)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_direction_finds_the_texel_that_it_came_from() {
        for face in 0..6 {
            let (found, uv) = face_of(direction(face, Vec2::new(0.5, -0.25)));
            assert_eq!((found, uv), (face, Vec2::new(0.75, 0.375)));
        }
    }

    #[test]
    fn one_bright_texel_keeps_its_light_wherever_it_is() {
        for (width, x, y) in [(64, 5, 9), (512, 64, 78), (512, 300, 2), (512, 192, 128), (400, 33, 170)] {
            let (height, mut texels) = (width / 2, vec![0; width * width * 2]);
            texels[(y * width + x) * 4] = 255;
            let found =
                paced::at_once(Cube::project(&TextureData::rgba8(width as u32, height as u32, texels), 128)).mean().x;
            let rim = |y: usize| (y as f32 / height as f32 * PI).cos();
            let expected = (rim(y) - rim(y + 1)) / (2 * width) as f32;
            assert!((found / expected - 1.0).abs() < 0.03, "{width} {x} {y}: {found} for {expected}");
        }
    }
}
