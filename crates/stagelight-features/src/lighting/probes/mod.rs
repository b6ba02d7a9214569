//! Bounced light from a grid of irradiance probes, baked in the background just after a level is made.
//!
//! [`bake`] starts one. Every lit surface then takes its ambient light from the probes, whether it moves or not.

mod baker;
mod digest;
mod emitters;
mod file;
mod grid;
mod lamps;
mod level;
mod options;
mod placement;
mod probe;
mod tracer;

use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;

use glam::{Vec3, Vec4};
use stagelight_assets::{Diagnostic, Place};
use stagelight_core::{
    Feature, Flag, Frame, Gpu, Hook, Registry, Renderer, Resource, Setting, SettingId, SharedId, Table,
};
use stagelight_scene::{Aabb, Scene};

use baker::{Progress, Task, failed};
pub use grid::{ProbeGrid, ProbeLight};
use level::Level;
pub use options::{Bake, Unbaked};
use probe::PackedProbe;

/// Seconds over which a first bake fades in.
const FADE_SECONDS: f32 = 0.6;

/// Starts baking the renderer's scene, and returns at once. Frames go on, and the light fades in when it is ready.
pub fn bake(renderer: &mut Renderer, bake: &Bake) -> Result<(), Diagnostic> {
    let (probes, scene) = renderer.feature_and_scene::<Probes>()?;
    probes.bake(scene, bake)
}

/// Lights the renderer's scene from a file that [`ProbeGrid::save`] wrote. If the level has changed since, it fails
/// with the id `stale-probes` and changes nothing.
pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
    let mut content = renderer.content().clone();
    content.limits.file_bytes = content.limits.file_bytes.min(file::MOST_BYTES);
    let file = content.locate(path.as_ref())?;
    let grid = ProbeGrid::from_bytes(&file.bytes).map_err(|problem| problem.at(Place::file(file.name.clone())))?;
    let (probes, scene) = renderer.feature_and_scene::<Probes>()?;
    if !grid.matches(scene) {
        let problem = Diagnostic::error("stale-probes", "the level has changed since these probes were baked");
        return Err(problem.at(Place::file(file.name)).help("bake it again"));
    }
    probes.set_grid(Some(grid));
    Ok(())
}

/// A bake that is under way. Dropping it cancels it.
struct Job {
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<ProbeGrid, Diagnostic>>>,
    /// `None` for the whole level.
    region: Option<Aabb>,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Lights surfaces from a [`ProbeGrid`], and bakes one in the background.
pub struct Probes {
    /// Multiplies the baked light, but not the sky's: for a power cut, or a change of mood. It starts at 1.
    pub tint: Vec3,
    grid: Option<Arc<ProbeGrid>>,
    job: Option<Job>,
    /// Of the last whole bake.
    options: Bake,
    /// Whether the setting `probes=on` has had its bake.
    tried: bool,
    /// From 0 to 1, as the first bake fades in.
    strength: f32,
    uploaded: bool,
    setting: SettingId,
    flag: Flag,
    uniform: SharedId,
    texture: SharedId,
}

impl Default for Probes {
    fn default() -> Self {
        let (grid, job, options, tried, strength, uploaded, setting, flag, uniform, texture) = Default::default();
        Self { tint: Vec3::ONE, grid, job, options, tried, strength, uploaded, setting, flag, uniform, texture }
    }
}

impl Probes {
    /// Copies what is static in the scene and starts baking it, in place of any bake that is under way.
    /// The present probes stay until it is done.
    pub fn bake(&mut self, scene: &mut Scene, bake: &Bake) -> Result<(), Diagnostic> {
        self.start(Task::whole(Level::of(scene)?, bake)?, None)?;
        self.options = bake.clone();
        Ok(())
    }

    /// Bakes again just the probes that light a region, after the level has changed there. A bake that is under way
    /// starts afresh, with the region added to it.
    pub fn rebake(&mut self, scene: &mut Scene, region: Aabb) -> Result<(), Diagnostic> {
        if !region.min.cmple(region.max).all() {
            let message = format!("the region from {} to {} cannot be baked", region.min, region.max);
            return Err(Diagnostic::error("bad-bake", message));
        }
        let region = match self.job.as_ref().map(|job| job.region) {
            Some(None) => return self.bake(scene, &self.options.clone()),
            Some(Some(pending)) => pending.union(&region),
            None => region,
        };
        let unbaked = || Diagnostic::error("bad-bake", "a region cannot be baked before the whole level");
        let grid = self.grid.clone().ok_or_else(unbaked)?;
        self.start(Task::region(Level::of(scene)?, grid, region, self.options.threads), Some(region))
    }

    /// Stops the bake that is under way, if there is one, and keeps the present probes.
    pub fn cancel(&mut self) {
        self.job = None;
    }

    /// The share of the bake that is done, from 0 to 1, or `None` if none is under way.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(|job| job.progress.share().min(1.0))
    }

    /// The probes that light the scene. A finished bake arrives with the next frame.
    pub fn grid(&self) -> Option<&ProbeGrid> {
        self.grid.as_deref()
    }

    /// Lights the scene from these probes, or from none, and stops any bake that is under way.
    pub fn set_grid(&mut self, grid: Option<ProbeGrid>) {
        self.strength = f32::from(grid.is_some());
        (self.grid, self.job, self.uploaded, self.tried) = (grid.map(Arc::new), None, false, false);
    }

    fn start(&mut self, task: Task, region: Option<Aabb>) -> Result<(), Diagnostic> {
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        let thread = std::thread::Builder::new().spawn(move || task.run(&shared)).map_err(failed)?;
        (self.job, self.tried) = (Some(Job { progress, thread: Some(thread), region }), true);
        Ok(())
    }

    fn collect(&mut self) -> Result<(), Diagnostic> {
        if let Some(thread) = self.job.as_mut().and_then(|job| job.thread.take_if(|thread| thread.is_finished())) {
            self.job = None;
            let grid = thread.join().map_err(|_| failed("its thread panicked"))??;
            (self.grid, self.uploaded) = (Some(Arc::new(grid)), false);
        }
        Ok(())
    }
}

impl Feature for Probes {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "probes");
        let about = "Baked bounce light: auto uses the host's bake, and on bakes a scene that has none.";
        self.setting = registry.setting(Setting::words("probes", &["auto", "on", "off"], about));
        self.flag = registry.flag("PROBES");
        (self.uniform, self.texture) = (registry.shared("probe_grid"), registry.shared("probe_rows"));
        // After the sky's hook, whose light it shades.
        registry.hook(Hook::Ambient, 10, "PROBES && !NO_PROBES", "stagelight::probes::probe_light");
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let wanted = frame.settings.text(self.setting) == "on" && self.grid.is_none();
        if wanted && !self.tried && frame.scene.object_count() > 0 {
            self.tried = true;
            // A scene in which everything moves has nothing to bounce light, which is no fault.
            let refused = self.bake(&mut frame.scene, &Bake::default()).err();
            refused.filter(|problem| problem.id != "nothing-to-bake").into_iter().for_each(|it| frame.report(it));
        }
        self.collect().unwrap_or_else(|problem| frame.report(problem));

        // The flag goes on as a bake starts, so that no shader is compiled when it ends.
        let on = frame.settings.is_on(self.setting) && (self.grid.is_some() || self.job.is_some());
        frame.set_flag(self.flag, on);
        if !std::mem::replace(&mut self.uploaded, true) {
            let texture = self.grid.as_ref().and_then(|grid| upload(&frame.gpu, &grid.probes));
            frame.share(self.texture, texture);
        }
        if let Some(grid) = self.grid.as_ref().filter(|_| on) {
            // At least a little in each frame, or a paused scene would never get its light.
            let step = if frame.is_settling() { 1.0 } else { frame.delta_time().max(0.004) / FADE_SECONDS };
            self.strength = (self.strength + step).min(1.0);
            let lattice = grid.lattice;
            let tint = self.tint.max(Vec3::ZERO).min(Vec3::splat(1e6));
            let rows = [
                lattice.origin.extend(lattice.spacing.recip()),
                lattice.counts.as_vec3().extend(self.strength),
                tint.extend(0.0),
            ];
            frame.write_uniform(self.uniform, &rows);
        } else if on {
            frame.write_uniform(self.uniform, &[Vec4::ZERO; 3]);
        }
    }

    fn forget_gpu(&mut self) {
        self.uploaded = false;
    }

    fn progress(&self) -> Option<f32> {
        Probes::progress(self)
    }
}

/// A texture on every tier, since software rasterisers read one far faster than a storage buffer.
fn upload(gpu: &Gpu, probes: &[PackedProbe]) -> Option<Resource> {
    let mut table = Table::in_texture("probes");
    table.upload(gpu, probes);
    table.resource()
}
