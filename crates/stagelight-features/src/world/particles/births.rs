//! When an emitter's particles are born, and with what. Both are functions of the seed and of a particle's number,
//! and so do not depend on the frames that were drawn on the way.

use std::f32::consts::TAU;
use std::ops::Range;

use fastrand::Rng;
use glam::{Quat, Vec3};

use super::store::{Budget, Record, Store, Stream, half};
use super::{Emitter, Facing, Shape};

/// Where an effect is.
#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

/// An effect's way from the last frame to this one. Times are the scene's.
pub(super) struct Passage {
    pub times: [f64; 2],
    /// Without its flight.
    pub poses: [Pose; 2],
    pub flight: Vec3,
    /// When it starts and ends.
    pub span: Range<f64>,
}

impl Passage {
    pub fn pose(&self, time: f64) -> Pose {
        let [from, to] = self.poses;
        let share = ((time - self.times[0]) / (self.times[1] - self.times[0]).max(1e-9)).clamp(0.0, 1.0) as f32;
        let flown = (time.min(self.span.end) - self.span.start).max(0.0) as f32;
        Pose {
            position: from.position.lerp(to.position, share) + self.flight * flown,
            rotation: if from.rotation == to.rotation { to.rotation } else { from.rotation.lerp(to.rotation, share) },
        }
    }

    pub fn velocity(&self) -> Vec3 {
        let seconds = (self.times[1] - self.times[0]) as f32;
        let moved = self.poses[1].position - self.poses[0].position;
        self.flight + if seconds > 0.0 { moved / seconds } else { Vec3::ZERO }
    }
}

/// A generator for one particle of one source.
pub(super) fn dice(seed: u64, source: u64, number: u64) -> Rng {
    let mix = |value: u64| Rng::with_seed(value).u64(..);
    Rng::with_seed(mix(mix(seed) ^ source) ^ mix(number))
}

pub(super) fn quads_each(emitter: &Emitter) -> usize {
    if let Facing::Trail { segments, .. } = emitter.facing { segments as usize } else { 1 }
}

/// The seconds after its delay by which an emitter has given birth to its last particle.
pub(super) fn last_birth(emitter: &Emitter) -> f64 {
    let goes_on = emitter.rate > 0.0 || emitter.per_metre > 0.0 || emitter.bursts.iter().any(|b| b.every.is_some());
    let last_burst = emitter.bursts.iter().map(|burst| burst.time).fold(0.0, f32::max);
    f64::from(emitter.duration.unwrap_or(f32::INFINITY).min(if goes_on { f32::INFINITY } else { last_burst }))
}

/// The births of one emitter in one frame.
pub(super) struct Births<'a> {
    pub emitter: &'a Emitter,
    pub index: usize,
    pub seed: u64,
    pub slot: u16,
    pub scale: f32,
    pub passage: &'a Passage,
    /// The scene's time at which the emitter starts.
    pub start: f64,
    pub store: &'a mut Store,
    pub stream: &'a mut Stream,
    pub budget: &'a mut Budget,
}

impl Births<'_> {
    /// Adds what was born after the time `since`, and still lives. `metres` is how far the effect had gone by then.
    pub fn emit(&mut self, since: f64, metres: f64) {
        let (emitter, now) = (self.emitter, self.passage.times[1]);
        let end = (self.start + emitter.duration.map_or(f64::INFINITY, f64::from)).min(self.passage.span.end);
        let window = since.max(now - f64::from(emitter.life.most())) - self.start..now.min(end) - self.start;
        if window.end < 0.0 || window.end <= window.start {
            return;
        }
        let older = self.stream.live.len();
        // Event n of a series comes at (n - first) / rate, and this gives those in the window.
        let within = |first: f64, rate: f64| {
            let passed = |time: f64| ((time * rate + first).floor() + 1.0).max(0.0) as u64;
            passed(window.start)..passed(window.end)
        };
        if emitter.rate > 0.0 {
            let rate = f64::from(emitter.rate);
            // The end is left out, so that 10 a second for a second makes 10.
            let (numbers, all) = (within(0.0, rate), ((end - self.start) * rate - 1e-4).ceil() as u64);
            self.series(0, numbers.start..numbers.end.min(all), |number| number as f64 / rate);
        }
        let rate = f64::from(emitter.per_metre * self.passage.velocity().length());
        if rate > 0.0 {
            let first = metres * f64::from(emitter.per_metre) - (self.passage.times[0] - self.start) * rate;
            let mut numbers = within(first, rate);
            numbers.start = numbers.start.max(first.ceil() as u64);
            self.series(1, numbers, |number| (number as f64 - first) / rate);
        }
        for (source, burst) in (2..).zip(&emitter.bursts).filter(|(_, burst)| burst.count > 0) {
            let (time, every) = (f64::from(burst.time), f64::from(burst.every.unwrap_or(0.0)));
            let repeats = match burst.every {
                Some(_) => within(-time / every, every.recip()),
                None => 0..u64::from(window.start < time && time <= window.end),
            };
            let count = u64::from(burst.count);
            let numbers = repeats.start.saturating_mul(count)..repeats.end.saturating_mul(count);
            self.series(source, numbers, |number| time + (number / count) as f64 * every);
        }
        if emitter.facing == Facing::Ribbon {
            let birth = |record: u32| self.store.records[record as usize].birth;
            self.stream.live[older..].sort_unstable_by(|a, b| birth(a.record).total_cmp(&birth(b.record)));
        }
    }

    /// Gives birth to these numbers of a source. If they cannot all fit, it takes an even share of them.
    fn series(&mut self, source: u64, numbers: Range<u64>, time_of: impl Fn(u64) -> f64) {
        let (asked, quads) = (numbers.end.saturating_sub(numbers.start), quads_each(self.emitter));
        let (now, life) = (self.passage.times[1], self.emitter.life);
        // Of those born in the longest life, at least half are alive.
        let most = (self.budget.quads / quads * if life.0 == life.1 { 1 } else { 2 }).min(self.budget.attempts);
        let taken = asked.min(most as u64);
        self.budget.attempts -= taken as usize;
        self.budget.exceeded |= taken < asked;
        for step in 0..taken {
            let skipped = if taken < asked { ((step as f64 + 0.5) * asked as f64 / taken as f64) as u64 } else { step };
            let number = numbers.start + skipped;
            let mut dice = dice(self.seed, (self.index as u64) << 16 | source, number);
            let (time, life) = ((self.start + time_of(number)).min(now), life.at(dice.f32()));
            if self.store.clock(time) + life <= self.store.clock(now) {
                continue;
            }
            if self.budget.quads < quads {
                self.budget.exceeded = true;
                return;
            }
            self.budget.quads -= quads;
            let record = self.record(time, life, &mut dice);
            self.store.push(self.stream, record);
        }
    }

    fn record(&self, time: f64, life: f32, dice: &mut Rng) -> Record {
        let emitter = self.emitter;
        let (point, away) = point_in(emitter.shape, dice);
        let along = in_cone(emitter.direction.normalize_or(Vec3::Y), emitter.spread.to_radians(), dice);
        let velocity = along * emitter.speed.at(dice.f32()) + away * emitter.outward.at(dice.f32());
        let (pose, inherited) = match emitter.follow || self.scale == 0.0 {
            true => (Pose::default(), Vec3::ZERO),
            false => (self.passage.pose(time), self.passage.velocity() * (emitter.inherit / self.scale)),
        };
        let color = emitter.color.lerp(emitter.color2.unwrap_or(emitter.color), dice.f32());
        Record {
            centre: pose.position,
            birth: self.store.clock(time),
            velocity: pose.rotation * velocity + inherited,
            life,
            offset: pose.rotation * (point + emitter.offset),
            size: half(emitter.size.at(dice.f32())),
            seed: dice.u16(..),
            color: (color.truncate() * emitter.intensity).extend(color.w).to_array().map(half),
            turn: [emitter.angle.at(dice.f32()) % 360.0, emitter.spin.at(dice.f32())].map(f32::to_radians).map(half),
            slot: self.slot,
            emitter: self.index as u16,
        }
    }
}

/// A direction, uniform over the cap within `angle` radians of `axis`.
fn in_cone(axis: Vec3, angle: f32, dice: &mut Rng) -> Vec3 {
    let (height, (sin, cos)) = (1.0 - dice.f32() * (1.0 - angle.cos()), (dice.f32() * TAU).sin_cos());
    let (across, up) = axis.any_orthonormal_pair();
    axis * height + (across * cos + up * sin) * (1.0 - height * height).max(0.0).sqrt()
}

/// A point, uniform over the shape, and the direction to it from the centre.
fn point_in(shape: Shape, dice: &mut Rng) -> (Vec3, Vec3) {
    let away = in_cone(Vec3::Y, if matches!(shape, Shape::Disc(_) | Shape::Ring(_)) { 1.0 } else { TAU / 2.0 }, dice);
    let level = || away.with_y(0.0).normalize_or(Vec3::X);
    match shape {
        Shape::Sphere(radius) => (away * radius * dice.f32().cbrt(), away),
        Shape::Shell(radius) => (away * radius, away),
        Shape::Disc(radius) => (level() * radius * dice.f32().sqrt(), level()),
        Shape::Ring(radius) => (level() * radius, level()),
        Shape::Box(sides) => {
            let point = (Vec3::new(dice.f32(), dice.f32(), dice.f32()) - 0.5) * sides;
            (point, point.normalize_or(away))
        }
        _ => (Vec3::ZERO, away),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_filled_evenly() {
        // The mean of r squared is 3/5 in a ball, 1/2 in a disc, and the sum of side squared / 12 in a box.
        let sides = Vec3::new(1.0, 2.0, 0.0);
        let shapes = [Shape::Point, Shape::Sphere(2.0), Shape::Shell(2.0), Shape::Disc(2.0), Shape::Ring(2.0)];
        for (shape, expected) in shapes.into_iter().chain([Shape::Box(sides)]).zip([0.0, 2.4, 4.0, 2.0, 4.0, 0.4167]) {
            let points: Vec<Vec3> = (0..20_000).map(|number| point_in(shape, &mut dice(1, 0, number)).0).collect();
            let squares = points.iter().map(|point| point.length_squared()).sum::<f32>() / 20_000.0;
            assert!((squares - expected).abs() < 0.03, "{shape:?}: {squares}");
            assert!(points.iter().sum::<Vec3>().length() / 20_000.0 < 0.04, "{shape:?} is lopsided");
        }
    }

    #[test]
    fn a_cone_reaches_its_spread_and_no_further() {
        let heights = (0..2000).map(|number| in_cone(Vec3::X, 60f32.to_radians(), &mut dice(1, 0, number)).x);
        assert!((0.4999..0.505).contains(&heights.fold(1.0, f32::min)));
    }
}
