//! The sky and the air.

pub mod fog;
#[cfg(feature = "mobile")]
pub mod moods;
pub mod sky;
