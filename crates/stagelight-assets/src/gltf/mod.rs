//! glTF 2.0 files to [`ModelData`].

mod accessors;
mod animations;
mod buffers;
mod census;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod images;
mod json;
mod layers;
mod materials;
mod meshes;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod optics;
mod pointers;
mod primitives;
mod reflectance;
mod skins;
mod specular_glossiness;

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use self::json::Int;
use crate::budget::Budget;
use crate::{Content, Diagnostic, Diagnostics, Located, ModelData, Place, paced};

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// More warnings than this from one file would only bury the first.
const MAX_WARNINGS: usize = 200;

/// Reads a `.gltf` or `.glb` file, with the buffers and images that it names.
///
/// A texture that cannot be read is a warning. Decoding runs on rayon's threads.
pub fn read_gltf(content: &Content, path: &Path, warnings: &mut Diagnostics) -> Result<ModelData, Diagnostics> {
    read_gltf_file(content, &content.open(path)?, warnings)
}

/// Like [`read_gltf`], for a file that [`Content`] has already found.
pub fn read_gltf_file(content: &Content, file: &Located, warnings: &mut Diagnostics) -> Result<ModelData, Diagnostics> {
    paced::at_once(read(content, file, &file.bytes, warnings))
}

/// Like [`read_gltf`], for a file in memory. Other files that it names are content paths, relative to `name`.
pub fn read_gltf_bytes(
    content: &Content,
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<ModelData, Diagnostics> {
    paced::at_once(read(content, &Located::in_memory(name, Vec::new()), bytes, warnings))
}

pub(crate) async fn read(
    content: &Content,
    file: &Located,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<ModelData, Diagnostics> {
    let placed = |problem: Diagnostic| match problem.place {
        Some(_) => problem,
        None => problem.at(Place::file(file.name.clone())),
    };
    let job = Job {
        content,
        file,
        budget: Budget::new(content.limits),
        warnings: Mutex::default(),
        sources: Mutex::default(),
    };
    let model = read_model(&job, bytes).await;

    // Threads report in any order.
    let mut found = job.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
    found.sort_by(|a, b| (a.id, &a.message).cmp(&(b.id, &b.message)));
    found.dedup();
    warnings.extend(found.into_iter().take(MAX_WARNINGS).map(placed));
    let mut sources = job.sources.into_inner().unwrap_or_else(PoisonError::into_inner);
    sources.sort();
    sources.dedup();
    sources.splice(..0, file.path.clone());
    Ok(ModelData { name: file.name.to_string(), sources, ..model.map_err(placed)? })
}

async fn read_model(job: &Job<'_>, bytes: &[u8]) -> Result<ModelData> {
    let (doc, binary) = document::parse(job, bytes)?;
    let layout = nodes::Layout::new(&doc)?;
    census::check(job, &doc, &layout)?;
    let buffers = buffers::read_buffers(job, &doc, binary)?;
    let file = Gltf { job, doc: &doc, views: buffers::read_views(job, &doc, &buffers).await? };

    let mut model = ModelData::default();
    let uv_sets = materials::read(&file, &mut model).await?;
    pointers::prepare_materials(&doc, &mut model.materials);
    let parts = meshes::read(&file, &layout, &uv_sets, &mut model).await?;
    let instances = nodes::read(&file, &layout, &parts, &mut model)?;
    skins::read(&file, &layout, &mut model)?;
    model.clips = animations::read(&file, &layout, &instances, &model.nodes)?;
    Ok(model)
}

/// What all the steps of one read share.
struct Job<'a> {
    content: &'a Content,
    file: &'a Located,
    budget: Budget,
    warnings: Mutex<Vec<Diagnostic>>,
    sources: Mutex<Vec<PathBuf>>,
}

impl Job<'_> {
    fn warn(&self, id: &'static str, message: String, help: &str) {
        self.report(Diagnostic::warning(id, message).help(help));
    }

    fn report(&self, warning: Diagnostic) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    /// Counts `count` things of `bytes_each` against the limit on decoded bytes. Call it before allocating them.
    fn spend(&self, count: usize, bytes_each: usize) -> Result<()> {
        self.budget.spend(count, bytes_each)
    }

    fn check_node_count(&self, count: usize) -> Result<()> {
        let limit = self.content.limits.nodes;
        if count > limit {
            return Err(Diagnostic::error("over-limit", format!("{count} nodes are over the limit of {limit}"))
                .help("split the model, or raise `Limits::nodes`"));
        }
        Ok(())
    }

    #[cfg(feature = "draco")]
    fn unspent(&self) -> u64 {
        self.budget.unspent()
    }
}

/// A parsed document with the bytes of each buffer view.
struct Gltf<'a> {
    job: &'a Job<'a>,
    doc: &'a json::Document,
    views: Vec<Cow<'a, [u8]>>,
}

fn broken(cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error("broken-gltf", cause).help("the file breaks glTF's rules; export it again")
}

/// The item that an index in the file refers to.
fn item<'a, T>(items: &'a [T], index: Int, kind: &str) -> Result<&'a T> {
    items.get(index.get()).ok_or_else(|| broken(format!("there is no {kind} {index}: the file has {}", items.len())))
}

/// The meaning of a keyword, written in any case.
fn keyword<T: Copy>(written: &str, what: &str, known: &[(&str, T)]) -> Result<T> {
    known.iter().find(|(name, _)| name.eq_ignore_ascii_case(written)).map(|&(_, meaning)| meaning).ok_or_else(|| {
        let names: Vec<&str> = known.iter().map(|&(name, _)| name).collect();
        broken(format!("\"{written}\" is not a known {what}")).help(format!("use one of {}", names.join(", ")))
    })
}

/// Says which part of the document a problem is in.
fn within(kind: &str, index: impl Display) -> impl FnOnce(Diagnostic) -> Diagnostic {
    move |mut problem| {
        problem.message = format!("{kind} {index}: {}", problem.message);
        problem
    }
}

/// Maps on all threads, and fails with the first problem in the file's order.
async fn map_parallel<'a, T: Sync, U: Send>(
    items: &'a [T],
    map: impl Fn(usize, &'a T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let results = paced::map(items.iter().enumerate().collect(), async |(index, item)| map(index, item)).await;
    results.into_iter().collect()
}
