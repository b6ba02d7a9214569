//! Files of our own formats, as each released version wrote them. Never edit one: a new version gets a new folder.

use std::path::{Path, PathBuf};

use stagelight::features::ambience::Ambience;
use stagelight::features::particles::{Blend, Effect, Facing, Particles, Shape, Span};
use stagelight::features::probes::{self, ProbeGrid};
use stagelight::glam::{Vec3, Vec4};
use stagelight::{AlphaMode, Diagnostics, Error, Material, Renderer, Transform, shapes};

use crate::stage::*;

fn version_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/all/frozen/1")
}

fn stage() -> Stage {
    let mut stage = Stage::front();
    stage.renderer.edit_content(|content| content.add_root(version_1()));
    stage
}

#[test]
fn a_pipeline_a_material_and_their_shaders_draw_what_they_did() {
    let mut stage = stage();
    let paint = stage.renderer.load_material("paint.material.xml").unwrap();
    let material = stage.scene().material(paint).unwrap();
    assert_eq!(
        (&*material.class, material.alpha, material.double_sided),
        ("Props.Painted", AlphaMode::Mask(0.25), true)
    );
    let card = stage.card(grey(), 1.0, [0.0; 3]);
    stage.scene().set_material(card, paint).unwrap();
    let pipeline = stage.pipeline("frame.pipeline.xml");
    assert_near(at(&stage.draw(), 0.5, 0.5), [0, srgb(0.25), srgb(0.5)], 1);
    stage.renderer.set_stage(pipeline, "Swap", false).unwrap();
    assert_near(at(&stage.draw(), 0.5, 0.5), [255, srgb(0.5), 0], 1);
}

#[test]
fn the_folders_that_new_wrote_draw_as_the_stock_pipelines_do() {
    for name in PIPELINES {
        let [copied, stock] = [true, false].map(|copies| {
            let mut stage = Stage::above();
            stage.sun(Vec3::new(-1.0, 1.0, 0.0));
            stage.block(Vec3::new(-1.0, 0.0, -1.0), Vec3::ONE);
            let lamp = stagelight::Light::point(5.0);
            stage.scene().spawn_light(lamp, Transform::from_xyz(2.0, 2.0, 2.0)).unwrap();
            for (key, value) in [("tonemap", "neutral"), ("antialias", "fxaa"), ("exposure", "1.5"), ("mood", "day")] {
                stage.set(key, value);
            }
            let folder = version_1().join("new").join(name);
            if copies {
                stage.renderer.edit_content(|content| content.add_root(&folder));
            }
            stage.pipeline(&if copies { format!("{name}.pipeline.xml") } else { name.into() });
            stage.renderer.snapshot(stage.camera, stage.size).unwrap()
        });
        assert!(at(&stock, 0.1, 0.5)[0] > 100);
        // The lamp has no shadow in the first moba.
        assert!(differing(&copied, &stock, 8) < 0.03, "{name}: {}", differing(&copied, &stock, 8));
    }
}

#[test]
fn an_effect_means_what_it_did() {
    let mut warnings = Diagnostics::default();
    let effect = Effect::read(stage().renderer.content(), "sparks.effect.xml", &mut warnings).unwrap();
    let ([sparks], []) = (&effect.emitters[..], &warnings[..]) else { panic!("{warnings}") };
    assert_eq!((effect.prewarm, sparks.rate, sparks.duration, sparks.life), (0.5, 20.0, Some(3.0), Span(0.4, 0.9)));
    assert_eq!((sparks.bursts[0].count, sparks.bursts[0].every, sparks.flipbook.frames), (60, Some(1.5), 7));
    assert_eq!((sparks.shape, sparks.blend), (Shape::Sphere(0.3), Blend::Alpha));
    assert_eq!(sparks.facing, Facing::Trail { seconds: 0.25, segments: 6 });
    assert_eq!((sparks.color, sparks.color2), (Vec4::new(1.0, 0.0, 0.0, 1.0), Some(Vec4::new(0.0, 0.0, 1.0, 0.5))));
}

#[test]
fn a_mood_means_what_it_did() {
    let mut stage = stage();
    stage.set("moods", "moods.xml");
    stage.set("mood", "frozen");
    stage.draw();
    let mood = stage.renderer.feature::<Ambience>().unwrap().current().unwrap();
    assert_eq!(
        (mood.sun_tint, mood.zenith, mood.wind),
        (Vec3::new(0.5, 0.25, 0.125), Vec3::Z, Vec3::new(12.0, 0.0, 3.0))
    );
    assert_eq!([mood.fog_density, mood.cloud_cover, mood.wetness, mood.strikes], [0.0625, 0.5, 0.75, 6.0]);
}

#[test]
fn a_saved_bake_still_fits_its_level_and_holds_its_light() {
    let mut stage = stage();
    let glowing = Material::pbr().base_color([0.0, 0.0, 0.0, 1.0]).emissive([1.0, 0.5, 0.0]);
    stage.place(shapes::cube(Vec3::new(64.0, 1.0, 64.0)), glowing, Transform::from_xyz(0.0, -0.5, 0.0));
    probes::load(&mut stage.renderer, "floor.probes").unwrap();
    let grid = ProbeGrid::from_bytes(&std::fs::read(version_1().join("floor.probes")).unwrap()).unwrap();
    // Seen from just above, the floor fills the lower half of the sphere.
    let [down, up] = [Vec3::NEG_Y, Vec3::Y].map(|normal| grid.light_at(Vec3::Y, normal).radiance);
    assert!(down.abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 0.1) && up.max_element() < 0.1, "{down} {up}");
}

#[test]
fn a_later_version_of_each_format_is_refused_as_such() {
    type Load = fn(&mut Renderer) -> Result<(), Error>;
    let formats: [(&str, Load); 5] = [
        ("frame.pipeline.xml", |renderer| renderer.load_pipeline("later").map(drop)),
        ("paint.material.xml", |renderer| renderer.load_material("later").map(drop)),
        ("sparks.effect.xml", |renderer| Particles::load(renderer, "later").map(drop)),
        ("floor.probes", |renderer| Ok(probes::load(renderer, "later")?)),
        ("moods.xml", |renderer| {
            renderer.set("moods", "later").and_then(|()| renderer.render(&[]))?;
            Err(renderer.take_diagnostics().into())
        }),
    ];
    for (name, load) in formats {
        let (mut stage, bytes) = (stage(), std::fs::read(version_1().join(name)).unwrap());
        let later = match bytes.strip_prefix(b"SLPROBES\x01") {
            Some(rest) => [b"SLPROBES\x02", rest].concat(),
            None => String::from_utf8(bytes).unwrap().replacen(r#"version="1""#, r#"version="2""#, 1).into(),
        };
        stage.write("later", later);
        let error = load(&mut stage.renderer).unwrap_err();
        assert_eq!(error.id(), "unsupported-version", "{name}: {error}");
    }
}
