//! The town's own particles. Embers, dust and rain come from the renderer's features.

use stagelight::features::particles::{Blend, Effect, Emitter, Facing, Shape, Sprite};
use stagelight::glam::{Vec3, vec3};

use crate::kit;

/// Tongues of flame along a metre of burning edge, and their glare.
pub(super) fn flames() -> Effect {
    let edge = Shape::Box(vec3(0.9, 0.3, 0.2));
    let tongues = kit::flames(&kit::flame_sprite())
        .shape(edge)
        .offset(Vec3::Y * 0.25)
        .acceleration([0.35, 0.7, 0.1])
        .rate(8.0)
        .life(0.7..=1.1)
        .speed(0.15..=0.5)
        .size(0.8..=1.35)
        .angle(-14.0..=4.0)
        .size_over_life([(0.0, 0.6), (0.3, 1.0), (1.0, 0.55)])
        .alpha_over_life([(0.0, 0.0), (0.15, 1.0), (0.7, 0.95), (1.0, 0.0)]);
    let glare = Emitter::default().shape(edge).rate(1.5).life(1.0).size(2.4).color([0.4, 0.14, 0.0, 0.4]);
    Effect::new([glare.alpha_over_life([(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]), tongues])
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
        .color([0.85, 0.85, 0.85, 1.0])])
}

fn billows(rate: f32, life: f32) -> Emitter {
    let puffs = Emitter::default()
        .rate(rate)
        .life(life)
        .spread(10.0)
        .sprite(Sprite::Smoke)
        .blend(Blend::Alpha)
        .lit(true)
        .angle(0.0..=360.0)
        .spin(-14.0..=14.0);
    puffs.size_over_life([(0.0, 0.5), (1.0, 2.0)]).alpha_over_life([(0.0, 0.0), (0.1, 0.8), (0.5, 0.55), (1.0, 0.0)])
}

/// The drops that leave the flume's lip with its stream, and the spray where they land, `drop` from the lip.
pub(super) fn splashes(drop: Vec3) -> Effect {
    let water = |rate: f32| {
        let drops = Emitter::default().rate(rate).acceleration(Vec3::NEG_Y * 9.8).facing(Facing::Stretched(0.04));
        drops.blend(Blend::Alpha).lit(true).color([0.75, 0.85, 0.95, 0.8]).size(0.05..=0.1)
    };
    let seconds = (drop.y / -4.9).sqrt();
    let speed = drop.x / seconds;
    let thrown = water(90.0).shape(Shape::Box(vec3(0.1, 0.1, 0.7))).direction(Vec3::X).spread(5.0).life(seconds);
    let spray = water(70.0).offset(drop).shape(Shape::Disc(0.3)).spread(50.0).speed(1.0..=3.0).life(0.3..=0.55);
    let mist = billows(7.0, 1.0).offset(drop).spread(70.0).speed(0.2..=0.6).size(0.5..=0.8);
    Effect::new([thrown.speed(speed * 0.85..=speed * 1.1), spray, mist.color([0.8, 0.82, 0.88, 0.6])])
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
