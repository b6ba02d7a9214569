//! A mesh with fewer triangles. Every vertex that remains is one of the original's, so skins and morphs still fit.

use glam::{Vec2, Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use stagelight_assets::{MeshData, Topology};

/// For each vertex: its normal, colour, first coordinates, and a blend of its joints' numbers.
const ATTRIBUTE_WEIGHTS: [f32; 9] = [0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.3, 0.3, 0.02];

/// About `share` of the triangles of a valid mesh, or more if that would move its surface by over `error` of its size.
pub(super) fn simplified(mesh: &MeshData, share: f32, error: f32) -> MeshData {
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), size_of::<Vec3>(), 0);
    let (Ok(positions), Topology::Triangles, false) = (positions, mesh.topology, mesh.indices.is_empty()) else {
        return mesh.clone();
    };
    let attributes: Vec<[f32; 9]> = (0..mesh.positions.len())
        .map(|at| {
            let normal = mesh.normals.get(at).unwrap_or(&Vec3::ZERO);
            let (color, uv) = (mesh.colors.get(at).unwrap_or(&Vec4::ONE), mesh.uvs[0].get(at).unwrap_or(&Vec2::ZERO));
            let joints = mesh.joints[0].get(at).zip(mesh.weights[0].get(at));
            let joint = joints.map_or(0.0, |(joints, weights)| Vec4::from(joints.map(f32::from)).dot(*weights));
            [normal.x, normal.y, normal.z, color.x, color.y, color.z, uv.x, uv.y, joint]
        })
        .collect();
    // Even triangles bend better round a joint.
    let even = if mesh.joints[0].is_empty() { SimplifyOptions::None } else { SimplifyOptions::Regularize };
    let indices = meshopt::simplify_with_attributes_and_locks(
        &mesh.indices,
        &positions,
        attributes.as_flattened(),
        &ATTRIBUTE_WEIGHTS,
        size_of::<[f32; 9]>(),
        &vec![false; mesh.positions.len()],
        (((mesh.indices.len() / 3) as f32 * share) as usize * 3).clamp(3, mesh.indices.len()),
        error,
        SimplifyOptions::Permissive | even,
        None,
    );
    if indices.is_empty() {
        mesh.clone()
    } else {
        compacted(mesh, &meshopt::optimize_vertex_cache(&indices, mesh.positions.len()))
    }
}

/// The mesh with these indices, and only the vertices that they use.
fn compacted(mesh: &MeshData, indices: &[u32]) -> MeshData {
    fn keep<T: Copy>(column: &mut Vec<T>, kept: &[usize]) {
        *column = kept.iter().filter_map(|at| column.get(*at).copied()).collect();
    }
    let (mut small, mut kept, mut places) = (mesh.clone(), Vec::new(), vec![None; mesh.positions.len()]);
    let mut place = |index: &u32| {
        *places[*index as usize].get_or_insert_with(|| {
            kept.push(*index as usize);
            kept.len() as u32 - 1
        })
    };
    small.indices = indices.iter().map(&mut place).collect();
    let morphs = small
        .morph_targets
        .iter_mut()
        .flat_map(|target| [&mut target.positions, &mut target.normals, &mut target.tangents]);
    [&mut small.positions, &mut small.normals].into_iter().chain(morphs).for_each(|column| keep(column, &kept));
    [&mut small.tangents, &mut small.colors]
        .into_iter()
        .chain(&mut small.weights)
        .for_each(|column| keep(column, &kept));
    small.uvs.iter_mut().for_each(|column| keep(column, &kept));
    small.joints.iter_mut().for_each(|column| keep(column, &kept));
    small
}
