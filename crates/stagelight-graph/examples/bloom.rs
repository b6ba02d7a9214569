//! The graph alone, in a plain wgpu program: triangles with MSAA, a bloom chain and a tone map, saved as a PNG.
//!
//! `cargo run -p stagelight-graph --example bloom -- [OUT.png]`

use stagelight_graph::{Fullscreen, Graph, Init, Options, Pass, PassBuilder, PassInfo, Pool, TextureDesc, TextureRef};
use wgpu::TextureFormat::{Rgba8UnormSrgb, Rgba16Float};

/// A row is a multiple of the 256 bytes that a copy to a buffer needs.
const SIZE: [u32; 2] = [512, 512];

const TRIANGLES: &str = "
    struct Corner { @builtin(position) position: vec4f, @location(0) light: vec3f }
    @vertex fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Corner {
        let turn = f32(index) * 0.5236;
        let angle = turn + f32(corner) * 2.0944;
        let at = 0.6 * vec2(cos(turn), sin(turn)) + 0.11 * vec2(cos(angle), sin(angle));
        return Corner(vec4(at, 0.0, 1.0), 6.0 * pow(0.5 + 0.5 * cos(turn + vec3(0.0, 2.1, 4.2)), vec3(3.0)));
    }
    @fragment fn fragment(corner: Corner) -> @location(0) vec4f { return vec4(corner.light, 1.0); }";

const BLUR: &str = "
    @group(0) @binding(0) var source: texture_2d<f32>;
    @group(0) @binding(1) var bilinear: sampler;
    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
        let step = 1.0 / vec2f(textureDimensions(source));
        return 0.25 * (textureSample(source, bilinear, uv + step) + textureSample(source, bilinear, uv - step)
            + textureSample(source, bilinear, uv + vec2(step.x, -step.y))
            + textureSample(source, bilinear, uv - vec2(step.x, -step.y)));
    }";

const TONEMAP: &str = "
    @group(0) @binding(0) var scene: texture_2d<f32>;
    @group(0) @binding(1) var glow: texture_2d<f32>;
    @group(0) @binding(2) var bilinear: sampler;
    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
        let light = textureSample(scene, bilinear, uv).rgb + 0.2 * textureSample(glow, bilinear, uv).rgb;
        return vec4(light / (1.0 + light), 1.0);
    }";

/// What the program hands to its passes.
struct World {
    triangles: u32,
}

struct Triangles {
    target: TextureRef,
    pipeline: Option<wgpu::RenderPipeline>,
}

impl Pass<World> for Triangles {
    fn setup(&mut self, b: &mut PassBuilder) {
        let samples = b.texture("samples", TextureDesc::new(Rgba16Float).samples(4));
        b.color(samples, Init::Clear([0.004, 0.004, 0.01, 1.0])).resolve(samples, self.target);
    }

    fn has_work(&self, world: &World) -> bool {
        world.triangles > 0
    }

    fn prepare(&mut self, info: &PassInfo, _: &mut World) {
        self.pipeline.get_or_insert_with(|| {
            let (label, source) = (Some(info.name()), wgpu::ShaderSource::Wgsl(TRIANGLES.into()));
            let module = &info.device().create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            let targets = &info.layout().color_targets(None, wgpu::ColorWrites::ALL);
            let (entry_point, options) = (None, wgpu::PipelineCompilationOptions::default);
            info.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: None,
                vertex: wgpu::VertexState { module, entry_point, compilation_options: options(), buffers: &[] },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: info.layout().multisample(),
                fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: options(), targets }),
                multiview_mask: None,
                cache: None,
            })
        });
    }

    fn render(&mut self, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo, world: &mut World) {
        pass.set_pipeline(self.pipeline.as_ref().expect("prepare runs first"));
        pass.draw(0..3, 0..world.triangles);
    }
}

fn build_frame(graph: &mut Graph<World>, screen: TextureRef) {
    let hdr = TextureDesc::new(Rgba16Float);
    let scene = graph.texture("scene", hdr);
    graph.add_pass("triangles", Triangles { target: scene, pipeline: None });

    // The way up reuses the textures of the way down.
    let mut glow = scene;
    for (step, divisor) in [2.0, 4.0, 8.0, 16.0, 8.0, 4.0, 2.0].into_iter().enumerate() {
        let next = graph.texture(format!("glow {step}"), hdr.scale(1.0 / divisor));
        graph.add_pass(format!("blur {step}"), Fullscreen::new(BLUR).read("source", glow).write(next));
        glow = next;
    }

    // Nothing reads this, so it is culled and gets no memory.
    let thumbnail = graph.texture("thumbnail", hdr.fixed(64, 64));
    graph.add_pass("thumbnail", Fullscreen::new(BLUR).read("source", scene).write(thumbnail));

    graph.add_pass("tonemap", Fullscreen::new(TONEMAP).read("scene", scene).read("glow", glow).write(screen));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("bloom.png".into());
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let [width, height] = SIZE;
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("screen"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });

    let mut pool = Pool::new(&device);
    let mut world = World { triangles: 12 };
    let mut graph = Graph::new();
    graph.set_options(Options::for_adapter(&adapter));
    let screen = graph.import_texture("screen", TextureDesc::new(Rgba8UnormSrgb));
    build_frame(&mut graph, screen);
    println!("{}", graph.plan(&world, SIZE)?);

    let mut encoder = device.create_command_encoder(&Default::default());
    graph.set_import(screen, &target.create_view(&Default::default()));
    graph.execute(&mut pool, &mut encoder, SIZE, &mut world)?;

    let pixels = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("pixels"),
        size: u64::from(width * height * 4),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
    encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
    queue.submit([encoder.finish()]);
    pool.end_frame();

    pixels.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    image::save_buffer(&path, &pixels.get_mapped_range(..)?, width, height, image::ColorType::Rgba8)?;
    println!("wrote {}", path.display());
    Ok(())
}
