//! Simplifies one mesh, level by level or to a given share.

use glam::Vec3;
use meshoptimizer_rs::{Attributes, Limits, Positions, SimplifyOptions, SimplifySettings, VertexFlags, Workspace};
use stagelight_assets::paced::{at_once, pause};
use stagelight_assets::{MeshData, Topology};
use stagelight_scene::Aabb;

use super::surface::{SurfaceIndex, corners, normal, points};
use super::{FEWEST_TRIANGLES, GAP_PER_ERROR, Simplified, WIDEST_GAP};

/// A level must have at most this share of the triangles of the one before.
const LEAST_GAIN: f32 = 0.7;
/// The error allowed in the finest and the coarsest level, as shares of the mesh's size. It doubles with each.
const ERRORS: [f32; 2] = [1.0 / 2048.0, 1.0 / 16.0];
/// What a change of 1 in an attribute counts as, in shares of the mesh's size.
const NORMAL_WEIGHT: f32 = 0.05;
const COLOR_WEIGHT: f32 = 0.2;
const UV_WEIGHT: f32 = 0.25;
const JOINT_WEIGHT: f32 = 0.03;

/// A mesh, made ready for meshoptimizer.
struct Source<'a> {
    positions: &'a [[f32; 3]],
    size: f32,
    attributes: Vec<f32>,
    weights: Vec<f32>,
    /// By vertex: the gap to a layer of the same mesh above or below it, as a share of the size.
    gaps: Vec<f32>,
}

impl<'a> Source<'a> {
    async fn new(mesh: &'a MeshData) -> Self {
        let positions = bytemuck::cast_slice(&mesh.positions);
        let size = Aabb::from_points(mesh.positions.iter().copied()).half_extents().max_element() * 2.0;
        let (attributes, weights) = attributes(mesh);
        Self { positions, size, attributes, weights, gaps: gaps(mesh, size).await }
    }

    /// Down to `count` indices, or as few as stay within the error `allowed`, of which `drift` has been spent already.
    /// Also returns the whole error. Errors are shares of the size, and those of successive levels are independent.
    fn reduce(
        &self,
        indices: &[u32],
        count: usize,
        [allowed, drift]: [f32; 2],
        options: SimplifyOptions,
    ) -> Option<(Vec<u32>, f32)> {
        // Triangles whose corners are all locked stay as they are, and so stay in order.
        let lock = |gap: &f32| if *gap < allowed * GAP_PER_ERROR { VertexFlags::LOCK } else { VertexFlags::EMPTY };
        let (locks, width): (Vec<_>, _) = (self.gaps.iter().map(lock).collect(), self.weights.len());
        let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
        let target_error = (allowed * allowed - drift * drift).max(0.0).sqrt();
        let mut level = meshoptimizer_rs::simplify_with_attributes(
            indices,
            Positions::from_packed(self.positions),
            Attributes::from_interleaved(&self.attributes, locks.len(), width, width, 0).ok()?,
            &self.weights,
            Some(&locks),
            SimplifySettings { target_index_count: count.min(indices.len()), target_error, options },
            workspace,
        )
        .ok()?;
        meshoptimizer_rs::optimize_vertex_cache_in_place(&mut level.indices, locks.len(), workspace).ok()?;
        Some((level.indices, level.error.hypot(drift))).filter(|(indices, _)| !indices.is_empty())
    }
}

pub(super) async fn levels(mesh: &MeshData) -> Vec<Simplified> {
    let source = Source::new(mesh).await;
    let mut levels = Vec::<Simplified>::new();
    for allowed in
        std::iter::successors(Some(ERRORS[0]), |error| Some(error * 2.0)).take_while(|error| *error <= ERRORS[1])
    {
        let whole = (&mesh.indices[..mesh.indices.len() / 3 * 3], 0.0);
        let (before, drift) = levels.last().map_or(whole, |last| (&last.indices, last.error / source.size));
        if before.len() < FEWEST_TRIANGLES * 3 {
            break;
        }
        // Borders stay, or gaps would open between the parts of a model.
        if let Some((indices, error)) = source.reduce(before, 0, [allowed, drift], SimplifyOptions::LOCK_BORDER)
            && indices.len() as f32 <= before.len() as f32 * LEAST_GAIN
        {
            levels.push(Simplified { error: error * source.size, indices });
        }
        pause().await;
    }
    levels
}

/// A mesh with about `share` of the triangles, or more if that would move its surface by over `error` of its size, or
/// take one of its layers through another. Every vertex is one of the original's, so skins and morphs still fit.
///
/// Points, lines and invalid meshes are returned as they are.
pub fn simplified_mesh(mesh: &MeshData, share: f32, error: f32) -> MeshData {
    let is_surface = mesh.topology == Topology::Triangles && !mesh.indices.is_empty() && mesh.validate().is_ok();
    let mut small = mesh.clone();
    let Some(source) = (is_surface && error >= 0.0).then(|| at_once(Source::new(mesh))) else { return small };
    let count = (((mesh.indices.len() / 3) as f32 * share.clamp(0.0, 1.0)) as usize * 3).max(3);
    // Even triangles bend better round a joint.
    let even = if mesh.joints[0].is_empty() { SimplifyOptions::EMPTY } else { SimplifyOptions::REGULARIZE };
    if let Some((indices, _)) =
        source.reduce(&mesh.indices, count, [error.min(1.0), 0.0], SimplifyOptions::PERMISSIVE | even)
    {
        small.indices = indices;
        small.drop_unused_vertices();
    }
    small
}

async fn gaps(mesh: &MeshData, size: f32) -> Vec<f32> {
    let (index, mut gaps) = (SurfaceIndex::new(mesh), vec![f32::INFINITY; mesh.positions.len()]);
    for triangle in 0..mesh.indices.len() as u32 / 3 {
        if triangle % 1024 == 0 {
            pause().await;
        }
        let own = points(mesh, triangle);
        let sample = (own.iter().sum::<Vec3>() / 3.0, normal(own));
        if sample.1 != Vec3::ZERO
            && let Some((other, gap)) = index.layer_at(mesh, sample, size * WIDEST_GAP, |other| other != triangle)
        {
            for vertex in [triangle, other].into_iter().flat_map(|triangle| corners(mesh, triangle)) {
                gaps[vertex as usize] = gaps[vertex as usize].min(gap / size);
            }
        }
    }
    gaps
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
        let levels = at_once(levels(&mesh));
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
