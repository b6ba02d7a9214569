//! A frame as a list of stages and commands: what a pipeline file says, and what the builder makes.

mod builder;
mod construct;
mod data;
mod read;
mod read_command;
#[cfg(test)]
mod tests;
mod validate;
pub(crate) mod vocabulary;

pub use builder::{PipelineBuilder, StageBuilder};
pub use data::*;
pub use read::read_pipeline;
pub use vocabulary::COMMAND_NAMES;
