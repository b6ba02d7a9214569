//! A hash that may stand for its value.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rustc_hash::FxBuildHasher;

/// 64 bits on every target, where the hash of our maps has only as many as a pointer. It differs between targets and
/// releases, so it is never stored.
pub fn fingerprint(value: impl Hash) -> u64 {
    if usize::BITS == 64 {
        FxBuildHasher.hash_one(value)
    } else {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
    }
}
