//! ASTC's rules for a legal block. The decoding library trusts its input, so each block is checked first.

/// Opaque magenta, which the format prescribes for an illegal block.
pub(super) const ERROR_COLOR: u32 = 0xffff_00ff;

pub(super) fn is_legal(block: &[u8], block_width: u32, block_height: u32) -> bool {
    let Some(bits) = block.first_chunk().copied().map(u128::from_le_bytes) else { return false };
    let field = |start: u32, length: u32| (bits >> start) as u32 & ((1 << length) - 1);
    if field(0, 9) == 0x1fc {
        // One colour, which is high-range if the next bit is set.
        return field(9, 1) == 0;
    }

    let (a, b) = (field(5, 2), field(7, 2));
    let (mut precise, mut planes) = (field(9, 1), field(10, 1) + 1);
    let (range, [across, down]) = if field(0, 2) != 0 {
        let grid = match field(2, 2) {
            0 => [b + 4, a + 2],
            1 => [b + 8, a + 2],
            2 => [a + 2, b + 8],
            _ if b < 2 => [a + 2, b + 6],
            _ => [b, a + 2],
        };
        (field(0, 2) << 1 | field(4, 1), grid)
    } else {
        let grid = match (b, a) {
            (0, _) => [12, a + 2],
            (1, _) => [a + 2, 12],
            (2, _) => {
                (precise, planes) = (0, 1);
                [a + 6, field(9, 2) + 6]
            }
            (_, 0) => [6, 10],
            (_, 1) => [10, 6],
            _ => return false,
        };
        (field(2, 2) << 1 | field(4, 1), grid)
    };
    if range < 2 {
        return false;
    }

    // Fifteenths of a bit for each weight: trits pack five to 8 bits, and quints three to 7.
    const WEIGHT_COST: [u32; 12] = [15, 24, 30, 35, 39, 45, 50, 54, 60, 65, 69, 75];
    let weights = across * down * planes;
    let weight_bits = (weights * WEIGHT_COST[(range - 2 + 6 * precise) as usize]).div_ceil(15);
    let partitions = field(11, 2) + 1;
    let fits = across <= block_width && down <= block_height && weights <= 64 && (24..=96).contains(&weight_bits);
    if !fits || (partitions, planes) == (4, 2) {
        return false;
    }

    // An endpoint mode of class c takes 2c + 2 values.
    let (header_bits, classes) = match (partitions, field(23, 2)) {
        (1, _) => (17, field(15, 2)),
        (_, 0) => (29, field(27, 2) * partitions),
        (_, base) => (25 + 3 * partitions, (base - 1) * partitions + field(25, partitions).count_ones()),
    };
    let values = 2 * (classes + partitions);
    values <= 18 && header_bits + 2 * (planes - 1) + weight_bits + (13 * values).div_ceil(5) <= 128
}

#[cfg(all(test, feature = "basis"))]
mod tests {
    use basisu::astc::{decode::decode_block_ldr8, unpack::unpack_block};

    use super::super::blocks::{MAX_BLOCK_BYTES, decode_block};
    use super::super::texels::ASTC_BLOCKS;
    use crate::TexelFormat;

    #[test]
    fn random_blocks_decode_as_an_independent_decoder_has_them() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut compared = 0;
        for round in 0..100_000 {
            let (block, footprint) = (random.u128(..).to_le_bytes(), round % ASTC_BLOCKS.len());
            let [across, down] = ASTC_BLOCKS[footprint].map(u32::from);
            let mut texels = [0; MAX_BLOCK_BYTES];
            decode_block(TexelFormat::astc(footprint), &block, &mut texels);

            let unpacked = unpack_block(&block, across, down);
            let is_one_color = u16::from_le_bytes([block[0], block[1]]) & 0x1ff == 0x1fc;
            assert!(is_one_color || super::is_legal(&block, across, down) == unpacked.is_some(), "{block:x?}");
            let mut expected = vec![[0; 4]; (across * down) as usize];
            if unpacked.and_then(|block| decode_block_ldr8(&block, across, down, false, &mut expected)).is_some() {
                let agree = expected.as_flattened().iter().zip(texels).all(|(a, b)| a.abs_diff(b) <= 1);
                assert!(agree, "{across}x{down} {block:x?}");
                compared += 1;
            }
        }
        assert!(compared > 1000, "{compared}");
    }
}
