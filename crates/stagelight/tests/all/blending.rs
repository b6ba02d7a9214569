//! The order of blended surfaces.

use std::f32::consts::PI;

use stagelight::features::ground::Area;
use stagelight::features::particles::{Blend, Play};
use stagelight::features::water::{Water, WaterBody};
use stagelight::glam::{Quat, Vec2, Vec3, Vec4};
use stagelight::{AlphaMode, Backend, Material, Tier, Transform, shapes};

use crate::particle_looks::{play, square};
use crate::stage::*;

fn glass(color: [u8; 3], alpha: f32) -> Material {
    Material::unlit(Vec3::from(color.map(|part| f32::from(part) / 255.0)).extend(alpha)).alpha(AlphaMode::Blend)
}

/// Looks down at the origin from 2 m up and 3 m back.
fn shore(pipeline: &str) -> Stage {
    let eye = Transform::from_xyz(0.0, 2.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y);
    let mut stage = Stage::new((Backend::Auto, Tier::Auto), 1.0, eye);
    stage.pipeline(pipeline);
    stage
}

fn seen_at(stage: &mut Stage, point: [f32; 3]) -> [u8; 3] {
    let camera = stage.camera;
    let Vec2 { x, y } = stage.scene().world_to_screen(camera, point.into(), Vec2::ONE).unwrap().unwrap();
    at(&stage.draw(), x, y)
}

#[test]
fn wide_water_goes_between_what_is_under_it_and_what_stands_above() {
    // The water may be tilted, and among so many others that few of them are compared.
    for (pipeline, tilt, others) in [("forward", 0.0, 0), ("deferred", 0.1, 0), ("mobile", 0.0, 300)] {
        let mut stage = shore(pipeline);
        let tilted = Transform { rotation: Quat::from_rotation_z(tilt), ..Transform::IDENTITY };
        stage.place(shapes::plane(Vec2::splat(40.0)), glass(BLUE, 0.75), tilted);
        // The pane is sunk a little, and is farther away than the fish.
        stage.card(glass(RED, 0.5), 0.5, [0.0, 0.45, -2.0]);
        stage.card(glass(GREEN, 0.5), 0.2, [0.0, -0.5, 0.5]);
        for at in 0..others {
            stage.card(glass(GREEN, 0.5), 0.01, [1.0, (at % 20) as f32 * 0.05 - 0.5, (at / 20) as f32 * -0.1]);
        }
        assert_near(seen_at(&mut stage, [0.0, 0.5, -2.0]), [srgb(0.5), 0, srgb(0.375)], 1);
        assert_near(seen_at(&mut stage, [0.0, -0.5, 0.5]), [0, srgb(0.125), srgb(0.75)], 1);
    }
}

#[test]
fn a_long_wall_at_a_slant_goes_behind_a_card_that_is_inside_its_box() {
    let mut stage = Stage::front();
    let slanted = Transform { rotation: Quat::from_rotation_y(0.8), ..Transform::IDENTITY };
    stage.place(quad(6.0), glass(BLUE, 0.5), slanted);
    stage.card(glass(RED, 0.5), 0.3, [1.0, 0.0, 0.0]);
    stage.card(glass(RED, 0.5), 0.3, [-1.0, 0.0, 0.0]);
    let picture = stage.draw();
    assert_near(at(&picture, 0.75, 0.5), [srgb(0.5), 0, srgb(0.25)], 1);
    assert_near(at(&picture, 0.25, 0.5), [srgb(0.25), 0, srgb(0.5)], 1);
}

#[test]
fn a_two_sided_ball_shows_its_near_wall_over_its_far_one() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let mut ball = shapes::sphere(1.5, 24);
        ball.colors = ball.positions.iter().map(|at| if at.z > 0.0 { Vec3::Y } else { Vec3::X }.extend(0.8)).collect();
        stage.place(ball, glass([255; 3], 1.0).double_sided(), Transform::IDENTITY);
        let picture = stage.draw();
        for (x, y) in [(0.5, 0.35), (0.5, 0.65), (0.35, 0.5), (0.65, 0.5)] {
            assert_near(at(&picture, x, y), [srgb(0.16), srgb(0.8), 0], 1);
        }
    }
}

#[test]
fn what_is_opaque_in_a_blended_mesh_hides_its_far_parts_and_what_is_clear_does_not() {
    for (alpha, expected) in [(1.0, GREEN), (0.0, RED)] {
        let mut stage = Stage::front();
        let mut mesh = quad(1.0);
        mesh.positions =
            [0.5, -0.5].iter().flat_map(|z| quad(1.0).positions.into_iter().map(|at| at.with_z(*z))).collect();
        (mesh.normals, mesh.uvs[0], mesh.indices) = (Vec::new(), Vec::new(), vec![0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]);
        mesh.colors = [[Vec3::Y.extend(alpha); 4], [Vec4::new(1.0, 0.0, 0.0, 1.0); 4]].concat();
        stage.place(mesh, glass([255; 3], 1.0), Transform::IDENTITY);
        assert_eq!(at(&stage.draw(), 0.5, 0.5), expected);
    }
}

#[test]
fn particles_go_behind_glass_and_in_front_of_it() {
    for (device, pipeline) in DEVICES.into_iter().zip(["forward", "deferred", "mobile"]) {
        for (blend, blue) in [(Blend::Alpha, 0.0), (Blend::Additive, 0.5)] {
            let mut stage = Stage::front_on(device);
            stage.pipeline(pipeline);
            stage.card(glass(BLUE, 0.5), 2.0, [0.0; 3]);
            for at in [Vec3::new(-1.0, 0.0, -1.0), Vec3::new(1.0, 0.0, 1.0)] {
                play(&mut stage, [square().color([1.0, 0.0, 0.0, 1.0]).blend(blend).softness(0.1)], Play::at(at));
            }
            let picture = stage.draw();
            assert_near(at(&picture, 0.27, 0.5), [srgb(0.5), 0, srgb(0.5)], 1);
            assert_near(at(&picture, 0.77, 0.5), [255, 0, srgb(blue)], 1);
        }
    }
}

#[test]
fn the_water_feature_covers_a_blended_mesh_and_a_particle_that_lie_under_it() {
    let mut stage = shore("forward");
    let lake = WaterBody::new(Area::centered([40.0, 40.0]), 0.0).colors([0.0, 0.0, 1.0], [0.0, 0.0, 1.0]);
    stage.feature::<Water>().set_bodies(&[lake.waves(0.0).foam(0.0)]).unwrap();
    for y in [-0.5, 0.5] {
        stage.card(glass(RED, 1.0), 0.2, [-0.8, y, 0.0]);
        play(&mut stage, [square().color([1.0, 0.0, 0.0, 1.0])], Play::at(Vec3::new(0.8, y, 0.0)));
    }
    for x in [-0.8, 0.8] {
        assert_eq!(seen_at(&mut stage, [x, 0.5, 0.0]), RED);
        assert!(seen_at(&mut stage, [x, -0.5, 0.0])[0] < 60);
    }
}

#[test]
fn each_of_four_refracting_layers_sees_those_behind_it_and_the_particles_between() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let code = "fn surface(f: Fragment) -> Surface {
            var s = plain_surface(f);
            s.emissive = 0.5 * textureLoad(stagelight::frame::frame_color, vec2i(f.pixel), 0).rgb;
            return s;
        }";
        let halves = stage.shader(code).alpha(AlphaMode::Blend);
        stage.card(unlit(RED), 3.0, [0.0; 3]);
        for z in 1..=4 {
            stage.card(halves.clone(), 1.0, [0.0, 0.0, z as f32]);
        }
        play(&mut stage, [square().color([0.0, 1.0, 0.0, 1.0]).blend(Blend::Additive)], Play::at(Vec3::Z * 2.5));
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(1.0 / 16.0), srgb(0.25), 0], 1);
    }
}

#[test]
fn what_a_two_sided_ball_holds_comes_between_its_walls() {
    let mut stage = Stage::front();
    stage.place(shapes::sphere(1.5, 24), glass(GREEN, 0.5).double_sided(), Transform::IDENTITY);
    stage.place(shapes::sphere(0.5, 24), glass(RED, 0.5), Transform::from_xyz(0.0, 0.0, 0.3));
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.25), srgb(0.5 + 0.125), 0], 1);
}

#[test]
fn the_panes_of_one_mesh_are_in_order_from_both_sides() {
    for (near_first, turn) in [(true, 0.0), (false, 0.0), (true, PI), (false, PI)] {
        let mut panes = quad(1.0);
        let [first, second] = if near_first { [0.5, -0.5] } else { [-0.5, 0.5] };
        let corners = std::mem::take(&mut panes.positions);
        panes.positions = [first, second].iter().flat_map(|z| corners.iter().map(|corner| corner.with_z(*z))).collect();
        panes.colors =
            panes.positions.iter().map(|corner| if corner.z > 0.0 { Vec4::Y } else { Vec4::X } + Vec4::W).collect();
        panes.indices.extend(panes.indices.clone().iter().map(|index| index + 4));
        (panes.normals, panes.tangents, panes.uvs) = Default::default();
        let mut stage = Stage::front();
        let turned = Transform::IDENTITY.with_rotation(Quat::from_rotation_y(turn));
        stage.place(panes, glass([255; 3], 0.8).double_sided(), turned);
        let [red, green] = if turn == 0.0 { [0.16, 0.8] } else { [0.8, 0.16] };
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(red), srgb(green), 0], 1);
    }
}
