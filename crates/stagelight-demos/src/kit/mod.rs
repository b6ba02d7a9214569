//! The modelling kit that the demos share: shapes, noise, a texture painter and a humanoid rig.
//!
//! Lengths are metres, angles are degrees, and colours are linear. A model stands on y = 0 and faces +Z.

mod clips;
mod fire;
mod noise;
mod occlusion;
mod painter;
mod rig;
mod shape;
mod solids;

pub(crate) use clips::Pose;
pub(crate) use fire::{flame_sprite, flames};
pub(crate) use noise::{Noise, Random};
pub(crate) use painter::Painting;
pub(crate) use rig::{Bone, Rig};
pub(crate) use shape::{Shape, Vertex};
pub(crate) use solids::curve;
use stagelight::assets::srgb_to_linear;
use stagelight::glam::Vec3;

/// The linear colour of an sRGB code such as `0xff8800`.
pub(crate) fn rgb(code: u32) -> Vec3 {
    let decode = |byte: u8| srgb_to_linear(f32::from(byte) / 255.0);
    let [_, red, green, blue] = code.to_be_bytes().map(decode);
    Vec3::new(red, green, blue)
}

/// Runs straight from 0 at `from` to 1 at `to`, and stays there. `from` may be the greater.
#[inline]
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// As [`ramp`], and eased at both ends.
#[inline]
pub(crate) fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ramp(from, to, value);
    share * share * (3.0 - 2.0 * share)
}
