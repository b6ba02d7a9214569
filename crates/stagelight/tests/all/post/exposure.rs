use std::f32::consts::PI;

use stagelight::features::post::Post;
use stagelight::glam::Vec3;
use stagelight::{Light, LightId, Material, Transform, shapes};

use super::PIPELINES;
use crate::stage::*;

/// A floor with a shiny ball, a glowing block and an unlit one.
fn yard(stage: &mut Stage, glow: f32) {
    let shiny = Material::pbr().base_color([0.8, 0.6, 0.2, 1.0]).roughness(0.3);
    stage.place(shapes::sphere(1.0, 16), shiny, Transform::from_xyz(0.0, 1.0, 0.0));
    let glowing = Material::pbr().base_color([0.0, 0.0, 0.0, 1.0]).emissive([0.0, glow, 0.0]);
    stage.place(shapes::cube(Vec3::ONE), glowing, Transform::from_xyz(-2.5, 0.0, -2.5));
    stage.place(shapes::cube(Vec3::ONE), Material::unlit([0.25, 0.0, 0.5, 1.0]), Transform::from_xyz(2.5, 0.0, 2.5));
}

fn sun(stage: &mut Stage, lux: f32) -> LightId {
    let sun = stage.sun(Vec3::new(0.3, 1.0, 0.2));
    stage.scene().edit_light(sun, |sun| sun.intensity = lux).unwrap();
    sun
}

fn fitted(stage: &mut Stage) -> f32 {
    stage.draw();
    stage.renderer.feature::<Post>().unwrap().fitted_exposure()
}

#[test]
fn a_sun_in_real_units_gives_the_picture_of_a_stock_one_in_every_pipeline() {
    let pictures = |scale: f32| {
        let mut stage = Stage::above();
        stage.set("ambient", "auto");
        yard(&mut stage, 0.8 * scale);
        sun(&mut stage, 3.0 * scale);
        PIPELINES.map(|name| {
            stage.pipeline(name);
            stage.draw()
        })
    };
    // At a million lux, even the floor is past what a half float holds.
    for (name, (stock, real)) in PIPELINES.iter().zip(pictures(1.0).iter().zip(&pictures(1e6 / 3.0))) {
        assert_eq!(differing(stock, real, 1), 0.0, "{name}");
    }
}

#[test]
fn a_number_multiplies_real_lights_with_no_overflow_and_stock_scenes_whole() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.card(grey().roughness(1.0), 0.5, [-1.0, 0.0, 0.0]);
        stage.card(Material::unlit([0.25, 0.25, 0.25, 1.0]), 0.5, [1.0, 0.0, 0.0]);
        stage.set("background", "204060");
        let sun = stage.sun(Vec3::Z);
        let lit = at(&stage.draw(), 0.25, 0.5);
        stage.set("exposure", "2");
        assert_near(at(&stage.draw(), 0.75, 0.5), [srgb(0.5); 3], 1);
        stage.scene().edit_light(sun, |sun| sun.intensity = PI * 1e6).unwrap();
        stage.set("exposure", "1e-6");
        assert_near(at(&stage.draw(), 0.25, 0.5), lit, 1);
        assert_near(at(&stage.draw(), 0.5, 0.05), [0x20, 0x40, 0x60], 1);
    }
}

#[test]
fn stock_units_are_left_alone_however_dark_or_hot_in_places() {
    let mut stage = Stage::above();
    yard(&mut stage, 500.0);
    assert_eq!(fitted(&mut stage), 1.0);
    // 1,500 lux right under it.
    stage.scene().spawn_light(Light::point(15.0).range(4.0), Transform::from_xyz(3.0, 0.1, -3.0)).unwrap();
    assert_eq!(fitted(&mut stage), 1.0);
    for lux in [0.01, 1.0, 10.0] {
        sun(&mut stage, lux);
        assert_eq!(fitted(&mut stage), 1.0, "{lux}");
    }
}

#[test]
fn a_lamp_in_candela_is_fitted_to_what_it_lights_wherever_the_camera_is() {
    let mut stage = Stage::above();
    yard(&mut stage, 1.0);
    stage.scene().spawn_light(Light::point(54_351.0), Transform::from_xyz(0.0, 6.0, 0.0)).unwrap();
    // The floor under it has 1,510 lux, and the top of the ball 3,400.
    let exposure = fitted(&mut stage);
    assert!((3.0 / 3400.0..3.0 / 700.0).contains(&exposure), "{exposure}");
    let picture = stage.draw();
    assert_near(at(&picture, 0.83, 0.83), [srgb(0.25), 0, srgb(0.5)], 1);
    assert!(at(&picture, 0.17, 0.17)[1] >= srgb(0.5), "a glow of 1 stays lit");

    let camera = stage.renderer.scene().camera_node(stage.camera).unwrap();
    stage.scene().set_translation(camera, Vec3::new(50.0, 3.0, 0.0)).unwrap();
    assert_eq!(fitted(&mut stage), exposure);
}

#[test]
fn a_room_under_a_household_bulb_is_not_white() {
    let mut stage = Stage::front();
    let walls = Material::pbr().base_color([0.7, 0.7, 0.7, 1.0]).double_sided();
    stage.place(shapes::cube(Vec3::splat(5.0)), walls, Transform::from_xyz(0.0, 0.0, 10.0));
    // 130 cd give the middle of each wall 21 lux, which is 4.6 times white.
    stage.scene().spawn_light(Light::point(130.0), Transform::from_xyz(0.0, 0.0, 10.0)).unwrap();
    let [red, ..] = at(&stage.draw(), 0.5, 0.5);
    assert!((srgb(0.6)..srgb(0.95)).contains(&red), "{red}");
}

#[test]
fn a_bright_sky_or_a_scene_that_is_all_emission_is_fitted() {
    let mut stage = Stage::front();
    stage.card(Material::pbr().base_color([0.0, 0.0, 0.0, 1.0]).emissive([80_000.0, 20_000.0, 0.0]), 1.0, [0.0; 3]);
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(3.0 / PI), srgb(0.75 / PI), 0], 1);

    let mut stage = Stage::front();
    stage.set("background", "sky");
    stage.set("ambient", "100000");
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(3.0 / PI); 3], 1);
}

#[test]
fn a_change_of_light_is_eased_into_and_compiles_nothing() {
    let mut stage = Stage::above();
    let sun = sun(&mut stage, 300.0);
    assert!((fitted(&mut stage) - 0.01).abs() < 1e-6);
    stage.scene().edit_light(sun, |sun| sun.intensity = 1200.0).unwrap();
    stage.scene().advance(0.5);
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let stats = stage.renderer.render(&[stagelight::View::new(stage.camera, &canvas)]).unwrap();
    assert_eq!(stats.pipeline_compiles, 0);
    // Of two stops, 1 / e remains.
    let stops = (stage.renderer.feature::<Post>().unwrap().fitted_exposure() / 0.0025).log2();
    assert!((stops - 2.0 / std::f32::consts::E).abs() < 0.01, "{stops}");
}

#[test]
fn auto_brings_the_picture_to_middle_grey_once_in_every_pipeline() {
    const TWICE: &str = r#"<Pipeline><CommandQueue>
        <Include source="stagelight/forward.pipeline.xml" until="Tonemap" />
        <Include source="stagelight/auto_exposure.xml" />
        <Include source="stagelight/forward.pipeline.xml" from="Tonemap" /></CommandQueue></Pipeline>"#;
    let mut stage = Stage::front();
    stage.set("exposure", "auto");
    let card = stage.card(grey().roughness(1.0), 3.0, [0.0; 3]);
    sun(&mut stage, 1e6);
    for name in PIPELINES.into_iter().chain([TWICE]) {
        stage.pipeline(name);
        for tint in [1.0, 0.5] {
            stage.scene().set_tint(card, [tint, tint, tint, 1.0]).unwrap();
            stage.renderer.settle(drop).unwrap();
            assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.18); 3], 3);
        }
    }
}

#[test]
fn a_bake_holds_real_units() {
    let picture = |scale: f32| {
        let mut stage = Stage::above();
        stage.block(Vec3::new(-1.0, 0.0, -3.0), Vec3::new(0.0, 3.0, 3.0));
        sun(&mut stage, 3.0 * scale);
        let bake = stagelight::features::probes::Bake::default().spacing(2.0).rays(32);
        stagelight::features::probes::bake(&mut stage.renderer, &bake).unwrap();
        stage.renderer.settle(drop).unwrap();
        stage.draw()
    };
    assert_eq!(differing(&picture(1.0), &picture(1e6), 3), 0.0);
}
