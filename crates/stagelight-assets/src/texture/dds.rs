//! DirectDraw Surface files, with either header.

use super::Allowance;
use super::container::Shape;
use super::stored::Stored::{self, Floats, Halves, Masked, Native, Signed};
use super::{broken, cut_off, unsupported, words};
use crate::TexelFormat::{Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7};
use crate::{Diagnostic, TextureData};

pub(super) const MAGIC: &[u8] = b"DDS ";

// The pixel format's flags.
const HAS_ALPHA: u32 = 0x1 | 0x2;
const HAS_FOUR_CC: u32 = 0x4;
const IS_YUV_OR_SIGNED: u32 = 0x200 | 0x8_0000;
const IS_LUMINANCE: u32 = 0x2_0000;
// The second word of capabilities.
const IS_CUBE: u32 = 0x200;
const CUBE_FACES: u32 = 0xfc00;
const IS_VOLUME: u32 = 0x20_0000;
// The DX10 header's flags.
const DX10_IS_CUBE: u32 = 0x4;

pub(super) fn read(bytes: &[u8], allowance: &Allowance) -> Result<TextureData, Diagnostic> {
    let header: [u32; 32] = words(bytes)?;
    let [_, _, _, height, width, _, depth, levels, ..] = header;
    let [.., flags, four_cc, bits, red, green, blue, alpha, _, capabilities, _, _, _] = header;
    let depth = if capabilities & IS_VOLUME != 0 { depth } else { 1 };
    let faces = if capabilities & IS_CUBE != 0 { (capabilities & CUBE_FACES).count_ones() } else { 1 };
    let mut shape = Shape { width, height, depth, layers: 1, faces, levels };
    let mut data = &bytes[size_of_val(&header)..];

    let stored = if flags & HAS_FOUR_CC == 0 {
        from_masks(flags, bits, [red, green, blue, alpha])?
    } else if &four_cc.to_le_bytes() == b"DX10" {
        let extension @ [format, _, flags, layers, _] = words(data)?;
        data = &data[size_of_val(&extension)..];
        shape = Shape { layers, faces: if flags & DX10_IS_CUBE != 0 { 6 } else { faces }, ..shape };
        from_dxgi(format).ok_or_else(|| unsupported(format_args!("DXGI format {format}")))?
    } else {
        let code = four_cc.to_le_bytes();
        from_four_cc(code).ok_or_else(|| unsupported(format_args!("the DDS format \"{}\"", code.escape_ascii())))?
    };

    // Each face comes with all of its levels.
    let mut texture = shape.texture(stored, allowance)?;
    // Tools that drop a file's mips may leave their count. A file that ends exactly where a level does was not cut off.
    let mut bytes = 0;
    for level in 0..texture.levels.len() {
        bytes += stored.face_bytes(texture.level_size(level)) * texture.face_count() as usize;
        if bytes == data.len() {
            texture.levels.truncate(level + 1);
            break;
        }
    }
    for _ in 0..texture.face_count() {
        for level in 0..texture.levels.len() {
            let size = texture.level_size(level);
            let face = data.split_off(..stored.face_bytes(size)).ok_or_else(cut_off)?;
            if level == 0 {
                texture.overflow.extend(stored.overflow(face, texture.levels[0].len() / 8));
            }
            texture.levels[level].append(&mut stored.convert(face.to_vec(), size));
        }
    }
    Ok(texture)
}

fn from_masks(flags: u32, bits: u32, masks: [u32; 4]) -> Result<Stored, Diagnostic> {
    if flags & IS_YUV_OR_SIGNED != 0 {
        return Err(unsupported("a YUV or signed bump DDS format"));
    }
    if !matches!(bits, 8 | 16 | 24 | 32) {
        return Err(broken(format!("it claims {bits} bits a texel")));
    }
    let [red, green, blue, alpha] = masks.map(u64::from);
    let alpha = if flags & HAS_ALPHA != 0 { alpha } else { 0 };
    let masks = if flags & IS_LUMINANCE != 0 { [red, red, red, alpha] } else { [red, green, blue, alpha] };
    if masks == [0; 4] {
        return Err(unsupported("a DDS file with a palette or no channels"));
    }
    Ok(Masked(bits as usize / 8, masks))
}

fn from_four_cc(code: [u8; 4]) -> Option<Stored> {
    Some(match &code {
        b"DXT1" => Native(Bc1),
        b"DXT2" | b"DXT3" => Native(Bc2),
        b"DXT4" | b"DXT5" => Native(Bc3),
        b"ATI1" | b"BC4U" => Native(Bc4),
        b"BC4S" => Signed(Bc4),
        b"ATI2" | b"BC5U" => Native(Bc5),
        b"BC5S" => Signed(Bc5),
        // The rest are Direct3D 9's format numbers.
        _ => match u32::from_le_bytes(code) {
            36 => Stored::unorm(4, 2),
            number @ 111..=113 => Halves(1 << (number - 111)),
            number @ 114..=116 => Floats(1 << (number - 114)),
            _ => return None,
        },
    })
}

/// Ranges cover a format's typeless, plain and sRGB numbers.
fn from_dxgi(format: u32) -> Option<Stored> {
    Some(match format {
        2 => Floats(4),
        6 => Floats(3),
        10 => Halves(4),
        11 => Stored::unorm(4, 2),
        16 => Floats(2),
        24 => Stored::RGB10A2,
        26 => Stored::Rg11b10,
        27..=29 => Stored::RGBA8,
        34 => Halves(2),
        35 => Stored::unorm(2, 2),
        41 => Floats(1),
        48 | 49 => Stored::unorm(2, 1),
        54 => Halves(1),
        56 => Stored::unorm(1, 2),
        60 | 61 => Stored::unorm(1, 1),
        65 => Masked(1, [0, 0, 0, 0xff]),
        67 => Stored::Rgb9e5,
        70..=72 => Native(Bc1),
        73..=75 => Native(Bc2),
        76..=78 => Native(Bc3),
        79 | 80 => Native(Bc4),
        81 => Signed(Bc4),
        82 | 83 => Native(Bc5),
        84 => Signed(Bc5),
        85 => Stored::RGB565,
        86 => Stored::A1RGB5,
        87 | 90 | 91 => Stored::BGRA8,
        88 | 92 | 93 => Masked(4, [0xff_0000, 0xff00, 0xff, 0]),
        94 | 95 => Native(Bc6h),
        96 => Signed(Bc6h),
        97..=99 => Native(Bc7),
        115 => Masked(2, [0x0f00, 0x00f0, 0x000f, 0xf000]),
        _ => return None,
    })
}
