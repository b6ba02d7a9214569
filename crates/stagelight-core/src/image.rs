//! A picture in memory.

use std::path::Path;

use stagelight_assets::{encode_png, write_file};

use crate::Error;

/// A picture in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Rows from the top, four bytes a pixel: sRGB colour, and alpha that is not premultiplied.
    pub rgba: Vec<u8>,
}

impl Image {
    /// The pixel `x` from the left and `y` from the top, or zeros outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let pixel = self.rgba.as_chunks().0.get(y as usize * self.width as usize + x as usize);
        pixel.filter(|_| x < self.width).copied().unwrap_or_default()
    }

    /// The bytes of a PNG file, which has alpha only if some pixel is not opaque.
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        Ok(encode_png([self.width, self.height], &self.rgba)?)
    }

    /// Writes it as a PNG file, whole or not at all.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(write_file(path.as_ref(), &self.to_png()?)?)
    }
}
