//! One probe's rays. They are traced once; light is then passed along them as often as it bounces.
//!
//! A probe's random numbers come from its corner alone, so the result is the same on any number of threads.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{IVec3, Vec2, Vec3};
use stagelight_scene::Aabb;

use super::digest::Digest;
use super::field::Field;
use super::lamps::{Lamps, LightSamples, shade_by_one};
use super::level::Level;
use super::probe::ShIrradiance;
use super::tracer::Tracer;
use super::volume::{Probe, Volume};

/// A sunlit patch or a window is small and bright. Sets of rays are added until about so many have met it.
const WANTED_HITS: f32 = 48.0;
const MOST_SETS: u32 = 12;
/// Light that is reflected wholly would never stop growing.
const MOST_ALBEDO: f32 = 0.96;

/// All that a ray can meet.
#[derive(Default)]
pub(super) struct World {
    pub tracer: Tracer,
    /// The lights that frames draw, of which probes hold only the bounces.
    pub drawn: Lamps,
    pub baked_only: Lamps,
}

impl World {
    pub fn new(level: Level, bounds: Aabb) -> Self {
        let mut world = Self { tracer: Tracer::new(level), ..Self::default() };
        world.index_lights(bounds);
        world
    }

    pub fn index_lights(&mut self, bounds: Aabb) {
        [self.drawn, self.baked_only] = [false, true].map(|only| Lamps::new(&self.tracer.level, only, bounds));
    }
}

/// How many rays a probe traces.
#[derive(Clone, Copy)]
pub(super) struct Rays {
    /// In one set. Those of the first carry the later bounces.
    pub count: u32,
    /// The fewest sets for a probe that is near a surface.
    pub sets: u32,
}

/// A ray that met a surface, which passes on the light of a probe near it.
#[derive(Clone, Copy)]
struct BounceRay {
    slot: u32,
    tag: u16,
    volume: u8,
    /// In 127ths.
    toward: [i8; 3],
    normal: [i8; 3],
    /// Square roots, in 255ths.
    albedo: [u8; 3],
}

/// What one probe's rays found.
#[derive(Default)]
pub(super) struct Traced {
    /// From baked-only lights and small emitters.
    pub aimed: ShIrradiance,
    /// The sky and large emitters.
    seen: ShIrradiance,
    /// The first bounce of the lights that frames draw.
    bounced: ShIrradiance,
    links: Box<[BounceRay]>,
    /// Of the sphere, for each of those.
    share: f32,
    /// Whether it can see the next probe along each axis.
    pub sees_next: [bool; 3],
}

/// One of `count` evenly spread directions on a Fibonacci spiral, turned and raised by fractions from 0 to 1.
/// Exactly half of them are above a level horizon.
#[inline]
pub(super) fn spiral(index: u32, count: u32, turn: f32, rise: f32) -> Vec3 {
    let height = 1.0 - 2.0 * (index as f32 + rise) / count as f32;
    let round = Vec2::from_angle((index as f32 * 0.618_034 + turn).fract() * TAU) * (1.0 - height * height).sqrt();
    Vec3::new(round.x, height, round.y)
}

/// Samples of one quantity, and how many equal ones they are worth.
#[derive(Default)]
struct Tally {
    sum: f64,
    squares: f64,
}

impl Tally {
    fn add(&mut self, value: f32) {
        self.sum += f64::from(value);
        self.squares += f64::from(value).powi(2);
    }

    fn is_noisy(&self) -> bool {
        self.sum > 0.0 && self.sum * self.sum < self.squares * f64::from(WANTED_HITS)
    }
}

impl Traced {
    pub fn new(world: &World, field: &Field, volume: &Volume, probe: &Probe, rays: Rays) -> Self {
        let (tracer, spacing, mut traced) = (&world.tracer, volume.lattice.spacing, Self::default());
        let (Some(position), Some(emitters)) = (probe.placed.position, &volume.emitters) else { return traced };
        let mut random = Rng::with_seed(Digest::default().words(probe.corner.as_uvec3().to_array()).0);
        let nearest = 0.4 * spacing;
        world.baked_only.shine_on_probe(tracer, position, nearest, &mut traced.aimed);
        emitters.shine_on_probe(tracer, position, (rays.count / 2, &mut random), &mut traced.aimed);
        traced.sees_next = IVec3::AXES.map(|axis| {
            let next = volume.probe(probe.corner + axis).and_then(|next| next.placed.position);
            let way = next.map(|next| (next - position).normalize_and_length());
            way.is_some_and(|(toward, distance)| tracer.nearest(position, toward, distance).is_none())
        });

        let margin = 0.002 * spacing + 1e-6 * position.abs().max_element();
        let (mut samples, mut links, mut sets) = (LightSamples::new(), Vec::new(), 0);
        let (mut sunlit, mut sky) = (Tally::default(), Tally::default());
        let (turn, is_open) = (random.f32(), probe.placed.is_in_the_open());
        loop {
            // Each set falls between those before it.
            let (turn, rise) = (turn + sets as f32 * 0.754_878, (0.5 + sets as f32 * 0.569_84).fract());
            for toward in (0..rays.count).map(|index| spiral(index, rays.count, turn, rise)) {
                let Some(hit) = tracer.nearest(position, toward, f32::MAX) else {
                    traced.seen.sky += toward.extend(1.0);
                    sky.add(1.0);
                    continue;
                };
                if hit.is_inside() {
                    continue;
                }
                let paint = tracer.level.paint(hit.spot);
                let point = position + toward * hit.distance + hit.normal * (margin + 1e-5 * hit.distance);
                if paint.emitted != Vec3::ZERO && !emitters.covers(&hit) {
                    traced.seen.add_light(toward, paint.emitted);
                }
                if paint.albedo == Vec3::ZERO {
                    continue;
                }
                world.drawn.facing(point, hit.normal, nearest, &mut samples);
                let (lit, by_sun) = shade_by_one(tracer, point, &samples, random.f32());
                traced.bounced.add_light(toward, lit * paint.albedo);
                if by_sun {
                    sunlit.add((lit * paint.albedo).element_sum());
                }
                if sets == 0 {
                    links.extend(BounceRay::new(field, point, [toward, hit.normal], paint.albedo, random.f32()));
                }
            }
            sets += 1;
            // Outdoors, what one set misses is made up for by the rest of the sky.
            let is_indoors = sky.sum < 0.2 * f64::from(sets * rays.count);
            let may_have_missed = sets < 3 && sky.sum + sunlit.sum == 0.0 && world.drawn.has_sun();
            let wants_more =
                sets < rays.sets || (is_indoors && (may_have_missed || sunlit.is_noisy() || sky.is_noisy()));
            if !wants_more || sets >= if is_open { MOST_SETS / 4 } else { MOST_SETS } || (is_open && !is_indoors) {
                break;
            }
        }
        let share = ((sets * rays.count) as f32).recip();
        (traced.seen, traced.bounced) = (traced.seen * share, traced.bounced * share);
        (traced.links, traced.share) = (links.into(), (rays.count as f32).recip());
        traced
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.links)
    }

    /// What reaches the probe with no bounce.
    pub fn unbounced(&self) -> ShIrradiance {
        self.seen + self.aimed
    }

    /// Its light with one bounce more than the field has now. `own` stands in for a probe that has slid away.
    pub fn gather(&self, field: &Field, own: &ShIrradiance) -> ShIrradiance {
        let unit = |[x, y, z]: [i8; 3]| Vec3::new(x.into(), y.into(), z.into()) / 127.0;
        let mut light = self.unbounced() + self.bounced;
        for &BounceRay { slot, tag, volume, toward, normal, albedo: [red, green, blue] } in &self.links {
            let probe =
                field.volumes[usize::from(volume)].as_ref().and_then(|it| it.probes.get(slot as usize)?.as_ref());
            let source = probe.filter(|probe| probe.tag == tag).map_or(own, |probe| &probe.light);
            let roots = Vec3::new(red.into(), green.into(), blue.into());
            let (passed, (radiance, sky)) = (roots * roots * (self.share / 65025.0), source.on_surface(unit(normal)));
            light.add_light(unit(toward), radiance * passed);
            light.sky_bounce += sky * passed;
        }
        light
    }
}

impl BounceRay {
    /// It takes one of the probes round the point, each as often as it counts there. Over many rays, that interpolates
    /// them.
    fn new(field: &Field, point: Vec3, [toward, normal]: [Vec3; 2], albedo: Vec3, choice: f32) -> Option<Self> {
        let (index, volume) = field.volume_at(point)?;
        let probes = volume.around(point, normal);
        let mut left = choice * probes.iter().map(|(_, weight)| weight).sum::<f32>();
        let picked = probes.iter().find(|(_, weight)| {
            left -= weight;
            left <= 0.0
        });
        let slot = picked.unwrap_or(&probes[7]).0;
        let small = |unit: Vec3| unit.to_array().map(|part| (part * 127.0).round() as i8);
        Some(Self {
            slot: slot as u32,
            tag: volume.probes[slot].as_ref()?.tag,
            volume: index as u8,
            toward: small(toward),
            normal: small(normal),
            albedo: albedo.to_array().map(|part| (part.min(MOST_ALBEDO).sqrt() * 255.0).round() as u8),
        })
    }
}
