//! The device, what it can do, and the one place where GPU objects are made and counted.

mod adapter;
mod capabilities;
#[cfg(any(windows, target_os = "linux"))]
mod gl_bindings;
#[cfg(any(windows, target_os = "linux", target_os = "android", target_family = "wasm"))]
mod gl_depth;
mod readback;
mod scopes;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use adapter::Backend;
pub(crate) use adapter::{best_adapter, new_instance};
pub use capabilities::{Capabilities, DeviceClass, Tier};

use crate::Error;
use crate::store::TableTexture;
use crate::waiting::{MAY_BLOCK, Waiting, block_on, next_turn};
use scopes::device_error;

/// How far the CPU may run ahead. A swap chain holds it closer than this; with none, unfinished frames would pile up.
const FRAMES_IN_FLIGHT: usize = 3;
const COMPRESSED_TEXTURES: wgpu::Features = wgpu::Features::TEXTURE_COMPRESSION_BC
    .union(wgpu::Features::TEXTURE_COMPRESSION_ETC2)
    .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC);

/// A wgpu device and its queue.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    backend: wgpu::Backend,
    is_old_gl: bool,
    capabilities: Capabilities,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    objects_created: AtomicU64,
    lost: Mutex<Option<String>>,
    /// The first error outside any scope, until a frame returns it.
    stray: Mutex<Option<Error>>,
    /// Error scopes that a browser has yet to answer.
    open_scopes: AtomicUsize,
    in_flight: Mutex<InFlight>,
    table_texture: Mutex<TableTexture>,
}

/// The last submission of the present frame, and of each recent one from the oldest.
#[derive(Debug, Default)]
struct InFlight {
    present: Option<wgpu::SubmissionIndex>,
    recent: VecDeque<wgpu::SubmissionIndex>,
}

impl Gpu {
    /// Opens a device with no window.
    pub fn open(backend: Backend, tier: Tier) -> Result<Self, Error> {
        block_on("Gpu::open", Self::open_async(backend, tier))
    }

    /// As [`open`](Self::open), without blocking.
    pub async fn open_async(backend: Backend, tier: Tier) -> Result<Self, Error> {
        let found = backend.open(async |backends| Some((adapter::headless_adapter(backends).await?, ()))).await;
        Self::on_adapter_async(&found.ok_or(Error::NoAdapter(backend))?.0, tier).await
    }

    /// Opens a device on an adapter that the host chose.
    pub fn on_adapter(adapter: &wgpu::Adapter, tier: Tier) -> Result<Self, Error> {
        block_on("Gpu::on_adapter", Self::on_adapter_async(adapter, tier))
    }

    /// As [`on_adapter`](Self::on_adapter), without blocking.
    pub async fn on_adapter_async(adapter: &wgpu::Adapter, tier: Tier) -> Result<Self, Error> {
        let request = adapter::in_turn(|| adapter.request_device(&Self::device_descriptor(adapter, tier)));
        let (device, queue) = request.await.map_err(|cause| Error::Device(cause.to_string()))?;
        let gpu = Self::from_device(adapter, device, queue, tier);
        let shared = Arc::downgrade(&gpu.shared);
        // wgpu's own handler panics.
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            if let Some(shared) = shared.upgrade() {
                shared.stray.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| device_error(error));
            }
        }));
        let lose = gpu.loser();
        gpu.device.set_device_lost_callback(move |reason, message| lose(format!("{reason:?} {message}")));
        Ok(gpu)
    }

    /// A function that marks the device as lost, for a reason.
    pub(crate) fn loser(&self) -> impl Fn(String) + Send + 'static {
        let shared = Arc::downgrade(&self.shared);
        move |reason| {
            if let Some(shared) = shared.upgrade() {
                *shared.lost.lock().unwrap_or_else(PoisonError::into_inner) = Some(reason);
            }
        }
    }

    /// The features and limits that the renderer makes use of, for a host that requests its own device.
    /// None of them is required.
    pub fn device_descriptor(adapter: &wgpu::Adapter, tier: Tier) -> wgpu::DeviceDescriptor<'static> {
        use wgpu::Features as F;
        let precise =
            F::FLOAT32_FILTERABLE | F::FLOAT32_BLENDABLE | F::RG11B10UFLOAT_RENDERABLE | F::TEXTURE_FORMAT_16BIT_NORM;
        let tools = F::INDIRECT_FIRST_INSTANCE
            | F::TIMESTAMP_QUERY
            | F::PIPELINE_STATISTICS_QUERY
            | F::PIPELINE_CACHE
            | F::POLYGON_MODE_LINE;
        // noop claims limits so large that wgpu overflows on them.
        let noop = adapter.get_info().backend == wgpu::Backend::Noop;
        let modest = wgpu::Limits {
            max_buffer_size: 1 << 30,
            max_binding_array_elements_per_shader_stage: capabilities::ARRAY_ELEMENTS,
            ..Default::default()
        };
        let offered = if noop { modest } else { adapter.limits() };
        let (wanted, required_limits) = match tier {
            Tier::Auto => (COMPRESSED_TEXTURES | capabilities::TEXTURE_ARRAYS | precise | tools, offered),
            Tier::Low => {
                let max_buffer_size = offered.max_buffer_size;
                let webgl2 = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(offered);
                (COMPRESSED_TEXTURES | F::TEXTURE_FORMAT_16BIT_NORM, wgpu::Limits { max_buffer_size, ..webgl2 })
            }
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
        let capabilities = Capabilities::of(adapter, &device, tier);
        let info = adapter.get_info();
        Self {
            device,
            queue,
            backend: info.backend,
            is_old_gl: capabilities::is_old_gl(&info),
            capabilities,
            shared: Arc::default(),
        }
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
        // A browser keeps the name to itself.
        let name = if info.name.is_empty() { "an unnamed adapter" } else { &info.name };
        format!("{name} ({:?})", info.backend)
    }

    /// Whether the device has stopped working. One from [`from_device`](Self::from_device) never says so.
    pub fn is_lost(&self) -> bool {
        self.check().is_err()
    }

    /// Blocks until all submitted work has finished.
    pub fn wait(&self) -> Result<(), Error> {
        block_on("Gpu::wait", self.finish(Waiting::Blocks))
    }

    /// As [`wait`](Self::wait), without blocking. A browser's WebGPU tells of its errors late, and this gives the first
    /// that no frame has.
    pub async fn wait_async(&self) -> Result<(), Error> {
        self.finish(Waiting::Yields).await
    }

    pub(crate) async fn finish(&self, how: Waiting) -> Result<(), Error> {
        let is_done = Arc::<AtomicBool>::default();
        if how == Waiting::Yields {
            let is_done = is_done.clone();
            self.queue.on_submitted_work_done(move || is_done.store(true, Ordering::Release));
        }
        self.wait_until(how, || is_done.load(Ordering::Acquire)).await
    }

    /// Waits for a callback that will come once what has been submitted has finished.
    async fn wait_until(&self, how: Waiting, has_come: impl Fn() -> bool) -> Result<(), Error> {
        loop {
            self.check()?;
            let blocks = how == Waiting::Blocks;
            let polled =
                self.device.poll(if blocks { wgpu::PollType::wait_indefinitely() } else { wgpu::PollType::Poll });
            self.check()?;
            polled.map_err(|cause| Error::Device(cause.to_string()))?;
            if blocks {
                return Ok(());
            }
            if has_come() && self.shared.open_scopes.load(Ordering::Relaxed) == 0 {
                return self.take_stray_error().map_or(Ok(()), Err);
            }
            next_turn().await;
        }
    }

    /// Makes a zeroed buffer that the queue can write to.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let (size, usage) = (size.max(16).next_multiple_of(16), usage | wgpu::BufferUsages::COPY_DST);
        self.create(|device| {
            device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
        })
    }

    /// Makes a zeroed 2D texture of one layer and one mip level, that shaders can sample. One to draw to gets the
    /// [`drawable`](Capabilities::drawable) form of `format`.
    pub fn texture(
        &self,
        label: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let is_drawn = usage.contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: if is_drawn { self.capabilities.drawable(format) } else { format },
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

    /// The device's features, less the texture formats that wgpu lists but fails to allocate.
    pub(crate) fn texture_features(&self) -> wgpu::Features {
        if self.is_old_gl { self.device.features() - COMPRESSED_TEXTURES } else { self.device.features() }
    }

    pub(crate) fn backend(&self) -> wgpu::Backend {
        self.backend
    }

    pub(crate) fn table_texture(&self) -> MutexGuard<'_, TableTexture> {
        self.shared.table_texture.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a render pipeline whose layout has these entries, each with its group.
    pub(crate) fn render_pipeline(
        &self,
        entries: impl Iterator<Item = (usize, wgpu::BindGroupLayoutEntry)>,
        make: impl FnOnce() -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        #[cfg(any(windows, target_os = "linux"))]
        if self.is_old_gl {
            return gl_bindings::with_slots(&self.device, &entries.collect::<Vec<_>>(), make);
        }
        drop(entries);
        make()
    }

    /// Call it for each texture that goes into a bind group.
    #[cfg_attr(
        not(any(windows, target_os = "linux", target_os = "android", target_family = "wasm")),
        expect(unused_variables)
    )]
    pub(crate) fn before_binding(&self, view: &wgpu::TextureView) {
        #[cfg(any(windows, target_os = "linux", target_os = "android", target_family = "wasm"))]
        if self.backend == wgpu::Backend::Gl && view.texture().format().has_depth_aspect() {
            gl_depth::filter_nearest(&self.device, view.texture());
        }
    }

    /// Submits a part of the present frame.
    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) {
        let index = self.queue.submit([encoder.finish()]);
        self.shared.in_flight.lock().unwrap_or_else(PoisonError::into_inner).present = Some(index);
    }

    /// Waits until no more than [`FRAMES_IN_FLIGHT`] frames are unfinished.
    pub(crate) fn end_frame(&self) {
        let mut in_flight = self.shared.in_flight.lock().unwrap_or_else(PoisonError::into_inner);
        // A frame with no view still has uploads, which the queue holds until a submission.
        let last = in_flight.present.take().unwrap_or_else(|| self.queue.submit([]));
        in_flight.recent.push_back(last);
        let oldest = if in_flight.recent.len() > FRAMES_IN_FLIGHT { in_flight.recent.pop_front() } else { None };
        // Waiting runs the host's callbacks, which may draw.
        drop(in_flight);
        // A browser paces its page, which may not wait.
        if oldest.is_some() && MAY_BLOCK {
            // A lost device says so through its callback.
            _ = self.device.poll(wgpu::PollType::Wait { submission_index: oldest, timeout: None });
        }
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
}
