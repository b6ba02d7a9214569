//! The front stage shows 16 pixels a metre.

use stagelight::extend::{DrawDesc, Lowering, PassDesc};
use stagelight::glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use stagelight::graph::{Init, TextureDesc};
use stagelight::pipeline::Command;
use stagelight::{AlphaMode, Backend, Diagnostic, Material, MorphTarget, Skin, Tier, Transform, View, wgpu};

use super::*;

/// The picture is replaced by this expression, which has `pixel` and `uv`.
fn showing(device: (Backend, Tier), pipeline: &str, names: &str, color: &str) -> Stage {
    let mut stage = Stage::front_on(device);
    let code = format!(
        "import stagelight::frame::{{{names}}};
         @fragment fn show(@builtin(position) place: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {{
            let pixel = vec2i(place.xy);
            return vec4f({color}, 1.0);
         }}"
    );
    stage.write("show.wesl", code);
    stage.pipeline(&with_stage(pipeline, r#"<DrawQuad shader="show.wesl" />"#));
    stage
}

const ANY: (Backend, Tier) = (Backend::Auto, Tier::Auto);

#[test]
fn depth_and_normals_are_there_in_every_pipeline() {
    let color = "stagelight::view::linear_depth(textureLoad(frame_depth, pixel, 0).x) / 20.0, textureLoad(frame_normals, pixel, 0).xw";
    for (device, pipeline) in
        PIPELINES.map(|name| (ANY, name)).into_iter().chain(DEVICES.map(|device| (device, "forward")))
    {
        let mut stage = showing(device, pipeline, "frame_depth, frame_normals", color);
        let turned = Transform { rotation: Quat::from_rotation_y(30f32.to_radians()), ..Transform::IDENTITY };
        stage.place(quad(1.0), grey().roughness(0.25), turned);
        let metres = 2.0 / 10f32.to_radians().tan();
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(metres / 20.0), srgb(0.5), srgb(0.25)], 1);
    }
}

#[test]
fn a_resource_that_nothing_reads_is_not_made() {
    let names = |mut stage: Stage, pipeline: &str| {
        let id = stage.pipeline(pipeline);
        stage.renderer.plan(id, [64, 64]).unwrap().to_string()
    };
    assert!(!names(Stage::front(), "forward").contains("frame_"));
    let read = showing(ANY, "forward", "frame_motion", "textureLoad(frame_motion, pixel, 0).rgb");
    let plan = names(read, &with_stage("forward", r#"<DrawQuad shader="show.wesl" />"#));
    assert!(plan.contains("frame_motion") && !plan.contains("frame_normals") && !plan.contains("frame_color"));
}

/// A stage that shows motion in metres at the card's distance, offset by a half.
fn moving(device: (Backend, Tier)) -> Stage {
    showing(device, "forward", "frame_motion", "textureLoad(frame_motion, pixel, 0).xy * vec2f(4, -4) + 0.5, 0.0")
}

#[track_caller]
fn assert_moves(stage: &mut Stage, metres: [f32; 2]) {
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(metres[0] + 0.5), srgb(metres[1] + 0.5), 0], 1);
}

#[test]
fn motion_follows_objects_and_the_camera_and_stops_with_them() {
    for device in DEVICES {
        let mut stage = moving(device);
        let card = stage.card(grey(), 1.0, [0.0; 3]);
        assert_moves(&mut stage, [0.0; 2]);
        stage.scene().set_translation(card, Vec3::new(0.25, -0.125, 0.0)).unwrap();
        assert_moves(&mut stage, [0.25, -0.125]);
        assert_moves(&mut stage, [0.0; 2]);

        let camera = stage.camera;
        let eye = stage.scene().camera_node(camera).unwrap();
        let place = stage.scene().world_transform(eye).unwrap().translation;
        stage.scene().set_translation(eye, Vec3::from(place) + Vec3::X * 0.25).unwrap();
        assert_moves(&mut stage, [-0.25, 0.0]);

        // It takes the removed one's index.
        stage.scene().remove_node(card).unwrap();
        stage.card(grey().alpha(AlphaMode::Mask(0.5)), 1.0, [0.0, 0.25, 0.0]);
        assert_moves(&mut stage, [0.0; 2]);
    }
}

#[test]
fn the_sky_moves_only_as_the_camera_turns() {
    let mut stage = moving(ANY);
    stage.draw();
    let camera = stage.camera;
    let eye = stage.scene().camera_node(camera).unwrap();
    // To the left, by the angle of a quarter of a metre.
    let rotation = Quat::from_rotation_y(0.125 * 10f32.to_radians().tan());
    stage.scene().set_transform(eye, Transform { rotation, ..Transform::from_xyz(5.0, 5.0, 5.0) }).unwrap();
    assert_moves(&mut stage, [0.25, 0.0]);
}

#[test]
fn motion_follows_joints_morph_targets_and_shaders() {
    for device in DEVICES {
        let mut stage = moving(device);
        let mut mesh = quad(1.0);
        (mesh.joints[0], mesh.weights[0]) = (vec![[0; 4]; 4], vec![Vec4::X; 4]);
        let mut lift = MorphTarget::default();
        lift.positions = vec![Vec3::Y; 4];
        mesh.morph_targets.push(lift);
        let code = "fn vertex(v: Vertex) -> Vertex { var m = v; m.position.x -= view.time; return m; }
            fn surface(f: Fragment) -> Surface { return plain_surface(f); }";
        let card = stage.place(mesh, stage.shader(code), Transform::IDENTITY);
        let joint = stage.scene().add_node("", None, Transform::IDENTITY).unwrap();
        let objects: Vec<_> = stage.scene().objects(card).unwrap().collect();
        stage.scene().set_skin(&objects, &Skin::new(vec![joint], vec![Mat4::IDENTITY])).unwrap();
        stage.draw();

        stage.scene().set_translation(joint, Vec3::X * 0.25).unwrap();
        assert_moves(&mut stage, [0.25, 0.0]);
        stage.scene().set_morph_weights(card, &[0.375]).unwrap();
        assert_moves(&mut stage, [0.0, 0.375]);
        stage.scene().advance(0.125);
        assert_moves(&mut stage, [-0.125, 0.0]);
        assert_moves(&mut stage, [0.0; 2]);
    }
}

#[test]
fn jitter_shifts_the_picture_and_is_no_motion() {
    struct Jitters;
    impl Feature for Jitters {
        fn register(&mut self, _: &mut Registry<'_>) {}

        fn amend(&mut self, _: &mut [stagelight::pipeline::Stage], lowering: &mut Lowering<'_>) {
            lowering.jitter(|age| Vec2::X * 4.0 * age as f32);
        }
    }
    let mut stage = showing(
        ANY,
        "forward",
        "frame_motion, frame_normals",
        "textureLoad(frame_motion, pixel, 0).xy * 4.0 + 0.5, textureLoad(frame_normals, pixel, 0).z",
    );
    stage.renderer.add_feature(Jitters);
    stage.card(grey(), 1.0, [0.0; 3]);
    let half = srgb(0.5);
    assert_near(at(&stage.draw(), 0.78, 0.5), [half, half, 0], 1);
    assert_near(at(&stage.draw(), 0.78, 0.5), [half, half, 255], 1);
}

#[test]
fn the_colour_is_that_of_the_opaque_surfaces_and_its_mips_are_their_means() {
    let color = "textureLoad(frame_color, pixel, 0).r, textureSampleLevel(frame_color, frame_color_sampler, vec2f(0.5), 20.0).r, textureLoad(frame_color, pixel, 0).b";
    for device in DEVICES {
        let mut stage = showing(device, "forward", "frame_color, frame_color_sampler", color);
        stage.card(unlit(RED), 2.0, [-2.0, 0.0, 0.0]);
        stage.card(unlit(BLUE).alpha(AlphaMode::Blend), 3.0, [0.0, 0.0, 1.0]);
        assert_near(at(&stage.draw(), 0.25, 0.5), [255, srgb(0.5), 0], 1);
    }
}

#[test]
fn the_previous_colour_is_one_frame_old_and_costs_no_new_objects() {
    let mut stage = showing(
        ANY,
        "deferred",
        "frame_previous_color",
        "textureLoad(frame_previous_color, pixel, 0).rg, stagelight::view::view.has_history",
    );
    let card = stage.card(Material::unlit(Vec4::ONE), 1.0, [0.0; 3]);
    let seen = [Vec3::X, Vec3::Y, Vec3::ZERO, Vec3::X].map(|tint| {
        stage.scene().set_tint(card, tint.extend(1.0)).unwrap();
        at(&stage.draw(), 0.5, 0.5)
    });
    assert_eq!(seen, [BLACK, [255, 0, 255], [0, 255, 255], BLUE]);
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    for _ in 0..3 {
        assert_eq!(stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap().gpu_objects_created, 0);
    }
}

#[test]
fn a_surface_shader_reads_what_is_behind_it_from_its_first_frame() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.write("behind.wesl", "import stagelight::frame::{frame_color, frame_depth};
            fn behind(pixel: vec2i) -> vec3f {
                return vec3f(stagelight::view::linear_depth(textureLoad(frame_depth, pixel, 0).x) / 20.0, textureLoad(frame_color, pixel, 0).rg);
            }");
        let code = "fn surface(f: Fragment) -> Surface { var s = plain_surface(f); s.emissive = package::behind::behind(vec2i(f.pixel)); return s; }";
        stage.card(unlit(RED), 3.0, [0.0; 3]);
        stage.card(stage.shader(code).alpha(AlphaMode::Blend), 1.0, [0.0, 0.0, 5.0]);
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.1 / 10f32.to_radians().tan()), 255, 0], 1);
    }
}

#[test]
fn a_ping_pong_counts_frames() {
    struct Counter;
    impl Feature for Counter {
        fn register(&mut self, registry: &mut Registry<'_>) {
            let code = "var count: texture_2d<f32>;
                @fragment fn more() -> @location(0) vec4f { return textureLoad(count, vec2(0), 0) + 0.125; }";
            registry.file("count.wgsl", code.as_bytes());
            registry.command("Count", &[]);
        }

        fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
            let count = lowering.ping_pong("count", TextureDesc::new(wgpu::TextureFormat::Rgba16Float).fixed(1, 1));
            let draw = |texture| DrawDesc::quad().shader("count.wgsl").texture("count", texture);
            lowering.add_quad(PassDesc::new("count").color(count.current, Init::Overwrite), draw(count.previous));
            lowering.quad(draw(count.current));
            Ok(())
        }
    }
    let mut stage = Stage::front();
    stage.renderer.add_feature(Counter);
    stage.pipeline("<Pipeline><CommandQueue><Stage><Count /></Stage></CommandQueue></Pipeline>");
    for eighths in 2..7 {
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(eighths as f32 / 8.0); 3], 1);
    }
}
