use stagelight::features::fading::Fading;
use stagelight::glam::{Vec3, vec3};
use stagelight::{AlphaMode, NodeId, Transform, shapes};

use super::*;

fn fade(stage: &mut Stage, node: NodeId, opacity: f32, seconds: f32) {
    let (fading, scene) = stage.renderer.feature_and_scene::<Fading>().unwrap();
    fading.fade_to(scene, node, opacity, seconds).unwrap();
}

#[test]
fn only_the_nearest_surface_blends_over_all_that_is_behind() {
    everywhere(Stage::front_on, |stage| {
        // It is large enough to be an occluder, and holds a green box.
        let house = stage.place(shapes::cube(vec3(3.6, 3.6, 1.0)), unlit(RED).double_sided(), Transform::IDENTITY);
        let inside = stage.place(shapes::cube(Vec3::splat(0.8)), unlit(GREEN), Transform::IDENTITY);
        stage.scene().set_parent(inside, Some(house)).unwrap();
        stage.card(unlit(BLUE), 0.6, [0.0, 0.0, -2.0]);
        stage.card(unlit(GREEN).alpha(AlphaMode::Blend), 0.3, [1.2, 0.0, -2.0]);
        fade(stage, house, 0.25, 0.0);
        let picture = stage.draw();
        assert_near(on_wall(&picture, 0.0, 0.0), [srgb(0.25), 0, srgb(0.75)], 1);
        assert_near(on_wall(&picture, 1.0, 0.0), [srgb(0.25), srgb(0.75), 0], 1);
        fade(stage, house, 1.0, 0.0);
        assert_eq!(on_wall(&stage.draw(), 0.0, 0.0), RED);
    });
}

#[test]
fn it_is_lit_as_before_keeps_its_shadow_and_takes_its_time() {
    let mut stage = Stage::above();
    stage.sun(vec3(-1.0, 1.0, 0.0));
    let roof = stage.block(vec3(-2.5, 2.9, -1.0), vec3(-0.5, 3.0, 1.0));
    stage.scene().spawn_light(stagelight::Light::point(1.0).range(1.5), Transform::from_xyz(-1.5, 4.0, 0.0)).unwrap();
    let whole = stage.draw();
    fade(&mut stage, roof, 0.999, 0.0);
    assert_eq!(differing(&whole, &stage.draw(), 1), 0.0);
    fade(&mut stage, roof, 0.0, 2.0);
    stage.scene().advance(0.5);
    stats(&mut stage);
    assert!((stage.feature::<Fading>().opacity(roof) - 0.749).abs() < 1e-4);
    stage.scene().advance(2.0);
    let picture = stage.draw();
    assert_eq!(on_floor(&picture, 1.5, 0.0), BLACK);
    assert_near(on_floor(&picture, -2.0, 0.0), on_floor(&picture, -2.0, 2.5), 2);
    let (fading, scene) = stage.renderer.feature_and_scene::<Fading>().unwrap();
    assert!(fading.fade_to(scene, roof, f32::NAN, 0.0).is_err());
}
