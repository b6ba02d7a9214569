//! Flags select a shader's variant. Each name is interned once, so that a frame compares bits.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An interned flag name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flag(usize);

/// A set of flags. The last word is never zero, so equal sets compare equal.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FlagSet(SmallVec<[u64; 8]>);

impl Clone for FlagSet {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl FlagSet {
    pub fn contains(&self, Flag(bit): Flag) -> bool {
        self.word(bit / 64) >> (bit % 64) & 1 == 1
    }

    pub fn set(&mut self, flag: Flag, on: bool) {
        if self.contains(flag) != on {
            self.0.resize(self.0.len().max(flag.0 / 64 + 1), 0);
            self.0[flag.0 / 64] ^= 1 << (flag.0 % 64);
            self.trim();
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        for (word, more) in self.0.iter_mut().zip(&other.0) {
            *word |= more;
        }
    }

    pub fn remove_all(&mut self, other: &Self) {
        for (word, fewer) in self.0.iter_mut().zip(&other.0) {
            *word &= !fewer;
        }
        self.trim();
    }

    fn trim(&mut self) {
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }

    /// Whether the two sets agree on every flag of `mask`.
    pub fn agrees_with(&self, other: &Self, mask: &Self) -> bool {
        mask.0.iter().enumerate().all(|(at, bits)| (self.word(at) ^ other.word(at)) & bits == 0)
    }

    fn word(&self, at: usize) -> u64 {
        self.0.get(at).copied().unwrap_or(0)
    }
}

/// Clones share their names, so that a worker's flags mean the same as the frame's.
#[derive(Clone, Debug, Default)]
pub(crate) struct FlagNames(Arc<Mutex<FxHashMap<String, Flag>>>);

impl FlagNames {
    pub fn intern(&mut self, name: &str) -> Flag {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(name).copied().unwrap_or_else(|| {
            let flag = Flag(known.len());
            known.insert(name.into(), flag);
            flag
        })
    }

    pub fn names(&self, flags: &FlagSet) -> impl Iterator<Item = String> + use<> {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .iter()
            .filter(|(_, flag)| flags.contains(**flag))
            .map(|(name, _)| name.clone())
            .collect::<Vec<_>>()
            .into_iter()
    }
}
