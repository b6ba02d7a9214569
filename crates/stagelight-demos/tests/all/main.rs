//! The demos, driven as a host drives them.

mod arena;
mod counting;
mod steady_frames;
