//! A small depth buffer that never claims too much: a cell holds a depth only if one polygon covers all of it, and
//! then the farthest that the polygon has there. Depth is reversed, as on the GPU.

use glam::{DVec3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use stagelight_scene::Aabb;

use super::polygons::MOST_CORNERS;
use crate::common::anchor::relative;

const WIDTH: usize = 128;
const HEIGHT: usize = 64;
const SIZE: Vec2 = Vec2::new(WIDTH as f32, HEIGHT as f32);
/// Cells from the middle of one to its side, and a little more for the GPU's rounding of vertices.
const HALF_CELL: f32 = 0.51;
/// Pixels that a box grows by: for points and lines, and for an occluder that is drawn simplified.
const MARGIN: f32 = 2.0;

/// Which sides of a polygon are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    Front,
    Back,
    Both,
}

#[derive(Default)]
pub(super) struct DepthGrid {
    pub eye: DVec3,
    /// From a point less the eye to clip space, but with x and y that divide into cells.
    pub grid_from_relative: Mat4,
    /// Cells.
    margin: Vec2,
    /// Rows from the bottom.
    cells: Vec<f32>,
}

impl DepthGrid {
    pub fn clear(&mut self, eye: DVec3, clip_from_relative: Mat4, pixels: [u32; 2]) {
        let half = (SIZE / 2.0).extend(0.0);
        let grid_from_clip = Mat4::from_translation(half) * Mat4::from_scale(half + Vec3::Z);
        self.grid_from_relative = grid_from_clip * clip_from_relative;
        self.eye = eye;
        self.margin = SIZE / Vec2::from(pixels.map(|side| side as f32)) * MARGIN;
        self.cells.clear();
        self.cells.resize(WIDTH * HEIGHT, 0.0);
    }

    /// Draws a flat, convex polygon. Its edges are planes through the eye, so it needs no clipping.
    pub fn draw(&mut self, grid_from_mesh: &Mat4, polygon: &[Vec3], sides: Sides) {
        let mut corners = [Vec4::ZERO; MOST_CORNERS];
        let corners = &mut corners[..polygon.len()];
        for (corner, point) in corners.iter_mut().zip(polygon) {
            *corner = *grid_from_mesh * point.extend(1.0);
        }
        let [a, b, c] = [0, 1, 2].map(|third| corners[third * corners.len() / 3]);
        let facing = a.xyw().dot(b.xyw().cross(c.xyw()));
        if !facing.is_normal() || sides == if facing > 0.0 { Sides::Back } else { Sides::Front } {
            return;
        }
        let mut rows = 0..HEIGHT;
        if corners.iter().all(|corner| corner.w > 0.0) {
            let points = corners.iter().map(|corner| corner.xy() / corner.w);
            let (low, high) = points.fold((SIZE, Vec2::ZERO), |(low, high), point| (low.min(point), high.max(point)));
            if (high.min(SIZE) - low.max(Vec2::ZERO)).min_element() < 1.0 {
                return;
            }
            rows = low.y as usize..(high.y as usize).min(HEIGHT);
        }
        let depth =
            (b.xyw().cross(c.xyw()) * a.z + c.xyw().cross(a.xyw()) * b.z + a.xyw().cross(b.xyw()) * c.z) / facing;
        let edge = |at: usize| corners[at].xyw().cross(corners[(at + 1) % corners.len()].xyw()) * facing.signum();
        // The GPU draws nothing nearer than the near plane.
        let lines = (0..corners.len()).map(edge).chain([Vec3::Z - depth]);
        let mut bounds = [Bound::default(); MOST_CORNERS + 1];
        let bounds = &mut bounds[..=corners.len()];
        for (bound, line) in bounds.iter_mut().zip(lines) {
            *bound = Bound::new(line);
        }
        if !depth.is_finite() || bounds.iter().any(|bound| bound.offset.is_nan()) {
            return;
        }
        let farthest = depth.z + (depth.x + depth.y) / 2.0 - (depth.x.abs() + depth.y.abs()) * HALF_CELL;
        for row in rows {
            let (mut first, mut end) = (0.0_f32, SIZE.x);
            for bound in &*bounds {
                let at = (bound.slope * row as f32 + bound.offset) * bound.scale;
                if bound.scale < 0.0 {
                    first = if at > first { at } else { first };
                } else {
                    end = if at < end { at } else { end };
                }
            }
            let (first, end) = ((first + 0.999) as i32, end as i32);
            if first < end {
                let start = farthest + depth.y * row as f32;
                for (cell, x) in self.cells[row * WIDTH..][first as usize..end as usize].iter_mut().zip(first..end) {
                    let here = start + depth.x * x as f32;
                    *cell = if here > *cell { here } else { *cell };
                }
            }
        }
    }

    /// True only if no pixel can show any of the box.
    pub fn hides(&self, bounds: &Aabb) -> bool {
        let (matrix, bounds) = (&self.grid_from_relative, relative(bounds, self.eye));
        let (origin, size) = (*matrix * bounds.min.extend(1.0), bounds.max - bounds.min);
        let (x, y, z) = (matrix.x_axis * size.x, matrix.y_axis * size.y, matrix.z_axis * size.z);
        let near = [origin, origin + x, origin + y, origin + x + y];
        let corners = || near.into_iter().flat_map(|corner| [corner, corner + z]);
        if corners().any(|corner| corner.z >= corner.w) {
            let (low, high) =
                ((-self.margin).extend(f32::MIN).extend(0.0), (SIZE + self.margin).extend(1.0).extend(1.0));
            let outside = |corner: Vec4| {
                (corner.cmplt(low * corner.w).bitmask() & 0b11) << 3 | corner.cmpgt(high * corner.w).bitmask() & 0b111
            };
            return corners().map(outside).fold(u32::MAX, |all, sides| all & sides) != 0;
        }
        let points = corners().map(|corner| corner / corner.wwww());
        let (low, high) = points.fold((Vec4::MAX, Vec4::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let (first, end) = ((low.xy() - self.margin).max(Vec2::ZERO), (high.xy() + self.margin + 1.0).min(SIZE));
        let (columns, rows) = (first.x as usize..end.x as usize, first.y as usize..end.y as usize);
        // Wide enough for the rounding of a 24-bit buffer.
        let nearest = high.z.max(0.0) * 1.002 + 1e-6;
        let covers = |row: usize| {
            self.cells[row * WIDTH..][columns.clone()].iter().fold(true, |all, cell| all & (*cell > nearest))
        };
        columns.is_empty() || rows.into_iter().all(covers)
    }
}

/// Where one edge lets a row's cells start, if `scale` is negative, or makes them end.
#[derive(Clone, Copy, Default)]
struct Bound {
    slope: f32,
    offset: f32,
    scale: f32,
}

impl Bound {
    /// For the points where `line · (x, y, 1)` is not negative.
    fn new(line: Vec3) -> Self {
        let line = line / (line.x.abs() + line.y.abs()).max(line.z.abs() * 1e-6).max(f32::MIN_POSITIVE);
        let across = if line.x.abs() < 1e-6 { 1e-6 } else { line.x };
        // An end is one past the last cell.
        let middle = if across > 0.0 { 0.5 } else { -0.5 };
        Self { slope: line.y, offset: line.z + across * middle + line.y / 2.0 - HALF_CELL, scale: -across.recip() }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3Swizzles};
    use stagelight_scene::Ray;

    use super::*;

    #[test]
    fn a_hidden_box_has_a_polygon_between_each_of_its_points_and_the_eye() {
        let (mut rng, mut grid, mut hidden) = (fastrand::Rng::with_seed(7), DepthGrid::default(), 0);
        let mut point = |reach: f32| (Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * reach;
        let clip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_W, Vec4::Z * 0.5);
        for _ in 0..200 {
            let (turn, middle) = (Quat::from_scaled_axis(point(2.0)), point(2.0) - Vec3::Z * 2.0);
            let wall =
                [[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0]].map(|[x, y]| middle + turn * Vec3::new(x, y, 0.0));
            grid.clear(DVec3::ZERO, clip, [1280, 720]);
            grid.draw(&{ grid.grid_from_relative }, &wall, Sides::Both);
            for _ in 0..100 {
                let corner = point(4.0) - Vec3::Z * 3.0;
                let bounds = Aabb::new(corner, corner + point(0.5).abs());
                let in_view = |point: &Vec3| -point.z > point.xy().abs().max_element().max(0.5);
                for corner in bounds.corners().into_iter().filter(|corner| in_view(corner) && grid.hides(&bounds)) {
                    let ray = Ray::new(Vec3::ZERO, corner);
                    let hit =
                        ray.hit_triangle([wall[0], wall[1], wall[2]]).or(ray.hit_triangle([wall[0], wall[2], wall[3]]));
                    assert!(hit.map(|hit| ray.at(hit)).is_some_and(|hit| hit.z > corner.z && hit.z <= -0.5));
                    hidden += 1;
                }
            }
        }
        assert!(hidden > 10_000, "{hidden}");
    }
}
