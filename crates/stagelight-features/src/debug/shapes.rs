//! A host's marks, as line segments and labels.

use std::f32::consts::TAU;
use std::fmt::{Display, Write};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use stagelight_scene::Aabb;

use crate::overlay::Color;

/// Marks past these are left out of a frame.
const MOST_LINES: usize = 1 << 20;
const MOST_LABELS: usize = 4096;
const CIRCLE_SEGMENTS: usize = 32;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Segment {
    ends: [Vec3; 2],
    color: [u8; 4],
}

pub(super) struct Label {
    pub at: Vec3,
    pub text: Range<usize>,
    pub color: Color,
    pub on_top: bool,
}

#[derive(Default)]
pub(super) struct Marks {
    /// Depth-tested, and on top.
    pub lines: [Vec<Segment>; 2],
    pub labels: Vec<Label>,
    pub text: String,
}

impl Marks {
    pub fn clear(&mut self) {
        self.lines.iter_mut().for_each(Vec::clear);
        self.labels.clear();
        self.text.clear();
    }
}

/// Draws in the world, in one colour, for one frame. What is not finite is left out.
pub struct Pen<'a> {
    marks: &'a mut Marks,
    color: Color,
    on_top: bool,
}

impl<'a> Pen<'a> {
    pub(super) fn new(marks: &'a mut Marks, color: Color) -> Self {
        Self { marks, color, on_top: false }
    }

    /// Makes its marks show through everything.
    pub fn on_top(self) -> Self {
        Self { on_top: true, ..self }
    }

    /// A line, two pixels wide.
    pub fn line(&mut self, from: Vec3, to: Vec3) {
        let lines = &mut self.marks.lines[usize::from(self.on_top)];
        if lines.len() < MOST_LINES && from.is_finite() && to.is_finite() {
            lines.push(Segment { ends: [from, to], color: self.color.0 });
        }
    }

    /// The edges of a box that `placement` puts in the world.
    pub fn cuboid(&mut self, bounds: Aabb, placement: Affine3A) {
        let corner = |index: u8| {
            placement.transform_point3(Vec3::select(
                [1, 2, 4].map(|bit| index & bit != 0).into(),
                bounds.max,
                bounds.min,
            ))
        };
        for (index, bit) in
            (0..8).flat_map(|index| [1, 2, 4].map(|bit| (index, bit))).filter(|(index, bit)| index & bit == 0)
        {
            self.line(corner(index), corner(index | bit));
        }
    }

    /// A circle round an axis.
    pub fn circle(&mut self, centre: Vec3, axis: Vec3, radius: f32) {
        let (across, up) = axis.normalize_or(Vec3::Y).any_orthonormal_pair();
        let point = |step: usize| {
            let (sine, cosine) = (step as f32 * TAU / CIRCLE_SEGMENTS as f32).sin_cos();
            centre + (across * cosine + up * sine) * radius
        };
        for step in 0..CIRCLE_SEGMENTS {
            self.line(point(step), point(step + 1));
        }
    }

    /// A sphere, as three circles.
    pub fn sphere(&mut self, centre: Vec3, radius: f32) {
        for axis in Vec3::AXES {
            self.circle(centre, axis, radius);
        }
    }

    /// Text to the right of a point.
    pub fn label(&mut self, at: Vec3, text: impl Display) {
        let Marks { labels, text: all, .. } = self.marks;
        let start = all.len();
        if labels.len() < MOST_LABELS && at.is_finite() && write!(all, "{text}").is_ok() {
            labels.push(Label { at, text: start..all.len(), color: self.color, on_top: self.on_top });
        }
    }
}
