//! Texels, and how they are sampled.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;

/// How texels are stored. Whether 8-bit colour is sRGB is up to the slot that uses the texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TexelFormat {
    /// Four bytes.
    #[default]
    Rgba8,
    /// Four half floats, linear.
    Rgba16Float,
    /// Four little-endian 16-bit integers, from 0 to 1. Like bytes, they are sRGB if their slot says so.
    Rgba16,
    /// DXT1.
    Bc1,
    /// DXT3.
    Bc2,
    /// DXT5.
    Bc3,
    /// One unsigned channel.
    Bc4,
    /// Two unsigned channels, often a normal map.
    Bc5,
    /// Unsigned half-float colour.
    Bc6h,
    /// High-quality RGBA.
    Bc7,
    /// ETC1 or ETC2 colour.
    Etc2Rgb,
    /// ETC2 with one bit of alpha.
    Etc2RgbA1,
    /// ETC2 with EAC alpha.
    Etc2Rgba,
    /// One unsigned channel.
    EacR,
    /// Two unsigned channels.
    EacRg,
    /// Low-range ASTC.
    Astc {
        /// Texels across a block.
        block_width: u8,
        /// Texels down a block.
        block_height: u8,
    },
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureKind {
    /// One image.
    #[default]
    Flat,
    /// Six square faces, in the order +X -X +Y -Y +Z -Z.
    Cube,
    /// Images of one size, for a shader's `texture_2d_array`. A `texture_2d` sees the first.
    Array {
        /// How many, from 1 to 2048.
        layers: u32,
    },
}

/// An image with its mip levels. Rows run from the top down.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TextureData {
    /// For reports and GPU labels.
    pub name: String,
    /// The file that holds only this texture, if one does. Hot reload watches it.
    pub source: Option<PathBuf>,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// One image, a cube or an array.
    pub kind: TextureKind,
    /// How `levels` is encoded.
    pub format: TexelFormat,
    /// Mip levels, largest first, each holding all of its faces or layers with no padding.
    pub levels: Vec<Vec<u8>>,
    /// Whether the renderer makes mip levels when only one is given.
    pub generate_mips: bool,
    /// The true colours of the largest level's texels that are too bright for half floats, such as a panorama's sun,
    /// by their index in rising order. In `levels` they are clamped.
    pub overflow: Vec<(usize, Vec3)>,
    pub(crate) basis: Option<Arc<BasisSource>>,
}

/// The Basis Universal file that a texture was read from, which can give other block formats.
#[derive(Debug, PartialEq)]
pub(crate) struct BasisSource {
    pub file: Vec<u8>,
    /// Of the texture as it was read. The file no longer stands for one that has been changed.
    pub digest: u64,
}

impl TextureData {
    /// A flat image from rows of RGBA bytes.
    pub fn rgba8(width: u32, height: u32, texels: Vec<u8>) -> Self {
        Self { width, height, levels: vec![texels], generate_mips: true, ..Self::default() }
    }

    /// An array from rows of RGBA bytes, one whole layer after another.
    pub fn rgba8_array(width: u32, height: u32, layers: u32, texels: Vec<u8>) -> Self {
        Self { kind: TextureKind::Array { layers }, ..Self::rgba8(width, height, texels) }
    }
}

/// What a coordinate outside 0..1 reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The image tiles.
    #[default]
    Repeat,
    /// The edge texel continues.
    Clamp,
    /// The image tiles, flipped each time.
    Mirror,
}

/// How neighbouring texels or mip levels combine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The closest one.
    Nearest,
    /// A weighted mean.
    #[default]
    Linear,
}

/// How a texture is read. The default repeats and is trilinear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Along u, then v.
    pub wrap: [Wrap; 2],
    /// When a texel is larger than a pixel.
    pub magnify: Filter,
    /// When a texel is smaller than a pixel.
    pub minify: Filter,
    /// Between mip levels; `None` reads only the largest.
    pub mips: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], magnify: Filter::Linear, minify: Filter::Linear, mips: Some(Filter::Linear) }
    }
}
