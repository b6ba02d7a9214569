//! Stagelight's effects. Each is a [`Feature`](stagelight_core::Feature) in a folder of its own, with its shaders,
//! and uses only what the core makes public.

/// Registers `NAME.wesl` files that lie beside the calling source file. Shaders import each as `stagelight::NAME`.
macro_rules! shaders {
    ($registry:expr, $($name:literal),+ $(,)?) => {
        $($registry.file(concat!("shaders/stagelight/", $name, ".wesl"), include_bytes!(concat!($name, ".wesl")).as_slice());)+
    };
}

mod atlas;
mod command_attributes;
pub mod debug;
pub mod decals;
pub mod deferred;
mod material_set;
mod shadow_settings;

pub mod ambience;
pub mod character_shadows;
pub mod characters;
pub mod depth_of_field;
pub mod detail_maps;
pub mod dissolve;
pub mod environment;
pub mod fog_of_war;
pub mod gamma;
pub mod grass;
pub mod ground;
pub mod ground_shadows;
pub mod hdr;
pub mod horde3d;
pub mod inking;
pub mod lights;
pub mod lod;
pub mod occlusion;
pub mod outlines;
pub mod overlay;
pub mod particles;
pub mod picking;
pub mod post;
pub mod probes;
pub mod reflections;
pub mod skinned_meshes;
pub mod static_geometry;
pub mod static_shadows;
pub mod sun_shadows;
pub mod water;
