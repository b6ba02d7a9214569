//! Starting, steering and stopping clips.

use stagelight_assets::ChannelTarget;

use super::Animator;
use super::animator::{Layer, Track};
use crate::error::{Result, SceneError, finite, require};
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
}

impl Default for Playback {
    fn default() -> Self {
        Self { looping: true, speed: 1.0, time: 0.0, fade: 0.0, layer: 0, weight: 1.0, mask: None }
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
}

/// How the newest clip on a layer stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationState {
    /// The clip.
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
            self.time = seconds;
            self.pose_all();
        }
    }

    /// Plays a clip on an instance, or, if its targets are names, on any node's subtree.
    pub fn play(&mut self, root: NodeId, clip: ClipId, playback: Playback) -> Result {
        let (slot, data) = (self.tree.slot(root)?, self.clips.get(clip)?);
        let Playback { looping, speed, time, fade, layer: number, weight, mask } = playback;
        finite(speed.is_finite() && time.is_finite() && fade.is_finite() && weight.is_finite(), "playback")?;
        self.tree.slot_or_root(mask)?;
        if data.channels.iter().any(|channel| matches!(channel.target, ChannelTarget::Node(_))) {
            let model = self.instance_model(root)?;
            require!(
                data.holds == 0 || self.model_clips(model)?.contains(&clip),
                "clip {:?} belongs to another model; play it on one of that model's instances",
                data.name
            );
        }
        let mut track = self.fading_track(fade);
        (track.clip, track.looping, track.mask) = (Some(clip), looping, mask);
        (track.speed, track.clip_anchor) = (speed.into(), time);
        self.bind_track(slot, &mut track);
        let id = *self.tree.nodes[root].animator.get_or_insert_with(|| self.animators.insert(Animator::default()));
        self.edit_animator(id, true, |_, animator| {
            animator.root = slot;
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
        let mut track = Track::default();
        (track.scene_anchor, track.fade_start, track.fade_length) = (self.time, self.time, fade.max(0.0).into());
        track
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
        let plays = |layer: &Layer| layer.number == number && layer.tracks.last().is_some_and(|t| t.clip.is_some());
        Ok(self.tree.get(root)?.animator.and_then(|id| Some((id, self.animators[id].layers.iter().position(plays)?))))
    }

    /// How the newest clip on a layer stands; `None` if the layer is empty or fading out.
    pub fn animation_state(&self, root: NodeId, layer: u32) -> Result<Option<AnimationState>> {
        Ok(self.playing_layer(root, layer)?.and_then(|(id, position)| {
            let layer = &self.animators[id].layers[position];
            let track = layer.tracks.last()?;
            let (clip, looping, speed) = (track.clip?, track.looping, track.speed as f32);
            let duration = self.clips[clip].duration;
            let time = track.time(self.time, duration);
            let finished = !looping && time == if speed < 0.0 { 0.0 } else { f64::from(duration) };
            let (fade, weight) = (track.fade(self.time), layer.weight);
            Some(AnimationState { clip, time, speed, looping, finished, fade, weight })
        }))
    }

    /// Edits a layer's weight and its newest track, which is first anchored to the present.
    fn steer(&mut self, root: NodeId, layer: u32, edit: impl FnOnce(&mut f32, &mut Track)) -> Result {
        let (Some((id, position)), Some(state)) =
            (self.playing_layer(root, layer)?, self.animation_state(root, layer)?)
        else {
            return Err(SceneError::Invalid(format!("layer {layer} of this node plays nothing; call `play` first")));
        };
        self.edit_animator(id, true, |scene, animator| {
            let Layer { weight, tracks, .. } = &mut animator.layers[position];
            if let Some(track) = tracks.last_mut() {
                (track.clip_anchor, track.scene_anchor) = (state.time, scene.time);
                edit(weight, track);
            }
            false
        });
        Ok(())
    }

    /// Jumps a layer's clip to a time in seconds.
    pub fn seek(&mut self, root: NodeId, layer: u32, time: f64) -> Result {
        finite(time.is_finite(), "time")?;
        self.steer(root, layer, |_, track| track.clip_anchor = time)
    }

    /// Changes the speed of a layer's clip from where it is; 0 pauses it.
    pub fn set_speed(&mut self, root: NodeId, layer: u32, speed: f32) -> Result {
        finite(speed.is_finite(), "speed")?;
        self.steer(root, layer, |_, track| track.speed = speed.into())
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
