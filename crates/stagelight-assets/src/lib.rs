//! Stagelight's file readers: files to plain data. Nothing here knows of the GPU.

mod content;
mod data;
mod diagnostic;
pub mod pipeline;
pub mod xml;

pub use content::{ByteSource, Content, Limits, Located};
pub use data::*;
pub use diagnostic::{Diagnostic, Diagnostics, Place, Severity, closest};
