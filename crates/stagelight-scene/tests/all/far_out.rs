//! Map coordinates, where an `f32` steps by 25 cm.

use glam::{DVec3, Mat4, Quat, Vec2, Vec3, Vec4};
use stagelight_assets::{Light, Transform};
use stagelight_scene::render::{CullQuery, ObjectRow};
use stagelight_scene::{Camera, LodLevel, NodeId, Scene, Skin, shapes};

use crate::{cull, flush, random_transform, random_vector, stage};

const SITE: Vec3 = Vec3::new(500_000.0, 0.0, 4_000_000.0);

fn site(scene: &mut Scene) -> NodeId {
    scene.add_node("site", None, Transform::from_translation(SITE)).unwrap()
}

fn translation(row: &ObjectRow) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| f64::from(row.world_from_mesh[axis].w) + f64::from(row.low[axis])))
}

#[track_caller]
fn assert_at(position: DVec3, offset: [f64; 3]) {
    let found = position - SITE.as_dvec3();
    assert!(found.abs_diff_eq(offset.into(), 1e-6), "{found} should be {offset:?}");
}

#[test]
fn descendants_keep_their_millimetres() {
    let (mut scene, mesh, material) = stage();
    let site = site(&mut scene);
    let turned =
        Transform { rotation: Quat::from_rotation_y(90_f32.to_radians()), ..Transform::from_xyz(0.01, 0.0, 0.02) };
    let arm = scene.add_node("arm", Some(site), turned).unwrap();
    let hand = scene.add_node("hand", Some(arm), Transform::from_xyz(0.003, 0.0, 0.0)).unwrap();
    let object = scene.add_object(hand, mesh, material).unwrap();
    let light = scene.add_light(hand, Light::default()).unwrap();
    let camera = scene.add_camera(hand, Camera::default()).unwrap();
    assert_at(scene.world_position_f64(hand).unwrap(), [0.01, 0.0, 0.017]);
    flush(&mut scene);
    assert_at(translation(&scene.object_rows()[object.index()]), [0.01, 0.0, 0.017]);

    // Too small a move to change the matrix.
    scene.set_translation(hand, Vec3::X * 0.004).unwrap();
    scene.update();
    assert_eq!((scene.changes().object_rows.len(), scene.changes().lights.len()), (1, 1));
    assert_at(translation(&scene.object_rows()[object.index()]), [0.01, 0.0, 0.016]);
    assert_at(scene.light_position_f64(light).unwrap(), [0.01, 0.0, 0.016]);
    let view = scene.camera_view(camera, 1.0).unwrap();
    assert_at(view.eye().as_dvec3() + view.eye_low.as_dvec3(), [0.01, 0.0, 0.016]);

    scene.set_translation(site, Vec3::ZERO).unwrap();
    scene.update();
    assert_eq!(scene.object_rows()[object.index()].low, Vec4::ZERO);
}

#[test]
fn a_point_is_projected_from_the_exact_eye() {
    let mut scene = Scene::default();
    let site = site(&mut scene);
    let node = scene.add_node("", Some(site), Transform::from_xyz(0.01, 0.0, 1.1)).unwrap();
    let camera = scene.add_camera(node, Camera::default()).unwrap();
    let pixel = scene.world_to_screen(camera, SITE, Vec2::splat(1000.0)).unwrap().unwrap();
    let expected = 500.0 - 500.0 * 0.01 / 1.1 / 30_f32.to_radians().tan();
    assert!(pixel.abs_diff_eq(Vec2::new(expected, 500.0), 0.01), "{pixel}");
}

#[test]
fn joint_matrices_stay_small() {
    for is_relative in [false, true] {
        let (mut scene, _, material) = stage();
        let mut mesh = shapes::cube(Vec3::ONE);
        let count = mesh.positions.len();
        (mesh.joints[0], mesh.weights[0]) = (vec![[0; 4]; count], vec![Vec4::X; count]);
        let (mesh, site) = (scene.add_mesh(mesh).unwrap(), site(&mut scene));
        let body = scene.add_node("body", Some(site), Transform::from_xyz(0.0, 0.0, 0.03)).unwrap();
        let hip = scene.add_node("hip", Some(body), Transform::from_xyz(0.001, 1.0, 0.002)).unwrap();
        let object = scene.add_object(body, mesh, material).unwrap();
        let mut skin = Skin::new(vec![hip], vec![Mat4::from_translation(Vec3::NEG_Y)]);
        skin.relative_to = is_relative.then_some(body);
        scene.set_skin(&[object], &skin).unwrap();
        scene.update();
        let row = scene.object_rows()[object.index()];
        let joint = Vec3::from([0, 1, 2].map(|axis| scene.deform_rows()[row.skin_offset as usize + axis].w));
        assert!(joint.length() < 2.0);
        assert_at(translation(&row) + joint.as_dvec3(), [0.001, 0.0, 0.032]);
        let bounds = scene.world_bounds(body).unwrap();
        assert_eq!((bounds.min.z - SITE.z, bounds.max.z - SITE.z), (-0.5, 0.75));
    }
}

#[test]
fn nothing_in_view_is_culled() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let (mut scene, mesh, material) = stage();
        let place = Transform::from_translation(random_vector(&mut random, 6e6));
        let site = scene.add_node("", None, place).unwrap();
        let eye = Transform { scale: Vec3::ONE, ..random_transform(&mut random, 1.0) };
        let eye = scene.add_node("", Some(site), eye).unwrap();
        let camera = scene.add_camera(eye, Camera::default()).unwrap();
        let edge = 30_f32.to_radians().tan();
        for corner in [[edge, edge], [-edge, edge], [edge, -edge], [-edge, -edge]] {
            let at = Vec2::from(corner).extend(-1.0) * (0.1 + random.f32().powi(4) * 50.0);
            let speck = Transform { scale: Vec3::splat(0.001), ..Transform::from_translation(at) };
            let speck = scene.add_node("", Some(eye), speck).unwrap();
            scene.add_object(speck, mesh, material).unwrap();
        }
        let behind = scene.add_node("", Some(eye), Transform::from_xyz(0.0, 0.0, 30.0)).unwrap();
        scene.add_object(behind, mesh, material).unwrap();
        scene.update();
        assert_eq!(cull(&scene, &CullQuery::new(scene.camera_view(camera, 1.0).unwrap().frustum())).len(), 4);
    }
}

#[test]
fn a_level_of_detail_holds_while_camera_and_object_travel_together() {
    let (mut scene, mesh, material) = stage();
    let (site, coarse) = (site(&mut scene), scene.add_mesh(shapes::cube(Vec3::ONE)).unwrap());
    let cart = scene.add_node("", Some(site), Transform::IDENTITY).unwrap();
    let camera = scene.add_camera(cart, Camera::default()).unwrap();
    let ahead = Transform { scale: Vec3::splat(0.1), ..Transform::from_xyz(0.0, 0.0, -1.0) };
    let ahead = scene.add_node("", Some(cart), ahead).unwrap();
    let object = scene.add_object(ahead, mesh, material).unwrap();
    // Its size on screen is 0.0866 / tan(30 degrees) = 0.15.
    scene.set_lod_levels(object, &[LodLevel::new(coarse, material, 0.16)]).unwrap();
    for step in 0..20 {
        scene.set_translation(cart, Vec3::Z * 0.03 * step as f32).unwrap();
        scene.update();
        let lod = Some(scene.camera_view(camera, 1.0).unwrap().lod_view(0));
        let found = cull(&scene, &CullQuery { lod, ..CullQuery::default() });
        assert_eq!(scene.batches()[found[0].batch as usize].unwrap().mesh, coarse);
    }
}
