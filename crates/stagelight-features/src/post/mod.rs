//! What is done to the picture once it is drawn.

pub mod antialiasing;
pub mod bloom;
#[cfg(feature = "mobile")]
pub mod depth_of_field;
mod exposure;
pub mod grading;
#[cfg(feature = "moba")]
pub mod outlines;
pub mod tone_mapping;
