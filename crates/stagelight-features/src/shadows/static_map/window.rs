//! A box as the sun sees it. Light space has +Z toward the sun, and +Y as near to the world's as it can be.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use stagelight_core::Viewpoint;
use stagelight_scene::Aabb;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    pub light_from_world: Affine3A,
    /// In light space. No side is empty.
    pub bounds: Aabb,
}

impl Window {
    /// Leaves `margin`, a share of the window's width and height, free on each side of `bounds`.
    pub fn around(light_from_world: Affine3A, bounds: &Aabb, margin: f32) -> Self {
        let half = bounds.half_extents().max(Vec3::splat(1e-4));
        let half = (half.xy() / (1.0 - 2.0 * margin)).extend(half.z * 1.01);
        Self { light_from_world, bounds: Aabb::new(bounds.center() - half, bounds.center() + half) }
    }

    /// The scale and shift from light space to texture coordinates and reversed depth.
    pub fn mapping(&self) -> (Vec3, Vec3) {
        let Aabb { min, max } = self.bounds;
        let scale = Vec3::new(1.0, -1.0, 1.0) / (max - min);
        (scale, -Vec3::new(min.x, max.y, min.z) * scale)
    }

    /// The view that fills a texture with it.
    pub fn viewpoint(&self) -> Viewpoint {
        let (half, centre) = (self.bounds.half_extents(), self.bounds.center());
        let eye = Mat4::from_translation(centre + Vec3::Z * half.z);
        let lens = Mat4::from_cols(Vec4::X / half.x, Vec4::Y / half.y, Vec4::Z / (2.0 * half.z), Vec4::Z + Vec4::W);
        Viewpoint::new(Mat4::from(self.light_from_world.inverse()) * eye, lens, 0.0, 2.0 * half.z)
    }

    /// The left, top, width and height of the texels that a light-space box touches, if it touches any.
    pub fn texels(&self, bounds: &Aabb, side: u32) -> Option<[u32; 4]> {
        let ((scale, shift), side) = (self.mapping(), side as f32);
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner * scale + shift).xy() * side);
        let [low, high] =
            [a.min(b) - 1.0, a.max(b) + 2.0].map(|end| end.clamp(Vec2::ZERO, Vec2::splat(side)).as_uvec2());
        (!bounds.is_empty() && low.cmplt(high).all()).then(|| [low.x, low.y, high.x - low.x, high.y - low.y])
    }
}
