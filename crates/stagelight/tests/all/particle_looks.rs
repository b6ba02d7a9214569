//! Where particles are, and how they look. The front stage shows 16 pixels a metre.

use stagelight::features::particles::*;
use stagelight::glam::{Quat, Vec3, Vec4};
use stagelight::{Image, TextureData, Transform};

use crate::stage::*;

pub const WHITE: [u8; 3] = [255; 3];

/// One white square of half a metre, that lives four seconds.
pub fn square() -> Emitter {
    Emitter::default().burst(0.0, 1).life(4.0).sprite(Sprite::Square).size(0.5)
}

pub fn particles(stage: &mut Stage) -> &mut Particles {
    stage.renderer.feature_mut().unwrap()
}

pub fn play(stage: &mut Stage, emitters: impl IntoIterator<Item = Emitter>, how: Play) -> PlayId {
    let (particles, scene) = stage.renderer.feature_and_scene::<Particles>().unwrap();
    let effect = particles.add_effect(Effect::new(emitters)).unwrap();
    particles.play(scene, effect, how).unwrap()
}

pub fn draw_at(stage: &mut Stage, time: f64) -> Image {
    stage.scene().set_time(time);
    stage.draw()
}

/// The left, bottom, right and top of what is not black, in metres.
#[track_caller]
pub fn assert_spans(picture: &Image, expected: [f32; 4]) {
    let lit = (0..64 * 64).map(|index| (index % 64, index / 64)).filter(|(x, y)| picture.pixel(*x, *y)[..3] != BLACK);
    let found = lit.fold([9.0_f32, 9.0, -9.0, -9.0], |[left, bottom, right, top], (x, y)| {
        let (x, y) = (x as f32 / 16.0 - 2.0, 2.0 - y as f32 / 16.0);
        [left.min(x), bottom.min(y - 0.0625), right.max(x + 0.0625), top.max(y)]
    });
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.07), "found {found:?}, expected {expected:?}");
}

pub fn around(x: f32, y: f32) -> [f32; 4] {
    [x - 0.25, y - 0.25, x + 0.25, y + 0.25]
}

#[test]
fn forces_move_a_particle_as_their_formulas_say() {
    let (mut stage, ln_2) = (Stage::front(), std::f32::consts::LN_2);
    let thrown = square().direction(Vec3::X).speed(1.0);
    for (emitter, x, y) in [
        (thrown.clone().acceleration([0.0, -2.0, 0.0]), 1.0, -1.0),
        // v (1 - 1/2) / ln 2, and a (1 - that) / ln 2.
        (thrown.clone().drag(ln_2).acceleration([0.0, 2.0, 0.0]), 0.7213, 0.8040),
        (square().offset(Vec3::Z).swirl(90.0), 1.0, 0.0),
        (square().offset([-2.0, 2.0, 0.0]).pull(ln_2), -1.0, 1.0),
        (thrown.delay(0.5), 0.5, 0.0),
    ] {
        stage.scene().set_time(0.0);
        particles(&mut stage).clear();
        play(&mut stage, [emitter], Play::default());
        assert_spans(&draw_at(&mut stage, 1.0), around(x, y));
    }
}

#[test]
fn a_play_places_turns_scales_and_tints_its_effect() {
    let mut stage = Stage::front();
    let how = Play::at([1.0, 1.0, 0.0]).rotation(Quat::from_rotation_z(90f32.to_radians())).scale(2.0);
    play(&mut stage, [square().speed(1.0)], how.tint([0.5, 0.0, 1.0, 0.5]));
    let picture = draw_at(&mut stage, 1.0);
    assert_spans(&picture, [-1.5, 0.5, -0.5, 1.5]);
    assert_near(at(&picture, 0.25, 0.25), [srgb(0.25), 0, srgb(0.5)], 1);
}

#[test]
fn particles_follow_their_node_only_if_asked_to() {
    for (follow, x) in [(false, 0.0), (true, 1.0)] {
        let mut stage = Stage::front();
        let node = stage.scene().add_node("", None, Transform::IDENTITY).unwrap();
        play(&mut stage, [square().follow(follow)], Play::on(node));
        stage.draw();
        stage.scene().set_translation(node, Vec3::X).unwrap();
        assert_spans(&draw_at(&mut stage, 1.0), around(x, 0.0));
        stage.scene().set_visible(node, false).unwrap();
        assert!(stage.draw().rgba.chunks(4).all(|pixel| pixel[..3] == BLACK));
    }
}

#[test]
fn curves_scale_size_colour_and_alpha_over_life() {
    let mut stage = Stage::front();
    let grown = square().size_over_life([(0.0, 1.0), (0.5, 7.0)]).alpha_over_life([(0.0, 1.0), (1.0, 0.0)]);
    play(&mut stage, [grown.color_over_life([(0.0, Vec3::X), (0.5, Vec3::Y)])], Play::default());
    let picture = draw_at(&mut stage, 1.0);
    assert_spans(&picture, [-1.0, -1.0, 1.0, 1.0]);
    assert_near(at(&picture, 0.5, 0.5), [srgb(0.375), srgb(0.375), 0], 1);
}

#[test]
fn each_facing_has_its_geometry() {
    let mut stage = Stage::front();
    let thrown = square().direction(Vec3::X).speed(1.0);
    let wake = Emitter::default().per_metre(4.0).life(9.0).sprite(Sprite::Square).size(0.5).facing(Facing::Ribbon);
    for (emitter, how, expected) in [
        (square().aspect(4.0).spin(90.0), Play::default(), [-1.0, -0.25, 1.0, 0.25]),
        (square().aspect(4.0).facing(Facing::Upright), Play::default(), [-0.25, -1.0, 0.25, 1.0]),
        (thrown.clone().facing(Facing::Stretched(1.0)), Play::default(), [0.25, -0.25, 1.75, 0.25]),
        (thrown.facing(Facing::Trail { seconds: 0.75, segments: 4 }), Play::default(), [0.25, -0.25, 1.0, 0.25]),
        (wake, Play::at([0.0, -1.0, 0.0]).velocity([0.0, 2.0, 0.0]), [-0.25, -1.0, 0.25, 1.0]),
    ] {
        stage.scene().set_time(0.0);
        particles(&mut stage).clear();
        play(&mut stage, [emitter], how);
        assert_spans(&draw_at(&mut stage, 1.0), expected);
    }
    let mut stage = Stage::above();
    play(&mut stage, [square().size(2.0).aspect(2.0).facing(Facing::Ground)], Play::at([0.0, 0.01, 0.0]));
    // This stage shows half as many pixels a metre.
    assert_spans(&stage.draw(), [-0.5, -1.0, 0.5, 1.0]);
}

#[test]
fn a_flipbook_shows_its_frames_in_rows() {
    let colors = [RED, GREEN, BLUE, WHITE];
    let texels = (0..256).flat_map(|index| {
        let [red, green, blue] = colors[index / 128 * 2 + index % 16 / 8];
        [red, green, blue, 255]
    });
    let sheet = square().size(1.0).sprite(TextureData::rgba8(16, 16, texels.collect()));
    let mut stage = Stage::front();
    play(&mut stage, [sheet.clone().flipbook(Flipbook::new(2, 2))], Play::at(-Vec3::X));
    play(&mut stage, [sheet.flipbook(Flipbook::new(2, 2).frames(3).fps(2.0))], Play::at(Vec3::X));
    for (time, once, looped) in [(0.1, 0, 0), (1.1, 1, 2), (2.1, 2, 1), (3.6, 3, 1)] {
        let picture = draw_at(&mut stage, time);
        assert_eq!([at(&picture, 0.25, 0.5), at(&picture, 0.75, 0.5)], [colors[once], colors[looped]], "{time}");
    }
}

#[test]
fn blended_particles_are_sorted_across_effects_and_light_adds_over_them_in_one_draw() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let empty = crate::particle_life::frame(&mut stage).draw_calls;
        let smoke = |color: [f32; 4], z: f32| square().blend(Blend::Alpha).color(color).offset(Vec3::Z * z);
        play(&mut stage, [square().color([0.0, 0.25, 0.0, 1.0]).burst(0.0, 1)], Play::default());
        play(&mut stage, [smoke([1.0, 0.0, 0.0, 0.5], 1.0), smoke([1.0, 0.0, 0.0, 0.5], -1.0)], Play::default());
        play(&mut stage, [smoke([0.0, 0.0, 1.0, 0.5], 0.0)], Play::default());
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.625), srgb(0.5), srgb(0.25)], 1);
        assert_eq!(crate::particle_life::frame(&mut stage).draw_calls, empty + 1);
    }
}

#[test]
fn a_soft_particle_fades_before_a_wall_and_a_hard_one_is_cut_by_it() {
    for (device, antialias) in DEVICES.map(|device| (device, "off")).into_iter().chain([(DEVICES[0], "msaa")]) {
        let mut stage = Stage::front_on(device);
        stage.set("antialias", antialias);
        stage.card(unlit(BLACK), 3.0, [0.0; 3]);
        let placed = [[0.0, 0.0, 0.25], [1.0, 0.0, -0.25]].map(|offset| square().softness(1.0).offset(offset));
        play(&mut stage, placed, Play::default());
        play(&mut stage, [[-1.0, 0.0, 0.01], [0.0, 1.0, -0.01]].map(|offset| square().offset(offset)), Play::default());
        let picture = stage.draw();
        assert_near(at(&picture, 0.5, 0.5), [srgb(0.25); 3], 1);
        assert_eq!([(0.75, 0.5), (0.25, 0.5), (0.5, 0.25)].map(|(x, y)| at(&picture, x, y)), [BLACK, WHITE, BLACK]);
    }
}

#[test]
fn distortion_moves_the_scene_and_its_passes_go_when_it_dies() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.card(unlit(RED), 0.25, [1.0, 0.0, 0.0]);
        let (before, plain) = (crate::particle_life::frame(&mut stage), stage.draw());
        play(&mut stage, [square().size(4.0).life(1.0).blend(Blend::Shock(0.5))], Play::at([0.0, 0.0, 0.01]));
        play(&mut stage, [square().size(4.0).life(1.0).blend(Blend::Heat(0.3)).delay(1.0)], Play::at(Vec3::Z * 0.01));
        let pushed = stage.draw();
        assert_eq!([at(&pushed, 0.75, 0.5), at(&pushed, 0.875, 0.5)], [BLACK, RED]);
        assert!(differing(&draw_at(&mut stage, 1.5), &plain, 8) > 0.005);

        assert_eq!(differing(&draw_at(&mut stage, 2.5), &plain, 0), 0.0);
        let after = crate::particle_life::frame(&mut stage);
        assert_eq!((after.gpu_passes, after.draw_calls), (before.gpu_passes, before.draw_calls));
        assert_eq!(after.passes_culled, before.passes_culled + 3, "the copy, the distortion and the particles");
    }
}

/// A little of everything.
pub fn fountain() -> [Emitter; 4] {
    let spray = Emitter::default().rate(400.0).life(0.3..=1.0).spread(60.0).speed(1.0..=3.0).size(0.1..=0.3);
    let spray = spray.color(Vec4::new(1.0, 0.4, 0.1, 0.6)).color2(Vec4::new(0.1, 0.4, 1.0, 0.6));
    [
        spray.clone().turbulence(0.2).swirl(200.0).acceleration(-Vec3::Y).drag(1.0).sprite(Sprite::Star),
        spray.clone().rate(60.0).blend(Blend::Alpha).shape(Shape::Sphere(1.0)).sprite(Sprite::Smoke).size(0.8),
        spray.clone().rate(0.0).repeating_burst(0.1, 30, 0.37).facing(Facing::Trail { seconds: 0.2, segments: 3 }),
        spray.rate(0.0).per_metre(200.0).facing(Facing::Stretched(0.1)).inherit(1.0),
    ]
}

#[test]
fn every_device_draws_the_same_particles() {
    let [usual, gl, low] = DEVICES.map(|device| {
        let mut stage = Stage::front_on(device);
        play(&mut stage, fountain(), Play::at([-1.0, -1.0, 0.0]).velocity(Vec3::X * 0.5));
        draw_at(&mut stage, 2.0)
    });
    assert!(usual.rgba.chunks(4).filter(|pixel| pixel[..3] != BLACK).count() > 1000);
    assert!(differing(&usual, &gl, 4) < 0.005 && differing(&usual, &low, 4) < 0.005);
}

#[test]
fn culling_an_emitter_changes_no_pixel() {
    let (mut stage, mut dice) = (Stage::front(), fastrand::Rng::with_seed(3));
    for _ in 0..24 {
        let place = Quat::from_rotation_z(dice.f32() * 6.3) * Vec3::X * (2.5 + dice.f32() * 6.0);
        play(&mut stage, fountain(), Play::at(place).rotation(Quat::from_rotation_arc(Vec3::Y, -place.normalize())));
    }
    let (culled, few) = (draw_at(&mut stage, 1.5), crate::particle_life::frame(&mut stage).triangles);
    stage.set("optimize", "off");
    assert_eq!(differing(&culled, &stage.draw(), 1), 0.0);
    assert!(few < crate::particle_life::frame(&mut stage).triangles);
}

/// The stage from above, drawn by `moba`, with only what lies at a negative x in sight.
pub fn half_in_fog(device: (stagelight::Backend, stagelight::Tier)) -> Stage {
    use stagelight::features::{fog_of_war::FogOfWar, ground::Area};
    let mut stage = Stage::above_on(device);
    stage.pipeline("moba");
    let fog: &mut FogOfWar = stage.renderer.feature_mut().unwrap();
    fog.cover(Area::centered([8.0, 8.0])).unwrap();
    fog.set_grid(&(0..128 * 128).map(|cell| u8::from(cell % 128 < 64) * 255).collect::<Vec<_>>()).unwrap();
    stage
}

#[test]
fn the_fog_of_war_hides_particles_unless_they_opt_out() {
    for device in [DEVICES[0], DEVICES[2]] {
        let mut stage = half_in_fog(device);
        let at_ground = |x: f32, z: f32| square().size(1.0).offset([x, 0.1, z]);
        play(&mut stage, [at_ground(-2.0, 0.0), at_ground(2.0, 0.0), at_ground(2.0, 2.0).fog(false)], Play::default());
        let picture = stage.draw();
        assert_eq!([(0.25, 0.5), (0.75, 0.5), (0.75, 0.75)].map(|(x, y)| at(&picture, x, y)), [WHITE, BLACK, WHITE]);
    }
}
