//! Gathers objects that have the same slot into instanced draws.

use std::ops::Range;

use glam::Vec3;
use stagelight_assets::pipeline::DrawOrder;
use stagelight_scene::render::Visible;

use super::slots::{NO_SLOT, Slot};
use crate::Frame;

/// One instanced draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// Its part of the shared index buffer.
    pub indices: Range<u32>,
    /// Its part of the frame's list of object indices.
    pub instances: Range<u32>,
    pub(super) slot: u32,
}

#[derive(Default)]
pub(super) struct Batcher {
    /// The slot of each object being added.
    pub chosen: Vec<u32>,
    /// For each slot: its objects while counting, then its next place in the instance list. Zero between uses.
    counts: Vec<u32>,
    touched: Vec<u32>,
    /// Distance key, object and slot.
    sorted: Vec<(u32, u32, u32)>,
    pub batches: Vec<Batch>,
}

impl Batcher {
    /// One draw for each slot, in the order that binds least.
    pub fn add_grouped(&mut self, slots: &[Slot], instances: &mut Vec<u32>, objects: &[Visible]) {
        self.counts.resize(slots.len(), 0);
        for &slot in &self.chosen {
            if let Some(count) = self.counts.get_mut(slot as usize) {
                if *count == 0 {
                    self.touched.push(slot);
                }
                *count += 1;
            }
        }
        self.touched.sort_unstable();
        let mut end = instances.len() as u32;
        for &slot in &self.touched {
            let start = end;
            end += std::mem::replace(&mut self.counts[slot as usize], start);
            let [first, last] = slots[slot as usize].indices;
            self.batches.push(Batch { indices: first..last, instances: start..end, slot });
        }
        if !self.touched.is_empty() {
            instances.resize(end as usize, 0);
            for (object, &slot) in objects.iter().zip(&self.chosen) {
                if let Some(next) = self.counts.get_mut(slot as usize) {
                    instances[*next as usize] = object.object;
                    *next += 1;
                }
            }
        }
        self.touched.drain(..).for_each(|slot| self.counts[slot as usize] = 0);
    }

    /// In order of distance from `eye`. Only neighbours in that order share a draw.
    pub fn add_sorted(&mut self, slots: &[Slot], frame: &mut Frame, objects: &[Visible], eye: Vec3, order: DrawOrder) {
        let flip = if order == DrawOrder::BackToFront { u32::MAX } else { 0 };
        self.sorted.clear();
        for (object, &slot) in objects.iter().zip(&self.chosen) {
            if slot != NO_SLOT {
                let bounds = frame.scene.object_bounds(object.object);
                let nearest = eye.max(bounds.min).min(bounds.max);
                // The bits of a float that is not negative sort as it does.
                self.sorted.push((nearest.distance_squared(eye).to_bits() ^ flip, object.object, slot));
            }
        }
        self.sorted.sort_unstable();
        for run in self.sorted.chunk_by(|a, b| a.2 == b.2) {
            let (start, slot) = (frame.instances.items.len() as u32, run[0].2);
            frame.instances.items.extend(run.iter().map(|(_, object, _)| object));
            let [first, last] = slots[slot as usize].indices;
            self.batches.push(Batch { indices: first..last, instances: start..start + run.len() as u32, slot });
        }
    }
}
