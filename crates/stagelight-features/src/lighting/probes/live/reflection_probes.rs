//! Where reflection probes lie: one in each of the glossiest objects in view, and others in the rooms round the camera.

use glam::Vec3;
use stagelight_scene::Aabb;

use super::goal::{Goal, Viewer};
use super::reflection_map::{ReflectionMap, Site};
use crate::lighting::probes::field::Field;
use crate::lighting::probes::gather::{World, spiral};
use crate::lighting::probes::tracer::Tracer;

const MOST_OBJECTS: usize = 4;
const MOST_ROOMS: usize = 8;
pub(super) const MOST_PROBES: usize = MOST_OBJECTS + MOST_ROOMS;
/// In metres at life size: how far a room's probe serves a point that it sees, how far its box may reach, and how high
/// it stands.
const SERVES: f32 = 7.0;
const REACH: f32 = 24.0;
const HEIGHT: f32 = 1.5;
/// Rays that tell where a probe may stand.
const FEELERS: u32 = 96;
/// An object that looks smaller than this many radians across its radius takes the room's probe.
const SMALLEST_ANGLE: f32 = 0.02;

pub(super) struct ReflectionProbe {
    pub id: u64,
    pub site: Site,
    /// Whether a camera is in its sight.
    pub sees_camera: bool,
    /// A new picture, until it is taken.
    pub map: Option<ReflectionMap>,
    /// The version of the light that it was last traced in; 0 if it never was.
    traced_in: u64,
}

#[derive(Default)]
pub(super) struct ReflectionProbes {
    /// Those of objects, and then those of rooms.
    pub slots: [Option<ReflectionProbe>; MOST_PROBES],
    /// Whether the light, or the level's shape, has changed.
    pub is_stale: bool,
    pub needs_placing: bool,
    placed_for: Vec<Viewer>,
    version: u64,
    made: u64,
}

impl ReflectionProbes {
    pub fn clear(&mut self) {
        (self.slots, self.needs_placing) = (Default::default(), true);
    }

    /// Traces the probe that most needs it. False if none does.
    pub fn advance(&mut self, world: &World, field: &Field, goal: &Goal, is_exact: bool) -> bool {
        if !goal.reflects {
            self.clear();
            return false;
        }
        self.version += u64::from(std::mem::take(&mut self.is_stale) || self.version == 0);
        let has_moved = |(now, before): (&Viewer, &Viewer)| {
            now.eye.distance(before.eye) as f32 > now.scale
                || now.forward.dot(before.forward) < 0.9
                || (is_exact && now != before)
        };
        if std::mem::take(&mut self.needs_placing)
            || goal.viewers.len() != self.placed_for.len()
            || goal.viewers.iter().zip(&self.placed_for).any(has_moved)
        {
            self.placed_for.clone_from(&goal.viewers);
            self.place(&world.tracer, &goal.viewers);
        }
        let outdated = self.slots.iter_mut().flatten().filter(|probe| probe.traced_in < self.version);
        let Some(probe) = outdated.min_by_key(|probe| probe.traced_in) else { return false };
        let passed = probe.site.object.map(|_| parts(&world.tracer, &probe.site.bounds)).unwrap_or_default();
        let is_mirror =
            probe.site.object.and_then(|it| world.tracer.level.object(it)).is_some_and(|(_, it)| it.gloss > 0.7);
        probe.map = Some(ReflectionMap::trace(world, field, &probe.site, &passed, is_mirror));
        probe.traced_in = self.version;
        true
    }

    fn place(&mut self, tracer: &Tracer, viewers: &[Viewer]) {
        let Some(scale) = viewers.first().map(|viewer| viewer.scale) else { return };
        let views: Vec<(Vec3, Vec3)> =
            viewers.iter().map(|it| ((it.eye - tracer.level.origin).as_vec3(), it.forward)).collect();
        let (objects, rooms) = self.slots.split_at_mut(MOST_OBJECTS);
        let mut new = |site| {
            self.made += 1;
            ReflectionProbe { id: self.made, site, sees_camera: false, map: None, traced_in: 0 }
        };

        let sites = object_sites(tracer, &views, objects);
        for slot in objects.iter_mut() {
            slot.take_if(|probe| !sites.contains(&probe.site));
        }
        for site in sites {
            if objects.iter().flatten().all(|probe| probe.site != site)
                && let Some(slot) = objects.iter_mut().find(|slot| slot.is_none())
            {
                *slot = Some(new(site));
            }
        }

        for slot in rooms.iter_mut() {
            *slot = slot.take().and_then(|probe| {
                Some(ReflectionProbe { site: room_site(tracer, probe.site.position, scale)?, ..probe })
            });
        }
        let mut is_needed = [false; MOST_ROOMS];
        for point in points_in_view(tracer, &views, scale) {
            let serves = |probe: &ReflectionProbe| {
                probe.site.position.distance(point) < SERVES * scale && is_in_sight(tracer, probe.site.position, point)
            };
            let serving = rooms.iter().position(|slot| slot.as_ref().is_some_and(serves)).or_else(|| {
                let distance =
                    |at: &usize| rooms[*at].as_ref().map_or(f32::MAX, |it| it.site.position.distance(views[0].0));
                let spare =
                    (0..MOST_ROOMS).filter(|at| !is_needed[*at]).max_by(|a, b| distance(a).total_cmp(&distance(b)))?;
                rooms[spare] = Some(new(room_site(tracer, centred(tracer, point, scale), scale)?));
                Some(spare)
            });
            if let Some(at) = serving {
                is_needed[at] = true;
            }
        }
        for probe in rooms.iter_mut().flatten() {
            probe.sees_camera = views.iter().any(|(eye, _)| is_in_sight(tracer, probe.site.position, *eye));
        }
    }
}

fn is_in_sight(tracer: &Tracer, from: Vec3, to: Vec3) -> bool {
    let (toward, distance) = (to - from).normalize_and_length();
    tracer.nearest(from, toward, distance).is_none()
}

/// The instances that make up the thing in this box, which its probe looks through.
fn parts(tracer: &Tracer, bounds: &Aabb) -> Vec<u32> {
    let is_part = |own: Aabb| bounds.contains(own.center()) && own.radius() < 1.5 * bounds.radius();
    let parts = tracer.level.objects().filter(|(_, instance, _)| is_part(tracer.level.bounds_of(instance)));
    parts.map(|(index, ..)| index).collect()
}

/// The box round what a point sees within reach, and the share of all round that is closed. `None` inside a solid.
fn surroundings(tracer: &Tracer, position: Vec3, passed: &[u32], reach: f32) -> Option<(Aabb, f32)> {
    let (mut bounds, mut closed, mut inside) = (Aabb::new(position, position), 0, 0);
    for toward in (0..FEELERS).map(|index| spiral(index, FEELERS, 0.1, 0.4)) {
        let hit = tracer.nearest_but(position, toward, passed);
        let end = position + toward * hit.map_or(reach, |hit| hit.distance.min(reach));
        bounds = bounds.union(&Aabb::new(end, end));
        closed += u32::from(hit.is_some());
        inside += u32::from(hit.is_some_and(|hit| hit.is_inside()));
    }
    (inside * 6 < FEELERS).then_some((bounds, closed as f32 / FEELERS as f32))
}

fn object_sites(tracer: &Tracer, views: &[(Vec3, Vec3)], present: &[Option<ReflectionProbe>]) -> Vec<Site> {
    let mut ranked = Vec::new();
    for (index, instance, material) in tracer.level.objects().filter(|(.., it)| it.gloss > 0.25 && !it.unlit) {
        let bounds = tracer.level.bounds_of(instance);
        let (half, position) = (bounds.half_extents(), bounds.center());
        let angle = |(eye, forward): &(Vec3, Vec3)| {
            let (toward, distance) = (position - *eye).normalize_and_length();
            if bounds.contains(*eye) { 0.0 } else { bounds.radius() / distance * (0.6 + 0.4 * toward.dot(*forward)) }
        };
        // One that has a probe keeps it until another is clearly better.
        let keeps = present.iter().flatten().any(|probe| probe.site.object == Some(index));
        let angle = views.iter().map(angle).fold(0.0, f32::max) * if keeps { 1.5 } else { 1.0 };
        if angle > SMALLEST_ANGLE && half.min_element() > 0.15 * half.max_element() && !instance.sky {
            ranked.push((angle * material.gloss, Site { position, bounds, object: Some(index) }));
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut sites: Vec<Site> = Vec::new();
    for (_, site) in ranked.into_iter().take(4 * MOST_OBJECTS) {
        let sees_much = || {
            surroundings(tracer, site.position, &parts(tracer, &site.bounds), 0.0)
                .is_some_and(|(_, closed)| closed > 0.02)
        };
        if sites.len() < MOST_OBJECTS && sites.iter().all(|known| !known.bounds.contains(site.position)) && sees_much()
        {
            sites.push(site);
        }
    }
    sites
}

/// `None` in a solid, or where there is little but sky.
fn room_site(tracer: &Tracer, position: Vec3, scale: f32) -> Option<Site> {
    let (bounds, _) = surroundings(tracer, position, &[], REACH * scale).filter(|(_, closed)| *closed > 0.33)?;
    Some(Site { position, bounds, object: None })
}

/// Points in the air before what the cameras see, and would see if they turned; the nearest first.
fn points_in_view(tracer: &Tracer, views: &[(Vec3, Vec3)], scale: f32) -> Vec<Vec3> {
    let mut points = Vec::new();
    for &(eye, forward) in views {
        for index in 0..48 {
            let around = spiral(index, 48, 0.3, 0.5);
            let (toward, reach) =
                if index % 3 == 0 { (around, SERVES) } else { ((forward + around * 0.6).normalize(), 8.0 * SERVES) };
            if let Some(hit) = tracer.nearest(eye, toward, reach * scale) {
                let distance = hit.distance - (HEIGHT * scale).min(hit.distance / 2.0);
                points.push((distance, eye + toward * distance));
            }
        }
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points.into_iter().map(|(_, point)| point).collect()
}

/// A point near this one that sees more of its room: clear of the walls, and at the height of an eye.
fn centred(tracer: &Tracer, point: Vec3, scale: f32) -> Vec3 {
    let mut position = point;
    for (axis, reach) in [(Vec3::Y, 2.0 * HEIGHT), (Vec3::X, SERVES), (Vec3::Z, SERVES)] {
        let gap =
            |toward: Vec3| tracer.nearest(position, toward, reach * scale).map_or(reach * scale, |hit| hit.distance);
        let (before, after) = (gap(-axis), gap(axis));
        let shift = (after - before) / 2.0;
        position += axis * if axis == Vec3::Y { shift.min(HEIGHT * scale - before) } else { shift };
    }
    // Off the middle by a hair, since a room's seams often pass right through it.
    position += Vec3::new(0.003, 0.005, 0.002) * scale;
    if is_in_sight(tracer, position, point) { position } else { point }
}
