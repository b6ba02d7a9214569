//! Where light comes from.

pub mod ambient_occlusion;
pub mod environment;
pub mod lights;
#[cfg(feature = "probes")]
pub mod probes;
#[cfg(feature = "mobile")]
pub mod reflections;
pub mod screen_reflections;
pub mod studio_floor;
