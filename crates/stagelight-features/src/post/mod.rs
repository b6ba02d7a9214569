//! What is done to the picture once it is drawn.

#[cfg(feature = "mobile")]
pub mod depth_of_field;
#[cfg(feature = "moba")]
pub mod grading;
pub mod hdr;
#[cfg(feature = "moba")]
pub mod outlines;
pub mod tone_mapping;
