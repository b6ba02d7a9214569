//! Transmission, volume and dispersion.

use stagelight::assets::srgb_to_linear;
use stagelight::{AlphaMode, shapes};

use super::*;

fn glass() -> Material {
    paint(Vec3::ONE).transmission(1.0)
}

fn before_a_white_wall() -> Stage {
    let mut stage = under_sky(0.0);
    stage.card(Material::unlit(Vec4::ONE), 5.0, [0.0, 0.0, -2.0]);
    stage
}

#[test]
fn glass_tints_what_is_behind_it_and_metal_lets_nothing_through() {
    let mut stage = before_a_white_wall();
    assert_near(stage.shows(paint([1.0, 0.5, 0.0]).transmission(0.5)), encoded([0.48, 0.24, 0.0]), 1);
    assert_near(stage.shows(glass().metallic(1.0)), BLACK, 1);
    assert_near(stage.shows_turned(glass(), tilted(70.0)), encoded([1.0 - schlick(0.04, 0.342); 3]), 2);
}

#[test]
fn glass_shows_the_sky_blended_things_and_other_glass() {
    for pipeline in ["forward", "deferred"] {
        let mut stage = under_sky(0.0);
        stage.pipeline(pipeline);
        stage.set("background", "ffffff");
        stage.card(Material::unlit([0.0, 0.0, 1.0, 0.5]).alpha(AlphaMode::Blend), 1.0, [0.0, 0.0, -2.0]);
        stage.card(paint([1.0, 0.5, 1.0]).transmission(1.0), 1.0, [0.0, 0.0, -1.0]);
        assert_near(stage.shows(glass()), encoded(Vec3::new(0.5, 0.25, 1.0) * 0.96 * 0.96), 2);
    }
}

#[test]
fn a_volume_absorbs_by_its_thickness_in_the_world() {
    let mut stage = before_a_white_wall();
    let solid = glass().volume(0.25, [1.0, 0.5, 0.1], 0.25);
    stage.place(
        shapes::cube(Vec3::new(1.0, 1.0, 0.25)),
        solid,
        Transform::IDENTITY.with_scale(Vec3::new(1.0, 3.0, 2.0)),
    );
    assert_near(at(&stage.draw(), 0.5, 0.5), encoded(Vec3::new(1.0, 0.25, 0.01) * 0.96 * 0.96), 2);
}

/// The red, green and blue of the middle row of a picture of a wall that is white left of x = 0, through a tile.
fn edge_through(material: Material, normal: Vec3) -> [Vec<f32>; 3] {
    let mut stage = under_sky(0.0);
    stage.size = [400, 400];
    stage.card(Material::unlit(Vec4::ONE), 5.0, [-5.0, 0.0, -2.0]);
    stage.tile(material.specular(0.0, Vec3::ONE), normal);
    let picture = stage.draw();
    [0, 1, 2]
        .map(|channel| (140..260).map(|x| srgb_to_linear(f32::from(picture.pixel(x, 200)[channel]) / 255.0)).collect())
}

#[test]
fn a_volume_shifts_what_is_behind_by_snells_law_and_dispersion_parts_the_colours() {
    // In pixels, of which a metre at the tile has 100. The eye is 11.34 metres away.
    let shift = |ior: f32| {
        let (across, along) = (PI / 4.0 - ((PI / 4.0).sin() / ior).asin()).sin_cos();
        across * 100.0 * 11.34 / (11.34 + along)
    };
    let edges = |material| edge_through(material, tilted(45.0)).map(|row| row.iter().sum::<f32>() - 60.0);
    let solid = || glass().volume(1.0, Vec3::ONE, 0.0);
    for (material, indices) in
        [(glass(), [1.0; 3]), (solid(), [1.5; 3]), (solid().ior(2.0).dispersion(12.0), [1.7, 2.0, 2.3])]
    {
        let found = edges(material);
        assert!(
            found.iter().zip(indices).all(|(found, ior)| (found - shift(ior)).abs() < 1.0),
            "{found:?} {indices:?}"
        );
    }
}

#[test]
fn a_volume_does_not_refract_what_stands_in_front_of_it() {
    let mut stage = before_a_white_wall();
    // The refracted ray leaves 0.3 metres to the left, where this is on the screen.
    stage.card(unlit(RED), 0.2, [-0.3, 0.0, 2.0]);
    let solid = glass().specular(0.0, Vec3::ONE).volume(1.0, Vec3::ONE, 0.0);
    assert_near(stage.shows_turned(solid, tilted(45.0)), [255; 3], 1);
}

#[test]
fn roughness_frosts_glass_unless_its_index_is_one() {
    let blurred =
        |material| edge_through(material, Vec3::Z)[1].iter().filter(|light| (0.25..0.75).contains(*light)).count();
    let widths =
        [glass(), glass().roughness(0.5).ior(1.0), glass().roughness(0.25), glass().roughness(0.5)].map(blurred);
    assert!(
        widths[0] <= 1 && widths[1] <= 1 && widths[2] >= 4 && (3 * widths[2]..6 * widths[2]).contains(&widths[3]),
        "{widths:?}"
    );
}

#[test]
fn a_light_shines_through_frosted_glass() {
    let mut stage = under_sky(0.0);
    stage.set("shadows", "off");
    stage.sun(tilted(140.0));
    let expected = ggx(tilted(40.0), Vec3::Z, [0.49; 2]);
    assert_near(stage.shows(glass().roughness(0.7).specular(0.0, Vec3::ONE)), encoded([expected; 3]), 2);
}
