use stagelight::AlphaMode;

use super::*;

/// Black fog before a black wall 8 m away, with a roof over x < 0.
fn foggy(device: (Backend, Tier)) -> Stage {
    let mut stage = looking(device, [0.0, -5.0, 0.0], [0.0, -5.0, -1.0]);
    stage.card(unlit(BLACK), 20.0, [0.0, -5.0, -8.0]);
    slab(&mut stage, &unlit(BLACK), [-20.0, 0.0, -8.0], [0.0, 0.1, 2.0]);
    for (key, value) in [("fog", "0.1"), ("fog_color", "000000"), ("volumetric_fog", "on")] {
        stage.set(key, value);
    }
    stage
}

#[test]
fn sunlit_fog_scatters_by_its_phase_and_shaded_fog_does_not() {
    for device in DEVICES {
        let mut stage = foggy(device);
        stage.sun(Vec3::Y);
        // A ray 18 degrees aside is 8.42 m long, and Henyey and Greenstein's phase is 0.0535 at a right angle.
        let scattered = |metres: f32| PI * 0.0535 * (1.0 - (-0.1 * metres).exp());
        let picture = stage.draw();
        assert_near(at(&picture, 0.8, 0.5), [srgb(scattered(8.42)); 3], 2);
        assert_near(at(&picture, 0.2, 0.5), BLACK, 8);

        // A pane halfway hides half of the fog behind it.
        stage.card(Material::unlit([0.0, 0.0, 0.0, 0.5]).alpha(AlphaMode::Blend), 3.0, [0.0, -5.0, -4.0]);
        let picture = stage.draw();
        assert_near(at(&picture, 0.8, 0.5), [srgb((scattered(8.42) + scattered(4.21)) / 2.0); 3], 2);
        assert_near(at(&picture, 0.2, 0.5), BLACK, 8);
    }
}

#[test]
fn a_lamp_lights_the_fog_but_for_its_shadow() {
    let mut stage = foggy(ANY);
    lamp(&mut stage, 100.0, [0.0, 1.0, -4.0]);
    let picture = stage.draw();
    let (lit, shaded) = (at(&picture, 0.7, 0.5)[0], at(&picture, 0.3, 0.5)[0]);
    let ray = Vec3::new(0.406 * 0.546, 0.0, -1.0).normalize();
    let in_a_step = |step: u32| {
        let metres = (step as f32 + 0.5) * 0.082;
        let (to_lamp, distance) = (Vec3::new(0.0, 6.0, -4.0) - ray * metres).normalize_and_length();
        let phase = 0.84 / (4.0 * PI * (1.16 - 0.8 * to_lamp.dot(ray)).powf(1.5));
        100.0 / (distance * distance) * phase * 0.1 * (-0.1 * metres).exp() * 0.082
    };
    assert!(lit.abs_diff(srgb((0..100).map(in_a_step).sum())) < 6 && shaded < 8, "{lit} {shaded}");
    stage.set("volumetric_fog", "off");
    assert_eq!(at(&stage.draw(), 0.7, 0.5), BLACK);
}
