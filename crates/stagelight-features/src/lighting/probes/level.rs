//! A copy of all that rays need from a scene, so that the game can go on changing it.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use stagelight_assets::{Light, LightKind};
use stagelight_scene::Aabb;

use super::digest::Digest;
use super::material::{BakeMaterial, Map};
use super::mesh::Mesh;
use crate::common::local_lights::LocalLight;

/// One rigid object.
#[derive(Clone)]
pub(super) struct Instance {
    pub mesh: Arc<Mesh>,
    /// An index into the level's materials.
    pub material: usize,
    pub world: Affine3A,
    /// The same translation, exact far from the origin.
    pub position: DVec3,
    pub tint: Vec4,
    pub casts_shadows: bool,
    pub sky: bool,
}

impl Instance {
    pub fn is_same(&self, other: &Self) -> bool {
        let values = |it: &Self| (it.material, it.world, it.position, it.tint, it.casts_shadows, it.sky);
        Arc::ptr_eq(&self.mesh, &other.mesh) && values(self) == values(other)
    }
}

#[derive(Clone)]
pub(super) struct PlacedLight {
    pub light: Light,
    pub world: Affine3A,
    pub local: LocalLight,
}

/// A point of a surface.
#[derive(Clone, Copy)]
pub(super) struct SurfacePoint {
    pub instance: u32,
    pub triangle: u32,
    /// The weights of the triangle's second and third corners.
    pub within: Vec2,
}

pub(super) struct SurfaceSample {
    pub albedo: Vec3,
    pub alpha: f32,
    /// Radiance.
    pub emitted: Vec3,
}

/// What lights a level besides its own lights, and in what units.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Surroundings {
    /// The direction and the lux of a sun that is none of the scene's lights.
    pub sun: Option<(Vec3, Vec3)>,
    /// What brings emission, and unlit colour, into the units of the lights.
    pub emission_scale: f32,
    pub unlit_scale: f32,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { sun: None, emission_scale: 1.0, unlit_scale: 1.0 }
    }
}

/// Each list is by the index of the scene's handle.
#[derive(Default)]
pub(super) struct Level {
    pub materials: Vec<Option<Arc<BakeMaterial>>>,
    pub instances: Vec<Option<Instance>>,
    pub lights: Vec<Option<PlacedLight>>,
    pub surroundings: Surroundings,
    /// Where the positions that it gives are measured from, so that rays stay exact far from the world's origin.
    pub origin: DVec3,
}

/// Puts a value in a list that grows to hold it, and returns what was there.
pub(super) fn put<T>(list: &mut Vec<Option<T>>, index: usize, value: Option<T>) -> Option<T> {
    if list.len() <= index {
        list.resize_with(index + 1, || None);
    }
    std::mem::replace(&mut list[index], value)
}

impl Level {
    /// Each instance with its index and its material.
    pub fn objects(&self) -> impl Iterator<Item = (u32, &Instance, &BakeMaterial)> {
        (0..self.instances.len() as u32).filter_map(|index| {
            let (instance, material) = self.object(index)?;
            Some((index, instance, material))
        })
    }

    #[inline]
    pub fn object(&self, index: u32) -> Option<(&Instance, &BakeMaterial)> {
        let instance = self.instances[index as usize].as_ref()?;
        Some((instance, self.materials.get(instance.material)?.as_deref()?))
    }

    pub fn transform(&self, instance: &Instance) -> Affine3A {
        Affine3A { translation: (instance.position - self.origin).as_vec3a(), ..instance.world }
    }

    pub fn bounds_of(&self, instance: &Instance) -> Aabb {
        instance.mesh.bounds.transformed(&self.transform(instance))
    }

    /// The box round the objects whose materials pass a test, skies aside.
    pub fn bounds(&self, counts: impl Fn(&BakeMaterial) -> bool) -> Aabb {
        let counted = self.objects().filter(|(_, instance, material)| !instance.sky && counts(material));
        counted.fold(Aabb::EMPTY, |all, (_, instance, _)| all.union(&self.bounds_of(instance)))
    }

    /// Differs if anything that shapes the light does. The order in which things were added does not count.
    pub fn fingerprint(&self) -> u64 {
        let (mut meshes, mut materials) = (FxHashMap::default(), FxHashMap::default());
        let instances = self.objects().map(|(_, instance, material)| {
            let mesh = *meshes.entry(Arc::as_ptr(&instance.mesh)).or_insert_with(|| instance.mesh.digest());
            let material = *materials.entry(instance.material).or_insert_with(|| material.digest());
            let digest = Digest(mesh).word(material).word(instance.casts_shadows.into());
            digest.numbers(&instance.world.to_cols_array()).numbers(instance.tint.as_ref())
        });
        let lights = self.lights.iter().flatten().map(|PlacedLight { light, world, .. }| {
            let [inner, outer] =
                if let LightKind::Spot { inner, outer } = light.kind { [inner, outer] } else { [0.0; 2] };
            (Digest::default().numbers(&world.to_cols_array()).numbers(light.color.as_ref()))
                .numbers(&[light.intensity, light.range.unwrap_or(-1.0), inner, outer])
                .words([light.kind == LightKind::Directional, light.shadows, light.baked_only].map(u32::from))
        });
        instances.chain(lights).fold(0, |sum, digest| sum.wrapping_add(digest.0))
    }

    pub fn paint(&self, spot: SurfacePoint) -> SurfaceSample {
        let Some((instance, material)) = self.object(spot.instance) else {
            return SurfaceSample { albedo: Vec3::ZERO, alpha: 0.0, emitted: Vec3::ZERO };
        };
        let (mesh, Vec2 { x: u, y: v }) = (&instance.mesh.data, spot.within);
        let [a, b, c] = instance.mesh.corners(spot.triangle as usize);
        let texel = |map: &Option<Map>| {
            let Some(map) = map else { return Vec4::ONE };
            let uvs = &mesh.uvs[map.uv_set];
            map.texel(if uvs.is_empty() { Vec2::ZERO } else { uvs[a] * (1.0 - u - v) + uvs[b] * u + uvs[c] * v })
        };
        let mut color = material.color * instance.tint * texel(&material.color_map);
        if !mesh.colors.is_empty() {
            color *= mesh.colors[a] * (1.0 - u - v) + mesh.colors[b] * u + mesh.colors[c] * v;
        }
        let (rgb, alpha) = (color.truncate().max(Vec3::ZERO), color.w);
        if material.unlit {
            SurfaceSample { albedo: Vec3::ZERO, alpha, emitted: rgb * self.surroundings.unlit_scale }
        } else {
            let emitted = material.emissive * texel(&material.emissive_map).truncate();
            SurfaceSample { albedo: rgb.min(Vec3::ONE), alpha, emitted: emitted * self.surroundings.emission_scale }
        }
    }
}
