//! The sun's cascades: where shadows fall, and that a cached frame equals a fresh one.

use stagelight::glam::{Quat, Vec3};
use stagelight::{
    AlphaMode, Backend, Filter, Image, Material, Sampler, TextureData, TextureSlot, Tier, Transform, View, shapes,
};

use crate::stage::*;

fn is_lit(picture: &Image, x: f32, y: f32) -> bool {
    let red = at(picture, x, y)[0];
    assert!(!(10..120).contains(&red), "{red} at {x}, {y} is neither lit nor shadowed");
    red >= 120
}

fn shadow_views(stage: &mut Stage) -> u64 {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap().counter("shadow_views_drawn").unwrap()
}

#[test]
fn a_caster_out_of_view_casts_where_its_rays_land_on_every_device() {
    for device in DEVICES {
        let mut stage = Stage::above_on(device);
        // The probes are a quarter of a metre from the edges, which must be sharper than that.
        stage.set("sun_shadow_size", "2048");
        stage.sun(Vec3::new(1.0, 1.0, 0.0));
        // Its shadow spans x from -2 to 0 and z from 0 to 2.
        stage.block(Vec3::new(18.1, 20.0, 0.0), Vec3::new(20.0, 20.1, 2.0));
        let picture = stage.draw();
        assert_eq!(
            [0.22, 0.28, 0.47, 0.53].map(|x| is_lit(&picture, x, 0.62)),
            [true, false, false, true],
            "{device:?}"
        );
        assert_eq!(
            [0.47, 0.53, 0.72, 0.78].map(|y| is_lit(&picture, 0.4, y)),
            [true, false, false, true],
            "{device:?}"
        );
    }
}

#[test]
fn a_cut_out_casts_only_its_solid_half() {
    let mut stage = Stage::above();
    stage.sun(Vec3::Y);
    let mut halves =
        TextureSlot::new(stage.scene().add_texture(TextureData::rgba8(2, 1, vec![9, 9, 9, 0, 9, 9, 9, 255])).unwrap());
    let mut nearest = Sampler::default();
    nearest.magnify = Filter::Nearest;
    halves.sampler = Some(nearest);
    let flat =
        Transform { rotation: Quat::from_rotation_x(-90f32.to_radians()), ..Transform::from_xyz(0.0, 20.0, 0.0) };
    stage.place(quad(5.0), Material::pbr().texture("base_color_map", halves).alpha(AlphaMode::Mask(0.5)), flat);
    let picture = stage.draw();
    assert_eq!([0.25, 0.75].map(|x| is_lit(&picture, x, 0.5)), [true, false]);
}

#[test]
fn the_switches_of_the_caster_the_receiver_the_light_and_the_renderer_each_remove_a_shadow() {
    let mut stage = Stage::above();
    let floor = stage.block(Vec3::new(-9.0, 0.0, -9.0), Vec3::new(9.0, 0.1, 9.0));
    let (sun, roof) = (stage.sun(Vec3::Y), stage.block(Vec3::new(-1.0, 20.0, -1.0), Vec3::new(1.0, 21.0, 1.0)));
    type Switch<'a> = &'a dyn Fn(&mut Stage, bool);
    let switches: [Switch; 4] = [
        &|stage, on| stage.scene().set_casts_shadows(roof, on).unwrap(),
        &|stage, on| stage.scene().set_receives_shadows(floor, on).unwrap(),
        &|stage, on| stage.scene().edit_light(sun, |light| light.shadows = on).unwrap(),
        &|stage, on| stage.set("shadows", if on { "on" } else { "off" }),
    ];
    for (index, switch) in switches.into_iter().enumerate() {
        for on in [false, true] {
            switch(&mut stage, on);
            assert_eq!(is_lit(&stage.draw(), 0.5, 0.5), !on, "switch {index}");
        }
    }
}

#[test]
fn open_ground_has_no_acne_to_the_horizon_under_any_sun() {
    for height in [0.1, 0.5, 3.0] {
        let eye = Transform::from_xyz(0.0, 1.7, 0.0).looking_at(Vec3::new(3.0, 0.0, -9.0), Vec3::Y);
        let mut stage = Stage::new((Backend::Auto, Tier::Auto), 1.0, eye);
        stage.set("sun_shadow_size", "256");
        stage.block(Vec3::new(-150.0, -1.0, -150.0), Vec3::new(150.0, 0.0, 150.0));
        stage.sun(Vec3::new(0.8, height, 0.6));
        let shadowed = stage.draw();
        stage.set("shadows", "off");
        assert!(at(&shadowed, 0.5, 0.8)[0] > 40);
        assert_eq!(differing(&shadowed, &stage.draw(), 2), 0.0, "{height}");
    }
}

#[test]
fn only_a_change_redraws_a_cascade() {
    let mut stage = Stage::above();
    stage.sun(Vec3::ONE);
    let cube = stage.block(Vec3::ZERO, Vec3::ONE);
    assert_eq!([(); 2].map(|()| shadow_views(&mut stage)), [1, 0]);
    stage.scene().set_translation(cube, Vec3::splat(0.4)).unwrap();
    assert_eq!([(); 2].map(|()| shadow_views(&mut stage)), [1, 0]);
    stage.set("shadow_cache", "off");
    assert_eq!([(); 2].map(|()| shadow_views(&mut stage)), [1, 1]);
}

#[test]
fn a_frame_reached_by_random_edits_equals_one_drawn_with_no_cache() {
    let mut stages = ["on", "off"].map(|cache| {
        let mut stage = Stage::new((Backend::Auto, Tier::Auto), 1.0, Transform::IDENTITY);
        stage.set("shadow_cache", cache);
        stage.set("sun_shadow_size", "256");
        stage.block(Vec3::new(-40.0, -1.0, -40.0), Vec3::new(40.0, 0.0, 40.0));
        stage.sun(Vec3::new(0.7, 0.6, 0.2));
        (stage, fastrand::Rng::with_seed(7), Vec::new())
    });
    for frame in 0..60 {
        let [cached, plain] = stages.each_mut().map(|(stage, random, nodes)| {
            let mut point =
                || Vec3::new(random.f32() * 16.0 - 8.0, random.f32() * 2.0 + 0.2, random.f32() * 16.0 - 8.0);
            let (place, eye) = (point(), point() * 2.0 + Vec3::Y);
            if frame % 8 == 0 {
                let camera = stage.camera;
                let node = stage.scene().camera_node(camera).unwrap();
                stage
                    .scene()
                    .set_transform(node, Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y))
                    .unwrap();
            }
            let chosen = random.usize(..nodes.len().max(1));
            match if nodes.len() < 4 { 0 } else { random.u8(..7) } {
                0 | 1 => nodes.push(stage.block(place, place + 1.5)),
                2 | 3 => stage.scene().set_translation(nodes[chosen], place).unwrap(),
                4 => stage.scene().set_visible(nodes[chosen], random.bool()).unwrap(),
                5 => stage.scene().settle(nodes[chosen]).unwrap(),
                _ => stage.scene().remove_node(nodes.swap_remove(chosen)).unwrap(),
            }
            stage.draw()
        });
        assert_eq!(differing(&cached, &plain, 0), 0.0, "frame {frame}");
    }
}

#[test]
fn a_shadow_follows_a_vertex_function_that_reads_the_clock() {
    let mut stage = Stage::above();
    let shader = "import stagelight::{view::view, types::{Fragment, Surface, Vertex, plain_surface}};
        fn surface(f: Fragment) -> Surface { return plain_surface(f); }
        fn vertex(rest: Vertex) -> Vertex { var v = rest; v.position.x += view.time; return v; }";
    stage.write("drift.wesl", shader);
    stage.sun(Vec3::Y);
    stage.place(
        shapes::cube(Vec3::splat(1.5)),
        Material::with_shader("drift.wesl"),
        Transform::from_xyz(0.0, 20.0, 0.0),
    );
    for time in [0.0, 2.0, 0.0, 2.0] {
        stage.scene().set_time(time);
        let picture = stage.draw();
        assert_eq!([0.5, 0.75].map(|x| is_lit(&picture, x, 0.5)), [time != 0.0, time == 0.0], "{time}");
    }
}
