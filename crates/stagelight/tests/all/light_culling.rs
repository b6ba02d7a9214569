//! Hidden lights and hidden objects cost nothing, and those that show in the least are kept.

use stagelight::extend::{Feature, Frame, Geometry, GeometryDesc, Lowering, Pass, Registry, ViewSlot, Viewpoint};
use stagelight::glam::{Mat4, Vec3};
use stagelight::graph::PassInfo;
use stagelight::{AlphaMode, Backend, Image, Light, Tier, Transform, shapes};

use crate::lights::{figures, lamp};
use crate::stage::*;

/// From z = 10, a wall at z = 0 with a slit of this width in its middle, and a second wall at z = -6.
fn two_walls(device: (Backend, Tier), slit: f32) -> Stage {
    let mut stage = Stage::new(device, 0.6, Transform::from_xyz(0.0, 0.0, 10.0));
    stage.size = [129, 129];
    stage.block(Vec3::new(-20.0, -20.0, -0.3), Vec3::new(-slit / 2.0, 20.0, 0.0));
    stage.block(Vec3::new(slit / 2.0, -20.0, -0.3), Vec3::new(20.0, 20.0, 0.0));
    stage.block(Vec3::new(-20.0, -20.0, -7.0), Vec3::new(20.0, 20.0, -6.0));
    stage
}

/// The lights shaded and the faces drawn, and the picture, which must be that of the plain path.
fn culled(stage: &mut Stage) -> (u64, u64, Image) {
    let (stats, faces) = figures(stage);
    let picture = stage.draw();
    let set = |stage: &mut Stage, value| ["light_culling", "geometry_culling"].map(|key| stage.set(key, value));
    set(stage, "off");
    assert_eq!(differing(&picture, &stage.draw(), 0), 0.0);
    set(stage, "on");
    (stats.counter("lights.shaded").unwrap(), faces, picture)
}

#[test]
fn a_light_behind_a_wall_is_neither_shaded_nor_drawn_on_any_device() {
    for device in DEVICES {
        let mut stage = two_walls(device, -1.0);
        lamp(&mut stage, Light::point(5.0).range(3.0), [0.0, 0.0, -4.0]);
        let (shaded, faces, _) = culled(&mut stage);
        assert_eq!((shaded, faces), (0, 0));
    }
}

#[test]
fn the_gpu_culls_by_curved_walls_and_by_cones() {
    let mut stage = Stage::new(DEVICES[0], 0.6, Transform::from_xyz(0.0, 0.0, 10.0));
    stage.size = [256, 256];
    stage.place(shapes::sphere(0.5, 64), grey(), Transform { scale: Vec3::splat(6.0), ..Transform::IDENTITY });
    stage.block(Vec3::new(-20.0, -20.0, -7.0), Vec3::new(20.0, 20.0, -6.0));
    // Behind the ball, in the air before it, and beside it but turned away.
    lamp(&mut stage, Light::point(5.0).range(1.5), [0.0, 0.0, -5.0]);
    lamp(&mut stage, Light::point(5.0).range(1.5), [0.0, 0.0, 6.0]);
    let away = Transform::from_xyz(0.0, 0.0, 3.8).looking_at(Vec3::Z * 9.0, Vec3::Y);
    stage.scene().spawn_light(Light::spot(5.0, 0.2, 0.4).range(4.0), away).unwrap();
    let (shaded, faces, _) = culled(&mut stage);
    assert_eq!((shaded, faces), (0, 0));

    // A blended pane is in no depth buffer, but both lights before the ball reach it.
    stage.card(grey().base_color([1.0, 1.0, 1.0, 0.4]).alpha(AlphaMode::Blend), 0.5, [0.0, 0.0, 5.0]);
    let (shaded, _, picture) = culled(&mut stage);
    assert!(shaded == 2 && at(&picture, 0.5, 0.5)[0] > 100);
}

#[test]
fn a_slit_of_one_pixel_keeps_a_light_and_its_wall() {
    for (device, antialias) in
        [(DEVICES[0], "off"), (DEVICES[0], "msaa"), (DEVICES[1], "off"), (DEVICES[1], "msaa"), (DEVICES[2], "off")]
    {
        let mut stage = two_walls(device, 0.04);
        stage.set("antialias", antialias);
        lamp(&mut stage, Light::point(20.0).range(3.0), [0.0, 0.0, -4.0]);
        let (shaded, _, picture) = culled(&mut stage);
        assert_eq!(shaded, 1);
        assert_eq!([63, 64, 65].map(|x| picture.pixel(x, 64)[0] > 100), [false, true, false]);
    }
}

#[test]
fn a_light_round_the_camera_does_not_hide_a_small_one_behind_it() {
    let mut stage = two_walls(DEVICES[0], -1.0);
    lamp(&mut stage, Light::point(20.0).range(11.0).color(Vec3::X), [0.0, 0.0, 8.0]);
    lamp(&mut stage, Light::point(0.1).range(0.3).color(Vec3::Y), [0.0, 0.0, 0.15]);
    let (shaded, _, picture) = culled(&mut stage);
    let [red, green, _] = at(&picture, 0.5, 0.5);
    assert!(shaded == 2 && red > 30 && green > 150);
}

#[test]
fn objects_behind_a_wall_are_left_out_unless_a_draw_sees_through_it() {
    let mut stage = two_walls(DEVICES[0], -1.0);
    stage.place(shapes::sphere(1.0, 8), unlit(RED).class("Spy"), Transform::from_xyz(0.0, 0.0, -3.0));
    let (stats, _) = figures(&mut stage);
    assert_eq!((stats.counter("objects.hidden"), stats.triangles), (Some(2), 24 + u64::from(stats.draw_calls) - 2));

    stage.write(
        "through.wesl",
        "import stagelight::mesh::Varyings;
        @context(THROUGH) @depth_test(farther) @depth_write(false)
        @fragment fn through(in: Varyings) -> @location(0) vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }",
    );
    let spy = stagelight::Material::with_shader("through.wesl");
    stage.place(shapes::sphere(1.0, 8), spy, Transform::from_xyz(0.0, 0.0, -3.0));
    stage.pipeline(
        r#"<Pipeline><CommandQueue><Stage id="All"><ClearTarget depthBuf="true" colBuf0="true" /><CullHidden />
        <DrawGeometry context="FORWARD" /><DrawGeometry context="THROUGH" /></Stage></CommandQueue></Pipeline>"#,
    );
    assert_eq!(at(&culled(&mut stage).2, 0.5, 0.5), GREEN);
}

#[test]
fn a_surface_that_takes_no_shadows_keeps_the_light_behind_a_wall() {
    let mut stage = two_walls(DEVICES[0], -1.0);
    stage.size = [512, 512];
    lamp(&mut stage, Light::point(20.0).range(12.0), [0.0, 0.0, -3.0]);
    let floors = [-3.0, 0.0].map(|x| stage.block(Vec3::new(x, -3.0, 0.0), Vec3::new(x + 3.0, -2.0, 6.0)));
    stage.scene().set_receives_shadows(floors[1], false).unwrap();
    let picture = culled(&mut stage).2;
    assert!(at(&picture, 0.3, 0.92) == BLACK && at(&picture, 0.7, 0.92)[0] > 20);
}

/// `<Behind/>` draws the scene from between the two walls.
struct Behind;

struct BehindPass(Geometry, ViewSlot);

impl Feature for Behind {
    fn register(&mut self, registry: &mut Registry<'_>) {
        registry.command("Behind", &[]);
    }

    fn lower(
        &mut self,
        _: &stagelight::pipeline::Command,
        lowering: &mut Lowering<'_>,
    ) -> Result<(), stagelight::Diagnostic> {
        let mut pass = lowering.on_target("behind");
        let geometry = lowering.geometry(&mut pass, GeometryDesc::new("FORWARD"));
        lowering.add(pass, BehindPass(geometry, ViewSlot::default()));
        Ok(())
    }
}

impl Pass for BehindPass {
    type Feature = ();

    fn plan(&mut self, _: &mut (), frame: &mut Frame) -> bool {
        let view = Viewpoint::new(Mat4::from_translation(Vec3::NEG_Z), frame.camera.clip_from_view, 0.1, 200.0);
        let objects = frame.visible.clone();
        self.0.begin(frame);
        self.0.add_coarse(frame, &objects, view.eye(), 0.0);
        self.1 = frame.push_view(&view, frame.size());
        true
    }

    fn prepare(&mut self, _: &mut (), frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, _: &mut (), frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.0.record_range(pass, frame, 0..self.0.batches().len(), self.1);
    }
}

#[test]
fn a_side_view_gets_the_lights_and_shadows_that_the_camera_cannot_see() {
    let mut stage = two_walls(DEVICES[0], -1.0);
    lamp(&mut stage, Light::point(20.0).range(3.0), [-1.0, 0.0, -4.5]);
    stage.block(Vec3::new(-0.3, -0.3, -5.8), Vec3::new(0.0, 0.3, -5.2));
    stage.renderer.add_feature(Behind);
    // The bias for simplified meshes grows with the distance from the camera, which differs between the two pictures.
    stage.set("mesh_error", "0");
    stage.pipeline(
        r#"<Pipeline><CommandQueue><Stage id="All"><ClearTarget depthBuf="true" colBuf0="true" /><CullHidden />
        <PrepareLights drawDepth="true" /><ClearTarget depthBuf="true" /><Behind /></Stage></CommandQueue></Pipeline>"#,
    );
    let aside = culled(&mut stage).2;
    assert!(at(&aside, 0.2, 0.5)[0] > 100 && at(&aside, 0.6, 0.5) == BLACK);
    stage.pipeline("forward");
    let (camera, scene) = (stage.camera, stage.scene());
    scene.set_translation(scene.camera_node(camera).unwrap(), Vec3::NEG_Z).unwrap();
    assert!(differing(&aside, &stage.draw(), 8) < 0.01);
}

#[test]
fn what_may_have_holes_hides_nothing() {
    let mut stage = Stage::front();
    stage.write(
        "holed.wesl",
        "import stagelight::types::{Fragment, Surface, plain_surface};
        fn surface(f: Fragment) -> Surface { if length(f.position.xy) < 1.0 { discard; } return plain_surface(f); }",
    );
    stage.card(stagelight::Material::with_shader("holed.wesl"), 5.0, [0.0, 0.0, 2.0]);
    stage.write("holes.wesl", "fn punch(at: vec2f) { if length(at) < 1.0 { discard; } }");
    stage.write(
        "punched.wesl",
        "import stagelight::types::{Fragment, Surface, plain_surface};
        import package::holes::punch;
        fn surface(f: Fragment) -> Surface { punch(f.position.xy); return plain_surface(f); }",
    );
    stage.card(stagelight::Material::with_shader("punched.wesl"), 5.0, [0.0, 0.0, 1.5]);
    stage.card(grey().base_color([1.0, 1.0, 1.0, 0.1]).alpha(AlphaMode::Mask(0.5)), 5.0, [0.0, 0.0, 1.0]);
    let back = Transform::from_xyz(0.0, 0.0, 3.0).looking_at(Vec3::Z * 9.0, Vec3::Y);
    stage.place(quad(5.0), grey(), back);
    stage.card(grey(), 0.5, [0.0, 0.0, -2.0]);
    lamp(&mut stage, Light::point(3.0).range(2.0), [0.0, 0.0, -1.0]);
    assert!(at(&culled(&mut stage).2, 0.5, 0.5)[0] > 100);
}
