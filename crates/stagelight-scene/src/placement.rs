//! Placements that stay exact far from the origin.
//!
//! At 4,000 km an `f32` steps by 25 cm. Out there a translation is a double-single: the sum of the nearest `f32` and
//! a low part. Near the origin the low part is zero, and is neither computed nor stored.

use glam::{Affine3A, DVec3, Vec3A};

use crate::geometry::Extent;

/// Metres along any axis. Within this an `f32` is off by at most 0.015 mm.
pub(crate) const FAR: f32 = 512.0;

#[inline(always)]
pub(crate) fn is_far(point: Vec3A) -> bool {
    point.abs().cmpgt(Vec3A::splat(FAR)).any()
}

/// A world matrix, with what rounding took from its translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub matrix: Affine3A,
    pub low: Vec3A,
}

impl Placement {
    #[inline]
    pub fn at(translation: Vec3A) -> Self {
        Self { matrix: Affine3A { translation, ..Affine3A::IDENTITY }, low: Vec3A::ZERO }
    }

    #[inline]
    pub fn position(&self) -> DVec3 {
        self.matrix.translation.as_dvec3() + self.low.as_dvec3()
    }

    /// Where a point of its space is in the world: the nearest `f32`, and the low part.
    #[inline]
    pub fn split_point(&self, point: Vec3A) -> (Vec3A, Vec3A) {
        let exact = self.position() + self.matrix.matrix3.as_dmat3() * point.as_dvec3();
        let high = exact.as_vec3a();
        let low = (exact - high.as_dvec3()).as_vec3a();
        (high, if is_far(high) && low.is_finite() { low } else { Vec3A::ZERO })
    }

    /// The matrix into a space whose origin is at `anchor`. It is exact if that is close by.
    #[inline]
    pub fn relative_to(&self, anchor: Vec3A) -> Affine3A {
        Affine3A { translation: (self.matrix.translation - anchor) + self.low, ..self.matrix }
    }

    /// The world box round a box of its space. Far out it is rounded outwards.
    #[inline]
    pub fn bounds(&self, local: Extent, margin: f32) -> Extent {
        let anchor = self.matrix.translation;
        if !is_far(anchor) {
            return local.transformed(&self.matrix).expanded(margin);
        }
        let near = local.transformed(&self.relative_to(anchor)).expanded(margin);
        let (mut min, mut max) = (anchor + near.min, anchor + near.max);
        for axis in 0..3 {
            if min[axis] - anchor[axis] > near.min[axis] {
                min[axis] = min[axis].next_down();
            }
            if max[axis] - anchor[axis] < near.max[axis] {
                max[axis] = max[axis].next_up();
            }
        }
        Extent { min, max }.finite_or_empty()
    }
}
