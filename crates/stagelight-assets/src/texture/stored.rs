//! The texel layouts that DDS and KTX files store, and their conversion to a [`TexelFormat`].

use glam::{Vec3, Vec4};
use half::f16;

use super::blocks::{decode_bc6h, decode_faces};
use crate::TexelFormat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stored {
    /// Used as it is.
    Native(TexelFormat),
    /// BC4, BC5 or EAC from -1 to 1, which becomes 0 to 1; or BC6H with negative values.
    Signed(TexelFormat),
    /// Little-endian integers of so many bytes, with masks for red, green, blue and alpha. Grey repeats a mask.
    Masked(usize, [u64; 4]),
    /// So many half floats.
    Halves(usize),
    /// So many floats.
    Floats(usize),
    /// Unsigned floats of 11, 11 and 10 bits.
    Rg11b10,
    /// Three 9-bit mantissas and their shared exponent.
    Rgb9e5,
}

impl Stored {
    pub const RGBA8: Self = Self::Native(TexelFormat::Rgba8);
    pub const BGRA8: Self = Self::Masked(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000]);
    pub const BGR8: Self = Self::Masked(3, [0xff_0000, 0xff00, 0xff, 0]);
    pub const RGB565: Self = Self::Masked(2, [0xf800, 0x07e0, 0x001f, 0]);
    pub const RGBA4: Self = Self::Masked(2, [0xf000, 0x0f00, 0x00f0, 0x000f]);
    pub const RGB5A1: Self = Self::Masked(2, [0xf800, 0x07c0, 0x003e, 0x0001]);
    pub const A1RGB5: Self = Self::Masked(2, [0x7c00, 0x03e0, 0x001f, 0x8000]);
    pub const RGB10A2: Self = Self::Masked(4, [0x3ff, 0x3ff << 10, 0x3ff << 20, 3 << 30]);

    /// The first `channels` of red, green, blue and alpha, each an integer of `bytes`.
    pub fn unorm(channels: usize, bytes: usize) -> Self {
        let mask = |channel| if channel < channels { ((1_u64 << (8 * bytes)) - 1) << (8 * bytes * channel) } else { 0 };
        if (channels, bytes) == (4, 1) {
            Self::RGBA8
        } else {
            Self::Masked(channels * bytes, std::array::from_fn(mask))
        }
    }

    pub fn format(self) -> TexelFormat {
        match self {
            Self::Signed(TexelFormat::Bc6h) => TexelFormat::Rgba16Float,
            Self::Native(format) | Self::Signed(format) => format,
            Self::Masked(_, masks) if masks.iter().any(|mask| mask.count_ones() > 8) => TexelFormat::Rgba16,
            Self::Masked(..) => TexelFormat::Rgba8,
            _ => TexelFormat::Rgba16Float,
        }
    }

    /// Bytes in one face of this size, without padding.
    pub fn face_bytes(self, size: [u32; 2]) -> usize {
        let texel_bytes = match self {
            Self::Native(format) | Self::Signed(format) => return format.face_bytes(size),
            Self::Masked(bytes, _) => bytes,
            Self::Halves(channels) => 2 * channels,
            Self::Floats(channels) => 4 * channels,
            Self::Rg11b10 | Self::Rgb9e5 => 4,
        };
        (size[0] as usize).saturating_mul(size[1] as usize).saturating_mul(texel_bytes)
    }

    /// The [`overflow`] of texels that come after `before` others in their level.
    pub fn overflow(self, bytes: &[u8], before: usize) -> Vec<(usize, Vec3)> {
        let Self::Floats(channels) = self else { return Vec::new() };
        let color = |texel: &[[u8; 4]]| {
            Vec3::from(std::array::from_fn(|at| texel.get(at).copied().map_or(0.0, f32::from_le_bytes)))
        };
        let found = overflow(bytes.as_chunks().0.chunks_exact(channels).map(color));
        found.into_iter().map(|(index, color)| (before + index, color)).collect()
    }

    /// Whole faces of this size, in [`Self::format`].
    pub fn convert(self, mut bytes: Vec<u8>, size: [u32; 2]) -> Vec<u8> {
        let texels = bytes.chunks_exact(self.face_bytes([1, 1]));
        let word = |texel: &[u8]| texel.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let floats = |texel: &[u8], bytes: usize, read: &dyn Fn(u64) -> f32| {
            let mut values = [0.0, 0.0, 0.0, 1.0];
            for (value, bytes) in values.iter_mut().zip(texel.chunks(bytes)) {
                *value = read(word(bytes));
            }
            half_bytes(values)
        };
        let half = |bits: u64| f16::from_bits(bits as u16).to_f32();
        match self {
            Self::Native(_) => bytes,
            Self::Signed(format @ TexelFormat::Bc6h) => {
                decode_faces(format, size, &bytes, |block, texels| decode_bc6h(block, texels, true))
            }
            Self::Signed(format) => {
                // Adding 128 to the endpoints keeps their order, so the rest of the block means the same.
                let endpoints = if matches!(format, TexelFormat::Bc4 | TexelFormat::Bc5) { 2 } else { 1 };
                for value in bytes.chunks_mut(8).flat_map(|channel| &mut channel[..endpoints]) {
                    *value ^= 0x80;
                }
                bytes
            }
            Self::Masked(_, masks) if self.format() == TexelFormat::Rgba16 => {
                let words = |texel| unmask(word(texel), masks, 65535).map(|value| (value as u16).to_le_bytes());
                texels.flat_map(words).flatten().collect()
            }
            Self::Masked(_, masks) => {
                texels.flat_map(|texel| unmask(word(texel), masks, 255).map(|value| value as u8)).collect()
            }
            Self::Halves(_) => texels.flat_map(|texel| floats(texel, 2, &half)).collect(),
            Self::Floats(_) => texels.flat_map(|texel| floats(texel, 4, &|bits| f32::from_bits(bits as u32))).collect(),
            Self::Rg11b10 => {
                let unpack = |w: u64| [half((w & 0x7ff) << 4), half((w >> 11 & 0x7ff) << 4), half(w >> 22 << 5), 1.0];
                texels.flat_map(|texel| half_bytes(unpack(word(texel)))).collect()
            }
            Self::Rgb9e5 => {
                let channel =
                    |word: u64, shift: u32| (word >> shift & 0x1ff) as f32 * ((word >> 27) as f32 - 24.0).exp2();
                texels.map(word).flat_map(|w| half_bytes([channel(w, 0), channel(w, 9), channel(w, 18), 1.0])).collect()
            }
        }
    }
}

/// Each channel from 0 to `full`.
fn unmask(word: u64, masks: [u64; 4], full: u64) -> [u64; 4] {
    std::array::from_fn(|channel| match masks[channel] {
        0 => [0, 0, 0, full][channel],
        mask => {
            let (value, largest) = ((word & mask) >> mask.trailing_zeros(), mask >> mask.trailing_zeros());
            if largest == full { value } else { (value * full + largest / 2) / largest }
        }
    })
}

/// An `Rgba16Float` texel that is finite, since one infinity would spread through every filter that touches it.
pub(super) fn half_bytes(values: [f32; 4]) -> [u8; 8] {
    let largest = f16::MAX.to_f32();
    let finite = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-largest, largest) };
    bytemuck::cast(values.map(|value| f16::from_f32(finite(value)).to_le_bytes()))
}

pub(super) fn half_texel(bytes: &[u8]) -> Vec4 {
    Vec4::from_array(std::array::from_fn(|at| f16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]).to_f32()))
}

/// An `Rgba16` texel, from 0 to 65535.
pub(super) fn word_texel(bytes: &[u8]) -> Vec4 {
    Vec4::from_array(std::array::from_fn(|at| u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]).into()))
}

/// The colours that [`half_bytes`] would clamp, each with its index.
pub(super) fn overflow(colors: impl Iterator<Item = Vec3>) -> Vec<(usize, Vec3)> {
    // A sun is a few thousand texels. A picture with more than this is too bright all over.
    const MOST: usize = 1 << 20;
    let is_clamped = |color: &Vec3| color.is_finite() && color.max_element() > f16::MAX.to_f32();
    colors.enumerate().filter(|(_, color)| is_clamped(color)).take(MOST).collect()
}
