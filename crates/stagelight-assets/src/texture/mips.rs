//! Mip chains. Each texel is the mean of exactly the area it covers, so odd sizes neither shift nor lose their edges.

use std::sync::LazyLock;

use glam::Vec4;
use rayon::prelude::*;

use super::stored::{half_bytes, half_texel, word_texel};
use crate::{TexelFormat, TextureData};

/// Fine enough that every byte survives the round trip.
const LINEAR_STEPS: usize = 1 << 14;

static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0)));
static SRGB_FROM_LINEAR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=LINEAR_STEPS).map(|step| (linear_to_srgb(step as f32 / LINEAR_STEPS as f32) * 255.0 + 0.5) as u8).collect()
});

/// The light of an sRGB value from 0 to 1.
#[inline]
pub fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// The sRGB value of light from 0 to 1.
#[inline]
pub fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.0031308 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// A texel as linear colour and alpha. Only sums of these mean anything to [`encode`], with the same `srgb`.
#[inline]
pub(super) fn decode(texel: &[u8; 4], srgb: bool) -> Vec4 {
    if srgb {
        let (linear, [r, g, b, a]) = (&*LINEAR_FROM_SRGB, *texel);
        Vec4::new(linear[r as usize], linear[g as usize], linear[b as usize], f32::from(a))
    } else {
        Vec4::from_array(texel.map(f32::from))
    }
}

#[inline]
pub(super) fn encode(texel: Vec4, srgb: bool) -> [u8; 4] {
    if srgb {
        let encoded = &**SRGB_FROM_LINEAR;
        let encode = |value: f32| encoded[((value * LINEAR_STEPS as f32 + 0.5) as u16 as usize).min(LINEAR_STEPS)];
        [encode(texel.x), encode(texel.y), encode(texel.z), (texel.w + 0.5) as u8]
    } else {
        (texel + 0.5).to_array().map(|value| value as u8)
    }
}

impl TextureData {
    /// The largest level with a new chain below it, down to 1x1. A compressed texture is decompressed first.
    ///
    /// With `srgb`, colour that is stored as integers is averaged in linear light.
    pub fn with_mips(&self, srgb: bool) -> TextureData {
        if self.format.is_compressed() {
            return self.decompressed().with_mips(srgb);
        }
        let recolor =
            |texel: Vec4, curve: fn(f32) -> f32| if srgb { texel.truncate().map(curve).extend(texel.w) } else { texel };
        let from_words = |texel: &[u8; 8]| recolor(word_texel(texel) / 65535.0, srgb_to_linear);
        let to_words = |texel: Vec4| {
            let words = (recolor(texel, linear_to_srgb) * 65535.0 + 0.5).to_array();
            bytemuck::cast(words.map(|value| (value as u16).to_le_bytes()))
        };

        let mut levels = vec![self.levels[0].clone()];
        for level in 1..self.full_level_count() {
            let (larger, sizes) = (&levels[level - 1], [self.level_size(level - 1), self.level_size(level)]);
            levels.push(match self.format {
                TexelFormat::Rgba16Float => halve(larger, sizes, |texel| half_texel(texel), |v| half_bytes(v.into())),
                TexelFormat::Rgba16 => halve(larger, sizes, from_words, to_words),
                _ if srgb => halve(larger, sizes, |texel| decode(texel, true), |texel| encode(texel, true)),
                _ => halve(larger, sizes, |texel| decode(texel, false), |texel| encode(texel, false)),
            });
        }
        self.with_levels(self.format, levels)
    }
}

/// The shares that texel `at` of `smaller` takes from texels `2 * at` onwards of `larger`, and how many there are.
fn shares(at: usize, larger: usize, smaller: usize) -> ([f32; 3], usize) {
    match larger {
        1 => ([1.0, 0.0, 0.0], 1),
        _ if larger.is_multiple_of(2) => ([0.5, 0.5, 0.0], 2),
        _ => ([smaller - at, smaller, at + 1].map(|part| part as f32 / larger as f32), 3),
    }
}

pub(super) fn halve<const BYTES: usize>(
    larger: &[u8],
    sizes: [[u32; 2]; 2],
    decode: impl Fn(&[u8; BYTES]) -> Vec4 + Sync,
    encode: impl Fn(Vec4) -> [u8; BYTES] + Sync,
) -> Vec<u8> {
    let [[wide, tall], [width, height]] = sizes.map(|size| size.map(|side| side as usize));
    let larger = larger.as_chunks::<BYTES>().0;
    let mut smaller = vec![0; larger.len() / (wide * tall) * width * height * BYTES];
    let columns: Vec<_> = (0..width).map(|x| shares(x, wide, width)).collect();
    let rows = smaller.as_chunks_mut::<BYTES>().0.par_chunks_mut(width).enumerate().with_min_len(64);
    // Two spare sums let every column read three.
    let new_sums = || vec![Vec4::ZERO; wide + 2];
    rows.for_each_init(new_sums, |sums, (row, out)| {
        let (face, y) = (row / height, row % height);
        let (weights, count) = shares(y, tall, height);
        sums.fill(Vec4::ZERO);
        for (source, &weight) in larger[(face * tall + 2 * y) * wide..].chunks(wide).zip(&weights[..count]) {
            for (sum, texel) in sums.iter_mut().zip(source) {
                *sum += decode(texel) * weight;
            }
        }
        for ((texel, ([a, b, c], _)), sums) in out.iter_mut().zip(&columns).zip(sums.windows(3).step_by(2)) {
            *texel = encode(sums[0] * *a + sums[1] * *b + sums[2] * *c);
        }
    });
    smaller
}
