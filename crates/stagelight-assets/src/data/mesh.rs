//! Vertices and indices.

use glam::{Vec2, Vec3, Vec4};

/// What consecutive indices form. Readers turn strips, loops and fans into lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Three indices each, counter-clockwise from the front.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

/// One drawable surface. Every vertex column is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// For reports and GPU labels.
    pub name: String,
    /// What the indices form.
    pub topology: Topology,
    /// In the mesh's own space.
    pub positions: Vec<Vec3>,
    /// Unit length. Without them, triangles are flat shaded, and points and lines are unlit.
    pub normals: Vec<Vec3>,
    /// The bitangent is `cross(normal, xyz) * w`.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    /// Indices into the skin's joints: the four strongest influences, then up to four more.
    pub joints: [Vec<[u16; 4]>; 2],
    /// The weights of `joints`.
    pub weights: [Vec<Vec4>; 2],
    /// Always present: readers number the vertices of a file that has none.
    pub indices: Vec<u32>,
    /// Blend shapes: at most 10,000.
    pub morph_targets: Vec<MorphTarget>,
    /// Whether the renderer makes no coarser forms of it, as for a mesh that is itself a level of detail.
    pub unsimplified: bool,
}

impl MeshData {
    /// A triangle mesh with no other columns.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { positions, indices, ..Self::default() }
    }
}

/// Offsets that a weight scales and adds to each vertex. A column is empty or as long as the mesh's positions.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Empty if the file gives none.
    pub name: String,
    /// Position offsets.
    pub positions: Vec<Vec3>,
    /// Normal offsets.
    pub normals: Vec<Vec3>,
    /// Tangent offsets.
    pub tangents: Vec<Vec3>,
    /// Offsets to each set of texture coordinates that the mesh has.
    pub uvs: [Vec<Vec2>; 2],
    /// Offsets to the mesh's colours, if it has any.
    pub colors: Vec<Vec4>,
}
