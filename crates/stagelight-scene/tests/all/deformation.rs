//! Skins and morph targets: the rows that shaders read, and the bounds round the result.

use glam::{Mat4, Vec3, Vec4};
use stagelight_assets::{MeshData, MorphTarget, Transform};
use stagelight_scene::render::ObjectRow;
use stagelight_scene::{Aabb, Scene, Skin, shapes};

use crate::{assert_near, error_id, flush, random_transform, random_vector, stage, workloads};

fn transform_by_rows(rows: &[Vec4], point: Vec3) -> Vec3 {
    Vec3::from([0, 1, 2].map(|row| rows[row].dot(point.extend(1.0))))
}

/// What a vertex shader would compute from the scene's tables.
fn shade(scene: &Scene, object: u32) -> Vec<Vec3> {
    let (info, pool) = (scene.object_info(object), scene.deform_rows());
    let ObjectRow { world_from_mesh, skin_offset, morph_offset, .. } = scene.object_rows()[object as usize];
    let mesh = scene.mesh(info.mesh).unwrap();
    let vertices = mesh.positions.iter().enumerate().map(|(vertex, &rest)| {
        let weight = |target: usize| pool[morph_offset as usize + target / 4][target % 4];
        let offsets =
            mesh.morph_targets.iter().enumerate().map(|(index, target)| target.positions[vertex] * weight(index));
        let morphed = rest + offsets.sum::<Vec3>();
        let pull = |lane: usize| {
            let matrix = &pool[skin_offset as usize + 3 * mesh.joints[0][vertex][lane] as usize..];
            transform_by_rows(matrix, morphed) * mesh.weights[0][vertex][lane]
        };
        transform_by_rows(&world_from_mesh, if info.skinned { (0..4).map(pull).sum() } else { morphed })
    });
    vertices.collect()
}

fn random_mesh(random: &mut fastrand::Rng, targets: usize) -> MeshData {
    let mut mesh = shapes::sphere(1.0, 6);
    for _ in 0..mesh.positions.len() {
        mesh.joints[0].push([0; 4].map(|_| random.u16(..5)));
        mesh.weights[0].push(Vec4::from([0; 4].map(|_| random.f32())));
    }
    for _ in 0..targets {
        let mut target = MorphTarget::default();
        target.positions = mesh.positions.iter().map(|_| random_vector(random, 0.5)).collect();
        mesh.morph_targets.push(target);
    }
    mesh
}

#[test]
fn bounds_hold_every_vertex_in_random_poses() {
    let ((mut scene, _, material), mut random) = (stage(), fastrand::Rng::with_seed(5));
    let mut figures = Vec::new();
    for round in 0..120 {
        let targets = random.usize(..7);
        let mesh = scene.add_mesh(random_mesh(&mut random, targets)).unwrap();
        let node = scene.spawn(mesh, material, random_transform(&mut random, 5.0)).unwrap();
        let joints: Vec<_> = (0..5).map(|_| scene.add_node("", Some(node), Transform::IDENTITY).unwrap()).collect();
        let mut skin =
            Skin::new(joints.clone(), (0..5).map(|_| random_transform(&mut random, 1.0).to_affine().into()).collect());
        skin.relative_to = random.bool().then_some(joints[0]);
        let object = scene.objects(node).unwrap().next().unwrap();
        if round % 3 > 0 {
            scene.set_skin(&[object], &skin).unwrap();
        }
        figures.push((node, object, joints, targets));
        if figures.len() > 6 {
            scene.remove_node(figures.swap_remove(random.usize(..6)).0).unwrap();
        }
        let (node, _, joints, targets) = &figures[random.usize(..figures.len())];
        if random.bool() {
            scene.set_transform(joints[random.usize(..5)], random_transform(&mut random, 2.0)).unwrap();
        }
        scene.set_morph_weights(*node, &(0..*targets).map(|_| random.f32() * 3.0 - 1.0).collect::<Vec<_>>()).unwrap();

        let early: Vec<_> = figures.iter().map(|figure| scene.world_bounds(figure.0).unwrap()).collect();
        flush(&mut scene);
        for ((_, object, ..), early) in figures.iter().zip(early) {
            let bounds = scene.object_bounds(object.index() as u32);
            assert!(bounds.min.abs_diff_eq(early.min, 1e-3) && bounds.max.abs_diff_eq(early.max, 1e-3));
            for (shaded, plain) in
                shade(&scene, object.index() as u32).into_iter().zip(scene.world_positions(*object).unwrap())
            {
                assert!(shaded.abs_diff_eq(plain, 1e-3) && bounds.expanded(1e-3).contains(shaded));
            }
        }
    }
    assert!(scene.deform_rows().len() < 12 * 17, "freed rows should be reused");
}

#[test]
fn a_swaying_figure_has_tight_bounds() {
    let mut scene = workloads::crowd(1);
    for _ in 0..20 {
        scene.advance(0.1);
        scene.update();
        let (exact, bounds) = (Aabb::from_points(shade(&scene, 0)), scene.object_bounds(0));
        assert!(bounds.expanded(1e-4).union(&exact) == bounds.expanded(1e-4));
        // A slice of radius 0.3 m, boxed and then tilted, sticks out by at most 0.3 / sqrt(2) m.
        assert!(exact.expanded(0.22).union(&bounds) == exact.expanded(0.22), "{bounds:?} round {exact:?}");
    }
    assert_eq!(scene.joints().map(|joint| usize::from(joint.parent_world.is_some())).sum::<usize>(), 23);
}

#[test]
fn only_a_relative_skin_follows_its_own_node() {
    let (mut scene, cube, material) = stage();
    let mut mesh = scene.mesh(cube).unwrap().clone();
    (mesh.joints[0], mesh.weights[0]) = (vec![[0; 4]; 24], vec![Vec4::X * 2.0; 24]);
    let mesh = scene.add_mesh(mesh).unwrap();
    let base = scene.add_node("", None, Transform::from_xyz(0.0, 0.0, 7.0)).unwrap();
    let joint = scene.add_node("", Some(base), Transform::from_xyz(0.0, 2.0, 0.0).with_scale(-Vec3::ONE)).unwrap();
    let node = scene.spawn(mesh, material, Transform::from_xyz(3.0, 0.0, 0.0)).unwrap();
    let object = scene.objects(node).unwrap().next().unwrap();
    assert_eq!(error_id(scene.set_skin(&[object], &Skin::default())), "invalid-data");
    let mut skin = Skin::new(vec![joint], vec![Mat4::IDENTITY]);
    for (relative_to, center) in [(None, [0.0, 2.0, 7.0]), (Some(base), [3.0, 2.0, 0.0])] {
        skin.relative_to = relative_to;
        scene.set_skin(&[object], &skin).unwrap();
        scene.update();
        assert_near(scene.bounds().center(), center);
        assert!(scene.object(object).unwrap().mirrored);
    }
    scene.remove_node(base).unwrap();
    scene.update();
    assert_near(Aabb::from_points(shade(&scene, 0)).center(), [3.0, 0.0, 0.0]);
}
