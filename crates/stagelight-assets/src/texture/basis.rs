//! Basis Universal inside KTX 2. It is read as BC7 or BC6H, and keeps its file for a device that has only ASTC or ETC2.

use std::sync::Arc;

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use super::Allowance;
use super::broken;
use super::container::Shape;
use super::ktx2::range;
use super::stored::Stored;
use crate::data::BasisSource;
use crate::{Diagnostic, TexelFormat, TextureData, TextureKind};

pub(super) fn read(
    bytes: &[u8],
    mut header: ktx2::Header,
    index: &[ktx2::LevelIndex],
    shape: &Shape,
    allowance: &Allowance,
) -> Result<TextureData, Diagnostic> {
    // The transcoder allocates what the file claims, so the claims are checked first.
    let largest = shape.checked(Stored::RGBA8, allowance.limits)?;
    let most_bytes = (TexelFormat::Bc7.face_bytes(largest.level_size(0)) * largest.face_count() as usize) as u64;
    if index.iter().any(|level| level.uncompressed_byte_length > most_bytes) {
        return Err(broken("a level claims more bytes than its size needs"));
    }
    // It also adds to offsets unchecked, and reads past metadata whose last entry is not padded. It needs none of that.
    range(bytes, header.index.sgd_byte_offset, header.index.sgd_byte_length)?;
    index.iter().try_for_each(|level| range(bytes, level.byte_offset, level.byte_length).map(drop))?;
    header.index.kvd_byte_length = 0;
    let bytes = [&header.as_bytes(), &bytes[ktx2::Header::LENGTH..]].concat();

    let damaged = |cause| broken(format!("its Basis Universal data cannot be transcoded ({cause:?})"));
    let transcoder = Transcoder::new(&bytes).map_err(damaged)?;
    let whole_blocks = largest.width.is_multiple_of(4) && largest.height.is_multiple_of(4);
    let (target, format) = match (transcoder.supports(TargetFormat::Bc6h), whole_blocks) {
        (true, _) => (TargetFormat::Bc6h, TexelFormat::Bc6h),
        (false, true) => (TargetFormat::Bc7Rgba, TexelFormat::Bc7),
        (false, false) => (TargetFormat::Rgba32, TexelFormat::Rgba8),
    };
    let mut texture = shape.texture(Stored::Native(format), allowance)?;
    texture.levels = transcode(&transcoder, &texture, target).map_err(damaged)?;
    if format != TexelFormat::Bc6h {
        texture.basis = Some(Arc::new(BasisSource { digest: digest(&texture), file: bytes.clone() }));
    }
    Ok(texture)
}

pub(super) fn transcoded(texture: &TextureData, astc: bool) -> Option<TextureData> {
    // One with no mips in its file may be given them, which blocks cannot be.
    let source = texture.basis.as_ref().filter(|_| !texture.generate_mips || texture.levels.len() > 1)?;
    if source.digest != digest(texture) {
        return None;
    }
    // As in reading, a fault in the library must not end the host's process.
    let transcode = || {
        let transcoder = Transcoder::new(&source.file).ok()?;
        let (target, format) = match (astc, transcoder.has_alpha()) {
            (true, _) => (TargetFormat::Astc4x4Rgba, TexelFormat::astc(0)),
            (false, true) => (TargetFormat::Etc2Rgba, TexelFormat::Etc2Rgba),
            (false, false) => (TargetFormat::Etc1Rgb, TexelFormat::Etc2Rgb),
        };
        Some(texture.with_levels(format, transcode(&transcoder, texture, target).ok()?))
    };
    std::panic::catch_unwind(transcode).ok()?.filter(|texture| texture.validate().is_ok())
}

/// The levels of a texture with the shape of `like`.
fn transcode(transcoder: &Transcoder, like: &TextureData, target: TargetFormat) -> Result<Vec<Vec<u8>>, basisu::Error> {
    let mut levels = vec![Vec::new(); like.levels.len()];
    for (level, texels) in (0..).zip(&mut levels) {
        for image in 0..like.face_count() {
            let (layer, face) = if like.kind == TextureKind::Cube { (0, image) } else { (image, 0) };
            texels.append(&mut transcoder.transcode_image(level, layer, face, target, DecodeFlags::NONE)?);
        }
    }
    Ok(levels)
}

fn digest(texture: &TextureData) -> u64 {
    crate::fingerprint((texture.width, texture.height, texture.kind, texture.format, &texture.levels))
}
