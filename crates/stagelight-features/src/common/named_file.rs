//! A file that a setting names, which hot reload must follow even while it is missing.

use std::path::{Path, PathBuf};

use stagelight_assets::{Content, Diagnostic, Located};

/// Every place in which a file was last looked for.
#[derive(Default)]
pub struct NamedFile(Vec<PathBuf>);

impl NamedFile {
    /// Reads it by its own path or a content path.
    pub fn read(&mut self, content: &Content, name: &str) -> Result<Located, Diagnostic> {
        let (file, tried) = content.trace(|content| content.locate(Path::new(name)));
        self.0 = tried;
        file
    }

    /// For `Feature::files`.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.clone()
    }

    /// For `Feature::reload`.
    pub fn is_among(&self, changed: &[PathBuf]) -> bool {
        self.0.iter().any(|path| changed.contains(path))
    }
}
