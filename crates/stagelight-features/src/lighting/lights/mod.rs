//! Direct light: the sun, and any number of other lights, clustered, culled and shadowed.

mod clusters;
mod passes;
mod selection;
mod shadows;
mod sources;
mod volumes;
mod work;

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{Command, CommandKind};
use stagelight_core::{CounterId, Feature, Flag, Frame, Geometry, Hook, LitSurfaces, Lowering, Registry, SettingId};
use stagelight_scene::LightId;

use self::clusters::Clusters;
use self::passes::{Abilities, LightDepth};
use self::selection::Selection;
use self::shadows::Shadows;
use self::sources::Sources;
use self::work::Work;
use crate::common::attributes::{class, flag, text};
use crate::common::sun::Sun;
use crate::visibility::occlusion::light_culling_setting;

/// Each tile has a bit for each light, so memory bounds how many one view can shade.
const MOST_LIGHTS: usize = 8192;

/// Lights every surface with the scene's lights. `<PrepareLights>` culls them and gives them shadows.
#[derive(Default)]
pub struct Lights {
    culling: SettingId,
    /// `SUN`, `LOCAL_LIGHTS` and `AIMED_LIGHTS`.
    flags: [Flag; 3],
    /// The lights in all, in the frustum and shaded.
    counters: [CounterId; 3],
    faces_drawn: CounterId,
    sources: Sources,
    shadows: Shadows,
    work: Work,
    clusters: Clusters,
    // The rest is of the view being drawn.
    sun: Option<LightId>,
    /// Whether the scene has any light but the sun.
    has_local: bool,
    /// Whether a pass has chosen its lights.
    prepared: bool,
    selection: Selection,
}

impl Lights {
    /// Settles which lights reach the GPU, and which of their faces it may have to draw.
    fn choose(&mut self, frame: &mut Frame, abilities: Abilities, solids: Option<&mut Geometry>) {
        self.prepared = true;
        self.selection.find(frame, &self.sources, self.sun);
        let culls = frame.settings.is_on(self.culling) && frame.lit_surfaces() != LitSurfaces::Anywhere;
        if let Some(occluder) = frame.occluder.as_deref().filter(|_| culls && self.selection.count > 0) {
            self.selection.hide(frame, occluder);
        }
        if self.selection.count > MOST_LIGHTS {
            let message = format!("more than {MOST_LIGHTS} lights are in view, so the last ones added are left out");
            frame.report(Diagnostic::warning("too-many-lights", message));
            let excess = self.selection.seen.iter_mut().filter(|seen| !seen.hidden).skip(MOST_LIGHTS);
            excess.for_each(|seen| seen.hidden = true);
            self.selection.count = MOST_LIGHTS;
        }
        let gated = culls && abilities.culls && self.selection.count > 0;
        if let Some(solids) = solids.filter(|_| gated && frame.lit_surfaces() == LitSurfaces::Objects) {
            solids.begin(frame);
            self.selection.close(frame, solids);
        }
        if abilities.casts {
            self.shadows.plan(frame, &mut self.selection);
        }
        self.work.begin(&self.selection, gated);
        if self.has_local {
            self.clusters.arrange(frame, &self.selection, abilities.tiled.map(|size| size.resolve(frame.size())));
        }
    }

    fn count(&mut self, frame: &mut Frame) {
        let (sun, kept) = (u64::from(self.sun.is_some()), self.selection.count as u64);
        let (shaded, faces) = match (self.work.gated, frame.gpu.capabilities().draws) {
            (false, _) => (Some(kept), Some(self.work.jobs.len() as u64)),
            (true, true) => (self.work.shaded(frame.camera_id()).or(Some(kept)), Some(0)),
            (true, false) => (None, self.work.jobs.is_empty().then_some(0)),
        };
        let [total, in_frustum] = [self.sources.census.shown as u64, self.selection.seen.len() as u64 + sun];
        let counts = [Some(total), Some(in_frustum), shaded.map(|shaded| shaded + sun)];
        self.counters.into_iter().zip(counts).for_each(|(counter, count)| frame.count(counter, count));
        frame.count(self.faces_drawn, faces);
    }
}

impl Feature for Lights {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(
            registry,
            "lights",
            "light_grid",
            "light_beams",
            "light_culling",
            "light_umbras",
            "light_volumes",
            "sun"
        );
        Sun::register(registry);
        self.culling = registry.setting(light_culling_setting());
        self.flags = ["SUN", "LOCAL_LIGHTS", "AIMED_LIGHTS"].map(|name| registry.flag(name));
        self.counters = ["lights.total", "lights.in_frustum", "lights.shaded"].map(|name| registry.counter(name));
        self.faces_drawn = registry.counter("shadow_views_drawn");
        self.work.ids = ["light_work", "face_versions"].map(|name| registry.shared(name));
        self.clusters.register(registry);
        self.shadows.register(registry);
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
            in_use.then(|| volumes::lower(lowering));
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
        in_use.then(|| passes::lower(lowering, depth));
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.sources.update(frame);
        self.shadows.note_changes(frame);
        let drawn = self.work.collect(frame, &mut self.shadows);
        frame.count(self.faces_drawn, Some(drawn));
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        let sun = Sun::of(frame);
        (self.sun, self.prepared) = (sun.and_then(|sun| sun.light), false);
        let (census, suns) = (self.sources.census, usize::from(self.sun.is_some()));
        self.has_local = census.all > suns;
        let flags = [sun.is_some(), self.has_local, census.aimed > suns];
        self.flags.into_iter().zip(flags).for_each(|(flag, on)| frame.set_flag(flag, on));
    }

    fn end_planning(&mut self, frame: &mut Frame) {
        let has_passes = self.prepared;
        if !has_passes {
            self.choose(frame, Abilities::default(), None);
        }
        if self.has_local {
            let grid = &mut self.clusters.grid;
            (grid.culls, grid.jobs) = (self.work.gated.into(), self.work.jobs.len() as u32);
            self.clusters.upload(frame);
        }
        if has_passes {
            self.work.upload(frame, self.shadows.slot_count());
        }
        self.count(frame);
    }

    fn end_view(&mut self, _: &mut Frame) {
        if !self.work.gated {
            self.work.jobs.iter().for_each(|job| self.shadows.confirm(job.slot, job.version));
        }
    }

    fn forget_gpu(&mut self) {
        let ids = self.work.ids;
        self.work = Work::default();
        self.work.ids = ids;
        self.clusters.forget_gpu();
        self.shadows.forget_gpu();
    }
}

/// The scale and shift that turn a point's product with `depth`, a plane that faces as the camera does, into the metres
/// by which the camera's simplified meshes may stray there.
pub(crate) fn mesh_error_along(frame: &Frame, depth: glam::Vec4) -> glam::Vec2 {
    let (error, normal) = (frame.mesh_error(), depth.truncate());
    let scale = error.truncate().dot(normal) / normal.length_squared().max(f32::MIN_POSITIVE);
    glam::Vec2::new(scale, error.w - scale * depth.w)
}
