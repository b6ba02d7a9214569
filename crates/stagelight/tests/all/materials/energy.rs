//! No light is lost or gained, and highlights that are smaller than a pixel keep theirs.

use stagelight::assets::srgb_to_linear;
use stagelight::shapes;

use super::*;

#[test]
fn white_balls_vanish_under_an_even_sky() {
    let mut stage = under_sky(0.5);
    stage.set("background", "sky");
    let white = || paint(Vec3::ONE).roughness(0.6);
    let core =
        [0.0, 0.5, 1.0].into_iter().flat_map(|metallic| [0.1, 1.0].map(|r| white().metallic(metallic).roughness(r)));
    let layered = [
        white().ior(2.4).specular(0.7, Vec3::ONE),
        white().clearcoat(1.0, 0.3).sheen(Vec3::ONE, 0.5),
        white().metallic(1.0).anisotropy(0.9, 1.0),
        white().diffuse_transmission(0.5, Vec3::ONE),
        white().transmission(1.0).volume(1.0, Vec3::ONE, 0.0).dispersion(1.0),
    ];
    for material in core.chain(layered) {
        let ball = stage.place(shapes::sphere(1.8, 32), material.clone(), Transform::IDENTITY);
        let picture = stage.draw();
        let worst = picture.rgba.chunks(4).map(|pixel| pixel[1].abs_diff(srgb(0.5))).max().unwrap();
        assert!(worst <= 1, "off by {worst}: {:?}", material.uniforms);
        stage.scene().remove_node(ball).unwrap();
    }
}

/// What a tile would show under an even sky of radiance 1, added up from what it shows under suns.
fn albedo_from_suns(material: Material, normal: Vec3) -> f32 {
    const SUNS: u32 = 96;
    let mut stage = under_sky(0.0);
    stage.set("exposure", "0.125");
    stage.set("shadows", "off");
    stage.size = [9, 9];
    stage.tile(material, normal);
    let (turn, mut sum) = (Quat::from_rotation_arc(Vec3::Z, normal), 0.0);
    for index in 0..SUNS {
        let up = (index as f32 + 0.5) / SUNS as f32;
        let around = stagelight::glam::Vec2::from_angle(index as f32 * 2.399_963) * (1.0 - up * up).sqrt();
        let sun = stage.sun(turn * around.extend(up));
        sum += srgb_to_linear(f32::from(at(&stage.draw(), 0.5, 0.5)[1]) / 255.0) * 8.0;
        let node = stage.scene().light_node(sun).unwrap();
        stage.scene().remove_node(node).unwrap();
    }
    sum * 2.0 / SUNS as f32
}

#[test]
fn a_white_surface_returns_all_the_light_of_suns_from_all_round() {
    let white = |metallic, roughness| paint(Vec3::ONE).metallic(metallic).roughness(roughness);
    for (material, degrees) in [
        (white(1.0, 1.0), 0.0),
        (white(1.0, 0.7), 60.0),
        (white(0.5, 0.8), 30.0),
        (white(0.0, 0.7), 60.0),
        (white(0.0, 0.8).sheen(Vec3::ONE, 0.7).clearcoat(1.0, 0.7), 45.0),
    ] {
        let albedo = albedo_from_suns(material.clone(), tilted(degrees));
        assert!((albedo - 1.0).abs() < 0.04, "{albedo}: {:?}", material.uniforms);
    }
}

#[test]
fn a_small_shiny_ball_does_not_twinkle_as_it_moves() {
    for pipeline in ["forward", "deferred"] {
        let mut stage = under_sky(0.0);
        stage.pipeline(pipeline);
        stage.set("exposure", "0.02");
        stage.sun(tilted(30.0));
        let ball = stage.place(shapes::sphere(0.6, 48), paint(Vec3::ONE).metallic(1.0), Transform::IDENTITY);
        let totals = [0.0, 0.2, 0.4, 0.6, 0.8].map(|pixels| {
            stage.scene().set_translation(ball, Vec3::new(1.0, 0.6, 0.0) * pixels * 4.0 / 33.0).unwrap();
            stage.draw().rgba.chunks(4).map(|pixel| srgb_to_linear(f32::from(pixel[1]) / 255.0)).sum::<f32>()
        });
        // A mirror ball sends a quarter of the light on its disc to each steradian over pi.
        let expected = 0.02 * PI * (0.6_f32 * 33.0 / 4.0).powi(2) / 4.0;
        assert!(totals.iter().all(|total| (total / expected - 1.0).abs() < 0.25), "{totals:?} for {expected}");
    }
}
