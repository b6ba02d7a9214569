//! A piece of scenery, as one shape for each material that it uses.

use std::ops::{Add, AddAssign};

use stagelight::glam::{Vec2, Vec3};

use crate::kit::Shape;

/// What a shape is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stuff {
    Timber,
    Matte,
    Metal,
    Glass,
    /// Gives off light.
    Lamp,
    /// A soft light that is added to what lies behind it.
    Halo,
}

impl Stuff {
    pub const ALL: [Self; 6] = [Self::Timber, Self::Matte, Self::Metal, Self::Glass, Self::Lamp, Self::Halo];
}

#[derive(Clone, Debug, Default)]
pub(super) struct Parts(pub [Shape; Stuff::ALL.len()]);

impl Shape {
    pub(super) fn of(self, stuff: Stuff) -> Parts {
        let mut parts = Parts::default();
        parts.0[stuff as usize] = self;
        parts
    }
}

impl AddAssign for Parts {
    fn add_assign(&mut self, other: Self) {
        for (own, more) in self.0.iter_mut().zip(other.0) {
            *own += more;
        }
    }
}

impl Add for Parts {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl std::iter::Sum for Parts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

impl Parts {
    pub fn map(self, edit: impl FnMut(Shape) -> Shape) -> Self {
        Self(self.0.map(edit))
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.map(|shape| shape.at(x, y, z))
    }

    pub fn yaw(self, degrees: f32) -> Self {
        self.map(|shape| shape.yaw(degrees))
    }

    /// Turned, and stood on the ground.
    pub fn placed(self, x: f32, z: f32, yaw: f32) -> Self {
        self.yaw(yaw).at(x, 0.0, z)
    }

    /// Shades the crevices between its solid parts. Timber keeps the shade apart from its paint, in `uv1.x`.
    pub fn occluded(mut self, reach: f32) -> Self {
        let solid = &mut self.0[..Stuff::Lamp as usize];
        let white = solid.iter().cloned().sum::<Shape>().color(Vec3::ONE).occluded(reach, Vec3::ZERO);
        let mut open = white.vertices.iter().map(|vertex| vertex.color.x);
        for (shape, stuff) in solid.iter_mut().zip(Stuff::ALL) {
            for (vertex, open) in shape.vertices.iter_mut().zip(&mut open) {
                match stuff {
                    Stuff::Timber => vertex.uv1 *= Vec2::new(open, 1.0),
                    _ => vertex.color *= 0.45 + 0.55 * open,
                }
            }
        }
        self
    }
}
