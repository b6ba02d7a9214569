//! Colour, light and geometry through the stock forward pipeline.

use stagelight::glam::Vec3;
use stagelight::{AlphaMode, Material, TextureData};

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
    // Lambert keeps 96%, and the highlight adds 0.04 / (4 roughness^4).
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.48 + 0.01 / 0.8f32.powi(4)); 3], 1);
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
