//! Health bars, floating text and the flash, with a pixel to a unit.

use stagelight::features::overlay::*;
use stagelight::glam::Vec3;
use stagelight::{Image, Transform};

use crate::overlay::{color, extent, pixel};
use crate::particle_looks::draw_at;
use crate::stage::*;

fn indicators(stage: &mut Stage) -> &mut Indicators {
    let indicators: &mut Indicators = stage.renderer.feature_mut().unwrap();
    indicators.set_scale(Scale::Pixels(1.0));
    indicators
}

fn is_green([red, green, _]: [u8; 3]) -> bool {
    green > 150 && red < 100
}

fn bar(position: Vec3) -> HealthBar {
    let mut bar = HealthBar::at(position, 1000.0).size(40.0, 10.0).color(color(GREEN));
    bar.trail = color(RED);
    bar
}

#[test]
fn a_bar_shows_health_and_a_trail_that_waits_and_then_drains() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let id = indicators(&mut stage).add_bar(bar(Vec3::Y)).unwrap();
        assert_eq!(extent(&stage.draw(), is_green), [12, 11, 52, 21]);
        indicators(&mut stage).set_health(id, 500.0, 1.0).unwrap();
        for (time, end) in [(1.3, 52), (1.6, 42), (1.9, 0)] {
            let picture = draw_at(&mut stage, time);
            assert_eq!((extent(&picture, is_green)[2], extent(&picture, |found| found == RED)[2]), (32, end), "{time}");
        }
    }
}

#[test]
fn ticks_mark_the_health_that_is_left_and_thin_out_when_crowded() {
    let mut stage = Stage::front();
    let id = indicators(&mut stage).add_bar(bar(Vec3::ZERO).ticks(200.0)).unwrap();
    indicators(&mut stage).reset_health(id, 700.0).unwrap();
    let ticks = |picture: &Image| (12..40).filter(|x| !is_green(pixel(picture, *x, 28))).collect::<Vec<_>>();
    assert_eq!(ticks(&stage.draw()), [20, 28, 36]);
    indicators(&mut stage).edit_bar(id, |bar| bar.tick = 25.0).unwrap();
    assert_eq!(ticks(&stage.draw()), [22, 32]);
}

#[test]
fn a_bar_follows_its_node_has_a_name_and_covers_farther_ones() {
    let mut stage = Stage::front();
    let node = stage.scene().add_node("", None, Transform::from_xyz(0.0, -2.0, 0.0)).unwrap();
    let near = HealthBar::over(node, 1.0, 1.0).size(40.0, 10.0).color(color(GREEN)).name("Ann");
    let near = indicators(&mut stage).add_bar(near).unwrap();
    indicators(&mut stage).add_bar(bar(Vec3::new(0.0, -1.0, -0.1)).color(color(BLUE))).unwrap();
    let picture = stage.draw();
    assert_eq!(extent(&picture, is_green), [12, 43, 52, 53]);
    let [left, _, right, bottom] = extent(&picture, |found| found[0] > 200);
    assert!((left + right).abs_diff(64) <= 2 && (35..=42).contains(&bottom), "the name: {left} {right} {bottom}");
    stage.scene().set_visible(node, false).unwrap();
    assert_eq!(extent(&stage.draw(), is_green)[2], 0);
    stage.scene().remove_node(node).unwrap();
    stage.draw();
    assert_eq!(indicators(&mut stage).set_health(near, 1.0, 0.0).unwrap_err().id(), "stale-handle");
}

#[test]
fn a_number_drifts_and_goes() {
    let mut stage = Stage::front();
    indicators(&mut stage).float(FloatingText::new(88, -Vec3::Y).drift([0.0, -32.0]).life(2.0), 1.0).unwrap();
    let [before, half, after] = [0.9, 2.0, 3.0].map(|time| extent(&draw_at(&mut stage, time), |found| found[0] > 200));
    // Half its life takes it three quarters of its way, from 48 to 24.
    assert!((half[0] + half[2]).abs_diff(64) <= 2 && (half[1] + half[3]).abs_diff(48) <= 2, "{half:?}");
    assert_eq!((before[2], after[2]), (0, 0));
}

#[test]
fn the_flash_is_strongest_at_the_corners_and_fades() {
    let mut stage = Stage::front();
    indicators(&mut stage).flash(color(RED), 2.0, 0.0).unwrap();
    let picture = draw_at(&mut stage, 1.0);
    assert_near(pixel(&picture, 0, 0), [srgb(0.25), 0, 0], 2);
    assert_near(pixel(&picture, 32, 32), [srgb(1.0 / 255.0), 0, 0], 2);
    assert_eq!(pixel(&draw_at(&mut stage, 2.0), 0, 0), BLACK);
}

#[test]
fn a_nan_is_refused() {
    let mut stage = Stage::front();
    let indicators = indicators(&mut stage);
    let id = indicators.add_bar(bar(Vec3::ZERO)).unwrap();
    let results = [
        indicators.add_bar(bar(Vec3::NAN)).map(drop),
        indicators.set_health(id, f32::NAN, 0.0),
        indicators.edit_bar(id, |bar| bar.position = Vec3::NAN),
        indicators.float(FloatingText::new(1, Vec3::NAN), 0.0),
        indicators.flash(Color::WHITE, f32::NAN, 0.0),
    ];
    assert_eq!(results.map(|result| result.unwrap_err().id()), ["not-finite"; 5]);
    assert_eq!(extent(&stage.draw(), is_green), [12, 27, 52, 37]);
}
