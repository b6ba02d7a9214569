//! Long runs of random creates, removes, reloads, resizes and stage switches.

mod churn;
mod heap;

use std::process::Command;

use stagelight::{Backend, Gpu, Tier, wgpu};

use crate::stage::*;
use churn::Churn;

const ROUNDS: usize = 10;

/// What is alive on the GPU: buffers, textures and their bindings, and then pipelines and their parts.
fn gpu_objects(instance: &wgpu::Instance) -> [usize; 2] {
    let hub = instance.generate_report().unwrap().hub;
    let data = [hub.buffers, hub.textures, hub.texture_views, hub.samplers, hub.bind_groups, hub.query_sets];
    let programs =
        [hub.bind_group_layouts, hub.pipeline_layouts, hub.shader_modules, hub.render_pipelines, hub.compute_pipelines];
    [&data[..], &programs].map(|kinds| kinds.iter().map(|kind| kind.num_allocated).sum())
}

/// `SOAK_FRAMES` sets its length.
#[test]
#[ignore = "it counts all the memory of the process, so it must run alone"]
fn on_noop() {
    let frames = std::env::var("SOAK_FRAMES").map_or(100_000, |frames| frames.parse().unwrap());
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor);
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let mut stage = Stage::above_on((Backend::Noop, Tier::Auto));
    stage.renderer.replace_gpu(Gpu::on_adapter(&adapter, Tier::Auto).unwrap());
    let mut churn = Churn::new(stage);

    // Each round ends with the same empty scene, so that what is left is what was never given back.
    let rounds = (1..=ROUNDS).map(|round| {
        (0..frames / ROUNDS).for_each(|_| churn.step());
        churn.clear();
        churn.calm();
        churn.stage.renderer.reload(&[]).unwrap();
        // Long enough for the graph's pool to let go of textures of other sizes.
        (0..130).for_each(|_| churn.draw());
        let (frame, kibibytes, [data, programs]) =
            (round * frames / ROUNDS, heap::held() >> 10, gpu_objects(&instance));
        println!(
            "frame {frame:6}: {kibibytes:6} KiB, {data} buffers, textures and bindings, {programs} parts of pipelines"
        );
        [kibibytes, data, programs]
    });
    let rounds: Vec<_> = rounds.collect();
    // Each shader variant is kept once it has been met, and a short run may still meet one of the few that there are.
    let ([memory, data, programs], [last_memory, last_data, last_programs]) =
        (rounds[ROUNDS / 2 - 1], rounds[ROUNDS - 1]);
    assert!(last_data <= data + 10 && last_programs < 250);
    assert!(last_memory <= memory + 512 + 128 * last_programs.saturating_sub(programs));
}

#[test]
fn memory_and_gpu_objects_stay_flat() {
    let mut alone = Command::new(std::env::current_exe().unwrap());
    let ended = alone.args(["--ignored", "--exact", "soak::on_noop"]).env("SOAK_FRAMES", "3000").output().unwrap();
    let said = String::from_utf8_lossy(&ended.stdout);
    assert!(ended.status.success() && said.contains("1 passed"), "{said}");
}

#[test]
fn meshes_that_outgrow_their_buffers_end_in_the_picture_of_a_fresh_renderer() {
    for device in [(Backend::Vulkan, Tier::Auto), (Backend::Vulkan, Tier::Low)] {
        let mut churn = Churn::new(Stage::above_on(device));
        // A buffer starts with room for 16,384 vertices or indices, and one of the last balls alone may have more.
        for segments in [20, 40, 80, 200] {
            churn.segments = segments;
            (0..60).for_each(|_| churn.step());
        }
        churn.calm();
        // What has moved casts its shadow with fewer triangles, and in a fresh scene nothing has.
        let scene = churn.stage.scene();
        scene.nodes().collect::<Vec<_>>().into_iter().for_each(|node| scene.settle(node).unwrap());
        let vertices: usize = churn.stage.scene().meshes().map(|(_, mesh)| mesh.positions.len()).sum();
        assert!(vertices > 2 << 14, "{vertices}");
        let mut fresh = churn.rebuilt(Stage::above_on(device));
        (churn.stage.size, fresh.size) = ([160; 2], [160; 2]);
        let (picture, expected) = (churn.stage.draw(), fresh.draw());
        assert_eq!(differing(&picture, &expected, 1), 0.0, "{device:?}");
        churn.clear();
        assert!(differing(&picture, &churn.stage.draw(), 8) > 0.05);
    }
}
