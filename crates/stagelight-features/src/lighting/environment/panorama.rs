//! The image that the setting `environment` names: read in the background, and again when it is saved.

use stagelight_assets::paced::at_once;
use stagelight_assets::{Content, Diagnostic, read_texture};
use stagelight_core::{Panicked, Task};

use super::prefilter::{Prefiltered, prefilter};
use crate::common::named_file::NamedFile;

type Reading = (NamedFile, Result<Prefiltered, Diagnostic>);

#[derive(Default)]
pub(super) struct Panorama {
    /// What the setting last said.
    name: String,
    loading: Option<Task<Reading>>,
    pub file: NamedFile,
    pub ready: Option<Prefiltered>,
}

impl Panorama {
    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Starts on the image of this name, unless it is the present one. True if it was not.
    pub fn follow(&mut self, name: &str, content: &Content) -> bool {
        if self.name == name {
            return false;
        }
        *self = Self { name: name.into(), ..Self::default() };
        if name != "none" {
            let (content, name) = (content.clone(), self.name.clone());
            let job = async move || content.when_whole(async |content| read(content, &name).await).await;
            self.loading = Some(Task::spawn(job));
        }
        true
    }

    /// The outcome of the load, if it has just ended. With `waits`, it does end.
    pub fn collect(&mut self, waits: bool) -> Option<Result<(), Diagnostic>> {
        // A host's source of bytes may panic.
        let reading = self.loading.as_mut()?.take(waits)?.unwrap_or_else(|Panicked| {
            let problem = Diagnostic::error("load-failed", format!("loading {} ended in a panic", self.name));
            (NamedFile::default(), Err(problem))
        });
        Some(self.adopt(reading))
    }

    /// Reads it again at once. If that fails, the last image stays.
    pub fn reload(&mut self, content: &Content) -> Result<(), Diagnostic> {
        self.adopt(at_once(read(content, &self.name)))
    }

    fn adopt(&mut self, (file, image): Reading) -> Result<(), Diagnostic> {
        (self.loading, self.file) = (None, file);
        self.ready = Some(image?);
        Ok(())
    }
}

async fn read(content: &Content, name: &str) -> Reading {
    let mut file = NamedFile::default();
    let image = file.read(content, name).and_then(|found| read_texture(&found, &content.limits));
    match image {
        Ok(image) => (file, Ok(prefilter(image).await)),
        Err(problem) => (file, Err(problem)),
    }
}
