//! Cuts one mesh out of a geometry file.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use super::geometry::{Geometry, Morph};
use crate::{MeshData, MorphTarget, Topology};

/// A range of a geometry's indices, with the vertices that it uses.
///
/// The vertices come from the indices and not from `vertRStart` and `vertREnd`, which are only hints to Horde3D's
/// driver and so are often wrong.
pub(super) struct Batch<'a> {
    geometry: &'a Geometry,
    indices: &'a [u32],
    /// In ascending order.
    vertices: Vec<u32>,
}

impl<'a> Batch<'a> {
    pub fn new(geometry: &'a Geometry, range: Range<usize>) -> Self {
        let indices = &geometry.indices[range];
        let mut vertices = indices.to_vec();
        vertices.sort_unstable();
        vertices.dedup();
        Self { geometry, indices, vertices }
    }

    /// At least the bytes of the mesh.
    pub fn bytes(&self) -> u64 {
        const VERTEX_BYTES: u64 = 80;
        let vertices = self.vertices.len() as u64;
        let morph_bytes = |morph: &Morph| {
            let columns = morph.offsets.iter().filter(|offsets| !offsets.is_empty()).count() as u64;
            (size_of::<MorphTarget>() + morph.name.len()) as u64 + columns * vertices * size_of::<Vec3>() as u64
        };
        let own = size_of_val(self.indices) as u64 + vertices * VERTEX_BYTES;
        self.geometry.morphs.iter().map(morph_bytes).fold(own, u64::saturating_add)
    }

    fn column<T>(&self, present: bool, value: impl Fn(usize) -> T) -> Vec<T> {
        if present { self.vertices.iter().map(|&vertex| value(vertex as usize)).collect() } else { Vec::new() }
    }

    pub fn to_mesh(&self, name: &str, topology: Topology) -> MeshData {
        let geometry = self.geometry;
        let [has_normals, has_tangents, _] = geometry.directions.each_ref().map(|stream| !stream.is_empty());
        let joints = |vertex| geometry.joints.get(vertex).map_or([0; 4], |joints: &[u8; 4]| joints.map(u16::from));
        let weights = |vertex| {
            geometry.weights.get(vertex).map_or(Vec4::X, |stored: &[u8; 4]| Vec4::from(stored.map(f32::from)) / 255.0)
        };
        // Horde3D's v runs up the image.
        let from_top = |uv: Vec2| Vec2::new(uv.x, 1.0 - uv.y);
        let renumbered = |index: &u32| self.vertices.partition_point(|vertex| vertex < index) as u32;
        MeshData {
            name: name.into(),
            topology,
            positions: self.column(true, |vertex| geometry.positions[vertex]),
            normals: self.column(has_normals, |vertex| geometry.normal(vertex)),
            tangents: self.column(has_normals && has_tangents, |vertex| geometry.tangent(vertex)),
            uvs: geometry.uvs.each_ref().map(|uvs| self.column(!uvs.is_empty(), |vertex| from_top(uvs[vertex]))),
            joints: [self.column(geometry.has_joints(), joints), Vec::new()],
            weights: [self.column(geometry.has_joints(), weights), Vec::new()],
            indices: self.indices.iter().map(renumbered).collect(),
            morph_targets: geometry.morphs.iter().map(|morph| self.morph_target(morph)).collect(),
            ..MeshData::default()
        }
    }

    /// Every mesh of a geometry lists all of its targets, so that a target has one index throughout a model.
    fn morph_target(&self, morph: &Morph) -> MorphTarget {
        let [positions, normals, tangents] = morph.offsets.each_ref().map(|offsets| {
            let mut column = Vec::new();
            for (vertex, &offset) in morph.vertices.iter().zip(offsets) {
                if let Ok(index) = self.vertices.binary_search(vertex) {
                    column.resize(self.vertices.len(), Vec3::ZERO);
                    column[index] += Vec3::from(offset);
                }
            }
            column
        });
        MorphTarget { name: morph.name.clone(), positions, normals, tangents, ..MorphTarget::default() }
    }
}
