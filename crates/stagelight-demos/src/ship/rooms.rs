//! What each kind of space holds, and how it is lit. Every room keeps a way clear for 3.5 m in from its door.

use stagelight::glam::{Vec3, vec3};

use super::model::{Model, Motion};
use super::parts::*;
use super::plan::{Purpose, Space};
use super::plating::Tile;
use super::props::*;
use super::screens::Display;
use super::style::Style;
use crate::kit::{Random, rgb};

pub(super) fn furnish(space: &Space, style: &Style, random: &mut Random) -> Model {
    let mut room =
        Room { x: space.size.x / 2.0 - 0.2, z: space.size.z / 2.0 - 0.2, height: space.size.y, style, random };
    match space.purpose {
        Purpose::Spine(section) => room.spine(section),
        Purpose::Junction => {
            alarm(48.0, 8.0).at(0.0, room.height - 0.5, 0.0)
                + block(0.1, 0.5, 0.1, DARK).at(0.0, room.height - 0.5, 0.0)
                + fill(ALARM_RED, 2.5, 6.0).at(0.0, 2.0, 0.0)
                + room.lamp(1.4, false).at(0.0, 0.0, -0.9)
        }
        Purpose::Passage => room.passage(),
        Purpose::Bridge => room.bridge(),
        Purpose::Reactor => room.engine_room(),
        Purpose::Cargo => room.cargo(),
        Purpose::Garden => room.garden(),
        Purpose::Mess => room.mess(),
        Purpose::Cryo => room.cryo(),
        Purpose::Computer => room.computer(),
        Purpose::Quarters => room.quarters(),
    }
}

struct Room<'a> {
    /// From its middle to the faces of its walls.
    x: f32,
    z: f32,
    height: f32,
    style: &'a Style,
    random: &'a mut Random,
}

impl Room<'_> {
    fn lamp(&self, lux: f32, flickers: bool) -> Model {
        // The fill stands for all that a real lamp spills past its cone.
        downlight(self.style.lamp, lux, self.height, flickers).at(0.0, self.height - 0.04, 0.0)
            + fill(self.style.lamp, 0.014 * lux * self.height.powi(2), 7.0).at(0.0, self.height * 0.6, 0.0)
    }

    /// Things along both side walls, `step` apart, with their backs `gap` from the wall.
    fn lining(&mut self, count: usize, step: f32, gap: f32, mut make: impl FnMut(&mut Random) -> Model) -> Model {
        let places =
            (0..count).flat_map(|index| [90.0, -90.0].map(|yaw| (index as f32 + 0.5 - count as f32 / 2.0, yaw)));
        places.map(|(along, yaw)| make(self.random).at(along * step, 0.0, gap - self.x).yaw(yaw)).sum()
    }

    /// How many 2 m bays it is deep.
    fn bays(&self) -> usize {
        self.z.round() as usize
    }

    fn sconces(&mut self, count: usize, step: f32, candela: f32) -> Model {
        let color = self.style.lamp;
        self.lining(count, step, 0.04, |_| sconce(color, candela).at(0.0, 2.45, 0.0))
    }

    fn spine(&mut self, section: usize) -> Model {
        let faulty = self.random.below(4);
        let lamp =
            |index: usize| self.lamp(7.0, index == faulty && section != 1).at(0.0, 0.0, index as f32 * 4.0 - 7.0);
        let mut corridor: Model = (0..4).map(lamp).sum();
        // No door is ever in the first or last bay.
        for z in [-7.0, 7.0] {
            let (side, random) = (self.random.pick(&[-1.0, 1.0]), &mut *self.random);
            let clutter = if random.chance(0.6) {
                crates(0.62, 1 + random.below(2), random)
            } else {
                barrel(freight_color(random))
            };
            corridor += clutter.at(side * 1.2, 0.0, z + random.within(0.3));
            corridor += sconce(self.style.glow.lerp(Vec3::ONE, 0.2), 5.0)
                .at(0.0, 2.35, 0.04 - self.x)
                .yaw(side * 90.0)
                .at(0.0, 0.0, z);
        }
        if section == 1 {
            corridor += drone().moving(Motion::Patrol(6.0)).at(0.55, 2.1, 0.0);
        }
        corridor
    }

    fn passage(&mut self) -> Model {
        let flickers = self.random.chance(0.4);
        self.lamp(4.0, flickers).at(0.0, 0.0, 3.0)
            + self.lamp(2.8, false).at(0.0, 0.0, -1.0)
            + crates(0.7, 2, self.random).at(self.random.pick(&[-1.15, 1.15]), 0.0, self.random.pick(&[-3.0, 1.0]))
    }

    fn bridge(&mut self) -> Model {
        let (style, seat) = (self.style, rgb(0x8c3a28));
        let station = |sections, random: &mut Random| {
            console(sections, style, random) + chair(seat).yaw(180.0 + random.within(35.0)).at(0.0, 0.0, 1.05)
        };
        let wall_screen = |random: &mut Random| {
            screen(1.5, 0.8, random.pick(&Display::READOUTS), style.glow * 2.0).at(0.0, 2.2, -0.55)
        };
        let mut bridge = holo_table(style.glow).at(0.0, 0.0, -0.4)
            + self.lining(2, 4.0, 0.75, |random| station(2, random) + wall_screen(random))
            + self.lamp(4.6, false).row(2, Vec3::X * 8.0).row(2, Vec3::Z * 4.0)
            + self.lamp(3.0, false).at(0.0, 0.0, 4.0);
        for (x, yaw, z) in [(-3.4, 16.0, -3.3), (0.0, 0.0, -3.8), (3.4, -16.0, -3.3)] {
            bridge += station(3, self.random).yaw(yaw).at(x, 0.0, z);
        }
        bridge
    }

    fn engine_room(&mut self) -> Model {
        let style = self.style;
        let desk = console(2, style, self.random).at(0.0, 0.0, 3.5);
        reactor(self.height, style)
            + (desk.clone().yaw(42.0) + desk.yaw(-42.0))
            + self.lining(3, 4.0, 0.95, |_| tank(0.5, 3.6, style.glow * 2.2))
            + self.sconces(2, 4.0, 14.0)
            + self.lamp(2.4, false).row(2, Vec3::X * 9.2).row(2, Vec3::Z * 8.0)
            + alarm(50.0, 9.0).pitch(180.0).at(-3.0, 1.1, -5.6)
            + cabinet(vec3(1.2, 1.08, 0.9), Tile::Hatch, style.accent).row(2, Vec3::X * 6.0).at(0.0, 0.0, -5.6)
    }

    fn cargo(&mut self) -> Model {
        let stack = |random: &mut Random| match random.below(4) {
            0 => barrel(freight_color(random)).at(0.0, 0.0, 0.38).ring(3),
            _ => crates(random.range(1.1, 1.5), 1 + random.below(3), random),
        };
        let mut hold = self.lining(self.bays(), 1.85, 1.25, stack)
            + fan(rgb(0xc4dcff), 9.0, self.height).at(0.0, self.height, (self.bays() % 2) as f32 - 1.0)
            + self.lamp(3.8, false).row(2, Vec3::X * 5.6).row(2, Vec3::Z * (self.z * 2.0 - 1.6))
            + sheet(0.9, 0.16, Tile::Hazard, Vec3::splat(0.7))
                .pitch(-90.0)
                .row(4, Vec3::X * 0.9)
                .at(0.0, 0.004, 1.85)
                .ring(4);
        for x in [-1.7, 0.0, 1.7] {
            hold += stack(self.random).at(x, 0.0, 1.2 - self.z);
            hold += sconce(rgb(0x78b8ff), 22.0).at(x * 1.18, 3.9, 0.05 - self.z);
        }
        hold + crates(0.9, 1, self.random).yaw(25.0).at(self.random.pick(&[-1.3, 1.3]), 0.0, -0.9)
    }

    fn garden(&mut self) -> Model {
        let (length, mut garden) = (self.z * 2.0 - 3.6, self.lamp(3.2, false).row(2, Vec3::Z * 4.0));
        for x in [-3.6, -1.5, 1.5, 3.6] {
            garden += planter(length, self.height, self.style, self.random).yaw(90.0).at(x, 0.0, -0.2);
        }
        garden
            + tank(0.36, 2.5, self.style.glow * 1.3).row(2, Vec3::X * 1.1).row(2, Vec3::X * 6.4).at(
                0.0,
                0.0,
                self.z - 0.85,
            )
    }

    fn mess(&mut self) -> Model {
        let mut mess = self.sconces(2, if self.bays() == 4 { 6.0 } else { 4.0 }, 9.0)
            + fill(self.style.lamp, 1.6, 7.0).row(2, Vec3::X * 5.0).at(0.0, 2.0, 0.0);
        for (x, z) in [(-2.5, -1.7), (2.5, -1.7), (-2.5, 1.2), (2.5, 1.2)] {
            let lamp = pendant(1.0, self.style.lamp).at(0.0, self.height, 0.0);
            mess += (table(self.style, self.random) + lamp).at(x, 0.0, z);
        }
        for (x, color) in [(-3.6, 0xff5038), (-2.5, 0x40c0ff), (2.9, 0x70ff90)] {
            mess += vending_machine(rgb(color)).yaw(180.0).at(x, 0.0, self.z - 0.62);
        }
        let pot = barrel(self.style.wall) + plant(1.0, self.random).at(0.0, 0.85, 0.0);
        mess + pot.row(2, Vec3::X * 8.2).at(0.0, 0.0, 0.8 - self.z)
    }

    fn cryo(&mut self) -> Model {
        let style = self.style;
        let pod = |random: &mut Random| {
            let lamp = spot(style.glow, 2.2, 60.0, 3.2, vec3(0.0, -0.7, 1.0)).at(0.0, 1.4, 0.3);
            if random.chance(0.82) { cryo_pod(style, true) + lamp } else { cryo_pod(style, false) }
        };
        self.lining(self.bays(), 1.7, 0.8, pod)
            + self.lamp(2.4, false).row(2, Vec3::Z * if self.bays() == 4 { 6.0 } else { 4.0 })
            + console(2, style, self.random).at(0.0, 0.0, 0.7 - self.z)
    }

    fn computer(&mut self) -> Model {
        let red = rgb(0xff3020);
        self.lining(self.bays() * 2 - 3, 0.95, 0.75, server)
            + self.lamp(2.4, false).row(self.bays() - 1, Vec3::Z * 2.0).at(0.0, 0.0, 1.0)
            + tank(0.45, 3.0, red * 2.0).at(0.0, 0.0, 1.1 - self.z)
            + bulb(red, 5.0, 5.0).at(0.0, 1.2, 1.1 - self.z)
            + fill(self.style.glow, 1.5, 5.0).at(0.0, 2.4, 0.0)
    }

    fn quarters(&mut self) -> Model {
        let style = self.style;
        let locker = cabinet(vec3(0.9, 2.0, 0.5), Tile::Locker, style.accent).yaw(180.0);
        self.lining(self.bays() - 2, 2.35, 0.85, |random| bunks(style, random))
            + self.lamp(3.2, false).row(2, Vec3::Z * if self.bays() == 4 { 2.0 } else { 4.0 })
            + locker.row(2, Vec3::X * 3.6).at(0.0, 0.0, self.z - 0.55)
            + chair(style.accent).yaw(150.0).at(0.6, 0.0, 1.3 - self.z)
            + (crates(0.55, 1, self.random) + plant(0.45, self.random).at(0.0, 0.44, 0.0)).at(-0.6, 0.0, 0.9 - self.z)
    }
}
