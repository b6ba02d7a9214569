//! The shapes that models start from. Each is white, and has normals and texture coordinates.

use std::f32::consts::{PI, TAU};

use stagelight::glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::{Noise, Random, Shape, Vertex};

/// A smooth line through the points, with `steps` points from each to the next.
pub(crate) fn curve(points: &[Vec3], steps: usize) -> Vec<Vec3> {
    let last = points.len() - 1;
    let point = |index: usize| {
        let (span, t) = (index / steps, (index % steps) as f32 / steps as f32);
        let [a, b, c, d] = [span.saturating_sub(1), span, span + 1, span + 2].map(|at| points[at.min(last)]);
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    };
    (0..=last * steps).map(point).collect()
}

impl Shape {
    /// A smooth sheet of quads. `point` takes texture coordinates; from the front, u runs right and v down.
    pub fn sheet(columns: usize, rows: usize, point: impl Fn(Vec2) -> Vec3) -> Self {
        let size = vec2(columns as f32, rows as f32);
        Self::grid(columns, rows, |column, row| point(vec2(column as f32, row as f32) / size)).smooth()
    }

    /// As `sheet`, by column and row, and with no normals yet.
    fn grid(columns: usize, rows: usize, point: impl Fn(usize, usize) -> Vec3) -> Self {
        let mut shape = Self::default();
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            shape.vertices.push(Vertex::new(point(column, row), Vec3::Y, uv));
            if row > 0 && column > 0 {
                let here = shape.vertices.len() as u32 - 1;
                let above = here - columns as u32 - 1;
                for triangle in [[above - 1, here - 1, here], [above - 1, here, above]] {
                    let [a, b, c] = triangle.map(|index| shape.vertices[index as usize].position);
                    if (b - a).cross(c - a).length_squared() > 1e-14 {
                        shape.triangles.push(triangle);
                    }
                }
            }
        }
        shape
    }

    /// A flat convex face, counter-clockwise from the front.
    pub fn polygon(corners: &[Vec3]) -> Self {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        Self {
            vertices: corners.iter().map(|&corner| Vertex::new(corner, normal, Vec2::ZERO)).collect(),
            triangles: (2..corners.len() as u32).map(|index| [0, index - 1, index]).collect(),
        }
    }

    /// A rectangle round the origin that faces +Z and shows a whole texture.
    pub fn panel(width: f32, height: f32) -> Self {
        Self::sheet(1, 1, |uv| vec3((uv.x - 0.5) * width, (0.5 - uv.y) * height, 0.0))
    }

    /// A box round the origin, with its edges cut back by `bevel`. Its texture repeats every metre.
    pub fn block(width: f32, height: f32, depth: f32, bevel: f32) -> Self {
        let half = vec3(width, height, depth) / 2.0;
        let inner = half - bevel.min(half.min_element() * 0.95);
        let mut shape = Self::default();
        let mut face = |corners: &[Vec3]| {
            let face = Self::polygon(corners);
            shape += if face.vertices[0].normal.dot(corners[0]) < 0.0 { face.inside_out() } else { face };
        };
        // Of the three points that replace a corner, the one on the face across this axis.
        let point = |signs: Vec3, axis: usize| signs * (inner + (half - inner) * Vec3::AXES[axis]);
        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        for axis in 0..3 {
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            let signs = |a: f32, b: f32, c: f32| Vec3::AXES[axis] * a + Vec3::AXES[next] * b + Vec3::AXES[last] * c;
            for side in [-1.0, 1.0] {
                face(&square.map(|(b, c)| point(signs(side, b, c), axis)));
            }
            for (b, c) in square.into_iter().filter(|_| bevel > 0.0) {
                let ends = [(-1.0, next), (1.0, next), (1.0, last), (-1.0, last)];
                face(&ends.map(|(a, across)| point(signs(a, b, c), across)));
                for a in [-1.0, 1.0].into_iter().filter(|_| axis == 0) {
                    face(&[0, 1, 2].map(|across| point(signs(a, b, c), across)));
                }
            }
        }
        shape.box_mapped(1.0)
    }

    /// A box between two opposite corners.
    pub fn slab(from: Vec3, to: Vec3, bevel: f32) -> Self {
        let size = (to - from).abs();
        Self::block(size.x, size.y, size.z, bevel).moved((from + to) / 2.0)
    }

    /// Spins pairs of radius and height, listed from the foot up, round Y. A radius of 0 closes an end. Bends of over
    /// 50 degrees stay sharp, so seven sides or fewer give facets.
    pub fn lathe(profile: &[(f32, f32)], sides: usize) -> Self {
        let point = |column: usize, row: usize| {
            let (radius, height) = profile[profile.len() - 1 - row];
            let (sin, cos) = (((column % sides) as f32 + 0.5) / sides as f32 * TAU).sin_cos();
            vec3(-sin * radius, height, -cos * radius)
        };
        Self::grid(sides, profile.len() - 1, point).creased(50.0)
    }

    /// A closed cylinder that stands on the origin.
    pub fn cylinder(radius: f32, height: f32, sides: usize) -> Self {
        Self::lathe(&[(0.0, 0.0), (radius, 0.0), (radius, height), (0.0, height)], sides)
    }

    /// A closed cone that stands on the origin.
    pub fn cone(radius: f32, height: f32, sides: usize) -> Self {
        Self::lathe(&[(0.0, 0.0), (radius, 0.0), (0.0, height)], sides)
    }

    /// A sphere round the origin.
    pub fn ball(radius: f32, sides: usize) -> Self {
        let rows = (sides * 2 / 3).max(3);
        let point = |column: usize, row: usize| {
            let (across, up) = (row as f32 / rows as f32 * PI).sin_cos();
            let (sin, cos) = ((column % sides) as f32 / sides as f32 * TAU).sin_cos();
            vec3(-sin * across, up, -cos * across)
        };
        Self::grid(sides, rows, point).each(|vertex| {
            (vertex.normal, vertex.position) = (vertex.position, vertex.position * radius);
        })
    }

    /// A pillow round the origin: an ellipsoid at a `squareness` of 0, and nearly a box at 1.
    pub fn blob(width: f32, height: f32, depth: f32, squareness: f32, sides: usize) -> Self {
        let power = 2.0 + squareness * 6.0;
        let squared = Self::ball(1.0, sides).each(|vertex| {
            let reach = vertex.position.abs().powf(power).element_sum().powf(power.recip());
            vertex.normal = vertex.position.abs().powf(power - 1.0) * vertex.position.signum();
            vertex.position /= reach;
        });
        squared.scaled(width / 2.0, height / 2.0, depth / 2.0)
    }

    /// A ring that lies flat round the origin.
    pub fn torus(radius: f32, thickness: f32, sides: usize) -> Self {
        let point = |step: usize| Vec2::from_angle((step % 6) as f32 / 6.0 * TAU) * thickness;
        let profile: Vec<_> = (0..=6).map(point).map(|point| (radius + point.x, point.y)).collect();
        Self::lathe(&profile, sides).smooth()
    }

    /// A closed pipe along a path. `radius` takes the share of the way, from 0 to 1.
    pub fn tube(path: &[Vec3], sides: usize, radius: impl Fn(f32) -> f32) -> Self {
        let last = path.len() - 1;
        let mut frame = Quat::IDENTITY;
        let mut carry = |index: usize| {
            let heading = (path[(index + 1).min(last)] - path[index.saturating_sub(1)]).normalize_or(Vec3::Y);
            frame = (Quat::from_rotation_arc(frame * Vec3::Y, heading) * frame).normalize();
            frame
        };
        let frames: Vec<_> = (0..=last).map(&mut carry).collect();
        let point = |column: usize, row: usize| {
            let index = last - row.saturating_sub(1).min(last);
            let reach = if row == 0 || row == last + 2 { 0.0 } else { radius(index as f32 / last as f32) };
            let (sin, cos) = ((column % sides) as f32 / sides as f32 * TAU).sin_cos();
            path[index] + frames[index] * vec3(-sin, 0.0, -cos) * reach
        };
        Self::grid(sides, last + 2, point).creased(75.0)
    }

    /// A straight round bar.
    pub fn rod(from: Vec3, to: Vec3, radius: f32, sides: usize) -> Self {
        Self::tube(&[from, to], sides, |_| radius)
    }

    /// Gives an outline in x and y, which may be concave, a depth round z = 0. Its edges are cut back by `bevel`.
    pub fn extrusion(outline: &[(f32, f32)], depth: f32, bevel: f32) -> Self {
        let mut outline: Vec<_> = outline.iter().copied().map(Vec2::from).collect();
        let count = outline.len();
        if (0..count).map(|index| outline[index].perp_dot(outline[(index + 1) % count])).sum::<f32>() < 0.0 {
            outline.reverse();
        }
        let inset = |index: usize| {
            let [before, here, after] = [count - 1, 0, 1].map(|step| outline[(index + step) % count]);
            let [a, b] = [here - before, after - here].map(|edge| edge.normalize_or_zero().perp());
            here + (a + b) / (1.0 + a.dot(b)).max(0.3) * bevel
        };
        let (front, side) = (depth / 2.0, (depth / 2.0 - bevel).max(0.0));
        let rim = Self::grid(count, 3, |column, row| match row {
            0 | 3 => inset(column).extend(if row == 0 { front } else { -front }),
            _ => outline[column % count].extend(if row == 1 { side } else { -side }),
        });
        let vertices = (0..count).map(|index| Vertex::new(inset(index).extend(front), Vec3::Z, Vec2::ZERO)).collect();
        let face = Self { vertices, triangles: clip_ears(&outline) };
        (rim.creased(30.0) + face.clone().scaled(1.0, 1.0, -1.0) + face).box_mapped(1.0)
    }

    /// A chiselled boulder round the origin, about two metres across.
    pub fn rock(random: &mut Random, sides: usize) -> Self {
        let mut plane = |_| {
            let normal = vec3(random.within(1.0), random.within(1.0), random.within(1.0)).normalize_or(Vec3::Y);
            (normal, random.range(0.62, 0.9))
        };
        let planes: [_; 22] = std::array::from_fn(&mut plane);
        let cut = |point: Vec3, (normal, reach): &(Vec3, f32)| point - normal * (point.dot(*normal) - reach).max(0.0);
        Self::ball(1.15, sides).each(|vertex| vertex.position = planes.iter().fold(vertex.position, cut)).creased(22.0)
    }

    /// Pushes its surface in and out by up to `height`, in lumps about `size` across.
    pub fn lumpy(self, noise: Noise, size: f32, height: f32) -> Self {
        let push =
            |vertex: &mut Vertex| vertex.position += vertex.normal * noise.solid(vertex.position / size) * height;
        self.smooth().each(push).smooth()
    }
}

/// Triangles that fill a counter-clockwise outline.
fn clip_ears(outline: &[Vec2]) -> Vec<[u32; 3]> {
    let (mut left, mut triangles) = ((0..outline.len()).collect::<Vec<_>>(), Vec::new());
    while left.len() >= 3 {
        let corner = |at: usize| [left.len() - 1, 0, 1].map(|step| left[(at + step) % left.len()]);
        let is_ear = |at: &usize| {
            let [a, b, c] = corner(*at).map(|index| outline[index]);
            let within = |point: Vec2| [(a, b), (b, c), (c, a)].iter().all(|(p, q)| (q - p).perp_dot(point - p) >= 0.0);
            let mut others = left.iter().filter(|index| !corner(*at).contains(index));
            (b - a).perp_dot(c - b) > 0.0 && !others.any(|&index| within(outline[index]))
        };
        let ear = (0..left.len()).find(is_ear).unwrap_or(0);
        triangles.push(corner(ear).map(|index| index as u32));
        left.remove(ear);
    }
    triangles
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Right only if the shape is closed and every face looks outward.
    fn volume(shape: &Shape) -> f32 {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| shape.vertices[index as usize].position + 3.0);
        shape.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    #[test]
    fn solids_are_closed_and_face_outward() {
        let ell = [(0.0, 0.0), (0.0, 2.0), (1.0, 2.0), (1.0, 1.0), (2.0, 1.0), (2.0, 0.0)];
        let solids = [
            (Shape::block(1.0, 2.0, 3.0, 0.0), 6.0),
            (Shape::block(2.0, 2.0, 2.0, 0.2).mirrored(), 1.6f32.powi(3) + 6.0 * 2.56 * 0.2 + 12.0 * 0.02 * 1.6),
            (Shape::cylinder(1.0, 2.0, 64), TAU),
            (Shape::cone(1.0, 3.0, 64), PI),
            (Shape::ball(1.0, 64), PI * 4.0 / 3.0),
            (Shape::blob(2.0, 4.0, 2.0, 0.0, 64), PI * 8.0 / 3.0),
            (Shape::torus(2.0, 0.5, 64), TAU * 2.0 * 0.25 * 2.598),
            (Shape::tube(&curve(&[Vec3::ZERO, Vec3::X, Vec3::X * 2.0], 3), 64, |_| 1.0), TAU),
            (Shape::extrusion(&ell, 2.0, 0.0), 6.0),
            (Shape::block(1.0, 1.0, 1.0, 0.0).warped(|point| point * 2.0), 8.0),
        ];
        for (index, (shape, expected)) in solids.iter().enumerate() {
            assert!((volume(shape) / expected - 1.0).abs() < 0.01, "solid {index} holds {}", volume(shape));
            for triangle in &shape.triangles {
                let [a, b, c] = triangle.map(|index| shape.vertices[index as usize]);
                assert!((b.position - a.position).cross(c.position - a.position).dot(a.normal) > 0.0, "solid {index}");
            }
        }
    }
}
