//! Bodies and clothes. Heads and what sits on them are modelled round the neck; colours are sRGB codes.

use std::f32::consts::{PI, TAU};

use stagelight::glam::{FloatExt, Vec3, vec3};

use crate::arena::finish::Finish;
use crate::kit::Bone::*;
use crate::kit::{Rig, Shape, curve, ease, rgb};

pub(super) const GOLD: u32 = 0xffc23d;
pub(super) const STEEL: u32 = 0xcfdcec;
pub(super) const IRON: u32 = 0x565a70;
pub(super) const LEATHER: u32 = 0x7a4a2c;
pub(super) const WOOD: u32 = 0x8a5a34;
pub(super) const IVORY: u32 = 0xfff0d2;
pub(super) const FAIR: u32 = 0xffcfa6;
const NIGHT: u32 = 0x120c22;

pub(super) struct Outfit {
    pub top: u32,
    pub sleeves: u32,
    pub gloves: u32,
    pub legs: u32,
    pub boots: u32,
    /// How thick the limbs are: 1 for an athlete.
    pub brawn: f32,
}

/// All but the head.
pub(super) fn body(rig: &Rig, outfit: &Outfit) -> Shape {
    let (width, height, brawn) = (rig.shoulders, rig.torso, outfit.brawn);
    let outline =
        [(0.0, -0.2), (0.62, -0.12), (0.66, 0.05), (0.6, 0.25), (0.88, 0.6), (0.9, 0.82), (0.5, 1.0), (0.0, 1.04)];
    let trunk = Shape::lathe(&outline, 12).smooth().scaled(width, height, width * 0.78).matte(outfit.top);
    let belt = Shape::torus(width * 0.63, 0.065, 12).scaled(1.0, 1.2, 0.8).matte(LEATHER)
        + Shape::block(0.2, 0.18, 0.08, 0.03).metal(GOLD).at(0.0, 0.0, width * 0.56);
    let cuff = |radius: f32, length: f32| Shape::lathe(&[(radius * 0.7, 0.0), (radius, length), (0.0, length)], 8);
    let glove = Shape::blob(0.22, 0.24, 0.24, 0.2, 8) + cuff(0.135, 0.2).at(0.0, 0.06, 0.0);
    let boot = Shape::blob(0.23, 0.2, 0.4, 0.3, 8).at(0.0, 0.02, 0.07).scaled(brawn, 1.0, brawn);
    let side = rig.arm([0.12, 0.095, 0.08].map(|radius| radius * brawn)).matte(outfit.sleeves)
        + rig.leg([0.15, 0.115, 0.085].map(|radius| radius * brawn)).matte(outfit.legs)
        + rig.wear(HandL, glove.sized(brawn).matte(outfit.gloves))
        + rig.wear(FootL, boot.matte(outfit.boots))
        + cuff(0.15 * brawn, rig.legs * 0.36).matte(outfit.boots).moved(rig.joint(FootL)).on(ShinL);
    trunk.moved(rig.joint(Hips)).bending(Chest, Hips, rig.joint(Chest).y, 0.15)
        + rig.wear(Hips, belt.at(0.0, height * 0.14, 0.0))
        + side.paired()
}

pub(super) fn face(skin: u32, iris: u32) -> Shape {
    let eye = Shape::blob(0.11, 0.12, 0.05, 0.0, 8).color(Vec3::ONE)
        + Shape::blob(0.07, 0.1, 0.05, 0.0, 6).color(rgb(iris)).at(-0.008, 0.0, 0.012)
        + Shape::block(0.14, 0.035, 0.05, 0.0).color(rgb(NIGHT)).roll(14.0).at(0.0, 0.062, 0.008);
    let skull = Shape::blob(0.56, 0.58, 0.54, 0.08, 12) + Shape::ball(0.04, 5).at(0.0, -0.07, 0.26);
    (skull.matte(skin) + eye.yaw(20.0).at(0.115, 0.0, 0.24).paired()).at(0.0, 0.26, 0.02)
}

/// Two slits of light.
pub(super) fn glare(color: u32) -> Shape {
    Shape::blob(0.13, 0.075, 0.06, 0.0, 6).glowing(color).roll(18.0).at(0.11, 0.0, 0.0).paired()
}

/// Darkness with two eyes, to go under a hood.
pub(super) fn shadowed_face(eyes: u32) -> Shape {
    Shape::ball(0.28, 8).color(rgb(NIGHT)).at(0.0, 0.26, 0.03) + glare(eyes).at(0.0, 0.27, 0.29)
}

/// A hood with a trimmed opening, whose peak trails back by `peak`.
pub(super) fn hood(color: u32, trim: u32, peak: f32) -> Shape {
    let profile =
        [(0.29, -0.25), (0.36, -0.08), (0.35, 0.1), (0.24, 0.3), (0.1, 0.34 + peak * 0.5), (0.0, 0.36 + peak)];
    let cowl = Shape::lathe(&profile, 12).smooth().pitch(-90.0).warped(|point| {
        point + Vec3::Y * (ease(0.2, 1.0, -point.z) * 0.3 + ease(0.12, 0.0, point.x.abs()) * point.y.max(0.0) * 0.16)
    });
    let rim = Shape::torus(0.29, 0.045, 12).pitch(90.0).at(0.0, 0.0, 0.25);
    let mantle = Shape::lathe(&[(0.46, -0.2), (0.36, -0.04), (0.18, 0.06)], 10).scaled(1.0, 1.0, 0.85);
    (cowl.matte(color) + rim.matte(trim)).pitch(-12.0).at(0.0, 0.29, 0.0) + mantle.matte(color)
}

/// A horn, lock of hair or tail: thickest a little way along, and pointed at its end.
pub(super) fn strand(points: &[Vec3], radius: f32) -> Shape {
    Shape::tube(&curve(points, 3), 6, |along| radius * (1.0 - along * along) * (0.7 + 0.3 * ease(0.0, 0.3, along)))
}

/// A cap of hair with a fringe, and locks that fall by `length`.
pub(super) fn hair(color: u32, length: f32) -> Shape {
    let lock = |turn: f32| {
        strand(&[vec3(0.0, 0.5, -0.1), vec3(0.0, 0.3, -0.29), vec3(0.0, 0.3 - length, -0.36)], 0.14).yaw(turn)
    };
    let fringe = strand(&[vec3(0.0, 0.54, 0.12), vec3(0.16, 0.46, 0.24), vec3(0.3, 0.14, 0.17)], 0.1).paired();
    let cap = Shape::ball(0.3, 10).at(0.0, 0.33, -0.04);
    ([-75.0, -38.0, 0.0, 38.0, 75.0].map(lock).into_iter().sum::<Shape>() + cap + fringe).matte(color)
}

/// A pleated cape, whose hem is cut into points `rags` long.
pub(super) fn cape(rig: &Rig, color: u32, hem: u32, width: f32, rags: f32) -> Shape {
    let top = rig.joint(Cape) + vec3(0.0, 0.1, -0.02);
    let cloth = Shape::sheet(10, 7, |uv| {
        let (across, pleat) = (uv.x * 2.0 - 1.0, (uv.x * 5.0 * TAU).cos());
        let drop = uv.y * (top.y - 0.28 + rags * pleat * uv.y - across * across * 0.12);
        let back = 0.3 * uv.y.sqrt() + pleat * 0.05 * uv.y - across * across * 0.2;
        top + vec3(-across * FloatExt::lerp(rig.shoulders * 0.75, width, uv.y.powf(0.7)), -drop, -back)
    });
    let dyed = cloth.matte(color).each(|vertex| {
        vertex.color = if vertex.uv.y > 0.95 { rgb(hem) } else { vertex.color };
    });
    dyed.two_sided().bending(Cape, CapeEnd, rig.legs, 0.3)
}

/// A pleated skirt from the waist down to `hem` metres above the ground. It sways with the thighs.
pub(super) fn robe(rig: &Rig, color: u32, trim: u32, flare: f32, hem: f32) -> Shape {
    let (waist, top) = (rig.shoulders * 0.64, rig.legs + 0.08);
    let cone = |from: f32, to: f32, rows: usize, lift: f32| {
        Shape::sheet(16, rows, |uv| {
            let down = from + (to - from) * uv.y;
            let radius = waist + (flare - waist) * down.powf(0.8) + (uv.x * 8.0 * TAU).cos() * 0.035 * down + lift;
            let (sin, cos) = (uv.x * TAU - PI).sin_cos();
            vec3(sin * radius, top + (hem - top) * down, cos * radius * 0.9)
        })
    };
    (cone(0.0, 0.86, 3, 0.0).matte(color) + cone(0.85, 1.0, 1, 0.012).color(rgb(trim))).each(|vertex| {
        let sway = ease(top, 0.0, vertex.position.y) * ease(0.0, 0.25, vertex.position.x.abs()) * 0.6;
        vertex.joints = [Hips as u16, if vertex.position.x > 0.0 { ThighL } else { ThighR } as u16];
        vertex.weights = [1.0 - sway, sway].into();
    })
}

/// Two overlapping plates for the left shoulder.
pub(super) fn pauldron(radius: f32, color: u32, trim: u32) -> Shape {
    let dome = Shape::lathe(&[(1.0, 0.0), (0.92, 0.36), (0.6, 0.68), (0.0, 0.82)], 10).metal(color);
    let plate = dome + Shape::torus(1.0, 0.12, 10).metal(trim);
    (plate.clone().roll(-18.0) + plate.sized(0.8).roll(-42.0).at(0.42, -0.42, 0.0)).sized(radius).at(0.04, 0.04, 0.0)
}

/// A left wing of long feathers, from its root.
pub(super) fn wing(root: u32, tip: u32) -> Shape {
    let bone = curve(&[Vec3::ZERO, vec3(0.35, 0.42, 0.0), vec3(0.8, 0.62, 0.0)], 4);
    let feather = |index: usize, length: f32, lift: f32, color: u32| {
        let vane = Shape::extrusion(&[(0.0, 0.0), (0.12, 0.35), (0.11, 0.75), (0.0, 1.0), (-0.1, 0.6)], 0.04, 0.0);
        let spread = vane.gradient(rgb(root), rgb(color)).scaled(1.1, length * (0.55 + index as f32 * 0.07), 1.0);
        spread.yaw(14.0).roll(-178.0 + index as f32 * 13.5).moved(bone[index] + Vec3::Z * lift)
    };
    let feathers = (1..9).map(|index| feather(index, 1.05, 0.0, tip) + feather(index, 0.6, -0.05, root));
    feathers.sum::<Shape>() + Shape::tube(&bone, 6, |along| 0.1 - along * 0.04).color(rgb(root))
}
