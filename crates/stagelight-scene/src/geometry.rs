//! Boxes and rays.

use glam::{Affine3A, Mat4, Vec3, Vec3A, Vec4};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    /// Holds nothing, and leaves a union as it was.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box between a lowest and a highest corner.
    #[inline]
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The smallest box round some points.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self::new(point, point)))
    }

    /// Whether it holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Half of the size along each axis.
    #[inline]
    pub fn half_extents(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    /// The radius of the sphere through the corners.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.half_extents().length()
    }

    /// The eight corners; bits 0, 1 and 2 of the index choose the high side of x, y and z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    /// The smallest box round both.
    #[must_use]
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Grown by `margin` on every side.
    #[must_use]
    #[inline]
    pub fn expanded(&self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// The smallest box round this one's transformed corners.
    #[must_use]
    pub fn transformed(&self, matrix: &Affine3A) -> Self {
        Extent::from(*self).transformed(matrix).into()
    }

    /// Whether a point is inside or on the surface.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// Whether the two share a point.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        !Self::new(self.min.max(other.min), self.max.min(other.max)).is_empty()
    }

    /// Whether it shares a point with a solid sphere.
    #[inline]
    pub fn intersects_sphere(&self, center: Vec3, radius: f32) -> bool {
        (self.min - center).max(center - self.max).max(Vec3::ZERO).length_squared() <= radius * radius
    }
}

/// A box in SIMD registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Extent {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };
    /// Larger than any world, yet small enough to be projected and squared.
    pub const EVERYWHERE: Self = Self { min: Vec3A::splat(-1e12), max: Vec3A::splat(1e12) };

    #[inline]
    pub fn expanded(self, margin: f32) -> Self {
        if margin == 0.0 { self } else { Self { min: self.min - margin, max: self.max + margin }.finite_or_empty() }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The origin, if it is empty.
    #[inline]
    pub fn center(self) -> Vec3A {
        if self.is_empty() { Vec3A::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    #[inline]
    pub fn add_point(&mut self, point: Vec3) {
        *self = self.union(Self { min: point.into(), max: point.into() });
    }

    /// Empty where the result would overflow, so that nothing downstream meets an infinity or a NaN.
    #[inline]
    pub fn transformed(self, matrix: &Affine3A) -> Self {
        Self::of_box((self.min + self.max) * 0.5, (self.max - self.min) * 0.5, matrix).finite_or_empty()
    }

    #[inline]
    pub fn of_box(center: Vec3A, half: Vec3A, matrix: &Affine3A) -> Self {
        let (center, axes) = (matrix.transform_point3a(center), &matrix.matrix3);
        let half = axes.x_axis.abs() * half.x + axes.y_axis.abs() * half.y + axes.z_axis.abs() * half.z;
        Self { min: center - half, max: center + half }
    }

    #[inline]
    pub fn finite_or_empty(self) -> Self {
        if (self.max - self.min).is_finite() { self } else { Self::EMPTY }
    }
}

impl From<Aabb> for Extent {
    #[inline]
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<Extent> for Aabb {
    #[inline]
    fn from(extent: Extent) -> Self {
        Self::new(extent.min.into(), extent.max.into())
    }
}

/// The rows of a 3x4 matrix.
#[inline]
pub(crate) fn rows(matrix: &Affine3A) -> [Vec4; 3] {
    let [x, y, z, w] = [matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.translation].map(|axis| axis.extend(0.0));
    let rows = Mat4::from_cols(x, y, z, w).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

/// A half line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Unit length.
    pub direction: Vec3,
}

impl Ray {
    /// A ray along a direction of any length.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// The point at a distance.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The distance to a box; 0 from inside it.
    pub fn hit_aabb(&self, bounds: &Aabb) -> Option<f32> {
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (low, high) = (bounds.min[axis] - self.origin[axis], bounds.max[axis] - self.origin[axis]);
            let step = self.direction[axis];
            if step != 0.0 {
                enter = enter.max((low / step).min(high / step));
                leave = leave.min((low / step).max(high / step));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        // The slack keeps a ray that grazes an edge from being lost to rounding.
        (enter <= leave * (1.0 + 4.0 * f32::EPSILON) && !bounds.is_empty()).then_some(enter)
    }

    /// The distance to the plane through `point`, from either side.
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance >= 0.0).then_some(distance)
    }

    /// The distance to a triangle, from either side.
    pub fn hit_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
        let [u, v, distance] = [from_a.dot(p), self.direction.dot(q), ac.dot(q)].map(|value| value / ab.dot(p));
        // The slack closes cracks along shared edges.
        (u >= -1e-6 && v >= -1e-6 && u + v <= 1.0 + 1e-6 && distance >= 0.0).then_some(distance)
    }
}
