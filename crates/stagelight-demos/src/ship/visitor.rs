//! Where the camera is: on its own tour of the deck, or walked by the user.

use std::f32::consts::{PI, TAU};

use stagelight::glam::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles, Vec4, vec3};
use stagelight::{Aabb, Transform};

use super::plan::{Purpose, Space};
use crate::{Button, Input, Key};

const EYE_HEIGHT: f32 = 1.62;
const BODY_RADIUS: f32 = 0.28;
/// Metres and radians a second, on the tour.
const STROLL: f32 = 1.35;
const GLANCE: f32 = 0.6;
/// Seconds over which the tour's corners are rounded.
const ROUNDING: f32 = 1.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Visitor {
    /// On the floor.
    pub position: Vec3,
    /// Radians to the left of -Z, and up.
    pub yaw: f32,
    pub pitch: f32,
}

impl Visitor {
    pub fn eye(&self) -> Transform {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        Transform::from_translation(self.position + Vec3::Y * EYE_HEIGHT).with_rotation(rotation)
    }

    /// The way to walk, in its own frame, and the radians to turn left and up.
    pub fn wishes(input: &Input, seconds: f32) -> (Vec3, Vec2) {
        let ahead = input.axis(Key::Char('s'), Key::Char('w')) + input.axis(Key::Down, Key::Up);
        let keys = Vec2::new(input.axis(Key::Right, Key::Left), input.axis(Key::Char('q'), Key::Char('e')));
        let drags = input.button_held(Button::Left) || input.button_held(Button::Right);
        let turn = keys * 1.9 * seconds - if drags { input.motion * 0.004 } else { Vec2::ZERO };
        let speed = if input.held(Key::Shift) { 4.4 } else { 2.4 };
        (vec3(input.axis(Key::Char('a'), Key::Char('d')), 0.0, -ahead).normalize_or_zero() * speed * seconds, turn)
    }

    /// Turns, and then slides along whatever is in the way.
    pub fn walk(&mut self, (step, turn): (Vec3, Vec2), solids: &[Aabb]) {
        (self.yaw, self.pitch) = (self.yaw + turn.x, (self.pitch + turn.y).clamp(-1.4, 1.4));
        // Short strides never reach the middle of an obstacle, from where either way out would do.
        let strides = (step.length() / (BODY_RADIUS / 3.0)).ceil();
        for _ in 0..strides as usize {
            let mut feet = (self.position + Quat::from_rotation_y(self.yaw) * step / strides).xz();
            for solid in solids {
                let away = feet - feet.clamp(solid.min.xz(), solid.max.xz());
                if away.length_squared() < BODY_RADIUS * BODY_RADIUS {
                    feet += away.normalize_or_zero() * BODY_RADIUS - away;
                }
            }
            self.position = vec3(feet.x, 0.0, feet.y);
        }
    }
}

/// A round trip that looks into one room of each kind.
pub(super) struct Tour {
    /// Seconds, position and yaw. The last is the first again, perhaps some whole turns on.
    stops: Vec<(f32, Vec3, f32)>,
}

impl Tour {
    /// It starts on the spine at `start`, heading for the bridge.
    pub fn new(deck: &[Space], start: Vec3) -> Self {
        let mut tour = Self { stops: vec![(0.0, start, 0.0)] };
        let (ahead, behind): (Vec<&Space>, Vec<&Space>) =
            deck.iter().filter(|space| space.is_room()).partition(|room| room.centre.z < start.z - 2.0);
        let mut seen: Vec<Purpose> = Vec::new();
        let along = |mut rooms: Vec<&Space>, way: f32| {
            rooms.sort_by(|a, b| (a.centre.z * way).total_cmp(&(b.centre.z * way)));
            rooms.into_iter().copied().collect::<Vec<_>>()
        };
        for room in along(ahead, -1.0).into_iter().chain(along(behind, 1.0)) {
            if !seen.contains(&room.purpose) {
                seen.push(room.purpose);
                tour.visit(&room);
            }
        }
        tour.walk_to(start);
        tour.face(0.0);
        tour
    }

    pub fn last(&self) -> (f32, Vec3, f32) {
        self.stops[self.stops.len() - 1]
    }

    fn turn(&mut self, radians: f32, speed: f32) {
        let (time, position, yaw) = self.last();
        self.stops.push((time + radians.abs() / speed, position, yaw + radians));
    }

    fn face(&mut self, yaw: f32) {
        self.turn((yaw - self.last().2 + PI).rem_euclid(TAU) - PI, 2.0 * GLANCE);
    }

    fn walk_to(&mut self, goal: Vec3) {
        let way = goal - self.last().1;
        if way.length() > 0.01 {
            self.face((-way.x).atan2(-way.z));
            let (time, _, yaw) = self.last();
            self.stops.push((time + way.length() / STROLL, goal, yaw));
        }
    }

    fn visit(&mut self, room: &Space) {
        self.walk_to(room.inside(-2.0));
        self.walk_to(room.inside(2.2));
        self.turn(0.7, GLANCE * 0.6);
        self.turn(-1.9, GLANCE * 0.6);
        self.walk_to(room.inside(-2.0));
    }

    pub fn at(&self, time: f64) -> Visitor {
        const SAMPLES: usize = 24;
        let (duration, _, turns) = self.last();
        let now = time.rem_euclid(duration.into()) as f32;
        let sample = |index: usize| {
            let time = now + ((index as f32 + 0.5) / SAMPLES as f32 - 0.5) * ROUNDING;
            let (laps, time) = (time.div_euclid(duration), time.rem_euclid(duration));
            let next = self.stops.partition_point(|(at, ..)| *at <= time).clamp(1, self.stops.len() - 1);
            let ((from, here, yaw), (to, there, next_yaw)) = (self.stops[next - 1], self.stops[next]);
            let share = (time - from) / (to - from).max(1e-6);
            here.lerp(there, share).extend(yaw + (next_yaw - yaw) * share + laps * turns)
        };
        let mean = (0..SAMPLES).map(sample).sum::<Vec4>() / SAMPLES as f32;
        let sway = (now / duration * TAU * (duration / 9.0).round() + 1.0).sin();
        Visitor { position: mean.truncate(), yaw: mean.w + 0.13 * sway, pitch: -0.04 }
    }
}
