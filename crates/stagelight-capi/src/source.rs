//! Where a C host's files come from: its memory, then its callback, then the disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use stagelight::ByteSource;

use crate::api::errors::sl_result::{SL_ERROR_FILE, SL_ERROR_OUT_OF_MEMORY, SL_NONE, SL_OK};
use crate::api::renderer::sl_read_fn;
use crate::boundary::{Callback, Failure, Outcome};
use crate::handles::new_handle;

pub(crate) struct Source {
    memory: Mutex<BTreeMap<String, Vec<u8>>>,
    /// Locked while it runs, so that the host need not guard it against itself.
    callback: Mutex<Callback<sl_read_fn>>,
    disk: Option<Arc<dyn ByteSource>>,
}

/// The file that this thread's callback is being asked for.
struct Request {
    handle: u64,
    max_bytes: u64,
    bytes: io::Result<Vec<u8>>,
}

thread_local! {
    static REQUEST: RefCell<Option<Request>> = const { RefCell::new(None) };
}

/// One spelling for a path on any system: forward slashes, and no `.` parts.
pub(crate) fn plain(path: &Path) -> String {
    let parts: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    parts.to_string_lossy().replace('\\', "/")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Source {
    pub fn new(callback: Callback<sl_read_fn>, disk: Option<Arc<dyn ByteSource>>) -> Self {
        Self { memory: Mutex::default(), callback: Mutex::new(callback), disk }
    }

    pub fn put(&self, path: &str, bytes: Vec<u8>) {
        lock(&self.memory).insert(plain(path.as_ref()), bytes);
    }

    pub fn remove(&self, path: &str) -> bool {
        lock(&self.memory).remove(&plain(path.as_ref())).is_some()
    }

    /// Waits for a callback that is running, and never calls it again. A thread that loads may outlive its renderer.
    pub fn disconnect(&self) {
        lock(&self.callback).0 = None;
    }

    fn ask(&self, path: &str, max_bytes: u64) -> Option<io::Result<Vec<u8>>> {
        let (callback, handle) = (lock(&self.callback), new_handle());
        callback.0?;
        REQUEST.set(Some(Request { handle, max_bytes, bytes: Ok(Vec::new()) }));
        let code = callback.read(path, handle);
        let bytes = REQUEST.take()?.bytes;
        if code == SL_OK as i32 || bytes.is_err() {
            return Some(bytes);
        }
        (code != SL_NONE as i32).then(|| Err(io::Error::other(format!("the read callback returned {code}"))))
    }
}

/// Adds to the file that this thread's callback is being asked for.
pub(crate) fn answer(handle: u64, more: &[u8]) -> Outcome {
    REQUEST.with_borrow_mut(|request| {
        let request = request.as_mut().filter(|request| request.handle == handle);
        let Request { max_bytes, bytes, .. } = request.ok_or_else(|| Failure::handle("request of this thread"))?;
        let (kind, failure) = match bytes {
            Ok(held) if (held.len() + more.len()) as u64 <= *max_bytes => {
                if held.try_reserve(more.len()).is_ok() {
                    held.extend_from_slice(more);
                    return Ok(());
                }
                (ErrorKind::OutOfMemory, Failure::new(SL_ERROR_OUT_OF_MEMORY, "out-of-memory", "the file does not fit"))
            }
            _ => {
                let message = format!("the file is over the limit of {max_bytes} bytes");
                (ErrorKind::FileTooLarge, Failure::new(SL_ERROR_FILE, "over-limit", message))
            }
        };
        *bytes = Err(kind.into());
        Err(failure)
    })
}

impl ByteSource for Source {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let name = plain(path);
        if let Some(bytes) = lock(&self.memory).get(&name) {
            return if bytes.len() as u64 > max_bytes {
                Err(ErrorKind::FileTooLarge.into())
            } else {
                Ok(bytes.clone())
            };
        }
        let from_disk = || self.disk.as_ref().map(|disk| disk.read(path, max_bytes));
        self.ask(&name, max_bytes).or_else(from_disk).unwrap_or_else(|| Err(ErrorKind::NotFound.into()))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let mut names = self.disk.as_ref().map(|disk| disk.list(folder)).unwrap_or_default();
        let folder = plain(folder);
        let name_in_folder = |path: &String| {
            Some(Path::new(path).strip_prefix(&folder).ok()?.iter().next()?.to_string_lossy().into_owned())
        };
        names.extend(lock(&self.memory).keys().filter_map(name_in_folder));
        names.sort_unstable();
        names.dedup();
        names
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let is_on_disk = !lock(&self.memory).contains_key(&plain(path));
        self.disk.as_ref().filter(|_| is_on_disk)?.real_path(path)
    }
}
