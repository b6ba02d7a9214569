//! Containers, spellings and damage.

use serde_json::{Value, json};
use stagelight_assets::{Content, Diagnostics, read_gltf, read_gltf_bytes};

use super::{read, try_read};
use crate::samples::models::{Gltf, everything};

#[test]
fn every_way_of_saving_gives_the_same_model() {
    let text = everything().text(None);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let retyped = text.replace("MASK", "mask").replace("VEC3", "Vec3").replace("\"count\": 4", "\"count\": 4.0");
    let files: [Vec<u8>; 6] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace("dépli", "d\\u00e9pli").into(),
        retyped.into(),
        utf16,
        [everything().glb(), b"trailing bytes".into()].concat(),
    ];
    let expected = format!("{:?}", read(&everything()));
    for file in files {
        assert_eq!(format!("{:?}", try_read(&file).unwrap().0), expected);
    }
}

#[test]
fn uris_may_be_escaped_or_not() {
    let folder = tempfile::tempdir().unwrap();
    let (model, binary) = (folder.path().join("a.gltf"), folder.path().join("données/100%41 b.bin"));
    std::fs::create_dir(binary.parent().unwrap()).unwrap();
    std::fs::write(&binary, Gltf::quad().binary).unwrap();
    for uri in ["donn%C3%A9es/100%2541%20b.bin", ".\\données\\100%41 b.bin"] {
        std::fs::write(&model, Gltf::quad().text(Some(uri))).unwrap();
        let found = read_gltf(&Content::default(), &model, &mut Diagnostics::default()).unwrap();
        assert_eq!((found.meshes, found.sources), (read(&Gltf::quad()).meshes, vec![model.clone(), binary.clone()]));
    }
}

#[test]
fn a_syntax_error_has_its_line_and_column() {
    let problems = try_read(b"{\r\n  \"nodes\": [],\r\n  'asset': {}\r\n}").unwrap_err();
    assert_eq!(
        (problems[0].id, problems[0].place.as_ref().unwrap().to_string()),
        ("json-syntax", "sample.glb:3:3".into())
    );
}

#[test]
fn damage_is_named() {
    let cases: [(&str, Value, &str, &str); 13] = [
        ("/asset/version", json!("1.0"), "unsupported-version", "1.0"),
        ("/nodes/2", json!({"children": [0]}), "broken-gltf", "its own ancestor"),
        ("/nodes/0/children", json!([1, 2]), "broken-gltf", "child of both"),
        ("/nodes/0/mesh", json!(99), "broken-gltf", "no mesh 99"),
        ("/nodes/0/mesh", json!(-1), "broken-gltf", "whole number"),
        ("/nodes/1/matrix/12", json!(1e39), "broken-gltf", "finite"),
        ("/accessors/0/count", json!(2_000_000), "broken-gltf", "accessor 0"),
        ("/accessors/0/count", json!(2), "broken-gltf", "only 2 vertices"),
        ("/accessors/2/count", json!(3), "broken-gltf", "3 of TEXCOORD_0"),
        ("/accessors/7/count", json!(2), "broken-gltf", "sparse index 2"),
        ("/accessors/7/count", json!(4_000_000_000_u32), "over-limit", "accessor 7"),
        ("/bufferViews/0/byteOffset", json!(1 << 24), "broken-gltf", "buffer view 0"),
        ("/skins/0/joints", json!([1]), "broken-gltf", "joint 1"),
    ];
    for (pointer, value, id, words) in cases {
        let mut file = everything();
        *file.doc.pointer_mut(pointer).unwrap() = value;
        let problems = try_read(&file.glb()).unwrap_err();
        let message = problems.to_string();
        assert!(problems.has(id) && message.contains(words) && message.contains("sample.glb"), "{pointer}: {message}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for whole in [Gltf::quad().glb(), Gltf::quad().text(None).into()] {
        assert!((0..whole.len()).all(|length| try_read(&whole[..length]).is_err()));
    }
}

#[test]
fn an_unknown_extension_is_an_error_only_if_required() {
    let mut file = Gltf::quad();
    file.doc["extensionsUsed"] = json!(["ACME_x", "KHR_materials_unlit"]);
    let warnings = try_read(&file.glb()).unwrap().1;
    assert!(warnings.len() == 1 && warnings.has("ignored-extension") && warnings[0].message.contains("ACME_x"));
    file.doc["extensionsRequired"] = json!(["ACME_x"]);
    let problems = try_read(&file.glb()).unwrap_err();
    assert!(problems.has("unsupported-extension") && problems[0].message.contains("ACME_x"));
}

#[test]
fn limits_count_nodes_and_instances() {
    for (nodes, fits) in [(3, false), (7, false), (8, true)] {
        let mut content = Content::default();
        content.limits.nodes = nodes;
        let result = read_gltf_bytes(&content, "a.glb", &everything().glb(), &mut Diagnostics::default());
        assert_eq!(result.err().map(|problems| problems[0].id), (!fits).then_some("over-limit"));
    }
}

#[test]
fn what_cannot_fit_is_refused_from_its_counts_alone() {
    let zeros = |count: u32| json!({"componentType": 5126, "type": "VEC3", "count": count});
    let triangle = json!({"attributes": {"POSITION": 0}});
    let instanced = json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}});
    let targets = json!({"attributes": {"POSITION": 0}, "targets": vec![json!({"POSITION": 0}); 400]});
    let cases = [
        (3, vec![triangle.clone(); 400], vec![instanced]),
        (3, vec![triangle.clone(); 4000], vec![json!({"mesh": 0}); 4000]),
        (300_000_000, vec![triangle], vec![json!({"mesh": 0})]),
        (999_999, vec![targets], vec![json!({"mesh": 0})]),
    ];
    for (vertices, primitives, nodes) in cases {
        // The buffer is missing, so any later step would give another error.
        let doc = json!({
            "asset": {"version": "2.0"}, "buffers": [{}], "bufferViews": [{"buffer": 0, "byteLength": 4}],
            "accessors": [zeros(vertices), zeros(100_000)], "meshes": [{"primitives": primitives}], "nodes": nodes,
        });
        assert_eq!(try_read(doc.to_string().as_bytes()).unwrap_err()[0].id, "over-limit");
    }
}

#[test]
fn images_are_counted_together_from_their_headers() {
    // A bitmap of 16,384 texels a side, which is 1 GiB, and which ends after its header.
    let header = [&b"BM:\0\0\0\0\0\0\0\x36\0\0\0(\0\0\0\0@\0\0\0@\0\0\x01\0\x18\0"[..], &[0; 28]].concat();
    let mut file = Gltf::quad();
    for _ in 0..4 {
        let texture = file.texture(&header);
        file.material(json!({"emissiveTexture": {"index": texture}}));
    }
    let mut warnings = Diagnostics::default();
    let problems = read_gltf_bytes(&Content::default(), "a.glb", &file.glb(), &mut warnings).unwrap_err();
    assert!(problems.has("over-limit") && warnings.is_empty(), "{problems}{warnings}");
}
