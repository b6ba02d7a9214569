//! The state that is shared while one model's files are read, so that each is read once.

use rustc_hash::FxHashMap;

use crate::xml::Document;
use crate::{CameraOutput, Content, Diagnostic, Diagnostics, Located, ModelData, Place};

pub(super) struct Loader<'a> {
    pub content: &'a Content,
    pub model: ModelData,
    pub problems: Diagnostics,
    /// By content path: an index into the model, or why there is none.
    pub materials: FxHashMap<String, Result<usize, Diagnostic>>,
    pub textures: FxHashMap<String, Option<usize>>,
    /// The textures that cameras draw to, which materials name as if they were files.
    pub outputs: Vec<CameraOutput>,
    /// By content path, whether a shader skins with no flag.
    pub skins_unflagged: FxHashMap<String, bool>,
    decoded_bytes: u64,
}

impl<'a> Loader<'a> {
    pub fn new(content: &'a Content, name: &str) -> Self {
        let model = ModelData { name: name.into(), ..ModelData::default() };
        let (problems, materials, textures, outputs, skins_unflagged) = Default::default();
        Self { content, model, problems, materials, textures, outputs, skins_unflagged, decoded_bytes: 0 }
    }

    /// Reads the file that `place` names, and notes it for hot reload.
    pub fn find(&mut self, path: &str, place: Option<&Place>) -> Result<Located, Diagnostic> {
        let file = self.content.find(path).map_err(|problem| match place {
            Some(place) => problem.at(place.clone()),
            None => problem,
        })?;
        self.model.sources.extend(file.path.clone());
        Ok(file)
    }

    pub fn parse(&mut self, file: &Located) -> Result<Document, Diagnostic> {
        Document::parse(file, &self.content.limits, &mut self.problems)
    }

    /// Counts memory that the model takes against the limit.
    pub fn spend(&mut self, bytes: u64) -> Result<(), Diagnostic> {
        self.decoded_bytes = self.decoded_bytes.saturating_add(bytes);
        let most = self.content.limits.decoded_bytes;
        if self.decoded_bytes <= most {
            return Ok(());
        }
        let problem = Diagnostic::error("over-limit", format!("{} takes more than {most} bytes", self.model.name));
        Err(problem.at(Place::file(&*self.model.name)).help("split it, or raise Limits::decoded_bytes"))
    }

    /// The value, or `None` once the problem is recorded.
    pub fn report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    /// Like [`Self::report`], for something that the model can do without.
    pub fn tolerate<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.report(result.map_err(|problem| Diagnostic { severity: crate::Severity::Warning, ..problem }))
    }

    pub fn finish(self, warnings: &mut Diagnostics) -> Result<ModelData, Diagnostics> {
        self.problems.into_result(warnings).map(|()| self.model)
    }
}
