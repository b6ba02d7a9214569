//! Stagelight's effects. Each is a [`Feature`](stagelight_core::Feature) in a folder of its own, with its shaders,
//! and uses only what the core makes public.
//!
//! This crate is a part of `stagelight`. Only what that crate re-exports is stable.

// What effects share is partly unused while some of them are left out.
#![cfg_attr(not(all(feature = "debug", feature = "mobile")), allow(dead_code, unused_imports))]

/// Registers `NAME.wesl` files that lie beside the calling source file. Shaders import each as `stagelight::NAME`.
macro_rules! shaders {
    ($registry:expr, $($name:literal),+ $(,)?) => {
        $($registry.file(concat!("shaders/stagelight/", $name, ".wesl"), include_bytes!(concat!($name, ".wesl")).as_slice());)+
    };
}

#[cfg(any(feature = "overlay", feature = "particles"))]
mod atlas;
mod color;
mod command_attributes;
mod instances;
#[cfg(any(feature = "mobile", feature = "simplify"))]
mod material_set;
mod named_file;
mod shadow_settings;

#[cfg(feature = "mobile")]
pub mod ambience;
#[cfg(feature = "mobile")]
pub mod character_shadows;
#[cfg(any(feature = "mobile", feature = "simplify"))]
pub mod characters;
#[cfg(feature = "debug")]
pub mod debug;
#[cfg(feature = "moba")]
pub mod decals;
pub mod deferred;
#[cfg(feature = "mobile")]
pub mod depth_of_field;
#[cfg(feature = "mobile")]
pub mod detail_maps;
#[cfg(feature = "mobile")]
pub mod dissolve;
pub mod environment;
#[cfg(feature = "moba")]
pub mod fog_of_war;
#[cfg(feature = "moba")]
pub mod gamma;
#[cfg(feature = "moba")]
pub mod grass;
#[cfg(feature = "moba")]
pub mod ground;
#[cfg(feature = "moba")]
pub mod ground_shadows;
pub mod hdr;
#[cfg(feature = "horde3d")]
pub mod horde3d;
#[cfg(feature = "moba")]
pub mod inking;
pub mod lights;
#[cfg(feature = "mobile")]
pub mod lite;
#[cfg(feature = "simplify")]
pub mod lod;
pub mod occlusion;
#[cfg(feature = "moba")]
pub mod outlines;
#[cfg(feature = "overlay")]
pub mod overlay;
#[cfg(feature = "particles")]
pub mod particles;
#[cfg(feature = "moba")]
pub mod picking;
pub mod post;
#[cfg(feature = "probes")]
pub mod probes;
#[cfg(feature = "mobile")]
pub mod reflections;
#[cfg(feature = "moba")]
pub mod skinned_meshes;
#[cfg(feature = "moba")]
pub mod static_geometry;
#[cfg(feature = "mobile")]
pub mod static_shadows;
pub mod sun_shadows;
#[cfg(feature = "moba")]
pub mod water;
