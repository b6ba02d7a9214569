//! Basis Universal inside KTX 2. It becomes BC7 or BC6H, which a renderer decodes further where it must.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use super::broken;
use super::container::Shape;
use super::ktx2::range;
use super::stored::Stored;
use crate::{Diagnostic, Limits, TexelFormat, TextureData};

pub(super) fn read(
    bytes: &[u8],
    mut header: ktx2::Header,
    index: &[ktx2::LevelIndex],
    shape: &Shape,
    limits: &Limits,
) -> Result<TextureData, Diagnostic> {
    // The transcoder allocates what the file claims, so the claims are checked first.
    let largest = shape.texture(Stored::RGBA8, limits)?;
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
    let mut texture = shape.texture(Stored::Native(format), limits)?;
    for (level, texels) in (0..).zip(&mut texture.levels) {
        for face in 0..largest.face_count() {
            texels.append(&mut transcoder.transcode_image(level, 0, face, target, DecodeFlags::NONE).map_err(damaged)?);
        }
    }
    Ok(texture)
}
