//! The weights of a node's morph targets.

use std::ops::Range;

use glam::Vec4;

use crate::deform::DeformPool;
use crate::error::{Result, finite, require};
use crate::object::{DEFORMED, EDITED};
use crate::tree::{DRIVEN, MORPH, OVERRIDDEN};
use crate::{NodeId, Scene};

/// The morph weights of one node. Those in force are in the pool.
pub(crate) struct Morph {
    pub offset: u32,
    count: usize,
    /// The weights where no clip or override applies, four to a row.
    pub rest: Vec<Vec4>,
}

impl Morph {
    pub fn rows(&self) -> Range<u32> {
        self.offset..self.offset + self.rest.len() as u32
    }
}

/// Four weights, with zeros for those that are missing.
pub(crate) fn weight_row(weights: &[f32], row: usize) -> Vec4 {
    Vec4::from_array(std::array::from_fn(|lane| weights.get(row * 4 + lane).copied().unwrap_or(0.0)))
}

impl DeformPool {
    pub fn weights(&self, morph: Option<&Morph>) -> &[f32] {
        morph.map_or(&[], |morph| &bytemuck::cast_slice(&self.rows[morph.offset as usize..])[..morph.count])
    }
}

impl Scene {
    /// Makes room for a node's morph weights, and returns their offset.
    pub(crate) fn reserve_morph(&mut self, slot: u32, count: usize) -> u32 {
        let node = self.tree.nodes.at_mut(slot);
        let morph = node.morph.get_or_insert_with(|| Box::new(Morph { offset: 0, count: 0, rest: Vec::new() }));
        morph.count = morph.count.max(count);
        let (before, needed) = (morph.rows(), count.div_ceil(4));
        if needed > before.len() {
            morph.rest.resize(needed, Vec4::ZERO);
            morph.offset = self.deform.reserve(needed as u32);
            if !before.is_empty() {
                self.deform.rows.copy_within(before.start as usize..before.end as usize, morph.offset as usize);
                self.deform.release(before);
            }
            self.changes.note_deform(morph.rows());
            for &object in &node.objects {
                self.objects.rows[object as usize].morph_offset = morph.offset;
                self.objects.touch(object, EDITED);
            }
            self.poses_stale |= self.tree.links[slot as usize].flags & DRIVEN << MORPH != 0;
        }
        morph.offset
    }

    pub(crate) fn weights_at(&self, slot: u32) -> &[f32] {
        self.deform.weights(self.tree.nodes.at(slot).morph.as_deref())
    }

    /// Puts four of a node's morph weights in force.
    pub(crate) fn write_weights(&mut self, slot: u32, row: u32, weights: Vec4) {
        let node = self.tree.nodes.at(slot);
        let Some(row) = node.morph.as_ref().and_then(|morph| morph.rows().nth(row as usize)) else { return };
        if std::mem::replace(&mut self.deform.rows[row as usize], weights) != weights {
            self.changes.note_deform(row..row + 1);
            for &object in &node.objects {
                if self.objects.entries.at(object).morphed {
                    self.objects.touch(object, DEFORMED);
                    self.skins.touch_for(self.objects.entries.at(object));
                }
            }
        }
    }

    /// The morph weights in force on a node's objects.
    pub fn morph_weights(&self, node: NodeId) -> Result<&[f32]> {
        Ok(self.weights_at(self.tree.slot(node)?))
    }

    /// Sets the morph weights of a node's objects for whenever no clip drives them. Missing weights are 0.
    pub fn set_morph_weights(&mut self, node: NodeId, weights: &[f32]) -> Result {
        let slot = self.tree.slot(node)?;
        let flags = self.tree.links[slot as usize].flags;
        self.poses_stale |= flags & DRIVEN << MORPH != 0;
        for row in 0..self.check_weights(slot, weights)? {
            if let Some(morph) = &mut self.tree.nodes.at_mut(slot).morph {
                morph.rest[row] = weight_row(weights, row);
            }
            if flags & (DRIVEN | OVERRIDDEN) << MORPH == 0 {
                self.write_weights(slot, row as u32, weight_row(weights, row));
            }
        }
        Ok(())
    }

    /// Returns how many rows of weights the node has.
    pub(crate) fn check_weights(&self, slot: u32, weights: &[f32]) -> Result<usize> {
        finite(weights.iter().all(|weight| weight.is_finite()), "morph weight")?;
        let (name, count) = (&self.tree.nodes.at(slot).name, self.weights_at(slot).len());
        require!(weights.len() <= count, "node {name:?} has {count} morph targets, but got {} weights", weights.len());
        Ok(count.div_ceil(4))
    }
}
