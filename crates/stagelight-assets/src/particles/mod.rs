//! Particle effects as plain data, read from a file or built in code.

mod check;
mod data;
mod read;
#[cfg(test)]
mod tests;

pub use data::{Blend, Burst, Effect, Emitter, Facing, Flipbook, Shape, Span, Sprite};
#[cfg(test)]
pub(crate) use read::{BLENDS, ELEMENTS, FACINGS, SHAPES, SPRITES};
