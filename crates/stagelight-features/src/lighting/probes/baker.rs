//! The bake: place the probes, trace their rays once, and then pass light along those rays once for each bounce.
//!
//! A probe's random numbers come from its index alone, and no step reads what it writes, so the result is the same
//! on any number of threads.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use fastrand::Rng;
use glam::{IVec3, Mat3, Quat, Vec2, Vec3};
use rayon::prelude::*;
use stagelight_assets::Diagnostic;
use stagelight_scene::Aabb;

use super::digest::Digest;
use super::emitters::{Emitters, is_large};
use super::grid::{LIFT, Lattice};
use super::lamps::Lamps;
use super::level::Level;
use super::placement::{Placed, place};
use super::probe::{OcclusionPlanes, PackedProbe, ShIrradiance};
use super::tracer::Tracer;
use super::{Bake, ProbeGrid};

/// The steps' shares of the work, in hundredths: placing, tracing, and the rest.
const SHARES: [usize; 3] = [25, 70, 5];

/// What a bake and the thread that started it tell each other.
#[derive(Default)]
pub(super) struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn share(&self) -> f32 {
        self.done.load(Ordering::Relaxed) as f32 / self.total.load(Ordering::Relaxed).max(1) as f32
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    fn advance(&self, amount: usize) -> Option<()> {
        self.done.fetch_add(amount, Ordering::Relaxed);
        (!self.cancelled.load(Ordering::Relaxed)).then_some(())
    }
}

/// A bake that has been checked and is ready to run.
pub(super) struct Task {
    level: Level,
    lattice: Lattice,
    options: Bake,
    /// The grid to change, and the region to change it in.
    earlier: Option<(Arc<ProbeGrid>, Aabb)>,
}

/// A ray that met a surface, which passes on the light of a probe near it.
#[derive(Clone, Copy)]
struct BounceRay {
    probe: u32,
    /// In 127ths.
    toward: [i8; 3],
    normal: [i8; 3],
    /// In 65535ths.
    albedo: [u16; 3],
}

/// What one probe's rays found.
#[derive(Default)]
struct Traced {
    /// From baked-only lights and small emitters. It has little noise, and detail worth keeping.
    aimed: ShIrradiance,
    /// The sky and large emitters.
    seen: ShIrradiance,
    /// The first bounce of the lights that frames draw.
    bounced: ShIrradiance,
    links: Vec<BounceRay>,
    /// Whether it can see the next probe along each axis.
    sees_next: [bool; 3],
}

impl Task {
    pub fn whole(level: Level, options: &Bake) -> Result<Self, Diagnostic> {
        let lattice = options.lattice(level.bounds.unwrap_or(Aabb::EMPTY))?;
        Ok(Self { level: level.measured_from(lattice.origin), lattice, options: options.clone(), earlier: None })
    }

    pub fn region(level: Level, grid: Arc<ProbeGrid>, region: Aabb, threads: usize) -> Self {
        let options = Bake::default().rays(grid.rays).bounces(grid.bounces).threads(threads);
        Self {
            level: level.measured_from(grid.lattice.origin),
            lattice: grid.lattice,
            options,
            earlier: Some((grid, region)),
        }
    }

    /// It has threads of its own: on rayon's shared ones, a frame's short jobs would wait behind its long ones.
    pub fn run(self, progress: &Progress) -> Result<ProbeGrid, Diagnostic> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.options.threads);
        let pool = threads.thread_name(|_| "stagelight bake".into()).build().map_err(failed)?;
        pool.install(|| self.bake(progress)).ok_or_else(|| failed("it was cancelled"))
    }

    /// Those of every probe that lights some of the region.
    fn corners(&self) -> Vec<IVec3> {
        let (mut low, mut high) = (IVec3::ZERO, self.lattice.counts.as_ivec3() - 1);
        if let Some((_, region)) = &self.earlier {
            low = low.max(self.lattice.cells(region.min).floor().as_ivec3());
            high = high.min(self.lattice.cells(region.max).ceil().as_ivec3());
        }
        let row = |y, z| (low.x..=high.x).map(move |x| IVec3::new(x, y, z));
        (low.z..=high.z).flat_map(|z| (low.y..=high.y).flat_map(move |y| row(y, z))).collect()
    }

    fn bake(&self, progress: &Progress) -> Option<ProbeGrid> {
        let (level, lattice, corners) = (&self.level, Lattice { origin: Vec3::ZERO, ..self.lattice }, self.corners());
        progress.total.store(corners.len() * 100, Ordering::Relaxed);
        let (tracer, (emitters, fingerprint)) =
            rayon::join(|| Tracer::new(level), || (Emitters::new(level, lattice.spacing), level.fingerprint()));
        let mut probes = match &self.earlier {
            Some((grid, _)) => grid.probes.clone(),
            None => vec![PackedProbe::new(&OcclusionPlanes::BURIED, &ShIrradiance::default()); lattice.len()],
        };

        let place_one = |corner: &IVec3| {
            progress.advance(SHARES[0]).map(|()| place(&tracer, lattice.position(*corner), lattice.spacing))
        };
        let fresh: Vec<Placed> = corners.par_iter().map(place_one).collect::<Option<_>>()?;
        let mut placed: Vec<Placed> = probes.iter().map(|old| Placed { position: None, walls: old.walls() }).collect();
        corners.iter().zip(fresh).for_each(|(corner, fresh)| placed[lattice.index(*corner)] = fresh);
        let (free, buried): (Vec<IVec3>, Vec<IVec3>) =
            corners.iter().partition(|corner| placed[lattice.index(**corner)].position.is_some());
        progress.advance(buried.len() * SHARES[1])?;

        let grid = Aabb::new(lattice.origin, lattice.position(lattice.counts.as_ivec3()));
        let bounds = level.bounds.map_or(grid, |bounds| bounds.union(&grid)).expanded(lattice.spacing);
        let [drawn, baked_only] =
            [false, true].map(|baked_only| Lamps::new(level, baked_only, bounds, lattice.spacing));
        let directions = sphere(self.options.rays);
        let world = BakeScene { tracer, emitters, drawn, baked_only, lattice, placed, directions };
        let trace_one = |corner: &IVec3| progress.advance(SHARES[1]).map(|()| world.trace(*corner));
        let traced: Vec<Traced> = free.par_iter().map(trace_one).collect::<Option<_>>()?;

        let mut irradiances: Vec<ShIrradiance> = probes.iter().map(PackedProbe::irradiance).collect();
        for bounce in 0..=self.options.bounces {
            progress.advance(0)?;
            let gather = |probe: &Traced| probe.gather((bounce > 0).then_some(&irradiances), self.options.rays);
            let gathered: Vec<ShIrradiance> = traced.par_iter().map(gather).collect();
            free.iter().zip(gathered).for_each(|(corner, irradiance)| irradiances[lattice.index(*corner)] = irradiance);
            if bounce == self.options.bounces {
                (0..3).for_each(|axis| smooth(&lattice, &free, &traced, axis, &mut irradiances));
            }
            for (corner, probe) in free.iter().zip(&traced) {
                let irradiance = &mut irradiances[lattice.index(*corner)];
                *irradiance = *irradiance + probe.aimed;
            }
        }
        for corner in free.iter().chain(&buried) {
            let (index, Placed { position, walls }) = (lattice.index(*corner), &world.placed[lattice.index(*corner)]);
            let irradiance =
                if position.is_some() { irradiances[index] } else { world.dimmest_neighbour(*corner, &irradiances) };
            probes[index] = PackedProbe::new(walls, &irradiance);
        }
        progress.advance(corners.len() * SHARES[2])?;
        Some(ProbeGrid {
            lattice: self.lattice,
            rays: self.options.rays,
            bounces: self.options.bounces,
            level: fingerprint,
            probes,
        })
    }
}

pub(super) fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bake-failed", format!("the probes could not be baked: {cause}"))
}

/// Evenly spread unit directions, on a Fibonacci spiral.
fn sphere(count: u32) -> Vec<Vec3> {
    let direction = |index: u32| {
        let height = 1.0 - (2 * index + 1) as f32 / count as f32;
        let round = Vec2::from_angle((index as f32 * 0.618_034).fract() * TAU) * (1.0 - height * height).sqrt();
        Vec3::new(round.x, height, round.y)
    };
    (0..count).map(direction).collect()
}

/// Averages noise away along one axis, but only between probes that see each other.
fn smooth(lattice: &Lattice, free: &[IVec3], traced: &[Traced], axis: usize, irradiances: &mut [ShIrradiance]) {
    let before = irradiances.to_vec();
    for (corner, _) in free.iter().zip(traced).filter(|(_, probe)| probe.sees_next[axis]) {
        let (here, next) = (lattice.index(*corner), lattice.index(*corner + IVec3::AXES[axis]));
        irradiances[here] = irradiances[here] + before[next] * 0.25 + before[here] * -0.25;
        irradiances[next] = irradiances[next] + before[here] * 0.25 + before[next] * -0.25;
    }
}

impl Traced {
    /// What the probe's own rays bring, given every probe's light with one bounce fewer.
    fn gather(&self, earlier: Option<&Vec<ShIrradiance>>, rays: u32) -> ShIrradiance {
        let Some(earlier) = earlier else { return self.seen };
        let unit = |[x, y, z]: [i8; 3]| Vec3::new(x.into(), y.into(), z.into()) / 127.0;
        let mut irradiance = self.seen + self.bounced;
        for BounceRay { probe, toward, normal, albedo: [red, green, blue] } in self.links.iter().copied() {
            let (source, normal) = (&earlier[probe as usize], unit(normal));
            let passed = Vec3::new(red.into(), green.into(), blue.into()) / (65535.0 * rays as f32);
            irradiance.add_light(unit(toward), source.radiance(normal) * passed);
            irradiance.sky_bounce += source.sky_share(normal) * passed;
        }
        irradiance
    }
}

/// All that a probe's rays can meet.
struct BakeScene<'a> {
    tracer: Tracer<'a>,
    emitters: Emitters,
    /// The lights that frames draw, of which only the bounces are baked.
    drawn: Lamps,
    baked_only: Lamps,
    lattice: Lattice,
    /// Every probe. Those outside the region have no position.
    placed: Vec<Placed>,
    directions: Vec<Vec3>,
}

impl BakeScene<'_> {
    fn position(&self, corner: IVec3) -> Option<Vec3> {
        self.lattice.contains(corner).then(|| self.placed[self.lattice.index(corner)].position)?
    }

    fn trace(&self, corner: IVec3) -> Traced {
        let (tracer, spacing, mut probe) = (&self.tracer, self.lattice.spacing, Traced::default());
        let Some(position) = self.position(corner) else { return probe };
        let mut random = Rng::with_seed(Digest::default().word(self.lattice.index(corner) as u64).0);
        self.baked_only.shine_on_probe(tracer, position, &mut probe.aimed);
        let aimed_rays = (self.directions.len() as u32 / 2, &mut random);
        self.emitters.shine_on_probe(tracer, position, aimed_rays, &mut probe.aimed);
        probe.sees_next = IVec3::AXES.map(|axis| {
            let way = self.position(corner + axis).map(|next| (next - position).normalize_and_length());
            way.is_some_and(|(toward, distance)| tracer.nearest(position, toward, distance).is_none())
        });

        // A turn about the vertical scatters the rays, and keeps exactly half of them above a level horizon.
        let turn = Mat3::from_quat(Quat::from_rotation_y(random.f32() * TAU));
        let (share, mut samples) = ((self.directions.len() as f32).recip(), Vec::new());
        let margin = 0.002 * spacing + 1e-6 * position.abs().max_element();
        for toward in self.directions.iter().map(|direction| turn * *direction) {
            let Some(hit) = tracer.nearest(position, toward, f32::MAX) else {
                probe.seen.sky += toward.extend(1.0) * share;
                continue;
            };
            if hit.is_inside() {
                continue;
            }
            let (paint, point) = (tracer.level.paint(hit.spot), position + toward * hit.distance + hit.normal * margin);
            if is_large(hit.area, spacing) {
                probe.seen.add_light(toward, paint.emitted * share);
            }
            let lit = self.drawn.shine_on_surface(tracer, (point, hit.normal), random.f32(), &mut samples);
            probe.bounced.add_light(toward, lit * paint.albedo * share);
            let small = |unit: Vec3| [unit.x, unit.y, unit.z].map(|part| (part * 127.0) as i8);
            probe.links.push(BounceRay {
                probe: self.pick_probe(self.lattice.cells(point) + hit.normal * LIFT, random.f32()),
                toward: small(toward),
                normal: small(hit.normal),
                albedo: (paint.albedo * 65535.0).to_array().map(|part| part as u16),
            });
        }
        probe
    }

    /// One of the probes round a point, each as often as it counts there. Over many rays, that interpolates them.
    fn pick_probe(&self, cells: Vec3, choice: f32) -> u32 {
        let probes = self.lattice.around(cells, |index, offset| self.placed[index].walls.weight(offset));
        let mut left = choice * probes.iter().map(|(_, weight)| weight).sum::<f32>();
        let picked = probes.iter().find(|(_, weight)| {
            left -= weight;
            left <= 0.0
        });
        picked.unwrap_or(&probes[7]).0 as u32
    }

    /// What a buried probe shows, in a gap too narrow to hold any other. The dimmest cannot bring light through a wall.
    fn dimmest_neighbour(&self, corner: IVec3, irradiances: &[ShIrradiance]) -> ShIrradiance {
        let around = (0..27).map(|at| corner + IVec3::new(at % 3, at / 3 % 3, at / 9) - 1);
        let free = around.filter(|corner| self.position(*corner).is_some());
        let brightness = |irradiance: &ShIrradiance| irradiance.mean().element_sum() + irradiance.sky.w;
        let irradiances = free.map(|corner| irradiances[self.lattice.index(corner)]);
        irradiances.min_by(|a, b| brightness(a).total_cmp(&brightness(b))).unwrap_or_default()
    }
}
