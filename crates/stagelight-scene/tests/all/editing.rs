//! Nodes, resources and misuse.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use stagelight_assets::{Light, MeshData, TextureData, Transform};
use stagelight_scene::render::CullQuery;
use stagelight_scene::{Material, NodeId, Scene, shapes};

use crate::{assert_near, cull, error_id, flush, random_transform, stage};

#[test]
fn a_scene_can_cross_threads() {
    fn shareable<T: Send + Sync>(_: &T) {}
    let (scene, mesh, _) = stage();
    shareable(&scene);
    assert_eq!(std::thread::spawn(move || scene.mesh(mesh).unwrap().positions.len()).join().unwrap(), 24);
}

#[test]
fn stale_foreign_and_forged_handles_are_refused() {
    let ((mut scene, mesh, material), (mut other, ..)) = (stage(), stage());
    assert_eq!(error_id(other.spawn(mesh, material, Transform::IDENTITY)), "stale-handle");
    assert_eq!(other.node_count(), 0);
    let old = scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
    scene.remove_node(old).unwrap();
    let new = scene.add_node("", None, Transform::IDENTITY).unwrap();
    assert_eq!((new.index(), NodeId::from_bits(new.to_bits())), (old.index(), new));
    for node in [old, NodeId::from_bits(0), NodeId::from_bits(1 << 32), NodeId::from_bits(mesh.to_bits())] {
        assert_eq!(error_id(scene.set_visible(node, false)), "stale-handle");
    }
}

#[test]
fn bad_values_are_refused_and_change_nothing() {
    let (mut scene, mesh, material) = stage();
    let parent = scene.spawn(mesh, material, Transform::from_xyz(1.0, 0.0, 0.0)).unwrap();
    let child = scene.add_node("", Some(parent), Transform::IDENTITY).unwrap();
    assert_eq!(error_id(scene.set_translation(parent, Vec3::NAN)), "not-finite");
    assert_eq!(error_id(scene.set_rotation(parent, Quat::from_vec4(Vec4::ZERO))), "invalid-data");
    assert_eq!(error_id(scene.set_tint(parent, Vec4::INFINITY)), "not-finite");
    assert_eq!(error_id(scene.set_parent(parent, Some(child))), "cycle");
    assert_eq!(error_id(scene.set_parent(parent, Some(parent))), "cycle");
    assert_eq!(error_id(scene.add_light(parent, Light::point(f32::NAN))), "not-finite");
    assert_eq!(error_id(scene.add_mesh(MeshData::new(vec![Vec3::ZERO], vec![0, 1, 2]))), "invalid-data");
    assert_eq!(error_id(scene.add_texture(TextureData::rgba8(2, 2, vec![0; 3]))), "invalid-data");
    assert_eq!(error_id(scene.add_render_texture(0, 4)), "invalid-data");
    assert_eq!(error_id(scene.edit_material(material, |edited| edited.link = Some(material))), "cycle");
    assert_near(scene.world_transform(child).unwrap().translation, Vec3::X);
}

#[test]
fn degenerate_objects_spoil_no_other() {
    let (mut scene, mesh, material) = stage();
    let empty = scene.add_mesh(MeshData::default()).unwrap();
    let huge = scene.add_node("", None, Transform::from_scale(Vec3::splat(1e30))).unwrap();
    for _ in 0..40 {
        scene.spawn(empty, material, Transform::IDENTITY).unwrap();
        scene.spawn(mesh, material, Transform::from_scale(Vec3::ZERO)).unwrap();
        let overflowing = scene.spawn(mesh, material, Transform::from_scale(Vec3::splat(1e30))).unwrap();
        scene.set_parent(overflowing, Some(huge)).unwrap();
    }
    scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
    scene.update();
    assert_eq!(cull(&scene, &CullQuery::default()).len(), 41);
    assert_near(scene.bounds().max, Vec3::splat(0.5));
}

#[test]
fn resources_in_use_stay() {
    let (mut scene, mesh, _) = stage();
    let texture = scene.add_render_texture(4, 4).unwrap();
    let material = scene.add_material(Material::pbr().texture("base_color_map", texture)).unwrap();
    let node = scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
    scene.attach(node, 7_u8, &[material]).unwrap();
    assert_eq!(scene.attachments::<u8>().map(|found| (found.node, *found.value)).collect::<Vec<_>>(), [(node, 7)]);
    for refusal in [scene.remove_mesh(mesh), scene.remove_material(material), scene.remove_texture(texture)] {
        assert_eq!(error_id(refusal), "in-use");
    }
    scene.remove_node(node).unwrap();
    assert_eq!((scene.attachments::<u8>().count(), scene.attachment_revision()), (0, 2));
    scene.remove_mesh(mesh).and(scene.remove_material(material)).and(scene.remove_texture(texture)).unwrap();
}

#[test]
fn world_transforms_and_visibility_match_a_plain_walk() {
    let (mut scene, mut random) = (Scene::default(), fastrand::Rng::with_seed(3));
    let mut hidden = std::collections::HashSet::new();
    for _ in 0..1500 {
        let nodes: Vec<_> = scene.nodes().collect();
        let (node, other) =
            (random.choice(&nodes).copied(), random.choice(&nodes).copied().filter(|_| random.u8(..4) > 0));
        match (random.u8(..12), node) {
            (0, Some(node)) => scene.remove_node(node).unwrap(),
            (1 | 2, Some(node)) => drop(scene.set_parent(node, other)),
            (3 | 4, Some(node)) => scene.set_transform(node, random_transform(&mut random, 2.0)).unwrap(),
            (5, Some(node)) => scene.set_visible(node, !hidden.insert(node) && hidden.remove(&node)).unwrap(),
            (6 | 7, _) => flush(&mut scene),
            _ => drop(scene.add_node("", other, random_transform(&mut random, 2.0)).unwrap()),
        }
        assert_eq!(scene.nodes().count(), scene.node_count());
        for node in scene.nodes() {
            let chain = || std::iter::successors(Some(node), |&node| scene.parent(node).unwrap());
            let world = chain().fold(Affine3A::IDENTITY, |below, up| scene.transform(up).unwrap().to_affine() * below);
            assert!(scene.world_transform(node).unwrap().abs_diff_eq(world, 2e-3));
            assert_eq!(scene.is_visible(node).unwrap(), chain().all(|up| !hidden.contains(&up)));
        }
    }
}

#[test]
fn a_very_deep_chain_needs_no_stack() {
    let mut scene = Scene::default();
    let top = scene.add_node("", None, Transform::IDENTITY).unwrap();
    let tip = (0..100_000).fold(top, |up, _| scene.add_node("", Some(up), Transform::from_xyz(1.0, 0.0, 0.0)).unwrap());
    scene.update();
    assert_near(scene.world_transform(tip).unwrap().translation, Vec3::X * 100_000.0);
    scene.remove_node(top).unwrap();
    assert_eq!(scene.node_count(), 0);
}

#[test]
fn shapes_are_wound_outwards_and_enclose_their_volume() {
    use std::f32::consts::PI;
    let shapes = [
        (shapes::cube(Vec3::new(1.0, 2.0, 3.0)), 6.0),
        (shapes::sphere(1.0, 64), 4.0 / 3.0 * PI),
        (shapes::cylinder(1.0, 2.0, 64), 2.0 * PI),
        (shapes::plane(Vec2::ONE), 0.0),
    ];
    for (mesh, expected) in shapes {
        mesh.validate().unwrap();
        let mut volume = 0.0;
        for triangle in mesh.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| index as usize)) {
            let ([a, b, c], [uv_a, uv_b, uv_c]) =
                (triangle.map(|i| mesh.positions[i]), triangle.map(|i| mesh.uvs[0][i]));
            assert!((b - a).cross(c - a).dot(mesh.normals[triangle[0]]) > 0.0, "{}", mesh.name);
            // With v running down, an unmirrored texture turns the other way from the triangle.
            assert!((uv_b - uv_a).perp_dot(uv_c - uv_a) < 0.0, "{}", mesh.name);
            volume += a.dot(b.cross(c)) / 6.0;
        }
        assert!((volume - expected).abs() <= expected * 0.01, "{} holds {volume}", mesh.name);
    }
}

#[test]
fn of_two_uniforms_with_one_name_the_later_is_read_and_set() {
    let (mut scene, mut twice) = (Scene::default(), Material::default());
    twice.uniforms = vec![("gain".into(), Vec4::X), ("gain".into(), Vec4::Y)];
    assert_eq!(twice.uniform_value("gain"), Some(Vec4::Y));
    let id = scene.add_material(twice).unwrap();
    scene.set_uniform(id, "gain", Vec4::Z).unwrap();
    assert_eq!(scene.material(id).unwrap().uniforms[1].1, Vec4::Z);
}
