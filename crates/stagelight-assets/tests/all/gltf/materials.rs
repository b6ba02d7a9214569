//! Materials and their textures.

use glam::{Vec2, Vec4};
use serde_json::json;
use stagelight_assets::{AlphaMode, Filter, MaterialData, PBR_SHADER, Sampler, TextureData, TextureSlot, Wrap};

use super::{read, try_read};
use crate::samples::models::{F32, Gltf, everything};
use crate::samples::textures::tga;

fn uniform(material: &MaterialData, name: &str) -> Vec4 {
    material.uniforms.iter().find(|(known, _)| known == name).unwrap().1
}

fn slot<'a>(material: &'a MaterialData, name: &str) -> &'a TextureSlot<usize> {
    &material.textures.iter().find(|(known, _)| known == name).unwrap().1
}

fn greys(values: &[u8]) -> Vec<u8> {
    tga(3, 8, 0, [values.len() as u8, 1], &[], values)
}

#[test]
fn values_samplers_and_transforms_arrive_by_name() {
    let mut file = Gltf::quad();
    let plain = file.texture(&greys(&[7]));
    file.push("samplers", json!({"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}));
    let sampled = file.push("textures", json!({"source": 0, "sampler": 0}));
    let transform = json!({"offset": [1, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 1], "texCoord": 1});
    file.material(json!({
        "pbrMetallicRoughness": {"metallicFactor": 0.25, "baseColorTexture": {"index": plain}},
        "occlusionTexture": {"index": sampled, "strength": 0.5, "extensions": {"KHR_texture_transform": transform}},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.75, "doubleSided": true,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_unlit": {}},
    }));
    let model = read(&file);
    let material = &model.materials[0];
    assert_eq!((material.shader.as_deref(), &*material.flags[0]), (Some(PBR_SHADER), "UNLIT"));
    assert_eq!((material.alpha, material.double_sided, model.textures.len()), (AlphaMode::Mask(0.75), true, 1));
    assert_eq!(["metallic", "roughness", "occlusion_strength"].map(|name| uniform(material, name).x), [0.25, 1.0, 0.5]);
    assert_eq!(uniform(material, "emissive"), Vec4::new(4.0, 2.0, 0.0, 0.0));

    let (color, occlusion) = (slot(material, "base_color_map"), slot(material, "occlusion_map"));
    assert_eq!((color.srgb, color.sampler), (Some(true), Some(Sampler::default())));
    assert_eq!((occlusion.srgb, occlusion.uv_set), (Some(false), 1));
    assert!(occlusion.transform.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(1.0, -2.0), 1e-6));
    let Sampler { wrap, magnify, minify, mips, .. } = occlusion.sampler.unwrap();
    assert_eq!((wrap, magnify), ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest));
    assert_eq!((minify, mips), (Filter::Linear, Some(Filter::Nearest)));
}

#[test]
fn an_extensions_values_and_textures_arrive_by_name_unless_they_change_nothing() {
    let mut file = Gltf::quad();
    let texture = file.texture(&greys(&[7]));
    file.attribute("TEXCOORD_0", F32, &[[0.0_f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    let moved = json!({"KHR_texture_transform": {"offset": [0.5, 0]}});
    file.doc["extensionsRequired"] = json!(["KHR_materials_clearcoat"]);
    file.material(json!({"extensions": {
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.5, "clearcoatNormalTexture": {"index": texture, "scale": 2, "extensions": moved},
        },
        "KHR_materials_sheen": {"sheenColorFactor": [1, 0.5, 0], "sheenColorTexture": {"index": texture}},
        "KHR_materials_ior": {"ior": 1.5},
        "KHR_materials_transmission": {"transmissionFactor": 0},
    }}));
    let model = read(&file);
    let material = &model.materials[0];
    assert_eq!(["clearcoat", "clearcoat_normal_scale"].map(|name| uniform(material, name).x), [0.5, 2.0]);
    assert_eq!(uniform(material, "sheen_color"), Vec4::new(1.0, 0.5, 0.0, 0.0));
    assert!(material.uniforms.iter().all(|(name, _)| name != "ior" && name != "transmission"));
    let (normal, sheen) = (slot(material, "clearcoat_normal_map"), slot(material, "sheen_color_map"));
    assert_eq!((normal.srgb, normal.transform.translation.x, sheen.srgb), (Some(false), 0.5, Some(true)));
    assert_eq!(model.meshes[0].tangents.len(), model.meshes[0].positions.len());
}

#[test]
fn an_extensions_value_of_the_wrong_type_or_size_is_refused() {
    for (sheen, named) in [
        (json!({"sheenColorFactor": 1}), "sheenColorFactor"),
        (json!({"sheenColorTexture": {"index": 9}}), "texture 9"),
        (json!({"sheenRoughnessFactor": 1e300}), "sheen_roughness"),
    ] {
        let mut file = Gltf::quad();
        file.material(json!({"extensions": {"KHR_materials_sheen": sheen}}));
        let problems = try_read(&file.glb()).unwrap_err();
        assert!(problems.has("broken-gltf") && problems.to_string().contains(named), "{problems}");
    }
}

#[test]
fn a_later_set_of_coordinates_takes_a_free_place() {
    let mut file = Gltf::quad();
    file.attribute("TEXCOORD_3", F32, &[[0.25_f32, 0.75]; 4]);
    let texture = file.texture(&greys(&[7]));
    file.material(json!({"emissiveTexture": {"index": texture, "texCoord": 3}}));
    let model = read(&file);
    assert_eq!(
        model.meshes[0].uvs[slot(&model.materials[0], "emissive_map").uv_set as usize][0],
        Vec2::new(0.25, 0.75)
    );
}

#[test]
fn a_lost_image_is_a_warning_and_a_placeholder() {
    let mut file = Gltf::quad();
    file.texture(b"not an image");
    file.push("images", json!({"uri": "gone.png"}));
    file.push("textures", json!({"source": 1}));
    file.material(json!({"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}}));
    let (model, warnings) = try_read(&file.glb()).unwrap();
    assert!(!warnings.has_errors() && warnings.has("broken-texture") && warnings.to_string().contains("gone.png"));
    assert_eq!((model.materials[0].textures.len(), model.textures), (1, vec![TextureData::placeholder()]));
}

#[cfg(feature = "webp")]
#[test]
fn an_extensions_image_is_preferred_to_the_fallback() {
    let mut file = Gltf::quad();
    let (fallback, better) = (file.texture(&greys(&[1])), file.texture(&greys(&[2])));
    file.doc["textures"][fallback]["extensions"] = json!({"EXT_texture_webp": {"source": better}});
    file.material(json!({"emissiveTexture": {"index": fallback}}));
    assert_eq!(read(&file).textures[0].levels[0][0], 2);
}

#[test]
fn specular_glossiness_gives_back_the_metalness_that_it_came_from() {
    for metallic in [0.0_f32, 0.3, 1.0] {
        let specular = 0.04 * (1.0 - metallic) + 0.6 * metallic;
        let diffuse = 0.6 * 0.96 * (1.0 - metallic) / (1.0 - specular);
        let mut file = Gltf::quad();
        file.material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {
            "diffuseFactor": [diffuse, diffuse, diffuse, 0.5],
            "specularFactor": [specular, specular, specular],
            "glossinessFactor": 0.75,
        }}}));
        let material = &read(&file).materials[0];
        assert!(uniform(material, "base_color").abs_diff_eq(Vec4::new(0.6, 0.6, 0.6, 0.5), 1e-3));
        assert!((uniform(material, "metallic").x - metallic).abs() < 1e-3 && uniform(material, "roughness").x == 0.25);
    }
}

#[test]
fn specular_glossiness_textures_are_converted_texel_by_texel() {
    // A grey dielectric, whose 56 is 4% in sRGB, beside a metal.
    let mut file = Gltf::quad();
    let (diffuse, specular) = (file.texture(&greys(&[100, 0])), file.texture(&greys(&[56, 200])));
    file.material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {
        "diffuseTexture": {"index": diffuse}, "specularGlossinessTexture": {"index": specular}, "glossinessFactor": 0.8,
    }}}));
    let model = read(&file);
    let texels = |name| &model.textures[slot(&model.materials[0], name).texture].levels[0];
    assert_eq!(*texels("base_color_map"), [100, 100, 100, 255, 200, 200, 200, 255]);
    assert_eq!(*texels("metallic_roughness_map"), [255, 51, 0, 255, 255, 51, 255, 255]);
    assert_eq!(model.textures.len(), 2);
}

#[test]
fn variants_name_their_materials() {
    let model = read(&everything());
    let part = &model.nodes[0].parts[0];
    assert_eq!((&*model.variants[0], part.material, &*part.variants), ("worn", 1, &[(0, 0)][..]));
}
