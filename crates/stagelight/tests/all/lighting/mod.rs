//! The techniques of the presets `medium` and `high`.

mod live_probes;
mod occlusion;
mod peeling;
mod reflections;
mod shafts;
mod soft_shadows;
mod temporal;

use std::f32::consts::PI;

use stagelight::glam::{Quat, Vec3};
use stagelight::{Backend, Image, Light, LightId, Material, NodeId, Stats, Tier, Transform, View, shapes};

use crate::stage::*;

const ANY: (Backend, Tier) = (Backend::Auto, Tier::Auto);

fn looking(device: (Backend, Tier), from: [f32; 3], to: [f32; 3]) -> Stage {
    Stage::new(device, 1.0, Transform::from_translation(Vec3::from(from)).looking_at(to.into(), Vec3::Y))
}

fn matte(albedo: f32) -> Material {
    Material::pbr().base_color([albedo, albedo, albedo, 1.0]).metallic(0.0).roughness(1.0)
}

fn slab(stage: &mut Stage, material: &Material, low: [f32; 3], high: [f32; 3]) -> NodeId {
    let (low, high) = (Vec3::from(low), Vec3::from(high));
    stage.place(shapes::cube(high - low), material.clone(), Transform::from_translation((low + high) / 2.0))
}

/// A closed room 6 m by 4 and 3 high, with the middle of its floor at `at`. Its walls come as -X, +X, floor, ceiling,
/// -Z and +Z.
fn room(stage: &mut Stage, material: &Material, at: Vec3) -> Vec<NodeId> {
    let (low, high, mut walls) = (at + Vec3::new(-3.2, -0.2, -2.2), at + Vec3::new(3.2, 3.2, 2.2), Vec::new());
    for axis in 0..3 {
        let (mut near, mut far) = ((low, high), (low, high));
        (near.1[axis], far.0[axis]) = (low[axis] + 0.2, high[axis] - 0.2);
        walls.extend([near, far].map(|(low, high)| slab(stage, material, low.into(), high.into())));
    }
    walls
}

fn lamp(stage: &mut Stage, candela: f32, at: [f32; 3]) -> LightId {
    stage.scene().spawn_light(Light::point(candela), Transform::from_translation(Vec3::from(at))).unwrap()
}

fn move_camera(stage: &mut Stage, to: Transform) {
    let node = stage.renderer.scene().camera_node(stage.camera).unwrap();
    stage.scene().set_transform(node, to).unwrap();
}

/// Draws one frame as a game does, with nothing converged, though in step with the work in the background.
fn frame(stage: &mut Stage) -> (Image, Stats) {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.renderer.set_lockstep(true);
    stage.scene().advance(1.0 / 60.0);
    let stats = stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap();
    let problems = stage.renderer.take_diagnostics();
    assert!(problems.is_empty(), "{problems}");
    (stage.renderer.read(&canvas).unwrap(), stats)
}

fn play(stage: &mut Stage, frames: u32) -> Image {
    (0..frames).map(|_| frame(stage).0).last().unwrap()
}

/// In steps of 8 bits, over all channels.
fn mean_difference(a: &Image, b: &Image) -> f32 {
    a.rgba.iter().zip(&b.rgba).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (a.rgba.len() * 3 / 4) as f32
}

#[test]
fn high_draws_alike_in_every_pipeline_and_on_every_tier_and_the_same_on_every_run() {
    let scene = |device| {
        let mut stage = looking(device, [0.0, 1.5, 1.9], [0.0, 1.0, -2.0]);
        let walls = room(&mut stage, &matte(0.6), Vec3::ZERO);
        stage.scene().remove_node(walls[0]).unwrap();
        stage.place(
            shapes::sphere(0.5, 16),
            matte(0.9).metallic(1.0).roughness(0.3),
            Transform::from_xyz(0.8, 0.5, -1.0),
        );
        let glass = Material::unlit([0.0, 0.4, 0.0, 0.5]).alpha(stagelight::AlphaMode::Blend);
        stage.place(shapes::cube(Vec3::splat(0.6)), glass, Transform::from_xyz(-0.6, 0.5, -0.5));
        lamp(&mut stage, 2.0, [0.0, 2.5, 0.0]);
        for (key, value) in [("quality", "high"), ("antialias", "taa"), ("fog", "0.03"), ("fog_color", "404040")] {
            stage.set(key, value);
        }
        stage
    };
    let mut stage = scene(DEVICES[0]);
    let first = stage.draw();
    for pipeline in &PIPELINES[1..] {
        stage.pipeline(pipeline);
        let difference = mean_difference(&stage.draw(), &first);
        assert!(difference < 2.0, "{pipeline}: {difference}");
    }
    stage.set("quality", "low");
    assert!(mean_difference(&stage.draw(), &first) > 15.0);
    drop(stage);
    assert!(scene(DEVICES[0]).draw().rgba == first.rgba);
    let difference = mean_difference(&scene(DEVICES[2]).draw(), &first);
    assert!(difference < 2.0, "{difference}");
}
