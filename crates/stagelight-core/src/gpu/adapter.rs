//! The choice of a graphics API and an adapter.

use std::sync::{Mutex, OnceLock, PoisonError};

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
    /// A browser's WebGPU.
    WebGpu,
}

impl Backend {
    /// What `open` makes of the API that this stands for. `Auto` takes a GPU on any API before a CPU rasteriser.
    pub(crate) async fn open<T>(
        self,
        open: impl AsyncFn(wgpu::Backends) -> Option<(wgpu::Adapter, T)>,
    ) -> Option<(wgpu::Adapter, T)> {
        use wgpu::Backends as B;
        let backends = match self {
            Self::Auto => return open_best(open).await,
            Self::Vulkan => B::VULKAN,
            Self::Metal => B::METAL,
            Self::Dx12 => B::DX12,
            Self::Gl => B::GL,
            Self::Noop => B::NOOP,
            Self::WebGpu => B::BROWSER_WEBGPU,
        };
        open(backends).await
    }
}

async fn open_best<T>(open: impl AsyncFn(wgpu::Backends) -> Option<(wgpu::Adapter, T)>) -> Option<(wgpu::Adapter, T)> {
    use wgpu::Backends as B;
    // A canvas keeps the first kind of context that it is asked for, so it is asked only for the API that will do.
    if cfg!(target_family = "wasm") {
        let has_webgpu = match headless_adapter(B::BROWSER_WEBGPU).await {
            Some(adapter) => is_gpu(&adapter) || !gl_has_gpu().await,
            None => false,
        };
        return open(if has_webgpu { B::BROWSER_WEBGPU } else { B::GL }).await;
    }
    // A window can have only one surface at a time, so each that will not do is dropped.
    if let Some(found) = open(B::PRIMARY).await
        && (is_gpu(&found.0) || !gl_has_gpu().await)
    {
        return Some(found);
    }
    if let Some(found) = open(B::GL).await.filter(|(adapter, _)| is_gpu(adapter)) {
        return Some(found);
    }
    match open(B::PRIMARY).await {
        None => open(B::GL).await,
        software => software,
    }
}

/// Starting GL loads a second driver, which costs time and memory, so it is asked last and only once.
async fn gl_has_gpu() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    if let Some(known) = ANSWER.get() {
        return *known;
    }
    let has_gpu = headless_adapter(wgpu::Backends::GL).await.is_some_and(|gl| is_gpu(&gl));
    *ANSWER.get_or_init(|| has_gpu)
}

/// Runs one of the calls that start a driver. Some crash if two threads make instances or devices at once (wgpu's issues
/// 5930 and 10234). Outside a browser, wgpu does all of a request's work before it returns the future.
pub(super) fn in_turn<T>(call: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    call()
}

/// `None` if this build has none of the APIs, for which wgpu would panic.
pub(crate) fn new_instance(
    backends: wgpu::Backends,
    mut descriptor: wgpu::InstanceDescriptor,
) -> Option<wgpu::Instance> {
    (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty().with_env());
    descriptor.backend_options.noop.enable = backends == wgpu::Backends::NOOP;
    wgpu::Instance::enabled_backend_features().intersects(backends).then(|| in_turn(|| wgpu::Instance::new(descriptor)))
}

fn is_gpu(adapter: &wgpu::Adapter) -> bool {
    !super::capabilities::is_software(&adapter.get_info())
}

pub(super) async fn headless_adapter(backends: wgpu::Backends) -> Option<wgpu::Adapter> {
    let instance = new_instance(backends, wgpu::InstanceDescriptor::new_without_display_handle())?;
    // WebGL2 has no context without a canvas.
    #[cfg(target_family = "wasm")]
    if backends == wgpu::Backends::GL {
        let canvas = wgpu::SurfaceTarget::OffscreenCanvas(web_sys::OffscreenCanvas::new(1, 1).ok()?);
        return best_adapter(&instance, Some(&instance.create_surface(canvas).ok()?)).await;
    }
    best_adapter(&instance, None).await
}

/// The fastest adapter, of those that can draw to `surface` if there is one.
pub(crate) async fn best_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Option<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        compatible_surface: surface,
        ..Default::default()
    };
    in_turn(|| instance.request_adapter(&options)).await.ok()
}
