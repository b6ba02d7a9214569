//! Point and spot lights: their falloff, and clusters that leave none out.

use std::f32::consts::{FRAC_PI_2, PI};

use stagelight::glam::{Quat, Vec3};
use stagelight::{Light, LightId, Projection, Stats, Transform, View};

use crate::stage::*;

/// A light that points down.
pub fn lamp(stage: &mut Stage, light: Light, at: [f32; 3]) -> LightId {
    let down = Transform { rotation: Quat::from_rotation_x(-FRAC_PI_2), ..Transform::from_translation(Vec3::from(at)) };
    stage.scene().spawn_light(light, down).unwrap()
}

/// Draws the scene twice, since the GPU's figures arrive a frame late. Returns the second frame's figures, and the
/// shadow faces that the two drew.
pub fn figures(stage: &mut Stage) -> (Stats, u64) {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let [first, second] = [(); 2].map(|()| {
        let stats = stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap();
        stage.renderer.gpu().wait().unwrap();
        stats
    });
    let faces = [&first, &second].map(|stats| stats.counter("shadow_views_drawn").unwrap());
    (second, faces[0] + faces[1])
}

pub fn look_straight_down(stage: &mut Stage, half: f32) {
    let (camera, extents) = (stage.camera, [-half, half, -half, half]);
    let projection = Projection::Orthographic { extents, near: 0.1, far: 50.0 };
    stage.scene().edit_camera(camera, |camera| camera.projection = projection).unwrap();
}

/// What the grey floor shows straight under a light, for each lux.
const FLOOR: f32 = (0.48 + 0.01 / (0.8 * 0.8 * 0.8 * 0.8)) / PI;

#[test]
fn light_falls_off_as_gltf_says_on_every_device() {
    for device in DEVICES {
        let mut stage = Stage::above_on(device);
        stage.size = [65, 65];
        let light = lamp(&mut stage, Light::point(8.0), [0.0, 2.0, 0.0]);
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(FLOOR * 8.0 / 4.0); 3], 1);
        stage.scene().edit_light(light, |light| light.range = Some(3.0)).unwrap();
        let picture = stage.draw();
        assert_near(at(&picture, 0.5, 0.5), [srgb(FLOOR * 2.0 * (1.0 - 16.0 / 81.0)); 3], 1);
        // The range meets the floor 2.24 m out.
        assert!(at(&picture, 0.76, 0.5) != BLACK && at(&picture, 0.8, 0.5) == BLACK);
        stage.scene().set_light(light, Light::spot(8.0, 0.3, 0.5)).unwrap();
        let picture = stage.draw();
        assert_near(at(&picture, 0.5, 0.5), [srgb(FLOOR * 2.0); 3], 1);
        // The cone meets it 1.09 m out.
        assert!(at(&picture, 0.5, 0.62) != BLACK && at(&picture, 0.5, 0.65) == BLACK);
    }
}

#[test]
fn each_of_a_thousand_lights_shows_in_its_own_place() {
    const SIDE: u32 = 33;
    for device in DEVICES {
        let mut stage = Stage::above_on(device);
        stage.size = [SIDE * 5; 2];
        let color = |index: u32| Vec3::AXES[(index * index / 7) as usize % 3];
        for index in 0..SIDE * SIDE {
            let [x, z] = [index % SIDE, index / SIDE].map(|at| (at as f32 + 0.5) * 8.0 / SIDE as f32 - 4.0);
            lamp(&mut stage, Light::point(0.02).range(0.2).color(color(index)), [x, 0.1, z]);
        }
        for orthographic in [false, true] {
            if orthographic {
                look_straight_down(&mut stage, 4.0);
            }
            let picture = stage.draw();
            for index in 0..SIDE * SIDE {
                let [red, green, blue, _] = picture.pixel(index % SIDE * 5 + 2, index / SIDE * 5 + 2);
                assert_near([red, green, blue], (color(index) * FLOOR * 2.0 * 15.0 / 16.0).to_array().map(srgb), 2);
            }
        }
    }
}

#[test]
fn tiles_leave_no_edges_and_a_pipeline_with_no_command_is_still_lit() {
    let (mut stage, mut rng) = (Stage::above(), fastrand::Rng::with_seed(3));
    stage.size = [203, 117];
    stage.set("shadows", "off");
    let mut point = |y: f32| Vec3::new(rng.f32() * 16.0 - 8.0, rng.f32() * y, rng.f32() * 16.0 - 8.0);
    for index in 0..300 {
        let light = if index % 2 == 0 { Light::point(0.3) } else { Light::spot(1.0, 0.1, index as f32 / 200.0) };
        let aimed = Transform::from_translation(point(2.0)).looking_at(point(0.0), Vec3::Y);
        stage.scene().spawn_light(light.range(0.5 + point(3.0).y), aimed).unwrap();
        if index < 20 {
            let corner = point(0.0);
            stage.block(corner, corner + 0.2 + point(3.0).y);
        }
    }
    let (forward, camera) = (stage.pipeline("forward"), stage.camera);
    let eye = stage.scene().camera_node(camera).unwrap();
    stage.scene().set_transform(eye, Transform::from_xyz(1.0, 4.0, 9.0).looking_at(Vec3::ZERO, Vec3::Y)).unwrap();
    for orthographic in [false, true] {
        if orthographic {
            look_straight_down(&mut stage, 6.0);
        }
        let [tiled, plain] = [true, false].map(|on| {
            stage.renderer.set_stage(forward, "Lights", on).unwrap();
            stage.draw()
        });
        assert!(tiled.rgba.chunks(4).filter(|pixel| pixel[0] > 30).count() > 4000);
        assert_eq!(differing(&tiled, &plain, 1), 0.0);
    }
}

#[test]
fn the_lights_view_tells_shaded_lights_from_culled_ones() {
    let mut stage = Stage::above();
    stage.size = [129, 129];
    stage.set("view", "lights");
    lamp(&mut stage, Light::point(0.01).range(1.0), [-2.0, 0.5, 0.0]);
    lamp(&mut stage, Light::point(0.01).range(1.0), [2.0, -3.0, 0.0]);
    let picture = stage.draw();
    let has = |right: bool, channel: usize| {
        let half = picture.rgba.chunks(4).enumerate().filter(|(at, _)| (at % 129 > 64) == right);
        half.filter(|(_, pixel)| pixel[channel] > 60 && pixel[channel] / 2 > pixel[1 - channel]).count() > 40
    };
    assert_eq!([has(false, 0), has(false, 1), has(true, 0), has(true, 1)], [false, true, true, false]);
}
