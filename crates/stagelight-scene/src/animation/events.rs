//! Named moments of a clip, such as a footfall, and those that a step of the clock has passed.

use std::sync::Arc;

use super::Animator;
use super::track::Moment;
use crate::error::{Result, require};
use crate::{ClipId, NodeId, Scene};

/// A jump of the clock reports the events of no more than this many loops.
const MAX_LAPS: i64 = 16;

/// A moment of a clip that has just played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The node that the clip plays on.
    pub root: NodeId,
    /// Its layer.
    pub layer: u32,
    /// The clip.
    pub clip: ClipId,
    /// The event's name.
    pub name: Arc<str>,
    /// Seconds into the clip.
    pub time: f32,
}

impl Scene {
    /// Names a moment of a clip, in seconds. It stays when the clip is reloaded.
    pub fn add_clip_event(&mut self, id: ClipId, time: f32, name: &str) -> Result {
        let clip = self.clips.get_mut(id)?;
        let duration = clip.duration;
        require!((0.0..=duration).contains(&time), "clip {:?} lasts {duration} s, so it has no time {time}", clip.name);
        let position = clip.events.partition_point(|(earlier, _)| *earlier <= time);
        clip.events.insert(position, (time, name.into()));
        Ok(())
    }

    /// Removes all of a clip's events.
    pub fn clear_clip_events(&mut self, id: ClipId) -> Result {
        self.clips.get_mut(id)?.events.clear();
        Ok(())
    }

    /// The events that the last [`advance`](Self::advance) or [`set_time`](Self::set_time) passed, each layer's in
    /// order. They come from a layer's newest clip or, in a blend space, from the one that shows most.
    pub fn animation_events(&self) -> &[AnimationEvent] {
        &self.animation_events
    }

    pub(super) fn gather_events(&mut self, animator: &mut Animator, before: f64) {
        for layer in &mut animator.layers {
            let Some(track) = layer.tracks.last_mut() else { continue };
            let includes_start = !track.has_run;
            track.has_run |= track.playback.speed != 0.0;
            let Some(leader) = track.leader().filter(|_| layer.weight > 0.0 && track.has_run) else { continue };
            let events = &self.clips[leader.clip].events;
            if events.is_empty() {
                continue;
            }
            let (from, to) = (track.moment(leader, before), track.moment(leader, self.time));
            let (first, last) = if from <= to { (from, to) } else { (to, from) };
            let start = self.animation_events.len();
            for lap in first.lap.max(last.lap.saturating_sub(MAX_LAPS))..=last.lap {
                for (time, name) in events {
                    let moment = Moment { lap, time: f64::from(*time).min(leader.duration) };
                    if first <= moment && moment <= last && (moment != from || includes_start) {
                        let (root, layer) = (self.tree.id(animator.root), layer.number);
                        let event = AnimationEvent { root, layer, clip: leader.clip, name: name.clone(), time: *time };
                        self.animation_events.push(event);
                    }
                }
            }
            if to < from {
                self.animation_events[start..].reverse();
            }
        }
    }
}
