//! `KHR_animation_pointer`: the JSON pointers of glTF's object model, as properties of nodes and uniforms of materials.

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::json::{self, Document, Int, TextureTransform, TextureUse};
use crate::{InputKind, LayerInput, MATERIAL_LAYERS, MaterialData, Property};

/// What a pointer names. Indices are the file's.
pub(super) enum Target {
    Node(Int, Property),
    /// The nodes that have this mesh and no weights of their own.
    Mesh(Int, Property),
    Light(Int, Property),
    Camera(Int, Property),
    /// A uniform, and how many numbers it has.
    Material(Int, String, usize),
    /// A camera's aspect ratio, which the picture decides, or `extras`, which are the application's.
    Unused,
}

const CORE_FACTORS: [(&str, &str, usize); 8] = [
    ("pbrMetallicRoughness/baseColorFactor", "base_color", 4),
    ("pbrMetallicRoughness/metallicFactor", "metallic", 1),
    ("pbrMetallicRoughness/roughnessFactor", "roughness", 1),
    ("normalTexture/scale", "normal_scale", 1),
    ("occlusionTexture/strength", "occlusion_strength", 1),
    ("alphaCutoff", "alpha_cutoff", 1),
    ("emissiveFactor", "emissive.color", 3),
    ("extensions/KHR_materials_emissive_strength/emissiveStrength", "emissive.strength", 1),
];

type FindTexture = fn(&json::Material) -> Option<&TextureUse>;

const CORE_TEXTURES: [(&str, &str, FindTexture); 6] = [
    ("pbrMetallicRoughness/baseColorTexture", "base_color_map", |it| {
        it.pbr_metallic_roughness.as_ref()?.base_color_texture.as_ref()
    }),
    ("pbrMetallicRoughness/metallicRoughnessTexture", "metallic_roughness_map", |it| {
        it.pbr_metallic_roughness.as_ref()?.metallic_roughness_texture.as_ref()
    }),
    ("normalTexture", "normal_map", |it| it.normal_texture.as_ref()),
    ("occlusionTexture", "occlusion_map", |it| it.occlusion_texture.as_ref()),
    ("emissiveTexture", "emissive_map", |it| it.emissive_texture.as_ref()),
    ("extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture", "base_color_map", |it| {
        it.extensions.specular_glossiness.as_ref()?.diffuse_texture.as_ref()
    }),
];

const TRANSFORM: &str = "/extensions/KHR_texture_transform/";

pub(super) fn pointer_of(channel: &json::Channel) -> Option<&str> {
    let extension = channel.target.extensions.as_ref()?.pointer.as_ref()?;
    Some(extension.pointer.as_str()).filter(|_| channel.target.path.eq_ignore_ascii_case("pointer"))
}

/// The list, the index in it, and the path within that item.
fn split(pointer: &str) -> Option<(&str, Int, &str)> {
    let (list, rest) = pointer
        .strip_prefix("/extensions/KHR_lights_punctual")
        .unwrap_or(pointer)
        .strip_prefix('/')?
        .split_once('/')?;
    let (index, path) = rest.split_once('/')?;
    Some((list, Int(index.parse().ok()?), path))
}

/// `None` if it is nothing that can be animated.
pub(super) fn resolve(pointer: &str) -> Option<Target> {
    if pointer.split('/').any(|token| token == "extras") {
        return Some(Target::Unused);
    }
    let (list, index, path) = split(pointer)?;
    let weights = || match path {
        "weights" => Some(Property::MorphWeights),
        _ => path.strip_prefix("weights/")?.parse().ok().map(Property::MorphWeight),
    };
    Some(match (list, path) {
        ("nodes", "translation") => Target::Node(index, Property::Translation),
        ("nodes", "rotation") => Target::Node(index, Property::Rotation),
        ("nodes", "scale") => Target::Node(index, Property::Scale),
        ("nodes", "extensions/KHR_node_visibility/visible") => Target::Node(index, Property::Visibility),
        ("nodes", _) => Target::Node(index, weights()?),
        ("meshes", _) => Target::Mesh(index, weights()?),
        ("lights", "color") => Target::Light(index, Property::LightColor),
        ("lights", "intensity") => Target::Light(index, Property::LightIntensity),
        ("lights", "range") => Target::Light(index, Property::LightRange),
        ("lights", "spot/innerConeAngle") => Target::Light(index, Property::InnerConeAngle),
        ("lights", "spot/outerConeAngle") => Target::Light(index, Property::OuterConeAngle),
        ("cameras", "perspective/aspectRatio") => Target::Unused,
        ("cameras", "perspective/yfov") => Target::Camera(index, Property::FieldOfView),
        ("cameras", "perspective/znear" | "orthographic/znear") => Target::Camera(index, Property::NearPlane),
        ("cameras", "perspective/zfar" | "orthographic/zfar") => Target::Camera(index, Property::FarPlane),
        ("cameras", "orthographic/xmag") => Target::Camera(index, Property::HalfWidth),
        ("cameras", "orthographic/ymag") => Target::Camera(index, Property::HalfHeight),
        ("materials", _) => {
            let (uniform, width) = uniform_at(path)?;
            Target::Material(index, uniform, width)
        }
        _ => return None,
    })
}

fn layer_input(path: &str) -> Option<(&'static str, &'static LayerInput)> {
    let (extension, path) = path.strip_prefix("extensions/")?.split_once('/')?;
    let layer = MATERIAL_LAYERS.iter().find(|layer| layer.extension == extension)?;
    Some((layer.extension, layer.inputs.iter().find(|input| input.path == path)?))
}

fn texture_at(path: &str) -> Option<&'static str> {
    let core = CORE_TEXTURES.iter().find(|(known, ..)| *known == path).map(|(_, name, _)| *name);
    core.or_else(|| layer_input(path).filter(|(_, input)| input.kind.default_value().is_none()).map(|it| it.1.name))
}

fn uniform_at(path: &str) -> Option<(String, usize)> {
    if let Some((texture, factor)) = path.split_once(TRANSFORM) {
        let (_, width) =
            [("offset", 2), ("rotation", 1), ("scale", 2)].into_iter().find(|(name, _)| *name == factor)?;
        return Some((format!("{}.{factor}", texture_at(texture)?), width));
    }
    if let Some(&(_, name, width)) = CORE_FACTORS.iter().find(|(known, ..)| *known == path) {
        return Some((name.into(), width));
    }
    match layer_input(path)?.1 {
        LayerInput { name, kind: InputKind::Number(_), .. } => Some((name.to_string(), 1)),
        LayerInput { name, kind: InputKind::Color(_), .. } => Some((name.to_string(), 3)),
        _ => None,
    }
}

fn transform_at(material: &json::Material, path: &str) -> Option<TextureTransform> {
    if let Some((.., find)) = CORE_TEXTURES.iter().find(|(known, ..)| *known == path) {
        return find(material).map(|used| used.extensions.transform);
    }
    let (extension, input) = layer_input(path)?;
    Some(
        TextureUse::deserialize(material.extensions.others.get(extension)?.get(input.path)?).ok()?.extensions.transform,
    )
}

/// Gives each material every uniform and flag that a clip will need, so that playing one chooses no other shader.
pub(super) fn prepare_materials(doc: &Document, materials: &mut [MaterialData]) {
    let pointers = doc.animations.iter().flat_map(|animation| &animation.channels).filter_map(pointer_of);
    for (_, index, path) in pointers.filter_map(split).filter(|(list, ..)| *list == "materials") {
        let Some((source, material)) = doc.materials.get(index.get()).zip(materials.get_mut(index.get())) else {
            continue;
        };
        let Some((uniform, _)) = uniform_at(path) else { continue };
        let mut offer = |name: String, value: Vec4| {
            if material.uniforms.iter().all(|(listed, _)| *listed != name) {
                material.uniforms.push((name, value));
            }
        };
        if let Some((texture, _)) = path.split_once(TRANSFORM) {
            let Some((name, transform)) = texture_at(texture).zip(transform_at(source, texture)) else { continue };
            let padded = |pair: [f32; 2]| Vec2::from(pair).extend(0.0).extend(0.0);
            offer(format!("{name}.offset"), padded(transform.offset));
            offer(format!("{name}.rotation"), Vec4::X * transform.rotation);
            offer(format!("{name}.scale"), padded(transform.scale.unwrap_or([1.0; 2])));
            if material.flags.iter().all(|flag| flag != "UV_TRANSFORMS") {
                material.flags.push("UV_TRANSFORMS".into());
            }
        } else if uniform.starts_with("emissive.") {
            offer("emissive.color".into(), Vec3::from(source.emissive_factor).extend(0.0));
            offer("emissive.strength".into(), Vec4::X * source.extensions.emissive.emissive_strength.unwrap_or(1.0));
        } else if let Some(default) = layer_input(path).and_then(|(_, input)| input.kind.default_value()) {
            offer(uniform, default);
        }
    }
}
