//! A mesh's triangles in a bounding volume hierarchy, to find where another surface lies along it.

use glam::Vec3;
use stagelight_assets::MeshData;
use stagelight_scene::{Aabb, Ray};

const LEAF_TRIANGLES: usize = 8;
/// Layers face the same way, within 18 degrees.
const PARALLEL: f32 = 0.95;

/// Triangles in Morton order, under a complete binary tree of boxes: node `n` has the children `2n` and `2n + 1`.
pub(super) struct SurfaceIndex {
    pub triangles: Vec<u32>,
    boxes: Vec<Aabb>,
}

pub(super) fn corners(mesh: &MeshData, triangle: u32) -> [u32; 3] {
    mesh.indices.as_chunks().0[triangle as usize]
}

pub(super) fn points(mesh: &MeshData, triangle: u32) -> [Vec3; 3] {
    corners(mesh, triangle).map(|vertex| mesh.positions[vertex as usize])
}

/// Zero for a triangle with no area.
pub(super) fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// Ten bits, with two zeros before each.
fn spread(bits: u32) -> u32 {
    let steps = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
    steps.into_iter().fold(bits.min(1023), |bits, (shift, mask)| (bits | bits << shift) & mask)
}

impl SurfaceIndex {
    pub fn new(mesh: &MeshData) -> Self {
        let bounds = Aabb::from_points(mesh.positions.iter().copied());
        let scale = 1024.0 / (bounds.max - bounds.min).max_element();
        let key = |triangle: u32| {
            let center = points(mesh, triangle).iter().sum::<Vec3>() / 3.0;
            let [x, y, z] = ((center - bounds.min) * scale).as_uvec3().to_array().map(spread);
            u64::from(x | y << 1 | z << 2) << 32 | u64::from(triangle)
        };
        let mut keys: Vec<u64> = (0..mesh.indices.len() as u32 / 3).map(key).collect();
        keys.sort_unstable();
        let triangles: Vec<u32> = keys.into_iter().map(|key| key as u32).collect();
        let leaves = triangles.len().div_ceil(LEAF_TRIANGLES).next_power_of_two();
        let mut boxes = vec![Aabb::EMPTY; 2 * leaves];
        for (leaf, triangles) in boxes[leaves..].iter_mut().zip(triangles.chunks(LEAF_TRIANGLES)) {
            *leaf = Aabb::from_points(triangles.iter().flat_map(|triangle| points(mesh, *triangle)));
        }
        for node in (1..leaves).rev() {
            boxes[node] = boxes[2 * node].union(&boxes[2 * node + 1]);
        }
        Self { triangles, boxes }
    }

    pub fn bounds(&self) -> Aabb {
        self.boxes[1]
    }

    /// Gives `visit` the triangles of each leaf that touches `region`.
    pub fn leaves(&self, region: &Aabb, visit: &mut impl FnMut(&[u32])) {
        self.descend(1, &|bounds| bounds.intersects(region), &mut |triangles| {
            visit(triangles);
            true
        });
    }

    /// Goes on until `visit` returns false.
    fn descend(&self, node: usize, touches: &impl Fn(&Aabb) -> bool, visit: &mut impl FnMut(&[u32]) -> bool) -> bool {
        if self.boxes[node].is_empty() || !touches(&self.boxes[node]) {
            return true;
        }
        match node.checked_sub(self.boxes.len() / 2) {
            Some(leaf) => {
                visit(&self.triangles[leaf * LEAF_TRIANGLES..self.triangles.len().min((leaf + 1) * LEAF_TRIANGLES)])
            }
            None => self.descend(2 * node, touches, visit) && self.descend(2 * node + 1, touches, visit),
        }
    }

    /// The nearest triangle that lies within `reach` above or below a point and shares its unit normal, with its distance.
    pub fn layer_at(
        &self,
        mesh: &MeshData,
        (point, facing): (Vec3, Vec3),
        reach: f32,
        wanted: impl Fn(u32) -> bool,
    ) -> Option<(u32, f32)> {
        // Ends the search in a heap of triangles at one place, which would otherwise take time in their square.
        const MOST_LEAVES: u32 = 256;
        let (ray, inverse) =
            (Ray::new(point - facing * reach, facing), facing.recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30)));
        let crosses = |bounds: &Aabb| {
            let (a, b) = ((bounds.min - point) * inverse, (bounds.max - point) * inverse);
            a.min(b).max_element().max(-reach) <= a.max(b).min_element().min(reach)
        };
        let (mut nearest, mut leaves) = (None, 0);
        self.descend(1, &crosses, &mut |triangles| {
            for &triangle in triangles {
                let points = points(mesh, triangle);
                let Some(gap) = ray.hit_triangle(points).map(|along| (along - reach).abs()) else { continue };
                if gap < nearest.map_or(reach, |(_, gap)| gap)
                    && normal(points).dot(facing) > PARALLEL
                    && wanted(triangle)
                {
                    nearest = Some((triangle, gap));
                }
            }
            leaves += 1;
            leaves < MOST_LEAVES
        });
        nearest
    }
}
