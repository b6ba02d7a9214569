//! How a surface is shaded.

#[cfg(any(feature = "mobile", feature = "simplify"))]
pub mod characters;
pub mod deferred;
#[cfg(feature = "mobile")]
pub mod detail_maps;
#[cfg(feature = "mobile")]
pub mod dissolve;
#[cfg(any(feature = "mobile", feature = "simplify"))]
pub mod vertex_lit;
