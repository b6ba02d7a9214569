//! The techniques of the `mobile` pipeline.

mod ambience;
mod character_shadows;
mod characters;
mod depth_of_field;
mod lite;
mod pipeline;
mod reflections;
mod static_shadows;
mod surfaces;

use stagelight::glam::Vec3;
use stagelight::{Backend, Image, Stats, Tier, View};

use crate::stage::*;

const ANY: (Backend, Tier) = (Backend::Auto, Tier::Auto);
/// At 45 degrees from -X, so a shadow lies as far along +X as its caster is high.
const WEST: Vec3 = Vec3::new(-1.0, 1.0, 0.0);

/// [`Stage::above`], through `mobile`.
fn floor(device: (Backend, Tier)) -> Stage {
    let mut stage = Stage::above_on(device);
    stage.pipeline("mobile");
    stage
}

/// [`Stage::front`], through `mobile`.
fn wall(device: (Backend, Tier)) -> Stage {
    let mut stage = Stage::front_on(device);
    stage.pipeline("mobile");
    stage
}

/// The colour of the floor at a point.
fn on_floor(picture: &Image, x: f32, z: f32) -> [u8; 3] {
    at(picture, 0.5 + x / 8.0, 0.5 + z / 8.0)
}

/// The linear light of a picture's red.
fn light([red, ..]: [u8; 3]) -> f32 {
    let encoded = f32::from(red) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Draws a frame, and says what it did.
fn frame(stage: &mut Stage) -> Stats {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap()
}

/// The ids of the problems that a frame reports.
fn problems(stage: &mut Stage) -> Vec<&'static str> {
    frame(stage);
    stage.renderer.take_diagnostics().into_iter().map(|problem| problem.id).collect()
}
