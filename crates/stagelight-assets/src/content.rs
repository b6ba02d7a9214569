//! Where files come from: content roots, a host's own source of bytes, and built-in content.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Diagnostic, Place};

/// A store of files, such as a folder or a game's archive.
pub trait ByteSource: Send + Sync {
    /// The whole of a file. It fails with [`io::ErrorKind::NotFound`] if there is none, and with
    /// [`io::ErrorKind::FileTooLarge`] rather than return more than `max_bytes`.
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>>;
}

struct Disk;

impl ByteSource for Disk {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        if std::fs::metadata(path)?.len() > max_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        std::fs::read(path)
    }
}

/// The largest input that readers accept. Each is checked before the memory is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one file.
    pub file_bytes: u64,
    /// Bytes that one model, or one texture, decodes to.
    pub decoded_bytes: u64,
    /// Texels along one side of a texture.
    pub texture_side: u32,
    /// Nodes in one model.
    pub nodes: usize,
    /// Depth of XML elements, and of files that refer to files.
    pub nesting: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_bytes: 2 << 30, decoded_bytes: 3 << 30, texture_side: 16_384, nodes: 4_000_000, nesting: 512 }
    }
}

/// A file that was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Located {
    /// Its name for messages.
    pub name: Arc<str>,
    /// Where it was read from; `None` for built-in content.
    pub path: Option<PathBuf>,
    /// All of it.
    pub bytes: Cow<'static, [u8]>,
}

/// Finds the files that other files name: in each root in order, then among the built-in ones.
#[derive(Clone)]
pub struct Content {
    source: Arc<dyn ByteSource>,
    roots: Vec<PathBuf>,
    built_in: Arc<Vec<(String, Cow<'static, [u8]>)>>,
    /// The largest input to accept.
    pub limits: Limits,
    /// Whether a path inside a file may lead out of the roots and that file's own folder.
    pub allow_outside_paths: bool,
}

impl Default for Content {
    fn default() -> Self {
        Self::with_source(Arc::new(Disk))
    }
}

impl Content {
    /// Content that reads from `source` instead of the disk.
    pub fn with_source(source: Arc<dyn ByteSource>) -> Self {
        let built_in = Arc::default();
        Self { source, roots: Vec::new(), built_in, limits: Limits::default(), allow_outside_paths: false }
    }

    /// Searches `root` after the roots added earlier.
    pub fn add_root(&mut self, root: impl Into<PathBuf>) {
        let root = root.into();
        if !self.roots.contains(&root) {
            self.roots.push(root);
        }
    }

    /// Offers a file under a content path, such as `shaders/pbr.wesl`, for when no root has it.
    pub fn add_built_in(&mut self, path: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) {
        let (path, files) = (path.into(), Arc::make_mut(&mut self.built_in));
        files.retain(|(known, _)| *known != path);
        files.push((path, bytes.into()));
    }

    /// Every built-in file, with its content path.
    pub fn built_ins(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.built_in.iter().map(|(path, bytes)| (path.as_str(), &**bytes))
    }

    /// Reads a file that the host or the user named, wherever it is.
    pub fn open(&self, path: &Path) -> Result<Located, Diagnostic> {
        let name: Arc<str> = path.display().to_string().into();
        match self.source.read(path, self.limits.file_bytes) {
            Ok(bytes) => Ok(Located { name, path: Some(path.into()), bytes: bytes.into() }),
            Err(cause) => {
                let id = if cause.kind() == io::ErrorKind::NotFound { "missing-file" } else { "unreadable-file" };
                Err(Diagnostic::error(id, format!("cannot read {name}: {cause}")).at(Place::file(name)))
            }
        }
    }

    /// Reads a content path, as XML files and shaders write them.
    pub fn find(&self, path: &str) -> Result<Located, Diagnostic> {
        for root in &self.roots {
            match self.open(&root.join(path)) {
                Err(problem) if problem.id == "missing-file" => {}
                found => return found,
            }
        }
        let built_in = self.built_in.iter().find(|(known, _)| known == path);
        built_in
            .map(|(_, bytes)| Located { name: path.into(), path: None, bytes: bytes.clone() })
            .ok_or_else(|| Diagnostic::error("missing-file", format!("no content root has \"{path}\"")))
    }
}
