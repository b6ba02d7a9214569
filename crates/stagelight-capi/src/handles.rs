//! Handles for what the scene does not number: each is unique in the process, whatever its kind or renderer.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use crate::boundary::{Failure, Outcome};

/// A scene's handle has a small index in its lower half, so one with bit 31 set is never a scene's.
pub(crate) fn new_handle() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed).rotate_left(32) | 1 << 31
}

/// A handle that may be 0.
pub(crate) fn optional<T>(handle: u64, from_bits: fn(u64) -> T) -> Option<T> {
    (handle != 0).then(|| from_bits(handle))
}

/// One renderer's values of one kind.
pub(crate) struct Table<T> {
    kind: &'static str,
    values: FxHashMap<u64, T>,
    /// How many the last pruning kept.
    kept: usize,
}

impl<T> Table<T> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, values: FxHashMap::default(), kept: 0 }
    }

    pub fn add(&mut self, value: T) -> u64 {
        let handle = new_handle();
        self.values.insert(handle, value);
        handle
    }

    /// The same value gives the same handle again.
    pub fn add_once(&mut self, value: T) -> u64
    where
        T: PartialEq,
    {
        let known = self.values.iter().find(|(_, known)| **known == value).map(|(handle, _)| *handle);
        known.unwrap_or_else(|| self.add(value))
    }

    pub fn find(&self, handle: u64) -> Option<&T> {
        self.values.get(&handle)
    }

    pub fn get(&self, handle: u64) -> Outcome<&T> {
        self.find(handle).ok_or_else(|| Failure::handle(self.kind))
    }

    pub fn get_mut(&mut self, handle: u64) -> Outcome<&mut T> {
        self.values.get_mut(&handle).ok_or_else(|| Failure::handle(self.kind))
    }

    pub fn remove(&mut self, handle: u64) -> Outcome<T> {
        self.values.remove(&handle).ok_or_else(|| Failure::handle(self.kind))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.values_mut()
    }

    /// Forgets what has ended by itself, but only once the table has doubled, so that adding stays cheap.
    pub fn prune(&mut self, mut lives: impl FnMut(&T) -> bool) {
        if self.values.len() > 2 * self.kept + 16 {
            self.values.retain(|_, value| lives(value));
            self.kept = self.values.len();
        }
    }
}
