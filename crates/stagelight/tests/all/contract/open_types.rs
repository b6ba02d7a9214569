use stagelight::extend::{Frame, Hook, HookPoint, ObjectColumn, OpenType};
use stagelight::glam::Vec4;

use super::*;

const GLAZE: &str = "
import stagelight::mesh::Varyings;
import stagelight::types::{Fragment, Surface};
fn fill(f: Fragment, start: Varyings) -> Varyings { var out = start; out.height = f.position.y * 0.5 + 0.5; return out; }
fn show(f: Fragment, s: Surface, color: vec3f) -> vec3f { return vec3f(f.height, s.glaze.y, stagelight::hooks::gloss(f, 0.125)); }
fn double(f: Fragment, gloss: f32) -> f32 { return gloss * 2.0; }";

const GLOSS: HookPoint = HookPoint::new("gloss", "f: Fragment", "f32");

#[test]
fn a_feature_adds_a_member_a_varying_and_a_hook_point_that_work_in_every_pipeline() {
    for pipeline in PIPELINES {
        let mut stage = Stage::front();
        stage.renderer.add_feature(Registers(|registry| {
            registry.file("glaze.wesl", GLAZE.as_bytes());
            registry.extend(OpenType::Surface, "GLAZED", "@initial(0, 0.5) glaze: vec2f");
            registry.extend(OpenType::Varyings, "GLAZED", "height: f32");
            registry.hook_point(&GLOSS);
            registry.hook(Hook::Varyings, 0, "GLAZED", "package::glaze::fill");
            registry.hook(Hook::Color, 0, "GLAZED", "package::glaze::show");
            registry.hook(Hook::Custom(&GLOSS), 0, "GLAZED", "package::glaze::double");
        }));
        stage.pipeline(pipeline);
        // A constructor that knows only the first seven members.
        let code = "fn surface(f: Fragment) -> Surface { return Surface(vec3f(max(0.0, 1.0)), array<f32, 2>(1, 1)[0], f.normal, 0, 1, 1, vec3f()); }";
        stage.card(stage.shader(code).flag("GLAZED"), 1.0, [0.0; 3]);
        // The middle of that pixel is 15/32 m up.
        assert_near(at(&stage.draw(), 0.5, 0.375), [srgb(47.0 / 64.0), srgb(0.5), srgb(0.25)], 1);
    }
}

#[test]
fn deferred_draws_forward_only_the_surfaces_whose_own_flags_change_their_lighting() {
    let mut stage = Stage::front();
    stage.renderer.add_feature(Registers(|registry| {
        let code = "import stagelight::types::{Fragment, Surface};
            fn green(f: Fragment, s: Surface, color: vec3f) -> vec3f { return color + vec3f(0, 1, 0); }
            fn blue(f: Fragment, s: Surface, color: vec3f) -> vec3f { return color + vec3f(0, 0, 1); }";
        registry.file("tints.wesl", code.as_bytes());
        registry.imply("MOSSY && !DRY", "GREENED");
        registry.hook(Hook::Color, 0, "GREENED", "package::tints::green");
        registry.hook(Hook::Color, 0, "true", "package::tints::blue");
    }));
    let pipeline = stage.pipeline("deferred");
    stage.card(grey().flag("MOSSY"), 0.5, [-1.0, 0.0, 0.0]);
    stage.card(grey().flag("MOSSY").flag("DRY"), 0.5, [1.0, 0.0, 0.0]);
    let seen = |stage: &mut Stage| {
        let picture = stage.draw();
        [0.25, 0.75].map(|x| at(&picture, x, 0.5))
    };
    assert_eq!(seen(&mut stage), [[0, 255, 255], BLUE]);
    stage.renderer.set_stage(pipeline, "ForwardOnly", false).unwrap();
    assert_eq!(seen(&mut stage), [BLACK, BLUE]);
}

#[test]
fn a_feature_adds_to_an_objects_row_and_a_new_object_starts_with_zeros() {
    #[derive(Default)]
    struct Heat(ObjectColumn);
    impl Feature for Heat {
        fn register(&mut self, registry: &mut Registry<'_>) {
            self.0.register(registry, "heat");
        }

        fn begin_frame(&mut self, frame: &mut Frame) {
            self.0.upload(frame);
        }
    }
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.renderer.add_feature(Heat::default());
        let code = "fn surface(f: Fragment) -> Surface { var s = plain_surface(f); s.emissive = table::heat::row(f.object).rgb + vec3f(0, 0, 1); return s; }";
        let material = stage.shader(code);
        let node = stage.card(material.clone(), 1.0, [0.0; 3]);
        let object = stage.scene().objects(node).unwrap().next().unwrap();
        stage.feature::<Heat>().0.set(object, Vec4::X);
        assert_eq!(at(&stage.draw(), 0.5, 0.5), [255, 0, 255]);
        stage.scene().remove_node(node).unwrap();
        stage.card(material, 1.0, [0.0; 3]);
        assert_eq!(at(&stage.draw(), 0.5, 0.5), BLUE);
    }
}
