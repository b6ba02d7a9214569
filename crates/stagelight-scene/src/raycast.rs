//! Picking by ray, against the triangles as they are posed.

use glam::{Affine3A, Vec3};
use stagelight_assets::Topology;

use crate::error::Result;
use crate::geometry::Extent;
use crate::mesh::influences;
use crate::object::Object;
use crate::render::CullQuery;
use crate::triangle_bvh::{cast_plain, corners};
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
    /// The nearest visible triangle along a ray, on any of some layers. It reflects every edit so far, tests both sides
    /// of the finest level, and ignores alpha and whatever a shader does to vertices.
    pub fn raycast(&self, ray: Ray, layers: u32) -> Option<RayHit> {
        if !(ray.origin.is_finite() && ray.direction.is_finite()) {
            return None;
        }
        let mut found = Vec::new();
        let query = CullQuery { layers, ..CullQuery::default() };
        self.cull_with(&query, |bounds| ray.hit_aabb(bounds).is_some(), &mut found);
        let stale = self.stale_objects();
        let stale = stale.as_deref().unwrap_or_default();
        let indexed = found.iter().map(|found| (found.object, self.objects.entries.at(found.object).bounds));
        let indexed = indexed.filter(|(slot, _)| stale.binary_search_by_key(slot, |&(slot, _)| slot).is_err());
        let candidate = |(slot, bounds): (u32, Extent)| {
            let (entry, id) = (ray.hit_aabb(&bounds.into())?, self.object_at(slot)?);
            let object = &self.objects.entries[id];
            let is_shown = self.tree.is_visible(object.node) && self.lod_batch(slot, None).is_some();
            (is_shown && object.layers & layers != 0).then_some((entry, id))
        };
        let mut candidates: Vec<_> = indexed.chain(stale.iter().copied()).filter_map(candidate).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut nearest: Option<RayHit> = None;
        for (entry, object) in candidates {
            if nearest.is_some_and(|hit| hit.distance < entry) {
                break;
            }
            let hit = self.cast_at_object(&ray, entry, object);
            nearest = hit.filter(|hit| nearest.is_none_or(|nearest| hit.distance < nearest.distance)).or(nearest);
        }
        nearest
    }

    /// `entry` is the distance to the object's box.
    fn cast_at_object(&self, ray: &Ray, entry: f32, id: ObjectId) -> Option<RayHit> {
        let object = &self.objects.entries[id];
        let mesh = Some(&self.meshes[object.mesh]).filter(|mesh| mesh.data.topology == Topology::Triangles)?;
        let (placement, palette) = self.current_matrices(object);
        // Starting near the object, and measuring from its origin, keeps the numbers small.
        let skipped = (entry * (1.0 - 1.0 / 256.0) - 1.0).floor().max(0.0);
        let origin = ray.origin.as_dvec3() - placement.position() + ray.direction.as_dvec3() * f64::from(skipped);
        let near = Ray { origin: origin.as_vec3(), direction: ray.direction };
        let (axes, indices) = (placement.matrix.matrix3, &mesh.data.indices);
        let inverse = axes.inverse();
        let direction = inverse * near.direction;
        let local = Ray::new(inverse * near.origin, direction);
        let is_at_rest = palette.is_none() && self.weights_at(object.node).iter().all(|&weight| weight == 0.0);
        // An object that is scaled flat has no inverse.
        let ((distance, triangle), [a, b, c]) =
            if is_at_rest && local.origin.is_finite() && local.direction != Vec3::ZERO {
                let (distance, triangle) = mesh.bvh.cast(&local, &mesh.data)?;
                let corners = corners(&mesh.data.positions, indices, triangle);
                ((distance / direction.length(), triangle), corners.map(|corner| axes * (corner - corners[0])))
            } else {
                let positions = self.posed_positions(object, palette.as_deref(), &Affine3A::from_mat3(axes.into()));
                let hit = cast_plain(&near, &positions, indices)?;
                (hit, corners(&positions, indices, hit.1))
            };
        let (distance, normal) = (skipped + distance, (b - a).cross(c - a).normalize_or_zero());
        let normal = if normal.dot(ray.direction) > 0.0 { -normal } else { normal };
        Some(RayHit {
            object: id,
            node: self.tree.id(object.node),
            distance,
            point: ray.at(distance),
            normal,
            triangle,
        })
    }

    /// An object's vertices in the world, morphed and skinned on the CPU.
    pub fn world_positions(&self, id: ObjectId) -> Result<Vec<Vec3>> {
        let object = self.objects.entries.get(id)?;
        let (placement, palette) = self.current_matrices(object);
        Ok(self.posed_positions(object, palette.as_deref(), &placement.matrix))
    }

    fn posed_positions(&self, object: &Object, palette: Option<&[Affine3A]>, placement: &Affine3A) -> Vec<Vec3> {
        let mesh = &self.meshes[object.mesh].data;
        let mut positions = mesh.positions.clone();
        for (target, &weight) in mesh.morph_targets.iter().zip(self.weights_at(object.node)) {
            for (position, offset) in positions.iter_mut().zip(&target.positions) {
                *position += offset * weight;
            }
        }
        for (vertex, position) in positions.iter_mut().enumerate() {
            if let Some(palette) = palette.filter(|_| !mesh.joints[0].is_empty()) {
                let pull = |(joint, weight): (usize, f32)| palette[joint].transform_point3(*position) * weight;
                *position = influences(mesh, vertex).map(pull).sum();
            }
            *position = placement.transform_point3(*position);
        }
        positions
    }
}
