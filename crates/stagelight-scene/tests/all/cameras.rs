//! Projections and picking.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};
use stagelight_assets::{Projection, Transform};
use stagelight_scene::{ALL_LAYERS, Camera, CameraView, Ray, Scene};

use crate::{assert_near, error_id, stage};

const LENSES: [Projection; 4] = [
    Projection::perspective(FRAC_PI_2, 1.0, 50.0),
    Projection::perspective(1.0, 1.0, f32::INFINITY),
    Projection::Frustum { extents: [-0.2, 0.6, -0.5, 0.1], near: 1.0, far: 50.0 },
    Projection::Orthographic { extents: [-2.0, 6.0, -5.0, 1.0], near: 1.0, far: 50.0 },
];

#[test]
fn depth_is_reversed_and_the_frustum_ends_at_the_planes() {
    for lens in LENSES {
        let view = CameraView::new(glam::Affine3A::IDENTITY, &lens, 2.0).unwrap();
        let depth = |distance: f32| view.clip_from_view.project_point3(Vec3::NEG_Z * distance).z;
        assert_near([depth(1.0), depth(view.far.min(1e9)), 0.0], Vec3::X);
        let inside = [0.9, 1.1, 49.0, 51.0].map(|distance| view.frustum().contains(Vec3::NEG_Z * distance));
        assert_eq!(inside, [false, true, true, view.far.is_infinite()]);
        assert!(view.frustum().without_near().contains(Vec3::NEG_Z * 0.5));
    }
}

#[test]
fn pixels_start_at_the_top_left_and_rays_return_to_them() {
    let (mut scene, size) = (Scene::default(), Vec2::new(200.0, 100.0));
    let camera = scene.spawn_camera(Camera::new(LENSES[0]), Transform::from_scale(Vec3::splat(3.0))).unwrap();
    let pixel = scene.world_to_screen(camera, Vec3::new(-4.0, 2.0, -4.0), size).unwrap().unwrap();
    assert_near(pixel.extend(0.0), [50.0, 25.0, 0.0]);
    assert_eq!(scene.world_to_screen(camera, Vec3::Z, size), Ok(None));
    for lens in LENSES {
        let placement = Transform::from_xyz(3.0, 4.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y);
        let camera = scene.spawn_camera(Camera::new(lens), placement).unwrap();
        let point = scene.screen_to_ray(camera, pixel, size).unwrap().at(7.0);
        assert!(scene.world_to_screen(camera, point, size).unwrap().unwrap().abs_diff_eq(pixel, 1e-2));
    }
}

#[test]
fn impossible_lenses_are_refused() {
    let lenses = [
        Projection::perspective(60.0, 0.1, 10.0),
        Projection::perspective(1.0, 0.0, 10.0),
        Projection::perspective(1.0, 5.0, f32::NAN),
        Projection::orthographic(0.0, 1.0, 0.0, 1.0),
        Projection::orthographic(1.0, 1.0, 0.0, f32::INFINITY),
    ];
    for lens in lenses {
        assert_eq!(error_id(Scene::default().spawn_camera(Camera::new(lens), Transform::IDENTITY)), "invalid-data");
    }
}

#[test]
fn looking_straight_down_is_well_defined() {
    let rotation = Transform::from_xyz(0.0, 5.0, 0.0).looking_at(Vec3::ZERO, Vec3::Y).rotation;
    assert_near(rotation * Vec3::NEG_Z, Vec3::NEG_Y);
    assert_near(rotation * Vec3::X, Vec3::X);
}

#[test]
fn a_ray_finds_the_nearest_triangle_on_its_layers() {
    let (mut scene, mesh, material) = stage();
    let cubes: Vec<_> = (1..=100)
        .map(|x| scene.spawn(mesh, material, Transform::from_xyz(x as f32 * 2.0, 0.0, 0.0)).unwrap())
        .collect();
    scene.set_visible(cubes[0], false).unwrap();
    scene.set_layers(cubes[1], 2).unwrap();
    scene.update();
    let ray = Ray::new(Vec3::ZERO, Vec3::X);
    let hit = scene.raycast(ray, ALL_LAYERS).unwrap();
    assert_eq!((hit.node, hit.distance, hit.normal), (cubes[1], 3.5, Vec3::NEG_X));
    assert_eq!(scene.raycast(ray, 1).unwrap().node, cubes[2]);
    assert_eq!(scene.raycast(Ray::new(Vec3::Y, Vec3::X), ALL_LAYERS), None);
}

#[test]
fn a_ray_meets_a_plane_only_ahead() {
    let ray = stagelight_scene::Ray::new(Vec3::Y * 3.0, Vec3::new(0.8, -0.6, 0.0));
    assert_near(ray.at(ray.hit_plane(Vec3::ZERO, Vec3::Y).unwrap()), Vec3::X * 4.0);
    assert_eq!([ray.hit_plane(Vec3::Y * 5.0, Vec3::Y), ray.hit_plane(Vec3::Z, Vec3::Z)], [None; 2]);
}

#[test]
fn an_orthographic_camera_shows_all_of_its_extents_in_square_pixels() {
    let mut scene = stagelight_scene::Scene::default();
    let lens = Camera::new(Projection::orthographic(4.0, 2.0, 0.1, 10.0));
    let camera = scene.spawn_camera(lens, Transform::IDENTITY).unwrap();
    for (size, corner) in [([800.0, 200.0], [600.0, 0.0]), ([400.0, 400.0], [400.0, 100.0])] {
        let found = scene.world_to_screen(camera, Vec3::new(2.0, 1.0, -1.0), size.into()).unwrap();
        assert_eq!(found, Some(corner.into()));
    }
}
