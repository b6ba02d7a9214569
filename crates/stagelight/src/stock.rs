//! The features and pipelines that a renderer starts with.

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Backend, Error, Feature, Gpu, Lowering, Registry, Renderer, SettingId, Tier};

use crate::features;

macro_rules! pipeline {
    ($name:literal) => {
        (concat!("stagelight/", $name, ".xml"), include_str!(concat!("../pipelines/", $name, ".xml")))
    };
}

/// Content paths and texts.
const PIPELINES: &[(&str, &str)] = &[
    // The default.
    pipeline!("forward.pipeline"),
    #[cfg(feature = "moba")]
    pipeline!("moba.pipeline"),
    pipeline!("deferred.pipeline"),
    pipeline!("hdr.pipeline"),
    pipeline!("prepare"),
    pipeline!("lighting"),
    pipeline!("effects"),
    #[cfg(feature = "mobile")]
    pipeline!("mobile.pipeline"),
];

/// Takes the stock pipelines' commands whose effects were not compiled in. Nothing can have been given them to draw.
#[derive(Default)]
struct LeftOut {
    view: SettingId,
}

impl Feature for LeftOut {
    fn register(&mut self, registry: &mut Registry<'_>) {
        self.view = registry.extend_setting("view", &["overdraw", "wireframe", "joints"]).unwrap_or_default();
        if cfg!(not(feature = "debug")) {
            registry.command("DrawDebug", &[]);
        }
        if cfg!(not(feature = "overlay")) {
            registry.command("DrawIndicators", &[]);
            registry.command("DrawOverlays", &["context"]);
        }
        if cfg!(not(feature = "moba")) {
            for name in ["UpdateFogOfWar", "DrawGrass", "DrawWater", "DrawDecals", "DrawOutlines", "PickObjects"] {
                registry.command(name, &[]);
            }
        }
        if cfg!(not(feature = "mobile")) {
            registry.command("StaticShadows", &[]);
            registry.command("Shelter", &[]);
            registry.command("CharacterShadows", &["size", "count"]);
            registry.command("Reflections", &["scale", "class"]);
            registry.command("DepthOfField", &["scale"]);
        }
        if cfg!(not(feature = "world")) {
            registry.command("DrawFaded", &[]);
            registry.command("DrawBillboards", &[]);
        }
        if cfg!(not(feature = "particles")) {
            registry.command("DrawParticles", &[]);
        }
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        match lowering.setting(self.view) {
            view @ ("overdraw" | "wireframe" | "joints") if cfg!(not(feature = "debug")) => {
                Err(Diagnostic::warning("missing-feature", format!("view={view} needs the Cargo feature `debug`")))
            }
            _ => Ok(()),
        }
    }
}

/// A renderer on `gpu`, with every stock effect and pipeline that the crate's Cargo features select. An effect costs
/// nothing until it is used.
pub fn renderer(gpu: Gpu) -> Renderer {
    let mut renderer = Renderer::empty(gpu);
    renderer.edit_content(|content| {
        for (path, text) in PIPELINES {
            content.add_built_in(*path, text.as_bytes());
        }
    });
    #[cfg(feature = "world")]
    {
        renderer.add_feature(features::terrain::Terrain::default());
        // Before all that builds on its light.
        renderer.add_feature(features::daylight::Daylight::default());
        // Before all that looks at what the camera sees.
        renderer.add_feature(features::fading::Fading::default());
        renderer.add_feature(features::decals::SurfaceDecals::default());
        renderer.add_feature(features::billboards::Billboards::default());
    }
    // Whatever plays particles comes before them.
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::ambience::Ambience::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::ambience::Precipitation::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::dissolve::Dissolve::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::dissolve::Embers::default());
    renderer.add_feature(features::environment::Environment::default());
    // Before the sky, which shows its shadow.
    renderer.add_feature(features::environment::StudioFloor::default());
    renderer.add_feature(features::environment::Sky::default());
    renderer.add_feature(features::fog::Fog::default());
    renderer.add_feature(features::lights::Lights::default());
    renderer.add_feature(features::sun_shadows::SunShadows::default());
    #[cfg(feature = "overlay")]
    renderer.add_feature(features::overlay::Indicators::default());
    #[cfg(feature = "overlay")]
    renderer.add_feature(features::overlay::Overlay::default());
    #[cfg(feature = "particles")]
    renderer.add_feature(features::particles::Particles::default());
    renderer.add_feature(features::occlusion::Occlusion::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::ambience::Shelter::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::static_shadows::StaticShadows::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::character_shadows::CharacterShadows::default());
    #[cfg(any(feature = "mobile", feature = "simplify"))]
    renderer.add_feature(features::characters::Characters::default());
    #[cfg(feature = "simplify")]
    renderer.add_feature(features::lod::Lod::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::reflections::Reflections::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::detail_maps::DetailMaps::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::lite::LiteShading::default());
    #[cfg(feature = "mobile")]
    renderer.add_feature(features::depth_of_field::DepthOfField::default());
    #[cfg(feature = "debug")]
    renderer.add_feature(features::debug::DebugDraw::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::fog_of_war::FogOfWar::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::ground_shadows::GroundShadows::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::static_geometry::StaticGeometry::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::skinned_meshes::SkinnedMeshes::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::inking::Inking::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::grass::Grass::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::water::Water::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::decals::Decals::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::outlines::SpecialOutlines::default());
    #[cfg(feature = "moba")]
    renderer.add_feature(features::picking::Picking::default());
    #[cfg(feature = "probes")]
    renderer.add_feature(features::probes::Probes::default());
    renderer.add_feature(features::ambient_occlusion::AmbientOcclusion::default());
    renderer.add_feature(features::screen_reflections::ScreenReflections::default());
    renderer.add_feature(features::transparency::Transparency::default());
    renderer.add_feature(features::deferred::Deferred::default());
    renderer.add_feature(features::hdr::Hdr::default());
    // After the environment and the probes, whose light it meters.
    renderer.add_feature(features::post::Post::default());
    renderer.add_feature(features::post::TemporalAntialiasing::default());
    renderer.add_feature(features::gamma::Gamma::default());
    #[cfg(feature = "horde3d")]
    renderer.add_feature(features::horde3d::Horde3d::default());
    renderer.add_feature(LeftOut::default());
    renderer
}

/// As [`renderer`], on this machine's best device, for drawing with no window.
pub fn headless() -> Result<Renderer, Error> {
    Gpu::open(Backend::Auto, Tier::Auto).map(renderer)
}

/// As [`headless`], without blocking.
pub async fn headless_async() -> Result<Renderer, Error> {
    Gpu::open_async(Backend::Auto, Tier::Auto).await.map(renderer)
}
