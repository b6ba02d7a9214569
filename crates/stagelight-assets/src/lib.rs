//! Stagelight's file readers: files to plain data. Nothing here knows of the GPU.
//!
//! This crate is a part of `stagelight`. Only what that crate re-exports is stable.

mod budget;
mod clip_file;
mod content;
mod data;
mod diagnostic;
mod downloads;
#[cfg(target_family = "wasm")]
mod fetch;
mod fingerprint;
mod geometry;
mod gltf;
mod horde3d;
mod model_file;
pub mod paced;
pub mod particles;
pub mod pipeline;
mod source;
mod texture;
mod write;
pub mod xml;

pub use clip_file::read_clip;
pub use content::{Content, Limits, Located, PENDING_FILE};
pub use data::*;
pub use diagnostic::{Diagnostic, Diagnostics, Place, Severity, closest};
pub use downloads::{Download, Downloads};
pub use fingerprint::fingerprint;
pub use gltf::{read_gltf, read_gltf_bytes, read_gltf_file};
pub use horde3d::{
    Horde3dAttachment, Horde3dEmitter, Horde3dParticleChannel, Horde3dParticleEffect, Horde3dTerrain,
    read_horde3d_animation, read_horde3d_particle_effect, read_horde3d_scene, read_material,
};
pub use model_file::{read_model, read_model_paced};
pub use source::ByteSource;
pub use texture::{AlphaUse, linear_to_srgb, read_heights, read_texture, srgb_to_linear};
pub use write::{encode_png, write_file, write_new_file};
