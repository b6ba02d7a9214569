//! What DDS and KTX have in common: a header's shape, and texels stored the other way up or with channels swapped.

use super::Allowance;
use super::stored::{Stored, half_bytes};
use super::texels::MOST_LAYERS;
use super::{broken, check_size, unsupported};
use crate::{Diagnostic, Limits, TexelFormat, TextureData, TextureKind};

/// A header's counts. For all but the width, 0 means 1.
pub(super) struct Shape {
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    pub layers: u32,
    pub faces: u32,
    pub levels: u32,
}

impl Shape {
    /// A texture of this shape whose levels are still empty.
    pub fn texture(&self, stored: Stored, allowance: &Allowance) -> Result<TextureData, Diagnostic> {
        let texture = self.checked(stored, allowance.limits)?;
        let face_bytes = (0..texture.levels.len()).map(|level| texture.format.face_bytes(texture.level_size(level)));
        allowance.take(face_bytes.map(|bytes| bytes as u64 * u64::from(texture.face_count())).sum())?;
        Ok(texture)
    }

    /// The same, for a reader that has yet to choose the format that it keeps.
    pub fn checked(&self, stored: Stored, limits: &Limits) -> Result<TextureData, Diagnostic> {
        let kind = match (self.depth, self.layers, self.faces) {
            (2.., _, _) => return Err(unsupported("a volume texture")),
            (_, 2.., 2..) => return Err(unsupported("an array of cubes")),
            (_, layers @ 2..=MOST_LAYERS, _) => TextureKind::Array { layers },
            (_, layers @ 2.., _) => {
                return Err(unsupported(format_args!("an array of {layers} layers, over {MOST_LAYERS},")));
            }
            (_, _, 0 | 1) => TextureKind::Flat,
            (_, _, 6) => TextureKind::Cube,
            (_, _, faces) => return Err(broken(format!("it has {faces} faces, not 1 or 6"))),
        };
        let (width, height, format) = (self.width, self.height.max(1), stored.format());
        let generate_mips = !format.is_compressed();
        let mut texture = TextureData { width, height, kind, format, generate_mips, ..TextureData::default() };
        // A device may need it decompressed, so that is the size that counts.
        let plain = if format.is_compressed() { format.decompressed() } else { format };
        check_size(width, height, (plain.block_bytes() * texture.face_count()).into(), limits)?;
        texture.levels = vec![Vec::new(); (self.levels as usize).clamp(1, texture.full_level_count())];
        Ok(texture)
    }
}

/// The value of a key in either KTX version's metadata, where `word` reads a length in the file's byte order.
pub(super) fn ktx_value<'a>(mut metadata: &'a [u8], key: &str, word: impl Fn([u8; 4]) -> u32) -> &'a [u8] {
    while let Some((length, rest)) = metadata.split_first_chunk() {
        let Some(entry) = rest.get(..word(*length) as usize) else { break };
        let mut parts = entry.split(|&byte| byte == 0);
        if parts.next().is_some_and(|name| name.eq_ignore_ascii_case(key.as_bytes())) {
            return parts.next().unwrap_or_default();
        }
        metadata = rest.get(entry.len().next_multiple_of(4)..).unwrap_or_default();
    }
    &[]
}

fn unblocked(texture: TextureData) -> TextureData {
    if texture.format.is_compressed() { texture.decompressed() } else { texture }
}

/// Mirrors a flat texture or an array whose rows run leftwards or upwards. Cubes have only one layout.
pub(super) fn orient(mut texture: TextureData, leftwards: bool, upwards: bool) -> TextureData {
    if texture.kind == TextureKind::Cube || !(leftwards || upwards) {
        return texture;
    }
    texture = unblocked(texture);
    let (width, height) = (texture.width as usize, texture.height as usize);
    for (index, _) in &mut texture.overflow {
        let (x, y, face) = (*index % width, *index / width % height, *index / (width * height));
        let (x, y) = (if leftwards { width - 1 - x } else { x }, if upwards { height - 1 - y } else { y });
        *index = (face * height + y) * width + x;
    }
    texture.overflow.sort_unstable_by_key(|(index, _)| *index);
    for level in 0..texture.levels.len() {
        let row_bytes = texture.format.face_bytes([texture.level_size(level)[0], 1]);
        let face_bytes = texture.format.face_bytes(texture.level_size(level));
        let texels = &mut texture.levels[level];
        // Reversing a whole and then each of its parts reverses the order of the parts.
        let mut reverse_each = |bytes: usize| texels.chunks_mut(bytes).for_each(<[u8]>::reverse);
        if upwards {
            reverse_each(face_bytes);
            reverse_each(row_bytes);
        }
        if leftwards {
            reverse_each(row_bytes);
            reverse_each(texture.format.block_bytes() as usize);
        }
    }
    texture
}

/// Takes each channel from the one that `pattern` names, out of `rgba01`.
pub(super) fn swizzle(texture: TextureData, pattern: &[u8]) -> TextureData {
    let sources: Vec<usize> =
        pattern.iter().filter_map(|name| b"rgba01".iter().position(|known| known == name)).collect();
    let unchanged: &[u8] = match texture.format {
        TexelFormat::Bc4 | TexelFormat::EacR => b"r001",
        TexelFormat::Bc5 | TexelFormat::EacRg => b"rg01",
        TexelFormat::Bc6h | TexelFormat::Etc2Rgb => b"rgb1",
        _ => b"rgba",
    };
    if sources.len() != 4 || pattern.starts_with(b"rgba") || pattern.starts_with(unchanged) {
        return texture;
    }
    let mut texture = unblocked(texture);
    let bytes = texture.format.block_bytes() as usize / 4;
    for (_, color) in &mut texture.overflow {
        let choices = [color.x, color.y, color.z, 1.0, 0.0, 1.0];
        *color = [0, 1, 2].map(|channel| choices[sources[channel]]).into();
    }
    let one = if texture.format == TexelFormat::Rgba16Float { half_bytes([1.0; 4]) } else { [255; 8] };
    let mut choices = [0; 12];
    choices[5 * bytes..6 * bytes].copy_from_slice(&one[..bytes]);
    for texel in texture.levels.iter_mut().flat_map(|level| level.chunks_mut(4 * bytes)) {
        choices[..4 * bytes].copy_from_slice(texel);
        for (channel, source) in texel.chunks_mut(bytes).zip(&sources) {
            channel.copy_from_slice(&choices[source * bytes..][..bytes]);
        }
    }
    texture
}

/// For BC1 that is declared to have no alpha. GPUs sample its fourth colour as transparent, so it is decoded if used.
pub(super) fn opaque_bc1(texture: TextureData) -> TextureData {
    let has_hole = |&[a, b, c, d, ref indices @ ..]: &[u8; 8]| {
        u16::from_le_bytes([a, b]) <= u16::from_le_bytes([c, d]) && indices.iter().any(|row| row & row >> 1 & 0x55 != 0)
    };
    let has_holes = texture.levels.iter().any(|level| level.as_chunks().0.iter().any(has_hole));
    if has_holes { swizzle(texture, b"rgb1") } else { texture }
}
