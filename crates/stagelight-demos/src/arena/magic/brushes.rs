//! The sprites and kinds of emitter that every effect is composed from. Colours are sRGB codes.

use std::f32::consts::{PI, TAU};

use stagelight::features::particles::{Blend, Emitter, Facing, Sprite};
use stagelight::glam::{Vec2, Vec3, Vec4, vec2};

use crate::kit::{Painting, ease, flame_sprite, flames, ramp, rgb};

pub(super) const FADE: [(f32, f32); 4] = [(0.0, 0.0), (0.15, 1.0), (0.6, 0.8), (1.0, 0.0)];
pub(super) const FLASH: [(f32, f32); 3] = [(0.0, 1.0), (0.35, 0.55), (1.0, 0.0)];
pub(super) const SWELL: [(f32, f32); 4] = [(0.0, 0.15), (0.15, 0.55), (0.45, 0.87), (1.0, 1.0)];
pub(super) const SHRINK: [(f32, f32); 3] = [(0.0, 0.6), (0.2, 1.0), (1.0, 0.1)];
/// Arrives at once, holds, and goes.
pub(super) const HOLD: [(f32, f32); 4] = [(0.0, 0.0), (0.06, 1.0), (0.8, 1.0), (1.0, 0.0)];

pub(super) struct Sprites {
    /// A shaft of light, brightest at its foot.
    pub beam: Sprite,
    /// The sweep of a blade round the middle.
    pub slash: Sprite,
    pub flame: Sprite,
    pub shard: Sprite,
    pub spiral: Sprite,
    /// It points down.
    pub sword: Sprite,
    pub petal: Sprite,
}

/// `paint` takes a point from -1 to 1 with y up, and gives the shade and the alpha.
fn sprite(side: usize, paint: impl Fn(Vec2) -> (f32, f32) + Sync) -> Sprite {
    let painting = Painting::new(side, side, |uv| paint((uv - 0.5) * vec2(2.0, -2.0)));
    painting.color_map("spell", |(shade, alpha)| Vec3::splat(shade).extend(alpha)).into()
}

impl Sprites {
    pub fn new() -> Self {
        Self {
            beam: sprite(64, |at| {
                let rays = 0.8 + 0.2 * (at.x * 17.0).cos();
                (1.0, ease(1.0, 0.0, at.x.abs()) * rays * ease(-1.0, -0.88, at.y) * ramp(1.0, -0.9, at.y))
            }),
            slash: sprite(128, |at| {
                let along = ramp(-1.2, 3.0, at.to_angle());
                let blade = ease(0.97, 0.93, at.length()) * ramp(0.93 - 0.42 * along, 0.95, at.length()).powi(2);
                (1.0, blade * along * ease(PI, 2.9, at.to_angle()))
            }),
            flame: flame_sprite(),
            shard: sprite(64, |at| {
                let inside = (ramp(1.0, -0.3, at.y) * 0.9).min(ramp(-2.4, -0.3, at.y) * 0.9) - at.x.abs();
                let facet = if at.x < -0.15 * (1.0 - at.y) {
                    1.0
                } else if at.x < 0.25 * (1.0 - at.y) {
                    0.55
                } else {
                    0.22
                };
                (
                    facet * (0.7 + 0.3 * at.y) + ease(0.16, 0.05, inside) * 0.5,
                    ease(0.0, 0.06, inside) * ease(-1.0, -0.7, at.y),
                )
            }),
            spiral: sprite(128, |at| {
                let arms = (at.to_angle() * 3.0 + at.length() * 11.0).rem_euclid(TAU);
                (
                    1.0,
                    ramp(1.5, 6.0, arms).powi(3)
                        * ease(TAU, 5.9, arms)
                        * ease(1.0, 0.6, at.length())
                        * ease(0.1, 0.35, at.length()),
                )
            }),
            sword: sprite(128, |at| {
                let x = at.x.abs();
                let blade = (ramp(-0.98, -0.7, at.y) * 0.3 - (at.y + 0.7).max(0.0) * 0.06 - x).min((0.45 - at.y) * 3.0);
                let guard = ((0.05 - x * 0.045 - (at.y - 0.45 + x * x * 0.12).abs()) * 3.0).min(0.9 - x);
                let grip = (0.075 - x).min((at.y - 0.4).min(0.85 - at.y));
                let inside = blade.max(guard).max(grip).max(0.17 - x - (at.y - 0.87).abs() * 2.5);
                (if at.x < 0.0 { 1.0 } else { 0.5 }, ease(0.0, 0.03, inside))
            }),
            petal: sprite(32, |at| {
                (if at.x < 0.0 { 1.0 } else { 0.65 }, ease(0.0, 0.15, 0.55 * (1.0 - at.y * at.y) - at.x.abs()))
            }),
        }
    }
}

pub(super) fn color(code: u32) -> Vec4 {
    rgb(code).extend(1.0)
}

/// Soft spots of added light that fade in and out.
pub(super) fn light(code: u32, intensity: f32) -> Emitter {
    Emitter::default().color(color(code)).intensity(intensity).alpha_over_life(FADE)
}

/// One spot that flares and dies.
pub(super) fn flare(code: u32, intensity: f32, size: f32, life: f32) -> Emitter {
    light(code, intensity).burst(0.0, 1).size(size).life(life).alpha_over_life(FLASH).softness(0.8)
}

/// A ring that races out over the ground.
pub(super) fn wave(code: u32, radius: f32, life: f32) -> Emitter {
    let ring = flare(code, 2.0, radius * 2.3, life).sprite(Sprite::Ring).size_over_life(SWELL);
    ring.facing(Facing::Ground).offset(Vec3::Y * 0.2).softness(0.0)
}

/// The air that a blast pushes before it.
pub(super) fn shock(radius: f32) -> Emitter {
    wave(0xffffff, radius, 0.5).blend(Blend::Shock(0.22))
}

/// Specks of light between two colours.
pub(super) fn motes(first: u32, second: u32, intensity: f32) -> Emitter {
    light(first, intensity).color2(color(second)).size(0.05..=0.13).size_over_life(SHRINK)
}

/// Threads of light that show the paths of their particles.
pub(super) fn threads(first: u32, second: u32, intensity: f32, seconds: f32, segments: u32) -> Emitter {
    light(first, intensity).color2(color(second)).size(0.05..=0.12).facing(Facing::Trail { seconds, segments })
}

/// Sparks that fly up and out, and fall.
pub(super) fn sparks(first: u32, second: u32, speed: f32) -> Emitter {
    let thrown = threads(first, second, 2.6, 0.1, 4).spread(85.0).speed(speed * 0.3..=speed).life(0.35..=0.9);
    thrown.drag(2.2).acceleration(Vec3::NEG_Y * 7.0).alpha_over_life(FLASH)
}

/// Smoke, dust or mist.
pub(super) fn cloud(code: u32, opacity: f32) -> Emitter {
    let puff = Emitter::default().sprite(Sprite::Smoke).blend(Blend::Alpha).color(rgb(code).extend(opacity));
    puff.alpha_over_life(FADE)
        .size_over_life([(0.0, 0.5), (1.0, 1.0)])
        .angle(0.0..=360.0)
        .spin(-30.0..=30.0)
        .softness(0.5)
}

pub(super) fn fire(sprites: &Sprites) -> Emitter {
    flames(&sprites.flame).angle(-16.0..=16.0).size_over_life(SHRINK).alpha_over_life(FADE).softness(0.15)
}

pub(super) fn up(metres: f32) -> Vec3 {
    Vec3::Y * metres
}

pub(super) fn all(emitters: impl IntoIterator<Item = Emitter>, edit: impl Fn(Emitter) -> Emitter) -> Vec<Emitter> {
    emitters.into_iter().map(edit).collect()
}
