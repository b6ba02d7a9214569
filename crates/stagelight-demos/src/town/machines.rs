//! What turns and rolls: the water wheel, the wind pump and the train.

use stagelight::glam::{Vec2, Vec3, vec3};

use super::lettering::word;
use super::parts::{Parts, Stuff};
use super::props::{IRON, halo, wheel};
use super::timber::{BARE, CREAM, Carpenter, DARK, Paint};
use crate::kit::{Shape, rgb};

pub(super) const WHEEL_RADIUS: f32 = 2.1;
pub(super) const AXLE_HEIGHT: f32 = 2.35;
/// The top of the locomotive's stack.
pub(super) const STACK: Vec3 = vec3(2.9, 5.0, 0.0);
/// Each axle's place along the train, and its wheels' radius.
pub(super) const AXLES: [(f32, f32); 14] = [
    (3.3, 0.45),
    (2.2, 0.45),
    (0.0, 0.9),
    (-2.0, 0.9),
    (-5.0, 0.45),
    (-7.2, 0.45),
    (-10.0, 0.45),
    (-16.0, 0.45),
    (-19.5, 0.45),
    (-25.5, 0.45),
    (-29.0, 0.45),
    (-35.0, 0.45),
    (-38.5, 0.45),
    (-44.5, 0.45),
];

impl Carpenter {
    /// Round the origin, on an axle along Z.
    pub fn water_wheel(&mut self) -> Parts {
        const BUCKETS: usize = 16;
        let point = |index: f32, radius: f32, z: f32| {
            (Vec2::from_angle(index / BUCKETS as f32 * std::f32::consts::TAU) * radius).extend(z)
        };
        let hub = Shape::cylinder(0.3, 1.2, 10).at(0.0, -0.6, 0.0) + Shape::cylinder(0.11, 1.9, 8).at(0.0, -0.95, 0.0);
        let mut parts = hub.pitch(90.0).color(rgb(IRON)).of(Stuff::Metal);
        for index in 0..BUCKETS {
            let (here, rim) = (index as f32, WHEEL_RADIUS - 0.22);
            for z in [-0.42, 0.42] {
                let thick = 0.08 + 0.01 * (index % 2) as f32;
                parts += self.beam(
                    point(here - 0.08, rim, z),
                    point(here + 1.08, rim, z),
                    0.32,
                    thick,
                    Paint(0xa87848, 0.8),
                );
                parts += self.beam(point(here, 1.0, z), point(here + 1.0, 1.0, z), 0.11, thick, BARE);
                if index % 2 == 0 {
                    parts += self.beam(point(here, 0.1, z * 1.1), point(here, rim + 0.1, z * 1.1), 0.14, 0.1, DARK);
                }
            }
            parts +=
                self.beam(point(here + 0.3, rim - 0.2, 0.0), point(here, WHEEL_RADIUS + 0.1, 0.0), 0.05, 0.8, BARE);
        }
        parts
    }

    /// The wheel's bearings and its basin, and the flume that comes to its top from -X.
    pub fn wheel_frame(&mut self) -> Parts {
        let mut parts = self.trough([2.6, 0.6, 1.05], true);
        for (x, z) in [(-1.2, -0.8), (1.2, -0.8), (-1.2, 0.8), (1.2, 0.8)] {
            parts += self.beam(vec3(x, 0.0, z), vec3(x * 0.05, AXLE_HEIGHT + 0.1, z), 0.2, 0.18 + x * 0.01, DARK);
        }
        let flume = self.trough([2.3, 0.4, 0.32], false) + self.rail(2.3, [0.0, 0.0], [0.06, 0.64], DARK);
        parts += flume.map(|shape| shape.roll(-5.0)).at(-2.2, AXLE_HEIGHT + WHEEL_RADIUS + 0.5, 0.0);
        parts + self.trestle([0.5, 0.35], AXLE_HEIGHT + WHEEL_RADIUS + 0.55, 3, 0.13).at(-3.2, 0.0, 0.0)
    }

    /// The train, which faces +X with its driving wheels at the origin. Its wheels are apart.
    pub fn train(&mut self) -> Parts {
        let mut parts = locomotive() + self.cab();
        let tender = Shape::slab(vec3(-8.0, 0.9, -1.15), vec3(-4.2, 2.4, 1.15), 0.08).color(rgb(0x23483c));
        let coal =
            Shape::blob(3.3, 1.1, 2.0, 0.2, 8).lumpy(self.0.noise(), 0.4, 0.18).color(rgb(0x181618)).at(-6.1, 2.4, 0.0);
        parts += (tender + coal + word("CANYON", 3.1, 0.6).color(rgb(0xe8c060)).at(-6.1, 1.7, 1.17)).of(Stuff::Matte);
        for (index, color) in [0xd8a038, 0x963a2c, 0xd8a038, 0x46667c].into_iter().enumerate() {
            parts += self.carriage(Paint(color, 0.85)).at(-13.0 - 9.5 * index as f32, 0.0, 0.0);
        }
        parts
    }

    fn cab(&mut self) -> Parts {
        const RED: Paint = Paint(0xa8301f, 1.1);
        let roof = Shape::blob(2.9, 0.4, 2.9, 0.7, 10).color(rgb(0x2a2626)).at(0.0, 2.45, 0.0).of(Stuff::Matte);
        let sides = [0.0, 90.0, 180.0, 270.0].map(|turn| {
            (self.wall(2.4, 0.3, |_| 1.15, RED) + self.window(1.2, 0.8, CREAM).at(0.0, 1.6, 0.0))
                .at(0.0, 0.0, 1.15)
                .yaw(turn)
        });
        (roof + sides.into_iter().sum()).at(-2.6, 1.5, 0.0)
    }

    fn carriage(&mut self, paint: Paint) -> Parts {
        let roof = Shape::blob(9.2, 0.6, 2.9, 0.85, 10) + Shape::block(7.0, 0.4, 1.3, 0.1).at(0.0, 0.35, 0.0);
        let bed = Shape::block(9.3, 0.3, 2.2, 0.0).at(0.0, 0.95, 0.0);
        let mut parts = (roof.at(0.0, 3.55, 0.0) + bed).color(rgb(0x3a302c)).of(Stuff::Matte);
        for turn in [0.0, 180.0] {
            let mut side = self.upright(8.0, 2.4, 0.4, paint) + self.rail(4.05, [0.75, 0.02], [0.12, 0.06], DARK);
            side += (-2..=2).map(|index| self.window(0.8, 0.9, DARK).at(index as f32 * 1.5, 1.5, 0.0)).sum();
            parts += (side.at(0.0, 0.0, 1.2) + self.upright(2.4, 2.4, 0.4, paint).at(0.0, 0.0, 4.0).yaw(90.0))
                .yaw(turn)
                .at(0.0, 1.1, 0.0);
        }
        parts
    }

    /// Rails along X.
    pub fn track(&mut self, half: f32) -> Parts {
        let sleeper = |index: i32| {
            self.beam(vec3(index as f32 * 0.9, 0.03, -1.3), vec3(index as f32 * 0.9, 0.03, 1.3), 0.1, 0.26, DARK)
        };
        let rails = Shape::block(half * 2.0, 0.12, 0.1, 0.0).at(0.0, 0.12, -0.85).row(2, Vec3::Z * 1.7);
        (-20..=20).map(sleeper).sum::<Parts>() + rails.color(rgb(0x6a625c)).of(Stuff::Metal)
    }
}

fn locomotive() -> Parts {
    let lying = |profile: &[(f32, f32)]| Shape::lathe(profile, 14).roll(-90.0).at(0.0, 2.25, 0.0);
    let boiler = lying(&[(0.0, -1.5), (0.82, -1.5), (0.76, 2.2)]).color(rgb(0x2c5a4c));
    let smoke_box = lying(&[(0.8, 2.2), (0.8, 3.5), (0.55, 3.7), (0.0, 3.78)]);
    let stack =
        Shape::lathe(&[(0.27, 2.9), (0.25, 3.7), (0.72, 4.6), (0.45, 5.0), (0.0, 4.9)], 12).at(STACK.x, 0.0, 0.0);
    let piston = Shape::rod(vec3(2.1, 1.2, 0.95), vec3(3.3, 1.2, 0.95), 0.33, 8)
        + Shape::block(4.2, 0.12, 0.08, 0.0).at(0.0, 1.0, 1.1);
    let frame =
        Shape::slab(vec3(-3.8, 0.9, -0.7), vec3(3.9, 1.5, 0.7), 0.05) + piston.clone() + piston.scaled(1.0, 1.0, -1.0);
    let dome = Shape::lathe(&[(0.42, 0.0), (0.33, 0.15), (0.33, 0.6), (0.4, 0.66), (0.2, 0.9), (0.0, 0.95)], 10);
    let bands = lying(&[(0.84, 0.0), (0.84, 0.1)]).at(-1.0, 0.0, 0.0).row(4, Vec3::X * 1.03);
    let brass = (dome.clone().at(-0.6, 2.95, 0.0) + dome.sized(0.75).at(1.1, 2.95, 0.0) + bands).color(rgb(0xf0b848));
    let bar = |z: f32| Shape::rod(vec3(3.9, 1.3, z), vec3(5.3 - z.abs(), 0.25, z), 0.07, 4);
    let pilot: Shape = (-4..=4).map(|index| bar(index as f32 * 0.25)).sum();
    let red = pilot
        + Shape::block(0.7, 0.7, 0.6, 0.05).at(3.75, 3.4, 0.0)
        + Shape::block(5.0, 0.1, 2.3, 0.0).at(1.0, 1.85, 0.0);
    let lamp = Shape::ball(0.27, 8).color(vec3(4.0, 2.6, 0.9)).at(4.05, 3.4, 0.0).of(Stuff::Lamp);
    ((smoke_box + stack + frame).color(rgb(0x38363a)) + brass).of(Stuff::Metal)
        + (boiler + red.color(rgb(0xb0301f))).of(Stuff::Matte)
        + lamp
        + halo(1.3, vec3(0.9, 0.55, 0.2)).at(4.2, 3.4, 0.5)
}

/// Two wheels of radius 1 round the origin, which are a track apart whatever their scale in X and Y.
pub(super) fn axle() -> Parts {
    [-0.85, 0.85].map(|z| wheel(1.0, 10, 0xb0301f).at(0.0, 0.0, z)).into_iter().sum()
}

/// The wind pump's fan, on an axle along Z.
pub(super) fn fan() -> Parts {
    let blade = Shape::polygon(&[
        vec3(0.45, 0.03, 0.07),
        vec3(1.55, 0.1, 0.2),
        vec3(1.55, -0.1, -0.2),
        vec3(0.45, -0.03, -0.07),
    ]);
    let frame =
        Shape::torus(1.1, 0.025, 16) + Shape::rod(Vec3::ZERO, Vec3::X * 1.1, 0.025, 3).ring(6) + Shape::ball(0.16, 6);
    (blade.two_sided().ring(16).color(rgb(0xb8a898)) + frame.color(rgb(IRON))).pitch(90.0).of(Stuff::Matte)
}

/// The vane behind the fan.
pub(super) fn vane() -> Parts {
    let tail = Shape::extrusion(&[(1.2, 0.1), (2.6, 0.55), (2.3, 0.0), (2.6, -0.55), (1.2, -0.1)], 0.04, 0.0)
        .color(rgb(0xa8402f));
    (tail + Shape::rod(Vec3::ZERO, Vec3::X * 1.4, 0.05, 4).color(rgb(IRON))).yaw(90.0).of(Stuff::Matte)
}
