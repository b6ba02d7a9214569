use stagelight::features::particles::{Blend, Effect, Emitter, Particles, Play};
use stagelight::glam::Vec3;
use stagelight::{Material, Stats, View};

use super::PIPELINES;
use crate::stage::*;

const COLOR: [f32; 3] = [0.64, 0.25, 0.04];
const MOODS: &str = r#"<Moods><Mood name="grey"><Grade saturation="0" /></Mood>
    <Mood name="dark"><Grade tint="1 2 1" lift="0 0 0.1" vignette="0.8" /></Mood></Moods>"#;

fn painted(stage: &mut Stage) {
    stage.card(Material::unlit(Vec3::from(COLOR).extend(1.0)), 3.0, [0.0; 3]);
    stage.write("moods.xml", MOODS);
    stage.set("moods", "moods.xml");
    stage.set("mood_blend", "0");
}

fn stats(stage: &mut Stage) -> Stats {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap()
}

#[test]
fn every_stock_pipeline_grades_in_its_tone_mapping_pass() {
    let mut stage = Stage::front();
    painted(&mut stage);
    stage.set("mood", "grey");
    let grey = srgb((0.64f32 * 0.2126 + 0.25 * 0.7152 + 0.04 * 0.0722).sqrt());
    for name in PIPELINES {
        let pipeline = stage.pipeline(name);
        stage.set("gamma", "1");
        stage.draw();
        let passes = stats(&mut stage).gpu_passes;
        stage.set("gamma", "2");
        assert_eq!(stats(&mut stage).gpu_passes, passes, "{name}");
        assert_near(at(&stage.draw(), 0.5, 0.5), [grey; 3], 1);
        stage.renderer.set_stage(pipeline, "Gamma", false).unwrap();
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.3178); 3], 1);
    }
}

#[test]
fn the_grade_reaches_particles_and_leaves_a_plain_background() {
    let mut stage = Stage::front();
    stage.write("moods.xml", MOODS);
    for (key, value) in [("moods", "moods.xml"), ("mood", "grey"), ("background", "2040c0")] {
        stage.set(key, value);
    }
    let (particles, scene) = stage.renderer.feature_and_scene::<Particles>().unwrap();
    let puffs = Emitter::default().rate(50.0).life(1.0).speed(0.0).size(2.0).color([1.0, 0.0, 0.0, 1.0]);
    let effect = particles.add_effect(Effect::new([puffs.blend(Blend::Alpha)]).prewarm(1.0)).unwrap();
    particles.play(scene, effect, Play::at(Vec3::ZERO)).unwrap();
    let picture = stage.draw();
    assert_near(at(&picture, 0.5, 0.5), [srgb(0.2126); 3], 2);
    assert_near(at(&picture, 0.02, 0.02), [0x20, 0x40, 0xc0], 1);
}

#[test]
fn pipelines_of_a_users_own_are_graded_once() {
    const OWN_CURVE: &str = "import stagelight::tone_curves::{exposure, tone_curve};
        var source: texture_2d<f32>;
        @fragment fn own(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return vec4f(tone_curve(textureLoad(source, vec2i(at.xy), 0).rgb * exposure()), 1.0);
        }";
    const OWN_GAMMA: &str = r#"<Pipeline><CommandQueue><Include source="stagelight/forward.pipeline.xml" />
        <Stage><BindBuffer sampler="source" sourceRT="" bufIndex="0" /><ApplyGamma /></Stage></CommandQueue></Pipeline>"#;
    const UNTONED: &str = r#"<Pipeline><CommandQueue><Stage><ClearTarget depthBuf="true" colBuf0="true" />
        <DrawGeometry context="FORWARD" /><DrawParticles /><ApplyGamma /></Stage></CommandQueue></Pipeline>"#;
    for (pipeline, has_own_curve) in [("forward", false), ("forward", true), (OWN_GAMMA, false), (UNTONED, false)] {
        let mut stage = Stage::front();
        painted(&mut stage);
        if has_own_curve {
            stage.write("shaders/stagelight/tonemap.wesl", OWN_CURVE);
        }
        stage.pipeline(pipeline);
        stage.set("gamma", "2");
        assert_near(at(&stage.draw(), 0.5, 0.5), COLOR.map(f32::sqrt).map(srgb), 1);
        stage.set("mood", "dark");
        // Half-way to a side, the vignette takes 0.8 * 1/8 * 9/16.
        let expected = [0.64, 0.5, 0.14].map(|light: f32| srgb((light * (1.0 - 0.056)).sqrt()));
        assert_near(at(&stage.draw(), 0.25, 0.5), expected, 1);
    }
}

#[test]
fn the_default_curve_keeps_dark_and_middle_colours_and_agx_keeps_its_grey() {
    let mut stage = Stage::front();
    stage.renderer.set("tonemap", "shoulder").unwrap();
    let card = stage.card(Material::unlit([1.0; 4]), 3.0, [0.0; 3]);
    for light in [[0.0; 3], [0.0123, 0.0185, 0.0395], [0.7, 0.4, 0.1]] {
        stage.scene().set_tint(card, Vec3::from(light).extend(1.0)).unwrap();
        assert_near(at(&stage.draw(), 0.5, 0.5), light.map(srgb), 1);
    }
    stage.set("tonemap", "agx");
    // Middle grey, and the ends of the curve: 10 stops below it and 6.5 above.
    for (light, shown) in [(0.18, 128), (0.18 / 1024.0, 0), (0.18 * 90.6, 255)] {
        stage.scene().set_tint(card, Vec3::splat(light).extend(1.0)).unwrap();
        assert_near(at(&stage.draw(), 0.5, 0.5), [shown; 3], 1);
    }
}

#[test]
fn dither_shows_a_colour_between_two_steps() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.set("tonemap", "shoulder");
        let light = ((70.3 / 255.0 + 0.055) / 1.055f32).powf(2.4);
        stage.card(Material::unlit(Vec3::splat(light).extend(1.0)), 3.0, [0.0; 3]);
        let picture = stage.draw();
        let mean = picture.rgba.chunks(4).map(|pixel| f32::from(pixel[1])).sum::<f32>() / (64.0 * 64.0);
        assert!((mean - 70.3).abs() < 0.15, "{mean} on {device:?}");
    }
}

#[test]
fn a_cube_file_grades_the_picture_and_is_reloaded() {
    const SWAP: &str = "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";
    let [red, green, blue] = COLOR.map(srgb);
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        painted(&mut stage);
        stage.set("lut", "look.cube");
        stage.appears("look.cube", SWAP);
        assert_near(at(&stage.draw(), 0.5, 0.5), [blue, green, red], 1);
        for (text, is_whole) in [("LUT_1D_SIZE 2\n1 1 1\n0 0 0", true), ("LUT_1D_SIZE 2\n1 1 1", false)] {
            let path = stage.write("look.cube", text);
            assert_eq!(stage.renderer.reload(&[path]).is_ok(), is_whole);
            assert_near(at(&stage.draw(), 0.5, 0.5), [255 - red, 255 - green, 255 - blue], 1);
        }
        stage.set("lut", "none");
        assert_near(at(&stage.draw(), 0.5, 0.5), [red, green, blue], 1);
    }
}

#[test]
fn white_balance_shows_tungsten_light_as_white() {
    let mut stage = Stage::front();
    // CIE illuminant A at a luminance of 0.3.
    stage.card(Material::unlit([0.5535, 0.2478, 0.07, 1.0]), 3.0, [0.0; 3]);
    stage.set("white_balance", "2856");
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.3); 3], 4);
}
