//! A hash that is part of the saved format, and so must be the same on every platform and in every release.

#[derive(Clone, Copy, Default)]
pub(super) struct Digest(pub u64);

impl Digest {
    pub fn word(self, word: u64) -> Self {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ mixed >> 29)
    }

    pub fn words(self, words: impl IntoIterator<Item = u32>) -> Self {
        words.into_iter().fold(self, |digest, word| digest.word(word.into()))
    }

    /// Rounded to 4096ths, since two platforms' sines and cosines may differ in their last bits.
    pub fn numbers(self, numbers: &[f32]) -> Self {
        let start = self.word(numbers.len() as u64);
        numbers.iter().fold(start, |digest, number| digest.word(((number * 4096.0 + 0.25) as i64).cast_unsigned()))
    }
}
