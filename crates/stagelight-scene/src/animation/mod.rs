//! Animation: clips, their playback in layers, and the host's overrides.
//!
//! A pose is a function of the scene's time, and is written to the nodes as soon as the time or a playback changes.
//! Root motion and events belong to a step of the clock instead.

mod animator;
mod binding;
mod blend_space;
mod clip;
mod events;
mod overrides;
mod playback;
mod root_motion;
mod track;
mod values;

pub(crate) use animator::Animator;
pub use blend_space::BlendSpace;
pub(crate) use clip::Clip;
pub use events::AnimationEvent;
pub use overrides::JointPose;
pub use playback::{AnimationState, Playback};
