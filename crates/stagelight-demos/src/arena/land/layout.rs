//! Where the lane, the river and the jungle lie. Places on the ground are x and z; the camera looks along -z.

use stagelight::glam::{Vec2, Vec3, vec2};

use crate::kit::{Noise, ease};

/// From the middle of the map to each side.
pub(in crate::arena) const HALF_SIZE: f32 = 36.0;
/// The way from the blue base to the red one.
pub(in crate::arena) const LANE: Vec2 = vec2(0.927, -0.375);
pub(in crate::arena) const WATER_LEVEL: f32 = -0.38;
/// Of the paved round where the lane crosses the river.
pub(in crate::arena) const PLAZA_RADIUS: f32 = 6.6;
/// How far along the lane the towers stand, on each side.
pub(in crate::arena) const TOWERS: [f32; 2] = [13.2, 28.0];
pub(super) const DOWNSTREAM: Vec2 = vec2(0.6, 0.8);
pub(super) const CLIFF_HEIGHT: f32 = 1.5;

/// The place so far along the lane from the middle, and so far to its near side.
pub(in crate::arena) fn on_lane(along: f32, across: f32) -> Vec2 {
    LANE * along + LANE.perp() * across
}

/// The place at texture coordinates over the whole map.
pub(in crate::arena) fn map_place(uv: Vec2) -> Vec2 {
    (uv - 0.5) * 2.0 * HALF_SIZE
}

/// Each distance is in metres from an edge, and negative inside it.
#[derive(Clone, Copy)]
pub(in crate::arena) struct Layout {
    pub noise: Noise,
}

impl Layout {
    pub fn lane(&self, place: Vec2) -> f32 {
        place.dot(LANE.perp()).abs() - 3.3 + self.noise.fractal(place * 0.3, 2) * 0.9
    }

    pub fn river(&self, place: Vec2) -> f32 {
        let (along, across) = (place.dot(DOWNSTREAM), place.dot(DOWNSTREAM.perp()));
        let bend = (along * 0.2).sin() * 1.2
            + self.noise.layer(1).at(vec2(along * 0.08, 0.5)) * ease(8.0, 24.0, along.abs()) * 4.0;
        let width = 2.7 + ease(18.0, 10.0, along.abs()) * ease(3.0, 9.0, along.abs()) * 1.1;
        (across - bend).abs() - width + self.noise.layer(2).fractal(place * 0.35, 2) * 0.8
    }

    /// The paths and clearings in the jungle.
    pub fn trail(&self, place: Vec2) -> f32 {
        let wander = self.noise.layer(3).at(place * 0.12) * 2.0;
        let ring = (place.length() - 24.0 + wander).abs() - 0.9;
        let spur = (place.dot(LANE).abs() - 17.5 + wander * 0.5).abs() - 0.6 + ease(20.0, 26.0, place.length()) * 4.0;
        ring.min(spur)
    }

    /// Positive on the high ground, where nobody walks or sees.
    pub fn jungle(&self, place: Vec2) -> f32 {
        let open = [self.lane(place) - 2.9, self.river(place) - 1.2, self.trail(place) - 1.0, place.length() - 9.4];
        open.into_iter().fold(f32::MAX, f32::min).max(place.abs().max_element() - HALF_SIZE + 1.0)
    }

    pub fn height(&self, place: Vec2) -> f32 {
        let bed = ease(0.9, -1.8, self.river(place)) * ease(PLAZA_RADIUS - 0.5, PLAZA_RADIUS, place.length());
        let jungle = self.jungle(place);
        let swell = ease(0.5, 4.0, jungle) * (0.5 + self.noise.layer(4).at(place * 0.2) * 0.4);
        ease(0.0, 0.9, jungle) * CLIFF_HEIGHT + swell - bed * 1.15
    }

    /// The point of the ground at a place.
    pub fn ground(&self, place: Vec2) -> Vec3 {
        Vec3::new(place.x, self.height(place), place.y)
    }
}
