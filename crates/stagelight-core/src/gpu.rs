//! The device, what it can do, and the one place where GPU objects are made and counted.

use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use crate::Error;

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
    /// The wgpu backends to search, in turn.
    pub(crate) fn choices(self) -> &'static [wgpu::Backends] {
        match self {
            // Starting GL loads a second driver, which costs time and memory, so it waits until it is the only choice.
            Self::Auto => &[wgpu::Backends::PRIMARY, wgpu::Backends::GL],
            Self::Vulkan => &[wgpu::Backends::VULKAN],
            Self::Metal => &[wgpu::Backends::METAL],
            Self::Dx12 => &[wgpu::Backends::DX12],
            Self::Gl => &[wgpu::Backends::GL],
            Self::Noop => &[wgpu::Backends::NOOP],
        }
    }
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

/// How much of the device to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tier {
    /// All that it offers.
    #[default]
    Auto,
    /// What WebGL2 can do, texture size aside.
    Low,
}

/// What the renderer may use on its device.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Capabilities {
    /// Compute shaders, storage buffers in every stage, and indirect draws. Shaders see the flag `STORAGE`.
    pub compute: bool,
    /// Different blending and write masks on each colour buffer.
    pub independent_blend: bool,
    /// Reading single samples of a multisampled texture. GL gives zeros.
    pub multisampled_loads: bool,
    /// Whether a CPU does the rasterising.
    pub software: bool,
    /// Whether anything is drawn. On `noop`, readbacks are zeros.
    pub draws: bool,
    /// Texels along a texture's side.
    pub max_texture_side: u32,
}

/// A wgpu device and its queue.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    capabilities: Capabilities,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    objects_created: AtomicU64,
    lost: Mutex<Option<String>>,
    /// The first error outside any scope, until a frame returns it.
    stray: Mutex<Option<Error>>,
}

impl Gpu {
    /// Opens a device with no window.
    pub fn open(backend: Backend, tier: Tier) -> Result<Self, Error> {
        let adapter = backend.choices().iter().find_map(|&backends| {
            let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
            (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty().with_env());
            descriptor.backend_options.noop.enable = backend == Backend::Noop;
            best_adapter(&wgpu::Instance::new(descriptor), None)
        });
        Self::on_adapter(&adapter.ok_or(Error::NoAdapter(backend))?, tier)
    }

    /// Opens a device on an adapter that the host chose.
    pub fn on_adapter(adapter: &wgpu::Adapter, tier: Tier) -> Result<Self, Error> {
        let request = adapter.request_device(&Self::device_descriptor(adapter, tier));
        let (device, queue) = pollster::block_on(request).map_err(|cause| Error::Device(cause.to_string()))?;
        let gpu = Self::from_device(adapter, device, queue, tier);
        let shared = Arc::downgrade(&gpu.shared);
        // wgpu's own handler panics.
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            if let Some(shared) = shared.upgrade() {
                shared.stray.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| device_error(error));
            }
        }));
        let shared = Arc::downgrade(&gpu.shared);
        gpu.device.set_device_lost_callback(move |reason, message| {
            if let Some(shared) = shared.upgrade() {
                *shared.lost.lock().unwrap_or_else(PoisonError::into_inner) = Some(format!("{reason:?} {message}"));
            }
        });
        Ok(gpu)
    }

    /// The features and limits that the renderer makes use of, for a host that requests its own device.
    /// None of them is required.
    pub fn device_descriptor(adapter: &wgpu::Adapter, tier: Tier) -> wgpu::DeviceDescriptor<'static> {
        use wgpu::Features as F;
        let compressed = F::TEXTURE_COMPRESSION_BC | F::TEXTURE_COMPRESSION_ETC2 | F::TEXTURE_COMPRESSION_ASTC;
        let precise = F::FLOAT32_FILTERABLE | F::FLOAT32_BLENDABLE | F::RG11B10UFLOAT_RENDERABLE;
        let tools = F::INDIRECT_FIRST_INSTANCE
            | F::TIMESTAMP_QUERY
            | F::PIPELINE_STATISTICS_QUERY
            | F::PIPELINE_CACHE
            | F::POLYGON_MODE_LINE;
        // noop claims limits so large that wgpu overflows on them.
        let noop = adapter.get_info().backend == wgpu::Backend::Noop;
        let offered = if noop { wgpu::Limits::default() } else { adapter.limits() };
        let (wanted, required_limits) = match tier {
            Tier::Auto => (compressed | precise | tools, offered),
            Tier::Low => (compressed, wgpu::Limits::downlevel_webgl2_defaults().using_resolution(offered)),
        };
        let required_features = adapter.features() & wanted;
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        wgpu::DeviceDescriptor {
            label: Some("stagelight"),
            required_features,
            required_limits,
            memory_hints,
            ..Default::default()
        }
    }

    /// Shares the host's device. The host keeps its own device-lost callback, and calls
    /// [`Renderer::replace_gpu`](crate::Renderer::replace_gpu) after a loss.
    pub fn from_device(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue, tier: Tier) -> Self {
        use wgpu::DownlevelFlags as D;
        let (info, limits) = (adapter.get_info(), device.limits());
        let has = |flags| tier == Tier::Auto && adapter.get_downlevel_capabilities().flags.contains(flags);
        let capabilities = Capabilities {
            compute: has(D::COMPUTE_SHADERS | D::VERTEX_STORAGE | D::FRAGMENT_WRITABLE_STORAGE | D::INDIRECT_EXECUTION)
                && limits.max_storage_buffers_per_shader_stage >= 8,
            independent_blend: has(D::INDEPENDENT_BLEND),
            multisampled_loads: tier == Tier::Auto && info.backend != wgpu::Backend::Gl,
            software: info.device_type == wgpu::DeviceType::Cpu,
            draws: info.backend != wgpu::Backend::Noop,
            max_texture_side: limits.max_texture_dimension_2d,
        };
        Self { device, queue, capabilities, shared: Arc::default() }
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// What the renderer may use.
    pub fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    /// The adapter and its API, for reports.
    pub fn describe(&self) -> String {
        let info = self.device.adapter_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    /// Whether the device has stopped working. One from [`from_device`](Self::from_device) never says so.
    pub fn is_lost(&self) -> bool {
        self.check().is_err()
    }

    /// Blocks until all submitted work has finished.
    pub fn wait(&self) -> Result<(), Error> {
        self.check()?;
        let polled = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        polled.map(drop).map_err(|cause| Error::Device(cause.to_string()))
    }

    /// Makes a zeroed buffer that the queue can write to.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let (size, usage) = (size.max(16).next_multiple_of(16), usage | wgpu::BufferUsages::COPY_DST);
        self.create(|device| {
            device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
        })
    }

    /// Makes a zeroed 2D texture of one layer and one mip level, that shaders can sample.
    pub fn texture(
        &self,
        label: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        self.create(|device| device.create_texture(&descriptor)).create_view(&Default::default())
    }

    /// Makes any other GPU object, so that it shows in the frame's statistics.
    pub fn create<T>(&self, make: impl FnOnce(&wgpu::Device) -> T) -> T {
        self.shared.objects_created.fetch_add(1, Ordering::Relaxed);
        make(&self.device)
    }

    /// Whether the two are clones of one.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    pub(crate) fn objects_created(&self) -> u64 {
        self.shared.objects_created.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let lost = self.shared.lost.lock().unwrap_or_else(PoisonError::into_inner);
        lost.clone().map_or(Ok(()), |reason| Err(Error::DeviceLost(reason)))
    }

    pub(crate) fn take_stray_error(&self) -> Option<Error> {
        self.shared.stray.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Runs `work`, and returns the first wgpu error that it caused, which wgpu would otherwise panic on.
    pub(crate) fn catch<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [outer, middle, inner] = [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let value = work();
        // Every backend but a browser's WebGPU answers at once, and a page may not wait.
        let errors =
            [inner, middle, outer].map(|scope| match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(error) => error,
                Poll::Pending => None,
            });
        errors.into_iter().flatten().next().map_or(Ok(value), |error| Err(device_error(error)))
    }
}

fn device_error(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory,
        other => Error::Device(other.to_string()),
    }
}
