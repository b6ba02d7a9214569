//! Each texture's channel, encoding, transform and set of coordinates.

use stagelight::assets::{MATERIAL_LAYERS, srgb_to_linear};
use stagelight::glam::{Affine2, Vec2};
use stagelight::{TextureData, TextureId, TextureSlot};

use super::*;

const TEXEL: [u8; 4] = [204, 153, 230, 102];

/// A slot that shows `texel` only if its transform is followed.
fn moved_slot(stage: &mut Stage, texel: [u8; 4]) -> TextureSlot<TextureId> {
    let texture = TextureData::rgba8(4, 1, [[0; 4], [0; 4], texel, texel].concat());
    let mut slot = TextureSlot::new(stage.scene().add_texture(texture).unwrap());
    slot.transform = Affine2::from_scale_angle_translation(Vec2::splat(0.1), 0.0, Vec2::new(0.7, 0.0));
    slot
}

#[test]
fn each_map_multiplies_its_value_by_its_own_channel() {
    let [red, green, blue, alpha] = TEXEL.map(|byte| f32::from(byte) / 255.0);
    let (color, one) = (Vec3::new(red, green, blue).map(srgb_to_linear), Vec3::ONE);
    let (dark, metal) = (|| paint([0.02; 3]).roughness(0.5), || paint([0.1; 3]).metallic(1.0).roughness(0.3));
    let direction = Vec2::new(red, green) * 2.0 - 1.0;
    let solid = |thickness| paint(one).transmission(1.0).volume(thickness, [0.2; 3], 1.0);
    let cases = [
        ("specular_map", dark().ior(3.0), dark().ior(3.0).specular(alpha, one)),
        ("specular_color_map", dark().ior(3.0), dark().ior(3.0).specular(1.0, color)),
        ("clearcoat_map", black().clearcoat(1.0, 0.4), black().clearcoat(red, 0.4)),
        ("clearcoat_roughness_map", black().clearcoat(1.0, 0.7), black().clearcoat(1.0, 0.7 * green)),
        ("sheen_color_map", black().sheen(one, 1.0), black().sheen(color, 1.0)),
        ("sheen_roughness_map", black().sheen(one, 1.0), black().sheen(one, alpha)),
        ("anisotropy_map", metal().anisotropy(0.7, 0.3), metal().anisotropy(0.7 * blue, 0.3 + direction.to_angle())),
        ("iridescence_map", dark().iridescence(1.0, 2.5, 300.0), dark().iridescence(red, 2.5, 300.0)),
        (
            "iridescence_thickness_map",
            dark().iridescence(1.0, 2.0, 400.0),
            dark().iridescence(1.0, 2.0, 100.0 + 300.0 * green),
        ),
        ("transmission_map", paint([0.5; 3]).transmission(1.0), paint([0.5; 3]).transmission(red)),
        ("thickness_map", solid(1.0), solid(green)),
        ("diffuse_transmission_map", dark().diffuse_transmission(1.0, one), dark().diffuse_transmission(alpha, one)),
        (
            "diffuse_transmission_color_map",
            dark().diffuse_transmission(1.0, one),
            dark().diffuse_transmission(1.0, color),
        ),
    ];
    let maps =
        MATERIAL_LAYERS.iter().flat_map(|layer| layer.inputs).filter(|input| input.kind.default_value().is_none());
    assert_eq!(maps.count(), cases.len() + ["clearcoat_normal_map"].len());

    let mut stage = under_sky(0.3);
    stage.set("background", "sky");
    stage.sun(tilted(25.0));
    let slot = moved_slot(&mut stage, TEXEL);
    for (name, plain, scaled) in cases {
        let [without, with, expected] =
            [plain.clone(), plain.texture(name, slot.clone()), scaled].map(|material| stage.shows(material));
        let gap =
            |seen: [u8; 3]| seen.iter().zip(expected).map(|(seen, expected)| seen.abs_diff(expected)).max().unwrap();
        assert!(gap(with) <= 1 && gap(without) > 3, "{name}: {with:?} for {expected:?}, and {without:?} without it");
    }
}

#[test]
fn a_coat_has_a_normal_map_of_its_own() {
    let mut stage = under_sky(0.0);
    // The texel leans 20 degrees toward +X.
    let slot = moved_slot(&mut stage, [171, 128, 247, 255]);
    stage.sun(tilted(40.0));
    let coated = || black().specular(0.0, Vec3::ONE).clearcoat(1.0, 0.5);
    let mirrored = encoded([0.04 * ggx(tilted(20.0), tilted(-20.0), [0.25; 2]); 3]);
    let flat = encoded([0.04 * ggx(tilted(40.0), Vec3::Z, [0.25; 2]); 3]);
    assert_near(stage.shows(coated().texture("clearcoat_normal_map", slot.clone())), mirrored, 2);
    assert_near(stage.shows(coated().texture("normal_map", slot.clone())), flat, 2);
    assert_near(
        stage.shows(coated().texture("clearcoat_normal_map", slot).uniform("clearcoat_normal_scale", 0.0)),
        flat,
        2,
    );
}

/// Transforms, each with where the image's right and its top then point on a square that faces +Z.
fn turns_and_flips() -> [(Affine2, Vec2, Vec2); 4] {
    [
        (Affine2::from_scale(Vec2::new(3.0, 0.5)), Vec2::X, Vec2::Y),
        (Affine2::from_scale(Vec2::new(-1.0, 1.0)), Vec2::NEG_X, Vec2::Y),
        (Affine2::from_scale(Vec2::new(1.0, -2.0)), Vec2::X, Vec2::NEG_Y),
        // The image's u is the mesh's v, which runs down.
        (Affine2::from_angle(-PI / 2.0), Vec2::NEG_Y, Vec2::X),
    ]
}

#[test]
fn a_normal_map_turns_and_flips_with_its_transform_with_or_without_tangents() {
    let mut stage = under_sky(0.0);
    stage.set("view", "normals");
    let texture = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![204, 163, 223, 255])).unwrap();
    for (transform, right, top) in turns_and_flips() {
        for (mut mesh, uv_set) in [(tangent_quad(1.0), 0), (quad(1.0), 0), (tangent_quad(1.0), 1), (quad(1.0), 1)] {
            mesh.uvs[1] = mesh.uvs[0].clone();
            let mut slot = TextureSlot::new(texture);
            (slot.transform, slot.uv_set) = (transform, uv_set);
            let tile = stage.place(mesh, black().texture("normal_map", slot), Transform::IDENTITY);
            let normal = (right * 0.6 + top * 0.278).extend(0.749);
            assert_near(at(&stage.draw(), 0.5, 0.5), (normal * 127.5 + 128.0).to_array().map(|part| part as u8), 2);
            stage.scene().remove_node(tile).unwrap();
        }
    }
}

#[test]
fn a_direction_map_follows_its_transform_and_its_own_coordinates() {
    let mut stage = under_sky(0.0);
    stage.sun(Vec3::new(0.3, 0.25, 0.9));
    let [texture, flat] = [[230, 179, 255, 255], [128, 128, 255, 255]]
        .map(|texel| stage.scene().add_texture(TextureData::rgba8(1, 1, texel.into())).unwrap());
    let brushed = |turn| paint([0.1; 3]).metallic(1.0).roughness(0.4).anisotropy(0.7, turn).texture("normal_map", flat);
    for (transform, right, top) in turns_and_flips() {
        let expected = stage.shows(brushed((right * 2.0 + top).to_angle()));
        let mut slot = TextureSlot::new(texture);
        slot.transform = transform;
        assert_near(stage.shows(brushed(0.0).texture("anisotropy_map", slot.clone())), expected, 2);

        let mut mesh = tangent_quad(1.0);
        mesh.uvs[1] = mesh.uvs[0].iter().map(|uv| transform.transform_point2(*uv)).collect();
        (slot.transform, slot.uv_set) = (Affine2::IDENTITY, 1);
        let tile = stage.place(mesh, brushed(0.0).texture("anisotropy_map", slot), Transform::IDENTITY);
        assert_near(at(&stage.draw(), 0.5, 0.5), expected, 2);
        stage.scene().remove_node(tile).unwrap();
    }
}

#[test]
fn bumps_that_are_smaller_than_a_pixel_roughen_the_surface() {
    let mut stage = under_sky(0.0);
    stage.sun(tilted(30.0));
    // Ridges whose sides lean 15 degrees, and so have a mean that is short by 0.034.
    let ridges = [[160, 128, 251, 255], [95, 128, 251, 255]].concat().repeat(128 * 256);
    let texture = stage.scene().add_texture(TextureData::rgba8(256, 256, ridges)).unwrap();
    let metal = || paint([0.2; 3]).metallic(1.0);
    let [smooth, ridged, rough] = [metal(), metal().texture("normal_map", texture), metal().roughness(0.48)]
        .map(|material| stage.shows(material));
    assert_near(smooth, BLACK, 3);
    assert_near(ridged, rough, 8);
}
