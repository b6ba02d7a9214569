//! Interpolation, playback, blending and overrides.

use glam::{Affine3A, Quat, Vec3};
use stagelight_assets::Interpolation::{CubicSpline, Linear, Step};
use stagelight_assets::Property::{MorphWeights, Rotation, Translation};
use stagelight_assets::{Channel, ChannelTarget, ClipData, Curve, Interpolation, MorphTarget, Property, Transform};
use stagelight_scene::{ClipId, NodeId, Playback, Scene};

use crate::{assert_near, error_id, flush, random_vector, stage, workloads};

/// A clip that drives the nodes called "hip" and "hand".
fn clip(property: Property, interpolation: Interpolation, times: &[f32], values: &[f32]) -> ClipData {
    let mut clip = ClipData::default();
    clip.curves.push(Curve::new(times, values, interpolation));
    clip.channels.extend(["hip", "hand"].map(|name| Channel::new(ChannelTarget::Named(name.into()), property, 0)));
    clip
}

struct Rig {
    scene: Scene,
    root: NodeId,
    hip: NodeId,
    hand: NodeId,
}

impl Rig {
    fn new() -> Self {
        let mut scene = Scene::default();
        let root = scene.add_node("", None, Transform::IDENTITY).unwrap();
        let hip = scene.add_node("hip", Some(root), Transform::IDENTITY).unwrap();
        let hand = scene.add_node("hand", Some(hip), Transform::IDENTITY).unwrap();
        Self { scene, root, hip, hand }
    }

    fn play(&mut self, clip: ClipData, playback: Playback) -> ClipId {
        let clip = self.scene.add_clip(clip).unwrap();
        self.scene.play(self.root, clip, playback).unwrap();
        clip
    }

    fn hold(&mut self, x: f32, playback: Playback) -> ClipId {
        self.play(clip(Translation, Step, &[1.0], &[x, 0.0, 0.0]), playback)
    }

    fn hip_at(&mut self, time: f64) -> Transform {
        self.scene.set_time(time);
        self.scene.transform(self.hip).unwrap()
    }

    fn xs_at(&mut self, time: f64) -> [f32; 2] {
        [self.hip_at(time).translation.x, self.scene.transform(self.hand).unwrap().translation.x]
    }
}

fn slide(interpolation: Interpolation) -> ClipData {
    clip(
        Translation,
        interpolation,
        &[1.0, 2.0, 2.0, 4.0],
        &[1.0, 0.0, 0.0, 3.0, 0.0, 0.0, 5.0, 0.0, 0.0, 9.0, 0.0, 0.0],
    )
}

#[test]
fn step_and_linear_keys_clamp_loop_and_hold() {
    let times = [0.0, 1.5, 2.0, 3.0, 5.5, 1.25];
    let cases = [
        (Step, Playback::once(), [1.0, 1.0, 5.0, 5.0, 9.0, 1.0]),
        (Linear, Playback::once(), [1.0, 2.0, 5.0, 7.0, 9.0, 1.5]),
        (Linear, Playback::looping(), [1.0, 2.0, 5.0, 7.0, 2.0, 1.5]),
        (Linear, Playback::looping().speed(-1.0), [1.0, 6.0, 5.0, 1.0, 6.0, 6.5]),
    ];
    for (interpolation, playback, expected) in cases {
        let mut rig = Rig::new();
        rig.play(slide(interpolation), playback);
        assert_eq!(times.map(|time| rig.hip_at(time).translation.x), expected);
    }
}

#[test]
fn cubic_tangents_scale_with_the_span_and_rotations_stay_unit() {
    let mut rig = Rig::new();
    let keys = [9.0, 1.0, 3.0, -2.0, 5.0, 9.0].map(|x| [x, 0.0, 0.0]);
    rig.play(clip(Translation, CubicSpline, &[0.0, 2.0], keys.as_flattened()), Playback::once());
    // glTF's four basis functions at a quarter of the way: 27/32, 9/64, 5/32 and -3/64.
    let expected = 27.0 / 32.0 + 9.0 / 64.0 * 2.0 * 3.0 + 5.0 / 32.0 * 5.0 + 3.0 / 64.0 * 2.0 * 2.0;
    assert_eq!([0.5, 2.0].map(|time| rig.hip_at(time).translation.x), [expected, 5.0]);

    let mut rig = Rig::new();
    let keys =
        [[0.0; 4], Quat::IDENTITY.to_array(), [0.0; 4], [0.0; 4], Quat::from_rotation_y(2.0).to_array(), [0.0; 4]];
    rig.play(clip(Rotation, CubicSpline, &[0.0, 2.0], keys.as_flattened()), Playback::once());
    assert!(rig.hip_at(1.0).rotation.abs_diff_eq(Quat::from_rotation_y(1.0), 1e-6));
}

#[test]
fn rotations_turn_evenly_along_the_shorter_arc() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..500 {
        let (from, axis) =
            (Quat::from_scaled_axis(random_vector(&mut random, 3.0)), random_vector(&mut random, 1.0).normalize());
        let (angle, fraction) = (random.f32().powi(2) * 3.1, random.f32());
        let to = from * Quat::from_axis_angle(axis, angle) * if random.bool() { 1.0 } else { -2.0 };
        let mut rig = Rig::new();
        rig.play(
            clip(Rotation, Linear, &[0.0, 1.0], [from.to_array(), to.to_array()].as_flattened()),
            Playback::once(),
        );
        let error =
            rig.hip_at(fraction.into()).rotation.inverse() * from * Quat::from_axis_angle(axis, angle * fraction);
        assert!(2.0 * error.xyz().length() < 2e-4);
    }
}

#[test]
fn jumping_to_a_time_equals_playing_to_it() {
    let (mut played, mut jumped) = (workloads::crowd(2), workloads::crowd(2));
    (0..333).for_each(|_| workloads::step(&mut played));
    jumped.set_time(played.time());
    jumped.update();
    assert_eq!(played.deform_rows(), jumped.deform_rows());
}

#[test]
fn speed_changes_carry_on_from_the_present() {
    let mut rig = Rig::new();
    assert_eq!(error_id(rig.scene.seek(rig.root, 0, 1.0)), "invalid-data");
    rig.play(slide(Linear), Playback::once());
    rig.scene.set_time(10.0);
    assert!(rig.scene.animation_state(rig.root, 0).unwrap().unwrap().finished);
    rig.scene.set_speed(rig.root, 0, -2.0).unwrap();
    assert_eq!(rig.xs_at(10.5), [7.0; 2]);
    rig.scene.seek(rig.root, 0, 1.5).unwrap();
    assert_eq!(rig.xs_at(10.5), [2.0; 2]);
}

#[test]
fn fades_blend_even_when_interrupted_and_end_at_rest() {
    let mut rig = Rig::new();
    rig.scene.set_translation(rig.hip, Vec3::X * -4.0).unwrap();
    let first = rig.hold(4.0, Playback::looping());
    rig.hold(8.0, Playback::looping().fade(2.0));
    assert_eq!(rig.xs_at(1.0), [6.0; 2]);
    rig.hold(16.0, Playback::looping().fade(2.0));
    assert_eq!(error_id(rig.scene.remove_clip(first)), "in-use");
    assert_eq!([1.0, 2.0, 3.0].map(|time| rig.xs_at(time)[0]), [6.0, 12.0, 16.0]);
    rig.scene.remove_clip(first).unwrap();
    rig.scene.stop_layer(rig.root, 0, 2.0).unwrap();
    assert_eq!([rig.xs_at(4.0), rig.xs_at(5.0)], [[6.0, 8.0], [-4.0, 0.0]]);
    rig.scene.set_translation(rig.hip, Vec3::X).unwrap();
    assert_eq!(rig.scene.transform(rig.hip).unwrap().translation, Vec3::X);
}

#[test]
fn a_masked_layer_blends_over_only_its_subtree() {
    let mut rig = Rig::new();
    rig.hold(10.0, Playback::looping().layer(3).weight(0.25).mask(rig.hand));
    rig.hold(2.0, Playback::looping());
    assert_eq!(rig.xs_at(0.0), [2.0, 4.0]);
    rig.scene.stop_layer(rig.root, 3, 0.0).unwrap();
    assert_eq!(rig.xs_at(0.0), [2.0, 2.0]);
    rig.scene.stop(rig.root).unwrap();
    assert_eq!(rig.xs_at(0.0), [0.0, 0.0]);
}

#[test]
fn overrides_win_until_cleared_and_attached_nodes_follow() {
    let mut rig = Rig::new();
    let sword = rig.scene.add_node("", Some(rig.hand), Transform::IDENTITY).unwrap();
    let position = |rig: &Rig| rig.scene.world_transform(sword).unwrap().translation;
    rig.play(slide(Linear), Playback::once());
    rig.scene.override_joint(rig.hip, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)).unwrap();
    rig.scene.advance(3.0);
    assert_near(position(&rig), [7.0, 7.0, 0.0]);
    rig.scene.override_joint_world(rig.hand, Affine3A::from_translation(Vec3::Z)).unwrap();
    assert_near(position(&rig), Vec3::Z);
    rig.scene.set_pose(&[(rig.hip, Transform::IDENTITY), (rig.hand, Transform::from_xyz(0.0, 1.0, 0.0))]).unwrap();
    rig.scene.advance(1.0);
    assert_near(position(&rig), Vec3::Y);
    rig.scene.clear_overrides(rig.root).unwrap();
    assert_near(position(&rig), [18.0, 0.0, 0.0]);
}

#[test]
fn a_removed_target_does_not_pass_its_clip_to_the_next_node() {
    let mut rig = Rig::new();
    rig.play(slide(Linear), Playback::once());
    rig.scene.remove_node(rig.hand).unwrap();
    rig.hand = rig.scene.add_node("", None, Transform::IDENTITY).unwrap();
    assert_eq!(rig.xs_at(3.0), [7.0, 0.0]);
}

#[test]
fn morph_weights_are_driven_overridden_and_restored() {
    let (mut scene, cube, material) = stage();
    let (mut mesh, mut target) = (scene.mesh(cube).unwrap().clone(), MorphTarget::default());
    target.positions = vec![Vec3::Y; 24];
    mesh.morph_targets = vec![target; 5];
    let mesh = scene.add_mesh(mesh).unwrap();
    let node = scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
    scene.set_node_name(node, "hip").and(scene.set_morph_weights(node, &[0.25])).unwrap();
    let clip = scene
        .add_clip(clip(MorphWeights, Linear, &[0.0, 1.0], &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 4.0]))
        .unwrap();
    scene.play(node, clip, Playback::once()).unwrap();
    scene.override_morph_weights(node, &[1.0]).unwrap();
    scene.advance(0.5);
    assert_eq!(scene.morph_weights(node).unwrap(), [1.0, 0.0, 0.0, 0.0, 0.0]);
    scene.clear_overrides(node).unwrap();
    scene.update();
    assert_eq!(scene.morph_weights(node).unwrap(), [0.0, 1.0, 0.0, 0.0, 2.0]);
    assert_near(scene.bounds().center(), Vec3::Y * 3.0);
    scene.stop(node).unwrap();
    assert_eq!(scene.morph_weights(node).unwrap(), [0.25, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn only_a_clip_that_changes_makes_objects_moving() {
    for (data, moving) in [(clip(Translation, Linear, &[0.0, 1.0], &[1.0; 6]), false), (slide(Linear), true)] {
        let (mut scene, mesh, material) = stage();
        let node = scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
        scene.set_node_name(node, "hip").unwrap();
        let clip = scene.add_clip(data).unwrap();
        scene.play(node, clip, Playback::looping()).unwrap();
        flush(&mut scene);
        workloads::step(&mut scene);
        assert_eq!((scene.object_info(0).moving, scene.changes().caster_regions.len()), (moving, 0));
    }
}

#[test]
fn malformed_clips_are_refused() {
    let clips = [
        clip(Translation, Linear, &[], &[]),
        clip(Translation, Linear, &[1.0, 0.0], &[0.0; 6]),
        clip(Rotation, Linear, &[0.0], &[0.0; 3]),
        clip(Translation, CubicSpline, &[0.0], &[0.0; 3]),
        clip(Translation, Linear, &[0.0], &[f32::NAN; 3]),
    ];
    assert!(clips.into_iter().all(|clip| Scene::default().add_clip(clip).is_err()));
}

#[test]
fn a_cross_fade_is_half_way_at_half_its_time() {
    let mut rig = Rig::new();
    rig.hold(4.0, Playback::looping());
    let next = rig.scene.add_clip(clip(Translation, Step, &[1.0], &[8.0, 0.0, 0.0])).unwrap();
    rig.scene.cross_fade(rig.root, next, 2.0).unwrap();
    assert_eq!([0.0, 1.0, 2.5].map(|time| rig.xs_at(time)[0]), [4.0, 6.0, 8.0]);
}
