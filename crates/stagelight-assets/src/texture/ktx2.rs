//! KTX 2 files, which name their formats as Vulkan does.

use std::io::Read;

use ::ktx2::{Header, LevelIndex, SupercompressionScheme};

use super::Allowance;
use super::container::{Shape, ktx_value, opaque_bc1, orient, swizzle};
use super::stored::Stored::{self, Floats, Halves, Native, Signed};
use super::{broken, cut_off, unsupported};
use crate::TexelFormat::{self, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7, EacR, EacRg, Etc2Rgb, Etc2RgbA1, Etc2Rgba};
use crate::{Diagnostic, TextureData};

pub(super) const MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

const OPAQUE_BC1: [u32; 2] = [131, 132];

pub(super) fn read(bytes: &[u8], allowance: &Allowance) -> Result<TextureData, Diagnostic> {
    // The library's whole-file reader panics on some format descriptors, which are not needed anyway.
    let (header, rest) = bytes.split_first_chunk().ok_or_else(cut_off)?;
    let header = Header::from_bytes(header).map_err(broken)?;
    let index = rest.as_chunks().0.get(..header.level_count.max(1) as usize).ok_or_else(cut_off)?;
    let index: Vec<LevelIndex> = index.iter().map(LevelIndex::from_bytes).collect();
    let shape = Shape {
        width: header.pixel_width,
        height: header.pixel_height,
        depth: header.pixel_depth,
        layers: header.layer_count,
        faces: header.face_count,
        levels: header.level_count,
    };
    let texture = match header.format {
        Some(format) => read_levels(bytes, &index, format, header.supercompression_scheme, &shape, allowance)?,
        None if header.supercompression_scheme == Some(SupercompressionScheme::ZLIB) => {
            return Err(unsupported("Basis Universal under zlib").help("encode it again with Zstandard"));
        }
        #[cfg(feature = "basis")]
        None => super::basis::read(bytes, header, &index, &shape, allowance)?,
        #[cfg(not(feature = "basis"))]
        None => return Err(unsupported("Basis Universal, without the `basis` feature,")),
    };
    let metadata = range(bytes, header.index.kvd_byte_offset.into(), header.index.kvd_byte_length.into())?;
    let [orientation, pattern] =
        ["KTXorientation", "KTXswizzle"].map(|key| ktx_value(metadata, key, u32::from_le_bytes));
    Ok(orient(swizzle(texture, pattern), orientation.first() == Some(&b'l'), orientation.get(1) == Some(&b'u')))
}

pub(super) fn range(bytes: &[u8], offset: u64, length: u64) -> Result<&[u8], Diagnostic> {
    let [offset, length] = [offset, length].map(|count| usize::try_from(count).unwrap_or(usize::MAX));
    bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(cut_off)
}

fn read_levels(
    bytes: &[u8],
    index: &[LevelIndex],
    format: ::ktx2::Format,
    scheme: Option<SupercompressionScheme>,
    shape: &Shape,
    allowance: &Allowance,
) -> Result<TextureData, Diagnostic> {
    let stored = from_vulkan(format.value()).ok_or_else(|| unsupported(format_args!("Vulkan format {format:?}")))?;
    let mut texture = shape.texture(stored, allowance)?;
    for (level, place) in (0..texture.levels.len()).zip(index) {
        let source = range(bytes, place.byte_offset, place.byte_length)?;
        let size = texture.level_size(level);
        let expected = stored.face_bytes(size) * texture.face_count() as usize;
        let stream: Box<dyn Read> = match scheme {
            None => Box::new(source),
            Some(SupercompressionScheme::ZLIB) => Box::new(flate2::bufread::ZlibDecoder::new(source)),
            #[cfg(not(feature = "zstd"))]
            Some(SupercompressionScheme::Zstandard) => {
                return Err(unsupported("Zstandard, without the `zstd` feature,"));
            }
            #[cfg(feature = "zstd")]
            Some(SupercompressionScheme::Zstandard) => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(source).map_err(broken)?)
            }
            Some(scheme) => return Err(unsupported(format_args!("{scheme:?} supercompression"))),
        };
        let mut texels = Vec::with_capacity(expected.min(source.len()));
        stream.take(expected as u64).read_to_end(&mut texels).map_err(broken)?;
        if texels.len() < expected {
            return Err(broken(format!("level {level} has {} bytes, not {expected}", texels.len())));
        }
        if level == 0 {
            texture.overflow = stored.overflow(&texels, 0);
        }
        texture.levels[level] = stored.convert(texels, size);
    }
    Ok(if OPAQUE_BC1.contains(&format.value()) { opaque_bc1(texture) } else { texture })
}

/// Pairs are a format's linear and sRGB numbers.
fn from_vulkan(format: u32) -> Option<Stored> {
    Some(match format {
        2 => Stored::RGBA4,
        4 => Stored::RGB565,
        6 => Stored::RGB5A1,
        8 => Stored::A1RGB5,
        9 | 15 => Stored::unorm(1, 1),
        16 | 22 => Stored::unorm(2, 1),
        23 | 29 => Stored::unorm(3, 1),
        30 | 36 => Stored::BGR8,
        37 | 43 | 51 | 57 => Stored::RGBA8,
        44 | 50 => Stored::BGRA8,
        64 => Stored::RGB10A2,
        70 | 77 | 84 | 91 => Stored::unorm((format as usize - 63) / 7, 2),
        76 | 83 | 90 | 97 => Halves((format as usize - 69) / 7),
        100 | 103 | 106 | 109 => Floats((format as usize - 97) / 3),
        122 => Stored::Rg11b10,
        123 => Stored::Rgb9e5,
        131..=134 => Native(Bc1),
        135 | 136 => Native(Bc2),
        137 | 138 => Native(Bc3),
        139 => Native(Bc4),
        140 => Signed(Bc4),
        141 => Native(Bc5),
        142 => Signed(Bc5),
        143 => Native(Bc6h),
        144 => Signed(Bc6h),
        145 | 146 => Native(Bc7),
        147 | 148 => Native(Etc2Rgb),
        149 | 150 => Native(Etc2RgbA1),
        151 | 152 => Native(Etc2Rgba),
        153 => Native(EacR),
        154 => Signed(EacR),
        155 => Native(EacRg),
        156 => Signed(EacRg),
        157..=184 => Native(TexelFormat::astc((format as usize - 157) / 2)),
        _ => return None,
    })
}
