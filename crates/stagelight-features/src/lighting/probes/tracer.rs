//! Rays against a level: a BVH over its objects, and one in each mesh.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use obvhs::cwbvh::CwBvh;
use obvhs::ray::{Ray, RayHit};
use rustc_hash::FxHashMap;
use stagelight_assets::AlphaMode;

use super::level::{Level, SurfacePoint};
use super::mesh::{build_tree, tree_bytes};
use crate::shadows::casters::Shape;

/// An object, and what a ray needs to know of it at once.
struct Leaf {
    instance: u32,
    mesh_from_level: Affine3A,
    /// Alpha below this is a hole; 0 if it has none.
    cutoff: f32,
    casts_shadows: bool,
    /// Only its front faces cast, so that a lamp inside it shines out.
    solid: bool,
    double_sided: bool,
}

/// The sides of triangles that a ray can meet.
#[derive(Clone, Copy, PartialEq)]
enum Sides {
    Neither,
    Back,
    Both,
}

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub distance: f32,
    /// Unit length, on the side that the ray came from.
    pub normal: Vec3,
    /// Whether the ray met the triangle's back.
    pub behind: bool,
    pub double_sided: bool,
    /// Square metres of the triangle.
    pub area: f32,
    pub spot: SurfacePoint,
}

impl Hit {
    /// Whether the ray met a side that is never drawn, as it does from inside something solid.
    pub fn is_inside(&self) -> bool {
        self.behind && !self.double_sided
    }
}

/// A flat mesh may have been scaled to nothing along its normal.
fn invertible(mut transform: Affine3A) -> Option<Affine3A> {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    let thin = |axis: Vec3A, a: Vec3A, b: Vec3A| {
        if axis == Vec3A::ZERO { a.cross(b).normalize_or_zero() * a.length() * 1e-3 } else { axis }
    };
    transform.matrix3 = Mat3A::from_cols(thin(x, y, z), thin(y, z, x), thin(z, x, y));
    Some(transform.inverse()).filter(Affine3A::is_finite)
}

/// Blended surfaces and glass let all light through, and so are left out. So is a sky that gives no light of its own.
#[derive(Default)]
pub(super) struct Tracer {
    pub level: Level,
    tree: CwBvh,
    /// In the order of the tree's leaves.
    leaves: Vec<Leaf>,
}

impl Tracer {
    pub fn new(level: Level) -> Self {
        let mut tracer = Self { level, ..Self::default() };
        tracer.rebuild();
        tracer
    }

    /// After the level's objects, its origin or what its materials let through have changed.
    pub fn rebuild(&mut self) {
        let (level, mut leaves, mut boxes) = (&self.level, Vec::new(), Vec::new());
        for (index, instance, material) in level.objects() {
            let bounds = level.bounds_of(instance);
            let is_met = !material.clear && (!instance.sky || material.emits()) && bounds.radius().is_finite();
            let Some(mesh_from_level) = invertible(level.transform(instance)).filter(|_| is_met) else { continue };
            boxes.push((Vec3A::from(bounds.min), Vec3A::from(bounds.max)));
            leaves.push(Some(Leaf {
                instance: index,
                mesh_from_level,
                cutoff: if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
                casts_shadows: instance.casts_shadows && !instance.sky,
                solid: !material.double_sided && instance.mesh.shape == Shape::Solid,
                double_sided: material.double_sided,
            }));
        }
        self.tree = build_tree(boxes.into_iter());
        self.leaves = self.tree.primitive_indices.iter().filter_map(|&index| leaves[index as usize].take()).collect();
    }

    /// Of all but the meshes' own data, which the scene holds too.
    pub fn bytes(&self) -> usize {
        let meshes: FxHashMap<_, _> =
            self.level.objects().map(|(_, it, _)| (Arc::as_ptr(&it.mesh), it.mesh.bytes())).collect();
        let own = size_of_val(&self.level.instances[..]) + size_of_val(&self.leaves[..]) + tree_bytes(&self.tree);
        own + meshes.values().sum::<usize>()
    }

    fn ray(&self, from: Vec3, toward: Vec3, reach: f32) -> Option<Ray> {
        let possible = !self.leaves.is_empty() && from.is_finite() && toward.is_finite() && reach > 0.0;
        possible.then(|| Ray::new(from.into(), toward.into(), 0.0, reach))
    }

    /// Where a ray meets one object: the nearest place or, with `any`, the first that is found.
    #[inline]
    fn meet(&self, ray: &Ray, leaf: &Leaf, sides: Sides, any: bool) -> Option<Hit> {
        let bvh = self.level.instances[leaf.instance as usize].as_ref().filter(|_| sides != Sides::Neither)?.mesh.bvh();
        let (direction, stretch) = leaf.mesh_from_level.transform_vector3a(ray.direction).normalize_and_length();
        let origin = leaf.mesh_from_level.transform_point3a(ray.origin);
        if bvh.triangles.is_empty() || !origin.is_finite() {
            return None;
        }
        let local = Ray::new(origin, direction, 0.0, (ray.tmax * stretch).min(f32::MAX));
        let spot = |at: usize| SurfacePoint {
            instance: leaf.instance,
            triangle: bvh.sources[at],
            within: bvh.triangles[at].compute_barycentric(&local),
        };
        let mut found = None;
        let test = |ray: &Ray, at: usize| {
            let triangle = &bvh.triangles[at];
            let distance = triangle.intersect(ray);
            if distance >= ray.tmax
                || (sides == Sides::Back && triangle.ng.dot(direction) >= 0.0)
                || (leaf.cutoff > 0.0 && self.level.paint(spot(at)).alpha < leaf.cutoff)
            {
                return f32::INFINITY;
            }
            found = Some((distance, at));
            distance
        };
        if any {
            bvh.tree.ray_traverse_miss(local, test);
        } else {
            bvh.tree.ray_traverse(local, &mut RayHit::none(), test);
        }
        let (distance, at) = found?;
        let (back, inverse) = (bvh.triangles[at].ng, leaf.mesh_from_level.matrix3);
        let (behind, (away, length)) = (back.dot(direction) < 0.0, (inverse.transpose() * back).normalize_and_length());
        Some(Hit {
            distance: distance / stretch,
            normal: Vec3::from(if behind { away } else { -away }),
            behind,
            double_sided: leaf.double_sided,
            area: length / (2.0 * inverse.determinant().abs()),
            spot: spot(at),
        })
    }

    #[inline]
    fn first(&self, from: Vec3, toward: Vec3, reach: f32, sides: impl Fn(&Leaf) -> Sides) -> Option<Hit> {
        let mut nearest = None;
        self.tree.ray_traverse(self.ray(from, toward, reach)?, &mut RayHit::none(), |ray, at| {
            let leaf = &self.leaves[at];
            let hit = self.meet(ray, leaf, sides(leaf), false).filter(|hit| hit.distance < ray.tmax);
            nearest = hit.or(nearest);
            hit.map_or(f32::INFINITY, |hit| hit.distance)
        });
        nearest
    }

    /// The first surface within `reach` metres along a unit direction.
    pub fn nearest(&self, from: Vec3, toward: Vec3, reach: f32) -> Option<Hit> {
        self.first(from, toward, reach, |_| Sides::Both)
    }

    /// The same at any distance, passing through some instances.
    pub fn nearest_but(&self, from: Vec3, toward: Vec3, passed: &[u32]) -> Option<Hit> {
        self.first(
            from,
            toward,
            f32::MAX,
            |leaf| if passed.contains(&leaf.instance) { Sides::Neither } else { Sides::Both },
        )
    }

    /// The distance to the first triangle's back within `reach`: where a ray that has entered a solid leaves it.
    pub fn exit(&self, from: Vec3, toward: Vec3, reach: f32) -> Option<f32> {
        self.first(from, toward, reach, |_| Sides::Back).map(|hit| hit.distance)
    }

    /// Whether anything that casts shadows lies within `reach` metres along a unit direction.
    pub fn is_shadowed(&self, from: Vec3, toward: Vec3, reach: f32) -> bool {
        self.is_blocked(from, toward, reach, Sides::Both)
    }

    /// The same for a ray that ends at a lamp. As in a frame, a solid does not hide a lamp that lies inside it.
    pub fn hides_lamp(&self, from: Vec3, toward: Vec3, reach: f32) -> bool {
        self.is_blocked(from, toward, reach, Sides::Back)
    }

    fn is_blocked(&self, from: Vec3, toward: Vec3, reach: f32, of_solids: Sides) -> bool {
        let caster = |ray: &Ray, at: usize| {
            let leaf = &self.leaves[at];
            let sides = if leaf.solid { of_solids } else { Sides::Both };
            if leaf.casts_shadows && self.meet(ray, leaf, sides, true).is_some() { 0.0 } else { f32::INFINITY }
        };
        self.ray(from, toward, reach).is_some_and(|ray| !self.tree.ray_traverse_miss(ray, caster))
    }
}
