//! Makes depth textures readable with no sampler on GL ES and WebGL2, where wgpu 30 does not.
//!
//! It leaves them with GL's default filters, which are linear. ES 3.0 (section 3.8.13) calls such a depth texture
//! incomplete unless it is compared, and so `texelFetch` gives zeros. Mesa is lenient, but browsers are not.

use glow::HasContext;
use wgpu::hal::api::Gles;
use wgpu::hal::gles::TextureInner;

#[expect(unsafe_code)]
pub(super) fn filter_nearest(device: &wgpu::Device, texture: &wgpu::Texture) {
    // SAFETY: the context is current while it is locked, and the guard keeps the texture alive. Only filters change,
    // which a sampler overrides, and wgpu binds each texture anew before it uses one.
    unsafe {
        let (Some(device), Some(texture)) = (device.as_hal::<Gles>(), texture.as_hal::<Gles>()) else { return };
        let TextureInner::Texture { raw, target } = texture.inner else { return };
        let gl = device.context().lock();
        gl.bind_texture(target, Some(raw));
        for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            gl.tex_parameter_i32(target, filter, glow::NEAREST as i32);
        }
        gl.bind_texture(target, None);
    }
}
