//! A mesh under construction, and the ways to place, colour and join one.

use std::collections::HashMap;
use std::ops::{Add, AddAssign};

use stagelight::MeshData;
use stagelight::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use super::{Bone, ease, ramp};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// The second set of coordinates, which a mesh has only if some vertex sets it.
    pub uv1: Vec2,
    pub color: Vec3,
    pub alpha: f32,
    pub joints: [u16; 2],
    /// A mesh is skinned only if some vertex has weight.
    pub weights: Vec2,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: Vec3::ONE, alpha: 1.0, ..Self::default() }
    }
}

/// Triangles. Make one with a constructor such as [`block`](Self::block), chain edits, and join shapes with `+`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl AddAssign for Shape {
    fn add_assign(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| index + first)));
        self.vertices.extend(other.vertices);
    }
}

impl Add for Shape {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl std::iter::Sum for Shape {
    fn sum<I: Iterator<Item = Self>>(shapes: I) -> Self {
        shapes.fold(Self::default(), Add::add)
    }
}

impl Shape {
    /// Edits every vertex.
    pub fn each(mut self, edit: impl FnMut(&mut Vertex)) -> Self {
        self.vertices.iter_mut().for_each(edit);
        self
    }

    /// The least and greatest corners of the box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let grow = |(low, high): (Vec3, Vec3), vertex: &Vertex| (low.min(vertex.position), high.max(vertex.position));
        self.vertices.iter().fold((Vec3::MAX, Vec3::MIN), grow)
    }

    /// A mirror keeps the faces outward.
    pub fn transformed(mut self, matrix: Affine3A) -> Self {
        if matrix.matrix3.determinant() < 0.0 {
            for triangle in &mut self.triangles {
                triangle.swap(1, 2);
            }
        }
        let normals = matrix.matrix3.inverse().transpose();
        self.each(|vertex| {
            vertex.position = matrix.transform_point3(vertex.position);
            vertex.normal = (normals * vertex.normal).normalize_or(Vec3::Y);
        })
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(Vec3::new(x, y, z))
    }

    pub fn moved(self, offset: Vec3) -> Self {
        self.each(|vertex| vertex.position += offset)
    }

    pub fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3A::from_scale(Vec3::new(x, y, z)))
    }

    pub fn sized(self, factor: f32) -> Self {
        self.scaled(factor, factor, factor)
    }

    pub fn rotated(self, rotation: Quat) -> Self {
        self.transformed(Affine3A::from_quat(rotation))
    }

    /// About X: +Y tips towards +Z.
    pub fn pitch(self, degrees: f32) -> Self {
        self.rotated(Quat::from_rotation_x(degrees.to_radians()))
    }

    /// About Y: +Z turns towards +X.
    pub fn yaw(self, degrees: f32) -> Self {
        self.rotated(Quat::from_rotation_y(degrees.to_radians()))
    }

    /// About Z: +X tips towards +Y.
    pub fn roll(self, degrees: f32) -> Self {
        self.rotated(Quat::from_rotation_z(degrees.to_radians()))
    }

    /// Turns +Y to a direction.
    pub fn pointing(self, direction: Vec3) -> Self {
        self.rotated(Quat::from_rotation_arc(Vec3::Y, direction.normalize_or(Vec3::Y)))
    }

    /// Its image across x = 0. What follows a left bone then follows the right one.
    pub fn mirrored(self) -> Self {
        let opposite = |joint: u16| Bone::ALL[usize::from(joint)].opposite() as u16;
        self.scaled(-1.0, 1.0, 1.0).each(|vertex| vertex.joints = vertex.joints.map(opposite))
    }

    /// Itself and its mirror image.
    pub fn paired(self) -> Self {
        self.clone().mirrored() + self
    }

    /// Copies spread evenly round Y.
    pub fn ring(self, count: usize) -> Self {
        (0..count).map(|index| self.clone().yaw(index as f32 * 360.0 / count as f32)).sum()
    }

    /// Copies, each a step from the last.
    pub fn row(self, count: usize, step: Vec3) -> Self {
        (0..count).map(|index| self.clone().moved(step * index as f32)).sum()
    }

    /// Faces the other way, as the walls of a room do.
    pub fn inside_out(mut self) -> Self {
        for triangle in &mut self.triangles {
            triangle.swap(1, 2);
        }
        self.each(|vertex| vertex.normal = -vertex.normal)
    }

    /// Seen from both sides, as cloth is.
    pub fn two_sided(self) -> Self {
        self.clone().inside_out() + self
    }

    /// Moves each vertex anywhere. The normals follow, and keep their creases.
    pub fn warped(self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.each(|vertex| {
            let (across, along) = vertex.normal.any_orthonormal_pair();
            let moved = warp(vertex.position);
            let [across, along] = [across, along].map(|step| (warp(vertex.position + step * 0.004) - moved) * 250.0);
            (vertex.position, vertex.normal) = (moved, across.cross(along).normalize_or(vertex.normal));
        })
    }

    /// Scales its width and depth, from 1 at its foot to `top`.
    pub fn tapered(self, top: f32) -> Self {
        let (low, high) = self.bounds();
        self.warped(|point| {
            let factor = 1.0 + (top - 1.0) * (point.y - low.y) / (high.y - low.y);
            point * Vec3::new(factor, 1.0, factor)
        })
    }

    /// Works the normals out anew. Faces that meet at less than `crease` degrees blend: 0 is flat, 180 smooth.
    pub fn creased(self, crease: f32) -> Self {
        let key = |index: u32| (self.vertices[index as usize].position * 4096.0).round().as_ivec3();
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize].position);
            (b - a).cross(c - a)
        };
        let mut faces = HashMap::<_, Vec<Vec3>>::new();
        for triangle in &self.triangles {
            for &index in triangle.iter() {
                faces.entry(key(index)).or_default().push(area(triangle));
            }
        }
        let least = crease.to_radians().cos() - 1e-4;
        let (mut shape, mut made) = (Self::default(), HashMap::new());
        for triangle in &self.triangles {
            let own = area(triangle).normalize_or(Vec3::Y);
            let corners = triangle.map(|index| {
                let blended = faces[&key(index)].iter().filter(|face| face.normalize_or_zero().dot(own) >= least);
                let normal = blended.sum::<Vec3>().normalize_or(own);
                *made.entry((index, (normal * 256.0).round().as_ivec3())).or_insert_with(|| {
                    shape.vertices.push(Vertex { normal, ..self.vertices[index as usize] });
                    shape.vertices.len() as u32 - 1
                })
            });
            shape.triangles.push(corners);
        }
        shape
    }

    pub fn flat(self) -> Self {
        self.creased(0.0)
    }

    pub fn smooth(self) -> Self {
        self.creased(180.0)
    }

    pub fn color(self, color: Vec3) -> Self {
        self.each(|vertex| vertex.color = color)
    }

    /// Multiplies its colours.
    pub fn tinted(self, tint: Vec3) -> Self {
        self.each(|vertex| vertex.color *= tint)
    }

    /// Colours it from its foot to its top.
    pub fn gradient(self, foot: Vec3, top: Vec3) -> Self {
        let (low, high) = self.bounds();
        self.each(|vertex| vertex.color = foot.lerp(top, ramp(low.y, high.y + 1e-6, vertex.position.y)))
    }

    /// Covers what faces up with a colour, as moss or dust does. `from` is the least upward part of a normal.
    pub fn capped(self, color: Vec3, from: f32) -> Self {
        self.each(|vertex| vertex.color = vertex.color.lerp(color, ease(from, (from + 0.3).min(1.0), vertex.normal.y)))
    }

    /// Projects a texture that repeats every `metres` along whichever axis each triangle faces most.
    pub fn box_mapped(self, metres: f32) -> Self {
        let (mut shape, mut made) = (Self::default(), HashMap::new());
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize].position);
            let normal = (b - a).cross(c - a);
            // The bias keeps both triangles of a 45 degree bevel on one axis.
            let axis = (normal.abs() * Vec3::new(1.0, 1.02, 1.01)).max_position();
            let side = normal[axis].signum();
            let corners = triangle.map(|index| {
                *made.entry((index, axis, side > 0.0)).or_insert_with(|| {
                    let vertex = self.vertices[index as usize];
                    let Vec3 { x, y, z } = vertex.position / metres;
                    let uv = [Vec2::new(-z * side, -y), Vec2::new(x, z * side), Vec2::new(x * side, -y)][axis];
                    shape.vertices.push(Vertex { uv, ..vertex });
                    shape.vertices.len() as u32 - 1
                })
            });
            shape.triangles.push(corners);
        }
        shape
    }

    /// Scales and then shifts its texture coordinates, as into one tile of an atlas.
    pub fn uv_mapped(self, scale: Vec2, offset: Vec2) -> Self {
        self.each(|vertex| vertex.uv = vertex.uv * scale + offset)
    }

    /// Follows one bone rigidly.
    pub fn on(self, bone: Bone) -> Self {
        self.each(|vertex| (vertex.joints, vertex.weights) = ([bone as u16; 2], Vec2::X))
    }

    /// Follows `upper` above a height and `lower` below it, and both within `blend` of it.
    pub fn bending(self, upper: Bone, lower: Bone, height: f32, blend: f32) -> Self {
        self.each(|vertex| {
            let share = ease(height - blend, height + blend, vertex.position.y);
            (vertex.joints, vertex.weights) = ([upper as u16, lower as u16], Vec2::new(share, 1.0 - share));
        })
    }

    /// The mesh, with normals, colours and texture coordinates.
    pub fn mesh(&self, name: &str) -> MeshData {
        fn column<T>(shape: &Shape, value: impl Fn(&Vertex) -> T) -> Vec<T> {
            shape.vertices.iter().map(value).collect()
        }
        let mut mesh = MeshData::new(column(self, |vertex| vertex.position), self.triangles.as_flattened().to_vec());
        mesh.name = name.into();
        mesh.normals = column(self, |vertex| vertex.normal);
        mesh.colors = column(self, |vertex| vertex.color.extend(vertex.alpha));
        mesh.uvs[0] = column(self, |vertex| vertex.uv);
        if self.vertices.iter().any(|vertex| vertex.uv1 != Vec2::ZERO) {
            mesh.uvs[1] = column(self, |vertex| vertex.uv1);
        }
        if self.vertices.iter().any(|vertex| vertex.weights != Vec2::ZERO) {
            mesh.joints[0] = column(self, |vertex| [vertex.joints[0], vertex.joints[1], 0, 0]);
            mesh.weights[0] = column(self, |vertex| Vec4::new(vertex.weights.x, vertex.weights.y, 0.0, 0.0));
        }
        mesh
    }
}
