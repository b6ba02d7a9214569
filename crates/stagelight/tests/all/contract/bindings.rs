use stagelight::extend::{Frame, Resource, SharedId};
use stagelight::{Backend, TextureData, Tier, wgpu};

use super::*;

const SHOWS: &str = "fn surface(f: Fragment) -> Surface { var s = plain_surface(f); s.emissive = shown(f); return s; }";

#[test]
fn forty_uniforms_of_every_shape_fit_the_smallest_device() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let types = ["f32", "vec2f", "vec3f", "vec4f", "u32"];
        let declared: String = (0..40).map(|at| format!("var<uniform> value{at}: {};\n", types[at % 5])).collect();
        let first = |at: usize| format!("f32(value{at}{})", if (1..4).contains(&(at % 5)) { ".x" } else { "" });
        let sum: Vec<String> = (0..40).map(first).collect();
        let shown = format!(
            "fn shown(f: Fragment) -> vec3f {{ return vec3f(({}) / 1560.0, value2.z, value39_b); }}",
            sum.join(" + ")
        );
        let material =
            stage.shader(&format!("{declared}@initial(0.25) var<uniform> value39_b: f32;\n{shown}\n{SHOWS}"));
        let material =
            (0..40).fold(material, |material, at| material.uniform(&format!("value{at}"), [at as f32, 9.0, 1.0]));
        stage.card(material, 1.0, [0.0; 3]);
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.5), 255, srgb(0.25)], 1);
    }
}

/// A card whose shader sums 20 white textures, of which `expendable` are marked so.
fn many_textures(expendable: usize) -> Stage {
    let mut stage = Stage::front_on((Backend::Gl, Tier::Low));
    let mark = |at: usize| if at < expendable { format!("@expendable({at}) ") } else { String::new() };
    let declared: String = (0..20).map(|at| format!("{}var map{at}: texture_2d<f32>;\n", mark(at))).collect();
    let sum: String =
        (0..20).map(|at| format!("@if(HAS_MAP{at}) {{ sum += textureLoad(map{at}, vec2(0), 0).r; }}\n")).collect();
    let shown = format!("fn shown(f: Fragment) -> vec3f {{ var sum = 0.0; {sum} return vec3f(sum / 20.0); }}");
    let white = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![255; 4])).unwrap();
    let material = stage.shader(&format!("{declared}{shown}\n{SHOWS}"));
    stage.card((0..20).fold(material, |material, at| material.texture(&format!("map{at}"), white)), 1.0, [0.0; 3]);
    stage
}

#[test]
fn a_shader_past_the_budget_is_told_what_took_the_slots() {
    let found = problems(&mut many_textures(0));
    assert_eq!(found[0].id, "binding-budget");
    assert!(
        ["21 textures", "allows 16", "map0", "map19"].iter().all(|part| found[0].message.contains(part)),
        "{}",
        found[0]
    );
}

#[test]
fn the_most_expendable_textures_give_way_with_one_warning() {
    let mut stage = many_textures(8);
    let [warning] = &problems(&mut stage)[..] else { panic!() };
    assert_eq!(warning.id, "texture-left-out");
    assert!(warning.message.ends_with("map7, map6, map5, map4, map3"), "{warning}");
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.75); 3], 1);
}

#[test]
fn a_uniform_can_still_be_a_features_own_buffer() {
    #[derive(Default)]
    struct Owner(SharedId);
    impl Feature for Owner {
        fn register(&mut self, registry: &mut Registry<'_>) {
            self.0 = registry.shared("paint");
        }

        fn begin_frame(&mut self, frame: &mut Frame) {
            if frame.number() == 1 {
                let buffer = frame.gpu.buffer("paint", 16, wgpu::BufferUsages::UNIFORM);
                frame.gpu.queue().write_buffer(
                    &buffer,
                    0,
                    stagelight::extend::bytemuck::bytes_of(&[0f32, 1.0, 0.0, 1.0]),
                );
                frame.share(self.0, Some(Resource::Buffer(buffer)));
            }
        }
    }
    let mut stage = Stage::front();
    stage.renderer.add_feature(Owner::default());
    let shown = "@initial(1, 0, 0) var<uniform> paint: vec4f; fn shown(f: Fragment) -> vec3f { return paint.rgb; }";
    stage.card(stage.shader(&format!("{shown}\n{SHOWS}")), 1.0, [0.0; 3]);
    assert_eq!([(); 2].map(|()| at(&stage.draw(), 0.5, 0.5)), [RED, GREEN]);
}

#[test]
fn each_attachment_has_a_blend_of_its_own() {
    let mut stage = Stage::front();
    stage.write(
        "two.wgsl",
        "struct Two { @location(0) a: vec4f, @location(1) b: vec4f }
         @blend(add, multiply) @fragment fn two() -> Two { return Two(vec4f(0.25), vec4f(0.25)); }",
    );
    stage.write(
        "show.wgsl",
        "var a: texture_2d<f32>; var b: texture_2d<f32>;
         @fragment fn show() -> @location(0) vec4f { return vec4f(textureLoad(a, vec2(0), 0).r, textureLoad(b, vec2(0), 0).r, 0.0, 1.0); }",
    );
    stage.pipeline(
        r#"<Pipeline><Setup><RenderTarget id="TWO" format="RGBA16F" numColBufs="2" /></Setup><CommandQueue><Stage>
          <SwitchTarget target="TWO" /><ClearTarget colBuf0="true" colBuf1="true" col_R="0.5" /><DrawQuad shader="two.wgsl" />
          <SwitchTarget target="" />
          <BindBuffer sampler="a" sourceRT="TWO" bufIndex="0" /><BindBuffer sampler="b" sourceRT="TWO" bufIndex="1" />
          <DrawQuad shader="show.wgsl" />
        </Stage></CommandQueue></Pipeline>"#,
    );
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.75), srgb(0.125), 0], 1);
}
