//! Blended objects: their turns among other passes' draws, and the order within each.

use std::ops::Range;

use super::batcher::Side;
use super::{Bindings, Geometry};
use crate::{BlendOrder, Frame, ViewSlot};

impl Geometry {
    pub(crate) fn sort(&self, frame: &Frame, order: &mut BlendOrder) {
        let (mut last_slot, mut reads_color) = (None, false);
        self.batcher.visit_boxes(&frame.scene, |(object, slot, side), corners| {
            if last_slot.replace(slot) != Some(slot) {
                let state = self.states.get(self.slots.slots[slot as usize].state);
                reads_color = state.is_some_and(|state| state.compiled.reads_frame_color);
            }
            order.add_object(corners, Some(object), side == Side::Back, reads_color);
        });
    }

    pub(crate) fn arrange(&mut self, frame: &mut Frame, order: &BlendOrder) {
        self.batcher.add_in_order(&self.slots.slots, &mut frame.instances.items, order.own());
    }

    /// Records these of its objects, counted in the order that they are drawn.
    pub(crate) fn record_run(&self, pass: &mut wgpu::RenderPass<'_>, frame: &mut Frame, run: Range<u32>) {
        let batches = &self.batcher.batches;
        let Some(first) = batches.first().map(|batch| batch.instances.start) else { return };
        let instances = first + run.start..first + run.end;
        let from = batches.partition_point(|batch| batch.instances.end <= instances.start);
        let to = batches.partition_point(|batch| batch.instances.start < instances.end);
        self.record_blended(pass, frame, from..to, instances, self.view);
    }

    /// A mesh that can hide parts of itself first draws the depth of what is opaque in it. If it has two sides, its
    /// back faces then go before its front ones, which is the right order for any convex shape.
    pub(super) fn record_blended(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &mut Frame,
        batches: Range<usize>,
        within: Range<u32>,
        view: ViewSlot,
    ) {
        let Some(mut bound) = Bindings::begin(pass, frame, &batches) else { return };
        for batch in &self.batcher.batches[batches] {
            let slot = &self.slots.slots[batch.slot as usize];
            let instances = batch.instances.start.max(within.start)..batch.instances.end.min(within.end);
            let mut draw = |state: u32, offset: u32, instances: Range<u32>| {
                if bound.bind(&self.states, pass, frame, (state, slot.source), view) {
                    frame.count_draws(1, u64::from(slot.triangles) * instances.len() as u64);
                    pass.draw_indexed(batch.indices.start + offset..batch.indices.end + offset, 0, instances);
                }
            };
            if let Some(depth) = slot.solid.depth.filter(|_| batch.side != Side::Front) {
                draw(depth, 0, instances.clone());
            }
            match (batch.side, slot.solid.back_faces) {
                (Side::Front, _) | (_, None) => draw(slot.state, 0, instances),
                (Side::Back, Some(back_faces)) => draw(back_faces, slot.solid.back_offset, instances),
                (Side::Both, Some(back_faces)) => {
                    for instance in instances {
                        draw(back_faces, slot.solid.back_offset, instance..instance + 1);
                        draw(slot.state, 0, instance..instance + 1);
                    }
                }
            }
        }
        bound.cursor.finish(pass);
    }
}
