//! What a host has given a feature, by handle.

use std::sync::atomic::{AtomicU64, Ordering};

use stagelight_scene::SceneError;

/// Values in the order that they were added. Numbers rise for the whole process, so another renderer's are refused.
pub struct Numbered<T>(Vec<(u64, T)>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for Numbered<T> {
    type Target = [(u64, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> Numbered<T> {
    /// Returns its number.
    pub fn add(&mut self, value: T) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        self.0.push((number, value));
        number
    }

    /// Its place in the list. `kind` is for the error.
    pub fn find(&self, number: u64, kind: &'static str) -> Result<usize, SceneError> {
        self.0.binary_search_by_key(&number, |(number, _)| *number).map_err(|_| SceneError::StaleHandle(kind))
    }

    /// The value at a place in the list.
    pub fn at_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index].1
    }

    /// Every value.
    pub fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().map(|(_, value)| value)
    }

    /// Takes one out, if it is there.
    pub fn remove(&mut self, number: u64) -> Option<T> {
        Some(self.0.remove(self.find(number, "").ok()?).1)
    }

    /// Keeps those that pass. True if any did not.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) -> bool {
        let before = self.0.len();
        self.0.retain_mut(|(_, value)| keep(value));
        self.0.len() < before
    }
}
