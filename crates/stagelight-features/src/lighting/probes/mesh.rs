//! A mesh as rays see it. Its BVH is built when a ray first comes near, so far scenery costs little memory.

use std::sync::{Arc, OnceLock};

use glam::Vec3A;
use obvhs::BvhBuildParams;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::bvh2_to_cwbvh::bvh2_to_cwbvh;
use obvhs::ploc::PlocBuilder;
use obvhs::rt_triangle::RtTriangle;
use stagelight_assets::MeshData;
use stagelight_scene::{Aabb, MeshId, Scene};

use super::digest::Digest;
use crate::shadows::casters::Shape;

pub(super) struct Mesh {
    pub data: Arc<MeshData>,
    pub bounds: Aabb,
    pub shape: Shape,
    bvh: OnceLock<MeshBvh>,
}

pub(super) struct MeshBvh {
    pub tree: CwBvh,
    /// In the order of the tree's leaves, each with its index in the mesh.
    pub triangles: Vec<RtTriangle>,
    pub sources: Vec<u32>,
}

/// A tree over boxes. The builder takes quadratic time where neighbours tie, as in a regular strip, so each box grows
/// a little unevenly.
pub(super) fn build_tree(boxes: impl Iterator<Item = (Vec3A, Vec3A)>) -> CwBvh {
    let mut random = fastrand::Rng::with_seed(0);
    let grown = |(min, max): (Vec3A, Vec3A)| {
        let margin = (max - min).max_element() * random.f32() / 256.0 + min.abs().max(max.abs()).max_element() * 1e-6;
        obvhs::aabb::Aabb::new(min - margin, max + margin)
    };
    let boxes: Vec<_> = boxes.map(grown).collect();
    // Step by step, since `build_cwbvh` reads a clock that a page lacks.
    let (how, indices) = (BvhBuildParams::very_fast_build(), (0..boxes.len() as u32).collect());
    let mut builder = PlocBuilder::with_capacity(boxes.len());
    let mut binary =
        builder.build(how.ploc_search_distance, &boxes, indices, how.sort_precision, how.search_depth_threshold);
    ReinsertionOptimizer::default().run(&mut binary, how.reinsertion_batch_ratio, None);
    bvh2_to_cwbvh(&binary, how.max_prims_per_leaf.clamp(1, 3), true, false)
}

pub(super) fn tree_bytes(tree: &CwBvh) -> usize {
    size_of_val(&tree.nodes[..]) + size_of_val(&tree.primitive_indices[..])
}

impl Mesh {
    pub fn of(scene: &Scene, id: MeshId) -> Option<Self> {
        let (data, bounds) = (scene.shared_mesh(id).ok()?, scene.mesh_bounds(id).ok()?);
        Some(Self { data, bounds, shape: Shape::of(scene, id), bvh: OnceLock::new() })
    }

    pub fn triangle_count(&self) -> usize {
        self.data.indices.len() / 3
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [usize; 3] {
        let indices = &self.data.indices[3 * triangle..][..3];
        [indices[0] as usize, indices[1] as usize, indices[2] as usize]
    }

    #[inline]
    pub fn bvh(&self) -> &MeshBvh {
        self.bvh.get_or_init(|| self.build())
    }

    fn build(&self) -> MeshBvh {
        let corners = |triangle: u32| self.corners(triangle as usize).map(|at| Vec3A::from(self.data.positions[at]));
        let has_area = |triangle: &u32| {
            let [a, b, c] = corners(*triangle);
            (b - a).cross(c - a).abs().max_element().is_normal()
        };
        let kept: Vec<u32> = (0..self.triangle_count() as u32).filter(has_area).collect();
        let tree = build_tree(kept.iter().map(|triangle| {
            let [a, b, c] = corners(*triangle);
            (a.min(b).min(c), a.max(b).max(c))
        }));
        let sources: Vec<u32> = tree.primitive_indices.iter().map(|&index| kept[index as usize]).collect();
        let triangles = sources.iter().map(|triangle| corners(*triangle)).map(|[a, b, c]| RtTriangle::new(a, b, c));
        MeshBvh { triangles: triangles.collect(), tree, sources }
    }

    pub fn bytes(&self) -> usize {
        self.bvh
            .get()
            .map_or(0, |bvh| tree_bytes(&bvh.tree) + size_of_val(&bvh.triangles[..]) + size_of_val(&bvh.sources[..]))
    }

    pub fn digest(&self) -> u64 {
        let mesh = &self.data;
        let [first, second] = mesh.uvs.each_ref().map(|uvs| bytemuck::cast_slice(uvs));
        let columns = [bytemuck::cast_slice(&mesh.positions), bytemuck::cast_slice(&mesh.colors), first, second];
        let indices = mesh.indices[..3 * self.triangle_count()].iter().copied();
        columns.into_iter().fold(Digest::default(), Digest::numbers).words(indices).0
    }
}
