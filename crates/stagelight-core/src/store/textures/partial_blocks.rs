//! Compressed textures whose size is no whole number of blocks, such as 1024 texels of 6x6 ASTC.
//!
//! wgpu refuses to make one, because Direct3D cannot. Vulkan, Metal and GL can, and wgpu already handles partial
//! blocks in smaller mips, so the texture is made by the backend and handed to wgpu.

use wgpu::{Backend, Features};

/// Whether [`create`] can make such a texture.
pub(super) fn allowed(backend: Backend, format: wgpu::TextureFormat) -> bool {
    let is_native = match backend {
        Backend::Vulkan | Backend::Gl => cfg!(any(windows, target_os = "linux", target_os = "android")),
        Backend::Metal => cfg!(target_vendor = "apple"),
        _ => false,
    };
    is_native
        && format
            .required_features()
            .intersects(Features::TEXTURE_COMPRESSION_ASTC | Features::TEXTURE_COMPRESSION_ETC2)
}

/// `None` for a texture that wgpu should make, or refuse, itself. The caller writes all of it before it is sampled.
pub(super) fn create(device: &wgpu::Device, descriptor: &wgpu::TextureDescriptor<'_>) -> Option<wgpu::Texture> {
    if descriptor.size.physical_size(descriptor.format) == descriptor.size {
        return None;
    }
    let (size, limits) = (descriptor.size, device.limits());
    let is_valid = device.features().contains(descriptor.format.required_features())
        && size.width.max(size.height) <= limits.max_texture_dimension_2d
        && size.depth_or_array_layers <= limits.max_texture_array_layers
        && (1..=size.max_mips(descriptor.dimension)).contains(&descriptor.mip_level_count);
    match device.adapter_info().backend {
        _ if !is_valid => None,
        #[cfg(any(windows, target_os = "linux", target_os = "android"))]
        Backend::Vulkan => create_on::<wgpu::hal::api::Vulkan>(device, descriptor),
        #[cfg(any(windows, target_os = "linux", target_os = "android"))]
        Backend::Gl => create_on::<wgpu::hal::api::Gles>(device, descriptor),
        #[cfg(target_vendor = "apple")]
        Backend::Metal => create_on::<wgpu::hal::api::Metal>(device, descriptor),
        _ => None,
    }
}

#[cfg(any(windows, target_os = "linux", target_os = "android", target_vendor = "apple"))]
#[expect(unsafe_code)]
fn create_on<A: wgpu::hal::Api>(
    device: &wgpu::Device,
    descriptor: &wgpu::TextureDescriptor<'_>,
) -> Option<wgpu::Texture> {
    use wgpu::TextureUses;
    use wgpu::hal::Device;
    let native = wgpu::hal::TextureDescriptor {
        label: descriptor.label,
        size: descriptor.size,
        mip_level_count: descriptor.mip_level_count,
        sample_count: 1,
        dimension: descriptor.dimension,
        format: descriptor.format,
        usage: TextureUses::RESOURCE | TextureUses::COPY_DST,
        memory_flags: wgpu::hal::MemoryFlags::empty(),
        view_formats: Vec::new(),
    };
    // SAFETY: the format, size and mips have been checked against the device. The texture is made on the device that
    // takes it, from the same description, and is never sampled before all of it is written.
    unsafe {
        let texture = device.as_hal::<A>()?.create_texture(&native).ok()?;
        Some(device.create_texture_from_hal::<A>(texture, descriptor, TextureUses::UNINITIALIZED))
    }
}
