//! What each spell looks like. An effect starts at its spell's release, on the ground, with +Z along its aim.

use stagelight::features::particles::{Blend, Effect, Emitter, Facing, Shape, Sprite};
use stagelight::glam::{Vec3, vec3};

use super::brushes::*;
use crate::arena::rules::Spell;

/// Seconds that a storm lasts.
const STORM: f32 = 3.2;

/// A white missile, for a tint to colour.
fn missile(size: f32) -> Vec<Emitter> {
    let head =
        |intensity: f32, width: f32| light(0xffffff, intensity).rate(60.0).life(0.07).size(size * width).follow(true);
    vec![
        head(0.3, 3.0),
        head(3.0, 0.9),
        light(0xffffff, 1.5)
            .rate(60.0)
            .life(0.26)
            .size(size * 0.9)
            .facing(Facing::Ribbon)
            .size_over_life(FLASH)
            .alpha_over_life(FLASH),
        motes(0xffffff, 0xffffff, 2.5)
            .rate(500.0 * size)
            .life(0.25..=0.7)
            .shape(Shape::Sphere(size * 0.3))
            .outward(0.1..=0.8),
    ]
}

/// A white hit, for a tint to colour.
pub(super) fn impact() -> Effect {
    let glint = flare(0xffffff, 3.0, 1.7, 0.22).sprite(Sprite::Star).angle(0.0..=90.0).softness(0.0);
    Effect::new([
        glint,
        flare(0xffffff, 0.7, 2.0, 0.3),
        sparks(0xffffff, 0xffffff, 7.0).spread(150.0).burst(0.0, 22).life(0.2..=0.5),
    ])
}

fn whirl(sprites: &Sprites, edge: u32, body: u32, seconds: f32) -> Vec<Emitter> {
    let blade = light(edge, 1.3).color2(color(body)).sprite(sprites.slash.clone()).facing(Facing::Ground).rate(9.0);
    let emitters = [
        blade.life(0.36).size(4.6..=6.2).angle(0.0..=360.0).spin(760.0).shape(Shape::Box(up(0.8))),
        threads(edge, body, 0.45, 0.22, 16)
            .rate(620.0)
            .life(0.5..=0.8)
            .shape(Shape::Ring(2.2))
            .outward(-0.5..=1.2)
            .speed(-0.8..=0.8)
            .swirl(480.0),
        motes(edge, body, 2.5)
            .rate(1200.0)
            .life(0.4..=0.9)
            .shape(Shape::Ring(2.5))
            .outward(0.0..=2.0)
            .speed(-0.5..=1.5)
            .swirl(260.0),
    ];
    all(emitters, |emitter| emitter.offset(up(1.1)).duration(seconds).follow(true))
}

fn judgement(sprites: &Sprites) -> Vec<Emitter> {
    let sword =
        Emitter::default().sprite(sprites.sword.clone()).blend(Blend::Alpha).color(color(0xffd040)).intensity(1.25);
    let sword = sword.burst(0.0, 1).facing(Facing::Upright).size(2.5).aspect(2.9);
    let pillar = |width: f32, intensity: f32| {
        flare(0xffc040, intensity, width, 1.5)
            .sprite(sprites.beam.clone())
            .facing(Facing::Upright)
            .aspect(11.0 / width)
            .offset(up(5.2))
    };
    let gathering =
        threads(0xffe8a0, 0xffa020, 0.9, 0.25, 10).rate(500.0).duration(0.45).life(0.5).shape(Shape::Ring(2.4));
    let landed = [
        sword.clone().life(1.5).offset(up(3.1)).alpha_over_life([(0.0, 1.0), (0.7, 1.0), (1.0, 0.0)]),
        pillar(3.8, 0.45),
        flare(0xffa020, 0.6, 6.0, 0.9).offset(up(1.0)),
        wave(0xffc850, 3.6, 0.9),
        shock(4.5),
        sparks(0xfff0b0, 0xff9820, 15.0).burst(0.0, 420).life(0.5..=1.2),
        threads(0xffe890, 0xffa020, 0.7, 0.4, 12)
            .rate(420.0)
            .duration(1.0)
            .life(0.6..=1.1)
            .shape(Shape::Ring(2.1))
            .speed(1.0..=5.0)
            .swirl(110.0)
            .pull(0.15),
        motes(0xfff8d0, 0xffb030, 2.4)
            .rate(1500.0)
            .duration(0.9)
            .life(0.6..=1.4)
            .shape(Shape::Disc(2.3))
            .speed(0.5..=4.0)
            .turbulence(0.12),
    ];
    let falling =
        [gathering.speed(0.5..=2.0).swirl(200.0).pull(2.0), sword.delay(0.25).life(0.25).offset(up(12.1)).speed(-36.0)];
    [all(landed, |emitter| emitter.delay(0.5)), falling.into()].concat()
}

fn blizzard(sprites: &Sprites) -> Vec<Emitter> {
    let ice = Emitter::default()
        .sprite(sprites.shard.clone())
        .blend(Blend::Alpha)
        .color(color(0xb8f0ff))
        .color2(color(0x60c0ff));
    let ice = ice.intensity(1.3).alpha_over_life(HOLD).size_over_life([(0.0, 0.1), (0.08, 1.0), (1.0, 1.0)]);
    let emitters = [
        ice.clone()
            .rate(14.0)
            .life(1.4..=1.9)
            .shape(Shape::Ring(2.5))
            .size(0.3..=0.6)
            .aspect(2.4)
            .angle(-22.0..=22.0)
            .offset(up(0.7)),
        ice.rate(22.0)
            .life(0.36)
            .shape(Shape::Disc(2.2))
            .size(0.18)
            .aspect(5.0)
            .offset(vec3(0.0, 6.0, 0.0))
            .speed(-17.0)
            .angle(180.0),
        cloud(0xa0d8ff, 0.22)
            .glow(0.4)
            .rate(14.0)
            .life(1.4)
            .size(2.4)
            .shape(Shape::Ring(1.9))
            .offset(up(0.5))
            .swirl(90.0),
        threads(0xb0f0ff, 0x2878ff, 0.3, 0.45, 16)
            .rate(480.0)
            .life(0.9..=1.4)
            .shape(Shape::Ring(2.3))
            .outward(-0.7..=0.4)
            .speed(0.1..=2.0)
            .swirl(190.0),
        motes(0xffffff, 0x70c8ff, 1.8)
            .rate(1700.0)
            .life(0.9..=1.6)
            .shape(Shape::Disc(2.8))
            .speed(0.2..=2.2)
            .swirl(130.0)
            .turbulence(0.15),
        light(0xd0f8ff, 2.5)
            .sprite(Sprite::Star)
            .rate(26.0)
            .life(0.5)
            .size(0.4..=0.9)
            .shape(Shape::Sphere(2.2))
            .offset(up(1.4)),
    ];
    all(emitters, |emitter| emitter.duration(STORM))
}

fn inferno(sprites: &Sprites) -> Vec<Emitter> {
    let emitters = [
        cloud(0x281820, 0.4)
            .rate(8.0)
            .life(1.4)
            .size(2.6)
            .shape(Shape::Disc(0.8))
            .offset(up(3.6))
            .speed(1.4)
            .swirl(120.0),
        fire(sprites)
            .rate(80.0)
            .life(0.5..=0.8)
            .size(0.45..=0.85)
            .shape(Shape::Ring(1.95))
            .offset(up(0.35))
            .speed(0.6..=1.6)
            .swirl(60.0),
        fire(sprites)
            .rate(70.0)
            .life(0.8..=1.1)
            .size(0.6..=1.1)
            .shape(Shape::Ring(0.35))
            .outward(0.3..=0.7)
            .offset(up(0.5))
            .speed(3.0..=4.4)
            .swirl(420.0),
        threads(0xffc020, 0xff6000, 0.28, 0.3, 16)
            .rate(460.0)
            .life(0.8..=1.3)
            .shape(Shape::Ring(0.4))
            .outward(0.5..=1.3)
            .speed(2.0..=4.4)
            .swirl(460.0),
        motes(0xffd060, 0xff4010, 3.0)
            .rate(1300.0)
            .life(0.8..=1.7)
            .shape(Shape::Disc(2.0))
            .speed(0.6..=3.4)
            .swirl(170.0)
            .turbulence(0.25),
        light(0xff6018, 0.16).rate(4.0).life(1.0).size(6.5).offset(up(1.8)).softness(1.5),
        light(0xffffff, 1.0).blend(Blend::Heat(0.05)).rate(3.0).life(1.0).size(3.6).offset(up(4.2)).speed(1.5),
    ];
    all(emitters, |emitter| emitter.duration(STORM))
}

fn rift(sprites: &Sprites) -> Vec<Emitter> {
    let whole = |emitter: Emitter| emitter.burst(0.0, 1).life(STORM + 0.5).alpha_over_life(HOLD).size_over_life(HOLD);
    let arms = light(0xb030ff, 1.4).sprite(sprites.spiral.clone()).facing(Facing::Ground).offset(up(0.2));
    let emitters = [
        whole(arms.clone().size(5.6).spin(170.0)),
        whole(arms.color(color(0xff50c0)).size(3.6).spin(300.0)),
        whole(light(0xa020ff, 2.0).sprite(Sprite::Ring).size(1.35).offset(up(1.3))),
        whole(
            Emitter::default()
                .sprite(Sprite::Disc)
                .blend(Blend::Alpha)
                .color(color(0x100420))
                .size(1.1)
                .offset(up(1.3)),
        ),
        threads(0xff70e0, 0x6020ff, 0.42, 0.4, 16)
            .rate(460.0)
            .life(1.0..=1.4)
            .shape(Shape::Ring(2.6))
            .offset(up(0.1))
            .speed(0.0..=1.0)
            .swirl(210.0)
            .pull(0.9),
        motes(0xffa0ff, 0x8040ff, 2.4)
            .rate(1100.0)
            .life(1.0..=1.6)
            .shape(Shape::Disc(2.4))
            .outward(-1.2..=-0.4)
            .speed(0.5..=3.0)
            .swirl(200.0),
    ];
    all(emitters, |emitter| emitter.duration(STORM))
}

fn volley() -> Vec<Emitter> {
    let falling = vec3(0.0, -1.0, 0.45);
    let emitters = [
        threads(0xd0ffd0, 0x20e890, 2.2, 0.09, 4)
            .size(0.14)
            .rate(90.0)
            .life(0.4)
            .shape(Shape::Disc(2.3))
            .offset(falling * -7.0)
            .direction(falling)
            .speed(19.0)
            .alpha_over_life(HOLD),
        wave(0x30e890, 0.5, 0.4).bursts(Vec::new()).rate(30.0).shape(Shape::Disc(2.2)).delay(0.4),
        threads(0xb0ffb0, 0x10c890, 0.4, 0.5, 14)
            .rate(400.0)
            .life(0.7..=1.2)
            .shape(Shape::Ring(2.3))
            .outward(-0.4..=0.2)
            .speed(0.1..=1.4)
            .swirl(-150.0),
        sparks(0xe0ffc0, 0x20e080, 5.0).rate(600.0).shape(Shape::Disc(2.2)).delay(0.4).intensity(1.4),
    ];
    all(emitters, |emitter| emitter.duration(2.0))
}

fn quake(sprites: &Sprites) -> Vec<Emitter> {
    let rubble = Emitter::default()
        .sprite(sprites.shard.clone())
        .blend(Blend::Alpha)
        .color(color(0xb0a8a0))
        .alpha_over_life(HOLD);
    let rubble = rubble.burst(0.0, 50).life(0.9).size(0.2..=0.45).spin(-400.0..=400.0).shape(Shape::Ring(1.4));
    vec![
        wave(0x48b8ff, 4.0, 0.7),
        shock(5.0),
        cloud(0xc8b898, 0.5)
            .burst(0.0, 26)
            .life(0.9..=1.5)
            .size(1.6..=2.4)
            .shape(Shape::Ring(1.2))
            .offset(up(0.5))
            .outward(6.0..=8.0)
            .drag(3.0),
        rubble.outward(1.0..=3.5).speed(4.0..=8.0).acceleration(up(-16.0)),
        threads(0xa0f0ff, 0x2060ff, 0.9, 0.3, 8)
            .burst(0.0, 600)
            .life(0.6..=1.3)
            .shape(Shape::Ring(1.2))
            .outward(2.0..=8.0)
            .speed(0.5..=6.0)
            .drag(2.6),
        motes(0xc0f8ff, 0x3080ff, 2.4)
            .burst(0.0, 1600)
            .life(0.8..=2.0)
            .shape(Shape::Disc(3.4))
            .speed(0.2..=2.0)
            .turbulence(0.15),
    ]
}

fn sunbeam() -> Vec<Emitter> {
    let along = |emitter: Emitter| emitter.direction(Vec3::Z).offset(vec3(0.0, 1.5, 6.5));
    // A stretched quad is as long as the way that it goes in the time given.
    let ray = |code: u32, intensity: f32, width: f32| {
        along(
            light(code, intensity)
                .burst(0.0, 1)
                .life(1.6)
                .size(width)
                .speed(0.1)
                .facing(Facing::Stretched(170.0))
                .alpha_over_life(HOLD),
        )
    };
    let line = Shape::Box(vec3(0.45, 0.45, 10.0));
    let emitters = [
        ray(0xffa828, 0.8, 1.9),
        ray(0xfff8d8, 3.0, 0.5),
        light(0xffe8a0, 1.6)
            .sprite(Sprite::Star)
            .rate(14.0)
            .life(0.25)
            .size(3.0)
            .angle(0.0..=90.0)
            .offset(vec3(0.0, 1.5, 1.3)),
        along(
            threads(0xfff0c0, 0xffa020, 0.55, 0.25, 14)
                .rate(800.0)
                .life(0.3..=0.55)
                .shape(line)
                .speed(4.0..=8.0)
                .turbulence(0.3)
                .frequency(2.0),
        ),
        along(motes(0xffffff, 0xffb030, 2.4).rate(1900.0).life(0.5..=1.2).shape(line).spread(120.0).speed(0.2..=1.2)),
    ];
    all(emitters, |emitter| emitter.duration(1.3))
}

fn foxfire(sprites: &Sprites) -> Vec<Emitter> {
    let petals = Emitter::default()
        .sprite(sprites.petal.clone())
        .blend(Blend::Alpha)
        .color(color(0xffc0e0))
        .color2(color(0xff5098));
    let petals = petals
        .intensity(1.3)
        .rate(70.0)
        .duration(1.8)
        .life(1.2)
        .size(0.2..=0.34)
        .spin(-300.0..=300.0)
        .alpha_over_life(HOLD);
    let petals =
        petals.shape(Shape::Ring(1.8)).outward(0.2..=1.0).speed(0.6..=2.2).swirl(240.0).offset(up(0.5)).follow(true);
    [whirl(sprites, 0xff90d0, 0xff2080, 1.8), vec![petals]].concat()
}

fn barrage(sprites: &Sprites) -> Vec<Emitter> {
    let rockets = threads(0xffe0a0, 0xff6020, 2.5, 0.2, 6).size(0.3).burst(0.0, 5).life(0.7).alpha_over_life(HOLD);
    let blast = [
        flare(0xff8020, 2.4, 7.0, 0.6).offset(up(1.0)),
        wave(0xff9030, 3.2, 0.6),
        shock(4.2),
        fire(sprites)
            .burst(0.0, 70)
            .life(0.5..=0.9)
            .size(0.9..=1.7)
            .aspect(1.1)
            .shape(Shape::Sphere(0.8))
            .offset(up(0.9))
            .outward(2.0..=6.0)
            .speed(2.5)
            .drag(3.5),
        cloud(0x302830, 0.55)
            .burst(0.15, 16)
            .life(1.2..=1.9)
            .size(2.0..=3.0)
            .shape(Shape::Sphere(1.2))
            .offset(up(1.6))
            .outward(1.0)
            .speed(1.6)
            .drag(1.0),
        sparks(0xffe090, 0xff4810, 17.0).burst(0.0, 900).life(0.6..=1.6),
        motes(0xffc050, 0xff3810, 3.0)
            .burst(0.0, 1600)
            .life(0.9..=2.0)
            .shape(Shape::Disc(2.4))
            .speed(0.3..=2.4)
            .turbulence(0.25),
    ];
    [
        all(blast, |emitter| emitter.delay(0.7)),
        vec![rockets.shape(Shape::Disc(1.4)).offset(vec3(0.0, 9.0, -5.0)).direction([0.0, -9.0, 5.0]).speed(14.7)],
    ]
    .concat()
}

/// Those that a tint colours are white.
pub(super) fn effect(spell: Spell, sprites: &Sprites) -> Effect {
    let white = 0xffffff;
    Effect::new(match spell {
        Spell::Blow => Vec::new(),
        Spell::Bolt => missile(0.3),
        Spell::Arrow | Spell::Dart | Spell::Icicle => missile(0.42),
        Spell::Shell | Spell::Wisp | Spell::Fireball => missile(0.56),
        Spell::TowerShot => missile(0.85),
        Spell::Crescent => {
            let line = Shape::Box(vec3(2.2, 0.1, 0.1));
            let edge = threads(0xd0f8ff, 0x2080ff, 0.9, 0.16, 8).burst(0.0, 500).life(0.35..=0.6).shape(line);
            let wake = motes(white, 0x40a0ff, 2.4)
                .burst(0.0, 1500)
                .life(0.6..=1.4)
                .shape(line)
                .speed(2.0..=26.0)
                .drag(3.4)
                .spread(8.0);
            all([edge.speed(15.0..=16.0), wake], |emitter| emitter.direction(Vec3::Z).offset(up(1.0)))
        }
        Spell::Aegis => {
            let bubble = light(0x60ffd0, 0.9)
                .sprite(Sprite::Ring)
                .burst(0.0, 1)
                .life(2.0)
                .size(4.2)
                .offset(up(1.5))
                .alpha_over_life(HOLD);
            let rising = threads(0xc0ffe0, 0x20d0a0, 0.5, 0.4, 14)
                .rate(300.0)
                .life(0.8..=1.1)
                .shape(Shape::Ring(1.4))
                .speed(0.6..=2.8)
                .swirl(260.0);
            all([bubble, rising], |emitter| emitter.duration(1.4).follow(true))
        }
        Spell::Whirl => whirl(sprites, 0xffe090, 0xff9820, 1.3),
        Spell::Whirlwind => whirl(sprites, 0xff8030, 0xff1818, 1.8),
        Spell::Judgement => judgement(sprites),
        Spell::Blizzard => blizzard(sprites),
        Spell::Volley => volley(),
        Spell::Quake => quake(sprites),
        Spell::Sunbeam => sunbeam(),
        Spell::Inferno => inferno(sprites),
        Spell::Rift => rift(sprites),
        Spell::Foxfire => foxfire(sprites),
        Spell::Barrage => barrage(sprites),
        Spell::Death => vec![
            flare(white, 0.8, 2.6, 0.5).offset(up(0.8)),
            threads(white, white, 0.8, 0.4, 8)
                .burst(0.4, 40)
                .life(0.8..=1.5)
                .shape(Shape::Disc(0.6))
                .speed(0.8..=2.4)
                .turbulence(0.25),
        ],
        Spell::Arrival => vec![
            flare(white, 1.6, 2.6, 1.0)
                .sprite(sprites.beam.clone())
                .facing(Facing::Upright)
                .aspect(4.0)
                .offset(up(4.9)),
            wave(white, 2.0, 0.8),
            threads(white, white, 0.8, 0.3, 12)
                .burst(0.0, 260)
                .life(0.6..=1.3)
                .shape(Shape::Ring(1.2))
                .speed(0.5..=6.0)
                .swirl(330.0),
        ],
    })
}
