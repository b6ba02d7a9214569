//! Boxes as a directional light sees them.

use glam::{Affine3A, DMat3, DVec3, Mat4, Vec3, Vec4};
use stagelight_core::Viewpoint;
use stagelight_scene::{Aabb, Frustum};

use crate::common::anchor::{relative, rounding_error};
use crate::common::sun::light_axes;

/// The world, turned so that +Z points at the light, and seen from an origin that is close to what matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LightSpace {
    pub axes: DMat3,
    pub origin: DVec3,
}

impl LightSpace {
    pub fn new(to_light: Vec3, origin: DVec3) -> Self {
        Self { axes: light_axes(to_light), origin }
    }

    /// Turns a vector of the world into this space.
    pub fn rotation(&self) -> Affine3A {
        Affine3A::from_mat3(self.axes.transpose().as_mat3())
    }

    pub fn point(&self, world: DVec3) -> Vec3 {
        (self.axes.transpose() * (world - self.origin)).as_vec3()
    }

    /// The box in this space round one of the world.
    pub fn bounds(&self, world: &Aabb) -> Aabb {
        if world.is_empty() { Aabb::EMPTY } else { relative(world, self.origin).transformed(&self.rotation()) }
    }

    /// The planes in the world round a box of this space.
    pub fn planes(&self, bounds: &Aabb) -> Frustum {
        let local = Frustum::from_aabb(&bounds.expanded(rounding_error(self.origin)));
        Frustum::from_planes(local.planes().iter().map(|plane| {
            let normal = (self.axes * plane.truncate().as_dvec3()).as_vec3();
            normal.extend((f64::from(plane.w) - normal.as_dvec3().dot(self.origin)) as f32)
        }))
    }

    /// The view of a box of this size, the middle of whose far side is at `floor`.
    pub fn view(&self, floor: Vec3, size: Vec3) -> LightView {
        LightView { space: Self { origin: self.origin + self.axes * floor.as_dvec3(), ..*self }, size }
    }

    /// The view of a box, which leaves `margin`, a share of its own width and height, free on each side.
    pub fn view_of(&self, bounds: &Aabb, margin: f32) -> LightView {
        let size = bounds.max - bounds.min;
        let size = size.max(Vec3::splat(size.max_element() * 1e-4 + 1e-15));
        let size = (size.truncate() / (1.0 - 2.0 * margin)).extend(size.z * 1.01);
        self.view(bounds.center() - Vec3::Z * size.z / 2.0, size)
    }
}

/// A box that one shadow map covers. Its space starts in the middle of the side where depth is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LightView {
    pub space: LightSpace,
    pub size: Vec3,
}

impl LightView {
    /// Moved to the nearest multiple of `step` along each of its axes. In steps of whole texels, edges do not shimmer.
    pub fn snapped(mut self, step: Vec3) -> Self {
        let (LightSpace { axes, origin }, step) = (self.space, step.as_dvec3());
        self.space.origin = axes * ((axes.transpose() * origin / step).round() * step);
        self
    }

    /// All that it covers, in its own space.
    pub fn volume(&self) -> Aabb {
        Aabb::new(self.size * Vec3::new(-0.5, -0.5, 0.0), self.size * Vec3::new(0.5, 0.5, 1.0))
    }

    /// The eye is left on the far side: on a distant near plane it would cost precision.
    pub fn viewpoint(&self) -> Viewpoint {
        let lens = Mat4::from_scale(Vec3::new(2.0, 2.0, 1.0) / self.size);
        Viewpoint::new(Mat4::from_mat3(self.space.axes.as_mat3()), lens, -self.size.z, 0.0).moved_to(self.space.origin)
    }

    /// As [`viewpoint`](Self::viewpoint), but the surface that is farthest from the light wins the depth test.
    pub fn reversed_viewpoint(&self) -> Viewpoint {
        let mut view = self.viewpoint();
        (view.clip_from_view.z_axis.z, view.clip_from_view.w_axis.z) = (-self.size.z.recip(), 1.0);
        view
    }

    /// `Mapping` in `stagelight::sun_space`.
    pub fn mapping(&self, anchor: DVec3) -> [Vec4; 2] {
        let scale = Vec3::new(1.0, -1.0, 1.0) / self.size;
        [scale, self.space.point(anchor) * scale + Vec3::new(0.5, 0.5, 0.0)].map(|row| row.extend(0.0))
    }
}
