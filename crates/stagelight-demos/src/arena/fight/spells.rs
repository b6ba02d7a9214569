//! Spells in flight, and the harm that they do.

use stagelight::glam::Vec2;

use super::{Act, Fight, HERO, Unit};
use crate::arena::rules::{Reach, Role, Spell, Team};

/// Seconds between the pulses of a spell.
const PULSE: f32 = 0.5;
/// Seconds that a spell is kept after its last pulse, for its embers to die.
const AFTERGLOW: f32 = 2.0;
/// Seconds that a number floats.
const NUMBER_LIFE: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::arena) struct Cast {
    /// Rises through a match.
    pub serial: u32,
    pub spell: Spell,
    pub team: Team,
    pub caster: usize,
    pub target: usize,
    pub from: Vec2,
    pub to: Vec2,
    pub released: f32,
    /// When its first pulse comes.
    pub lands: f32,
    pulses_done: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::arena) enum NumberKind {
    Damage,
    Heavy,
    Healing,
    Gold,
}

/// A figure that floats up from a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::arena) struct Number {
    pub serial: u32,
    pub kind: NumberKind,
    pub value: u32,
    pub place: Vec2,
    pub since: f32,
}

impl Cast {
    /// When its last pulse has run its course.
    pub fn ends(&self) -> f32 {
        self.lands + self.spell.rule().pulses as f32 * PULSE
    }

    fn touches(&self, index: usize, unit: &Unit, caster: &Unit) -> bool {
        let near = |place: Vec2, radius: f32| {
            unit.team != self.team && unit.place.distance(place) < radius + unit.stats.radius
        };
        match self.spell.rule().reach {
            Reach::Missile(_) => index == self.target && unit.team != self.team && unit.entered <= self.released,
            Reach::Area(radius) => near(self.to, radius),
            Reach::Around(radius) => caster.is_alive() && near(caster.place, radius),
            Reach::Line(_) => {
                let line = self.to - self.from;
                near(
                    self.from + line * ((unit.place - self.from).dot(line) / line.length_squared()).clamp(0.0, 1.0),
                    0.6,
                )
            }
            Reach::Caster => index == self.caster,
        }
    }
}

impl Fight {
    pub(super) fn release(&mut self, caster: usize, spell: Spell, aim: Vec2, target: usize, time: f32) {
        let (&Unit { place: from, team, .. }, rule) = (&self.units[caster], spell.rule());
        let (to, flight) = match rule.reach {
            Reach::Missile(speed) => (self.units[target].place, from.distance(self.units[target].place) / speed),
            Reach::Area(_) => (aim, 0.0),
            Reach::Line(length) => (from + (aim - from).normalize_or(Vec2::X) * length, 0.0),
            Reach::Around(_) | Reach::Caster => (from, 0.0),
        };
        let (serial, lands) = (self.serials, time + rule.delay + flight);
        self.casts.push(Cast { serial, spell, team, caster, target, from, to, released: time, lands, pulses_done: 0 });
        self.serials += 1;
    }

    pub(super) fn resolve_casts(&mut self, time: f32) {
        for at in 0..self.casts.len() {
            let (cast, rule) = (self.casts[at], self.casts[at].spell.rule());
            if cast.pulses_done == rule.pulses || time < cast.lands + cast.pulses_done as f32 * PULSE {
                continue;
            }
            self.casts[at].pulses_done += 1;
            for index in 0..self.units.len() {
                let (unit, caster) = (&self.units[index], &self.units[cast.caster]);
                if !unit.is_alive() || !cast.touches(index, unit, caster) {
                    continue;
                }
                let amount = caster.stats.attack * rule.power * self.random.range(0.85, 1.15);
                if rule.reach == Reach::Caster {
                    self.units[index].health = (unit.health + amount).min(unit.stats.health);
                    self.float(NumberKind::Healing, amount, index, time);
                } else {
                    self.hurt(index, amount, cast.caster, time);
                }
            }
        }
        self.casts.retain(|cast| time < cast.ends() + AFTERGLOW);
        self.numbers.retain(|number| time < number.since + NUMBER_LIFE);
    }

    fn float(&mut self, kind: NumberKind, amount: f32, over: usize, time: f32) {
        let place = self.units[over].place + self.random.in_disc(0.8);
        self.numbers.push(Number { serial: self.serials, kind, value: amount as u32, place, since: time });
        self.serials += 1;
    }

    pub(super) fn hurt(&mut self, index: usize, amount: f32, attacker: usize, time: f32) {
        let by_champion = self.units[attacker].role.is_champion();
        let unit = &mut self.units[index];
        // Towers never fall, so that the match never ends.
        let least = if unit.role == Role::Tower { unit.stats.health * 0.1 } else { 0.0 };
        (unit.health, unit.hurt) = ((unit.health - amount).max(least), time);
        let (is_champion, team, slain) = (unit.role.is_champion(), unit.team, unit.health == 0.0);
        if slain {
            unit.winding = None;
            unit.begin(Act::Die, time);
            self.release(index, Spell::Death, Vec2::ZERO, index, time);
        }
        if amount >= 60.0 && by_champion && is_champion {
            self.float(if amount > 140.0 { NumberKind::Heavy } else { NumberKind::Damage }, amount, index, time);
        }
        if slain && is_champion {
            self.score[usize::from(team == Team::Blue)] += 1;
            self.last_kill = by_champion.then_some((attacker, index, time)).or(self.last_kill);
        }
        if slain && attacker == HERO {
            let bounty = if is_champion { 300 } else { 21 };
            self.gold += bounty;
            self.float(NumberKind::Gold, bounty as f32, index, time);
        }
    }
}
