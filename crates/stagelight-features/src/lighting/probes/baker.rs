//! A bake: one volume that is lit once, on threads of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use stagelight_assets::Diagnostic;
use stagelight_assets::paced::pause;
use stagelight_core::{Panicked, Task};
use stagelight_scene::Aabb;

use super::field::{Field, ProbeId};
use super::gather::{Rays, World};
use super::grid::Lattice;
use super::level::Level;
use super::volume::{Volume, Window};
use super::{Bake, ProbeGrid};

/// The steps' shares of the work, in hundredths: placing, tracing, and the rest.
const SHARES: [usize; 3] = [25, 65, 10];
/// Probes between two reports of progress.
const BATCH: usize = 1024;

/// What a bake tells the thread that started it.
#[derive(Default)]
struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Progress {
    async fn advance(&self, amount: usize) {
        self.done.fetch_add(amount, Ordering::Relaxed);
        pause().await;
    }
}

/// A bake that has been checked and is ready to run.
pub(super) struct Plan {
    level: Level,
    lattice: Lattice,
    options: Bake,
    /// The grid to change, and the region to change it in.
    earlier: Option<(Arc<ProbeGrid>, Aabb)>,
}

impl Plan {
    pub fn whole(level: Level, options: &Bake) -> Result<Self, Diagnostic> {
        let lattice = options.lattice(level.bounds(|_| true))?;
        Ok(Self { level, lattice, options: options.clone(), earlier: None })
    }

    pub fn region(level: Level, grid: Arc<ProbeGrid>, region: Aabb, threads: usize) -> Self {
        let options = Bake::default().rays(grid.rays).bounces(grid.bounces).threads(threads);
        Self { level, lattice: grid.lattice, options, earlier: Some((grid, region)) }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.lattice.origin, self.lattice.position(self.lattice.counts.as_ivec3() - 1))
    }

    /// Bakes, and waits for it.
    pub fn run(self) -> Result<ProbeGrid, Diagnostic> {
        outcome(self.start(Arc::default()).take(true))
    }

    /// It has threads of its own: on shared ones, short jobs would wait behind its long ones.
    fn start(self, progress: Arc<Progress>) -> Task<ProbeGrid> {
        Task::spawn_apart(self.options.threads, async move || self.bake(&progress).await)
    }

    async fn bake(self, progress: &Progress) -> ProbeGrid {
        let Self { mut level, lattice, options, earlier } = self;
        level.origin = lattice.origin.as_dvec3();
        let mut volume = Volume::new(0, Lattice { origin: Vec3::ZERO, ..lattice });
        volume.slide_to(Window::whole(&lattice));
        let mut baked = volume.window;
        if let Some((grid, region)) = earlier {
            baked = volume.touching(&Aabb::new(region.min - lattice.origin, region.max - lattice.origin), 0.0);
            for (probe, packed) in volume.probes.iter_mut().flatten().zip(&grid.probes) {
                (probe.placed.walls, probe.light) = (packed.walls(), packed.irradiance());
            }
            volume.packed.clone_from(&grid.probes);
        }
        let probes: Vec<ProbeId> = baked.corners().map(|corner| (0, volume.slot(corner))).collect();
        progress.total.store(probes.len() * 100, Ordering::Relaxed);
        let (fingerprint, world) = (level.fingerprint(), World::new(level, volume.bounds()));
        let mut field = Field { volumes: vec![Some(volume)], order: vec![0] };

        for batch in probes.chunks(BATCH) {
            field.place(&world, batch).await;
            progress.advance(batch.len() * SHARES[0]).await;
        }
        for batch in probes.chunks(BATCH) {
            field.trace(&world, batch, Rays { count: options.rays, sets: 1 }).await;
            progress.advance(batch.len() * SHARES[1]).await;
        }
        field.reset(&probes);
        for _ in 0..options.bounces {
            progress.advance(probes.len() * SHARES[2] / options.bounces as usize).await;
            if field.bounce(&probes) < 0.002 {
                break;
            }
        }
        field.pack(&probes);
        let probes = field.volumes.pop().flatten().map(|volume| volume.packed).unwrap_or_default();
        ProbeGrid { lattice, rays: options.rays, bounces: options.bounces, level: fingerprint, probes }
    }
}

/// A bake that runs in the background, or waits to. Dropping it cancels it.
pub(super) struct Job {
    pub bounds: Aabb,
    pub options: Bake,
    /// `None` for a whole volume.
    pub region: Option<Aabb>,
    plan: Option<Plan>,
    progress: Arc<Progress>,
    task: Option<Task<ProbeGrid>>,
}

impl Job {
    pub fn new(plan: Plan) -> Self {
        let (bounds, options, region) = (plan.bounds(), plan.options.clone(), plan.earlier.as_ref().map(|(_, it)| *it));
        Self { bounds, options, region, plan: Some(plan), progress: Arc::default(), task: None }
    }

    /// It does nothing a second time.
    pub fn start(&mut self) {
        if let Some(plan) = self.plan.take() {
            self.task = Some(plan.start(self.progress.clone()));
        }
    }

    pub fn share(&self) -> f32 {
        let Progress { done, total, .. } = &*self.progress;
        (done.load(Ordering::Relaxed) as f32 / total.load(Ordering::Relaxed).max(1) as f32).min(1.0)
    }

    /// What came of it, if it has ended.
    pub fn take(&mut self) -> Option<Result<ProbeGrid, Diagnostic>> {
        Some(outcome(Some(self.task.as_mut()?.take(false)?)))
    }
}

fn outcome(taken: Option<Result<ProbeGrid, Panicked>>) -> Result<ProbeGrid, Diagnostic> {
    taken.and_then(Result::ok).ok_or_else(|| failed("its thread panicked"))
}

pub(super) fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bake-failed", format!("the probes could not be baked: {cause}"))
}
