//! The glTF reader.

mod files;
mod materials;
mod meshes;
mod scenes;

use stagelight_assets::{Content, Diagnostics, ModelData, read_gltf_bytes};

use crate::samples::models::Gltf;

fn try_read(bytes: &[u8]) -> Result<(ModelData, Diagnostics), Diagnostics> {
    let mut warnings = Diagnostics::default();
    read_gltf_bytes(&Content::default(), "sample.glb", bytes, &mut warnings).map(|model| (model, warnings))
}

/// A model that gives no warning.
fn read(file: &Gltf) -> ModelData {
    let (model, warnings) = try_read(&file.glb()).unwrap();
    assert!(warnings.is_empty(), "{warnings}");
    model
}
