//! What effects of any subject share.

pub mod anchor;
#[cfg(any(feature = "overlay", feature = "particles"))]
pub(crate) mod atlas;
pub(crate) mod attributes;
pub(crate) mod color;
pub mod exposure;
#[cfg(feature = "moba")]
pub mod ground;
pub mod hook_points;
pub(crate) mod instances;
pub(crate) mod local_lights;
pub(crate) mod material_set;
pub(crate) mod named_file;
pub mod on_demand;
pub mod sun;

/// Registers the shader module `stagelight::blur`.
pub fn register_blur(registry: &mut stagelight_core::Registry<'_>) {
    shaders!(registry, "blur");
}
