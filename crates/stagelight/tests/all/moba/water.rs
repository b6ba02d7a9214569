use stagelight::features::ground::Area;
use stagelight::features::water::{Insect, LilyPad, Water, WaterBody};

use super::*;

/// Water a metre deep over a black bed, red in the shallows and blue in the deep, round a green rock 2 m wide.
fn pond(pipeline: &str, waves: f32, foam: f32) -> Stage {
    let mut stage = floored(pipeline, unlit(BLACK));
    stage.sun(Vec3::Y);
    stage.set("shadows", "off");
    stage.place(shapes::cube(Vec3::new(2.0, 4.0, 2.0)), unlit(GREEN), Transform::IDENTITY);
    let body = WaterBody::new(Area::new([-3.5, -4.0], [4.0, 4.0]), 1.0).colors(Vec3::X, Vec3::Z).clarity(1.0);
    feature::<Water>(&mut stage).set_bodies(&[body.waves(waves).foam(foam)]).unwrap();
    stage
}

#[test]
fn colour_and_opacity_follow_the_depth() {
    for pipeline in ["moba", &forward_with("", "<DrawWater />")] {
        let mut stage = pond(pipeline, 0.0, 0.0);
        tile(&mut stage, unlit(BLACK), 1.0, [3.0, 0.75, 0.0]);
        let picture = stage.draw();
        let over_black = |depth: f32| {
            let murk = 1.0 - (-depth).exp();
            [1.0 - murk, 0.0, murk].map(|part| srgb(part * (0.3 + 0.62 * murk)))
        };
        assert_near(seen(&picture, -3.0, 0.0), over_black(1.0), 2);
        assert_near(seen(&picture, 3.0, 0.0), over_black(0.25), 2);
        assert_eq!([0.0, -3.8].map(|x| seen(&picture, x, 0.0)), [GREEN, BLACK]);
    }
}

#[test]
fn foam_and_ripples_ring_a_rock_and_leave_with_it() {
    let mut stage = pond("moba", 0.0, 1.0);
    // Only foam has any green.
    let foam = |picture: &Image, z: f32| (-12..12).map(|x| seen(picture, x as f32 / 16.0, z)[1]).max().unwrap();
    let ripples = |picture: &Image| (22..32).map(|z| foam(picture, z as f32 / 16.0)).max().unwrap();
    let (first, later) = (stage.draw(), draw_after(&mut stage, 1.0));
    assert!(foam(&first, 1.02) > 200 && ripples(&first) > 60 && foam(&first, 2.6) == 0);
    assert!(differing(&first, &later, 8) > 0.01);

    let rock = stage.scene().raycast(stagelight::Ray::new(Vec3::Y * 9.0, Vec3::NEG_Y), u32::MAX).unwrap().object;
    stage.scene().remove_object(rock).unwrap();
    let open = stage.draw();
    assert_eq!((foam(&open, 1.02), ripples(&open)), (0, 0));
}

#[test]
fn waves_pads_and_insects_all_move() {
    let mut stage = pond("moba", 1.0, 0.0);
    let (first, later) = (stage.draw(), draw_after(&mut stage, 1.0));
    assert!(differing(&first, &later, 3) > 0.05);

    let mut stage = pond("moba", 0.0, 0.0);
    let water = feature::<Water>(&mut stage);
    let pad = LilyPad::new(Vec3::new(2.5, 1.0, 2.5), 0.8).color(Vec3::Y * 0.5);
    water.set_lily_pads(&[pad, LilyPad::new(Vec3::new(-2.0, 1.0, 2.5), 0.8).flower(Vec3::ONE)]).unwrap();
    water.set_insects(&[Insect::new(Vec3::new(0.0, 1.5, -2.7), 0.8).look(0.8, Vec3::Y)]).unwrap();
    let (first, later) = (stage.draw(), draw_after(&mut stage, 1.0));
    // A leaf covers its circle but for a notch, and drifts by a tenth of its radius.
    let leaf =
        (0..128 * 128).filter(|at| at / 128 > 84 && matches!(first.pixel(at % 128, at / 128), [0, 100..=255, 0, _]));
    let area = leaf.filter(|at| at % 128 > 84).count() as f32 / 256.0;
    assert!((0.7..1.0).contains(&(area / (std::f32::consts::PI * 0.64))), "{area}");
    assert!(seen(&first, -2.0, 2.5).into_iter().take(2).all(|part| part > 180));
    let insect = |picture: &Image| (0..128 * 44).find(|at| picture.pixel(at % 128, at / 128)[1] > 200).unwrap();
    assert_ne!(insect(&first), insect(&later));
}

#[test]
fn bad_water_is_refused() {
    let (mut water, area) = (Water::default(), Area::centered([1.0, 1.0]));
    assert_eq!(water.set_bodies(&[WaterBody::new(area, f32::NAN)]).unwrap_err().id(), "not-finite");
    assert!(water.set_bodies(&[WaterBody::new(Area::default(), 0.0)]).is_err());
    assert!(water.set_bodies(&[WaterBody::new(area, 0.0).clarity(0.0)]).is_err());
    assert!(water.set_bodies(&[WaterBody::new(area, 0.0); Water::MAX_BODIES + 1]).is_err());
    assert!(water.set_lily_pads(&[LilyPad::new(Vec3::NAN, 1.0)]).is_err());
    assert!(water.set_insects(&[Insect::new(Vec3::ZERO, 1e30)]).is_err());
}

#[test]
fn moving_a_lily_pad_makes_no_gpu_object() {
    let mut stage = pond("moba", 0.0, 0.0);
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let created = [2.0, 2.1, 2.2, 2.3].map(|x| {
        feature::<Water>(&mut stage).set_lily_pads(&[LilyPad::new(Vec3::new(x, 1.0, 0.0), 0.4)]).unwrap();
        stage.renderer.render(&[stagelight::View::new(stage.camera, &canvas)]).unwrap().gpu_objects_created
    });
    assert_eq!(created[2..], [0; 2]);
}
