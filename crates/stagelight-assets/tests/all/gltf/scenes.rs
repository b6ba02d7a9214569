//! Nodes, skins, cameras, lights and animations.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use stagelight_assets::{ChannelTarget, Interpolation, LightKind, ModelData, Projection};

use super::{read, try_read};
use crate::samples::models::{Gltf, QUAD, everything};

fn names(model: &ModelData) -> Vec<&str> {
    model.nodes.iter().map(|node| node.name.as_str()).collect()
}

#[test]
fn something_is_shown_whichever_scenes_there_are() {
    let mut file = Gltf::quad();
    file.doc["nodes"] = json!([{"name": "a"}, {"name": "b", "children": [0]}, {"name": "c"}]);
    file.doc["scenes"] = json!([{}, {"nodes": [2]}, {"nodes": [1, 1]}]);
    assert_eq!(names(&read(&file)), ["c"]);
    file.doc["scene"] = 2.into();
    assert_eq!(names(&read(&file)), ["b", "a"]);
    file.doc["scenes"] = json!([]);
    assert_eq!(names(&read(&file)), ["b", "a", "c"]);
    file.doc["nodes"] = json!([]);
    assert_eq!(read(&file).nodes[0].parts.len(), 1);
}

#[test]
fn matrices_decompose_even_if_mirrored_or_flattened() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let scale = Vec3::from([(); 3].map(|()| random.choice([-2.0, 0.0, 0.001, 1.0, 30.0]).unwrap()));
        let rotation = Quat::from_scaled_axis([(); 3].map(|()| random.f32() * 4.0 - 2.0).into());
        let matrix = Mat4::from_scale_rotation_translation(scale, rotation, Vec3::new(1.0, 2.0, 3.0));
        let mut file = Gltf::quad();
        file.doc["nodes"][0]["matrix"] = json!(matrix.to_cols_array());
        let found = Mat4::from(read(&file).nodes[0].transform.to_affine());
        assert!(found.abs_diff_eq(matrix, 1e-4), "{scale}: {found} is not {matrix}");
    }
}

#[test]
fn a_very_deep_tree_is_read_without_recursion() {
    const DEPTH: usize = 50_000;
    let mut file = Gltf::quad();
    file.doc["nodes"] = (1..DEPTH).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]).collect();
    assert_eq!(read(&file).nodes[DEPTH - 1].parent, Some(DEPTH - 2));
}

#[test]
fn joints_outside_the_scene_come_with_their_ancestors_but_show_nothing() {
    let mut file = everything();
    file.doc["nodes"][0]["children"] = json!([]);
    file.doc["nodes"][3]["children"] = json!([1]);
    let model = read(&file);
    assert_eq!(
        (names(&model), &*model.skins[0].joints),
        (vec!["body", "copies", "hip", "knee"], &[Some(2), Some(3)][..])
    );
    assert_eq!(model.skins[0].inverse_binds[1], Mat4::from_translation(Vec3::X));
    assert!(model.nodes[1..].iter().all(|node| node.parts.is_empty() && node.light.is_none() && node.camera.is_none()));
}

#[test]
fn a_repeated_skin_is_stored_once_and_a_needless_one_dropped() {
    let mut file = everything();
    file.push("skins", file.doc["skins"][0].clone());
    file.doc["nodes"][3] = json!({"mesh": 0, "skin": 1});
    let model = read(&file);
    assert_eq!((model.skins.len(), model.nodes[0].skin, model.nodes[3].skin), (1, Some(0), Some(0)));
    file.primitive()["attributes"].as_object_mut().unwrap().remove("WEIGHTS_0");
    assert!(read(&file).nodes.iter().all(|node| node.skin.is_none()));
}

#[test]
fn instances_become_children() {
    let model = read(&everything());
    assert!(model.nodes[3].parts.is_empty());
    let found = model.nodes[4..].iter().map(|node| (node.parent, node.parts.len(), node.transform.translation));
    assert!(found.eq(QUAD.map(|place| (Some(3), 1, place.into()))));
}

#[test]
fn the_files_first_camera_comes_first() {
    let mut file = everything();
    let lens = json!({"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 1, "znear": 0, "zfar": 9}});
    file.doc["nodes"][0]["children"] = json!([3, 1]);
    file.doc["nodes"][3]["camera"] = file.push("cameras", lens).into();
    let model = read(&file);
    assert!(model.nodes.iter().filter_map(|node| Some(node.camera.as_ref()?.projection)).eq([
        Projection::Perspective { fov_y: 1.0, near: 0.5, far: f32::INFINITY },
        Projection::Orthographic { extents: [-2.0, 2.0, -1.0, 1.0], near: 0.0, far: 9.0 },
    ]));
}

#[test]
fn a_light_takes_gltfs_defaults() {
    let light = read(&everything()).nodes[2].light.clone().unwrap();
    assert_eq!(light.kind, LightKind::Spot { inner: 0.25, outer: std::f32::consts::FRAC_PI_4 });
    assert_eq!((light.color, light.intensity, light.range), (Vec3::ONE, 40.0, None));
}

#[test]
fn clips_share_their_keys_and_rotations_are_unit() {
    let model = read(&everything());
    let [walk, copy] = &*model.clips else { panic!("there are two clips") };
    assert_eq!((&*walk.name, walk.duration, model.nodes[2].transform.rotation), ("walk", 1.5, Quat::IDENTITY));
    assert_eq!(*walk.curves[0].values, [0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0, 0.0]);
    assert_eq!(walk.curves[1].interpolation, Interpolation::CubicSpline);
    assert!(Arc::ptr_eq(&walk.curves[0].values, &copy.curves[0].values));
    assert!(Arc::ptr_eq(&walk.curves[0].times, &copy.curves[1].times));
    let expected =
        [(1, 0), (2, 0), (4, 1), (5, 1), (6, 1), (7, 1)].map(|(node, curve)| (ChannelTarget::Node(node), curve));
    assert!(walk.channels.iter().map(|channel| (channel.target.clone(), channel.curve)).eq(expected));
}

#[test]
fn channels_that_cannot_play_are_dropped() {
    let mut file = everything();
    file.doc["animations"][0]["channels"][0]["target"] = json!({"path": "pointer"});
    file.doc["animations"][0]["samplers"][1]["interpolation"] = Value::Null;
    let (model, warnings) = try_read(&file.glb()).unwrap();
    assert!(warnings.has("broken-channel") && model.clips[0].channels.len() == 1);
}
