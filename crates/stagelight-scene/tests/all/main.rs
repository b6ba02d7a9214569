//! The scene, through its public interface.

mod allocation;
mod animation;
mod cameras;
mod changes;
mod culling;
mod deformation;
mod displacement;
mod editing;
mod far_out;
mod locomotion;
mod many_movers;
mod models;
mod placing;
mod pointers;
mod rays;
mod reloading;
mod workloads;

use glam::Vec3;
use stagelight_scene::render::{CullQuery, Visible};
use stagelight_scene::{Material, MaterialId, MeshId, Scene, SceneError, shapes};

/// A scene that has a unit cube's mesh and a material, but no nodes.
fn stage() -> (Scene, MeshId, MaterialId) {
    let mut scene = Scene::default();
    let mesh = scene.add_mesh(shapes::cube(Vec3::ONE)).unwrap();
    let material = scene.add_material(Material::pbr()).unwrap();
    (scene, mesh, material)
}

/// Ends a frame, as a renderer would.
fn flush(scene: &mut Scene) {
    scene.update();
    scene.clear_changes();
}

fn cull(scene: &Scene, query: &CullQuery) -> Vec<Visible> {
    let mut found = Vec::new();
    scene.cull(query, &mut found);
    found
}

fn error_id<T>(result: Result<T, SceneError>) -> &'static str {
    result.err().expect("the call should be refused").id()
}

#[track_caller]
fn assert_near(actual: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(actual.abs_diff_eq(expected, 1e-4), "{actual} should be {expected}");
}

fn random_vector(random: &mut fastrand::Rng, reach: f32) -> Vec3 {
    (Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * reach
}

fn random_transform(random: &mut fastrand::Rng, reach: f32) -> stagelight_assets::Transform {
    stagelight_assets::Transform {
        translation: random_vector(random, reach),
        rotation: glam::Quat::from_scaled_axis(random_vector(random, 3.0)),
        scale: random_vector(random, 1.0).map(|side| side + 0.5_f32.copysign(side)),
    }
}
