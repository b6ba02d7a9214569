//! The towers, and the crystals that float over them.

use stagelight::glam::{Vec3, vec3};

use super::wardrobe::{GOLD, strand};
use crate::arena::finish::{Finish, SHADE, gem, shard};
use crate::arena::rules::Team;
use crate::kit::{Random, Shape, rgb};

/// Of the crystal's middle above the ground.
pub(in crate::arena) const CRYSTAL_HEIGHT: f32 = 5.7;

/// Stone, cloth, and the deep and bright ends of the crystal.
fn colors(team: Team) -> [u32; 4] {
    match team {
        Team::Blue => [0xc4cad8, 0x2060e8, 0x0030f0, 0x50e0ff],
        Team::Red => [0x988c98, 0xd82030, 0xc80028, 0xff7040],
    }
}

pub(in crate::arena) fn tower(team: Team) -> Shape {
    let ([stone, cloth, deep, bright], mut random) = (colors(team), Random::new(7));
    let mut course = |radius: f32, foot: f32, height: f32, count: usize, turn: f32| -> Shape {
        let width = 2.0 * radius * (std::f32::consts::PI / count as f32).tan();
        let block = |index: usize| {
            let color = rgb(stone) * random.range(0.62, 1.0) * SHADE.lerp(Vec3::ONE, (0.6 + foot * 0.12).min(1.0));
            let block = Shape::block(width, height, 0.7, 0.06).color(color).capped(rgb(stone), 0.3);
            block
                .at(0.0, foot + height / 2.0, radius - 0.35 + random.within(0.025))
                .yaw((index as f32 + turn) * 360.0 / count as f32)
        };
        (0..count).map(block).sum()
    };
    let mut shape = course(2.0, -0.1, 0.36, 14, 0.0) + course(1.6, 0.26, 0.34, 12, 0.5);
    for row in 0..6 {
        shape += course(1.14 - row as f32 * 0.055, 0.6 + row as f32 * 0.48, 0.48, 8, 0.5 * (row % 2) as f32);
    }
    shape += course(1.08, 3.48, 0.3, 8, 0.0) + course(1.32, 3.78, 0.42, 12, 0.5);
    let fin = [(0.9, 0.3), (1.95, 0.3), (1.9, 0.9), (1.45, 1.35), (1.2, 2.3), (0.8, 2.8)];
    let buttress = Shape::extrusion(&fin, 0.46, 0.07).matte(stone)
        + gem(0.17, 0.5).crystal(deep, bright).at(1.76, 1.36, 0.0)
        + Shape::block(0.5, 0.14, 0.54, 0.04).metal(GOLD).at(1.72, 0.96, 0.0);
    let claw = strand(&[vec3(1.05, 4.0, 0.0), vec3(1.5, 4.6, 0.0), vec3(1.42, 5.3, 0.0), vec3(1.0, 5.9, 0.0)], 0.24);
    let pennant = [(-0.4, 0.0), (0.4, 0.0), (0.4, -1.6), (0.0, -2.05), (-0.4, -1.6)];
    let banner = Shape::extrusion(&pennant, 0.04, 0.0).metal(GOLD)
        + Shape::extrusion(&pennant, 0.07, 0.0).scaled(0.82, 0.94, 1.0).matte(cloth)
        + gem(0.2, 0.62).scaled(1.0, 1.0, 0.4).metal(GOLD).at(0.0, -1.0, 0.04);
    shape +=
        (buttress + claw.creased(30.0).metal(GOLD)).yaw(45.0).ring(4) + banner.pitch(-3.0).at(0.0, 3.7, 1.12).ring(4);
    shape += Shape::cylinder(1.3, 0.55, 12).matte(0x404058)
        + Shape::cylinder(1.0, 0.3, 12).matte(0x303048).at(0.0, 3.8, 0.0);
    shape += Shape::torus(0.98, 0.08, 16).metal(GOLD).at(0.0, 4.2, 0.0);
    shape.occluded(0.8, SHADE) + Shape::torus(0.6, 0.08, 16).glowing(bright).at(0.0, 4.14, 0.0)
}

pub(in crate::arena) fn crystal(team: Team) -> Shape {
    let [_, _, deep, bright] = colors(team);
    gem(0.68, 2.5).crystal(deep, bright) + shard(0.12, 0.5).crystal(deep, bright).at(0.95, 0.3, 0.0).ring(3)
}
