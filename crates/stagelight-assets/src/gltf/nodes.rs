//! The node tree of the scene to show.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec3, DVec4, Mat4, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::json::{self, Attributes, Int};
use super::{Gltf, Result, broken, item, optics, within};
use crate::budget::OBJECT_BYTES;
use crate::{ModelData, NodeData, PartData, Transform};

/// For each of the model's nodes that has `EXT_mesh_gpu_instancing`, the children made for it.
pub(super) type Instances = FxHashMap<usize, Range<usize>>;

/// Which of the file's nodes the model has, and in what order.
pub(super) struct Layout {
    /// The file's index of each of the model's nodes.
    pub order: Vec<usize>,
    /// The model's index of each of the file's nodes.
    pub places: Vec<Option<u32>>,
    /// By the file's index. The other nodes are there only to move joints or children.
    pub shows_node: Vec<bool>,
    pub shows_mesh: Vec<bool>,
    parents: Vec<Option<Int>>,
}

impl Layout {
    pub fn new(doc: &json::Document) -> Result<Self> {
        let json::Document { nodes, meshes, skins, .. } = doc;
        let mut layout = Self {
            order: Vec::with_capacity(nodes.len()),
            places: vec![None; nodes.len()],
            shows_node: vec![false; nodes.len()],
            // A file of meshes alone shows them all.
            shows_mesh: vec![nodes.is_empty(); meshes.len()],
            parents: find_parents(nodes)?,
        };

        let (mut shown, mut waiting) = (Vec::new(), layout.roots(doc)?);
        waiting.reverse();
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut layout.shows_node[node], true) {
                shown.push(node);
                waiting.extend(nodes[node].children.iter().rev().map(|child| child.get()));
            }
        }
        // The file's first camera is to be the model's first too.
        let cameras = || shown.iter().filter_map(|&node| Some((nodes[node].camera?, node)));
        let first_camera = cameras().min().filter(|&first| Some(first) != cameras().next());
        for &node in first_camera.iter().map(|(_, node)| node).chain(&shown) {
            layout.place(node);
        }

        let mut seen_skins = vec![false; skins.len()];
        for &index in &shown {
            let Some(mesh) = nodes[index].mesh else { continue };
            item(meshes, mesh, "mesh").map_err(within("node", index))?;
            layout.shows_mesh[mesh.get()] = true;
            let Some(skin) = nodes[index].skin else { continue };
            let joints = &item(skins, skin, "skin").map_err(within("node", index))?.joints;
            if !std::mem::replace(&mut seen_skins[skin.get()], true) {
                for &joint in joints {
                    item(nodes, joint, "node").map_err(within("skin", skin))?;
                    layout.place(joint.get());
                }
            }
        }
        Ok(layout)
    }

    /// The default scene's roots, else those of the first scene that has any, else every node without a parent.
    fn roots(&self, doc: &json::Document) -> Result<Vec<usize>> {
        let json::Document { scene, scenes, nodes, .. } = doc;
        let default = scene.filter(|_| !scenes.is_empty()).map(|index| item(scenes, index, "scene")).transpose()?;
        match default.or_else(|| scenes.iter().find(|scene| !scene.nodes.is_empty())) {
            Some(scene) => scene.nodes.iter().map(|&root| item(nodes, root, "node").map(|_| root.get())).collect(),
            None => Ok((0..nodes.len()).filter(|&node| self.parents[node].is_none()).collect()),
        }
    }

    /// Adds a node, after whichever of its ancestors are not yet there.
    fn place(&mut self, node: usize) {
        let start = self.order.len();
        let ancestry = std::iter::successors(Some(node), |&node| self.parents[node].map(Int::get));
        self.order.extend(ancestry.take_while(|&node| self.places[node].is_none()));
        self.order[start..].reverse();
        for place in start..self.order.len() {
            self.places[self.order[place]] = Some(place as u32);
        }
    }

    pub fn place_of(&self, node: Int) -> Option<usize> {
        self.places[node.get()].map(|place| place as usize)
    }
}

/// Each node's parent, if the nodes form a forest.
fn find_parents(nodes: &[json::Node]) -> Result<Vec<Option<Int>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in (0..).map(Int).zip(nodes) {
        for &child in &node.children {
            item(nodes, child, "node").map_err(within("node", parent))?;
            if let Some(other) = parents[child.get()].replace(parent).filter(|&other| other != parent) {
                return Err(broken(format!("node {child} is a child of both node {other} and node {parent}")));
            }
        }
    }
    // Each walk towards a root marks its trail, and ends at an older trail or, in a cycle, at its own.
    let mut trails = vec![None; nodes.len()];
    for start in 0..nodes.len() as u32 {
        for node in std::iter::successors(Some(Int(start)), |node| parents[node.get()]) {
            match trails[node.get()] {
                Some(trail) if trail == start => return Err(broken(format!("node {node} is its own ancestor"))),
                Some(_) => break,
                None => trails[node.get()] = Some(start),
            }
        }
    }
    Ok(parents)
}

/// Fills in the model's nodes, all but their skins.
pub(super) fn read(file: &Gltf, layout: &Layout, parts: &[Vec<PartData>], model: &mut ModelData) -> Result<Instances> {
    let target_count = |part: &PartData| model.meshes[part.mesh].morph_targets.len();
    let fill = |node: &mut NodeData, mesh: usize, weights: &[f32]| {
        let count = parts[mesh].iter().map(target_count).max().unwrap_or(0);
        let weights = if weights.is_empty() { &file.doc.meshes[mesh].weights } else { weights };
        let weight = |target: usize| weights.get(target).copied().filter(|weight| weight.is_finite()).unwrap_or(0.0);
        (node.parts, node.morph_weights) = (parts[mesh].clone(), (0..count).map(weight).collect());
        file.job.spend(1, heap_bytes(node))
    };
    let read_node = |index: usize| {
        let source = &file.doc.nodes[index];
        let mut node = NodeData {
            name: source.name.as_deref().unwrap_or_default().into(),
            parent: layout.parents[index].and_then(|parent| layout.place_of(parent)),
            transform: transform(file, index, source)?,
            hidden: source.extensions.as_ref().and_then(|it| it.visibility.as_ref()?.visible) == Some(false),
            ..NodeData::default()
        };
        if layout.shows_node[index] {
            let light = source.extensions.as_ref().and_then(|extensions| extensions.light.as_ref());
            node.light = light.map(|light| optics::light(file, light.light)).transpose()?;
            node.camera = source.camera.map(|camera| optics::camera(file, camera)).transpose()?.flatten();
            source.mesh.map(|mesh| fill(&mut node, mesh.get(), &source.weights)).transpose()?;
        }
        Ok(node)
    };

    let loose_meshes = if file.doc.nodes.is_empty() { &file.doc.meshes[..] } else { &[] };
    file.job.spend(layout.order.len() + loose_meshes.len(), size_of::<NodeData>())?;
    let mut nodes = Vec::with_capacity(layout.order.len());
    for &index in &layout.order {
        nodes.push(read_node(index).map_err(within("node", index))?);
    }
    for (index, mesh) in loose_meshes.iter().enumerate() {
        let mut node = NodeData { name: mesh.name.clone().unwrap_or_default(), ..NodeData::default() };
        fill(&mut node, index, &[])?;
        nodes.push(node);
    }

    let mut instances = Instances::default();
    for (place, &index) in layout.order.iter().enumerate() {
        let instancing =
            file.doc.nodes[index].extensions.as_ref().and_then(|extensions| extensions.instancing.as_ref());
        if let Some(instancing) =
            instancing.filter(|each| !each.attributes.is_empty() && !nodes[place].parts.is_empty())
        {
            let added = add_instances(file, &instancing.attributes, place, &mut nodes);
            instances.insert(place, added.map_err(within("node", index))?);
        }
    }
    model.nodes = nodes;
    Ok(instances)
}

fn heap_bytes(node: &NodeData) -> usize {
    let variants: usize = node.parts.iter().map(|part| size_of_val(&*part.variants)).sum();
    node.parts.len() * OBJECT_BYTES + size_of_val(&*node.morph_weights) + variants
}

/// Moves a node's mesh to one new child for each instance.
fn add_instances(
    file: &Gltf,
    attributes: &Attributes,
    parent: usize,
    nodes: &mut Vec<NodeData>,
) -> Result<Range<usize>> {
    let mut counts =
        attributes.values().map(|&index| item(&file.doc.accessors, index, "accessor").map(|a| a.count.get()));
    let count = counts.next().transpose()?.unwrap_or(0);
    for other in counts {
        if other? != count {
            return Err(broken("its instance attributes differ in length"));
        }
    }
    file.job.check_node_count(nodes.len().saturating_add(count))?;
    file.job.spend(count, size_of::<NodeData>() + heap_bytes(&nodes[parent]))?;
    let column = |name: &str| attributes.get(name).map(|&accessor| file.elements(accessor)).transpose();
    let translations = column("TRANSLATION")?.map(|column| column.floats(file.job)).transpose()?;
    let rotations = column("ROTATION")?.map(|column| column.floats(file.job)).transpose()?;
    let scales = column("SCALE")?.map(|column| column.floats(file.job)).transpose()?;

    let (parts, morph_weights) = (std::mem::take(&mut nodes[parent].parts), nodes[parent].morph_weights.clone());
    let template = NodeData { parent: Some(parent), parts, morph_weights, ..NodeData::default() };
    nodes.reserve(count);
    for at in 0..count {
        let transform = compose(
            translations.as_ref().map_or([0.0; 3], |column| column[at]),
            rotations.as_ref().map_or([0.0; 4], |column| column[at]),
            scales.as_ref().map_or([1.0; 3], |column| column[at]),
        )?;
        nodes.push(NodeData { transform, ..template.clone() });
    }
    Ok(nodes.len() - count..nodes.len())
}

/// A rotation of any length made unit; one of no length is no rotation.
pub(super) fn unit_rotation(xyzw: [f32; 4]) -> [f32; 4] {
    Vec4::from(xyzw).as_dvec4().normalize_or(DVec4::W).as_vec4().into()
}

fn compose(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Result<Transform> {
    let (translation, scale) = (Vec3::from(translation), Vec3::from(scale));
    if !(translation.is_finite() && scale.is_finite()) {
        return Err(broken("its transform is not made of finite numbers"));
    }
    Ok(Transform { translation, rotation: Quat::from_array(unit_rotation(rotation)), scale })
}

fn transform(file: &Gltf, index: usize, node: &json::Node) -> Result<Transform> {
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    let Some(matrix) = node.matrix.as_deref().map(Mat4::from_cols_array).filter(|&matrix| matrix != Mat4::IDENTITY)
    else {
        return compose(node.translation, node.rotation, node.scale.unwrap_or([1.0; 3]));
    };
    let columns = [0, 1, 2].map(|column| matrix.col(column).truncate().as_dvec3());
    let mut scale = DVec3::from(columns.map(DVec3::length));
    let mut axes = columns.map(DVec3::normalize_or_zero);
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        (scale.x, axes[0]) = (-scale.x, -axes[0]);
    }
    if (0..3).any(|axis| axes[axis].dot(axes[(axis + 1) % 3]).abs() > 0.01) {
        let message = format!("node {index} has a matrix with shear, which glTF forbids; the shear is dropped");
        file.job.warn("sheared-node", message, "apply the node's transform to its mesh before exporting");
    }

    // Axes that are scaled to nothing have no direction, so the rotation is built from the longest.
    let first = scale.abs().max_position();
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    axes[first] = axes[first].normalize_or(DVec3::AXES[first]);
    let across = axes[second].reject_from_normalized(axes[first]).try_normalize();
    axes[second] =
        across.unwrap_or_else(|| axes[third].cross(axes[first]).normalize_or(axes[first].any_orthonormal_vector()));
    axes[third] = axes[first].cross(axes[second]);
    let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).as_quat();
    compose(matrix.w_axis.truncate().into(), rotation.into(), scale.as_vec3().into())
}
