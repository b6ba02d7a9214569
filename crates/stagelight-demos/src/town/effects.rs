//! The town's own particles. Embers, dust and rain come from the renderer's features.

use stagelight::features::particles::{Blend, Effect, Emitter, Facing, Shape, Sprite};
use stagelight::glam::{Vec3, vec3};

/// Tongues of flame along a metre of burning edge.
pub(super) fn flames() -> Effect {
    let base = Emitter::default()
        .shape(Shape::Box(vec3(0.9, 0.4, 0.2)))
        .acceleration([0.7, 1.6, 0.2])
        .turbulence(0.1)
        .frequency(1.5);
    let tongues = base
        .rate(15.0)
        .life(0.6..=1.0)
        .speed(0.5..=1.1)
        .sprite(Sprite::Smoke)
        .size(0.55..=0.95)
        .aspect(1.6)
        .angle(-18.0..=8.0);
    let colors = [(0.0, vec3(1.5, 1.05, 0.12)), (0.35, vec3(1.25, 0.42, 0.01)), (1.0, vec3(0.7, 0.05, 0.0))];
    let tongues = tongues.blend(Blend::Alpha).glow(0.2).color_over_life(colors).size_over_life([
        (0.0, 0.7),
        (0.25, 1.0),
        (1.0, 0.3),
    ]);
    Effect::new([tongues.alpha_over_life([(0.0, 0.0), (0.12, 1.0), (0.7, 0.9), (1.0, 0.0)])])
}

/// A leaning column, lit from below at first.
pub(super) fn smoke() -> Effect {
    let puffs =
        billows(2.6, 7.0).shape(Shape::Sphere(0.9)).speed(1.3..=1.8).acceleration([0.16, 0.0, -0.1]).size(2.2..=3.2);
    Effect::new([puffs.color_over_life([
        (0.0, vec3(0.5, 0.14, 0.03)),
        (0.2, vec3(0.075, 0.055, 0.06)),
        (1.0, vec3(0.16, 0.13, 0.15)),
    ])])
}

pub(super) fn steam() -> Effect {
    Effect::new([billows(3.5, 4.0)
        .speed(3.0..=4.0)
        .drag(0.7)
        .acceleration([-1.6, 0.4, 0.0])
        .size(1.2..=1.9)
        .color([0.95, 0.78, 0.66, 1.0])])
}

fn billows(rate: f32, life: f32) -> Emitter {
    let puffs = Emitter::default()
        .rate(rate)
        .life(life)
        .spread(10.0)
        .sprite(Sprite::Smoke)
        .blend(Blend::Alpha)
        .angle(0.0..=360.0)
        .spin(-14.0..=14.0);
    puffs.size_over_life([(0.0, 0.5), (1.0, 2.0)]).alpha_over_life([(0.0, 0.0), (0.1, 0.8), (0.5, 0.55), (1.0, 0.0)])
}

/// Where the flume's water meets the wheel.
pub(super) fn splashes() -> Effect {
    let drops = Emitter::default()
        .rate(50.0)
        .life(0.5..=0.9)
        .shape(Shape::Box(vec3(0.3, 0.1, 0.7)))
        .direction([1.0, 0.6, 0.0])
        .spread(35.0);
    Effect::new([drops
        .speed(0.8..=2.2)
        .acceleration(Vec3::NEG_Y * 9.8)
        .facing(Facing::Stretched(0.03))
        .size(0.05..=0.09)
        .color([0.6, 0.7, 0.8, 1.0])])
}

/// Sparks that rise from a seal on the ground.
pub(super) fn wisps(light: Vec3) -> Effect {
    let wisps = Emitter::default()
        .rate(16.0)
        .life(1.2..=2.4)
        .shape(Shape::Ring(1.35))
        .speed(0.3..=0.8)
        .swirl(25.0)
        .facing(Facing::Stretched(0.25));
    Effect::new([wisps.size(0.03..=0.06).color(light.extend(1.0)).alpha_over_life([
        (0.0, 0.0),
        (0.15, 1.0),
        (1.0, 0.0),
    ])])
}

/// The blade's discharge, which goes along +Z.
pub(super) fn shot() -> Effect {
    let blue =
        Emitter::default().direction(Vec3::Z).color([0.5, 2.0, 4.0, 1.0]).alpha_over_life([(0.0, 1.0), (1.0, 0.0)]);
    let flash = blue.clone().burst(0.0, 1).life(0.18).sprite(Sprite::Star).size(0.9);
    let bolt = blue
        .clone()
        .burst(0.0, 24)
        .life(0.15..=0.3)
        .spread(4.0)
        .speed(6.0..=18.0)
        .facing(Facing::Stretched(0.04))
        .size(0.04);
    let haze = blue
        .burst(0.0, 5)
        .life(2.4)
        .speed(0.1..=0.6)
        .drag(1.5)
        .acceleration([0.15, 0.25, 0.0])
        .sprite(Sprite::Smoke)
        .blend(Blend::Alpha);
    Effect::new([
        flash,
        bolt,
        haze.color([0.7, 0.75, 0.85, 0.5]).size(0.1..=0.16).size_over_life([(0.0, 0.5), (1.0, 2.5)]),
    ])
}
