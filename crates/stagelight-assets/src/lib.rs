//! Stagelight's file readers: files to plain data. Nothing here knows of the GPU.

mod content;
mod data;
mod diagnostic;
mod geometry;
mod gltf;
pub mod pipeline;
mod texture;
pub mod xml;

pub use content::{ByteSource, Content, Limits, Located};
pub use data::*;
pub use diagnostic::{Diagnostic, Diagnostics, Place, Severity, closest};
pub use gltf::{read_gltf, read_gltf_bytes, read_gltf_file};
pub use texture::read_texture;
