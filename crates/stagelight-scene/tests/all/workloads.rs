//! The `props` and `crowd` benchmark scenes, made in memory.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, Vec4};
use stagelight_assets::{
    Channel, ChannelTarget, ClipData, Curve, Interpolation, MaterialData, ModelData, NodeData, PartData, Projection,
    Property, SkinData, Transform,
};
use stagelight_scene::render::CullQuery;
use stagelight_scene::{CameraView, Playback, Scene, shapes};

pub fn add_node(model: &mut ModelData, name: &str, parent: Option<usize>, transform: Transform) -> usize {
    let mut node = NodeData::default();
    (node.name, node.parent, node.transform) = (name.into(), parent, transform);
    model.nodes.push(node);
    model.nodes.len() - 1
}

pub fn part(mesh: usize, material: usize) -> PartData {
    PartData::new(mesh, material)
}

fn playing(mut model: ModelData, mut clip: ClipData) -> Scene {
    clip.duration = 2.0;
    model.clips.push(clip);
    let mut scene = Scene::default();
    let model = scene.add_model(model).unwrap();
    let root = scene.instantiate(model, None).unwrap();
    scene.play(root, scene.model_clips(model).unwrap()[0], Playback::looping()).unwrap();
    scene.update();
    scene.clear_changes();
    scene
}

fn key_times() -> Arc<[f32]> {
    (0..=30).map(|key| key as f32 / 15.0).collect()
}

/// `count` static props on a plain, and 200 that circle near the camera.
pub fn props(count: usize) -> Scene {
    let (mut model, mut clip, mut random) = (ModelData::default(), ClipData::default(), fastrand::Rng::with_seed(1));
    model.meshes = (0..16).map(|kind| shapes::cylinder(0.4, 0.8 + kind as f32 / 12.0, 8)).collect();
    model.materials = vec![MaterialData::default(); 8];
    let (half, times) = ((count as f32).sqrt() * 0.75, key_times());
    for index in 0..count + 200 {
        let spot = Vec3::new(random.f32() * 2.0 - 1.0, 0.0, random.f32() * 2.0 - 1.0);
        let transform =
            Transform::from_translation(spot * half).with_rotation(Quat::from_rotation_y(random.f32() * TAU));
        let node = add_node(&mut model, "", None, transform);
        model.nodes[node].parts.push(part(random.usize(..16), random.usize(..8)));
        if index >= count {
            let point = |time: &f32| (spot * 35.0 + Quat::from_rotation_y(time * TAU / 2.0) * Vec3::X * 3.0).to_array();
            let values: Vec<f32> = times.iter().flat_map(point).collect();
            clip.channels.push(Channel::new(ChannelTarget::Node(node), Property::Translation, clip.curves.len()));
            clip.curves.push(Curve::new(times.clone(), values, Interpolation::Linear));
        }
    }
    playing(model, clip)
}

/// What the `props` camera sees.
pub fn props_view() -> CullQuery {
    let placement = Transform::from_xyz(0.0, 42.0, 24.0).with_rotation(Quat::from_rotation_x(-52_f32.to_radians()));
    let projection = Projection::perspective(45_f32.to_radians(), 0.5, 120.0);
    CullQuery::new(CameraView::new(placement.to_affine(), &projection, 16.0 / 9.0).unwrap().frustum())
}

/// `count` swaying figures of 24 joints each, in one model with one clip of 32 curves.
pub fn crowd(count: usize) -> Scene {
    const JOINTS: usize = 24;
    const STEP: f32 = 2.0 / JOINTS as f32;
    let (mut model, mut clip, times) = (ModelData::default(), ClipData::default(), key_times());
    let mut mesh = shapes::sphere(1.0, 64);
    for position in &mut mesh.positions {
        *position = *position * Vec3::new(0.3, 1.0, 0.3) + Vec3::Y;
        let first = ((position.y / STEP) as u16).saturating_sub(1).min(JOINTS as u16 - 4);
        mesh.joints[0].push([0, 1, 2, 3].map(|joint| first + joint));
        mesh.weights[0].push(Vec4::splat(0.25));
    }
    (model.meshes, model.materials) = (vec![mesh], vec![MaterialData::default(); 8]);
    for phase in 0..32 {
        let key =
            |time: &f32| Quat::from_rotation_x(0.12 * (TAU * (time / 2.0 + phase as f32 / 32.0)).sin()).to_array();
        clip.curves.push(Curve::new(times.clone(), times.iter().flat_map(key).collect::<Vec<_>>(), Default::default()));
    }
    for figure in 0..count {
        let spot = Transform::from_xyz((figure % 20) as f32 * 1.6, 0.0, (figure / 20) as f32 * 1.6);
        let root = add_node(&mut model, "figure", None, spot.with_rotation(Quat::from_rotation_y(figure as f32)));
        let mut skin = SkinData::default();
        for joint in 0..JOINTS {
            let rise = if joint == 0 { 0.0 } else { STEP };
            let node = add_node(&mut model, "joint", Some(root + joint), Transform::from_xyz(0.0, rise, 0.0));
            clip.channels.push(Channel::new(ChannelTarget::Node(node), Property::Rotation, (figure * 7 + joint) % 32));
            skin.joints.push(Some(node));
            skin.inverse_binds.push(Mat4::from_translation(Vec3::NEG_Y * STEP * joint as f32));
        }
        let body = add_node(&mut model, "body", Some(root), Transform::IDENTITY);
        (model.nodes[body].parts, model.nodes[body].skin) = (vec![part(0, figure % 8)], Some(figure));
        model.skins.push(skin);
    }
    playing(model, clip)
}

/// A frame's work on the scene, short of culling.
pub fn step(scene: &mut Scene) {
    scene.clear_changes();
    scene.advance(1.0 / 60.0);
    scene.update();
}
