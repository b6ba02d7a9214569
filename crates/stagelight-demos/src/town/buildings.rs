//! False-front buildings and the church. A front stands at z = 0 and faces +Z, with its porch before it.

use stagelight::glam::{Vec3, vec3};

use super::lettering::word;
use super::parts::{Parts, Stuff};
use super::props::lantern;
use super::timber::{BARE, Carpenter, DARK, Paint};
use crate::kit::{Shape, rgb};

/// The height of the boardwalk, and how far it reaches from a front.
pub(super) const DECK: f32 = 0.35;
const PORCH: f32 = 2.0;
const STOREY: f32 = 3.0;
const DEPTH: f32 = 8.0;

/// The outline of a false front.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Crest {
    Square,
    Stepped,
    Arched,
    Peaked,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub sign: &'static str,
    pub width: f32,
    pub storeys: usize,
    pub crest: Crest,
    pub paint: Paint,
    pub trim: Paint,
    /// The sign's board and letters.
    pub colors: [u32; 2],
}

impl Carpenter {
    pub fn building(&mut self, plan: &Plan) -> Parts {
        let (half, eaves) = (plan.width / 2.0, DECK + STOREY * plan.storeys as f32);
        let mut parts = self.false_front(plan, eaves) + self.body(plan, eaves) + self.porch(plan);
        let bays = ((plan.width / 2.6) as usize) | 1;
        for bay in 0..bays {
            let x = (bay as f32 + 0.5) / bays as f32 * plan.width * 0.94 - half * 0.94;
            let ground =
                if bay == bays / 2 { self.door(plan) } else { self.window(1.5, 1.6, plan.trim).at(0.0, 1.6, 0.0) };
            parts += ground.at(x, DECK, 0.0);
            if plan.storeys > 1 {
                parts += (self.window(0.9, 1.4, plan.trim) + self.shutters(0.9, 1.4)).at(x, DECK + STOREY + 1.6, 0.0);
            }
        }
        parts.occluded(1.7)
    }

    fn false_front(&mut self, plan: &Plan, eaves: f32) -> Parts {
        let (half, shoulder) = (plan.width / 2.0, eaves + if plan.storeys > 1 { 1.1 } else { 1.9 });
        let (rise, middle) = (if plan.crest == Crest::Square { 0.0 } else { 1.0 }, half * 0.56);
        let outline = |y: f32| match (plan.crest, (y - shoulder) / rise) {
            (Crest::Square, _) | (_, ..=0.0) => half,
            (Crest::Stepped, share) => middle * if share > 0.5 { 0.5 } else { 1.15 },
            (Crest::Arched, share) => middle * (1.0 - share * share).max(0.0).sqrt().max(0.25),
            (Crest::Peaked, share) => middle * 1.3 * (1.0 - share).max(0.01),
        };
        let mut front = |board, paint| match plan.crest {
            Crest::Arched => self.wall_with_door(shoulder, board, half, paint),
            _ => self.wall(shoulder, board, |_| half, paint),
        };
        let mut parts = front(0.26, plan.paint) + front(0.4, BARE).yaw(180.0).at(0.0, 0.0, -0.2);
        if rise > 0.0 {
            let crest = |y: f32| outline(y + shoulder);
            parts += (self.wall(rise, 0.25, crest, plan.paint)
                + self.wall(rise, 0.25, crest, BARE).yaw(180.0).at(0.0, 0.0, -0.2))
            .at(0.0, shoulder, 0.0);
            let mut edge = vec![vec3(0.0, shoulder + rise, -0.02)];
            for row in (0..4).rev() {
                let ends = [row as f32 * 0.25 + 0.249, row as f32 * 0.25 + 0.001];
                edge.extend(ends.map(|y| vec3(crest(y), shoulder + y, -0.02)));
            }
            for pair in edge.windows(2).filter(|pair| pair[0].distance(pair[1]) > 0.1) {
                for side in [Vec3::ONE, vec3(-1.0, 1.0, 1.0)] {
                    let past = (pair[1] - pair[0]).normalize() * 0.05;
                    let beam = self.beam((pair[0] - past) * side, (pair[1] + past) * side, 0.15, 0.46, plan.trim);
                    parts += beam;
                }
            }
        }
        // The cornice, on its brackets.
        parts += self.rail(half + 0.3, [shoulder, 0.06], [0.14, 0.7], plan.trim)
            + self.rail(half + 0.12, [shoulder - 0.16, 0.0], [0.2, 0.46], plan.trim);
        let brackets = (plan.width / 0.8) as usize;
        for index in 0..=brackets {
            let x = (index as f32 / brackets as f32 * 2.0 - 1.0) * (half - 0.1);
            parts += self.beam(vec3(x, shoulder - 0.42, 0.12), vec3(x, shoulder - 0.07, 0.12), 0.13, 0.42, DARK);
        }
        for x in [-half, half] {
            parts += self.beam(vec3(x, 0.0, -0.08), vec3(x, shoulder, -0.08), 0.3, 0.32, plan.trim);
        }
        let width = (plan.sign.len() as f32 * 0.82 + 0.9).min(plan.width - 1.2);
        let (y, z) = if plan.storeys > 1 { (eaves + 0.32, 0.36) } else { (eaves + 0.88, 0.14) };
        parts + self.sign(plan, width, if plan.storeys > 1 { 1.25 } else { 1.05 }).at(0.0, y, z)
    }

    fn sign(&mut self, plan: &Plan, width: f32, height: f32) -> Parts {
        let half = width / 2.0;
        let mut parts = self.wall(height, 0.3, |_| half, Paint(plan.colors[0], 1.0)).at(0.0, -height / 2.0, 0.0);
        for side in [-1.0, 1.0] {
            parts += self.rail(half + 0.14, [side * height / 2.0, -0.1], [0.1, 0.32], DARK);
            parts += self.beam(
                vec3(side * half, -height / 2.0, -0.1),
                vec3(side * half, height / 2.0, -0.1),
                0.1,
                0.3,
                DARK,
            );
        }
        let letters = word(plan.sign, width - 0.6, height * 0.62);
        let shadow = letters.clone().color(rgb(plan.colors[0]) * 0.25).at(0.04, -0.04, 0.012);
        parts + (shadow + letters.color(rgb(plan.colors[1])).at(0.0, 0.0, 0.024)).of(Stuff::Matte)
    }

    /// The side and back walls, and the roof.
    fn body(&mut self, plan: &Plan, eaves: f32) -> Parts {
        let (half, ridge) = (plan.width / 2.0 - 0.2, 1.0);
        let gable = |y: f32| half * ((eaves + ridge - y) / ridge).min(1.0);
        let mut parts = self.wall(eaves + ridge, 0.4, gable, BARE).yaw(180.0).at(0.0, 0.0, -DEPTH);
        for side in [-1.0, 1.0] {
            let mut wall = self.wall(eaves, 0.3, |_| DEPTH / 2.0, Paint(plan.paint.0, plan.paint.1 - 0.2));
            for storey in 0..plan.storeys {
                wall += self.window(0.9, 1.3, plan.trim).at(-side * 1.6, DECK + 1.7 + STOREY * storey as f32, 0.0);
            }
            wall += self.decking(DEPTH / 2.0, [eaves + ridge, -half], [eaves - 0.05, 0.4], DARK);
            parts += wall.yaw(side * 90.0).at(side * half, 0.0, -DEPTH / 2.0 - 0.1);
        }
        let flue = Shape::cylinder(0.11, 1.9, 8) + Shape::cone(0.24, 0.22, 8).at(0.0, 2.0, 0.0);
        parts + flue.color(rgb(0x3a3634)).at(half * 0.6, eaves + 0.3, -2.5).of(Stuff::Metal)
    }

    fn porch(&mut self, plan: &Plan) -> Parts {
        let (half, top, balcony) = (plan.width / 2.0, DECK + STOREY - 0.25, plan.storeys > 1);
        let mut parts = self.decking(half + 0.2, [DECK, 0.0], [DECK, PORCH + 0.15], BARE);
        parts += self.rail(half + 0.15, [0.16, PORCH], [0.32, 0.1], DARK)
            + self.rail(1.1, [0.09, PORCH + 0.35], [0.18, 0.55], BARE);
        for side in [-1.0, 1.0] {
            parts += self.beam(vec3(side * half, 0.16, 0.0), vec3(side * half, 0.16, PORCH), 0.32, 0.1, DARK);
            parts += self.beam(vec3(side * half, top, 0.0), vec3(side * half, top - 0.08, PORCH), 0.2, 0.14, plan.trim);
        }
        parts += self.rail(half + 0.2, [top - 0.08, PORCH - 0.1], [0.24, 0.18], plan.trim);
        parts += match balcony {
            true => self.decking(half + 0.2, [top + 0.1, 0.0], [top + 0.08, PORCH + 0.2], BARE),
            false => self.decking(half + 0.25, [top + 0.55, 0.0], [top, PORCH + 0.45], Paint(plan.colors[0], 0.5)),
        };
        let posts = [-half + 0.05, -1.25, 1.25, half - 0.05];
        for x in posts {
            parts += self.post([x, PORCH - 0.1], [DECK, if balcony { top + 1.25 } else { top }], 0.17, plan.trim);
            for side in [-0.55, 0.55].into_iter().filter(|side| (x + side).abs() < half) {
                parts += self.beam(
                    vec3(x, top - 0.7, PORCH - 0.1),
                    vec3(x + side, top - 0.15, PORCH - 0.1),
                    0.1,
                    0.09,
                    plan.trim,
                );
            }
        }
        let along = |x: f32, y: f32| vec3(x, y, PORCH - 0.1);
        for pair in [&posts[..2], &posts[2..]] {
            parts += self.railing(along(pair[0], DECK), along(pair[1], DECK), 0.6, BARE);
        }
        if balcony {
            parts += self.railing(along(-half, top + 0.1), along(half, top + 0.1), 0.3, plan.trim);
            for x in [-half, half] {
                parts += self.railing(vec3(x, top + 0.1, 0.0), along(x, top + 0.1), 0.3, plan.trim);
            }
        }
        parts + [-1.25, 1.25].map(|x| lantern().at(x, top - 0.85, PORCH + 0.14)).into_iter().sum()
    }

    fn railing(&mut self, from: Vec3, to: Vec3, spacing: f32, paint: Paint) -> Parts {
        let mut parts = self.beam(from + Vec3::Y * 0.92, to + Vec3::Y * 0.92, 0.09, 0.14, paint);
        parts += self.beam(from + Vec3::Y * 0.16, to + Vec3::Y * 0.16, 0.07, 0.07, paint);
        let count = (from.distance(to) / spacing).round();
        for foot in (1..count as usize).map(|index| from.lerp(to, index as f32 / count)) {
            if self.0.chance(0.93) {
                parts += self.post([foot.x, foot.z], [foot.y + 0.16, foot.y + 0.9], 0.065, paint);
            }
        }
        parts
    }

    /// Centred on the origin. About one in three has a lamp behind it.
    pub fn window(&mut self, width: f32, height: f32, trim: Paint) -> Parts {
        let (x, y) = (width / 2.0, height / 2.0);
        let pane = Shape::panel(width, height).at(0.0, 0.0, 0.02);
        let mut parts = match self.0.chance(0.35) {
            true => pane.gradient(vec3(1.5, 0.62, 0.13), vec3(0.55, 0.13, 0.025)).of(Stuff::Lamp),
            false => pane.gradient(rgb(0x141a26), rgb(0x3a5068)).of(Stuff::Glass),
        };
        let curtain = Shape::polygon(&[
            vec3(-x, y, 0.028),
            vec3(-x, -y * 0.7, 0.028),
            vec3(-x * 0.62, -y * 0.2, 0.028),
            vec3(-x * 0.1, y, 0.028),
        ]);
        if self.0.chance(0.6) {
            parts += curtain.paired().color(rgb(self.0.pick(&[0x8c2f28, 0xc8b48c]))).of(Stuff::Matte);
        }
        parts += self.rail(x + 0.2, [y + 0.08, 0.06], [0.16, 0.2], trim)
            + self.rail(x + 0.17, [-y - 0.04, 0.08], [0.09, 0.24], trim);
        parts += self.rail(x, [y * 0.15, 0.04], [0.05, 0.05], trim);
        for (at, wide) in [(-x, 0.12), (0.0, 0.05), (x, 0.12)] {
            parts += self.beam(vec3(at, -y, 0.04), vec3(at, y, 0.04), wide, wide, trim);
        }
        parts
    }

    fn shutters(&mut self, width: f32, height: f32) -> Parts {
        let shutter = |side: f32| {
            let (x, sag) = (side * (width / 2.0 + 0.26), if self.0.chance(0.2) { side * 0.14 } else { 0.0 });
            self.beam(vec3(x + sag, -height / 2.0, 0.04), vec3(x, height / 2.0, 0.04), 0.36, 0.05, DARK)
        };
        [-1.0, 1.0].map(shutter).into_iter().sum()
    }

    fn door(&mut self, plan: &Plan) -> Parts {
        let mut parts = self.rail(0.95, [2.35, 0.06], [0.2, 0.2], plan.trim);
        for x in [-0.75, 0.75] {
            parts += self.beam(vec3(x, 0.0, 0.05), vec3(x, 2.3, 0.05), 0.16, 0.16, plan.trim);
        }
        if plan.crest != Crest::Arched {
            let knob = Shape::ball(0.045, 6).color(rgb(0xd0a040)).at(0.45, 1.05, 0.08).of(Stuff::Metal);
            return parts + self.upright(1.4, 2.3, 0.24, Paint(plan.colors[0], 0.8)).at(0.0, 0.0, 0.03) + knob;
        }
        // Swinging doors, which stand ajar.
        let leaf = Shape::extrusion(&[(0.03, 0.75), (0.66, 0.6), (0.66, 1.55), (0.35, 1.62), (0.03, 1.85)], 0.05, 0.01);
        parts + leaf.at(-0.66, 0.0, 0.0).yaw(-68.0).at(0.68, 0.0, 0.0).paired().color(rgb(0x6a4028)).of(Stuff::Matte)
    }

    pub fn church(&mut self) -> Parts {
        const WHITE: Paint = Paint(0xeee4d0, 0.85);
        let gable = |y: f32| (9.0 - y).min(4.0);
        let mut parts = self.wall(9.0, 0.45, gable, WHITE);
        for side in [-90.0, 90.0] {
            let mut wall = self.wall(5.0, 0.45, |_| 6.0, WHITE) + self.decking(6.3, [9.1, -4.0], [4.6, 0.5], DARK);
            wall += [-3.5, 0.0, 3.5].map(|x| self.window(1.0, 2.4, DARK).at(x, 2.8, 0.0)).into_iter().sum();
            parts += wall.at(0.0, 0.0, 4.0).yaw(side).at(0.0, 0.0, -6.0);
        }
        let mut tower = Shape::cone(2.7, 5.2, 4).color(rgb(0x4a3a3c)).at(0.0, 13.4, 0.0).of(Stuff::Matte);
        for side in [0.0, 90.0, 180.0, 270.0] {
            let face = self.wall(11.0, 0.45, |_| 1.5, WHITE)
                + self.rail(1.75, [11.0, 0.0], [0.3, 0.4], DARK)
                + self.window(0.9, 1.8, DARK).at(0.0, 8.0, 0.0);
            let belfry =
                self.post([1.35, -0.15], [11.0, 13.4], 0.36, WHITE) + self.rail(1.6, [13.2, -0.1], [0.5, 0.3], WHITE);
            tower += (face + belfry).at(0.0, 0.0, 1.5).yaw(side);
        }
        let bell =
            Shape::lathe(&[(0.0, 0.1), (0.65, 0.0), (0.45, 0.3), (0.35, 0.9), (0.0, 1.1)], 10).color(rgb(0xb08030));
        tower += bell.at(0.0, 11.7, 0.0).of(Stuff::Metal)
            + self.post([0.0, 0.0], [18.2, 20.2], 0.18, DARK)
            + self.rail(0.55, [19.5, 0.0], [0.18, 0.18], DARK);
        parts + tower + self.upright(1.7, 3.0, 0.3, Paint(0x7a2e24, 0.9)).at(0.0, 0.0, 1.53)
    }
}
