//! Space in the atlas. It is three faces wide and two tall, and so is each quarter of it, and each quarter of that.

/// The smallest blocks are this many halvings from the whole.
pub(super) const LEVELS: usize = 8;
/// How many of the smallest blocks there are.
pub(super) const UNITS: usize = units(0);
/// Texels. A smaller face would be little but its border.
const SMALLEST_FACE: u32 = 10;
/// Six faces of four-byte texels, in each of two atlases.
const BYTES_PER_FACE_TEXEL: f32 = 48.0;

pub(super) const fn units(level: usize) -> usize {
    1 << (2 * (LEVELS - 1 - level))
}

/// One light's part of the atlas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block {
    pub level: usize,
    /// Texels along the side of one of its six faces.
    pub size: u32,
    /// Its first unit along the Z-order curve.
    start: usize,
}

impl Block {
    /// Its top left, in faces.
    pub fn corner(self) -> [u32; 2] {
        let index = (self.start / units(self.level)) as u32;
        let even_bits = |bits: u32| (0..LEVELS).fold(0, |sum, bit| sum | (bits >> bit & 1 << bit));
        [even_bits(index) * 3, even_bits(index >> 1) * 2]
    }

    /// As `atlas_block` in `light_shadows.wesl` reads it.
    pub fn bits(self) -> u32 {
        let [x, y] = self.corner();
        x | y << 9 | self.size << 17
    }
}

#[derive(Default)]
pub(super) struct Atlas {
    /// Texels along a face of a block that filled it.
    pub face: u32,
    /// A bit for each unit in use.
    taken: Vec<u64>,
}

impl Atlas {
    pub fn new(face: u32) -> Self {
        Self { face, taken: vec![0; UNITS / 64] }
    }

    /// The largest `face` within a budget, that every level divides evenly.
    pub fn face_for(mebibytes: f32, max_texture_side: u32) -> u32 {
        let face = (mebibytes * (1 << 20) as f32 / BYTES_PER_FACE_TEXEL).sqrt() as u32;
        (face.min(max_texture_side / 3) >> (LEVELS - 1)).max(1) << (LEVELS - 1)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.face * 3, self.face * 2]
    }

    pub fn deepest_level(&self) -> usize {
        ((self.face / SMALLEST_FACE).ilog2() as usize).min(LEVELS - 1)
    }

    /// The first free block. Taken largest first from an empty atlas, blocks leave no gaps.
    pub fn take(&mut self, level: usize) -> Option<Block> {
        let (length, size) = (units(level), self.face >> level);
        let start = if length >= 64 {
            self.taken.chunks(length / 64).position(|words| words.iter().all(|word| *word == 0))? * length
        } else {
            let mut words = self.taken.iter().enumerate().filter(|(_, word)| **word != u64::MAX);
            words.find_map(|(index, word)| {
                (0..64).step_by(length).find(|bit| word >> bit & ((1 << length) - 1) == 0).map(|bit| index * 64 + bit)
            })?
        };
        let block = Block { level, size, start };
        self.flip(block);
        Some(block)
    }

    pub fn give_back(&mut self, block: Block) {
        self.flip(block);
    }

    fn flip(&mut self, Block { level, start, .. }: Block) {
        let bits = u64::MAX >> (64 - units(level).min(64)) << (start % 64);
        for word in self.taken[start / 64..][..units(level).div_ceil(64)].iter_mut() {
            *word ^= bits;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_stay_inside_and_apart_as_they_come_and_go() {
        let (mut atlas, mut rng, mut held) = (Atlas::new(1664), fastrand::Rng::with_seed(1), Vec::<Block>::new());
        let area = |block: &Block| block.corner().map(|at| at * block.size);
        for _ in 0..2000 {
            let Some(block) = atlas.take(rng.usize(1..LEVELS)).filter(|_| rng.u8(..4) > 0) else {
                if let Some(block) = held.pop() {
                    atlas.give_back(block);
                }
                continue;
            };
            let [x, y] = area(&block);
            assert!(x + 3 * block.size <= 3 * 1664 && y + 2 * block.size <= 2 * 1664);
            for other in &held {
                let [left, top] = area(other);
                let apart_x = x + 3 * block.size <= left || left + 3 * other.size <= x;
                assert!(apart_x || y + 2 * block.size <= top || top + 2 * other.size <= y);
            }
            held.insert(rng.usize(..=held.len()), block);
        }
    }

    #[test]
    fn both_atlases_fit_the_budget() {
        for mebibytes in [4, 32, 128, 1000] {
            let [width, height] = Atlas::new(Atlas::face_for(mebibytes as f32, 16384)).size();
            assert!((mebibytes / 2..=mebibytes).contains(&((u64::from(width * height) * 8) >> 20)));
        }
        assert_eq!(Atlas::face_for(128.0, 2048), 640);
    }
}
