//! Rays between updates, and far from the origin.

use glam::{Mat4, Vec3, Vec4};
use stagelight_assets::Transform;
use stagelight_scene::{ALL_LAYERS, Ray, Scene, Skin, shapes};

use crate::{assert_near, flush, stage};

/// To a ten-thousandth, straight down from 10 m.
fn height_at(scene: &Scene, x: f32) -> Option<f32> {
    let hit = scene.raycast(Ray::new(Vec3::new(x, 10.0, 0.0), Vec3::NEG_Y), ALL_LAYERS)?;
    Some((hit.point.y * 1e4).round() / 1e4)
}

#[test]
fn a_ray_sees_every_edit_with_no_update() {
    let (mut scene, mesh, material) = stage();
    let cart = scene.add_node("cart", None, Transform::IDENTITY).unwrap();
    let cube = scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
    assert_eq!(height_at(&scene, 0.0), Some(0.5));
    scene.set_parent(cube, Some(cart)).unwrap();
    flush(&mut scene);
    for x in [5.0, 9.0] {
        scene.set_translation(cart, Vec3::new(x, 1.0, 0.0)).unwrap();
        assert_eq!((height_at(&scene, 0.0), height_at(&scene, x)), (None, Some(1.5)));
    }
    flush(&mut scene);
    scene.set_visible(cart, false).unwrap();
    assert_eq!(height_at(&scene, 9.0), None);
    flush(&mut scene);
    scene.set_visible(cart, true).unwrap();
    assert_eq!(height_at(&scene, 9.0), Some(1.5));
    scene.set_scale(cube, Vec3::new(1.0, 0.0, 1.0)).unwrap();
    assert_eq!(height_at(&scene, 9.0), Some(1.0));
    scene.remove_node(cube).unwrap();
    assert_eq!(height_at(&scene, 9.0), None);
}

#[test]
fn a_ray_follows_a_joint_that_has_just_moved() {
    let (mut scene, _, material) = stage();
    let mut mesh = shapes::cube(Vec3::ONE);
    (mesh.joints[0], mesh.weights[0]) = (vec![[0; 4]; mesh.positions.len()], vec![Vec4::X; mesh.positions.len()]);
    let mesh = scene.add_mesh(mesh).unwrap();
    let [body, joint] = ["body", "joint"].map(|name| scene.add_node(name, None, Transform::IDENTITY).unwrap());
    let object = scene.add_object(body, mesh, material).unwrap();
    scene.set_skin(&[object], &Skin::new(vec![joint], vec![Mat4::IDENTITY])).unwrap();
    flush(&mut scene);
    scene.set_translation(joint, Vec3::new(4.0, 2.0, 0.0)).unwrap();
    assert_eq!((height_at(&scene, 0.0), height_at(&scene, 4.0)), (None, Some(2.5)));
}

#[test]
fn a_large_mesh_is_hit_where_it_is_after_its_vertices_move() {
    let (mut scene, _, material) = stage();
    let ball = scene.add_mesh(shapes::sphere(1.0, 32)).unwrap();
    scene.spawn(ball, material, Transform { scale: Vec3::new(1.0, 3.0, 1.0), ..Transform::IDENTITY }).unwrap();
    for top in [3.0, 6.0] {
        assert_eq!([0; 8].map(|_| height_at(&scene, 0.0)), [Some(top); 8]);
        scene.update_vertices(ball, |vertices| vertices.positions.iter_mut().for_each(|at| at.y += 1.0)).unwrap();
    }
    assert_eq!(scene.raycast(Ray::new(Vec3::NAN, Vec3::Y), ALL_LAYERS), None);
}

#[test]
fn a_distance_is_exact_at_map_coordinates() {
    let (mut scene, mesh, material) = stage();
    let site = scene.add_node("", None, Transform::from_xyz(5e5, 0.0, 4e6)).unwrap();
    let node = scene.add_node("", Some(site), Transform::from_xyz(0.0, 0.0, 0.007)).unwrap();
    scene.add_object(node, mesh, material).unwrap();
    let hit = scene.raycast(Ray::new(Vec3::new(5e5, 0.0, 4e6 + 8.0), Vec3::NEG_Z), ALL_LAYERS).unwrap();
    assert_near(hit.normal * hit.distance, Vec3::Z * 7.493);
}
