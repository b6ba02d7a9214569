//! Textures of one byte a texel, written from the CPU.

use stagelight_core::Gpu;

/// Overwrites a texture of one byte a texel.
pub fn write_bytes(gpu: &Gpu, view: &wgpu::TextureView, texels: &[u8]) {
    let texture = view.texture();
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(texture.width()), rows_per_image: None };
    gpu.queue().write_texture(texture.as_image_copy(), texels, layout, texture.size());
}

/// A new texture of one byte a texel.
pub fn byte_texture(gpu: &Gpu, label: &str, size: [u32; 2], texels: &[u8]) -> wgpu::TextureView {
    let view = gpu.texture(label, size, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::COPY_DST);
    write_bytes(gpu, &view, texels);
    view
}
