//! The quads of one view: culled by emitter, and sorted where their order shows.

use std::ops::Range;

use glam::{Quat, Vec3};
use stagelight_core::{Frame, Table};
use stagelight_scene::{Aabb, DEFAULT_LAYERS, MaterialId};

use super::births::quads_each;
use super::playing::Playing;
use super::store::{Record, Stream};
use super::update::effect_of;
use super::{Blend, Emitter, Facing, Particles, Shape};

/// An entry of the order is a record's index, with a trail's segment or a ribbon's ends above it.
const TAG_SHIFT: u32 = 24;
pub(super) const RIBBON_FIRST: u32 = 1 << TAG_SHIFT;
const RIBBON_LAST: u32 = 2 << TAG_SHIFT;
/// Distances are sorted by their top 22 bits, which tells apart 1 in 8,000.
const DIGIT_BITS: u32 = 11;

pub(super) struct Arrangement {
    pub is_current: bool,
    /// Ranges of quads.
    pub colored: Range<u32>,
    pub distorting: Range<u32>,
    pub horde3d: Vec<(MaterialId, Range<u32>)>,
    /// Six for each quad, and how many quads that is.
    pub indices: Option<(wgpu::Buffer, usize)>,
    pub order: Vec<u32>,
    /// For each record that is shown, its place among the frame's blended surfaces.
    pub places: Vec<u32>,
    /// Pairs of a key and an entry, and room to sort them.
    pub sorted: [Vec<[u32; 2]>; 2],
    table: Table,
}

impl Default for Arrangement {
    fn default() -> Self {
        Self {
            is_current: false,
            colored: 0..0,
            distorting: 0..0,
            horde3d: Vec::new(),
            indices: None,
            order: Vec::new(),
            places: Vec::new(),
            sorted: Default::default(),
            table: Table::new("particle order"),
        }
    }
}

impl Particles {
    /// Lists the view's quads, unless another pass has done so.
    pub(super) fn arrange(&mut self, frame: &mut Frame) -> &Arrangement {
        if !std::mem::replace(&mut self.arrangement.is_current, true) {
            self.arrange_effects(frame);
            self.arrange_horde3d(frame);
            self.arrangement.upload(frame, self.names.order);
        }
        &self.arrangement
    }

    fn arrange_effects(&mut self, frame: &Frame) {
        let Arrangement { order, sorted: [sorted, scratch], colored, distorting, .. } = &mut self.arrangement;
        let (frustum, culls) = (frame.camera.frustum(), frame.settings.is_on(self.names.optimize));
        let seen = |wanted: fn(Blend) -> bool| {
            let shown = self.playing.iter().filter(|one| one.visible && one.play.layers & frame.query().layers != 0);
            let streams = shown.flat_map(|playing| {
                let emitters = &effect_of(&self.effects, playing).effect.emitters;
                emitters.iter().zip(&playing.streams).map(move |(emitter, stream)| (playing, emitter, stream))
            });
            streams.filter(move |(playing, emitter, stream)| {
                (wanted(emitter.blend) && !stream.live.is_empty())
                    && (!culls || frustum.intersects_aabb(&bounds(playing, emitter, stream)))
            })
        };
        let (eye, forward, now) = (frame.camera.eye(), frame.camera.forward(), self.store.clock(self.time));
        order.clear();
        sorted.clear();
        for (playing, emitter, stream) in seen(|blend| blend == Blend::Alpha) {
            let key = |record: u32| {
                far_first((position(playing, emitter, &self.store.records[record as usize], now) - eye).dot(forward))
            };
            // A ribbon's entries must stay together, which they do under one key.
            let shared = (emitter.facing == Facing::Ribbon).then(|| key(stream.live[stream.live.len() / 2].record));
            list(emitter, stream, order);
            sorted.extend(order.drain(..).map(|entry| [shared.unwrap_or_else(|| key(entry % RIBBON_FIRST)), entry]));
        }
        sort(sorted, scratch);
        order.extend(sorted.iter().map(|[_, entry]| entry));
        for (_, emitter, stream) in seen(|blend| blend == Blend::Additive) {
            list(emitter, stream, order);
        }
        *colored = 0..order.len() as u32;
        let distorts = |blend| matches!(blend, Blend::Heat(_) | Blend::Shock(_));
        for (_, emitter, stream) in seen(distorts) {
            list(emitter, stream, order);
        }
        *distorting = colored.end..order.len() as u32;
    }

    /// Emitters go from back to front, and their own particles unsorted, as in Horde3D.
    fn arrange_horde3d(&mut self, frame: &Frame) {
        let Arrangement { order, sorted: [sorted, _], horde3d, .. } = &mut self.arrangement;
        let running =
            self.emitters.running.iter().zip(0..).filter(|(emitter, _)| {
                !emitter.stream.live.is_empty() && frame.scene.is_visible(emitter.node) == Ok(true)
            });
        horde3d.clear();
        sorted.clear();
        if frame.query().layers & DEFAULT_LAYERS != 0 {
            sorted.extend(running.map(|(one, index)| [far_first(one.position.distance(frame.camera.eye())), index]));
        }
        sorted.sort_unstable();
        for emitter in sorted.iter().map(|[_, index]| &self.emitters.running[*index as usize]) {
            let start = order.len() as u32;
            order.extend(emitter.stream.live.iter().map(|live| live.record));
            match horde3d.last_mut() {
                Some((material, quads)) if *material == emitter.material => quads.end = order.len() as u32,
                _ => horde3d.push((emitter.material, start..order.len() as u32)),
            }
        }
    }
}

impl Arrangement {
    pub(super) fn upload(&mut self, frame: &mut Frame, name: stagelight_core::SharedId) {
        let quads = self.order.len();
        if quads == 0 {
            return;
        }
        self.order.resize(quads.next_multiple_of(4), 0);
        self.table.upload(&frame.gpu, &self.order);
        frame.share(name, self.table.resource());
        if self.indices.as_ref().is_none_or(|(_, held)| *held < quads) {
            let held = (quads + quads / 2).max(4096);
            let indices: Vec<u32> =
                (0..held as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|at| quad * 4 + at)).collect();
            let buffer =
                frame.gpu.buffer("particle quads", size_of_val(&indices[..]) as u64, wgpu::BufferUsages::INDEX);
            frame.gpu.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(&indices));
            self.indices = Some((buffer, held));
        }
    }
}

/// Appends an entry for each quad of a stream.
fn list(emitter: &Emitter, stream: &Stream, order: &mut Vec<u32>) {
    let (start, records) = (order.len(), stream.live.iter().map(|live| live.record));
    match quads_each(emitter) as u32 {
        1 => order.extend(records),
        segments => order.extend(records.flat_map(|record| (0..segments).map(move |at| record | at << TAG_SHIFT))),
    }
    if emitter.facing == Facing::Ribbon {
        order[start] |= RIBBON_FIRST;
        order[start + stream.live.len() - 1] |= RIBBON_LAST;
    }
}

fn far_first(distance: f32) -> u32 {
    !distance.max(0.0).to_bits() << 1 >> (32 - 2 * DIGIT_BITS)
}

/// A stable radix sort by key.
pub(super) fn sort(items: &mut Vec<[u32; 2]>, scratch: &mut Vec<[u32; 2]>) {
    if items.len() < 2 {
        return;
    }
    scratch.resize(items.len(), [0; 2]);
    for shift in [0, DIGIT_BITS] {
        let digit = |[key, _]: &[u32; 2]| (key >> shift) as usize % (1 << DIGIT_BITS);
        let mut places = [0_u32; 1 << DIGIT_BITS];
        for item in items.iter() {
            places[digit(item)] += 1;
        }
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for item in items.iter() {
            let place = &mut places[digit(item)];
            scratch[*place as usize] = *item;
            *place += 1;
        }
        std::mem::swap(items, scratch);
    }
}

/// The distance that a unit of velocity, and a unit of acceleration, add in `age` seconds against `drag`.
fn travel(age: f32, drag: f32) -> (f32, f32) {
    let decay = age * drag;
    if decay < 0.05 {
        return (age * (1.0 - decay / 2.0 + decay * decay / 6.0), age * age * (0.5 - decay / 6.0));
    }
    let coasted = (1.0 - (-decay).exp()) / drag;
    (coasted, (age - coasted) / drag)
}

/// `position_at` of `stagelight::particle_data`, but for turbulence, which hardly changes the order.
pub(super) fn position(playing: &Playing, emitter: &Emitter, record: &Record, now: f32) -> Vec3 {
    let age = now - record.birth;
    let (coasted, pushed) = travel(age, emitter.drag);
    let (mut centre, mut offset) = (record.centre, record.offset + record.velocity * coasted);
    if emitter.follow {
        (centre, offset) = (playing.pose.position, playing.pose.rotation * offset);
    }
    offset += emitter.acceleration * pushed;
    if emitter.swirl != 0.0 || emitter.pull != 0.0 {
        offset = Quat::from_rotation_y(emitter.swirl.to_radians() * age) * offset * (-emitter.pull * age).exp();
    }
    playing.base + (centre + offset * playing.play.scale)
}

/// A box that holds every quad of a stream.
pub(super) fn bounds(playing: &Playing, emitter: &Emitter, stream: &Stream) -> Aabb {
    let (life, push) = (emitter.life.most(), emitter.acceleration.length());
    let (coasted, pushed) = travel(life, emitter.drag);
    let shape = match emitter.shape {
        Shape::Sphere(radius) | Shape::Shell(radius) | Shape::Disc(radius) | Shape::Ring(radius) => radius,
        Shape::Box(sides) => sides.length() / 2.0,
        _ => 0.0,
    };
    let path = emitter.offset.length() + shape + stream.fastest * coasted + push * pushed + emitter.turbulence * 3.5;
    let growth = emitter.size_over_life.iter().map(|(_, size)| *size).fold(1.0, f32::max);
    let stretch = match emitter.facing {
        Facing::Stretched(seconds) => {
            let turning = emitter.swirl.to_radians().abs() + emitter.pull;
            seconds * (stream.fastest + push * coasted + path * turning + emitter.turbulence * emitter.frequency * 20.0)
        }
        _ => 0.0,
    };
    let reach = path + stretch + emitter.size.most() * growth * emitter.aspect.max(1.0);
    let centres = if emitter.follow { Aabb::from_points([playing.pose.position]) } else { stream.centres };
    let rounding = playing.base.abs().max_element() * f32::EPSILON;
    Aabb::new(centres.min + playing.base, centres.max + playing.base)
        .expanded(reach * playing.play.scale.abs() + rounding)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_radix_sort_is_a_stable_sort_from_far_to_near() {
        let mut dice = fastrand::Rng::with_seed(7);
        let distances: Vec<f32> = (0..5000).map(|_| dice.u32(0..3000) as f32 / 10.0).collect();
        let mut items: Vec<[u32; 2]> = distances.iter().zip(0..).map(|(far, index)| [far_first(*far), index]).collect();
        sort(&mut items, &mut Vec::new());
        let mut expected: Vec<u32> = (0..5000).collect();
        expected.sort_by(|a, b| distances[*b as usize].total_cmp(&distances[*a as usize]));
        assert!(items.iter().map(|[_, index]| *index).eq(expected));
    }
}
