//! Arrays, deep texels, compressed blocks and cut-outs, as a device samples them.

use stagelight::assets::{Located, read_texture};
use stagelight::{AlphaMode, Backend, Limits, Material, TexelFormat, TextureData, TextureRegion, Tier};

use crate::stage::*;

/// In a run on one driver, once is enough.
pub fn devices() -> Vec<(Backend, Tier)> {
    if std::env::var_os(BACKEND_VARIABLE).is_some() { vec![DEVICES[0]] } else { DEVICES.into() }
}

/// A card that fills the picture, whose colour is `expression` of the texture `image` and the coordinates `f.uv`.
fn show(stage: &mut Stage, kind: &str, expression: &str, texture: TextureData) {
    let shader = format!(
        "import stagelight::types::{{Fragment, Surface, plain_surface}};
        var image: {kind}<f32>;
        var image_sampler: sampler;
        fn surface(f: Fragment) -> Surface {{ return plain_surface(f); }}
        fn finish(f: Fragment, s: Surface, c: vec3f) -> vec3f {{ return {expression}; }}"
    );
    stage.write("show.wesl", shader);
    let texture = stage.scene().add_texture(texture).unwrap();
    stage.card(Material::with_shader("show.wesl").texture("image", texture), 2.0, [0.0; 3]);
}

fn replace(stage: &mut Stage, texture: TextureData) {
    let (id, _) = stage.scene().textures().next().unwrap();
    stage.scene().replace_texture(id, texture).unwrap();
}

/// Layer `n` has a red of `40 (n + 1)`.
fn array(layers: u32) -> TextureData {
    TextureData::rgba8_array(4, 4, layers, (1..=layers).flat_map(|n| [40 * n as u8, 0, 0, 255].repeat(16)).collect())
}

#[test]
fn each_layer_of_an_array_is_sampled_with_its_mips() {
    for device in devices() {
        let mut stage = Stage::front_on(device);
        // The top half reads the last mip.
        let expression =
            "textureSampleLevel(image, image_sampler, f.uv, i32(f.uv.x * 6.0), 2.0 * step(f.uv.y, 0.5)).rgb";
        show(&mut stage, "texture_2d_array", expression, array(2));
        // GL would take one layer for a flat texture, and six for a cube.
        for texture in [array(2), array(6), array(1), array(1).first_layer()] {
            let layers = texture.face_count();
            replace(&mut stage, texture);
            let picture = stage.draw();
            for (layer, y) in (0..layers).flat_map(|layer| [(layer, 0.25), (layer, 0.75)]) {
                let red = srgb((40 * (layer + 1)) as f32 / 255.0);
                assert_near(at(&picture, (layer as f32 + 0.5) / 6.0, y), [red, 0, 0], 2);
            }
        }
    }
}

#[test]
fn a_flat_slot_shows_an_arrays_first_layer() {
    let mut stage = Stage::front();
    show(&mut stage, "texture_2d", "textureSample(image, image_sampler, f.uv).rgb", array(3));
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(40.0 / 255.0), 0, 0], 2);
}

#[test]
fn sixteen_bit_steps_reach_the_shader() {
    for device in devices() {
        let mut stage = Stage::front_on(device);
        // All of them are under one step of a byte.
        let mut ramp =
            TextureData::rgba8(64, 1, (0..64_u16).flat_map(|x| [4 * x, 0, 0, 0]).flat_map(u16::to_le_bytes).collect());
        ramp.format = TexelFormat::Rgba16;
        show(&mut stage, "texture_2d", "256.0 * textureLoad(image, vec2i(i32(f.uv.x * 64.0), 0), 0).rgb", ramp);
        let picture = stage.draw();
        for x in [5, 20, 41, 63] {
            assert_near(at(&picture, (x as f32 + 0.5) / 64.0, 0.5), [srgb(x as f32 / 64.0), 0, 0], 2);
        }
    }
}

#[test]
fn astc_of_any_size_is_drawn_in_place() {
    // A void-extent block, which is of one colour.
    let block = |[r, g, b]: [u8; 3]| [0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, r, r, g, g, b, b, 0xff, 0xff];
    for device in devices() {
        let mut stage = Stage::front_on(device);
        let mut texture = TextureData::rgba8(8, 8, [RED, GREEN, BLUE, RED].map(block).as_flattened().into());
        (texture.format, texture.generate_mips) = (TexelFormat::Astc { block_width: 6, block_height: 6 }, false);
        texture.levels.push(block(GREEN).into());
        show(
            &mut stage,
            "texture_2d",
            "textureLoad(image, vec2i(f.uv * vec2f(textureDimensions(image))), 0).rgb",
            texture,
        );
        let picture = stage.draw();
        // The first block covers six texels of the eight.
        for (x, y, color) in [(0.72, 0.72, RED), (0.78, 0.72, GREEN), (0.72, 0.78, BLUE), (0.99, 0.99, RED)] {
            assert_near(at(&picture, x, y), color, 1);
        }
    }
}

#[test]
fn basis_is_drawn_in_whatever_form_the_device_has() {
    let header = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 148, 0, 16, 0, 16, 0];
    let uastc = [44, 0, 40 << 16 | 2, 0x01_01a6, 0x0303, 16, 0, 127 << 16 | 3 << 24, 0, 0, u32::MAX];
    let words = header.into_iter().chain(uastc).flat_map(u32::to_le_bytes);
    // UASTC's mode for a block of one colour.
    let block = (0x17 | u128::from(u32::from_le_bytes([200, 100, 50, 255])) << 5).to_le_bytes();
    let file: Vec<u8> = b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(block).collect();
    let texture = read_texture(&Located::in_memory("solid.ktx2", file), &Limits::default()).unwrap();
    for device in devices() {
        let mut stage = Stage::front_on(device);
        let texture = stage.scene().add_texture(texture.clone()).unwrap();
        stage.card(unlit([255; 3]).texture("base_color_map", texture), 2.0, [0.0; 3]);
        assert_near(at(&stage.draw(), 0.5, 0.5), [200, 100, 50], 5);
    }
}

/// Green bars that cover 23%, between clear magenta holes.
fn fence() -> TextureData {
    let texel = |at: u32| if at % 16 < 2 || at / 256 % 16 < 2 { [0, 255, 0, 255] } else { [255, 0, 255, 0] };
    TextureData::rgba8(256, 256, (0..256 * 256).flat_map(texel).collect())
}

#[test]
fn a_distant_fence_keeps_its_cover_and_its_colour() {
    // At 32 pixels, each reads the middle of one texel. Mips are made for filtered reads, so that is the worst case.
    let masked = [(0.5, 29, 0.07), (0.7, 22, 0.07), (0.5, 32, 0.14)];
    let masked = masked.map(|(cutoff, side, within)| (AlphaMode::Mask(cutoff), side, within));
    for (alpha, side, within) in masked.into_iter().chain([(AlphaMode::Blend, 32, 0.07)]) {
        let mut stage = Stage::front();
        stage.size = [side; 2];
        let texture = stage.scene().add_texture(fence()).unwrap();
        stage.card(unlit([255; 3]).texture("base_color_map", texture).alpha(alpha), 2.0, [0.0; 3]);
        let picture = stage.draw();
        let light = |pixel: &[u8]| stagelight::assets::srgb_to_linear(f32::from(pixel[1]) / 255.0);
        let cover = picture.rgba.chunks(4).map(light).sum::<f32>() / (side * side) as f32;
        assert!((cover - 0.234).abs() < within, "{alpha:?} at {side} covers {cover}");
        assert!(picture.rgba.chunks(4).all(|pixel| pixel[0] <= 1));
    }
}

#[test]
fn one_texture_serves_as_a_cut_out_and_as_plain_colour_and_follows_edits() {
    let mut stage = Stage::front();
    let texture = stage.scene().add_texture(fence()).unwrap();
    let material = unlit([255; 3]).texture("base_color_map", texture);
    stage.card(material.clone().alpha(AlphaMode::Mask(0.5)), 1.0, [-1.0, 0.0, 0.0]);
    stage.card(material, 1.0, [1.0, 0.0, 0.0]);
    assert!(at(&stage.draw(), 0.75, 0.5)[0] > 150, "an opaque material shows the colour of every texel");
    for rows in [128, 256] {
        let blue = [0, 0, 255, 255].repeat(256 * rows as usize);
        stage.scene().update_texture(texture, TextureRegion::new(0, 0, 256, rows), &blue).unwrap();
        let (picture, y) = (stage.draw(), 0.2 + rows as f32 / 512.0 - 0.05);
        assert_eq!([at(&picture, 0.25, y), at(&picture, 0.75, y)], [BLUE; 2]);
    }
}
