//! Simplifies one mesh, level by level.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use stagelight_assets::MeshData;
use stagelight_scene::Aabb;

use super::{FEWEST_TRIANGLES, Simplified};

/// A level must have at most this share of the triangles of the one before.
const LEAST_GAIN: f32 = 0.7;
/// The error allowed in the finest and the coarsest level, as shares of the mesh's size. It doubles with each.
const ERRORS: [f32; 2] = [1.0 / 2048.0, 1.0 / 16.0];
/// What a change of 1 in an attribute counts as, in shares of the mesh's size.
const NORMAL_WEIGHT: f32 = 0.05;
const COLOR_WEIGHT: f32 = 0.2;
const UV_WEIGHT: f32 = 0.25;
const JOINT_WEIGHT: f32 = 0.03;

pub(super) fn levels(mesh: &MeshData) -> Vec<Simplified> {
    let Ok(positions) = VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), size_of::<Vec3>(), 0) else {
        return Vec::new();
    };
    let size = Aabb::from_points(mesh.positions.iter().copied()).half_extents().max_element() * 2.0;
    let (attributes, weights) = attributes(mesh);
    let locks = vec![false; mesh.positions.len()];
    let mut levels = Vec::<Simplified>::new();
    for allowed in
        std::iter::successors(Some(ERRORS[0]), |error| Some(error * 2.0)).take_while(|error| *error <= ERRORS[1])
    {
        let (before, drift) = levels
            .last()
            .map_or((&mesh.indices[..mesh.indices.len() / 3 * 3], 0.0), |last| (&last.indices, last.error / size));
        if before.len() < FEWEST_TRIANGLES * 3 {
            break;
        }
        // Borders stay, or gaps would open between the parts of a model. Errors of successive levels are independent.
        let (options, step) = (SimplifyOptions::LockBorder, (allowed * allowed - drift * drift).sqrt());
        let (stride, mut error) = (size_of_val(&weights[..]), 0.0);
        let mut indices = meshopt::simplify_with_attributes_and_locks(
            before,
            &positions,
            &attributes,
            &weights,
            stride,
            &locks,
            0,
            step,
            options,
            Some(&mut error),
        );
        if !indices.is_empty() && indices.len() as f32 <= before.len() as f32 * LEAST_GAIN {
            meshopt::optimize_vertex_cache_in_place(&mut indices, mesh.positions.len());
            levels.push(Simplified { error: error.hypot(drift) * size, indices });
        }
    }
    levels
}

/// Each vertex's numbers besides its position, and the weight of each.
fn attributes(mesh: &MeshData) -> (Vec<f32>, Vec<f32>) {
    let row = |vertex: usize| {
        let normal =
            mesh.normals.get(vertex).into_iter().flat_map(|normal| normal.to_array().map(|part| (part, NORMAL_WEIGHT)));
        let color =
            mesh.colors.get(vertex).into_iter().flat_map(|color| color.to_array().map(|part| (part, COLOR_WEIGHT)));
        let uvs = mesh
            .uvs
            .iter()
            .filter_map(move |set| set.get(vertex))
            .flat_map(|uv| uv.to_array().map(|part| (part, UV_WEIGHT)));
        let joints =
            joint_signature(mesh, vertex).into_iter().flat_map(|sum| sum.to_array().map(|part| (part, JOINT_WEIGHT)));
        normal.chain(color).chain(uvs).chain(joints)
    };
    let values = (0..mesh.positions.len()).flat_map(row).map(|(value, _)| if value.is_finite() { value } else { 0.0 });
    (values.collect(), row(0).map(|(_, weight)| weight).collect())
}

/// Where a vertex would go if each joint shifted its own way. It keeps the loops at which a straight limb bends.
fn joint_signature(mesh: &MeshData, vertex: usize) -> Option<Vec3> {
    // Steps by irrational amounts, so that no two joints shift alike.
    let shift = |joint: u16| (Vec3::new(0.819_173, 0.671_044, 0.549_700) * f32::from(joint)).fract();
    let (joints, weights) = (mesh.joints[0].get(vertex)?, mesh.weights[0].get(vertex)?);
    Some(joints.iter().zip(weights.to_array()).map(|(joint, weight)| shift(*joint) * weight).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_of_a_sphere_is_smaller_and_stays_near_its_stated_error() {
        let mesh = stagelight_scene::shapes::sphere(1.0, 96);
        let levels = levels(&mesh);
        assert!(
            levels.len() >= 3 && levels.is_sorted_by(|a, b| a.indices.len() > b.indices.len() && a.error < b.error)
        );
        for Simplified { error, indices } in &levels {
            let sinks = indices.chunks(3).map(|corners| {
                1.0 - (corners.iter().map(|at| mesh.positions[*at as usize]).sum::<Vec3>() / 3.0).length()
            });
            let deepest = sinks.fold(0.0, f32::max);
            assert!(deepest < error * 2.0, "{deepest} against {error}");
        }
    }
}
