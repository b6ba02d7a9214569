//! The scene's share of a frame.

#[path = "../tests/all/workloads.rs"]
mod workloads;

use divan::Bencher;

fn main() {
    divan::main();
}

#[divan::bench(sample_count = 1000)]
fn crowd_update(bencher: Bencher) {
    let mut scene = workloads::crowd(400);
    bencher.bench_local(|| workloads::step(&mut scene));
}

#[divan::bench(args = [20_000, 200_000], sample_count = 1000)]
fn props_update(bencher: Bencher, count: usize) {
    let mut scene = workloads::props(count);
    bencher.bench_local(|| workloads::step(&mut scene));
}

#[divan::bench(args = [20_000, 200_000], sample_count = 1000)]
fn props_cull(bencher: Bencher, count: usize) {
    let (scene, query, mut found) = (workloads::props(count), workloads::props_view(), Vec::new());
    bencher.bench_local(|| scene.cull(&query, &mut found));
}

/// What the index saves: testing every object.
#[divan::bench]
fn props_cull_plain(bencher: Bencher) {
    let (scene, query) = (workloads::props(20_000), workloads::props_view());
    let is_seen = |&object: &u32| query.planes.intersects_aabb(&scene.object_bounds(object));
    bencher.bench_local(|| scene.object_indices().filter(is_seen).count());
}

#[divan::bench(args = [20_000, 200_000], sample_count = 3)]
fn props_load(count: usize) -> stagelight_scene::Scene {
    workloads::props(count)
}
