use super::*;

/// A black wall stands on the floor along x = 0, under a white sky.
fn by_a_wall(device: (Backend, Tier)) -> Stage {
    let mut stage = looking(device, [3.0, 3.0, 0.0], [0.3, 0.0, 0.0]);
    slab(&mut stage, &matte(0.1), [-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]);
    slab(&mut stage, &matte(0.0), [-1.0, 0.0, -20.0], [0.0, 20.0, 20.0]);
    stage.size = [192, 192];
    stage.set("ambient", "4");
    stage.set("exposure", "1");
    stage.set("occlusion_radius", "3");
    stage
}

/// The share of the floor's light that it keeps, at a fraction of the height.
fn kept(stage: &mut Stage, y: f32) -> f32 {
    let [off, on] = ["off", "on"].map(|value| {
        stage.set("ambient_occlusion", value);
        ((f32::from(at(&stage.draw(), 0.5, y)[0]) / 255.0 + 0.055) / 1.055).powf(2.4)
    });
    on / off
}

#[test]
fn the_foot_of_a_wall_loses_half_the_sky_and_open_ground_none() {
    for device in DEVICES {
        let mut stage = by_a_wall(device);
        let foot = kept(&mut stage, 0.47);
        stage.set("occlusion_radius", "1");
        let open = kept(&mut stage, 0.95);
        assert!((0.48..0.64).contains(&foot) && open == 1.0, "{foot} {open}");
    }
}

#[test]
fn direct_light_is_not_occluded() {
    let mut stage = by_a_wall(ANY);
    stage.set("ambient", "0");
    stage.sun(Vec3::new(1.0, 1.0, 0.0));
    assert_eq!(kept(&mut stage, 0.475), 1.0);
}

#[test]
fn with_probes_the_wall_is_not_counted_twice() {
    let mut stage = looking(ANY, [3.0, 3.0, 0.0], [0.3, 0.0, 0.0]);
    slab(&mut stage, &matte(0.1), [-1.0, -0.2, -4.0], [4.0, 0.0, 4.0]);
    slab(&mut stage, &matte(0.0), [-1.0, 0.0, -4.0], [0.0, 6.0, 4.0]);
    stage.size = [192, 192];
    stage.set("ambient", "4");
    stage.set("exposure", "1");
    stage.set("occlusion_radius", "3");
    let alone = kept(&mut stage, 0.53);
    stage.set("probes", "live");
    let with_probes = kept(&mut stage, 0.53);
    assert!(alone < 0.8 && with_probes > 0.96, "{alone} {with_probes}");
}

#[test]
fn a_ball_and_a_wall_far_behind_it_have_no_halo() {
    let mut stage = looking(ANY, [0.0, 0.0, 3.0], [0.0; 3]);
    stage.place(shapes::sphere(0.6, 32), matte(0.5), Transform::IDENTITY);
    stage.card(matte(0.5), 9.0, [0.0, 0.0, -2.5]);
    stage.set("ambient", "1");
    let plain = stage.draw();
    stage.set("ambient_occlusion", "on");
    assert_eq!(differing(&stage.draw(), &plain, 3), 0.0);
}
