//! Convex volumes for culling.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::Aabb;
use crate::placement::FAR;

/// A volume bounded by planes. The default has none, and holds everything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frustum {
    planes: [Vec4; Self::MAX_PLANES],
    count: usize,
    near: Option<usize>,
}

impl Frustum {
    /// The most planes that one holds.
    pub const MAX_PLANES: usize = 16;

    /// What a matrix with reversed depth shows: near is 1 and far is 0. Far may be infinite.
    /// Far from the origin the planes move outwards by all that rounding may have moved them.
    pub fn from_clip(clip_from_world: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let mut frustum = Self::from_planes([w + x, w - x, w + y, w - y, z]);
        let near = frustum.count;
        frustum.push(w - z);
        frustum.near = (frustum.count > near).then_some(near);
        // The far plane says nothing of where the viewer is.
        let offsets = [w + x, w - x, w + y, w - y, w - z].map(|plane| (plane.w / plane.xyz().length()).abs());
        let distance = offsets.into_iter().filter(|offset| offset.is_finite()).fold(0.0, f32::max);
        if distance > FAR {
            for plane in &mut frustum.planes[..frustum.count] {
                plane.w += distance * (8.0 * f32::EPSILON);
            }
        }
        frustum
    }

    /// The volume inside some planes; see [`push`](Self::push).
    pub fn from_planes(planes: impl IntoIterator<Item = Vec4>) -> Self {
        let mut frustum = Self::default();
        for plane in planes {
            frustum.push(plane);
        }
        frustum
    }

    /// The inside of a box.
    pub fn from_aabb(bounds: &Aabb) -> Self {
        let sides =
            |axis: usize| [Vec3::AXES[axis].extend(-bounds.min[axis]), (-Vec3::AXES[axis]).extend(bounds.max[axis])];
        Self::from_planes((0..3).flat_map(sides))
    }

    /// Keeps only the points `p` with `plane.xyz · p + plane.w >= 0`.
    /// A plane with no direction, or one past [`MAX_PLANES`](Self::MAX_PLANES), is left out, which only culls less.
    pub fn push(&mut self, plane: Vec4) {
        let plane = plane / plane.xyz().length();
        if plane.is_finite() && self.count < Self::MAX_PLANES {
            self.planes[self.count] = plane;
            self.count += 1;
        }
    }

    /// With one more plane.
    #[must_use]
    pub fn with_plane(mut self, plane: Vec4) -> Self {
        self.push(plane);
        self
    }

    /// Open towards the viewer, as a sun's shadow view needs in order to keep casters behind its near plane.
    #[must_use]
    pub fn without_near(mut self) -> Self {
        if let Some(near) = self.near.take() {
            self.planes.copy_within(near + 1.., near);
            self.count -= 1;
        }
        self
    }

    /// The planes, with unit normals that point inwards.
    #[inline]
    pub fn planes(&self) -> &[Vec4] {
        &self.planes[..self.count]
    }

    /// Whether a point is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.intersects_sphere(point, 0.0)
    }

    /// False only if the sphere is wholly outside one plane.
    #[inline]
    pub fn intersects_sphere(&self, center: Vec3, radius: f32) -> bool {
        self.planes().iter().all(|plane| plane.xyz().dot(center) + plane.w >= -radius)
    }

    /// False only if the box is empty or wholly outside one plane.
    #[inline]
    pub fn intersects_aabb(&self, bounds: &Aabb) -> bool {
        let reaches = |plane: &Vec4| {
            let corner = Vec3::select(plane.xyz().cmpge(Vec3::ZERO), bounds.max, bounds.min);
            plane.xyz().dot(corner) + plane.w >= 0.0
        };
        !bounds.is_empty() && self.planes().iter().all(reaches)
    }
}
