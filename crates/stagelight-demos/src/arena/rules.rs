//! The game's numbers: who fights, and what their spells do. Times are seconds and lengths are metres.

use stagelight::glam::{Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Team {
    Blue,
    Red,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Red];

    /// 1 if it pushes up the lane, and -1 if down.
    pub fn heading(self) -> f32 {
        if self == Self::Blue { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Minion {
    Soldier,
    Caster,
    Gunner,
}

/// A wave, in marching order.
pub(super) const WAVE: [Minion; 7] =
    [Minion::Soldier, Minion::Soldier, Minion::Soldier, Minion::Gunner, Minion::Caster, Minion::Caster, Minion::Caster];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// An index into the roster.
    Champion(usize),
    Minion(Minion),
    Tower,
}

/// Anything that one unit sends at another, or that marks an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spell {
    Blow,
    Bolt,
    Shell,
    Arrow,
    Icicle,
    Fireball,
    Wisp,
    Dart,
    TowerShot,
    Crescent,
    Aegis,
    Whirl,
    Judgement,
    Blizzard,
    Volley,
    Quake,
    Sunbeam,
    Whirlwind,
    Inferno,
    Rift,
    Foxfire,
    Barrage,
    Death,
    Arrival,
}

/// What a spell touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reach {
    /// Its target, after a flight at this speed.
    Missile(f32),
    /// Enemies within this radius of where it was aimed.
    Area(f32),
    /// Enemies within this radius of the caster, who may move.
    Around(f32),
    /// Enemies near a line of this length.
    Line(f32),
    /// The caster, whom it heals.
    Caster,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SpellRule {
    pub reach: Reach,
    /// From its release to its first pulse.
    pub delay: f32,
    pub pulses: u32,
    /// Of each pulse, as a multiple of the caster's attack.
    pub power: f32,
    pub cooldown: f32,
}

impl Spell {
    #[rustfmt::skip]
    pub const ALL: [Self; 24] = {
        use Spell::*;
        [
            Blow, Bolt, Shell, Arrow, Icicle, Fireball, Wisp, Dart, TowerShot, Crescent, Aegis, Whirl, Judgement,
            Blizzard, Volley, Quake, Sunbeam, Whirlwind, Inferno, Rift, Foxfire, Barrage, Death, Arrival,
        ]
    };

    pub fn rule(self) -> SpellRule {
        use Reach::*;
        let (reach, delay, pulses, power, cooldown) = match self {
            Self::Blow => (Missile(200.0), 0.0, 1, 1.0, 0.0),
            Self::Bolt | Self::Shell | Self::TowerShot => (Missile(9.0), 0.0, 1, 1.0, 0.0),
            Self::Icicle | Self::Fireball | Self::Wisp => (Missile(11.0), 0.0, 1, 1.0, 0.0),
            Self::Arrow | Self::Dart => (Missile(16.0), 0.0, 1, 1.0, 0.0),
            Self::Crescent => (Line(8.0), 0.2, 1, 1.6, 5.0),
            Self::Aegis => (Caster, 0.0, 3, 1.4, 11.0),
            Self::Whirl => (Around(3.0), 0.0, 3, 0.6, 8.0),
            Self::Judgement => (Area(2.3), 0.5, 1, 4.6, 12.0),
            Self::Blizzard => (Area(2.8), 0.3, 6, 0.55, 7.0),
            Self::Volley => (Area(2.4), 0.4, 4, 0.6, 9.0),
            Self::Quake => (Around(3.6), 0.0, 1, 2.0, 8.0),
            Self::Sunbeam => (Line(12.0), 0.1, 3, 0.9, 8.5),
            Self::Whirlwind => (Around(3.0), 0.0, 4, 0.6, 7.5),
            Self::Inferno => (Area(2.2), 0.3, 6, 0.6, 7.0),
            Self::Rift => (Area(2.5), 0.3, 6, 0.5, 7.5),
            Self::Foxfire => (Around(2.6), 0.0, 4, 0.7, 8.0),
            Self::Barrage => (Area(2.4), 0.7, 1, 2.8, 8.0),
            Self::Death | Self::Arrival => (Caster, 0.0, 0, 0.0, 0.0),
        };
        SpellRule { reach, delay, pulses, power, cooldown }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stats {
    pub health: f32,
    pub attack: f32,
    pub weapon: Spell,
    /// From its own edge to its target's.
    pub range: f32,
    /// From one attack to the next.
    pub period: f32,
    pub speed: f32,
    pub radius: f32,
}

pub(super) struct Champion {
    pub name: &'static str,
    pub stats: Stats,
    pub spell: Spell,
    /// Where it likes to stand: along the lane from the middle, and across.
    pub post: Vec2,
    /// When it first casts, from the start of a match.
    pub opening: f32,
}

const fn champion(name: &'static str, health: f32, weapon: Spell, spell: Spell, post: Vec2, opening: f32) -> Champion {
    let (attack, range, period) = if matches!(weapon, Spell::Blow) { (74.0, 0.9, 1.15) } else { (62.0, 7.2, 1.45) };
    let radius = if health > 2500.0 { 1.35 } else { 1.0 };
    Champion { name, stats: Stats { health, attack, weapon, range, period, speed: 3.6, radius }, spell, post, opening }
}

/// The blue team and then the red. The first is the player's.
pub(super) const ROSTER: [Champion; 10] = [
    champion("Aurelian", 2400.0, Spell::Blow, Spell::Judgement, vec2(-1.2, 0.8), 0.8),
    champion("Ísveig", 1500.0, Spell::Icicle, Spell::Blizzard, vec2(-7.6, -2.6), 0.1),
    champion("Sylwen", 1500.0, Spell::Arrow, Spell::Volley, vec2(-9.0, 0.8), 3.5),
    champion("Old Cairn", 3000.0, Spell::Blow, Spell::Quake, vec2(-1.4, -4.2), 2.8),
    champion("Seraphiel", 1700.0, Spell::Dart, Spell::Sunbeam, vec2(-7.4, 3.6), 4.6),
    champion("Gorrak", 2900.0, Spell::Blow, Spell::Whirlwind, vec2(2.0, -4.2), 3.8),
    champion("Cinder", 1500.0, Spell::Fireball, Spell::Inferno, vec2(7.2, 2.8), 0.0),
    champion("Morrow", 1700.0, Spell::Wisp, Spell::Rift, vec2(7.8, -3.4), 0.3),
    champion("Kitsu", 1800.0, Spell::Blow, Spell::Foxfire, vec2(1.4, 0.8), 2.4),
    champion("Fizzwick", 1400.0, Spell::Shell, Spell::Barrage, vec2(9.0, -0.2), 5.2),
];

/// Where the first spells of a match fall, along and across the lane, so that its first picture is composed.
pub(super) const OPENING: [(Spell, Vec2); 4] = [
    (Spell::Inferno, vec2(-3.6, 3.7)),
    (Spell::Rift, vec2(-4.3, -1.3)),
    (Spell::Blizzard, vec2(4.7, -1.2)),
    (Spell::Judgement, vec2(3.3, 4.0)),
];

/// The player's spells, on Q, W, E and R.
pub(super) const ABILITIES: [Spell; 4] = [Spell::Crescent, Spell::Aegis, Spell::Whirl, Spell::Judgement];
/// The share of a full store of mana that a spell takes.
pub(super) const MANA_COST: f32 = 0.14;
/// The furthest that a spell can be aimed.
pub(super) const CAST_RANGE: f32 = 13.0;

impl Role {
    pub fn stats(self) -> Stats {
        let minion = |health, attack, weapon, range, radius| Stats {
            health,
            attack,
            weapon,
            range,
            period: 1.5,
            speed: 2.5,
            radius,
        };
        match self {
            Self::Champion(index) => ROSTER[index].stats,
            Self::Minion(Minion::Soldier) => minion(480.0, 22.0, Spell::Blow, 0.5, 0.5),
            Self::Minion(Minion::Caster) => minion(320.0, 26.0, Spell::Bolt, 6.0, 0.5),
            Self::Minion(Minion::Gunner) => minion(800.0, 44.0, Spell::Shell, 5.0, 0.7),
            Self::Tower => Stats { period: 1.6, speed: 0.0, ..minion(4000.0, 150.0, Spell::TowerShot, 4.6, 2.0) },
        }
    }

    pub fn is_champion(self) -> bool {
        matches!(self, Self::Champion(_))
    }
}
