//! What lasts from frame to frame: plans, storage and generations. Runs on `noop`.

use stagelight_graph::Init::{Keep, Overwrite};
use stagelight_graph::{Graph, PassId, TextureRef};

use crate::allocations;
use crate::support::{CLEAR, Gpu, Host, Stub, VIEW, add, color, graph};

/// "scene" draws a transient, "show" samples it, and "hud" draws over that.
fn camera(gpu: &Gpu) -> (Graph<Host>, TextureRef, [PassId; 3]) {
    let (mut g, screen, [a, ..]) = graph();
    g.set_import(screen, &gpu.texture(VIEW));
    let scene = add(&mut g, "scene", move |p| p.color(a, CLEAR));
    let show = add(&mut g, "show", move |p| p.read(a).color(screen, Overwrite));
    let hud = add(&mut g, "hud", move |p| p.color(screen, Keep));
    (g, screen, [scene, show, hud])
}

fn generations(gpu: &mut Gpu, graph: &mut Graph<Host>, view: [u32; 2]) -> Vec<u64> {
    let mut host = Host::default();
    gpu.frame(graph, view, &mut host).unwrap();
    host.generations
}

#[test]
fn only_a_new_structure_compiles() {
    let mut gpu = Gpu::noop();
    let (mut g, screen, [_, _, hud]) = camera(&gpu);
    let mut compiles = |g: &mut Graph<Host>, view, idle: &[&'static str]| {
        g.set_import(screen, &gpu.texture(view));
        gpu.frame(g, view, &mut Host { idle: idle.into(), ..Default::default() }).unwrap().compiled
    };
    assert_eq!([VIEW, VIEW, [16, 4]].map(|view| compiles(&mut g, view, &[])), [true, false, false]);
    assert_eq!([&["show"][..], &[], &["show"]].map(|idle| compiles(&mut g, VIEW, idle)), [true, false, false]);
    for (enabled, expected) in [(false, true), (true, false), (false, false), (true, false)] {
        g.set_enabled(hud, enabled);
        assert_eq!(compiles(&mut g, VIEW, &[]), expected);
    }
    for (init, expected) in [(Keep, false), (CLEAR, true), (Keep, false), (CLEAR, false)] {
        g.pass_mut::<Stub>(hud).unwrap().setup = Box::new(move |p| _ = p.color(screen, init));
        g.redeclare(hud);
        assert_eq!(compiles(&mut g, VIEW, &[]), expected);
    }
}

#[test]
fn a_pass_keeps_its_own_texture_across_setups() {
    let mut g = Graph::new();
    let own = |scale| -> Box<dyn Fn(&mut stagelight_graph::PassBuilder) + Send> {
        Box::new(move |p| {
            let scratch = p.texture("scratch", color().scale(scale));
            p.color(scratch, CLEAR).side_effect();
        })
    };
    let id = add(&mut g, "owner", |p| p);
    let (mut gpu, host) = (Gpu::noop(), &mut Host::default());
    for (scale, compiled, bytes) in [(1.0, true, 256), (1.0, false, 256), (0.5, true, 64)] {
        g.pass_mut::<Stub>(id).unwrap().setup = own(scale);
        g.redeclare(id);
        let report = gpu.frame(&mut g, VIEW, host).unwrap();
        assert_eq!((report.compiled, report.transient_bytes), (compiled, bytes));
    }
    assert_eq!(g.plan_all(VIEW).unwrap().resources.len(), 1);
}

#[test]
fn a_steady_frame_allocates_only_what_wgpu_does_for_its_passes() {
    let mut gpu = Gpu::noop();
    let (mut g, screen, _) = camera(&gpu);
    // Both views outlive the count, since wgpu allocates as it frees one.
    let [last_swapchain, swapchain] = [(); 2].map(|()| gpu.texture(VIEW));
    g.set_import(screen, &last_swapchain);
    let mut host = Host { generations: Vec::with_capacity(64), ..Default::default() };
    gpu.frame(&mut g, VIEW, &mut host).unwrap();
    let created = gpu.pool.stats().objects_created;

    let [mut first, mut second] = [(); 2].map(|()| gpu.device.create_command_encoder(&Default::default()));
    let by_hand = allocations::during(|| {
        for label in ["scene", "show + hud"] {
            let (view, ops) = (&swapchain, Default::default());
            let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let (label, color_attachments) = (Some(label), &[Some(target)]);
            first.begin_render_pass(&wgpu::RenderPassDescriptor { label, color_attachments, ..Default::default() });
        }
    });
    let with_graph = allocations::during(|| {
        g.set_import(screen, &swapchain);
        g.execute(&mut gpu.pool, &mut second, VIEW, &mut host).unwrap();
        gpu.pool.end_frame();
    });
    assert_eq!((with_graph, gpu.pool.stats().objects_created), (by_hand, created));
}

#[test]
fn a_released_import_must_be_given_again_and_then_costs_nothing() {
    let mut gpu = Gpu::noop();
    let (mut g, screen, _) = camera(&gpu);
    let first = generations(&mut gpu, &mut g, VIEW);
    g.release_import(screen);
    assert!(gpu.frame(&mut g, VIEW, &mut Host::default()).is_err());
    g.set_import(screen, &gpu.texture(VIEW));
    assert_eq!(generations(&mut gpu, &mut g, VIEW), first);
}

#[test]
fn cameras_share_a_pool_and_keep_their_storage() {
    let mut gpu = Gpu::noop();
    let ((mut left, screen, _), (mut right, ..)) = (camera(&gpu), camera(&gpu));
    let first = generations(&mut gpu, &mut left, VIEW);
    assert_eq!(generations(&mut gpu, &mut right, VIEW), first);
    assert_eq!((gpu.pool.stats().textures, gpu.pool.stats().bytes), (1, 256));
    assert_ne!(generations(&mut gpu, &mut left, [4, 4])[1], first[1]);
    left.set_import(screen, &gpu.texture(VIEW));
    assert_eq!(generations(&mut gpu, &mut left, VIEW), first);
}

#[test]
fn history_textures_alternate_between_two_generations_and_make_views_once() {
    let mut gpu = Gpu::noop();
    let (mut g, screen, _) = graph();
    let history = g.import_texture("history", color().mips(2));
    g.set_import(screen, &gpu.texture(VIEW));
    add(&mut g, "blend", move |p| p.read(history.mip(1)).color(screen, Overwrite));
    let sides = [(); 2].map(|()| gpu.texture_with(VIEW, 2, wgpu::TextureUsages::TEXTURE_BINDING));
    let seen = [0, 1, 0, 1].map(|side| {
        g.set_import(history, &sides[side]);
        generations(&mut gpu, &mut g, VIEW)[0]
    });
    assert!(seen[0] != seen[1] && seen[..2] == seen[2..], "{seen:?}");
    assert_eq!(gpu.pool.stats().objects_created, 2);
}

#[test]
fn unused_storage_is_freed_by_age_or_by_size() {
    let mut gpu = Gpu::noop();
    gpu.pool.set_idle_limits(3, 1000);
    let (mut g, ..) = camera(&gpu);
    let before = generations(&mut gpu, &mut g, VIEW);
    let held = [(); 4].map(|()| {
        gpu.pool.end_frame();
        gpu.pool.stats().textures
    });
    assert_eq!(held, [1, 1, 1, 0]);
    assert_ne!(generations(&mut gpu, &mut g, VIEW), before);

    generations(&mut gpu, &mut g, [64, 64]);
    generations(&mut gpu, &mut g, VIEW);
    assert_eq!(gpu.pool.stats().bytes, 256);
    generations(&mut gpu, &mut g, VIEW);
}
