//! The level's lights, as a bake meets them.

use std::f32::consts::PI;

use glam::{Affine3A, IVec3, Vec3};
use stagelight_assets::{Light, LightKind};
use stagelight_scene::Aabb;

use super::probe::Glow;
use super::tracer::Tracer;

/// A light with no range ends where it falls below this many lux.
const FAINTEST_LUX: f32 = 0.001;
/// Boxes along each axis of the index of lights.
const BOXES: i32 = 16;

struct Lamp {
    /// `None` for a directional light.
    position: Option<Vec3>,
    axis: Vec3,
    /// Candela, or lux.
    color: Vec3,
    range: f32,
    /// The scale and offset that turn the cosine from the axis into the cone's falloff.
    cone: [f32; 2],
    shadows: bool,
}

/// One light as it reaches a point, if nothing is in the way.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    to_light: Vec3,
    /// How far to look for a shadow; 0 for a light that casts none.
    reach: f32,
    /// Lux.
    illuminance: Vec3,
}

impl Lamp {
    fn new((light, world): &(Light, Affine3A)) -> Self {
        let color = (light.color * light.intensity).max(Vec3::ZERO);
        let cone = if let LightKind::Spot { inner, outer } = light.kind {
            let scale = (inner.cos() - outer.cos()).max(0.001).recip();
            [scale, -outer.cos() * scale]
        } else {
            [0.0, 1.0]
        };
        Self {
            position: (light.kind != LightKind::Directional).then_some(world.translation.into()),
            axis: -Vec3::from(world.matrix3.z_axis).normalize_or_zero(),
            color,
            range: light.range.unwrap_or_else(|| (color.max_element() / FAINTEST_LUX).sqrt()),
            cone,
            shadows: light.shadows,
        }
    }

    /// It grows no brighter within `nearest` metres, or one lucky ray would outshine all the others.
    #[inline]
    fn beam(&self, point: Vec3, nearest: f32) -> Option<Beam> {
        let reach = |distance: f32| if self.shadows { distance } else { 0.0 };
        let Some(position) = self.position else {
            return Some(Beam { to_light: -self.axis, reach: reach(f32::MAX), illuminance: self.color });
        };
        let squared = position.distance_squared(point);
        if squared >= self.range * self.range {
            return None;
        }
        let (to_light, distance) = (position - point).normalize_and_length();
        let cone = (self.cone[1] - self.axis.dot(to_light) * self.cone[0]).min(1.0);
        let falloff = (1.0 - (squared / (self.range * self.range)).powi(2)) / squared.max(nearest * nearest);
        (cone > 0.0).then(|| Beam {
            to_light,
            reach: reach(distance),
            illuminance: self.color * (falloff * cone * cone),
        })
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
    pub fn new<'a>(lights: impl Iterator<Item = &'a (Light, Affine3A)>, bounds: Aabb, spacing: f32) -> Self {
        let lamps: Vec<Lamp> = lights.map(Lamp::new).collect();
        let (origin, box_size) = (bounds.min, (bounds.max - bounds.min) / BOXES as f32);
        let reaching = |at: i32| {
            let low = origin + IVec3::new(at % BOXES, at / BOXES % BOXES, at / BOXES / BOXES).as_vec3() * box_size;
            let space = Aabb::new(low, low + box_size);
            let reaches =
                |lamp: &Lamp| lamp.position.is_none_or(|position| space.intersects_sphere(position, lamp.range));
            (0..).zip(&lamps).filter(|(_, lamp)| reaches(lamp)).map(|(index, _)| index).collect()
        };
        let boxes = (0..BOXES.pow(3)).map(reaching).collect();
        Self { lamps, origin, box_size, boxes, nearest: 0.4 * spacing }
    }

    fn beams(&self, point: Vec3) -> impl Iterator<Item = Beam> {
        let at = ((point - self.origin) / self.box_size).as_ivec3().clamp(IVec3::ZERO, IVec3::splat(BOXES - 1));
        let near = &self.boxes[(at.x + BOXES * (at.y + BOXES * at.z)) as usize];
        near.iter().filter_map(move |&index| self.lamps[index as usize].beam(point, self.nearest))
    }

    /// Adds the light that reaches a probe straight from each lamp.
    pub fn shine_on_probe(&self, tracer: &Tracer<'_>, position: Vec3, glow: &mut Glow) {
        for beam in self.beams(position).filter(|beam| !tracer.is_shadowed(position, beam.to_light, beam.reach)) {
            glow.add_light(beam.to_light, beam.illuminance / (4.0 * PI));
        }
    }

    /// An estimate of the radiance of a white matte surface, from one lamp that `choice`, between 0 and 1, picks by
    /// its brightness there. `beams` is scratch space.
    pub fn shine_on_surface(
        &self,
        tracer: &Tracer<'_>,
        (point, normal): (Vec3, Vec3),
        choice: f32,
        beams: &mut Vec<(f32, Beam)>,
    ) -> Vec3 {
        let mut total = 0.0;
        beams.clear();
        for beam in self.beams(point) {
            let brightness = beam.illuminance.element_sum() * beam.to_light.dot(normal);
            if brightness > 0.0 {
                total += brightness;
                beams.push((total, beam));
            }
        }
        match beams.iter().find(|(sum, _)| *sum >= choice * total) {
            Some((_, beam)) if !tracer.is_shadowed(point, beam.to_light, beam.reach) => {
                beam.illuminance * (total / beam.illuminance.element_sum() / PI)
            }
            _ => Vec3::ZERO,
        }
    }
}
