#![doc = include_str!("../README.md")]

mod binding;
mod builder;
mod cache;
mod compile;
mod declaration;
mod error;
mod execute;
mod fullscreen;
mod graph;
mod import;
mod info;
mod layout;
mod observer;
mod options;
mod pass;
pub mod plan;
mod pool;
mod registry;
mod resource;
mod view;

pub use builder::PassBuilder;
pub use error::{ErrorKind, GraphError};
pub use execute::FrameReport;
pub use fullscreen::Fullscreen;
pub use graph::{Graph, PassId};
pub use info::PassInfo;
pub use layout::{MAX_COLOR_TARGETS, TargetLayout};
pub use observer::{GpuPassInfo, Observer, Timestamps};
pub use options::Options;
pub use pass::{Init, Pass, PassKind};
pub use plan::Plan;
pub use pool::{Pool, PoolStats};
pub use resource::{Axis, BufferDesc, BufferRef, Shape, Size, TextureDesc, TexturePart, TextureRef};
