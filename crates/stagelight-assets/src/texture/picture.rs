//! Ordinary image files, which hold one picture and no mip levels.

use std::borrow::Cow;
use std::io::Cursor;

use glam::Vec3;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Allowance;
use super::stored::{half_bytes, overflow};
use super::{broken, check_size, unsupported};
use crate::{Diagnostic, Limits, TexelFormat, TextureData};

fn open<'a>(bytes: &'a [u8], limits: &Limits) -> Result<(impl ImageDecoder + 'a, Orientation), Diagnostic> {
    let format = format_of(bytes)?;
    let (bytes, orientation) = match format {
        ImageFormat::Tga => (with_implied_alpha_bits(bytes), Orientation::NoTransforms),
        ImageFormat::Hdr => super::radiance::standardized(bytes),
        _ => (bytes.into(), Orientation::NoTransforms),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::no_limits();
    allowed.max_alloc = Some(limits.decoded_bytes.max(1 << 20));
    reader.limits(allowed);
    Ok((reader.into_decoder().map_err(broken)?, orientation))
}

pub(super) fn read_grey(bytes: &[u8], limits: &Limits) -> Result<([u32; 2], Vec<u16>), Diagnostic> {
    let (decoder, orientation) = open(bytes, limits)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, u64::from(decoder.color_type().bytes_per_pixel()) + 2, limits)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;
    picture.apply_orientation(orientation);
    Ok(([picture.width(), picture.height()], picture.into_luma16().into_raw()))
}

pub(super) fn read(bytes: &[u8], allowance: &Allowance) -> Result<TextureData, Diagnostic> {
    let (decoder, orientation) = open(bytes, allowance.limits)?;
    let (width, height) = decoder.dimensions();
    let stored_bytes = u64::from(decoder.color_type().bytes_per_pixel());
    let is_float = matches!(decoder.color_type(), ColorType::Rgb32F | ColorType::Rgba32F);
    let is_deep = stored_bytes == 2 * u64::from(decoder.color_type().channel_count());
    // Deep texels are held twice over while they are converted.
    let texel_bytes = if is_float {
        24
    } else if is_deep {
        16
    } else {
        4
    };
    check_size(width, height, texel_bytes, allowance.limits)?;
    allowance.take(u64::from(width) * u64::from(height) * texel_bytes.min(8))?;

    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;
    picture.apply_orientation(orientation);
    let (width, height) = (picture.width(), picture.height());
    if is_deep {
        let words = picture.into_rgba16().into_raw().into_iter().flat_map(u16::to_le_bytes).collect();
        return Ok(TextureData { format: TexelFormat::Rgba16, ..TextureData::rgba8(width, height, words) });
    } else if !is_float {
        return Ok(TextureData::rgba8(width, height, picture.into_rgba8().into_raw()));
    }
    let floats = picture.into_rgb32f();
    let halves = floats.as_chunks().0.iter().flat_map(|&[r, g, b]| half_bytes([r, g, b, 1.0])).collect();
    let overflow = overflow(floats.as_chunks().0.iter().map(|color| Vec3::from(*color)));
    Ok(TextureData { overflow, format: TexelFormat::Rgba16Float, ..TextureData::rgba8(width, height, halves) })
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, Diagnostic> {
    // TGA has no signature, and its usual header begins like a Windows icon's.
    let could_be_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    match image::guess_format(bytes) {
        _ if could_be_tga => Ok(ImageFormat::Tga),
        _ if bytes.starts_with(b"#?") => Ok(ImageFormat::Hdr),
        Ok(ImageFormat::WebP) if cfg!(not(feature = "webp")) => Err(unsupported("WebP, without the `webp` feature,")),
        Ok(ImageFormat::Gif) if cfg!(not(feature = "gif")) => Err(unsupported("GIF, without the `gif` feature,")),
        Ok(format) if format.reading_enabled() => Ok(format),
        Ok(format) => Err(unsupported(format_args!("{format:?}"))),
        Err(_) if bytes.is_empty() => Err(broken("the file is empty")),
        Err(_) => Err(broken("it is not a PNG, JPEG, WebP, TGA, BMP, GIF, Radiance HDR, DDS or KTX file")),
    }
}

/// Writers often misstate a TGA's count of alpha bits, which the decoder then refuses. The depth implies it.
fn with_implied_alpha_bits(tga: &[u8]) -> Cow<'_, [u8]> {
    let mut tga = Cow::from(tga);
    if let [_, _, kind, _, _, _, _, palette_depth, _, _, _, _, _, _, _, _, depth, descriptor, ..] = *tga {
        // 1 has a palette, 2 is colour and 3 grey; 8 more is run-length encoded.
        let implied =
            if matches!((kind & 7, palette_depth, depth), (1, 32, _) | (2, _, 32) | (3, _, 16)) { 8 } else { 0 };
        if descriptor & 0xf != implied {
            tga.to_mut()[17] = descriptor & 0xf0 | implied;
        }
    }
    tga
}
