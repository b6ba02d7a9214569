//! Where light comes from.

pub mod environment;
pub mod lights;
#[cfg(feature = "probes")]
pub mod probes;
#[cfg(feature = "mobile")]
pub mod reflections;
pub mod studio_floor;
