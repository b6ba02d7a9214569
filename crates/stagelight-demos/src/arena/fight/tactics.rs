//! What each unit chooses to do.

use stagelight::glam::Vec2;

use super::{Act, Fight, HERO, LEAD, Unit};
use crate::arena::land::layout::{LANE, on_lane};
use crate::arena::rules::{ABILITIES, CAST_RANGE, MANA_COST, OPENING, ROSTER, Reach, Role};

/// Seconds into an attack or cast at which its clip lands the blow.
const RELEASE: f32 = 0.42;
/// Seconds that an attack or cast takes.
const SWING: f32 = 0.95;
/// Champions that play by themselves chase nobody further than this from the middle.
const LEASH: f32 = 11.5;

/// What the player asks of the hero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::arena) enum Order {
    /// Stand, and hit whatever comes near.
    Hold,
    Move(Vec2),
    Attack(usize),
}

impl Fight {
    /// Has the hero cast an ability at a place, if it is ready.
    pub fn cast_ability(&mut self, slot: usize, aim: Vec2) {
        self.order.get_or_insert(Order::Hold);
        let (hero, time) = (&self.units[HERO], self.time());
        if hero.is_alive() && hero.action.act != Act::Cast && hero.can_cast(slot, time) {
            self.wind_up(HERO, slot, aim, self.now);
        }
    }

    /// Has the hero fall.
    pub fn surrender(&mut self) {
        self.order = Some(Order::Hold);
        if self.units[HERO].is_alive() {
            self.hurt(HERO, self.units[HERO].health, ROSTER.len() / 2, self.now);
        }
    }

    fn wind_up(&mut self, index: usize, slot: usize, aim: Vec2, time: f32) {
        let unit = &mut self.units[index];
        let spell = if index == HERO { ABILITIES[slot] } else { ROSTER[index].spell };
        (unit.ready[slot], unit.mana) = (time + spell.rule().cooldown, unit.mana - MANA_COST);
        unit.winding = Some((spell, unit.place + (aim - unit.place).clamp_length_max(CAST_RANGE)));
        unit.begin(Act::Cast, time);
    }

    pub(super) fn act(&mut self, index: usize, time: f32) {
        let order = self.order.filter(|_| index == HERO);
        let unit = &mut self.units[index];
        let swung = time - unit.action.since;
        if let Some((spell, aim)) = unit.winding {
            unit.turn_to(aim);
            if swung >= RELEASE {
                unit.winding = None;
                let target = unit.target.unwrap_or(index);
                self.release(index, spell, aim, target, time);
            }
            return;
        }
        if matches!(unit.action.act, Act::Attack | Act::Cast) && swung < SWING && !matches!(order, Some(Order::Move(_)))
        {
            return;
        }
        let target = match order {
            Some(Order::Attack(target)) if self.units[target].is_alive() => Some(target),
            Some(Order::Move(goal)) if self.units[index].place.distance(goal) > 0.25 => {
                return self.units[index].walk_to(goal, time);
            }
            Some(_) => {
                self.order = Some(Order::Hold);
                self.choose_target(index).filter(|&target| self.units[index].can_hit(&self.units[target]))
            }
            None => self.choose_target(index),
        };
        self.units[index].target = target;
        if order.is_none() && self.try_spell(index, time) {
            return;
        }
        let goal = match target.map(|target| &self.units[target]) {
            Some(target) if self.units[index].can_hit(target) => return self.attack(index, target.place, time),
            Some(target) => Some(target.place),
            None if order.is_some() => None,
            None => self.units[index].post(),
        };
        match goal {
            Some(goal) => self.units[index].walk_to(goal, time),
            None => self.units[index].begin(Act::Idle, time),
        }
    }

    fn attack(&mut self, index: usize, aim: Vec2, time: f32) {
        let unit = &mut self.units[index];
        unit.turn_to(aim);
        if time < unit.attack_ready {
            return unit.begin(Act::Idle, time);
        }
        (unit.attack_ready, unit.winding) = (time + unit.stats.period, Some((unit.stats.weapon, aim)));
        unit.begin(Act::Attack, time);
    }

    fn enemies(&self, index: usize) -> impl Iterator<Item = (usize, &Unit)> {
        let team = self.units[index].team;
        self.units.iter().enumerate().filter(move |(_, other)| other.team != team && other.is_alive())
    }

    /// The nearest enemy in sight, with a liking for the last one and for its own kind.
    fn choose_target(&self, index: usize) -> Option<usize> {
        let unit = &self.units[index];
        let sight = match unit.role {
            Role::Tower => unit.stats.range,
            Role::Minion(_) => 6.0,
            Role::Champion(_) => 9.0,
        };
        let is_fair = |other: &Unit| !unit.role.is_champion() || other.place.length() < LEASH || unit.can_hit(other);
        let cost = |&(at, other): &(usize, &Unit)| {
            let liking = f32::from(other.role.is_champion() == unit.role.is_champion()) * 2.5;
            unit.gap(other) - liking - f32::from(unit.target == Some(at)) * 0.8
        };
        let seen = self.enemies(index).filter(|(_, other)| unit.gap(other) <= sight && is_fair(other));
        seen.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|(at, _)| at)
    }

    /// Casts a spell that is ready, if it would do some good.
    fn try_spell(&mut self, index: usize, time: f32) -> bool {
        let unit = &self.units[index];
        let slots = match unit.role {
            Role::Champion(HERO) => 0..4,
            Role::Champion(_) => 3..4,
            _ => return false,
        };
        let aim = |slot: usize| {
            let spell = if index == HERO { ABILITIES[slot] } else { ROSTER[index].spell };
            if let Some((_, aim)) = OPENING.iter().find(|(first, _)| *first == spell && f64::from(time) < LEAD) {
                return Some(on_lane(aim.x, aim.y));
            }
            let within = |range: f32| {
                self.enemies(index)
                    .map(|(_, other)| other)
                    .filter(move |other| unit.place.distance(other.place) < range)
            };
            // Away from the spells already on the ground, so that each can be read.
            let worth = |other: &&Unit| {
                let areas = self.casts.iter().filter(|cast| matches!(cast.spell.rule().reach, Reach::Area(_)));
                let wound = self
                    .units
                    .iter()
                    .filter(|caster| caster.action.act == Act::Cast)
                    .filter_map(|caster| caster.winding);
                let taken = areas.map(|cast| cast.to).chain(wound.map(|(_, aim)| aim));
                taken.fold(6.0, |room: f32, aim| room.min(aim.distance(other.place)))
                    + f32::from(other.role.is_champion())
            };
            match spell.rule().reach {
                Reach::Caster => (unit.health < unit.stats.health * 0.7).then_some(unit.place),
                Reach::Around(radius) => within(radius).next().map(|other| other.place),
                _ => within(CAST_RANGE).max_by(|a, b| worth(a).total_cmp(&worth(b))).map(|other| other.place),
            }
        };
        // The hero holds its lesser spells for a while, as a player would.
        let is_due = |&slot: &usize| unit.can_cast(slot, if slot < 3 { time - 3.0 } else { time });
        let choice = slots.rev().filter(is_due).find_map(|slot| Some((slot, aim(slot)?)));
        choice.map(|(slot, aim)| self.wind_up(index, slot, aim, time)).is_some()
    }
}

impl Unit {
    pub fn can_cast(&self, slot: usize, time: f32) -> bool {
        time >= self.ready[slot] && self.mana >= MANA_COST
    }

    /// One that stands keeps its target a little further off, so that it does not start and stop.
    fn can_hit(&self, other: &Self) -> bool {
        self.gap(other) <= self.stats.range + if self.action.act == Act::Walk { 0.0 } else { 0.4 }
    }

    /// Where it goes when it has nobody to fight.
    fn post(&self) -> Option<Vec2> {
        match self.role {
            Role::Tower => None,
            Role::Champion(index) => {
                let post = on_lane(ROSTER[index].post.x, ROSTER[index].post.y);
                (self.place.distance(post) > if self.action.act == Act::Walk { 0.6 } else { 2.0 }).then_some(post)
            }
            Role::Minion(_) => {
                let across = self.place.dot(LANE.perp());
                Some(on_lane(self.place.dot(LANE) + 4.0 * self.team.heading(), across.clamp(-2.5, 2.5)))
            }
        }
    }
}
