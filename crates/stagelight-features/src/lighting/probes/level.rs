//! A copy of all that a bake needs from a scene, so that the game can go on changing it.

use std::sync::Arc;

use glam::{Affine2, Affine3A, DVec3, UVec2, Vec2, Vec3, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::srgb_to_linear;
use stagelight_assets::{AlphaMode, Diagnostic, Light, LightKind, TexelFormat, TextureData, Topology, Wrap};
use stagelight_scene::{Aabb, Material, NodeId, Scene, TextureId};

use super::Unbaked;
use super::digest::Digest;
use crate::common::anchor::relative;
use crate::common::local_lights::LocalLight;
use crate::shadows::casters::{Shape, find_skies};

/// A bake keeps about 150 bytes for each.
const MOST_TRIANGLES: usize = 1 << 24;
/// Texels along the side of a texture's copy. Bounced light shows no finer detail.
const THUMBNAIL_SIDE: u32 = 64;

pub(super) struct Mesh {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    uvs: [Vec<Vec2>; 2],
    colors: Vec<Vec4>,
}

struct SmallTexture {
    size: UVec2,
    /// Linear RGBA.
    texels: Vec<Vec4>,
}

impl SmallTexture {
    fn of(texture: &TextureData, srgb: bool) -> Self {
        let full = UVec2::new(texture.width, texture.height);
        let size = full.min(UVec2::splat(THUMBNAIL_SIDE));
        let decodes = srgb && texture.format.decompressed() == TexelFormat::Rgba8;
        let texels = (0..size.x * size.y).map(|at| {
            // A scattered tap in each block keeps the mean of a fine pattern, which a regular one would miss.
            let (cell, scatter) = (UVec2::new(at % size.x, at / size.x), Digest::default().word(at.into()).0);
            let tap = (cell * full + UVec2::new((scatter >> 16) as u32, (scatter >> 40) as u32) % full) / size;
            let texel = texture.texel(0, tap.x, tap.y).max(Vec4::ZERO).min(Vec4::splat(60_000.0));
            if decodes { texel.truncate().map(srgb_to_linear).extend(texel.w) } else { texel }
        });
        Self { size, texels: texels.collect() }
    }
}

struct Map {
    image: Arc<SmallTexture>,
    uv_set: usize,
    transform: Affine2,
    wrap: [Wrap; 2],
}

/// A material, as far as light that bounces cares.
pub(super) struct BakeMaterial {
    color: Vec4,
    color_map: Option<Map>,
    emissive: Vec3,
    emissive_map: Option<Map>,
    unlit: bool,
    pub alpha: AlphaMode,
    pub double_sided: bool,
    /// Whether more light passes through it than not, as through glass.
    pub clear: bool,
}

impl BakeMaterial {
    fn of(scene: &Scene, material: &Material, images: &mut FxHashMap<(TextureId, bool), Arc<SmallTexture>>) -> Self {
        let chain = || std::iter::successors(Some(material), |material| scene.material(material.link?).ok());
        let value = |name| chain().filter_map(|material| material.uniform_value(name)).last();
        let mut map = |name: &str| {
            let (_, slot) =
                chain().flat_map(|material| &material.textures).filter(|(known, _)| known == name).last()?;
            let texture = scene.texture(slot.texture).ok().filter(|texture| !texture.levels.is_empty())?;
            let srgb = slot.srgb.unwrap_or(true) && !scene.gamma_space();
            let image = images.entry((slot.texture, srgb)).or_insert_with(|| SmallTexture::of(texture, srgb).into());
            let (uv_set, wrap) = (slot.uv_set.min(1) as usize, slot.sampler.unwrap_or_default().wrap);
            Some(Map { image: image.clone(), uv_set, transform: slot.transform, wrap })
        };
        let color = value("base_color").unwrap_or(Vec4::ONE);
        let passed = value("transmission").unwrap_or_default().x * (1.0 - value("metallic").unwrap_or(Vec4::ONE).x);
        Self {
            color,
            color_map: map("base_color_map"),
            emissive: value("emissive").unwrap_or_default().truncate().max(Vec3::ZERO),
            emissive_map: map("emissive_map"),
            unlit: material.flags.iter().any(|flag| flag == "UNLIT"),
            alpha: material.alpha,
            double_sided: material.double_sided,
            clear: material.alpha == AlphaMode::Blend || passed * color.truncate().element_sum() > 1.5,
        }
    }

    pub fn emits(&self) -> bool {
        self.unlit || self.emissive != Vec3::ZERO
    }

    fn digest(&self) -> u64 {
        let cutoff = if let AlphaMode::Mask(cutoff) = self.alpha { cutoff } else { 0.0 };
        let switches = [self.unlit, self.double_sided, self.alpha == AlphaMode::Blend].map(u32::from);
        let start = Digest::default().numbers(self.color.as_ref()).numbers(self.emissive.extend(cutoff).as_ref());
        let with_map = |digest: Digest, map: &Option<Map>| match map {
            Some(Map { image, uv_set, transform, wrap }) => (digest.numbers(bytemuck::cast_slice(&image.texels)))
                .numbers(&transform.to_cols_array())
                .words([*uv_set as u32, wrap[0] as u32, wrap[1] as u32]),
            None => digest.word(0),
        };
        with_map(with_map(start.words(switches), &self.color_map), &self.emissive_map).0
    }
}

/// One static object.
pub(super) struct Instance {
    pub mesh: usize,
    pub material: usize,
    world: Affine3A,
    /// The same translation, exact far from the origin.
    position: DVec3,
    tint: Vec4,
    pub casts_shadows: bool,
    /// Only its front faces cast, so that a lamp inside it shines out.
    pub solid: bool,
    pub sky: bool,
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

#[derive(Default)]
pub(super) struct Level {
    pub meshes: Vec<Mesh>,
    pub materials: Vec<BakeMaterial>,
    pub instances: Vec<Instance>,
    pub lights: Vec<(Light, Affine3A, LocalLight)>,
    /// Of all but skies; `None` if there is nothing else.
    pub bounds: Option<Aabb>,
    /// Where the positions that it gives are measured from.
    pub origin: DVec3,
}

impl Level {
    pub fn of(scene: &mut Scene) -> Result<Self, Diagnostic> {
        scene.update();
        let scene = &*scene;
        let marked = scene.attachments::<Unbaked>().filter_map(|marker| scene.subtree(marker.node).ok());
        let unbaked: FxHashSet<NodeId> = marked.flatten().collect();
        let (mut level, mut triangles) = (Self::default(), 0);
        let (mut meshes, mut materials, mut images) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        let mut shapes = FxHashMap::default();
        let mut shape = |mesh| *shapes.entry(mesh).or_insert_with(|| Shape::of(scene, mesh));
        let skies = find_skies(scene, &mut shape);
        for index in scene.object_indices() {
            let (object, bounds) = (scene.object_info(index), scene.object_bounds(index));
            let (Ok(mesh), Ok(material), Ok(world)) =
                (scene.mesh(object.mesh), scene.material(object.material), scene.world_transform(object.node))
            else {
                continue;
            };
            let still = !(object.moving || object.skinned || object.morphed || unbaked.contains(&object.node));
            if !still || !object.visible || mesh.topology != Topology::Triangles || bounds.is_empty() {
                continue;
            }
            triangles += mesh.indices.len() / 3;
            if triangles > MOST_TRIANGLES {
                let message = format!("the scene has more than {MOST_TRIANGLES} static triangles, a bake's limit");
                return Err(Diagnostic::error("bad-bake", message).help("attach Unbaked to the nodes of small details"));
            }
            let mesh = *meshes.entry(object.mesh).or_insert_with(|| {
                let (positions, uvs, colors) = (mesh.positions.clone(), mesh.uvs.clone(), mesh.colors.clone());
                level.meshes.push(Mesh { positions, triangles: mesh.indices.as_chunks().0.to_vec(), uvs, colors });
                level.meshes.len() - 1
            });
            let baked = *materials.entry(object.material).or_insert_with(|| {
                level.materials.push(BakeMaterial::of(scene, material, &mut images));
                level.materials.len() - 1
            });
            let tint = scene.object_rows()[index as usize].tint;
            let position = scene.world_position_f64(object.node).unwrap_or_default();
            let (solid, sky) =
                (!material.double_sided && shape(object.mesh) == Shape::Solid, skies.contains(&object.id));
            level.instances.push(Instance {
                mesh,
                material: baked,
                world,
                position,
                tint,
                casts_shadows: object.casts_shadows,
                solid,
                sky,
            });
            if !sky {
                level.bounds = Some(level.bounds.map_or(bounds, |earlier| earlier.union(&bounds)));
            }
        }
        let lights = scene.lights().filter(|(id, ..)| scene.light_node(*id).is_ok_and(|node| !unbaked.contains(&node)));
        level.lights = lights
            .filter_map(|(id, light, world, _)| Some((light.clone(), world, LocalLight::of(scene, id)?)))
            .collect();
        Ok(level)
    }

    /// Measures from a point nearby, so that rays stay exact far from the world's origin.
    pub fn measured_from(self, origin: Vec3) -> Self {
        let origin = origin.as_dvec3();
        Self { bounds: self.bounds.map(|bounds| relative(&bounds, origin)), origin, ..self }
    }

    /// Differs if anything that shapes the light does. The order in which things were added does not count.
    pub fn fingerprint(&self) -> u64 {
        let mesh_digest = |mesh: &Mesh| {
            let [first, second] = mesh.uvs.each_ref().map(|uvs| bytemuck::cast_slice(uvs));
            let columns = [bytemuck::cast_slice(&mesh.positions), bytemuck::cast_slice(&mesh.colors), first, second];
            columns
                .into_iter()
                .fold(Digest::default(), Digest::numbers)
                .words(mesh.triangles.iter().flatten().copied())
                .0
        };
        let meshes: Vec<u64> = self.meshes.iter().map(mesh_digest).collect();
        let materials: Vec<u64> = self.materials.iter().map(BakeMaterial::digest).collect();
        let instances = self.instances.iter().map(|instance| {
            let digest =
                Digest(meshes[instance.mesh]).word(materials[instance.material]).word(instance.casts_shadows.into());
            digest.numbers(&instance.world.to_cols_array()).numbers(instance.tint.as_ref())
        });
        let lights = self.lights.iter().map(|(light, world, _)| {
            let [inner, outer] =
                if let LightKind::Spot { inner, outer } = light.kind { [inner, outer] } else { [0.0; 2] };
            (Digest::default().numbers(&world.to_cols_array()).numbers(light.color.as_ref()))
                .numbers(&[light.intensity, light.range.unwrap_or(-1.0), inner, outer])
                .words([light.kind == LightKind::Directional, light.shadows, light.baked_only].map(u32::from))
        });
        instances.chain(lights).fold(0, |sum, digest| sum.wrapping_add(digest.0))
    }

    /// A instance's triangles, counter-clockwise from the front.
    pub fn triangles<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        let mesh = &self.meshes[instance.mesh];
        let placed = Affine3A { translation: (instance.position - self.origin).as_vec3a(), ..instance.world };
        (0..mesh.triangles.len()).map(move |triangle| {
            self.corners(instance, triangle).map(|corner| placed.transform_point3(mesh.positions[corner]))
        })
    }

    /// A mirror reverses the winding, which swapping two corners undoes.
    fn corners(&self, instance: &Instance, triangle: usize) -> [usize; 3] {
        let [a, b, c] = self.meshes[instance.mesh].triangles[triangle];
        let (b, c) = if instance.world.matrix3.determinant() < 0.0 { (c, b) } else { (b, c) };
        [a as usize, b as usize, c as usize]
    }

    pub fn paint(&self, spot: SurfacePoint) -> SurfaceSample {
        let instance = &self.instances[spot.instance as usize];
        let (mesh, material) = (&self.meshes[instance.mesh], &self.materials[instance.material]);
        let ([a, b, c], Vec2 { x: u, y: v }) = (self.corners(instance, spot.triangle as usize), spot.within);
        let texel = |map: &Option<Map>| {
            let Some(Map { image, uv_set, transform, wrap }) = map else { return Vec4::ONE };
            let uvs = &mesh.uvs[*uv_set];
            let uv = if uvs.is_empty() { Vec2::ZERO } else { uvs[a] * (1.0 - u - v) + uvs[b] * u + uvs[c] * v };
            let uv = transform.transform_point2(uv);
            let uv = Vec2::new(wrapped(uv.x, wrap[0]), wrapped(uv.y, wrap[1]));
            let at = (uv * image.size.as_vec2()).as_uvec2().min(image.size - 1);
            image.texels[(at.y * image.size.x + at.x) as usize]
        };
        let mut color = material.color * instance.tint * texel(&material.color_map);
        if !mesh.colors.is_empty() {
            color *= mesh.colors[a] * (1.0 - u - v) + mesh.colors[b] * u + mesh.colors[c] * v;
        }
        let (rgb, alpha) = (color.truncate().max(Vec3::ZERO), color.w);
        if material.unlit {
            SurfaceSample { albedo: Vec3::ZERO, alpha, emitted: rgb }
        } else {
            SurfaceSample {
                albedo: rgb.min(Vec3::ONE),
                alpha,
                emitted: material.emissive * texel(&material.emissive_map).truncate(),
            }
        }
    }
}

fn wrapped(along: f32, wrap: Wrap) -> f32 {
    match wrap {
        Wrap::Clamp => along,
        Wrap::Mirror => 1.0 - (along.rem_euclid(2.0) - 1.0).abs(),
        _ => along - along.floor(),
    }
}
