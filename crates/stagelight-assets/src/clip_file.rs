//! Reads one clip apart from any model.

use std::path::Path;

use crate::{ClipData, Content, Diagnostic, Diagnostics, Located, Place, read_gltf_file, read_horde3d_animation};

/// Reads a Horde3D `.anim`, or from a `.gltf` or `.glb` the clip of this name or else the first.
pub fn read_clip(
    content: &Content,
    file: &Located,
    name: Option<&str>,
    warnings: &mut Diagnostics,
) -> Result<ClipData, Diagnostics> {
    let extension = Path::new(&*file.name).extension().unwrap_or_default();
    if !extension.eq_ignore_ascii_case("gltf") && !extension.eq_ignore_ascii_case("glb") {
        return Ok(read_horde3d_animation(file, &content.limits)?);
    }
    let mut model = read_gltf_file(content, file, warnings)?;
    let Some(index) = model.clips.iter().position(|clip| name.is_none_or(|name| clip.name == name)) else {
        let problem = match name {
            Some(name) => Diagnostic::error("unknown-clip", format!("{} has no clip \"{name}\"", file.name))
                .suggest(name, model.clips.iter().map(|clip| clip.name.as_str())),
            None => Diagnostic::error("unknown-clip", format!("{} has no clips", file.name))
                .help("export it with its animations"),
        };
        return Err(problem.at(Place::file(file.name.clone())).into());
    };
    let node_names = model.nodes.into_iter().map(|node| node.name).collect();
    Ok(ClipData { node_names, material_channels: Vec::new(), ..model.clips.swap_remove(index) })
}
