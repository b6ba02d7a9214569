//! Animations to clips. An accessor is read once however many channels and clips use it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::json::{self, Int};
use super::nodes::{Instances, Layout, unit_rotation};
use super::pointers::{self, Target};
use super::{Gltf, Result, broken, item, keyword, within};
use crate::{Channel, ChannelTarget, ClipData, Curve, Interpolation, MaterialChannel, NodeData, Property};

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
    /// Of so many numbers.
    Vectors(usize),
    Rotations,
    /// Tangents are not of unit length.
    SplineRotations,
    Weights,
    /// Any number but 0 is true.
    Booleans,
}

struct Reader<'a> {
    file: &'a Gltf<'a>,
    layout: &'a Layout,
    instances: &'a Instances,
    nodes: &'a [NodeData],
    floats: FxHashMap<(Int, Role), Arc<[f32]>>,
    /// The curves of the clip that is being read.
    curves: FxHashMap<(Int, Int, Role, Interpolation), usize>,
    /// The places of the nodes that have each mesh, light and camera. Made when a pointer first needs it.
    holders: Option<FxHashMap<(&'static str, Int), Vec<usize>>>,
}

pub(super) fn read(file: &Gltf, layout: &Layout, instances: &Instances, nodes: &[NodeData]) -> Result<Vec<ClipData>> {
    let mut reader = Reader {
        file,
        layout,
        instances,
        nodes,
        floats: FxHashMap::default(),
        curves: FxHashMap::default(),
        holders: None,
    };
    let animations = file.doc.animations.iter().enumerate();
    animations.map(|(index, animation)| reader.clip(index, animation).map_err(within("animation", index))).collect()
}

impl Reader<'_> {
    fn clip(&mut self, index: usize, animation: &json::Animation) -> Result<ClipData> {
        let file = self.file;
        let mut clip = ClipData { name: animation.name.clone().unwrap_or_default(), ..ClipData::default() };
        self.curves.clear();
        for channel in &animation.channels {
            let keys = item(&animation.samplers, channel.sampler, "sampler")?;
            let times = self.floats(keys.input, Role::Times)?;
            clip.duration = clip.duration.max(times.last().copied().unwrap_or(0.0));
            let at = (index, channel.sampler);
            let (places, property) = match self.target(index, channel)? {
                Target::Unused => continue,
                Target::Material(material, uniform, width) => {
                    let curve = self.curve(&mut clip, at, keys, Role::Vectors(width), width)?;
                    clip.material_channels
                        .extend(curve.map(|curve| MaterialChannel::new(material.get(), uniform, curve)));
                    continue;
                }
                Target::Node(node, property) => (self.layout.place_of(node).into_iter().collect(), property),
                Target::Mesh(mesh, property) => (self.holders("mesh", mesh), property),
                Target::Light(light, property) => (self.holders("light", light), property),
                Target::Camera(camera, property) => (self.holders("camera", camera), property),
            };
            for place in places {
                let (role, width) = match property {
                    Property::Translation | Property::Scale | Property::LightColor => (Role::Vectors(3), 3),
                    Property::Rotation => (Role::Rotations, 4),
                    Property::MorphWeights => (Role::Weights, self.nodes[place].morph_weights.len()),
                    Property::Visibility => (Role::Booleans, 1),
                    _ => (Role::Vectors(1), 1),
                };
                let Some(curve) = self.curve(&mut clip, at, keys, role, width)? else { continue };
                let is_morph = matches!(property, Property::MorphWeights | Property::MorphWeight(_));
                let targets = self.instances.get(&place).filter(|_| is_morph).cloned().unwrap_or(place..place + 1);
                file.job.spend(targets.len(), size_of::<Channel>())?;
                clip.channels.extend(targets.map(|node| Channel {
                    target: ChannelTarget::Node(node),
                    property,
                    curve,
                }));
            }
        }
        Ok(clip)
    }

    fn target(&self, animation: usize, channel: &json::Channel) -> Result<Target> {
        let doc = self.file.doc;
        let Some(pointer) = pointers::pointer_of(channel) else {
            // A channel with no node belongs to some other extension.
            let Some(node) = channel.target.node else { return Ok(Target::Unused) };
            item(&doc.nodes, node, "node")?;
            return Ok(Target::Node(node, keyword(&channel.target.path, "path", &PROPERTIES)?));
        };
        let is_there = |target: &Target| match *target {
            Target::Node(node, _) => node.get() < doc.nodes.len(),
            Target::Mesh(mesh, _) => mesh.get() < doc.meshes.len(),
            Target::Light(light, _) => light.get() < doc.extensions.punctual.lights.len(),
            Target::Camera(camera, _) => camera.get() < doc.cameras.len(),
            Target::Material(material, ..) => material.get() < doc.materials.len(),
            Target::Unused => true,
        };
        Ok(pointers::resolve(pointer).filter(is_there).unwrap_or_else(|| {
            let message = format!("animation {animation}: \"{pointer}\" is nothing that can be animated");
            self.file.job.warn("unknown-pointer", message, "its channel is ignored");
            Target::Unused
        }))
    }

    fn holders(&mut self, kind: &'static str, index: Int) -> Vec<usize> {
        let holders = self.holders.get_or_insert_with(|| {
            let mut holders = FxHashMap::<_, Vec<_>>::default();
            for (place, &index) in self.layout.order.iter().enumerate() {
                let node = &self.file.doc.nodes[index];
                let light = node.extensions.as_ref().and_then(|extensions| Some(extensions.light.as_ref()?.light));
                let mesh = node.mesh.filter(|_| node.weights.is_empty());
                for (kind, held) in [("mesh", mesh), ("light", light), ("camera", node.camera)] {
                    if let Some(held) = held {
                        holders.entry((kind, held)).or_default().push(place);
                    }
                }
            }
            holders
        });
        holders.get(&(kind, index)).cloned().unwrap_or_default()
    }

    /// The clip's curve for a sampler whose values have `width` numbers; `None` if it has no usable keys.
    fn curve(
        &mut self,
        clip: &mut ClipData,
        (animation, sampler): (usize, Int),
        keys: &json::Keys,
        role: Role,
        width: usize,
    ) -> Result<Option<usize>> {
        let interpolation = keys.interpolation.as_deref().unwrap_or("LINEAR");
        let (role, interpolation) = match (role, keyword(interpolation, "interpolation", &INTERPOLATIONS)?) {
            (Role::Rotations, Interpolation::CubicSpline) => (Role::SplineRotations, Interpolation::CubicSpline),
            (Role::Booleans, Interpolation::Linear) => (role, Interpolation::Step),
            other => other,
        };
        let times = self.floats(keys.input, Role::Times)?;
        let expected =
            times.len().saturating_mul(width * if interpolation == Interpolation::CubicSpline { 3 } else { 1 });
        if expected == 0 {
            return Ok(None);
        }
        let values = self.floats(keys.output, role)?;
        if values.len() != expected {
            let message =
                format!("animation {animation}: sampler {sampler} has {} numbers, not {expected}", values.len());
            self.file.job.warn("broken-channel", message, "its channel is ignored; export the model again");
            return Ok(None);
        }
        let curve = *self.curves.entry((keys.input, keys.output, role, interpolation)).or_insert(clip.curves.len());
        if curve == clip.curves.len() {
            // A scene lays each clip's keys out again, in rows of four.
            self.file.job.spend(values.len() / width, 4 * width.next_multiple_of(4))?;
            clip.curves.push(Curve { times, values, interpolation });
        }
        Ok(Some(curve))
    }

    fn floats(&mut self, accessor: Int, role: Role) -> Result<Arc<[f32]>> {
        if let Some(floats) = self.floats.get(&(accessor, role)) {
            return Ok(floats.clone());
        }
        let (job, elements) = (self.file.job, self.file.elements(accessor)?);
        let mut floats = match role {
            Role::Times => elements.floats::<1>(job)?.into_flattened(),
            Role::Weights => elements.fractions().floats::<1>(job)?.into_flattened(),
            Role::Vectors(1) | Role::Booleans => elements.floats::<1>(job)?.into_flattened(),
            Role::Vectors(2) => elements.floats::<2>(job)?.into_flattened(),
            Role::Vectors(3) => elements.floats::<3>(job)?.into_flattened(),
            Role::Vectors(_) => elements.padded_floats::<4>(job, 3, 1.0)?.into_flattened(),
            Role::Rotations | Role::SplineRotations => elements.fractions().floats::<4>(job)?.into_flattened(),
        };
        if floats.iter().any(|value| !value.is_finite()) {
            return Err(broken(format!("accessor {accessor} has a key that is not a finite number")));
        }
        let rotations = floats.as_chunks_mut().0.iter_mut();
        match role {
            Role::Rotations => rotations.for_each(|key| *key = unit_rotation(*key)),
            Role::Booleans => floats.iter_mut().for_each(|key| *key = f32::from(*key != 0.0)),
            Role::Times if !floats.is_sorted() => {
                let message = format!("the times in accessor {accessor} go backwards; such keys are delayed");
                job.warn("unsorted-keys", message, "export the model again");
                for key in 1..floats.len() {
                    floats[key] = floats[key].max(floats[key - 1]);
                }
            }
            _ => {}
        }
        Ok(self.floats.entry((accessor, role)).or_insert(floats.into()).clone())
    }
}
