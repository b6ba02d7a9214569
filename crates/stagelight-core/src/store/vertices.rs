//! How a mesh's columns are packed for the GPU. The first stream holds all that places a vertex, so that depth and
//! shadow draws fetch nothing else.

use bytemuck::bytes_of;
use glam::{UVec2, Vec3, Vec4};
use stagelight_assets::MeshData;
use wgpu::VertexFormat as V;

/// The shader location of the object's index, which steps once an instance.
pub(crate) const INSTANCE_LOCATION: u32 = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Position,
    Joints(usize),
    Weights(usize),
    Morph,
    Normal,
    Uv(usize),
    Tangent,
    Color,
}

/// Each column with its stream, format and shader flag. Its index is its shader location in `stagelight::mesh`.
const COLUMNS: [(Column, usize, V, &str); 11] = [
    (Column::Position, 0, V::Float32x3, "MESH"),
    (Column::Joints(0), 0, V::Uint16x4, "MESH_JOINTS"),
    (Column::Weights(0), 0, V::Unorm16x4, "MESH_JOINTS"),
    (Column::Joints(1), 0, V::Uint16x4, "MESH_MORE_JOINTS"),
    (Column::Weights(1), 0, V::Unorm16x4, "MESH_MORE_JOINTS"),
    (Column::Morph, 0, V::Uint32x2, "MESH_MORPHS"),
    (Column::Normal, 1, V::Snorm16x4, "MESH_NORMALS"),
    (Column::Uv(0), 1, V::Float32x2, "MESH_UV0"),
    (Column::Uv(1), 1, V::Float32x2, "MESH_UV1"),
    (Column::Tangent, 1, V::Snorm16x4, "MESH_TANGENTS"),
    (Column::Color, 1, V::Float16x4, "MESH_COLORS"),
];

/// Which columns a mesh has: a bit for each of `COLUMNS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MeshFormat(u32);

impl MeshFormat {
    pub fn of(mesh: &MeshData) -> Self {
        let has = |column| match column {
            Column::Position => true,
            Column::Joints(set) | Column::Weights(set) => !mesh.joints[set].is_empty() && !mesh.weights[set].is_empty(),
            Column::Morph => !mesh.morph_targets.is_empty(),
            Column::Normal => !mesh.normals.is_empty(),
            Column::Uv(set) => !mesh.uvs[set].is_empty(),
            Column::Tangent => !mesh.tangents.is_empty() && !mesh.normals.is_empty(),
            Column::Color => !mesh.colors.is_empty(),
        };
        Self(COLUMNS.iter().enumerate().map(|(location, column)| u32::from(has(column.0)) << location).sum())
    }

    pub fn flags(self) -> impl Iterator<Item = &'static str> {
        self.locations().map(|location| COLUMNS[location].3)
    }

    /// How many sets of four joints follow the position in the first stream.
    pub fn joint_sets(self) -> u32 {
        self.locations().filter(|location| matches!(COLUMNS[*location].0, Column::Joints(_))).count() as u32
    }

    pub fn stride(self, stream: usize) -> u64 {
        self.stream(stream).map(|location| COLUMNS[location].2.size()).sum()
    }

    /// The attributes of a stream that a shader with these input bits reads.
    pub fn attributes(self, stream: usize, inputs: u32) -> Vec<wgpu::VertexAttribute> {
        let placed = self.stream(stream).scan(0, |offset, location| {
            let attribute = wgpu::VertexAttribute {
                format: COLUMNS[location].2,
                offset: *offset,
                shader_location: location as u32,
            };
            *offset += attribute.format.size();
            Some(attribute)
        });
        placed.filter(|attribute| inputs >> attribute.shader_location & 1 == 1).collect()
    }

    /// `morphs` gives each vertex's first row and its counts of entries in the table of morph offsets.
    pub fn pack(self, stream: usize, mesh: &MeshData, morphs: &[UVec2], out: &mut Vec<u8>) {
        let snorm = |value: Vec4| value.to_array().map(|part| (part.clamp(-1.0, 1.0) * 32767.0).round() as i16);
        let columns: smallvec::SmallVec<[Column; 8]> =
            self.stream(stream).map(|location| COLUMNS[location].0).collect();
        out.clear();
        for (vertex, position) in mesh.positions.iter().enumerate() {
            for column in &columns {
                match *column {
                    Column::Position => out.extend_from_slice(bytes_of(position)),
                    Column::Joints(set) => out.extend_from_slice(bytes_of(&mesh.joints[set][vertex])),
                    Column::Weights(set) => out.extend_from_slice(bytes_of(&quantized_weights(mesh, vertex)[set])),
                    Column::Morph => out.extend_from_slice(bytes_of(&morphs[vertex])),
                    Column::Normal => {
                        out.extend_from_slice(bytes_of(&snorm(mesh.normals[vertex].normalize_or(Vec3::Y).extend(0.0))))
                    }
                    Column::Uv(set) => out.extend_from_slice(bytes_of(&mesh.uvs[set][vertex])),
                    Column::Tangent => out.extend_from_slice(bytes_of(&snorm(mesh.tangents[vertex]))),
                    Column::Color => {
                        out.extend_from_slice(bytes_of(&mesh.colors[vertex].to_array().map(half::f16::from_f32)))
                    }
                }
            }
        }
    }

    /// Moves the first morph row of each packed vertex on by `rows`.
    pub(super) fn shift_morphs(self, stream: usize, vertices: &mut [u8], rows: u32) {
        if rows == 0 {
            return;
        }
        let morph = self
            .attributes(stream, u32::MAX)
            .into_iter()
            .find(|it| COLUMNS[it.shader_location as usize].0 == Column::Morph);
        let Some(morph) = morph else { return };
        for vertex in vertices.chunks_exact_mut(self.stride(stream) as usize) {
            let first = &mut vertex[morph.offset as usize..][..4];
            first.copy_from_slice(&(bytemuck::pod_read_unaligned::<u32>(first) + rows).to_ne_bytes());
        }
    }

    fn locations(self) -> impl Iterator<Item = usize> {
        (0..COLUMNS.len()).filter(move |location| self.0 >> location & 1 == 1)
    }

    fn stream(self, stream: usize) -> impl Iterator<Item = usize> {
        self.locations().filter(move |location| COLUMNS[*location].1 == stream)
    }
}

/// Rounds the running sum, not each weight: joints carry world positions, so a sum that missed 1 would move a
/// vertex by that share of its distance from the origin.
fn quantized_weights(mesh: &MeshData, vertex: usize) -> [[u16; 4]; 2] {
    let (mut sum, mut given) = (0.0, 0.0);
    [0, 1].map(|set| {
        mesh.weights[set].get(vertex).copied().unwrap_or_default().to_array().map(|weight| {
            sum += weight.max(0.0) * 65535.0;
            let share = sum.round() - given;
            given += share;
            share as u16
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_that_sum_to_one_still_do_when_quantized() {
        let mut mesh = MeshData::default();
        mesh.weights = [vec![Vec4::splat(1.0 / 7.0)], vec![Vec4::new(1.0, 1.0, 1.0, 0.0) / 7.0]];
        let sum: u32 = quantized_weights(&mesh, 0).as_flattened().iter().map(|&weight| u32::from(weight)).sum();
        assert_eq!(sum, 65535);
    }
}
