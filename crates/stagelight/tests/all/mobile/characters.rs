use stagelight::features::characters::{far, near};
use stagelight::features::lod::{Level, Lod};
use stagelight::glam::{Mat4, Vec4};
use stagelight::{Material, MorphTarget, Skin, TexelFormat, TextureData, Transform, shapes};

use super::*;

fn lit_wall(device: (Backend, Tier)) -> Stage {
    let mut stage = wall(device);
    stage.sun(Vec3::Z);
    stage
}

#[test]
fn near_and_far_have_the_highlight_of_gltfs_material() {
    for device in DEVICES {
        for form in [near, far] {
            let mut stage = lit_wall(device);
            stage.card(form(grey().roughness(0.5)), 0.1, [0.0; 3]);
            // Lambert keeps 96%, and the highlight adds 0.04 / (4 roughness^4).
            assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.48 + 0.16); 3], 1);
        }
    }
}

#[test]
fn a_material_can_bring_its_own_table_of_highlights() {
    let mut stage = lit_wall(ANY);
    let table = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![255, 0, 51, 255])).unwrap();
    stage.card(near(Material::pbr().metallic(1.0).texture("highlights", table)), 1.0, [0.0; 3]);
    assert_near(at(&stage.draw(), 0.5, 0.5), [255, 0, srgb(0.2)], 1);
}

#[test]
fn only_the_near_form_follows_a_compressed_two_channel_normal_map() {
    for device in DEVICES {
        let mut stage = lit_wall(device);
        // One BC5 block whose x is 0.6 and whose y is 0, so z is 0.8.
        let mut bumps = TextureData::rgba8(4, 4, [[204, 204, 0, 0, 0, 0, 0, 0], [128, 128, 0, 0, 0, 0, 0, 0]].concat());
        (bumps.format, bumps.generate_mips) = (TexelFormat::Bc5, false);
        let material = grey().roughness(1.0).texture("normal_map", stage.scene().add_texture(bumps).unwrap());
        for (material, x) in [(near(material.clone()), -1.0), (far(material), 1.0)] {
            let mut card = quad(0.5);
            card.generate_tangents(0);
            stage.place(card, material, Transform::from_xyz(x, 0.0, 0.0));
        }
        let picture = stage.draw();
        assert_near(at(&picture, 0.25, 0.5), [srgb(0.49 * 0.8); 3], 1);
        assert_near(at(&picture, 0.75, 0.5), [srgb(0.49); 3], 1);
    }
}

#[test]
fn a_simplified_level_keeps_its_skin_and_morphs_and_a_change_of_level_compiles_nothing() {
    let mut stage = lit_wall(ANY);
    stage.set("shadows", "off");
    let mut ball = shapes::sphere(0.5, 32);
    let count = ball.positions.len();
    (ball.joints[0], ball.weights[0]) = (vec![[0; 4]; count], vec![Vec4::X; count]);
    let mut raised = MorphTarget::default();
    raised.positions = vec![Vec3::Y; count];
    ball.morph_targets.push(raised);
    let triangles = ball.indices.len() as u64 / 3;
    let node = stage.place(ball, near(grey()), Transform::IDENTITY);
    let (lod, scene) = stage.renderer.feature_and_scene::<Lod>().unwrap();
    let joint = scene.add_node("joint", None, Transform::from_xyz(1.0, 0.0, 0.0)).unwrap();
    let object = scene.objects(node).unwrap().next().unwrap();
    scene.set_skin(&[object], &Skin::new(vec![joint], vec![Mat4::IDENTITY])).unwrap();
    scene.set_morph_weights(node, &[1.0]).unwrap();
    assert!(lod.simplify(scene, node, &[Level::new(0.3, f32::NAN)]).is_err());
    lod.simplify(scene, node, &[Level::new(0.3, 0.25).far_shader()]).unwrap();

    // Its bounding sphere spans 0.87 / 2 of the height here, and half that from twice as far.
    let others = frame(&mut stage).triangles - triangles;
    stage.scene().set_translation(joint, Vec3::new(2.0, 1.0, -11.3)).unwrap();
    let stats = frame(&mut stage);
    // A quarter would move the ball's outline by more than a level may, so it stops short of that.
    assert!(
        (triangles / 4..triangles / 2).contains(&(stats.triangles - others)) && stats.pipeline_compiles == 0,
        "{stats:?}"
    );
    let coarse = stage.draw();
    assert!(at(&coarse, 0.75, 0.25)[0] > 150);

    stage.set("shader_lod", "off");
    assert_eq!(frame(&mut stage).triangles - others, triangles);
    assert!(differing(&coarse, &stage.draw(), 40) < 0.005);
}

#[test]
fn levels_are_shared_and_follow_their_sources() {
    let mut stage = wall(ANY);
    stage.set("simplify", "on");
    let scene = stage.scene();
    let (mesh, material) = (scene.add_mesh(shapes::sphere(0.2, 32)).unwrap(), scene.add_material(unlit(RED)).unwrap());
    let nodes = [-1.0, 1.0].map(|x| scene.spawn(mesh, material, Transform::from_xyz(x, 0.0, 0.0)).unwrap());
    let before = frame(&mut stage);
    let after = frame(&mut stage);
    assert!(after.triangles < before.triangles / 2 && after.draw_calls == before.draw_calls);

    let (lod, scene) = stage.renderer.feature_and_scene::<Lod>().unwrap();
    nodes.into_iter().for_each(|node| lod.simplify(scene, node, &[Level::new(10.0, 0.5).far_shader()]).unwrap());
    stage.scene().replace_mesh(mesh, shapes::sphere(0.8, 32)).unwrap();
    stage.scene().set_uniform(material, "base_color", [0.0, 1.0, 0.0, 1.0]).unwrap();
    stage.draw();
    assert_eq!(at(&stage.draw(), 0.25, 0.35), GREEN);
}
