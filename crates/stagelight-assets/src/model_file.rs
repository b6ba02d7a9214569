//! Picks the reader of a model file.

use std::path::Path;

use crate::{Content, Diagnostic, Diagnostics, ModelData, Place, read_gltf, read_horde3d_scene};

/// Reads a `.gltf` or `.glb` file, or a Horde3D scene (`.xml`), going by its extension in any case.
///
/// The file's own folder is searched after the roots of `content`.
pub fn read_model(content: &Content, path: &Path, warnings: &mut Diagnostics) -> Result<ModelData, Diagnostics> {
    let mut content = content.clone();
    content.add_root(path.parent().unwrap_or(path));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let help = match extension.as_str() {
        "gltf" | "glb" => return read_gltf(&content, path, warnings),
        "xml" => return read_horde3d_scene(&content, path, warnings),
        "geo" => "open the .scene.xml that uses this geometry",
        _ => "models are .gltf, .glb or .scene.xml; export it as glTF",
    };
    // A mistyped name or a folder is the likelier fault, and has its own message.
    content.open(path)?;
    let name = path.display().to_string();
    let problem = Diagnostic::error("unknown-format", format!("{name} is not a kind of model that Stagelight reads"));
    Err(problem.at(Place::file(name)).help(help).into())
}
