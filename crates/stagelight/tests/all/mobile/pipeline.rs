use stagelight::features::character_shadows::{Character, RECEIVER};
use stagelight::features::reflections::MIRROR;
use stagelight::{Material, Transform, shapes};

use super::*;

#[test]
fn a_scene_that_uses_no_technique_looks_and_costs_as_in_forward() {
    let [forward, mobile] = ["forward", "mobile"].map(|name| {
        let mut stage = Stage::above();
        stage.pipeline(name);
        stage.sun(WEST);
        stage.block(Vec3::new(-1.0, 0.0, -1.0), Vec3::ONE);
        (stage.draw(), frame(&mut stage))
    });
    assert_eq!(differing(&forward.0, &mobile.0, 0), 0.0);
    assert_eq!((forward.1.gpu_passes, forward.1.transient_bytes), (mobile.1.gpu_passes, mobile.1.transient_bytes));
}

#[test]
fn with_every_technique_any_stage_can_be_off_and_a_steady_frame_makes_nothing() {
    let mut stage = floor((Backend::Auto, Tier::Low));
    let mobile = stage.pipeline("mobile");
    for (key, value) in [
        ("static_shadows", "on"),
        ("static_shadow_size", "256"),
        ("mood", "day"),
        ("focus", "11"),
        ("antialias", "fxaa"),
    ] {
        stage.set(key, value);
    }
    stage.sun(WEST);
    let puddle = Material::pbr().roughness(0.1).flag(MIRROR).flag(RECEIVER);
    stage.place(shapes::cube(Vec3::new(3.0, 0.02, 3.0)), puddle, Transform::IDENTITY);
    let figure = stage.block(Vec3::new(-1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 1.0));
    stage.scene().attach(figure, Character::default(), &[]).unwrap();
    let whole = stage.draw();
    stage.draw();
    assert_eq!(frame(&mut stage).pipeline_compiles, 0);
    let ids: Vec<String> = stage.renderer.stages(mobile).unwrap().map(|(id, _)| id.into()).collect();
    for id in ids.iter().filter(|id| *id != "Opaque") {
        stage.renderer.set_stage(mobile, id, false).unwrap();
        assert_near(on_floor(&stage.draw(), -3.0, -3.0), on_floor(&whole, -3.0, -3.0), 4);
        stage.renderer.set_stage(mobile, id, true).unwrap();
    }
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let made =
        [(); 3].map(|()| stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap().gpu_objects_created);
    assert_eq!(made[2], 0);
}

#[test]
fn the_short_fxaa_spreads_a_step_over_four_pixels_and_leaves_a_straight_edge_alone() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        // White below row 32 on the left, and below row 33 on the right.
        let step = "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return vec4f(vec3f(f32(at.y > 32.0 + f32(at.x > 32.0))), 1.0);
        }";
        stage.write("step.wgsl", step);
        stage.pipeline(
            r#"<Pipeline><Setup><RenderTarget id="A" depthBuf="false" numColBufs="1" format="SRGBA8" /></Setup>
            <CommandQueue><Stage><SwitchTarget target="A" /><DrawQuad shader="step.wgsl" />
            <SwitchTarget target="" /><BindBuffer sampler="source" sourceRT="A" bufIndex="0" />
            <SetFlag name="FXAA_SHORT" /><DrawQuad shader="shaders/stagelight/fxaa.wesl" />
            </Stage></CommandQueue></Pipeline>"#,
        );
        let picture = stage.draw();
        // The weights along the edge are 0.12, 0.2, 0.36, 0.2 and 0.12.
        for (x, light) in (29..).zip([1.0, 0.88, 0.68, 0.32, 0.12, 0.0]) {
            assert_near([picture.pixel(x, 32)[0]; 3], [srgb(light); 3], 1);
            assert_eq!((picture.pixel(x, 31)[0], picture.pixel(x, 33)[0]), (0, 255));
        }
    }
}
