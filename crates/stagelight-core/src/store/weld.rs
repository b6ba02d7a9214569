//! Index lists that name equal vertices as one, so that a GPU shades each once.
//!
//! Files often repeat vertices: wholly where they have no indices, and all but the normal or the coordinates along each
//! hard edge and seam. A depth or shadow draw reads only what places a vertex, and so can merge those too.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use stagelight_assets::{MeshData, Topology};

use super::MeshFormat;

/// By vertex, the first that equals it. Either list is empty if it would gain too little.
#[derive(Clone, Default)]
pub(super) struct Welds {
    whole: Vec<u32>,
    placed: Vec<u32>,
}

/// Empty unless at least a fifth of `before` vertices go. Also returns how many are left.
fn firsts<K: Hash + Eq>(keys: impl Iterator<Item = K>, before: usize) -> (Vec<u32>, usize) {
    let mut known = FxHashMap::with_capacity_and_hasher(before, Default::default());
    let firsts = keys.zip(0..).map(|(key, vertex)| *known.entry(key).or_insert(vertex)).collect();
    if known.len() * 5 <= before * 4 { (firsts, known.len()) } else { (Vec::new(), before) }
}

impl Welds {
    /// `streams` are the mesh's packed vertices.
    pub fn of(mesh: &MeshData, streams: [&[u8]; 2]) -> Self {
        let (format, count) = (MeshFormat::of(mesh), mesh.positions.len());
        // A smooth surface has one vertex to two triangles, and nothing to merge.
        if mesh.topology != Topology::Triangles || count * 5 < mesh.indices.len() {
            return Self::default();
        }
        let strides = [0, 1].map(|stream| format.stride(stream) as usize);
        let bytes = |stream: usize, vertex: usize| &streams[stream][vertex * strides[stream]..][..strides[stream]];
        let (whole, left) = firsts((0..count).map(|vertex| (bytes(0, vertex), bytes(1, vertex))), count);
        Self { whole, placed: firsts((0..count).map(|vertex| bytes(0, vertex)), left).0 }
    }

    /// Whether each list has a twin.
    pub fn has_twins(&self) -> bool {
        !self.placed.is_empty()
    }

    pub fn welded(&self, indices: &[u32]) -> Vec<u32> {
        indices.iter().map(|index| self.whole.get(*index as usize).copied().unwrap_or(*index)).collect()
    }

    /// A welded list, followed by its twin for draws that only place vertices.
    pub fn with_twin(&self, mut indices: Vec<u32>) -> Vec<u32> {
        if self.has_twins() {
            let count = indices.len();
            indices.extend_from_within(..);
            for index in &mut indices[count..] {
                *index = self.placed[*index as usize];
            }
        }
        indices
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use glam::Vec3;

    use super::*;

    fn lists(mesh: &MeshData) -> Vec<u32> {
        let streams = [0, 1].map(|stream| {
            let mut bytes = Vec::new();
            MeshFormat::of(mesh).pack(stream, mesh, &[], &mut bytes);
            bytes
        });
        let welds = Welds::of(mesh, [&streams[0], &streams[1]]);
        welds.with_twin(welds.welded(&mesh.indices))
    }

    #[test]
    fn a_cube_without_indices_has_24_vertices_to_shade_and_8_to_place() {
        let cube = stagelight_scene::shapes::cube(Vec3::ONE);
        let each = |values: &[Vec3]| cube.indices.iter().map(|index| values[*index as usize]).collect::<Vec<_>>();
        let mut loose = MeshData::new(each(&cube.positions), (0..36).collect());
        loose.normals = each(&cube.normals);
        let lists = lists(&loose);
        let distinct: Vec<_> = lists.chunks(36).map(|list| BTreeSet::from_iter(list).len()).collect();
        assert_eq!(distinct, [24, 8]);
        for (corner, index) in lists.iter().enumerate() {
            assert_eq!(loose.positions[*index as usize], loose.positions[corner % 36]);
            assert!(corner >= 36 || loose.normals[*index as usize] == loose.normals[corner]);
        }
    }

    #[test]
    fn a_smooth_mesh_keeps_its_indices() {
        let sphere = stagelight_scene::shapes::sphere(1.0, 64);
        assert_eq!(lists(&sphere), sphere.indices);
    }
}
