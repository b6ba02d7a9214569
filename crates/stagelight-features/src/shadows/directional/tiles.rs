//! Which parts of a shadow map that is kept from frame to frame are out of date.

use std::ops::BitOrAssign;

use glam::{IVec2, UVec2, Vec3Swizzles, Vec4};
use stagelight_core::Frame;
use stagelight_scene::Aabb;
use stagelight_scene::render::{CullQuery, Motion};

use super::light_view::LightView;

/// A set of a view's 16 by 16 tiles: a row for each step in y, with a bit for each step in x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tiles([u16; Self::ACROSS as usize]);

impl Tiles {
    pub const ACROSS: u32 = 16;
    pub const ALL: Self = Self([u16::MAX; Self::ACROSS as usize]);

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds those that a box of the world touches.
    pub fn add(&mut self, view: &LightView, bounds: &Aabb) {
        let Aabb { min, max } = view.space.bounds(bounds);
        let tile = |point: glam::Vec3| ((point / view.size).xy() + 0.5) * Self::ACROSS as f32;
        // The rasteriser snaps vertices, and so may draw a little outside the box.
        let first = (tile(min) - 0.02).as_ivec2().max(IVec2::ZERO);
        // `floor` would be a library call. Truncating differs from it only below zero.
        let last = (tile(max) + 1.02).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(Self::ACROSS as i32)) - 1;
        if first.cmple(last).all() {
            for row in &mut self.0[first.y as usize..=last.y as usize] {
                *row |= (u16::MAX << first.x) & (u16::MAX >> (15 - last.x));
            }
        }
    }

    /// Adds those in which a static caster has changed in this frame.
    pub fn add_changes(&mut self, view: &LightView, frame: &Frame) {
        for (region, _) in frame.changes.caster_regions.iter().filter(|(_, moving)| !moving) {
            self.add(view, region);
        }
    }

    /// The first tile of the rectangle round them, and the one past its last.
    fn corners(&self) -> [UVec2; 2] {
        let columns = self.0.iter().fold(0, |columns, row| columns | row);
        let rows = self.0.iter().rev().fold(0_u16, |rows, row| rows << 1 | u16::from(*row != 0));
        [
            UVec2::new(columns.trailing_zeros(), rows.trailing_zeros()),
            Self::ACROSS - UVec2::new(columns.leading_zeros(), rows.leading_zeros()),
        ]
    }

    /// The left, top, width and height of that rectangle, in a square map.
    pub fn rectangle(&self, side: u32) -> [u32; 4] {
        let [low, high] = self.corners().map(|corner| (corner * side + Self::ACROSS / 2) / Self::ACROSS);
        [low.x, side - high.y, high.x - low.x, high.y - low.y]
    }

    /// Finds the static casters that touch them. They are at their finest level, since what is kept must not depend on
    /// where the camera was.
    pub fn static_casters(&self, view: &LightView) -> CullQuery {
        let [low, high] = self.corners().map(|corner| (corner.as_vec2() / Self::ACROSS as f32 - 0.5) * view.size.xy());
        let volume = Aabb::new(low.extend(0.0), high.extend(view.size.z)).expanded(view.size.x * 1e-3);
        CullQuery { motion: Motion::StaticOnly, ..CullQuery::new(view.space.planes(&volume)) }
    }

    /// The rows as numbers, for `view.extra`.
    pub fn for_shader(&self) -> [Vec4; 4] {
        std::array::from_fn(|group| Vec4::from_array(std::array::from_fn(|row| f32::from(self.0[group * 4 + row]))))
    }
}

impl BitOrAssign for Tiles {
    fn bitor_assign(&mut self, other: Self) {
        for (row, more) in self.0.iter_mut().zip(other.0) {
            *row |= more;
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec3};

    use super::super::light_view::LightSpace;
    use super::*;

    #[test]
    fn a_box_marks_the_tiles_that_it_touches() {
        let view = LightSpace::new(Vec3::Z, DVec3::ZERO).view(Vec3::Y * 16.0, Vec3::splat(32.0));
        let mut tiles = Tiles::default();
        tiles.add(&view, &Aabb::new(Vec3::new(17.0, 1.0, 0.0), Vec3::new(99.0, 2.0, 1.0)));
        assert!(tiles.is_empty());
        tiles.add(&view, &Aabb::new(Vec3::new(-13.0, 31.0, 0.0), Vec3::new(-11.0, 99.0, 1.0)));
        assert_eq!((&tiles.0[14..], tiles.rectangle(160)), (&[0, 0b110][..], [10, 0, 20, 10]));
        let holds = |x: f32, y: f32| tiles.static_casters(&view).planes.contains(Vec3::new(x, y, 1.0));
        assert_eq!(
            [holds(-13.9, 30.1), holds(-10.1, 31.9), holds(-14.1, 31.0), holds(-12.0, 29.9)],
            [true, true, false, false]
        );
    }
}
