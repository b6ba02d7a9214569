//! What effects of any subject share.

pub mod anchor;
pub mod area;
#[cfg(any(feature = "overlay", feature = "particles"))]
pub mod atlas;
pub mod attributes;
pub mod byte_texture;
pub mod checks;
pub mod color;
pub mod daylight;
pub mod draw_list;
pub mod exposure;
pub mod gloss;
pub mod handles;
pub mod hook_points;
pub mod instances;
pub mod local_lights;
pub mod material_set;
pub mod named_file;
pub mod on_demand;
pub mod resample;
pub mod roles;
pub mod scene_depth;
pub mod scenery;
pub mod screen_rect;
pub mod sun;
pub mod unit_depth;

/// Registers the shader modules `stagelight::blur`, `stagelight::cutout` and `stagelight::screen`.
pub fn register_shaders(registry: &mut stagelight_core::Registry<'_>) {
    shaders!(registry, "blur", "cutout", "screen");
}
