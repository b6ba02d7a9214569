//! What effects of any subject share.

#[cfg(any(feature = "overlay", feature = "particles"))]
pub(crate) mod atlas;
pub(crate) mod attributes;
pub(crate) mod color;
#[cfg(feature = "moba")]
pub mod ground;
pub mod hook_points;
pub(crate) mod instances;
#[cfg(any(feature = "mobile", feature = "simplify"))]
pub(crate) mod material_set;
pub(crate) mod named_file;
pub mod on_demand;
pub mod sun;
