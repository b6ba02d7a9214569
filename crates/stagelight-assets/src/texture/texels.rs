//! Sizes of formats and levels, and access to single texels.

use glam::Vec4;

use super::blocks::{MAX_BLOCK_BYTES, decode_block};
use super::srgb_to_linear;
use super::stored::{half_bytes, half_texel, word_texel};
use crate::{Diagnostic, TexelFormat, TextureData, TextureKind};

/// What Vulkan, Metal and Direct3D offer on a desktop.
pub(super) const MOST_LAYERS: u32 = 2048;

/// ASTC's footprints, in the order that OpenGL and Vulkan number them.
pub(super) const ASTC_BLOCKS: [[u8; 2]; 14] = [
    [4, 4],
    [5, 4],
    [5, 5],
    [6, 5],
    [6, 6],
    [8, 5],
    [8, 6],
    [8, 8],
    [10, 5],
    [10, 6],
    [10, 8],
    [10, 10],
    [12, 10],
    [12, 12],
];

impl TexelFormat {
    /// Texels across and down one block; `[1, 1]` if the format is not compressed.
    pub fn block_size(self) -> [u32; 2] {
        match self {
            Self::Rgba8 | Self::Rgba16 | Self::Rgba16Float => [1, 1],
            Self::Astc { block_width, block_height } => [block_width.into(), block_height.into()],
            _ => [4, 4],
        }
    }

    /// Bytes in one block.
    pub fn block_bytes(self) -> u32 {
        match self {
            Self::Rgba8 => 4,
            Self::Rgba16 | Self::Rgba16Float | Self::Bc1 | Self::Bc4 | Self::Etc2Rgb | Self::Etc2RgbA1 | Self::EacR => {
                8
            }
            _ => 16,
        }
    }

    /// Whether texels are stored in blocks.
    pub fn is_compressed(self) -> bool {
        self.block_size() != [1, 1]
    }

    /// The format that [`TextureData::decompressed`] gives.
    pub fn decompressed(self) -> Self {
        if matches!(self, Self::Bc6h | Self::Rgba16Float) { Self::Rgba16Float } else { Self::Rgba8 }
    }

    /// Bytes in one face of this size.
    pub(super) fn face_bytes(self, [width, height]: [u32; 2]) -> usize {
        let [across, down] = self.block_size();
        let blocks = (width.div_ceil(across) as usize).saturating_mul(height.div_ceil(down) as usize);
        blocks.saturating_mul(self.block_bytes() as usize)
    }

    pub(super) fn astc(footprint: usize) -> Self {
        let [block_width, block_height] = ASTC_BLOCKS[footprint];
        Self::Astc { block_width, block_height }
    }
}

impl TextureData {
    /// A magenta and black checker, to draw in place of a texture that is missing.
    #[doc(hidden)]
    pub fn placeholder() -> Self {
        const SIDE: u32 = 64;
        let texel =
            |at: u32| if (at % SIDE / 8 + at / SIDE / 8) & 1 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] };
        Self { name: "placeholder".into(), ..Self::rgba8(SIDE, SIDE, (0..SIDE * SIDE).flat_map(texel).collect()) }
    }

    /// One, six for a cube, or an array's layers.
    pub fn face_count(&self) -> u32 {
        match self.kind {
            TextureKind::Flat => 1,
            TextureKind::Cube => 6,
            TextureKind::Array { layers } => layers,
        }
    }

    /// The first layer, as a flat texture.
    #[doc(hidden)]
    pub fn first_layer(&self) -> Self {
        let first = |level: &Vec<u8>| level[..level.len() / self.face_count() as usize].to_vec();
        Self { kind: TextureKind::Flat, ..self.with_levels(self.format, self.levels.iter().map(first).collect()) }
    }

    /// Half floats in place of 16-bit integers, and linear ones in place of `srgb`.
    #[doc(hidden)]
    pub fn rgba16_as_halves(&self, srgb: bool) -> Self {
        let decode = |word: u16| f32::from(word) / 65535.0;
        let light: Vec<f32> =
            (0..=u16::MAX).map(|word| if srgb { srgb_to_linear(decode(word)) } else { decode(word) }).collect();
        let convert = |texel: &[u8; 8]| {
            let [r, g, b, a] = bytemuck::cast::<_, [u16; 4]>(*texel).map(u16::from_le);
            half_bytes([light[usize::from(r)], light[usize::from(g)], light[usize::from(b)], decode(a)])
        };
        let levels = self.levels.iter().map(|level| level.as_chunks().0.iter().flat_map(convert).collect());
        self.with_levels(TexelFormat::Rgba16Float, levels.collect())
    }

    /// A texture that was read from Basis Universal, again as 4x4 ASTC, or as ETC2 without `astc`.
    #[doc(hidden)]
    pub fn transcoded(&self, astc: bool) -> Option<Self> {
        #[cfg(feature = "basis")]
        return super::basis::transcoded(self, astc);
        #[cfg(not(feature = "basis"))]
        {
            _ = astc;
            None
        }
    }

    /// The width and height of a mip level, in texels.
    pub fn level_size(&self, level: usize) -> [u32; 2] {
        [self.width, self.height].map(|side| side.unbounded_shr(level as u32).max(1))
    }

    /// The number of levels down to 1x1.
    #[doc(hidden)]
    pub fn full_level_count(&self) -> usize {
        self.width.max(self.height).max(1).ilog2() as usize + 1
    }

    /// Checks that the levels hold what the size and format call for. The other methods rely on it.
    pub fn validate(&self) -> Result<(), Diagnostic> {
        let Self { name, width, height, format, .. } = self;
        let fail = |cause: String| {
            let texture = if name.is_empty() { "the texture".into() } else { format!("the texture \"{name}\"") };
            Err(Diagnostic::error("invalid-texture", format!("{texture} is {width}x{height} {format:?}, but {cause}")))
        };
        if *width == 0 || *height == 0 {
            return fail("a side cannot be 0".into());
        }
        if self.kind == TextureKind::Cube && width != height {
            return fail("a cube's faces must be square".into());
        }
        if !(1..=MOST_LAYERS).contains(&self.face_count()) {
            return fail(format!("it has {} layers, not 1 to {MOST_LAYERS}", self.face_count()));
        }
        if let TexelFormat::Astc { block_width, block_height } = *format
            && !ASTC_BLOCKS.contains(&[block_width, block_height])
        {
            return fail("ASTC has no such block size".into());
        }
        if !(1..=self.full_level_count()).contains(&self.levels.len()) {
            return fail(format!("it has {} levels, not 1 to {}", self.levels.len(), self.full_level_count()));
        }
        for (level, bytes) in self.levels.iter().enumerate() {
            let expected = format.face_bytes(self.level_size(level)).saturating_mul(self.face_count() as usize);
            if bytes.len() != expected {
                return fail(format!("level {level} has {} bytes, not {expected}", bytes.len()));
            }
        }
        Ok(())
    }

    /// A texel of the largest level as stored, so not decoded from sRGB. Integers come as 0 to 1.
    ///
    /// Coordinates past the edge read the edge. To read many compressed texels, call [`Self::decompressed`] first.
    pub fn texel(&self, face: u32, x: u32, y: u32) -> Vec4 {
        let (face, x, y) = (face.min(self.face_count() - 1), x.min(self.width - 1), y.min(self.height - 1));
        let [across, down] = self.format.block_size();
        let row = face as usize * self.height.div_ceil(down) as usize + (y / down) as usize;
        let block = row * self.width.div_ceil(across) as usize + (x / across) as usize;
        let stored = &self.levels[0][block * self.format.block_bytes() as usize..];
        let plain = self.format.decompressed();
        let value = |bytes: &[u8]| match plain {
            TexelFormat::Rgba16Float => half_texel(bytes),
            _ => Vec4::from_array(std::array::from_fn(|channel| f32::from(bytes[channel]))) / 255.0,
        };
        if self.format == TexelFormat::Rgba16 {
            return word_texel(stored) / 65535.0;
        } else if !self.format.is_compressed() {
            return value(stored);
        }
        let mut decoded = [0; MAX_BLOCK_BYTES];
        decode_block(self.format, stored, &mut decoded);
        value(&decoded[((y % down * across + x % across) * plain.block_bytes()) as usize..])
    }

    /// The same description with other texels.
    pub(super) fn with_levels(&self, format: TexelFormat, levels: Vec<Vec<u8>>) -> Self {
        Self {
            name: self.name.clone(),
            source: self.source.clone(),
            format,
            levels,
            overflow: Vec::new(),
            basis: None,
            ..*self
        }
    }
}
