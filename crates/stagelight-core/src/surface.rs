//! A window's surface and device, kept usable through resizes and losses.

mod host;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use stagelight_assets::Diagnostic;
use stagelight_scene::CameraId;
use wgpu::CurrentSurfaceTexture;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use crate::gpu::best_adapter;
use crate::waiting::block_on;
use crate::{Backend, Error, Gpu, Renderer, Target, Tier, View};
use host::Host;

/// After this many failures with no frame between them, trying again is no use.
const MOST_FAILURES: u32 = 40;

/// How to open a [`Surface`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SurfaceOptions {
    /// The graphics API. The default is the best one that can draw to the window.
    pub backend: Backend,
    /// How much of the device to use.
    pub tier: Tier,
    /// Whether frames wait for the display, as they do by default.
    pub vsync: bool,
    /// Whether to prefer an sRGB format, as by default. Either gives the same picture, but a scene that is lit on gamma
    /// values saves a pass without it.
    pub srgb: bool,
}

impl Default for SurfaceOptions {
    fn default() -> Self {
        Self { backend: Backend::Auto, tier: Tier::Auto, vsync: true, srgb: true }
    }
}

impl SurfaceOptions {
    /// Sets [`backend`](Self#structfield.backend).
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Sets [`tier`](Self#structfield.tier).
    pub fn tier(self, tier: Tier) -> Self {
        Self { tier, ..self }
    }

    /// Sets [`vsync`](Self#structfield.vsync).
    pub fn vsync(self, vsync: bool) -> Self {
        Self { vsync, ..self }
    }

    /// Sets [`srgb`](Self#structfield.srgb).
    pub fn srgb(self, srgb: bool) -> Self {
        Self { srgb, ..self }
    }
}

/// The picture in a host's window, with a device that can draw to it.
///
/// It follows the window's size, and makes a lost or outdated swap chain again. [`draw`](Self::draw) shows one camera.
/// For several views, or passes of your own, use [`acquire`](Self::acquire).
#[derive(Debug)]
pub struct Surface {
    /// `None` after a loss. A window can have only one, so the old one goes before the new one is made.
    surface: Option<wgpu::Surface<'static>>,
    /// Whether the surface has `config`.
    configured: bool,
    /// Whether the last frame has not been presented.
    unpresented: Arc<AtomicBool>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    instance: wgpu::Instance,
    host: Host,
    options: SurfaceOptions,
    failures: u32,
}

impl Surface {
    /// Opens a device for a window: an `Arc<winit::window::Window>`, or anything else that has the handles of
    /// `raw-window-handle` 0.6. The window is kept until the surface and its devices have all been dropped.
    pub fn new(
        window: impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
        options: SurfaceOptions,
    ) -> Result<Self, Error> {
        block_on("Surface::new", Self::new_async(window, options))
    }

    /// As [`new`](Self::new), without blocking.
    pub async fn new_async(
        window: impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
        options: SurfaceOptions,
    ) -> Result<Self, Error> {
        Self::open(Host::window(window)?, options).await
    }

    /// Opens a device for an `HtmlCanvasElement` or an `OffscreenCanvas`: on WebGPU or, failing that, WebGL2. The size
    /// that each frame is given becomes the canvas's own. Only on the web.
    #[cfg(target_family = "wasm")]
    pub async fn on_canvas(canvas: &web_sys::EventTarget, options: SurfaceOptions) -> Result<Self, Error> {
        Self::open(Host::Canvas(canvas.clone()), options).await
    }

    async fn open(host: Host, options: SurfaceOptions) -> Result<Self, Error> {
        if options.backend == Backend::Noop {
            let problem = Diagnostic::error("bad-backend", "the backend noop has no picture to show in a window");
            return Err(problem.help("choose another backend").into());
        }
        let open = async |backends| {
            let instance = host.instance(backends)?;
            let surface = host.surface(&instance).ok()?;
            Some((best_adapter(&instance, Some(&surface)).await?, (surface, instance)))
        };
        let (adapter, (surface, instance)) =
            options.backend.open(open).await.ok_or(Error::NoAdapter(options.backend))?;
        let config = configuration(&surface, &adapter, options)?;
        let gpu = Gpu::on_adapter_async(&adapter, options.tier).await?;
        host.watch(&gpu);
        Ok(Self {
            surface: Some(surface),
            configured: false,
            unpresented: Arc::default(),
            config,
            gpu,
            instance,
            host,
            options,
            failures: 0,
        })
    }

    /// The device, to make a renderer on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The format of its frames, for a host's own passes. It can change with the device.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// The size of the last frame, in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.config.width, self.config.height]
    }

    /// Whether later frames wait for the display.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.configured &= vsync == self.options.vsync;
        self.options.vsync = vsync;
    }

    /// Draws one camera to the window, whose inner size in pixels is `size`, and shows it. If the device was lost, the
    /// renderer first moves to a new one; a page gets [`Error::DeviceLost`], and awaits
    /// [`recover_async`](Self::recover_async). Returns whether a frame was shown, which it is not in a minimised window.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        camera: CameraId,
        size: impl Into<[u32; 2]>,
    ) -> Result<bool, Error> {
        self.recover(renderer)?;
        let Some(frame) = self.acquire(size)? else { return Ok(false) };
        match renderer.render(&[View::new(camera, &frame)]) {
            Err(_) if self.gpu.is_lost() => return Ok(false),
            drawn => drawn?,
        };
        frame.present();
        Ok(true)
    }

    /// The next frame of a window whose inner size in pixels is `size`. There is none while the window has no area or
    /// is hidden, while the device is lost, or just after the swap chain has failed: try again later.
    ///
    /// Present or drop each frame before asking for the next.
    pub fn acquire(&mut self, size: impl Into<[u32; 2]>) -> Result<Option<SurfaceFrame>, Error> {
        let size = size.into().map(|side| side.min(self.gpu.capabilities().max_texture_side));
        if size.contains(&0) || self.gpu.is_lost() {
            return Ok(None);
        }
        let surface = self.surface.take().map_or_else(|| self.new_surface(), Ok)?;
        let Some(texture) = self.next_texture(&surface, size) else {
            return self.count_failure().map(|()| None);
        };
        self.surface = Some(surface);
        Ok(texture.map(|texture| {
            self.failures = 0;
            let view = texture.texture.create_view(&Default::default());
            self.unpresented.store(true, Relaxed);
            SurfaceFrame { view, texture, unpresented: self.unpresented.clone(), gpu: self.gpu.clone() }
        }))
    }

    /// Opens a new device if this one was lost, and moves the renderer to it if it is on any other. Returns whether the
    /// renderer moved. A host that uses [`acquire`](Self::acquire) calls this before each frame.
    pub fn recover(&mut self, renderer: &mut Renderer) -> Result<bool, Error> {
        match self.gpu.check() {
            Err(_) if crate::waiting::MAY_BLOCK => self.reopen_device()?,
            state => state?,
        }
        Ok(self.adopt(renderer))
    }

    /// As [`recover`](Self::recover), without blocking. It fails while the browser has not restored a WebGL2 context,
    /// so try again a moment later.
    pub async fn recover_async(&mut self, renderer: &mut Renderer) -> Result<bool, Error> {
        if self.gpu.is_lost() {
            self.reopen().await?;
        }
        Ok(self.adopt(renderer))
    }

    fn adopt(&self, renderer: &mut Renderer) -> bool {
        let moves = !renderer.gpu().is(&self.gpu);
        if moves {
            renderer.replace_gpu(self.gpu.clone());
        }
        moves
    }

    /// Opens a device in place of this one, perhaps on another adapter. Renderers must then move to it.
    pub fn reopen_device(&mut self) -> Result<(), Error> {
        block_on("Surface::recover", self.reopen())
    }

    async fn reopen(&mut self) -> Result<(), Error> {
        self.count_failure()?;
        self.suspend();
        let surface = self.new_surface()?;
        let adapter =
            best_adapter(&self.instance, Some(&surface)).await.ok_or(Error::NoAdapter(self.options.backend))?;
        let config = configuration(&surface, &adapter, self.options)?;
        self.gpu = Gpu::on_adapter_async(&adapter, self.options.tier).await?;
        self.host.watch(&self.gpu);
        self.config = wgpu::SurfaceConfiguration { width: self.config.width, height: self.config.height, ..config };
        self.surface = Some(surface);
        Ok(())
    }

    /// Lets go of the swap chain, as Android asks of a suspended program. The next frame makes it again.
    pub fn suspend(&mut self) {
        self.surface = None;
    }

    /// `None` if the surface has failed, and `Some(None)` if it merely has no texture for now.
    fn next_texture(&mut self, surface: &wgpu::Surface<'_>, size: [u32; 2]) -> Option<Option<wgpu::SurfaceTexture>> {
        // Vulkan takes an image back only by showing it, so a frame that was dropped costs a new swap chain.
        if self.unpresented.swap(false, Relaxed) || !self.configured || size != self.size() {
            [self.config.width, self.config.height] = size;
            self.config.present_mode =
                if self.options.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
            // This fails if the window changes size again meanwhile.
            self.gpu.catch(|| surface.configure(self.gpu.device(), &self.config)).ok()?;
            self.gpu.check().ok()?;
        }
        let current = self.gpu.catch(|| surface.get_current_texture()).ok()?;
        self.configured = !matches!(current, CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated);
        match current {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => Some(Some(texture)),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Outdated => {
                Some(None)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => None,
        }
    }

    fn new_surface(&mut self) -> Result<wgpu::Surface<'static>, Error> {
        self.configured = false;
        self.host.surface(&self.instance)
    }

    fn count_failure(&mut self) -> Result<(), Error> {
        self.failures = self.failures.saturating_add(1);
        if self.failures > MOST_FAILURES {
            return Err(unusable("its surface or device keeps failing; try another backend"));
        }
        Ok(())
    }
}

/// One frame of a [`Surface`]: the target of any number of [`View`]s. If it is dropped, it is not shown.
#[derive(Debug)]
pub struct SurfaceFrame {
    view: wgpu::TextureView,
    texture: wgpu::SurfaceTexture,
    unpresented: Arc<AtomicBool>,
    gpu: Gpu,
}

impl SurfaceFrame {
    /// The texture, for a host's own passes.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.texture.texture.width(), self.texture.texture.height()]
    }

    /// Shows it in the window.
    pub fn present(self) {
        if !self.gpu.is_lost() {
            self.unpresented.store(false, Relaxed);
            // A surface that fails here says so again when it is asked for the next frame.
            _ = self.gpu.catch(|| self.gpu.queue().present(self.texture));
        }
    }
}

impl<'a> From<&'a SurfaceFrame> for Target<'a> {
    fn from(frame: &'a SurfaceFrame) -> Self {
        frame.view().into()
    }
}

fn configuration(
    surface: &wgpu::Surface<'_>,
    adapter: &wgpu::Adapter,
    options: SurfaceOptions,
) -> Result<wgpu::SurfaceConfiguration, Error> {
    let mut config = surface.get_default_config(adapter, 1, 1).ok_or(Error::NoAdapter(options.backend))?;
    let is_plain = |format: &wgpu::TextureFormat| {
        matches!(format.remove_srgb_suffix(), wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm)
    };
    let formats = surface.get_capabilities(adapter).formats.into_iter().filter(is_plain);
    config.format = formats.min_by_key(|format| format.is_srgb() != options.srgb).unwrap_or(config.format);
    Ok(config)
}

fn unusable(cause: impl fmt::Display) -> Error {
    Error::Surface(cause.to_string())
}
