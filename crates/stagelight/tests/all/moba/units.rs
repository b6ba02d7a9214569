use stagelight::Skin;
use stagelight::features::inking::Inking;
use stagelight::glam::{Mat4, Quat, Vec4};

use super::*;

/// Black ink, one pixel wide.
fn inked(pipeline: &str, method: &str) -> Stage {
    let mut stage = white_floor(pipeline);
    stage.set("inking", method);
    stage.set("shadows", "off");
    let inking = feature::<Inking>(&mut stage);
    (inking.color, inking.width) = (Vec4::W, 1080.0 / 128.0);
    stage
}

#[test]
fn skins_what_they_carry_and_the_unit_class_are_units_and_the_rest_is_static() {
    let mut stage = white_floor("moba");
    let mut mesh = shapes::plane(Vec2::ONE);
    (mesh.joints[0], mesh.weights[0]) = (vec![[0; 4]; 4], vec![Vec4::X; 4]);
    let body = stage.place(mesh, unlit(RED), Transform::IDENTITY);
    let sword = tile(&mut stage, unlit(RED), 1.0, [2.0, 0.0, 0.0]);
    let scene = stage.scene();
    let joint = scene.add_node("hand", None, Transform::from_xyz(-3.0, 1.0, 0.0)).unwrap();
    let skinned: Vec<_> = scene.objects(body).unwrap().collect();
    scene.set_skin(&skinned, &Skin::new(vec![joint], vec![Mat4::IDENTITY])).unwrap();
    scene.set_parent(sword, Some(joint)).unwrap();
    tile(&mut stage, unlit(RED).class("Unit.Tower"), 1.0, [1.0, 1.0, 0.0]);
    tile(&mut stage, unlit(RED).class("Unitarian"), 1.0, [3.0, 1.0, 0.0]);

    let pipeline = stage.pipeline("moba");
    let mut reds = |off| {
        stage.renderer.set_stage(pipeline, off, false).unwrap();
        let picture = stage.draw();
        stage.renderer.set_stage(pipeline, off, true).unwrap();
        [-3.0, -1.0, 1.0, 3.0].map(|x| seen(&picture, x, 0.0) == RED)
    };
    assert_eq!(reds("StaticGeometry"), [true, true, true, false]);
    assert_eq!(reds("SkinnedMeshes"), [false, false, false, true]);
}

#[test]
fn a_unit_has_a_fresnel_rim_an_emissive_colour_and_a_reflection() {
    let mut stage = empty("moba");
    let dark = Material::pbr().base_color([0.0, 0.0, 0.0, 1.0]).class(UNIT_CLASS).emissive([0.0, 0.0, 0.5]);
    let rimmed = tile(&mut stage, dark.uniform("rim_color", [2.0, 0.0, 0.0]).uniform("rim_power", 2.0), 2.0, [0.0; 3]);
    stage.scene().set_rotation(rimmed, Quat::from_rotation_z(60f32.to_radians())).unwrap();
    let metal = Material::pbr().base_color([0.0, 0.5, 0.0, 1.0]).metallic(1.0).roughness(0.0).class(UNIT_CLASS);
    let mirror = tile(&mut stage, metal.uniform("rim_color", [0.0; 3]), 1.0, [3.0, 0.0, 0.0]);
    let to_window = Quat::from_rotation_arc(Vec3::Y, Vec3::new(-0.36, 0.746, -0.56).normalize());
    stage.scene().set_rotation(mirror, to_window).unwrap();
    let picture = stage.draw();
    // 2 x 0.3 for a black surface, x (1 - cos 60)^2, x 0.65 for a side that is neither top nor bottom.
    assert_near(seen(&picture, 0.0, 0.0), [srgb(0.6 * 0.25 * 0.65), 0, srgb(0.5)], 1);
    assert_near(seen(&picture, 3.0, 0.0), [0, srgb(0.97 * 0.5 * 1.4), 0], 1);
}

#[test]
fn ink_rings_units_and_parts_them_but_spares_scenery_and_slopes() {
    let forward = forward_with("", "<DrawInk />");
    for (pipeline, method) in [("moba", "sobel"), ("moba", "stencil"), (&forward, "sobel"), (&forward, "stencil")] {
        let mut stage = inked(pipeline, method);
        // Pixels 32 to 63, and 48 to 79 above it; then scenery from 96 to 111.
        tile(&mut stage, unit(RED), 2.0, [-1.0, 1.0, 0.0]);
        tile(&mut stage, unit(GREEN), 2.0, [0.0, 2.0, 0.0]);
        tile(&mut stage, unlit(BLUE), 1.0, [2.5, 1.0, 0.0]);
        // Scenery hides the lower unit's top edge, and there is no line on it.
        tile(&mut stage, unlit(BLUE), 0.5, [-1.5, 3.0, -1.0]);
        let slope = tile(&mut stage, unit(RED), 1.0, [0.0, 1.0, 3.0]);
        stage.scene().set_rotation(slope, Quat::from_rotation_z(0.9)).unwrap();
        let picture = stage.draw();
        let color = |x, y| <[u8; 3]>::try_from(&picture.pixel(x, y)[..3]).unwrap();
        let row = [30, 31, 32, 46, 47, 48, 79, 80, 81, 95, 96].map(|x| color(x, 64));
        assert_eq!(row, [WHITE, BLACK, RED, RED, BLACK, GREEN, GREEN, BLACK, WHITE, WHITE, BLUE], "{method}");
        assert!((44..52).all(|y| color(40, y) == BLUE) && (60..68).all(|x| color(x, 112) == RED), "{method}");
    }
}

#[test]
fn sobel_inks_any_number_of_units_in_one_draw_and_survives_msaa() {
    let mut stage = inked("moba", "sobel");
    for x in [-3.0, -1.0, 1.0, 3.0] {
        tile(&mut stage, unit(RED), 1.0, [x, 1.0, 0.0]);
    }
    let (plain, with_ink) = (stage.draw(), whole::stats(&mut stage).draw_calls);
    stage.set("antialias", "msaa");
    assert_eq!(differing(&stage.draw(), &plain, 2), 0.0);
    stage.set("antialias", "off");
    let pipeline = stage.pipeline("moba");
    stage.renderer.set_stage(pipeline, "Inking", false).unwrap();
    assert_eq!(whole::stats(&mut stage).draw_calls, with_ink - 1);
}

#[test]
fn units_that_are_not_drawn_get_no_ink() {
    for method in ["sobel", "stencil"] {
        let mut stage = inked("moba", method);
        let bare = stage.draw();
        tile(&mut stage, unit(RED), 2.0, [0.0, 1.0, 0.0]);
        let pipeline = stage.pipeline("moba");
        stage.renderer.set_stage(pipeline, "SkinnedMeshes", false).unwrap();
        assert_eq!(differing(&stage.draw(), &bare, 0), 0.0, "{method}");
    }
}
