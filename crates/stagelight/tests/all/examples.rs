//! The examples draw what they say that they do.

use std::path::{Path, PathBuf};

use stagelight::glam::{Vec2, Vec3};
use stagelight::{Backend, Image, Tier, Transform};

use crate::stage::*;

#[path = "../../examples/sonar/sonar.rs"]
mod sonar;

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")
}

/// The examples' scene through its own camera, with the files of one example.
fn example(name: &str) -> Stage {
    let mut stage = Stage::new((Backend::Auto, Tier::Auto), 1.0, Transform::IDENTITY);
    stage.size = [320, 180];
    stage.set("ambient", "auto");
    stage.set("background", "sky");
    stage.renderer.edit_content(|content| content.add_root(examples().join(name)));
    stage.pipeline(&format!("{name}.pipeline.xml"));
    let model = stage.renderer.load_model(examples().join("scene.gltf")).unwrap();
    stage.scene().instantiate(model, None).unwrap();
    stage.camera = stage.scene().cameras().last().unwrap().0;
    stage
}

fn seen(stage: &mut Stage, picture: &Image, point: [f32; 3]) -> [u8; 3] {
    let (camera, size) = (stage.camera, Vec2::new(320.0, 180.0));
    let place = stage.scene().world_to_screen(camera, point.into(), size).unwrap().unwrap() / size;
    at(picture, place.x, place.y)
}

fn without(stage: &mut Stage, id: &str) -> Image {
    let pipeline = stage.renderer.pipeline_for(stage.camera).unwrap();
    stage.renderer.set_stage(pipeline, id, false).unwrap();
    stage.draw()
}

#[test]
fn the_vignette_darkens_the_corners_and_leaves_the_middle() {
    let mut stage = example("vignette");
    stage.set("background", "ffffff");
    let (with, plain) = (stage.draw(), without(&mut stage, "Vignette"));
    assert_near(at(&with, 0.5, 0.5), at(&plain, 0.5, 0.5), 1);
    assert_near(at(&with, 0.0, 0.0), [srgb(0.1); 3], 1);
}

#[test]
fn toon_shading_has_a_few_flat_tones_and_an_ink_line() {
    let mut stage = example("toon");
    stage.set("shadows", "off");
    let (inked, plain) = (stage.draw(), without(&mut stage, "Ink"));
    let is_hero = |pixel: &&[u8]| u32::from(pixel[0]) > 2 * u32::from(pixel[2]) + 20;
    let mut tones: Vec<&[u8]> = plain.rgba.chunks(4).filter(is_hero).collect();
    assert!(tones.len() > 1500, "the hero keeps its glTF colour");
    tones.sort_unstable();
    tones.dedup();
    assert_eq!(tones.len(), 3, "shade and two bands: {tones:?}");
    let line: Vec<_> = inked.rgba.chunks(4).zip(plain.rgba.chunks(4)).filter(|(inked, plain)| inked != plain).collect();
    assert!(line.len() > 100 && line.iter().all(|(inked, _)| inked[..3].iter().all(|part| *part < 45)));
}

#[test]
fn the_x_ray_shows_the_hero_behind_the_wall_and_nowhere_else() {
    let mut stage = example("x-ray");
    let (with, plain) = (stage.draw(), without(&mut stage, "XRay"));
    let [red, _, blue] = seen(&mut stage, &with, [0.35, 0.6, 0.0]);
    assert!(blue > red + 60);
    for point in [[-0.35, 0.6, 0.0], [1.8, 1.0, 1.3]] {
        assert_eq!(seen(&mut stage, &with, point), seen(&mut stage, &plain, point));
    }
}

#[test]
fn the_sonar_ring_spreads_at_four_metres_a_second_and_ends() {
    let mut stage = Stage::above();
    stage.renderer.add_feature(sonar::Sonar::default());
    stage.pipeline("sonar.pipeline.xml");
    let greens = |stage: &mut Stage| {
        let picture = stage.draw();
        [40, 48, 56].map(|x| picture.pixel(x, 32)[1] > 200)
    };
    assert_eq!(greens(&mut stage), [false; 3]);
    stage.renderer.feature_mut::<sonar::Sonar>().unwrap().ping(Vec3::ZERO);
    for (seconds, expected) in [(0.5, [false, true, false]), (0.25, [false, false, true]), (9.0, [false; 3])] {
        stage.scene().advance(seconds);
        assert_eq!(greens(&mut stage), expected);
    }
}
