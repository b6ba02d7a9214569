//! The sweep and the tree of movers find what visiting each object does.

use glam::Vec3;
use stagelight_assets::{Light, Transform};
use stagelight_scene::render::{CullQuery, Motion};
use stagelight_scene::{Aabb, NodeId, Scene};

use crate::{cull, flush, random_transform, random_vector, stage};

/// Ten roots with 500 cubes under each.
fn world(lights: usize) -> (Scene, Vec<NodeId>) {
    let ((mut scene, mesh, material), mut random) = (stage(), fastrand::Rng::with_seed(1));
    let roots: Vec<_> = (0..10).map(|_| scene.add_node("", None, Transform::IDENTITY).unwrap()).collect();
    for index in 0..5000 {
        let node = scene.add_node("", Some(roots[index % 10]), random_transform(&mut random, 50.0)).unwrap();
        scene.add_object(node, mesh, material).unwrap();
    }
    for _ in 0..lights {
        scene.spawn_light(Light::point(1.0), Transform::IDENTITY).unwrap();
    }
    flush(&mut scene);
    (scene, roots)
}

#[test]
fn moving_everything_in_one_update_is_the_same_as_a_little_in_each() {
    let ((mut swept, roots), (mut visited, own_roots)) = (world(10), world(0));
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..20 {
        for (root, own) in roots.iter().zip(&own_roots) {
            // Some are mirrored, and some far from the origin.
            let transform = random_transform(&mut random, if round % 5 == 4 { 5000.0 } else { 20.0 });
            swept.set_transform(*root, transform).unwrap();
            visited.set_transform(*own, transform).unwrap();
            flush(&mut visited);
        }
        swept.update();
        assert_eq!(swept.changes().object_rows.len(), 5000);
        swept.clear_changes();
        assert!(swept.object_rows() == visited.object_rows() && swept.bounds() == visited.bounds());
        let query = CullQuery::sphere(random_vector(&mut random, 30.0), 25.0);
        let [ours, theirs] = [&swept, &visited].map(|scene| {
            let mut found: Vec<_> =
                cull(scene, &query).iter().map(|it| (it.object, scene.object_info(it.object).mirrored)).collect();
            found.sort_unstable();
            found
        });
        assert!(ours == theirs && (round % 5 == 4 || !ours.is_empty()));
    }
}

#[test]
fn bounds_without_some_objects_are_those_of_the_rest() {
    let (mut scene, roots) = world(10);
    scene.set_translation(roots[3], Vec3::X * 80.0).unwrap();
    flush(&mut scene);
    for motion in [Motion::All, Motion::StaticOnly, Motion::MovingOnly] {
        let found = cull(&scene, &CullQuery { motion, ..CullQuery::default() });
        let rest = found.iter().filter(|it| it.object % 3 != 0).map(|it| scene.object_bounds(it.object));
        assert_eq!(
            scene.bounds_without(motion, |object| object % 3 == 0),
            rest.fold(Aabb::EMPTY, |all, it| all.union(&it))
        );
    }
}
