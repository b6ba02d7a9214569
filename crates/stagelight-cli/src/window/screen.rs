//! A window's surface and device, kept usable through resizes and losses.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use stagelight::wgpu::{self, CurrentSurfaceTexture};
use stagelight::{Backend, Diagnostic, Error, Gpu, Tier};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::report;

/// After this many failures with no frame between them, trying again is no use.
const MOST_FAILURES: u32 = 40;

pub struct Screen {
    /// `None` after a loss. A window can have only one, so the old one goes before the new one is made.
    surface: Option<wgpu::Surface<'static>>,
    /// Whether the surface has `config`.
    configured: bool,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    tier: Tier,
    failures: u32,
}

impl Screen {
    /// `srgb` is the encoding to prefer. The renderer can draw to either, but the other may cost it a pass.
    pub fn open(
        events: &ActiveEventLoop,
        window: Arc<Window>,
        backend: Backend,
        tier: Tier,
        srgb: bool,
    ) -> Result<Self> {
        let choices = match backend {
            Backend::Noop => {
                let problem = Diagnostic::error("bad-backend", "the backend noop has no picture to show in a window");
                return Err(problem.help("leave out --backend, or use `stagelight bench`").into());
            }
            // Starting GL loads a second driver, so it waits until it is the only choice.
            Backend::Auto => vec![wgpu::Backends::PRIMARY, wgpu::Backends::GL],
            chosen => vec![chosen.backends()],
        };
        let found = choices.into_iter().find_map(|backends| {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
                backends,
                flags: wgpu::InstanceFlags::empty().with_env(),
                ..wgpu::InstanceDescriptor::new_with_display_handle(Box::new(events.owned_display_handle()))
            });
            let surface = instance.create_surface(window.clone()).ok()?;
            Some((adapter_for(&instance, &surface)?, surface, instance))
        });
        let (adapter, surface, instance) = found.ok_or(Error::NoAdapter(backend))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or(Error::NoAdapter(backend))?;
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format.remove_srgb_suffix(), wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm)
        };
        let formats = surface.get_capabilities(&adapter).formats.into_iter().filter(is_plain);
        config.format = formats.min_by_key(|format| format.is_srgb() != srgb).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let gpu = open_device(&adapter, tier)?;
        Ok(Self { surface: Some(surface), configured: false, config, gpu, instance, window, tier, failures: 0 })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// Of the last frame, in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.config.width, self.config.height]
    }

    /// The texture for the next frame, or `None` if there is none for now.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let most = self.gpu.capabilities().max_texture_side;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(most));
        if size.contains(&0) {
            return Ok(None);
        }
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.new_surface()?,
        };
        if !std::mem::replace(&mut self.configured, true) || size != self.size() {
            [self.config.width, self.config.height] = size;
            surface.configure(self.gpu.device(), &self.config);
        }
        match self.surface.insert(surface).get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = false;
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.configured = false,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.surface = None;
                self.count_failure()?;
            }
        }
        Ok(None)
    }

    pub fn present(&mut self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue().present(frame);
        self.failures = 0;
    }

    /// Does what a driver's reset would.
    pub fn lose_device(&self) {
        self.gpu.device().destroy();
        // The loss is announced once the queue is empty.
        _ = self.gpu.wait();
    }

    /// Opens a device in place of a lost one, perhaps on another adapter.
    pub fn reopen_device(&mut self) -> Result<()> {
        self.count_failure()?;
        self.surface = None;
        let surface = self.new_surface()?;
        let adapter =
            adapter_for(&self.instance, &surface).context("the graphics device was lost, and none is left")?;
        (self.gpu, self.surface) = (open_device(&adapter, self.tier)?, Some(surface));
        Ok(())
    }

    fn new_surface(&mut self) -> Result<wgpu::Surface<'static>> {
        self.configured = false;
        self.instance.create_surface(self.window.clone()).context("the window can no longer be drawn to")
    }

    fn count_failure(&mut self) -> Result<()> {
        self.failures += 1;
        if self.failures > MOST_FAILURES {
            bail!("the window's surface or device keeps failing; try another --backend");
        }
        Ok(())
    }
}

fn adapter_for(instance: &wgpu::Instance, surface: &wgpu::Surface<'_>) -> Option<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        compatible_surface: Some(surface),
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).ok()
}

fn open_device(adapter: &wgpu::Adapter, tier: Tier) -> Result<Gpu, Error> {
    let gpu = Gpu::on_adapter(adapter, tier)?;
    // wgpu would panic, as when the window changes size again while its surface is being configured.
    gpu.device().on_uncaptured_error(Arc::new(|error| report::say(format_args!("warning: {error}"))));
    Ok(gpu)
}
