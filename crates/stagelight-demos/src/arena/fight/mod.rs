//! The match, played in fixed steps so that a seed and a time always give the same state. It draws nothing.

mod spells;
mod tactics;
mod unit;

pub(super) use spells::{Cast, Number, NumberKind};
use stagelight::glam::Vec2;
pub(super) use tactics::Order;
pub(super) use unit::{Act, Action, LINGER, Unit};

use super::land::layout::{Layout, TOWERS, on_lane};
use super::rules::{ROSTER, Role, Spell, Team, WAVE};
use crate::kit::Random;

/// Seconds.
const STEP: f32 = 1.0 / 30.0;
/// Seconds of a match that have passed at time 0.
const LEAD: f64 = 2.0;
/// Seconds after which a match that nobody plays starts again. It bounds what a jump in time costs.
const MATCH: f64 = 600.0;
const WAVE_PERIOD: f32 = 9.0;
/// How many waves of a team can be alive at once.
const WAVES: usize = 3;
pub(super) const RESPAWN: f32 = 5.0;
/// The player's index among the units.
pub(super) const HERO: usize = 0;

pub(super) struct Fight {
    pub layout: Layout,
    seed: u64,
    random: Random,
    steps: u32,
    /// The demo's time at which the match began.
    pub began: f64,
    /// Seconds into the match at which it is shown: within the last step.
    pub now: f32,
    /// Champions in the roster's order, then towers, then minions. A unit keeps its index and role.
    pub units: Vec<Unit>,
    pub casts: Vec<Cast>,
    pub numbers: Vec<Number>,
    /// How many casts and numbers the match has had.
    serials: u32,
    /// How often the match has begun.
    pub restarts: u32,
    /// Champions slain by each team.
    pub score: [u32; 2],
    /// The latest champion to slay another, its victim, and when.
    pub last_kill: Option<(usize, usize, f32)>,
    pub gold: u32,
    /// What the player last asked for. With `None` the hero plays by itself.
    pub order: Option<Order>,
}

impl Fight {
    pub fn new(layout: Layout, seed: u64) -> Self {
        let mut fight = Self {
            layout,
            seed,
            random: Random::new(seed),
            steps: 0,
            began: -LEAD,
            now: 0.0,
            units: Vec::new(),
            casts: Vec::with_capacity(256),
            numbers: Vec::with_capacity(256),
            serials: 0,
            restarts: 0,
            score: [0; 2],
            last_kill: None,
            gold: 0,
            order: None,
        };
        fight.restart();
        fight
    }

    /// Sets the stage: a match is joined with both teams already at blows.
    fn restart(&mut self) {
        (self.random, self.steps, self.serials) = (Random::new(self.seed), 0, 0);
        self.restarts = self.restarts.wrapping_add(1);
        (self.order, self.last_kill, self.gold) = (None, None, 1240);
        self.score = [11, 9].map(|kills| kills + self.random.below(5) as u32);
        self.casts.clear();
        self.numbers.clear();
        self.units.clear();
        for (index, champion) in ROSTER.iter().enumerate() {
            let mut unit = Unit::new(Role::Champion(index), Team::BOTH[index * 2 / ROSTER.len()]);
            unit.enter(on_lane(champion.post.x, champion.post.y) + self.random.in_disc(0.25), -RESPAWN);
            unit.health *= self.random.range(0.6, 1.0);
            (unit.mana, unit.attack_ready) = (self.random.range(0.6, 1.0), self.random.range(0.0, 1.0));
            unit.ready = if index == HERO { [0.5, 4.5, 1.5, champion.opening] } else { [champion.opening; 4] };
            self.units.push(unit);
        }
        for team in Team::BOTH {
            for along in TOWERS {
                let mut tower = Unit::new(Role::Tower, team);
                tower.enter(on_lane(-along * team.heading(), -2.6 * team.heading()), -RESPAWN);
                tower.health *= self.random.range(0.6, 0.95);
                self.units.push(tower);
            }
        }
        for team in Team::BOTH {
            self.units
                .extend(WAVE.iter().cycle().take(WAVE.len() * WAVES).map(|&kind| Unit::new(Role::Minion(kind), team)));
            self.send_wave(team, 2.6, -RESPAWN);
            self.send_wave(team, 19.0, -RESPAWN);
        }
    }

    /// Sends out those of a wave that have a free place, with its head this far from the middle.
    fn send_wave(&mut self, team: Team, distance: f32, time: f32) {
        for (rank, kind) in WAVE.into_iter().enumerate() {
            let free = |unit: &&mut Unit| unit.role == Role::Minion(kind) && unit.team == team && unit.is_gone(time);
            if let Some(unit) = self.units.iter_mut().find(free) {
                let (back, across) =
                    [(0.0, 0.0), (0.3, -1.6), (0.3, 1.6), (2.0, 0.2), (3.6, -1.2), (3.9, 0.3), (3.6, 1.8)][rank];
                unit.enter(on_lane(-(distance + back) * team.heading(), (across + 0.8) * team.heading()), time);
                unit.attack_ready = time.max(0.0) + self.random.range(0.0, 1.2);
            }
        }
    }

    /// Plays on to the demo's time, from the start of its match if that time has passed.
    pub fn seek(&mut self, time: f64) {
        let played = time - self.began;
        let is_ahead = played >= f64::from(self.now) && played < f64::from(self.now) + MATCH;
        // A player's match goes on for as long as seconds in an f32 keep their milliseconds.
        if !is_ahead || played >= if self.order.is_some() { 8000.0 } else { MATCH } {
            self.began = time - (time + LEAD).rem_euclid(MATCH);
            self.restart();
        }
        self.now = (time - self.began).clamp(0.0, 8000.0) as f32;
        while self.time() <= self.now {
            self.step();
        }
        // Rounding must not make a repeated time look like an earlier one.
        self.now = self.now.next_down().max(0.0);
    }

    /// Seconds into the match at which the next step starts.
    fn time(&self) -> f32 {
        self.steps as f32 * STEP
    }

    /// Where a unit is shown, and the angle that it faces: between its last two steps.
    pub fn shown(&self, unit: &Unit) -> (Vec2, f32) {
        let back = (self.time() - self.now) / STEP;
        (unit.place.lerp(unit.before.0, back), unit.facing + (unit.before.1 - unit.facing) * back)
    }

    fn step(&mut self) {
        let time = self.time();
        if self.steps % (WAVE_PERIOD / STEP).round() as u32 == 60 {
            for team in Team::BOTH {
                self.send_wave(team, 25.0, time);
            }
        }
        for index in 0..self.units.len() {
            let unit = &mut self.units[index];
            unit.recover(time);
            if unit.is_alive() {
                self.act(index, time);
            } else if let Role::Champion(champion) = unit.role
                && time - unit.action.since > RESPAWN
            {
                unit.enter(
                    on_lane(-10.0 * unit.team.heading(), ROSTER[champion].post.y * 0.4 + unit.team.heading()),
                    time,
                );
                self.release(index, Spell::Arrival, Vec2::ZERO, index, time);
            }
        }
        self.jostle();
        self.resolve_casts(time);
        self.gold += u32::from(self.steps.is_multiple_of(15));
        self.steps += 1;
    }

    /// Pushes units out of each other and off the high ground.
    fn jostle(&mut self) {
        for index in 0..self.units.len() {
            let (earlier, [unit, ..]) = self.units.split_at_mut(index) else { continue };
            if !unit.is_alive() {
                continue;
            }
            for other in earlier.iter_mut().filter(|other| other.is_alive()) {
                let (offset, room) = (unit.place - other.place, unit.stats.radius + other.stats.radius);
                if offset.length_squared() < room * room {
                    let push = offset.normalize_or(Vec2::X) * (room - offset.length()) * 0.5;
                    let [own, others] = [&*unit, &*other].map(Unit::lightness);
                    unit.place += push * own / (own + others + 1e-6);
                    other.place -= push * others / (own + others + 1e-6);
                }
            }
        }
        for unit in self.units.iter_mut().filter(|unit| unit.place != unit.before.0) {
            let depth = self.layout.jungle(unit.place) + 0.9;
            if depth > 0.0 {
                let slope = |step: Vec2| self.layout.jungle(unit.place + step * 0.2) + 0.9 - depth;
                unit.place -= Vec2::new(slope(Vec2::X), slope(Vec2::Y)).normalize_or_zero() * depth.min(0.3);
            }
        }
    }
}

#[cfg(test)]
mod tests;
