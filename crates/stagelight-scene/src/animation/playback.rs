//! Starting, steering and stopping clips.

use glam::Vec2;

use super::Animator;
use super::animator::Layer;
use super::track::{Source, Space, Track};
use crate::error::{Result, SceneError, finite};
use crate::handle::AnimatorId;
use crate::{ClipId, NodeId, Scene};

/// A host that starts a fade on every frame would otherwise pile tracks up.
const MAX_TRACKS: usize = 8;

/// How to play a clip. The default loops from the start at normal speed, at once, on layer 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// Whether it repeats. If not, it holds its last pose.
    pub looping: bool,
    /// Seconds of clip for each second of scene; 0 pauses, and a negative speed plays backwards.
    pub speed: f32,
    /// Where in the clip it starts, in seconds.
    pub time: f64,
    /// Seconds over which it takes the place of whatever its layer showed.
    pub fade: f32,
    /// Higher layers are blended over lower ones.
    pub layer: u32,
    /// How much of the layer shows, from 0 to 1.
    pub weight: f32,
    /// Limits it to this node and its descendants.
    pub mask: Option<NodeId>,
    /// Whether it adds to the layers below how far it differs from its first pose, in place of covering them.
    pub additive: bool,
    /// The clip whose first pose an additive one is measured from, if not its own.
    pub reference: Option<ClipId>,
    /// The joint whose travel over the ground goes to [`Scene::take_root_motion`], and not into the pose.
    pub root_motion: Option<NodeId>,
    /// Whether that joint's turning about +Y goes there too.
    pub root_turns: bool,
    /// Whether a clip from another model may play although this one lacks some of the joints that it moves.
    pub partial: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            looping: true,
            speed: 1.0,
            time: 0.0,
            fade: 0.0,
            layer: 0,
            weight: 1.0,
            mask: None,
            additive: false,
            reference: None,
            root_motion: None,
            root_turns: false,
            partial: false,
        }
    }
}

impl Playback {
    /// Repeats for ever.
    pub fn looping() -> Self {
        Self::default()
    }

    /// Plays once and holds the last pose.
    pub fn once() -> Self {
        Self { looping: false, ..Self::default() }
    }

    /// Sets the speed.
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets where in the clip it starts.
    #[must_use]
    pub fn time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Cross-fades over this many seconds.
    #[must_use]
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }

    /// Sets the layer.
    #[must_use]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Sets the layer's weight.
    #[must_use]
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Limits it to a node and its descendants.
    #[must_use]
    pub fn mask(self, top: NodeId) -> Self {
        Self { mask: Some(top), ..self }
    }

    /// Adds to the layers below how far the clip differs from its own first pose, as for breathing or recoil.
    #[must_use]
    pub fn additive(self) -> Self {
        Self { additive: true, ..self }
    }

    /// Adds how far it differs from the first pose of another clip, as for aiming up from aiming level.
    #[must_use]
    pub fn additive_to(self, reference: ClipId) -> Self {
        Self { additive: true, reference: Some(reference), ..self }
    }

    /// Keeps a joint, such as the hips, over one spot, and gives its travel to [`Scene::take_root_motion`].
    #[must_use]
    pub fn root_motion(self, joint: NodeId) -> Self {
        Self { root_motion: Some(joint), ..self }
    }

    /// As [`root_motion`](Self::root_motion), with the joint's turning about +Y too.
    #[must_use]
    pub fn root_motion_with_turns(self, joint: NodeId) -> Self {
        Self { root_turns: true, ..self.root_motion(joint) }
    }

    /// Lets a clip from another model play although this one lacks some of its joints.
    #[must_use]
    pub fn partial(self) -> Self {
        Self { partial: true, ..self }
    }
}

/// How the newest clip on a layer stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationState {
    /// The clip; of a blend space, the one that shows most.
    pub clip: ClipId,
    /// Seconds into it, from 0 to its duration.
    pub time: f64,
    /// Its speed.
    pub speed: f32,
    /// Whether it repeats.
    pub looping: bool,
    /// Whether it played once and now holds.
    pub finished: bool,
    /// How far it has faded in, from 0 to 1.
    pub fade: f32,
    /// The layer's weight.
    pub weight: f32,
}

impl Scene {
    /// Seconds on the clock that animations, and effects that move by themselves, follow.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Moves the clock on, and poses whatever is playing. A step that is not finite is ignored.
    pub fn advance(&mut self, seconds: f64) {
        self.set_time(self.time + seconds);
    }

    /// Sets the clock, with the same result as advancing to that time. A time that is not finite is ignored.
    pub fn set_time(&mut self, seconds: f64) {
        if seconds.is_finite() {
            let before = std::mem::replace(&mut self.time, seconds);
            self.step_all(before);
        }
    }

    /// Plays a clip on an instance. One that was made for another model, or whose targets are names, finds its nodes
    /// by name, and plays on any node's subtree.
    pub fn play(&mut self, root: NodeId, clip: ClipId, playback: Playback) -> Result {
        self.start_track(root, vec![Source::new(clip, Vec2::ZERO)], None, playback)
    }

    pub(super) fn start_track(
        &mut self,
        root: NodeId,
        sources: Vec<Source>,
        space: Option<Space>,
        playback: Playback,
    ) -> Result {
        let slot = self.tree.slot(root)?;
        let Playback { speed, time, fade, layer: number, weight, mask, reference, root_motion, .. } = playback;
        finite(speed.is_finite() && time.is_finite() && fade.is_finite() && weight.is_finite(), "playback")?;
        self.tree.slot_or_root(mask)?;
        for clip in sources.iter().map(|source| source.clip).chain(reference) {
            self.check_targets(root, clip, &playback)?;
        }
        root_motion.map(|joint| self.check_root_joint(root, joint)).transpose()?;
        let mut track = Track { sources, space, playback, ..self.fading_track(fade) };
        let id = *self.tree.nodes[root].animator.get_or_insert_with(|| self.animators.insert(Animator::default()));
        self.edit_animator(id, true, |scene, animator| {
            (animator.root, animator.root_joint) = (slot, root_motion.or(animator.root_joint));
            scene.bind_track(slot, &mut track, &mut animator.values);
            track.seek(time);
            let position = animator.layers.partition_point(|layer| layer.number < number);
            if animator.layers.get(position).is_none_or(|layer| layer.number != number) {
                animator.layers.insert(position, Layer { number, weight, tracks: Vec::new() });
            }
            animator.layers[position].weight = weight.clamp(0.0, 1.0);
            animator.layers[position].push(track)
        });
        Ok(())
    }

    /// Fades layer 0 to a looping clip over some seconds.
    pub fn cross_fade(&mut self, root: NodeId, clip: ClipId, seconds: f32) -> Result {
        self.play(root, clip, Playback::looping().fade(seconds))
    }

    fn fading_track(&self, fade: f32) -> Track {
        Track { scene_anchor: self.time, fade_start: self.time, fade_length: fade.max(0.0).into(), ..Track::default() }
    }

    /// Stops every layer at once. The nodes return to their own transforms.
    pub fn stop(&mut self, root: NodeId) -> Result {
        self.drop_animator(self.tree.slot(root)?);
        Ok(())
    }

    /// Fades one layer out over some seconds, which may be 0. A layer that plays nothing is left so.
    pub fn stop_layer(&mut self, root: NodeId, layer: u32, fade: f32) -> Result {
        finite(fade.is_finite(), "fade")?;
        if let Some((id, position)) = self.playing_layer(root, layer)? {
            let track = self.fading_track(fade);
            self.edit_animator(id, true, |_, animator| animator.layers[position].push(track));
        }
        Ok(())
    }

    /// The animator and position of a layer whose newest track has a clip.
    fn playing_layer(&self, root: NodeId, number: u32) -> Result<Option<(AnimatorId, usize)>> {
        let plays =
            |layer: &Layer| layer.number == number && layer.tracks.last().is_some_and(|t| !t.sources.is_empty());
        Ok(self.tree.get(root)?.animator.and_then(|id| Some((id, self.animators[id].layers.iter().position(plays)?))))
    }

    pub(super) fn newest_track(&self, root: NodeId, layer: u32) -> Result<Option<&Track>> {
        Ok(self
            .playing_layer(root, layer)?
            .and_then(|(id, position)| self.animators[id].layers[position].tracks.last()))
    }

    /// How the newest clip on a layer stands; `None` if the layer is empty or fading out.
    pub fn animation_state(&self, root: NodeId, layer: u32) -> Result<Option<AnimationState>> {
        Ok(self.playing_layer(root, layer)?.and_then(|(id, position)| {
            let layer = &self.animators[id].layers[position];
            let track = layer.tracks.last()?;
            let (leader @ &Source { clip, duration, .. }, Playback { looping, speed, .. }) =
                (track.leader()?, track.playback);
            let time = track.moment(leader, self.time).time;
            let finished = !looping && time == if speed < 0.0 { 0.0 } else { duration };
            let (fade, weight) = (track.fade(self.time), layer.weight);
            Some(AnimationState { clip, time, speed, looping, finished, fade, weight })
        }))
    }

    /// Edits a layer's weight and its newest track, which is first anchored to the present.
    pub(super) fn steer(&mut self, root: NodeId, layer: u32, edit: impl FnOnce(&mut f32, &mut Track)) -> Result {
        let Some((id, position)) = self.playing_layer(root, layer)? else {
            return Err(SceneError::Invalid(format!("layer {layer} of this node plays nothing; call `play` first")));
        };
        self.edit_animator(id, true, |scene, animator| {
            let Layer { weight, tracks, .. } = &mut animator.layers[position];
            if let Some(track) = tracks.last_mut() {
                track.anchor_at(scene.time);
                edit(weight, track);
            }
            false
        });
        Ok(())
    }

    /// Jumps a layer's clip to a time in seconds.
    pub fn seek(&mut self, root: NodeId, layer: u32, time: f64) -> Result {
        finite(time.is_finite(), "time")?;
        self.steer(root, layer, |_, track| track.seek(time))
    }

    /// Changes the speed of a layer's clip from where it is; 0 pauses it.
    pub fn set_speed(&mut self, root: NodeId, layer: u32, speed: f32) -> Result {
        finite(speed.is_finite(), "speed")?;
        self.steer(root, layer, |_, track| track.playback.speed = speed)
    }

    /// Sets how much of a layer shows, from 0 to 1.
    pub fn set_layer_weight(&mut self, root: NodeId, layer: u32, weight: f32) -> Result {
        finite(weight.is_finite(), "weight")?;
        self.steer(root, layer, |current, _| *current = weight.clamp(0.0, 1.0))
    }
}

impl Layer {
    /// Returns true, as the tracks have changed.
    fn push(&mut self, track: Track) -> bool {
        if self.tracks.len() >= MAX_TRACKS {
            // The oldest track is what the others fade in over, so the one after it goes.
            self.tracks.remove(1);
        }
        self.tracks.push(track);
        true
    }
}
