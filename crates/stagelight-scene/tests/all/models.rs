//! Instances, sharing and hot reload.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use stagelight_assets::{
    AlphaMode, Attachment, CameraData, Channel, ChannelTarget, ClipData, Curve, DistanceRange, Light, MaterialData,
    ModelData, Projection, Property, TextureData, TextureSlot, Transform,
};
use stagelight_scene::render::{CullQuery, LodView};
use stagelight_scene::{Playback, Scene, shapes};

use crate::cull;
use crate::workloads::{add_node, part};
use crate::{assert_near, error_id};

/// A chain of named nodes. The last holds one of everything, and a clip slides it `reach` metres in a second.
pub fn model(names: &[&str], reach: f32) -> ModelData {
    let mut model = ModelData::default();
    let tip = names.iter().fold(None, |up, name| Some(add_node(&mut model, name, up, Transform::IDENTITY))).unwrap();
    model.meshes.push(shapes::cube(Vec3::ONE));
    model.textures.push(TextureData::rgba8(1, 1, vec![reach as u8; 4]));
    model.textures[0].source = Some("paint.png".into());
    model.materials = vec![MaterialData::default(); 2];
    model.materials[0].source = Some("paint.material.xml".into());
    model.materials[0].uniforms.push(("reach".into(), Vec4::splat(reach)));
    model.materials[0].textures.push(("albedo".into(), TextureSlot::new(0)));
    model.materials[1].link = Some(0);
    model.variants.push("red".into());
    let node = &mut model.nodes[tip];
    node.parts.push(part(0, 0));
    node.parts[0].variants.push((0, 1));
    (node.light, node.light_material) = (Some(Light::point(reach)), Some(1));
    node.camera = Some(CameraData::new(Projection::perspective(1.0, 0.1, 10.0)));
    node.attachments.push(Attachment { value: Arc::new(reach), materials: vec![1] });
    let mut clip = ClipData::default();
    (clip.name, clip.duration) = ("slide".into(), 1.0);
    clip.curves.push(Curve::new([0.0, 1.0], [0.0, 0.0, 0.0, reach, 0.0, 0.0], Default::default()));
    clip.channels.push(Channel::new(ChannelTarget::Node(tip), Property::Translation, 0));
    model.clips.push(clip);
    model
}

fn resource_counts(scene: &Scene) -> [usize; 3] {
    [scene.meshes().count(), scene.materials().count(), scene.textures().count()]
}

#[test]
fn instances_share_resources_and_keep_their_own_playback_and_variant() {
    let mut scene = Scene::default();
    let id = scene.add_model(model(&["tip"], 4.0)).unwrap();
    let roots = [0.5, 1.0].map(|speed| {
        let root = scene.instantiate(id, None).unwrap();
        scene.play(root, scene.find_clip(id, "slide").unwrap(), Playback::once().speed(speed)).unwrap();
        root
    });
    scene.advance(0.5);
    assert_eq!(roots.map(|root| scene.world_bounds(root).unwrap().center().x), [1.0, 2.0]);
    assert_eq!(error_id(scene.set_variant(roots[1], Some("blue"))), "invalid-data");
    scene.set_variant(roots[1], Some("red")).unwrap();
    assert_eq!([0, 1].map(|object| scene.object_info(object).material), scene.model_materials(id).unwrap());
    assert_eq!((resource_counts(&scene), scene.lights().count(), scene.cameras().count()), ([1, 2, 1], 2, 2));
}

#[test]
fn files_are_shared_between_models_and_freed_with_the_last() {
    let mut scene = Scene::default();
    let [first, second] = [1.0, 2.0].map(|reach| scene.add_model(model(&["tip"], reach)).unwrap());
    assert_eq!(resource_counts(&scene), [2, 3, 1]);
    let root = scene.instantiate(first, None).unwrap();
    assert_eq!(error_id(scene.remove_model(first)), "in-use");
    scene.remove_node(root).and(scene.remove_model(first)).unwrap();
    assert_eq!(resource_counts(&scene), [1, 2, 1]);
    scene.remove_model(second).unwrap();
    assert_eq!(resource_counts(&scene), [0; 3]);
}

#[test]
fn a_reload_keeps_handles_placement_playback_and_what_the_host_attached() {
    let mut scene = Scene::default();
    let id = scene.add_model(model(&["gone", "tip"], 4.0)).unwrap();
    let root = scene.instantiate(id, None).unwrap();
    let [gone, tip] = ["gone", "tip"].map(|name| scene.find_node_under(root, name).unwrap());
    let hat = scene.add_node("hat", Some(gone), Transform::IDENTITY).unwrap();
    let (camera, paint) = (scene.cameras().next().unwrap().0, scene.model_materials(id).unwrap()[0]);
    scene.set_translation(root, Vec3::Y).and(scene.set_tint(root, Vec4::X)).unwrap();
    scene.play(root, scene.find_clip(id, "slide").unwrap(), Playback::once()).unwrap();
    scene.advance(0.5);
    scene.update();

    scene.reload_model(id, model(&["new", "newer", "tip"], 8.0)).unwrap();
    scene.update();
    assert_near(scene.world_transform(tip).unwrap().translation, [4.0, 1.0, 0.0]);
    assert_eq!(
        (scene.contains_node(gone), scene.parent(hat), scene.camera_node(camera)),
        (false, Ok(Some(root)), Ok(tip))
    );
    assert_eq!((scene.object_count(), scene.object_rows()[0].tint, resource_counts(&scene)), (1, Vec4::X, [1, 2, 1]));
    assert_eq!(scene.material(paint).unwrap().uniform_value("reach"), Some(Vec4::splat(8.0)));
    assert_eq!(scene.attachments::<f32>().map(|found| *found.value).collect::<Vec<_>>(), [8.0]);

    scene.reload_model(id, ModelData::default()).unwrap();
    scene.advance(0.1);
    scene.update();
    assert_eq!((scene.node_count(), resource_counts(&scene)), (2, [0; 3]));
}

#[test]
fn a_reload_keeps_the_hosts_distance_range_and_drops_one_that_the_file_no_longer_has() {
    let mut scene = Scene::default();
    let id = scene.add_model(model(&["tip"], 1.0)).unwrap();
    let root = scene.instantiate(id, None).unwrap();
    scene.set_distance_range(root, root, 0.0..5.0).unwrap();
    let mut seen_after_reload = |far: Option<f32>| {
        let mut data = model(&["tip"], 1.0);
        data.nodes[0].distance_range = far.map(|far| DistanceRange { origin: 0, near: 0.0, far });
        scene.reload_model(id, data).unwrap();
        scene.update();
        [4.0, 7.0, 12.0].map(|z| {
            cull(&scene, &CullQuery { lod: Some(LodView::new(Vec3::Z * z, 1.0, 0)), ..Default::default() }).len()
        })
    };
    assert_eq!([None, Some(10.0), None].map(&mut seen_after_reload), [[1, 0, 0], [1, 1, 0], [1, 1, 1]]);
}

#[test]
fn a_refused_model_leaves_no_trace() {
    let mut scene = Scene::default();
    let id = scene.add_model(model(&["tip"], 1.0)).unwrap();
    let faults: [fn(&mut ModelData); 5] = [
        |model| model.nodes[0].parent = Some(0),
        |model| model.nodes[0].parts[0].mesh = 9,
        |model| model.nodes[0].transform.scale = Vec3::NAN,
        |model| model.materials[1].link = Some(9),
        |model| model.clips[0].channels[0].target = ChannelTarget::Node(9),
    ];
    for fault in faults {
        let mut broken = model(&["tip"], 2.0);
        fault(&mut broken);
        assert_eq!(error_id(scene.add_model(broken.clone())), "invalid-data");
        assert_eq!(error_id(scene.reload_model(id, broken)), "invalid-data");
    }
    assert_eq!(resource_counts(&scene), [1, 2, 1]);
    assert_eq!(scene.textures().next().unwrap().1.levels[0], [1; 4]);
}

#[test]
fn a_models_materials_are_checked_as_the_hosts_are() {
    let (mut cut, mut stretched) = (model(&["a"], 1.0), model(&["a"], 1.0));
    cut.materials[0].alpha = AlphaMode::Mask(f32::NAN);
    stretched.materials[0].textures[0].1.transform.translation.x = f32::INFINITY;
    for faulty in [cut, stretched] {
        assert_eq!(error_id(Scene::default().add_model(faulty)), "invalid-data");
    }
}
