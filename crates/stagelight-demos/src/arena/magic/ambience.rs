//! The effects that play all the time: round the crystals, in the braziers and in the air.

use stagelight::features::particles::{Blend, Effect, Emitter, Shape};
use stagelight::glam::vec3;

use super::brushes::*;

/// What winds round a tower's crystal, for a tint to colour.
pub(super) fn crystal_aura() -> Effect {
    Effect::new([
        light(0xffffff, 0.14).rate(2.0).life(2.0).size(5.0).softness(1.0),
        threads(0xffffff, 0xffffff, 0.13, 0.9, 24)
            .rate(130.0)
            .life(1.6..=2.4)
            .shape(Shape::Ring(0.9))
            .offset(up(-1.4))
            .outward(0.0..=0.3)
            .speed(0.4..=1.2)
            .swirl(170.0),
        motes(0xffffff, 0xffffff, 2.6)
            .rate(220.0)
            .life(1.5..=2.8)
            .shape(Shape::Disc(1.1))
            .offset(up(-1.4))
            .speed(0.5..=1.5)
            .swirl(70.0)
            .turbulence(0.2),
    ])
}

pub(super) fn brazier(sprites: &Sprites) -> Effect {
    Effect::new([
        fire(sprites)
            .rate(30.0)
            .life(0.55..=0.85)
            .size(0.45..=0.75)
            .shape(Shape::Disc(0.22))
            .offset(up(0.25))
            .speed(0.9..=1.6),
        light(0xff7820, 0.16).rate(5.0).life(0.8).size(3.4).offset(up(0.5)).softness(1.0),
        threads(0xffd060, 0xff5010, 2.0, 0.2, 6)
            .size(0.05)
            .rate(22.0)
            .life(1.0..=2.0)
            .shape(Shape::Disc(0.3))
            .speed(0.8..=1.8)
            .turbulence(0.25),
    ])
}

/// Pollen, fireflies and falling leaves over a square of this side.
pub(super) fn air(sprites: &Sprites, side: f32) -> Effect {
    let leaves = Emitter::default()
        .sprite(sprites.petal.clone())
        .blend(Blend::Alpha)
        .color(color(0xffb040))
        .color2(color(0xff90b8));
    let emitters = [
        motes(0xfff0c0, 0xd0ffc0, 0.5).size(0.04..=0.075).rate(side * side * 0.32).turbulence(0.3),
        threads(0xe0ff70, 0x60ffd0, 2.4, 0.5, 8).size(0.08..=0.14).rate(side * side * 0.008).turbulence(0.7).fog(false),
        leaves.rate(side * side * 0.005).size(0.16..=0.24).spin(-160.0..=160.0).turbulence(0.4).alpha_over_life(HOLD),
    ];
    let drifting = |emitter: Emitter| {
        emitter.life(4.0..=7.0).shape(Shape::Box(vec3(side, 4.0, side))).offset(up(2.6)).frequency(0.25)
    };
    Effect::new(all(emitters, |emitter| drifting(emitter).direction([1.0, -0.25, 0.3]).speed(0.2..=0.6)))
}
