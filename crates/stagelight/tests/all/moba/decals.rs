use stagelight::TextureData;
use stagelight::features::decals::{Decal, Decals};

use super::*;

const PAINT: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

#[test]
fn a_ring_climbs_the_ground_within_its_reach_and_spares_units() {
    for pipeline in ["moba", &forward_with("", "<DrawDecals />")] {
        let mut stage = white_floor(pipeline);
        stage.set("shadows", "off");
        tile(&mut stage, unlit(GREEN), 1.0, [3.0, 0.5, 0.0]);
        tile(&mut stage, unlit(GREEN), 1.0, [-3.0, 1.5, 0.0]);
        tile(&mut stage, unit(RED), 1.0, [0.0, 0.2, 3.0]);
        feature::<Decals>(&mut stage).add(Decal::ring(Vec3::ZERO, 3.0, PAINT).line(0.2).fill(0.0)).unwrap();
        let picture = stage.draw();
        let round = [(0.0, -3.0), (3.0, 0.0), (-3.0, 0.0), (0.0, 3.0)].map(|(x, z)| seen(&picture, x, z));
        assert_eq!(round, [BLUE, BLUE, GREEN, RED]);
        assert_eq!([-2.3, -3.7].map(|z| seen(&picture, 0.0, z)), [WHITE; 2]);

        feature::<Decals>(&mut stage).clear();
        assert_eq!(seen(&stage.draw(), 0.0, -3.0), WHITE);
    }
}

#[test]
fn every_shape_lies_where_it_is_put_and_all_take_one_draw() {
    let mut stage = floored("moba", unlit(RED));
    let none = whole::stats(&mut stage).draw_calls;
    let point = |x, z| Vec3::new(x, 0.0, z);
    for decal in [
        Decal::cone(point(-3.5, -2.5), point(-1.0, -2.5), 1.0, PAINT).line(0.2),
        Decal::arrow(point(2.0, -3.8), point(2.0, -0.5), 0.8, PAINT).line(0.2),
        Decal::blob(point(-2.97, 0.53), 1.0, [0.0, 0.0, 1.0, 0.5]).glow(1.0),
        Decal::scorch(point(-1.0, 2.8), 1.0, [0.0, 0.0, 0.0, 1.0]),
        Decal::runes(point(2.0, 2.0), 1.5, PAINT).line(0.2),
        Decal::ring(Vec3::ZERO, 0.0, PAINT),
    ] {
        feature::<Decals>(&mut stage).add(decal).unwrap();
    }
    let picture = stage.draw();
    assert_eq!([(-1.0, -2.5), (2.4, -2.0), (2.0, -0.55), (3.5, 2.0)].map(|(x, z)| seen(&picture, x, z)), [BLUE; 4]);
    assert_eq!([(-3.5, -3.8), (-3.9, -1.2), (3.2, -2.5), (0.2, 3.8)].map(|(x, z)| seen(&picture, x, z)), [RED; 4]);
    assert_near(seen(&picture, -2.97, 0.53), [255, 0, srgb(0.5)], 1);
    assert!(seen(&picture, -1.0, 2.8)[0] <= srgb(0.135));

    assert_eq!(whole::stats(&mut stage).draw_calls, none + 1);
}

#[test]
fn an_image_is_turned_and_cut_from_its_atlas() {
    let mut stage = white_floor("moba");
    let texels = (0..256).flat_map(|at| [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]][at % 16 / 4]);
    let texture = stage.scene().add_texture(TextureData::rgba8(16, 16, texels.collect())).unwrap();
    let atlas = stage.scene().add_material(Material::pbr().texture("base_color_map", texture)).unwrap();
    let decals = feature::<Decals>(&mut stage);
    decals.add(Decal::image(Vec3::X * -2.0, [4.0, 1.0], atlas).turned(std::f32::consts::FRAC_PI_2)).unwrap();
    decals.add(Decal::image(Vec3::X * 2.0, [2.0, 2.0], atlas).region([0.25, 0.0], [0.5, 1.0])).unwrap();
    assert_eq!(decals.add(Decal::ring(Vec3::NAN, 1.0, PAINT)).unwrap_err().id(), "not-finite");
    let picture = stage.draw();
    assert_eq!([-1.5, -0.5, 0.5, 1.5].map(|z| seen(&picture, -2.0, z)), [RED, GREEN, BLUE, WHITE]);
    assert_eq!([1.5, 2.5, 3.1].map(|x| seen(&picture, x, 0.0)), [GREEN, GREEN, WHITE]);

    stage.scene().remove_material(atlas).unwrap();
    let picture = stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    assert!(stage.renderer.take_diagnostics().has("stale-handle") && seen(&picture, 2.0, 0.0) == WHITE);
}
