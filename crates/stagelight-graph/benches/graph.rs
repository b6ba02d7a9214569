//! What the graph costs on the CPU, on wgpu's `noop` backend: `cargo bench -p stagelight-graph`.

use std::hint::black_box;
use std::time::Instant;

use stagelight_graph::plan::{Load, Store};
use stagelight_graph::{Graph, Init, Pass, PassBuilder, PassId, PassInfo, Plan, Pool, TextureDesc, TextureRef};
use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm};

#[path = "../tests/all/allocations.rs"]
mod allocations;

const VIEW: [u32; 2] = [256, 256];
const DRAWS: u32 = 10;

const SHADER: &str = "
    @group(0) @binding(0) var source: texture_2d<f32>;
    @vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn fragment() -> @location(0) vec4f { return textureLoad(source, vec2u(), 0); }";

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    screen: wgpu::TextureView,
    picture: wgpu::TextureView,
}

fn texture(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: VIEW[0], height: VIEW[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

impl Gpu {
    fn new() -> Self {
        let (device, queue) = wgpu::Device::noop(&Default::default());
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = stagelight_graph::TargetLayout::new(&[Rgba8Unorm], Some(Depth32Float), 1);
        let targets = &layout.color_targets(None, wgpu::ColorWrites::ALL);
        let (entry_point, options) = (None, wgpu::PipelineCompilationOptions::default);
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState { module, entry_point, compilation_options: options(), buffers: &[] },
            primitive: Default::default(),
            depth_stencil: layout.depth_stencil(wgpu::CompareFunction::Less, true),
            multisample: layout.multisample(),
            fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: options(), targets }),
            multiview_mask: None,
            cache: None,
        });
        Self { screen: texture(&device, Rgba8Unorm), picture: texture(&device, Rgba8Unorm), device, queue, pipeline }
    }

    fn bind(&self, view: &wgpu::TextureView) -> wgpu::BindGroup {
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) }],
        })
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, bind_group: &wgpu::BindGroup) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bind_group, &[]);
        (0..DRAWS).for_each(|instance| pass.draw(0..3, instance..instance + 1));
    }

    /// Records, finishes and submits. Returns the allocations made while recording.
    fn frame(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> u64 {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let allocations = allocations::during(|| record(&mut encoder));
        self.queue.submit([encoder.finish()]);
        allocations
    }
}

struct Draws {
    source: TextureRef,
    color: TextureRef,
    depth: TextureRef,
    init: Init,
    bind_group: Option<(u64, wgpu::BindGroup)>,
}

impl<'a> Pass<&'a Gpu> for Draws {
    fn setup(&mut self, b: &mut PassBuilder) {
        b.read(self.source).color(self.color, self.init).depth(self.depth, self.init);
    }

    fn prepare(&mut self, info: &PassInfo, gpu: &mut &'a Gpu) {
        let generation = info.generation();
        if self.bind_group.as_ref().is_none_or(|(known, _)| *known != generation) {
            self.bind_group = Some((generation, gpu.bind(info.view(self.source))));
        }
    }

    fn render(&mut self, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo, gpu: &mut &'a Gpu) {
        gpu.draw(pass, &self.bind_group.as_ref().unwrap().1);
    }
}

/// A chain of targets, each drawn by `run` passes that read the target before it.
fn chain(gpu: &Gpu, passes: usize, run: usize) -> (Graph<&Gpu>, Vec<PassId>) {
    let mut graph = Graph::new();
    let desc = TextureDesc::new(Rgba8Unorm);
    let (screen, mut source) = (graph.import_texture("screen", desc), graph.import_texture("picture", desc));
    graph.set_import(screen, &gpu.screen);
    graph.set_import(source, &gpu.picture);
    let mut ids = Vec::new();
    for link in 0..passes / run {
        let color = if link + 1 == passes / run { screen } else { graph.texture(format!("color {link}"), desc) };
        let depth = graph.texture(format!("depth {link}"), TextureDesc::new(Depth32Float));
        for index in 0..run {
            let init = if index == 0 { Init::Clear([1.0; 4]) } else { Init::Keep };
            let pass = Draws { source, color, depth, init, bind_group: None };
            ids.push(graph.add_pass(format!("pass {link}.{index}"), pass));
        }
        source = color;
    }
    (graph, ids)
}

/// The same GPU passes as a chain's plan, with every view and bind group made beforehand.
struct ByHand {
    colors: [wgpu::TextureView; 2],
    depth: wgpu::TextureView,
    /// One for each pass, as in the graph: wgpu skips a bind group that is already set.
    bind_groups: Vec<wgpu::BindGroup>,
    labels: Vec<String>,
    run: usize,
}

impl ByHand {
    fn new(gpu: &Gpu, plan: &Plan, run: usize) -> Self {
        for pass in &plan.gpu_passes {
            let (color, depth) = (&pass.colors[0], pass.depth.as_ref().unwrap());
            let expected = (run, Load::Clear([1.0; 4]), Store::Store, Store::Discard);
            assert_eq!((pass.passes.len(), color.load, color.store, depth.store), expected);
        }
        let colors = [(); 2].map(|()| texture(&gpu.device, Rgba8Unorm));
        let source = |link: usize| link.checked_sub(1).map_or(&gpu.picture, |before| &colors[before % 2]);
        let bind_groups = (0..plan.passes.len()).map(|pass| gpu.bind(source(pass / run))).collect();
        let labels = plan.gpu_passes.iter().map(|pass| pass.label.clone()).collect();
        Self { colors, depth: texture(&gpu.device, Depth32Float), bind_groups, labels, run }
    }

    fn record(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        for (link, label) in self.labels.iter().enumerate() {
            let view = &self.colors[link % 2];
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(label),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: if link + 1 == self.labels.len() { &gpu.screen } else { view },
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations {
                        load: wgpu::LoadOp::Clear(wgpu::Color::WHITE),
                        store: wgpu::StoreOp::Store,
                    },
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &self.depth,
                    depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            self.bind_groups[link * self.run..][..self.run]
                .iter()
                .for_each(|bind_group| gpu.draw(&mut pass, bind_group));
        }
    }
}

/// The median microseconds of each job. They take turns, so that other load on the machine falls on both alike.
fn race(rounds: usize, mut jobs: [&mut dyn FnMut(); 2]) -> [f64; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..rounds {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            job(); // Each is timed with its own data in the caches.
            let start = Instant::now();
            job();
            times.push(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1)
}

fn row(work: &str, result: String, target: &str, met: bool) {
    println!("| {work} | {result} | {target} | {} |", if met { "met" } else { "MISSED" });
}

fn steady_frame(mut gpu: &Gpu, run: usize) {
    let (mut graph, _) = chain(gpu, 100, run);
    let by_hand = ByHand::new(gpu, &graph.plan_all(VIEW).unwrap(), run);
    let mut pool = Pool::new(&gpu.device);
    let (mut ours, mut theirs, shared) = (0, 0, gpu);
    let mut with_graph = || {
        ours = shared.frame(|encoder| _ = graph.execute(&mut pool, encoder, VIEW, &mut gpu).unwrap());
        ours += allocations::during(|| pool.end_frame());
    };
    let mut without = || theirs = shared.frame(|encoder| by_hand.record(shared, encoder));
    let [graph_time, hand_time] = race(1001, [&mut with_graph, &mut without]);

    let work = format!("100 passes of {DRAWS} draws in {} GPU passes", 100 / run);
    let ratio = graph_time / hand_time;
    row(&work, format!("{graph_time:.0} µs; {ratio:.3}x wgpu by hand"), "at most 1.10x", ratio <= 1.1);
    let result = format!("{} (wgpu makes {theirs})", ours as i64 - theirs as i64);
    row("The graph's own allocations in that frame", result, "0", ours == theirs);
}

fn full_compile(gpu: &Gpu, run: usize) {
    let [mut small, mut large] = [100, 1000].map(|passes| {
        let (mut graph, _) = chain(gpu, passes, run);
        move || {
            graph.forget_plans();
            assert!(black_box(graph.compile(&gpu).unwrap()));
        }
    });
    let [small, large] = race(1001, [&mut small, &mut large]);
    let work = format!("A full compile of 100 passes into {} GPU passes", 100 / run);
    row(&work, format!("{small:.1} µs"), "under 20 µs", small < 20.0);
    let ratio = large / small;
    row("The same with 1,000 passes", format!("{large:.0} µs; {ratio:.1}x"), "at most 15x", ratio <= 15.0);
}

fn effects_come_and_go(mut gpu: &Gpu) {
    const FRAMES: u32 = 38_794;
    let (mut graph, ids) = chain(gpu, 100, 4);
    let effects = [ids[5], ids[27], ids[50], ids[71], ids[98]];
    let mut pool = Pool::new(&gpu.device);
    let mut random = fastrand::Rng::with_seed(3);
    let (mut changes, mut compiles, shared) = (0, 0, gpu);
    for _ in 0..FRAMES {
        if random.u32(..FRAMES) < 200 {
            let effect = effects[random.usize(..effects.len())];
            graph.set_enabled(effect, !graph.is_enabled(effect));
            changes += 1;
        }
        shared.frame(|encoder| {
            compiles += u32::from(graph.execute(&mut pool, encoder, VIEW, &mut gpu).unwrap().compiled)
        });
        pool.end_frame();
    }
    let percent = f64::from(compiles) * 100.0 / f64::from(FRAMES);
    let work = format!("{FRAMES} frames in which five effects change {changes} times");
    row(&work, format!("{compiles} compiles; {percent:.3}%"), "at most 0.1%", percent <= 0.1);
}

fn main() {
    let gpu = Gpu::new();
    println!("| Work | Result | Target | |\n|---|---|---|---|");
    for run in [1, 4] {
        steady_frame(&gpu, run);
        full_compile(&gpu, run);
    }
    effects_come_and_go(&gpu);
}
