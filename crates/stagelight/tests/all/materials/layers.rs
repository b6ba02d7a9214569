//! The layers that reflect.

use stagelight::features::environment::{Environment, Gradient};

use super::*;

#[test]
fn the_index_of_refraction_sets_what_is_reflected() {
    let mut stage = under_sky(1.0);
    for (ior, f0) in [(1.0, 0.0), (1.5, 0.04), (2.0, 1.0 / 9.0), (0.0, 1.0)] {
        assert_near(stage.shows(black().ior(ior)), encoded([f0; 3]), 1);
    }
    assert_near(stage.shows_turned(black().ior(2.0), tilted(70.0)), encoded([schlick(1.0 / 9.0, 0.342); 3]), 2);
}

#[test]
fn specular_scales_and_tints_the_reflection_and_leaves_the_rest_to_the_body() {
    let mut stage = under_sky(1.0);
    assert_near(stage.shows(black().specular(0.5, [1.0, 4.0, 100.0])), encoded([0.02, 0.08, 0.5]), 1);
    assert_near(stage.shows(paint([0.5; 3]).specular(1.0, [10.0, 0.0, 0.0])), encoded([0.7, 0.3, 0.3]), 1);
    assert_eq!(stage.shows_turned(black().specular(0.0, Vec3::ONE), tilted(75.0)), BLACK);
    assert_near(stage.shows(paint([0.5; 3]).metallic(1.0).specular(0.0, Vec3::ZERO)), encoded([0.5; 3]), 1);
}

#[test]
fn a_clearcoat_reflects_over_the_base_and_dims_its_emission() {
    let mut stage = under_sky(1.0);
    let glowing = black().emissive([0.5, 0.0, 0.0]).specular(0.0, Vec3::ONE);
    let fresnel = 0.8 * schlick(0.04, 0.342);
    let expected = [fresnel + 0.5 * (1.0 - fresnel), fresnel, fresnel];
    assert_near(stage.shows_turned(glowing.clone().clearcoat(0.8, 0.0), tilted(70.0)), encoded(expected), 2);

    let mut stage = under_sky(0.0);
    stage.sun(tilted(10.0));
    let highlight = 0.04 * ggx(tilted(10.0), Vec3::Z, [0.09; 2]);
    assert_near(stage.shows(glowing.emissive(Vec3::ZERO).clearcoat(1.0, 0.3)), encoded([highlight; 3]), 1);
}

#[test]
fn sheen_follows_the_charlie_lobe() {
    let (alpha, (eye, light)) = (0.25_f32, (60_f32, 50_f32));
    let fit = |x: f32| {
        let mix = |rough: f32, smooth: f32| rough + (smooth - rough) * (1.0 - alpha).powi(2);
        let curve = mix(21.5473, 25.3245) / (1.0 + mix(3.82987, 3.32435) * x.powf(mix(0.19823, 0.16801)));
        curve + mix(-1.9776, -1.27393) * x + mix(-4.32054, -4.85967)
    };
    let lambda = |cosine: f32| (2.0 * fit(0.5) - fit(1.0 - cosine)).exp();
    let [n_v, n_l] = [eye, light].map(|degrees| degrees.to_radians().cos());
    let distribution = (2.0 + 1.0 / alpha) * ((eye + light) / 2.0).to_radians().sin().powf(1.0 / alpha) / (2.0 * PI);
    let shown = PI * distribution / ((1.0 + lambda(n_v) + lambda(n_l)) * 4.0 * n_v);

    let mut stage = under_sky(0.0);
    stage.sun(tilted(eye - light));
    let velvet = black().specular(0.0, Vec3::ONE).sheen([1.0, 0.5, 0.0], 0.5);
    assert_near(stage.shows_turned(velvet, tilted(eye)), encoded([shown, shown * 0.5, 0.0]), 2);
}

#[test]
fn anisotropy_stretches_a_highlight_along_its_direction() {
    let mut stage = under_sky(0.0);
    let light = Vec3::new(0.3, 0.3, 0.9).normalize();
    stage.sun(light);
    for degrees in [0.0_f32, 45.0, -45.0] {
        let turned = Quat::from_rotation_z(-degrees.to_radians()) * light;
        let highlight = 0.04 * ggx(turned, Vec3::Z, [0.16 + 0.84 * 0.25, 0.16]);
        let brushed = black().roughness(0.4).anisotropy(0.5, degrees.to_radians());
        assert_near(stage.shows(brushed), encoded([highlight; 3]), 1);
    }
}

#[test]
fn anisotropy_smears_the_horizon_only_if_it_runs_across_it() {
    let mut stage = under_sky(0.0);
    stage.set("ambient", "auto");
    stage.renderer.feature_mut::<Environment>().unwrap().gradient =
        Some(Gradient::new(Vec3::ONE, Vec3::ONE, Vec3::ZERO));
    // It mirrors the ground, 11 degrees below the horizon.
    let normal = Vec3::new(0.0, -0.1, 1.0).normalize();
    let [along, across] =
        [0.0, PI / 2.0].map(|turn| stage.shows_turned(paint(Vec3::ONE).metallic(1.0).anisotropy(0.6, turn), normal)[1]);
    // Along one axis, 37% of slopes of alpha 0.36 are over 0.1.
    assert!(along < srgb(0.08) && (srgb(0.3)..srgb(0.45)).contains(&across), "{along} {across}");
}

#[test]
fn a_thin_film_reflects_what_airys_sum_gives() {
    // The CIE 1931 observer as lobes of two widths (Wyman, Sloan and Shirley 2013).
    let observer = |nm: f32| {
        let lobe =
            |at: f32, left: f32, right: f32| (-0.5 * ((nm - at) / if nm < at { left } else { right }).powi(2)).exp();
        Vec3::new(
            1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
            0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
            1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
        )
    };
    let mut stage = under_sky(1.0);
    for (film, thickness) in [(1.8_f32, 250.0_f32), (1.8, 330.0), (1.3, 300.0)] {
        let (top, bottom) = ((1.0 - film) / (1.0 + film), (film - 1.5) / (film + 1.5));
        let (mut xyz, mut white) = (Vec3::ZERO, Vec3::ZERO);
        for nm in (380..780).map(|nm| nm as f32) {
            let beat = 2.0 * top * bottom * (4.0 * PI * film * thickness / nm).cos();
            xyz += observer(nm) * (top * top + bottom * bottom + beat) / (1.0 + (top * bottom).powi(2) + beat);
            white += observer(nm);
        }
        // The specification keeps the film's mean grey, where a white of equal energy would be pink.
        let mean = (top * top + bottom * bottom - 2.0 * (top * bottom).powi(2)) / (1.0 - (top * bottom).powi(2));
        let rows = [[3.2405, -1.5371, -0.4985], [-0.9693, 1.876, 0.0416], [0.0556, -0.204, 1.0572]];
        let expected = rows.map(|row| mean + Vec3::from(row).dot(xyz / white - mean));
        assert_near(stage.shows(black().iridescence(1.0, film, thickness)), encoded(expected), 8);
    }
    assert_near(stage.shows(black().iridescence(1.0, 1.8, 0.0)), encoded([0.04; 3]), 1);
}

#[test]
fn diffuse_transmission_shares_the_light_between_the_two_sides() {
    let leaf = paint([0.8; 3]).specular(0.0, Vec3::ONE).diffuse_transmission(0.25, [0.2, 1.0, 0.0]).double_sided();
    for (degrees, expected) in [(60.0, [0.3; 3]), (120.0, [0.025, 0.125, 0.0])] {
        let mut stage = under_sky(0.0);
        stage.sun(tilted(degrees));
        assert_near(stage.shows(leaf.clone()), encoded(expected), 2);

        let (mut stage, mut lamp) = (under_sky(0.0), stagelight::Light::default());
        (lamp.kind, lamp.intensity, lamp.shadows) = (stagelight::LightKind::Point, 4.0 * PI, true);
        stage.scene().spawn_light(lamp, Transform::from_translation(tilted(degrees) * 2.0)).unwrap();
        assert_near(stage.shows(leaf.clone()), encoded(expected), 2);
    }
    assert_near(under_sky(1.0).shows(leaf), encoded([0.65, 0.85, 0.6]), 1);
}
