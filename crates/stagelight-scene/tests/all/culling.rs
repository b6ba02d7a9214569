//! The spatial index against brute force, batches, and levels of detail.

use glam::Vec3;
use stagelight_assets::{Projection, Transform};
use stagelight_scene::render::{CullQuery, LodView, Motion, Visible};
use stagelight_scene::{Aabb, CameraView, LodLevel, Material, Scene, shapes};

use crate::{cull, flush, random_transform, random_vector, stage, workloads};

fn brute_force(scene: &Scene, query: &CullQuery) -> Vec<Visible> {
    let found = scene.object_indices().filter_map(|object| {
        let (info, bounds) = (scene.object_info(object), scene.object_bounds(object));
        let wanted = info.visible
            && info.layers & query.layers != 0
            && (info.casts_shadows || !query.casters_only)
            && query.motion != if info.moving { Motion::StaticOnly } else { Motion::MovingOnly }
            && query.planes.intersects_aabb(&bounds)
            && query.sphere.is_none_or(|(center, radius)| bounds.intersects_sphere(center, radius));
        wanted.then_some(Visible { object, batch: info.batch })
    });
    found.collect()
}

fn random_query(random: &mut fastrand::Rng) -> CullQuery {
    let lens = Projection::perspective(0.5 + random.f32() * 2.0, 0.1, if random.bool() { 80.0 } else { f32::INFINITY });
    let view = CameraView::new(random_transform(random, 40.0).to_affine(), &lens, 1.5).unwrap();
    CullQuery {
        planes: if random.u8(..4) > 0 { view.frustum() } else { Default::default() },
        sphere: random.bool().then(|| (random_vector(random, 30.0), random.f32() * 60.0)),
        layers: random.u32(1..4),
        casters_only: random.bool(),
        motion: [Motion::All, Motion::All, Motion::StaticOnly, Motion::MovingOnly][random.usize(..4)],
        ..CullQuery::default()
    }
}

fn sorted(mut found: Vec<Visible>) -> Vec<Visible> {
    found.sort();
    found
}

/// Checks every query after every burst of edits, and returns all that they found.
fn churn(seed: u64) -> Vec<Visible> {
    let ((mut scene, mesh, material), mut random) = (stage(), fastrand::Rng::with_seed(seed));
    let materials = [material, scene.add_material(Material::pbr()).unwrap()];
    let (mut nodes, mut history) = (Vec::new(), Vec::new());
    for round in 0..90 {
        // The world grows, then churns, then empties.
        let (adds, removes) = [(random.usize(..150), 0), (random.usize(..30), 15), (0, 90)][round / 30];
        nodes.extend((0..adds).map(|_| scene.spawn(mesh, material, random_transform(&mut random, 50.0)).unwrap()));
        for _ in 0..removes.min(nodes.len()) {
            scene.remove_node(nodes.swap_remove(random.usize(..nodes.len()))).unwrap();
        }
        for _ in 0..nodes.len().min(10) {
            let node = nodes[random.usize(..nodes.len())];
            match random.u8(..6) {
                0 => scene.set_transform(node, random_transform(&mut random, 50.0)),
                1 => scene.set_visible(node, random.bool()),
                2 => scene.set_layers(node, random.u32(..4)),
                3 => scene.set_casts_shadows(node, random.bool()),
                4 => scene.set_material(node, materials[random.usize(..2)]),
                _ => scene.settle(node),
            }
            .unwrap();
        }
        flush(&mut scene);
        for query in (0..4).map(|_| random_query(&mut random)) {
            let (found, mut expected) = (cull(&scene, &query), brute_force(&scene, &query));
            history.extend(&found);
            assert_eq!(sorted(found), expected);
            let (mut kept, is_high) = (Vec::new(), |bounds: &Aabb| bounds.max.y > 0.0);
            scene.cull_with(&query, is_high, &mut kept);
            expected.retain(|visible| is_high(&scene.object_bounds(visible.object)));
            assert_eq!(sorted(kept), expected);
        }
        let shown = scene.object_indices().filter(|&object| scene.object_info(object).visible);
        assert_eq!(scene.bounds(), shown.fold(Aabb::EMPTY, |all, object| all.union(&scene.object_bounds(object))));
        assert_eq!(scene.batch_sizes().iter().sum::<u32>() as usize, nodes.len());
        for info in scene.object_indices().map(|object| scene.object_info(object)) {
            let (batch, scale) =
                (scene.batches()[info.batch as usize].unwrap(), scene.transform(info.node).unwrap().scale);
            assert_eq!((batch.material, batch.mirrored), (info.material, scale.element_product() < 0.0));
        }
    }
    history
}

#[test]
fn queries_match_brute_force_through_random_edits_and_repeat_exactly() {
    let history = churn(1);
    assert!(history.len() > 10_000);
    assert!(history == churn(1));
    churn(2);
}

#[test]
fn a_query_visits_what_it_sees_and_not_the_world() {
    let tested = [5_000, 40_000].map(|count| {
        let (scene, query, mut boxes) = (workloads::props(count), workloads::props_view(), 0);
        assert_eq!(sorted(cull(&scene, &query)), brute_force(&scene, &query));
        let count_box = |_: &Aabb| {
            boxes += 1;
            true
        };
        scene.cull_with(&query, count_box, &mut Vec::new());
        boxes
    });
    assert!(tested[1] < tested[0] * 3 / 2, "{tested:?}");
}

#[test]
fn screen_size_levels_switch_late_and_for_each_camera_apart() {
    let (mut scene, fine, material) = stage();
    let coarse = scene.add_mesh(shapes::sphere(0.5, 4)).unwrap();
    let node = scene.spawn(fine, material, Transform::IDENTITY).unwrap();
    let object = scene.objects(node).unwrap().next().unwrap();
    // With a projection scale of 1, the cube's bounding sphere has this size from 10 m.
    scene.set_lod_levels(object, &[LodLevel::new(coarse, material, 0.75_f32.sqrt() / 10.0)]).unwrap();
    scene.update();
    let mesh_from = |distance: f32, key: u32| {
        let query = CullQuery { lod: Some(LodView::new(Vec3::Z * distance, 1.0, key)), ..CullQuery::default() };
        scene.batches()[cull(&scene, &query)[0].batch as usize].unwrap().mesh
    };
    assert_eq!([9.9, 10.5, 11.5, 9.5, 9.0].map(|distance| mesh_from(distance, 0)), [fine, fine, coarse, coarse, fine]);
    assert_eq!([mesh_from(10.5, 1), mesh_from(10.5, 0)], [coarse, fine]);
    assert!(scene.remove_mesh(coarse).is_err());
    scene.set_lod_levels(object, &[]).unwrap();
    scene.remove_mesh(coarse).unwrap();
    assert_eq!(scene.batches().iter().flatten().count(), 1);
}

#[test]
fn a_distance_range_includes_near_and_excludes_far() {
    let (mut scene, mesh, material) = stage();
    let origin = scene.add_node("", None, Transform::from_xyz(0.0, 0.0, 1.0)).unwrap();
    for _ in 0..100 {
        let node = scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
        scene.set_distance_range(node, origin, 2.0..5.0).unwrap();
    }
    scene.update();
    let seen_from =
        |z: f32| cull(&scene, &CullQuery { lod: Some(LodView::new(Vec3::Z * z, 1.0, 0)), ..Default::default() }).len();
    assert_eq!([2.9, 3.0, 5.9, 6.0].map(seen_from), [0, 100, 100, 0]);
}
