//! Picking by ray, against the triangles as they are posed.

use glam::Vec3;
use stagelight_assets::Topology;

use crate::error::Result;
use crate::mesh::influences;
use crate::render::CullQuery;
use crate::{NodeId, ObjectId, Ray, Scene};

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// What it met.
    pub object: ObjectId,
    /// That object's node.
    pub node: NodeId,
    /// Metres along the ray.
    pub distance: f32,
    /// In the world.
    pub point: Vec3,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// Which of the mesh's triangles.
    pub triangle: usize,
}

impl Scene {
    /// The nearest visible triangle along a ray, on any of some layers. It finds objects where the last
    /// [`update`](Self::update) left them, tests both sides of the finest level, and ignores alpha.
    pub fn raycast(&self, ray: Ray, layers: u32) -> Option<RayHit> {
        let mut found = Vec::new();
        self.cull_with(
            &CullQuery { layers, ..CullQuery::default() },
            |bounds| ray.hit_aabb(bounds).is_some(),
            &mut found,
        );
        let entry = |object: u32| Some((ray.hit_aabb(&self.object_bounds(object))?, self.object_at(object)?));
        let mut candidates: Vec<_> = found.iter().filter_map(|visible| entry(visible.object)).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut nearest: Option<RayHit> = None;
        for (entry, object) in candidates {
            let entry_of = &self.objects.entries[object];
            let mesh = &self.meshes[entry_of.mesh].data;
            if mesh.topology != Topology::Triangles || nearest.is_some_and(|hit| hit.distance < entry) {
                continue;
            }
            let (positions, node) = (self.world_positions(object).ok()?, self.tree.id(entry_of.node));
            for (triangle, indices) in mesh.indices.as_chunks::<3>().0.iter().enumerate() {
                let [a, b, c] = indices.map(|index| positions[index as usize]);
                let Some(distance) = ray.hit_triangle([a, b, c]) else { continue };
                if nearest.is_none_or(|hit| distance < hit.distance) {
                    let normal = (b - a).cross(c - a).normalize_or_zero();
                    let normal = if normal.dot(ray.direction) > 0.0 { -normal } else { normal };
                    nearest = Some(RayHit { object, node, distance, point: ray.at(distance), normal, triangle });
                }
            }
        }
        nearest
    }

    /// An object's vertices in the world, morphed and skinned on the CPU.
    pub fn world_positions(&self, id: ObjectId) -> Result<Vec<Vec3>> {
        let object = self.objects.entries.get(id)?;
        let mesh = &self.meshes[object.mesh].data;
        let mut positions = mesh.positions.clone();
        for (target, &weight) in mesh.morph_targets.iter().zip(self.weights_at(object.node)) {
            positions.iter_mut().zip(&target.positions).for_each(|(position, offset)| *position += offset * weight);
        }
        let (placement, palette) = self.current_matrices(object);
        for (vertex, position) in positions.iter_mut().enumerate() {
            if let Some(palette) = &palette {
                let pull = |(joint, weight): (usize, f32)| palette[joint].transform_point3(*position) * weight;
                *position = influences(mesh, vertex).map(pull).sum();
            }
            *position = placement.matrix.transform_point3(*position);
        }
        Ok(positions)
    }
}
