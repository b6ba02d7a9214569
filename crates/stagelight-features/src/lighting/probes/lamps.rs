//! The level's lights, as a bake meets them.

use std::f32::consts::PI;

use glam::{IVec3, Vec3};
use stagelight_scene::Aabb;

use super::level::{Level, PlacedLight};
use super::probe::ShIrradiance;
use super::tracer::Tracer;

/// Boxes along each axis of the index of lights.
const BOXES: i32 = 16;
/// The lights whose shadows a point of a reflection tests.
const MOST_SHADOW_RAYS: usize = 4;

struct Lamp {
    /// `None` for a directional light.
    position: Option<Vec3>,
    axis: Vec3,
    color: Vec3,
    range: f32,
    /// The scale and offset that turn the cosine from the axis into the cone's falloff.
    cone: [f32; 2],
    shadows: bool,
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
        let Self { axis, color, range, cone, shadows, .. } = *self;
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
#[derive(Default)]
pub(super) struct Lamps {
    lamps: Vec<Lamp>,
    origin: Vec3,
    box_size: Vec3,
    boxes: Vec<Vec<u32>>,
}

/// Lights that reach a point, each with a measure of its brightness. It is scratch space.
pub(super) type LightSamples = Vec<(f32, LightSample)>;

impl Lamps {
    /// The index is finest within `bounds`. Its outer boxes reach without end.
    pub fn new(level: &Level, baked_only: bool, bounds: Aabb) -> Self {
        let lights = level.lights.iter().flatten().filter(|it| it.light.baked_only == baked_only && it.local.shines());
        let lamps = lights.map(|PlacedLight { local, .. }| Lamp {
            position: (!local.is_directional()).then(|| (local.position - level.origin).as_vec3()),
            axis: local.axis,
            color: local.color.max(Vec3::ZERO),
            range: local.range,
            cone: local.cone,
            shadows: local.shadows,
        });
        let sun = level.surroundings.sun.filter(|_| !baked_only).map(|(to_light, color)| Lamp {
            position: None,
            axis: -to_light,
            color,
            range: f32::INFINITY,
            cone: [0.0, 1.0],
            shadows: true,
        });
        let box_size = ((bounds.max - bounds.min) / BOXES as f32).max(Vec3::splat(1e-9));
        let boxes = vec![Vec::new(); BOXES.pow(3) as usize];
        let mut index = Self { lamps: lamps.chain(sun).collect(), origin: bounds.min, box_size, boxes };
        for (at, lamp) in (0..).zip(&index.lamps) {
            let [low, high] = match lamp.position {
                Some(position) => [position - lamp.range, position + lamp.range].map(|corner| index.box_at(corner)),
                None => [IVec3::ZERO, IVec3::splat(BOXES - 1)],
            };
            for corner in super::grid::corners_between(low, high) {
                index.boxes[Self::slot(corner)].push(at);
            }
        }
        index
    }

    #[inline]
    fn box_at(&self, point: Vec3) -> IVec3 {
        ((point - self.origin) / self.box_size).as_ivec3().clamp(IVec3::ZERO, IVec3::splat(BOXES - 1))
    }

    #[inline]
    fn slot(at: IVec3) -> usize {
        (at.x + BOXES * (at.y + BOXES * at.z)) as usize
    }

    pub fn has_sun(&self) -> bool {
        self.lamps.iter().any(|lamp| lamp.position.is_none())
    }

    #[inline]
    fn samples(&self, point: Vec3, nearest: f32) -> impl Iterator<Item = LightSample> {
        let near = self.boxes.get(Self::slot(self.box_at(point))).into_iter().flatten();
        near.filter_map(move |&index| self.lamps[index as usize].sample(point, nearest))
    }

    /// Adds the light that reaches a probe straight from each lamp.
    pub fn shine_on_probe(&self, tracer: &Tracer, position: Vec3, nearest: f32, irradiance: &mut ShIrradiance) {
        for sample in self.samples(position, nearest) {
            if !tracer.hides_lamp(position, sample.to_light, sample.reach) {
                irradiance.add_light(sample.to_light, sample.illuminance / (4.0 * PI));
            }
        }
    }

    /// Lists the lights in front of a surface.
    #[inline]
    pub fn facing(&self, point: Vec3, normal: Vec3, nearest: f32, samples: &mut LightSamples) {
        samples.clear();
        for sample in self.samples(point, nearest) {
            let brightness = sample.illuminance.element_sum() * sample.to_light.dot(normal);
            if brightness > 0.0 {
                samples.push((brightness, sample));
            }
        }
    }
}

impl LightSample {
    /// The radiance of a white matte surface, if this light gave it so much.
    fn radiance(&self, tracer: &Tracer, point: Vec3, brightness: f32) -> Vec3 {
        match tracer.hides_lamp(point, self.to_light, self.reach) {
            true => Vec3::ZERO,
            false => self.illuminance * (brightness / self.illuminance.element_sum() / PI),
        }
    }
}

/// An estimate of the radiance of a white matte surface, from one light that `choice`, between 0 and 1, picks by its
/// brightness. With it comes whether that was a sun.
pub(super) fn shade_by_one(tracer: &Tracer, point: Vec3, samples: &LightSamples, choice: f32) -> (Vec3, bool) {
    let total: f32 = samples.iter().map(|(brightness, _)| brightness).sum();
    let mut left = choice * total;
    for (brightness, sample) in samples {
        left -= brightness;
        if left <= 0.0 {
            return (sample.radiance(tracer, point, total), sample.reach == f32::MAX);
        }
    }
    (Vec3::ZERO, false)
}

/// That radiance with no noise, from the brightest few.
pub(super) fn shade_by_brightest(tracer: &Tracer, point: Vec3, samples: &mut LightSamples) -> Vec3 {
    samples.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    samples.iter().take(MOST_SHADOW_RAYS).map(|(brightness, sample)| sample.radiance(tracer, point, *brightness)).sum()
}
