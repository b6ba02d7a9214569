//! Picks the reader of a model file.

use std::path::Path;

use crate::{
    AlphaMode, Content, Diagnostic, Diagnostics, ModelData, Place, Severity, gltf, paced, read_horde3d_scene,
    read_material,
};

/// Reads a `.gltf` or `.glb` file, or a Horde3D scene (`.xml`), going by its extension in any case.
///
/// `path` is the file's own, or a content path. For what the file names, its own folder is searched after the roots of
/// `content`. A glTF material that is named after a material file, such as `toon.material.xml`, takes that file's
/// shader, class, flags and values.
pub fn read_model(content: &Content, path: &Path, warnings: &mut Diagnostics) -> Result<ModelData, Diagnostics> {
    paced::at_once(read_model_paced(content, path, warnings))
}

/// As [`read_model`], a slice at a time.
pub async fn read_model_paced(
    content: &Content,
    path: &Path,
    warnings: &mut Diagnostics,
) -> Result<ModelData, Diagnostics> {
    // A mistyped name or a folder is a likelier fault than the format, and has its own message.
    let file = content.locate(path)?;
    let (path, mut content) = (file.path.as_deref().unwrap_or(path), content.clone());
    content.add_root(path.parent().unwrap_or(path));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let help = match extension.as_str() {
        "gltf" | "glb" => {
            let mut model = gltf::read(&content, &file, &file.bytes, warnings).await?;
            for index in 0..model.materials.len() {
                apply_material_file(&content, &mut model, index, warnings);
            }
            return Ok(model);
        }
        "xml" => return read_horde3d_scene(&content, path, warnings),
        "geo" => "open the .scene.xml that uses this geometry",
        _ => "models are .gltf, .glb or .scene.xml; export it as glTF",
    };

    let name = path.display().to_string();
    let problem = Diagnostic::error("unknown-format", format!("{name} is not a kind of model that Stagelight reads"));
    Err(problem.at(Place::file(name)).help(help).into())
}

/// Lays the material file that a material is named after, if any, over what the model says.
fn apply_material_file(content: &Content, model: &mut ModelData, index: usize, warnings: &mut Diagnostics) {
    let name = &model.materials[index].name;
    if !name.to_ascii_lowercase().ends_with(".material.xml") {
        return;
    }
    let mut file = match read_material(content, name, warnings) {
        Ok(file) => file,
        Err(problems) => {
            return warnings.extend(problems.into_iter().map(|mut problem| {
                problem.place.get_or_insert_with(|| Box::new(Place::file(&*model.name)));
                Diagnostic { severity: Severity::Warning, ..problem }
            }));
        }
    };
    for material in &mut file.materials {
        // The file's first material is not added, so those that it links to move up by one.
        material.link = material.link.map(|link| model.materials.len() + link - 1);
        for (_, slot) in material.textures.iter_mut() {
            slot.texture += model.textures.len();
        }
    }
    let (own, given) = (&mut model.materials[index], file.materials.remove(0));
    own.uniforms.retain(|(name, _)| given.uniforms.iter().all(|(other, _)| other != name));
    own.textures.retain(|(name, _)| given.textures.iter().all(|(other, _)| other != name));
    own.uniforms.extend(given.uniforms);
    own.textures.extend(given.textures);
    own.flags.extend(given.flags);
    own.shader = given.shader.or(own.shader.take());
    own.alpha = if given.alpha == AlphaMode::Opaque { own.alpha } else { given.alpha };
    own.double_sided |= given.double_sided;
    (own.class, own.link, own.places) = (given.class, given.link, given.places);
    model.materials.append(&mut file.materials);
    model.textures.append(&mut file.textures);
    model.sources.append(&mut file.sources);
}
