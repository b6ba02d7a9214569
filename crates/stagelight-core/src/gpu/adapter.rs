//! The choice of a graphics API and an adapter.

use std::sync::LazyLock;

/// A graphics API.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The best one that this machine has.
    #[default]
    Auto,
    /// Vulkan.
    Vulkan,
    /// Metal.
    Metal,
    /// Direct3D 12.
    Dx12,
    /// OpenGL, OpenGL ES or WebGL2.
    Gl,
    /// Validates everything and draws nothing. It needs no GPU, and measures CPU cost alone.
    Noop,
}

impl Backend {
    /// What `open` makes of the API that this stands for. `Auto` takes a GPU on any API before a CPU rasteriser.
    pub(crate) fn open<T>(
        self,
        open: impl Fn(wgpu::Backends) -> Option<(wgpu::Adapter, T)>,
    ) -> Option<(wgpu::Adapter, T)> {
        use wgpu::Backends as B;
        // Starting GL loads a second driver, which costs time and memory, so it is asked last and only once.
        static GL_HAS_GPU: LazyLock<bool> = LazyLock::new(|| headless_adapter(B::GL).is_some_and(|gl| is_gpu(&gl)));
        match self {
            Self::Auto => match open(B::PRIMARY) {
                Some(found) if is_gpu(&found.0) || !*GL_HAS_GPU => Some(found),
                software => {
                    // A window can have only one surface at a time.
                    drop(software);
                    let gpu = open(B::GL).filter(|(adapter, _)| is_gpu(adapter));
                    gpu.or_else(|| open(B::PRIMARY)).or_else(|| open(B::GL))
                }
            },
            Self::Vulkan => open(B::VULKAN),
            Self::Metal => open(B::METAL),
            Self::Dx12 => open(B::DX12),
            Self::Gl => open(B::GL),
            Self::Noop => open(B::NOOP),
        }
    }
}

fn is_gpu(adapter: &wgpu::Adapter) -> bool {
    !super::capabilities::is_software(&adapter.get_info())
}

pub(super) fn headless_adapter(backends: wgpu::Backends) -> Option<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty().with_env());
    descriptor.backend_options.noop.enable = backends == wgpu::Backends::NOOP;
    best_adapter(&wgpu::Instance::new(descriptor), None)
}

/// The fastest adapter, of those that can draw to `surface` if there is one.
pub(crate) fn best_adapter(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Option<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).ok()
}
