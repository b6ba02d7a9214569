//! Boards, beams and walls. Each board shows its own stretch of one of the texture's planks.

use stagelight::glam::{Affine3A, Mat3, Vec2, Vec3, vec2, vec3};

use super::parts::{Parts, Stuff};
use crate::kit::{Random, Shape, Vertex, ramp, rgb};

/// Planks down the texture, and metres along it.
pub(super) const PLANKS: usize = 8;
pub(super) const PLANK_LENGTH: f32 = 2.6;

/// A colour, and how much of it is left on the wood.
#[derive(Clone, Copy, Debug)]
pub(super) struct Paint(pub u32, pub f32);

pub(super) const BARE: Paint = Paint(0x9a7250, 0.55);
pub(super) const DARK: Paint = Paint(0x54392a, 0.95);
pub(super) const CREAM: Paint = Paint(0xeadbb8, 0.8);

/// Saws and paints wood, no two boards alike.
pub(super) struct Carpenter(pub Random);

impl Carpenter {
    /// One face, in the plane z = 0. `ends` gives its left and right at the top edge and at the bottom one.
    fn face(&mut self, ends: [[f32; 2]; 2], heights: [f32; 2], tone: f32, Paint(color, cover): Paint) -> Shape {
        let (row, start) = (self.0.below(PLANKS) as f32, self.0.range(0.0, 1.0));
        let length = ends[1][1] - ends[1][0];
        let cover = cover + self.0.within(0.09);
        let lean = vec3(self.0.within(0.04), self.0.within(0.1), 1.0).normalize();
        let painted =
            Vertex { color: rgb(color), alpha: cover, uv1: vec2(1.0, tone), normal: lean, ..Vertex::default() };
        // Short stretches, so that there are vertices to hold the shade.
        let (stretches, mut shape) = ((length / 1.5).ceil().max(1.0) as u32, Shape::default());
        for step in 0..=stretches {
            for (edge, [left, right]) in ends.into_iter().enumerate() {
                let x = left + (right - left) * step as f32 / stretches as f32;
                let uv = vec2(start + x / PLANK_LENGTH, (row + 0.02 + edge as f32 * 0.96) / PLANKS as f32);
                shape.vertices.push(Vertex { position: vec3(x, heights[edge], 0.0), uv, ..painted });
            }
        }
        shape.triangles = (0..stretches)
            .flat_map(|step| [[0, 1, 3], [0, 3, 2]].map(|corners| corners.map(|corner| step * 2 + corner)))
            .collect();
        shape
    }

    /// A squared beam. Lying level, it is `high` and `thick`; upright, it is `high` along X.
    pub fn beam(&mut self, from: Vec3, to: Vec3, high: f32, thick: f32, paint: Paint) -> Parts {
        let (length, tone) = (from.distance(to), self.0.range(0.82, 1.12));
        let mut side = |length: f32, width: f32| {
            self.face([[-length / 2.0, length / 2.0]; 2], [width / 2.0, -width / 2.0], tone, paint)
        };
        let mut shape = Shape::default();
        for turn in [0.0, 180.0] {
            shape += side(length, high).at(0.0, 0.0, thick / 2.0).pitch(turn);
            shape += side(length, thick).at(0.0, 0.0, high / 2.0).pitch(turn + 90.0);
            // The ends of thin sticks are hidden, or too small to miss.
            if high.max(thick) > 0.105 {
                shape += side(thick, high).at(0.0, 0.0, length / 2.0).yaw(turn + 90.0);
            }
        }
        let along = (to - from) / length;
        let across = along
            .cross(Vec3::Y)
            .try_normalize()
            .filter(|_| along.y.abs() < 0.99)
            .unwrap_or(Vec3::Z.reject_from(along).normalize());
        let turn = Mat3::from_cols(along, across.cross(along), across);
        shape.transformed(Affine3A::from_mat3_translation(turn, (from + to) / 2.0)).of(Stuff::Timber)
    }

    /// A beam along X.
    pub fn rail(&mut self, half: f32, [y, z]: [f32; 2], [high, thick]: [f32; 2], paint: Paint) -> Parts {
        let [from, to] = [-half, half].map(|x| vec3(x, y + self.0.within(0.012), z));
        self.beam(from, to, high, thick, paint)
    }

    /// An upright that leans a little.
    pub fn post(&mut self, [x, z]: [f32; 2], [foot, top]: [f32; 2], side: f32, paint: Paint) -> Parts {
        let lean = self.0.within(0.012) * (top - foot);
        self.beam(vec3(x + lean, foot, z), vec3(x, top, z), side, side, paint)
    }

    /// Level boards that face +Z, from y = 0 up. `half` gives the wall's half width at a height.
    pub fn wall(&mut self, height: f32, board: f32, half: impl Fn(f32) -> f32, paint: Paint) -> Parts {
        let rows = (height / board).round().max(1.0);
        let mut shape = Shape::default();
        for row in 0..rows as usize {
            let heights = [row + 1, row].map(|edge| edge as f32 * height / rows);
            let [top, foot] = [half(heights[0] - 1e-3), half(heights[1] + 1e-3)];
            let joint = self.0.within(0.6) * top.min(foot);
            let whole = top.min(foot) < 1.2;
            let split = [[[-top, joint], [-foot, joint]], [[joint, top], [joint, foot]]];
            for ends in if whole { vec![[[-top, top], [-foot, foot]]] } else { split.into() } {
                // Blown sand strips the lowest boards, and now and then one has been replaced.
                let cover = paint.1 - 0.2 * ramp(1.3, 0.0, heights[1]) - if self.0.chance(0.07) { 0.3 } else { 0.0 };
                let tone = self.0.range(0.8, 1.14);
                shape += self.face(ends, heights, tone, Paint(paint.0, cover));
            }
        }
        shape.of(Stuff::Timber)
    }

    /// As [`wall`](Self::wall), with a doorway in its middle.
    pub fn wall_with_door(&mut self, height: f32, board: f32, half: f32, paint: Paint) -> Parts {
        let (door, lintel) = (0.7, 2.65);
        let sides = [-1.0, 1.0].map(|side| {
            self.wall(lintel, board, |_| (half - door) / 2.0, paint).at(side * (half + door) / 2.0, 0.0, 0.0)
        });
        sides.into_iter().sum::<Parts>() + self.wall(height - lintel, board, |_| half, paint).at(0.0, lintel, 0.0)
    }

    /// A rectangle of upright boards that faces +Z, from y = 0 up.
    pub fn upright(&mut self, width: f32, height: f32, board: f32, paint: Paint) -> Parts {
        self.wall(width, board, |_| height / 2.0, paint)
            .map(|shape| shape.roll(90.0).at(width / 2.0, height / 2.0, 0.0))
    }

    /// Loose boards side by side along X, each running from `back` to `front`, which are heights and depths.
    pub fn decking(&mut self, half: f32, back: [f32; 2], front: [f32; 2], paint: Paint) -> Parts {
        let count = (half * 2.0 / 0.32).round();
        let board = |index: usize| {
            let x = ((index as f32 + 0.5) / count * 2.0 - 1.0) * half;
            let end = vec3(x, front[0] + self.0.within(0.014), front[1] + self.0.within(0.07));
            self.beam(vec3(x, back[0], back[1]), end, 0.05, half * 2.0 / count - 0.015, paint)
        };
        (0..count as usize).map(board).sum()
    }

    /// Upright staves round Y, to pairs of radius and height from the foot up.
    pub fn staves(&mut self, profile: &[(f32, f32)], count: usize, paint: Paint) -> Parts {
        let stave = |index: usize| {
            let (row, tone) = (self.0.below(PLANKS) as f32, self.0.range(0.78, 1.15));
            let point = |uv: Vec2| {
                let (radius, height) = profile[((1.0 - uv.y) * (profile.len() - 1) as f32).round() as usize];
                let (sin, cos) = ((index as f32 + uv.x) / count as f32 * std::f32::consts::TAU).sin_cos();
                vec3(sin * radius, height, cos * radius)
            };
            Shape::sheet(1, profile.len() - 1, point).each(|vertex| {
                vertex.uv = vec2(vertex.position.y / PLANK_LENGTH + tone * 9.0, (row + vertex.uv.x) / PLANKS as f32);
                (vertex.color, vertex.alpha, vertex.uv1) = (rgb(paint.0), paint.1, vec2(1.0, tone));
            })
        };
        (0..count).map(stave).sum::<Shape>().of(Stuff::Timber)
    }
}
