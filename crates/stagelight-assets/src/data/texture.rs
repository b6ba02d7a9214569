//! Texels, and how they are sampled.

use std::path::PathBuf;

/// How texels are stored. Whether 8-bit colour is sRGB is up to the slot that uses the texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TexelFormat {
    /// Four bytes.
    #[default]
    Rgba8,
    /// Four half floats, linear.
    Rgba16Float,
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
    /// One image or six.
    pub kind: TextureKind,
    /// How `levels` is encoded.
    pub format: TexelFormat,
    /// Mip levels, largest first, each holding all of its faces with no padding.
    pub levels: Vec<Vec<u8>>,
    /// Whether the renderer makes mip levels when only one is given.
    pub generate_mips: bool,
}

impl TextureData {
    /// A flat image from rows of RGBA bytes.
    pub fn rgba8(width: u32, height: u32, texels: Vec<u8>) -> Self {
        Self { width, height, levels: vec![texels], generate_mips: true, ..Self::default() }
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
