//! Meshes that a shader moves.

use glam::Vec3;
use stagelight_assets::Transform;
use stagelight_scene::render::CullQuery;
use stagelight_scene::{Aabb, Material, Scene};

use crate::{cull, error_id, flush, stage};

fn found_at(scene: &Scene, height: f32) -> usize {
    cull(scene, &CullQuery::sphere(Vec3::Y * height, 0.1)).len()
}

#[test]
fn a_moved_mesh_is_found_everywhere_until_its_material_says_how_far() {
    let (mut scene, mesh, material) = stage();
    let node = scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
    flush(&mut scene);
    assert_eq!(found_at(&scene, 3.0), 0);

    scene.set_moves_vertices(material, true);
    assert_eq!(found_at(&scene, 1e5), 1);
    let mut found = Vec::new();
    scene.cull_with(&CullQuery::default(), |_| false, &mut found);
    assert_eq!(found.len(), 1);
    assert!(scene.cull_bounds(0).contains(Vec3::splat(1e7)));
    assert!(scene.changes().caster_regions[0].0.contains(Vec3::splat(1e7)));
    assert_eq!(scene.bounds(), Aabb::new(Vec3::splat(-0.5), Vec3::splat(0.5)));
    scene.set_visible(node, false).unwrap();
    flush(&mut scene);
    assert_eq!(found_at(&scene, 0.0), 0);

    scene.set_visible(node, true).unwrap();
    scene.set_scale(node, Vec3::splat(2.0)).unwrap();
    scene.set_uniform(material, "max_displacement", 3.0).unwrap();
    let grown = Aabb::new(Vec3::splat(-4.0), Vec3::splat(4.0));
    assert_eq!(scene.world_bounds(node).unwrap(), grown);
    flush(&mut scene);
    assert_eq!((found_at(&scene, 4.05), found_at(&scene, 4.15)), (1, 0));
    assert_eq!((scene.bounds(), scene.cull_bounds(0)), (grown, grown));
}

#[test]
fn a_linked_material_can_state_the_distance() {
    let (mut scene, mesh, material) = stage();
    let wind = scene.add_material(Material::default().max_displacement(1.0)).unwrap();
    scene.edit_material(material, |material| material.link = Some(wind)).unwrap();
    scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
    flush(&mut scene);
    scene.set_uniform(wind, "max_displacement", 2.0).unwrap();
    flush(&mut scene);
    assert_eq!(scene.bounds().max, Vec3::splat(2.5));
    assert_eq!(error_id(scene.set_uniform(wind, "max_displacement", -1.0)), "invalid-data");
    assert_eq!(error_id(scene.add_material(Material::pbr().max_displacement(-1.0))), "invalid-data");
}
