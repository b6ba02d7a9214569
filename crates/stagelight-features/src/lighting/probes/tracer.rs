//! Rays against a level's triangles.

use std::time::Duration;

use glam::Vec3;
use obvhs::BvhBuildParams;
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::ray::{Ray, RayHit};
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;
use stagelight_assets::AlphaMode;

use super::level::{Level, SurfacePoint};

/// Where a triangle came from, and what a ray needs to know of it at once.
#[derive(Clone, Copy)]
struct TriangleInfo {
    instance: u32,
    triangle: u32,
    /// Alpha below this is a hole; 0 if it has none.
    cutoff: f32,
    casts_shadows: bool,
    solid: bool,
    double_sided: bool,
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

/// Blended surfaces and glass let all light through, and so are left out. So is a sky that gives no light of its own.
pub(super) struct Tracer<'a> {
    pub level: &'a Level,
    bvh: CwBvh,
    /// In the order of the tree's leaves.
    triangles: Vec<RtTriangle>,
    sources: Vec<TriangleInfo>,
}

impl<'a> Tracer<'a> {
    pub fn new(level: &'a Level) -> Self {
        let (mut triangles, mut sources) = (Vec::new(), Vec::new());
        for (index, instance) in (0..).zip(&level.instances) {
            let material = &level.materials[instance.material];
            if material.clear || (instance.sky && !material.emits()) {
                continue;
            }
            let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
            let (casts_shadows, solid, double_sided) =
                (instance.casts_shadows && !instance.sky, instance.solid, material.double_sided);
            for (triangle, [a, b, c]) in (0..).zip(level.triangles(instance)) {
                if (b - a).cross(c - a).length_squared().is_normal() {
                    triangles.push(Triangle { v0: a.into(), v1: b.into(), v2: c.into() });
                    sources.push(TriangleInfo {
                        instance: index,
                        triangle,
                        cutoff,
                        casts_shadows,
                        solid,
                        double_sided,
                    });
                }
            }
        }
        let bvh = build_cwbvh_from_tris(&triangles, BvhBuildParams::very_fast_build(), &mut Duration::default());
        let leaves = || bvh.primitive_indices.iter().map(|&index| index as usize);
        let triangles = leaves().map(|index| RtTriangle::from(&triangles[index])).collect();
        let sources = leaves().map(|index| sources[index]).collect();
        Self { level, bvh, triangles, sources }
    }

    fn spot(&self, ray: &Ray, leaf: usize) -> SurfacePoint {
        let TriangleInfo { instance, triangle, .. } = self.sources[leaf];
        SurfacePoint { instance, triangle, within: self.triangles[leaf].compute_barycentric(ray) }
    }

    /// The distance to one triangle; infinite for a miss or a hole.
    #[inline]
    fn meet(&self, ray: &Ray, leaf: usize) -> f32 {
        let distance = self.triangles[leaf].intersect(ray);
        if distance < ray.tmax && self.is_hole(ray, leaf) { f32::INFINITY } else { distance }
    }

    fn is_hole(&self, ray: &Ray, leaf: usize) -> bool {
        let cutoff = self.sources[leaf].cutoff;
        cutoff > 0.0 && self.level.paint(self.spot(ray, leaf)).alpha < cutoff
    }

    fn ray(&self, from: Vec3, toward: Vec3, reach: f32) -> Option<Ray> {
        let possible = !self.triangles.is_empty() && from.is_finite() && toward.is_finite() && reach > 0.0;
        possible.then(|| Ray::new(from.into(), toward.into(), 0.0, reach))
    }

    /// The first surface within `reach` metres along a unit direction.
    pub fn nearest(&self, from: Vec3, toward: Vec3, reach: f32) -> Option<Hit> {
        let (ray, mut hit) = (self.ray(from, toward, reach)?, RayHit::none());
        self.bvh.ray_traverse(ray, &mut hit, |ray, leaf| self.meet(ray, leaf)).then(|| {
            let leaf = hit.primitive_id as usize;
            let (front, twice_area) = (-Vec3::from(self.triangles[leaf].ng)).normalize_and_length();
            let behind = front.dot(toward) > 0.0;
            Hit {
                distance: hit.t,
                normal: if behind { -front } else { front },
                behind,
                double_sided: self.sources[leaf].double_sided,
                area: twice_area / 2.0,
                spot: self.spot(&ray, leaf),
            }
        })
    }

    /// The distance to the first triangle's back within `reach`: where a ray that has entered a solid leaves it.
    pub fn exit(&self, from: Vec3, toward: Vec3, reach: f32) -> Option<f32> {
        let (ray, mut hit) = (self.ray(from, toward, reach)?, RayHit::none());
        let back = |ray: &Ray, leaf: usize| {
            let triangle = &self.triangles[leaf];
            if triangle.ng.dot(ray.direction) < 0.0 { triangle.intersect(ray) } else { f32::INFINITY }
        };
        self.bvh.ray_traverse(ray, &mut hit, back).then_some(hit.t)
    }

    /// Whether anything that casts shadows lies within `reach` metres along a unit direction.
    pub fn is_shadowed(&self, from: Vec3, toward: Vec3, reach: f32) -> bool {
        self.is_blocked(from, toward, reach, |_| true)
    }

    /// The same for a ray that ends at a lamp. As in a frame, a solid does not hide a lamp that lies inside it.
    pub fn hides_lamp(&self, from: Vec3, toward: Vec3, reach: f32) -> bool {
        let leaves = |leaf: usize| self.triangles[leaf].ng.dot(toward.into()) < 0.0;
        self.is_blocked(from, toward, reach, |leaf| !self.sources[leaf].solid || leaves(leaf))
    }

    fn is_blocked(&self, from: Vec3, toward: Vec3, reach: f32, counts: impl Fn(usize) -> bool) -> bool {
        let caster = |ray: &Ray, leaf: usize| {
            let distance = self.meet(ray, leaf);
            if distance < ray.tmax && self.sources[leaf].casts_shadows && counts(leaf) {
                distance
            } else {
                f32::INFINITY
            }
        };
        self.ray(from, toward, reach).is_some_and(|ray| !self.bvh.ray_traverse_miss(ray, caster))
    }
}
