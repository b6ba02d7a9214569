//! The scene's lights in the form that culling and shading need, kept up to date from its changes.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{DVec3, Vec3, Vec4};
use stagelight_assets::LightKind;
use stagelight_core::Frame;
use stagelight_scene::{Aabb, Frustum, LightId, Scene};

use super::anchor::rounding_error;

/// A light with no range ends where it falls below this many lux.
const FAINTEST_LUX: f32 = 0.001;
/// Horde3D's cone fades in over this much of the cosine.
const HORDE3D_FADE: f32 = 0.2;
/// Metres. Past this, shaders could not square a range.
const LONGEST_RANGE: f32 = 1e9;

/// A light as shading takes it.
#[derive(Clone, Copy, Debug)]
pub struct LocalLight {
    /// Its handle.
    pub id: LightId,
    /// In the world.
    pub position: DVec3,
    /// The way that it points.
    pub axis: Vec3,
    /// Colour times intensity.
    pub color: Vec3,
    /// Metres; infinite for a directional light.
    pub range: f32,
    /// The scale and offset that turn the cosine from the axis into the cone's falloff.
    pub cone: [f32; 2],
    /// The cosine at which the cone ends; -1 if there is none.
    pub cosine: f32,
    /// The sphere round all that it reaches, with room for rounding its centre to `f32`.
    pub center: DVec3,
    /// That sphere's radius.
    pub radius: f32,
    /// Whether it casts shadows.
    pub shadows: bool,
    /// For a Horde3D light, the metres behind a caster at which its shadow starts.
    pub horde3d_bias: Option<f32>,
    /// Whether its node is visible.
    pub shown: bool,
}

impl LocalLight {
    /// Whether or not it is only baked.
    pub fn of(scene: &Scene, id: LightId) -> Option<Self> {
        let (light, node) = (scene.light(id).ok()?, scene.light_node(id).ok()?);
        let position = scene.world_position_f64(node).ok()?;
        let axis = -Vec3::from(scene.world_transform(node).ok()?.matrix3.z_axis).normalize_or(Vec3::Z);
        let color = light.color * light.intensity;
        let range = match light.kind {
            LightKind::Directional => f32::INFINITY,
            _ => light.range.unwrap_or_else(|| (color.abs().max_element() / FAINTEST_LUX).sqrt()).min(LONGEST_RANGE),
        };
        let cone = match (light.kind, &light.horde3d) {
            (LightKind::Spot { inner, outer }, horde3d) => {
                let cosine = outer.abs().min(PI).cos();
                Some((cosine, if horde3d.is_some() { HORDE3D_FADE } else { (inner.cos() - cosine).max(0.001) }))
            }
            (LightKind::Point, Some(horde3d)) => Some(((horde3d.fov / 2.0).to_radians().cos(), HORDE3D_FADE)),
            _ => None,
        };
        let cosine = cone.map_or(-1.0, |(cosine, _)| cosine);
        let (ahead, radius) = if cosine > FRAC_1_SQRT_2 {
            (range / (2.0 * cosine), range / (2.0 * cosine))
        } else if cosine > 0.0 {
            (range * cosine, range * (1.0 - cosine * cosine).sqrt())
        } else {
            (0.0, range)
        };
        Some(Self {
            id,
            position,
            axis,
            color,
            range,
            cone: cone.map_or([0.0, 1.0], |(cosine, fade)| [fade.recip(), -cosine / fade]),
            cosine,
            center: position + (axis * ahead).as_dvec3(),
            radius: radius + rounding_error(position),
            shadows: light.shadows,
            horde3d_bias: light.horde3d.as_ref().map(|horde3d| (horde3d.shadow_map_bias * range).max(0.0)),
            shown: scene.is_visible(node).ok()?,
        })
    }

    /// Whether its rays are parallel.
    pub fn is_directional(&self) -> bool {
        self.range == f32::INFINITY
    }

    /// Whether it has a cone or parallel rays.
    pub fn is_aimed(&self) -> bool {
        self.is_directional() || self.cone[0] != 0.0
    }

    /// Whether it gives any light.
    pub fn shines(&self) -> bool {
        self.shown && self.range > 0.0 && self.color != Vec3::ZERO
    }

    /// A box round all that it reaches.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.center.as_vec3() - self.radius, self.center.as_vec3() + self.radius)
    }
}

/// How many lights there are of the kinds that decide a shader's variant. Hidden ones count, so that showing one
/// compiles nothing.
#[derive(Clone, Copy, Default)]
pub struct LightCounts {
    /// Hidden ones included.
    pub all: usize,
    /// Those with a cone or parallel rays.
    pub aimed: usize,
    /// Whether its node is visible.
    pub shown: usize,
}

/// Every light but the sun.
#[derive(Default)]
pub struct LocalLights {
    /// By [`LightId::index`].
    pub slots: Vec<Option<LocalLight>>,
    /// How many there are.
    pub counts: LightCounts,
    /// By slot: the light that has it, baked ones too, and how many of those there are.
    ids: Vec<Option<LightId>>,
    known: usize,
    /// For each four slots: x, y and z of their spheres' centres, and their radii. A light that is dark has NaN.
    spheres: Vec<[Vec4; 4]>,
}

impl LocalLights {
    /// Follows the frame's changes.
    pub fn update(&mut self, frame: &Frame) {
        let scene = &frame.scene;
        for &(id, _) in &frame.changes.lights {
            self.set(scene, id);
        }
        // The whole scene may have been swapped, or may be older than this feature.
        if self.known != scene.light_count() {
            *self = Self::default();
            for (id, ..) in scene.lights() {
                self.set(scene, id);
            }
        }
    }

    /// Those that shine and may reach into any of these frusta, in the order of their slots.
    pub fn reaching<'a>(
        &'a self,
        frusta: impl Iterator<Item = &'a Frustum> + Clone,
    ) -> impl Iterator<Item = &'a LocalLight> {
        // Sixty-four at a time, so that each plane is spread over the lanes once for many lights.
        self.spheres.chunks(16).zip(self.slots.chunks(64)).flat_map(move |(spheres, slots)| {
            let inside = |plane: &Vec4| {
                spheres.iter().rev().fold(0, |bits, [x, y, z, radius]| {
                    let lanes = (*x * plane.x + *y * plane.y + *z * plane.z + plane.w).cmpge(-*radius).bitmask();
                    bits << 4 | u64::from(lanes)
                })
            };
            // The plane that holds everything leaves out the dark ones.
            let holds = |frustum: &Frustum| match frustum.planes() {
                [] => inside(&Vec4::ZERO),
                planes => planes.iter().fold(u64::MAX, |bits, plane| if bits == 0 { 0 } else { bits & inside(plane) }),
            };
            let found = frusta.clone().map(holds).fold(0, |all, bits| all | bits);
            let rest = std::iter::successors(Some(found), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|bits| *bits != 0).filter_map(|bits| slots[bits.trailing_zeros() as usize].as_ref())
        })
    }

    fn set(&mut self, scene: &Scene, id: LightId) {
        let (index, light) = (id.index(), scene.light(id).ok());
        self.slots.resize(self.slots.len().max(index + 1), None);
        self.ids.resize(self.slots.len(), None);
        self.spheres.resize(self.slots.len().div_ceil(4), [Vec4::NAN; 4]);
        let had_light = std::mem::replace(&mut self.ids[index], light.map(|_| id)).is_some();
        self.known = self.known + usize::from(light.is_some()) - usize::from(had_light);
        let source = light.filter(|light| !light.baked_only).and_then(|_| LocalLight::of(scene, id));
        let sphere = source.filter(LocalLight::shines).map_or(Vec4::NAN, |it| it.center.as_vec3().extend(it.radius));
        for (lanes, part) in self.spheres[index / 4].iter_mut().zip(sphere.to_array()) {
            lanes[index % 4] = part;
        }
        let old = std::mem::replace(&mut self.slots[index], source);
        for (source, step) in [(source, 1), (old, -1)].into_iter().filter_map(|(source, step)| Some((source?, step))) {
            let count =
                |total: &mut usize, counts: bool| *total = total.wrapping_add_signed(step * isize::from(counts));
            count(&mut self.counts.all, true);
            count(&mut self.counts.aimed, source.is_aimed());
            count(&mut self.counts.shown, source.shown);
        }
    }
}
