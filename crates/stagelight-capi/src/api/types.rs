//! Versions and handles.
//!
//! A handle is a number that is never 0. One that was destroyed, that another renderer gave, or that is of another
//! kind is refused with `SL_ERROR_HANDLE`. Where a call says so, 0 stands for none.

use super::prelude::*;

/// Rises whenever functions, fields or values are added. Nothing is ever changed or taken away.
pub const SL_API_VERSION: u32 = 3;
/// A mask of every layer.
pub const SL_ALL_LAYERS: u32 = 0xffffffff;

/// 0 is false, and anything else is true. The library gives only 0 and 1.
pub type sl_bool = u32;
/// `0xRRGGBBAA`: sRGB, and alpha that is not premultiplied.
pub type sl_color = u32;

/// A handle of one of several kinds, which each call lists.
pub type sl_handle = u64;
/// A scene with its pipelines, settings and device.
pub type sl_renderer = u64;
/// A place in the scene's tree.
pub type sl_node = u64;
/// A mesh with a material, on a node.
pub type sl_object = u64;
/// A light on a node.
pub type sl_light = u64;
/// A camera on a node.
pub type sl_camera = u64;
/// Vertices and indices.
pub type sl_mesh = u64;
/// A shader with its flags, values and textures.
pub type sl_material = u64;
/// An image, or a cube of six.
pub type sl_texture = u64;
/// What a model file holds.
pub type sl_model = u64;
/// An animation.
pub type sl_clip = u64;
/// The stages that make a frame.
pub type sl_pipeline = u64;
/// A picture to draw to and read back.
pub type sl_canvas = u64;
/// A particle effect.
pub type sl_effect = u64;
/// One playing of an effect.
pub type sl_play = u64;
/// A health bar.
pub type sl_bar = u64;
/// A decal that changes a surface before it is lit.
pub type sl_mark = u64;
/// A sprite or a text in the world.
pub type sl_billboard = u64;
/// A typeface.
pub type sl_font = u64;
/// A file that a read callback is being asked for.
pub type sl_request = u64;

/// The `SL_API_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn sl_api_version() -> u32 {
    SL_API_VERSION
}

/// Stagelight's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn sl_version() -> Text {
    std::ffi::CStr::from_bytes_until_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()).unwrap_or_default().into()
}
