//! What the hero does when he is left alone. He strolls, rides out to the spring as the sun sets, and waits in the saloon
//! for the morning.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use stagelight::glam::{Vec2, Vec3Swizzles, vec2};

use super::saloon;
use crate::kit::{curve, ease, ramp};

/// Seconds that all of it takes, and in it the times at which each part starts and ends.
pub(super) const ROUND: f64 = 168.0;
const STROLL: [f32; 2] = [3.0, 19.0];
const TO_HORSE: [f32; 2] = [22.0, 26.0];
const RIDE: [f32; 2] = [26.5, 106.0];
const TO_SALOON: [f32; 2] = [106.5, 124.0];
const HOME: [f32; 2] = [144.0, 160.0];
/// Seconds, each with the hour then.
const HOURS: [[f32; 2]; 8] = [
    [24.0, 16.8],
    [52.0, 17.85],
    [68.0, 18.35],
    [86.0, 20.0],
    [124.0, 23.0],
    [144.0, 30.5],
    [160.0, 33.0],
    [168.0, 40.8],
];
pub(super) const HITCH: Vec2 = vec2(-5.8, 1.0);
/// The half axes of the ellipse that he strolls round, and about its length.
const STROLL_REACH: Vec2 = vec2(1.9, 3.2);
const STROLL_METRES: f32 = 16.3;

/// Where the hero is and what he does.
#[derive(Clone, Copy, Default)]
pub(super) struct Gait {
    pub place: Vec2,
    /// Radians from +Z.
    pub heading: f32,
    /// From 0 for standing to 1 for full pace.
    pub moving: f32,
    pub metres: f32,
    /// From 0 on foot to 1 in the saddle.
    pub mounted: f32,
    /// Radians that the camera is turned from looking along -Z.
    pub view: f32,
}

pub(super) fn bearing(toward: Vec2) -> f32 {
    toward.x.atan2(toward.y)
}

/// Turns by a share of the short way round.
pub(super) fn turned(from: f32, to: f32, share: f32) -> f32 {
    from + ((to - from + PI).rem_euclid(TAU) - PI) * share
}

/// A smooth line, with the metres along it of each point.
struct Path(Vec<(f32, Vec2)>);

impl Path {
    fn through(points: &[Vec2]) -> Self {
        let smooth = curve(&points.iter().map(|point| point.extend(0.0)).collect::<Vec<_>>(), 16);
        let measured = smooth.iter().scan((0.0, points[0]), |last, point| {
            *last = (last.0 + last.1.distance(point.xy()), point.xy());
            Some(*last)
        });
        Self(measured.collect())
    }

    fn length(&self) -> f32 {
        self.0[self.0.len() - 1].0
    }

    fn at(&self, metres: f32) -> Vec2 {
        let next = self.0.partition_point(|(along, _)| *along < metres).clamp(1, self.0.len() - 1);
        let ((start, from), (end, to)) = (self.0[next - 1], self.0[next]);
        from.lerp(to, ramp(start, end, metres))
    }

    /// It is gone along between two times, from and to a stand. The camera takes the line's way over `smoothing` metres.
    fn follow(&self, [start, end]: [f32; 2], second: f32, smoothing: f32) -> Gait {
        let share = ramp(start, end, second);
        let metres = (share - (share * TAU).sin() * 0.12) * self.length();
        let way = |reach: f32| bearing(self.at(metres + reach) - self.at(metres - reach));
        let moving = ease(start - 0.3, start + 0.5, second) * ease(end + 0.3, end - 0.5, second);
        Gait { place: self.at(metres), heading: way(0.6), moving, metres, mounted: 0.0, view: way(smoothing) + PI }
    }
}

static TRAIL: LazyLock<Path> = LazyLock::new(|| {
    let out =
        [[-14.0, 0.3], [-40.0, 4.0], [-85.0, 22.0], [-118.0, 48.0], [-150.0, 64.0], [-186.0, 60.0], [-198.0, 30.0]];
    let back = [[-172.0, 3.0], [-130.0, 8.0], [-80.0, 0.0], [-40.0, 2.0], [-14.0, 0.3]];
    Path::through(&[&[HITCH][..], &out.map(Vec2::from), &back.map(Vec2::from), &[HITCH]].concat())
});

/// To the horse, to the bar, and back to where he began.
static WALKS: LazyLock<[Path; 3]> = LazyLock::new(|| {
    let [street, door, inside, bar] =
        [[0.0, 5.0], [0.0, 0.6], [0.0, -2.0], [0.4, -5.0]].map(|point| saloon::in_town(point.into()));
    [
        Path::through(&[Vec2::ZERO, vec2(-2.6, 1.2), HITCH]),
        Path::through(&[HITCH, vec2(-2.4, 0.6), vec2(0.6, -3.6), street, door, inside, bar]),
        Path::through(&[bar, inside, door, street, vec2(0.4, -4.6), Vec2::ZERO]),
    ]
});

/// A point for each hoofprint of the ride.
pub(super) fn trail() -> impl Iterator<Item = Vec2> {
    (0..TRAIL.length() as u32).map(|metres| TRAIL.at(metres as f32))
}

pub(super) fn hour(time: f64) -> f32 {
    let second = time.rem_euclid(ROUND) as f32;
    let passed = HOURS.windows(2).map(|pair| (pair[1][1] - pair[0][1]) * ramp(pair[0][0], pair[1][0], second));
    (HOURS[0][1] + passed.sum::<f32>()) % 24.0
}

/// `aim` is his heading while he stands in the street.
pub(super) fn gait(time: f64, aim: f32) -> Gait {
    let second = time.rem_euclid(ROUND) as f32;
    // Each part takes over from where the last one ended.
    let onward = |last: Gait, next: Gait, start: f32, view_seconds: f32| Gait {
        heading: turned(last.heading, next.heading, ease(start - 0.5, start + 0.5, second)),
        view: turned(last.view, next.view, ease(start - 0.5, start + view_seconds, second)),
        ..if second < start - 0.3 { last } else { next }
    };
    let mut gait =
        onward(stroll(second, aim), Gait { view: 0.0, ..WALKS[0].follow(TO_HORSE, second, 1.0) }, TO_HORSE[0], 1.0);
    gait = onward(gait, TRAIL.follow(RIDE, second, 14.0), RIDE[0], 3.0);
    gait = onward(gait, WALKS[1].follow(TO_SALOON, second, 3.0), TO_SALOON[0], 3.0);
    gait = onward(gait, WALKS[2].follow(HOME, second, 3.0), HOME[0], 5.0);
    gait = onward(gait, Gait { heading: aim, ..Gait::default() }, HOME[1] + 1.0, 4.0);
    Gait { mounted: ease(RIDE[0] - 0.9, RIDE[0] - 0.2, second) * ease(RIDE[1] + 0.7, RIDE[1], second), ..gait }
}

fn stroll(second: f32, aim: f32) -> Gait {
    let share = ramp(STROLL[0], STROLL[1], second);
    // Even, but for setting off and stopping.
    let share = share - (share * TAU).sin() * 0.08;
    let (sin, cos) = (share * TAU).sin_cos();
    let moving = ease(STROLL[0] - 0.4, STROLL[0] + 0.4, second) * ease(STROLL[1] + 0.4, STROLL[1] - 0.4, second);
    let heading = turned(aim, bearing(vec2(-sin, -cos) * STROLL_REACH), moving);
    Gait {
        place: vec2(cos - 1.0, -sin) * STROLL_REACH,
        heading,
        moving,
        metres: share * STROLL_METRES,
        ..Gait::default()
    }
}
