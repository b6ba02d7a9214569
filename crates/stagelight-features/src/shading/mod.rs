//! How a surface is shaded.

#[cfg(any(feature = "mobile", feature = "simplify"))]
pub mod characters;
pub mod deferred;
#[cfg(feature = "mobile")]
pub mod detail_maps;
#[cfg(feature = "mobile")]
pub mod dissolve;
#[cfg(feature = "world")]
pub mod fading;
#[cfg(feature = "particles")]
pub mod in_air;
pub mod transparency;
#[cfg(any(feature = "mobile", feature = "simplify"))]
pub mod vertex_lit;

/// Registers the shader module `stagelight::matte`, which lights a surface as an illustrator would.
pub fn register_matte(registry: &mut stagelight_core::Registry<'_>) {
    shaders!(registry, "matte");
}
