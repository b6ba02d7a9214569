//! The sections of the header. Their comments are the C reference, so they speak of C's names.

pub mod animation;
pub mod billboards;
pub mod cameras;
pub mod debug;
pub mod decals;
pub mod errors;
pub mod files;
pub mod fog;
pub mod frames;
pub mod handles;
pub mod indicators;
pub mod lights;
pub mod loading;
pub mod marks;
pub mod materials;
pub mod math;
pub mod meshes;
pub mod models;
pub mod nodes;
pub mod objects;
pub mod outlines;
pub mod overlay;
pub mod particles;
pub mod picking;
pub mod pipelines;
pub mod poses;
pub mod renderer;
pub mod statistics;
pub mod terrain;
pub mod text;
pub mod textures;
pub mod types;
pub mod water;
pub mod window;

/// What every section uses.
mod prelude {
    pub(super) use std::ffi::{c_char, c_void};

    pub(super) use bytemuck::{CheckedBitPattern, NoUninit};
    pub(super) use stagelight::glam::{Vec2, Vec3};

    pub(super) use super::errors::sl_result;
    pub(super) use super::math::*;
    pub(super) use super::types::*;
    pub(super) use crate::boundary::{Choice, Failure, Found, In, Out, Outcome, Text, alone, growable, require, with};
    pub(super) use crate::handles::optional;
}
