//! Finds shader files, and holds what features have added to every shader.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::{Content, Diagnostic, Place};

use super::condition::Condition;
use super::flags::{Flag, FlagNames, FlagSet};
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
    /// Shaders that stand in for others, by content path.
    pub replacements: FxHashMap<String, String>,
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

    pub fn file(&mut self, path: &str) -> Result<Arc<SourceModule>, Diagnostic> {
        if !self.asked.contains(path) {
            self.asked.insert(path.into());
        }
        if !self.files.contains_key(path) {
            let (file, tried) = self.content.trace(|content| content.find(path));
            self.paths.extend(tried.into_iter().map(|file| (file, path.into())));
            let module = file.and_then(|file| {
                let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
                if text.contains("[[FX]]") || !is_wesl(path) {
                    let message = format!("{} is not a WESL or WGSL shader; Horde3D's GLSL cannot be run", file.name);
                    return Err(Diagnostic::error("glsl-shader", message)
                        .at(Place::file(file.name))
                        .help("port it to a .wesl file and name that in the material; see docs/horde3d.md"));
                }
                on_deep_stack(|| SourceModule::read(file.name, file.path, text.into_owned(), &mut self.flags))
                    .map(Arc::new)
            });
            self.files.insert(path.into(), module);
        }
        self.files[path].clone()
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
