//! Textures.
//!
//! Rows run from the top, with no padding. Whether 8-bit colour is sRGB is up to the slot that uses the texture.

use stagelight::{TexelFormat, TextureData, TextureId, TextureKind, TextureRegion};

use super::prelude::*;

/// How texels are stored. Compressed textures come from DDS and KTX files, which may be in memory.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub enum sl_format {
    /// Four bytes.
    SL_FORMAT_RGBA8 = 0,
    /// Four half floats.
    SL_FORMAT_RGBA16F = 1,
    /// Four 16-bit integers.
    SL_FORMAT_RGBA16 = 2,
}

/// An image, which is copied. Every default is 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_texture_desc {
    struct_size: u32,
    /// In texels.
    width: u32,
    /// In texels.
    height: u32,
    /// How `texels` is encoded.
    format: Choice<sl_format>,
    /// Whether it is six square faces, in the order +X -X +Y -Y +Z -Z.
    cube: sl_bool,
    /// Leaves out the smaller levels, as for a picture that changes often.
    no_mips: sl_bool,
    /// For reports.
    name: Text,
    /// Every texel.
    texels: In<c_void>,
    /// The bytes of `texels`.
    size: usize,
    /// If not 0, it is an array of so many images, one after another, for a shader's `texture_2d_array`.
    layers: usize,
}

growable!(sl_texture_desc {});

impl sl_texture_desc {
    fn texture(&self) -> Outcome<TextureData> {
        let mut texture = TextureData::default();
        (texture.name, texture.width, texture.height) =
            (self.name.or_empty("the name")?.into(), self.width, self.height);
        texture.format = match self.format.get()? {
            sl_format::SL_FORMAT_RGBA8 => TexelFormat::Rgba8,
            sl_format::SL_FORMAT_RGBA16F => TexelFormat::Rgba16Float,
            sl_format::SL_FORMAT_RGBA16 => TexelFormat::Rgba16,
        };
        require!(self.cube == 0 || self.layers == 0, "a texture cannot be both a cube and an array");
        texture.kind = match (self.cube, self.layers) {
            (0, 0) => TextureKind::Flat,
            (0, layers) => TextureKind::Array { layers: layers.try_into().unwrap_or(u32::MAX) },
            _ => TextureKind::Cube,
        };
        texture.generate_mips = self.no_mips == 0;
        texture.levels = vec![self.texels.bytes(self.size, "the texels")?.to_vec()];
        Ok(texture)
    }
}

/// Loads a PNG, JPEG, WebP, TGA, BMP, GIF, Radiance HDR, DDS or KTX file. Each call loads it anew.
#[unsafe(no_mangle)]
pub extern "C" fn sl_texture_load(renderer: sl_renderer, path: Text, texture: Found<sl_texture>) -> sl_result {
    with(renderer, |host| texture.put(host.renderer.load_texture(path.get("the path")?)?.to_bits()))
}

/// Adds a texture.
#[unsafe(no_mangle)]
pub extern "C" fn sl_texture_create(
    renderer: sl_renderer,
    desc: In<sl_texture_desc>,
    texture: Found<sl_texture>,
) -> sl_result {
    with(renderer, |host| texture.put(host.scene().add_texture(desc.required_desc()?.texture()?)?.to_bits()))
}

/// Adds a texture for a view to draw to, and for materials and the overlay to show.
#[unsafe(no_mangle)]
pub extern "C" fn sl_texture_create_target(
    renderer: sl_renderer,
    width: u32,
    height: u32,
    texture: Found<sl_texture>,
) -> sl_result {
    with(renderer, |host| texture.put(host.scene().add_render_texture(width, height)?.to_bits()))
}

/// Removes a texture that no material or model uses.
#[unsafe(no_mangle)]
pub extern "C" fn sl_texture_destroy(renderer: sl_renderer, texture: sl_texture) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_texture(TextureId::from_bits(texture))?))
}

/// Gives a texture new data of any size and format.
#[unsafe(no_mangle)]
pub extern "C" fn sl_texture_replace(
    renderer: sl_renderer,
    texture: sl_texture,
    desc: In<sl_texture_desc>,
) -> sl_result {
    with(renderer, |host| {
        Ok(host.scene().replace_texture(TextureId::from_bits(texture), desc.required_desc()?.texture()?)?)
    })
}

/// Overwrites a rectangle of a flat, uncompressed texture.
#[unsafe(no_mangle)]
pub extern "C" fn sl_texture_update(
    renderer: sl_renderer,
    texture: sl_texture,
    x: u32,
    y: u32,
    width: u32,
    height: u32,
    texels: In<c_void>,
    size: usize,
) -> sl_result {
    with(renderer, |host| {
        let (region, texels) = (TextureRegion::new(x, y, width, height), texels.bytes(size, "the texels")?);
        Ok(host.scene().update_texture(TextureId::from_bits(texture), region, texels)?)
    })
}

/// A texture's size in texels.
#[unsafe(no_mangle)]
pub extern "C" fn sl_texture_get_size(
    renderer: sl_renderer,
    texture: sl_texture,
    width: Out<u32>,
    height: Out<u32>,
) -> sl_result {
    with(renderer, |host| {
        let texture = host.scene().texture(TextureId::from_bits(texture))?;
        width.put(texture.width).and(height.put(texture.height))
    })
}
