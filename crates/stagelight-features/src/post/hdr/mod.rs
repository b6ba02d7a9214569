//! Bloom and auto exposure. Both are plain stages, which any pipeline with a target `SCENE` can include.

use stagelight_core::{Feature, Registry};

/// The includes `stagelight/bloom.xml` and `stagelight/auto_exposure.xml`, with their shaders.
#[derive(Default)]
#[non_exhaustive]
pub struct Hdr;

impl Feature for Hdr {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "bloom", "auto_exposure");
        registry.file("stagelight/bloom.xml", include_bytes!("bloom.xml").as_slice());
        registry.file("stagelight/auto_exposure.xml", include_bytes!("auto_exposure.xml").as_slice());
    }
}
