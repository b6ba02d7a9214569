//! The hook points of effects that are not lit as surfaces are.

use stagelight_core::HookPoint;

/// `fn(position: vec3f, value: vec3f) -> vec3f`: what becomes of a colour that takes no light, such as a decal's.
pub const UNLIT_COLOR: HookPoint = HookPoint::new("unlit_color", "position: vec3f", "vec3f");
/// `fn(position: vec3f, value: f32) -> f32`: how much the player may see of what happens there. Starts at 1.
pub const REVEALED: HookPoint = HookPoint::new("revealed", "position: vec3f", "f32");
/// `fn(from_eye: vec3f, value: f32) -> f32`: how much of the weather reaches a point. Starts at 1.
pub const OPEN_AIR: HookPoint = HookPoint::new("open_air", "from_eye: vec3f", "f32");
