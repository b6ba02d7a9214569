//! Stores of bytes: the disk, and what a host puts in its place.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A store of files, such as a folder or a game's archive.
pub trait ByteSource: Send + Sync {
    /// The whole of a file. It fails with [`io::ErrorKind::NotFound`] if there is none, and with
    /// [`io::ErrorKind::FileTooLarge`] rather than return more than `max_bytes`. [`io::ErrorKind::WouldBlock`] says that
    /// the file is on its way, as in [`Downloads`](crate::Downloads).
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>>;

    /// The names in a folder. They are used to find a file that is named in another letter case, and the shaders that
    /// a check may mean.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// Where a file or folder really is, in a store that has links. It keeps a link from leading out of the content
    /// folders. `None` if nothing is there, or if a path is all that it seems.
    fn real_path(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether reading this would have to wait. Such a path is not asked for if there is a built-in file in its place.
    fn is_remote(&self, _path: &Path) -> bool {
        false
    }

    /// Says that a load which read this has ended, so that a copy which was kept for it can go.
    fn release(&self, _path: &Path) {}
}

pub(crate) struct Disk;

impl ByteSource for Disk {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        // Opening a pipe would block and a device may never end, so both are refused unopened.
        let metadata = std::fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"));
        }
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is a device, pipe or socket, not a file"));
        }
        let mut bytes = Vec::new();
        if metadata.len() <= max_bytes {
            bytes.try_reserve_exact(metadata.len() as usize)?;
            std::fs::File::open(path)?.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
        }
        if metadata.len().max(bytes.len() as u64) > max_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Path::new(".").join(path).canonicalize().ok()
    }
}

/// Notes each path that is asked of another source.
pub(crate) struct Traced {
    pub source: Arc<dyn ByteSource>,
    pub paths: Mutex<Vec<PathBuf>>,
}

impl ByteSource for Traced {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.paths.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
        self.source.read(path, max_bytes)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.source.list(folder)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.source.real_path(path)
    }

    fn is_remote(&self, path: &Path) -> bool {
        self.source.is_remote(path)
    }

    fn release(&self, path: &Path) {
        self.source.release(path);
    }
}
