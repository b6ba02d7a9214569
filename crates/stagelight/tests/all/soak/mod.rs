//! Long runs of random creates, removes, reloads, resizes and stage switches.

mod churn;
mod heap;

use std::process::Command;

use stagelight::{Backend, Gpu, Tier, wgpu};

use crate::stage::*;
use churn::Churn;

const ROUNDS: usize = 10;

/// The buffers, textures, bind groups, pipelines and so on that are alive.
fn gpu_objects(instance: &wgpu::Instance) -> usize {
    let hub = instance.generate_report().unwrap().hub;
    let kinds = [
        hub.buffers,
        hub.textures,
        hub.texture_views,
        hub.samplers,
        hub.bind_groups,
        hub.bind_group_layouts,
        hub.pipeline_layouts,
        hub.shader_modules,
        hub.render_pipelines,
        hub.compute_pipelines,
        hub.query_sets,
    ];
    println!("{:?}", kinds.each_ref().map(|k| k.num_allocated));
    kinds.iter().map(|kind| kind.num_allocated).sum()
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
        let (bytes, objects) = (heap::held(), gpu_objects(&instance));
        println!("frame {:6}: {:6} KiB, {objects} GPU objects", round * frames / ROUNDS, bytes >> 10);
        [bytes, objects]
    });
    let rounds: Vec<_> = rounds.collect();
    // Caches fill in the first half.
    let ([bytes, objects], [last_bytes, last_objects]) = (rounds[ROUNDS / 2 - 1], rounds[ROUNDS - 1]);
    assert!(last_bytes <= bytes + bytes / 10 && last_objects <= objects + objects / 10);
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
