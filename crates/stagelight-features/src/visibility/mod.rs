//! What is drawn, and in how much detail.

#[cfg(feature = "simplify")]
pub mod lod;
pub mod occlusion;
#[cfg(feature = "moba")]
pub mod picking;
