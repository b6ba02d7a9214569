//! What a clip drives besides placements and morph weights: visibility, lights, cameras and materials.
//!
//! Each is one more part of the pose, and so fades and blends as the others do.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Affine2, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;
use stagelight_assets::{AlphaMode, Light, LightKind, Projection, Property};

use crate::camera::check_projection;
use crate::changes::Change;
use crate::handle::Handle;
use crate::morph::weight_row;
use crate::tree::{HIDDEN_ITSELF, MORPH};
use crate::{Material, MaterialId, NodeId, Scene};

/// The first part that stands for one of an animator's [`Values`].
pub(super) const VALUE: u32 = 1 << 31;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Target {
    Node(NodeId, Property),
    /// A model's material, and the name of a uniform.
    Material(MaterialId, Arc<str>),
}

#[derive(Default)]
pub(crate) struct Values {
    /// Each with the value that a node had when a clip took hold of it.
    targets: Vec<(Target, Option<Vec4>)>,
    parts: FxHashMap<Target, u32>,
    /// The instance's own copy of each material that it animates, so that other instances stay as they are.
    copies: Vec<(MaterialId, MaterialId)>,
}

impl Values {
    fn part_of(&mut self, target: Target) -> u32 {
        *self.parts.entry(target).or_insert_with_key(|target| {
            self.targets.push((target.clone(), None));
            VALUE + self.targets.len() as u32 - 1
        })
    }

    pub(super) fn part_of_node(&mut self, node: NodeId, property: Property) -> u32 {
        self.part_of(Target::Node(node, property))
    }

    pub(super) fn part_of_material(&mut self, material: MaterialId, uniform: &Arc<str>) -> u32 {
        self.part_of(Target::Material(material, uniform.clone()))
    }

    fn copy_of(&self, material: MaterialId) -> Option<MaterialId> {
        self.copies.iter().find(|(original, _)| *original == material).map(|(_, copy)| *copy)
    }
}

fn read_light(light: &Light, property: Property) -> Option<Vec4> {
    let number = match (property, light.kind) {
        (Property::LightColor, _) => return Some(light.color.extend(0.0)),
        (Property::LightIntensity, _) => light.intensity,
        (Property::LightRange, _) => light.range.unwrap_or(0.0),
        (Property::InnerConeAngle, LightKind::Spot { inner, .. }) => inner,
        (Property::OuterConeAngle, LightKind::Spot { outer, .. }) => outer,
        _ => return None,
    };
    Some(Vec4::X * number)
}

/// A spline may overshoot, so values are kept within their ranges.
fn write_light(light: &mut Light, property: Property, value: Vec4) {
    let value = value.max(Vec4::ZERO);
    match (property, &mut light.kind) {
        (Property::LightColor, _) => light.color = value.xyz(),
        (Property::LightIntensity, _) => light.intensity = value.x,
        (Property::LightRange, _) => light.range = Some(value.x).filter(|&range| range > 0.0),
        (Property::InnerConeAngle, LightKind::Spot { inner, .. }) => *inner = value.x.min(FRAC_PI_2),
        (Property::OuterConeAngle, LightKind::Spot { outer, .. }) => *outer = value.x.min(FRAC_PI_2),
        _ => {}
    }
}

fn read_lens(lens: &Projection, property: Property) -> Option<Vec4> {
    use Projection::{Orthographic, Perspective};
    let number = match (property, *lens) {
        (Property::FieldOfView, Perspective { fov_y, .. }) => fov_y,
        (Property::NearPlane, Perspective { near, .. } | Orthographic { near, .. }) => near,
        (Property::FarPlane, Perspective { far, .. } | Orthographic { far, .. }) => far,
        (Property::HalfWidth, Orthographic { extents, .. }) => (extents[1] - extents[0]) / 2.0,
        (Property::HalfHeight, Orthographic { extents, .. }) => (extents[3] - extents[2]) / 2.0,
        _ => return None,
    };
    Some(Vec4::new(number, 0.0, 0.0, 0.0))
}

/// The planes are written one at a time, so each pushes the other out of its way.
fn write_lens(lens: &mut Projection, property: Property, value: f32) {
    use Projection::{Orthographic, Perspective};
    match (property, lens) {
        (Property::FieldOfView, Perspective { fov_y, .. }) => *fov_y = value.clamp(1e-4, PI - 1e-4),
        (Property::NearPlane, Perspective { near, far, .. } | Orthographic { near, far, .. }) => {
            (*near, *far) = (value, if *far > value { *far } else { value * 2.0 });
        }
        (Property::FarPlane, Perspective { near, far, .. } | Orthographic { near, far, .. }) => {
            (*near, *far) = (if *near < value { *near } else { value / 2.0 }, value);
        }
        (Property::HalfWidth, Orthographic { extents, .. }) => (extents[0], extents[1]) = (-value, value),
        (Property::HalfHeight, Orthographic { extents, .. }) => (extents[2], extents[3]) = (-value, value),
        _ => {}
    }
}

fn read_uniform(material: &Material, name: &str) -> Vec4 {
    match material.alpha {
        AlphaMode::Mask(cutoff) if name == "alpha_cutoff" => Vec4::X * cutoff,
        _ => material.uniform_value(name).unwrap_or_default(),
    }
}

/// Returns whether anything changed. A name with a dot is a factor of the value before the dot, which follows it.
fn write_uniform(material: &mut Material, name: &str, value: Vec4) -> bool {
    if let (AlphaMode::Mask(cutoff), "alpha_cutoff") = (&mut material.alpha, name) {
        return std::mem::replace(cutoff, value.x) != value.x;
    }
    let Some((_, uniform)) = material.uniforms.iter_mut().rfind(|(listed, _)| listed == name) else { return false };
    if std::mem::replace(uniform, value) == value {
        return false;
    }
    let Some((whole, _)) = name.split_once('.') else { return true };
    let factor = |factor: &str| {
        let found = material.uniforms.iter().rfind(|(listed, _)| listed.split_once('.') == Some((whole, factor)));
        found.map(|(_, value)| *value)
    };
    if let (Some(offset), Some(rotation), Some(scale)) = (factor("offset"), factor("rotation"), factor("scale")) {
        if let Some((_, slot)) = material.textures.iter_mut().rfind(|(listed, _)| listed == whole) {
            slot.transform = Affine2::from_scale_angle_translation(scale.xy(), -rotation.x, offset.xy());
        }
    } else if let (Some(color), Some(strength)) = (factor("color"), factor("strength")) {
        write_uniform(material, whole, (color * strength.x).min(Vec4::MAX).max(Vec4::ZERO));
    }
    true
}

impl Scene {
    fn read_node_value(&self, id: NodeId, property: Property) -> Option<Vec4> {
        let node = self.tree.get(id).ok()?;
        match property {
            Property::Visibility => Some(Vec4::X * f32::from(self.tree.links[id.index()].flags & HIDDEN_ITSELF == 0)),
            Property::MorphWeight(target) => {
                Some(Vec4::X * node.morph.as_ref()?.rest.get(target as usize / 4)?[target as usize % 4])
            }
            _ => (node.lights.first().and_then(|&light| read_light(self.light(light).ok()?, property)))
                .or_else(|| read_lens(&self.cameras[*node.cameras.first()?].1.projection, property)),
        }
    }

    fn write_node_value(&mut self, id: NodeId, property: Property, value: Vec4) {
        let Ok(node) = self.tree.get(id) else { return };
        let (light, camera) = (node.lights.first().copied(), node.cameras.first().copied());
        match property {
            Property::Visibility => _ = self.set_visible(id, value.x >= 0.5),
            Property::MorphWeight(target) => {
                let mut row = weight_row(self.weights_at(id.slot()), target as usize / 4);
                row[target as usize % 4] = value.x;
                self.drive(id, MORPH + target / 4, row);
            }
            _ => {
                if let Some(light) = light {
                    self.edit_light(light, |light| write_light(light, property, value)).ok();
                }
                if let Some((_, camera)) = camera.map(|camera| &mut self.cameras[camera]) {
                    let mut lens = camera.projection;
                    write_lens(&mut lens, property, value.x);
                    if check_projection(&lens).is_ok() {
                        camera.projection = lens;
                    }
                }
            }
        }
    }

    /// What shows where no clip drives a value.
    pub(super) fn value_rest(&self, values: &Values, part: u32) -> Vec4 {
        match &values.targets[(part - VALUE) as usize] {
            (Target::Node(node, property), held) => held.or_else(|| self.read_node_value(*node, *property)),
            (Target::Material(id, name), _) => self.material(*id).ok().map(|material| read_uniform(material, name)),
        }
        .unwrap_or_default()
    }

    pub(super) fn drive_value(&mut self, values: &Values, part: u32, value: Vec4) {
        match &values.targets[(part - VALUE) as usize].0 {
            Target::Node(node, property) => self.write_node_value(*node, *property, value),
            Target::Material(material, name) => {
                let Some(copy) = values.copy_of(*material).filter(|_| value.is_finite()) else { return };
                if write_uniform(&mut self.materials[copy].data, name, value) {
                    self.note_material(copy, Change::Values);
                }
            }
        }
    }

    /// Readies a value for a clip that plays on `root`, unless it is ready.
    pub(super) fn hold_value(&mut self, root: u32, values: &mut Values, part: u32) {
        let index = (part - VALUE) as usize;
        match values.targets[index] {
            (Target::Node(node, property), None) => values.targets[index].1 = self.read_node_value(node, property),
            (Target::Material(material, _), _) if values.copy_of(material).is_none() => {
                let copy = self.insert_material(self.materials[material].data.clone());
                self.materials[copy].holds += 1;
                self.materials[material].holds += 1;
                self.materials[material].copies.push(copy);
                values.copies.push((material, copy));
                self.use_copy(root, material, copy);
            }
            _ => {}
        }
    }

    fn use_copy(&mut self, root: u32, material: MaterialId, copy: MaterialId) {
        let made = self.tree.nodes.at(root).instance.iter().flat_map(|instance| &instance.made);
        let objects = made.flat_map(|made| &made.objects).map(|(object, _)| *object);
        let uses = |object: &_| self.objects.entries.get(*object).is_ok_and(|object| object.material == material);
        for object in objects.filter(uses).collect::<Vec<_>>() {
            self.set_material(object, copy).ok();
        }
    }

    /// Follows a change to which of its model's materials an instance uses.
    pub(crate) fn use_animated_materials(&mut self, root: NodeId) {
        let copies = self.tree.nodes[root].animator.map(|id| self.animators[id].values.copies.clone());
        for (material, copy) in copies.into_iter().flatten() {
            self.use_copy(root.slot(), material, copy);
        }
    }

    pub(super) fn release_value(&mut self, values: &mut Values, part: u32) {
        let (target, held) = &values.targets[(part - VALUE) as usize];
        if held.is_some() || matches!(target, Target::Material(..)) {
            self.drive_value(values, part, self.value_rest(values, part));
            values.targets[(part - VALUE) as usize].1 = None;
        }
    }

    /// Returns every value to rest, and every object to its model's own material.
    pub(super) fn release_values(&mut self, values: &mut Values) {
        for index in 0..values.targets.len() as u32 {
            self.release_value(values, VALUE + index);
        }
        for (material, copy) in values.copies.drain(..) {
            let mut users: Vec<u32> = self.materials[copy].users.iter().copied().collect();
            users.retain(|&slot| self.objects.entries.at(slot).material == copy);
            users.sort_unstable();
            for slot in users {
                self.change_looks(slot, |object| object.material = material);
            }
            self.materials[material].copies.retain(|listed| *listed != copy);
            self.materials[material].holds -= 1;
            self.materials[copy].holds -= 1;
            self.remove_material(copy).ok();
        }
    }

    /// Passes an edit of a material on to the copies that instances animate.
    pub(crate) fn refresh_copies(&mut self, id: MaterialId, change: Change) {
        for position in 0..self.materials[id].copies.len() {
            let copy = self.materials[id].copies[position];
            self.poses_stale = true;
            if change != Change::Values
                || self.materials[id].data.uniforms.len() != self.materials[copy].data.uniforms.len()
            {
                self.store_material(copy, self.materials[id].data.clone());
                continue;
            }
            for index in 0..self.materials[id].data.uniforms.len() {
                self.materials[copy].data.uniforms[index].1 = self.materials[id].data.uniforms[index].1;
            }
            self.note_material(copy, Change::Values);
        }
    }
}
