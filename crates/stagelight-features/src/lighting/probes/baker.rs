//! A bake: one volume that is lit once, on threads of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::JoinHandle;

use glam::Vec3;
use stagelight_assets::Diagnostic;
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

/// What a bake and the thread that started it tell each other.
#[derive(Default)]
pub(super) struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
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

impl Task {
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

    /// It has threads of its own: on rayon's shared ones, a frame's short jobs would wait behind its long ones.
    pub fn run(self, progress: &Progress) -> Result<ProbeGrid, Diagnostic> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.options.threads);
        let pool = threads.thread_name(|_| "stagelight bake".into()).build().map_err(failed)?;
        pool.install(move || self.bake(progress)).ok_or_else(|| failed("it was cancelled"))
    }

    fn bake(self, progress: &Progress) -> Option<ProbeGrid> {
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
            field.place(&world, batch);
            progress.advance(batch.len() * SHARES[0])?;
        }
        for batch in probes.chunks(BATCH) {
            field.trace(&world, batch, Rays { count: options.rays, sets: 1 });
            progress.advance(batch.len() * SHARES[1])?;
        }
        field.reset(&probes);
        for _ in 0..options.bounces {
            progress.advance(probes.len() * SHARES[2] / options.bounces as usize)?;
            if field.bounce(&probes) < 0.002 {
                break;
            }
        }
        field.pack(&probes);
        let probes = field.volumes.pop()??.packed;
        Some(ProbeGrid { lattice, rays: options.rays, bounces: options.bounces, level: fingerprint, probes })
    }
}

/// A bake that runs in the background, or waits to. Dropping it cancels it.
pub(super) struct Job {
    pub bounds: Aabb,
    pub options: Bake,
    /// `None` for a whole volume.
    pub region: Option<Aabb>,
    task: Option<Task>,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<ProbeGrid, Diagnostic>>>,
}

impl Job {
    pub fn new(task: Task) -> Self {
        let (bounds, options, region) = (task.bounds(), task.options.clone(), task.earlier.as_ref().map(|(_, it)| *it));
        Self { bounds, options, region, task: Some(task), progress: Arc::default(), thread: None }
    }

    /// It does nothing a second time.
    pub fn start(&mut self) -> Result<(), Diagnostic> {
        if let Some(task) = self.task.take() {
            let progress = self.progress.clone();
            self.thread = Some(std::thread::Builder::new().spawn(move || task.run(&progress)).map_err(failed)?);
        }
        Ok(())
    }

    pub fn share(&self) -> f32 {
        let Progress { done, total, .. } = &*self.progress;
        (done.load(Ordering::Relaxed) as f32 / total.load(Ordering::Relaxed).max(1) as f32).min(1.0)
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }

    pub fn finish(mut self) -> Result<ProbeGrid, Diagnostic> {
        self.thread.take().and_then(|thread| thread.join().ok()).ok_or_else(|| failed("its thread panicked"))?
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}

pub(super) fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bake-failed", format!("the probes could not be baked: {cause}"))
}
