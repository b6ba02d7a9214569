//! The hero under the player's keys, on foot or on his horse.

use std::f32::consts::PI;

use stagelight::features::terrain::Terrain;
use stagelight::glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use stagelight::{Error, Ray, Renderer};

use super::journey::{Gait, bearing, turned};
use super::set::SOLID;
use crate::{Input, Key};

/// Metres a second, on foot and riding.
const PACES: [f32; 2] = [2.4, 9.0];
/// The highest that he steps up, in metres.
const STEP: f32 = 0.5;
/// Metres from the town's middle that he may go.
const FARTHEST: f32 = 700.0;

/// The y of the ground or the boards at a point.
pub(super) fn floor(renderer: &Renderer, place: Vec2) -> Result<f32, Error> {
    let ground = renderer.feature::<Terrain>()?.height(place).unwrap_or_default();
    let boards = renderer.scene().raycast(Ray::new(place.extend(ground + STEP).xzy(), Vec3::NEG_Y), SOLID);
    Ok(boards.map_or(ground, |hit| hit.point.y.max(ground)))
}

pub(super) struct Player {
    gait: Gait,
    rides: bool,
    stepped_at: f64,
}

/// With y toward the camera.
fn steered(input: &Input) -> Vec2 {
    let axis = |keys: [char; 2], arrows: [Key; 2]| {
        input.axis(Key::Char(keys[0]), Key::Char(keys[1])) + input.axis(arrows[0], arrows[1])
    };
    let steered = vec2(axis(['a', 'd'], [Key::Left, Key::Right]), axis(['w', 's'], [Key::Up, Key::Down]));
    // The same keys fly a free camera.
    if input.free_camera.is_some() { Vec2::ZERO } else { steered.normalize_or_zero() }
}

impl Player {
    /// `None` until a key is pressed.
    pub fn taking_over(gait: Gait, time: f64, input: &Input) -> Option<Self> {
        let acts = steered(input) != Vec2::ZERO || input.pressed(Key::Space) || input.pressed(Key::Char('r'));
        acts.then_some(Self { gait, rides: gait.mounted > 0.5, stepped_at: time })
    }

    pub fn place(&self) -> Vec2 {
        self.gait.place
    }

    /// `aim` is the way to the nearest enemy.
    pub fn step(&mut self, renderer: &Renderer, time: f64, input: &Input, aim: Vec2) -> Result<Gait, Error> {
        self.rides ^= input.pressed(Key::Char('r'));
        let seconds = (time - std::mem::replace(&mut self.stepped_at, time)).clamp(0.0, 0.1) as f32;
        let (gait, quickly) = (&mut self.gait, 1.0 - (-seconds * 10.0).exp());
        let way = Vec2::from_angle(-gait.view).rotate(steered(input));
        let (moves, pace) = (way != Vec2::ZERO, PACES[usize::from(self.rides)]);
        if moves || !self.rides {
            gait.heading = turned(gait.heading, bearing(if moves { way } else { aim }), quickly);
        }
        // Out of the street, the camera comes round behind him.
        if moves && (self.rides || !(-5.0..3.0).contains(&gait.place.x)) {
            gait.view = turned(gait.view, gait.heading + PI, seconds * 0.8 * (1.0 - steered(input).y).min(1.0));
        }
        gait.moving += (f32::from(moves) - gait.moving) * quickly;
        gait.mounted += (f32::from(self.rides) - gait.mounted) * quickly;
        gait.metres += pace * seconds * gait.moving;
        let knees = gait.place.extend(floor(renderer, gait.place)? + STEP).xzy();
        let wall = renderer.scene().raycast(Ray::new(knees, way.extend(0.0).xzy()), SOLID).filter(|_| moves);
        if wall.is_none_or(|hit| hit.distance > 0.4 + pace * seconds) {
            gait.place = (gait.place + way * pace * seconds).clamp_length_max(FARTHEST);
        }
        Ok(*gait)
    }
}
