//! Known pixels, on an adapter that draws.

use stagelight_graph::Init::Clear;
use stagelight_graph::{Fullscreen, GpuPassInfo, Graph, Observer, Options, TextureDesc, Timestamps};

use crate::support::{Gpu, Host, VIEW, add, color, graph};

const RAMP: &str = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4(uv, 0.0, 1.0); }";
const SAMPLE: &str = "
    @group(0) @binding(3) var source: texture_2d<f32>;
    @group(0) @binding(1) var any: sampler;
    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return textureSample(source, any, uv); }";

#[track_caller]
fn assert_near(pixel: [u8; 4], expected: [f32; 4]) {
    assert!(pixel.iter().zip(expected).all(|(&a, b)| (f32::from(a) - b * 255.0).abs() < 1.6), "{pixel:?} {expected:?}");
}

#[test]
fn a_mip_chain_averages_a_ramp() {
    let (mut gpu, _) = Gpu::real();
    let (mut g, screen, _) = graph();
    let (chain, target) = (g.texture("chain", color().mips(3)), gpu.texture([2, 2]));
    g.set_import(screen, &target);
    g.add_pass("ramp", Fullscreen::new(RAMP).write(chain));
    for mip in 1..3 {
        g.add_pass("halve", Fullscreen::new(SAMPLE).read("source", chain.mip(mip - 1)).write(chain.mip(mip)));
    }
    g.add_pass("show", Fullscreen::new(SAMPLE).read("source", chain.mip(2)).write(screen));
    gpu.frame(&mut g, VIEW, &mut ()).unwrap();
    let pixels = gpu.pixels(target.texture());
    assert_near(pixels[1], [0.75, 0.25, 0.0, 1.0]);
    assert_near(pixels[2], [0.25, 0.75, 0.0, 1.0]);
}

#[test]
fn depth_layers_faces_and_uniforms_reach_a_shader_by_name() {
    const GATHER: &str = "
        @group(0) @binding(0) var z: texture_2d<f32>;
        @group(0) @binding(1) var six: texture_2d_array<f32>;
        @group(0) @binding(2) var sky: texture_cube<f32>;
        @group(0) @binding(3) var<uniform> tint: vec4f;
        @group(0) @binding(4) var nearest: sampler;
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
            let face = textureSample(sky, nearest, vec3(0.0, 1.0, 0.0)).r;
            return vec4(textureSample(z, nearest, uv).r, textureLoad(six, vec2u(), 5, 0).r, face, tint.a);
        }";
    let (mut gpu, _) = Gpu::real();
    let (mut g, screen, _) = graph();
    let z = g.texture("z", TextureDesc::new(wgpu::TextureFormat::Depth24PlusStencil8));
    let (six, sky, tint) =
        (g.texture("six", color().array(6)), g.texture("sky", color().cube()), g.import_buffer("tint"));
    add(&mut g, "z", move |p| p.depth(z, Clear([0.8; 4])).no_draw());
    for layer in 0..6 {
        let shade = Clear([layer as f32 / 10.0; 4]);
        add(&mut g, "layer", move |p| p.color(six.layer(layer), shade).no_draw());
        add(&mut g, "face", move |p| p.color(sky.layer(layer), shade).no_draw());
    }
    let gather = Fullscreen::new(GATHER).read("z", z).read("six", six).read("sky", sky).read_buffer("tint", tint);
    g.add_pass("gather", gather.write(screen));

    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    let buffer =
        gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false });
    gpu.queue.write_buffer(&buffer, 12, &0.6f32.to_le_bytes());
    let target = gpu.texture(VIEW);
    g.set_import(screen, &target);
    g.set_import_buffer(tint, &buffer);
    gpu.frame(&mut g, VIEW, &mut Host::default()).unwrap();
    assert_near(gpu.pixels(target.texture())[27], [0.8, 0.5, 0.2, 0.6]);
}

#[test]
fn a_camera_that_draws_every_third_frame_is_shown_on_all() {
    let (mut gpu, _) = Gpu::real();
    let (map, target) = (gpu.texture(VIEW), gpu.texture(VIEW));
    let (mut minimap, drawn, [a, ..]) = graph();
    let add_up = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    add(&mut minimap, "terrain", move |p| p.color(a, Clear([0.2; 4])).no_draw());
    let blend = wgpu::BlendState { color: add_up, alpha: add_up };
    minimap.add_pass("explore", Fullscreen::new(SAMPLE).read("source", a).blend(drawn, blend));
    minimap.set_import(drawn, &map);

    let (mut main, screen, [a, ..]) = graph();
    let shown = main.import_texture("minimap", color());
    main.add_pass("scene", Fullscreen::new(SAMPLE).read("source", shown).write(a));
    main.add_pass("show", Fullscreen::new(SAMPLE).read("source", a).write(screen));
    main.set_import(shown, &map);
    main.set_import(screen, &target);

    for frame in 0..5 {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if frame % 3 == 0 {
            minimap.execute(&mut gpu.pool, &mut encoder, VIEW, &mut Host::default()).unwrap();
        }
        main.execute(&mut gpu.pool, &mut encoder, VIEW, &mut ()).unwrap();
        gpu.queue.submit([encoder.finish()]);
        gpu.pool.end_frame();
        assert_near(gpu.pixels(target.texture())[0], [0.2 * (1 + frame / 3) as f32; 4]);
    }
    assert_eq!(gpu.pool.stats().textures, 1);
}

struct Dissector {
    queries: Option<wgpu::QuerySet>,
    seen: Vec<(String, wgpu::Texture)>,
}

impl Observer<()> for Dissector {
    fn timestamps(&mut self, pass: &GpuPassInfo, _: &mut ()) -> Option<Timestamps> {
        let begin = 2 * pass.index() as u32;
        Some(Timestamps { query_set: self.queries.clone()?, begin, end: begin + 1 })
    }

    fn after(&mut self, pass: &GpuPassInfo, _: &mut wgpu::CommandEncoder, _: &mut ()) {
        let textures = pass.attachments().map(|part| pass.texture(part.texture()).unwrap().clone());
        self.seen.extend(textures.map(|texture| (pass.label().to_owned(), texture)));
    }
}

#[test]
fn an_observer_reads_and_times_a_pass_that_would_be_culled() {
    let (mut gpu, _) = Gpu::real();
    let mut g = Graph::new();
    g.set_options(Options {
        optimize: false,
        extra_texture_usages: wgpu::TextureUsages::COPY_SRC,
        ..Default::default()
    });
    let unread = g.texture("unread", color());
    g.add_pass("ramp", Fullscreen::new(RAMP).write(unread));

    let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
    let can_time = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    let mut observer =
        Dissector { queries: can_time.then(|| gpu.device.create_query_set(&descriptor)), seen: Vec::new() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    g.execute_observed(&mut gpu.pool, &mut encoder, VIEW, &mut (), &mut observer).unwrap();
    gpu.queue.submit([encoder.finish()]);

    let [(label, texture)] = &observer.seen[..] else { panic!("expected one attachment") };
    assert_eq!(label, "ramp");
    assert_near(gpu.pixels(texture)[7], [7.5 / 8.0, 0.5 / 8.0, 0.0, 1.0]);
    if let Some(queries) = &observer.queries {
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let times = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 16,
            usage,
            mapped_at_creation: false,
        });
        let bytes = gpu.download(16, |encoder, buffer| {
            encoder.resolve_query_set(queries, 0..2, &times, 0);
            encoder.copy_buffer_to_buffer(&times, 0, buffer, 0, 16);
        });
        let [begin, end] = [0, 1].map(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        assert!(0 < begin && begin <= end, "{begin} {end}");
    }
}
