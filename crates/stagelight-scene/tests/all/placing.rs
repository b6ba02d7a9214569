//! Instances that come over several updates.

use glam::{Vec3, Vec4};
use stagelight_assets::{MaterialData, ModelData, NodeData, PartData, Transform};
use stagelight_scene::{ModelId, Scene, shapes};

use crate::flush;

const NODES: usize = 3000;

/// A row of cubes along x, a metre apart.
fn row() -> ModelData {
    let mut model = ModelData::default();
    (model.meshes, model.materials) = (vec![shapes::cube(Vec3::ONE)], vec![MaterialData::default()]);
    model.nodes.extend((0..NODES).map(|index| {
        let mut node = NodeData::default();
        (node.name, node.transform) = (index.to_string(), Transform::from_xyz(index as f32, 0.0, 0.0));
        node.parts.push(PartData::new(0, 0));
        node
    }));
    model
}

/// Returns the most objects that one update added.
fn place(scene: &mut Scene, model: ModelId) -> usize {
    let mut most = 0;
    while scene.is_placing(model) {
        let before = scene.object_count();
        flush(scene);
        most = most.max(scene.object_count() - before);
    }
    most
}

#[test]
fn an_instance_comes_a_part_at_a_time_with_what_was_set_on_its_root() {
    let mut scene = Scene::default();
    let model = scene.add_model(row()).unwrap();
    let root = scene.instantiate_gradually(model, None).unwrap();
    scene.set_translation(root, Vec3::Y).unwrap();
    scene.set_tint(root, Vec4::X).unwrap();
    assert!((100..1000).contains(&place(&mut scene, model)));
    assert_eq!((scene.object_count(), scene.instance_nodes(root).unwrap().len()), (NODES, NODES));
    assert_eq!(scene.bounds().max, Vec3::new(NODES as f32 - 0.5, 1.5, 0.5));
    assert!(scene.object_rows().iter().all(|row| row.tint == Vec4::X));
}

#[test]
fn one_that_is_half_placed_can_be_removed_and_its_model_reloaded() {
    let mut scene = Scene::default();
    let model = scene.add_model(row()).unwrap();
    let roots = [(); 2].map(|()| scene.instantiate_gradually(model, None).unwrap());
    while scene.object_count() == 0 {
        flush(&mut scene);
    }
    scene.remove_node(roots[0]).unwrap();
    flush(&mut scene);
    let mut shorter = row();
    shorter.nodes.truncate(10);
    scene.reload_model(model, shorter).unwrap();
    assert_eq!((scene.is_placing(model), scene.object_count(), scene.node_count()), (false, 10, 11));
}
