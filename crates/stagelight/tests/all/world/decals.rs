use stagelight::features::decals::{SurfaceDecal, SurfaceDecals};
use stagelight::glam::{Vec3, vec3};
use stagelight::{Material, TextureData};

use super::*;

const PAINT: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

fn add(stage: &mut Stage, decal: SurfaceDecal) {
    stage.feature::<SurfaceDecals>().add(decal).unwrap();
}

#[test]
fn a_mark_on_a_wall_is_lit_with_it_and_is_dark_in_the_dark() {
    everywhere(Stage::front_on, |stage| {
        stage.card(grey(), 2.0, [0.0; 3]);
        stage.card(grey().flag("NO_DECALS"), 0.2, [1.0, 1.0, 0.01]);
        // Red at the top left, green at the top right, and clear below.
        let row = [[255, 0, 0, 255].repeat(16), [0, 255, 0, 255].repeat(16)].concat();
        let map =
            stage.scene().add_texture(TextureData::rgba8(32, 32, [row.repeat(16), vec![0; 2048]].concat())).unwrap();
        add(stage, SurfaceDecal::new(Vec3::ZERO, Vec3::Z, 3.0).color_map(map));
        add(stage, SurfaceDecal::new([-0.4, 1.1, 0.0], Vec3::Z, 0.6).color([0.0, 0.0, 1.0, 1.0]));
        // One that faces away, and one that does not reach.
        add(stage, SurfaceDecal::new([-1.0, -1.0, 0.0], Vec3::NEG_Z, 1.0).color(PAINT));
        add(stage, SurfaceDecal::new([1.0, -1.0, 0.3], Vec3::Z, 1.0).color(PAINT));
        assert!(stage.draw().rgba.chunks(4).all(|pixel| pixel[..3] == BLACK));
        stage.set("ambient", "0.5");
        let picture = stage.draw();
        let is_only =
            |color: [u8; 3], channel: usize| color[channel].abs_diff(srgb(0.5)) < 3 && color[(channel + 1) % 3] < 45;
        for (x, y, channel) in [(-1.0, 0.5, 0), (0.5, 0.5, 1), (-0.4, 1.1, 2)] {
            assert!(is_only(on_wall(&picture, x, y), channel), "{x} {y}: {:?}", on_wall(&picture, x, y));
        }
        for (x, y) in [(1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.75, 0.5)] {
            assert_near(on_wall(&picture, x, y), grey_of(0.25), 3);
        }
    });
}

#[test]
fn its_normal_and_its_roughness_change_the_light_as_a_materials_would() {
    let mut stage = Stage::front();
    stage.sun(vec3(0.6, 0.0, 0.8));
    stage.card(grey(), 2.0, [0.0; 3]);
    stage.card(grey().roughness(0.5).metallic(1.0), 0.3, [0.0, -1.5, 0.3]);
    // It leans toward the sun, and then away from it, where the cosine is 0.28.
    let leaning = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![204, 128, 230, 255])).unwrap();
    let dent = |x: f32| SurfaceDecal::new([x, 1.0, 0.0], Vec3::Z, 1.0).paints(false).normal_map(leaning);
    add(&mut stage, dent(-1.0));
    add(&mut stage, dent(1.0).angle(std::f32::consts::PI));
    add(
        &mut stage,
        SurfaceDecal::new([0.0, -0.5, 0.0], Vec3::Z, 1.0).reach(0.1).paints(false).roughness(0.5).metallic(1.0),
    );
    let picture = stage.draw();
    for (x, cosine) in [(-1.0, 1.0), (0.0, 0.8), (1.0, 0.28)] {
        assert_near(on_wall(&picture, x, 1.0), grey_of(0.5 * cosine), 7);
    }
    assert_near(on_wall(&picture, 0.0, -0.5), on_wall(&picture, 0.0, -1.55), 6);
}

#[test]
fn it_follows_its_node_and_goes_with_it() {
    let mut stage = Stage::front();
    stage.set("ambient", "1");
    let door = stage.card(grey(), 0.8, [-1.0, 0.0, 0.0]);
    add(&mut stage, SurfaceDecal::new([0.0, 0.4, 0.0], Vec3::Z, 0.6).color(PAINT).node(door));
    assert!(on_wall(&stage.draw(), -1.0, 0.4)[1] < 70);
    stage.scene().set_translation(door, Vec3::X).unwrap();
    assert!(on_wall(&stage.draw(), 1.0, 0.4)[1] < 70);
    stage.scene().remove_node(door).unwrap();
    stage.card(grey(), 2.0, [0.0; 3]);
    assert_near(on_wall(&stage.draw(), 1.0, 0.4), grey_of(0.5), 3);
    let decals = stage.feature::<SurfaceDecals>();
    assert_eq!(decals.ids().len(), 0);
    for bad in [
        SurfaceDecal::new(Vec3::NAN, Vec3::Y, 1.0),
        SurfaceDecal::new(Vec3::X, Vec3::ZERO, 1.0),
        SurfaceDecal::new(Vec3::X, Vec3::Y, 0.0),
    ] {
        assert!(decals.add(bad).is_err());
    }
}

#[test]
fn the_grid_finds_each_of_thousands_beside_a_vast_one() {
    let mut stage = Stage::front();
    stage.set("ambient", "1");
    stage.card(Material::pbr(), 2.0, [0.0; 3]);
    add(&mut stage, SurfaceDecal::new([9.0, 0.0, 0.0], Vec3::Z, 60.0).color([0.0, 1.0, 0.0, 1.0]));
    let places = || (0..4096).map(|index| ((index % 64) as f32 * 0.5 - 15.75, (index / 64) as f32 * 0.5 - 15.75));
    for (x, y) in places() {
        add(&mut stage, SurfaceDecal::new([x, y, 0.0], Vec3::Z, 0.3).color(PAINT));
    }
    let picture = stage.draw();
    for (x, y) in places().filter(|(x, y)| x.abs().max(y.abs()) < 1.5) {
        assert!(on_wall(&picture, x, y)[1] < 70 && on_wall(&picture, x + 0.25, y + 0.25)[0] < 70, "{x} {y}");
    }
}
