//! Light worked out at the vertices, for finely divided meshes on a small GPU.
//!
//! A context with the flag `VERTEX_LIT` takes its ambient light from there, and one that also has `VERTEX_LIT_DIRECT`
//! all of its light. Other features may add varyings under the first, for what changes slowly across a triangle.

use stagelight_core::{Feature, Hook, OpenType, Registry};

/// The material flag that allows the lite form. Its meshes' triangles should be no more than a few metres across.
pub const LITE: &str = "LITE";

/// After `<SetFlag name="LITE_SHADING"/>`, materials with the flag [`LITE`] get their ambient light, their fog and
/// their places in the shadow maps from their vertices.
#[derive(Default)]
#[non_exhaustive]
pub struct LiteShading;

impl Feature for LiteShading {
    fn register(&mut self, registry: &mut Registry<'_>) {
        register_varyings(registry);
        shaders!(registry, "vertex_lit", "vertex_lit_contexts");
        registry.hook(
            Hook::Varyings,
            100,
            "VERTEX_LIT && !VERTEX_LIT_DIRECT",
            "stagelight::vertex_lit::gather_ambient",
        );
        // A flat wall would be simplified to a few large triangles, however near it is.
        registry.imply(LITE, "UNSIMPLIFIED");
        registry.surface_contexts("shaders/stagelight/vertex_lit_contexts.wesl");
    }
}

/// The radiance that the surface's colour is to multiply, and that which it is not.
pub(crate) fn register_varyings(registry: &mut Registry<'_>) {
    registry.extend(OpenType::Varyings, "VERTEX_LIT", "vertex_diffuse: vec3f");
    registry.extend(OpenType::Varyings, "VERTEX_LIT", "vertex_specular: vec3f");
}
