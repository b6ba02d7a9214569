//! Gives each particle its turn among the frame's blended meshes and water.

use smallvec::SmallVec;
use stagelight_core::{BlendOrder, Divider, Frame};
use stagelight_scene::Aabb;

use super::arrange::{RIBBON_FIRST, bounds, position, sort};
use super::update::effect_of;
use super::{Facing, Particles};

/// An emitter's particles are tested against no more surfaces than this, taken evenly from those before it.
const MOST_DIVIDERS: usize = 16;

impl Particles {
    /// Splits the coloured quads into runs, each of which goes just before the farthest surface that it is behind.
    pub(super) fn interleave(&mut self, frame: &mut Frame, order: &mut BlendOrder) {
        let (arrangement, now) = (&mut self.arrangement, self.store.clock(self.time));
        let (mut whole, mut any_hidden) = (Aabb::EMPTY, false);
        arrangement.places.clear();
        arrangement.places.reserve(self.store.records.capacity());
        for playing in self.playing.iter().filter(|playing| playing.visible && order.end() > 0) {
            let emitters = &effect_of(&self.effects, playing).effect.emitters;
            for (emitter, stream) in emitters.iter().zip(&playing.streams).filter(|(_, stream)| !stream.live.is_empty())
            {
                let bounds = bounds(playing, emitter, stream);
                whole = whole.union(&bounds);
                let step = order.dividers(&frame.scene, &bounds).count().div_ceil(MOST_DIVIDERS);
                if step == 0 {
                    continue;
                }
                let dividers: SmallVec<[Divider; MOST_DIVIDERS]> =
                    order.dividers(&frame.scene, &bounds).step_by(step).collect();
                arrangement.places.resize(self.store.records.len(), order.end());
                let place = |record: u32| {
                    let point = position(playing, emitter, &self.store.records[record as usize], now);
                    dividers.iter().find(|divider| divider.hides(point)).map_or(order.end(), |divider| divider.place)
                };
                // A ribbon's entries must stay together.
                let shared =
                    (emitter.facing == Facing::Ribbon).then(|| place(stream.live[stream.live.len() / 2].record));
                for live in stream.live.iter() {
                    let place = shared.unwrap_or_else(|| place(live.record));
                    arrangement.places[live.record as usize] = place;
                    any_hidden |= place != order.end();
                }
            }
        }
        let colored = arrangement.colored.clone();
        if !any_hidden {
            return order.insert(order.end(), colored, &whole);
        }
        let ([sorted, scratch], entries) = (&mut arrangement.sorted, &mut arrangement.order[..colored.len()]);
        sorted.clear();
        sorted.extend(entries.iter().map(|entry| [arrangement.places[(entry % RIBBON_FIRST) as usize], *entry]));
        sort(sorted, scratch);
        for (entry, [_, moved]) in entries.iter_mut().zip(&*sorted) {
            *entry = *moved;
        }
        let mut start = 0;
        for run in sorted.chunk_by(|a, b| a[0] == b[0]) {
            order.insert(run[0][0], start..start + run.len() as u32, &whole);
            start += run.len() as u32;
        }
        arrangement.upload(frame, self.names.order);
    }
}
