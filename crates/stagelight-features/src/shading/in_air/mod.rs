//! Light for what hangs in the air, such as smoke and billboards, worked out at its vertices.

use stagelight_core::{DrawDesc, Registry};

/// The flags of what is found from the depth buffer, and so holds only for the surfaces that are in it.
pub const OF_DEPTH_BUFFER: [&str; 2] = ["HAS_SCREEN_OCCLUSION", "HAS_SCREEN_REFLECTIONS"];

/// Registers the shader module `stagelight::in_air`.
pub fn register(registry: &mut Registry<'_>) {
    shaders!(registry, "in_air");
}

/// Sets the flag `IN_AIR`, and leaves out what a vertex cannot use.
pub fn lit(draw: DrawDesc) -> DrawDesc {
    let costly = ["HAS_REFLECTION_MAPS", "HAS_SUN_SHADOW_DEPTHS", "HAS_LIGHT_ATLAS_DEPTHS"];
    OF_DEPTH_BUFFER.into_iter().chain(costly).fold(draw.flag("IN_AIR").flag("RECEIVES_SHADOWS"), DrawDesc::without_flag)
}
