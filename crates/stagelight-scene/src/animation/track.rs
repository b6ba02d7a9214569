//! One playback: a clip, or the clips of a blend space, and where its clock stands.

use std::sync::Arc;

use glam::{Vec2, Vec4};

use super::root_motion::RootCurves;
use crate::{ClipId, NodeId, Playback};

/// One sample of a clip, and the part of a node that it drives.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub node: NodeId,
    pub part: u32,
    pub sample: u32,
}

/// One clip of a track, bound to nodes.
pub(super) struct Source {
    pub clip: ClipId,
    /// The clip's, in seconds.
    pub duration: f64,
    /// Its place in a blend space.
    pub position: Vec2,
    /// The weights of a track's sources sum to 1.
    pub weight: f32,
    /// The share of the clip that has played where a blend space's cycle starts.
    pub phase_offset: f64,
    /// Placements in the order of their nodes, then from `first_other` on, morph weights and other values.
    pub bindings: Vec<Binding>,
    pub first_other: usize,
    /// By binding: its index among the animator's slots.
    pub slots: Vec<u32>,
    /// By binding, in an additive track: the value that counts as no change.
    pub reference: Vec<Vec4>,
    pub root_curves: Option<RootCurves>,
    pub cursors: Vec<u32>,
    pub samples: Vec<Vec4>,
    pub sampled_at: Option<f32>,
}

impl Source {
    pub fn new(clip: ClipId, position: Vec2) -> Self {
        Self {
            clip,
            duration: 0.0,
            position,
            weight: 1.0,
            phase_offset: 0.0,
            bindings: Vec::new(),
            first_other: 0,
            slots: Vec::new(),
            reference: Vec::new(),
            root_curves: None,
            cursors: Vec::new(),
            samples: Vec::new(),
            sampled_at: None,
        }
    }
}

/// What a track of a blend space has besides its clips.
pub(super) struct Space {
    pub position: Vec2,
    pub sync_event: Option<Arc<str>>,
    /// The weighted mean of its clips' durations, in seconds.
    pub cycle: f64,
}

/// A moment of a clip that may have looped.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Moment {
    pub lap: i64,
    /// Seconds, from 0 to the clip's duration.
    pub time: f64,
}

/// Its clock counts seconds of its clip or, in a blend space, cycles, which all of the clips share.
#[derive(Default)]
pub(super) struct Track {
    /// With none it stands for the pose of the layers below, which a fade-out goes to.
    pub sources: Vec<Source>,
    pub space: Option<Space>,
    /// As it was started, but for the speed, which is current.
    pub playback: Playback,
    /// Its clock was `anchor` when the scene's was `scene_anchor`. Nothing accumulates from frame to frame.
    pub anchor: f64,
    pub scene_anchor: f64,
    /// In the scene's time.
    pub fade_start: f64,
    pub fade_length: f64,
    /// Whether its clock has run since it started or jumped.
    pub has_run: bool,
}

impl Track {
    /// The source that shows most.
    pub fn leader(&self) -> Option<&Source> {
        self.sources.iter().reduce(|leader, source| if source.weight > leader.weight { source } else { leader })
    }

    fn length(&self) -> f64 {
        if self.space.is_some() { 1.0 } else { self.sources.first().map_or(0.0, |source| source.duration) }
    }

    pub fn clock(&self, now: f64) -> f64 {
        let seconds = (now - self.scene_anchor) * f64::from(self.playback.speed);
        let clock = match &self.space {
            Some(space) if space.cycle > 0.0 => self.anchor + seconds / space.cycle,
            Some(_) => self.anchor,
            None => self.anchor + seconds,
        };
        if self.playback.looping { clock } else { clock.clamp(0.0, self.length()) }
    }

    /// Call it before its rate changes.
    pub fn anchor_at(&mut self, now: f64) {
        (self.anchor, self.scene_anchor) = (self.clock(now), now);
    }

    /// Jumps to a time of the leading clip.
    pub fn seek(&mut self, seconds: f64) {
        self.anchor = match self.leader().filter(|_| self.space.is_some()) {
            Some(leader) if leader.duration > 0.0 => seconds / leader.duration - leader.phase_offset,
            Some(_) => 0.0,
            None => seconds,
        };
        self.has_run = false;
    }

    pub fn moment(&self, source: &Source, now: f64) -> Moment {
        let Source { duration, phase_offset, .. } = *source;
        let time = if self.space.is_some() { (self.clock(now) + phase_offset) * duration } else { self.clock(now) };
        if self.playback.looping && duration > 0.0 {
            Moment { lap: time.div_euclid(duration) as i64, time: time.rem_euclid(duration) }
        } else {
            Moment { lap: 0, time: time.clamp(0.0, duration) }
        }
    }

    pub fn fade(&self, now: f64) -> f32 {
        if self.fade_length > 0.0 { ((now - self.fade_start) / self.fade_length).clamp(0.0, 1.0) as f32 } else { 1.0 }
    }
}
