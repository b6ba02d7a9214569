//! A cheaper form of any opaque surface, for finely divided meshes on a small GPU.

use stagelight_core::{Feature, Registry};

/// The material flag that allows the lite form. Its meshes' triangles should be no more than a few metres across.
pub const LITE: &str = "LITE";

/// After `<SetFlag name="LITE_SHADING"/>`, materials with the flag [`LITE`] get their ambient light, their fog and
/// their places in the shadow maps from their vertices.
#[derive(Default)]
#[non_exhaustive]
pub struct LiteShading;

impl Feature for LiteShading {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "lite", "lite_contexts");
        // A flat wall would be simplified to a few large triangles, however near it is.
        registry.imply(LITE, "UNSIMPLIFIED");
        registry.surface_contexts("shaders/stagelight/lite_contexts.wesl");
    }
}
