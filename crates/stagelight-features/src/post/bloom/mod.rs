//! Bloom: a plain stage, which any pipeline with a target `SCENE` can include.

use stagelight_core::{Feature, Registry};

/// The include `stagelight/bloom.xml`, with its shader.
#[derive(Default)]
#[non_exhaustive]
pub struct Hdr;

impl Feature for Hdr {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "bloom");
        registry.file("stagelight/bloom.xml", include_bytes!("bloom.xml").as_slice());
    }
}
