//! Weapons. Each is gripped at the origin and points up; colours are sRGB codes.

use stagelight::glam::{Vec3, vec3};

use super::wardrobe::{GOLD, IRON, IVORY, LEATHER, STEEL, WOOD, strand};
use crate::arena::finish::{Finish, gem, shard};
use crate::kit::{Shape, curve};

fn shaft(below: f32, above: f32, color: u32) -> Shape {
    Shape::rod(Vec3::NEG_Y * below, Vec3::Y * above, 0.048, 6).matte(color)
}

pub(in crate::arena) fn sword(rune: u32) -> Shape {
    let blade = [(-0.13, 0.25), (0.13, 0.25), (0.18, 1.35), (0.0, 1.72), (-0.18, 1.35)];
    let quillon = [(0.0, 0.14), (0.24, 0.16), (0.4, 0.4), (0.2, 0.31), (0.0, 0.38)];
    Shape::extrusion(&blade, 0.1, 0.05).metal(0xf0f6ff)
        + Shape::block(0.06, 0.9, 0.11, 0.0).glowing(rune).at(0.0, 0.88, 0.0)
        + Shape::extrusion(&quillon, 0.15, 0.02).metal(GOLD).paired()
        + shaft(0.2, 0.2, LEATHER)
        + gem(0.1, 0.2).metal(GOLD).at(0.0, -0.26, 0.0)
}

/// It faces +Z.
pub(in crate::arena) fn kite_shield(field: u32) -> Shape {
    let outline = [(0.0, 0.62), (0.44, 0.48), (0.42, -0.1), (0.0, -0.72), (-0.42, -0.1), (-0.44, 0.48)];
    let ray = Shape::extrusion(&[(-0.07, 0.0), (0.07, 0.0), (0.0, 0.34)], 0.05, 0.0).metal(GOLD);
    let sun = (0..8).map(|index| ray.clone().sized(1.0 - 0.35 * (index % 2) as f32).roll(index as f32 * 45.0));
    Shape::extrusion(&outline, 0.12, 0.04).metal(GOLD)
        + Shape::extrusion(&outline, 0.1, 0.02).sized(0.8).matte(field).at(0.0, 0.0, 0.04)
        + (sun.sum::<Shape>() + gem(0.1, 0.2).crystal(0x40b0ff, 0xe0ffff)).at(0.0, 0.06, 0.09)
}

/// It faces +Z.
pub(super) fn buckler(field: u32, rim: u32) -> Shape {
    let boss = Shape::ball(0.1, 6).metal(rim).at(0.0, 0.08, 0.0) + Shape::torus(0.36, 0.05, 10).metal(rim);
    (Shape::lathe(&[(0.0, -0.02), (0.36, 0.0), (0.0, 0.1)], 10).matte(field) + boss).pitch(90.0)
}

pub(super) fn mallet(head: u32) -> Shape {
    shaft(0.15, 0.6, WOOD) + Shape::block(0.28, 0.28, 0.46, 0.06).metal(head).at(0.0, 0.62, 0.0)
}

/// A staff whose prongs hold a crystal.
pub(in crate::arena) fn staff(wood: u32, deep: u32, bright: u32) -> Shape {
    let prong = strand(&[vec3(0.0, 0.9, 0.0), vec3(0.22, 1.12, 0.0), vec3(0.2, 1.5, 0.0)], 0.06).metal(GOLD);
    shaft(0.85, 1.0, wood) + prong.ring(3) + gem(0.17, 0.66).crystal(deep, bright).at(0.0, 1.42, 0.0)
}

/// It shoots along +Z.
pub(super) fn bow() -> Shape {
    let limb = [Vec3::ZERO, vec3(0.0, 0.35, 0.04), vec3(0.0, 0.75, -0.22), vec3(0.0, 1.05, -0.16)];
    let half = Shape::tube(&curve(&limb, 3), 6, |along| 0.085 - 0.055 * along).metal(GOLD)
        + shard(0.07, 0.34).crystal(0x20c080, 0xc0ffe0).pitch(50.0).at(0.0, 0.3, 0.05)
        + Shape::rod(vec3(0.0, 0.85, -0.24), vec3(0.0, 0.0, -0.3), 0.015, 3).glowing(0xb0ffd8);
    half.clone().roll(180.0) + half
}

pub(super) fn quiver() -> Shape {
    let arrow = Shape::cone(0.07, 0.3, 4).matte(IVORY).pitch(180.0).at(0.07, 0.72, 0.0);
    Shape::cylinder(0.13, 0.7, 7).matte(LEATHER).at(0.0, -0.3, 0.0) + arrow.ring(3)
}

pub(super) fn spear() -> Shape {
    let point = [(0.0, 1.25), (0.17, 1.5), (0.0, 2.15), (-0.17, 1.5)];
    let barb = strand(&[vec3(0.0, 1.15, 0.0), vec3(0.2, 1.22, 0.0), vec3(0.32, 1.5, 0.0)], 0.06).metal(GOLD);
    shaft(0.8, 1.3, IVORY) + Shape::extrusion(&point, 0.1, 0.04).crystal(0xffb030, 0xfffbe0) + barb.paired()
}

/// Its edges face along X.
pub(in crate::arena) fn great_axe() -> Shape {
    let bit = [
        (0.0, 0.95),
        (0.28, 0.9),
        (0.42, 0.58),
        (0.68, 0.85),
        (0.74, 1.15),
        (0.66, 1.45),
        (0.4, 1.68),
        (0.28, 1.36),
        (0.0, 1.3),
    ];
    let edge = Shape::extrusion(&bit, 0.04, 0.0).glowing(0xff6a20).at(0.06, 0.0, 0.0);
    let half = Shape::extrusion(&bit, 0.14, 0.05).metal(0x8088a0) + edge;
    shaft(0.45, 1.4, 0x4a2c20).scaled(1.4, 1.0, 1.4)
        + half.paired()
        + Shape::cone(0.11, 0.42, 5).metal(GOLD).at(0.0, 1.3, 0.0)
}

/// Its blade runs along +X.
pub(super) fn scythe() -> Shape {
    let blade =
        [(-0.2, 1.5), (0.1, 1.72), (0.6, 1.72), (1.05, 1.48), (1.36, 0.98), (0.95, 1.26), (0.5, 1.38), (0.0, 1.34)];
    shaft(0.8, 1.6, 0x3a2c50)
        + Shape::extrusion(&blade, 0.09, 0.03).metal(0x9890c0)
        + Shape::extrusion(&blade, 0.03, 0.0).glowing(0xe060ff).at(0.0, -0.08, 0.0)
        + gem(0.14, 0.34).crystal(0x9020e0, 0xffc0ff).at(0.0, 1.52, 0.0)
}

pub(super) fn sabre() -> Shape {
    let blade = [(-0.05, 0.14), (0.07, 0.14), (0.14, 0.6), (0.05, 0.95), (-0.16, 1.18), (-0.06, 0.7)];
    Shape::extrusion(&blade, 0.06, 0.025).metal(STEEL)
        + Shape::extrusion(&blade, 0.02, 0.0).glowing(0xff70b0).at(0.04, 0.0, 0.0)
        + Shape::cylinder(0.13, 0.05, 6).metal(GOLD).at(0.0, 0.11, 0.0)
        + shaft(0.18, 0.12, 0x302030)
}

pub(super) fn cannon(band: u32, bore: u32) -> Shape {
    let barrel = [(0.0, -0.55), (0.22, -0.48), (0.29, -0.2), (0.22, 0.55), (0.33, 0.85), (0.24, 0.85), (0.18, 0.7)];
    let hoop = |radius: f32, height: f32| Shape::torus(radius, 0.055, 10).metal(band).at(0.0, height, 0.0);
    Shape::lathe(&barrel, 10).metal(IRON)
        + hoop(0.29, -0.2)
        + hoop(0.25, 0.3)
        + hoop(0.32, 0.83)
        + Shape::cylinder(0.2, 0.02, 8).glowing(bore).at(0.0, 0.74, 0.0)
}

/// A tongue of fire that stands on the origin.
pub(in crate::arena) fn flame(radius: f32, height: f32) -> Shape {
    let path =
        [Vec3::ZERO, vec3(0.0, 0.4, 0.06), vec3(0.0, 0.72, -0.1), vec3(0.0, 1.0, -0.28)].map(|point| point * height);
    strand(&path, radius).glowing(0).gradient(crate::kit::rgb(0xff3c10), crate::kit::rgb(0xffe860))
}
