//! A steady frame allocates nothing.

// `GlobalAlloc` is an unsafe trait; this one only counts, and hands every call to the system's.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use glam::{Vec3, Vec4};
use stagelight_assets::{Light, Transform};
use stagelight_scene::{Playback, Scene};

use crate::workloads;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn steady_allocations(mut scene: Scene, mut edit: impl FnMut(&mut Scene, f32)) -> usize {
    let (query, mut found) = (workloads::props_view(), Vec::with_capacity(scene.object_count()));
    let mut run = |frames: std::ops::Range<u8>| {
        let before = ALLOCATIONS.get();
        for frame in frames {
            edit(&mut scene, frame.into());
            workloads::step(&mut scene);
            scene.cull(&query, &mut found);
            assert!(!found.is_empty() && !scene.bounds().is_empty());
        }
        ALLOCATIONS.get() - before
    };
    run(0..4);
    run(4..150)
}

#[test]
fn props_with_a_game_editing_values() {
    let mut scene = workloads::props(2000);
    let object = scene.object_info(0);
    let light = scene.add_light(object.node, Light::point(1.0)).unwrap();
    let edit = |scene: &mut Scene, frame: f32| {
        scene.set_transform(object.node, Transform::from_translation(Vec3::splat(frame))).unwrap();
        scene.set_tint(object.node, Vec4::splat(frame)).unwrap();
        scene.set_uniform(object.material, "glow", frame).unwrap();
        scene.edit_light(light, |light| light.intensity = frame).unwrap();
        scene.set_visible(scene.object_info(1).node, frame % 2.0 == 0.0).unwrap();
    };
    assert_eq!(steady_allocations(scene, edit), 0);
}

#[test]
fn a_crowd_with_blended_layers() {
    assert_eq!(steady_allocations(workloads::crowd(10), |_, _| {}), 0);
    let mut scene = workloads::crowd(10);
    let root = scene.nodes().next().unwrap();
    let clip = scene.animation_state(root, 0).unwrap().unwrap().clip;
    scene.play(root, clip, Playback::looping().layer(1).time(0.5).fade(1.0)).unwrap();
    assert_eq!(steady_allocations(scene, |scene, frame| scene.set_layer_weight(root, 1, frame / 150.0).unwrap()), 0);
}

#[test]
fn a_blend_space_with_root_motion_and_events() {
    let mut rig = crate::locomotion::Rig::new(Transform::IDENTITY);
    let clips = [0.02, 0.03].map(|seconds| (seconds, rig.slide(seconds, [1.0; 3])));
    let (mut scene, root) = (rig.scene, rig.root);
    clips.iter().for_each(|&(_, clip)| scene.add_clip_event(clip, 0.01, "step").unwrap());
    let playback = Playback::looping().root_motion(rig.hip);
    scene.play_blend_space(root, &stagelight_scene::BlendSpace::line(clips), playback).unwrap();
    let edit = |scene: &mut Scene, frame: u8| {
        scene.set_blend_position(root, 0, f32::from(frame) / 1000.0, 0.0).unwrap();
        scene.advance(0.03);
        scene.apply_root_motion(root).unwrap();
        assert!(!scene.animation_events().is_empty());
    };
    assert_eq!(allocations_once_warm(&mut scene, edit), 0);
}

#[test]
fn animated_materials_lights_and_cameras() {
    let (mut scene, ..) = crate::pointers::playing(&crate::pointers::channels());
    assert_eq!(allocations_once_warm(&mut scene, |scene, _| scene.advance(0.01)), 0);
}

fn allocations_once_warm(scene: &mut Scene, edit: impl Fn(&mut Scene, u8)) -> usize {
    let mut run = |frames: std::ops::Range<u8>| {
        let before = ALLOCATIONS.get();
        for frame in frames {
            edit(scene, frame);
            crate::flush(scene);
        }
        ALLOCATIONS.get() - before
    };
    run(0..4);
    run(4..40)
}
