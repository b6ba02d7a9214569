//! Root motion, blend spaces, additive layers, events, and clips from other models.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use stagelight_assets::Property::{Rotation, Scale, Translation};
use stagelight_assets::{Channel, ChannelTarget, ClipData, Curve, Interpolation, ModelData, Property, Transform};
use stagelight_scene::{BlendSpace, ClipId, NodeId, Playback, Scene};

use crate::workloads::add_node;
use crate::{assert_near, error_id};

pub struct Rig {
    pub scene: Scene,
    pub root: NodeId,
    pub hip: NodeId,
}

impl Rig {
    /// A hip under an armature that has this placement.
    pub fn new(armature: Transform) -> Self {
        let mut scene = Scene::default();
        let root = scene.add_node("", None, Transform::IDENTITY).unwrap();
        let armature = scene.add_node("armature", Some(root), armature).unwrap();
        let hip = scene.add_node("hip", Some(armature), Transform::IDENTITY).unwrap();
        Self { scene, root, hip }
    }

    /// Each property's keys are evenly spread.
    fn clip(&mut self, seconds: f32, curves: &[(Property, &[f32])]) -> ClipId {
        let mut clip = ClipData::default();
        for &(property, values) in curves {
            let keys = values.len() / if property == Rotation { 4 } else { 3 };
            let times: Vec<f32> = (0..keys).map(|key| seconds * key as f32 / (keys - 1).max(1) as f32).collect();
            clip.channels.push(Channel::new(ChannelTarget::Named("hip".into()), property, clip.curves.len()));
            clip.curves.push(Curve::new(times, values, Interpolation::Linear));
        }
        self.scene.add_clip(clip).unwrap()
    }

    pub fn slide(&mut self, seconds: f32, to: [f32; 3]) -> ClipId {
        self.clip(seconds, &[(Translation, &[[0.0; 3], to].concat())])
    }

    fn hip(&self) -> Vec3 {
        self.scene.world_transform(self.hip).unwrap().translation.into()
    }

    fn step(&mut self, seconds: f64) -> Vec3 {
        self.scene.advance(seconds);
        self.scene.take_root_motion(self.root).unwrap().translation
    }

    fn events(&mut self, seconds: f64) -> String {
        self.scene.advance(seconds);
        self.scene.animation_events().iter().map(|event| &*event.name).collect()
    }
}

#[test]
fn root_motion_takes_the_travel_across_loops_and_leaves_the_bounce() {
    // As Blender and Mixamo export it: in centimetres, with +Z up.
    let armature =
        Transform { rotation: Quat::from_rotation_x(-FRAC_PI_2), scale: Vec3::splat(0.01), ..Transform::IDENTITY };
    let mut rig = Rig::new(armature);
    let walk = rig.clip(1.0, &[(Translation, &[10.0, 0.0, 90.0, 10.0, -100.0, 100.0, 10.0, -200.0, 90.0])]);
    rig.scene.play(rig.root, walk, Playback::looping().root_motion(rig.hip)).unwrap();
    assert_near(rig.step(0.5), Vec3::Z);
    assert_near(rig.hip(), [0.1, 1.0, 0.0]);
    assert_near(rig.step(3.75), Vec3::Z * 7.5);
    rig.scene.seek(rig.root, 0, 0.9).and(rig.scene.set_speed(rig.root, 0, -2.0)).unwrap();
    assert_near(rig.step(1.0), Vec3::Z * -4.0);
    rig.scene.play(rig.root, walk, Playback::once().root_motion(rig.hip)).unwrap();
    assert_near(rig.step(5.0), Vec3::Z * 2.0);
    assert_eq!(error_id(rig.scene.play(rig.hip, walk, Playback::once().root_motion(rig.root))), "invalid-data");
}

#[test]
fn four_quarter_turns_of_root_motion_walk_a_square() {
    let mut rig = Rig::new(Transform::IDENTITY);
    let turn = [Quat::IDENTITY, Quat::from_rotation_y(FRAC_PI_2)].map(|turn| turn.to_array()).concat();
    let corner = rig.clip(1.0, &[(Translation, &[0.0, 1.0, 0.0, 0.0, 1.0, 2.0]), (Rotation, &turn)]);
    rig.scene.play(rig.root, corner, Playback::looping().root_motion_with_turns(rig.hip)).unwrap();
    rig.scene.set_scale(rig.root, Vec3::splat(2.0)).unwrap();
    for [x, z] in [[0.0, 4.0], [4.0, 4.0], [4.0, 0.0], [0.0, 0.0]] {
        for seconds in [0.25, 0.375, 0.375] {
            rig.scene.advance(seconds);
            rig.scene.apply_root_motion(rig.root).unwrap();
            assert!(rig.scene.transform(rig.hip).unwrap().rotation.abs_diff_eq(Quat::IDENTITY, 1e-5));
        }
        assert_near(rig.hip(), [x, 2.0, z]);
    }
}

#[test]
fn root_motion_fades_with_its_clip() {
    let mut rig = Rig::new(Transform::IDENTITY);
    let [walk, idle] = [2.0, 0.0].map(|far| rig.slide(1.0, [far, 0.0, 0.0]));
    rig.scene.play(rig.root, walk, Playback::looping().root_motion(rig.hip)).unwrap();
    rig.scene.cross_fade(rig.root, idle, 1.0).unwrap();
    // From 2 m/s evenly down to nothing.
    assert_near((0..12).map(|_| rig.step(0.125)).sum::<Vec3>(), Vec3::X);
}

#[test]
fn clips_of_a_blend_space_keep_in_step() {
    let mut rig = Rig::new(Transform::IDENTITY);
    let (walk, run) = (rig.slide(2.0, [1.0, 0.0, 0.0]), rig.slide(1.0, [0.0, 0.0, 1.0]));
    let space = BlendSpace::line([(1.0, walk), (5.0, run)]);
    rig.scene.play_blend_space(rig.root, &space, Playback::looping()).unwrap();
    rig.scene.advance(0.5);
    assert_near(rig.hip(), [0.25, 0.0, 0.0]);
    // Three quarters of the walk and one of the run make a cycle of 1.75 s.
    rig.scene.set_blend_position(rig.root, 0, 2.0, 0.0).unwrap();
    assert_near(rig.hip(), Vec3::new(0.75, 0.0, 0.25) * 0.25);
    rig.scene.advance(0.875);
    assert_near(rig.hip(), Vec3::new(0.75, 0.0, 0.25) * 0.75);
    rig.scene.set_blend_position(rig.root, 0, 9.0, 0.0).unwrap();
    let state = rig.scene.animation_state(rig.root, 0).unwrap().unwrap();
    assert_eq!((state.clip, state.time), (run, 0.75));

    // The walk's footfall is a quarter of the way in, and the run's three quarters.
    rig.scene.add_clip_event(walk, 0.5, "left").and(rig.scene.add_clip_event(run, 0.75, "left")).unwrap();
    let space = space.at(3.0, 0.0).sync_on("left");
    rig.scene.play_blend_space(rig.root, &space, Playback::looping().time(0.5)).unwrap();
    assert_near(rig.hip(), [0.125, 0.0, 0.375]);
    rig.scene.play_blend_space(rig.root, &space, Playback::looping().root_motion(rig.hip)).unwrap();
    assert_near(rig.step(1.5), [0.5, 0.0, 0.5]);
}

#[test]
fn a_plane_mixes_the_clips_round_a_position() {
    let mut rig = Rig::new(Transform::IDENTITY);
    let points = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
    let space = BlendSpace::plane(points.map(|[x, y]| ([x, y], rig.clip(0.0, &[(Translation, &[x, 0.0, y])]))));
    rig.scene.play_blend_space(rig.root, &space, Playback::looping()).unwrap();
    // At (0.5, 0.5) the middle and its two neighbours each have a band of one half.
    let third = 1.0 / 3.0;
    for ([x, y], [to_x, to_z]) in [
        ([0.0, -1.0], [0.0, -1.0]),
        ([0.25, 0.0], [0.25, 0.0]),
        ([0.5, 0.5], [third, third]),
        ([-7.0, 0.0], [-1.0, 0.0]),
    ] {
        rig.scene.set_blend_position(rig.root, 0, x, y).unwrap();
        assert_near(rig.hip(), [to_x, 0.0, to_z]);
    }
}

#[test]
fn a_bad_blend_space_is_refused() {
    let mut rig = Rig::new(Transform::IDENTITY);
    let clip = rig.slide(1.0, [1.0; 3]);
    for (space, id) in [
        (BlendSpace::default(), "invalid-data"),
        (BlendSpace::line([(1.0, clip), (1.0, clip)]), "invalid-data"),
        (BlendSpace::line((0..65).map(|x| (x as f32, clip))), "invalid-data"),
        (BlendSpace::line([(1.0, clip)]).sync_on("left"), "invalid-data"),
        (BlendSpace::line([(f32::NAN, clip)]), "not-finite"),
        (BlendSpace::line([(0.0, ClipId::from_bits(0))]), "stale-handle"),
    ] {
        assert_eq!(error_id(rig.scene.play_blend_space(rig.root, &space, Playback::looping())), id);
    }
    rig.scene.play(rig.root, clip, Playback::looping()).unwrap();
    assert_eq!(error_id(rig.scene.set_blend_position(rig.root, 0, 1.0, 0.0)), "invalid-data");
}

#[test]
fn an_additive_layer_adds_its_difference_from_a_reference() {
    let mut rig = Rig::new(Transform::IDENTITY);
    let (turned, nod) = (Quat::from_rotation_y(FRAC_PI_2), [0.25, 0.75].map(|share| Quat::from_rotation_x(PI * share)));
    let base = rig.clip(0.0, &[(Translation, &[5.0, 0.0, 0.0]), (Rotation, &turned.to_array()), (Scale, &[2.0; 3])]);
    let rotations = nod.map(|turn| turn.to_array()).concat();
    let curves = [
        (Translation, &[0.0, 1.0, 0.0, 0.0, 3.0, 0.0][..]),
        (Rotation, &rotations),
        (Scale, &[2.0, 2.0, 2.0, 6.0, 6.0, 6.0]),
    ];
    let extra = rig.clip(1.0, &curves);
    rig.scene.play(rig.root, base, Playback::looping()).unwrap();
    rig.scene.play(rig.root, extra, Playback::once().layer(1).weight(0.5).additive()).unwrap();
    rig.scene.advance(1.0);
    let hip = rig.scene.transform(rig.hip).unwrap();
    assert_near(hip.translation, [5.0, 1.0, 0.0]);
    assert_near(hip.scale, [4.0; 3]);
    assert!(hip.rotation.abs_diff_eq(turned * Quat::from_rotation_x(PI / 4.0), 1e-5));
    let level = rig.clip(0.0, &[(Translation, &[0.0, -1.0, 0.0])]);
    rig.scene.play(rig.root, extra, Playback::once().layer(1).additive_to(level)).unwrap();
    assert_near(rig.hip(), [5.0, 2.0, 0.0]);
}

#[test]
fn each_event_is_reported_once_by_the_step_that_passes_it() {
    let mut rig = Rig::new(Transform::IDENTITY);
    let clip = rig.slide(1.0, [1.0; 3]);
    for (time, name) in [(1.0, "c"), (0.0, "a"), (0.5, "b")] {
        rig.scene.add_clip_event(clip, time, name).unwrap();
    }
    rig.scene.play(rig.root, clip, Playback::looping()).unwrap();
    assert_eq!([0.25, 0.25, 0.0, 0.25, 2.0].map(|seconds| rig.events(seconds)), ["a", "b", "", "", "cabcab"]);
    rig.scene.set_speed(rig.root, 0, -1.0).unwrap();
    assert_eq!(rig.events(1.0), "bac");
    assert!(rig.events(1e9).len() <= 51);
    rig.scene.play(rig.root, clip, Playback::once()).unwrap();
    assert_eq!([5.0, 5.0].map(|seconds| rig.events(seconds)), ["abc", ""]);
    assert_eq!(error_id(rig.scene.add_clip_event(clip, 1.5, "late")), "invalid-data");
}

#[test]
fn a_models_clip_plays_on_another_with_the_same_names() {
    let model = |names: &[&str]| {
        let mut model = ModelData::default();
        names.iter().for_each(|name| _ = add_node(&mut model, name, None, Transform::IDENTITY));
        model
    };
    let (mut scene, mut library) = (Scene::default(), model(&["hip", "tail"]));
    library.clips.push(ClipData::default());
    library.clips[0].curves.push(Curve::new([0.0, 1.0], [0.0, 0.0, 0.0, 4.0, 0.0, 0.0], Interpolation::Linear));
    library.clips[0].channels = [0, 1].map(|node| Channel::new(ChannelTarget::Node(node), Translation, 0)).into();
    let library = scene.add_model(library).unwrap();
    let clip = scene.model_clips(library).unwrap()[0];
    let [fox, ape, cart] = [&["tail", "ear", "hip"][..], &["hip"], &["wheel"]].map(|names| {
        let model = scene.add_model(model(names)).unwrap();
        scene.instantiate(model, None).unwrap()
    });
    let playback = Playback::once().time(0.5);
    scene.play(fox, clip, playback).unwrap();
    let places: Vec<_> =
        scene.children(fox).unwrap().map(|node| scene.transform(node).unwrap().translation.x).collect();
    assert_eq!(places, [2.0, 0.0, 2.0]);
    assert!(scene.play(ape, clip, playback).unwrap_err().to_string().contains("tail"));
    scene.play(ape, clip, playback.partial()).unwrap();
    assert_eq!(error_id(scene.play(cart, clip, playback.partial())), "invalid-data");
    assert_eq!(error_id(scene.remove_model(library)), "in-use");
}
