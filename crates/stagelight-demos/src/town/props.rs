//! What stands about the street. Each rests on y = 0 unless it says otherwise.

use stagelight::glam::{Vec3, vec3};

use super::parts::{Parts, Stuff};
use super::timber::{BARE, Carpenter, DARK, Paint};
use crate::kit::{Shape, rgb};

pub(super) const IRON: u32 = 0x4a4440;

/// A soft round light that faces +Z.
pub(super) fn halo(radius: f32, light: Vec3) -> Parts {
    Shape::panel(radius * 2.0, radius * 2.0).color(light).of(Stuff::Halo)
}

/// Centred on its flame.
pub(super) fn lantern() -> Parts {
    let cage = Shape::rod(vec3(0.075, -0.12, 0.075), vec3(0.09, 0.12, 0.09), 0.012, 3).ring(4);
    let ends = Shape::cone(0.17, 0.13, 4).at(0.0, 0.12, 0.0) + Shape::cylinder(0.12, 0.04, 4).at(0.0, -0.15, 0.0);
    let hook = Shape::tube(&[vec3(0.0, 0.22, 0.0), vec3(0.0, 0.36, -0.04), vec3(0.0, 0.36, -0.2)], 3, |_| 0.012);
    let glow = halo(0.5, vec3(0.5, 0.22, 0.05));
    let flame = Shape::block(0.13, 0.22, 0.13, 0.0).color(vec3(3.2, 1.5, 0.35)).of(Stuff::Lamp);
    (cage + ends + hook).color(rgb(0x2a2420)).of(Stuff::Metal) + flame + glow.clone().at(0.0, 0.0, 0.1) + glow.yaw(90.0)
}

/// A rope or wire that sags between two points.
pub(super) fn sagging(from: Vec3, to: Vec3, sag: f32, share: f32) -> Vec3 {
    from.lerp(to, share) - Vec3::Y * sag * 4.0 * share * (1.0 - share)
}

pub(super) fn wire(from: Vec3, to: Vec3, sag: f32, radius: f32) -> Shape {
    let path: Vec<_> = (0..=12).map(|step| sagging(from, to, sag, step as f32 / 12.0)).collect();
    Shape::tube(&path, 3, |_| radius).color(rgb(0x2e2622))
}

/// A spoked wheel round the origin, on an axle along Z.
pub(super) fn wheel(radius: f32, spokes: usize, color: u32) -> Parts {
    let band = |inner: f32, outer: f32, half: f32| {
        Shape::lathe(&[(inner, -half), (outer, -half), (outer, half), (inner, half), (inner, -half)], 20)
    };
    let spokes = Shape::rod(Vec3::ZERO, Vec3::X * radius * 0.9, radius * 0.04, 4).ring(spokes);
    let wood =
        band(radius * 0.84, radius * 0.96, 0.04) + spokes + Shape::cylinder(radius * 0.16, 0.2, 8).at(0.0, -0.1, 0.0);
    let tyre = band(radius * 0.96, radius, 0.05).color(rgb(IRON));
    (wood.color(rgb(color)).of(Stuff::Matte) + tyre.of(Stuff::Metal)).map(|shape| shape.pitch(90.0))
}

/// A steer's skull round the origin, which looks along +Z.
pub(super) fn skull() -> Parts {
    let head = Shape::blob(0.3, 0.5, 0.18, 0.25, 8).warped(|point| point * vec3(0.8 + point.y * 1.5, 1.0, 1.0));
    let horn = Shape::tube(
        &crate::kit::curve(&[vec3(0.1, 0.18, 0.0), vec3(0.34, 0.2, 0.03), vec3(0.5, 0.42, 0.08)], 3),
        5,
        |share| 0.045 * (1.02 - share),
    );
    let eye = Shape::ball(0.045, 6).color(rgb(0x201410)).at(0.075, 0.07, 0.06);
    ((head + horn.paired()).color(rgb(0xeee2c4)) + eye.paired()).of(Stuff::Matte)
}

impl Carpenter {
    pub fn barrel(&mut self) -> Parts {
        let profile = [(0.3, 0.0), (0.37, 0.25), (0.39, 0.48), (0.37, 0.71), (0.3, 0.96)];
        let hoop = |(radius, y): (f32, f32), slope: f32| {
            Shape::lathe(&[(radius + 0.012, y), (radius + 0.012 + slope, y + 0.06)], 14)
        };
        let hoops = hoop((0.325, 0.07), 0.017)
            + hoop((0.378, 0.3), 0.005)
            + hoop((0.382, 0.6), -0.005)
            + hoop((0.34, 0.83), -0.017);
        let paint = self.0.pick(&[BARE, Paint(0x7a4c2c, 0.9), Paint(0x7a4c2c, 0.7)]);
        let lid = Shape::cylinder(0.31, 0.02, 14).color(rgb(0x74553c)).at(0.0, 0.9, 0.0);
        self.staves(&profile, 14, paint) + hoops.color(rgb(IRON)).of(Stuff::Metal) + lid.of(Stuff::Matte)
    }

    pub fn crate_of(&mut self, side: f32) -> Parts {
        let half = side / 2.0;
        let mut parts = self.wall(side, 0.2, |_| half, BARE).map(|shape| shape.pitch(-90.0).at(0.0, side, half));
        for turn in [0.0, 90.0, 180.0, 270.0] {
            let mut face =
                self.wall(side, 0.2, |_| half, BARE) + self.post([half - 0.03, -0.03], [0.0, side], 0.11, DARK);
            face += self.rail(half, [0.05, 0.0], [0.1, 0.04], DARK)
                + self.rail(half, [side - 0.04, 0.0], [0.1, 0.04], DARK);
            face += self.beam(vec3(-half + 0.05, 0.05, 0.0), vec3(half - 0.05, side - 0.05, 0.0), 0.09, 0.03, DARK);
            parts += face.at(0.0, 0.0, half).yaw(turn);
        }
        parts
    }

    /// An open box along X, with `water` or not.
    pub fn trough(&mut self, [half, high, reach]: [f32; 3], water: bool) -> Parts {
        let mut parts = Parts::default();
        for (row, side) in (0..(high / 0.2).round() as usize).flat_map(|row| [(row, -1.0), (row, 1.0)]) {
            let y = 0.1 + row as f32 * 0.2;
            parts += self.rail(half + 0.08, [y, side * reach], [0.19, 0.06], BARE);
            parts += self.beam(vec3(side * half, y, -reach), vec3(side * half, y, reach), 0.19, 0.06, BARE);
        }
        for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
            parts += self.post([x * (half - 0.15), z * (reach + 0.06)], [0.0, high + 0.06], 0.1, DARK);
        }
        let surface = Shape::panel(half * 2.0, reach * 2.0).pitch(-90.0).color(rgb(0x2c5560)).at(0.0, high - 0.1, 0.0);
        if water { parts + surface.of(Stuff::Glass) } else { parts }
    }

    /// Posts and split rails along a line.
    pub fn fence(&mut self, from: Vec3, to: Vec3, rails: &[f32]) -> Parts {
        let count = (from.distance(to) / 2.0).ceil();
        let foot = |index: usize| from.lerp(to, index as f32 / count);
        let mut parts = Parts::default();
        for index in 0..=count as usize {
            let top = rails[rails.len() - 1] + self.0.range(0.15, 0.35);
            let tip = foot(index) + vec3(self.0.within(0.08), top, self.0.within(0.08));
            parts += self.beam(foot(index), tip, 0.15, 0.15, BARE);
            for height in rails.iter().filter(|_| index > 0) {
                let [a, b] = [(index - 1, -0.15), (index, 0.15)].map(|(end, past)| {
                    foot(end) + (to - from).normalize() * past + vec3(0.06, height + self.0.within(0.07), 0.06)
                });
                parts += self.beam(a, b, 0.13, 0.06, BARE);
            }
        }
        parts
    }

    /// A covered wagon that faces +X.
    pub fn wagon(&mut self) -> Parts {
        let mut parts =
            self.trough([1.6, 0.6, 0.65], false).at(0.0, 0.75, 0.0) + self.rail(1.6, [0.75, 0.0], [0.08, 1.3], DARK);
        parts += self.beam(vec3(1.3, 0.6, 0.0), vec3(3.6, 0.06, 0.2), 0.1, 0.1, DARK);
        for (x, radius, z) in [-0.82, 0.82].into_iter().flat_map(|z| [(-1.0, 0.7, z), (1.05, 0.55, z)]) {
            parts += wheel(radius, 12, 0xa04a2c).at(x, radius, z);
        }
        let cover = Shape::sheet(16, 10, |uv| {
            let (along, angle) = (uv.x * 2.0 - 1.0, (uv.y - 0.5) * 3.9);
            let radius = 0.8 + 0.12 * along * along - 0.06 * (uv.x * 4.0 * std::f32::consts::PI).sin().abs();
            vec3(along * (1.55 + 0.25 * angle.cos()), 1.6 + angle.cos() * radius * 1.15, angle.sin() * radius)
        });
        parts + cover.color(rgb(0xe6d4ae)).two_sided().of(Stuff::Matte)
    }

    /// A telegraph pole. Its wires meet it at x = -0.6 and 0.6, 6.5 m up.
    pub fn pole(&mut self) -> Parts {
        let knob = Shape::cylinder(0.05, 0.16, 5).color(rgb(0x58a0a0)).at(0.6, 6.36, 0.0).paired();
        let braces: Parts =
            [-0.5, 0.5].map(|x| self.beam(vec3(0.0, 5.7, 0.1), vec3(x, 6.3, 0.1), 0.05, 0.04, DARK)).into_iter().sum();
        self.post([0.0, 0.0], [0.0, 6.9], 0.2, DARK)
            + self.rail(0.85, [6.3, 0.1], [0.13, 0.1], DARK)
            + braces
            + knob.of(Stuff::Glass)
    }

    /// Four legs that lean in from `foot` to `top` metres off the axis, with crossed braces.
    pub fn trestle(&mut self, [foot, top]: [f32; 2], height: f32, tiers: usize, side: f32) -> Parts {
        let corner = |x: f32, tier: usize| {
            let share = tier as f32 / tiers as f32;
            let reach = foot + (top - foot) * share;
            vec3(x * reach, height * share, reach)
        };
        let face = |turn: f32| {
            let mut parts = self.beam(corner(1.0, 0), corner(1.0, tiers), side, side, DARK);
            for (tier, x) in (0..tiers).flat_map(|tier| [(tier, -1.0), (tier, 1.0)]) {
                parts += self.beam(corner(x, tier), corner(-x, tier + 1), side * 0.55, side * (0.3 + x * 0.05), BARE);
                if x > 0.0 {
                    parts += self.beam(corner(-1.0, tier + 1), corner(1.0, tier + 1), side * 0.7, side * 0.6, BARE);
                }
            }
            parts.yaw(turn)
        };
        [0.0, 90.0, 180.0, 270.0].map(face).into_iter().sum()
    }

    pub fn water_tower(&mut self) -> Parts {
        let hoops: Shape = [0.3, 1.1, 2.0]
            .map(|y| Shape::lathe(&[(1.74 - y * 0.05, y), (1.735 - y * 0.05, y + 0.1)], 22))
            .into_iter()
            .sum();
        let roof = Shape::lathe(&[(0.0, 2.4), (1.95, 2.35), (0.15, 3.3), (0.08, 3.7), (0.0, 3.7)], 11).flat();
        let tank = self.staves(&[(1.72, 0.0), (1.66, 1.2), (1.6, 2.4)], 22, Paint(0x9c4a32, 0.66))
            + hoops.color(rgb(IRON)).of(Stuff::Metal);
        let tank = tank + roof.color(rgb(0x4e5a5c)).of(Stuff::Matte) + self.decking(2.0, [0.0, -2.0], [0.0, 2.0], BARE);
        self.trestle([1.9, 1.35], 5.2, 2, 0.26) + tank.at(0.0, 5.3, 0.0)
    }
}
