//! Animations to clips. An accessor is read once however many channels and clips use it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::json::{self, Int};
use super::nodes::{Instances, Layout, unit_rotation};
use super::{Gltf, Result, broken, item, keyword, within};
use crate::{Channel, ChannelTarget, ClipData, Curve, Interpolation, NodeData, Property};

const PROPERTIES: [(&str, Property); 4] = [
    ("translation", Property::Translation),
    ("rotation", Property::Rotation),
    ("scale", Property::Scale),
    ("weights", Property::MorphWeights),
];
const INTERPOLATIONS: [(&str, Interpolation); 3] =
    [("LINEAR", Interpolation::Linear), ("STEP", Interpolation::Step), ("CUBICSPLINE", Interpolation::CubicSpline)];

/// How an accessor's floats are to be read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Times,
    Vectors,
    Rotations,
    /// Tangents are not of unit length.
    SplineRotations,
    Weights,
}

struct Reader<'a> {
    file: &'a Gltf<'a>,
    layout: &'a Layout,
    instances: &'a Instances,
    nodes: &'a [NodeData],
    floats: FxHashMap<(Int, Role), Arc<[f32]>>,
}

pub(super) fn read(file: &Gltf, layout: &Layout, instances: &Instances, nodes: &[NodeData]) -> Result<Vec<ClipData>> {
    let mut reader = Reader { file, layout, instances, nodes, floats: FxHashMap::default() };
    let animations = file.doc.animations.iter().enumerate();
    animations.map(|(index, animation)| reader.clip(index, animation).map_err(within("animation", index))).collect()
}

impl Reader<'_> {
    fn clip(&mut self, index: usize, animation: &json::Animation) -> Result<ClipData> {
        let file = self.file;
        let mut clip = ClipData { name: animation.name.clone().unwrap_or_default(), ..ClipData::default() };
        let mut known = FxHashMap::default();
        for channel in &animation.channels {
            let keys = item(&animation.samplers, channel.sampler, "sampler")?;
            let times = self.floats(keys.input, Role::Times)?;
            clip.duration = clip.duration.max(times.last().copied().unwrap_or(0.0));
            // A channel with no node belongs to an extension.
            let Some(node) = channel.target.node else { continue };
            item(&file.doc.nodes, node, "node")?;
            let property = keyword(&channel.target.path, "path", &PROPERTIES)?;
            let Some(place) = self.layout.place_of(node) else { continue };

            let interpolation = keys.interpolation.as_deref().unwrap_or("LINEAR");
            let interpolation = keyword(interpolation, "interpolation", &INTERPOLATIONS)?;
            let is_spline = interpolation == Interpolation::CubicSpline;
            let (role, width) = match property {
                Property::Translation | Property::Scale => (Role::Vectors, 3),
                Property::Rotation => (if is_spline { Role::SplineRotations } else { Role::Rotations }, 4),
                Property::MorphWeights => (Role::Weights, self.nodes[place].morph_weights.len()),
            };
            let expected = times.len().saturating_mul(width * if is_spline { 3 } else { 1 });
            if expected == 0 {
                continue;
            }
            let values = self.floats(keys.output, role)?;
            if values.len() != expected {
                let (sampler, found) = (channel.sampler, values.len());
                let message = format!("animation {index}: sampler {sampler} has {found} numbers, not {expected}");
                file.job.warn("broken-channel", message, "its channel is ignored; export the model again");
                continue;
            }

            let curve = *known.entry((keys.input, keys.output, role, interpolation)).or_insert(clip.curves.len());
            if curve == clip.curves.len() {
                // A scene lays each clip's keys out again, in rows of four.
                file.job.spend(values.len() / width, 4 * width.next_multiple_of(4))?;
                clip.curves.push(Curve { times, values, interpolation });
            }
            let instances = self.instances.get(&place).filter(|_| property == Property::MorphWeights);
            let targets = instances.cloned().unwrap_or(place..place + 1);
            file.job.spend(targets.len(), size_of::<Channel>())?;
            clip.channels.extend(targets.map(|node| Channel { target: ChannelTarget::Node(node), property, curve }));
        }
        Ok(clip)
    }

    fn floats(&mut self, accessor: Int, role: Role) -> Result<Arc<[f32]>> {
        if let Some(floats) = self.floats.get(&(accessor, role)) {
            return Ok(floats.clone());
        }
        let (job, elements) = (self.file.job, self.file.elements(accessor)?);
        let mut floats = match role {
            Role::Times => elements.floats::<1>(job)?.into_flattened(),
            Role::Weights => elements.fractions().floats::<1>(job)?.into_flattened(),
            Role::Vectors => elements.floats::<3>(job)?.into_flattened(),
            Role::Rotations | Role::SplineRotations => elements.fractions().floats::<4>(job)?.into_flattened(),
        };
        if floats.iter().any(|value| !value.is_finite()) {
            return Err(broken(format!("accessor {accessor} has a key that is not a finite number")));
        }
        let rotations = floats.as_chunks_mut().0.iter_mut();
        match role {
            Role::Rotations => rotations.for_each(|key| *key = unit_rotation(*key)),
            Role::Times if !floats.is_sorted() => {
                let message = format!("the times in accessor {accessor} go backwards; such keys are delayed");
                job.warn("unsorted-keys", message, "export the model again");
                (1..floats.len()).for_each(|key| floats[key] = floats[key].max(floats[key - 1]));
            }
            _ => {}
        }
        Ok(self.floats.entry((accessor, role)).or_insert(floats.into()).clone())
    }
}
