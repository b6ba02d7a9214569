//! Simplifies one mesh, level by level or to a given share.

use glam::Vec3;
use meshoptimizer_rs::{Attributes, Limits, Positions, SimplifyOptions, SimplifySettings, VertexFlags, Workspace};
use rustc_hash::FxHashMap;
use stagelight_assets::paced::{self, at_once};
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

/// A larger mesh is simplified in pieces of so many triangles, which stay in the cache and can be shared among threads.
/// The borders between them are kept, but lie elsewhere at the next level.
const PIECE_TRIANGLES: usize = 1 << 15;

/// A mesh, made ready for meshoptimizer.
struct Source<'a> {
    mesh: &'a MeshData,
    size: f32,
    /// By vertex: the gap to a layer of the same mesh above or below it, as a share of the size.
    gaps: Vec<f32>,
}

fn size_of_points(points: &[Vec3]) -> f32 {
    Aabb::from_points(points.iter().copied()).half_extents().max_element() * 2.0
}

impl<'a> Source<'a> {
    async fn new(mesh: &'a MeshData, index: &SurfaceIndex) -> Self {
        let size = size_of_points(&mesh.positions);
        Self { mesh, size, gaps: gaps(mesh, index, size).await }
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
        // It is given only the vertices in use: it would take any other at the same place for a seam.
        let (mut vertices, mut places) = (Vec::new(), FxHashMap::default());
        let mut local = |index: &u32| {
            *places.entry(*index).or_insert_with(|| {
                vertices.push(*index as usize);
                vertices.len() as u32 - 1
            })
        };
        let indices: Vec<u32> = indices.iter().map(&mut local).collect();
        let positions: Vec<Vec3> = vertices.iter().map(|vertex| self.mesh.positions[*vertex]).collect();
        // Its errors are shares of what it is given.
        let scale = Some(self.size / size_of_points(&positions)).filter(|scale| scale.is_finite())?;
        let (attributes, weights) = attributes(self.mesh, &vertices, scale);
        // Triangles whose corners are all locked stay as they are, and so stay in order.
        let lock = |gap: f32| if gap < allowed * GAP_PER_ERROR { VertexFlags::LOCK } else { VertexFlags::EMPTY };
        let locks: Vec<_> = vertices.iter().map(|vertex| lock(self.gaps[*vertex])).collect();
        let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
        let target_error = (allowed * allowed - drift * drift).max(0.0).sqrt() * scale;
        let mut level = meshoptimizer_rs::simplify_with_attributes(
            &indices,
            Positions::from_packed(bytemuck::cast_slice(&positions)),
            Attributes::from_interleaved(&attributes, vertices.len(), weights.len(), weights.len(), 0).ok()?,
            &weights,
            Some(&locks),
            SimplifySettings { target_index_count: count.min(indices.len()), target_error, options },
            workspace,
        )
        .ok()?;
        meshoptimizer_rs::optimize_vertex_cache_in_place(&mut level.indices, vertices.len(), workspace).ok()?;
        let indices = level.indices.iter().map(|index| vertices[*index as usize] as u32).collect();
        Some((indices, (level.error / scale).hypot(drift)))
    }
}

/// `whole` are the mesh's indices, once welded.
pub(super) async fn levels(mesh: &MeshData, mut whole: Vec<u32>) -> Vec<Simplified> {
    let index = SurfaceIndex::new(mesh);
    let source = Source::new(mesh, &index).await;
    whole.truncate(whole.len() / 3 * 3);
    if index.triangles.len() > 2 * PIECE_TRIANGLES {
        whole = index.triangles.iter().flat_map(|triangle| whole.as_chunks::<3>().0[*triangle as usize]).collect();
    }
    drop(index);
    let mut levels = Vec::<Simplified>::new();
    for allowed in
        std::iter::successors(Some(ERRORS[0]), |error| Some(error * 2.0)).take_while(|error| *error <= ERRORS[1])
    {
        let (before, drift) = levels.last().map_or((&whole, 0.0), |last| (&last.indices, last.error / source.size));
        if before.len() < FEWEST_TRIANGLES * 3 {
            break;
        }
        let length = if before.len() > 6 * PIECE_TRIANGLES { 3 * PIECE_TRIANGLES } else { before.len() };
        // Borders stay, or gaps would open between the parts of a model.
        let reduce = async |piece: &[u32]| {
            source
                .reduce(piece, 0, [allowed, drift], SimplifyOptions::LOCK_BORDER)
                .unwrap_or_else(|| (piece.into(), drift))
        };
        let pieces = paced::map(before.chunks(length).collect(), reduce).await;
        let error = pieces.iter().map(|(_, error)| *error).fold(0.0, f32::max);
        let indices: Vec<u32> = pieces.into_iter().flat_map(|(indices, _)| indices).collect();
        if !indices.is_empty() && indices.len() as f32 <= before.len() as f32 * LEAST_GAIN {
            levels.push(Simplified { error: error * source.size, indices });
        }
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
    let Some(source) = (is_surface && error >= 0.0).then(|| at_once(Source::new(mesh, &SurfaceIndex::new(mesh))))
    else {
        return small;
    };
    let count = (((mesh.indices.len() / 3) as f32 * share.clamp(0.0, 1.0)) as usize * 3).max(3);
    // Even triangles bend better round a joint.
    let even = if mesh.joints[0].is_empty() { SimplifyOptions::EMPTY } else { SimplifyOptions::REGULARIZE };
    if let Some((indices, _)) =
        source.reduce(&mesh.indices, count, [error.min(1.0), 0.0], SimplifyOptions::PERMISSIVE | even)
        && !indices.is_empty()
    {
        small.indices = indices;
        small.drop_unused_vertices();
    }
    small
}

async fn gaps(mesh: &MeshData, index: &SurfaceIndex, size: f32) -> Vec<f32> {
    let layer = |&triangle: &u32| {
        let own = points(mesh, triangle);
        let sample = Some((own.iter().sum::<Vec3>() / 3.0, normal(own))).filter(|(_, normal)| *normal != Vec3::ZERO)?;
        let (other, gap) = index.layer_at(mesh, sample, size * WIDEST_GAP, |other| other != triangle)?;
        Some(([triangle, other], gap))
    };
    let layers = async |triangles: &[u32]| triangles.iter().filter_map(layer).collect::<Vec<_>>();
    let mut gaps = vec![f32::INFINITY; mesh.positions.len()];
    for (pair, gap) in paced::map(index.triangles.chunks(2048).collect(), layers).await.into_iter().flatten() {
        for vertex in pair.into_iter().flat_map(|triangle| corners(mesh, triangle)) {
            gaps[vertex as usize] = gaps[vertex as usize].min(gap / size);
        }
    }
    gaps
}

/// Some vertices' numbers besides their positions, and the weight of each, times `scale`.
fn attributes(mesh: &MeshData, vertices: &[usize], scale: f32) -> (Vec<f32>, Vec<f32>) {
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
    let values = vertices.iter().copied().flat_map(row).map(|(value, _)| if value.is_finite() { value } else { 0.0 });
    (values.collect(), row(0).map(|(_, weight)| weight * scale).collect())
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
        let levels = at_once(levels(&mesh, mesh.indices.clone()));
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
