//! Hot reload: notices when a renderer's files are saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::{Diagnostic, Error, Renderer};

/// One save is several events, and an editor may remove a file before it writes the new one.
const QUIET: Duration = Duration::from_millis(50);
/// How often the renderer is asked which files it uses.
const RELIST: Duration = Duration::from_millis(200);
/// How far a file's time may lag behind the clock.
const CLOCK_TICK: Duration = Duration::from_millis(20);

/// Reloads a renderer's pipelines, materials, shaders, textures, models and clips as they are saved.
///
/// It follows [`Renderer::files`], so what is loaded later is watched too, and so is a missing file until it appears.
/// It needs the cargo feature `hot-reload`.
///
/// ```no_run
/// # let mut renderer = stagelight::headless()?;
/// let mut watcher = stagelight::Watcher::new(&renderer)?;
/// // Before each frame:
/// if let Err(error) = watcher.poll(&mut renderer) {
///     eprintln!("{error}");
/// }
/// # Ok::<(), stagelight::Error>(())
/// ```
#[derive(Debug)]
pub struct Watcher {
    notifier: RecommendedWatcher,
    /// The paths of events since the last poll, filled by the notifier's thread.
    inbox: Arc<Mutex<BTreeMap<PathBuf, Instant>>>,
    /// By the renderer's name for each.
    files: BTreeMap<PathBuf, Watched>,
    /// Folders are watched, not files, since saving by rename replaces the file.
    folders: BTreeSet<PathBuf>,
    /// Files that have changed, and when each last did.
    pending: BTreeMap<PathBuf, Instant>,
    listed_at: (Instant, SystemTime),
}

#[derive(Debug)]
struct Watched {
    /// Its name within its real folder, and the file that this leads to. They differ for a link.
    places: [PathBuf; 2],
    existed: bool,
}

impl Watched {
    fn new(path: &Path) -> Self {
        let name = resolved(&std::path::absolute(path).unwrap_or_else(|_| path.into()));
        let linked = name.read_link().ok().zip(name.parent()).map(|(target, folder)| resolved(&folder.join(target)));
        let file = name.canonicalize().ok().or(linked).unwrap_or_else(|| name.clone());
        Self { existed: file.exists(), places: [name, file] }
    }
}

/// The path as events will spell it: with no link in as much of its folder as exists.
fn resolved(path: &Path) -> PathBuf {
    let real = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.into())
}

impl Watcher {
    /// Starts to watch the renderer's files.
    pub fn new(renderer: &Renderer) -> Result<Self, Error> {
        let inbox = Arc::<Mutex<BTreeMap<_, _>>>::default();
        let filled = inbox.clone();
        let receive = move |event: notify::Result<Event>| {
            let paths = event.map(concerned).unwrap_or_default().into_iter().map(|path| (path, Instant::now()));
            filled.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = Self {
            notifier: RecommendedWatcher::new(receive, config).map_err(refusal)?,
            inbox,
            files: BTreeMap::new(),
            folders: BTreeSet::new(),
            pending: BTreeMap::new(),
            listed_at: (Instant::now(), SystemTime::now()),
        };
        watcher.files = renderer.files().into_iter().map(|path| (path.clone(), Watched::new(&path))).collect();
        watcher.watch_folders()?;
        Ok(watcher)
    }

    /// Starts to reload what was saved since the last call, and says whether a reload has ended. Call it before each
    /// frame. It never waits for a change, and models and textures are read in the background.
    ///
    /// After an error the renderer goes on drawing with the last good form of what is broken. `Ok(true)` means that
    /// nothing is broken any more.
    pub fn poll(&mut self, renderer: &mut Renderer) -> Result<bool, Error> {
        let changed = self.changes(renderer)?;
        if !changed.is_empty() {
            renderer.reload_in_background(&changed);
        }
        renderer.advance_loads()?;
        Ok(renderer.take_reloaded().transpose()?.is_some())
    }

    /// The files that were saved since the last call, for a host that calls [`Renderer::reload`] itself.
    pub fn changes(&mut self, renderer: &Renderer) -> Result<Vec<PathBuf>, Error> {
        if self.listed_at.0.elapsed() >= RELIST {
            self.list(renderer)?;
        }
        let events = std::mem::take(&mut *self.inbox.lock().unwrap_or_else(PoisonError::into_inner));
        if !events.is_empty() {
            self.receive(&events)?;
        }
        let mut changed = Vec::new();
        for (path, _) in self.pending.extract_if(.., |_, last| last.elapsed() >= QUIET) {
            let Some(file) = self.files.get_mut(&path) else { continue };
            let exists = path.exists();
            // A new folder is news for each file that might be in it, and most are not.
            if std::mem::replace(&mut file.existed, exists) || exists {
                changed.push(path);
            }
        }
        Ok(changed)
    }

    fn receive(&mut self, events: &BTreeMap<PathBuf, Instant>) -> Result<(), Diagnostic> {
        let mut any = false;
        for (path, file) in &mut self.files {
            let above = file.places.iter().flat_map(|place| place.ancestors().chain([Path::new("")]));
            if let Some(last) = above.filter_map(|place| events.get(place)).max() {
                self.pending.insert(path.clone(), *last);
                (file.places, any) = (Watched::new(path).places, true);
            }
        }
        // A folder that was replaced is a new one to the notifier, whatever its name.
        for folder in self.folders.extract_if(.., |folder| folder.ancestors().any(|above| events.contains_key(above))) {
            _ = self.notifier.unwatch(&folder);
        }
        if any { self.watch_folders() } else { Ok(()) }
    }

    fn list(&mut self, renderer: &Renderer) -> Result<(), Diagnostic> {
        let (_, since) = std::mem::replace(&mut self.listed_at, (Instant::now(), SystemTime::now()));
        let mut paths = renderer.files();
        if paths.iter().eq(self.files.keys()) {
            return Ok(());
        }
        self.files.retain(|path, _| paths.binary_search(path).is_ok());
        paths.retain(|path| !self.files.contains_key(path));
        self.files.extend(paths.iter().map(|path| (path.clone(), Watched::new(path))));
        let watching = self.watch_folders();
        // A new file may have been saved after it was read and before it was watched.
        let recent =
            |path: &PathBuf| path.metadata().and_then(|file| file.modified()).is_ok_and(|at| at + CLOCK_TICK > since);
        self.pending.extend(paths.into_iter().filter(recent).map(|path| (path, Instant::now())));
        watching
    }

    /// Watches the nearest folder that exists above each file. One that is refused is not asked for again.
    fn watch_folders(&mut self) -> Result<(), Diagnostic> {
        let places = self.files.values().flat_map(|file| &file.places);
        let parents: BTreeSet<&Path> = places.filter_map(|place| place.parent()).collect();
        let nearest = |parent: &Path| parent.ancestors().find(|folder| folder.is_dir()).map(PathBuf::from);
        let wanted: BTreeSet<PathBuf> = parents.into_iter().filter_map(nearest).collect();
        for folder in self.folders.difference(&wanted) {
            _ = self.notifier.unwatch(folder);
        }
        let mut outcome = Ok(());
        for folder in wanted.difference(&self.folders) {
            outcome = outcome.and(self.notifier.watch(folder, RecursiveMode::NonRecursive).map_err(refusal));
        }
        self.folders = wanted;
        outcome
    }
}

/// The paths under which something changed. The empty one stands for everything.
fn concerned(event: Event) -> Vec<PathBuf> {
    match event.kind {
        _ if event.need_rescan() => vec![PathBuf::new()],
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => event.paths,
        // Some systems say that a folder was modified whenever anything in it was.
        _ => event.paths.into_iter().filter(|path| !path.is_dir()).collect(),
    }
}

fn refusal(cause: notify::Error) -> Diagnostic {
    let problem = Diagnostic::error("watch-failed", format!("cannot watch for changes: {cause}"));
    problem.help("on Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances")
}
