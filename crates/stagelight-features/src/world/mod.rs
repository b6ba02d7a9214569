//! What a level holds besides meshes.

#[cfg(feature = "moba")]
pub mod decals;
#[cfg(feature = "mobile")]
pub mod embers;
#[cfg(feature = "moba")]
pub mod grass;
#[cfg(feature = "particles")]
pub mod particles;
#[cfg(feature = "mobile")]
pub mod precipitation;
#[cfg(feature = "world")]
pub mod terrain;
#[cfg(feature = "moba")]
pub mod water;
