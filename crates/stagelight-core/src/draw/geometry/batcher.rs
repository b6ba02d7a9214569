//! Gathers objects that have the same slot into instanced draws.

use std::ops::Range;

use glam::Vec3A;
use stagelight_assets::pipeline::DrawOrder;
use stagelight_scene::Scene;
use stagelight_scene::render::Visible;

use super::slots::{NO_SLOT, Slot};
use crate::draw::depth_sort::DepthSort;
use crate::{Frame, Viewpoint};

/// One instanced draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// Its part of the shared index buffer.
    pub indices: Range<u32>,
    /// Its part of the frame's list of object indices.
    pub instances: Range<u32>,
    pub(super) slot: u32,
    pub(super) side: Side,
    /// For one that the GPU fills: which of its pass's such views it is of.
    pub(super) indirect: Option<u32>,
}

/// The faces of a blended mesh that one turn draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Both,
    Back,
    Front,
}

#[derive(Default)]
pub(super) struct Batcher {
    /// The slot of each object being added.
    pub chosen: Vec<u32>,
    /// For each slot: its objects while counting, then its next place in the instance list. Zero between uses.
    counts: Vec<u32>,
    /// The slots that have objects, each under its rank and its first index.
    touched: Vec<(u64, u32)>,
    /// Objects that wait to be sorted, each with its slot.
    pub listed: Vec<(u32, u32, Side)>,
    sort: DepthSort,
    pub batches: Vec<Batch>,
}

impl Batcher {
    /// One draw for each slot. If they are `ranked` they go in the order that binds least, and otherwise in that of their
    /// first objects.
    pub fn add_grouped(
        &mut self,
        slots: &[Slot],
        instances: &mut Vec<u32>,
        objects: impl Iterator<Item = u32>,
        ranked: bool,
    ) {
        self.counts.resize(slots.len(), 0);
        for &slot in &self.chosen {
            if let Some(count) = self.counts.get_mut(slot as usize) {
                if *count == 0 {
                    let known = &slots[slot as usize];
                    self.touched.push(((u64::from(known.rank()) << 32) | u64::from(known.indices[0]), slot));
                }
                *count += 1;
            }
        }
        if ranked {
            self.touched.sort_unstable();
        }
        let mut end = instances.len() as u32;
        for &(_, slot) in &self.touched {
            let start = end;
            end += std::mem::replace(&mut self.counts[slot as usize], start);
            let [first, last] = slots[slot as usize].indices;
            self.batches.push(Batch {
                indices: first..last,
                instances: start..end,
                slot,
                side: Side::Both,
                indirect: None,
            });
        }
        if !self.touched.is_empty() {
            instances.resize(end as usize, 0);
            for (object, &slot) in objects.zip(&self.chosen) {
                if let Some(next) = self.counts.get_mut(slot as usize) {
                    instances[*next as usize] = object;
                    *next += 1;
                }
            }
        }
        for (_, slot) in self.touched.drain(..) {
            self.counts[slot as usize] = 0;
        }
    }

    /// Lists the objects that have a slot, for [`add_in_order`](Self::add_in_order).
    pub fn list(&mut self, slots: &[Slot], objects: &[Visible]) {
        self.listed.clear();
        for (object, &slot) in objects.iter().zip(&self.chosen).filter(|(_, slot)| **slot != NO_SLOT) {
            let sides: &[Side] =
                if slots[slot as usize].solid.encloses { &[Side::Back, Side::Front] } else { &[Side::Both] };
            self.listed.extend(sides.iter().map(|side| (object.object, slot, *side)));
        }
    }

    /// Visits the list, with each object's box. Boxes are fetched a block ahead, in a loop that is short enough for
    /// their cache misses to overlap.
    #[inline]
    pub fn visit_boxes(&self, scene: &Scene, mut visit: impl FnMut((u32, u32, Side), [Vec3A; 2])) {
        let mut boxes = [[Vec3A::ZERO; 2]; 128];
        for block in self.listed.chunks(boxes.len()) {
            for (corners, &(object, ..)) in boxes.iter_mut().zip(block) {
                *corners = scene.object_corners(object);
            }
            for (&entry, &corners) in block.iter().zip(&boxes) {
                visit(entry, corners);
            }
        }
    }

    /// Takes indices into the list. Only neighbours in that order share a draw.
    pub fn add_in_order(&mut self, slots: &[Slot], instances: &mut Vec<u32>, order: impl Iterator<Item = u32>) {
        let (mut open, first) = (None, self.batches.len());
        for (object, slot, side) in order.map(|at| self.listed[at as usize]) {
            if open.replace((slot, side)) != Some((slot, side)) {
                let (at, [start, end]) = (instances.len() as u32, slots[slot as usize].indices);
                self.batches.push(Batch { indices: start..end, instances: at..at, slot, side, indirect: None });
            }
            instances.push(object);
        }
        let mut end = instances.len() as u32;
        for batch in self.batches[first..].iter_mut().rev() {
            batch.instances.end = std::mem::replace(&mut end, batch.instances.start);
        }
    }

    /// By their distances from `view`, and for blending by what they hide. Where a depth test `hides_order`, the order
    /// only spares pixels their shading, and a slot's objects stay in one draw.
    pub fn add_sorted(
        &mut self,
        slots: &[Slot],
        frame: &mut Frame,
        view: &Viewpoint,
        order: DrawOrder,
        hides_order: bool,
    ) {
        let mut sort = std::mem::take(&mut self.sort);
        sort.begin(view);
        self.visit_boxes(&frame.scene, |(object, _, side), corners| {
            sort.add(corners, Some(object), side == Side::Back)
        });
        match order {
            DrawOrder::BackToFront => sort.sort(&frame.scene),
            _ => sort.sort_nearest_first(),
        }
        if hides_order {
            let listed = std::mem::take(&mut self.listed);
            let sorted = sort.order.iter().map(|at| listed[*at as usize]);
            self.chosen.clear();
            self.chosen.extend(sorted.clone().map(|(_, slot, _)| slot));
            self.add_grouped(slots, &mut frame.instances.items, sorted.map(|(object, ..)| object), false);
            self.listed = listed;
        } else {
            self.add_in_order(slots, &mut frame.instances.items, sort.order.iter().copied());
        }
        self.sort = sort;
    }
}
