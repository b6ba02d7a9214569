//! What a renderer is told to upload and redraw.

use glam::{Vec3, Vec4};
use stagelight_assets::{Light, TextureData, Transform};
use stagelight_scene::render::{Change, ObjectRow};
use stagelight_scene::{Material, Scene, TextureRegion};

use crate::{error_id, flush, stage, workloads};

/// Ends a frame, and returns the centre's x and the motion of each caster region.
fn regions(scene: &mut Scene) -> Vec<(f32, bool)> {
    scene.update();
    let regions = scene.changes().caster_regions.iter().map(|(bounds, moving)| (bounds.center().x, *moving)).collect();
    scene.clear_changes();
    regions
}

#[test]
fn caster_regions_follow_an_object_through_its_life() {
    let (mut scene, mesh, material) = stage();
    let node = scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
    scene.set_translation(node, Vec3::X).unwrap();
    assert_eq!(regions(&mut scene), [(1.0, false)], "placing it before its first update leaves it static");
    scene.set_translation(node, Vec3::X).and(scene.set_tint(node, Vec4::ONE)).unwrap();
    assert_eq!(regions(&mut scene), []);
    scene.set_uniform(material, "roughness", 0.1).and(scene.set_tint(node, Vec4::splat(0.9))).unwrap();
    assert_eq!(regions(&mut scene), [], "no value can cut a hole in an opaque stock material");
    scene.edit_material(material, |material| material.alpha = stagelight_assets::AlphaMode::Mask(0.5)).unwrap();
    assert_eq!(regions(&mut scene), [(1.0, false)]);
    scene.set_uniform(material, "base_color", Vec4::splat(0.7)).unwrap();
    assert_eq!(regions(&mut scene), [(1.0, false)]);
    scene.set_tint(node, Vec4::ONE).unwrap();
    assert_eq!(regions(&mut scene), [(1.0, false)]);
    scene.set_translation(node, Vec3::X * 5.0).unwrap();
    assert_eq!(regions(&mut scene), [(1.0, false), (5.0, true)]);
    scene.settle(node).unwrap();
    assert_eq!(regions(&mut scene), [(5.0, true), (5.0, false)]);
    for visible in [false, true] {
        scene.set_visible(node, visible).unwrap();
        assert_eq!(regions(&mut scene), [(5.0, false)]);
    }
    scene
        .update_vertices(mesh, |vertices| vertices.positions.iter_mut().for_each(|position| position.x += 1.0))
        .unwrap();
    assert_eq!(regions(&mut scene), [(5.0, false), (6.0, true)]);
    scene.remove_node(node).unwrap();
    assert_eq!(regions(&mut scene), [(6.0, true)]);
}

#[test]
fn a_tint_dirties_one_row_and_no_batch() {
    let (mut scene, mesh, material) = stage();
    let nodes = [0.0, 2.0].map(|x| scene.spawn(mesh, material, Transform::from_xyz(x, 0.0, 0.0)).unwrap());
    flush(&mut scene);
    let revision = scene.batch_revision();
    scene.set_tint(nodes[1], Vec4::X).and(scene.set_custom(nodes[1], [Vec4::Y; 2])).unwrap();
    scene.update();
    assert_eq!((&scene.changes().object_rows[..], scene.batch_revision()), (&[1][..], revision));
    let row = scene.object_rows()[1];
    assert_eq!((row.world_from_mesh[0], row.tint, row.custom[1]), (Vec4::new(1.0, 0.0, 0.0, 2.0), Vec4::X, Vec4::Y));
    assert_eq!(size_of::<ObjectRow>(), 128);
}

#[test]
fn resources_are_listed_once_with_their_greatest_change() {
    let (mut scene, _, linked) = stage();
    let mut material = Material::pbr();
    material.link = Some(linked);
    let material = scene.add_material(material).unwrap();
    scene.set_uniform(material, "metallic", 1.0).unwrap();
    assert_eq!(*scene.changes().materials, [(linked, Change::Added), (material, Change::Added)]);
    flush(&mut scene);
    scene.edit_material(linked, |edited| edited.uniforms[0].1.x = 0.5).unwrap();
    assert_eq!(*scene.changes().materials, [(linked, Change::Values), (material, Change::Values)]);
    scene.set_uniform(material, "new", 1.0).unwrap();
    assert_eq!(scene.changes().materials[1], (material, Change::Replaced));
    flush(&mut scene);
    scene.remove_material(material).unwrap();
    let heir = scene.add_material(Material::pbr()).unwrap();
    assert_eq!(*scene.changes().materials, [(material, Change::Removed), (heir, Change::Added)]);
}

#[test]
fn texture_updates_write_their_rectangle_and_report_the_union() {
    let mut scene = Scene::default();
    let texture = scene.add_texture(TextureData::rgba8(3, 2, vec![0; 24])).unwrap();
    flush(&mut scene);
    scene.update_texture(texture, TextureRegion::new(2, 0, 1, 2), &[7; 8]).unwrap();
    scene.update_texture(texture, TextureRegion::new(1, 1, 1, 1), &[9; 4]).unwrap();
    assert_eq!(error_id(scene.update_texture(texture, TextureRegion::new(u32::MAX, 0, 2, 1), &[0; 8])), "invalid-data");
    assert_eq!(error_id(scene.update_texture(texture, TextureRegion::new(0, 0, 2, 1), &[0; 7])), "invalid-data");
    let reds: Vec<_> = scene.texture(texture).unwrap().levels[0].iter().step_by(4).copied().collect();
    assert_eq!(reds, [0, 0, 7, 0, 9, 7]);
    assert_eq!(scene.changes().texture_region(texture), Some(TextureRegion::new(1, 0, 2, 2)));
}

#[test]
fn lights_report_moves_and_hide_with_their_node() {
    let mut scene = Scene::default();
    let light = scene.spawn_light(Light::point(1.0), Transform::IDENTITY).unwrap();
    let node = scene.light_node(light).unwrap();
    flush(&mut scene);
    scene.edit_light(light, |light| light.intensity = 2.0).unwrap();
    assert_eq!(*scene.changes().lights, [(light, Change::Values)]);
    scene.set_translation(node, Vec3::Y).unwrap();
    scene.update();
    assert_eq!(*scene.changes().lights, [(light, Change::Replaced)]);
    scene.set_visible(node, false).unwrap();
    assert_eq!(scene.lights().count(), 0);
}

#[test]
fn a_paused_crowd_reports_nothing_and_a_lost_device_gets_everything() {
    let mut scene = workloads::crowd(3);
    workloads::step(&mut scene);
    let all_rows = 0..3 * 24 * 3;
    assert_eq!(scene.changes().deform_ranges, std::slice::from_ref(&all_rows));
    assert!(scene.changes().object_rows.is_empty() && scene.changes().caster_regions.iter().all(|region| region.1));
    let root = scene.nodes().next().unwrap();
    scene.set_speed(root, 0, 0.0).unwrap();
    workloads::step(&mut scene);
    assert!(scene.changes().deform_ranges.is_empty() && scene.changes().caster_regions.is_empty());
    scene.mark_all_changed();
    let changes = scene.changes();
    assert_eq!((changes.object_rows.len(), changes.meshes.len(), changes.materials.len()), (3, 1, 8));
    assert_eq!(changes.deform_ranges, [all_rows]);
}
