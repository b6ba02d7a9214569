//! The `Terrain` node.

use super::loader::Loader;
use crate::texture::decoded_bytes;
use crate::{Diagnostic, Place, TexelFormat, read_texture};

/// The flag with which a material follows the terrain's levels of detail.
const FLAG: &str = "TERRAIN";

/// The value of an [`Attachment`](crate::Attachment) on a `Terrain` node. It fills the node's unit cube.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Horde3dTerrain {
    /// The numbers of heights along x and z.
    pub size: [u32; 2],
    /// Rows along x, from the least z. 65,535 is the top of the cube.
    pub heights: Vec<u16>,
}

impl Loader<'_> {
    /// As in Horde3D, a height map that cannot be read leaves it flat.
    pub(super) fn terrain(&mut self, heightmap: &str, place: &Place, material: usize) -> Horde3dTerrain {
        let flags = &mut self.model.materials[material].flags;
        if !flags.iter().any(|flag| flag == FLAG) {
            flags.push(FLAG.into());
        }
        let read = self.heights(heightmap, place);
        self.tolerate(read).unwrap_or_else(|| Horde3dTerrain { size: [33; 2], heights: vec![0; 33 * 33] })
    }

    fn heights(&mut self, path: &str, place: &Place) -> Result<Horde3dTerrain, Diagnostic> {
        let file = self.find(path, Some(place))?;
        // With the heights, as words and then as floats.
        self.spend(decoded_bytes(&file.bytes, &self.content.limits).saturating_mul(3))?;
        let mut map = read_texture(&file, &self.content.limits)?;
        if map.format.is_compressed() {
            map = map.decompressed();
        }
        let height = |x: u32, z: u32| {
            let texel = map.texel(0, x, z);
            match map.format {
                TexelFormat::Rgba16 | TexelFormat::Rgba16Float => (texel.x * 65_535.0).round() as u16,
                _ => u16::from_be_bytes([texel.x, texel.y].map(|channel| (channel * 255.0).round() as u8)),
            }
        };
        // The last row and column repeat.
        let heights = (0..=map.height).flat_map(|z| (0..=map.width).map(move |x| height(x, z))).collect();
        Ok(Horde3dTerrain { size: [map.width + 1, map.height + 1], heights })
    }
}
