use stagelight::features::decals::{Decal, Decals};
use stagelight::features::particles::{Blend, Effect, Emitter, Particles, Play};
use stagelight::glam::Vec3;

use super::PIPELINES;
use crate::stage::*;

/// Ten metres of green fog at 0.1 lie before z = 0, and leave 1 / e.
fn foggy(stage: &mut Stage) {
    for (key, value) in [("fog", "0.1"), ("fog_start", "1.343"), ("fog_color", "00ff00")] {
        stage.set(key, value);
    }
}

#[test]
fn fog_covers_surfaces_and_the_sky_in_every_pipeline() {
    for (device, pipeline) in DEVICES.into_iter().cycle().zip(PIPELINES) {
        let mut stage = Stage::front_on(device);
        stage.pipeline(pipeline);
        foggy(&mut stage);
        stage.set("background", "sky");
        stage.card(unlit(RED), 0.5, [0.0; 3]);
        let picture = stage.draw();
        assert_near(at(&picture, 0.5, 0.5), [srgb(0.368), srgb(0.632), 0], 1);
        assert_near(at(&picture, 0.1, 0.5), GREEN, 1);
    }
}

#[test]
fn fog_covers_particles() {
    let mut stage = Stage::front();
    foggy(&mut stage);
    let (particles, scene) = stage.renderer.feature_and_scene::<Particles>().unwrap();
    let puffs = Emitter::default().rate(50.0).life(1.0).speed(0.0).size(1.0).color([1.0, 0.0, 0.0, 1.0]);
    let effect = particles.add_effect(Effect::new([puffs.blend(Blend::Alpha)]).prewarm(1.0)).unwrap();
    particles.play(scene, effect, Play::at(Vec3::ZERO)).unwrap();
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.368), srgb(0.632), 0], 2);
}

#[test]
fn fog_thins_with_height_and_covers_decals() {
    let mut stage = Stage::above();
    for (key, value) in [("fog", "0.5"), ("fog_height", "2"), ("fog_color", "00ff00")] {
        stage.set(key, value);
    }
    // From 12 m up, a ray down passes 0.5 * 2 * (1 - e^-6) of optical depth.
    assert_near(at(&stage.draw(), 0.5, 0.5), [0, srgb(1.0 - (-0.9975f32).exp()), 0], 1);
    let mark = Decal::blob(Vec3::ZERO, 3.0, [1.0, 0.0, 0.0, 1.0]);
    stage.renderer.feature_mut::<Decals>().unwrap().add(mark).unwrap();
    let [red, green, _] = at(&stage.draw(), 0.5, 0.5);
    assert!((100..=srgb(0.37)).contains(&red) && green.abs_diff(srgb(0.631)) <= 1, "{red} {green}");
}
