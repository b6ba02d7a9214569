//! A mesh's large flat faces, as convex polygons. A conservative rasteriser leaves a crack along every edge, so
//! triangles are joined wherever they can be.

use glam::Vec3;
use rustc_hash::FxHashMap;
use stagelight_assets::{MeshData, Topology};
use stagelight_scene::Aabb;

pub(super) const MOST_CORNERS: usize = 8;
/// A larger mesh would stall the frame that first shows it.
const MOST_TRIANGLES: usize = 8192;
const MOST_POLYGONS: usize = 256;
/// A face is worth drawing if it has this share of the largest side of the mesh's box, or a square metre.
const LEAST_SHARE: f32 = 0.02;
/// The sine of an angle that counts as none.
const STRAIGHT: f32 = 1e-5;

/// Corners in the mesh's space, anticlockwise from the front.
pub(super) type Polygon = Vec<Vec3>;

/// The largest first.
pub(super) fn large_faces(mesh: &MeshData) -> Vec<Polygon> {
    if mesh.topology != Topology::Triangles || mesh.indices.len() > 3 * MOST_TRIANGLES {
        return Vec::new();
    }
    let corners = |triangle: &[u32; 3]| triangle.iter().map(|at| mesh.positions[*at as usize]).collect::<Polygon>();
    let mut faces: Vec<Polygon> = mesh.indices.as_chunks().0.iter().map(corners).collect();
    faces.retain(|face| normal(face).is_normalized());
    while join_neighbours(&mut faces) {}
    let size = Aabb::from_points(mesh.positions.iter().copied()).half_extents() * 2.0;
    let least = ((size * Vec3::new(size.y, size.z, size.x)).max_element() * LEAST_SHARE).min(1.0);
    faces.retain(|face| area(face).length() >= least);
    faces.sort_by(|a, b| area(b).length().total_cmp(&area(a).length()));
    faces.truncate(MOST_POLYGONS);
    faces
}

/// Along the normal.
fn area(face: &[Vec3]) -> Vec3 {
    face[1..].windows(2).map(|edge| (edge[0] - face[0]).cross(edge[1] - face[0])).sum::<Vec3>() / 2.0
}

fn normal(face: &[Vec3]) -> Vec3 {
    area(face).normalize_or_zero()
}

/// Joins each face to at most one other, across the longest edges first, which are the diagonals of quads.
fn join_neighbours(faces: &mut Vec<Polygon>) -> bool {
    // Adding zero makes the two zeros alike.
    let key = |from: Vec3, to: Vec3| [from, to].map(|point| (point + 0.0).to_array().map(f32::to_bits));
    let (mut edges, mut shared) = (FxHashMap::default(), Vec::new());
    for (index, face) in faces.iter().enumerate() {
        for (at, &from) in face.iter().enumerate() {
            let to = face[(at + 1) % face.len()];
            shared.extend(edges.get(&key(to, from)).map(|other| (from.distance_squared(to), (index, at), *other)));
            edges.insert(key(from, to), (index, at));
        }
    }
    shared.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut joined = vec![false; faces.len()];
    for (_, (a, a_edge), (b, b_edge)) in shared {
        if !joined[a]
            && !joined[b]
            && let Some(union) = convex_union(&faces[a], a_edge, &faces[b], b_edge)
        {
            (faces[a], faces[b], joined[a], joined[b]) = (union, Vec::new(), true, true);
        }
    }
    faces.retain(|face| !face.is_empty());
    joined.contains(&true)
}

fn convex_union(a: &[Vec3], a_edge: usize, b: &[Vec3], b_edge: usize) -> Option<Polygon> {
    let up = normal(a);
    if up.distance(normal(b)) > STRAIGHT {
        return None;
    }
    let after =
        |face: &[Vec3], edge: usize| (1..face.len()).map(|at| face[(edge + at) % face.len()]).collect::<Vec<_>>();
    let ring = [after(a, a_edge), after(b, b_edge)].concat();
    let mut corners = Vec::new();
    for (at, &corner) in ring.iter().enumerate() {
        let (before, next) = (ring[(at + ring.len() - 1) % ring.len()], ring[(at + 1) % ring.len()]);
        let turn = (corner - before).normalize_or_zero().cross((next - corner).normalize_or_zero()).dot(up);
        if turn < -STRAIGHT {
            return None;
        }
        corners.extend((turn > STRAIGHT).then_some(corner));
    }
    (3..=MOST_CORNERS).contains(&corners.len()).then_some(corners)
}

#[cfg(test)]
mod tests {
    use stagelight_scene::shapes;

    use super::*;

    fn grid(side: u32, hole: Option<u32>) -> MeshData {
        let positions =
            (0..(side + 1).pow(2)).map(|at| Vec3::new((at % (side + 1)) as f32, (at / (side + 1)) as f32, 0.0));
        let corners = (0..side * side).filter(|cell| Some(*cell) != hole).map(|cell| cell + cell / side);
        let indices = corners.flat_map(|at| [at, at + 1, at + side + 2, at, at + side + 2, at + side + 1]);
        MeshData::new(positions.collect(), indices.collect())
    }

    #[test]
    fn flat_triangles_join_and_holes_stay() {
        assert_eq!(large_faces(&shapes::cube(Vec3::ONE)).iter().map(Vec::len).collect::<Vec<_>>(), [4; 6]);
        assert_eq!(large_faces(&grid(8, None)).len(), 1);
        assert_eq!(large_faces(&grid(8, Some(27))).iter().map(|face| area(face).z).sum::<f32>(), 63.0);
        assert!(large_faces(&shapes::sphere(0.5, 32)).is_empty());
    }
}
