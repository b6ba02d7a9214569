use stagelight_graph::{FrameReport, Graph, GraphError, Init, Pass, PassBuilder, PassId, PassInfo, Pool};
use stagelight_graph::{TextureDesc, TextureRef};

pub const VIEW: [u32; 2] = [8, 8];
pub const CLEAR: Init = Init::Clear([0.25; 4]);

pub fn color() -> TextureDesc {
    TextureDesc::new(wgpu::TextureFormat::Rgba8Unorm)
}

pub fn depth() -> TextureDesc {
    TextureDesc::new(wgpu::TextureFormat::Depth32Float)
}

/// The context of a [`Stub`].
#[derive(Default)]
pub struct Host {
    pub idle: Vec<&'static str>,
    pub generations: Vec<u64>,
}

type Setup = Box<dyn Fn(&mut PassBuilder) + Send>;

/// A pass that records nothing.
pub struct Stub {
    name: &'static str,
    pub setup: Setup,
    pub prepare: Box<dyn Fn(&PassInfo) + Send>,
}

impl Pass<Host> for Stub {
    fn setup(&mut self, b: &mut PassBuilder) {
        (self.setup)(b);
    }

    fn has_work(&self, host: &Host) -> bool {
        !host.idle.contains(&self.name)
    }

    fn prepare(&mut self, info: &PassInfo, host: &mut Host) {
        host.generations.push(info.generation());
        (self.prepare)(info);
    }
}

pub fn add(
    graph: &mut Graph<Host>,
    name: &'static str,
    setup: impl for<'a, 'b> Fn(&'a mut PassBuilder<'b>) -> &'a mut PassBuilder<'b> + Send + 'static,
) -> PassId {
    graph.add_pass(name, Stub { name, setup: Box::new(move |b| _ = setup(b)), prepare: Box::new(|_| {}) })
}

/// A graph with the import "screen" and the transient colours "a", "b" and "c".
pub fn graph<C>() -> (Graph<C>, TextureRef, [TextureRef; 3]) {
    let mut graph = Graph::new();
    let screen = graph.import_texture("screen", color());
    let transients = ["a", "b", "c"].map(|name| graph.texture(name, color()));
    (graph, screen, transients)
}

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub pool: Pool,
}

impl Gpu {
    pub fn noop() -> Self {
        let (device, queue) = wgpu::Device::noop(&Default::default());
        Self { pool: Pool::new(&device), device, queue }
    }

    /// An adapter that draws; `WGPU_BACKEND` picks which. The test fails if there is none.
    pub fn real() -> (Self, wgpu::Adapter) {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("an adapter");
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        (Self { pool: Pool::new(&device), device, queue }, adapter)
    }

    pub fn texture_with(&self, [width, height]: [u32; 2], mips: u32, usage: wgpu::TextureUsages) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: mips,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: color().format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    pub fn texture(&self, size: [u32; 2]) -> wgpu::TextureView {
        use wgpu::TextureUsages as U;
        self.texture_with(
            size,
            1,
            U::RENDER_ATTACHMENT | U::TEXTURE_BINDING | U::COPY_SRC | U::COPY_DST | U::STORAGE_BINDING,
        )
    }

    pub fn frame<C>(&mut self, graph: &mut Graph<C>, view: [u32; 2], ctx: &mut C) -> Result<FrameReport, GraphError> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let report = graph.execute(&mut self.pool, &mut encoder, view, ctx)?;
        self.queue.submit([encoder.finish()]);
        self.pool.end_frame();
        Ok(report)
    }

    pub fn download(&self, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Vec<u8> {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    }

    /// The texels of an RGBA8 texture at most 64 wide, by row.
    pub fn pixels(&self, texture: &wgpu::Texture) -> Vec<[u8; 4]> {
        let bytes = self.download(u64::from(texture.height()) * 256, |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        });
        bytes.chunks(256).flat_map(|row| &row.as_chunks().0[..texture.width() as usize]).copied().collect()
    }
}
