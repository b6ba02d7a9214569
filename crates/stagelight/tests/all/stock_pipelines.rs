//! `deferred` and `hdr`, against `forward` and against values worked out by hand.

use stagelight::glam::Vec3;
use stagelight::{AlphaMode, Backend, Image, Light, Material, Tier, Transform, View, shapes};

use crate::stage::*;

/// Opaque surfaces of every kind, under a sky, a sun and a lamp.
pub fn showroom(device: (Backend, Tier)) -> Stage {
    let mut stage = Stage::above_on(device);
    stage.size = [128, 128];
    stage.set("ambient", "0.1");
    let materials = [
        Material::pbr().base_color([0.9, 0.6, 0.2, 1.0]).metallic(1.0).roughness(0.5),
        Material::pbr().base_color([0.1, 0.3, 0.8, 1.0]).metallic(0.0).roughness(0.4),
        Material::pbr().base_color([0.1, 0.1, 0.1, 1.0]).emissive([0.0, 0.6, 0.1]),
        Material::unlit([0.8, 0.1, 0.4, 1.0]),
    ];
    for (material, x) in materials.into_iter().zip([-2.7, -0.9, 0.9, 2.7]) {
        stage.place(shapes::sphere(0.7, 24), material, Transform::from_xyz(x, 0.7, 0.0));
    }
    let sun = stage.sun(Vec3::new(0.2, 1.0, -0.7));
    stage.scene().edit_light(sun, |sun| sun.intensity = 1.5).unwrap();
    let lamp = Light::point(4.0).color([1.0, 0.5, 0.2]).range(7.0);
    stage.scene().spawn_light(lamp, Transform::from_xyz(0.0, 2.0, 2.0)).unwrap();
    stage
}

fn through(stage: &mut Stage, pipeline: &str) -> Image {
    stage.pipeline(pipeline);
    stage.draw()
}

#[test]
fn deferred_draws_forwards_picture_in_every_view_on_every_device() {
    const BANDS: &str = "import stagelight::types::{Fragment, Incident, Surface, plain_surface};
        fn surface(f: Fragment) -> Surface { return plain_surface(f); }
        fn light(f: Fragment, s: Surface, l: Incident) -> vec3f { return vec3f(0.2, 0.0, 0.0) * l.illuminance; }";
    for device in DEVICES {
        let mut stage = showroom(device);
        stage.write("bands.wesl", BANDS);
        let glass = Material::pbr().base_color([0.2, 0.9, 0.9, 0.4]).alpha(AlphaMode::Blend);
        stage.place(shapes::sphere(0.7, 24), glass, Transform::from_xyz(-2.0, 0.7, 2.0));
        stage.place(shapes::sphere(0.7, 24), Material::with_shader("bands.wesl"), Transform::from_xyz(2.0, 0.7, 2.0));
        let unshadowed = stage.block(Vec3::new(-1.5, 0.0, 0.7), Vec3::new(-0.5, 0.1, 1.5));
        stage.scene().set_receives_shadows(unshadowed, false).unwrap();
        let views = if device == DEVICES[0] { &["lit", "albedo", "normals", "untextured"][..] } else { &["lit"] };
        for view in views {
            stage.set("view", view);
            let share = differing(&through(&mut stage, "forward"), &through(&mut stage, "deferred"), 3);
            assert!(share < 0.003, "{share} of the pixels differ in {view} on {device:?}");
        }
    }
}

#[test]
fn deferred_draws_a_shadowed_sun_and_lamp_with_no_sky() {
    // The view is then the shader's fourth uniform buffer, which some drivers mishandle.
    let mut stage = showroom(DEVICES[0]);
    stage.set("ambient", "0");
    assert!(differing(&through(&mut stage, "forward"), &through(&mut stage, "deferred"), 3) < 0.003);
}

#[test]
fn hdr_is_forward_while_nothing_is_brighter_than_white() {
    let mut stage = Stage::above();
    stage.sun(Vec3::new(0.3, 1.0, 0.2));
    stage.block(Vec3::ZERO, Vec3::ONE);
    assert_eq!(differing(&through(&mut stage, "forward"), &through(&mut stage, "hdr"), 0), 0.0);
}

#[test]
fn each_stage_can_be_off_with_each_kind_of_antialiasing() {
    let mut stage = Stage::front();
    stage.set("exposure", "auto");
    stage.set("background", "204060");
    stage.card(unlit(RED), 1.0, [0.0; 3]);
    for name in ["deferred", "hdr"] {
        let pipeline = stage.pipeline(name);
        let ids: Vec<String> = stage.renderer.stages(pipeline).unwrap().map(|(id, _)| id.into()).collect();
        for antialias in ["off", "fxaa", "msaa"] {
            stage.set("antialias", antialias);
            assert_near(at(&stage.draw(), 0.02, 0.02), [0x20, 0x40, 0x60], 1);
            for id in &ids {
                stage.renderer.set_stage(pipeline, id, false).unwrap();
                let [red, green, _] = at(&stage.draw(), 0.5, 0.5);
                let draws_it = ["Opaque", "ForwardOnly"].contains(&id.as_str());
                assert!(draws_it || (red > 200 && green == 0), "{name} without {id}, {antialias}: {red}, {green}");
                stage.renderer.set_stage(pipeline, id, true).unwrap();
            }
        }
    }
}

#[test]
fn bloom_spreads_what_is_too_bright_and_fades_with_distance() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.size = [128, 128];
        stage.card(Material::unlit([20.0, 0.9, 0.0, 1.0]), 0.1, [0.0; 3]);
        let hdr = stage.pipeline("hdr");
        let picture = stage.draw();
        let glow = [70, 76, 90, 120].map(|x| picture.pixel(x, 64)[0]);
        assert!(glow.is_sorted_by(|a, b| a > b) && glow[0] > 100 && glow[3] < 40, "{glow:?} on {device:?}");
        assert!(picture.pixel(76, 64)[0].abs_diff(picture.pixel(64, 51)[0]) <= 2, "it is round");
        stage.renderer.set_stage(hdr, "Bloom", false).unwrap();
        assert_eq!(stage.draw().pixel(70, 64)[0], 0);
    }
}

#[test]
fn one_infinite_or_nan_texel_spoils_neither_bloom_nor_exposure() {
    const POISON: &str = "var<uniform> bits: u32;
        @fragment fn poison(@builtin(position) at: vec4f) -> @location(0) vec4f {
            let bad = bitcast<f32>(bits << 22u);
            return select(vec4f(0.18, 0.18, 0.18, 1.0), vec4f(bad, bad, bad, 1.0), all(vec2i(at.xy) == vec2i(20)));
        }";
    for device in [DEVICES[0], DEVICES[1]] {
        let mut stage = Stage::front_on(device);
        stage.size = [128, 128];
        stage.set("exposure", "auto");
        stage.write("poison.wgsl", POISON);
        // The top ten bits of infinity, NaN and minus infinity; with and without the exposure pass before the bloom.
        for (bits, exposure) in [510, 511, 1022].into_iter().flat_map(|bits| [(bits, "auto"), (bits, "1")]) {
            stage.set("exposure", exposure);
            stage.pipeline(&format!(
                r#"<Pipeline><Setup><RenderTarget id="SCENE" format="RGBA16F" /></Setup><CommandQueue>
                  <Stage><SwitchTarget target="SCENE" /><SetUniform shader="poison.wgsl" uniform="bits" a="{bits}" />
                    <DrawQuad shader="poison.wgsl" /></Stage>
                  <Include source="stagelight/auto_exposure.xml" /><Include source="stagelight/bloom.xml" />
                  <Stage><SwitchTarget target="" /><BindBuffer sampler="source" sourceRT="SCENE" bufIndex="0" />
                    <DrawQuad shader="shaders/stagelight/tonemap.wesl" /></Stage>
                </CommandQueue></Pipeline>"#
            ));
            let picture = stage.draw();
            let spoilt = picture.rgba.chunks(4).filter(|pixel| pixel[0].abs_diff(srgb(0.18)) > 16).count();
            assert!(spoilt < 600, "{spoilt} pixels with {bits} and exposure={exposure} on {device:?}");
            assert_near(at(&picture, 0.8, 0.8), [srgb(0.18); 3], 3);
        }
    }
}

#[test]
fn auto_exposure_starts_converged_and_then_follows_over_time() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.set("exposure", "auto");
        stage.pipeline("hdr");
        let card = stage.card(Material::unlit([50.0, 50.0, 50.0, 1.0]), 1.5, [0.0; 3]);
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.18); 3], 1);

        // Two stops darker; after the time constant, 1/e of that remains.
        stage.scene().set_tint(card, [0.25, 0.25, 0.25, 1.0]).unwrap();
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.18 / 4.0); 3], 1);
        let canvas = stage.renderer.canvas(stage.size).unwrap();
        for _ in 0..6 {
            stage.scene().advance(0.1);
            stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap();
        }
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.18 * (-2.0 / std::f32::consts::E).exp2()); 3], 1);
        stage.renderer.settle(drop).unwrap();
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.18); 3], 1);
    }
}
