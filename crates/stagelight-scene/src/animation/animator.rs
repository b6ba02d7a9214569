//! Binding clips to nodes, and blending them into a pose.

use glam::Vec4;
use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::ChannelTarget;

use super::clip::{Clip, slerp};
use crate::handle::{AnimatorId, Handle};
use crate::object::ANIMATED;
use crate::tree::{DRIVEN, MORPH, ROTATION};
use crate::{ClipId, NodeId, Scene};

/// One sample of a clip, and the part of a node that it drives.
#[derive(Clone, Copy)]
struct Binding {
    node: NodeId,
    part: u32,
    sample: u32,
}

/// One playback of a clip.
#[derive(Default)]
pub(super) struct Track {
    /// `None` stands for the pose of the layers below, which a fade-out goes to.
    pub clip: Option<ClipId>,
    pub looping: bool,
    pub speed: f64,
    /// The clip's time was `clip_anchor` when the scene's was `scene_anchor`. Nothing accumulates from frame to frame.
    pub clip_anchor: f64,
    pub scene_anchor: f64,
    /// In the scene's time.
    pub fade_start: f64,
    pub fade_length: f64,
    pub mask: Option<NodeId>,
    /// Placements in the order of their nodes, then from `first_weights` on, morph weights.
    bindings: Vec<Binding>,
    first_weights: usize,
    /// By binding: its index among the animator's slots.
    slots: Vec<u32>,
    cursors: Vec<u32>,
    samples: Vec<Vec4>,
    sampled_at: Option<f32>,
}

impl Track {
    pub fn unbounded_time(&self, now: f64) -> f64 {
        self.clip_anchor + (now - self.scene_anchor) * self.speed
    }

    pub fn time(&self, now: f64, duration: f32) -> f64 {
        let (time, duration) = (self.unbounded_time(now), f64::from(duration));
        if self.looping && duration > 0.0 { time.rem_euclid(duration) } else { time.clamp(0.0, duration) }
    }

    pub fn fade(&self, now: f64) -> f32 {
        if self.fade_length > 0.0 { ((now - self.fade_start) / self.fade_length).clamp(0.0, 1.0) as f32 } else { 1.0 }
    }
}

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
    /// Each part of a node that any track drives.
    slots: Vec<(NodeId, u32)>,
    /// By slot: the pose of the layers so far, of the present layer, and of the present track.
    poses: [Vec<Vec4>; 3],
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

impl Scene {
    /// The nodes under a root by name. An instance's clips stay out of other instances that it carries.
    fn nodes_by_name(&self, root: u32) -> FxHashMap<&str, Vec<NodeId>> {
        let is_instance = |slot: u32| self.tree.nodes.at(slot).instance.is_some();
        let (mut named, mut next) = (FxHashMap::<_, Vec<_>>::default(), Some(root));
        while let Some(slot) = next {
            if slot != root && is_instance(slot) && is_instance(root) {
                next = self.tree.step_over(slot, root);
                continue;
            }
            // An instance's root bears its file's name and belongs to the host.
            if !is_instance(slot) {
                named.entry(&*self.tree.nodes.at(slot).name).or_default().push(self.tree.id(slot));
            }
            next = self.tree.step(slot, root);
        }
        named
    }

    /// Finds the nodes that a track's clip drives.
    pub(super) fn bind_track(&mut self, root: u32, track: &mut Track) {
        track.bindings.clear();
        (track.first_weights, track.sampled_at) = (0, None);
        track.clip = track.clip.filter(|&clip| self.clips.contains(clip));
        let Some(clip): Option<&Clip> = track.clip.map(|clip| &self.clips[clip]) else { return };
        track.cursors = vec![0; clip.curves.len()];
        track.samples = vec![Vec4::ZERO; clip.sample_count];
        let made = self.tree.nodes.at(root).instance.as_ref().map_or(&[][..], |instance| &instance.made);
        let (mut named, mut stirred) = (None, Vec::new());
        for channel in &clip.channels {
            let nodes = match &channel.target {
                ChannelTarget::Node(index) => made.get(*index).map(|made| std::slice::from_ref(&made.node)),
                ChannelTarget::Named(name) => {
                    named.get_or_insert_with(|| self.nodes_by_name(root)).get(name.as_str()).map(Vec::as_slice)
                }
            };
            let curve = &clip.curves[channel.curve];
            for &node in nodes.into_iter().flatten().filter(|&&node| self.contains_node(node)) {
                if track.mask.is_some_and(|mask| self.tree.ancestry(node.slot()).all(|up| self.tree.id(up) != mask)) {
                    continue;
                }
                let binding = |row| Binding { node, part: channel.part + row, sample: curve.first_sample as u32 + row };
                track.bindings.extend((0..curve.rows as u32).map(binding));
                stirred.extend((!curve.is_constant).then_some((node.slot(), channel.part)));
            }
        }
        track.bindings.sort_by_key(|binding| (binding.part >= MORPH, binding.node.slot()));
        track.first_weights = track.bindings.partition_point(|binding| binding.part < MORPH);
        self.expect_motion(stirred);
    }

    /// Moves objects out of the static set before they stir, so that cached shadows are not redrawn when they do.
    fn expect_motion(&mut self, parts: Vec<(u32, u32)>) {
        let (mut seen, mut seen_skins) = (FxHashSet::default(), FxHashSet::default());
        for (top, part) in parts {
            if part == MORPH {
                self.tree.nodes.at(top).objects.iter().for_each(|&object| self.objects.touch(object, ANIMATED));
                continue;
            }
            let mut next = Some(top);
            while let Some(slot) = next {
                if !seen.insert(slot) {
                    next = self.tree.step_over(slot, top);
                    continue;
                }
                let node = self.tree.nodes.at(slot);
                let skins = node.skins.iter().filter(|&&skin| seen_skins.insert(skin));
                let skinned = skins.flat_map(|&skin| &self.skins.entries[skin].objects);
                node.objects.iter().chain(skinned).for_each(|&object| self.objects.touch(object, ANIMATED));
                next = self.tree.step(slot, top);
            }
        }
    }

    /// Lists the parts that the tracks drive, and returns to rest those that none drives any more.
    fn assign_slots(&mut self, animator: &mut Animator) {
        let before = std::mem::take(&mut animator.slots);
        let mut known = FxHashMap::default();
        for track in animator.layers.iter_mut().flat_map(|layer| &mut layer.tracks) {
            track.slots.clear();
            track.slots.extend(track.bindings.iter().map(|&Binding { node, part, .. }| {
                *known.entry((node, part)).or_insert_with(|| {
                    animator.slots.push((node, part));
                    animator.slots.len() as u32 - 1
                })
            }));
        }
        for (node, part) in before.into_iter().filter(|slot| !known.contains_key(slot)) {
            if self.contains_node(node) {
                self.tree.links[node.index()].flags &= !(DRIVEN << part.min(MORPH));
                self.drive(node, part, self.rest_value(node, part));
            }
        }
        for &(node, part) in &animator.slots {
            if self.contains_node(node) {
                self.tree.links[node.index()].flags |= DRIVEN << part.min(MORPH);
            }
        }
        animator.poses.iter_mut().for_each(|pose| pose.resize(animator.slots.len(), Vec4::ZERO));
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

    /// Writes an animator's pose for the present time. Unless `forced`, it does nothing while the clips stand still.
    fn pose(&mut self, animator: &mut Animator, mut forced: bool) {
        let now = self.time;
        let mut dropped = false;
        for layer in &mut animator.layers {
            if let Some(last) = layer.tracks.iter().rposition(|track| track.fade(now) >= 1.0) {
                let spent = last + usize::from(layer.tracks[last].clip.is_none());
                dropped |= layer.tracks.drain(..spent).count() > 0;
                // With the earlier tracks gone, a fade cannot be rewound.
                if let Some(track) = layer.tracks.first_mut().filter(|track| spent == last && track.fade_length > 0.0) {
                    (track.fade_length, forced) = (0.0, true);
                }
            }
            for track in &mut layer.tracks {
                forced |= track.fade_length > 0.0;
                let Some(clip) = track.clip.map(|clip| &self.clips[clip]) else { continue };
                let time = track.time(now, clip.duration) as f32;
                if track.sampled_at.replace(time) != Some(time) {
                    clip.sample(time, &mut track.cursors, &mut track.samples);
                    forced = true;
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
            && layer.weight >= 1.0
            && track.fade_length == 0.0
        {
            let value = |binding: &Binding| (binding.node, binding.part, track.samples[binding.sample as usize]);
            let (placements, weights) = track.bindings.split_at(track.first_weights);
            self.tree.drive(placements.iter().map(value));
            weights.iter().map(value).for_each(|(node, part, value)| self.drive(node, part, value));
        } else {
            self.pose_blended(animator);
        }
    }

    fn pose_blended(&mut self, animator: &mut Animator) {
        let Animator { layers, slots, poses: [below, layer_pose, track_pose], .. } = animator;
        below.iter_mut().zip(&*slots).for_each(|(value, &(node, part))| *value = self.rest_value(node, part));
        for layer in layers.iter().filter(|layer| layer.weight > 0.0) {
            layer_pose.copy_from_slice(below);
            for track in &layer.tracks {
                track_pose.copy_from_slice(below);
                for (binding, &slot) in track.bindings.iter().zip(&track.slots) {
                    track_pose[slot as usize] = track.samples[binding.sample as usize];
                }
                blend(slots, layer_pose, track_pose, track.fade(self.time));
            }
            blend(slots, below, layer_pose, layer.weight);
        }
        slots.iter().zip(&*below).for_each(|(&(node, part), &value)| self.drive(node, part, value));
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

    /// Binds every track again, after clips or instances have been replaced.
    pub(crate) fn retarget_animators(&mut self) {
        self.edit_animators(true, |scene, animator| {
            let tracks = animator.layers.iter_mut().flat_map(|layer| &mut layer.tracks);
            tracks.for_each(|track| scene.bind_track(animator.root, track));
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
        }
    }

    pub(crate) fn is_clip_playing(&self, clip: ClipId) -> bool {
        let layers = self.animators.iter().flat_map(|(_, animator)| &animator.layers);
        layers.flat_map(|layer| &layer.tracks).any(|track| track.clip == Some(clip))
    }
}
