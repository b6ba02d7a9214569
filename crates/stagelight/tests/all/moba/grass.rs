use stagelight::features::grass::{Bender, Grass, Tuft};
use stagelight::glam::UVec2;

use super::*;

/// One red tuft, a metre high, in still air under a sun that is straight above.
fn lawn(pipeline: &str) -> Stage {
    let mut stage = floored(pipeline, unlit(BLUE));
    stage.sun(Vec3::Y);
    stage.set("shadows", "off");
    let grass = feature::<Grass>(&mut stage);
    grass.wind = Vec2::ZERO;
    grass.plant(&[Tuft::new(Vec3::ZERO).size(1.0, 0.5).colors(Vec3::X * 0.1, Vec3::X * 0.7)]).unwrap();
    stage
}

/// The points where red shows, in metres.
fn blades(picture: &Image) -> Vec<Vec2> {
    let pixels = (0..128 * 128).map(|at| UVec2::new(at % 128, at / 128));
    let is_blade = |at: &UVec2| matches!(picture.pixel(at.x, at.y), [20..=255, 0, 0, _]);
    pixels.filter(is_blade).map(|at| (at.as_vec2() + 0.5) / 16.0 - 4.0).collect()
}

fn middle(picture: &Image) -> Vec2 {
    let points = blades(picture);
    points.iter().sum::<Vec2>() / points.len() as f32
}

#[test]
fn a_tuft_stands_at_its_place_and_brightens_toward_its_tips() {
    for pipeline in ["moba", &forward_with("", "<DrawGrass />")] {
        let mut stage = lawn(pipeline);
        assert!(middle(&stage.draw()).length() < 0.15);
        // From the side, with the ground across the middle of the picture.
        let node = stage.renderer.scene().camera_node(stage.camera).unwrap();
        stage.scene().set_transform(node, Transform::from_xyz(0.0, 0.0, 12.0)).unwrap();
        let picture = stage.draw();
        let highest = blades(&picture).iter().map(|at| -at.y).fold(0.0, f32::max);
        assert!((0.7..=1.1).contains(&highest), "{highest}");
        let brightest = |y| (0..128).map(|x| picture.pixel(x, y)[0]).max().unwrap();
        assert!(brightest(63).abs_diff(srgb(0.13)) < 10 && brightest(53) > srgb(0.35), "{}", brightest(63));
    }
}

#[test]
fn wind_lays_it_over_and_keeps_it_moving() {
    let mut stage = lawn("moba");
    feature::<Grass>(&mut stage).wind = Vec2::new(0.0, 1.0);
    let (before, after) = (stage.draw(), draw_after(&mut stage, 0.5));
    assert!(middle(&before).y > 0.15 && middle(&after).y > 0.15 && differing(&before, &after, 8) > 0.001);
}

#[test]
fn it_bends_away_from_a_unit_and_springs_back() {
    let mut stage = lawn("moba");
    let upright = middle(&stage.draw());
    let walker = tile(&mut stage, unit(GREEN), 0.5, [-0.4, 0.01, 0.0]);
    assert!(middle(&draw_after(&mut stage, 1.0)).x > upright.x + 0.2);
    stage.scene().set_translation(walker, Vec3::new(-0.4, 3.0, 2.0)).unwrap();
    assert!(middle(&draw_after(&mut stage, 0.1)).x > upright.x + 0.15);
    assert_eq!(middle(&draw_after(&mut stage, 5.0)), upright);

    feature::<Grass>(&mut stage).set_benders(&[Bender::new(Vec3::Z * 0.5, 0.5)]).unwrap();
    assert!(middle(&draw_after(&mut stage, 1.0)).y < upright.y - 0.2);
}

#[test]
fn all_that_is_in_view_takes_one_draw_and_bad_tufts_are_refused() {
    let mut stage = lawn("moba");
    let one = whole::stats(&mut stage);
    let grass = feature::<Grass>(&mut stage);
    grass.plant(&[1.0, 2.0, 100.0, 200.0].map(|x| Tuft::new(Vec3::X * x))).unwrap();
    assert_eq!(grass.plant(&[Tuft::new(Vec3::ZERO), Tuft::new(Vec3::NAN)]).unwrap_err().id(), "not-finite");
    assert!(grass.plant(&[Tuft::new(Vec3::ZERO).size(0.0, 1.0)]).is_err() && grass.tufts().len() == 5);
    assert!(grass.plant(&vec![Tuft::new(Vec3::ZERO); Grass::MAX_TUFTS]).is_err());
    assert!(grass.set_benders(&[Bender::new(Vec3::ZERO, f32::INFINITY)]).is_err());
    let three = whole::stats(&mut stage);
    assert_eq!((three.draw_calls, three.triangles), (one.draw_calls, one.triangles + 2 * 30));
    feature::<Grass>(&mut stage).retain(|_| false);
    assert!(blades(&stage.draw()).is_empty());
}
