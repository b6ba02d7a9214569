//! An image at another size.

use glam::{UVec2, Vec2, Vec4};
use rayon::prelude::*;
use stagelight_assets::{TexelFormat, TextureData, srgb_to_linear};

/// The rows of an image's first face, decoded from sRGB if `srgb` says so. `edit` sees each texel before it is mixed with
/// others. A smaller size takes the mean of what each texel covers, and a larger one interpolates.
pub fn resampled(image: &TextureData, size: UVec2, srgb: bool, edit: fn(Vec4) -> Vec4) -> Vec<Vec4> {
    let plain = image.format.is_compressed().then(|| image.decompressed());
    let image = plain.as_ref().unwrap_or(image);
    let (decodes, whole) = (srgb && image.format != TexelFormat::Rgba16Float, UVec2::new(image.width, image.height));
    let light: [f32; 256] = std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0));
    let texel = |x: u32, y: u32| {
        let texel = image.texel(0, x.min(whole.x - 1), y.min(whole.y - 1));
        let decoded = |part: f32| if decodes { light[(part * 255.0 + 0.5) as usize] } else { part };
        edit(texel.truncate().map(decoded).extend(texel.w))
    };
    let (scale, taps) = (whole.as_vec2() / size.as_vec2(), (whole + size - 1) / size);
    let tap = |at: Vec2| {
        let at = (at * scale - 0.5).max(Vec2::ZERO);
        let (UVec2 { x, y }, share) = (at.as_uvec2(), at.fract());
        let row = |y| if share.x > 0.0 { texel(x, y).lerp(texel(x + 1, y), share.x) } else { texel(x, y) };
        if share.y > 0.0 { row(y).lerp(row(y + 1), share.y) } else { row(y) }
    };
    let place = |index: u32, size: UVec2| UVec2::new(index % size.x, index / size.x).as_vec2();
    let mean = |index| {
        let each =
            (0..taps.x * taps.y).map(|part| tap(place(index, size) + (place(part, taps) + 0.5) / taps.as_vec2()));
        each.sum::<Vec4>() / (taps.x * taps.y) as f32
    };
    (0..size.x * size.y).into_par_iter().map(mean).collect()
}
