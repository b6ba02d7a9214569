use super::*;

/// A plate over x < 0 that the camera does not see. It looks down on the shadow's edge, at 128 pixels to a metre.
fn under_a_plate(device: (Backend, Tier), height: f32) -> Stage {
    let eye = Transform::from_xyz(0.0, 0.05, 0.0).looking_at(Vec3::NEG_Y, Vec3::NEG_Z);
    let mut stage = Stage::new(device, 1.0, eye);
    let lens = stagelight::Projection::orthographic(1.0, 1.0, 0.01, 9.0);
    let camera = stage.camera;
    stage.scene().set_camera(camera, stagelight::Camera::new(lens)).unwrap();
    slab(&mut stage, &matte(1.0), [-2.0, -0.1, -2.0], [2.0, 0.0, 2.0]);
    slab(&mut stage, &matte(1.0), [-2.0, height, -2.0], [0.0, height + 0.01, 2.0]);
    stage.size = [128, 128];
    stage.set("soft_shadows", "on");
    stage.set("antialias", "taa");
    stage
}

/// The metres over which the light goes from a tenth to nine tenths, which for a disc is 69% of the penumbra.
fn edge_width(stage: &mut Stage) -> f32 {
    let picture = stage.draw();
    let light = |x: u32| (f32::from(picture.pixel(x, 64)[0]) / f32::from(picture.pixel(100, 64)[0])).powf(2.2);
    assert!(light(20) < 0.01);
    (20..100).filter(|x| (0.1..0.9).contains(&light(*x))).count() as f32 / 128.0 / 0.69
}

#[test]
fn the_suns_penumbra_grows_with_the_casters_height() {
    for device in DEVICES {
        let [low, high] = [0.1, 1.0].map(|height| {
            let mut stage = under_a_plate(device, height);
            stage.sun(Vec3::Y);
            stage.set("sun_size", "3");
            edge_width(&mut stage)
        });
        // 3 degrees at 1 m are 52 mm.
        assert!(low < 0.025 && (0.035..0.07).contains(&high), "{low} {high}");
    }
}

#[test]
fn a_lamps_penumbra_grows_with_the_casters_height() {
    let [low, high] = [0.1, 1.0].map(|height| {
        let mut stage = under_a_plate(ANY, height);
        stage
            .scene()
            .spawn_light(Light::spot(4.0, 0.5, 0.6), Transform::from_xyz(0.0, 2.0, 0.0).looking_at(Vec3::ZERO, Vec3::Z))
            .unwrap();
        stage.set("lamp_size", "0.08");
        edge_width(&mut stage)
    });
    // Halfway to the lamp, it is as wide as the lamp.
    assert!(low < 0.04 && (0.05..0.11).contains(&high), "{low} {high}");
}

#[test]
fn a_lit_slope_has_no_acne() {
    let mut stage = Stage::above();
    stage.sun(Vec3::new(1.0, 0.4, 0.3));
    lamp(&mut stage, 9.0, [-2.0, 0.7, 1.0]);
    let crisp = stage.draw();
    stage.set("soft_shadows", "on");
    assert_eq!(differing(&stage.draw(), &crisp, 1), 0.0);
}
