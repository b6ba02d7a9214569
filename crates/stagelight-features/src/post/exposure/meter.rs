//! An incident light meter: the exposure that suits a scene's lights, whatever the camera sees.
//!
//! The sun and the sky light everything alike. Lamps are measured, with no shadows, at points on the scene's objects.

use std::f32::consts::PI;

use glam::{Affine3A, Vec2, Vec3};
use stagelight_assets::{Light, LightKind, Topology};
use stagelight_scene::render::Changes;
use stagelight_scene::{Material, Scene};

/// What a scene that is too bright is brought to: the lux of a clear day at an exposure of 1.
const WELL_LIT: f32 = 3.0;
/// The sun and the sky are left alone up to the first of these lux, and wholly fitted from the second.
const TOO_BRIGHT: [f32; 2] = [10.0, 16.0];
/// The same for lamplight on much of the scene. It is measured on the surfaces, and not facing the light.
const OVERLIT: [f32; 2] = [7.0, 11.0];
/// The same for light that falls in pools, or is emitted. Those are often meant to be brighter than white.
const GLARING: [f32; 2] = [100.0, 400.0];
/// The least radiance that a fit leaves to the strongest emitter. Files with lights in real units seldom have emission
/// in them too, and their glows would go out.
const LEAST_GLOW: f32 = 0.5;
const MOST_OBJECTS: usize = 64;
/// Points times lamps in one metering.
const BUDGET: usize = 32_768;

/// Factors, of at most 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fit {
    pub light: f32,
    pub emission: f32,
}

impl Default for Fit {
    fn default() -> Self {
        Self { light: 1.0, emission: 1.0 }
    }
}

struct Lamp {
    position: Vec3,
    axis: Vec3,
    candela: f32,
    inverse_range2: f32,
    /// The cosine at which its cone ends, and how much more that of its full strength is.
    cone: (f32, f32),
}

impl Lamp {
    fn new(light: &Light, world: Affine3A) -> Self {
        Self {
            position: world.translation.into(),
            axis: -Vec3::from(world.matrix3.z_axis).normalize_or(Vec3::Z),
            candela: light.color.max_element() * light.intensity,
            inverse_range2: light.range.map_or(0.0, |range| range.powi(-2)),
            cone: match light.kind {
                LightKind::Spot { inner, outer } => (outer.cos(), (inner.cos() - outer.cos()).max(0.001)),
                _ => (-2.0, 1.0),
            },
        }
    }

    /// Lux by the falloff of KHR_lights_punctual: on a surface with this normal, and on one that faces the lamp.
    fn illuminance(&self, point: Vec3, normal: Vec3, double_sided: bool) -> Vec2 {
        let (offset, distance2) = (self.position - point, self.position.distance_squared(point));
        let reach = distance2 * self.inverse_range2;
        if reach >= 1.0 || distance2 == 0.0 {
            return Vec2::ZERO;
        }
        let to_light = offset / distance2.sqrt();
        let cone = ((-to_light.dot(self.axis) - self.cone.0) / self.cone.1).clamp(0.0, 1.0);
        let facing = if double_sided { normal.dot(to_light).abs() } else { normal.dot(to_light).max(0.0) };
        Vec2::new(facing, 1.0) * (self.candela * cone * cone * (1.0 - reach * reach) / distance2)
    }
}

/// A point on an object. The weights of one object's points add up to 1.
struct Reading {
    weight: f32,
    lux: f32,
    /// Lamps reach it only from behind, as they do the outside of a room.
    faces_away: bool,
    /// The lux that would make a white surface as bright as its emission does.
    glow: f32,
}

#[derive(Default)]
pub(super) struct Meter {
    lamps: Vec<Lamp>,
    /// The place and range of each, and those that reach the object being read.
    spheres: Vec<(Vec3, f32)>,
    near: Vec<usize>,
    /// By material index: its strongest emitted radiance.
    emissions: Vec<f32>,
    readings: Vec<Reading>,
}

impl Meter {
    /// Call it in every frame.
    pub fn note_changes(&mut self, scene: &Scene, changes: &Changes) {
        let all = scene.materials().take(if self.emissions.is_empty() { usize::MAX } else { 0 }).map(|(id, _)| id);
        for id in all.chain(changes.materials.iter().map(|(id, _)| *id)) {
            self.emissions.resize(self.emissions.len().max(id.index() + 1), 0.0);
            self.emissions[id.index()] = scene.material(id).map_or(0.0, emission);
        }
    }

    /// `sky` is in lux. `bounce` gives the radiance that baked light gives a white surface at a point with a normal.
    pub fn fit(&mut self, scene: &Scene, sky: f32, bounce: Option<impl Fn(Vec3, Vec3) -> Vec3>) -> Fit {
        let sun = self.gather_lights(scene);
        let strongest = self.emissions.iter().copied().fold(0.0, f32::max);
        self.readings.clear();
        if !self.lamps.is_empty() || bounce.is_some() || strongest * PI > GLARING[0] {
            self.read_objects(scene, bounce);
        }
        let glow = self.quantile(0.7, |reading| Some(reading.glow));
        let broad = self.quantile(0.7, |reading| (!reading.faces_away).then_some(reading.lux));
        let pools = self.quantile(0.9, |reading| (reading.lux > 0.0).then_some(reading.lux));

        let even = sun.max(sky);
        let key = even.max(pools.min(broad * 8.0));
        let mut light = fitted(even, TOO_BRIGHT, key).min(fitted(broad, OVERLIT, key));
        if sun == 0.0 {
            light = light.min(fitted(pools, GLARING, pools));
        }
        let emission =
            if light < 1.0 { (LEAST_GLOW / strongest.max(LEAST_GLOW)).max(light) } else { fitted(glow, GLARING, glow) };
        Fit { light, emission }
    }

    /// Lists the lamps, and returns the lux of the brightest directional light.
    fn gather_lights(&mut self, scene: &Scene) -> f32 {
        self.lamps.clear();
        self.spheres.clear();
        let mut sun = 0f32;
        for (_, light, world, _) in scene.lights().filter(|(_, light, ..)| !light.baked_only) {
            match light.kind {
                LightKind::Directional => sun = sun.max(light.color.max_element() * light.intensity),
                _ => {
                    self.lamps.push(Lamp::new(light, world));
                    self.spheres.push((world.translation.into(), light.range.unwrap_or(f32::INFINITY)));
                }
            }
        }
        sun
    }

    fn read_objects(&mut self, scene: &Scene, bounce: Option<impl Fn(Vec3, Vec3) -> Vec3>) {
        let objects = scene.object_count().clamp(1, MOST_OBJECTS);
        let points = (BUDGET / self.lamps.len().max(1)).clamp(MOST_OBJECTS, 1024) / objects;
        // The same points on every run.
        let mut random = fastrand::Rng::with_seed(0);
        for index in scene.object_indices().step_by(scene.object_count().div_ceil(MOST_OBJECTS).max(1)) {
            let object = scene.object_info(index);
            let (Ok(mesh), Ok(material), Ok(world)) =
                (scene.mesh(object.mesh), scene.material(object.material), scene.world_transform(object.node))
            else {
                continue;
            };
            let triangles = if mesh.topology == Topology::Triangles { mesh.indices.len() / 3 } else { 0 };
            if triangles == 0 || !object.visible || material.flags.iter().any(|flag| flag == "UNLIT") {
                continue;
            }
            let has_map = material.textures.iter().any(|(name, _)| name == "emissive_map");
            let glow = if has_map { 0.0 } else { emission(material) * PI };
            let (first, bounds) = (self.readings.len(), scene.object_bounds(index));
            let reaches = |lamp: &usize| bounds.intersects_sphere(self.spheres[*lamp].0, self.spheres[*lamp].1);
            self.near.clear();
            self.near.extend((0..self.lamps.len()).filter(reaches));
            for _ in 0..points {
                let corners = &mesh.indices[random.usize(..triangles) * 3..];
                let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[corners[corner] as usize]);
                let (along, across) = (world.transform_vector3(b - a), world.transform_vector3(c - a));
                let (normal, area) = along.cross(across).normalize_and_length();
                let normal = if object.mirrored { -normal } else { normal };
                // Joints, not its node, place a skin.
                let point = if object.skinned {
                    bounds.center()
                } else {
                    world.transform_point3(a) + along.lerp(across, random.f32()) * random.f32().sqrt()
                };
                let direct: Vec2 = self
                    .near
                    .iter()
                    .map(|lamp| self.lamps[*lamp].illuminance(point, normal, material.double_sided))
                    .sum();
                let lux = direct.x + bounce.as_ref().map_or(0.0, |bounce| bounce(point, normal).max_element() * PI);
                // What emits is often the bulb round a lamp, and says nothing of how the scene is lit.
                let lux = if glow > 0.0 || !lux.is_finite() { 0.0 } else { lux };
                self.readings.push(Reading { weight: area, lux, faces_away: lux == 0.0 && direct.y > 0.0, glow });
            }
            let area: f32 = self.readings[first..].iter().map(|reading| reading.weight).sum();
            for reading in &mut self.readings[first..] {
                reading.weight /= area.max(f32::MIN_POSITIVE);
            }
        }
    }

    /// The value that `share` of the readings which have one lie at or below, by weight.
    fn quantile(&mut self, share: f32, value: impl Fn(&Reading) -> Option<f32>) -> f32 {
        self.readings.sort_unstable_by(|a, b| value(a).unwrap_or(0.0).total_cmp(&value(b).unwrap_or(0.0)));
        let valued = || self.readings.iter().filter_map(|reading| Some((value(reading)?, reading.weight)));
        let mut left = share * valued().map(|(_, weight)| weight).sum::<f32>();
        for (value, weight) in valued() {
            left -= weight;
            if left <= 0.0 {
                return value;
            }
        }
        0.0
    }
}

fn emission(material: &Material) -> f32 {
    material.uniform_value("emissive").map_or(0.0, |radiance| radiance.truncate().max_element())
}

/// The factor that brings `key` lux to [`WELL_LIT`], or as many of its stops as `lux` is along `ramp`.
fn fitted(lux: f32, ramp: [f32; 2], key: f32) -> f32 {
    let share = ((lux.max(ramp[0]) / ramp[0]).ln() / (ramp[1] / ramp[0]).ln()).min(1.0);
    (WELL_LIT / key.clamp(WELL_LIT, 1e30)).powf(share)
}
