//! Textures painted by code.

use std::sync::LazyLock;

use rayon::prelude::*;
use stagelight::TextureData;
use stagelight::assets::linear_to_srgb;
use stagelight::glam::{Vec2, Vec3, Vec4, vec2};

/// A grid of values of any kind: colours, heights, or a struct of both. Places in it are texture coordinates.
#[derive(Clone, Debug)]
pub(crate) struct Painting<T> {
    pub width: usize,
    pub height: usize,
    pub texels: Vec<T>,
}

/// sRGB bytes by the square root of the linear value, which spaces the entries about evenly.
static ENCODED: LazyLock<[u8; 1024]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let value = (index as f32 / 1023.0).powi(2);
        byte(linear_to_srgb(value))
    })
});

#[inline]
fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

impl<T: Copy + Send + Sync> Painting<T> {
    /// `paint` takes the centre of each texel.
    pub fn new(width: usize, height: usize, paint: impl Fn(Vec2) -> T + Sync) -> Self {
        let size = vec2(width as f32, height as f32);
        let texel = |index: usize| paint((vec2((index % width) as f32, (index / width) as f32) + 0.5) / size);
        Self { width, height, texels: (0..width * height).into_par_iter().map(texel).collect() }
    }

    /// The texel at a column and row, which wrap round.
    #[inline]
    pub fn texel(&self, column: i32, row: i32) -> T {
        let (column, row) = (column.rem_euclid(self.width as i32), row.rem_euclid(self.height as i32));
        self.texels[row as usize * self.width + column as usize]
    }

    /// Repaints a rectangle, which is cut off at the edges. `brush` takes the place within it, from -1 to 1.
    pub fn dab(&mut self, centre: Vec2, reach: Vec2, mut brush: impl FnMut(Vec2, &mut T)) {
        let size = vec2(self.width as f32, self.height as f32);
        let [low, high] = [centre - reach, centre + reach].map(|end| (end * size).round().clamp(Vec2::ZERO, size));
        for row in low.y as usize..high.y as usize {
            for column in low.x as usize..high.x as usize {
                let place = ((vec2(column as f32, row as f32) + 0.5) / size - centre) / reach;
                brush(place, &mut self.texels[row * self.width + column]);
            }
        }
    }

    /// A texture of linear colour and alpha, stored as sRGB.
    pub fn color_map(&self, name: &str, color: impl Fn(T) -> Vec4 + Sync) -> TextureData {
        let table = &*ENCODED;
        self.texture(name, |index| {
            let color = color(self.texels[index]).clamp(Vec4::ZERO, Vec4::ONE);
            let encode = |value: f32| table[(value.sqrt() * 1023.0 + 0.5) as usize];
            [encode(color.x), encode(color.y), encode(color.z), byte(color.w)]
        })
    }

    /// A texture of plain numbers from 0 to 1, such as roughness.
    pub fn data_map(&self, name: &str, values: impl Fn(T) -> Vec4 + Sync) -> TextureData {
        self.texture(name, |index| values(self.texels[index]).to_array().map(byte))
    }

    /// A normal map that tiles. `height` is in metres, and the texture is `metres` across.
    pub fn normal_map(&self, name: &str, metres: f32, height: impl Fn(T) -> f32 + Sync) -> TextureData {
        self.texture(name, |index| {
            let at = |x, y| height(self.texel((index % self.width) as i32 + x, (index / self.width) as i32 + y));
            let normal = Vec3::new(at(-1, 0) - at(1, 0), at(0, 1) - at(0, -1), 2.0 * metres / self.width as f32);
            (normal.normalize() * 0.5 + 0.5).extend(1.0).to_array().map(byte)
        })
    }

    fn texture(&self, name: &str, texel: impl Fn(usize) -> [u8; 4] + Sync + Send) -> TextureData {
        let texels: Vec<_> = (0..self.texels.len()).into_par_iter().map(texel).collect();
        let mut texture = TextureData::rgba8(self.width as u32, self.height as u32, texels.into_flattened());
        texture.name = name.into();
        texture
    }
}

impl<T: Copy + Send + Sync + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>> Painting<T> {
    /// The blend of the four texels round a place. The edge texels go on outside.
    #[inline]
    pub fn sample(&self, place: Vec2) -> T {
        let last = vec2(self.width as f32, self.height as f32) - 1.0;
        let place = (place * (last + 1.0) - 0.5).clamp(Vec2::ZERO, last - 1e-3);
        let (column, row) = (place.x as usize, place.y as usize);
        let (first, share) = (row * self.width + column, place - vec2(column as f32, row as f32));
        let line = |first: usize| self.texels[first] * (1.0 - share.x) + self.texels[first + 1] * share.x;
        line(first) * (1.0 - share.y) + line(first + self.width) * share.y
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kit::rgb;

    #[test]
    fn colours_keep_their_codes_and_a_slope_leans_its_normal_downhill() {
        let slope = Painting::new(8, 8, |uv| uv.x);
        assert_eq!(slope.color_map("", |_| rgb(0x0a80f3).extend(1.0)).levels[0][..4], [0x0a, 0x80, 0xf3, 255]);
        assert_eq!(slope.normal_map("", 1.0, |height| height).levels[0][12..16], [37, 128, 218, 255]);
        assert!((slope.sample(vec2(0.4, 0.9)) - 0.4).abs() < 1e-6);
    }
}
