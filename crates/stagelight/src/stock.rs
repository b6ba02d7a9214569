//! The features and pipelines that a renderer starts with.

use stagelight_core::{Backend, Error, Gpu, Renderer, Tier};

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
    pipeline!("moba.pipeline"),
    pipeline!("deferred.pipeline"),
    pipeline!("hdr.pipeline"),
    pipeline!("mobile.pipeline"),
];

/// A renderer on `gpu`, with every stock feature and pipeline. A feature costs nothing until it is used.
pub fn renderer(gpu: Gpu) -> Renderer {
    let mut renderer = Renderer::empty(gpu);
    renderer
        .edit_content(|content| PIPELINES.iter().for_each(|(path, text)| content.add_built_in(*path, text.as_bytes())));
    // These two come first: they play particles, and a mood draws its sky in place of the environment's.
    renderer.add_feature(features::ambience::Ambience::default());
    renderer.add_feature(features::dissolve::Dissolve::default());
    renderer.add_feature(features::environment::Environment::default());
    renderer.add_feature(features::lights::Lights::default());
    renderer.add_feature(features::sun_shadows::SunShadows::default());
    renderer.add_feature(features::overlay::Indicators::default());
    renderer.add_feature(features::overlay::Overlay::default());
    renderer.add_feature(features::particles::Particles::default());
    renderer.add_feature(features::occlusion::Occlusion::default());
    renderer.add_feature(features::static_shadows::StaticShadows::default());
    renderer.add_feature(features::character_shadows::CharacterShadows::default());
    renderer.add_feature(features::characters::Characters::default());
    renderer.add_feature(features::lod::Lod::default());
    renderer.add_feature(features::reflections::Reflections::default());
    renderer.add_feature(features::detail_maps::DetailMaps::default());
    renderer.add_feature(features::depth_of_field::DepthOfField::default());
    renderer.add_feature(features::post::Post::default());
    renderer.add_feature(features::debug::DebugDraw::default());
    renderer.add_feature(features::fog_of_war::FogOfWar::default());
    renderer.add_feature(features::ground_shadows::GroundShadows::default());
    renderer.add_feature(features::static_geometry::StaticGeometry::default());
    renderer.add_feature(features::skinned_meshes::SkinnedMeshes::default());
    renderer.add_feature(features::inking::Inking::default());
    renderer.add_feature(features::grass::Grass::default());
    renderer.add_feature(features::water::Water::default());
    renderer.add_feature(features::decals::Decals::default());
    renderer.add_feature(features::outlines::SpecialOutlines::default());
    renderer.add_feature(features::picking::Picking::default());
    renderer.add_feature(features::gamma::Gamma::default());
    renderer.add_feature(features::probes::Probes::default());
    renderer.add_feature(features::deferred::Deferred::default());
    renderer.add_feature(features::hdr::Hdr::default());
    renderer.add_feature(features::horde3d::Horde3d::default());
    renderer
}

/// As [`renderer`], on this machine's best device, for drawing with no window.
pub fn headless() -> Result<Renderer, Error> {
    Gpu::open(Backend::Auto, Tier::Auto).map(renderer)
}
