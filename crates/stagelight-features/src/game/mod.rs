//! The conventions of a strategy game.

#[cfg(feature = "moba")]
pub mod fog_of_war;
#[cfg(feature = "moba")]
pub mod inking;
#[cfg(feature = "moba")]
pub mod static_geometry;
#[cfg(feature = "moba")]
pub mod units;
