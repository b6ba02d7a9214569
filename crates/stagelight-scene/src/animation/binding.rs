//! Finding what a clip drives.

use glam::Vec4;
use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::ChannelTarget;

use super::clip::{Channel, Clip, Driven};
use super::track::{Binding, Source, Track};
use super::values::{VALUE, Values};
use crate::error::{Result, require};
use crate::handle::Handle;
use crate::object::ANIMATED;
use crate::tree::MORPH;
use crate::{ClipId, NodeId, Playback, Scene};

type NodesByName<'a> = FxHashMap<&'a str, Vec<NodeId>>;

impl Scene {
    /// The nodes under a root by name. An instance's clips stay out of other instances that it carries.
    fn nodes_by_name(&self, root: u32) -> NodesByName<'_> {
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

    /// Whether a clip's indices of nodes and materials are those of the instance at `root`.
    fn is_own_clip(&self, root: u32, id: ClipId) -> bool {
        let model = self.tree.nodes.at(root).instance.as_ref().map(|instance| &self.models[instance.model]);
        self.clips[id].node_names.is_empty() || model.is_some_and(|model| model.template.clips.contains(&id))
    }

    /// Refuses a clip that cannot play on a root as `playback` asks.
    pub(super) fn check_targets(&self, root: NodeId, id: ClipId, playback: &Playback) -> Result {
        let clip = self.clips.get(id)?;
        if clip.channels.iter().all(|channel| matches!(channel.target, ChannelTarget::Named(_))) {
            return Ok(());
        }
        if self.is_own_clip(root.slot(), id) {
            return self.instance_model(root).map(drop);
        }
        let (named, name) = (self.nodes_by_name(root.slot()), &clip.name);
        let is_found = |channel: &Channel| clip.target_name(channel).is_some_and(|name| named.contains_key(name));
        require!(
            clip.channels.iter().any(is_found),
            "clip {name:?} is for another rig: none of its nodes' names is here"
        );
        let moving = clip.channels.iter().filter(|channel| !clip.curves[channel.curve].is_constant);
        let mut missing: Vec<_> = moving.filter(|it| !is_found(it)).filter_map(|it| clip.target_name(it)).collect();
        missing.sort_unstable();
        missing.dedup();
        require!(
            missing.is_empty() || playback.partial,
            "clip {name:?} moves {} joints that this rig lacks, such as {:?}; name them alike, or play it as partial",
            missing.len(),
            &missing[..missing.len().min(4)]
        );
        Ok(())
    }

    /// Each channel of a clip with each node that it drives.
    fn channel_nodes(&self, root: u32, id: ClipId, mask: Option<NodeId>) -> Vec<(usize, NodeId)> {
        let (clip, is_own): (&Clip, _) = (&self.clips[id], self.is_own_clip(root, id));
        let made = self.tree.nodes.at(root).instance.as_ref().map_or(&[][..], |instance| &instance.made);
        let (mut named, mut found) = (None, Vec::new());
        for (index, channel) in clip.channels.iter().enumerate() {
            let nodes = match channel.target {
                ChannelTarget::Node(node) if is_own => made.get(node).map(|made| std::slice::from_ref(&made.node)),
                _ => {
                    let named = named.get_or_insert_with(|| self.nodes_by_name(root));
                    clip.target_name(channel).and_then(|name| named.get(name)).map(Vec::as_slice)
                }
            };
            for &node in nodes.into_iter().flatten().filter(|&&node| self.contains_node(node)) {
                if mask.is_none_or(|mask| self.tree.ancestry(node.slot()).any(|up| self.tree.id(up) == mask)) {
                    found.push((index, node));
                }
            }
        }
        found
    }

    /// Returns the parts that will stir, by the slots of their nodes.
    fn bind_source(
        &self,
        root: u32,
        mask: Option<NodeId>,
        source: &mut Source,
        values: &mut Values,
    ) -> Vec<(u32, u32)> {
        let clip = &self.clips[source.clip];
        source.bindings.clear();
        (source.duration, source.sampled_at, source.root_curves) = (clip.duration.into(), None, None);
        source.cursors = vec![0; clip.curves.len()];
        source.samples = vec![Vec4::ZERO; clip.sample_count];
        let mut stirred = Vec::new();
        for (channel, node) in self.channel_nodes(root, source.clip, mask) {
            let Channel { driven, curve, .. } = clip.channels[channel];
            let curve = &clip.curves[curve];
            let part = match driven {
                Driven::Part(part) => part,
                Driven::Value(property) => values.part_of_node(node, property),
            };
            let binding = |row| Binding { node, part: part + row, sample: curve.first_sample as u32 + row };
            source.bindings.extend((0..curve.rows as u32).map(binding));
            if !curve.is_constant && part < VALUE {
                stirred.push((node.slot(), part));
            }
        }
        let instance = self.tree.nodes.at(root).instance.as_ref().filter(|_| self.is_own_clip(root, source.clip));
        let materials = instance.map_or(&[][..], |instance| &self.models[instance.model].template.materials);
        for channel in clip.material_channels.iter().filter(|_| mask.is_none()) {
            let Some(&material) = materials.get(channel.material) else { continue };
            let (part, sample) =
                (values.part_of_material(material, &channel.uniform), clip.curves[channel.curve].first_sample);
            source.bindings.push(Binding { node: self.tree.id(root), part, sample: sample as u32 });
        }
        source.bindings.sort_by_key(|binding| (binding.part >= MORPH, binding.node.slot()));
        source.first_other = source.bindings.partition_point(|binding| binding.part < MORPH);
        stirred
    }

    /// Finds what a track's clips drive. A clip that is gone leaves the track.
    pub(super) fn bind_track(&mut self, root: u32, track: &mut Track, values: &mut Values) {
        track.sources.retain(|source| self.clips.contains(source.clip));
        let playback = track.playback;
        for source in &mut track.sources {
            let stirred = self.bind_source(root, playback.mask, source, values);
            self.expect_motion(stirred);
            if let Some(joint) = playback.root_motion {
                self.bind_root_motion(root, joint, playback.root_turns, source);
            }
            if playback.additive {
                self.bind_reference(root, playback.reference, source, values);
            }
        }
        self.align_phases(track);
        track.weigh();
    }

    /// Takes the first pose of `reference`, or of the source's own clip, as no change.
    fn bind_reference(&self, root: u32, reference: Option<ClipId>, source: &mut Source, values: &mut Values) {
        let clip = reference.filter(|&clip| self.clips.contains(clip)).unwrap_or(source.clip);
        let mut first = Source::new(clip, source.position);
        self.bind_source(root, None, &mut first, values);
        self.clips[clip].sample(0.0, &mut first.cursors, &mut first.samples);
        let posed: FxHashMap<_, _> =
            first.bindings.iter().map(|it| ((it.node, it.part), first.samples[it.sample as usize])).collect();
        let value = |&Binding { node, part, .. }: &Binding| {
            posed.get(&(node, part)).copied().unwrap_or_else(|| self.slot_rest(values, node, part))
        };
        source.reference = source.bindings.iter().map(value).collect();
    }

    /// Moves objects out of the static set before they stir, so that cached shadows are not redrawn when they do.
    fn expect_motion(&mut self, parts: Vec<(u32, u32)>) {
        let (mut seen, mut seen_skins) = (FxHashSet::default(), FxHashSet::default());
        for (top, part) in parts {
            if part == MORPH {
                for &object in self.tree.nodes.at(top).objects.iter() {
                    self.objects.touch(object, ANIMATED);
                }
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
                for &object in node.objects.iter().chain(skinned) {
                    self.objects.touch(object, ANIMATED);
                }
                next = self.tree.step(slot, top);
            }
        }
    }
}
