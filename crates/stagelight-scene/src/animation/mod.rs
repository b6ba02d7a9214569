//! Animation: clips, their playback in layers, and the host's overrides.
//!
//! A pose is a function of the scene's time, and is written to the nodes as soon as the time or a playback changes.

mod animator;
mod clip;
mod overrides;
mod playback;

pub(crate) use animator::Animator;
pub(crate) use clip::Clip;
pub use overrides::JointPose;
pub use playback::{AnimationState, Playback};
