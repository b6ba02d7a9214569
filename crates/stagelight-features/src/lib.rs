//! Stagelight's effects. Each is a [`Feature`](stagelight_core::Feature) in a folder of its own, with its shaders,
//! and uses only what the core makes public.

/// Registers `NAME.wesl` files that lie beside the calling source file. Shaders import each as `stagelight::NAME`.
macro_rules! shaders {
    ($registry:expr, $($name:literal),+ $(,)?) => {
        $($registry.file(concat!("shaders/stagelight/", $name, ".wesl"), include_bytes!(concat!($name, ".wesl")).as_slice());)+
    };
}

mod atlas;
pub mod environment;
pub mod lights;
pub mod overlay;
pub mod particles;
pub mod post;
pub mod sun_shadows;
