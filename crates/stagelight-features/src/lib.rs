//! Stagelight's effects. Each is a [`Feature`](stagelight_core::Feature) in a folder of its own, with its shaders,
//! and uses only what `stagelight` gives a user. A subject depends only on those before it, in this order: [`common`],
//! [`shading`], [`visibility`], [`shadows`], [`lighting`], [`atmosphere`], [`world`], [`post`], [`game`], `overlay`,
//! `debug`, `horde3d`.
//!
//! This crate is a part of `stagelight`. Only what that crate re-exports is stable.

// What effects share is partly unused while some of them are left out.
#![cfg_attr(not(all(feature = "debug", feature = "world")), allow(dead_code, unused_imports))]

/// Registers `NAME.wesl` files that lie beside the calling source file. Shaders import each as `stagelight::NAME`.
macro_rules! shaders {
    ($registry:expr, $($name:literal),+ $(,)?) => {
        $($registry.file(concat!("shaders/stagelight/", $name, ".wesl"), include_bytes!(concat!($name, ".wesl")).as_slice());)+
    };
}

pub mod atmosphere;
pub mod common;
#[cfg(feature = "debug")]
pub mod debug;
pub mod game;
#[cfg(feature = "horde3d")]
pub mod horde3d;
pub mod lighting;
#[cfg(feature = "overlay")]
pub mod overlay;
pub mod post;
pub mod shading;
pub mod shadows;
pub mod visibility;
pub mod world;
