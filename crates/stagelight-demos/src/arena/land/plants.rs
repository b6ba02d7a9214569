//! Trees and undergrowth. A leaf's normal points away from its crown, so that a crown is lit as one soft mass.

use stagelight::glam::{Vec3, vec3};

use crate::arena::finish::{Finish, SHADE};
use crate::kit::{Random, Shape, curve, ease, rgb};

/// The sRGB codes of leaves in the shade, in the open, and at a sunlit tip.
pub(super) type Foliage = [u32; 3];

fn leaf_color(foliage: Foliage, light: f32) -> Vec3 {
    let [shade, open, tip] = foliage.map(rgb);
    shade.lerp(open, ease(0.0, 0.6, light)).lerp(tip, ease(0.5, 1.1, light))
}

/// A pointed leaf along +Z, folded down from its rib.
fn leaf(width: f32, length: f32, droop: f32) -> Shape {
    let (rib, tip) = (vec3(0.0, 0.0, length * 0.5), vec3(0.0, -droop, length));
    let edge = vec3(width / 2.0, -width * 0.2 - droop * 0.2, length * 0.55);
    Shape::polygon(&[rib, tip, edge, Vec3::ZERO]).paired()
}

/// A ball of leaves round a dark core.
fn clump(random: &mut Random, foliage: Foliage, radius: f32, light: f32) -> Shape {
    let count = (radius * radius * 80.0) as usize + 22;
    let mut shape = Shape::ball(radius * 0.86, 7).gradient(leaf_color(foliage, 0.0), leaf_color(foliage, light * 0.55));
    for index in 0..count {
        let up = 1.0 - 1.35 * (index as f32 + 0.5) / count as f32;
        let (sin, cos) = (index as f32 * 2.4 + random.within(0.3)).sin_cos();
        let outward = vec3(sin, 0.0, cos) * (1.0 - up * up).sqrt() + Vec3::Y * up;
        let fall = (vec3(sin, -0.5, cos) + vec3(random.within(0.7), 0.0, random.within(0.7))).reject_from(outward);
        let along = (fall.normalize_or(Vec3::X) + outward * 0.45).normalize() * random.range(0.4, 0.56);
        let (side, root) = (outward.cross(along) * 0.34, outward * radius * random.range(0.88, 1.0) - along * 0.3);
        let tone = light * (0.42 + 0.5 * up) + random.within(0.13);
        let blade = Shape::polygon(&[root, root + along * 0.45 - side, root + along, root + along * 0.45 + side]);
        shape += blade.each(|vertex| {
            vertex.color = leaf_color(foliage, tone + vertex.position.distance(root) * 0.45 - 0.1);
            vertex.normal = (outward + Vec3::Y * 0.35).normalize();
        });
    }
    shape.scaled(1.0, 0.8, 1.0)
}

fn trunk(random: &mut Random, height: f32, radius: f32) -> Shape {
    let path = [Vec3::NEG_Y * 0.4, vec3(random.within(0.2), height * 0.5, random.within(0.2)), Vec3::Y * height];
    let root = curve(&[vec3(0.0, 0.7, 0.0), vec3(radius * 1.3, 0.15, 0.0), vec3(radius * 3.0, -0.15, 0.1)], 2);
    let roots = Shape::tube(&root, 5, |along| radius * (0.7 - 0.5 * along)).ring(5);
    (Shape::tube(&curve(&path, 2), 7, |along| radius * (1.0 - 0.5 * along)) + roots)
        .gradient(rgb(0x6a4a38), rgb(0x382830))
}

/// A broad tree, about four metres tall.
pub(super) fn oak(random: &mut Random, foliage: Foliage) -> Shape {
    let mut shape = trunk(random, 2.6, 0.32) + clump(random, foliage, 1.05, 1.05).at(0.0, 3.3, 0.0);
    for (count, reach, height, light) in [(4, 0.95, 2.75, 0.9), (6, 1.5, 2.05, 0.66)] {
        for index in 0..count {
            let (radius, turn) = (random.range(0.66, 0.9), (index as f32 + random.within(0.25)) * 360.0 / count as f32);
            shape += clump(random, foliage, radius, light).at(0.0, height + random.within(0.2), reach).yaw(turn);
        }
    }
    shape
}

/// A fir, about five metres tall.
pub(super) fn fir(random: &mut Random, foliage: Foliage) -> Shape {
    let mut shape = trunk(random, 2.0, 0.24);
    for tier in 0..7 {
        let share = tier as f32 / 6.0;
        let (height, reach, count) = (1.75 + share * 3.3, 2.0 - share * 1.4, 13 - tier);
        shape += Shape::cone(reach * 0.6, reach * 0.6, 7).color(leaf_color(foliage, 0.0)).at(
            0.0,
            height - reach * 0.62,
            0.0,
        );
        for index in 0..count * 2 {
            let inner = (index % 2) as f32;
            let (length, tone) = (reach * random.range(0.9, 1.12) * (1.0 - 0.22 * inner), random.within(0.1));
            let bough = leaf(0.34 + reach * 0.2, length, -0.12 * length).each(|vertex| {
                vertex.color = leaf_color(
                    foliage,
                    (vertex.position.z / length).powi(2) * (0.62 + share * 0.4) + share * 0.12 + tone,
                );
            });
            let bough = bough.pitch(40.0 + share * 14.0 - inner * 9.0 + random.within(4.0));
            let bough = bough.each(|vertex| vertex.normal = (vertex.normal + vec3(0.0, 0.7, 0.9)).normalize());
            shape += bough
                .at(0.0, height + inner * 0.08, 0.0)
                .yaw((index as f32 + random.within(0.4)) * 180.0 / count as f32);
        }
    }
    shape
}

pub(super) fn bush(random: &mut Random, foliage: Foliage) -> Shape {
    let side = |turn: f32| clump(random, foliage, 0.45, 0.8).at(0.0, 0.2, 0.55).yaw(turn);
    [0.0, 130.0, 220.0].map(side).into_iter().sum::<Shape>() + clump(random, foliage, 0.6, 1.0).at(0.0, 0.4, 0.0)
}

pub(super) fn fern(random: &mut Random, foliage: Foliage) -> Shape {
    let frond = |index: usize| {
        let (length, rise) = (random.range(0.75, 1.0) - index as f32 * 0.025, 25.0 + index as f32 * 3.2);
        let blade = leaf(0.3, length, 0.36 * length);
        let blade = blade.each(|vertex| vertex.color = leaf_color(foliage, 0.1 + vertex.position.z / length * 0.8));
        blade.pitch(-rise).yaw(index as f32 * 137.5)
    };
    (0..13).map(frond).sum()
}

/// A patch of flowers, whose petals have this sRGB code.
pub(super) fn flowers(random: &mut Random, petals: u32) -> Shape {
    let bloom = leaf(0.085, 0.12, -0.02).color(rgb(petals)).ring(5) + Shape::cone(0.035, 0.04, 4).color(rgb(0xffc830));
    let leaves = leaf(0.12, 0.26, 0.08).pitch(-30.0).gradient(rgb(0x2c6838), rgb(0x68a840)).ring(3);
    let plant = |_| {
        let (place, head) = (random.in_disc(0.65), bloom.clone().pitch(random.within(25.0)).at(0.0, 0.22, 0.0));
        (head + leaves.clone()).sized(random.range(0.7, 1.15)).yaw(random.within(180.0)).at(place.x, 0.0, place.y)
    };
    (0..6).map(plant).sum()
}

pub(super) fn reeds(random: &mut Random) -> Shape {
    let stem = |index: usize| {
        let height = random.range(0.9, 1.5);
        let blade = leaf(0.13, height, 0.25).pitch(-82.0).gradient(rgb(0x205848), rgb(0xa8c858)).two_sided();
        let head = Shape::cylinder(0.02, height, 3).matte(0x88a848)
            + Shape::blob(0.11, 0.32, 0.11, 0.3, 5).matte(0x8a4c28).at(0.0, height, 0.0);
        let plant = if index.is_multiple_of(4) { head } else { blade };
        plant.pitch(random.range(0.0, 14.0)).at(0.0, 0.0, random.range(0.05, 0.35)).yaw(index as f32 * 137.5)
    };
    (0..13).map(stem).sum()
}

pub(super) fn mushrooms(random: &mut Random) -> Shape {
    let cap = Shape::lathe(&[(0.0, 0.36), (0.3, 0.34), (0.26, 0.45), (0.14, 0.53), (0.0, 0.55)], 9);
    let spots = Shape::ball(0.04, 4).glowing(0xffffff).at(0.17, 0.5, 0.0).ring(5);
    let stalk = Shape::cylinder(0.075, 0.4, 5).gradient(SHADE, rgb(0xf0e8d8));
    let one = cap.glowing(0).gradient(rgb(0x20d8e8), rgb(0x3058d0)) + spots + stalk;
    let grown = |index: usize| {
        let leaning = one.clone().sized(1.0 - index as f32 * 0.16).pitch(random.range(5.0, 22.0));
        leaning.at(0.0, 0.0, 0.1 + index as f32 * 0.1).yaw(index as f32 * 137.5)
    };
    (0..4).map(grown).sum()
}
