//! Furniture and machines. Each stands on the origin and faces +Z.

use stagelight::Aabb;
use stagelight::glam::{Vec3, vec3};

use super::model::{Finish, Model, Motion};
use super::parts::*;
use super::plating::Tile;
use super::screens::Display;
use super::style::Style;
use crate::kit::{Random, Shape, curve, rgb};

fn cloth(shape: Shape, color: Vec3) -> Model {
    Finish::Matte.of(shape.color(color))
}

/// A glowing band round Y.
fn hoop(radius: f32, height: f32, radiance: Vec3) -> Model {
    glow(Shape::lathe(&[(radius, 0.0), (radius, height)], 24), radiance)
}

pub(super) fn freight_color(random: &mut Random) -> Vec3 {
    rgb(random.pick(&[0xb85c1e, 0x3c6684, 0x6c7852, 0xa8a49a, 0x8c3028, 0xc09a2c]))
}

/// Crates, each smaller than the one that it stands on.
pub(super) fn crates(side: f32, count: usize, random: &mut Random) -> Model {
    let (mut stack, mut size, mut level) = (Model::default(), vec3(side, side * 0.8, side), 0.0);
    for _ in 0..count {
        let tag =
            strip(size.x * 0.14, 0.02, rgb(0x80ff90) * 3.0).at(size.x * 0.25, size.y - 0.03, size.z / 2.0 + 0.003);
        stack += (cabinet(size, Tile::Braced, freight_color(random)) + tag).yaw(random.within(9.0)).at(0.0, level, 0.0);
        level += size.y + 0.02;
        size *= random.range(0.72, 0.95);
    }
    stack
}

pub(super) fn barrel(color: Vec3) -> Model {
    let drum = Shape::lathe(&[(0.26, 0.0), (0.29, 0.04), (0.29, 0.86), (0.26, 0.9), (0.24, 0.87), (0.0, 0.87)], 12);
    let band = Shape::lathe(&[(0.29, 0.0), (0.31, 0.025), (0.29, 0.05)], 12).row(2, Vec3::Y * 0.36).at(0.0, 0.25, 0.0);
    (paint(drum, color) + paint(band, DARK)).solid()
}

/// A desk with a sloping keyboard, under a monitor for each of its 0.8 m sections.
pub(super) fn console(sections: usize, style: &Style, random: &mut Random) -> Model {
    let side = [(-0.3, 0.0), (0.12, 0.0), (0.12, 0.55), (0.42, 0.72), (0.42, 0.8), (-0.1, 0.96), (-0.3, 0.96)];
    let width = sections as f32 * 0.8;
    let mut desk = paint(Shape::extrusion(&side, width, 0.025).yaw(-90.0), STEEL).solid()
        + strip(width - 0.1, 0.015, style.glow * 4.0).at(0.0, 0.76, 0.424);
    for section in 0..sections {
        let color = random.pick(&[style.glow, style.glow, rgb(0xffa040), rgb(0x70ffc8)]);
        let unit = screen(0.6, 0.38, random.pick(&Display::READOUTS), color * 2.4).pitch(-14.0).at(0.0, 1.2, -0.17)
            + block(0.66, 0.46, 0.05, DARK).pitch(-14.0).at(0.0, 0.96, -0.14)
            + screen(0.58, 0.28, Display::Keys, color * 1.5).pitch(-73.0).at(0.0, 0.875, 0.17)
            + plate(0.72, 0.46, 0.02, Tile::Vent, style.accent).at(0.0, 0.3, 0.12)
            + plate(0.72, 0.8, 0.02, Tile::Hatch, style.wall).yaw(180.0).at(0.0, 0.48, -0.3);
        desk += unit.at(section as f32 * 0.8 + 0.4 - width / 2.0, 0.0, 0.0);
    }
    desk
}

pub(super) fn chair(color: Vec3) -> Model {
    let back = Shape::blob(0.5, 0.66, 0.13, 0.6, 10).at(0.0, 0.33, 0.0)
        + Shape::blob(0.3, 0.2, 0.11, 0.6, 8).at(0.0, 0.76, 0.0);
    let stem = Shape::lathe(&[(0.3, 0.0), (0.28, 0.04), (0.06, 0.09), (0.05, 0.42)], 10);
    let arms = Shape::block(0.07, 0.05, 0.42, 0.015).at(0.3, 0.68, -0.04).paired();
    let cushions = Shape::blob(0.54, 0.14, 0.52, 0.6, 10).at(0.0, 0.47, 0.0) + back.pitch(-10.0).at(0.0, 0.5, -0.24);
    (cloth(cushions, color) + paint(stem + arms, STEEL)).solid()
}

/// A table with a bench on each side, and the remains of a meal.
pub(super) fn table(style: &Style, random: &mut Random) -> Model {
    let bench =
        block(1.7, 0.36, 0.3, STEEL) + cloth(Shape::block(1.8, 0.1, 0.4, 0.035).at(0.0, 0.41, 0.0), style.accent);
    let mut table = block(0.9, 0.72, 0.3, DARK)
        + paint(Shape::block(1.9, 0.06, 0.9, 0.02).at(0.0, 0.75, 0.0), rgb(0xd8d0c0))
        + bench.at(0.0, 0.0, 0.82).ring(2);
    for x in [-0.6, 0.0, 0.6] {
        let meal = block(0.34, 0.02, 0.24, freight_color(random))
            + paint(
                Shape::lathe(&[(0.04, 0.0), (0.08, 0.06), (0.07, 0.06), (0.0, 0.03)], 8).at(-0.05, 0.02, 0.0),
                Vec3::splat(0.8),
            )
            + paint(Shape::cylinder(0.035, 0.11, 8).at(0.23, 0.0, 0.03), freight_color(random));
        table += meal.yaw(random.within(25.0)).at(x, 0.78, random.pick(&[-0.24, 0.24]));
    }
    table.solid()
}

/// A lamp on a cord, which hangs under the origin.
pub(super) fn pendant(drop: f32, color: Vec3) -> Model {
    let shade = Shape::lathe(&[(0.0, 0.02), (0.3, 0.0), (0.26, 0.1), (0.06, 0.2), (0.012, 0.22), (0.012, drop)], 12);
    let lamp = paint(shade, DARK)
        + glow(Shape::cylinder(0.22, 0.01, 12).at(0.0, -0.008, 0.0), color * 9.0)
        + spot(color, 14.0, 62.0, 4.2, Vec3::NEG_Y).at(0.0, -0.04, 0.0)
        + shaft(color, 1.5, [0.24, 0.95], 0.07);
    lamp.at(0.0, -drop, 0.0)
}

pub(super) fn vending_machine(color: Vec3) -> Model {
    cabinet(vec3(0.95, 2.0, 0.6), Tile::Plain, color * 0.3 + 0.05)
        + screen(0.62, 0.9, Display::Keys, color * 3.0).at(0.0, 1.35, 0.32)
        + plate(0.6, 0.3, 0.04, Tile::Vent, DARK).at(0.0, 0.5, 0.32)
}

/// Two berths, one over the other, with their long side to the front.
pub(super) fn bunks(style: &Style, random: &mut Random) -> Model {
    let mut bunks = block(0.12, 2.3, 0.95, style.wall * 0.7).row(2, Vec3::X * 2.1)
        + block(2.2, 0.1, 0.95, STEEL).at(0.0, 2.22, 0.0)
        + plate(1.0, 1.0, 0.04, Tile::Padded, style.accent).row(2, Vec3::X).row(2, Vec3::Y).at(0.0, 1.3, -0.42);
    for level in [0.3, 1.28] {
        let blanket = Shape::blob(random.range(1.1, 1.5), 0.17, 0.86, 0.7, 10).lumpy(random.noise(), 0.25, 0.02);
        let berth = block(2.1, 0.12, 0.92, STEEL)
            + cloth(Shape::block(1.95, 0.12, 0.8, 0.04).at(0.0, 0.18, 0.0), rgb(0xc8c4b8))
            + cloth(blanket.at(0.25, 0.22, 0.0), freight_color(random))
            + cloth(Shape::blob(0.34, 0.13, 0.55, 0.4, 8).at(-0.74, 0.3, 0.0), rgb(0xe8e4dc))
            + strip(0.4, 0.03, style.lamp * 7.0).pitch(90.0).at(-0.6, 0.92, -0.1);
        bunks += berth.at(0.0, level, 0.0);
    }
    bunks.solid() + spot(style.lamp, 2.4, 65.0, 2.6, vec3(0.3, -1.0, 0.3)).at(-0.6, 1.18, -0.05)
}

/// A capsule that leans back, with a sleeper's outline against its frosted glass.
pub(super) fn cryo_pod(style: &Style, occupied: bool) -> Model {
    let outline =
        [(-0.3, 0.0), (0.3, 0.0), (0.48, 0.4), (0.48, 1.85), (0.28, 2.2), (-0.28, 2.2), (-0.48, 1.85), (-0.48, 0.4)];
    let radiance = if occupied { style.glow } else { rgb(0xff5030) * 0.5 };
    let frost = if occupied { radiance } else { DARK * 0.3 };
    let glass = Shape::extrusion(&outline, 0.1, 0.04)
        .scaled(0.7, 0.72, 1.0)
        .gradient(frost * 0.25, frost * 1.5 + frost.y * 0.3);
    let limb = |from: [f32; 2], to: [f32; 2], radius| {
        Shape::rod(vec3(from[0], from[1], 0.0), vec3(to[0], to[1], 0.0), radius, 6)
    };
    let limbs = limb([0.07, 0.55], [0.085, 1.25], 0.06) + limb([0.23, 1.1], [0.19, 1.62], 0.04);
    let sleeper = limbs.paired()
        + Shape::blob(0.34, 0.56, 0.2, 0.3, 8).at(0.0, 1.42, 0.0)
        + Shape::ball(0.095, 8).at(0.0, 1.8, 0.0);
    let mut pod = paint(Shape::extrusion(&outline, 0.5, 0.07), style.wall)
        + Finish::Glow.of(glass.at(0.0, 0.42, 0.23))
        + block(0.8, 0.04, 0.06, STEEL).at(0.0, 0.95, 0.29)
        + screen(0.26, 0.15, Display::Trace, radiance * 2.5).at(0.0, 0.24, 0.25);
    if occupied {
        pod += Finish::Glow
            .of(sleeper.scaled(1.0, 1.0, 0.05).gradient(radiance * 0.1, radiance * 0.4).at(0.0, 0.0, 0.283));
    }
    let hose = curve(&[vec3(0.2, 2.2, -0.35), vec3(0.3, 2.6, -0.2), vec3(0.25, 3.2, -0.3)], 3);
    pod.pitch(-10.0).at(0.0, 0.14, 0.1)
        + block(1.1, 0.22, 0.9, STEEL).solid()
        + paint(Shape::tube(&hose, 6, |_| 0.045).paired(), DARK)
}

pub(super) fn server(random: &mut Random) -> Model {
    let unit = |level: usize| {
        let color = random.pick(&[rgb(0x60a0ff), rgb(0x60a0ff), rgb(0x60ffc0), Vec3::ONE]);
        let face = match random.below(4) {
            0 => plate(0.74, 0.42, 0.04, Tile::Vent, STEEL),
            _ => screen(0.6, 0.28, Display::Lamps, color * 7.0),
        };
        face.at(0.0, 0.36 + level as f32 * 0.44, 0.42)
    };
    (0..5).map(unit).sum::<Model>() + cabinet(vec3(0.9, 2.5, 0.8), Tile::Plain, STEEL * 0.7)
}

pub(super) fn plant(height: f32, random: &mut Random) -> Model {
    let green = rgb(random.pick(&[0x4c9a38, 0x78b040, 0x2e7c46, 0x5aa050]));
    let leaf = |index: usize| {
        let (reach, rise) = (height * random.range(0.45, 0.85), height * random.range(0.5, 1.0));
        let blade = Shape::sheet(1, 3, |uv| {
            let width = reach * (0.04 + 0.4 * (uv.y * 3.0).sin());
            vec3((uv.x - 0.5) * width, rise * (uv.y * 2.1).sin(), reach * uv.y)
        });
        blade.gradient(green * 0.4, green).two_sided().yaw(index as f32 * 137.5 + random.within(20.0))
    };
    Finish::Matte.of((0..8).map(leaf).sum())
}

/// A trough of plants along X, under a grow lamp that hangs from the ceiling.
pub(super) fn planter(length: f32, ceiling: f32, style: &Style, random: &mut Random) -> Model {
    let (grow, height, count) = (rgb(0xff5ad2), random.range(0.4, 0.7), (length / 0.42) as usize);
    let crop = |index: usize| {
        let x = (index as f32 + 0.5) * length / count as f32 - length / 2.0;
        plant(height * random.range(0.75, 1.2), random).at(
            x * 0.94,
            0.66,
            if index.is_multiple_of(2) { 0.16 } else { -0.16 },
        )
    };
    let lamp = block(length * 0.9, 0.07, 0.26, DARK)
        + strip(length * 0.86, 0.12, grow * 5.0).pitch(90.0).at(0.0, -0.004, 0.0)
        + block(0.02, ceiling - 2.3, 0.02, DARK).row(2, Vec3::X * length * 0.8)
        + (spot(grow.lerp(Vec3::ONE, 0.6), 10.0, 56.0, 3.4, Vec3::NEG_Y) + shaft(grow, 1.4, [0.14, 0.8], 0.06))
            .row(2, Vec3::X * length * 0.5)
            .at(0.0, -0.03, 0.0);
    (0..count).map(crop).sum::<Model>()
        + cabinet(vec3(length, 0.62, 0.85), Tile::Ribbed, style.wall)
        + cloth(Shape::block(length - 0.2, 0.04, 0.65, 0.0).at(0.0, 0.65, 0.0), rgb(0x2c2218))
        + lamp.at(0.0, 2.3, 0.0)
}

/// A tall tank of something that glows.
pub(super) fn tank(radius: f32, height: f32, radiance: Vec3) -> Model {
    let cap = Shape::lathe(&[(0.0, 0.0), (radius * 1.2, 0.0), (radius * 1.2, 0.3), (radius, 0.42), (0.0, 0.42)], 12);
    let bars = Shape::block(0.06, height, 0.05, 0.0).at(0.0, height / 2.0, radius).ring(6)
        + Shape::torus(radius, 0.035, 12).row(3, Vec3::Y * height * 0.2).at(0.0, height * 0.3, 0.0);
    let liquid = Shape::lathe(&[(radius * 0.96, 0.4), (radius * 0.96, height - 0.4)], 12);
    paint(cap.clone() + cap.pitch(180.0).at(0.0, height, 0.0) + bars, STEEL).solid()
        + Finish::Glow.of(liquid.gradient(radiance * 1.3 + 0.1, radiance * 0.01))
}

/// A round table under the turning hologram of a planet and its orbits.
pub(super) fn holo_table(color: Vec3) -> Model {
    let base = Shape::lathe(
        &[(0.75, 0.0), (0.55, 0.15), (0.55, 0.6), (1.0, 0.82), (1.0, 0.92), (0.85, 0.92), (0.8, 0.86), (0.0, 0.86)],
        24,
    );
    let wire = |radius: f32| Shape::torus(radius, 0.004, 24);
    let parallel =
        |degrees: f32| wire(0.36 * degrees.to_radians().cos()).at(0.0, 0.36 * degrees.to_radians().sin(), 0.0);
    let globe = wire(0.36).pitch(90.0).ring(5) + [-55.0, -27.0, 0.0, 27.0, 55.0].map(parallel).into_iter().sum();
    let orbit = (wire(0.7) + Shape::ball(0.04, 8).at(0.7, 0.0, 0.0)).roll(16.0);
    let hologram = glow(globe, color * 3.0) + glow(orbit, rgb(0xffa040) * 3.0);
    paint(base, STEEL).solid()
        + hoop(1.004, 0.02, color * 4.0).at(0.0, 0.86, 0.0)
        + glow(Shape::torus(0.6, 0.012, 24).at(0.0, 0.865, 0.0) + Shape::cylinder(0.12, 0.87, 12), color * 4.0)
        + shaft(color, 1.0, [0.15, 0.8], 0.3).pitch(180.0).at(0.0, 0.87, 0.0)
        + hologram.moving(Motion::Spin(14.0)).at(0.0, 1.5, 0.0)
        + bulb(color, 3.5, 5.0).at(0.0, 1.5, 0.0)
}

/// A column of plasma in turning rings, behind a rail.
pub(super) fn reactor(height: f32, style: &Style) -> Model {
    let plasma = rgb(0x78c0ff);
    let foot = [(2.3, 0.0), (2.3, 0.25), (1.7, 0.4), (1.6, 0.9), (1.0, 1.3), (0.75, 1.3), (0.75, 1.55), (0.0, 1.55)];
    let buttress = [(0.9, 0.0), (2.5, 0.0), (2.5, 0.4), (1.75, 1.3), (1.35, 2.0), (1.15, 2.0)];
    let end = paint(Shape::lathe(&foot, 24), STEEL)
        + paint(Shape::extrusion(&buttress, 0.34, 0.04).yaw(30.0).ring(6), style.accent * 0.8)
        + hoop(1.665, 0.07, plasma * 5.0).at(0.0, 0.62, 0.0)
        + hoop(0.755, 0.06, plasma * 8.0).at(0.0, 1.4, 0.0);
    let coil =
        paint(Shape::torus(1.0, 0.07, 24) + Shape::block(0.42, 0.34, 0.2, 0.04).at(0.0, 0.0, 1.0).ring(4), STEEL);
    let coil = |speed, y: f32| coil.clone().moving(Motion::Spin(speed)).at(0.0, height / 2.0 + y, 0.0);
    let posts = Shape::cylinder(0.03, 1.0, 6).at(0.0, 0.0, 2.9).ring(16);
    let rail = Shape::torus(2.9, 0.03, 32).row(2, Vec3::Y * 0.45).at(0.0, 0.55, 0.0);
    let mut core = end.clone()
        + end.pitch(180.0).at(0.0, height, 0.0)
        + Finish::Screen
            .of(Display::Bars.onto(Shape::lathe(&[(0.44, 1.5), (0.44, height - 1.5)], 16)).color(plasma * 14.0))
        + shaft(plasma, height / 2.0 - 1.2, [0.95, 0.7], 0.5).at(0.0, height / 2.0, 0.0)
        + shaft(plasma, height / 2.0 - 1.2, [0.95, 0.7], 0.5).pitch(180.0).at(0.0, height / 2.0, 0.0)
        + (coil(32.0, -0.65) + coil(-21.0, 0.0) + coil(32.0, 0.65))
        + paint(posts + rail, style.accent)
        + bulb(plasma, 60.0, 11.0).at(0.0, height / 2.0 - 0.3, 0.0);
    // Three boxes stand in for the rail's circle.
    let reaches = [vec3(1.2, 1.0, 2.9), vec3(2.9, 1.0, 1.2), vec3(2.25, 1.0, 2.25)];
    core.solids.extend(reaches.map(|reach| Aabb::new(-reach, reach)));
    core
}
