//! What a device can do, from what its driver says.

use wgpu::{AdapterInfo, DeviceType, TextureFormat as F};

pub(super) const TEXTURE_ARRAYS: wgpu::Features = wgpu::Features::TEXTURE_BINDING_ARRAY
    .union(wgpu::Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING);
/// Enough for a material with every map.
pub(super) const ARRAY_ELEMENTS: u32 = 32 * crate::shader::TEXTURES_AN_ARRAY;

/// How much of the device to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tier {
    /// All that it offers.
    #[default]
    Auto,
    /// What WebGL2 can do, the sizes of textures and buffers aside.
    Low,
}

/// What kind of device draws, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DeviceClass {
    /// A CPU rasteriser, or `noop`.
    Software,
    /// The GPU of a phone or a small board, or any that is held to what WebGL2 can do.
    Mobile,
    /// A GPU that shares the CPU's memory, or one of unknown kind.
    Integrated,
    /// A graphics card.
    Discrete,
}

/// What the renderer may use on its device.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Capabilities {
    /// What kind of device it is.
    pub class: DeviceClass,
    /// Compute shaders, storage buffers in every stage, and indirect draws. Shaders see the flag `STORAGE`.
    pub compute: bool,
    /// Different blending and write masks on each colour buffer.
    pub independent_blend: bool,
    /// Reading single samples of a multisampled texture. GL gives zeros.
    pub multisampled_loads: bool,
    /// Drawing to half floats, which GL ES 3.0 leaves to an extension. See [`drawable`](Self::drawable).
    pub float_targets: bool,
    /// Arrays of texture bindings that each pixel may index as it likes.
    pub texture_arrays: bool,
    /// Whether a CPU does the rasterising.
    pub software: bool,
    /// Whether anything is drawn. On `noop`, readbacks are zeros.
    pub draws: bool,
    /// Texels along a texture's side.
    pub max_texture_side: u32,
    /// Whether the driver crashes when a branch depends on a stage's fourth uniform buffer, as old lavapipe does.
    #[doc(hidden)]
    pub fourth_uniform_bug: bool,
}

impl Capabilities {
    pub(super) fn of(adapter: &wgpu::Adapter, device: &wgpu::Device, tier: Tier) -> Self {
        use wgpu::DownlevelFlags as D;
        let (info, limits) = (adapter.get_info(), device.limits());
        let has = |flags| tier == Tier::Auto && adapter.get_downlevel_capabilities().flags.contains(flags);
        let compute =
            has(D::COMPUTE_SHADERS | D::VERTEX_STORAGE | D::FRAGMENT_WRITABLE_STORAGE | D::INDIRECT_EXECUTION)
                && limits.max_storage_buffers_per_shader_stage >= 8
                && (info.backend != wgpu::Backend::Gl || glsl_has_compute(&info.driver_info));
        let half_floats = adapter.get_texture_format_features(F::Rgba16Float).allowed_usages;
        Self {
            class: class(&info, compute),
            compute,
            independent_blend: has(D::INDEPENDENT_BLEND),
            multisampled_loads: tier == Tier::Auto && info.backend != wgpu::Backend::Gl,
            // `noop` lists no usages, and stands for a whole device.
            float_targets: half_floats.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
                || info.backend == wgpu::Backend::Noop,
            texture_arrays: compute
                && device.features().contains(TEXTURE_ARRAYS)
                && limits.max_binding_array_elements_per_shader_stage >= ARRAY_ELEMENTS,
            software: is_software(&info),
            draws: info.backend != wgpu::Backend::Noop,
            max_texture_side: limits.max_texture_dimension_2d,
            fourth_uniform_bug: has_fourth_uniform_bug(&info),
        }
    }

    /// The format to draw to in place of `format`. Without [`float_targets`](Self::float_targets), floats become 8
    /// bits from 0 to 1, and colour is stored as sRGB so that dark tones keep their steps.
    pub fn drawable(&self, format: F) -> F {
        match format {
            _ if self.float_targets => format,
            F::R16Float | F::R32Float => F::R8Unorm,
            F::Rg16Float | F::Rg32Float => F::Rg8Unorm,
            F::Rgba16Float | F::Rgba32Float | F::Rg11b10Ufloat => F::Rgba8UnormSrgb,
            _ => format,
        }
    }
}

pub(super) fn is_software(info: &AdapterInfo) -> bool {
    // On GL, wgpu guesses from the name, and misses these.
    let unlisted = ["softpipe", "Microsoft Basic Render"];
    info.device_type == DeviceType::Cpu || unlisted.iter().any(|name| info.name.contains(name))
}

fn class(info: &AdapterInfo, compute: bool) -> DeviceClass {
    // PCI vendor ids.
    const NVIDIA: u32 = 0x10de;
    const ARM_IMAGINATION_BROADCOM_QUALCOMM: [u32; 4] = [0x13b5, 0x1010, 0x14e4, 0x5143];
    let is_phone = cfg!(any(target_os = "android", target_os = "ios"))
        || is_phone_browser()
        || (!cfg!(windows) && ARM_IMAGINATION_BROADCOM_QUALCOMM.contains(&info.vendor));
    match info.device_type {
        _ if is_software(info) || info.backend == wgpu::Backend::Noop => DeviceClass::Software,
        _ if is_phone || !compute => DeviceClass::Mobile,
        DeviceType::DiscreteGpu => DeviceClass::Discrete,
        // GL never says that a GPU is discrete.
        DeviceType::Other if info.vendor == NVIDIA => DeviceClass::Discrete,
        _ => DeviceClass::Integrated,
    }
}

/// A browser does not say what kind of GPU it has.
#[cfg(target_family = "wasm")]
fn is_phone_browser() -> bool {
    #[wasm_bindgen::prelude::wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = userAgent)]
        static USER_AGENT: String;
    }
    USER_AGENT.with(|agent| agent.contains("Mobi") || agent.contains("Android"))
}

#[cfg(not(target_family = "wasm"))]
fn is_phone_browser() -> bool {
    false
}

/// The first two numbers in a driver's description.
fn version(text: &str) -> Option<[u32; 2]> {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    Some([numbers.next()?, numbers.next()?])
}

/// wgpu believes a context's extensions, but naga writes shaders for its version alone.
fn glsl_has_compute(gl_version: &str) -> bool {
    version(gl_version) >= Some(if gl_version.starts_with("OpenGL ES") { [3, 1] } else { [4, 3] })
}

/// Desktop GL before 4.2, whose shaders cannot state their bindings and whose textures have no immutable storage.
pub(super) fn is_old_gl(info: &AdapterInfo) -> bool {
    let is_desktop = !["OpenGL ES", "WebGL"].iter().any(|kind| info.driver_info.starts_with(kind));
    info.backend == wgpu::Backend::Gl && is_desktop && version(&info.driver_info) < Some([4, 2])
}

/// The fault is in lavapipe's own search for uniforms to inline. It was seen in Mesa 22.3, and that code was replaced
/// during the 23 series.
fn has_fourth_uniform_bug(info: &AdapterInfo) -> bool {
    let is_lavapipe = info.backend == wgpu::Backend::Vulkan && info.driver == "llvmpipe";
    is_lavapipe && matches!(version(&info.driver_info), Some([22 | 23, _]))
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Gl, Vulkan};

    use super::*;

    #[test]
    fn gl_has_compute_by_its_version_and_not_its_extensions() {
        for old in ["3.3.0 NVIDIA 550.54", "4.1 (Core Profile) Mesa 22.3.6", "OpenGL ES 3.0 Mesa", "WebGL 2.0", ""] {
            assert!(!glsl_has_compute(old), "{old}");
        }
        for new in ["4.3.0 NVIDIA 550.54", "4.6 (Core Profile) Mesa 22.3.6", "OpenGL ES 3.2 V@0502.0"] {
            assert!(glsl_has_compute(new), "{new}");
        }
    }

    #[test]
    fn only_old_lavapipe_has_the_fourth_uniform_bug() {
        let has = |backend, driver: &str, version: &str| {
            let (driver, driver_info) = (driver.into(), version.into());
            has_fourth_uniform_bug(&AdapterInfo { driver, driver_info, ..AdapterInfo::new(DeviceType::Cpu, backend) })
        };
        assert!(has(Vulkan, "llvmpipe", "Mesa 22.3.6 (LLVM 15.0.6)"));
        assert!(!has(Vulkan, "llvmpipe", "Mesa 26.2.3 (LLVM 21.1.0)"));
        assert!(!has(Vulkan, "radv", "Mesa 22.3.6"));
        assert!(!has(Gl, "llvmpipe", "Mesa 22.3.6"));
    }

    #[test]
    fn devices_are_classed_by_kind_vendor_and_tier() {
        let of = |kind, vendor, compute| class(&AdapterInfo { vendor, ..AdapterInfo::new(kind, Vulkan) }, compute);
        assert_eq!(of(DeviceType::Cpu, 0, false), DeviceClass::Software);
        assert_eq!(of(DeviceType::DiscreteGpu, 0x1002, true), DeviceClass::Discrete);
        assert_eq!(of(DeviceType::DiscreteGpu, 0x1002, false), DeviceClass::Mobile);
        assert_eq!(of(DeviceType::IntegratedGpu, 0x8086, true), DeviceClass::Integrated);
        assert_eq!(of(DeviceType::IntegratedGpu, 0x13b5, true), DeviceClass::Mobile);
        assert_eq!(of(DeviceType::Other, 0x10de, true), DeviceClass::Discrete);
    }
}
