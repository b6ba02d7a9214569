//! Text: fonts, shaping, and glyphs as pictures.

mod font;
mod glyphs;
mod shaping;

pub use font::Font;
pub(super) use glyphs::Glyphs;
pub(super) use shaping::{AddedFonts, Fonts, Shaped};
