//! A part of the ship under construction: its shapes, lights, obstacles and moving parts.

use std::ops::{Add, AddAssign};

use stagelight::glam::{Affine3A, Quat, Vec3, vec3};
use stagelight::{Aabb, Light};

use crate::kit::Shape;

/// What a surface is made of. Each is one material, coloured by the vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finish {
    /// One tile of the atlas of plating.
    Plating,
    /// Scuffed paint, projected from all sides.
    Paint,
    Grating,
    /// Cloth and leaves.
    Matte,
    /// Its colour is its radiance.
    Glow,
    /// One tile of the atlas of displays.
    Screen,
    /// A pane that shows the stars.
    Window,
    /// Lit air, and holograms.
    Shaft,
}

impl Finish {
    pub const ALL: [Self; 8] =
        [Self::Plating, Self::Paint, Self::Grating, Self::Matte, Self::Glow, Self::Screen, Self::Window, Self::Shaft];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Motion {
    /// Degrees a second about its Y.
    Spin(f32),
    /// Metres along its X, as someone comes near.
    Slide(f32),
    Flicker,
    /// To and fro along its Z, this many metres each way.
    Patrol(f32),
}

#[derive(Clone, Default)]
pub(super) struct Model {
    /// By [`Finish`].
    pub shapes: [Shape; Finish::ALL.len()],
    pub lights: Vec<(Affine3A, Light)>,
    /// What cannot be walked through.
    pub solids: Vec<Aabb>,
    pub moving: Vec<(Affine3A, Motion, Model)>,
}

impl Finish {
    pub fn of(self, shape: Shape) -> Model {
        let mut model = Model::default();
        model.shapes[self as usize] = shape;
        model
    }
}

impl Model {
    /// A light at the origin.
    pub fn light(light: Light, toward: Vec3) -> Self {
        let place = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::NEG_Z, toward.normalize()));
        Self { lights: vec![(place, light)], ..Self::default() }
    }

    pub fn moving(self, motion: Motion) -> Self {
        Self { moving: vec![(Affine3A::IDENTITY, motion, self)], ..Self::default() }
    }

    /// Makes the box round its shapes an obstacle.
    pub fn solid(mut self) -> Self {
        let vertices = self.shapes[..Finish::Shaft as usize].iter().flat_map(|shape| &shape.vertices);
        self.solids.push(Aabb::from_points(vertices.map(|vertex| vertex.position)));
        self
    }

    pub fn transformed(mut self, matrix: Affine3A) -> Self {
        for (place, _) in &mut self.lights {
            *place = matrix * *place;
        }
        for (place, ..) in &mut self.moving {
            *place = matrix * *place;
        }
        for solid in &mut self.solids {
            *solid = solid.transformed(&matrix);
        }
        let moved = |shape: Shape| if shape.vertices.is_empty() { shape } else { shape.transformed(matrix) };
        Self { shapes: self.shapes.map(moved), ..self }
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3A::from_translation(vec3(x, y, z)))
    }

    /// About X: +Y tips towards +Z.
    pub fn pitch(self, degrees: f32) -> Self {
        self.transformed(Affine3A::from_rotation_x(degrees.to_radians()))
    }

    /// About Y: +Z turns towards +X.
    pub fn yaw(self, degrees: f32) -> Self {
        self.transformed(Affine3A::from_rotation_y(degrees.to_radians()))
    }

    /// Copies spread evenly round Y.
    pub fn ring(self, count: usize) -> Self {
        (0..count).map(|index| self.clone().yaw(index as f32 * 360.0 / count as f32)).sum()
    }

    /// Copies a step apart, centred on where it is.
    pub fn row(self, count: usize, step: Vec3) -> Self {
        let offset = |index: usize| step * (index as f32 - (count as f32 - 1.0) / 2.0);
        (0..count).map(|index| self.clone().transformed(Affine3A::from_translation(offset(index)))).sum()
    }
}

impl AddAssign for Model {
    fn add_assign(&mut self, other: Self) {
        for (shape, more) in self.shapes.iter_mut().zip(other.shapes) {
            *shape += more;
        }
        self.lights.extend(other.lights);
        self.solids.extend(other.solids);
        self.moving.extend(other.moving);
    }
}

impl Add for Model {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl std::iter::Sum for Model {
    fn sum<I: Iterator<Item = Self>>(models: I) -> Self {
        models.fold(Self::default(), Add::add)
    }
}
