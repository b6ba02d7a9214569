//! Materials that differ only in their values, or in their images, share a draw and look as they do alone.

use stagelight::glam::{Vec3, Vec4};
use stagelight::{AlphaMode, Backend, Image, Material, MaterialId, TextureData, Tier, Transform, View};

use crate::stage::*;

const SIDE: usize = 16;

/// A card for each of 16 by 16 materials, in reading order.
fn cards(stage: &mut Stage, mut material: impl FnMut(&mut Stage, usize) -> Material) -> Vec<MaterialId> {
    let mesh = stage.scene().add_mesh(quad(0.125)).unwrap();
    let place = |index: usize| {
        let material = material(stage, index);
        let material = stage.scene().add_material(material).unwrap();
        let [x, y] = [index % SIDE, SIDE - 1 - index / SIDE].map(|step| step as f32 / 4.0 - 1.875);
        stage.scene().spawn(mesh, material, Transform::from_xyz(x, y, 0.0)).unwrap();
        material
    };
    (0..SIDE * SIDE).map(place).collect()
}

fn card_color(picture: &Image, index: usize) -> [u8; 3] {
    at(picture, ((index % SIDE) as f32 + 0.5) / SIDE as f32, ((index / SIDE) as f32 + 0.5) / SIDE as f32)
}

/// The picture, which must be the plain path's, and the draws that the table saves.
fn compared(stage: &mut Stage) -> (Image, u32) {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let [(plain, all), (picture, few)] = ["off", "on"].map(|table| {
        stage.set("material_table", table);
        (stage.draw(), stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap().draw_calls)
    });
    assert_eq!(differing(&plain, &picture, 1), 0.0);
    (picture, all - few)
}

#[test]
fn many_colours_take_one_draw_and_each_can_be_edited() {
    for device in DEVICES {
        for alpha in [AlphaMode::Opaque, AlphaMode::Mask(0.5), AlphaMode::Blend] {
            let mut stage = Stage::front_on(device);
            let ids = cards(&mut stage, |_, index| Material::unlit([index as f32 / 255.0, 0.5, 0.0, 1.0]).alpha(alpha));
            let (picture, saved) = compared(&mut stage);
            assert_eq!(saved, 255, "{alpha:?} on {device:?}");
            for index in [0, 77, 255] {
                assert_near(card_color(&picture, index), [srgb(index as f32 / 255.0), srgb(0.5), 0], 1);
            }
            stage.scene().set_uniform(ids[77], "base_color", Vec4::new(0.0, 0.0, 1.0, 1.0)).unwrap();
            assert_near(card_color(&stage.draw(), 77), BLUE, 1);
        }
    }
}

#[test]
fn lit_materials_look_the_same_in_every_pipeline() {
    let mut stage = Stage::front();
    stage.sun(Vec3::new(0.2, 0.3, 1.0));
    cards(&mut stage, |_, index| {
        grey().roughness(0.2 + (index % SIDE) as f32 / 20.0).metallic((index / SIDE) as f32 / 16.0)
    });
    for pipeline in PIPELINES {
        stage.pipeline(pipeline);
        assert!(compared(&mut stage).1 >= 255, "{pipeline}");
    }
}

fn textured_cards(stage: &mut Stage) -> Vec<MaterialId> {
    cards(stage, |stage, index| {
        let image = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![index as u8, 0, 255, 255])).unwrap();
        Material::unlit([1.0; 4]).texture("base_color_map", image)
    })
}

/// `drivers` runs it on SwiftShader too, which has arrays of bindings.
#[test]
fn many_images_take_a_draw_for_each_array_of_them() {
    for device in [(Backend::Vulkan, Tier::Auto), (Backend::Noop, Tier::Auto)] {
        let mut stage = Stage::front_on(device);
        let (ids, capabilities) = (textured_cards(&mut stage), stage.renderer.gpu().capabilities());
        let (picture, saved) = compared(&mut stage);
        assert_eq!(saved, if capabilities.texture_arrays { 254 } else { 0 });
        assert!(capabilities.draws || capabilities.texture_arrays);

        let green = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![0, 255, 0, 255])).unwrap();
        let swapped = stage.scene().edit_material(ids[5], |it| *it = it.clone().texture("base_color_map", green));
        let after = swapped.map(|()| stage.draw()).unwrap();
        if capabilities.draws {
            for index in [0, 5, 127, 128, 255] {
                assert_near(card_color(&picture, index), [index as u8, 0, 255], 1);
                assert_near(card_color(&after, index), if index == 5 { GREEN } else { [index as u8, 0, 255] }, 1);
            }
        }
    }
}

#[test]
fn a_shader_that_passes_its_texture_to_a_function_still_shows_each_image() {
    let mut stage = Stage::front();
    let shader = stage.shader(
        "var<uniform> glow: vec4f; @srgb var picture: texture_2d<f32>;
        fn first(map: texture_2d<f32>) -> vec3f { return textureLoad(map, vec2i(0), 0).rgb; }
        fn surface(f: Fragment) -> Surface { var s = plain_surface(f); s.emissive = first(picture) + glow.rgb; return s; }",
    );
    cards(&mut stage, |stage, index| {
        shader.clone().texture(
            "picture",
            stage.scene().add_texture(TextureData::rgba8(1, 1, vec![index as u8, 0, 0, 255])).unwrap(),
        )
    });
    assert_near(card_color(&compared(&mut stage).0, 200), [200, 0, 0], 1);
}
