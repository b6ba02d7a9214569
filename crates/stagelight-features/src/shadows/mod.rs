//! What keeps light from a surface.

pub mod cascades;
#[cfg(feature = "mobile")]
pub mod characters;
#[cfg(feature = "moba")]
pub mod ground;
pub(crate) mod settings;
#[cfg(feature = "mobile")]
pub mod static_map;
