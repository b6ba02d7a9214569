//! The pipeline and the edited files that a scene is drawn with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use stagelight::{Error, PipelineId, Renderer};
use stagelight_viewer::starter;

use crate::files::{Files, LOOK};

/// Texts, by their paths in the folder [`LOOK`].
pub type Edits = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Look {
    /// The stock pipeline that it starts from.
    pub stock: String,
    pub pipeline: PipelineId,
    pub edits: Edits,
}

impl Look {
    /// Makes the files be these edits, reloads what that changes, and draws with the pipeline from now on.
    pub fn apply(
        renderer: &mut Renderer,
        files: &Files,
        stock: &str,
        before: &Edits,
        edits: Edits,
    ) -> Result<Self, Error> {
        let in_folder = |path: &str| Path::new(LOOK).join(path);
        let paths = before.keys().chain(edits.keys()).filter(|path| before.get(*path) != edits.get(*path));
        let changed: Vec<PathBuf> = paths.map(|path| in_folder(path)).collect();
        for path in &changed {
            files.remove(path);
        }
        // A pipeline's own file is always there, edited or not.
        for (_, (path, bytes)) in starter::stock_pipelines(renderer.content()) {
            files.insert(in_folder(path), bytes.into());
        }
        for (path, text) in &edits {
            files.insert(in_folder(path), text.clone().into());
        }
        if !changed.is_empty() {
            renderer.reload(&changed)?;
        }
        let pipeline = renderer.load_pipeline(in_folder(&format!("{stock}.pipeline.xml")))?;
        renderer.set_default_pipeline(pipeline)?;
        Ok(Self { stock: stock.into(), pipeline, edits })
    }
}
