//! A source of bytes whose files take time to arrive.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use crate::ByteSource;

enum File {
    OnItsWay,
    Here(Vec<u8>),
    Failed(io::ErrorKind, String),
}

type Files = Mutex<FxHashMap<PathBuf, File>>;

/// A [`ByteSource`] whose files arrive some time after they are first asked for, as over a network.
///
/// A background load waits for its files, and they are let go when it ends. Shaders and pipelines are kept.
///
/// ```
/// # use stagelight_assets::{Content, Downloads};
/// let source = Downloads::new(|download| {
///     std::thread::spawn(move || {
///         let bytes = std::fs::read(download.path());
///         download.finish(bytes);
///     });
/// });
/// let content = Content::with_source(std::sync::Arc::new(source));
/// ```
pub struct Downloads {
    start: Box<dyn Fn(Download) + Send + Sync>,
    files: Arc<Files>,
}

impl Downloads {
    /// `start` is called once for each file that is needed, and must not wait for it.
    pub fn new(start: impl Fn(Download) + Send + Sync + 'static) -> Self {
        Self { start: Box::new(start), files: Arc::default() }
    }

    fn files(&self) -> MutexGuard<'_, FxHashMap<PathBuf, File>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ByteSource for Downloads {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut files = self.files();
        match files.get(path) {
            Some(File::Here(bytes)) if bytes.len() as u64 <= max_bytes => return Ok(bytes.clone()),
            Some(File::Here(_)) => return Err(io::ErrorKind::FileTooLarge.into()),
            Some(File::Failed(kind, cause)) => return Err(io::Error::new(*kind, cause.clone())),
            Some(File::OnItsWay) => {}
            None => {
                files.insert(path.into(), File::OnItsWay);
                drop(files);
                (self.start)(Download { path: path.into(), max_bytes, files: Arc::downgrade(&self.files) });
            }
        }
        Err(io::ErrorKind::WouldBlock.into())
    }

    fn is_remote(&self, path: &Path) -> bool {
        matches!(self.files().get(path), None | Some(File::OnItsWay))
    }

    fn release(&self, path: &Path) {
        let mut files = self.files();
        if let Some(File::Here(_) | File::Failed(..)) = files.get(path) {
            files.remove(path);
        }
    }
}

/// One file that [`Downloads`] needs. If it is dropped unfinished, the file is unreadable.
pub struct Download {
    path: PathBuf,
    max_bytes: u64,
    files: Weak<Files>,
}

impl Download {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A longer file would be refused, so there is no use in reading on.
    pub fn max_bytes(&self) -> u64 {
        self.max_bytes
    }

    /// Hands over the file. An error of the kind `NotFound` lets the next content root be tried.
    pub fn finish(mut self, bytes: io::Result<Vec<u8>>) {
        self.store(bytes);
    }

    fn store(&mut self, bytes: io::Result<Vec<u8>>) {
        let Some(files) = std::mem::take(&mut self.files).upgrade() else { return };
        let file = match bytes {
            Ok(bytes) => File::Here(bytes),
            Err(cause) => {
                // That kind would have the file waited for for ever.
                let kind = Some(cause.kind()).filter(|kind| *kind != io::ErrorKind::WouldBlock);
                File::Failed(kind.unwrap_or(io::ErrorKind::Other), cause.to_string())
            }
        };
        files.lock().unwrap_or_else(PoisonError::into_inner).insert(std::mem::take(&mut self.path), file);
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        self.store(Err(io::Error::other("its download was given up")));
    }
}
