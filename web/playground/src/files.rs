//! The files that the renderer can read: those that the user has dropped or edited. All are in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use stagelight::ByteSource;

/// The folder of edited files.
pub const LOOK: &str = "look";

#[derive(Default)]
pub struct Files {
    bytes: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    /// Each path that was missing, and the file of the same name that stood in for it.
    stand_ins: Mutex<BTreeMap<PathBuf, PathBuf>>,
}

fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Files {
    pub fn insert(&self, path: impl Into<PathBuf>, bytes: Vec<u8>) {
        lock(&self.bytes).insert(path.into(), bytes);
    }

    pub fn remove(&self, path: &Path) {
        lock(&self.bytes).remove(path);
    }

    pub fn stand_ins(&self) -> BTreeMap<PathBuf, PathBuf> {
        lock(&self.stand_ins).clone()
    }

    /// Files that were chosen in a dialog have lost their folders, so the only one of the right name will do.
    fn stand_in(&self, path: &Path) -> Option<PathBuf> {
        let (files, name) = (lock(&self.bytes), path.file_name().filter(|_| !path.starts_with(LOOK))?);
        let is_namesake = |other: &&PathBuf| other.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let mut found = files.keys().filter(|other| !other.starts_with(LOOK)).filter(is_namesake);
        let only = found.next().filter(|_| found.next().is_none())?;
        lock(&self.stand_ins).insert(path.into(), only.clone());
        Some(only.clone())
    }
}

impl ByteSource for Files {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let is_there = lock(&self.bytes).contains_key(path);
        let found = if is_there { Some(path.into()) } else { self.stand_in(path) };
        match found.and_then(|path| lock(&self.bytes).get(&path).cloned()) {
            Some(bytes) if bytes.len() as u64 > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            bytes => bytes.ok_or_else(|| io::ErrorKind::NotFound.into()),
        }
    }
}
