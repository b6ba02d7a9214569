use stagelight::features::ground::Area;
use stagelight::features::water::{Water, WaterBody};
use stagelight::glam::{Vec3, vec3};
use stagelight::{Light, Transform, shapes};

use super::*;

fn fill(stage: &mut Stage, level: f32, waves: f32) {
    let lake = WaterBody::lake(Area::centered([40.0, 40.0]), level).colors([0.5, 1.0, 1.0], Vec3::ZERO).clarity(2.0);
    stage.feature::<Water>().set_bodies(&[lake.waves(waves).foam(0.0)]).unwrap();
}

#[test]
fn its_bed_dims_with_depth_by_beers_law() {
    everywhere(Stage::above_on, |stage| {
        stage.place(shapes::cube(vec3(9.0, 0.02, 9.0)), unlit([255; 3]), Transform::IDENTITY);
        fill(stage, 1.01, 0.0);
        // Half of its clarity deep, and the surface reflects 2%.
        let passed = 0.98 * (-0.5_f32).exp();
        assert_near(on_floor(&stage.draw(), 0.0, 0.0), [srgb(passed * 0.5), srgb(passed), srgb(passed)], 3);
        stage.feature::<Water>().set_bodies(&[]).unwrap();
        assert_eq!(on_floor(&stage.draw(), 0.0, 0.0), [255; 3]);
    });
}

#[test]
fn it_mirrors_the_scene_by_fresnels_law_and_glints_under_a_lamp() {
    let shore = |device| Stage::new(device, 0.5, Transform::from_xyz(0.0, 1.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y));
    everywhere(shore, |stage| {
        fill(stage, 0.0, 0.0);
        let sign = stage.card(unlit(RED), 0.5, [0.0, 1.0, -5.0]);
        // The cosine is 0.196, at which Schlick's formula gives 0.35.
        let picture = stage.draw();
        assert_near(at(&picture, 0.5, 0.5), [srgb(0.35), 0, 0], 8);
        assert_eq!(at(&picture, 0.1, 0.5), BLACK);
        stage.scene().remove_node(sign).unwrap();
        fill(stage, 0.0, 1.0);
        stage.scene().spawn_light(Light::point(20.0).color(Vec3::Y), Transform::from_xyz(0.0, 1.0, -5.0)).unwrap();
        let picture = stage.draw();
        assert!((24..40).any(|y| picture.pixel(32, y)[1] > 200) && at(&picture, 0.05, 0.9)[1] < 40);
    });
}

#[test]
fn waves_bend_the_bed_and_not_what_stands_above_them() {
    let mut stage = Stage::above();
    stage.size = [128; 2];
    stage.place(shapes::cube(vec3(4.0, 0.02, 9.0)), unlit(GREEN), Transform::from_xyz(-2.0, 0.0, 0.0));
    stage.place(shapes::cube(vec3(0.5, 0.02, 9.0)), unlit(RED), Transform::from_xyz(2.0, 2.5, 0.0));
    let edges = |picture: &Image, channel: usize| {
        let last = |y| (0..128).rev().find(|x| picture.pixel(*x, y)[channel] > 100);
        (0..128).map(last).collect::<std::collections::BTreeSet<_>>().len()
    };
    fill(&mut stage, 1.5, 0.0);
    assert_eq!(edges(&stage.draw(), 1), 1);
    fill(&mut stage, 1.5, 4.0);
    let picture = stage.draw();
    assert!(edges(&picture, 1) > 2 && edges(&picture, 0) == 1);
}
