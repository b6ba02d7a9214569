//! Which blended objects no order of whole objects can draw rightly.

use glam::Vec3;
use stagelight_scene::render::Visible;
use stagelight_scene::{Aabb, Scene};

/// Past so many tests for each object, they are so crowded that all are taken to cross.
const MOST_TESTS: usize = 64;

pub(super) struct Candidate {
    pub object: Visible,
    bounds: Aabb,
    /// `None` unless it is flat.
    normal: Option<Vec3>,
    pub crosses: bool,
}

impl Candidate {
    pub fn new(scene: &Scene, object: Visible) -> Self {
        let info = scene.object_info(object.object);
        let half = scene.mesh_bounds(info.mesh).map_or(Vec3::ONE, |bounds| bounds.half_extents());
        let is_flat = !info.skinned && !info.morphed && half.min_element() <= half.max_element() * 1e-4;
        let normal = is_flat.then(|| {
            let [x, y, z] = scene.object_rows()[object.object as usize].world_from_mesh;
            let axis = |step: usize| (half.min_position() + step) % 3;
            let [a, b] = [axis(1), axis(2)].map(|axis| Vec3::new(x[axis], y[axis], z[axis]));
            a.cross(b).normalize_or_zero()
        });
        // One that is not flat may pass through itself.
        Self { object, bounds: scene.object_bounds(object.object), normal, crosses: !is_flat }
    }

    fn meets(&self, other: &Self) -> bool {
        let are_parallel = self.normal.zip(other.normal).is_some_and(|(a, b)| a.dot(b).abs() > 0.9999);
        !are_parallel && self.bounds.intersects(&other.bounds)
    }
}

/// Marks those whose boxes meet, by a sweep along X.
pub(super) fn mark(candidates: &mut [Candidate]) {
    candidates.sort_unstable_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
    let mut tests_left = MOST_TESTS * candidates.len();
    for first in 0..candidates.len() {
        for second in first + 1..candidates.len() {
            if candidates[second].bounds.min.x > candidates[first].bounds.max.x {
                break;
            }
            if tests_left == 0 {
                candidates[first].crosses = true;
                candidates[second].crosses = true;
                break;
            }
            tests_left -= 1;
            if candidates[first].meets(&candidates[second]) {
                (candidates[first].crosses, candidates[second].crosses) = (true, true);
            }
        }
    }
}
