//! The shadows of every light but the sun, and their cache.

use stagelight::glam::{Vec3, Vec4};
use stagelight::{AlphaMode, Backend, Gpu, Light, Tier, Transform, shapes};

use crate::lights::{figures, lamp, look_straight_down};
use crate::stage::*;

#[test]
fn light_passes_a_door_but_no_wall_even_at_the_least_memory() {
    for (device, memory) in DEVICES.into_iter().zip(["128", "4", "128"]) {
        let mut stage = Stage::above_on(device);
        stage.size = [160, 160];
        stage.set("light_shadow_memory", memory);
        look_straight_down(&mut stage, 4.0);
        lamp(&mut stage, Light::point(400.0).range(12.0), [-2.0, 1.0, 0.0]);
        stage.block(Vec3::new(-0.15, 0.0, -10.0), Vec3::new(0.15, 2.0, -0.5));
        stage.block(Vec3::new(-0.15, 0.0, 0.5), Vec3::new(0.15, 2.0, 10.0));
        let picture = stage.draw();
        for (column, row) in (83..160).flat_map(|column| (0..160).map(move |row| (column, row))) {
            let [x, z] = [column, row].map(|at| (at as f32 + 0.5) / 20.0 - 4.0);
            // The door's far corners bound the beam.
            let outside = z.abs() - (x + 2.0) * 0.5 / 2.15;
            let red = picture.pixel(column, row)[0];
            assert!(outside.abs() < 0.15 || (red == 0) == (outside > 0.0), "{red} at {x}, {z}");
        }
    }
}

#[test]
fn faces_meet_with_no_seam_and_surfaces_do_not_shadow_themselves() {
    for filter in ["crisp", "soft"] {
        let mut stage = Stage::above();
        stage.size = [200, 200];
        stage.set("light_shadow_filter", filter);
        lamp(&mut stage, Light::point(20.0), [0.3, 0.8, -0.2]);
        lamp(&mut stage, Light::spot(20.0, 0.8, 1.0), [-1.0, 1.5, 1.0]);
        let shadowed = stage.draw();
        stage.set("shadows", "off");
        assert_eq!(differing(&shadowed, &stage.draw(), 2), 0.0);
    }
    let mut stage = Stage::above();
    stage.size = [200, 200];
    lamp(&mut stage, Light::point(1000.0), [0.0, 1.0, 0.0]);
    stage.place(shapes::sphere(0.5, 16), unlit(BLACK).double_sided(), Transform::from_xyz(0.1, 1.1, 0.0));
    assert!(stage.draw().rgba.chunks(4).all(|pixel| pixel[..3] == BLACK));
}

#[test]
fn spots_and_second_suns_cast_where_geometry_says() {
    for device in DEVICES {
        let mut stage = Stage::above_on(device);
        stage.size = [160, 160];
        look_straight_down(&mut stage, 4.0);
        stage.block(Vec3::new(-0.5, 0.9, -0.5), Vec3::new(0.5, 1.0, 0.5));
        let aimed = |from: Vec3| Transform::from_translation(from).looking_at(Vec3::Y, Vec3::Y);
        let lights = [
            (Light::directional(9.0).color(Vec3::X), Vec3::new(0.0, 2.0, 2.0)),
            (Light::directional(3.0).color(Vec3::Y), Vec3::new(0.0, 2.0, -2.0)),
            (Light::spot(80.0, 0.7, 0.9).color(Vec3::Z), Vec3::new(-2.0, 2.0, 0.0)),
        ];
        for (light, from) in lights {
            stage.scene().spawn_light(light, aimed(from)).unwrap();
        }
        let picture = stage.draw();
        let lit = |x: f32, z: f32| at(&picture, x / 8.0 + 0.5, z / 8.0 + 0.5).map(|channel| channel > 0);
        // The second sun's shadow spans z from 1.3 to 2.5, and the spot's x from 0.73 to 3.
        assert_eq!([1.1, 1.45, 2.25, 2.65].map(|z| lit(0.3, z)[1]), [true, false, false, true]);
        assert_eq!([0.4, 0.6].map(|x| lit(x, 2.0)[1]), [false, true]);
        assert_eq!([0.6, 0.85, 2.85, 3.15].map(|x| lit(x, 0.2)[2]), [true, false, false, true]);
        assert_eq!([0.9, 1.1].map(|z| lit(2.0, z)[2]), [false, true]);
    }
}

#[test]
fn only_the_faces_that_an_edit_touches_are_redrawn() {
    for device in [DEVICES[0], DEVICES[2]] {
        let mut stage = Stage::above_on(device);
        let light = lamp(&mut stage, Light::point(5.0).range(6.0), [0.0, 1.0, 0.0]);
        let node = stage.scene().light_node(light).unwrap();
        // Each lies within one face, or out of range.
        let [near, _, far] =
            [2.0, -2.0, 9.0].map(|x| stage.block(Vec3::new(x, 0.0, -0.2), Vec3::new(x + 0.4, 0.4, 0.2)));
        let object = stage.scene().objects(near).unwrap().next().unwrap();
        let material = stage.scene().object(object).unwrap().material;
        let all = figures(&mut stage).1;
        assert!((5..=6).contains(&all), "{all}");
        let mut after = |edit: &dyn Fn(&mut stagelight::Scene) -> Result<(), stagelight::SceneError>| {
            edit(stage.scene()).unwrap();
            figures(&mut stage).1
        };
        assert_eq!(after(&|_| Ok(())), 0);
        assert_eq!(after(&|scene| scene.edit_light(light, |light| light.intensity = 2.0)), 0);
        assert_eq!(after(&|scene| scene.set_translation(far, Vec3::X * 9.5)), 0);
        assert_eq!(after(&|scene| scene.set_uniform(material, "roughness", 0.3).and(scene.set_tint(near, Vec4::X))), 0);
        assert_eq!(after(&|scene| scene.edit_material(material, |material| material.alpha = AlphaMode::Mask(0.5))), 1);
        assert_eq!(after(&|scene| scene.set_visible(near, false)), 1);
        assert_eq!(after(&|scene| scene.set_visible(near, true)), 1);
        // Once it moves, the static casters are set aside, and from then on only it is drawn.
        assert_eq!(after(&|scene| scene.set_translation(near, Vec3::new(2.4, 0.2, 0.0))), 2);
        assert_eq!(after(&|scene| scene.set_translation(near, Vec3::new(2.6, 0.2, 0.0))), 1);
        assert_eq!(after(&|scene| scene.remove_node(near)), 1);
        assert_eq!(after(&|scene| scene.set_translation(node, Vec3::new(0.01, 1.0, 0.0))), all);
    }
}

#[test]
fn two_cameras_each_keep_their_own_size_of_a_shadow() {
    let mut stage = Stage::above();
    lamp(&mut stage, Light::point(20.0).range(6.0), [0.0, 2.0, 0.0]);
    stage.block(Vec3::new(0.5, 0.0, -0.5), Vec3::new(1.0, 1.0, 0.5));
    let (high, lens) = (stage.camera, stagelight::Camera::default());
    let low =
        stage.scene().spawn_camera(lens, Transform::from_xyz(1.0, 1.5, 2.0).looking_at(Vec3::X, Vec3::Y)).unwrap();
    let rounds = [high, low, high, low].map(|camera| {
        stage.camera = camera;
        (figures(&mut stage).1, stage.draw())
    });
    assert_eq!(rounds.each_ref().map(|(faces, _)| *faces > 0), [true, true, false, false]);
    assert!(rounds[0].1 == rounds[2].1 && rounds[1].1 == rounds[3].1);
}

#[test]
fn deferred_shading_has_the_lights_and_shadows_of_forward() {
    let mut stage = Stage::above();
    stage.size = [160, 160];
    lamp(&mut stage, Light::point(20.0).range(6.0), [0.0, 2.0, 0.0]);
    lamp(&mut stage, Light::spot(20.0, 0.4, 0.8).color(Vec3::Z), [1.0, 2.0, 1.0]);
    lamp(&mut stage, Light::point(20.0).range(1.0), [0.0, 6.0, 0.0]);
    stage.block(Vec3::new(0.5, 0.0, -0.5), Vec3::new(1.0, 1.0, 0.5));
    let forward = stage.draw();
    stage.pipeline("deferred");
    assert_eq!(figures(&mut stage).0.counter("lights.shaded"), Some(2));
    assert!(at(&forward, 0.7, 0.45)[0] == 0 && differing(&forward, &stage.draw(), 4) < 0.005);
}

#[test]
fn shadows_return_on_a_new_device() {
    let mut stage = Stage::above();
    lamp(&mut stage, Light::point(20.0), [0.0, 2.0, 0.0]);
    stage.block(Vec3::new(0.5, 0.0, -0.5), Vec3::new(1.0, 1.0, 0.5));
    figures(&mut stage);
    let before = stage.draw();
    assert_eq!(at(&before, 0.7, 0.5), BLACK);
    stage.renderer.replace_gpu(Gpu::open(Backend::Auto, Tier::Auto).unwrap());
    assert_eq!(differing(&before, &stage.draw(), 0), 0.0);
}
