//! Colour, light and geometry through the stock forward pipeline.

use stagelight::glam::{Mat4, Quat, Vec3, Vec4};
use stagelight::{AlphaMode, Material, MorphTarget, Skin, TextureData, Transform};

use crate::stage::*;

#[test]
fn colours_are_encoded_to_srgb_exactly_once_on_every_device() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let texture = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![128, 64, 32, 255])).unwrap();
        stage.card(Material::unlit([0.5, 0.5, 0.5, 1.0]), 0.8, [-1.0, 0.0, 0.0]);
        stage.card(Material::unlit([1.0; 4]).texture("base_color_map", texture), 0.8, [1.0, 0.0, 0.0]);
        stage.set("background", "204060");
        let picture = stage.draw();
        assert_near(at(&picture, 0.25, 0.5), [srgb(0.5); 3], 1);
        assert_near(at(&picture, 0.75, 0.5), [128, 64, 32], 1);
        assert_near(at(&picture, 0.5, 0.05), [32, 64, 96], 0);
    }
}

#[test]
fn a_sun_of_pi_lux_shows_the_base_colour() {
    let mut stage = Stage::above();
    stage.sun(Vec3::Y);
    // A lobe this rough reflects 55% of its 4%, and Lambert keeps the rest. The highlight adds 0.04 / (4 roughness^4).
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.489 + 0.01 / 0.8f32.powi(4)); 3], 1);
}

#[test]
fn blended_surfaces_are_drawn_back_to_front() {
    let mut stage = Stage::front();
    stage.card(Material::unlit([1.0, 0.0, 0.0, 0.9]).alpha(AlphaMode::Blend), 1.0, [0.0, 0.0, 1.0]);
    stage.card(Material::unlit([0.0, 0.0, 1.0, 0.9]).alpha(AlphaMode::Blend), 1.0, [0.0, 0.0, -1.0]);
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.9), 0, srgb(0.09)], 1);
}

#[test]
fn a_stage_that_is_off_leaves_a_valid_frame_that_every_device_agrees_on() {
    for id in ["Clear", "Sky", "Tonemap", "Fxaa"] {
        let [usual, gl, low] = DEVICES.map(|device| {
            let mut stage = Stage::front_on(device);
            let forward = stage.pipeline("forward");
            stage.set("antialias", "fxaa");
            stage.renderer.set_stage(forward, id, false).unwrap();
            for (color, x) in [(RED, -1.0), (GREEN, 0.0), (BLUE, 1.0)] {
                stage.card(unlit(color), 0.4, [x, 0.0, 0.0]);
            }
            stage.draw()
        });
        assert_eq!([0.25, 0.5, 0.75, 0.01].map(|x| at(&usual, x, 0.5)), [RED, GREEN, BLUE, BLACK], "{id}");
        assert_eq!((differing(&usual, &gl, 2), differing(&usual, &low, 2)), (0.0, 0.0), "{id}");
    }
}

#[test]
fn any_width_reads_back_without_shear() {
    let mut stage = Stage::front();
    stage.card(unlit(RED), 20.0, [0.0, 20.0, 0.0]);
    for width in [1, 63, 65, 257] {
        stage.size = [width, 32];
        let picture = stage.draw();
        assert!((0..width).all(|x| picture.pixel(x, 15) == [255, 0, 0, 255] && picture.pixel(x, 16) == [0, 0, 0, 255]));
    }
}

#[test]
fn a_mirrored_node_keeps_its_front_and_its_light() {
    for material in [grey(), grey().double_sided()] {
        let mut stage = Stage::front();
        stage.sun(Vec3::Z);
        for (x, flip) in [(-1.0, 1.0), (1.0, -1.0)] {
            let node = stage.card(material.clone(), 0.5, [x, 0.0, 0.0]);
            stage.scene().set_scale(node, Vec3::new(flip, 1.0, 1.0)).unwrap();
        }
        let picture = stage.draw();
        assert_near(at(&picture, 0.25, 0.5), [190; 3], 4);
        assert_near(at(&picture, 0.75, 0.5), at(&picture, 0.25, 0.5), 1);
    }
}

#[test]
fn normals_stay_true_under_uneven_scale_and_are_flat_where_a_mesh_has_none() {
    for has_normals in [true, false] {
        let (mut stage, mut slanted) = (Stage::front(), quad(1.0));
        slanted.positions.iter_mut().for_each(|point| *point = Vec3::new(point.x * 0.3, point.y, -point.x * 0.3));
        slanted.normals = vec![Vec3::new(1.0, 0.0, 1.0).normalize(); if has_normals { 4 } else { 0 }];
        stage.place(slanted, grey(), Transform { scale: Vec3::new(4.0, 1.0, 1.0), ..Transform::IDENTITY });
        stage.set("view", "normals");
        let expected = (Vec3::new(1.0, 0.0, 4.0).normalize() * 0.5 + 0.5) * 255.0;
        assert_near(at(&stage.draw(), 0.5, 0.5), expected.round().to_array().map(|part| part as u8), 2);
    }
}

#[test]
fn joints_and_morph_targets_move_vertices_on_every_device() {
    for device in DEVICES {
        let (mut stage, mut mesh, mut lift) = (Stage::front_on(device), quad(0.3), MorphTarget::default());
        lift.positions = vec![Vec3::Y * 2.0; 4];
        (mesh.joints[0], mesh.weights[0]) = (vec![[0, 1, 0, 0]; 4], vec![Vec4::new(0.5, 0.5, 0.0, 0.0); 4]);
        mesh.morph_targets = vec![lift];
        // A skinned mesh ignores its own node, which is far out of view.
        let node = stage.place(mesh, unlit(GREEN), Transform::from_xyz(50.0, 0.0, 0.0));
        let scene = stage.scene();
        let joints = [0.0, -2.0].map(|x| scene.add_node("joint", None, Transform::from_xyz(x, 0.0, 0.0)).unwrap());
        let object = scene.objects(node).unwrap().next().unwrap();
        scene.set_skin(&[object], &Skin::new(joints.into(), vec![Mat4::IDENTITY; 2])).unwrap();
        assert_eq!(at(&stage.draw(), 0.25, 0.5), GREEN);
        stage.scene().set_translation(joints[1], Vec3::X * 2.0).unwrap();
        stage.scene().set_morph_weights(node, &[0.5]).unwrap();
        let picture = stage.draw();
        assert_eq!([at(&picture, 0.75, 0.25), at(&picture, 0.25, 0.5)], [GREEN, BLACK], "{device:?}");
    }
}

#[test]
fn a_uniform_sky_shows_a_matte_surface_in_its_own_colour() {
    let mut stage = Stage::front();
    stage.card(grey().roughness(1.0), 1.0, [0.0; 3]);
    stage.set("ambient", "0.5");
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.25); 3], 3);
}

#[test]
fn both_kinds_of_anti_aliasing_blend_a_slanted_edge_and_nothing_else() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let card = stage.card(Material::unlit([1.0; 4]), 1.2, [0.0; 3]);
        stage.scene().set_rotation(card, Quat::from_rotation_z(0.2)).unwrap();
        let blended = ["off", "fxaa", "msaa"].map(|kind| {
            stage.set("antialias", kind);
            stage.draw().rgba.chunks(4).filter(|pixel| (1..255).contains(&pixel[0])).count()
        });
        // The outline is about 150 pixels long.
        assert!(
            blended[0] == 0 && blended[1..].iter().all(|count| (80..400).contains(count)),
            "{blended:?} on {device:?}"
        );
    }
}

#[test]
fn tone_mapping_keeps_mid_tones_and_never_clips_a_highlight_early() {
    let mut stage = Stage::front();
    for (x, light) in [(-1.3, 0.5), (0.0, 1.5), (1.3, 4.0)] {
        stage.card(Material::unlit([light, light, light, 1.0]), 0.5, [x, 0.0, 0.0]);
    }
    for curve in ["aces", "neutral"] {
        stage.set("tonemap", curve);
        let picture = stage.draw();
        let greys = [0.175, 0.5, 0.825].map(|x| at(&picture, x, 0.5)[0]);
        assert!(greys[0] < greys[1] && greys[1] < greys[2] && greys[2] < 255, "{curve}: {greys:?}");
    }
    // Khronos's neutral curve only takes 0.04 from a value under 0.8.
    assert_near(at(&stage.draw(), 0.175, 0.5), [srgb(0.46); 3], 1);
}
