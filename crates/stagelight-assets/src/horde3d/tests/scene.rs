use std::path::Path;

use glam::{Vec2, Vec3, Vec4};

use super::{FIGURE, content_with, files, geometry};
use crate::xml::testing::{content_of, ids};
use crate::{
    Content, Diagnostics, DistanceRange, Horde3dAttachment, Horde3dEmitter, LightKind, ModelData, Projection,
    Transform, read_model,
};

fn read(content: &Content, path: &str) -> (Result<ModelData, Diagnostics>, Diagnostics) {
    let mut warnings = Diagnostics::default();
    (read_model(content, Path::new(path), &mut warnings), warnings)
}

fn yard() -> ModelData {
    let (model, warnings) = read(&content_of(files()), "yard.XML");
    assert_eq!(ids(&warnings), []);
    model.unwrap()
}

#[test]
fn a_reference_replaces_its_roots_name_and_transform_and_shares_its_resources() {
    let model = yard();
    let tree: Vec<_> = model.nodes.iter().map(|node| (&*node.name, node.parent.unwrap_or(0))).skip(4).collect();
    let expected = [("first", 0), ("near", 4), ("far", 4), ("arm", 4), ("hat", 4), ("", 0), ("near", 9), ("far", 9)];
    assert_eq!(tree[..8], expected);
    assert_eq!((model.nodes[4].transform.translation, model.nodes[9].transform), (Vec3::Y * 4.0, Transform::IDENTITY));
    assert_eq!((model.meshes.len(), model.materials.len(), model.textures.len(), model.sources.len()), (2, 2, 1, 7));
    assert_eq!(model.nodes[5].parts, model.nodes[10].parts);
    let attachment = model.nodes[7].attachments[0].value.downcast_ref::<Horde3dAttachment>().unwrap();
    assert!(attachment.xml.contains("<Any thing") && model.gamma_space);
}

#[test]
fn each_model_has_its_own_skin_and_levels() {
    let model = yard();
    let skin = &model.skins[model.nodes[10].skin.unwrap()];
    assert_eq!((&skin.joints[..], skin.relative_to), (&[None, Some(12)][..], Some(9)));
    assert_eq!(skin.inverse_binds[1].transform_point3(Vec3::Y), Vec3::ZERO);
    assert_eq!(model.nodes[11].skin, None, "its material does not ask for skinning");
    assert_eq!(model.nodes[10].distance_range, Some(DistanceRange { origin: 9, near: 0.0, far: 10.0 }));
    assert_eq!(model.nodes[11].distance_range, Some(DistanceRange { origin: 9, near: 30.0, far: f32::INFINITY }));

    let software = content_with("figure.xml", FIGURE.replace("tx=\"9\"", "softwareSkinning='true'"));
    assert_eq!(read(&software, "figure.xml").0.unwrap().nodes[2].skin, Some(0));
}

#[test]
fn a_mesh_holds_only_the_vertices_of_its_batch() {
    let mesh = &yard().meshes[1];
    assert_eq!(
        (&mesh.positions[..], &mesh.indices[..]),
        (&[Vec3::ZERO, Vec3::new(1., 1., 0.), Vec3::Y][..], &[0, 1, 2][..])
    );
    assert_eq!((mesh.uvs[0][2], mesh.uvs[1].len()), (Vec2::new(0.0, 0.25), 0));
    assert!(
        mesh.normals[0].abs_diff_eq(Vec3::Z, 1e-6) && mesh.tangents[0].abs_diff_eq(Vec4::new(1., 0., 0., -1.), 1e-6)
    );
    assert_eq!((mesh.joints[0][0], mesh.weights[0][0]), ([1, 0, 0, 0], Vec4::X * 0.8));
    assert_eq!(mesh.morph_targets[0].name, "lift");
    assert_eq!(mesh.morph_targets[0].positions, [Vec3::ZERO, Vec3::ZERO, Vec3::Z * 2.0]);
}

#[test]
fn cameras_lights_and_emitters_keep_horde3ds_meanings() {
    let model = yard();
    let [eye, lamp, fire] = &model.nodes[1..4] else { unreachable!() };
    // Scaled to (2, 1, 0), turned about x to (2, 0, 1), then about y to (1, 0, -2).
    assert!(eye.transform.to_affine().transform_point3(Vec3::new(1., 1., 0.)).abs_diff_eq(Vec3::new(1., 0., 3.), 1e-5));
    assert!(matches!(eye.camera.as_ref().unwrap().projection, Projection::Frustum { near: 0.1, far: 50.0, .. }));

    let light = lamp.light.as_ref().unwrap();
    let LightKind::Spot { inner, outer } = light.kind else { panic!("{light:?}") };
    assert!((outer.cos() - 0.5).abs() < 1e-6 && (inner.cos() - 0.7).abs() < 1e-6 && light.shadows);
    assert_eq!((light.color, light.intensity, light.range), (Vec3::new(1.0, 0.5, 1.0), 3.0, Some(100.0)));
    assert_eq!(model.materials[lamp.light_material.unwrap()].name, "plain.xml");

    let emitter = fire.attachments[0].value.downcast_ref::<Horde3dEmitter>().unwrap();
    assert_eq!((emitter.max_count, emitter.respawn_count, emitter.force), (20, None, Vec3::Y * 2.0));
    let effect = emitter.effect;
    assert_eq!((effect.life, effect.size.start, effect.size.end_rate), ([1.0, 2.0], [0.5, 0.75], 3.0));
    assert_eq!((effect.color[3].start, effect.speed.start), ([1.0, 0.0], [0.0; 2]));
    assert_eq!(model.materials[fire.attachments[0].materials[0]].name, "skin.xml");
}

#[test]
fn nodes_that_horde3d_drops_are_dropped_with_a_warning() {
    let text = "<Group>
        <Gruop><Group/></Gruop>
        <Light><Group/></Light>
        <Terrain/>
        <Joint jointIndex='1'><Group/></Joint></Group>";
    let (model, warnings) = read(&content_with("s.xml", text), "s.xml");
    assert_eq!(model.unwrap().nodes.len(), 1);
    assert_eq!(
        ids(&warnings),
        [("unknown-element", 2), ("missing-attribute", 3), ("missing-attribute", 4), ("misplaced-node", 5)]
    );
}

#[test]
fn a_broken_part_is_an_error_that_names_it() {
    let errors = |path, bytes: Vec<u8>| ids(&read(&content_with(path, bytes), "yard.XML").0.unwrap_err());
    assert_eq!(errors("figure.xml", FIGURE.replace("a.geo", "b.geo").into()), [("missing-file", 1)]);
    assert_eq!(errors("figure.xml", FIGURE.replace("\"6\"", "\"9\"").into()), [("bad-batch", 2)]);
    assert_eq!(errors("figure.xml", "<Reference sceneGraph='yard.XML'/>".into()), [("reference-cycle", 1)]);
    assert_eq!(errors("figure.xml", "<Pipeline/>".into()), [("wrong-root", 1)]);
    assert_eq!(errors("fire.xml", "<ParticleConfig/>".into()), [("wrong-root", 1)]);
    assert_eq!(errors("a.geo", geometry()[..200].into()), [("bad-geometry", 0)]);
    assert_eq!(errors("a.geo", b"H3DG\x05\0\0\0\xff\xff\xff\xff".into()), [("bad-geometry", 0)]);
    assert_eq!(errors("a.geo", b"H3DG\x04\0\0\0".into()), [("unsupported-version", 0)]);
    assert!(read(&content_of(files()), "a.geo").0.unwrap_err().has("unknown-format"));
}

#[test]
fn runaway_references_are_refused_before_any_is_built() {
    let chain = |files: usize, copies: usize| {
        let body = |index: usize| format!("<Reference sceneGraph='{}.xml'/>", index + 1).repeat(copies);
        let file = |index| (format!("{index}.xml"), format!("<Group>{}</Group>", body(index)));
        read(&content_of((0..files).map(file).chain([(format!("{files}.xml"), "<Group/>".into())])), "0.xml").0
    };
    assert_eq!(chain(3, 2).unwrap().nodes.len(), 15);
    assert_eq!(chain(63, 1).unwrap().nodes.len(), 64);
    assert!(chain(64, 1).unwrap_err().has("over-limit") && chain(50, 10).unwrap_err().has("over-limit"));
}
