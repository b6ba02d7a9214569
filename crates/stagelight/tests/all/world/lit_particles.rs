use stagelight::features::particles::{Blend, Facing, Play};
use stagelight::features::probes::{self, Bake};
use stagelight::glam::{Vec3, vec3};
use stagelight::{Light, Transform};

use super::*;
use crate::particle_looks::{play, square};

/// A level grey square, a little over the floor.
fn lay(stage: &mut Stage, x: f32, z: f32, lit: bool) {
    let patch = square().facing(Facing::Ground).blend(Blend::Alpha).color([0.25, 0.25, 0.25, 1.0]).lit(lit);
    play(stage, [patch], Play::at(vec3(x, 0.1, z)));
}

#[test]
fn they_take_the_sky_the_sun_its_shadow_and_lamps_and_others_keep_their_glow() {
    everywhere(Stage::above_on, |stage| {
        for (x, z, lit) in [(-2.0, -2.0, false), (2.0, -2.0, true), (0.0, 2.0, true)] {
            lay(stage, x, z, lit);
        }
        let picture = stage.draw();
        assert_near(on_floor(&picture, -2.0, -2.0), grey_of(0.25), 1);
        assert_eq!(on_floor(&picture, 2.0, -2.0), BLACK);

        stage.set("ambient", "0.2");
        stage.sun(vec3(-1.0, 1.0, 0.0));
        stage.block(vec3(-2.0, 0.0, 0.5), vec3(-1.5, 4.0, 3.5));
        let picture = stage.draw();
        assert_near(on_floor(&picture, 2.0, -2.0), grey_of(0.25 * (0.2 + 0.5_f32.sqrt())), 2);
        assert!(on_floor(&picture, 0.0, 2.0)[0] < srgb(0.25 * 0.4));

        // Pi lux of red, from 1 m above.
        let lamp = Light::point(std::f32::consts::PI).color(Vec3::X);
        stage.scene().spawn_light(lamp, Transform::from_xyz(2.0, 1.1, -2.0)).unwrap();
        assert!(on_floor(&stage.draw(), 2.0, -2.0)[0].abs_diff(srgb(0.25 * (1.17 + 0.5_f32.sqrt()))) < 4);
    });
}

#[test]
fn they_take_the_probes_light() {
    let mut stage = Stage::above();
    lay(&mut stage, 0.0, 0.0, true);
    stage.place(stagelight::shapes::cube(vec3(1.0, 6.0, 8.0)), unlit(RED), Transform::from_xyz(-3.0, 3.0, 0.0));
    assert_eq!(on_floor(&stage.draw(), 0.0, 0.0), BLACK);
    probes::bake(&mut stage.renderer, &Bake::default().spacing(2.0).rays(64)).unwrap();
    stage.renderer.settle(drop).unwrap();
    let [red, green, _] = on_floor(&stage.draw(), 0.0, 0.0);
    assert!(red > 40 && green < 5, "{red} {green}");
}
