//! The sky: from a file, and from the host.

use stagelight::features::environment::{Environment, Gradient};
use stagelight::glam::Vec3;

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
