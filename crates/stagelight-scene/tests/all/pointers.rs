//! `KHR_animation_pointer` and `KHR_node_visibility`, from a file to the scene.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{Vec2, Vec3, Vec4};
use serde_json::json;
use stagelight_assets::{
    AlphaMode, Content, Diagnostics, InputKind, LightKind, MATERIAL_LAYERS, ModelData, Projection,
};
use stagelight_scene::render::Change;
use stagelight_scene::{Material, ModelId, NodeId, Playback, Scene};

use crate::flush;

/// A pointer, and its values at 0 s and at 1 s.
type Keys = (String, Vec<f32>);

fn keys(pointer: &str, values: &[f32]) -> Keys {
    (pointer.into(), values.into())
}

fn read(channels: &[Keys]) -> (ModelData, Diagnostics) {
    let uri = |bytes: &[u8]| format!("data:;base64,{}", STANDARD.encode(bytes));
    let mut floats = vec![0.0, 1.0];
    let accessor = |first: usize, width: usize| {
        let shape = if width == 1 { "SCALAR".into() } else { format!("VEC{width}") };
        json!({"bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": 2, "type": shape})
    };
    let mut accessors = vec![accessor(0, 1), json!({"componentType": 5126, "count": 3, "type": "VEC3"})];
    let (mut samplers, mut targets) = (Vec::new(), Vec::new());
    for (pointer, values) in channels {
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        targets.push(json!({"sampler": samplers.len(), "target": target}));
        samplers.push(json!({"input": 0, "output": accessors.len()}));
        accessors.push(accessor(floats.len(), values.len() / 2));
        floats.extend(values);
    }
    let turned = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [-2, 1]}}});
    let bmp = [&b"BM:\0\0\0\0\0\0\0\x36\0\0\0(\0\0\0\x01\0\0\0\x01\0\0\0\x01\0\x18\0"[..], &[0; 28]].concat();
    let doc = json!({
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_animation_pointer", "KHR_node_visibility"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 7, "range": 3}]}},
        "buffers": [{"uri": uri(bytemuck::cast_slice(&floats))}],
        "bufferViews": [{"buffer": 0, "byteLength": 4 * floats.len()}],
        "accessors": accessors,
        "images": [{"uri": uri(&bmp)}],
        "textures": [{"source": 0}],
        "materials": [{
            "name": "paint", "alphaMode": "MASK", "emissiveFactor": [1, 0.5, 0],
            "pbrMetallicRoughness": {"baseColorTexture": turned},
            "extensions": {"KHR_materials_clearcoat": {"clearcoatTexture": {"index": 0}}},
        }],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 1}, "material": 0, "targets": [{"POSITION": 1}, {"POSITION": 1}]}], "weights": [0.25, 0]}],
        "cameras": [
            {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1, "zfar": 1}},
            {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9}},
        ],
        "nodes": [
            {"name": "body", "mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"name": "ghost", "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
            {"name": "lamp", "camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}},
        ],
        "animations": [{"channels": targets, "samplers": samplers}],
    });
    let mut warnings = Diagnostics::default();
    let model =
        stagelight_assets::read_gltf_bytes(&Content::default(), "a.gltf", doc.to_string().as_bytes(), &mut warnings);
    (model.unwrap(), warnings)
}

pub fn playing(channels: &[Keys]) -> (Scene, ModelId, NodeId) {
    let (mut scene, (model, warnings)) = (Scene::default(), read(channels));
    assert!(warnings.is_empty(), "{warnings}");
    let model = scene.add_model(model).unwrap();
    let root = scene.instantiate(model, None).unwrap();
    scene.play(root, scene.model_clips(model).unwrap()[0], Playback::once()).unwrap();
    flush(&mut scene);
    (scene, model, root)
}

pub fn channels() -> Vec<Keys> {
    let light = |path: &str, values| keys(&format!("/extensions/KHR_lights_punctual/lights/0/{path}"), values);
    let material = |path: &str, values| keys(&format!("/materials/0/{path}"), values);
    vec![
        keys("/nodes/0/translation", &[0.0, 0.0, 0.0, 0.0, 8.0, 0.0]),
        keys("/nodes/0/weights/1", &[0.0, 1.0]),
        keys("/nodes/1/extensions/KHR_node_visibility/visible", &[0.0, 255.0]),
        keys("/cameras/0/perspective/yfov", &[1.0, 2.0]),
        keys("/cameras/0/perspective/znear", &[0.5, 7.5]),
        keys("/cameras/0/perspective/zfar", &[1.0, 19.0]),
        keys("/cameras/0/perspective/aspectRatio", &[1.0, 2.0]),
        keys("/cameras/1/orthographic/xmag", &[1.0, 3.0]),
        light("color", &[1.0, 1.0, 1.0, 1.0, 0.0, 0.0]),
        light("intensity", &[0.0, 100.0]),
        light("range", &[2.0, 4.0]),
        light("spot/innerConeAngle", &[0.0, 0.5]),
        light("spot/outerConeAngle", &[0.5, 1.5]),
        material("pbrMetallicRoughness/baseColorFactor", &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]),
        material("alphaCutoff", &[0.0, 0.5]),
        material("extensions/KHR_materials_emissive_strength/emissiveStrength", &[0.0, 8.0]),
        material(
            "pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation",
            &[0.0, std::f32::consts::PI],
        ),
        material(
            "extensions/KHR_materials_clearcoat/clearcoatTexture/extensions/KHR_texture_transform/offset",
            &[0.0, 0.0, 1.0, 2.0],
        ),
    ]
}

fn material_of(scene: &Scene, root: NodeId) -> &Material {
    let object = scene.objects(scene.find_node_under(root, "body").unwrap()).unwrap().next().unwrap();
    scene.material(scene.object(object).unwrap().material).unwrap()
}

#[test]
fn every_kind_of_target_plays_and_returns_to_rest() {
    let (mut scene, _, root) = playing(&channels());
    let [body, lamp] = ["body", "lamp"].map(|name| scene.find_node(name).unwrap());
    scene.advance(0.5);
    assert_eq!(
        (scene.transform(body).unwrap().translation.y, scene.morph_weights(body).unwrap()),
        (4.0, &[0.25, 0.5][..])
    );
    let lenses: Vec<_> = scene.cameras().map(|(_, camera)| camera.projection).collect();
    assert_eq!(lenses, [Projection::perspective(1.5, 4.0, 10.0), Projection::orthographic(4.0, 2.0, 0.0, 9.0)]);
    for node in [body, lamp] {
        let light = scene.light(scene.node_lights(node).unwrap()[0]).unwrap();
        assert_eq!((light.color, light.intensity, light.range), (Vec3::new(1.0, 0.5, 0.5), 50.0, Some(3.0)));
        assert_eq!(light.kind, LightKind::Spot { inner: 0.25, outer: 1.0 });
    }
    let material = material_of(&scene, root);
    assert_eq!(material.uniform_value("base_color"), Some(Vec4::new(0.5, 0.0, 0.0, 0.5)));
    assert_eq!(
        (material.uniform_value("emissive"), material.alpha),
        (Some(Vec4::new(4.0, 2.0, 0.0, 0.0)), AlphaMode::Mask(0.25))
    );
    // By the specification's matrix, a quarter turn takes (u, v) to (v, -u). The file's scale comes first.
    let moved = |map: usize| material.textures[map].1.transform.transform_point2(Vec2::X);
    assert!(moved(0).abs_diff_eq(Vec2::new(0.0, 2.0), 1e-6) && moved(1) == Vec2::new(1.5, 1.0));
    assert_eq!((scene.is_visible(lamp), scene.lights().count()), (Ok(false), 1));
    scene.advance(0.5);
    assert_eq!((scene.is_visible(lamp), scene.lights().count()), (Ok(true), 2));

    scene.stop(root).unwrap();
    assert_eq!((scene.is_visible(lamp), scene.lights().next().unwrap().1.intensity), (Ok(false), 7.0));
    assert_eq!(scene.cameras().next().unwrap().1.projection, Projection::perspective(1.0, 0.1, 1.0));
    assert_eq!(
        (material_of(&scene, root).uniform_value("base_color"), scene.materials().count()),
        (Some(Vec4::ONE), 1)
    );
}

#[test]
fn every_factor_of_every_layer_plays_with_no_change_of_shader() {
    for layer in MATERIAL_LAYERS {
        let factors = layer.inputs.iter().filter(|input| input.kind.default_value().is_some());
        let channel = |input: &stagelight_assets::LayerInput| {
            let width = if matches!(input.kind, InputKind::Color(_)) { 3 } else { 1 };
            keys(
                &format!("/materials/0/extensions/{}/{}", layer.extension, input.path),
                &[vec![0.0; width], vec![1.0; width]].concat(),
            )
        };
        let (mut scene, _, root) = playing(&factors.clone().map(channel).collect::<Vec<_>>());
        assert!(material_of(&scene, root).has_flag(layer.flag));
        scene.advance(0.25);
        for input in factors {
            assert_eq!(material_of(&scene, root).uniform_value(input.name).unwrap().x, 0.25, "{}", input.name);
        }
        assert!(matches!(scene.changes().materials[..], [(_, Change::Values)]));
    }
    let (mut scene, ..) = playing(&channels());
    scene.advance(0.25);
    assert!(matches!(scene.changes().materials[..], [(_, Change::Values)]));
}

#[test]
fn an_instance_animates_its_own_materials_through_edits_and_reloads() {
    let (mut scene, model, root) = playing(&channels());
    let other = scene.instantiate(model, None).unwrap();
    scene.advance(0.5);
    scene.set_uniform(scene.find_material("paint").unwrap(), "roughness", 0.125).unwrap();
    for _ in 0..2 {
        scene.update();
        let values =
            |root| ["base_color", "roughness"].map(|name| material_of(&scene, root).uniform_value(name).unwrap().x);
        assert_eq!([root, other].map(values), [[0.5, 0.125], [1.0, 0.125]]);
        let mut dimmed = read(&channels()).0;
        dimmed.nodes[0].light.as_mut().unwrap().intensity = 2.0;
        scene.reload_model(model, dimmed).unwrap();
    }
    scene.stop_layer(root, 0, 0.0).unwrap();
    assert_eq!(scene.lights().next().unwrap().1.intensity, 2.0);
    scene.remove_node(root).and(scene.remove_node(other)).and(scene.remove_model(model)).unwrap();
    assert_eq!(scene.materials().count(), 0);
}

#[test]
fn a_pointer_to_nothing_is_a_warning() {
    for pointer in ["", "/", "/nodes/9/scale", "/nodes/x/scale", "/materials/0/doubleSided", "/materials/7/alphaCutoff"]
    {
        let (model, warnings) = read(&[keys(pointer, &[0.0, 1.0])]);
        assert!(warnings.has("unknown-pointer") && model.clips[0].curves.is_empty(), "{pointer}");
    }
}
