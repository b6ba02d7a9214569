//! The level's lights, as a bake meets them.

use std::f32::consts::PI;

use glam::{IVec3, Vec3};
use stagelight_scene::Aabb;

use super::level::Level;
use super::probe::ShIrradiance;
use super::tracer::Tracer;
use crate::common::local_lights::LocalLight;

/// Boxes along each axis of the index of lights.
const BOXES: i32 = 16;

struct Lamp {
    /// `None` for a directional light.
    position: Option<Vec3>,
    light: LocalLight,
}

/// One light as it reaches a point, if nothing is in the way.
#[derive(Clone, Copy)]
pub(super) struct LightSample {
    to_light: Vec3,
    /// How far to look for a shadow; 0 for a light that casts none.
    reach: f32,
    /// Lux.
    illuminance: Vec3,
}

impl Lamp {
    /// It grows no brighter within `nearest` metres, or one lucky ray would outshine all the others.
    #[inline]
    fn sample(&self, point: Vec3, nearest: f32) -> Option<LightSample> {
        let LocalLight { axis, color, range, cone, shadows, .. } = self.light;
        let color = color.max(Vec3::ZERO);
        let reach = |distance: f32| if shadows { distance } else { 0.0 };
        let Some(position) = self.position else {
            return Some(LightSample { to_light: -axis, reach: reach(f32::MAX), illuminance: color });
        };
        let squared = position.distance_squared(point);
        if squared >= range * range {
            return None;
        }
        let (to_light, distance) = (position - point).normalize_and_length();
        let cone = (cone[1] - axis.dot(to_light) * cone[0]).min(1.0);
        let falloff = (1.0 - (squared / (range * range)).powi(2)) / squared.max(nearest * nearest);
        // A surface that the lamp lies in does not hide it.
        let reach = reach(distance - 0.01 * nearest);
        (cone > 0.0).then(|| LightSample { to_light, reach, illuminance: color * (falloff * cone * cone) })
    }
}

/// Lights, indexed by where they reach.
pub(super) struct Lamps {
    lamps: Vec<Lamp>,
    origin: Vec3,
    box_size: Vec3,
    boxes: Vec<Vec<u32>>,
    nearest: f32,
}

impl Lamps {
    /// `bounds` holds every point that will be asked about.
    pub fn new(level: &Level, baked_only: bool, bounds: Aabb, spacing: f32) -> Self {
        let position =
            |light: &LocalLight| (!light.is_directional()).then(|| (light.position - level.origin).as_vec3());
        let lights = level.lights.iter().filter(|(light, ..)| light.baked_only == baked_only);
        let lamps: Vec<Lamp> = lights.map(|&(.., light)| Lamp { position: position(&light), light }).collect();
        let (origin, box_size) = (bounds.min, (bounds.max - bounds.min) / BOXES as f32);
        let reaching = |at: i32| {
            let low = origin + IVec3::new(at % BOXES, at / BOXES % BOXES, at / BOXES / BOXES).as_vec3() * box_size;
            let space = Aabb::new(low, low + box_size);
            let reaches =
                |lamp: &Lamp| lamp.position.is_none_or(|position| space.intersects_sphere(position, lamp.light.range));
            (0..).zip(&lamps).filter(|(_, lamp)| reaches(lamp)).map(|(index, _)| index).collect()
        };
        let boxes = (0..BOXES.pow(3)).map(reaching).collect();
        Self { lamps, origin, box_size, boxes, nearest: 0.4 * spacing }
    }

    fn samples(&self, point: Vec3) -> impl Iterator<Item = LightSample> {
        let at = ((point - self.origin) / self.box_size).as_ivec3().clamp(IVec3::ZERO, IVec3::splat(BOXES - 1));
        let near = &self.boxes[(at.x + BOXES * (at.y + BOXES * at.z)) as usize];
        near.iter().filter_map(move |&index| self.lamps[index as usize].sample(point, self.nearest))
    }

    /// Adds the light that reaches a probe straight from each lamp.
    pub fn shine_on_probe(&self, tracer: &Tracer<'_>, position: Vec3, irradiance: &mut ShIrradiance) {
        for sample in
            self.samples(position).filter(|sample| !tracer.hides_lamp(position, sample.to_light, sample.reach))
        {
            irradiance.add_light(sample.to_light, sample.illuminance / (4.0 * PI));
        }
    }

    /// An estimate of the radiance of a white matte surface, from one lamp that `choice`, between 0 and 1, picks by
    /// its brightness there. `samples` is scratch space.
    pub fn shine_on_surface(
        &self,
        tracer: &Tracer<'_>,
        (point, normal): (Vec3, Vec3),
        choice: f32,
        samples: &mut Vec<(f32, LightSample)>,
    ) -> Vec3 {
        let mut total = 0.0;
        samples.clear();
        for sample in self.samples(point) {
            let brightness = sample.illuminance.element_sum() * sample.to_light.dot(normal);
            if brightness > 0.0 {
                total += brightness;
                samples.push((total, sample));
            }
        }
        match samples.iter().find(|(sum, _)| *sum >= choice * total) {
            Some((_, sample)) if !tracer.hides_lamp(point, sample.to_light, sample.reach) => {
                sample.illuminance * (total / sample.illuminance.element_sum() / PI)
            }
            _ => Vec3::ZERO,
        }
    }
}
