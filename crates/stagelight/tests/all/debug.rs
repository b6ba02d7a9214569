//! The debug views, a host's marks, and frozen culling.

use stagelight::features::debug::DebugDraw;
use stagelight::features::overlay::Color;
use stagelight::glam::{Affine3A, Mat4, Vec3, Vec4};
use stagelight::{Aabb, Image, Skin, Transform, View};

use crate::stage::*;

const EDGE: [u8; 3] = [51, 255, 153];

fn count(picture: &Image, wanted: impl Fn([u8; 3]) -> bool) -> usize {
    picture.rgba.as_chunks::<4>().0.iter().filter(|&&[red, green, blue, _]| wanted([red, green, blue])).count()
}

fn is_edge(color: [u8; 3]) -> bool {
    color.iter().zip(EDGE).all(|(found, wanted)| found.abs_diff(wanted) < 2)
}

#[test]
fn every_stock_pipeline_shows_overdraw_and_only_the_edges_that_are_seen() {
    let mut stage = Stage::front();
    stage.card(unlit(RED), 1.0, [0.0; 3]);
    stage.card(unlit(RED), 0.5, [0.0, 0.0, -1.0]);
    let stock = |path: &str| Some(path.strip_prefix("stagelight/")?.strip_suffix(".pipeline.xml")?.to_owned());
    let names: Vec<String> = stage.renderer.content().built_ins().filter_map(|(path, _)| stock(path)).collect();
    for name in names {
        stage.pipeline(&name);
        stage.set("view", "overdraw");
        let picture = stage.draw();
        for (x, expected) in [(0.1, BLACK), (0.3, [0, 51, 153]), (0.5, [0, 153, 204])] {
            assert_near(at(&picture, x, 0.5), expected, 1);
        }
        stage.set("view", "wireframe");
        let edges = count(&stage.draw(), is_edge);
        assert!((150..=165).contains(&edges), "{name}: four sides and a diagonal of 32 pixels, not {edges}");
    }
}

#[test]
fn marks_last_one_frame_and_are_hidden_unless_on_top_on_every_device() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.card(unlit(BLUE), 1.0, [0.0, 0.0, 0.1]);
        let debug = stage.renderer.feature_mut::<DebugDraw>().unwrap();
        debug.pen(Color::rgb(0xff0000)).line(Vec3::new(-9.0, 0.5, 0.0), Vec3::new(9.0, 0.5, 0.0));
        debug.pen(Color::rgb(0xff0000)).label(Vec3::ZERO, "hidden");
        debug.pen(Color::rgb(0xff0000)).sphere(Vec3::NAN, 1.0);
        debug
            .pen(Color::rgb(0x00ff00))
            .on_top()
            .cuboid(Aabb::new(Vec3::new(-0.5, -0.5, 0.0), Vec3::new(0.5, 0.0, 0.0)), Affine3A::IDENTITY);
        debug.pen(Color::WHITE).on_top().label(Vec3::new(-1.5, -1.5, 0.0), "shown");
        let picture = stage.draw();
        assert_eq!(count(&picture, |[red, green, _]| red > 0 && green == 0), 2 * 32, "{device:?}");
        assert_eq!([at(&picture, 0.1, 0.375), at(&picture, 0.5, 0.625)], [RED, GREEN]);
        assert!(count(&picture, |[red, green, _]| red > 128 && green > 128) > 20);
        assert_eq!(count(&stage.draw(), |[red, green, _]| red > 0 || green > 0), 0);
    }
}

#[test]
fn the_joints_view_colours_by_weight_and_draws_and_names_the_bones() {
    let (mut stage, mut mesh) = (Stage::front(), quad(1.9));
    (mesh.joints[0], mesh.weights[0]) = (vec![[0, 1, 0, 0]; 4], vec![Vec4::X, Vec4::Y, Vec4::Y, Vec4::X]);
    let node = stage.place(mesh, grey(), Transform::IDENTITY);
    let scene = stage.scene();
    let hip = scene.add_node("hip", None, Transform::from_translation(-Vec3::Y)).unwrap();
    let neck = scene.add_node("neck", Some(hip), Transform::from_translation(Vec3::Y * 2.0)).unwrap();
    let (object, binds) =
        (scene.objects(node).unwrap().next().unwrap(), [Vec3::Y, -Vec3::Y].map(Mat4::from_translation));
    scene.set_skin(&[object], &Skin::new(vec![hip, neck], binds.into())).unwrap();
    stage.set("view", "joints");
    let picture = stage.draw();
    // The hues of joints 0 and 1.
    assert_near(at(&picture, 0.04, 0.5), [255, 83, 83], 6);
    assert_near(at(&picture, 0.96, 0.5), [56, 116, 249], 6);
    assert_eq!(at(&picture, 0.5, 0.5), [255; 3]);
    assert!((38..60).any(|x| picture.pixel(x, 16)[..3].iter().all(|part| *part < 30)), "the name's outline");
}

#[test]
fn frozen_culling_leaves_out_what_the_camera_did_not_see() {
    let mut stage = Stage::front();
    stage.card(unlit(RED), 1.0, [10.0, 0.0, 0.0]);
    let (canvas, camera) = (stage.renderer.canvas(stage.size).unwrap(), stage.camera);
    let (view, node) = (View::new(camera, &canvas), stage.scene().camera_node(camera).unwrap());
    let seen =
        [(0.0, view.frozen_culling()), (10.0, view.frozen_culling()), (10.0, view), (10.0, view.frozen_culling())].map(
            |(x, view)| {
                stage.scene().set_translation(node, Vec3::new(x, 0.0, 10.0)).unwrap();
                stage.renderer.render(&[view]).unwrap();
                at(&stage.renderer.read(&canvas).unwrap(), 0.5, 0.5)
            },
        );
    assert_eq!(seen, [BLACK, BLACK, RED, RED]);
}
