//! The image that the setting `environment` names: read in the background, and again when it is saved.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};

use stagelight_assets::{Content, Diagnostic, read_texture};
use stagelight_core::spawn_job;

use super::prefilter::{Prefiltered, prefilter};
use crate::common::named_file::NamedFile;

type Reading = (NamedFile, Result<Prefiltered, Diagnostic>);

#[derive(Default)]
pub(super) struct Panorama {
    /// What the setting last said.
    name: String,
    loading: Option<Receiver<Reading>>,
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
            let ((sender, receiver), content, name) = (channel(), content.clone(), self.name.clone());
            self.loading = Some(receiver);
            spawn_job(move || {
                // A host's source of bytes may panic, which on a worker would end the process.
                let reading = catch_unwind(AssertUnwindSafe(|| read(&content, &name))).unwrap_or_else(|_| {
                    let problem = Diagnostic::error("load-failed", format!("loading {name} ended in a panic"));
                    (NamedFile::default(), Err(problem))
                });
                _ = sender.send(reading);
            });
        }
        true
    }

    /// The outcome of the load, if it has just ended. With `waits`, it does end.
    pub fn collect(&mut self, waits: bool) -> Option<Result<(), Diagnostic>> {
        let receiver = self.loading.as_ref()?;
        let reading = if waits { receiver.recv().ok() } else { receiver.try_recv().ok() }?;
        Some(self.adopt(reading))
    }

    /// Reads it again at once. If that fails, the last image stays.
    pub fn reload(&mut self, content: &Content) -> Result<(), Diagnostic> {
        self.adopt(read(content, &self.name))
    }

    fn adopt(&mut self, (file, image): Reading) -> Result<(), Diagnostic> {
        (self.loading, self.file) = (None, file);
        self.ready = Some(image?);
        Ok(())
    }
}

fn read(content: &Content, name: &str) -> Reading {
    let mut file = NamedFile::default();
    let image = file.read(content, name).and_then(|found| read_texture(&found, &content.limits));
    (file, image.map(prefilter))
}
