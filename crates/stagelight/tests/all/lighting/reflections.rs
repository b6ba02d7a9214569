use stagelight::features::reflections::MIRROR;

use super::*;

fn chrome(roughness: f32) -> Material {
    matte(1.0).metallic(1.0).roughness(roughness)
}

#[test]
fn chrome_in_a_sealed_room_shows_its_walls_and_never_the_sky() {
    for (device, roughness) in DEVICES.into_iter().zip([0.0, 0.4, 0.0]) {
        let mut stage = looking(device, [0.0, 1.5, 1.8], [0.0, 1.0, -1.0]);
        let walls = room(&mut stage, &unlit(GREEN), Vec3::ZERO);
        // The first is large enough for a probe of its own, and the second takes the room's.
        stage.place(shapes::sphere(0.5, 24), chrome(roughness), Transform::from_xyz(0.0, 1.0, -1.0));
        slab(&mut stage, &chrome(roughness), [-3.0, 0.0, -2.0], [3.0, 0.01, 2.0]);
        stage.scene().set_tint(walls[5], [0.0, 0.0, 0.0, 1.0]).unwrap();
        stage.set("ambient", "1");
        assert!(at(&stage.draw(), 0.5, 0.5)[0] > 240);
        stage.set("reflection_probes", "on");
        let picture = stage.draw();
        // The middle of the ball faces the black wall behind the camera.
        let [middle, top] = [0.5, 0.39].map(|y| at(&picture, 0.5, y));
        assert!(middle[1] < 160 && top[1] > 220 && middle[0].max(top[0]) < 9, "{middle:?} {top:?}");
        assert!(at(&picture, 0.9, 0.9)[1] > 240 && at(&picture, 0.9, 0.9)[0] < 40, "{:?}", at(&picture, 0.9, 0.9));
    }
}

/// A mirror floor, and a wall at z = -2 that is red up to 1 m and blue above. From an eye 1 m up at z = 2, the floor
/// shows that line at z = 0.
fn gallery(floor: Material) -> Stage {
    let mut stage = looking(ANY, [0.0, 1.0, 2.0], [0.0, 0.0, 0.0]);
    move_camera(&mut stage, Transform::from_xyz(0.0, 1.0, 1.99).looking_at(Vec3::new(0.0, 0.3, 0.0), Vec3::Y));
    room(&mut stage, &unlit(BLUE), Vec3::NEG_Y * 0.01);
    slab(&mut stage, &unlit(RED), [-3.0, 0.0, -2.1], [3.0, 1.0, -1.99]);
    slab(&mut stage, &floor, [-3.0, -0.01, -2.0], [3.0, 0.0, 2.0]);
    stage.size = [128, 128];
    stage
}

/// The fraction of the height at which the floor turns from red to blue, and the rows that it takes to.
fn line(picture: &Image) -> (f32, usize) {
    let reds: Vec<u8> = (56..120).map(|y| picture.pixel(64, y)[0]).collect();
    let middle = reds.iter().position(|red| *red < srgb(0.5)).unwrap();
    ((56 + middle) as f32 / 128.0, reds.iter().filter(|red| (80..240).contains(*red)).count())
}

/// The floor's z = 0 lies 26.6 degrees down, and the camera looks 19.4 degrees down.
const LINE: f32 = 0.5 + 0.5 * 0.128 / 0.546;

#[test]
fn a_probe_corrects_for_parallax_and_follows_the_light() {
    let mut stage = gallery(chrome(0.0));
    stage.set("reflection_probes", "on");
    let (found, _) = line(&stage.draw());
    assert!((found - LINE).abs() < 0.04, "{found}");
    let (wall, _) = stage.scene().materials().nth(6).unwrap();
    stage.scene().set_uniform(wall, "base_color", [0.0, 1.0, 0.0, 1.0]).unwrap();
    assert_near(at(&play(&mut stage, 12), 0.5, 0.5), GREEN, 30);
}

#[test]
fn the_screen_reflects_in_the_right_place_and_more_widely_as_the_floor_is_rougher() {
    let [(sharp, narrow), (blurred, wide)] = [0.0, 0.25].map(|roughness| {
        let mut stage = gallery(chrome(roughness));
        stage.set("screen_reflections", "on");
        line(&stage.draw())
    });
    assert!((sharp - LINE).abs() < 0.015 && (blurred - LINE).abs() < 0.05, "{sharp} {blurred}");
    assert!(narrow < 5 && wide > 12, "{narrow} {wide}");
}

#[test]
fn mirrors_in_three_planes_each_show_their_own_side() {
    for device in DEVICES {
        let mut stage = looking(device, [0.0, 0.0, 5.0], [0.0; 3]);
        // Each is turned to show one card, which lies outside the view.
        for (x, way, color) in [(-1.5, Vec3::NEG_X, RED), (0.0, Vec3::Y, GREEN), (1.5, Vec3::X, BLUE)] {
            let place = Vec3::X * x;
            let normal = ((Vec3::Z * 5.0 - place).normalize() + way).normalize();
            let facing = |normal, translation| Transform {
                rotation: Quat::from_rotation_arc(Vec3::Z, normal),
                ..Transform::from_translation(translation)
            };
            stage.place(quad(0.5), chrome(0.0).flag(MIRROR), facing(normal, place));
            stage.place(quad(1.0), unlit(color), facing(-way, place + way * 6.0));
        }
        let picture = stage.draw();
        for (x, color) in [(0.225, RED), (0.5, GREEN), (0.775, BLUE)] {
            assert_near(at(&picture, x, 0.5), color, 3);
        }
    }
}
