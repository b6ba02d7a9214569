//! Moves each probe out of solid things, and finds the walls that it must not light beyond.

use std::sync::LazyLock;

use glam::{IVec3, Quat, Vec3, Vec4};

use super::probe::OcclusionPlanes;
use super::tracer::{Hit, Tracer};

/// In cells: how far a probe keeps from a surface, and how far it may stray from its corner along each axis.
const CLEARANCE: f32 = 0.15;
const LEEWAY: f32 = 0.55;
/// A wall that is within a cell of the corner meets one of the first rays within so many cells.
const OPEN: f32 = 2.5;
/// How many cells a wall's plane may sink into it, so that bumps on the wall stay on the probe's side.
const DEEPEST: f32 = 0.25;
/// The first rays are enough to tell inside from outside.
const FIRST_RAYS: usize = 14;
/// The rays toward the cube's corners and edges.
const DIAGONALS: std::ops::Range<usize> = 6..26;
/// How much worse it is to light a hidden point than to leave a visible one to other probes.
const LEAK_COST: i32 = 12;
/// The fractions of each ray's length at which the space round a probe is tested.
const STOPS: [f32; 4] = [0.3, 0.55, 0.78, 0.99];

/// Fifty unit directions, spread over the cube of cells that a probe lights. They are tilted a little, so that none
/// runs along the seams of a level that is built on the same axes.
static PLACEMENT_RAYS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let points = (0..125).map(|at| IVec3::new(at % 5, at / 5 % 5, at / 25) - 2);
    let ranked = |rank: i32| points.clone().filter(move |point| point.length_squared() == rank);
    let tilt = Quat::from_scaled_axis(Vec3::new(0.011, 0.017, 0.007));
    [4, 12, 8, 6].into_iter().flat_map(ranked).map(|point| tilt * point.as_vec3().normalize()).collect()
});

#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// Where its rays start; `None` if it is buried.
    pub position: Option<Vec3>,
    pub walls: OcclusionPlanes,
}

impl Placed {
    pub const BURIED: Self = Self { position: None, walls: OcclusionPlanes::BURIED };

    /// Whether no surface is near enough to take its light.
    pub fn is_in_the_open(&self) -> bool {
        self.walls == OcclusionPlanes::NONE
    }
}

pub(super) fn place(tracer: &Tracer, corner: Vec3, spacing: f32) -> Placed {
    match free_position(tracer, corner, spacing) {
        None => Placed::BURIED,
        Some((position, true)) => Placed { position: Some(position), walls: OcclusionPlanes::NONE },
        Some((position, false)) => {
            Placed { position: Some(position), walls: fit_walls(tracer, corner, position, spacing) }
        }
    }
}

/// With it comes whether no wall can be near.
fn free_position(tracer: &Tracer, corner: Vec3, spacing: f32) -> Option<(Vec3, bool)> {
    // Off the corner by a hair, since a level's surfaces often pass right through it.
    let mut position = corner + Vec3::new(0.003, 0.005, 0.002) * spacing;
    let mut outside = None;
    for _ in 0..4 {
        let feel = |toward: &Vec3| Some((*toward, tracer.nearest(position, *toward, 4.0 * spacing)?));
        let hits: Vec<(Vec3, Hit)> = PLACEMENT_RAYS[..FIRST_RAYS].iter().filter_map(feel).collect();
        let count = |test: &dyn Fn(&Hit) -> bool| hits.iter().filter(|(_, hit)| test(hit)).count();
        // Many files mark every material double-sided. Backs close by on nearly all sides are a solid's, even so.
        let inside = count(&Hit::is_inside) * 4 > FIRST_RAYS
            || count(&|hit| hit.behind && hit.distance < 2.0 * spacing) * 4 > FIRST_RAYS * 3;
        let gaps = hits.iter().filter(|(_, hit)| hit.behind || !inside);
        let gaps = gaps.map(|(toward, hit)| (hit.distance * -toward.dot(hit.normal), hit));
        let gaps = gaps.filter(|(_, hit)| inside || hit.distance < 2.0 * CLEARANCE * spacing);
        let nearest = gaps.min_by(|(a, _), (b, _)| a.total_cmp(b));
        outside = if inside { outside } else { Some((position, count(&|hit| hit.distance < OPEN * spacing) == 0)) };
        position += match nearest {
            Some((gap, hit)) if inside => -hit.normal * (gap + CLEARANCE * spacing),
            Some((gap, hit)) if gap < 0.8 * CLEARANCE * spacing => hit.normal * (CLEARANCE * spacing - gap),
            _ => break,
        };
        if (position - corner).abs().max_element() > LEEWAY * spacing {
            break;
        }
    }
    outside
}

/// One bit for each ray, at each stop.
type Points = [u64; STOPS.len()];

/// The points that lie past some fraction of each ray's length.
fn points(past: impl Fn(usize) -> f32) -> Points {
    let mut points = Points::default();
    for ray in 0..PLACEMENT_RAYS.len() {
        let past = past(ray);
        for stop in 0..STOPS.len() {
            points[stop] |= u64::from(STOPS[stop] > past) << ray;
        }
    }
    points
}

/// Of the planes of the surfaces round a probe, picks the three that cut off the most space that it cannot see, and
/// the least that it can.
fn fit_walls(tracer: &Tracer, corner: Vec3, position: Vec3, spacing: f32) -> OcclusionPlanes {
    let start = (position - corner) / spacing;
    // In cells, from the probe to the edge of the cube that it lights.
    let lengths: Vec<f32> =
        PLACEMENT_RAYS.iter().map(|toward| ((toward.signum() - start) / toward).min_element()).collect();
    let hits: Vec<Option<Hit>> = PLACEMENT_RAYS
        .iter()
        .zip(&lengths)
        .map(|(toward, length)| tracer.nearest(position, *toward, length * spacing))
        .collect();
    let hidden = points(|at| hits[at].map_or(1.0, |hit| hit.distance / (lengths[at] * spacing)));

    if hidden == Points::default() {
        return OcclusionPlanes::NONE;
    }

    let ends: Vec<Vec3> = PLACEMENT_RAYS.iter().zip(&lengths).map(|(toward, length)| toward * length).collect();
    // Each with the point of the surface that it lies along, if it does.
    let mut candidates: Vec<(Vec4, Option<Vec3>, Points)> = Vec::new();
    for (index, hit) in hits.iter().enumerate().filter_map(|(index, hit)| Some((index, (*hit)?))) {
        let met = start + PLACEMENT_RAYS[index] * hit.distance / spacing;
        // A plane across a diagonal ray trims off a building's corner, where its walls' planes would take too much.
        let across = DIAGONALS.contains(&index).then_some((PLACEMENT_RAYS[index], None));
        for (outward, surface) in [(-hit.normal, Some(met))].into_iter().chain(across) {
            let plane = outward.extend(outward.dot(met));
            if !candidates.iter().any(|(known, ..)| known.abs_diff_eq(plane, 0.01)) {
                let gap = plane.w - outward.dot(start);
                candidates.push((plane, surface, points(|at| gap / outward.dot(ends[at]).max(1e-9))));
            }
        }
    }

    let (mut walls, mut lit) = (OcclusionPlanes::NONE, [u64::MAX; STOPS.len()]);
    for wall in &mut walls.0 {
        let gain = |beyond: &Points| -> i32 {
            let at_stop = |stop: usize| {
                let cut = beyond[stop] & lit[stop];
                LEAK_COST * (cut & hidden[stop]).count_ones() as i32 - (cut & !hidden[stop]).count_ones() as i32
            };
            (0..STOPS.len()).map(at_stop).sum()
        };
        let best = candidates.iter().max_by_key(|(.., beyond)| gain(beyond));
        let Some((plane, met, beyond)) = best.filter(|(.., beyond)| gain(beyond) > 0) else { break };
        for (lit, beyond) in lit.iter_mut().zip(beyond) {
            *lit &= !beyond;
        }
        // With no back to be found, it may be a sheet, which has no thickness to sink into.
        let outward = plane.truncate();
        let exit = |met: Vec3| tracer.exit(corner + (met - outward * 0.002) * spacing, outward, 4.0 * spacing);
        let thickness = met.and_then(exit);
        *wall = *plane + Vec4::W * (0.6 * thickness.unwrap_or(0.0) / spacing).min(DEEPEST);
    }
    walls
}
