//! Flames, as a looping flipbook.

use stagelight::features::particles::{Blend, Emitter, Flipbook, Sprite};
use stagelight::glam::{Vec2, Vec3, vec2};

use super::{Noise, Painting, ease, ramp, rgb};

/// Frames along each side of the sheet.
const FRAMES: u32 = 4;
/// Cells of noise that rise through a flame in one loop.
const RISE: i32 = 3;

/// From 0 at a flame's edge to about 1 at its heart. `at` runs from -1 to 1 across, and from 0 to 1 up.
fn heat(at: Vec2, phase: f32) -> f32 {
    let eddies = |layer, scale: Vec2| {
        Noise::new(11).layer(layer).tiled(64, RISE).fractal(at * scale - vec2(-32.0, phase * RISE as f32), 2)
    };
    let across = at.x + eddies(0, vec2(0.8, 2.0)) * at.y * 0.9;
    let width = 0.8 * ramp(-0.2, 0.25, at.y).sqrt() * (1.0 - 0.55 * at.y);
    let body = 1.0 - (across / width).powi(2);
    let tongues = body * (1.0 - 0.8 * at.y) + eddies(4, vec2(2.8, 1.9)) * (0.2 + 1.0 * at.y) - 0.3 * at.y;
    tongues * ease(1.0, 0.8, at.x.abs()) * ease(1.0, 0.85, at.y)
}

pub(crate) fn flame_sprite() -> Sprite {
    let painting = Painting::new(256, 384, |uv| {
        let (frame, within) = ((uv * FRAMES as f32).floor(), (uv * FRAMES as f32).fract());
        let phase = (frame.y * FRAMES as f32 + frame.x) / FRAMES.pow(2) as f32;
        // It has no lower edge, so that the tongues of one fire melt together.
        (heat(vec2(within.x * 2.0 - 1.0, 1.0 - within.y), phase), ease(1.0, 0.7, within.y))
    });
    let color = |(heat, foot): (f32, f32)| {
        let rim = rgb(0xd82800).lerp(rgb(0xf88800), ease(0.03, 0.22, heat));
        let heart = rim.lerp(rgb(0xffd838), ease(0.22, 0.45, heat)).lerp(rgb(0xfff8a8), ease(0.52, 0.8, heat));
        heart.extend(ease(0.0, 0.14, heat) * foot)
    };
    painting.color_map("flames", color).into()
}

/// Tongues of fire that redden as they rise. They hide some of what is behind them, and so keep their colour.
pub(crate) fn flames(sprite: &Sprite) -> Emitter {
    let cooling = [(0.0, Vec3::splat(1.15)), (0.55, Vec3::new(1.05, 0.95, 0.4)), (1.0, Vec3::new(0.8, 0.2, 0.05))];
    Emitter::default()
        .sprite(sprite.clone())
        .flipbook(Flipbook::new(FRAMES, FRAMES).fps(22.0).random_start())
        .blend(Blend::Alpha)
        .glow(0.05)
        .aspect(1.5)
        .color_over_life(cooling)
}
