//! Meshes, and the boxes that bound them in any pose.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};
use rustc_hash::FxHashSet;
use stagelight_assets::MeshData;

use crate::changes::Change;
use crate::error::{Result, SceneError, finite};
use crate::geometry::Extent;
use crate::merge::hash_mesh;
use crate::object::{DEFORMED, EDITED};
use crate::triangle_bvh::TriangleBvh;
use crate::{Aabb, MeshId, Scene};

/// The box, in the mesh's space, round the vertices that one joint pulls.
struct JointBox {
    center: Vec3A,
    half: Vec3A,
    joint: usize,
}

pub(crate) struct MeshEntry {
    pub data: Arc<MeshData>,
    bounds: Extent,
    joint_boxes: Vec<JointBox>,
    joint_extents: Vec<Extent>,
    /// By morph target: the range of its offsets.
    morph_extents: Vec<Extent>,
    /// The objects that draw it, at any level of detail.
    pub users: FxHashSet<u32>,
    /// How many models hold it.
    pub holds: u32,
    /// Of the data that a model's file gave, once the host has changed that.
    pub unedited_hash: Option<u64>,
    pub bvh: TriangleBvh,
    /// Counts changes to `data`.
    revision: u64,
}

/// The columns of a mesh that can be edited in place. One that the mesh lacks is empty.
#[derive(Debug)]
#[non_exhaustive]
pub struct VerticesMut<'a> {
    /// In the mesh's own space.
    pub positions: &'a mut [Vec3],
    /// Unit length.
    pub normals: &'a mut [Vec3],
    /// The bitangent is `cross(normal, xyz) * w`.
    pub tangents: &'a mut [Vec4],
    /// The two sets of texture coordinates.
    pub uvs: [&'a mut [Vec2]; 2],
    /// Linear RGBA.
    pub colors: &'a mut [Vec4],
}

/// The joints that pull a vertex, with their weights.
pub(crate) fn influences(mesh: &MeshData, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
    let sets = (0..2).filter_map(move |set| Some((mesh.joints[set].get(vertex)?, mesh.weights[set].get(vertex)?)));
    let pairs = sets.flat_map(|(joints, weights)| joints.map(usize::from).into_iter().zip(weights.to_array()));
    pairs.filter(|&(_, weight)| weight > 0.0)
}

/// Bounds hold only if each vertex is a weighted mean of its joints' placements.
fn normalize_weights(mesh: &mut MeshData) {
    let [first, second] = &mut mesh.weights;
    for (vertex, first) in first.iter_mut().enumerate() {
        let mut absent = Vec4::ZERO;
        let second = second.get_mut(vertex).unwrap_or(&mut absent);
        (*first, *second) = (first.max(Vec4::ZERO), second.max(Vec4::ZERO));
        let sum = (*first + *second).element_sum();
        if !sum.is_normal() {
            (*first, *second) = (Vec4::X, Vec4::ZERO);
        } else if (sum - 1.0).abs() > 1e-6 {
            (*first, *second) = (*first / sum, *second / sum);
        }
    }
}

pub(crate) fn check_mesh(mesh: &MeshData) -> Result {
    mesh.validate().map_err(|error| SceneError::Invalid(error.message))
}

impl MeshEntry {
    /// Takes a mesh that has been checked.
    pub fn new(mut data: MeshData) -> Self {
        normalize_weights(&mut data);
        let (joint_boxes, joint_extents, morph_extents, users) = Default::default();
        let mut entry = Self {
            data: Arc::new(data),
            bounds: Extent::EMPTY,
            joint_boxes,
            joint_extents,
            morph_extents,
            users,
            holds: 0,
            unedited_hash: None,
            bvh: TriangleBvh::default(),
            revision: 0,
        };
        entry.measure();
        entry
    }

    /// Call it before the host's edit.
    fn mark_edited(&mut self) {
        if self.holds > 0 {
            self.unedited_hash.get_or_insert_with(|| hash_mesh(&self.data));
        }
    }

    fn measure(&mut self) {
        self.bvh = TriangleBvh::default();
        let mesh = &self.data;
        let extent = |points: &[Vec3]| Extent::from(Aabb::from_points(points.iter().copied()));
        self.bounds = if mesh.indices.is_empty() { Extent::EMPTY } else { extent(&mesh.positions) };
        let offsets = mesh.morph_targets.iter().map(|target| &target.positions[..]);
        self.morph_extents.clear();
        self.morph_extents.extend(offsets.map(|points| extent(if points.is_empty() { &[Vec3::ZERO] } else { points })));
        self.joint_extents.clear();
        for (vertex, &position) in mesh.positions.iter().enumerate().take(mesh.joints[0].len()) {
            for (joint, _) in influences(mesh, vertex) {
                if self.joint_extents.len() <= joint {
                    self.joint_extents.resize(joint + 1, Extent::EMPTY);
                }
                self.joint_extents[joint].add_point(position);
            }
        }
        let pulling = self.joint_extents.iter().enumerate().filter(|(_, e)| !e.is_empty() && !self.bounds.is_empty());
        self.joint_boxes.clear();
        self.joint_boxes.extend(pulling.map(|(joint, extent)| JointBox {
            center: (extent.min + extent.max) * 0.5,
            half: (extent.max - extent.min) * 0.5,
            joint,
        }));
    }

    /// How many joints a skin needs for this mesh; 0 if it has none.
    pub fn joint_count(&self) -> usize {
        self.joint_extents.len()
    }

    /// The range of offsets that morph weights can give a vertex.
    #[inline]
    fn morph_reach(&self, weights: &[f32]) -> Extent {
        let mut reach = Extent { min: Vec3A::ZERO, max: Vec3A::ZERO };
        for (offsets, &weight) in self.morph_extents.iter().zip(weights) {
            let (a, b) = (offsets.min * weight, offsets.max * weight);
            reach = Extent { min: reach.min + a.min(b), max: reach.max + a.max(b) };
        }
        reach
    }

    /// The bounds after morphing, and then skinning if a palette is given.
    #[inline]
    pub fn posed_bounds(&self, weights: &[f32], palette: Option<&[Affine3A]>) -> Extent {
        let reach = self.morph_reach(weights);
        let Some(palette) = palette else {
            return Extent { min: self.bounds.min + reach.min, max: self.bounds.max + reach.max };
        };
        let (shift, growth) = ((reach.min + reach.max) * 0.5, (reach.max - reach.min) * 0.5);
        let mut bounds = Extent::EMPTY;
        for JointBox { center, half, joint } in &self.joint_boxes {
            if let Some(matrix) = palette.get(*joint) {
                bounds = bounds.union(Extent::of_box(center + shift, half + growth, matrix));
            }
        }
        bounds
    }
}

impl Scene {
    /// Adds a mesh. Joint weights are scaled to sum to 1.
    pub fn add_mesh(&mut self, mesh: MeshData) -> Result<MeshId> {
        check_mesh(&mesh)?;
        Ok(self.insert_mesh(MeshEntry::new(mesh)))
    }

    pub(crate) fn insert_mesh(&mut self, mesh: MeshEntry) -> MeshId {
        let id = self.meshes.insert(mesh);
        self.changes.meshes.note(id, Change::Added);
        id
    }

    /// A mesh's data.
    pub fn mesh(&self, id: MeshId) -> Result<&MeshData> {
        Ok(&self.meshes.get(id)?.data)
    }

    /// A number that changes whenever the mesh's data does.
    #[doc(hidden)]
    pub fn mesh_revision(&self, id: MeshId) -> Option<u64> {
        Some(self.meshes.get(id).ok()?.revision)
    }

    /// Whether the host has changed a model's mesh since its file was last applied.
    #[doc(hidden)]
    pub fn is_mesh_edited(&self, id: MeshId) -> bool {
        self.meshes.get(id).is_ok_and(|entry| entry.unedited_hash.is_some())
    }

    /// Lists the shadows of a mesh's moving objects as out of date, for a renderer that now has simplified forms of the
    /// mesh in this slot. Static objects cast theirs with the whole mesh.
    #[doc(hidden)]
    pub fn mark_mesh_shadows_changed(&mut self, slot: usize) {
        let Some(id) = self.meshes.id_at(slot as u32) else { return };
        self.shadow_revision += 1;
        for &user in &self.meshes[id].users {
            let object = self.objects.entries.at_mut(user);
            if object.has_shadow && object.moving {
                object.shadow_revision = self.shadow_revision;
                self.changes.note_caster(object.cull_bounds(), object.moving);
            }
        }
    }

    /// The box round a mesh at rest, in its own space.
    pub fn mesh_bounds(&self, id: MeshId) -> Result<Aabb> {
        Ok(self.meshes.get(id)?.bounds.into())
    }

    /// Every mesh.
    pub fn meshes(&self) -> impl Iterator<Item = (MeshId, &MeshData)> {
        self.meshes.iter().map(|(id, entry)| (id, &*entry.data))
    }

    /// A mesh's data as it is now, for another thread to read. Later edits leave it as it is.
    pub fn shared_mesh(&self, id: MeshId) -> Result<Arc<MeshData>> {
        Ok(self.meshes.get(id)?.data.clone())
    }

    /// Gives a mesh new data of any size. An object whose skin has too few joints for it is drawn unskinned.
    pub fn replace_mesh(&mut self, id: MeshId, mesh: MeshData) -> Result {
        self.meshes.get(id)?;
        check_mesh(&mesh)?;
        self.meshes[id].mark_edited();
        self.store_mesh(id, MeshEntry::new(mesh));
        Ok(())
    }

    pub(crate) fn store_mesh(&mut self, id: MeshId, mesh: MeshEntry) {
        let entry = &mut self.meshes[id];
        if entry.data == mesh.data {
            return;
        }
        let users = std::mem::take(&mut entry.users);
        *entry = MeshEntry {
            users,
            holds: entry.holds,
            unedited_hash: entry.unedited_hash,
            revision: entry.revision + 1,
            ..mesh
        };
        self.changes.meshes.note(id, Change::Replaced);
        for object in entry.users.iter().copied().collect::<Vec<_>>() {
            self.reshape_object(object);
        }
    }

    /// Edits a mesh's vertices in place. A position left as NaN or infinity is set to zero, and is an error.
    pub fn update_vertices(&mut self, id: MeshId, edit: impl FnOnce(VerticesMut<'_>)) -> Result {
        let entry = self.meshes.get_mut(id)?;
        entry.mark_edited();
        let MeshData { positions, normals, tangents, uvs: [uv0, uv1], colors, .. } = Arc::make_mut(&mut entry.data);
        edit(VerticesMut { positions, normals, tangents, uvs: [uv0, uv1], colors });
        let faults = positions.iter_mut().filter(|position| !position.is_finite()).map(std::mem::take).count();
        entry.measure();
        entry.revision += 1;
        self.changes.meshes.note(id, Change::Values);
        for &object in &entry.users {
            self.objects.touch(object, EDITED | DEFORMED);
            self.skins.touch_for(self.objects.entries.at(object));
        }
        finite(faults == 0, "vertex position")
    }

    /// Removes a mesh that no object or model uses.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result {
        let entry = self.meshes.get(id)?;
        if entry.holds > 0 || !entry.users.is_empty() {
            return Err(SceneError::InUse("mesh"));
        }
        self.changes.meshes.note(id, Change::Removed);
        self.meshes.remove(id).map(drop)
    }
}
