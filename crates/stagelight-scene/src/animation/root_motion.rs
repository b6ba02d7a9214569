//! Root motion: the way that a clip carries one joint over the ground is taken out of the pose, and given to the host.
//!
//! The ground is the XZ plane of the node that the clip plays on, which is called root space here.

use std::f32::consts::{PI, TAU};
use std::ops::Mul;

use glam::{Affine3A, Quat, Vec3, Vec4, Vec4Swizzles};
use stagelight_assets::Transform;

use super::Animator;
use super::clip::Clip;
use super::track::{Moment, Source, Track};
use crate::error::{Result, require};
use crate::handle::Handle;
use crate::tree::{ROTATION, TRANSLATION, place, to_transform};
use crate::{NodeId, Scene};

/// A turn about +Y in radians, and then a translation along the ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Travel {
    translation: Vec3,
    yaw: f32,
}

impl Mul for Travel {
    type Output = Self;

    /// This, and then `next` from where it ends.
    fn mul(self, next: Self) -> Self {
        let translation = self.translation + Quat::from_rotation_y(self.yaw) * next.translation;
        Self { translation, yaw: self.yaw + next.yaw }
    }
}

impl Travel {
    fn inverse(self) -> Self {
        Self { translation: Quat::from_rotation_y(-self.yaw) * -self.translation, yaw: -self.yaw }
    }

    fn repeated(self, times: i64) -> Self {
        let (mut whole, mut power) = (Self::default(), if times < 0 { self.inverse() } else { self });
        let mut times = times.unsigned_abs();
        while times > 0 {
            if times & 1 != 0 {
                whole = whole * power;
            }
            (power, times) = (power * power, times >> 1);
        }
        whole
    }

    fn lerp(self, to: Self, fraction: f32) -> Self {
        Self {
            translation: self.translation.lerp(to.translation, fraction),
            yaw: self.yaw + (to.yaw - self.yaw) * fraction,
        }
    }
}

/// The curves of one clip that place the joint.
pub(super) struct RootCurves {
    /// For translation and rotation: the curve, and its place among the samples. Without one, `first` holds.
    curves: [Option<(usize, usize)>; 2],
    /// The joint's translation and rotation as the clip starts.
    first: [Vec4; 2],
    /// Where the two samples that keep the joint in place go.
    in_place: usize,
    root_from_parent: Affine3A,
    parent_from_root: Affine3A,
    /// Root space's +Y in the parent's, reversed by a mirror; zero if turns stay in the pose.
    up: Vec3,
}

impl RootCurves {
    /// The twist about `up` since the clip's start.
    fn yaw(&self, rotation: Vec4) -> f32 {
        if self.up == Vec3::ZERO {
            return 0.0;
        }
        let turn = Quat::from_vec4(rotation) * Quat::from_vec4(self.first[1]).conjugate();
        2.0 * turn.xyz().dot(self.up).atan2(turn.w)
    }

    fn on_ground(&self, translation: Vec4) -> Vec3 {
        self.root_from_parent.transform_point3(translation.xyz()).with_y(0.0)
    }

    pub fn keep_in_place(&self, samples: &mut [Vec4]) {
        let [translation, rotation] = [0, 1].map(|part| self.curves[part].map_or(self.first[part], |it| samples[it.1]));
        let way = self.parent_from_root.transform_vector3(self.on_ground(translation) - self.on_ground(self.first[0]));
        let unturn = Quat::from_scaled_axis(self.up * -self.yaw(rotation));
        samples[self.in_place] = translation - way.extend(0.0);
        samples[self.in_place + 1] = (unturn * Quat::from_vec4(rotation)).into();
    }

    /// What takes the pose that is kept in place to the clip's own, at a time.
    fn travel_at(&self, clip: &Clip, time: f64) -> Travel {
        let value =
            |part: usize| self.curves[part].map_or(self.first[part], |it| clip.curves[it.0].value_at(time as f32));
        let yaw = self.yaw(value(1));
        Travel {
            translation: self.on_ground(value(0)) - Quat::from_rotation_y(yaw) * self.on_ground(self.first[0]),
            yaw,
        }
    }

    fn travel_between(&self, clip: &Clip, from: Moment, to: Moment) -> Travel {
        let mut travel = self.travel_at(clip, from.time).inverse();
        if from.lap != to.lap {
            travel = travel * self.travel_at(clip, clip.duration.into()).repeated(to.lap.saturating_sub(from.lap));
        }
        travel = travel * self.travel_at(clip, to.time);
        // The shorter way round, so that it can be blended.
        Travel { yaw: travel.yaw - TAU * ((travel.yaw + PI) / TAU).floor(), ..travel }
    }
}

impl Scene {
    pub(super) fn check_root_joint(&self, root: NodeId, joint: NodeId) -> Result {
        let is_under = self.tree.ancestry(self.tree.slot(joint)?).skip(1).any(|slot| slot == root.slot());
        let name = &self.tree.nodes[joint].name;
        require!(is_under, "root motion needs a joint under the node that plays the clip, and {name:?} is not");
        Ok(())
    }

    /// Points the joint's bindings at samples that keep it in place.
    pub(super) fn bind_root_motion(&self, root: u32, joint: NodeId, turns: bool, source: &mut Source) {
        let (Ok(node), clip) = (self.tree.get(joint), &self.clips[source.clip]) else { return };
        let (in_place, mut curves) = (source.samples.len(), [None; 2]);
        let mut first = [node.rest[TRANSLATION as usize], node.rest[ROTATION as usize]];
        source.samples.extend(first);
        for binding in source.bindings.iter_mut().filter(|binding| binding.node == joint && binding.part <= ROTATION) {
            let (part, sample) = (binding.part as usize, binding.sample as usize);
            let curve = clip.curves.partition_point(|curve| curve.first_sample < sample);
            (curves[part], first[part]) = (Some((curve, sample)), clip.curves[curve].value_at(0.0));
            binding.sample = (in_place + part) as u32;
        }
        let between = self.tree.ancestry(joint.slot()).skip(1).take_while(|&slot| slot != root);
        let root_from_parent = between
            .fold(Affine3A::IDENTITY, |below, slot| place(&Affine3A::IDENTITY, &self.tree.nodes.at(slot).rest) * below);
        let parent_from_root = Some(root_from_parent.inverse()).filter(Affine3A::is_finite).unwrap_or(Affine3A::ZERO);
        let up = parent_from_root.transform_vector3(Vec3::Y) * root_from_parent.matrix3.determinant().signum();
        let up = if turns { up.normalize_or_zero() } else { Vec3::ZERO };
        source.root_curves = Some(RootCurves { curves, first, in_place, root_from_parent, parent_from_root, up });
    }

    /// A clip that leaves the joint alone lets the motion of the layers below through.
    fn track_travel(&self, track: &Track, joint: NodeId, before: f64, below: Travel) -> Travel {
        let (mut travel, mut total) = (below, 0.0);
        for source in track.sources.iter().filter(|source| source.weight > 0.0) {
            let own = source.root_curves.as_ref().map_or(Travel::default(), |curves| {
                let (from, to) = (track.moment(source, before), track.moment(source, self.time));
                curves.travel_between(&self.clips[source.clip], from, to)
            });
            let placements = &source.bindings[..source.first_other];
            let drives = placements.binary_search_by_key(&joint.slot(), |binding| binding.node.slot()).is_ok();
            let own = if drives && !track.playback.additive { own } else { below * own };
            total += source.weight;
            travel = travel.lerp(own, source.weight / total);
        }
        travel
    }

    /// Blends the tracks' motion since the clock read `before`, as their poses are blended.
    pub(super) fn gather_root_motion(&self, animator: &mut Animator, before: f64) {
        let Some(joint) = animator.root_joint else { return };
        let mut below = Travel::default();
        for layer in &animator.layers {
            let mut travel = below;
            for track in &layer.tracks {
                let fade = track.fade((before + self.time) / 2.0);
                travel = travel.lerp(self.track_travel(track, joint, before, below), fade);
            }
            below = below.lerp(travel, layer.weight);
        }
        animator.travel = animator.travel * below;
    }

    /// How far clips with [root motion](crate::Playback::root_motion) have carried a node since the last call, in that
    /// node's own space as it was then. The node is not moved, so that a game can first test the step against walls.
    pub fn take_root_motion(&mut self, root: NodeId) -> Result<Transform> {
        let animator = self.tree.get(root)?.animator;
        let Travel { translation, yaw } =
            animator.map(|id| std::mem::take(&mut self.animators[id].travel)).unwrap_or_default();
        Ok(Transform { translation, rotation: Quat::from_rotation_y(yaw), scale: Vec3::ONE })
    }

    /// Moves a node by what [`take_root_motion`](Self::take_root_motion) gives.
    pub fn apply_root_motion(&mut self, root: NodeId) -> Result {
        let step = self.take_root_motion(root)?;
        let mut place = to_transform(self.tree.nodes[root].rest);
        place.translation += place.rotation * (place.scale * step.translation);
        // In a mirror a left turn is a right one.
        place.rotation *= if place.scale.x * place.scale.z < 0.0 { step.rotation.conjugate() } else { step.rotation };
        self.set_transform(root, place)
    }
}
