//! One playing of an effect.

use glam::{DVec3, Quat, Vec3, Vec4};
use stagelight_scene::Scene;

use super::births::{Births, Passage, Pose, last_birth};
use super::store::{Budget, Store, Stream, pack};
use super::{EffectId, Held, Play, PlayId};

/// An emitter starts with room for the particles that its rate keeps alive, up to this many.
const MOST_RESERVED: usize = 8192;
/// Metres between the points that an effect can have as its base.
const BASE_STEP: f64 = 1024.0;

pub(super) struct Playing {
    pub id: PlayId,
    pub effect: EffectId,
    /// Its start and seed are always given.
    pub play: Play,
    pub slot: u16,
    /// One for each emitter, and perhaps empty ones to spare.
    pub streams: Vec<Stream>,
    /// A round point near where it started. Its places are given from there, and so stay exact far from the origin.
    pub base: Vec3,
    /// Where it is now.
    pub pose: Pose,
    pub visible: bool,
    pub finished: bool,
    stopped_at: f64,
    /// The last update's time, the pose then without the flight, and the metres gone by then.
    last: Option<(f64, Pose, f64)>,
}

impl Playing {
    pub fn new(id: PlayId, effect: EffectId, play: Play, slot: u16, mut streams: Vec<Stream>) -> Self {
        streams.iter_mut().for_each(Stream::clear);
        let (pose, stopped_at) = (Pose::default(), f64::INFINITY);
        Self {
            id,
            effect,
            play,
            slot,
            streams,
            base: Vec3::ZERO,
            pose,
            visible: false,
            finished: false,
            stopped_at,
            last: None,
        }
    }

    /// Makes the next update simulate it from its start.
    pub fn rewind(&mut self) {
        self.streams.iter_mut().for_each(Stream::clear);
        self.last = None;
    }

    pub fn stop(&mut self, time: f64) {
        self.stopped_at = self.stopped_at.min(time);
    }

    pub fn update(&mut self, held: &Held, scene: &Scene, now: f64, store: &mut Store, budget: &mut Budget) {
        let Held { effect, first_style, .. } = held;
        let (play, placed) = (self.play, self.place(scene));
        let start = play.start.unwrap_or_default();
        let first = start - f64::from(effect.prewarm);
        let end = (start + play.duration.map_or(f64::INFINITY, f64::from)).min(self.stopped_at);
        let (before, pose, metres) = self.last.unwrap_or((start.min(now), placed, 0.0));
        let passage = Passage { times: [before, now], poses: [pose, placed], flight: play.velocity, span: start..end };
        // Until it starts, it has no past: a prewarmed effect then appears whole.
        if now >= start {
            let since = self.last.map_or(f64::NEG_INFINITY, |(time, ..)| time);
            self.streams.resize_with(self.streams.len().max(effect.emitters.len()), Stream::default);
            for (index, (emitter, stream)) in effect.emitters.iter().zip(&mut self.streams).enumerate() {
                if self.last.is_none() {
                    stream.live.reserve(((emitter.rate * emitter.life.most()) as usize).min(MOST_RESERVED) + 16);
                }
                let (seed, slot, scale) = (play.seed.unwrap_or_default(), self.slot, play.scale);
                let (passage, start) = (&passage, first + f64::from(emitter.delay));
                Births { emitter, index, seed, slot, scale, passage, start, store, stream, budget }.emit(since, metres);
            }
            self.last = Some((now, placed, metres + f64::from(passage.velocity().length()) * (now - before)));
        }
        self.pose = Pose { rotation: placed.rotation, ..passage.pose(now) };
        let births = effect.emitters.iter().map(|emitter| first + f64::from(emitter.delay) + last_birth(emitter));
        self.finished = now >= births.fold(start, f64::max).min(end) && self.streams.iter().all(|s| s.live.is_empty());

        let [red_green, blue_alpha] = pack(play.tint.max(Vec4::ZERO));
        store.slots[usize::from(self.slot)] = [
            bytemuck::cast(self.pose.position.extend(play.scale)),
            bytemuck::cast(self.pose.rotation),
            [red_green, blue_alpha, *first_style, 0],
            bytemuck::cast(self.base.extend(0.0)),
        ];
    }

    /// Its pose without its flight. It stops where it last was once its node is gone.
    fn place(&mut self, scene: &Scene) -> Pose {
        let unit = |rotation: Quat| Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
        let (own, turn) = (self.play.position, unit(self.play.rotation));
        let Some(node) = self.play.node else {
            self.visible = true;
            return Pose { position: self.less_base(own.as_dvec3()), rotation: turn };
        };
        let (Ok(world), Ok(origin)) = (scene.world_transform(node), scene.world_position_f64(node)) else {
            self.stop(self.last.map_or(f64::NEG_INFINITY, |(time, ..)| time));
            return self.last.map_or(Pose { position: own, rotation: turn }, |(_, pose, _)| pose);
        };
        self.visible = scene.is_visible(node) == Ok(true);
        let is_flat = world.matrix3.determinant() == 0.0;
        let rotation = if is_flat { Quat::IDENTITY } else { unit(world.to_scale_rotation_translation().1) };
        Pose { position: self.less_base(origin + world.transform_vector3(own).as_dvec3()), rotation: rotation * turn }
    }

    fn less_base(&mut self, point: DVec3) -> Vec3 {
        if self.last.is_none() {
            self.base = ((point / BASE_STEP).round() * BASE_STEP).as_vec3();
        }
        (point - self.base.as_dvec3()).as_vec3()
    }
}
