//! Block-compressed formats decoded on the CPU, to the values that a GPU would sample.

use half::f16;
use rayon::prelude::*;
use texture2ddecoder as phone;

use super::astc;
use crate::{TexelFormat, TextureData};

/// The largest decoded block: 12x12 ASTC.
pub(super) const MAX_BLOCK_BYTES: usize = 12 * 12 * 4;

impl TextureData {
    /// The same levels as `Rgba8`, or as `Rgba16Float` from floats. Channels that a format lacks read 0, and alpha 1.
    pub fn decompressed(&self) -> TextureData {
        if self.format == TexelFormat::Rgba16 {
            let narrow = |word: &[u8; 2]| ((u32::from(u16::from_le_bytes(*word)) + 128) / 257) as u8;
            let levels = self.levels.iter().map(|level| level.as_chunks().0.iter().map(narrow).collect());
            return self.with_levels(TexelFormat::Rgba8, levels.collect());
        } else if !self.format.is_compressed() {
            return self.clone();
        }
        let decode = |block: &[u8], texels: &mut [u8]| decode_block(self.format, block, texels);
        let levels = self.levels.iter().enumerate();
        let levels = levels.map(|(level, blocks)| decode_faces(self.format, self.level_size(level), blocks, decode));
        self.with_levels(self.format.decompressed(), levels.collect())
    }
}

/// Decodes whole faces of blocks, dropping the texels that overhang the edges.
pub(super) fn decode_faces(
    format: TexelFormat,
    size: [u32; 2],
    blocks: &[u8],
    decode: impl Fn(&[u8], &mut [u8]) + Sync,
) -> Vec<u8> {
    let plain = format.decompressed();
    let [across, down] = format.block_size();
    let (row_bytes, block_row_bytes) = (plain.face_bytes([size[0], 1]), plain.face_bytes([across, 1]));
    let faces = blocks.chunks_exact(format.face_bytes(size));
    let mut texels = vec![0; plain.face_bytes(size) * faces.len()];
    for (face, blocks) in texels.chunks_mut(plain.face_bytes(size)).zip(faces) {
        let bands = face.par_chunks_mut(row_bytes * down as usize);
        bands.zip(blocks.par_chunks(format.face_bytes([size[0], 1]))).with_min_len(16).for_each(|(band, blocks)| {
            let mut decoded = [0; MAX_BLOCK_BYTES];
            for (column, block) in blocks.chunks(format.block_bytes() as usize).enumerate() {
                decode(block, &mut decoded);
                let start = column * block_row_bytes;
                let length = block_row_bytes.min(row_bytes - start);
                for (row, decoded) in band.chunks_mut(row_bytes).zip(decoded.chunks(block_row_bytes)) {
                    row[start..start + length].copy_from_slice(&decoded[..length]);
                }
            }
        });
    }
    texels
}

/// Writes one block's rows to the start of `texels`.
pub(super) fn decode_block(format: TexelFormat, block: &[u8], texels: &mut [u8]) {
    match format {
        TexelFormat::Rgba8 | TexelFormat::Rgba16 | TexelFormat::Rgba16Float => {
            let length = format.block_bytes() as usize;
            texels[..length].copy_from_slice(&block[..length]);
        }
        TexelFormat::Bc1 => bcdec_rs::bc1(block, texels, 16),
        TexelFormat::Bc2 => bcdec_rs::bc2(block, texels, 16),
        TexelFormat::Bc3 => bcdec_rs::bc3(block, texels, 16),
        TexelFormat::Bc4 => decode_channels(&block[..8], texels, bc4_channel),
        TexelFormat::Bc5 => decode_channels(&block[..16], texels, bc4_channel),
        TexelFormat::Bc6h => decode_bc6h(block, texels, false),
        TexelFormat::Bc7 => bcdec_rs::bc7(block, texels, 16),
        TexelFormat::Etc2Rgb => from_bgra::<16>(texels, |out| phone::decode_etc2_rgb_block(block, out)),
        TexelFormat::Etc2RgbA1 => {
            from_bgra::<16>(texels, |out| phone::decode_etc2_rgba1_block(block, out));
            // The format defines a transparent texel as black.
            for texel in texels.as_chunks_mut::<4>().0[..16].iter_mut().filter(|texel| texel[3] == 0) {
                texel.fill(0);
            }
        }
        TexelFormat::Etc2Rgba => from_bgra::<16>(texels, |out| phone::decode_etc2_rgba8_block(block, out)),
        TexelFormat::EacR => decode_channels(&block[..8], texels, eac_channel),
        TexelFormat::EacRg => decode_channels(&block[..16], texels, eac_channel),
        TexelFormat::Astc { block_width, block_height } => from_bgra::<144>(texels, |out| {
            if astc::is_legal(block, block_width.into(), block_height.into()) {
                phone::decode_astc_block(block, block_width.into(), block_height.into(), out);
            } else {
                out.fill(astc::ERROR_COLOR);
            }
        }),
    }
}

pub(super) fn decode_bc6h(block: &[u8], texels: &mut [u8], signed: bool) {
    let mut halves = [0; 16 * 3];
    bcdec_rs::bc6h_half(block, &mut halves, 4 * 3, signed);
    for (texel, &[r, g, b]) in texels.as_chunks_mut::<8>().0.iter_mut().zip(halves.as_chunks().0) {
        *texel = bytemuck::cast([r, g, b, f16::ONE.to_bits()].map(u16::to_le));
    }
}

fn from_bgra<const TEXELS: usize>(texels: &mut [u8], decode: impl FnOnce(&mut [u32])) {
    let mut words = [0; TEXELS];
    decode(&mut words);
    for (texel, word) in texels.as_chunks_mut().0.iter_mut().zip(words) {
        let [b, g, r, a] = word.to_le_bytes();
        *texel = [r, g, b, a];
    }
}

/// Red, then green if there is one, each from eight bytes of its own.
fn decode_channels(block: &[u8], texels: &mut [u8], decode: fn(&[u8]) -> [u8; 16]) {
    let texels = &mut texels.as_chunks_mut().0[..16];
    texels.fill([0, 0, 0, 255]);
    for (channel, half) in block.chunks(8).enumerate() {
        for (texel, value) in texels.iter_mut().zip(decode(half)) {
            texel[channel] = value;
        }
    }
}

fn bc4_channel(block: &[u8]) -> [u8; 16] {
    let mut values = [0; 16];
    bcdec_rs::bc4(block, &mut values, 4, false);
    values
}

/// At eight bits, an EAC channel decodes as ETC2's alpha does. The library's own EAC functions read the indices in
/// the wrong byte order.
fn eac_channel(block: &[u8]) -> [u8; 16] {
    let mut words = [0; 16];
    phone::decode_etc2_a8_block(block, &mut words);
    words.map(|word| (word >> 24) as u8)
}
