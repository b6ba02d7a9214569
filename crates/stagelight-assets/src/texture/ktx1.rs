//! KTX 1 files, which name their formats as OpenGL does.

use super::Allowance;
use super::container::{Shape, ktx_value, opaque_bc1, orient, swizzle};
use super::stored::Stored::{self, Floats, Halves, Native, Signed};
use super::{broken, cut_off, unsupported, words};
use crate::TexelFormat::{self, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7, EacR, EacRg, Etc2Rgb, Etc2RgbA1, Etc2Rgba};
use crate::{Diagnostic, TextureData, TextureKind};

pub(super) const MAGIC: &[u8] = b"\xabKTX 11\xbb\r\n\x1a\n";

const OPAQUE_BC1: [u32; 2] = [0x83f0, 0x8c4c];

pub(super) fn read(bytes: &[u8], allowance: &Allowance) -> Result<TextureData, Diagnostic> {
    let header: [u32; 16] = words(bytes)?;
    let big_endian = header[3] == 0x0102_0304;
    let native = |word: u32| if big_endian { word.swap_bytes() } else { word };
    let [.., kind, kind_bytes, channels, internal, _, width, height, depth, layers, faces, levels, metadata_bytes] =
        header.map(native);
    let mut data = &bytes[size_of_val(&header)..];
    let metadata = data.split_off(..metadata_bytes as usize).ok_or_else(cut_off)?;

    let format = if kind == 0 { compressed(internal).map(|stored| (stored, b"rgba")) } else { plain(kind, channels) };
    let (stored, pattern) = format.ok_or_else(|| unsupported(format_args!("OpenGL format {internal:#x}")))?;
    let mut texture = Shape { width, height, depth, layers, faces, levels }.texture(stored, allowance)?;
    for level in 0..texture.levels.len() {
        let size = texture.level_size(level);
        let declared = native(words::<1>(data.split_off(..4).ok_or_else(cut_off)?)?[0]) as usize;
        let (tight, row_bytes) = (stored.face_bytes(size), stored.face_bytes([size[0], 1]));
        // Rows should be padded to four bytes, but some writers pack them.
        // A cube declares the size of one face, and an array that of all its layers.
        let is_packed = declared == tight || declared == tight * texture.face_count() as usize;
        let alignment = if matches!(texture.kind, TextureKind::Array { .. }) { 1 } else { 4 };
        let pitch = if is_packed { row_bytes } else { row_bytes.next_multiple_of(4) };
        let face_bytes = tight / row_bytes * pitch;
        if declared < face_bytes {
            return Err(broken(format!("level {level} has {declared} bytes, not {face_bytes}")));
        }
        let mut texels = Vec::new();
        for _ in 0..texture.face_count() {
            let face = data.get(..face_bytes).ok_or_else(cut_off)?;
            for row in face.chunks(pitch) {
                texels.extend_from_slice(&row[..row_bytes]);
            }
            data = data.get(face_bytes.next_multiple_of(alignment)..).unwrap_or_default();
        }
        let unpadded = face_bytes.next_multiple_of(alignment) * texture.face_count() as usize;
        data = data.get(unpadded.next_multiple_of(4) - unpadded..).unwrap_or_default();
        if big_endian && kind != 0 && kind_bytes > 1 {
            texels.chunks_mut(kind_bytes as usize).for_each(<[u8]>::reverse);
        }
        if level == 0 {
            texture.overflow = stored.overflow(&texels, 0);
        }
        texture.levels[level] = stored.convert(texels, size);
    }

    if kind == 0 && OPAQUE_BC1.contains(&internal) {
        texture = opaque_bc1(texture);
    }
    let orientation = ktx_value(metadata, "KTXorientation", |bytes| native(u32::from_le_bytes(bytes)));
    let orientation = str::from_utf8(orientation).unwrap_or_default();
    Ok(orient(swizzle(texture, pattern), orientation.contains("S=l"), orientation.contains("T=u")))
}

/// From `glType` and `glFormat`: the layout, and where red, green, blue and alpha lie in it.
fn plain(kind: u32, format: u32) -> Option<(Stored, &'static [u8; 4])> {
    let (channels, pattern) = match format {
        0x1903 => (1, b"rgba"),
        0x1906 => (1, b"000r"),
        0x1909 => (1, b"rrr1"),
        0x8227 => (2, b"rgba"),
        0x190a => (2, b"rrrg"),
        0x1907 | 0x8c40 => (3, b"rgba"),
        0x80e0 => (3, b"bgra"),
        0x1908 | 0x8c42 => (4, b"rgba"),
        0x80e1 => (4, b"bgra"),
        _ => return None,
    };
    let stored = match kind {
        0x1401 => Stored::unorm(channels, 1),
        0x1403 => Stored::unorm(channels, 2),
        0x1406 => Floats(channels),
        0x140b | 0x8d61 => Halves(channels),
        0x8033 => Stored::RGBA4,
        0x8034 => Stored::RGB5A1,
        0x8363 => Stored::RGB565,
        0x8367 => Stored::RGBA8,
        0x8368 => Stored::RGB10A2,
        0x8c3b => Stored::Rg11b10,
        0x8c3e => Stored::Rgb9e5,
        _ => return None,
    };
    Some((stored, pattern))
}

/// From `glInternalFormat`, linear or sRGB.
fn compressed(format: u32) -> Option<Stored> {
    Some(match format {
        0x83f0 | 0x83f1 | 0x8c4c | 0x8c4d => Native(Bc1),
        0x83f2 | 0x8c4e => Native(Bc2),
        0x83f3 | 0x8c4f => Native(Bc3),
        0x8dbb => Native(Bc4),
        0x8dbc => Signed(Bc4),
        0x8dbd => Native(Bc5),
        0x8dbe => Signed(Bc5),
        0x8e8c | 0x8e8d => Native(Bc7),
        0x8e8e => Signed(Bc6h),
        0x8e8f => Native(Bc6h),
        0x9270 => Native(EacR),
        0x9271 => Signed(EacR),
        0x9272 => Native(EacRg),
        0x9273 => Signed(EacRg),
        0x8d64 | 0x9274 | 0x9275 => Native(Etc2Rgb),
        0x9276 | 0x9277 => Native(Etc2RgbA1),
        0x9278 | 0x9279 => Native(Etc2Rgba),
        0x93b0..=0x93bd | 0x93d0..=0x93dd => Native(TexelFormat::astc(format as usize & 0xf)),
        _ => return None,
    })
}
