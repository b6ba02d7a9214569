//! Direct light: the sun, and any number of other lights, clustered, culled and shadowed.

mod clusters;
mod gpu_culling;
mod passes;
mod selection;
mod volumes;

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{Command, CommandKind};
use stagelight_core::{
    CounterId, Feature, Flag, Frame, Geometry, Hook, HookPoint, LitSurfaces, Lowering, Registry, SettingId,
};
use stagelight_scene::LightId;

use self::clusters::Clusters;
use self::gpu_culling::GpuCulling;
use self::passes::{Capabilities, LightDepth};
use self::selection::VisibleLights;
use crate::common::anchor::anchor;
use crate::common::attributes::{class, flag, text};
use crate::common::local_lights::{LocalLight, LocalLights};
use crate::common::sun::Sun;
use crate::shadows::local::ShadowAtlas;
use crate::visibility::occlusion::light_culling_setting;

/// Each tile has a bit for each light, so memory bounds how many one view can shade.
const MOST_LIGHTS: usize = 8192;

/// Scales what one light other than the sun gives a fragment. `stagelight::light_grid::light_slot(light)` is the index of
/// its handle.
pub const LIGHT_SHARE: HookPoint = HookPoint::new("light_share", "light: u32", "f32");

/// Lights every surface with the scene's lights. `<PrepareLights>` culls them and gives them shadows.
#[derive(Default)]
pub struct Lights {
    culling: SettingId,
    /// `SUN`, `LOCAL_LIGHTS` and `AIMED_LIGHTS`.
    flags: [Flag; 3],
    /// The lights in all, in the frustum and shaded.
    counters: [CounterId; 3],
    sources: LocalLights,
    shadows: ShadowAtlas,
    gpu_culling: GpuCulling,
    /// The faces that this frame counted from earlier frames' readbacks.
    late_faces: u64,
    /// What a captured view counted, from earlier readbacks, as its lights shaded and its faces drawn.
    estimate: [u64; 2],
    clusters: Clusters,
    // The rest is of the view being drawn.
    sun: Option<LightId>,
    /// Whether shaders can shade any light but the sun, and any with a cone or parallel rays.
    has_local: bool,
    has_aimed: bool,
    /// Whether a pass has chosen its lights.
    prepared: bool,
    selection: VisibleLights,
}

impl Lights {
    /// Settles which lights reach the GPU, and which of their faces it may have to draw.
    fn choose(&mut self, frame: &mut Frame, abilities: Capabilities, solids: Option<&mut Geometry>) {
        self.prepared = true;
        let can_shade = |light: &LocalLight| self.has_local && (self.has_aimed || !light.is_aimed());
        self.selection.find(frame, &self.sources, |light| Some(light.id) != self.sun && can_shade(light));
        let culls = frame.settings.is_on(self.culling) && frame.lit_surfaces() != LitSurfaces::Anywhere;
        if let Some(occluder) = frame.occluder.as_deref().filter(|_| culls && self.selection.count > 0) {
            self.selection.hide(frame, occluder);
        }
        if self.selection.count > MOST_LIGHTS {
            let message = format!("more than {MOST_LIGHTS} lights are in view, so the faintest are left out");
            frame.report(Diagnostic::warning("too-many-lights", message));
            self.selection.keep_brightest(frame, MOST_LIGHTS);
        }
        let gated = culls && abilities.culls && self.selection.count > 0;
        if let Some(solids) = solids.filter(|_| gated && frame.lit_surfaces() == LitSurfaces::Objects) {
            solids.begin(frame);
            self.selection.close(frame, solids);
        }
        if abilities.casts {
            self.shadows.plan(frame, &mut self.selection.seen);
        }
        self.gpu_culling.begin(&self.selection, &mut self.shadows.jobs, gated);
        if self.has_local {
            self.clusters.arrange(frame, &self.selection, abilities.tiled.map(|size| size.resolve(frame.size())));
        }
    }

    fn count(&mut self, frame: &mut Frame) {
        let (sun, kept) = (u64::from(self.sun.is_some()), self.selection.count as u64);
        let (shaded, faces) = match (self.shadows.jobs.indirect, frame.gpu.capabilities().draws) {
            (false, _) => (Some(kept), Some(self.shadows.jobs.list.len() as u64)),
            (true, true) => (self.gpu_culling.shaded(frame.camera_id()).or(Some(kept)), Some(0)),
            (true, false) => (None, self.shadows.jobs.list.is_empty().then_some(0)),
        };
        if frame.is_captured() {
            self.estimate = [shaded.unwrap_or(0), self.late_faces];
        }
        let [total, in_frustum] = [self.sources.counts.shown as u64, self.selection.seen.len() as u64 + sun];
        let counts = [Some(total), Some(in_frustum), shaded.map(|shaded| shaded + sun)];
        for (counter, count) in self.counters.into_iter().zip(counts) {
            frame.count(counter, count);
        }
        frame.count(self.shadows.controls.views_drawn, faces);
    }
}

impl Feature for Lights {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(
            registry,
            "lights",
            "light_grid",
            "light_tiles",
            "light_culling",
            "light_umbras",
            "light_volumes",
            "sun"
        );
        self.culling = registry.setting(light_culling_setting());
        self.flags = ["SUN", "LOCAL_LIGHTS", "AIMED_LIGHTS"].map(|name| registry.flag(name));
        self.counters = ["lights.total", "lights.in_frustum", "lights.shaded"].map(|name| registry.counter(name));
        self.gpu_culling.ids = ["light_work", "face_versions"].map(|name| registry.shared(name));
        self.clusters.register(registry);
        crate::common::exposure::register_pre_exposure(registry);
        self.shadows.register(registry);
        registry.hook_point(&LIGHT_SHARE);
        registry.hook(Hook::Direct, 0, "SUN && !WITHOUT_SUN", "stagelight::sun::add_sun");
        registry.hook(Hook::Direct, 0, "LOCAL_LIGHTS", "stagelight::lights::add_lights");
        registry.command("PrepareLights", &["occlusion", "drawDepth", "context", "class"]);
        registry.command("DrawLightVolumes", &[]);
        registry.extend_setting("view", &["lights"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let CommandKind::Custom { name, .. } = &command.kind else { return Ok(()) };
        let in_use = lowering.frame_flag(self.flags[1]);
        if name == "DrawLightVolumes" {
            if in_use {
                volumes::lower(lowering);
            }
            return Ok(());
        }
        let (occlusion, draws) =
            (flag(command, lowering, "occlusion", true), flag(command, lowering, "drawDepth", false));
        let class = class(command);
        let depth = match (occlusion, draws, text(command, "context")) {
            (false, ..) => LightDepth::Unrelated,
            (true, true, _) => LightDepth::Draw(class),
            (true, false, "") => LightDepth::Unknown,
            (true, false, context) => LightDepth::Holds(context.into(), class),
        };
        if in_use {
            passes::lower(lowering, depth);
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.sources.update(frame);
        self.shadows.note_changes(frame);
        self.late_faces = self.gpu_culling.collect(frame, &mut self.shadows);
        frame.count(self.shadows.controls.views_drawn, Some(self.late_faces));
    }

    fn recount(&mut self, frame: &mut Frame) -> Vec<(CounterId, i64)> {
        self.gpu_culling.collect(frame, &mut self.shadows);
        let Some(counts) = self.gpu_culling.take_captured() else { return Vec::new() };
        let counters = [self.counters[2], self.shadows.controls.views_drawn];
        (0..2).map(|at| (counters[at], counts[at] as i64 - self.estimate[at] as i64)).collect()
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        anchor(frame);
        self.shadows.controls.softness.describe(frame);
        let sun = Sun::of(frame);
        (self.sun, self.prepared) = (sun.and_then(|sun| sun.light), false);
        let (counts, suns) = (self.sources.counts, usize::from(self.sun.is_some()));
        let [has_sun, has_local, has_aimed] = self.flags;
        frame.set_flag(has_sun, sun.is_some());
        self.has_local = frame.ask_flag(has_local, counts.all > suns);
        self.has_aimed = frame.ask_flag(has_aimed, counts.aimed > suns);
    }

    fn end_planning(&mut self, frame: &mut Frame) {
        let has_passes = self.prepared;
        if !has_passes {
            self.choose(frame, Capabilities::default(), None);
        }
        if self.has_local {
            let grid = &mut self.clusters.grid;
            (grid.culls, grid.jobs) = (self.shadows.jobs.indirect.into(), self.shadows.jobs.list.len() as u32);
            grid.near = self.shadows.near;
            self.clusters.upload(frame);
        }
        if has_passes {
            self.gpu_culling.upload(frame, &mut self.shadows);
        }
        self.count(frame);
    }

    fn end_view(&mut self, _: &mut Frame) {
        if !self.shadows.jobs.indirect {
            for index in 0..self.shadows.jobs.list.len() {
                let job = self.shadows.jobs.list[index];
                self.shadows.confirm(job.slot, job.version);
            }
        }
    }

    fn forget_gpu(&mut self) {
        let ids = self.gpu_culling.ids;
        self.gpu_culling = GpuCulling::default();
        self.gpu_culling.ids = ids;
        self.clusters.forget_gpu();
        self.shadows.forget_gpu();
    }
}
