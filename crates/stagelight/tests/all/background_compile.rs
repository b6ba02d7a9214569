//! With `compile=background`, frames go on without what is new until its shaders are ready.

use std::collections::BTreeSet;

use stagelight::glam::{Vec3, Vec4};
use stagelight::{AlphaMode, Backend, Canvas, Image, Light, Tier, Transform, View};

use crate::stage::*;

fn frame(stage: &mut Stage, canvas: &Canvas) -> Image {
    stage.renderer.render(&[View::new(stage.camera, canvas)]).unwrap();
    stage.renderer.read(canvas).unwrap()
}

/// Draws until nothing is awaited, and checks that each frame until then is as `before`, and that the one in which
/// everything arrives compiles nothing. Returns that one.
fn play_through(stage: &mut Stage, canvas: &Canvas, before: &Image) -> Image {
    assert_eq!(differing(&frame(stage, canvas), before, 0), 0.0);
    assert!(stage.renderer.progress().is_some());
    while stage.renderer.progress().is_some() {
        assert_eq!(differing(&frame(stage, canvas), before, 0), 0.0);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let linked = |stage: &Stage| {
        stage.renderer.linked_shaders().map(|(label, text)| (label.to_owned(), text.len())).collect::<BTreeSet<_>>()
    };
    let ahead = linked(stage);
    assert_eq!(stage.renderer.render(&[View::new(stage.camera, canvas)]).unwrap().pipeline_compiles, 0);
    assert_eq!(linked(stage).difference(&ahead).next(), None);
    let after = stage.renderer.read(canvas).unwrap();
    assert_eq!(differing(&after, &stage.draw(), 0), 0.0);
    after
}

fn playing(device: (Backend, Tier)) -> (Stage, Canvas, Image) {
    let mut stage = Stage::above_on(device);
    stage.set("compile", "background");
    stage.set("exposure", "1");
    stage.sun(Vec3::new(2.0, 1.0, 0.0));
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let [_, picture] = [(); 2].map(|()| frame(&mut stage, &canvas));
    (stage, canvas, picture)
}

#[test]
fn the_first_spot_light_shines_once_every_material_can_show_it() {
    for device in [(Backend::Vulkan, Tier::Auto), (Backend::Gl, Tier::Low)] {
        let (mut stage, canvas, before) = playing(device);
        let down = Transform::from_xyz(0.0, 2.0, 0.0).looking_along(Vec3::NEG_Y, Vec3::Z);
        stage.scene().spawn_light(Light::spot(8.0, 0.3, 0.4).range(10.0), down).unwrap();
        let after = play_through(&mut stage, &canvas, &before);
        assert!(at(&after, 0.5, 0.5)[0] > at(&before, 0.5, 0.5)[0] + 30);
        assert_near(at(&after, 0.75, 0.5), at(&before, 0.75, 0.5), 1);
    }
}

#[test]
fn an_object_of_a_new_kind_comes_with_its_shadow_and_one_of_a_known_kind_at_once() {
    let (mut stage, canvas, before) = playing((Backend::Vulkan, Tier::Auto));
    let cube = || stagelight::shapes::cube(Vec3::ONE);
    stage.place(cube(), unlit(RED).alpha(AlphaMode::Mask(0.5)), Transform::from_xyz(0.0, 1.0, 0.0));
    let after = play_through(&mut stage, &canvas, &before);
    assert_eq!([at(&after, 0.5, 0.5), at(&after, 0.25, 0.5)], [RED, BLACK]);

    stage.place(cube(), unlit(BLUE).alpha(AlphaMode::Mask(0.5)), Transform::from_xyz(0.0, 0.5, 2.0));
    assert_eq!(at(&frame(&mut stage, &canvas), 0.5, 0.75), BLUE);
}

#[test]
fn an_object_that_takes_a_new_look_never_vanishes() {
    let (mut stage, canvas, _) = playing((Backend::Vulkan, Tier::Auto));
    let node = stage.block(Vec3::new(-1.0, 0.0, -1.0), Vec3::ONE);
    frame(&mut stage, &canvas);
    let red = stage.scene().add_material(unlit(RED)).unwrap();
    stage.scene().set_material(node, red).unwrap();
    assert_eq!(at(&frame(&mut stage, &canvas), 0.5, 0.5), RED);
    stage
        .scene()
        .edit_material(red, |it| *it = it.clone().alpha(AlphaMode::Blend).base_color(Vec4::new(0.0, 1.0, 0.0, 1.0)))
        .unwrap();
    assert_eq!(at(&frame(&mut stage, &canvas), 0.5, 0.5), GREEN);
}

#[test]
fn by_default_a_picture_that_can_be_read_back_has_everything() {
    let (mut stage, canvas, _) = playing((Backend::Vulkan, Tier::Auto));
    stage.set("compile", "auto");
    stage.place(stagelight::shapes::cube(Vec3::ONE), unlit(RED), Transform::IDENTITY);
    assert_eq!(at(&frame(&mut stage, &canvas), 0.5, 0.5), RED);
}
