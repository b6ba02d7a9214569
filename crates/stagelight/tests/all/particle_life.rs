//! When particles are born and die, their budget, their files, and Horde3D's emitters.

use stagelight::features::particles::*;
use stagelight::glam::Vec3;
use stagelight::{Backend, Gpu, Stats, Tier, Transform, View};

use crate::particle_looks::*;
use crate::stage::*;

/// Draws a frame, and returns its figures.
pub fn frame(stage: &mut Stage) -> Stats {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap()
}

fn live_at(stage: &mut Stage, time: f64) -> u64 {
    stage.scene().set_time(time);
    frame(stage).counter("particles.live").unwrap()
}

fn counting() -> Stage {
    Stage::front_on((Backend::Noop, Tier::Auto))
}

#[test]
fn rates_bursts_and_distance_give_exact_counts() {
    let mut stage = counting();
    let dot = || Emitter::default().life(2.0);
    for (emitter, counts) in [
        // Born at 0, 0.1, ... 0.9.
        (dot().rate(10.0).duration(1.0), [1, 6, 10, 4, 0]),
        (dot().burst(0.25, 7).delay(1.0), [0, 0, 7, 7, 0]),
        (dot().repeating_burst(0.5, 3, 1.0).duration(2.0), [0, 3, 6, 3, 0]),
        // At 2 metres a second for a second: at 0, 0.25, ... 1.
        (dot().per_metre(2.0).duration(1.1), [1, 3, 5, 2, 0]),
    ] {
        stage.scene().set_time(0.0);
        let id = play(&mut stage, [emitter], Play::default().velocity(Vec3::X * 2.0));
        assert_eq!([0.0, 0.55, 1.55, 2.55, 4.05].map(|time| live_at(&mut stage, time)), counts);
        assert!(!particles(&mut stage).is_playing(id));
    }
}

#[test]
fn stopping_lets_particles_live_out_their_lives() {
    let mut stage = counting();
    let node = stage.scene().add_node("", None, Transform::IDENTITY).unwrap();
    let stopped = play(&mut stage, [Emitter::default().rate(10.0)], Play::default());
    let orphaned = play(&mut stage, [Emitter::default().rate(10.0)], Play::on(node));
    assert_eq!(live_at(&mut stage, 5.05), 20);
    particles(&mut stage).stop(stopped);
    stage.scene().remove_node(node).unwrap();
    assert_eq!([5.55, 6.05].map(|time| live_at(&mut stage, time)), [10, 0]);
    assert!(!particles(&mut stage).is_playing(stopped) && !particles(&mut stage).is_playing(orphaned));
}

#[test]
fn a_frame_reached_by_playing_equals_one_drawn_fresh() {
    let start = |seed| {
        let mut stage = Stage::front();
        play(&mut stage, fountain(), Play::at([-1.0, -1.0, 0.0]).velocity(Vec3::X * 0.005).seed(seed));
        // Out of view, and enough to make the store compact itself.
        play(&mut stage, [Emitter::default().rate(20_000.0).life(0.1)], Play::at(Vec3::Y * 99.0));
        stage
    };
    let (mut played, mut dice, mut time) = (start(1), fastrand::Rng::with_seed(1), 0.0);
    for step in 0..60 {
        time += if step == 20 { 300.0 } else { dice.f64() * 0.1 };
        live_at(&mut played, time);
    }
    let fresh = draw_at(&mut start(1), time);
    assert!(differing(&played.draw(), &fresh, 2) < 0.002);
    assert!(differing(&draw_at(&mut start(2), time), &fresh, 2) > 0.1, "another seed");
    assert!(differing(&draw_at(&mut played, 1.0), &draw_at(&mut start(1), 1.0), 2) < 0.002, "back in time");
    played.renderer.replace_gpu(Gpu::open(Backend::Auto, Tier::Low).unwrap());
    assert!(differing(&draw_at(&mut played, time), &fresh, 2) < 0.002, "another device");
}

#[test]
fn a_prewarmed_effect_starts_whole_and_a_steady_frame_makes_nothing() {
    let mut stage = counting();
    let (particles, scene) = stage.renderer.feature_and_scene::<Particles>().unwrap();
    let effect = particles.add_effect(Effect::new([Emitter::default().rate(100.0)]).prewarm(3.005)).unwrap();
    particles.play(scene, effect, Play::default()).unwrap();
    assert_eq!([0.0, 0.1].map(|time| live_at(&mut stage, time)), [100, 100]);
    stage.scene().advance(0.1);
    let stats = frame(&mut stage);
    assert_eq!((stats.gpu_objects_created, stats.graph_compiles, stats.pipeline_compiles), (0, 0, 0));
}

#[test]
fn more_than_the_budget_is_a_warning() {
    let mut stage = counting();
    stage.set("particle_budget", "1000");
    play(&mut stage, [square().burst(0.0, 1_000_000), square().rate(1e9)], Play::default());
    assert_eq!([0.0, 1e9].map(|time| live_at(&mut stage, time)), [1000, 1000]);
    assert!(stage.renderer.take_diagnostics().has("particle-budget"));
}

#[test]
fn bad_values_and_stale_handles_are_refused() {
    let mut stage = counting();
    let id = play(&mut stage, [square()], Play::default());
    let (particles, scene) = stage.renderer.feature_and_scene::<Particles>().unwrap();
    assert!(particles.add_effect(Effect::new([square().size(f32::NAN)])).is_err());
    let effect = particles.add_effect(Effect::new([square()])).unwrap();
    assert_eq!(particles.play(scene, effect, Play::at(Vec3::NAN)).unwrap_err().id(), "not-finite");
    assert_eq!(particles.edit(id, |play| play.scale = f32::INFINITY).unwrap_err().id(), "not-finite");
    particles.play(scene, effect, Play::default()).unwrap();
    particles.remove_effect(effect).unwrap();
    assert_eq!(particles.play(scene, effect, Play::default()).unwrap_err().id(), "stale-handle");
    assert_eq!(live_at(&mut stage, 1.0), 1);
}

#[test]
fn an_effect_file_reloads_and_a_broken_one_keeps_its_last_form() {
    let effect = |color: &str| {
        format!(
            r#"<Effect><Emitter life="9"><Burst count="1" /><Look sprite="square" color="{color}" /></Emitter></Effect>"#
        )
    };
    let mut stage = Stage::front();
    let file = [stage.write("fire.effect.xml", effect("#804020"))];
    let id = Particles::load(&mut stage.renderer, "fire.effect.xml").unwrap();
    assert_eq!(Particles::load(&mut stage.renderer, "fire.effect.xml").unwrap(), id);
    let (particles, scene) = stage.renderer.feature_and_scene::<Particles>().unwrap();
    particles.play(scene, id, Play::default()).unwrap();
    assert_near(at(&draw_at(&mut stage, 1.0), 0.5, 0.5), [0x80, 0x40, 0x20], 1);
    assert!(stage.renderer.files().contains(&file[0]));

    stage.write("fire.effect.xml", effect("0 1 0"));
    stage.renderer.reload(&file).unwrap();
    assert_eq!(at(&stage.draw(), 0.5, 0.5), GREEN);
    stage.write("fire.effect.xml", effect("green"));
    assert!(stage.renderer.reload(&file).unwrap_err().to_string().contains("fire.effect.xml:1:"));
    assert_eq!(at(&stage.draw(), 0.5, 0.5), GREEN);
}

fn add_horde3d_emitter(stage: &mut Stage, attributes: &str) {
    let channels =
        [("moveVel", 2.0, 0.0), ("size", 0.5, 0.0), ("colR", 1.0, 0.0), ("colG", 1.0, 1.0), ("colA", 0.5, 1.0)];
    let channels = channels.map(|(name, start, end)| {
        format!(r#"<ChannelOverLife channel="{name}" startMin="{start}" startMax="{start}" endRate="{end}" />"#)
    });
    stage.write(
        "a.particle.xml",
        format!(r#"<ParticleEffect lifeMin="1" lifeMax="1">{}</ParticleEffect>"#, channels.concat()),
    );
    stage.write(
        "a.material.xml",
        r#"<Material class="Translucent.A"><Shader source="shaders/particle.shader" /></Material>"#,
    );
    let emitter =
        format!(r#"<Emitter material="a.material.xml" particleEffect="a.particle.xml" rx="90" {attributes} />"#);
    let model = stage.renderer.load_model(stage.write("a.scene.xml", emitter)).unwrap();
    stage.scene().instantiate(model, None).unwrap();
}

#[test]
fn a_horde3d_emitter_is_drawn_by_the_command_that_selects_its_material() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        add_horde3d_emitter(&mut stage, r#"maxCount="1" respawnCount="1" emissionRate="2" delay="1" forceX="2""#);
        // Born at 1.5. Halfway through its life it has gone 2 t - t^2 up, and 2 t right.
        let picture = draw_at(&mut stage, 2.0);
        assert_near(at(&picture, 0.75, 0.5 - 0.75 / 4.0), [srgb(0.25), srgb(0.5), 0], 1);
        let lit = picture.rgba.chunks(4).filter(|pixel| pixel[..3] != BLACK).count();
        assert!((58..=70).contains(&lit), "a side of 8 pixels, at any angle: {lit}");
        let forward = stage.pipeline("forward");
        stage.renderer.set_stage(forward, "Transparent", false).unwrap();
        assert_eq!(at(&stage.draw(), 0.75, 0.5 - 0.75 / 4.0), BLACK);
    }
}

#[test]
fn a_horde3d_emitter_keeps_to_its_slots_and_lives() {
    for (attributes, counts) in [
        (r#"maxCount="4" respawnCount="2""#, [2, 4, 4, 0, 0]),
        (r#"maxCount="4" respawnCount="-1""#, [2, 4, 4, 4, 4]),
        (r#"maxCount="99" respawnCount="-1""#, [2, 9, 10, 10, 10]),
    ] {
        let mut stage = counting();
        add_horde3d_emitter(&mut stage, &format!(r#"emissionRate="10" {attributes}"#));
        assert_eq!([0.25, 0.95, 1.95, 2.55, 1e6 + 0.03].map(|time| live_at(&mut stage, time)), counts, "{attributes}");
    }
}
