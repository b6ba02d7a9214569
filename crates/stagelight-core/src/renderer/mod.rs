//! What a host holds: the scene, its features and pipelines, and the calls that load and draw.

mod background;
mod canvas;
mod capturing;
mod check;
mod dynamic_resolution;
mod faults;
mod frames;
mod history;
mod loading;
mod rehearsal;
mod reload;
mod request;
mod settings;
mod settling;
mod warm_up;

use std::any::{Any, TypeId};
use std::path::PathBuf;

use stagelight_assets::pipeline::PipelineData;
use stagelight_assets::{Content, Diagnostic, Diagnostics};
use stagelight_graph::Pool;
use stagelight_scene::Scene;

pub use canvas::Canvas;
pub(crate) use check::USUAL_MESH;
use frames::ViewState;
pub use request::{Target, View};
use settings::CoreSettings;
pub use warm_up::WarmUp;

use crate::feature::Registered;
use crate::frame_readers::FrameReaders;
use crate::lower::World;
use crate::motion::PreviousPoses;
use crate::sync::Mirror;
use crate::{Error, Feature, Frame, Gpu, Registry, Settings};

const SHADERS: &[(&str, &str)] = {
    macro_rules! files {
        ($($path:literal),*) => { &[$((concat!("shaders/", $path), include_str!(concat!("../../shaders/", $path)))),*] };
    }
    files![
        "pbr.wesl",
        "stagelight/anisotropy.wesl",
        "stagelight/brdf.wesl",
        "stagelight/clearcoat.wesl",
        "stagelight/color.wesl",
        "stagelight/contexts.wesl",
        "stagelight/copy.wesl",
        "stagelight/deform.wesl",
        "stagelight/frame.wesl",
        "stagelight/frame_contexts.wesl",
        "stagelight/frame_passes.wesl",
        "stagelight/camera.wesl",
        "stagelight/iridescence.wesl",
        "stagelight/maps.wesl",
        "stagelight/material_table.wesl",
        "stagelight/mesh.wesl",
        "stagelight/microfacet.wesl",
        "stagelight/object.wesl",
        "stagelight/pbr.wesl",
        "stagelight/pbr_layers.wesl",
        "stagelight/quad.wesl",
        "stagelight/shading.wesl",
        "stagelight/shares.wesl",
        "stagelight/sheen.wesl",
        "stagelight/tables.wesl",
        "stagelight/transmission.wesl",
        "stagelight/types.wesl",
        "stagelight/view.wesl"
    ]
};

/// A pipeline that a [`Renderer`] has loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PipelineId {
    renderer: u32,
    index: u32,
}

struct Pipeline {
    data: PipelineData,
    /// What it was loaded as; `None` if it was built in code.
    origin: Option<String>,
    /// Every file that its last reading tried.
    sources: Vec<PathBuf>,
    /// Whether that reading failed, so that an earlier one stands.
    stale: bool,
    /// Which stages the host has on.
    switches: Vec<bool>,
}

fn missing<F>() -> Diagnostic {
    Diagnostic::error("missing-feature", format!("this renderer has no {}", std::any::type_name::<F>()))
        .help("add it with Renderer::add_feature")
}

/// Draws a [`Scene`] through pipelines, on one device.
pub struct Renderer {
    /// Tells its handles from another renderer's.
    serial: u32,
    world: World,
    commands: Vec<Registered>,
    pipelines: Vec<Pipeline>,
    default_pipeline: Option<PipelineId>,
    views: Vec<ViewState>,
    pool: Pool,
    mirror: Mirror,
    motion: PreviousPoses,
    readers: FrameReaders,
    settings: CoreSettings,
    snapshot: Option<Canvas>,
    /// The clips that came from files apart from any model, each with the name that was asked for.
    clips: Vec<(stagelight_scene::ClipId, PathBuf, Option<String>)>,
    /// What a model shows while it loads, if not the stock shape.
    placeholder: Option<stagelight_assets::ModelData>,
    faults: faults::Faults,
    displacement: crate::draw::DisplacementCheck,
    /// Changed shaders, clips and features' files that could not be reloaded.
    broken_files: Vec<PathBuf>,
    capture: Option<capturing::Captured>,
    lockstep: bool,
    /// What a view with frozen culling uses, and the number of the last frame that had one.
    frozen_query: Option<(stagelight_scene::render::CullQuery, u64)>,
    warming: Option<warm_up::Warming>,
    rehearsal: Option<rehearsal::Rehearsal>,
}

impl Renderer {
    /// A renderer with no features and no pipelines. The `stagelight` crate makes one with the stock ones.
    pub fn empty(gpu: Gpu) -> Self {
        static SERIALS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        let (pool, mut frame, mut commands) = (Pool::new(gpu.device()), Frame::new(gpu), Vec::new());
        let mut registry = Registry { frame: &mut frame, commands: &mut commands, feature: 0 };
        for (path, text) in SHADERS.iter() {
            registry.file(*path, text.as_bytes());
        }
        registry.surface_contexts("shaders/stagelight/contexts.wesl");
        registry.surface_contexts("shaders/stagelight/frame_contexts.wesl");
        // A vertex stage of a shader's own works in the world, and its other contexts must agree with it on depth.
        registry.imply("FAR_FROM_ORIGIN && !OWN_VERTEX_STAGE", "RELATIVE");
        let can_cache = "FOR_GPU && SKINNED && MESH_JOINTS && !MORPHED && !OWN_VERTEX_STAGE && !TAKES_VERTEX_INDEX";
        registry.imply(can_cache, "CACHED_SKIN");
        registry.command("SetFlag", &["name", "on"]);
        let settings = CoreSettings::register(&mut registry);
        let mirror = Mirror::new(&mut registry);
        let (motion, readers) = (PreviousPoses::new(&mut registry), FrameReaders::new(&mut registry));
        let mut renderer = Self {
            serial: SERIALS.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
            world: World {
                frame,
                features: vec![Box::new(())],
                feature_types: vec![TypeId::of::<()>()],
                passes: Vec::new(),
                blend_order: Default::default(),
                meter: None,
            },
            commands,
            pipelines: Vec::new(),
            default_pipeline: None,
            views: Vec::new(),
            pool,
            mirror,
            motion,
            readers,
            settings,
            snapshot: None,
            clips: Vec::new(),
            placeholder: None,
            displacement: Default::default(),
            faults: Default::default(),
            broken_files: Vec::new(),
            capture: None,
            frozen_query: None,
            warming: None,
            rehearsal: None,
            lockstep: false,
        };
        renderer.note_tier();
        renderer.world.frame.settling = true;
        renderer
    }

    /// Adds an effect, or replaces the one of the same type.
    pub fn add_feature<F: Feature>(&mut self, mut feature: F) {
        let World { frame, features, feature_types, .. } = &mut self.world;
        let index = feature_types.iter().position(|known| *known == TypeId::of::<F>()).unwrap_or(features.len());
        self.commands.retain(|command| command.feature != index);
        feature.register(&mut Registry { frame, commands: &mut self.commands, feature: index });
        if index == features.len() {
            features.push(Box::new(feature));
            feature_types.push(TypeId::of::<F>());
        } else {
            features[index] = Box::new(feature);
        }
        self.forget_shaders();
    }

    /// The effect of this type. If it was never added, the error has the id `missing-feature`.
    pub fn feature<F: Feature>(&self) -> Result<&F, Diagnostic> {
        self.world.features.iter().find_map(|feature| (&**feature as &dyn Any).downcast_ref()).ok_or_else(missing::<F>)
    }

    /// The effect of this type, to change.
    pub fn feature_mut<F: Feature>(&mut self) -> Result<&mut F, Diagnostic> {
        self.feature_and_scene().map(|(feature, _)| feature)
    }

    /// The effect of this type with the scene, for its calls that need both.
    pub fn feature_and_scene<F: Feature>(&mut self) -> Result<(&mut F, &mut Scene), Diagnostic> {
        let feature =
            self.world.features.iter_mut().find_map(|feature| (&mut **feature as &mut dyn Any).downcast_mut());
        Ok((feature.ok_or_else(missing::<F>)?, &mut self.world.frame.scene))
    }

    /// The scene.
    pub fn scene(&self) -> &Scene {
        &self.world.frame.scene
    }

    /// The scene, to change.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.world.frame.scene
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.world.frame.gpu
    }

    /// Moves to another device, as after a loss. Every handle stays valid, and the next frame uploads the scene again.
    /// A [`Canvas`] belongs to its device, and must be made again.
    pub fn replace_gpu(&mut self, gpu: Gpu) {
        (self.pool, self.snapshot) = (Pool::new(gpu.device()), None);
        self.views.clear();
        (self.warming, self.rehearsal, self.faults) = Default::default();
        self.mirror.forget_gpu();
        self.motion.forget_gpu();
        self.world.frame.replace_gpu(gpu);
        for feature in &mut self.world.features {
            feature.forget_gpu();
        }
        self.gpu().table_texture().forget_if_unused();
        self.note_tier();
    }

    /// Every setting and its value.
    pub fn settings(&self) -> &Settings {
        &self.world.frame.settings
    }

    /// Changes a setting.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        if key.trim().eq_ignore_ascii_case("tier") {
            let problem = Diagnostic::error("bad-setting", "the tier belongs to the device");
            return Err(problem.help("open a Gpu of that tier, and pass it to Renderer::replace_gpu").into());
        }
        Ok(self.world.frame.settings.set(key, value)?)
    }

    /// Where files are found.
    pub fn content(&self) -> &Content {
        self.world.frame.content()
    }

    /// Changes where files are found: adds a root, sets limits, or swaps the source of bytes.
    pub fn edit_content(&mut self, edit: impl FnOnce(&mut Content)) {
        edit(&mut self.world.frame.shaders.sources.content);
        self.forget_shaders();
    }

    /// The warnings and errors that loads and frames have found since the last call. An error here, such as a
    /// material's broken shader, cost a frame some of its draws but did not stop it.
    pub fn take_diagnostics(&mut self) -> Diagnostics {
        std::mem::take(&mut self.world.frame.diagnostics)
    }

    /// What a pipeline says.
    pub fn pipeline(&self, id: PipelineId) -> Result<&PipelineData, Error> {
        Ok(&self.pipelines[self.pipeline_index(id)?].data)
    }

    /// Makes views that name no pipeline use this one. Until then they use their camera's, or `forward`.
    pub fn set_default_pipeline(&mut self, id: PipelineId) -> Result<(), Error> {
        self.pipeline_index(id)?;
        self.default_pipeline = Some(id);
        Ok(())
    }

    /// Switches every stage with this id on or off.
    pub fn set_stage(&mut self, pipeline: PipelineId, stage: &str, on: bool) -> Result<(), Error> {
        let index = self.pipeline_index(pipeline)?;
        let Pipeline { data, switches, .. } = &mut self.pipelines[index];
        let named = data.stages.iter().zip(switches).filter(|(known, _)| known.id == stage);
        if named.map(|(_, switch)| *switch = on).count() == 0 {
            let problem = Diagnostic::error("unknown-stage", format!("{} has no stage \"{stage}\"", data.name));
            return Err(problem.suggest(stage, data.stages.iter().map(|stage| stage.id.as_str())).into());
        }
        Ok(())
    }

    /// Each stage's id, and whether it is switched on.
    pub fn stages(&self, pipeline: PipelineId) -> Result<impl Iterator<Item = (&str, bool)>, Error> {
        let Pipeline { data, switches, .. } = &self.pipelines[self.pipeline_index(pipeline)?];
        Ok(data.stages.iter().map(|stage| stage.id.as_str()).zip(switches.iter().copied()))
    }

    fn pipeline_index(&self, id: PipelineId) -> Result<usize, Diagnostic> {
        let foreign = || Diagnostic::error("foreign-handle", "this pipeline belongs to another renderer");
        (id.renderer == self.serial).then_some(id.index as usize).ok_or_else(foreign)
    }

    fn forget_shaders(&mut self) {
        self.world.frame.shaders.forget();
        self.forget_lowerings();
    }

    fn forget_lowerings(&mut self) {
        self.warming = None;
        self.readers.look_again();
        self.world.frame.scene.mark_shadows_changed();
        self.world.frame.revisions.programs += 1;
        self.world.frame.pipelines.untidy = true;
        for view in &mut self.views {
            view.lowered.clear();
        }
    }
}
