use stagelight::features::reflections::MIRROR;
use stagelight::glam::Vec2;
use stagelight::{Camera, Material, Projection, Transform, shapes};

use super::*;

fn silver() -> Material {
    Material::pbr().metallic(1.0).roughness(0.0).flag(MIRROR)
}

/// Where a point of the world falls in the picture.
fn seen(stage: &mut Stage, picture: &Image, point: [f32; 3]) -> [u8; 3] {
    let view = stage.renderer.scene().camera_view(stage.camera, 1.0).unwrap();
    let place = view.world_to_screen(point.into(), Vec2::ONE).unwrap();
    at(picture, place.x, place.y)
}

#[test]
fn a_floor_shows_each_thing_as_far_below_it_as_that_is_above() {
    let lenses = [Projection::perspective(0.9, 0.1, f32::INFINITY), Projection::orthographic(7.0, 7.0, 0.1, 50.0)];
    for (device, lens) in DEVICES.into_iter().zip(lenses.into_iter().cycle()) {
        let mut stage = Stage::new(device, 0.9, Transform::from_xyz(0.0, 4.0, 7.0).looking_at(Vec3::Y, Vec3::Y));
        let (camera, mobile) = (stage.camera, stage.pipeline("mobile"));
        stage.scene().set_camera(camera, Camera::new(lens)).unwrap();
        // A slab whose top is at y = 1.
        stage.place(shapes::cube(Vec3::new(12.0, 0.4, 10.0)), silver(), Transform::from_xyz(0.0, 0.8, 0.0));
        stage.card(unlit(RED), 0.5, [-2.0, 2.5, 0.0]);
        stage.card(unlit(GREEN).class("Unreflected"), 0.5, [0.0, 2.5, 0.0]);
        // It reaches below the mirror, where it must be cut off: its image would show at y = 2.
        stage.place(shapes::cube(Vec3::new(1.0, 2.5, 0.01)), unlit(BLUE), Transform::from_xyz(2.0, 0.25, 0.0));
        let picture = stage.draw();
        assert_near(seen(&mut stage, &picture, [-2.0, -0.5, 0.0]), RED, 6);
        assert_near(seen(&mut stage, &picture, [2.0, 0.8, 0.0]), BLUE, 30);
        for dark in [[-2.0, 0.5, 0.0], [-2.0, -1.5, 0.0], [0.0, -0.5, 0.0], [2.0, 2.0, 0.0]] {
            assert_eq!(seen(&mut stage, &picture, dark), BLACK, "{dark:?}");
        }
        stage.renderer.set_stage(mobile, "Reflections", false).unwrap();
        let picture = stage.draw();
        assert_eq!(seen(&mut stage, &picture, [-2.0, -0.5, 0.0]), BLACK);
    }
}

#[test]
fn mirrors_in_two_planes_reflect_and_the_sky_shows_round_things() {
    let mut stage = wall(ANY);
    stage.set("ambient", "0.25");
    stage.card(silver(), 1.0, [-1.0, 0.0, 0.0]);
    stage.card(silver(), 0.4, [1.0, 1.0, 0.0]);
    stage.card(silver(), 0.4, [1.0, -1.0, 1.0]);
    // Behind the camera and facing the mirrors. It covers all but the leftmost of what they show.
    let turned = Transform::from_xyz(7.0, 0.0, 12.0).looking_along(Vec3::Z, Vec3::Y);
    stage.place(quad(9.0), unlit(RED), turned);
    let picture = stage.draw();
    assert_near(at(&picture, 0.45, 0.5), RED, 4);
    assert_near(at(&picture, 0.75, 0.25), RED, 4);
    assert_near(at(&picture, 0.05, 0.5), [srgb(0.25); 3], 3);
    assert_near(at(&picture, 0.77, 0.77), RED, 4);
}

#[test]
fn scattered_puddles_show_through_their_own_windows_what_they_do_through_one() {
    for device in DEVICES {
        let mut stage = Stage::new(device, 0.9, Transform::from_xyz(0.0, 4.0, 7.0).looking_at(Vec3::ZERO, Vec3::Y));
        stage.size = [160, 160];
        stage.pipeline("mobile");
        let puddles = [[-3.0, -1.0], [3.0, -1.0], [-1.8, 3.0], [1.8, 3.0], [0.0, -5.0], [-3.0, -3.0]];
        for [x, z] in puddles {
            stage.place(shapes::plane(Vec2::ONE), silver(), Transform::from_xyz(x, 0.0, z));
            // Where the ray from the eye goes after the puddle's middle.
            stage.card(unlit(RED), 0.2, [x * 1.25, 1.0, z + (z - 7.0) / 4.0]);
        }
        // Its image lies between the puddles.
        stage.card(unlit(GREEN), 0.2, [0.0, 1.0, -1.0]);
        let (apart, drawn) = (stage.draw(), frame(&mut stage).triangles);
        for [x, z] in puddles.into_iter().take(5) {
            assert_near(seen(&mut stage, &apart, [x, 0.0, z]), RED, 30);
        }
        stage.set("optimize", "off");
        assert_eq!(differing(&apart, &stage.draw(), 0), 0.0);
        assert_eq!(frame(&mut stage).triangles, drawn + 2);
    }
}
