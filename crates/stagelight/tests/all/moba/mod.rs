//! The effects of the `moba` pipeline, each on a white floor under a parallel camera.

mod decals;
mod fog_of_war;
mod grass;
mod ground_shadows;
mod outlines;
mod units;
mod water;
mod whole;

use stagelight::extend::Feature;
use stagelight::features::skinned_meshes::UNIT_CLASS;
use stagelight::glam::{Vec2, Vec3};
use stagelight::{Backend, Camera, Image, Material, NodeId, Projection, Tier, Transform, shapes};

use crate::stage::*;

const WHITE: [u8; 3] = [255; 3];

/// A forward pipeline that knows nothing of units, with some commands before its geometry and some after.
fn forward_with(before: &str, after: &str) -> String {
    format!(
        r#"<Pipeline><CommandQueue><Stage id="All">
          {before}
          <ClearTarget depthBuf="true" colBuf0="true" col_A="1" />
          <DrawGeometry context="FORWARD" />
          {after}
        </Stage></CommandQueue></Pipeline>"#
    )
}

/// Nothing yet, under a camera that sees x and z from -4 to 4 at 16 pixels a metre.
fn empty_on(device: (Backend, Tier), pipeline: &str) -> Stage {
    let mut stage = Stage::new(device, 1.0, Transform::from_xyz(0.0, 12.0, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z));
    let camera = stage.camera;
    stage.scene().set_camera(camera, Camera::new(Projection::orthographic(8.0, 8.0, 0.1, 50.0))).unwrap();
    stage.size = [128, 128];
    stage.pipeline(pipeline);
    stage
}

fn empty(pipeline: &str) -> Stage {
    empty_on((Backend::Auto, Tier::Auto), pipeline)
}

/// As [`empty`], with a floor at y = 0.
fn floored(pipeline: &str, floor: Material) -> Stage {
    let mut stage = empty(pipeline);
    stage.place(shapes::plane(Vec2::splat(10.0)), floor, Transform::IDENTITY);
    stage
}

fn white_floor(pipeline: &str) -> Stage {
    floored(pipeline, unlit(WHITE))
}

fn feature<F: Feature>(stage: &mut Stage) -> &mut F {
    stage.renderer.feature_mut().unwrap()
}

/// A level square, `side` metres wide.
fn tile(stage: &mut Stage, material: Material, side: f32, center: [f32; 3]) -> NodeId {
    stage.place(shapes::plane(Vec2::splat(side)), material, Transform::from_translation(center.into()))
}

fn unit(color: [u8; 3]) -> Material {
    unlit(color).class(UNIT_CLASS)
}

/// The colour of the pixel that holds a point.
fn seen(picture: &Image, x: f32, z: f32) -> [u8; 3] {
    at(picture, 0.5 + x / 8.0, 0.5 + z / 8.0)
}

fn draw_after(stage: &mut Stage, seconds: f64) -> Image {
    stage.scene().advance(seconds);
    stage.draw()
}
