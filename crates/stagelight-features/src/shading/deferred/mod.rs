//! A G-buffer for metallic-roughness surfaces, and the shader that lights it.

use stagelight_core::{Feature, Registry};

/// The contexts `GBUFFER` and `FORWARD_ONLY` of every surface shader, and `stagelight/deferred.material.xml`, which
/// the stock `deferred` pipeline shades with.
#[derive(Default)]
#[non_exhaustive]
pub struct Deferred;

impl Feature for Deferred {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "gbuffer", "deferred");
        registry.file("stagelight/deferred.material.xml", include_bytes!("deferred.material.xml").as_slice());
        registry.surface_contexts("shaders/stagelight/gbuffer.wesl");
    }
}
