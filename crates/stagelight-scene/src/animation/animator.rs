//! Blending the tracks that play on a root into a pose.

use glam::{Quat, Vec4};
use rustc_hash::FxHashMap;

use super::clip::slerp;
use super::root_motion::Travel;
use super::track::{Binding, Source, Track};
use super::values::{VALUE, Values};
use crate::handle::{AnimatorId, Handle};
use crate::tree::{DRIVEN, MORPH, ROTATION, SCALE};
use crate::{ClipId, NodeId, Scene};

pub(super) struct Layer {
    pub number: u32,
    pub weight: f32,
    /// Oldest first. Each fades in over the blend of those before it.
    pub tracks: Vec<Track>,
}

/// All that plays on one root node.
#[derive(Default)]
pub(crate) struct Animator {
    pub(super) root: u32,
    /// In rising order of number.
    pub(super) layers: Vec<Layer>,
    pub(super) values: Values,
    /// The joint whose motion was last asked for, and the motion that the host has yet to take.
    pub(super) root_joint: Option<NodeId>,
    pub(super) travel: Travel,
    /// Each part of a node that any track drives.
    slots: Vec<(NodeId, u32)>,
    /// By slot: the pose of the layers so far, and of the present layer, track and clip.
    poses: [Vec<Vec4>; 4],
}

fn blend(slots: &[(NodeId, u32)], pose: &mut [Vec4], towards: &[Vec4], fraction: f32) {
    for ((value, &target), &(_, part)) in pose.iter_mut().zip(towards).zip(slots) {
        if fraction >= 1.0 {
            *value = target;
        } else if fraction > 0.0 && *value != target {
            *value = if part == ROTATION { slerp(*value, target, fraction) } else { value.lerp(target, fraction) };
        }
    }
}

/// `base`, changed as `reference` must be to give `value`.
fn add_difference(base: Vec4, value: Vec4, reference: Vec4, part: u32) -> Vec4 {
    match part {
        ROTATION => {
            let [base, value, reference] = [base, value, reference].map(Quat::from_vec4);
            (base * reference.conjugate() * value).normalize().into()
        }
        SCALE => Vec4::select((value / reference).is_finite_mask(), base * (value / reference), base),
        _ => base + (value - reference),
    }
}

impl Source {
    /// Writes its samples over the pose of the layers below.
    fn lay_over(&self, pose: &mut [Vec4]) {
        for (index, (binding, &slot)) in self.bindings.iter().zip(&self.slots).enumerate() {
            let (base, sample) = (&mut pose[slot as usize], self.samples[binding.sample as usize]);
            *base = self.reference.get(index).map_or(sample, |&zero| add_difference(*base, sample, zero, binding.part));
        }
    }
}

impl Scene {
    /// Lists the parts that the tracks drive, and returns to rest those that none drives any more.
    fn assign_slots(&mut self, animator: &mut Animator) {
        let before = std::mem::take(&mut animator.slots);
        let mut known = FxHashMap::default();
        let tracks = animator.layers.iter_mut().flat_map(|layer| &mut layer.tracks);
        for source in tracks.flat_map(|track| &mut track.sources) {
            source.slots.clear();
            source.slots.extend(source.bindings.iter().map(|&Binding { node, part, .. }| {
                *known.entry((node, part)).or_insert_with(|| {
                    animator.slots.push((node, part));
                    animator.slots.len() as u32 - 1
                })
            }));
        }
        for (node, part) in before.into_iter().filter(|slot| !known.contains_key(slot)) {
            if part >= VALUE {
                self.release_value(&mut animator.values, part);
            } else if self.contains_node(node) {
                self.tree.links[node.index()].flags &= !(DRIVEN << part.min(MORPH));
                self.drive(node, part, self.rest_value(node, part));
            }
        }
        for &(node, part) in &animator.slots {
            if part >= VALUE {
                self.hold_value(animator.root, &mut animator.values, part);
            } else if self.contains_node(node) {
                self.tree.links[node.index()].flags |= DRIVEN << part.min(MORPH);
            }
        }
        for pose in animator.poses.iter_mut() {
            pose.resize(animator.slots.len(), Vec4::ZERO);
        }
    }

    pub(super) fn rest_value(&self, node: NodeId, part: u32) -> Vec4 {
        let Ok(node) = self.tree.get(node) else { return Vec4::W };
        let weights = || node.morph.as_ref()?.rest.get((part - MORPH) as usize);
        node.rest.get(part as usize).or_else(weights).copied().unwrap_or_default()
    }

    /// Writes a part of a node, unless the node is gone or the host overrides that part.
    #[inline]
    pub(super) fn drive(&mut self, node: NodeId, part: u32, value: Vec4) {
        if !self.tree.links[node.index()].accepts(node, part.min(MORPH)) {
            return;
        }
        if part < MORPH {
            self.tree.write(node.slot(), part, value);
        } else {
            self.write_weights(node.slot(), part - MORPH, value);
        }
    }

    pub(super) fn slot_rest(&self, values: &Values, node: NodeId, part: u32) -> Vec4 {
        if part >= VALUE { self.value_rest(values, part) } else { self.rest_value(node, part) }
    }

    #[inline]
    fn drive_slot(&mut self, values: &Values, node: NodeId, part: u32, value: Vec4) {
        if part >= VALUE { self.drive_value(values, part, value) } else { self.drive(node, part, value) }
    }

    /// Writes an animator's pose for the present time. Unless `forced`, it does nothing while the clips stand still.
    fn pose(&mut self, animator: &mut Animator, mut forced: bool) {
        let now = self.time;
        let mut dropped = false;
        for layer in &mut animator.layers {
            if let Some(last) = layer.tracks.iter().rposition(|track| track.fade(now) >= 1.0) {
                let spent = last + usize::from(layer.tracks[last].sources.is_empty());
                dropped |= layer.tracks.drain(..spent).count() > 0;
                // With the earlier tracks gone, a fade cannot be rewound.
                if let Some(track) = layer.tracks.first_mut().filter(|track| spent == last && track.fade_length > 0.0) {
                    (track.fade_length, forced) = (0.0, true);
                }
            }
            for track in &mut layer.tracks {
                forced |= track.fade_length > 0.0;
                for index in 0..track.sources.len() {
                    let time = track.moment(&track.sources[index], now).time as f32;
                    let source = &mut track.sources[index];
                    if source.weight > 0.0 && source.sampled_at.replace(time) != Some(time) {
                        self.clips[source.clip].sample(time, &mut source.cursors, &mut source.samples);
                        if let Some(curves) = &source.root_curves {
                            curves.keep_in_place(&mut source.samples);
                        }
                        forced = true;
                    }
                }
            }
        }
        if dropped {
            self.assign_slots(animator);
        } else if !forced {
            return;
        }
        if let [layer] = &animator.layers[..]
            && let [track] = &layer.tracks[..]
            && let [source] = &track.sources[..]
            && layer.weight >= 1.0
            && track.fade_length == 0.0
            && !track.playback.additive
        {
            let value = |binding: &Binding| (binding.node, binding.part, source.samples[binding.sample as usize]);
            let (placements, others) = source.bindings.split_at(source.first_other);
            self.tree.drive(placements.iter().map(value));
            for (node, part, value) in others.iter().map(value) {
                self.drive_slot(&animator.values, node, part, value);
            }
        } else {
            self.pose_blended(animator);
        }
    }

    fn pose_blended(&mut self, animator: &mut Animator) {
        let Animator { layers, slots, values, poses: [below, layer_pose, track_pose, clip_pose], .. } = animator;
        for (value, &(node, part)) in below.iter_mut().zip(&*slots) {
            *value = self.slot_rest(values, node, part);
        }
        for layer in layers.iter().filter(|layer| layer.weight > 0.0) {
            layer_pose.copy_from_slice(below);
            for track in &layer.tracks {
                track_pose.copy_from_slice(below);
                // A running mean: each clip takes its share of the weight so far.
                let mut total = 0.0;
                for source in track.sources.iter().filter(|source| source.weight > 0.0) {
                    if total == 0.0 {
                        source.lay_over(track_pose);
                    } else {
                        clip_pose.copy_from_slice(below);
                        source.lay_over(clip_pose);
                        blend(slots, track_pose, clip_pose, source.weight / (total + source.weight));
                    }
                    total += source.weight;
                }
                blend(slots, layer_pose, track_pose, track.fade(self.time));
            }
            blend(slots, below, layer_pose, layer.weight);
        }
        for (&(node, part), &value) in slots.iter().zip(&*below) {
            self.drive_slot(values, node, part, value);
        }
    }

    /// Lends an animator to `edit` and then poses it. `edit` returns whether it changed the tracks or their bindings.
    pub(super) fn edit_animator(
        &mut self,
        id: AnimatorId,
        forced: bool,
        edit: impl FnOnce(&mut Self, &mut Animator) -> bool,
    ) {
        let mut animator = std::mem::take(&mut self.animators[id]);
        if edit(self, &mut animator) {
            self.assign_slots(&mut animator);
        }
        self.pose(&mut animator, forced);
        self.animators[id] = animator;
    }

    fn edit_animators(&mut self, forced: bool, edit: impl Fn(&mut Self, &mut Animator) -> bool) {
        for slot in 0..self.animators.slot_count() {
            if let Some(id) = self.animators.id_at(slot) {
                self.edit_animator(id, forced, &edit);
            }
        }
    }

    pub(crate) fn pose_all(&mut self) {
        let forced = std::mem::take(&mut self.poses_stale);
        self.edit_animators(forced, |_, _| false);
    }

    /// Gathers the root motion and events since the clock read `before`, and poses everything.
    pub(super) fn step_all(&mut self, before: f64) {
        let forced = std::mem::take(&mut self.poses_stale);
        self.animation_events.clear();
        self.edit_animators(forced, |scene, animator| {
            if before != scene.time {
                scene.gather_root_motion(animator, before);
                scene.gather_events(animator, before);
            }
            false
        });
    }

    /// Gives back the lights, cameras, visibility and materials that clips hold, so that a reload meets their own
    /// values. [`retarget_animators`](Self::retarget_animators) takes them again.
    pub(crate) fn release_animated_values(&mut self) {
        for slot in 0..self.animators.slot_count() {
            if let Some(id) = self.animators.id_at(slot) {
                let mut values = std::mem::take(&mut self.animators[id].values);
                self.release_values(&mut values);
                self.animators[id].values = values;
            }
        }
    }

    /// Binds every track again, after clips or instances have been replaced.
    pub(crate) fn retarget_animators(&mut self) {
        self.edit_animators(true, |scene, animator| {
            for track in animator.layers.iter_mut().flat_map(|layer| &mut layer.tracks) {
                if track.space.is_some() {
                    track.anchor_at(scene.time);
                }
                scene.bind_track(animator.root, track, &mut animator.values);
            }
            true
        });
    }

    /// Stops all that plays on a root, and returns its nodes to rest.
    pub(crate) fn drop_animator(&mut self, root: u32) {
        if let Some(mut animator) =
            self.tree.nodes.at_mut(root).animator.take().and_then(|id| self.animators.remove(id).ok())
        {
            animator.layers.clear();
            self.assign_slots(&mut animator);
            self.release_values(&mut animator.values);
        }
    }

    pub(crate) fn is_clip_playing(&self, clip: ClipId) -> bool {
        let layers = self.animators.iter().flat_map(|(_, animator)| &animator.layers);
        let plays = |track: &Track| track.sources.iter().any(|source| source.clip == clip);
        layers.flat_map(|layer| &layer.tracks).any(plays)
    }
}
