//! Poses from the host, for its own inverse kinematics and ragdolls. They win over every clip until cleared.

use glam::{Affine3A, Quat, Vec3};
use stagelight_assets::Transform;

use crate::error::Result;
use crate::handle::Handle;
use crate::morph::weight_row;
use crate::tree::{DRIVEN, MORPH, OVERRIDDEN, to_parts};
use crate::{NodeId, Scene};

/// The parts of a joint's placement that the host holds. Clips still drive those left as `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointPose {
    /// Relative to the parent.
    pub translation: Option<Vec3>,
    /// Relative to the parent.
    pub rotation: Option<Quat>,
    /// Relative to the parent.
    pub scale: Option<Vec3>,
}

impl From<Transform> for JointPose {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation: Some(translation), rotation: Some(rotation), scale: Some(scale) }
    }
}

impl From<Quat> for JointPose {
    fn from(rotation: Quat) -> Self {
        Self { rotation: Some(rotation), ..Self::default() }
    }
}

impl Scene {
    /// Holds parts of a node's placement, given as a rotation, a transform or a [`JointPose`].
    /// Parts held by an earlier call stay held.
    pub fn override_joint(&mut self, node: NodeId, pose: impl Into<JointPose>) -> Result {
        let (slot, JointPose { translation, rotation, scale }) = (self.tree.slot(node)?, pose.into());
        let held = [translation.is_some(), rotation.is_some(), scale.is_some()];
        let (translation, rotation) = (translation.unwrap_or_default(), rotation.unwrap_or_default());
        let values = to_parts(&Transform { translation, rotation, scale: scale.unwrap_or_default() })?;
        for (part, value) in (0..).zip(values).filter(|&(part, _)| held[part as usize]) {
            self.tree.links[slot as usize].flags |= OVERRIDDEN << part;
            self.tree.write(slot, part, value);
        }
        Ok(())
    }

    /// Holds a node at a placement in the world, given where its parent is now. Set parents before children.
    pub fn override_joint_world(&mut self, node: NodeId, world: Affine3A) -> Result {
        let parent = self.tree.links[self.tree.slot(node)? as usize].parent;
        let (scale, rotation, translation) =
            (self.tree.current_world(parent).inverse() * world).to_scale_rotation_translation();
        self.override_joint(node, Transform { translation, rotation, scale })
    }

    /// Holds many joints, each relative to its parent. If any is refused, none is changed.
    pub fn set_pose(&mut self, pose: &[(NodeId, Transform)]) -> Result {
        pose.iter().try_for_each(|(node, transform)| self.tree.slot(*node).and(to_parts(transform)).map(drop))?;
        pose.iter().try_for_each(|&(node, transform)| self.override_joint(node, transform))
    }

    /// Holds the morph weights of a node's objects. Missing weights are 0.
    pub fn override_morph_weights(&mut self, node: NodeId, weights: &[f32]) -> Result {
        let slot = self.tree.slot(node)?;
        for row in 0..self.check_weights(slot, weights)? {
            self.tree.links[slot as usize].flags |= OVERRIDDEN << MORPH;
            self.write_weights(slot, row as u32, weight_row(weights, row));
        }
        Ok(())
    }

    /// Hands a node and its descendants back to their clips, or to their own transforms and weights.
    pub fn clear_overrides(&mut self, top: NodeId) -> Result {
        let mut next = Some(self.tree.slot(top)?);
        let mut driven = false;
        while let Some(slot) = next {
            let (node, flags) = (self.tree.id(slot), self.tree.links[slot as usize].flags);
            self.tree.links[slot as usize].flags &= !(0b1111 * OVERRIDDEN);
            for part in 0..MORPH + self.weights_at(slot).len().div_ceil(4) as u32 {
                if flags & OVERRIDDEN << part.min(MORPH) != 0 {
                    driven |= flags & DRIVEN << part.min(MORPH) != 0;
                    self.drive(node, part, self.rest_value(node, part));
                }
            }
            next = self.tree.step(slot, top.slot());
        }
        if driven {
            self.repose_above(top.slot());
        }
        Ok(())
    }

    /// Poses again what plays on a node and its ancestors, which is nearly always all that drives it.
    fn repose_above(&mut self, mut slot: u32) {
        // Anything else catches up at the next step of the clock, or the next update.
        self.poses_stale = true;
        while slot != crate::tree::ROOT {
            if let Some(id) = self.tree.nodes.at(slot).animator {
                self.edit_animator(id, true, |_, _| false);
            }
            slot = self.tree.links[slot as usize].parent;
        }
    }
}
