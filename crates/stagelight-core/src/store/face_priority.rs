//! An order of a blended mesh's triangles that suits every view, after Schumacker's face priorities: among faces that
//! are turned toward the viewer, one that can hide another comes after it. Back faces want the reverse.

use glam::{Vec2, Vec3};
use stagelight_assets::MeshData;
use stagelight_scene::Aabb;

/// Rays along each side of the grid with which a mesh is probed from each direction.
const RAYS: usize = 16;
/// Bounds the work on a heap of large triangles.
const MOST_TESTS: usize = 1 << 20;

/// The triangles' indices in that order, or `None` if no front face hides another. It is the file's own order, which an
/// artist may have chosen, unless going by the distance of each face's plane from the centre does clearly better.
pub(super) fn face_priority(mesh: &MeshData) -> Option<Vec<[u32; 3]>> {
    let triangles = mesh.indices.as_chunks::<3>().0;
    let bounds = Aabb::from_points(mesh.positions.iter().copied());
    let points: Vec<Vec3> = mesh.positions.iter().map(|point| (*point - bounds.center()) / bounds.radius()).collect();
    let pairs = hidden_pairs(triangles, &points);
    if pairs.is_empty() {
        return None;
    }
    let height = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        // In steps, so that faces in one plane keep their order.
        ((b - a).cross(c - a).normalize_or_zero().dot(a) * 16_384.0).round() as i32
    };
    let heights: Vec<i32> = triangles.iter().map(height).collect();
    let wrong_in_file = pairs.iter().filter(|[far, near]| far > near).count();
    let wrong_by_height = pairs.iter().filter(|[far, near]| (heights[*far], far) > (heights[*near], near)).count();
    let mut order: Vec<usize> = (0..triangles.len()).collect();
    if wrong_by_height * 3 < wrong_in_file * 2 {
        order.sort_by_key(|triangle| heights[*triangle]);
    }
    Some(order.into_iter().map(|triangle| triangles[triangle]).collect())
}

/// A sample of the front faces that lie one over another, the farther first. `points` are within the unit sphere.
fn hidden_pairs(triangles: &[[u32; 3]], points: &[Vec3]) -> Vec<[usize; 2]> {
    let diagonals = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, z]| Vec3::new(x, 1.0, z));
    let (mut pairs, mut hits) = (Vec::new(), Vec::new());
    for direction in Vec3::AXES.into_iter().chain(diagonals) {
        // A little askew, so that rays do not run along the edges of boxes.
        let toward = (direction + Vec3::new(0.013, 0.029, 0.047)).normalize();
        let (across, up) = toward.any_orthonormal_pair();
        let on_grid = |point: Vec3| (Vec2::new(point.dot(across), point.dot(up)) + 1.0) * (RAYS as f32 / 2.0) - 0.5;
        let mut tests = 0;
        for (triangle, corners) in triangles.iter().enumerate() {
            let corners = corners.map(|corner| points[corner as usize]);
            let [a, b, c] = corners.map(on_grid);
            let (low, high) = (a.min(b).min(c).ceil().as_ivec2(), a.max(b).max(c).floor().as_ivec2());
            let area = (b - a).perp_dot(c - a);
            for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
                let ray = Vec2::new(x as f32, y as f32);
                let weights = Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p - ray).perp_dot(q - ray) / area));
                if weights.cmpgt(Vec3::ZERO).all() {
                    // A back face is a front face of the opposite direction.
                    let faces = (corners[1] - corners[0]).cross(corners[2] - corners[0]).dot(toward) > 0.0;
                    let nearness = weights.dot(corners.map(|corner| corner.dot(toward)).into());
                    hits.push(((x, y, faces), if faces { nearness } else { -nearness }, triangle));
                }
                tests += 1;
            }
            if tests > MOST_TESTS {
                break;
            }
        }
        hits.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let layered = hits.windows(2).filter(|two| two[0].0 == two[1].0 && two[1].1 - two[0].1 > 1e-4);
        pairs.extend(layered.map(|two| [two[0].2, two[1].2]));
        hits.clear();
    }
    pairs
}

#[cfg(test)]
mod tests {
    use stagelight_scene::shapes;

    use super::*;

    fn shells(radii: [f32; 2]) -> MeshData {
        let [mut both, second] = radii.map(|radius| shapes::sphere(radius, 12));
        let first = both.positions.len() as u32;
        both.indices.extend(second.indices.iter().map(|index| index + first));
        both.positions.extend(second.positions);
        both
    }

    #[test]
    fn an_inner_shell_goes_first_and_a_right_order_is_kept() {
        assert_eq!(face_priority(&shapes::sphere(1.0, 12)), None);
        assert_eq!(face_priority(&shapes::cube(Vec3::ONE)), None);
        let right = shells([0.5, 1.0]);
        assert_eq!(face_priority(&right).unwrap().as_flattened(), right.indices);
        let wrong = shells([1.0, 0.5]);
        let order = face_priority(&wrong).unwrap();
        let corners = order.iter().map(|triangle| triangle.map(|index| wrong.positions[index as usize]));
        let whole = corners.filter(|[a, b, c]| (b - a).cross(c - a).length() > 1e-4);
        assert!(whole.map(|[a, ..]| a.length() > 0.75).is_sorted());
    }
}
