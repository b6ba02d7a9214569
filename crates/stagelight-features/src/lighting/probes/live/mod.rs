//! Probes that keep themselves current. A worker holds a copy of the scene, and is given one round of work a frame.

mod cascades;
mod goal;
mod reflection_atlas;
mod reflection_map;
mod reflection_probes;
mod solver;
mod watcher;

use std::sync::Arc;

use glam::DVec3;
use stagelight_core::{Frame, Task};

use super::ProbeGrid;
use super::baker::failed;
use super::grid::Lattice;
use super::table::{Listed, ProbeTable};
use super::volume::Window;
use crate::shadows::world_scale;
use goal::{Goal, Viewer};
pub(super) use reflection_atlas::ReflectionAtlas;
use solver::{Purpose, Solver};
use watcher::Watcher;

const MOST_VIEWERS: usize = 4;
/// A camera that goes this many frames without being drawn is no longer followed.
const IDLE_FRAMES: u64 = 120;

/// What live probes are wanted for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Wanted {
    pub bounces_light: bool,
    pub reflects: bool,
    pub budget: usize,
}

/// A volume that has light to draw.
struct Shown {
    id: u64,
    lattice: Lattice,
    window: Window,
    purpose: Purpose,
    /// From 0 to 1, as it fades in.
    strength: f32,
}

/// Where its results go.
pub(super) struct Outputs<'a> {
    pub table: &'a mut ProbeTable,
    pub atlas: &'a mut ReflectionAtlas,
}

pub(super) struct Live {
    watcher: Watcher,
    /// `None` while a round is under way, or for good after one has failed.
    solver: Option<Box<Solver>>,
    round: Option<Task<Box<Solver>>>,
    /// That of the last round.
    goal: Goal,
    /// Each with the number of the frame that it was last drawn in.
    viewers: Vec<(Viewer, u64)>,
    shown: Vec<Shown>,
    pub origin: DVec3,
    /// The probes that were traced since this was last taken, and the memory that the worker holds.
    pub traced: u64,
    pub bytes: usize,
    /// Whether its light has ever been whole.
    has_converged: bool,
}

impl Default for Live {
    fn default() -> Self {
        let (watcher, round, goal, viewers, shown, origin, traced, bytes, has_converged) = Default::default();
        Self {
            watcher,
            solver: Some(Box::default()),
            round,
            goal,
            viewers,
            shown,
            origin,
            traced,
            bytes,
            has_converged,
        }
    }
}

impl Live {
    pub fn begin_frame(
        &mut self,
        frame: &mut Frame,
        wanted: Wanted,
        grids: &[Arc<ProbeGrid>],
        outputs: &mut Outputs<'_>,
    ) {
        self.watcher.note_changes(frame);
        self.watcher.copy(frame, false);
        self.viewers
            .retain(|(viewer, at)| frame.number() - at < IDLE_FRAMES && frame.scene.camera(viewer.camera).is_ok());
        self.collect(frame, frame.waits_for_loads(), outputs);
        // A frame that converges does its work once it knows its camera. The first round waits for the whole scene.
        if !frame.converges() && (self.has_converged || !self.shown.is_empty() || !self.watcher.is_behind()) {
            self.start(wanted, grids, false);
        }
    }

    pub fn begin_view(
        &mut self,
        frame: &mut Frame,
        wanted: Wanted,
        grids: &[Arc<ProbeGrid>],
        outputs: &mut Outputs<'_>,
    ) {
        let Some(camera) = frame.camera_id() else { return };
        let viewer = Viewer {
            camera,
            eye: frame.camera.precise_eye(),
            forward: frame.camera.forward(),
            scale: world_scale(frame),
        };
        match self.viewers.iter().position(|(known, _)| known.camera == camera) {
            Some(at) => self.viewers[at] = (viewer, frame.number()),
            None => {
                // After a cut to another camera, the one that was shown longest ago gives way.
                self.viewers.retain(|(_, at)| frame.number() - at < 2 || !frame.converges());
                if self.viewers.len() == MOST_VIEWERS {
                    self.viewers.retain(|(_, at)| frame.number() - at < 2);
                }
                if self.viewers.len() < MOST_VIEWERS && viewer.eye.is_finite() {
                    self.viewers.push((viewer, frame.number()));
                }
            }
        }
        if frame.converges() {
            self.collect(frame, true, outputs);
            self.watcher.note_surroundings(frame);
            self.watcher.copy(frame, true);
            self.start(wanted, grids, true);
            self.collect(frame, true, outputs);
            self.traced = 0;
        }
    }

    /// Gives the worker a round, if it is free and there may be work.
    fn start(&mut self, wanted: Wanted, grids: &[Arc<ProbeGrid>], converges: bool) {
        let viewers = || self.viewers.iter().map(|(viewer, _)| *viewer);
        let is_same = |(now, before): (Viewer, &Viewer)| {
            let is_near =
                (now.eye.distance(before.eye) as f32) < 0.25 * now.scale && now.forward.dot(before.forward) > 0.97;
            now == *before || (!converges && is_near && (now.camera, now.scale) == (before.camera, before.scale))
        };
        let Goal { bounces_light, reflects, .. } = self.goal;
        let is_current = self.watcher.edits.is_empty()
            && (bounces_light, reflects) == (wanted.bounces_light, wanted.reflects)
            && (self.viewers.len(), grids.len()) == (self.goal.viewers.len(), self.goal.grids.len())
            && viewers().zip(&self.goal.viewers).all(is_same)
            && grids.iter().zip(&self.goal.grids).all(|(a, b)| Arc::ptr_eq(a, b));
        let has_work = |solver: &mut Box<Solver>| !self.viewers.is_empty() && (solver.is_busy || !is_current);
        let Some(mut solver) = self.solver.take_if(has_work) else { return };
        let Wanted { bounces_light, reflects, budget } = wanted;
        self.goal = Goal { viewers: viewers().collect(), grids: grids.into(), bounces_light, reflects, budget };
        let (goal, edits) = (self.goal.clone(), std::mem::take(&mut self.watcher.edits));
        self.round = Some(Task::spawn(async move || {
            solver.run(edits, &goal, converges).await;
            solver
        }));
    }

    /// Takes the results of the round, if it has ended. With `waits`, it does end.
    fn collect(&mut self, frame: &mut Frame, waits: bool, outputs: &mut Outputs<'_>) {
        let Some(outcome) = self.round.as_mut().and_then(|round| round.take(waits)) else { return };
        let Ok(mut solver) = outcome else {
            (self.round, self.shown) = Default::default();
            return frame.report(failed("a worker panicked"));
        };
        let earlier = std::mem::take(&mut self.shown);
        for index in solver.field.order.iter().copied() {
            let (Some(volume), Some(purpose)) = (&mut solver.field.volumes[index], &solver.purposes[index]) else {
                continue;
            };
            if volume.shown.has_cells() {
                outputs.table.write_live(volume.id, &volume.packed, std::mem::take(&mut volume.changed));
                let strength = earlier.iter().find(|known| known.id == volume.id).map_or(0.0, |known| known.strength);
                self.shown.push(Shown {
                    id: volume.id,
                    lattice: volume.lattice,
                    window: volume.shown,
                    purpose: purpose.clone(),
                    strength,
                });
            }
        }
        outputs.table.retain_live(|id| self.shown.iter().any(|shown| shown.id == id));
        outputs.atlas.adopt(frame, &mut solver.reflections);
        (self.origin, self.has_converged) = (solver.origin(), self.has_converged || !solver.is_busy);
        (self.traced, self.bytes) = (self.traced + std::mem::take(&mut solver.traced), solver.bytes);
        (self.solver, self.round) = (Some(solver), None);
    }

    pub fn fade_in(&mut self, step: f32) {
        for shown in &mut self.shown {
            shown.strength = (shown.strength + step).min(1.0);
        }
    }

    /// The volume that keeps one of the host's current.
    pub fn twin(&self, grid: &Arc<ProbeGrid>) -> Option<Listed> {
        let is_twin = |shown: &&Shown| matches!(&shown.purpose, Purpose::Pinned(own) if Arc::ptr_eq(own, grid));
        self.shown
            .iter()
            .find(is_twin)
            .map(|shown| Listed::whole(ProbeTable::live_key(shown.id), &grid.lattice, shown.strength))
    }

    /// The cascades, finest first. Those of other cameras that are far from this eye are left out.
    pub fn cascades(&self, eye: DVec3) -> impl Iterator<Item = Listed> {
        self.shown.iter().filter_map(move |Shown { id, lattice, window, purpose, strength }| {
            let Purpose::Cascade(camera, limits) = purpose else { return None };
            let followed =
                self.viewers.iter().find(|(viewer, _)| viewer.camera == *camera).map_or(eye, |(it, _)| it.eye);
            let span = f64::from(lattice.spacing) * f64::from(lattice.counts.x);
            (followed.distance(eye) < span || window == limits).then(|| Listed {
                key: ProbeTable::live_key(*id),
                origin: self.origin + lattice.origin.as_dvec3(),
                lattice: *lattice,
                window: *window,
                unfaded: cascades::unfaded(lattice, limits, window, (followed - self.origin).as_vec3()),
                strength: *strength,
            })
        })
    }
}
