use stagelight::features::character_shadows::{Character, RECEIVER};
use stagelight::features::dissolve::{self, DISSOLVE};
use stagelight::features::lite::LITE;
use stagelight::glam::{Vec2, Vec4};
use stagelight::{Material, Transform, shapes};

use super::*;

#[test]
fn a_lite_surface_has_the_fog_of_its_vertices_where_the_pipeline_allows_it() {
    let moods =
        r#"<Moods><Mood name="fog"><Fog color="0 1 0" density="0.1" start="1.343" height="1e6" /></Mood></Moods>"#;
    // The card's middle lies behind 10 m of fog, and its corners behind 16.79 m.
    let [middle, corners] = [0.368, 0.187];
    let glowing = || Material::pbr().base_color([0.0, 0.0, 0.0, 1.0]).uniform("emissive", [1.0, 0.0, 0.0]);
    for (device, pipeline, material, clear) in [
        (DEVICES[0], "mobile", glowing().flag(LITE), corners),
        (DEVICES[1], "mobile", glowing().flag(LITE), corners),
        (DEVICES[2], "mobile", glowing().flag(LITE), corners),
        (ANY, "mobile", glowing(), middle),
        (ANY, "mobile", glowing().flag(LITE).double_sided(), middle),
        (ANY, "forward", glowing().flag(LITE), middle),
    ] {
        let mut stage = Stage::front_on(device);
        stage.pipeline(pipeline);
        stage.write("moods.xml", moods);
        stage.set("moods", "moods.xml");
        stage.set("mood", "fog");
        stage.card(material, 10.0, [0.0; 3]);
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(clear), srgb(1.0 - clear), 0], 1);
    }
}

#[test]
fn with_every_technique_a_fine_mesh_looks_the_same_lite_and_in_full() {
    for device in DEVICES {
        let mut stage = floor(device);
        let mobile = stage.pipeline("mobile");
        for (key, value) in [("static_shadows", "on"), ("probes", "on"), ("mood", "evil"), ("ambient", "0.3")] {
            stage.set(key, value);
        }
        stage.sun(WEST);
        // It has every attribute, and so needs every location that the lite form can take.
        let mut dome = shapes::sphere(1.0, 32);
        dome.generate_tangents(0);
        (dome.uvs[1], dome.colors) = (vec![Vec2::ZERO; dome.positions.len()], vec![Vec4::ONE; dome.positions.len()]);
        let material = grey().roughness(0.6).flag(LITE).flag(RECEIVER).flag(DISSOLVE).uniform("dissolve_embers", 0.0);
        let dome = stage.place(dome, material, Transform::IDENTITY.with_scale(Vec3::new(3.5, 0.5, 3.5)));
        dissolve::set(stage.scene(), dome, 0.05).unwrap();
        stage.block(Vec3::new(-2.0, 0.0, -2.0), Vec3::new(-1.0, 2.0, -1.0));
        let figure = stage.block(Vec3::new(-2.0, 0.0, 1.0), Vec3::new(-1.0, 2.0, 2.0));
        stage.scene().attach(figure, Character::default(), &[]).unwrap();
        stage.draw();
        stage.scene().set_translation(figure, Vec3::new(-1.5, 1.01, 1.5)).unwrap();

        let lite = stage.draw();
        let [static_shade, sunlit, figures_shade] = [-1.5, 0.0, 1.5].map(|z| light(on_floor(&lite, -0.3, z)));
        assert!(static_shade.max(figures_shade) < sunlit * 0.7, "{static_shade}, {sunlit}, {figures_shade}");
        stage.renderer.set_stage(mobile, "LiteShading", false).unwrap();
        let full = stage.draw();
        assert!(
            differing(&lite, &full, 0) > 0.0 && differing(&lite, &full, 3) < 0.01,
            "{}",
            differing(&lite, &full, 3)
        );
    }
}
