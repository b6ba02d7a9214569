//! Renderers and their devices.

use stagelight::{Backend, wgpu};

use super::prelude::*;
use super::window::sl_window_desc;
use crate::boundary::{AnyResult, Callback, Growable, add_renderer, opening, remove_renderer};
use crate::host::Host;

/// A graphics API.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum sl_backend {
    /// The best that the machine has.
    SL_BACKEND_AUTO = 0,
    SL_BACKEND_VULKAN = 1,
    SL_BACKEND_METAL = 2,
    SL_BACKEND_DX12 = 3,
    /// OpenGL or OpenGL ES.
    SL_BACKEND_GL = 4,
    /// Checks everything and draws nothing, so it needs no driver: for servers and tests.
    SL_BACKEND_NOOP = 5,
}

/// Hears of each call on the renderer that fails, on that call's thread, just before it returns.
pub type sl_error_fn = Option<unsafe extern "C" fn(user: *mut c_void, result: sl_result, message: Text)>;

/// Reads a file, whose path has forward slashes. It gives the bytes to `sl_request_write` and returns `SL_OK`, or
/// returns `SL_NONE` if it has no such file, or `SL_ERROR_FILE`. It may run on any thread, but never on two at once for
/// one renderer, and it cannot use a renderer.
pub type sl_read_fn = Option<unsafe extern "C" fn(user: *mut c_void, path: Text, request: sl_request) -> AnyResult>;

/// How to make a renderer. Every default is 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_renderer_desc {
    pub(crate) struct_size: u32,
    /// The graphics API.
    pub(crate) backend: Choice<sl_backend>,
    /// Keeps to what WebGL2 can do, texture size aside.
    pub(crate) low_tier: sl_bool,
    /// Lights gamma values and does not encode them, as Horde3D's content expects.
    pub(crate) gamma_space: sl_bool,
    /// Never reads the disk, so that files come only from memory and from `read`.
    pub(crate) no_disk: sl_bool,
    /// Must be 0.
    pub(crate) reserved: u32,
    /// The window to draw to, or NULL.
    pub(crate) window: In<sl_window_desc>,
    /// Told of every error, that of `sl_renderer_create` too, so that a game need not check each call.
    pub(crate) on_error: sl_error_fn,
    /// The host's own source of files, such as an archive. It is asked before the disk.
    pub(crate) read: sl_read_fn,
    /// Given to both callbacks, neither of which may throw or jump out.
    pub(crate) user: *mut c_void,
}

growable!(sl_renderer_desc {});

/// What a device can do.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_device_info {
    struct_size: u32,
    /// Never `SL_BACKEND_AUTO`.
    backend: Choice<sl_backend>,
    /// Whether it has compute shaders, storage buffers and indirect draws.
    compute: sl_bool,
    /// Whether a CPU does the rasterising.
    software: sl_bool,
    /// Texels along a texture's side.
    max_texture_side: u32,
}

growable!(sl_device_info {});

/// Opens a device, with an empty scene and every stock effect and pipeline. `desc` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sl_renderer_create(desc: In<sl_renderer_desc>, renderer: Found<sl_renderer>) -> sl_result {
    opening(|on_error| {
        let desc = desc.desc()?;
        *on_error = Callback(desc.on_error, desc.user);
        require!(!renderer.is_null(), "the renderer's handle has nowhere to go");
        require!(desc.reserved == 0, "`reserved` is not 0");
        renderer.put(add_renderer(Host::new(&desc)?))
    })
}

/// Frees a renderer and all that it holds. Its read callback is not called after this returns.
#[unsafe(no_mangle)]
pub extern "C" fn sl_renderer_destroy(renderer: sl_renderer) -> sl_result {
    alone(|| remove_renderer(renderer).map(drop))
}

/// What the device can do.
#[unsafe(no_mangle)]
pub extern "C" fn sl_device_get_info(renderer: sl_renderer, info: Out<sl_device_info>) -> sl_result {
    with(renderer, |host| {
        let (gpu, can) = (host.renderer.gpu(), host.renderer.gpu().capabilities());
        let backend = match gpu.device().adapter_info().backend {
            wgpu::Backend::Vulkan => sl_backend::SL_BACKEND_VULKAN,
            wgpu::Backend::Metal => sl_backend::SL_BACKEND_METAL,
            wgpu::Backend::Dx12 => sl_backend::SL_BACKEND_DX12,
            wgpu::Backend::Noop => sl_backend::SL_BACKEND_NOOP,
            wgpu::Backend::Gl | wgpu::Backend::BrowserWebGpu => sl_backend::SL_BACKEND_GL,
        };
        info.desc(|| {
            Ok(sl_device_info {
                backend: backend.into(),
                compute: can.compute.into(),
                software: can.software.into(),
                max_texture_side: can.max_texture_side,
                ..Growable::defaults()
            })
        })
    })
}

/// The adapter's name and API, for a log.
#[unsafe(no_mangle)]
pub extern "C" fn sl_device_get_name(
    renderer: sl_renderer,
    name: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> sl_result {
    with(renderer, |host| name.text(capacity, length, &host.renderer.gpu().describe()))
}

/// Does what a driver's reset would, to test a game. The next frame opens the device again.
#[unsafe(no_mangle)]
pub extern "C" fn sl_device_lose(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| {
        host.renderer.gpu().device().destroy();
        // The loss is announced once the queue is empty.
        _ = host.renderer.gpu().wait();
        Ok(())
    })
}

impl From<sl_backend> for Backend {
    fn from(backend: sl_backend) -> Self {
        match backend {
            sl_backend::SL_BACKEND_AUTO => Self::Auto,
            sl_backend::SL_BACKEND_VULKAN => Self::Vulkan,
            sl_backend::SL_BACKEND_METAL => Self::Metal,
            sl_backend::SL_BACKEND_DX12 => Self::Dx12,
            sl_backend::SL_BACKEND_GL => Self::Gl,
            sl_backend::SL_BACKEND_NOOP => Self::Noop,
        }
    }
}
