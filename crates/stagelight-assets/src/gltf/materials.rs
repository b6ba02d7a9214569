//! Materials, as values for [`PBR_SHADER`].

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::images::{self, Images};
use super::json::{self, TextureUse};
use super::layers::{self, Layers};
use super::reflectance::Reflectance;
use super::specular_glossiness::Converter;
use super::{Gltf, Result, broken, keyword, within};
use crate::{AlphaMode, InputKind, MaterialData, ModelData, PBR_SHADER, TextureSlot};

/// The `TEXCOORD_n` attributes that fill a mesh's two sets of coordinates.
pub(super) type UvSets = [u32; 2];

/// Fills in the model's materials and textures, and gives the coordinates that each material needs.
pub(super) async fn read(file: &Gltf<'_>, model: &mut ModelData) -> Result<Vec<UvSets>> {
    let materials = file.doc.materials.iter().enumerate();
    let layers = materials.clone().map(|(index, material)| layers::read(material).map_err(within("material", index)));
    let layers = layers.collect::<Result<Vec<_>>>()?;
    let layer_uses = layers.iter().flat_map(|layers| &layers.textures).map(|(_, used)| used);
    let uses = file.doc.materials.iter().flat_map(texture_uses).flatten().chain(layer_uses);
    let mut images = Images::read(file, uses.map(|texture| texture.index)).await?;
    let mut converter = Converter::default();
    let mut uv_sets = Vec::new();
    for ((index, material), layers) in materials.zip(layers) {
        let material = read_material(file, material, layers, &mut images, &mut converter);
        let mut material = material.map_err(within("material", index))?;
        uv_sets.push(assign_uv_sets(file, index, &mut material));
        model.materials.push(material);
    }

    // Conversion from specular-glossiness leaves images that nothing uses.
    let mut textures: Vec<_> = images.textures.into_iter().map(Some).collect();
    let mut places = vec![0; textures.len()];
    for (_, slot) in model.materials.iter_mut().flat_map(|material| &mut material.textures) {
        if let Some(texture) = textures[slot.texture].take() {
            places[slot.texture] = model.textures.len();
            model.textures.push(texture);
        }
        slot.texture = places[slot.texture];
    }
    Ok(uv_sets)
}

pub(super) fn default_material() -> MaterialData {
    let material = json::Material { name: Some("default".into()), ..json::Material::default() };
    assemble(&material, Reflectance::DEFAULT, AlphaMode::Opaque, [None, None, None])
}

/// The set of coordinates that a mesh's tangents follow, if the material needs tangents.
pub(super) fn tangent_set(material: &MaterialData) -> Option<u32> {
    let set_of = |map| material.textures.iter().find(|(name, _)| name == map).map(|(_, slot)| slot.uv_set);
    let is_anisotropic = material.uniforms.iter().any(|(name, _)| name == "anisotropy");
    ["normal_map", "clearcoat_normal_map", "anisotropy_map"]
        .into_iter()
        .find_map(set_of)
        .or(is_anisotropic.then_some(0))
}

/// The colour, reflectance, normal, occlusion and emissive textures.
fn texture_uses(material: &json::Material) -> [Option<&TextureUse>; 5] {
    let [color, reflectance] = match (&material.extensions.specular_glossiness, &material.pbr_metallic_roughness) {
        (Some(values), _) => [&values.diffuse_texture, &values.specular_glossiness_texture],
        (None, Some(values)) => [&values.base_color_texture, &values.metallic_roughness_texture],
        (None, None) => [&None, &None],
    };
    [color, reflectance, &material.normal_texture, &material.occlusion_texture, &material.emissive_texture]
        .map(Option::as_ref)
}

fn read_material(
    file: &Gltf,
    material: &json::Material,
    layers: Layers,
    images: &mut Images,
    converter: &mut Converter,
) -> Result<MaterialData> {
    let [color, reflectance, normal, occlusion, emissive] = texture_uses(material);
    let mut slot = |texture: Option<&TextureUse>, srgb| texture.map_or(Ok(None), |t| read_slot(file, images, t, srgb));
    let others = [slot(normal, false)?, slot(occlusion, false)?, slot(emissive, true)?];
    let (base_color_map, metallic_roughness_map) = (slot(color, true)?, slot(reflectance, false)?);
    let reflectance = match (&material.extensions.specular_glossiness, &material.pbr_metallic_roughness) {
        (Some(values), _) => converter.convert(file.job, images, values, base_color_map, metallic_roughness_map)?,
        (None, Some(values)) => Reflectance {
            base_color: values.base_color_factor.map_or(Vec4::ONE, Vec4::from),
            metallic: values.metallic_factor.unwrap_or(1.0),
            roughness: values.roughness_factor.unwrap_or(1.0),
            base_color_map,
            metallic_roughness_map,
        },
        (None, None) => Reflectance::DEFAULT,
    };
    let mask = AlphaMode::Mask(material.alpha_cutoff.unwrap_or(0.5));
    let modes = [("OPAQUE", AlphaMode::Opaque), ("MASK", mask), ("BLEND", AlphaMode::Blend)];
    let alpha = keyword(material.alpha_mode.as_deref().unwrap_or("OPAQUE"), "alpha mode", &modes)?;

    let mut material = assemble(material, reflectance, alpha, others);
    material.uniforms.extend(layers.uniforms);
    for (input, used) in layers.textures {
        let slot = read_slot(file, images, &used, input.kind == InputKind::ColorMap)?;
        material.textures.extend(slot.map(|slot| (input.name.into(), slot)));
    }
    match material.uniforms.iter().find(|(_, value)| !value.is_finite()) {
        Some((name, _)) => Err(broken(format!("its {name} is too large for a float"))),
        None => Ok(material),
    }
}

fn assemble(
    material: &json::Material,
    reflectance: Reflectance,
    alpha: AlphaMode,
    [normal, occlusion, emissive]: [Option<TextureSlot<usize>>; 3],
) -> MaterialData {
    let scalar = |value: Option<f32>| Vec4::new(value.unwrap_or(1.0), 0.0, 0.0, 0.0);
    let strength = material.extensions.emissive.emissive_strength.unwrap_or(1.0);
    let uniforms = [
        ("base_color", reflectance.base_color),
        ("emissive", (Vec3::from(material.emissive_factor) * strength).extend(0.0)),
        ("metallic", scalar(Some(reflectance.metallic))),
        ("roughness", scalar(Some(reflectance.roughness))),
        ("normal_scale", scalar(material.normal_texture.as_ref().and_then(|texture| texture.scale))),
        ("occlusion_strength", scalar(material.occlusion_texture.as_ref().and_then(|texture| texture.strength))),
    ];
    let textures = [
        ("base_color_map", reflectance.base_color_map),
        ("metallic_roughness_map", reflectance.metallic_roughness_map),
        ("normal_map", normal),
        ("occlusion_map", occlusion),
        ("emissive_map", emissive),
    ];
    MaterialData {
        name: material.name.clone().unwrap_or_default(),
        shader: Some(PBR_SHADER.into()),
        flags: material.extensions.unlit.iter().map(|_| "UNLIT".into()).collect(),
        uniforms: uniforms.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        textures: textures.into_iter().filter_map(|(name, slot)| Some((name.into(), slot?))).collect(),
        alpha,
        double_sided: material.double_sided,
        ..MaterialData::default()
    }
}

/// A colour that could not be read shows the placeholder. Other data is left out, as the checker would only bend light.
fn read_slot(file: &Gltf, images: &mut Images, used: &TextureUse, srgb: bool) -> Result<Option<TextureSlot<usize>>> {
    let sampler = Some(images::sampler(file, used.index)?);
    let json::TextureTransform { offset, rotation, scale, tex_coord } = used.extensions.transform;
    // The angle is counter-clockwise in the image, where v runs down.
    let transform =
        Affine2::from_scale_angle_translation(scale.map_or(Vec2::ONE, Vec2::from), -rotation, offset.into());
    if !transform.is_finite() {
        return Err(broken("its texture transform is too large for a float"));
    }
    let texture = images.get(used.index).or_else(|| srgb.then(|| images.placeholder()));
    let uv_set = tex_coord.unwrap_or(used.tex_coord).0;
    Ok(texture.map(|texture| TextureSlot { texture, sampler, srgb: Some(srgb), uv_set, transform }))
}

/// Moves a third or later set of coordinates into whichever of the two the material leaves free.
fn assign_uv_sets(file: &Gltf, index: usize, material: &mut MaterialData) -> UvSets {
    let mut sets = [0, 1].map(|set| material.textures.iter().any(|(_, slot)| slot.uv_set == set).then_some(set));
    for (name, slot) in &mut material.textures {
        let place = |wanted: Option<u32>| sets.iter().rposition(|&set| set == wanted);
        if let Some(place) = place(Some(slot.uv_set)).or(place(None)) {
            sets[place] = Some(slot.uv_set);
            slot.uv_set = place as u32;
        } else {
            let message = format!("material {index} uses three sets of texture coordinates; its {name} gets the first");
            file.job.warn("too-many-uv-sets", message, "use at most two sets in one material");
            slot.uv_set = 0;
        }
    }
    [sets[0].unwrap_or(0), sets[1].unwrap_or(1)]
}
