//! The sun's shadows, in four modes that may be combined. They share one light space, one way to fit, cull and draw
//! casters, and one way to keep static ones. Where two shade a point the darker counts, so no caster counts twice.

pub mod cascades;
#[cfg(feature = "mobile")]
pub mod characters;
#[cfg(feature = "moba")]
pub mod ground;
pub(super) mod light_view;
mod passes;
#[cfg(feature = "mobile")]
pub mod shelter;
#[cfg(feature = "mobile")]
pub mod static_map;
mod tiles;

/// The order of the first of their `SunVisibility` hooks, which come before any that tints or dims the sun.
const FIRST_HOOK: i32 = -1000;
