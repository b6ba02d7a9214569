//! One champion, minion or tower.

use std::f32::consts::{PI, TAU};

use stagelight::glam::Vec2;

use super::STEP;
use crate::arena::land::layout::LANE;
use crate::arena::rules::{Role, Spell, Stats, Team};

/// Seconds that the fallen lie before they are gone.
pub(in crate::arena) const LINGER: f32 = 2.4;

/// In the order of a model's clips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::arena) enum Act {
    Idle,
    Walk,
    Attack,
    Cast,
    Die,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::arena) struct Action {
    pub act: Act,
    pub since: f32,
}

#[derive(Clone, Debug)]
pub(in crate::arena) struct Unit {
    pub role: Role,
    pub team: Team,
    pub stats: Stats,
    pub place: Vec2,
    /// Radians about Y from +Z. It is never wrapped, so that it can be blended.
    pub facing: f32,
    /// Its place and facing one step ago.
    pub(super) before: (Vec2, f32),
    pub health: f32,
    /// The share of a full store.
    pub mana: f32,
    pub action: Action,
    /// What it is blending out of.
    pub last_action: Action,
    pub entered: f32,
    pub hurt: f32,
    /// Its health before the latest run of blows, which drains to its health once they stop.
    pub trailing_health: f32,
    /// When each spell can next be cast. All but the hero use only the last.
    pub ready: [f32; 4],
    pub(super) attack_ready: f32,
    pub target: Option<usize>,
    /// What its attack or cast is about to release, and where.
    pub(super) winding: Option<(Spell, Vec2)>,
}

impl Unit {
    /// One that is not yet in play.
    pub(super) fn new(role: Role, team: Team) -> Self {
        let long_dead = Action { act: Act::Die, since: -100.0 };
        Self {
            role,
            team,
            stats: role.stats(),
            place: Vec2::ZERO,
            facing: 0.0,
            before: (Vec2::ZERO, 0.0),
            health: 0.0,
            mana: 1.0,
            action: long_dead,
            last_action: long_dead,
            entered: 0.0,
            hurt: -100.0,
            trailing_health: 0.0,
            ready: [0.0; 4],
            attack_ready: 0.0,
            target: None,
            winding: None,
        }
    }

    pub(super) fn enter(&mut self, place: Vec2, time: f32) {
        let (idle, ahead) = (Action { act: Act::Idle, since: time }, LANE * self.team.heading());
        let (facing, health) = (ahead.x.atan2(ahead.y), self.stats.health);
        let (before, fresh) = ((place, facing), Self::new(self.role, self.team));
        *self = Self {
            place,
            facing,
            before,
            health,
            action: idle,
            last_action: idle,
            entered: time,
            ready: self.ready,
            ..fresh
        };
    }

    pub fn is_alive(&self) -> bool {
        self.action.act != Act::Die
    }

    pub fn is_gone(&self, time: f32) -> bool {
        !self.is_alive() && time - self.action.since > LINGER
    }

    /// From its edge to another's.
    pub(super) fn gap(&self, other: &Self) -> f32 {
        self.place.distance(other.place) - self.stats.radius - other.stats.radius
    }

    /// How readily it gives way in a crowd.
    pub(super) fn lightness(&self) -> f32 {
        match self.role {
            Role::Tower => 0.0,
            Role::Champion(_) => 0.15,
            Role::Minion(_) => 1.0,
        }
    }

    pub(super) fn begin(&mut self, act: Act, time: f32) {
        if self.action.act != act || matches!(act, Act::Attack | Act::Cast) {
            self.last_action = std::mem::replace(&mut self.action, Action { act, since: time });
        }
    }

    pub(super) fn turn_to(&mut self, place: Vec2) {
        if let Some(toward) = (place - self.place).try_normalize() {
            self.facing += ((toward.x.atan2(toward.y) - self.facing + PI).rem_euclid(TAU) - PI) * 0.3;
        }
    }

    pub(super) fn walk_to(&mut self, place: Vec2, time: f32) {
        self.turn_to(place);
        self.place = self.place.move_towards(place, self.stats.speed * STEP);
        self.begin(Act::Walk, time);
    }

    /// What time alone does to it in a step.
    pub(super) fn recover(&mut self, time: f32) {
        self.before = (self.place, self.facing);
        if self.is_alive() && !matches!(self.role, Role::Minion(_)) {
            self.health = (self.health + self.stats.health * 0.004 * STEP).min(self.stats.health);
            self.mana = (self.mana + 0.05 * STEP).min(1.0);
        }
        let drain = if time - self.hurt > 0.4 { 0.5 } else { 0.06 };
        self.trailing_health = (self.trailing_health - self.stats.health * drain * STEP).max(self.health);
    }
}
