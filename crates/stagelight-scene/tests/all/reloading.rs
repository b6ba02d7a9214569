//! What a game has done to a model outlives a reload, and the model's arrival.

use glam::{Vec3, Vec4};
use stagelight_assets::{Light, MaterialData, ModelData, TextureData, TextureSlot, Transform};
use stagelight_scene::render::CheckedModel;
use stagelight_scene::{Material, NodeId, Scene, TextureRegion, shapes};

use crate::workloads::{add_node, part};

fn level() -> ModelData {
    let mut model = ModelData::default();
    model.meshes.push(shapes::cube(Vec3::ONE));
    model.textures.push(TextureData::rgba8(1, 1, vec![1; 4]));
    model.textures[0].generate_mips = false;
    model.materials.push(MaterialData::default());
    model.materials[0].uniforms = vec![("a".into(), Vec4::X), ("b".into(), Vec4::X)];
    model.materials[0].textures.push(("map".into(), TextureSlot::new(0)));
    for name in ["door", "sword", "enemy"] {
        let node = add_node(&mut model, name, None, Transform::IDENTITY);
        model.nodes[node].parts.push(part(0, 0));
    }
    model.nodes[0].light = Some(Light::point(10.0));
    model
}

fn named<const N: usize>(scene: &Scene, names: [&str; N]) -> [NodeId; N] {
    names.map(|name| scene.find_node(name).unwrap())
}

#[test]
fn a_reload_applies_only_what_changed_in_the_file() {
    let mut scene = Scene::default();
    let id = scene.add_model(level()).unwrap();
    scene.instantiate(id, None).unwrap();
    let [door, sword, enemy] = named(&scene, ["door", "sword", "enemy"]);
    let (hand, red) =
        (scene.add_node("", None, Transform::IDENTITY).unwrap(), scene.add_material(Material::pbr()).unwrap());
    let (paint, lamp) = (scene.model_materials(id).unwrap()[0], scene.node_lights(door).unwrap()[0]);
    scene.set_translation(door, Vec3::Y).and(scene.set_material(door, red)).unwrap();
    scene.set_parent(sword, Some(hand)).and(scene.remove_node(enemy)).unwrap();
    scene.edit_light(lamp, |light| light.intensity = 0.0).and(scene.set_uniform(paint, "a", Vec4::Y)).unwrap();

    let mut edited = level();
    edited.nodes[0].transform.scale = Vec3::splat(2.0);
    edited.nodes[0].light.as_mut().unwrap().color = Vec3::X;
    edited.materials[0].uniforms[1].1 = Vec4::Z;
    let hat = add_node(&mut edited, "hat", Some(2), Transform::IDENTITY);
    edited.nodes[hat].parts.push(part(0, 0));
    for (data, scale, color, b) in [(level(), 1.0, Vec3::ONE, Vec4::X), (edited, 2.0, Vec3::X, Vec4::Z)] {
        scene.reload_model(id, data).unwrap();
        let (place, light) = (scene.transform(door).unwrap(), scene.light(lamp).unwrap());
        assert_eq!((place.translation, place.scale.x, light.intensity, light.color), (Vec3::Y, scale, 0.0, color));
        assert_eq!(
            (scene.parent(sword), scene.object_count(), scene.object_info(0).material),
            (Ok(Some(hand)), 2, red)
        );
        let paint = scene.material(paint).unwrap();
        assert_eq!((paint.uniform_value("a"), paint.uniform_value("b")), (Some(Vec4::Y), Some(b)));
    }

    // Where both changed one value, the file wins.
    let mut moved = level();
    moved.nodes[0].transform.translation = Vec3::Z;
    scene.remove_light(lamp).and(scene.reload_model(id, moved)).unwrap();
    assert_eq!((scene.transform(door).unwrap().translation, scene.light_count()), (Vec3::Z, 0));
}

#[test]
fn edited_vertices_and_texels_stay_until_the_file_changes_them() {
    let mut scene = Scene::default();
    let id = scene.add_model(level()).unwrap();
    let (mesh, texture) = (scene.model_meshes(id).unwrap()[0], scene.model_textures(id).unwrap()[0]);
    scene.update_vertices(mesh, |vertices| vertices.positions[0].y = 7.0).unwrap();
    scene.update_texture(texture, TextureRegion::new(0, 0, 1, 1), &[7; 4]).unwrap();
    let mut changed = level();
    (changed.meshes[0], changed.textures[0].levels[0][0]) = (shapes::cube(Vec3::splat(4.0)), 2);
    for (data, expected) in [(level(), 7), (changed, 2)] {
        scene.reload_model(id, data).unwrap();
        assert_eq!(scene.mesh_bounds(mesh).unwrap().max.y, f32::from(expected));
        assert_eq!(scene.texture(texture).unwrap().levels[0][0], expected);
    }
}

#[test]
fn deleting_one_of_several_namesakes_from_the_file_leaves_the_others_as_they_were() {
    let barrels = |places: &[f32]| {
        let mut model = ModelData::default();
        places.iter().for_each(|&x| _ = add_node(&mut model, "barrel", None, Transform::from_xyz(x, 0.0, 0.0)));
        model
    };
    let mut scene = Scene::default();
    let id = scene.add_model(barrels(&[1.0, 2.0, 3.0])).unwrap();
    let root = scene.instantiate(id, None).unwrap();
    let nodes: Vec<_> = scene.children(root).unwrap().collect();
    scene.remove_node(nodes[1]).and(scene.reload_model(id, barrels(&[2.0, 3.0]))).unwrap();
    assert_eq!(scene.children(root).unwrap().collect::<Vec<_>>(), [nodes[2]]);
}

#[test]
fn what_is_set_on_a_placeholder_passes_to_the_model() {
    for placeholder in [ModelData::default(), crate::models::model(&["box"], 1.0)] {
        let mut scene = Scene::default();
        let (id, squad) =
            (scene.add_model(placeholder).unwrap(), scene.add_node("", None, Transform::IDENTITY).unwrap());
        let root = scene.instantiate(id, Some(squad)).unwrap();
        scene
            .set_layers(squad, 4)
            .and(scene.set_tint(root, Vec4::X))
            .and(scene.set_custom(root, [Vec4::Y; 2]))
            .unwrap();
        scene.set_casts_shadows(root, false).and(scene.set_receives_shadows(root, false)).unwrap();
        scene.store_checked_model(id, CheckedModel::new(level()).unwrap(), false).unwrap();
        assert_eq!(scene.object_count(), 3);
        for object in scene.object_indices().map(|index| scene.object_info(index)) {
            assert_eq!((object.layers, object.casts_shadows, object.receives_shadows), (4, false, false));
            assert_eq!((scene.tint(object.id), scene.custom(object.id)), (Ok(Vec4::X), Ok([Vec4::Y; 2])));
            assert_eq!(object.material, scene.model_materials(id).unwrap()[0]);
        }
    }
}

#[test]
fn identical_embedded_textures_are_stored_once_until_a_file_changes_its_own() {
    let mut scene = Scene::default();
    let mut renamed = level();
    renamed.textures[0].name = "atlas".into();
    let [wall, floor] = [level(), renamed.clone()].map(|data| scene.add_model(data).unwrap());
    assert_eq!(scene.textures().count(), 1);
    renamed.textures[0].levels[0][0] = 9;
    scene.reload_model(floor, renamed).unwrap();
    let texel = |model| {
        let material = scene.material(scene.model_materials(model).unwrap()[0]).unwrap();
        scene.texture(material.textures[0].1.texture).unwrap().levels[0][0]
    };
    assert_eq!([wall, floor].map(texel), [1, 9]);
    scene.remove_model(wall).and(scene.remove_model(floor)).unwrap();
    assert_eq!(scene.textures().count(), 0);
    scene.add_model(level()).unwrap();
    assert_eq!(scene.textures().count(), 1);
}
