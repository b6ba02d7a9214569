//! The sky and the air.

#[cfg(feature = "world")]
pub mod daylight;
pub mod fog;
#[cfg(feature = "mobile")]
pub mod moods;
pub mod sky;
