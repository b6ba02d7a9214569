//! The sky: from a file, and from the host.

use std::f32::consts::PI;

use stagelight::features::environment::{Environment, Gradient, StudioFloor};
use stagelight::glam::Vec3;
use stagelight::{Material, Transform, shapes};

use crate::stage::*;

fn under_the_sky() -> Stage {
    let mut stage = Stage::front();
    stage.set("background", "sky");
    stage
}

/// A Radiance picture of two texels, with these channels at 1 and the rest at 0.
fn panorama(color: [u8; 3]) -> Vec<u8> {
    let [red, green, blue] = color.map(|part| part & 128);
    [&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"[..], &[red, green, blue, 129].repeat(2)].concat()
}

#[test]
fn a_panorama_is_reloaded_and_a_broken_one_leaves_the_last() {
    let mut stage = under_the_sky();
    let files = [stage.write("sky.hdr", panorama(RED))];
    stage.set("environment", "sky.hdr");
    assert_near(at(&stage.draw(), 0.5, 0.5), RED, 1);
    assert!(stage.renderer.files().contains(&files[0]));
    for (bytes, is_whole) in [(panorama(BLUE), true), (b"#?RADIANCE".to_vec(), false)] {
        stage.write("sky.hdr", bytes);
        assert_eq!(stage.renderer.reload(&files).is_ok(), is_whole);
        assert_near(at(&stage.draw(), 0.5, 0.5), BLUE, 1);
    }
    stage.set("environment", "none");
    assert_eq!(at(&stage.draw(), 0.5, 0.5), BLACK);
}

#[test]
fn a_missing_panorama_is_taken_up_when_it_appears() {
    let mut stage = under_the_sky();
    stage.set("environment", "late.hdr");
    stage.appears("late.hdr", panorama(BLUE));
    assert_near(at(&stage.draw(), 0.5, 0.5), BLUE, 1);
}

#[test]
fn a_gradient_that_is_not_finite_is_ignored() {
    let mut stage = under_the_sky();
    stage.set("ambient", "auto");
    let studio = stage.draw();
    let mut under = |gradient| {
        stage.renderer.feature_mut::<Environment>().unwrap().gradient = Some(gradient);
        stage.draw()
    };
    assert_eq!(at(&under(Gradient::uniform(Vec3::Y)), 0.5, 0.5), GREEN);
    assert_eq!(differing(&under(Gradient::new(Vec3::Y, Vec3::NAN, Vec3::Y)), &studio, 0), 0.0);
}

/// A black panorama of 256 by 128 with one texel of radiance `2^power`, 45 degrees up toward +X, and that sun's lux.
fn sunny(power: u8) -> (Vec<u8>, f32) {
    let mut texels = vec![[0; 4]; 256 * 128];
    texels[32 * 256 + 192] = [128, 128, 128, 129 + power];
    let solid_angle = (32.5 / 128.0 * PI).sin() * (PI / 128.0).powi(2);
    let file = [&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 128 +X 256\n"[..], texels.as_flattened()].concat();
    (file, f32::from(power).exp2() * solid_angle)
}

#[test]
fn a_panoramas_sun_gives_all_of_its_light_once_casts_shadows_and_turns() {
    for power in [12, 30] {
        let (mut stage, (file, lux)) = (Stage::above(), sunny(power));
        stage.write("sun.hdr", file);
        stage.set("environment", "sun.hdr");
        stage.set("exposure", &(PI / lux).to_string());
        stage.block(Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 2.0, 0.5));
        // The grey floor reflects half, and its gloss a little more.
        let lit = [srgb(0.505 * (32.5 / 128.0 * PI).cos()); 3];
        let picture = stage.draw();
        assert_near(at(&picture, 0.7, 0.5), lit, 3);
        assert_near(at(&picture, 0.3, 0.5), BLACK, 3);
        // A quarter turn takes it from +X to -Z.
        stage.set("environment_rotation", "90");
        let picture = stage.draw();
        assert_near(at(&picture, 0.3, 0.5), lit, 3);
        assert_near(at(&picture, 0.5, 0.7), BLACK, 3);
    }
}

#[test]
fn a_panoramas_sun_and_the_scenes_both_count_whichever_is_brighter() {
    for power in [11, 13] {
        let (mut stage, (file, lux)) = (Stage::above(), sunny(power));
        stage.write("sun.hdr", file);
        stage.set("environment", "sun.hdr");
        stage.set("exposure", "0.5");
        stage.sun(Vec3::new(-1.0, 1.0, 0.0));
        let expected = 0.5 * 0.505 * (0.707 + 0.698 * lux / PI);
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(expected); 3], 3);
    }
}

#[test]
fn a_turned_panorama_is_seen_mirrored_and_lights_from_its_new_side() {
    let mut stage = under_the_sky();
    // Red toward -X and blue toward +X.
    stage.write(
        "sky.hdr",
        [&b"#?RADIANCE\n\n-Y 1 +X 4\n"[..], &[128, 0, 0, 129].repeat(2), &[0, 0, 128, 129].repeat(2)].concat(),
    );
    stage.set("environment", "sky.hdr");
    stage.set("environment_rotation", "90");
    stage.card(Material::pbr().metallic(1.0).roughness(0.0), 0.5, [-1.0, 0.0, 0.0]);
    stage.card(Material::pbr().specular(0.0, Vec3::ONE), 0.5, [1.0, 0.0, 0.0]);
    let picture = stage.draw();
    assert_near(at(&picture, 0.5, 0.1), BLUE, 2);
    assert_near(at(&picture, 0.25, 0.5), RED, 2);
    assert_near(at(&picture, 0.75, 0.5), RED, 12);
}

#[test]
fn the_studio_floor_darkens_the_backdrop_under_a_model_and_follows_it() {
    let eye = Transform::from_xyz(0.0, 4.0, 8.0).looking_at(Vec3::ZERO, Vec3::Y);
    let mut stage = Stage::new(DEVICES[0], 0.7, eye);
    stage.set("background", "sky");
    stage.set("ambient", "auto");
    let ball = stage.place(shapes::sphere(1.0, 24), grey(), Transform::from_xyz(-1.5, 1.0, 0.0));
    let plain = stage.draw();
    stage.renderer.feature_mut::<StudioFloor>().unwrap().height = Some(0.0);
    // The floor just in front of where the ball touches it, on the left and on the right.
    let darkening = |stage: &mut Stage| {
        let picture = stage.draw();
        [0.26, 0.74].map(|x| at(&plain, x, 0.54)[1].saturating_sub(at(&picture, x, 0.54)[1]))
    };
    let [left, right] = darkening(&mut stage);
    assert!(left > 25 && right < 3, "{left} {right}");
    assert_eq!(darkening(&mut stage), [left, right]);
    stage.scene().set_translation(ball, Vec3::new(1.5, 1.0, 0.0)).unwrap();
    let [left, right] = darkening(&mut stage);
    assert!(right > 25 && left < 3, "{left} {right}");
}
