//! Accessors and primitives.

use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};
use stagelight_assets::{MeshData, Topology};

use super::{read, try_read};
use crate::samples::models::*;

fn mesh(file: &Gltf) -> MeshData {
    read(file).meshes.remove(0)
}

#[test]
fn each_mode_becomes_a_list() {
    let cases: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, expected) in cases.into_iter().enumerate() {
        let mut file = Gltf::quad();
        *file.primitive() = json!({"attributes": {"POSITION": 0}, "mode": mode});
        let mesh = mesh(&file);
        assert_eq!((mesh.topology, &*mesh.indices, mesh.normals.len()), (expected.0, expected.1, 0));
    }
}

#[test]
fn morph_targets_move_colours_and_coordinates() {
    let mut file = Gltf::quad();
    file.attribute("TEXCOORD_0", F32, &[[0.0_f32; 2]; 4]);
    file.attribute("COLOR_0", F32, &[[1.0_f32; 4]; 4]);
    let (uvs, colors) = (file.accessor(F32, &[[0.5_f32, 0.25]; 4]), file.accessor(I8, &[[-127_i8, 0, 0]; 4]));
    file.primitive()["targets"] = json!([{"TEXCOORD_0": uvs, "TEXCOORD_1": uvs, "COLOR_0": colors}]);
    let target = mesh(&file).morph_targets.remove(0);
    assert_eq!((target.uvs[0][3], target.colors[3]), (Vec2::new(0.5, 0.25), Vec4::NEG_X));
    assert!(target.uvs[1].is_empty() && target.positions.is_empty());
}

#[test]
fn quantized_and_interleaved_attributes_give_their_values() {
    let mut file = Gltf::quad();
    let positions = file.attribute("POSITION", I16, &[[-300_i16, 2, 7, -32768, 32767, 0]; 4]);
    let view = file.doc["accessors"][positions]["bufferView"].as_u64().unwrap() as usize;
    file.doc["accessors"][positions]["type"] = "VEC3".into();
    file.doc["bufferViews"][view]["byteStride"] = 12.into();
    let uvs = json!({"bufferView": view, "byteOffset": 6, "componentType": I16, "normalized": true, "count": 4, "type": "VEC2"});
    file.primitive()["attributes"]["TEXCOORD_1"] = file.push("accessors", uvs).into();
    file.attribute("NORMAL", I8, &[[0_i8, -127, 0]; 4]);
    file.attribute("COLOR_0", U16, &[[65535_u16, 0, 13107]; 4]);
    let mesh = mesh(&file);
    assert_eq!((mesh.positions[3], mesh.uvs[1][3]), (Vec3::new(-300.0, 2.0, 7.0), Vec2::new(-1.0, 1.0)));
    assert_eq!((mesh.normals[3], mesh.colors[3]), (Vec3::NEG_Y, Vec4::new(1.0, 0.0, 0.2, 1.0)));
}

#[test]
fn a_sparse_morph_target_has_its_name_and_weight() {
    let model = read(&everything());
    let target = &model.meshes[0].morph_targets[0];
    assert_eq!((&*target.name, &*target.positions), ("dépli", &[Vec3::ZERO, Vec3::ZERO, Vec3::Z, Vec3::ZERO][..]));
    assert_eq!(model.nodes[0].morph_weights, [0.25]);
}

#[test]
fn meshes_with_the_same_accessors_share_a_surface() {
    let mut file = Gltf::quad();
    file.attribute("TEXCOORD_0", F32, &QUAD_UVS);
    let plain = file.doc["meshes"][0].clone();
    file.push("meshes", plain);
    file.doc["nodes"] = json!([{"mesh": 1, "children": [1]}, {"mesh": 0}]);
    let texture = file.texture(&crate::samples::textures::tga(3, 8, 0, [1, 1], &[], &[0]));
    file.material(json!({"normalTexture": {"index": texture}}));
    let model = read(&file);
    assert!(model.nodes.iter().map(|node| (node.parts[0].mesh, node.parts[0].material)).eq([(0, 1), (0, 0)]));
    assert_eq!((model.meshes.len(), &*model.meshes[0].normals), (1, &[Vec3::Z; 6][..]));
    assert_eq!(model.meshes[0].tangents, [Vec4::new(1.0, 0.0, 0.0, 1.0); 6]);
}

#[test]
fn a_primitive_keeps_only_the_vertices_that_it_draws() {
    let mut file = Gltf::quad();
    file.primitive()["indices"] = file.accessor(U8, &[[3_u8], [0], [2]]).into();
    let mesh = mesh(&file);
    assert_eq!((mesh.indices, mesh.positions), (vec![2, 0, 1], [0, 2, 3].map(|at| QUAD[at].into()).into()));
}

#[test]
fn the_eight_strongest_weights_are_kept_and_sum_to_one() {
    let mut file = Gltf::quad();
    for set in 0..3 {
        let joints: [u8; 4] = std::array::from_fn(|at| 4 * set + at as u8);
        file.attribute(&format!("JOINTS_{set}"), U8, &[joints; 4]);
        let weights = joints.map(f32::from);
        file.attribute(&format!("WEIGHTS_{set}"), F32, &[weights, weights, weights, [0.0; 4]]);
    }
    let mesh = mesh(&file);
    assert_eq!([mesh.joints[0][0], mesh.joints[1][0]], [[11, 10, 9, 8], [7, 6, 5, 4]]);
    assert!(mesh.weights[1][0].abs_diff_eq(Vec4::new(7.0, 6.0, 5.0, 4.0) / 60.0, 1e-6));
    assert_eq!(mesh.weights[0][3], Vec4::X);
}

#[test]
fn normals_and_tangents_of_no_length_are_replaced() {
    let mut file = Gltf::quad();
    file.attribute("NORMAL", F32, &[[0.0_f32; 3], [f32::NAN; 3], [3.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    file.attribute("TANGENT", F32, &[[0.0_f32; 4]; 4]);
    let mesh = mesh(&file);
    assert!(mesh.normals.iter().zip([Vec3::Z, Vec3::Z, Vec3::X, Vec3::Z]).all(|(a, b)| a.abs_diff_eq(b, 1e-6)));
    assert!(mesh.tangents.iter().map(|tangent| tangent.length_squared().round()).eq([2.0; 4]));
}

#[test]
fn a_primitive_with_nothing_to_draw_is_left_out() {
    for (pointer, value) in [("/accessors/1/count", Value::from(0)), ("/meshes/0/primitives/0/attributes", json!({}))] {
        let mut file = Gltf::quad();
        *file.doc.pointer_mut(pointer).unwrap() = value;
        let model = try_read(&file.glb()).unwrap().0;
        assert!(model.meshes.is_empty() && model.nodes[0].parts.is_empty());
    }
}

#[cfg(any(feature = "draco", feature = "meshopt"))]
fn assert_is_the_quad(mesh: &MeshData) {
    let triangles = mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| mesh.positions[at as usize]));
    let mut found: Vec<_> = triangles.map(|[a, b, c]| (a + b + c, (b - a).cross(c - a))).collect();
    found.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    assert_eq!(found, [(Vec3::new(1.0, 2.0, 0.0), Vec3::Z), (Vec3::new(2.0, 1.0, 0.0), Vec3::Z)]);
}

#[cfg(feature = "meshopt")]
#[test]
fn meshopt_views_are_decoded_and_unfiltered() {
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let mesh = mesh(&meshopt_quad(extension));
        assert_is_the_quad(&mesh);
        assert_eq!(mesh.normals, [Vec3::Z; 4]);
    }
}

#[cfg(feature = "draco")]
#[test]
fn draco_primitives_are_decoded() {
    assert_is_the_quad(&mesh(&draco_quad()));
}
