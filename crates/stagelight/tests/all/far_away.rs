//! A scene at map coordinates looks as it does at the origin.

use stagelight::features::decals::{Decal, Decals};
use stagelight::features::ground::Area;
use stagelight::features::particles::Play;
use stagelight::features::reflections::MIRROR;
use stagelight::features::water::{Water, WaterBody};
use stagelight::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use stagelight::{Backend, Camera, Image, Light, Material, Projection, Tier, Transform, shapes};

use crate::particle_looks::{play, square};
use crate::stage::*;

/// A ball and a flat-shaded cube on a floor, with their camera and a lamp, all under one node that is at `origin`.
fn still_life(pipeline: &str, origin: Vec3, view: &str) -> Image {
    let mut stage = Stage::new((Backend::Auto, Tier::Auto), 1.0, Transform::IDENTITY);
    stage.size = [128, 128];
    stage.pipeline(pipeline);
    stage.set("view", view);
    stage.sun(Vec3::new(-1.0, 1.5, 0.5));
    let mut cube = shapes::cube(Vec3::splat(0.5));
    (cube.normals, cube.tangents) = Default::default();
    let turned = Transform { rotation: Quat::from_rotation_y(0.5), ..Transform::from_xyz(-0.61, 0.25, 0.13) };
    let mut nodes = vec![
        stage.block(Vec3::new(-3.0, -1.0, -3.0), Vec3::new(3.0, 0.0, 3.0)),
        stage.place(shapes::sphere(0.4, 24), grey().roughness(0.3), Transform::from_xyz(0.37, 0.4, -0.11)),
        stage.place(cube, grey(), turned),
    ];
    let scene = stage.scene();
    let eye = Transform::from_xyz(0.1, 1.3, 2.1).looking_at(Vec3::ZERO, Vec3::Y);
    let camera = scene.spawn_camera(Camera::default(), eye).unwrap();
    let lamp = scene.spawn_light(Light::point(2.0), Transform::from_xyz(0.9, 1.1, 0.7)).unwrap();
    nodes.extend([scene.camera_node(camera).unwrap(), scene.light_node(lamp).unwrap()]);
    let root = scene.add_node("", None, Transform::from_translation(origin)).unwrap();
    for node in nodes {
        scene.set_parent(node, Some(root)).unwrap();
    }
    stage.camera = camera;
    stage.draw()
}

const MAP: Vec3 = Vec3::new(500_000.0, 0.0, 4_000_000.0);

#[test]
fn shapes_and_flat_normals_are_exact_however_far_out() {
    let home = still_life("forward", Vec3::ZERO, "normals");
    for origin in [Vec3::splat(300.0), Vec3::splat(10_000.0), MAP] {
        let differing = differing(&still_life("forward", origin, "normals"), &home, 2);
        assert!(differing < 0.002, "{differing} at {origin}");
    }
}

#[test]
fn light_and_shadow_are_the_same_at_map_coordinates() {
    for pipeline in PIPELINES {
        let differing = differing(&still_life(pipeline, MAP, "lit"), &still_life(pipeline, Vec3::ZERO, "lit"), 16);
        assert!(differing < 0.01, "{differing} in {pipeline}");
    }
}

#[test]
fn particles_decals_and_water_are_the_same_at_map_coordinates() {
    let [home, far] = [Vec3::ZERO, MAP].map(|origin| {
        let mut stage = Stage::new((Backend::Auto, Tier::Auto), 1.0, Transform::IDENTITY);
        stage.size = [128, 128];
        stage.set("shadows", "off");
        stage.sun(Vec3::Y);
        let floor = stage.block(Vec3::new(-3.0, -1.0, -3.0), Vec3::new(3.0, 0.0, 3.0));
        let scene = stage.scene();
        let eye = Transform::from_xyz(0.1, 2.3, 2.1).looking_at(Vec3::ZERO, Vec3::Y);
        let camera = scene.spawn_camera(Camera::default(), eye).unwrap();
        let root = scene.add_node("", None, Transform::from_translation(origin)).unwrap();
        let torch = scene.add_node("", Some(root), Transform::from_xyz(0.13, 0.61, 0.37)).unwrap();
        for node in [floor, scene.camera_node(camera).unwrap()] {
            scene.set_parent(node, Some(root)).unwrap();
        }
        stage.camera = camera;
        play(&mut stage, [square().size(0.3).color([1.0, 0.0, 0.0, 1.0])], Play::on(torch));
        stage.feature::<Decals>().add(Decal::ring(origin - Vec3::X, 0.4, [1.0, 0.0, 0.0, 1.0])).unwrap();
        let area = Area::new(origin.xz() + Vec2::new(0.5, -1.0), origin.xz() + Vec2::new(1.5, 0.0));
        let pond = WaterBody::new(area, 0.2).colors([1.0, 0.0, 0.0], [1.0, 0.0, 0.0]).waves(0.0).foam(0.0);
        stage.feature::<Water>().set_bodies(&[pond]).unwrap();
        stage.draw()
    });
    for columns in [0..48, 56..80, 88..128] {
        let mut pixels = columns.clone().flat_map(|x| (0..128).map(move |y| (x, y))).map(|(x, y)| home.pixel(x, y));
        assert!(pixels.any(|[red, green, ..]| red > green.saturating_add(30)), "no effect in {columns:?}");
    }
    let differing = differing(&far, &home, 8);
    assert!(differing < 0.002, "{differing}");
}

#[test]
fn a_wall_mirror_is_the_same_at_any_size_and_place() {
    let [home, small, far] = [(Vec3::ZERO, 1.0), (Vec3::ZERO, 0.001), (MAP, 1.0)].map(|(origin, scale)| {
        let mut stage = Stage::new((Backend::Auto, Tier::Auto), 1.0, Transform::IDENTITY);
        stage.size = [128, 128];
        let at = |x, y, z| Transform::from_translation(Vec3::new(x, y, z) * scale);
        let chrome = Material::pbr().metallic(1.0).roughness(0.0).flag(MIRROR);
        let mirror = stage.place(shapes::cube(Vec3::new(4.0, 4.0, 0.01) * scale), chrome, at(0.0, 0.0, -1.13));
        // Behind the camera.
        let card = stage.place(shapes::cube(Vec3::splat(0.8) * scale), unlit(RED), at(0.37, 0.0, 1.3));
        let scene = stage.scene();
        let lens = Camera::new(Projection::Perspective { fov_y: 0.8, near: 0.1 * scale, far: 100.0 * scale });
        let camera = scene.spawn_camera(lens, at(0.1, 0.0, 0.37)).unwrap();
        let root = scene.add_node("", None, Transform::from_translation(origin)).unwrap();
        for node in [mirror, card, scene.camera_node(camera).unwrap()] {
            scene.set_parent(node, Some(root)).unwrap();
        }
        stage.camera = camera;
        stage.draw()
    });
    let [red, green, _] = at(&home, 0.58, 0.5);
    assert!(red > 200 && green < 50, "{red} {green}");
    assert!(differing(&small, &home, 8) < 0.002 && differing(&far, &home, 8) < 0.002);
}
