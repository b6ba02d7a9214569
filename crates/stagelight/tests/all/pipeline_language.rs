//! What each command and attribute of a pipeline does to the picture.

use stagelight::glam::Vec3;
use stagelight::pipeline::{BufferIndex, DrawOrder, PipelineBuilder, Program, Target, TargetFormat};
use stagelight::{Backend, Diagnostics, Material, Tier};

use crate::stage::*;

const EFFECTS: &str = "
    var<uniform> color: vec4f;
    var source: texture_2d<f32>;
    @context(FILL) @fragment fn fill() -> @location(0) vec4f { return color; }
    @context(ADD) @blend(add) @fragment fn accumulate() -> @location(0) vec4f { return color; }
    @context(GREEN) @write_mask(g) @fragment fn green() -> @location(0) vec4f { return vec4f(1.0); }
    @context(MARKED) @stencil(equal, 3) @fragment fn marked() -> @location(0) vec4f { return color; }
    @context(ROTATE) @fragment fn rotate(@builtin(position) at: vec4f) -> @location(0) vec4f {
        let texel = textureLoad(source, vec2i(at.xy), 0);
        @if(BACKWARD) return texel.gbra;
        @else return texel.brga;
    }";

fn effects() -> Stage {
    let stage = Stage::front();
    stage.write("fx.wesl", EFFECTS);
    stage
}

fn queue(setup: &str, stages: &str) -> String {
    format!("<Pipeline><Setup>{setup}</Setup><CommandQueue>{stages}</CommandQueue></Pipeline>")
}

fn quad_of(context: &str) -> String {
    format!(r#"<DrawQuad shader="fx.wesl" context="{context}" />"#)
}

fn rotate(from: &str, to: &str) -> String {
    format!(r#"<SwitchTarget target="{to}" /><BindBuffer sampler="source" sourceRT="{from}" bufIndex="0" />"#)
        + &quad_of("ROTATE")
}

fn centre(stage: &mut Stage) -> [u8; 3] {
    at(&stage.draw(), 0.5, 0.5)
}

const TWO_TARGETS: &str = r#"<RenderTarget id="A" format="RGBA16F" /><RenderTarget id="B" format="RGBA16F" />"#;
const RED_IN_A: &str = r#"<Stage><SwitchTarget target="A" /><ClearTarget colBuf0="true" col_R="1" /></Stage>"#;

#[test]
fn a_bypass_passes_the_picture_on_while_its_stage_is_off_or_its_condition_fails() {
    let mut stage = effects();
    let first = format!(r#"<Stage id="First" bypass="A:B">{}</Stage>"#, rotate("A", "B"));
    let second = format!(r#"<Stage id="Second" when="tonemap=none|aces" bypass="B:">{}</Stage>"#, rotate("B", ""));
    let pipeline = stage.pipeline(&queue(TWO_TARGETS, &[RED_IN_A, &first, &second].concat()));
    for (on, tonemap, expected) in
        [(true, "none", BLUE), (false, "aces", GREEN), (true, "neutral", GREEN), (false, "neutral", RED)]
    {
        stage.renderer.set_stage(pipeline, "First", on).unwrap();
        stage.set("tonemap", tonemap);
        assert_eq!(centre(&mut stage), expected, "{on} and {tonemap}");
    }
}

#[test]
fn sampling_the_current_target_reads_a_copy_and_a_flag_picks_the_variant() {
    let mut stage = effects();
    let backward =
        r#"<SetFlag name="BACKWARD" />"#.to_owned() + &rotate("A", "A") + r#"<SetFlag name="BACKWARD" on="false" />"#;
    stage.pipeline(&queue(TWO_TARGETS, &format!("{RED_IN_A}<Stage>{backward}{}</Stage>", rotate("A", ""))));
    assert_eq!(centre(&mut stage), RED);
}

#[test]
fn an_effect_can_read_the_output_after_a_stock_frame() {
    let mut stage = effects();
    stage.card(unlit(RED), 1.0, [0.0; 3]);
    let stock = r#"<Include source="stagelight/forward.pipeline.xml" />"#;
    stage.pipeline(&queue("", &format!("{stock}<Stage>{}</Stage>", rotate("", ""))));
    assert_eq!(centre(&mut stage), GREEN);
}

#[test]
fn a_target_that_is_never_cleared_keeps_its_contents() {
    let mut stage = effects();
    let add = r#"<SwitchTarget target="A" /><SetUniform shader="fx.wesl" uniform="color" a="0.25" />"#;
    stage.pipeline(&queue(TWO_TARGETS, &format!("<Stage>{add}{}{}</Stage>", quad_of("ADD"), rotate("A", ""))));
    assert_near([0; 3].map(|_| centre(&mut stage)[1]), [0.25, 0.5, 0.75].map(srgb), 1);
}

#[test]
fn each_draw_sees_the_uniform_that_was_set_before_it_and_a_write_mask_holds() {
    let mut stage = effects();
    let set = |values: &str| format!(r#"<SetUniform shader="fx.wesl" uniform="color" {values} />"#);
    let commands = [set(r#"a="1""#), quad_of("FILL"), set(r#"c="0.5""#), quad_of("ADD"), quad_of("GREEN")].concat();
    stage.pipeline(&queue("", &format!("<Stage>{commands}</Stage>")));
    assert_near(centre(&mut stage), [255, 255, srgb(0.5)], 1);
}

#[test]
fn a_link_overrides_the_stage_which_overrides_the_material() {
    let mut stage = effects();
    let material = |link: &str, color: &str| {
        format!(r#"<Material {link}><Shader source="fx.wesl" /><Uniform name="color" {color}="1" /></Material>"#)
    };
    stage.write("red.xml", material("", "a"));
    stage.write("green.xml", material("", "b"));
    stage.write("blue.xml", material("", "c"));
    stage.write("linked.xml", material(r#"link="blue.xml""#, "a"));
    for (link, drawn, expected) in [("", "red", RED), ("green.xml", "red", GREEN), ("green.xml", "linked", BLUE)] {
        let commands = format!(r#"<Stage link="{link}"><DrawQuad material="{drawn}.xml" context="FILL" /></Stage>"#);
        stage.pipeline(&queue("", &commands));
        assert_eq!(centre(&mut stage), expected);
    }
}

#[test]
fn a_class_selects_whole_levels() {
    let mut stage = Stage::front();
    for (class, x) in [("A", -1.5), ("A.B", -0.5), ("AB", 0.5), ("", 1.5)] {
        stage.card(unlit(RED).class(class), 0.4, [x, 0.0, 0.0]);
    }
    for (filter, expected) in [("", "1111"), ("A", "1100"), ("A.B", "0100"), ("~A", "0011"), ("~A.B", "1011")] {
        let draw = format!(
            r#"<ClearTarget depthBuf="true" colBuf0="true" /><DrawGeometry context="AMBIENT" class="{filter}" />"#
        );
        stage.pipeline(&queue("", &format!("<Stage>{draw}</Stage>")));
        let picture = stage.draw();
        let drawn = [0.125, 0.375, 0.625, 0.875].map(|x| if at(&picture, x, 0.5) == RED { "1" } else { "0" });
        assert_eq!(drawn.concat(), expected, "{filter}");
    }
}

#[test]
fn the_order_decides_which_draw_comes_last() {
    let mut stage = Stage::front();
    stage.card(unlit(RED), 1.0, [0.0, 0.0, 1.0]);
    stage.card(unlit(BLUE), 1.0, [0.0, 0.0, -1.0]);
    stage.write("fx.wesl", EFFECTS);
    // The target has no depth buffer, and the picture's channels turn by one on the way out.
    for (order, expected) in [("BACK_TO_FRONT", GREEN), ("FRONT_TO_BACK", RED)] {
        let draw = format!(r#"<DrawGeometry context="AMBIENT" order="{order}" />"#);
        stage.pipeline(&queue(TWO_TARGETS, &format!("{RED_IN_A}<Stage>{draw}{}</Stage>", rotate("A", ""))));
        assert_eq!(centre(&mut stage), expected, "{order}");
    }
}

#[test]
fn a_stencil_that_geometry_writes_confines_a_quad_on_every_device() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.write("fx.wesl", EFFECTS);
        let mark = "@context(MARK) @stencil(always, 3, replace) @write_mask(none)
            @fragment fn mark() -> @location(0) vec4f { return vec4f(1.0); }";
        stage.write("mark.wesl", mark);
        stage.card(Material::with_shader("mark.wesl"), 0.5, [1.0, 0.0, 0.0]);
        let commands = r#"<ClearTarget depthBuf="true" colBuf0="true" col_B="1" /><DrawGeometry context="MARK" />
            <SetUniform shader="fx.wesl" uniform="color" b="1" />"#;
        stage.pipeline(&queue("", &format!("<Stage>{commands}{}</Stage>", quad_of("MARKED"))));
        let picture = stage.draw();
        assert_eq!([at(&picture, 0.25, 0.5), at(&picture, 0.75, 0.5)], [BLUE, GREEN], "{device:?}");
    }
}

#[test]
fn a_dispatch_covers_the_target_and_a_condition_skips_it_on_the_low_tier() {
    const HALVES: &str = "var painted: texture_storage_2d<rgba16float, write>;
        @compute @workgroup_size(8, 8) fn paint(@builtin(global_invocation_id) id: vec3u) {
            textureStore(painted, id.xy, select(vec4f(0.0, 1.0, 0.0, 1.0), vec4f(0.0, 0.0, 1.0, 1.0), id.x > 30u));
        }";
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.size = [61, 37];
        stage.write("fx.wesl", EFFECTS);
        stage.write("halves.wgsl", HALVES);
        let paint = r#"<Stage when="tier!=low" bypass="A:B"><SwitchTarget target="B" />
            <BindBuffer sampler="painted" sourceRT="B" bufIndex="0" /><Dispatch shader="halves.wgsl" /></Stage>"#;
        stage.pipeline(&queue(TWO_TARGETS, &format!("{RED_IN_A}{paint}<Stage>{}</Stage>", rotate("B", ""))));
        let picture = stage.draw();
        let expected = if device == (Backend::Gl, Tier::Low) { [GREEN; 2] } else { [BLUE, RED] };
        assert_eq!([at(&picture, 0.0, 0.0), at(&picture, 0.99, 0.99)], expected, "{device:?}");
    }
}

#[test]
fn the_builder_draws_what_the_file_does() {
    let mut stage = Stage::above();
    stage.write("fx.wesl", EFFECTS);
    stage.place(stagelight::shapes::sphere(2.0, 16), grey().base_color([0.9, 0.1, 0.1, 1.0]), Default::default());
    stage.sun(Vec3::ONE);
    let scene = r#"<Stage id="Scene"><SwitchTarget target="A" /><ClearTarget depthBuf="true" colBuf0="true" />
        <DrawGeometry context="AMBIENT" /><DoForwardLightLoop /></Stage>"#;
    let setup = r#"<RenderTarget id="A" depthBuf="true" format="RGBA16F" />"#;
    stage.pipeline(&queue(setup, &format!(r#"{scene}<Stage id="Turn">{}</Stage>"#, rotate("A", ""))));
    let from_file = stage.draw();

    let built = PipelineBuilder::new("built")
        .target(Target::new("A", [TargetFormat::Rgba16F]).depth())
        .stage("Scene", |stage| {
            let stage = stage.switch_target("A").clear([0.0; 4]).draw_geometry("AMBIENT", "", DrawOrder::Batched);
            stage.forward_light_loop("", DrawOrder::Batched)
        })
        .stage("Turn", |stage| {
            let stage = stage.switch_target("").bind_buffer("source", "A", BufferIndex::Color(0));
            stage.draw_quad(Program::shader("fx.wesl"), "ROTATE")
        });
    let built = stage.renderer.add_pipeline(built.build(&mut Diagnostics::default()).unwrap()).unwrap();
    stage.renderer.set_default_pipeline(built).unwrap();
    assert_eq!(differing(&from_file, &stage.draw(), 0), 0.0);
    let [red, green, _] = at(&from_file, 0.5, 0.5);
    assert!(green > red + 50, "the red ball has turned green");
}

#[test]
fn one_vertex_and_surface_function_serve_colour_shadow_and_the_g_buffer() {
    const MOVED: &str = "import stagelight::types::{Fragment, Surface, Vertex, plain_surface};
        fn vertex(v: Vertex) -> Vertex { var out = v; out.position.x += 2.0; return out; }
        fn surface(f: Fragment) -> Surface {
            var s = plain_surface(f);
            s.base_color = vec3f(1.0, 0.0, 0.0);
            s.alpha = step(f.position.z, 0.0);
            return s;
        }";
    let mut stage = Stage::above();
    stage.write("moved.wesl", MOVED);
    stage.write("moved.xml", r#"<Material alpha="mask"><Shader source="moved.wesl" /></Material>"#);
    let roof = stage.block(Vec3::new(-1.0, 1.9, -1.0), Vec3::new(1.0, 2.0, 1.0));
    let material = stage.renderer.load_material("moved.xml").unwrap();
    stage.scene().set_material(roof, material).unwrap();
    stage.sun(Vec3::new(1.0, 0.5, 0.0));
    for pipeline in ["forward", "deferred"] {
        stage.pipeline(pipeline);
        let picture = stage.draw();
        // Half of the roof is left, over x from 1 to 3, and its shadow falls 4 m to the left.
        let [roof, hole, shadow, light] =
            [(0.8, 0.44), (0.8, 0.56), (0.25, 0.44), (0.25, 0.56)].map(|(x, y)| at(&picture, x, y));
        assert!(roof[0] > 150 && roof[1] < 60, "{pipeline}: {roof:?}");
        assert!(hole[1] > 100 && shadow[1] < 10 && light[1] > 100, "{pipeline}: {hole:?} {shadow:?} {light:?}");
    }
}
