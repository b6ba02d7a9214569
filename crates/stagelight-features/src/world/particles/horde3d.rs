//! Horde3D's emitters. Each has a fixed number of slots, and a birth that is due waits for one to come free.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::TAU;

use glam::{Affine3A, EulerRot, Quat, Vec3, Vec4};
use stagelight_assets::{Horde3dEmitter, Horde3dParticleChannel};
use stagelight_scene::{MaterialId, NodeId, Scene};

use super::Span;
use super::births::dice;
use super::store::{Budget, Record, Store, Stream, half};

/// A gap of more lives than this is not simulated: the emitter is taken to have gone on steadily.
const MOST_LIVES: f64 = 16.0;

pub(super) struct Running {
    pub node: NodeId,
    pub material: MaterialId,
    pub stream: Stream,
    pub position: Vec3,
    data: Horde3dEmitter,
    slot: u16,
    seed: u64,
    start: f64,
    born: u64,
    /// When each slot that has been used comes free, in nanoseconds.
    deaths: BinaryHeap<Reverse<i64>>,
    last: Option<(f64, Vec3)>,
}

#[derive(Default)]
pub(super) struct Emitters {
    pub running: Vec<Running>,
    revision: u64,
    started: u64,
}

impl Emitters {
    /// Starts the scene's new emitters at `time`, and drops those that are gone or have changed.
    pub fn sync(&mut self, scene: &Scene, time: f64, store: &mut Store) {
        if std::mem::replace(&mut self.revision, scene.attachment_revision()) == scene.attachment_revision() {
            return;
        }
        let mut old = std::mem::take(&mut self.running);
        old.reverse();
        for attached in scene.attachments::<Horde3dEmitter>() {
            let (node, data) = (attached.node, *attached.value);
            let Some(&material) = attached.materials.first() else { continue };
            if let Some(index) = old.iter().rposition(|known| known.node == node && known.data == data) {
                self.running.push(Running { material, ..old.remove(index) });
            } else if let Some(slot) = store.take_slot() {
                self.started += 1;
                self.running.push(Running {
                    node,
                    material,
                    stream: Stream::default(),
                    position: Vec3::ZERO,
                    data,
                    slot,
                    seed: self.started,
                    start: time + f64::from(data.delay),
                    born: 0,
                    deaths: BinaryHeap::new(),
                    last: None,
                });
            }
        }
        for gone in old {
            store.free_slot(gone.slot);
        }
    }
}

impl Running {
    pub fn rewind(&mut self) {
        self.stream.clear();
        self.deaths.clear();
        (self.born, self.last) = (0, None);
    }

    pub fn update(&mut self, scene: &Scene, now: f64, store: &mut Store, budget: &mut Budget) {
        let (data, world) = (self.data, scene.world_transform(self.node).unwrap_or_default());
        let rates = |channels: [Horde3dParticleChannel; 4]| channels.map(|channel| channel.end_rate.to_bits());
        let (size, spin) = (data.effect.size, data.effect.spin);
        store.slots[usize::from(self.slot)] =
            [rates(data.effect.color), rates([size, spin, size, spin]), [0; 4], [0; 4]];
        self.position = world.translation.into();
        let (before, from) = self.last.replace((now, self.position)).unwrap_or((now, self.position));
        let velocity = if now > before { (self.position - from) / (now - before) as f32 } else { Vec3::ZERO };

        let (rate, life) = (f64::from(data.emission_rate), Span(data.effect.life[0], data.effect.life[1]));
        if rate <= 0.0 || data.max_count == 0 || life.0.max(life.1) <= 0.0 {
            return;
        }
        self.skip_ahead(before, now, life);
        let lives = data.respawn_count.map_or(u64::MAX, |each| u64::from(each) * u64::from(data.max_count));
        while self.born < lives {
            let is_full = self.deaths.len() >= data.max_count as usize;
            let free = self.deaths.peek().filter(|_| is_full).map_or(f64::MIN, |death| death.0 as f64 / 1e9);
            let time = free.max(self.start + (self.born + 1) as f64 / rate);
            if time > now {
                return;
            }
            if budget.attempts == 0 {
                budget.exceeded = true;
                return;
            }
            let record = self.record(&world, velocity, (now - time) as f32, store.clock(time));
            if is_full {
                self.deaths.pop();
            }
            self.deaths.push(Reverse(((time + f64::from(record.life.max(1e-3))) * 1e9) as i64));
            (self.born, budget.attempts) = (self.born + 1, budget.attempts - 1);
            if record.birth + record.life > store.clock(now) {
                budget.exceeded |= budget.quads == 0;
                if budget.quads > 0 {
                    budget.quads -= 1;
                    store.push(&mut self.stream, record);
                }
            }
        }
    }

    /// Counts the births of a long gap without making them.
    fn skip_ahead(&mut self, before: f64, now: f64, life: Span) {
        let since = if self.born == 0 { self.start } else { before };
        let gap = now - since - MOST_LIVES * f64::from(life.most());
        if gap > 0.0 {
            let (rate, slots) = (f64::from(self.data.emission_rate), self.data.max_count);
            let mean_life = f64::from(life.at(0.5).max(1e-3));
            self.born = self.born.saturating_add((gap * rate.min(f64::from(slots) / mean_life)) as u64);
            let resumed = since + gap;
            self.deaths.clear();
            let used = (rate * mean_life * 2.0).min(slots.into()) as u32;
            if used == slots {
                let spaced = (0..slots).map(|slot| resumed + mean_life * f64::from(slot) / f64::from(slots));
                self.deaths.extend(spaced.map(|death| Reverse((death * 1e9) as i64)));
            }
        }
    }

    fn record(&self, world: &Affine3A, velocity: Vec3, age: f32, birth: f32) -> Record {
        let (data, effect, mut dice) = (&self.data, &self.data.effect, dice(self.seed, u64::MAX, self.born));
        let mut between = |[low, high]: [f32; 2]| Span(low, high).at(dice.f32());
        let life = between(effect.life);
        let [x, y, z] = [(); 3].map(|()| between([-0.5, 0.5]) * data.spread_angle.to_radians());
        let forward = Vec3::from(-world.matrix3.z_axis).normalize_or(Vec3::NEG_Z);
        let launched = Quat::from_euler(EulerRot::YXZ, y, x, z) * forward * between(effect.speed.start);
        let dragged = velocity * between(effect.drag.start);
        // Each channel changes linearly over the life, so the motion is a parabola.
        let change = launched * (effect.speed.end_rate - 1.0) + dragged * (effect.drag.end_rate - 1.0);
        Record {
            centre: self.position - velocity * age,
            birth,
            velocity: launched + dragged + data.force,
            life,
            offset: change / life.max(1e-6),
            size: half(between(effect.size.start)),
            color: Vec4::from_array(effect.color.map(|channel| between(channel.start))).to_array().map(half),
            turn: [between([0.0, TAU]), -between(effect.spin.start).to_radians()].map(half),
            slot: self.slot,
            ..Record::default()
        }
    }
}
