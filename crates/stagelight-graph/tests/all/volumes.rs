//! 3D textures: drawn by slice, written as storage, and sampled.

use stagelight_graph::Init::Clear;
use stagelight_graph::{ErrorKind, Fullscreen, Pass, PassBuilder, PassInfo, TextureDesc, TextureRef};
use wgpu::TextureUsages as U;

use crate::support::{CLEAR, Gpu, Host, VIEW, add, color, graph};

/// Shows depth from left to right.
const ACROSS: &str = "
    @group(0) @binding(0) var volume: texture_3d<f32>;
    @group(0) @binding(1) var linear: sampler;
    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
        return textureSampleLevel(volume, linear, vec3(0.5, 0.5, uv.x), 0.0);
    }";

/// Eight pixels across four slices of 0, 0.2, 0.4 and 0.6, whose centres are at 1/8, 3/8, 5/8 and 7/8.
#[track_caller]
fn assert_ramp(pixels: &[[u8; 4]]) {
    for (pixel, expected) in pixels.iter().zip([0.0, 0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.6]) {
        assert!((f32::from(pixel[0]) - expected * 255.0).abs() < 1.6, "{:?}", &pixels[..8]);
    }
}

#[test]
fn slices_are_drawn_one_by_one_and_filtered_together() {
    let desc = color().fixed(4, 4).volume(4);
    for imported in [false, true] {
        let (mut gpu, _) = Gpu::real();
        let (mut g, screen, _) = graph();
        let volume = if imported { g.import_texture("volume", desc) } else { g.texture("volume", desc) };
        if imported {
            g.set_import(volume, &desc.create(&gpu.device, VIEW, U::RENDER_ATTACHMENT | U::TEXTURE_BINDING, "kept"));
        }
        for slice in 0..4 {
            add(&mut g, "slice", move |p| p.color(volume.layer(slice), Clear([slice as f32 * 0.2; 4])).no_draw());
        }
        g.add_pass("show", Fullscreen::new(ACROSS).read("volume", volume).write(screen));
        let target = gpu.texture(VIEW);
        g.set_import(screen, &target);
        gpu.frame(&mut g, VIEW, &mut Host::default()).unwrap();
        assert_ramp(&gpu.pixels(target.texture()));
    }
}

struct Fill(TextureRef);

impl Pass<()> for Fill {
    fn setup(&mut self, b: &mut PassBuilder) {
        b.compute().write_storage(self.0).overwrites();
    }

    fn compute(&mut self, pass: &mut wgpu::ComputePass<'_>, info: &PassInfo, _: &mut ()) {
        const FILL: &str = "
            @group(0) @binding(0) var volume: texture_storage_3d<rgba8unorm, write>;
            @compute @workgroup_size(4, 4, 4) fn main(@builtin(global_invocation_id) at: vec3u) {
                textureStore(volume, at, vec4(f32(at.z) * 0.2));
            }";
        let (device, source) = (info.device(), wgpu::ShaderSource::Wgsl(FILL.into()));
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries =
            &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(info.view(self.0)) }];
        let layout = &pipeline.get_bind_group_layout(0);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
        pass.dispatch_workgroups(1, 1, 1);
    }
}

#[test]
fn a_dispatch_fills_a_volume() {
    let (mut gpu, _) = Gpu::real();
    let (mut g, screen, _) = graph();
    let (volume, target) = (g.texture("volume", color().fixed(4, 4).volume(4)), gpu.texture(VIEW));
    g.add_pass("fill", Fill(volume));
    g.add_pass("show", Fullscreen::new(ACROSS).read("volume", volume).write(screen));
    g.set_import(screen, &target);
    gpu.frame(&mut g, VIEW, &mut ()).unwrap();
    assert_ramp(&gpu.pixels(target.texture()));
}

#[test]
fn each_mip_has_half_the_slices() {
    let mut gpu = Gpu::noop();
    let (mut g, screen, _) = graph();
    let volume = g.texture("volume", color().fixed(2, 2).volume(4).mips(3));
    for (mip, slices) in [(0, 4), (1, 2), (2, 1)] {
        for slice in 0..slices {
            add(&mut g, "slice", move |p| p.color(volume.mip(mip).layer(slice), CLEAR));
        }
    }
    add(&mut g, "show", move |p| p.read(volume).color(screen, CLEAR));
    g.set_import(screen, &gpu.texture(VIEW));
    let report = gpu.frame(&mut g, VIEW, &mut Host::default()).unwrap();
    assert_eq!((report.gpu_passes, report.transient_bytes), (8, (16 + 2 + 1) * 4));
}

#[test]
fn what_a_volume_cannot_do_is_an_error() {
    type Declare = fn(&mut PassBuilder, TextureRef);
    let volume = color().volume(4).mips(2);
    let cases: [(TextureDesc, Declare, ErrorKind); 6] = [
        (volume, |p, v| _ = p.color(v.mip(1).layer(2), CLEAR), ErrorKind::InvalidResource),
        (volume, |p, v| _ = p.compute().write_storage(v.layer(1)), ErrorKind::InvalidResource),
        (volume, |p, v| _ = p.color(v.layer(1), CLEAR).read(v.mip(0)), ErrorKind::Feedback),
        (crate::support::depth().volume(2), |p, v| _ = p.depth(v, CLEAR), ErrorKind::InvalidResource),
        (color().volume(4096), |p, v| _ = p.color(v, CLEAR), ErrorKind::InvalidResource),
        (
            volume,
            |p, v| {
                let many = p.texture("many", color().samples(4));
                p.color(many, CLEAR).resolve(many, v);
            },
            ErrorKind::AttachmentMismatch,
        ),
    ];
    for (desc, declare, kind) in cases {
        let (mut g, ..) = graph();
        let volume = g.texture("volume", desc);
        add(&mut g, "pass", move |p| {
            declare(p, volume);
            p.side_effect()
        });
        assert_eq!(Gpu::noop().frame(&mut g, VIEW, &mut Host::default()).unwrap_err().kind, kind);
    }
}

#[test]
fn a_texture_of_any_shape_can_be_made_and_imported() {
    for desc in [color(), color().array(1), color().array(6).mips(2), color().cube(), color().volume(3).mips(2)] {
        let mut gpu = Gpu::noop();
        let (mut g, screen, _) = graph();
        let (kept, view) = (
            g.import_texture("kept", desc),
            desc.create(&gpu.device, VIEW, U::TEXTURE_BINDING | U::RENDER_ATTACHMENT, "kept"),
        );
        assert_eq!((view.texture().width(), view.texture().mip_level_count()), (VIEW[0], desc.mips));
        add(&mut g, "draw", move |p| p.color(kept.layer(desc.layers - 1), CLEAR));
        add(&mut g, "show", move |p| p.read(kept).color(screen, CLEAR));
        g.set_import(kept, &view);
        g.set_import(screen, &gpu.texture(VIEW));
        assert_eq!(gpu.frame(&mut g, VIEW, &mut Host::default()).unwrap().gpu_passes, 2);
    }
}
