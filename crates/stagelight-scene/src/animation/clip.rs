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

/// How many numbers a curve's value has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Rotation,
    Fixed(usize),
    UpTo(usize),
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
    fn new(data: &stagelight_assets::Curve, shape: Shape, first_sample: usize) -> Result<Self> {
        let (times, interpolation) = (data.times.clone(), data.interpolation);
        finite(times.iter().chain(&*data.values).all(|number| number.is_finite()), "curve")?;
        require!(!times.is_empty() && times.is_sorted(), "a curve needs at least one key, and times in rising order");
        let cubic = interpolation == Interpolation::CubicSpline;
        let count = times.len() * if cubic { 3 } else { 1 };
        let width = match shape {
            Shape::Rotation => 4,
            Shape::Fixed(width) => width,
            Shape::UpTo(most) => (data.values.len() / count).clamp(1, most),
        };
        let (needed, given) = (count * width, data.values.len());
        require!(given == needed, "a curve of {} keys needs {needed} numbers, not {given}", times.len());
        let (rows, is_rotation) = (width.div_ceil(4), shape == Shape::Rotation);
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

    /// Its first row.
    pub fn value_at(&self, time: f32) -> Vec4 {
        self.sample(time, self.key_at(time, 0), 0)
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

#[derive(Clone, Copy)]
pub(super) enum Driven {
    /// The first part of the node.
    Part(u32),
    Value(Property),
}

pub(super) struct Channel {
    pub target: ChannelTarget,
    pub driven: Driven,
    pub curve: usize,
}

pub(super) struct MaterialChannel {
    pub material: usize,
    pub uniform: Arc<str>,
    pub curve: usize,
}

pub(crate) struct Clip {
    pub name: String,
    pub duration: f32,
    /// Each distinct curve once, however many channels use it.
    pub(super) curves: Vec<Curve>,
    pub(super) channels: Vec<Channel>,
    pub(super) material_channels: Vec<MaterialChannel>,
    /// Of the model that it was made for, by which it plays on another.
    pub(super) node_names: Arc<[String]>,
    /// In order of time.
    pub(super) events: Vec<(f32, Arc<str>)>,
    pub(super) sample_count: usize,
    /// How many models hold it.
    pub holds: u32,
}

impl Clip {
    pub fn new(data: &ClipData, node_names: Arc<[String]>) -> Result<Self> {
        let (name, duration) = (data.name.clone(), data.duration);
        require!(duration.is_finite() && duration >= 0.0, "clip {name:?} cannot last {duration} seconds");
        let (mut curves, mut sample_count, mut known) = (Vec::<Curve>::new(), 0, FxHashMap::default());
        let mut add_curve = |index: usize, shape: Shape| {
            require!(index < data.curves.len(), "a channel of clip {name:?} names a curve that is not there");
            let source = &data.curves[index];
            let identity = (source.times.as_ptr(), source.values.as_ptr(), source.interpolation, shape);
            let curve = *known.entry(identity).or_insert(curves.len());
            if curve == curves.len() {
                curves.push(Curve::new(source, shape, sample_count)?);
                sample_count += curves[curve].rows;
            }
            Ok(curve)
        };
        let mut channels = Vec::new();
        for channel in &data.channels {
            let (driven, shape) = match channel.property {
                Property::Translation => (Driven::Part(TRANSLATION), Shape::Fixed(3)),
                Property::Rotation => (Driven::Part(ROTATION), Shape::Rotation),
                Property::Scale => (Driven::Part(SCALE), Shape::Fixed(3)),
                Property::MorphWeights => (Driven::Part(MORPH), Shape::UpTo(usize::MAX)),
                Property::LightColor => (Driven::Value(channel.property), Shape::Fixed(3)),
                other => (Driven::Value(other), Shape::Fixed(1)),
            };
            channels.push(Channel { target: channel.target.clone(), driven, curve: add_curve(channel.curve, shape)? });
        }
        let mut material_channels = Vec::new();
        for channel in &data.material_channels {
            let (material, uniform) = (channel.material, channel.uniform.as_str().into());
            material_channels.push(MaterialChannel {
                material,
                uniform,
                curve: add_curve(channel.curve, Shape::UpTo(4))?,
            });
        }
        let last_key = curves.iter().filter_map(|curve| curve.times.last().copied()).fold(0.0, f32::max);
        let (duration, events) = (if duration > 0.0 { duration } else { last_key }, Vec::new());
        Ok(Self { name, duration, curves, channels, material_channels, node_names, events, sample_count, holds: 0 })
    }

    /// Takes new data, and keeps its events and the models that hold it.
    pub fn replace(&mut self, new: Self) {
        *self = Self { holds: self.holds, events: std::mem::take(&mut self.events), ..new };
    }

    /// The name of the node that a channel drives, if it has one.
    pub(super) fn target_name<'a>(&'a self, channel: &'a Channel) -> Option<&'a str> {
        match &channel.target {
            ChannelTarget::Named(name) => Some(name),
            ChannelTarget::Node(node) => self.node_names.get(*node).map(String::as_str).filter(|name| !name.is_empty()),
        }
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
        Ok(self.clips.insert(Clip::new(&clip, clip.node_names.as_slice().into())?))
    }

    /// Gives a clip new data. Whatever plays it carries on from the same time.
    pub fn replace_clip(&mut self, id: ClipId, clip: ClipData) -> Result {
        self.clips.get_mut(id)?.replace(Clip::new(&clip, clip.node_names.as_slice().into())?);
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
