//! The sky and the air.

#[cfg(feature = "mobile")]
pub mod moods;
