//! Where files come from: content roots, a host's own source of bytes, and built-in content.

use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::source::{Disk, Traced};
use crate::{ByteSource, Diagnostic, Place, paced};

/// The id of the error for a file that is still on its way.
pub const PENDING_FILE: &str = "pending-file";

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
        // A page has 4 GiB in all, and cannot go on once that has run out.
        let (file_bytes, decoded_bytes) = if usize::BITS < 64 { (512 << 20, 1 << 30) } else { (2 << 30, 3 << 30) };
        Self { file_bytes, decoded_bytes, texture_side: 16_384, nodes: 4_000_000, nesting: 512 }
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

impl Located {
    /// A file that the host already holds.
    pub fn in_memory(name: impl Into<Arc<str>>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { name: name.into(), path: None, bytes: bytes.into() }
    }
}

/// Finds the files that other files name: in each root in order, then among the built-in ones.
#[derive(Clone)]
pub struct Content {
    source: Arc<dyn ByteSource>,
    roots: Vec<PathBuf>,
    built_in: Arc<Vec<(String, Cow<'static, [u8]>)>>,
    /// The files that were found to be on their way, by this or by a clone.
    awaited: Arc<Mutex<Vec<PathBuf>>>,
    /// The largest input to accept.
    pub limits: Limits,
    /// Whether a path inside a file may lead out of the roots and that file's own folder, by name or by a link.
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
        let (built_in, awaited) = Default::default();
        Self { source, roots: Vec::new(), built_in, awaited, limits: Limits::default(), allow_outside_paths: false }
    }

    /// What it reads from: the disk, unless it was given another source.
    pub fn source(&self) -> Arc<dyn ByteSource> {
        self.source.clone()
    }

    /// Reads from `source` from now on. The roots, the limits and the built-in files stay.
    pub fn set_source(&mut self, source: Arc<dyn ByteSource>) {
        (self.source, self.awaited) = (source, Arc::default());
    }

    /// The roots, in the order that they are searched.
    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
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

    /// Runs `read`, and also returns every path that it tried, in sorted order. Those that were missing are among
    /// them, so the result can change only if one of these files changes or appears.
    pub fn trace<T>(&self, read: impl FnOnce(&Self) -> T) -> (T, Vec<PathBuf>) {
        paced::at_once(self.trace_paced(async |content| read(content)))
    }

    /// As [`trace`](Self::trace), for [paced](crate::paced) work.
    #[doc(hidden)]
    pub async fn trace_paced<T>(&self, read: impl AsyncFnOnce(&Self) -> T) -> (T, Vec<PathBuf>) {
        let traced = Arc::new(Traced { source: self.source.clone(), paths: Mutex::default() });
        let value = read(&Self { source: traced.clone(), ..self.clone() }).await;
        let mut paths = std::mem::take(&mut *traced.paths.lock().unwrap_or_else(PoisonError::into_inner));
        paths.sort_unstable();
        paths.dedup();
        (value, paths)
    }

    /// Runs `read` again each time that the files which it missed have arrived, until it misses none.
    #[doc(hidden)]
    pub async fn when_whole<T>(&self, read: impl AsyncFn(&Self) -> T) -> T {
        let own = Self { awaited: Arc::default(), ..self.clone() };
        loop {
            let (value, paths) = own.trace_paced(&read).await;
            if !own.awaits_files() {
                for path in paths {
                    self.source.release(&path);
                }
                return value;
            }
            drop(value);
            while own.take_arrived().is_none() {
                paced::idle().await;
            }
        }
    }

    /// Whether a read has missed a file that was on its way.
    #[doc(hidden)]
    pub fn awaits_files(&self) -> bool {
        !self.awaited().is_empty()
    }

    /// Those files, once all have arrived or failed to.
    #[doc(hidden)]
    pub fn take_arrived(&self) -> Option<Vec<PathBuf>> {
        let mut awaited = self.awaited();
        // Another load may have released one since, and a read asks for it again.
        let is_on_its_way = |path: &PathBuf| {
            self.source.is_remote(path)
                && (self.source.read(path, self.limits.file_bytes))
                    .is_err_and(|it| it.kind() == io::ErrorKind::WouldBlock)
        };
        let have_arrived = !awaited.is_empty() && !awaited.iter().any(is_on_its_way);
        have_arrived.then(|| std::mem::take(&mut *awaited))
    }

    fn awaited(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The content paths of what lies in the roots, shallowest first. It ends after some thousands, since a root may
    /// be a home folder.
    pub fn listing(&self) -> Vec<String> {
        const MOST: usize = 20_000;
        let mut found: Vec<(&Path, String)> = self.roots.iter().map(|root| (root.as_path(), String::new())).collect();
        let mut next = 0;
        while let Some((root, folder)) = found.get(next).filter(|_| found.len() < MOST).cloned() {
            let mut names = self.source.list(&root.join(&folder));
            names.retain(|name| !name.starts_with('.'));
            names.sort_unstable();
            let separator = if folder.is_empty() { "" } else { "/" };
            found.extend(names.into_iter().map(|name| (root, format!("{folder}{separator}{name}"))));
            next += 1;
        }
        found.into_iter().skip(self.roots.len()).map(|(_, path)| path).collect()
    }

    /// Reads a file that the host or the user named, wherever it is.
    pub fn open(&self, path: &Path) -> Result<Located, Diagnostic> {
        self.try_open(path)?.ok_or_else(|| {
            let name = path.display().to_string();
            let problem = Diagnostic::error("missing-file", format!("cannot read {name}: there is no such file"));
            suggest(problem.at(Place::file(name)), self.spellings(Path::new(""), path).pop())
        })
    }

    /// Reads a content path, as XML files and shaders write them. Either kind of slash separates folders.
    pub fn find(&self, path: &str) -> Result<Located, Diagnostic> {
        self.search(path, None, Path::new(""))
    }

    /// Reads a file by its own path or, if there is no such file, by a content path.
    pub fn locate(&self, path: &Path) -> Result<Located, Diagnostic> {
        self.open(path).or_else(|problem| match (problem.id, path.to_str()) {
            ("missing-file", Some(name)) if path.is_relative() => self.find(name).map_err(|other| match other.id {
                // The rule on leaving the roots is for paths inside files, so here it would hide a plain misspelling.
                "outside-path" => problem,
                "missing-file" if self.roots.is_empty() || problem.help.is_some() => problem,
                _ => other,
            }),
            _ => Err(problem),
        })
    }

    /// Reads a path that `file` gives relative to its own folder. If it is not there, this goes on as [`Self::find`].
    #[doc(hidden)]
    pub fn find_beside(&self, file: &Located, path: &str) -> Result<Located, Diagnostic> {
        match &file.path {
            Some(own) => self.search(path, own.parent(), Path::new("")),
            // With no folder, a relative name stands for a content path.
            None => {
                let folder = Path::new(&*file.name).parent().filter(|folder| folder.is_relative());
                self.search(path, None, folder.unwrap_or(Path::new("")))
            }
        }
    }

    fn try_open(&self, path: &Path) -> Result<Option<Located>, Diagnostic> {
        let name: Arc<str> = path.display().to_string().into();
        let limit = self.limits.file_bytes;
        let problem = match self.source.read(path, limit) {
            Ok(bytes) => return Ok(Some(Located { name, path: Some(path.into()), bytes: bytes.into() })),
            Err(cause) => match cause.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => return Ok(None),
                io::ErrorKind::WouldBlock => {
                    let mut awaited = self.awaited();
                    if !awaited.iter().any(|known| known == path) {
                        awaited.push(path.into());
                    }
                    Diagnostic::error(PENDING_FILE, format!("{name} has not arrived yet"))
                        .help("load it in the background, or within `Renderer::when_fetched`")
                }
                io::ErrorKind::FileTooLarge => {
                    Diagnostic::error("over-limit", format!("{name} is over the limit of {limit} bytes"))
                        .help("make it smaller, or raise `Limits::file_bytes`")
                }
                _ => Diagnostic::error("unreadable-file", format!("cannot read {name}: {cause}")),
            },
        };
        Err(problem.at(Place::file(name)))
    }

    fn search(&self, written: &str, own_folder: Option<&Path>, prefix: &Path) -> Result<Located, Diagnostic> {
        let slashed = written.replace('\\', "/");
        let path = join(prefix, Path::new(&slashed));
        // Windows would fetch "//host/share" from the network, and "/??/" reaches the same places, and devices.
        if slashed.starts_with("//") || slashed.contains("://") || path.starts_with("/??") {
            return Err(Diagnostic::error(
                "remote-path",
                format!("\"{written}\" is an address, and nothing is fetched"),
            )
            .help("copy the file beside the one that names it, and use a relative path"));
        }
        let folders: Vec<&Path> = own_folder.into_iter().chain(self.roots.iter().map(PathBuf::as_path)).collect();
        let leaves = path.components().any(|part| !matches!(part, Component::Normal(_)));
        let is_allowed = |candidate: &Path| {
            !leaves || self.allow_outside_paths || folders.iter().any(|folder| contains(folder, candidate))
        };

        let mut candidates: Vec<PathBuf> = folders.iter().map(|folder| join(folder, &path)).collect();
        candidates.extend(path.has_root().then(|| path.clone()));
        let (allowed, refused): (Vec<_>, Vec<_>) = candidates.iter().partition(|candidate| is_allowed(candidate));
        let outside = |how: &str| {
            Diagnostic::error("outside-path", format!("\"{written}\" leads out of the content folders{how}"))
                .help("move the file inside, add its folder as a content root, or set `allow_outside_paths`")
        };
        let open = |candidate: &Path| {
            if !self.allow_outside_paths && self.is_linked_out(candidate, &folders) {
                return Err(outside(" through a symbolic link"));
            }
            self.try_open(candidate)
        };
        let built_in = self.built_in.iter().find(|(known, _)| Path::new(known) == path);
        // Each of a frame's many built-in shaders would otherwise cost a request that fails.
        for candidate in allowed.iter().filter(|candidate| built_in.is_none() || !self.source.is_remote(candidate)) {
            if let Some(file) = open(candidate)? {
                return Ok(file);
            }
        }
        if let Some((name, bytes)) = built_in {
            return Ok(Located::in_memory(name.as_str(), bytes.clone()));
        }
        // Windows and macOS would have found it in any letter case.
        for folder in &folders {
            let spelt: Vec<_> = self.spellings(folder, &path).iter().map(|spelt| join(folder, spelt)).collect();
            match &spelt[..] {
                [only] if is_allowed(only) => {
                    if let Some(file) = open(only)? {
                        return Ok(file);
                    }
                }
                [first, second, ..] if is_allowed(first) => {
                    let (first, second) = (first.display(), second.display());
                    let message = format!("\"{written}\" could be {first} or {second}, which differ only in case");
                    return Err(Diagnostic::error("ambiguous-path", message).help("spell it as one of them"));
                }
                _ => {}
            }
        }
        if !refused.is_empty() {
            return Err(outside(""));
        }

        let shown =
            |folder: &&Path| if folder.as_os_str().is_empty() { ".".into() } else { folder.display().to_string() };
        let mut searched: Vec<String> = folders.iter().map(shown).collect();
        searched.dedup();
        searched.push("the built-in content".into());
        let problem =
            Diagnostic::error("missing-file", format!("cannot find \"{written}\" in {}", searched.join(", ")));
        let built_in = self.built_in.iter().map(|(known, _)| known).find(|known| known.eq_ignore_ascii_case(&slashed));
        Err(suggest(problem, built_in.map(PathBuf::from)))
    }

    fn is_linked_out(&self, path: &Path, folders: &[&Path]) -> bool {
        let mut folders = folders.iter().filter_map(|folder| self.source.real_path(folder));
        self.source.real_path(path).is_some_and(|real| !folders.any(|folder| real.starts_with(folder)))
    }

    /// The paths in `folder` that differ from `path` only in letter case.
    fn spellings(&self, folder: &Path, path: &Path) -> Vec<PathBuf> {
        const MOST: usize = 16;
        let mut found = vec![PathBuf::new()];
        for part in path.components() {
            let Component::Normal(name) = part else {
                found.iter_mut().for_each(|so_far| so_far.push(part));
                continue;
            };
            let lowercase = name.to_string_lossy().to_lowercase();
            let alike = found.iter().flat_map(|so_far| {
                let names = self.source.list(&folder.join(so_far)).into_iter();
                names.filter(|known| known.to_lowercase() == lowercase).map(|known| so_far.join(known))
            });
            found = alike.take(MOST).collect();
        }
        found.retain(|spelt| spelt != path);
        found.sort_unstable();
        found
    }
}

fn suggest(problem: Diagnostic, other_case: Option<PathBuf>) -> Diagnostic {
    match other_case {
        Some(path) => problem.help(format!("did you mean \"{}\"? Case matters", path.display())),
        None => problem,
    }
}

/// Joins with `.` and `..` resolved by name, as in a URI, so that an archive never sees them.
fn join(folder: &Path, path: &Path) -> PathBuf {
    let mut joined = folder.to_path_buf();
    for part in path.components() {
        match (part, joined.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = joined.pop(),
            _ => joined.push(part),
        }
    }
    joined
}

fn contains(folder: &Path, path: &Path) -> bool {
    let current = std::env::current_dir().unwrap_or_default();
    let (folder, path) = (join(&current, folder), join(&current, path));
    path.strip_prefix(folder).is_ok_and(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))))
}
