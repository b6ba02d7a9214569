//! Bounced light from irradiance probes, and reflections from reflection probes. Both are traced on the CPU, in the
//! background.
//!
//! Live probes place themselves and follow the scene. [`bake`] makes a volume of the host's own. Every lit surface takes
//! its ambient light from the probes, whether it moves or not.

mod baker;
mod copier;
mod digest;
mod emitters;
mod field;
mod file;
mod gather;
mod grid;
mod lamps;
mod level;
mod live;
mod material;
mod mesh;
mod options;
mod placement;
mod probe;
mod table;
mod tracer;
mod volume;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use stagelight_assets::{Diagnostic, Place};
use stagelight_core::{CounterId, Feature, Flag, Frame, Hook, Registry, Renderer, Setting, SettingId};
use stagelight_scene::{Aabb, Scene};

use crate::common::anchor::anchor;
use crate::common::gloss::LeastRoughness;
use crate::common::sun::Sun;
use baker::{Job, Plan};
use copier::Copier;
pub use grid::{ProbeGrid, ProbeLight};
use live::{Live, Outputs, ReflectionAtlas, Wanted};
pub use options::{Bake, Unbaked};
use table::{Listed, ProbeTable};

/// Seconds over which new probes fade in.
const FADE_SECONDS: f32 = 0.6;
/// Rougher surfaces take nothing from reflection probes. The shader has it too.
const ROUGHEST: f32 = 0.8;
/// A view draws the newest of the host's volumes that it may see, up to so many.
const MOST_DRAWN_VOLUMES: usize = 8;

/// Starts baking the renderer's scene, and returns at once. Frames go on, and the light fades in when it is ready.
pub fn bake(renderer: &mut Renderer, bake: &Bake) -> Result<(), Diagnostic> {
    let (probes, scene) = renderer.feature_and_scene::<Probes>()?;
    probes.bake(scene, bake)
}

/// Adds the volume in a file that [`ProbeGrid::save`] wrote, as [`Probes::add_grid`] does. If the level has changed since, it fails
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
    probes.add_grid(grid);
    Ok(())
}

/// Lights surfaces from probes: live ones, and the host's [`ProbeGrid`]s.
pub struct Probes {
    /// Multiplies the probes' light, but not the sky's: for a power cut, or a change of mood. It starts at 1.
    pub tint: Vec3,
    /// The host's volumes, oldest first.
    grids: Vec<Arc<ProbeGrid>>,
    /// The first is under way.
    jobs: VecDeque<Job>,
    /// Of the last bake.
    threads: usize,
    /// Whether the setting `probes=on` has had its bake.
    tried: bool,
    /// From 0 to 1, as the first bake fades in.
    strength: f32,
    live: Option<Live>,
    wanted: Wanted,
    roughness: LeastRoughness,
    table: ProbeTable,
    atlas: ReflectionAtlas,
    controls: Controls,
}

#[derive(Default)]
struct Controls {
    mode: SettingId,
    budget: SettingId,
    reflections: SettingId,
    has_probes: Flag,
    has_several: Flag,
    has_maps: Flag,
    traced: CounterId,
    bytes: CounterId,
}

impl Default for Probes {
    fn default() -> Self {
        let (grids, jobs, threads, tried, strength, live, wanted, roughness, table, atlas, controls) =
            Default::default();
        Self { tint: Vec3::ONE, grids, jobs, threads, tried, strength, live, wanted, roughness, table, atlas, controls }
    }
}

/// Whether a new volume takes an older one's place: it holds the older one's middle.
fn replaces(new: &Aabb, old: &Aabb) -> bool {
    new.contains(old.center()) && new.radius() > 0.5 * old.radius()
}

impl Probes {
    /// Copies what is static in the scene and starts baking it. The present probes stay until it is done. It then
    /// [joins them](Self::add_grid) or, if it was given no bounds, replaces them all.
    pub fn bake(&mut self, scene: &mut Scene, bake: &Bake) -> Result<(), Diagnostic> {
        let plan = Plan::whole(Copier::level(scene)?, bake)?;
        self.jobs.retain(|job| bake.bounds.is_some() && !replaces(&plan.bounds(), &job.bounds));
        self.jobs.push_back(Job::new(plan));
        (self.threads, self.tried) = (bake.threads, true);
        self.start_next();
        Ok(())
    }

    /// Bakes again just the probes that light a region, after the level has changed there. Bakes that are under way
    /// start afresh, with the region added to them.
    pub fn rebake(&mut self, scene: &mut Scene, region: Aabb) -> Result<(), Diagnostic> {
        if !region.min.cmple(region.max).all() {
            let message = format!("the region from {} to {} cannot be baked", region.min, region.max);
            return Err(Diagnostic::error("bad-bake", message));
        }
        if self.grids.is_empty() && self.jobs.is_empty() {
            return Err(Diagnostic::error("bad-bake", "a region cannot be baked before the whole level"));
        }
        let region = self.jobs.iter().filter_map(|job| job.region).fold(region, |all, other| all.union(&other));
        let mut jobs = VecDeque::new();
        for grid in self.grids.iter().filter(|grid| grid.bounds().expanded(grid.spacing()).intersects(&region)) {
            if !self.jobs.iter().any(|job| job.region.is_none() && replaces(&job.bounds, &grid.bounds())) {
                jobs.push_back(Job::new(Plan::region(Copier::level(scene)?, grid.clone(), region, self.threads)));
            }
        }
        for job in self.jobs.iter().filter(|job| job.region.is_none()) {
            jobs.push_back(Job::new(Plan::whole(Copier::level(scene)?, &job.options)?));
        }
        self.jobs = jobs;
        self.start_next();
        Ok(())
    }

    /// Stops every bake, and keeps the present probes.
    pub fn cancel(&mut self) {
        self.jobs.clear();
    }

    /// The share of the bakes that is done, from 0 to 1, or `None` if none is under way.
    pub fn progress(&self) -> Option<f32> {
        self.jobs.front().map(|job| job.share() / self.jobs.len() as f32)
    }

    /// The newest of the host's volumes. A finished bake arrives with the next frame.
    pub fn grid(&self) -> Option<&ProbeGrid> {
        self.grids().next_back()
    }

    /// The host's volumes, oldest first.
    pub fn grids(&self) -> impl DoubleEndedIterator<Item = &ProbeGrid> {
        self.grids.iter().map(|grid| &**grid)
    }

    /// Makes this the host's only volume, or leaves none, and stops every bake.
    pub fn set_grid(&mut self, grid: Option<ProbeGrid>) {
        self.strength = f32::from(grid.is_some());
        (self.grids, self.tried) = (grid.into_iter().map(Arc::new).collect(), false);
        self.cancel();
    }

    /// Adds a volume. It replaces each whose middle it holds, unless that is more than twice as large. Where volumes
    /// overlap, the newest counts.
    pub fn add_grid(&mut self, grid: ProbeGrid) {
        self.jobs.retain(|job| !replaces(&grid.bounds(), &job.bounds));
        self.grids.retain(|old| !replaces(&grid.bounds(), &old.bounds()));
        self.grids.push(Arc::new(grid));
        self.strength = 1.0;
    }

    /// Removes the volumes whose middles lie in a box, as when a part of the level is unloaded.
    pub fn remove_grids(&mut self, within: Aabb) {
        self.jobs.retain(|job| !within.contains(job.bounds.center()));
        self.grids.retain(|grid| !within.contains(grid.bounds().center()));
    }

    fn start_next(&mut self) {
        if let Some(job) = self.jobs.front_mut() {
            job.start();
        }
    }

    fn collect(&mut self) -> Result<(), Diagnostic> {
        if let Some(grid) = self.jobs.front_mut().and_then(Job::take)
            && let Some(job) = self.jobs.pop_front()
        {
            let (is_whole, is_region) = (job.options.bounds.is_none(), job.region.is_some());
            let grid = Arc::new(grid?);
            match self.grids.iter_mut().find(|old| is_region && old.lattice == grid.lattice) {
                Some(old) => *old = grid,
                None => {
                    self.grids.retain(|old| !is_whole && !replaces(&grid.bounds(), &old.bounds()));
                    self.grids.push(grid);
                }
            }
        }
        self.start_next();
        Ok(())
    }
}

impl Feature for Probes {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "probes", "reflection_probes");
        Sun::register(registry);
        let about =
            "Bounce light: live follows the scene, auto uses the host's bakes, and on bakes a scene that has none.";
        let mode = Setting::words("probes", &["auto", "on", "live", "off"], about).presets(["auto", "auto", "live"]);
        let budget = Setting::number("probe_budget", "512", 16.0..=65536.0, "Live probes that are traced in a frame.");
        let about = "Whether glossy surfaces reflect their surroundings, from probes that place themselves.";
        let reflections = Setting::words("reflection_probes", &["on", "off"], about).presets(["off", "on", "on"]);
        self.controls = Controls {
            mode: registry.setting(mode),
            budget: registry.setting(budget),
            reflections: registry.setting(reflections),
            has_probes: registry.flag("PROBES"),
            has_several: registry.flag("SEVERAL_PROBE_VOLUMES"),
            has_maps: registry.flag("HAS_REFLECTION_MAPS"),
            traced: registry.counter("probes.traced"),
            bytes: registry.counter("probes.bytes"),
        };
        self.table.register(registry);
        self.atlas.register(registry);
        // After the sky's hook, whose light it shades.
        registry.hook(Hook::Ambient, 10, "PROBES && !NO_PROBES", "stagelight::probes::probe_light");
        let when = "HAS_REFLECTION_MAPS && !VERTEX_LIT";
        registry.hook(Hook::Ambient, 12, when, "stagelight::reflection_probes::probe_reflection");
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let controls = &self.controls;
        let (mode, is_linear) = (frame.settings.text(controls.mode), !frame.scene.gamma_space());
        let (bakes, is_on) = (mode == "on", mode != "off");
        self.wanted = Wanted {
            bounces_light: mode == "live" && is_linear,
            reflects: self.roughness.update(frame) < ROUGHEST
                && frame.settings.is_on(controls.reflections)
                && is_linear,
            budget: frame.settings.number(controls.budget).unwrap_or_default() as usize,
        };
        if bakes && self.grids.is_empty() && !self.tried && frame.scene.object_count() > 0 {
            self.tried = true;
            // A scene in which everything moves has nothing to bounce light, which is no fault.
            if let Err(problem) = self.bake(&mut frame.scene, &Bake::default())
                && problem.id != "nothing-to-bake"
            {
                frame.report(problem);
            }
        }
        self.collect().unwrap_or_else(|problem| frame.report(problem));
        self.table.set_grids(&self.grids);

        // The flags go on as a bake starts, so that no shader is compiled when it ends.
        let Wanted { bounces_light, reflects, .. } = self.wanted;
        let volumes = self.grids.len()
            + self.jobs.iter().filter(|job| job.region.is_none() && job.options.bounds.is_some()).count();
        frame.set_flag(self.controls.has_probes, bounces_light || (is_on && volumes + self.jobs.len() > 0));
        frame.set_flag(self.controls.has_several, bounces_light || volumes > 1);
        frame.set_flag(self.controls.has_maps, reflects);
        if bounces_light || reflects {
            crate::shadows::casters::begin_frame(frame);
            let outputs = &mut Outputs { table: &mut self.table, atlas: &mut self.atlas };
            self.live.get_or_insert_default().begin_frame(frame, self.wanted, &self.grids, outputs);
        } else if self.live.take().is_some() {
            self.table.retain_live(|_| false);
            self.atlas.clear(frame);
        }
        // At least a little in each frame, or a paused scene would never get its light.
        let step = if frame.is_settling() { 1.0 } else { frame.delta_time().max(0.004) / FADE_SECONDS };
        self.strength = if self.grids.is_empty() { 0.0 } else { (self.strength + step).min(1.0) };
        if let Some(live) = &mut self.live {
            live.fade_in(step);
            self.atlas.fade_in(step);
            frame.count(self.controls.traced, Some(std::mem::take(&mut live.traced)));
            frame.count(self.controls.bytes, Some((live.bytes + self.table.bytes() + self.atlas.bytes()) as u64));
        }
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        if self.live.is_none() && self.grids.is_empty() && self.jobs.is_empty() {
            return;
        }
        let (anchor, eye) = (anchor(frame), frame.camera.precise_eye());
        if let Some(live) = &mut self.live {
            live.begin_view(
                frame,
                self.wanted,
                &self.grids,
                &mut Outputs { table: &mut self.table, atlas: &mut self.atlas },
            );
            if frame.converges() {
                live.fade_in(1.0);
                self.atlas.fade_in(1.0);
            }
            self.atlas.describe(frame, live.origin - anchor);
        }
        let (live, frustum, is_crowded) =
            (self.live.as_ref(), frame.query().planes, self.grids.len() > MOST_DRAWN_VOLUMES);
        let seen = self.grids.iter().rev().filter(|grid| !is_crowded || frustum.intersects_aabb(&grid.bounds()));
        let own = seen.take(MOST_DRAWN_VOLUMES).flat_map(|grid| {
            let twin = live.and_then(|live| live.twin(grid));
            let is_hidden = twin.as_ref().is_some_and(|twin| twin.strength == 1.0);
            twin.into_iter()
                .chain((!is_hidden).then(|| Listed::whole(ProbeTable::grid_key(grid), &grid.lattice, self.strength)))
        });
        let volumes = own.chain(live.into_iter().flat_map(|live| live.cascades(eye)));
        self.table.describe(frame, volumes, anchor, self.tint.max(Vec3::ZERO).min(Vec3::splat(1e6)));
    }

    fn forget_gpu(&mut self) {
        self.table.forget_gpu();
        self.table.retain_live(|_| false);
        self.atlas.forget_gpu();
        self.live = None;
    }

    fn progress(&self) -> Option<f32> {
        Probes::progress(self)
    }
}
