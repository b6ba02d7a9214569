//! `.geo` files: one pool of vertices and indices that a model's meshes take ranges of.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::binary::{Binary, floats};
use crate::{Diagnostic, Located};

/// The name and element size of each vertex stream, by id.
const STREAMS: [(&str, usize); 8] = [
    ("positions", 12),
    ("normals", 6),
    ("tangents", 6),
    ("bitangents", 6),
    ("joint indices", 4),
    ("weights", 4),
    ("first texture coordinates", 8),
    ("second texture coordinates", 8),
];

/// Each vertex column is empty or as long as `positions`, and every index is in range.
#[derive(Default)]
pub(super) struct Geometry {
    pub inverse_binds: Vec<Mat4>,
    pub positions: Vec<Vec3>,
    /// Normals, tangents and bitangents, as stored.
    pub directions: [Vec<[i16; 3]>; 3],
    pub joints: Vec<[u8; 4]>,
    pub weights: Vec<[u8; 4]>,
    pub uvs: [Vec<Vec2>; 2],
    pub indices: Vec<u32>,
    pub morphs: Vec<Morph>,
}

pub(super) struct Morph {
    pub name: String,
    pub vertices: Vec<u32>,
    /// Of positions, normals and tangents; each is empty or as long as `vertices`.
    pub offsets: [Vec<[f32; 3]>; 3],
}

impl Geometry {
    pub fn read(file: &Located) -> Result<Self, Diagnostic> {
        let (mut binary, _) = Binary::open(file, "bad-geometry", "H3DG", &[5])?;
        let joint_count = binary.count("joint count")?;
        let inverse_binds = binary.floats(joint_count, "joints")?.iter().map(Mat4::from_cols_array).collect();
        let mut geometry = Self { inverse_binds, ..Self::default() };
        let (stream_count, vertex_count) = (binary.count("stream count")?, binary.count("vertex count")?);
        for _ in 0..stream_count {
            geometry.read_stream(&mut binary, vertex_count)?;
        }
        if geometry.positions.len() != vertex_count {
            return Err(binary.error("has no positions"));
        }
        let index_count = binary.count("index count")?;
        geometry.indices = read_indices(&mut binary, index_count, vertex_count, "indices")?;
        for _ in 0..binary.count("morph target count")? {
            geometry.morphs.push(read_morph(&mut binary, vertex_count)?);
        }
        // A joint that vertices use but the file lacks stays at rest.
        let used = geometry.joints.as_flattened().iter().max().map_or(0, |&joint| usize::from(joint));
        geometry.inverse_binds.resize(joint_count.max(used + 1), Mat4::IDENTITY);
        Ok(geometry)
    }

    fn read_stream(&mut self, binary: &mut Binary, count: usize) -> Result<(), Diagnostic> {
        let (id, size) = (binary.count("streams")?, binary.count("streams")?);
        let Some(&(what, expected)) = STREAMS.get(id) else { return binary.take(count, size, "streams").map(drop) };
        if size != expected {
            return Err(binary.error(format!("stores its {what} in {size} bytes each, not {expected}")));
        }
        if id == 0 {
            self.positions = binary.floats(count, what)?.into_iter().map(Vec3::from).collect();
            return Ok(());
        }
        let bytes = binary.take(count, size, what)?;
        let direction = |bytes: &[u8]| std::array::from_fn(|axis| i16::from_le_bytes(bytes.as_chunks().0[axis]));
        // Exporters leave rubbish in a set of coordinates that nothing uses.
        let uv = |bytes: &[u8]| Vec2::from(floats(bytes).map(|number| if number.is_finite() { number } else { 0.0 }));
        match id {
            1..=3 => self.directions[id - 1] = bytes.chunks_exact(size).map(direction).collect(),
            4 => self.joints = bytes.as_chunks().0.to_vec(),
            5 => self.weights = bytes.as_chunks().0.to_vec(),
            _ => self.uvs[id - 6] = bytes.chunks_exact(size).map(uv).collect(),
        }
        Ok(())
    }

    pub fn has_joints(&self) -> bool {
        !self.joints.is_empty() || !self.weights.is_empty()
    }

    fn direction(&self, stream: usize, vertex: usize) -> Vec3 {
        self.directions[stream].get(vertex).map_or(Vec3::ZERO, |stored| stored.map(f32::from).into())
    }

    pub fn normal(&self, vertex: usize) -> Vec3 {
        self.direction(0, vertex).normalize_or(Vec3::Y)
    }

    pub fn tangent(&self, vertex: usize) -> Vec4 {
        let normal = self.normal(vertex);
        let tangent = self.direction(1, vertex).normalize_or(normal.any_orthonormal_vector());
        tangent.extend(if normal.cross(tangent).dot(self.direction(2, vertex)) < 0.0 { -1.0 } else { 1.0 })
    }
}

fn read_indices(binary: &mut Binary, count: usize, vertex_count: usize, what: &str) -> Result<Vec<u32>, Diagnostic> {
    let indices = binary.u32s(count, what)?;
    match indices.iter().find(|&&index| index as usize >= vertex_count) {
        Some(index) => Err(binary.error(format!("has {vertex_count} vertices, but its {what} name vertex {index}"))),
        None => Ok(indices),
    }
}

fn read_morph(binary: &mut Binary, vertex_count: usize) -> Result<Morph, Diagnostic> {
    const WHAT: &str = "morph targets";
    let (name, count) = (binary.name()?, binary.count(WHAT)?);
    let vertices = read_indices(binary, count, vertex_count, WHAT)?;
    let mut morph = Morph { name, vertices, offsets: Default::default() };
    for _ in 0..binary.count(WHAT)? {
        let (id, size) = (binary.count(WHAT)?, binary.count(WHAT)?);
        match morph.offsets.get_mut(id) {
            Some(offsets) if size == 12 => *offsets = binary.floats(count, WHAT)?,
            Some(_) => return Err(binary.error(format!("stores morph offsets in {size} bytes each, not 12"))),
            None => drop(binary.take(count, size, WHAT)?),
        }
    }
    Ok(morph)
}
