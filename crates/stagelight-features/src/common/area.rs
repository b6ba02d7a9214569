//! A rectangle of ground.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use stagelight_scene::{Aabb, SceneError};

use super::checks::{check_numbers, require};

/// The shared names of a texture whose red is how thickly the ground is covered, as by grass, and of its [`Area`].
pub const GROUND_COVER: [&str; 2] = ["ground_cover", "ground_cover_area"];

/// A rectangle of the world, seen from above. Each point is `(x, z)` in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The corner with the least x and z, which is the top left of a grid or texture laid over it.
    pub min: Vec2,
    /// The opposite corner.
    pub max: Vec2,
}

impl Area {
    /// The rectangle between two corners.
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// A rectangle of this size round the origin.
    pub fn centered(size: impl Into<Vec2>) -> Self {
        let half = size.into() / 2.0;
        Self::new(-half, half)
    }

    /// Its lengths along x and z.
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// Where a point lies in it, from 0 to 1 along each side.
    pub fn uv(&self, position: Vec3) -> Vec2 {
        (position.xz() - self.min) / self.size()
    }

    /// The ground under a box.
    pub fn under(bounds: &Aabb) -> Self {
        Self::new(bounds.min.xz(), bounds.max.xz())
    }

    /// As shaders take it: `uv = (position.xz - xy) * zw`.
    pub fn mapping(&self) -> Vec4 {
        let scale = self.size().recip();
        Vec4::new(self.min.x, self.min.y, scale.x, scale.y)
    }

    /// Texels that are about square, at `per_metre` or with `most` along the longer side.
    pub fn texels(&self, per_metre: f32, most: u32) -> [u32; 2] {
        let per_metre = per_metre.min(most as f32 / self.size().max_element());
        (self.size() * per_metre).ceil().as_uvec2().to_array().map(|side| side.clamp(1, most))
    }

    /// Refuses one that is empty or not finite.
    pub fn check(&self) -> Result<(), SceneError> {
        check_numbers("area", [self.min.x, self.min.y, self.max.x, self.max.y])?;
        require(self.size().min_element() >= 1e-3, || {
            format!("an area from {} to {} is empty; its max must exceed its min along both axes", self.min, self.max)
        })
    }
}
