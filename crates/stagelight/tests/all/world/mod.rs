//! What an open world is made of.

mod billboards;
mod daylight;
mod decals;
mod fading;
mod lakes;
mod lit_particles;
mod terrain;

use stagelight::{Backend, Image, Stats, Tier, View};

use crate::stage::*;

/// Each stock pipeline on the best tier, and the two that differ most on the lowest.
fn everywhere(make: fn((Backend, Tier)) -> Stage, check: impl Fn(&mut Stage)) {
    let lowest = ["forward", "deferred"].map(|pipeline| ((Backend::Gl, Tier::Low), pipeline));
    for (device, pipeline) in PIPELINES.map(|pipeline| (DEVICES[0], pipeline)).into_iter().chain(lowest) {
        eprintln!("{pipeline} on {device:?}");
        let mut stage = make(device);
        let id = stage.pipeline(pipeline);
        if pipeline == "hdr" {
            stage.renderer.set_stage(id, "Bloom", false).unwrap();
        }
        check(&mut stage);
    }
}

/// For the stage that looks down.
fn on_floor(picture: &Image, x: f32, z: f32) -> [u8; 3] {
    at(picture, 0.5 + x / 8.0, 0.5 + z / 8.0)
}

/// For the stage that looks along -Z.
fn on_wall(picture: &Image, x: f32, y: f32) -> [u8; 3] {
    at(picture, 0.5 + x / 4.0, 0.5 - y / 4.0)
}

fn grey_of(linear: f32) -> [u8; 3] {
    [srgb(linear); 3]
}

fn stats(stage: &mut Stage) -> Stats {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap()
}
