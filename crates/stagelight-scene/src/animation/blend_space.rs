//! Blend spaces: clips at points of a line or a plane, mixed by how near a position is to each.

use std::sync::Arc;

use glam::Vec2;

use super::track::{Source, Space, Track};
use crate::error::{Result, finite, require};
use crate::{ClipId, NodeId, Playback, Scene};

/// Weighing takes time by the square of the count.
const MAX_CLIPS: usize = 64;

/// Clips that are mixed by a position, such as a speed or a velocity. They all take the same time over a cycle, so feet
/// that fall at the same share of each clip stay in step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlendSpace {
    clips: Vec<(Vec2, ClipId)>,
    position: Vec2,
    sync_event: Option<Arc<str>>,
}

impl BlendSpace {
    /// Clips along one axis. Between two, the mix is linear; past the last, that clip plays alone.
    pub fn line(clips: impl IntoIterator<Item = (f32, ClipId)>) -> Self {
        Self::plane(clips.into_iter().map(|(x, clip)| (Vec2::new(x, 0.0), clip)))
    }

    /// Clips at any points of a plane. At its own point a clip plays alone.
    pub fn plane(clips: impl IntoIterator<Item = (impl Into<Vec2>, ClipId)>) -> Self {
        Self { clips: clips.into_iter().map(|(position, clip)| (position.into(), clip)).collect(), ..Self::default() }
    }

    /// Sets the position to start at, which is otherwise zero. A line ignores `y`.
    #[must_use]
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: Vec2::new(x, y), ..self }
    }

    /// Shifts looping clips so that the first [event](Scene::add_clip_event) of this name, such as a left footfall,
    /// comes at the same moment in each. A clip without it is not shifted.
    #[must_use]
    pub fn sync_on(self, event: &str) -> Self {
        Self { sync_event: Some(event.into()), ..self }
    }
}

impl Track {
    /// Gradient band interpolation (Johansen, "Automated Semi-Procedural Animation for Character Locomotion", 2009):
    /// a clip's weight falls from 1 at its own point to 0 at whichever other point the position is nearest to passing.
    pub(super) fn weigh(&mut self) {
        let Some(space) = &mut self.space else { return };
        for index in 0..self.sources.len() {
            let own = self.sources[index].position.as_dvec2();
            let others =
                self.sources.iter().map(|other| other.position.as_dvec2() - own).filter(|to| *to != glam::DVec2::ZERO);
            let bands = others.map(|to| 1.0 - (space.position.as_dvec2() - own).dot(to) / to.length_squared());
            self.sources[index].weight = bands.fold(1.0, f64::min).max(0.0) as f32;
        }
        let total: f32 = self.sources.iter().map(|source| source.weight).sum();
        let (mut seconds, mut timed) = (0.0, 0.0);
        for source in &mut self.sources {
            source.weight /= total.max(f32::MIN_POSITIVE);
            // A single pose has no pace of its own.
            if source.duration > 0.0 {
                seconds += f64::from(source.weight) * source.duration;
                timed += f64::from(source.weight);
            }
        }
        space.cycle = if timed > 0.0 { seconds / timed } else { 0.0 };
    }
}

impl Scene {
    /// Plays a blend space as [`play`](Self::play) does a clip. Times are those of the clip that shows most.
    pub fn play_blend_space(&mut self, root: NodeId, space: &BlendSpace, playback: Playback) -> Result {
        let BlendSpace { clips, position, sync_event } = space;
        require!(!clips.is_empty(), "the blend space is empty; give it at least one clip");
        require!(clips.len() <= MAX_CLIPS, "a blend space can have at most {MAX_CLIPS} clips, not {}", clips.len());
        finite(position.is_finite() && clips.iter().all(|(point, _)| point.is_finite()), "blend space")?;
        let mut is_marked = false;
        for (index, (point, clip)) in clips.iter().enumerate() {
            let clip = self.clips.get(*clip)?;
            let is_alone = clips[..index].iter().all(|(other, _)| other != point);
            require!(is_alone, "clip {:?} shares the point {point} with another; give each its own", clip.name);
            is_marked |= clip.events.iter().any(|(_, name)| Some(name) == sync_event.as_ref());
        }
        if let Some(event) = sync_event {
            require!(is_marked, "no clip of the blend space has the event {event:?} to keep in step by; add it first");
        }
        let sources = clips.iter().map(|&(point, clip)| Source::new(clip, point)).collect();
        let space = Space { position: *position, sync_event: sync_event.clone(), cycle: 0.0 };
        self.start_track(root, sources, Some(space), playback)
    }

    /// Moves the position of the blend space on a layer. Its cycle goes on from where it is. A line ignores `y`.
    pub fn set_blend_position(&mut self, root: NodeId, layer: u32, x: f32, y: f32) -> Result {
        finite(x.is_finite() && y.is_finite(), "blend position")?;
        let is_space = self.newest_track(root, layer)?.is_some_and(|track| track.space.is_some());
        require!(is_space, "layer {layer} of this node plays no blend space; call `play_blend_space` first");
        self.steer(root, layer, |_, track| {
            if let Some(space) = &mut track.space {
                space.position = Vec2::new(x, y);
            }
            track.weigh();
        })
    }

    pub(super) fn align_phases(&self, track: &mut Track) {
        let sync_event = track.space.as_ref().and_then(|space| space.sync_event.as_ref());
        for source in track.sources.iter_mut().filter(|source| track.playback.looping && source.duration > 0.0) {
            let marked = self.clips[source.clip].events.iter().find(|(_, name)| Some(name) == sync_event);
            source.phase_offset = marked.map_or(0.0, |(time, _)| f64::from(*time) / source.duration);
        }
    }
}
