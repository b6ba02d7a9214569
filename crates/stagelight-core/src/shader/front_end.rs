//! Shaders in other languages than WESL. A front end turns each of their variants into WESL, which is then linked,
//! packed and bound as any other.

use std::sync::Arc;

use stagelight_assets::{Content, Diagnostic, Diagnostics, Located};

/// Reads a shader language. [`Registry::front_end`](crate::Registry::front_end) adds one.
pub trait FrontEnd: Send + Sync + 'static {
    /// The extension of its files, in lower case and with no dot.
    fn extension(&self) -> &'static str;

    /// Reads a file. Whatever else it takes from `content` is watched, and reloads the shader.
    fn read(&self, file: &Located, content: &Content) -> Result<Arc<dyn ForeignShader>, Diagnostic>;
}

/// A file that a [`FrontEnd`] has read. As its stages place vertices themselves, meshes are never simplified for it.
/// They are still culled by their own bounds.
pub trait ForeignShader: Send + Sync {
    /// The names of its contexts.
    fn contexts(&self) -> Vec<String>;

    /// The names that a material can set.
    fn parameters(&self) -> Vec<String>;

    /// The flags that a material can choose between, which a check of the file alone tries.
    fn options(&self) -> Vec<String>;

    /// One of its contexts. `has_flag` answers for the draw, and the result serves every draw that agrees on the flags
    /// that were asked about. `QUAD` is set for a full-screen draw.
    fn translate(&self, context: &str, has_flag: &mut dyn FnMut(&str) -> bool) -> Result<Translation, Diagnostic>;
}

/// One variant of a [`ForeignShader`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Translation {
    /// A module with the context `MAIN`.
    pub wesl: String,
    /// For each variable that is bound by another name than its own: its identifier, then that name.
    pub names: Vec<(String, String)>,
    /// For each texture that falls back on an image file: its identifier, then the content path.
    pub images: Vec<(String, String)>,
    /// What its author should hear of.
    pub warnings: Diagnostics,
}
