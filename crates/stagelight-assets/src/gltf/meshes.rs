//! Meshes to parts. Primitives that read the same accessors share one surface, so that a renderer can batch them.

use rustc_hash::FxHashMap;

use super::json::{Int, Mesh, Primitive};
use super::materials::{self, UvSets};
use super::nodes::Layout;
use super::primitives::{self, Geometry};
use super::{Gltf, Result, item, map_parallel, within};
use crate::{MeshData, ModelData, PartData};

/// A distinct geometry, and the first mesh to use it.
struct Surface<'a> {
    geometry: Geometry<'a>,
    mesh: usize,
    needs_tangents: bool,
}

/// Fills in the model's surfaces and variants, and gives the parts of each mesh that is shown.
pub(super) async fn read(
    file: &Gltf<'_>,
    layout: &Layout,
    uv_sets: &[UvSets],
    model: &mut ModelData,
) -> Result<Vec<Vec<PartData>>> {
    let variants = &file.doc.extensions.variants.variants;
    model.variants = variants.iter().map(|variant| variant.name.clone().unwrap_or_default()).collect();

    let mut surfaces = Vec::<Surface>::new();
    let mut known = FxHashMap::default();
    let mut parts = vec![Vec::new(); file.doc.meshes.len()];
    let shown = file.doc.meshes.iter().enumerate().filter(|&(index, _)| layout.shows_mesh[index]);
    for (mesh, primitive) in shown.flat_map(|(index, mesh)| mesh.primitives.iter().map(move |each| (index, each))) {
        if !primitive.attributes.contains_key("POSITION") {
            let message = format!("mesh {mesh} has a primitive with no positions, which is skipped");
            file.job.warn("empty-primitive", message, "export the model again");
            continue;
        }
        let mut part = part_materials(file, primitive).map_err(within("mesh", mesh))?;
        if primitive.material.is_none() && model.materials.len() == part.material {
            model.materials.push(materials::default_material());
        }
        let mut used = [part.material].into_iter().chain(part.variants.iter().map(|&(_, material)| material));
        let tangent_set = used.find_map(|material| materials::tangent_set(&model.materials[material]));
        let sets = uv_sets.get(part.material).copied().unwrap_or([0, 1]);
        let geometry = Geometry::new(primitive, sets, tangent_set.unwrap_or(0));
        part.mesh = *known.entry(geometry.clone()).or_insert_with(|| {
            surfaces.push(Surface { geometry, mesh, needs_tangents: false });
            surfaces.len() - 1
        });
        surfaces[part.mesh].needs_tangents |= tangent_set.is_some();
        parts[mesh].push(part);
    }

    file.job.spend(surfaces.len(), size_of::<MeshData>())?;
    let meshes = map_parallel(&surfaces, |_, surface| {
        let mesh = &file.doc.meshes[surface.mesh];
        let name = mesh.name.clone().unwrap_or_else(|| format!("mesh {}", surface.mesh));
        let data = primitives::read(file, &surface.geometry, name, surface.needs_tangents);
        let mut data = data.map_err(within("mesh", surface.mesh))?;
        for (target, name) in data.morph_targets.iter_mut().zip(target_names(mesh)) {
            target.name = name.into();
        }
        Ok(data)
    })
    .await?;

    // A surface with nothing to draw is dropped, so that no renderer meets an empty mesh.
    let mut kept = Vec::with_capacity(meshes.len());
    for mesh in meshes {
        kept.push((!mesh.indices.is_empty()).then_some(model.meshes.len()));
        model.meshes.extend((!mesh.indices.is_empty()).then_some(mesh));
    }
    for parts in &mut parts {
        parts.retain_mut(|part| kept[part.mesh].map(|index| part.mesh = index).is_some());
    }
    Ok(parts)
}

/// A part with its materials. The default material comes after the file's own.
fn part_materials(file: &Gltf, primitive: &Primitive) -> Result<PartData> {
    let material = |index: Int| item(&file.doc.materials, index, "material").map(|_| index.get());
    let mut variants = Vec::new();
    for mapping in &primitive.extensions.variants.mappings {
        for &variant in &mapping.variants {
            item(&file.doc.extensions.variants.variants, variant, "variant")?;
            variants.push((variant.get(), material(mapping.material)?));
        }
    }
    Ok(PartData { mesh: 0, material: primitive.material.map_or(Ok(file.doc.materials.len()), material)?, variants })
}

fn target_names(mesh: &Mesh) -> impl Iterator<Item = &str> {
    mesh.extras["targetNames"].as_array().into_iter().flatten().map(|name| name.as_str().unwrap_or_default())
}
