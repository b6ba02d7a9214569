//! What the sky needs besides a mood's numbers: clouds, and the times of lightning.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};
use stagelight_assets::TextureData;

const CLOUD_SIDE: i32 = 256;
/// Lightning strikes at most once in each span of this many seconds.
const STRIKE_SPAN: f64 = 1.5;

/// From 0 to 1.
fn hash(key: u64) -> f32 {
    fastrand::Rng::with_seed(key.wrapping_mul(0x9e37_79b9_7f4a_7c15)).f32()
}

/// Gradient noise that repeats every `period` units.
fn noise(point: Vec2, period: i32, slopes: &[Vec2]) -> f32 {
    let (corner, within) = (point.floor().as_ivec2(), point - point.floor());
    let blend = within * within * (3.0 - 2.0 * within);
    let from = |step: IVec2| {
        let cell = (corner + step) % period;
        slopes[(cell.y * period + cell.x) as usize].dot(within - step.as_vec2())
    };
    let row = |y: i32| from(IVec2::new(0, y)) * (1.0 - blend.x) + from(IVec2::new(1, y)) * blend.x;
    row(0) * (1.0 - blend.y) + row(1) * blend.y
}

/// A tile whose red is the clouds' thickness, and whose green and blue are its slopes along u and v.
pub(super) fn clouds() -> TextureData {
    let mut thickness = vec![0.5; (CLOUD_SIDE * CLOUD_SIDE) as usize];
    let texel = |index: usize| IVec2::new(index as i32 % CLOUD_SIDE, index as i32 / CLOUD_SIDE);
    for (period, weight) in [(3, 0.5), (7, 0.36), (15, 0.2), (31, 0.11), (64, 0.055)] {
        let slopes: Vec<_> =
            (0..period * period).map(|cell| Vec2::from_angle(hash((cell + period * 5000) as u64) * TAU)).collect();
        for (index, value) in thickness.iter_mut().enumerate() {
            *value +=
                noise((texel(index).as_vec2() + 0.5) * period as f32 / CLOUD_SIDE as f32, period, &slopes) * weight;
        }
    }
    let at = |place: IVec2| {
        thickness[(place.y.rem_euclid(CLOUD_SIDE) * CLOUD_SIDE + place.x.rem_euclid(CLOUD_SIDE)) as usize]
    };
    let texels = (0..thickness.len()).map(texel).flat_map(|place| {
        let slope = |axis: IVec2| (at(place + axis * 3) - at(place - axis * 3)) * 2.5 + 0.5;
        [at(place), slope(IVec2::X), slope(IVec2::Y), 1.0].map(|value| (value * 255.0).round() as u8)
    });
    let mut texture = TextureData::rgba8(CLOUD_SIDE as u32, CLOUD_SIDE as u32, texels.collect());
    (texture.name, texture.generate_mips) = ("clouds".into(), false);
    texture
}

/// How bright lightning is at a time, from 0 to 1, and a number from 0 to 1 that tells one strike from another.
pub(super) fn lightning(time: f64, strikes_a_minute: f32) -> (f32, f32) {
    let span = (time / STRIKE_SPAN).floor();
    let draw = |salt: u64| hash((span as i64 as u64).wrapping_mul(3).wrapping_add(salt));
    let age = (time - span * STRIKE_SPAN) as f32 - 0.1 - draw(1) * 0.6;
    let strikes = draw(0) < strikes_a_minute * STRIKE_SPAN as f32 / 60.0 && (0.0..0.8).contains(&age);
    // The first stroke, and a weaker one that returns along its path.
    let stroke = |delay: f32| if age >= delay { (-(age - delay) * 11.0).exp() } else { 0.0 };
    (if strikes { (stroke(0.0) + 0.7 * stroke(0.17)).min(1.0) } else { 0.0 }, draw(2))
}
