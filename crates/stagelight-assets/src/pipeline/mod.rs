//! A frame as a list of stages and commands: what a pipeline file says, and what the builder makes.

mod data;

pub use data::*;
