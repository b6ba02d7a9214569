//! Textures whose alpha says where a surface is. Filtering must not show the colour of their clear texels.

use glam::{Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::coverage;
use super::mips::{decode, encode, halve};
use crate::{AlphaMode, TexelFormat, TextureData};

/// What a material makes of a texture's alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AlphaUse {
    /// Nothing, or a value like any other.
    #[default]
    Data,
    /// How much of the surface is there.
    Blend,
    /// The surface is there from this byte up.
    Mask(u8),
}

impl AlphaUse {
    /// For the texture named `slot` in a material whose base colour has the alpha `factor`.
    pub fn of(slot: &str, mode: AlphaMode, factor: f32) -> Self {
        match mode {
            _ if !matches!(slot, "base_color_map" | "albedoMap") => Self::Data,
            AlphaMode::Blend => Self::Blend,
            AlphaMode::Mask(cutoff) if cutoff > 0.0 && cutoff <= factor => {
                Self::Mask((cutoff / factor * 255.0).ceil() as u8)
            }
            _ => Self::Data,
        }
    }

    /// [`Data`](Self::Data) where it is plain that [`TextureData::filtered_for`] would change nothing.
    pub fn on(self, texture: &TextureData) -> Self {
        use TexelFormat as F;
        let has_own_mips = texture.levels.len() > 1;
        let gets_mips = texture.levels.len() == 1 && texture.generate_mips && !texture.format.is_compressed();
        let whole = match self {
            Self::Blend if gets_mips => u8::MAX,
            Self::Mask(cutoff) if gets_mips || has_own_mips => cutoff,
            _ => return Self::Data,
        };
        let matters = match texture.format {
            F::Rgba8 => texture.levels[0].as_chunks::<4>().0.iter().any(|texel| texel[3] < whole),
            F::Rgba16 => texture.levels[0].as_chunks::<8>().0.iter().any(|texel| texel[7] < whole),
            F::Rgba16Float | F::Bc4 | F::Bc5 | F::Bc6h | F::Etc2Rgb | F::EacR | F::EacRg => false,
            _ => true,
        };
        if matters { self } else { Self::Data }
    }
}

impl TextureData {
    /// The texture as `Rgba8` with mips that suit `alpha`. `None` if it is right as it is.
    ///
    /// Colours are averaged by how much of each shows, and clear texels take the colour of their neighbours. A cut-out
    /// covers as much at every level.
    #[doc(hidden)]
    pub fn filtered_for(&self, alpha: AlphaUse, srgb: bool) -> Option<TextureData> {
        let cutoff = match alpha.on(self) {
            AlphaUse::Data => return None,
            AlphaUse::Blend => None,
            AlphaUse::Mask(cutoff) => Some(cutoff),
        };
        let mut plain = self.decompressed();
        if plain.levels.len() > 1 && cutoff.is_some_and(|cutoff| coverage::is_kept(&plain, cutoff)) {
            return None;
        }
        let original = std::mem::take(&mut plain.levels).swap_remove(0);
        let mut levels = vec![original.clone()];
        if let Some(cutoff) = cutoff {
            for texel in levels[0].as_chunks_mut::<4>().0 {
                texel[3] = if texel[3] >= cutoff { u8::MAX } else { 0 };
            }
        }
        let weighted = |texel: &[u8; 4]| {
            let texel = decode(texel, srgb);
            (texel.xyz() * texel.w).extend(texel.w)
        };
        for level in 1..self.full_level_count() {
            let sizes = [self.level_size(level - 1), self.level_size(level)];
            levels.push(halve(&levels[level - 1], sizes, weighted, |sum| unweighted(sum, srgb)));
        }
        for level in (1..levels.len()).rev() {
            if let [.., larger, smaller] = &mut levels[..=level] {
                dilate(larger, smaller, [self.level_size(level - 1), self.level_size(level)], srgb);
            }
        }
        for (texel, original) in levels[0].as_chunks_mut::<4>().0.iter_mut().zip(original.as_chunks::<4>().0) {
            texel[3] = original[3];
        }
        plain.levels = levels;
        if let Some(cutoff) = cutoff {
            coverage::keep(&mut plain, cutoff);
        }
        // A chain may end at its first level.
        Some(TextureData { generate_mips: false, basis: None, ..plain })
    }
}

fn unweighted(sum: Vec4, srgb: bool) -> [u8; 4] {
    encode((sum.xyz() / sum.w.max(1e-6)).extend(sum.w), srgb)
}

/// Gives each clear texel the colour of those round it or, if they are all clear, of the smaller level.
fn dilate(level: &mut [u8], smaller: &[u8], sizes: [[u32; 2]; 2], srgb: bool) {
    let [[width, height], [narrow, short]] = sizes.map(|size| size.map(|side| side as usize));
    let before = level.as_chunks::<4>().0.to_vec();
    let rows = level.as_chunks_mut::<4>().0.par_chunks_mut(width).enumerate().with_min_len(64);
    rows.for_each(|(row, texels)| {
        let (face, y) = (row / height, row % height);
        let lines = around(y, height).map(|(y, weight)| (&before[(face * height + y) * width..][..width], weight));
        let below = &smaller.as_chunks::<4>().0[(face * short + (y / 2).min(short - 1)) * narrow..][..narrow];
        for (x, texel) in texels.iter_mut().enumerate().filter(|(_, texel)| texel[3] == 0) {
            let mut sum = Vec4::ZERO;
            for (x, across) in around(x, width) {
                for (line, down) in lines.iter().filter(|(line, _)| line[x][3] > 0) {
                    let neighbour = decode(&line[x], srgb);
                    sum += neighbour.xyz().extend(1.0) * neighbour.w * across * down;
                }
            }
            let [r, g, b, _] = if sum.w > 0.0 { unweighted(sum, srgb) } else { below[(x / 2).min(narrow - 1)] };
            *texel = [r, g, b, 0];
        }
    });
}

/// A coordinate and its neighbours, with their weights. The texture may tile or may not, so the far edge counts only
/// when nothing else does.
fn around(at: usize, side: usize) -> [(usize, f32); 3] {
    const WRAPPED: f32 = 0.002;
    let before = if at == 0 { (side - 1, WRAPPED) } else { (at - 1, 0.5) };
    let after = if at + 1 == side { (0, WRAPPED) } else { (at + 1, 0.5) };
    [before, (at, 1.0), after]
}
