//! The hero's horse. It faces +Z, and its legs are nodes that swing.

use std::f32::consts::TAU;

use stagelight::features::character_shadows::Character;
use stagelight::glam::{Quat, Vec3, vec3};
use stagelight::{MaterialId, NodeId, Scene, SceneError, Transform};

use super::set::{add_shape, mark_moving};
use crate::kit::{Shape, curve, rgb};

/// Where the rider's feet would be if he stood.
pub(super) const SEAT: Vec3 = vec3(0.0, 0.68, -0.05);
/// Metres to one round of its legs.
const STRIDE: f32 = 4.2;
/// Each leg's x and z, and its turn in the round.
const LEGS: [[f32; 3]; 4] = [[0.17, 0.52, 0.45], [-0.17, 0.52, 0.6], [0.18, -0.58, 0.0], [-0.18, -0.58, 0.13]];
const COAT: u32 = 0x7a4424;
const HAIR: u32 = 0x1e1410;

pub(super) struct Horse {
    pub root: NodeId,
    /// Each hip and its knee.
    legs: Vec<[NodeId; 2]>,
}

fn body() -> Shape {
    let limb = |path: &[Vec3], from: f32, to: f32| Shape::tube(&curve(path, 4), 9, |share| from + (to - from) * share);
    let barrel = Shape::blob(0.6, 0.66, 1.6, 0.25, 14).at(0.0, 1.2, -0.03)
        + Shape::blob(0.64, 0.7, 0.72, 0.15, 12).at(0.0, 1.23, -0.55)
        + Shape::blob(0.56, 0.74, 0.62, 0.15, 12).at(0.0, 1.22, 0.5);
    let crest = [vec3(0.0, 1.25, 0.5), vec3(0.0, 1.62, 0.86), vec3(0.0, 1.92, 1.08)];
    let head = limb(&[vec3(0.0, 1.97, 1.06), vec3(0.0, 1.84, 1.3), vec3(0.0, 1.62, 1.52)], 0.16, 0.08);
    let ears = Shape::cone(0.04, 0.17, 5).at(0.075, 2.05, 1.08).paired();
    let coat = barrel + (limb(&crest, 0.3, 0.15) + head).scaled(0.76, 1.0, 1.0) + ears;
    let mane = limb(&crest.map(|point| point + vec3(0.0, 0.17, -0.13)), 0.12, 0.08).scaled(0.35, 1.0, 1.0);
    let tail = limb(&[vec3(0.0, 1.45, -0.85), vec3(0.0, 1.3, -1.12), vec3(0.0, 0.7, -1.22)], 0.06, 0.11);
    let eyes = Shape::ball(0.022, 5).at(0.1, 1.91, 1.25).paired();
    let blanket = Shape::blob(0.66, 0.5, 0.72, 0.5, 10).at(0.0, 1.31, -0.03).color(rgb(0x2a8c88));
    let saddle = Shape::blob(0.44, 0.2, 0.54, 0.4, 8).at(0.0, 1.53, -0.05)
        + Shape::rod(vec3(-0.3, 1.62, -0.42), vec3(0.3, 1.62, -0.42), 0.1, 8);
    coat.color(rgb(COAT)) + (mane + tail + eyes).color(rgb(HAIR)) + blanket + saddle.color(rgb(0x4a2e1e))
}

impl Horse {
    pub fn new(scene: &mut Scene, material: MaterialId) -> Result<Self, SceneError> {
        let root = add_shape(scene, &body(), material, None, Transform::IDENTITY)?;
        let thigh =
            Shape::lathe(&[(0.0, -0.58), (0.06, -0.55), (0.08, -0.3), (0.15, 0.0), (0.0, 0.15)], 8).color(rgb(COAT));
        let shin =
            Shape::lathe(&[(0.0, -0.55), (0.075, -0.55), (0.055, -0.45), (0.04, -0.3), (0.055, 0.0), (0.0, 0.04)], 8);
        let (shin, mut legs) = (shin.gradient(rgb(HAIR), rgb(COAT)), Vec::new());
        for [x, z, _] in LEGS {
            let hip = add_shape(scene, &thigh, material, Some(root), Transform::from_xyz(x, 1.08, z))?;
            legs.push([hip, add_shape(scene, &shin, material, Some(hip), Transform::from_xyz(0.0, -0.53, 0.0))?]);
        }
        scene.attach(root, Character::default().priority(1), &[])?;
        mark_moving(scene, root)?;
        Ok(Self { root, legs })
    }

    /// `gallop` is from 0 for standing to 1. Returns its place, with the rocking of its back.
    pub fn stand(&self, scene: &mut Scene, at: Transform, metres: f32, gallop: f32) -> Result<Transform, SceneError> {
        let round = metres / STRIDE * TAU;
        for (&[hip, knee], [.., turn]) in self.legs.iter().zip(LEGS) {
            let (swing, lift) = (round - turn * TAU).sin_cos();
            scene.set_rotation(hip, Quat::from_rotation_x((swing * 0.62 - 0.12) * gallop))?;
            scene.set_rotation(knee, Quat::from_rotation_x((0.35 - lift).max(0.0) * 0.95 * gallop))?;
        }
        let rotation = at.rotation * Quat::from_rotation_x(round.cos() * -0.06 * gallop);
        let rocked = Transform { translation: at.translation + Vec3::Y * round.sin() * 0.06 * gallop, rotation, ..at };
        scene.set_transform(self.root, rocked).map(|()| rocked)
    }
}
