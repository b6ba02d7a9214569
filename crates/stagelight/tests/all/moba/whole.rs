//! Gamma, and all the effects together.

use stagelight::features::decals::{Decal, Decals};
use stagelight::features::fog_of_war::{FogOfWar, Sight};
use stagelight::features::grass::{Grass, Tuft};
use stagelight::features::ground::Area;
use stagelight::features::ground_shadows::GroundShadows;
use stagelight::features::inking::Inking;
use stagelight::features::outlines::SpecialOutlines;
use stagelight::features::static_geometry::painted;
use stagelight::features::water::{Insect, LilyPad, Water, WaterBody};
use stagelight::{Gpu, Stats, View};

use super::*;

const STAGES: &str =
    "FogOfWar Shadows StaticGeometry SkinnedMeshes Inking Grass Water Decals SpecialOutlines Fxaa Gamma";

/// The figures of one more frame.
pub(super) fn stats(stage: &mut Stage) -> Stats {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap()
}

/// A little of everything, in perspective.
fn glade(device: (Backend, Tier)) -> Stage {
    let mut stage = Stage::new(device, 0.7, Transform::from_xyz(0.0, 9.0, 7.0).looking_at(Vec3::ZERO, Vec3::Y));
    stage.size = [160, 120];
    stage.pipeline("moba");
    [("ambient", "0.3"), ("antialias", "fxaa"), ("gamma", "1.2")].into_iter().for_each(|(key, to)| stage.set(key, to));
    stage.sun(Vec3::new(-0.6, 1.0, 0.3));
    let earth = painted().base_color([0.3, 0.4, 0.1, 1.0]);
    stage.place(shapes::cube(Vec3::new(8.0, 2.0, 12.0)), earth.clone(), Transform::from_xyz(-3.0, -1.0, 0.0));
    tile(&mut stage, earth, 14.0, [0.0, -0.8, 0.0]);
    stage.place(shapes::sphere(1.0, 16), grey(), Transform::from_xyz(2.5, 0.0, -1.0));
    let hero = stage.place(shapes::sphere(0.7, 16), grey().class(UNIT_CLASS), Transform::from_xyz(-1.0, 0.7, 0.0));
    stage.place(shapes::cube(Vec3::ONE), grey().class(UNIT_CLASS), Transform::from_xyz(-3.0, 0.5, -1.0));

    let fog = feature::<FogOfWar>(&mut stage);
    fog.cover(Area::centered([20.0, 20.0])).unwrap();
    fog.fill_from_sight(&[Sight::new(Vec3::ZERO, 4.5)]).unwrap();
    let tufts = [-3.0, -2.0, -1.0, 0.0].map(|x| Tuft::new(Vec3::new(x, 0.0, 2.5)).size(0.8, 0.5));
    feature::<Grass>(&mut stage).plant(&tufts).unwrap();
    let water = feature::<Water>(&mut stage);
    water.set_bodies(&[WaterBody::new(Area::centered([14.0, 14.0]), -0.2)]).unwrap();
    water.set_lily_pads(&[LilyPad::new(Vec3::new(2.5, -0.2, 2.0), 0.5).flower(Vec3::X)]).unwrap();
    water.set_insects(&[Insect::new(Vec3::new(3.0, 0.5, 1.0), 1.0)]).unwrap();
    feature::<Decals>(&mut stage).add(Decal::runes(Vec3::NEG_X, 2.0, [1.0, 0.5, 0.0, 1.0])).unwrap();
    feature::<SpecialOutlines>(&mut stage).set(hero, Vec3::X).unwrap();
    stage
}

#[test]
fn gamma_and_desaturation_follow_their_settings_and_compile_nothing() {
    let mut stage = floored("moba", Material::unlit([0.64, 0.25, 0.04, 1.0]));
    assert_near(seen(&stage.draw(), 0.0, 0.0), [0.64, 0.25, 0.04].map(srgb), 1);
    stats(&mut stage);
    stage.set("gamma", "2");
    assert_near(seen(&stage.draw(), 0.0, 0.0), [0.8, 0.5, 0.2].map(srgb), 1);
    stage.set("desaturate", "1");
    let frame = stats(&mut stage);
    assert_eq!((frame.pipeline_compiles, frame.graph_compiles), (0, 0));
    let luminance: f32 = 0.64 * 0.2126 + 0.25 * 0.7152 + 0.04 * 0.0722;
    assert_near(seen(&stage.draw(), 0.0, 0.0), [srgb(luminance.sqrt()); 3], 1);
    assert!(stage.renderer.set("gamma", "0").is_err() && stage.renderer.set("desaturate", "NaN").is_err());
}

#[test]
fn every_device_draws_the_same_frame_as_the_plain_path() {
    let [usual, gl, low] = DEVICES.map(|device| {
        let mut stage = glade(device);
        let sobel = stage.draw();
        stage.set("optimize", "off");
        assert_eq!(differing(&stage.draw(), &sobel, 1), 0.0);
        stage.set("inking", "stencil");
        [sobel, stage.draw()]
    });
    for (other, method) in [&gl, &low].into_iter().flat_map(|other| [(other, 0), (other, 1)]) {
        assert!(differing(&usual[method], &other[method], 4) < 0.005);
    }
}

#[test]
fn each_stage_shows_and_the_frame_survives_without_it() {
    let mut stage = glade(DEVICES[0]);
    let (pipeline, whole) = (stage.pipeline("moba"), stage.draw());
    for id in STAGES.split(' ') {
        stage.renderer.set_stage(pipeline, id, false).unwrap();
        let share = differing(&stage.draw(), &whole, 3);
        assert!(share > 0.001 && (share < 0.7 || ["StaticGeometry", "Gamma"].contains(&id)), "{id}: {share}");
        stage.renderer.set_stage(pipeline, id, true).unwrap();
    }
    assert_eq!(differing(&stage.draw(), &whole, 0), 0.0);
}

#[test]
fn a_steady_frame_makes_nothing_and_a_second_camera_or_device_shows_the_same() {
    let mut stage = glade(DEVICES[0]);
    let first = stage.draw();
    let node = stage.renderer.scene().camera_node(stage.camera).unwrap();
    let lens = stage.renderer.scene().camera(stage.camera).unwrap().clone();
    let twin = stage.scene().add_camera(node, lens).unwrap();
    let canvases = [(); 2].map(|()| stage.renderer.canvas(stage.size).unwrap());
    let views = [View::new(stage.camera, &canvases[0]), View::new(twin, &canvases[1])];
    let steady = [(); 3].map(|()| stage.renderer.render(&views).unwrap())[2].clone();
    assert_eq!((steady.gpu_objects_created, steady.pipeline_compiles, steady.graph_compiles), (0, 0, 0));
    assert!(canvases.iter().all(|canvas| stage.renderer.read(canvas).unwrap() == first));

    stage.renderer.replace_gpu(Gpu::open(Backend::Vulkan, Tier::Low).unwrap());
    assert!(differing(&stage.draw(), &first, 2) < 0.001);
}

#[test]
fn a_nan_in_a_features_field_or_a_target_with_no_depth_is_reported() {
    let mut stage = glade(DEVICES[0]);
    feature::<FogOfWar>(&mut stage).fade_seconds = f32::NAN;
    feature::<GroundShadows>(&mut stage).softness = f32::NAN;
    feature::<SpecialOutlines>(&mut stage).width = f32::NAN;
    feature::<Inking>(&mut stage).width = f32::NAN;
    feature::<Grass>(&mut stage).wind = Vec2::NAN;
    stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    assert!(stage.renderer.take_diagnostics().has("not-finite"));

    let flat = r#"<Pipeline><Setup><RenderTarget id="FLAT" /></Setup>
        <CommandQueue><Stage><SwitchTarget target="FLAT" /><DrawWater /></Stage></CommandQueue></Pipeline>"#;
    let path = stage.write("flat.pipeline.xml", flat);
    assert!(stage.renderer.load_pipeline(path).unwrap_err().to_string().contains("colour and depth"));
}
