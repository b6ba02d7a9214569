//! A bounding volume hierarchy over a mesh's triangles, built once rays have shown that it will pay.

use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec3, Vec3A};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::leaf_collapser::collapse;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use rustc_hash::FxBuildHasher;
use stagelight_assets::MeshData;

use crate::Ray;

const FEWEST_TRIANGLES: usize = 64;
/// A build costs as much as testing every triangle many times, so a mesh that is edited between a few rays gets none.
const PLAIN_RAYS: u32 = 3;

/// A distance along a ray, and the triangle that is there.
pub(crate) type Hit = (f32, usize);

#[derive(Default)]
pub(crate) struct TriangleBvh {
    rays: AtomicU32,
    tree: OnceLock<Box<Bvh2>>,
}

pub(crate) fn corners(positions: &[Vec3], indices: &[u32], triangle: usize) -> [Vec3; 3] {
    [0, 1, 2].map(|corner| positions[indices[3 * triangle + corner] as usize])
}

/// Of two that are equally near, the earlier triangle wins, in whichever order they are tested.
fn nearer(nearest: Option<Hit>, hit: Hit) -> Option<Hit> {
    nearest.filter(|nearest| *nearest < hit).or(Some(hit))
}

/// Tests every triangle.
pub(crate) fn cast_plain(ray: &Ray, positions: &[Vec3], indices: &[u32]) -> Option<Hit> {
    let hit = |triangle| Some((ray.hit_triangle(corners(positions, indices, triangle))?, triangle));
    (0..indices.len() / 3).filter_map(hit).fold(None, nearer)
}

fn build(mesh: &MeshData) -> Bvh2 {
    let reach = mesh.positions.iter().fold(0.0_f32, |reach, position| reach.max(position.abs().max_element()));
    // Covers the triangle test's slack, and rounding in the box test.
    let margin = Vec3A::splat(reach.max(1e-9) * 4e-6);
    let count = mesh.indices.len() / 3;
    let bounds = |triangle: usize| {
        let [a, b, c] = corners(&mesh.positions, &mesh.indices, triangle).map(Vec3A::from);
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        // The builder takes quadratic time where neighbours tie, as in a regular strip, so each grows a little unevenly.
        let unevenness =
            f32::from((FxBuildHasher.hash_one((triangle, triangle.reverse_bits())) >> 8) as u16) / 65_536.0;
        let margin = margin + (margin + (max - min) / 32.0) * unevenness;
        Aabb::new(min - margin, max + margin)
    };
    let (boxes, order): (Vec<Aabb>, _) = ((0..count).map(bounds).collect(), (0..count as u32).collect());
    let mut tree = PlocBuilder::new().build(PlocSearchDistance::Minimum, &boxes, order, SortPrecision::U64, 0);
    collapse(&mut tree, 8, 3.0);
    tree.nodes.shrink_to_fit();
    tree
}

impl TriangleBvh {
    /// The nearest triangle of `mesh` at rest, along a finite ray in the mesh's own space.
    pub fn cast(&self, ray: &Ray, mesh: &MeshData) -> Option<Hit> {
        let pays =
            || mesh.indices.len() >= 3 * FEWEST_TRIANGLES && self.rays.fetch_add(1, Ordering::Relaxed) >= PLAIN_RAYS;
        if self.tree.get().is_none() && !pays() {
            return cast_plain(ray, &mesh.positions, &mesh.indices);
        }
        let tree = self.tree.get_or_init(|| Box::new(build(mesh)));
        let mut probe = obvhs::ray::Ray::new_inf(ray.origin.into(), ray.direction.into());
        // The library's own stand-in for 1 / 0 is small enough to lose a long ray along an axis.
        probe.inv_direction = probe.direction.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30));
        let mut nearest = None;
        tree.ray_traverse(probe, &mut obvhs::ray::RayHit::none(), |_, position| {
            let triangle = tree.primitive_indices[position] as usize;
            let Some(distance) = ray.hit_triangle(corners(&mesh.positions, &mesh.indices, triangle)) else {
                return f32::INFINITY;
            };
            nearest = nearer(nearest, (distance, triangle));
            distance.next_up()
        });
        nearest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes;

    #[test]
    fn the_hierarchy_finds_what_testing_every_triangle_does() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut point = || (Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * 2.0;
        let mut pile = MeshData::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], [0, 1, 2].repeat(300));
        pile.indices.extend([0; 300]);
        let flat = MeshData::new(vec![Vec3::ZERO], vec![0; 300]);
        let soup = MeshData::new((0..900).map(|_| point()).collect(), (0..900).collect());
        for (mesh, can_be_hit) in [(shapes::sphere(1.0, 24), true), (soup, true), (pile, true), (flat, false)] {
            let (bvh, mut hits) = (TriangleBvh::default(), 0);
            for index in 0..600 {
                // Some run along an axis, straight through a vertex.
                let vertex = mesh.positions[index % mesh.positions.len()];
                let ray = match index % 3 {
                    0 => Ray::new(vertex + Vec3::Z * 5.0, Vec3::NEG_Z),
                    _ => Ray::new(point(), point()),
                };
                let (fast, plain) = (bvh.cast(&ray, &mesh), cast_plain(&ray, &mesh.positions, &mesh.indices));
                assert_eq!(fast.is_some(), plain.is_some(), "{ray:?}");
                assert!(fast.zip(plain).is_none_or(|(fast, plain)| (fast.0 - plain.0).abs() < 1e-5), "{ray:?}");
                hits += usize::from(fast.is_some());
            }
            assert!(
                bvh.tree.get().is_some() && (hits > 50) == can_be_hit,
                "{hits} hits on {} indices",
                mesh.indices.len()
            );
        }
    }
}
