//! Clips, laid out for sampling.

use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_assets::{ChannelTarget, ClipData, Interpolation, Property};

use crate::error::{Result, SceneError, finite, require};
use crate::morph::weight_row;
use crate::tree::{MORPH, ROTATION, SCALE, TRANSLATION};
use crate::{ClipId, Scene};

/// Along the shorter arc between two unit quaternions.
#[inline]
pub(super) fn slerp(from: Vec4, to: Vec4, fraction: f32) -> Vec4 {
    let cosine = from.dot(to);
    let (to, cosine) = if cosine < 0.0 { (-to, -cosine) } else { (to, cosine) };
    // Within 16 degrees, a straight line strays from the arc by under 0.0001 radians.
    if cosine > 0.99 {
        return (from + (to - from) * fraction).normalize();
    }
    let angle = cosine.acos();
    (from * (angle * (1.0 - fraction)).sin() + to * (angle * fraction).sin()).normalize()
}

pub(super) struct Curve {
    times: Arc<[f32]>,
    /// `rows` for each value. A cubic key has three values: in-tangent, value and out-tangent.
    values: Box<[Vec4]>,
    /// One, but for more than four morph weights.
    pub rows: usize,
    /// Where its rows go among the clip's samples.
    pub first_sample: usize,
    interpolation: Interpolation,
    is_rotation: bool,
    pub is_constant: bool,
}

impl Curve {
    fn new(data: &stagelight_assets::Curve, property: Property, first_sample: usize) -> Result<Self> {
        let (times, interpolation) = (data.times.clone(), data.interpolation);
        finite(times.iter().chain(&*data.values).all(|number| number.is_finite()), "curve")?;
        require!(!times.is_empty() && times.is_sorted(), "a curve needs at least one key, and times in rising order");
        let cubic = interpolation == Interpolation::CubicSpline;
        let count = times.len() * if cubic { 3 } else { 1 };
        let width = match property {
            Property::Rotation => 4,
            Property::MorphWeights => (data.values.len() / count).max(1),
            _ => 3,
        };
        let (needed, given) = (count * width, data.values.len());
        require!(given == needed, "a {property:?} curve of {} keys needs {needed} numbers, not {given}", times.len());
        let (rows, is_rotation) = (width.div_ceil(4), property == Property::Rotation);
        let values = data.values.chunks_exact(width).flat_map(|value| (0..rows).map(move |row| weight_row(value, row)));
        let values: Box<[_]> =
            values.map(|v| if is_rotation && !cubic { v.normalize_or(Vec4::W) } else { v }).collect();
        let first = &values[if cubic { rows } else { 0 }..][..rows];
        let is_constant = values.chunks_exact(rows).enumerate().all(|(index, value)| match cubic && index % 3 != 1 {
            true => value.iter().all(|&tangent| tangent == Vec4::ZERO),
            false => value == first,
        });
        Ok(Self { times, values, rows, first_sample, interpolation, is_rotation, is_constant })
    }

    /// The last key at or before a time, or else the first. `hint` is the answer of the frame before.
    #[inline]
    fn key_at(&self, time: f32, hint: usize) -> usize {
        let times = &*self.times;
        let holds = |key: &usize| times.get(key + 1).is_some_and(|&end| times[*key] <= time && time < end);
        [hint, hint + 1].into_iter().find(holds).unwrap_or_else(|| times.partition_point(|&at| at <= time).max(1) - 1)
    }

    #[inline]
    fn sample(&self, time: f32, key: usize, row: usize) -> Vec4 {
        let value = |index: usize| self.values[index * self.rows + row];
        let start = self.times[key];
        let end = self.times.get(key + 1).filter(|_| time > start && !self.is_constant);
        let between = end.map(|end| ((time - start) / (end - start), end - start));
        match (self.interpolation, between) {
            (Interpolation::Linear, Some((t, _))) if self.is_rotation => slerp(value(key), value(key + 1), t),
            (Interpolation::Linear, Some((t, _))) => value(key) + (value(key + 1) - value(key)) * t,
            (Interpolation::CubicSpline, _) => {
                let from = value(3 * key + 1);
                let point = between.map_or(from, |(t, span)| {
                    let (leaving, arriving, to) = (value(3 * key + 2), value(3 * key + 3), value(3 * key + 4));
                    let tangents = (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t) * span);
                    from + (to - from) * (t * t * (3.0 - 2.0 * t)) + tangents
                });
                if self.is_rotation { point.normalize_or(Vec4::W) } else { point }
            }
            _ => value(key),
        }
    }
}

pub(super) struct Channel {
    pub target: ChannelTarget,
    /// The first part of the node that it drives.
    pub part: u32,
    pub curve: usize,
}

pub(crate) struct Clip {
    pub name: String,
    pub duration: f32,
    /// Each distinct curve once, however many channels use it.
    pub(super) curves: Vec<Curve>,
    pub(super) channels: Vec<Channel>,
    pub(super) sample_count: usize,
    /// How many models hold it.
    pub holds: u32,
}

impl Clip {
    /// `node_count` is that of the model that the clip comes with.
    pub fn new(data: &ClipData, node_count: Option<usize>) -> Result<Self> {
        let (name, duration) = (data.name.clone(), data.duration);
        require!(duration.is_finite() && duration >= 0.0, "clip {name:?} cannot last {duration} seconds");
        let (mut curves, mut channels, mut sample_count) = (Vec::<Curve>::new(), Vec::new(), 0);
        let mut known = FxHashMap::default();
        for channel in &data.channels {
            require!(channel.curve < data.curves.len(), "a channel of clip {name:?} names a curve that is not there");
            if let (ChannelTarget::Node(node), Some(count)) = (&channel.target, node_count) {
                require!(*node < count, "a channel of clip {name:?} names a node that is not there");
            }
            let source = &data.curves[channel.curve];
            let identity = (source.times.as_ptr(), source.values.as_ptr(), source.interpolation, channel.property);
            let curve = *known.entry(identity).or_insert(curves.len());
            if curve == curves.len() {
                curves.push(Curve::new(source, channel.property, sample_count)?);
                sample_count += curves[curve].rows;
            }
            let part = match channel.property {
                Property::Translation => TRANSLATION,
                Property::Rotation => ROTATION,
                Property::Scale => SCALE,
                Property::MorphWeights => MORPH,
                other => return Err(SceneError::Invalid(format!("{other:?} cannot be animated"))),
            };
            channels.push(Channel { target: channel.target.clone(), part, curve });
        }
        let last_key = curves.iter().filter_map(|curve| curve.times.last().copied()).fold(0.0, f32::max);
        let duration = if duration > 0.0 { duration } else { last_key };
        Ok(Self { name, duration, curves, channels, sample_count, holds: 0 })
    }

    /// Takes new data, and stays held by the same models.
    pub fn replace(&mut self, new: Self) {
        *self = Self { holds: self.holds, ..new };
    }

    /// Samples every curve. `cursors` remembers each one's key.
    pub(super) fn sample(&self, time: f32, cursors: &mut [u32], samples: &mut [Vec4]) {
        for (curve, cursor) in self.curves.iter().zip(cursors) {
            let key = if curve.is_constant { 0 } else { curve.key_at(time, *cursor as usize) };
            *cursor = key as u32;
            for (row, sample) in samples[curve.first_sample..][..curve.rows].iter_mut().enumerate() {
                *sample = curve.sample(time, key, row);
            }
        }
    }
}

impl Scene {
    /// Adds a clip that belongs to no model. Channels with named targets play on any node's descendants.
    /// A duration left at 0 runs to the last key.
    pub fn add_clip(&mut self, clip: ClipData) -> Result<ClipId> {
        Ok(self.clips.insert(Clip::new(&clip, None)?))
    }

    /// Gives a clip new data. Whatever plays it carries on from the same time.
    pub fn replace_clip(&mut self, id: ClipId, clip: ClipData) -> Result {
        self.clips.get_mut(id)?.replace(Clip::new(&clip, None)?);
        self.retarget_animators();
        Ok(())
    }

    /// Removes a clip that is not playing and belongs to no model.
    pub fn remove_clip(&mut self, id: ClipId) -> Result {
        if self.clips.get(id)?.holds > 0 || self.is_clip_playing(id) {
            return Err(SceneError::InUse("clip"));
        }
        self.clips.remove(id).map(drop)
    }

    /// A clip's name.
    pub fn clip_name(&self, id: ClipId) -> Result<&str> {
        Ok(&self.clips.get(id)?.name)
    }

    /// A clip's length in seconds.
    pub fn clip_duration(&self, id: ClipId) -> Result<f32> {
        Ok(self.clips.get(id)?.duration)
    }
}
