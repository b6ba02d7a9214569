//! Keeps live probes current, one round at a time, on a worker.
//!
//! A change makes the probes near it very stale, and all others a little, since light goes far. A round traces the
//! stalest, and adds a bounce to a part of the rest.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use stagelight_assets::paced::pause;
use stagelight_scene::{Aabb, CameraId};

use super::cascades;
use super::goal::Goal;
use super::reflection_probes::ReflectionProbes;
use super::watcher::Edits;
use crate::lighting::probes::ProbeGrid;
use crate::lighting::probes::field::{Field, ProbeId};
use crate::lighting::probes::gather::{Rays, World};
use crate::lighting::probes::grid::Lattice;
use crate::lighting::probes::level::{Instance, put};
use crate::lighting::probes::material::BakeMaterial;
use crate::lighting::probes::volume::{Volume, Window};

const RAYS: Rays = Rays { count: 64, sets: 2 };
/// For each probe that a round may trace, it may place or add a bounce to so many.
const PLACED_PER_TRACED: usize = 2;
const BOUNCED_PER_TRACED: usize = 16;
/// Bounces stop when none changes a probe by this share, or after so many.
const SETTLED: f32 = 0.004;
const MOST_BOUNCES: u32 = 40;
/// How stale a change makes a probe that is not near it, where one that is near gains 1.
const FAR_STALENESS: f32 = 0.02;
/// The cells from a changed object within which probes are placed again.
const NEAR_CELLS: f32 = 3.0;
/// Past this many changed boxes, they count as one.
const MOST_REGIONS: usize = 64;
/// A host's volume of more probes than this stays as it was baked.
const MOST_PINNED_PROBES: usize = 1 << 16;
/// Metres at life size between the points that the level may be measured from.
const ORIGIN_STEP: f64 = 4096.0;

/// What a volume is there for.
#[derive(Clone)]
pub(super) enum Purpose {
    /// It keeps a host's volume current.
    Pinned(Arc<ProbeGrid>),
    /// It follows a camera, within the corners round the world.
    Cascade(CameraId, Window),
}

#[derive(Default)]
pub(super) struct Solver {
    world: World,
    pub field: Field,
    /// By volume.
    pub purposes: Vec<Option<Purpose>>,
    pub reflections: ReflectionProbes,
    pub is_busy: bool,
    /// Probes since this was last taken.
    pub traced: u64,
    /// As of the last time that it had no more to do.
    pub bytes: usize,
    /// Round the objects that take light; `None` before the first round.
    bounds: Option<Aabb>,
    volumes_made: u64,
    rounds: u64,
    bounces: Bounces,
}

/// How far the passing on of light has come.
#[derive(Default)]
struct Bounces {
    left: u32,
    /// The next of all probes in turn, and the greatest change since the first.
    cursor: usize,
    change: f32,
}

impl Solver {
    pub fn origin(&self) -> DVec3 {
        self.world.tracer.level.origin
    }

    /// One round or, with `converges`, as many as it takes.
    pub async fn run(&mut self, edits: Edits, goal: &Goal, converges: bool) {
        let moved = self.follow_origin(goal);
        self.apply(edits, moved);
        pause().await;
        self.arrange(goal, converges);
        let budget = if converges { usize::MAX / BOUNCED_PER_TRACED } else { goal.budget };
        loop {
            self.rounds += 1;
            let has_traced = self.trace(goal, budget).await;
            let is_lighting = has_traced | self.bounce(budget * BOUNCED_PER_TRACED);
            pause().await;
            self.reflections.is_stale |= is_lighting;
            // Reflections show the light, so they wait for it, though not for ever.
            let reflects = !is_lighting || (!converges && self.rounds.is_multiple_of(8));
            let is_reflecting = reflects && self.reflections.advance(&self.world, &self.field, goal, converges);
            self.is_busy = is_lighting || is_reflecting;
            if !self.is_busy {
                self.bytes =
                    self.world.tracer.bytes() + self.field.each().map(|(_, volume)| volume.bytes()).sum::<usize>();
            }
            if !(converges && self.is_busy) {
                return;
            }
        }
    }

    /// True if everything is now measured from another point, and so starts afresh.
    fn follow_origin(&mut self, goal: &Goal) -> bool {
        let Some(viewer) = goal.viewers.first() else { return false };
        let step = ORIGIN_STEP * f64::from(viewer.scale);
        let is_far = (viewer.eye - self.origin()).abs().max_element() > 2.0 * step;
        if is_far {
            self.world.tracer.level.origin = (viewer.eye / step).round() * step;
            (self.field, self.purposes) = Default::default();
            self.reflections.clear();
        }
        is_far
    }

    fn apply(&mut self, edits: Edits, moved: bool) {
        let level = &mut self.world.tracer.level;
        // Boxes in which surfaces came or went, and in which only light or colour changed.
        let (mut reshaped, mut relit) = (Vec::new(), Vec::new());
        let mut emitters_changed = edits.surroundings.is_some();
        let mut repainted = rustc_hash::FxHashMap::default();
        for (index, material) in edits.materials {
            let old = put(&mut level.materials, index, material.clone());
            if let Some((old, new)) = old.zip(material).filter(|(old, new)| old != new) {
                let outline = |it: &BakeMaterial| (it.clear, it.alpha, it.double_sided, it.unlit, it.emits());
                emitters_changed |= old.emits() || new.emits();
                repainted.insert(index, outline(&old) != outline(&new));
            }
        }
        for (_, instance, _) in level.objects().filter(|_| !repainted.is_empty()) {
            match repainted.get(&instance.material) {
                Some(true) => reshaped.push(level.bounds_of(instance)),
                Some(false) => relit.push(level.bounds_of(instance)),
                None => {}
            }
        }
        for (index, instance) in edits.instances {
            let old = put(&mut level.instances, index as usize, instance.clone());
            if old.as_ref().zip(instance.as_ref()).is_none_or(|(old, new)| !old.is_same(new)) {
                let emits =
                    |it: &Instance| level.materials.get(it.material).is_some_and(|it| it.iter().any(|it| it.emits()));
                emitters_changed |= old.iter().chain(&instance).any(emits);
                reshaped.extend(old.iter().chain(&instance).map(|instance| level.bounds_of(instance)));
            }
        }
        let mut lights_changed = edits.surroundings.is_some();
        for (index, light) in edits.lights {
            let old = put(&mut level.lights, index, light.clone());
            if old.as_ref().map(|it| (&it.light, it.world)) != light.as_ref().map(|it| (&it.light, it.world)) {
                lights_changed = true;
                let lamps = old.iter().chain(&light).map(|it| &it.local).filter(|it| !it.is_directional());
                relit.extend(lamps.map(|lamp| crate::common::anchor::relative(&lamp.bounds(), level.origin)));
            }
        }
        level.surroundings = edits.surroundings.unwrap_or(level.surroundings);

        let rebuilds = moved || !reshaped.is_empty() || self.bounds.is_none();
        if rebuilds {
            self.bounds = Some(level.bounds(|material| !material.unlit));
            self.world.tracer.rebuild();
            self.reflections.needs_placing = true;
        }
        if rebuilds || lights_changed {
            self.world
                .index_lights(self.bounds.filter(|it| !it.is_empty()).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ONE)));
        }
        if rebuilds || lights_changed || !relit.is_empty() {
            self.reflections.is_stale = true;
            self.make_stale([reshaped, relit], emitters_changed);
        }
    }

    fn make_stale(&mut self, mut regions: [Vec<Aabb>; 2], emitters_changed: bool) {
        for regions in regions.iter_mut().filter(|regions| regions.len() > MOST_REGIONS) {
            *regions = vec![regions.iter().fold(Aabb::EMPTY, |all, region| all.union(region))];
        }
        for volume in self.field.volumes.iter_mut().flatten() {
            volume.emitters.take_if(|_| emitters_changed);
            for probe in volume.probes.iter_mut().flatten() {
                probe.staleness += FAR_STALENESS;
            }
            for (regions, is_reshaped) in regions.iter().zip([true, false]) {
                let windows: Vec<Window> = regions.iter().map(|region| volume.touching(region, NEAR_CELLS)).collect();
                for corner in windows.iter().flat_map(Window::corners) {
                    let slot = volume.slot(corner);
                    if let Some(probe) = &mut volume.probes[slot] {
                        probe.needs_placing |= is_reshaped;
                        probe.staleness = (probe.staleness + FAR_STALENESS).max(1.0);
                    }
                }
            }
        }
    }

    /// Makes, slides and drops volumes to suit the host's and the cameras.
    fn arrange(&mut self, goal: &Goal, is_exact: bool) {
        let (origin, world) = (self.origin(), self.bounds.unwrap_or(Aabb::EMPTY));
        let mut wanted: Vec<(Purpose, Lattice, Window)> = Vec::new();
        let mut is_covered = !goal.bounces_light;
        for grid in goal.grids.iter().rev().filter(|_| goal.bounces_light) {
            let lattice = Lattice { origin: (grid.lattice.origin.as_dvec3() - origin).as_vec3(), ..grid.lattice };
            let bounds = crate::common::anchor::relative(&grid.bounds(), origin).expanded(2.0 * lattice.spacing);
            is_covered |= bounds.contains(world.min) && bounds.contains(world.max);
            if lattice.len() <= MOST_PINNED_PROBES {
                wanted.push((Purpose::Pinned(grid.clone()), lattice, Window::whole(&lattice)));
            }
        }
        let pinned = wanted.len();
        for viewer in goal.viewers.iter().filter(|_| !is_covered) {
            for lattice in cascades::lattices(&world, goal.viewers[0].scale) {
                let limits = cascades::limits(&lattice, &world);
                let window = cascades::window(&lattice, &limits, (viewer.eye - origin).as_vec3());
                let serves = |(_, other, known): &(_, Lattice, Window)| {
                    *other == lattice && (known.low - window.low).abs().max_element() < 6
                };
                if !wanted.iter().any(serves) {
                    wanted.push((Purpose::Cascade(viewer.camera, limits), lattice, window));
                }
            }
        }
        wanted[pinned..].sort_by(|a, b| a.1.spacing.total_cmp(&b.1.spacing));

        let is_for =
            |volume: &Option<Volume>, own: &Option<Purpose>, (purpose, lattice, _): &(Purpose, Lattice, Window)| {
                volume.as_ref().is_some_and(|volume| volume.lattice == *lattice)
                    && match (own, purpose) {
                        (Some(Purpose::Pinned(own)), Purpose::Pinned(grid)) => Arc::ptr_eq(own, grid),
                        (Some(Purpose::Cascade(own, _)), Purpose::Cascade(camera, _)) => {
                            own == camera || goal.viewers.len() == 1
                        }
                        _ => false,
                    }
            };
        let Field { volumes, order } = &mut self.field;
        let found: Vec<Option<usize>> = wanted
            .iter()
            .map(|it| (0..volumes.len()).find(|at| is_for(&volumes[*at], &self.purposes[*at], it)))
            .collect();
        for at in (0..volumes.len()).filter(|at| !found.contains(&Some(*at))) {
            (volumes[at], self.purposes[at]) = (None, None);
        }
        order.clear();
        for ((purpose, lattice, window), found) in wanted.into_iter().zip(found) {
            let at = found.unwrap_or_else(|| {
                let at = volumes.iter().position(Option::is_none).unwrap_or(volumes.len());
                self.volumes_made += 1;
                put(volumes, at, Some(Volume::new(self.volumes_made, lattice)));
                at
            });
            if let Some(volume) = volumes[at].as_mut().filter(|volume| volume.window != window) {
                // One that is still filling would never be shown if it kept sliding.
                let stays = matches!(&purpose, Purpose::Cascade(_, limits) if cascades::is_near(&volume.window, &window, limits))
                    || (volume.shown != volume.window && volume.window.intersection(&window).has_cells());
                if is_exact || !stays {
                    volume.slide_to(window);
                }
            }
            put(&mut self.purposes, at, Some(purpose));
            order.push(at);
        }
    }

    /// Places and traces the probes that most need it. False if none does.
    async fn trace(&mut self, goal: &Goal, budget: usize) -> bool {
        let eye = goal.viewers.first().map_or(Vec3::ZERO, |viewer| (viewer.eye - self.origin()).as_vec3());
        let (mut unplaced, mut stale) = (Vec::new(), Vec::new());
        // New probes go first, and of those the finest.
        for (rank, (index, volume)) in self.field.each().enumerate() {
            let eye = volume.lattice.cells(eye);
            for (slot, probe) in volume.probes.iter().enumerate().filter_map(|(slot, it)| Some((slot, it.as_ref()?))) {
                let need = if probe.traced.is_none() { 1e12 / (1 + rank).pow(4) as f32 } else { probe.staleness };
                if need > 0.0 {
                    let urgency = need / (4.0 + eye.distance(probe.corner.as_vec3()).min(64.0));
                    (if probe.needs_placing { &mut unplaced } else { &mut stale }).push((urgency, (index, slot)));
                }
            }
        }
        if unplaced.is_empty() && stale.is_empty() {
            return false;
        }
        let waiting = unplaced.len();
        self.field.place(&self.world, &most_urgent(&mut unplaced, budget * PLACED_PER_TRACED)).await;
        if unplaced.len() < waiting {
            return true;
        }
        stale.append(&mut unplaced);
        let traced = most_urgent(&mut stale, budget.saturating_sub(waiting / PLACED_PER_TRACED).max(budget / 4));
        self.field.trace(&self.world, &traced, RAYS).await;
        self.field.bounce(&traced);
        self.traced += traced.len() as u64;
        (self.bounces.left, self.bounces.change) = (MOST_BOUNCES, 1.0);

        for index in self.field.order.clone() {
            let Some(volume) = self.field.volumes[index].as_mut().filter(|it| it.shown != it.window) else { continue };
            if volume.probes.iter().flatten().all(|probe| probe.traced.is_some()) {
                let old = std::mem::replace(&mut volume.shown, volume.window);
                let new = volume.window.corners().filter(|corner| !old.contains(*corner));
                let new: Vec<ProbeId> = new.map(|corner| (index, volume.slot(corner))).collect();
                self.field.bounce(&new);
                self.field.pack(&new);
            }
        }
        true
    }

    /// Adds a bounce to the next probes in turn. False once the light has settled.
    fn bounce(&mut self, most: usize) -> bool {
        if self.bounces.left == 0 {
            return false;
        }
        let all = self.field.each().rev().flat_map(|(index, volume)| {
            volume.probes.iter().enumerate().filter(|(_, probe)| probe.is_some()).map(move |(slot, _)| (index, slot))
        });
        let probes: Vec<ProbeId> = all.skip(self.bounces.cursor).take(most).collect();
        let Bounces { left, cursor, change } = &mut self.bounces;
        *change = change.max(self.field.bounce(&probes));
        *cursor += probes.len();
        if probes.len() < most {
            (*left, *cursor) = (if std::mem::take(change) < SETTLED { 0 } else { *left - 1 }, 0);
        }
        // While it converges at once, only the last bounce is seen.
        if *left == 0 || most < usize::MAX / 2 {
            self.field.pack(&probes);
        }
        true
    }
}

/// Leaves only so many in the list, and returns them.
fn most_urgent(probes: &mut Vec<(f32, ProbeId)>, most: usize) -> Vec<ProbeId> {
    if probes.len() > most {
        probes.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        probes.truncate(most);
    }
    probes.iter().map(|(_, id)| *id).collect()
}
