//! Finds shader files, and holds what features have added to every shader.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::{Content, Diagnostic, Place};

use super::condition::Condition;
use super::flags::{Flag, FlagNames, FlagSet};
use super::front_end::{ForeignShader, FrontEnd};
use super::hooks::{HookPoint, HookStep};
use super::nesting::on_deep_stack;
use super::open_types::{self, Addition};
use super::source::SourceModule;

#[derive(Clone, Default)]
pub(crate) struct Sources {
    pub content: Content,
    pub flags: FlagNames,
    pub hooks: Vec<HookStep>,
    pub hook_points: Vec<&'static HookPoint>,
    pub additions: Vec<Addition>,
    /// Each condition sets its flag.
    pub implications: Vec<(Condition, Flag)>,
    /// The uniforms that have buffers of their own, and so stay out of the blocks.
    pub unpacked: FxHashSet<String>,
    /// The names that bind in group 0.
    pub shared: FxHashSet<String>,
    /// Content paths of the files whose contexts every surface shader gains.
    pub surface_contexts: Vec<String>,
    /// Shaders that stand in for others, by content path in lower case.
    pub replacements: FxHashMap<String, String>,
    pub front_ends: Vec<Arc<dyn FrontEnd>>,
    /// By content path. Each has an outline among the files, and counts only while that is there.
    foreign: FxHashMap<String, Arc<dyn ForeignShader>>,
    pub(super) files: FxHashMap<String, Result<Arc<SourceModule>, Diagnostic>>,
    /// Every file on disk that was looked for, whether or not it was there and parsed, with its content path.
    pub(super) paths: FxHashSet<(std::path::PathBuf, String)>,
    /// The content paths that were asked for since this was last emptied.
    pub(super) asked: FxHashSet<String>,
    generated: FxHashMap<String, Arc<SourceModule>>,
}

impl Sources {
    pub fn add_implied(&self, flags: &mut FlagSet) {
        while let Some((_, implied)) =
            self.implications.iter().find(|(when, implied)| !flags.contains(*implied) && when.holds(flags))
        {
            flags.set(*implied, true);
        }
    }

    /// Adds to `mentions` the flags that could imply one of them.
    pub(super) fn mention_causes(&self, mentions: &mut FlagSet) {
        loop {
            let before = mentions.clone();
            for (when, _) in self.implications.iter().filter(|(_, implied)| before.contains(*implied)) {
                when.mention(mentions);
            }
            if *mentions == before {
                return;
            }
        }
    }

    /// The members that features have added to the open types.
    pub(super) fn added_members(&mut self) -> Result<Arc<SourceModule>, Diagnostic> {
        self.generated("the features' added members", open_types::module(&self.additions))
    }

    /// Takes over the files that a copy has read.
    pub(super) fn adopt_files(&mut self, copy: Self) {
        for (path, module) in copy.files {
            self.files.entry(path).or_insert(module);
        }
        for (path, shader) in copy.foreign {
            self.foreign.entry(path).or_insert(shader);
        }
        self.generated.extend(copy.generated);
        self.paths.extend(copy.paths);
    }

    pub fn file(&mut self, path: &str) -> Result<Arc<SourceModule>, Diagnostic> {
        if !self.asked.contains(path) {
            self.asked.insert(path.into());
        }
        if !self.files.contains_key(path) {
            let (module, tried) = self.content.clone().trace(|content| on_deep_stack(|| self.read(path, content)));
            self.paths.extend(tried.into_iter().map(|file| (file, path.into())));
            let module = module.map(Arc::new);
            self.files.insert(path.into(), module);
        }
        self.files[path].clone()
    }

    fn read(&mut self, path: &str, content: &Content) -> Result<SourceModule, Diagnostic> {
        let file = content.find(path)?;
        if let Some(front_end) = self.front_end(path) {
            let shader = front_end.read(&file, content)?;
            self.foreign.insert(path.into(), shader.clone());
            return Ok(SourceModule::outline(file.name, file.path, shader.contexts(), shader.parameters()));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
        if text.contains("[[FX]]") || !is_wesl(path) {
            let problem = Diagnostic::error("glsl-shader", format!("{} is not a WESL or WGSL shader", file.name));
            let help = "Horde3D's GLSL needs a name that ends in .shader, and the Cargo feature `horde3d`";
            return Err(problem.at(Place::file(file.name)).help(help));
        }
        SourceModule::read(file.name, file.path, text.into_owned(), &mut self.flags)
    }

    pub fn front_end(&self, path: &str) -> Option<&dyn FrontEnd> {
        let (_, extension) = path.rsplit_once('.')?;
        self.front_ends.iter().map(|known| &**known).rfind(|known| extension.eq_ignore_ascii_case(known.extension()))
    }

    pub(super) fn foreign(&mut self, path: &str) -> Option<Arc<dyn ForeignShader>> {
        self.front_end(path)?;
        self.file(path).ok()?;
        self.foreign.get(path).cloned()
    }

    /// An import names a file with or without its extension.
    pub(super) fn import(&mut self, path: &str) -> Result<Arc<SourceModule>, Diagnostic> {
        if is_wesl(path) {
            return self.file(path);
        }
        self.file(&format!("{path}.wesl")).or_else(|problem| match problem.id {
            "missing-file" => self
                .file(&format!("{path}.wgsl"))
                .map_err(|other| if other.id == "missing-file" { problem } else { other }),
            _ => Err(problem),
        })
    }

    pub(super) fn generated(&mut self, name: &str, text: String) -> Result<Arc<SourceModule>, Diagnostic> {
        if let Some(module) = self.generated.get(&text) {
            return Ok(module.clone());
        }
        let module = Arc::new(SourceModule::read(name.into(), None, text.clone(), &mut self.flags)?);
        self.generated.insert(text, module.clone());
        Ok(module)
    }
}

pub(crate) fn is_wesl(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("wesl") || end.eq_ignore_ascii_case("wgsl"))
}
