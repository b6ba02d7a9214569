use stagelight::features::ambience::{Ambience, Mood};
use stagelight::features::daylight::Daylight;
use stagelight::glam::{Vec3, vec3};
use stagelight::{Light, Transform, shapes};

use super::*;

fn at_hour(stage: &mut Stage, hour: &str) -> Image {
    stage.set("time_of_day", hour);
    stage.draw()
}

fn looking(toward: Vec3) -> Stage {
    let mut stage = Stage::new(DEVICES[0], 0.6, Transform::IDENTITY.looking_along(toward, Vec3::Z));
    stage.set("background", "sky");
    stage.set("latitude", "0");
    stage
}

#[test]
fn the_sun_rises_in_x_and_follows_the_clock() {
    let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
    assert_eq!(stage.feature::<Daylight>().to_sun(), None);
    stage.set("latitude", "30");
    for (hour, expected) in [("6", Vec3::X), ("12", vec3(0.0, 0.75_f32.sqrt(), 0.5)), ("18", Vec3::NEG_X)] {
        at_hour(&mut stage, hour);
        assert!(stage.feature::<Daylight>().to_sun().unwrap().abs_diff_eq(expected, 1e-5), "{hour}");
    }
    stage.set("day_length", "48");
    stage.scene().set_time(14.0);
    stage.draw();
    assert_eq!(stage.feature::<Daylight>().hour(), Some(1.0));
}

#[test]
fn one_hour_drives_the_light_the_shadows_and_the_shade() {
    everywhere(Stage::above_on, |stage| {
        stage.set("latitude", "0");
        stage.block(vec3(-3.5, 0.0, -4.0), vec3(-3.0, 3.0, 4.0));
        // At 15 the sun is 45 degrees up in -X, so the wall's shadow ends at x = 0. It is of about 4 lux.
        let picture = at_hour(stage, "15");
        let ([lit, ..], shade @ [red, _, blue]) = (on_floor(&picture, 1.5, 0.0), on_floor(&picture, -1.5, 0.0));
        assert!((srgb(0.42)..srgb(0.62)).contains(&lit) && red < srgb(0.15) && blue > red, "{lit} {shade:?}");
        let [red, _, blue] = on_floor(&at_hour(stage, "0"), 1.5, 0.0);
        assert!((30..srgb(0.12)).contains(&blue) && blue > red, "moonlight: {red} {blue}");
    });
}

#[test]
fn probes_keep_the_light_of_the_days_sky() {
    let mut stage = Stage::above();
    // After sunset the sky is all that lights an open floor, which sees nothing to bounce from.
    let open = on_floor(&at_hour(&mut stage, "18.1"), 1.0, 0.0);
    stage.set("probes", "live");
    stage.renderer.settle(drop).unwrap();
    assert!(open[2] > 30, "{open:?}");
    assert_near(on_floor(&stage.draw(), 1.0, 0.0), open, 6);
}

#[test]
fn the_sky_is_blue_by_day_red_toward_a_sunset_and_has_a_moon_and_stars() {
    let mut stage = looking(Vec3::Y);
    let noon = at_hour(&mut stage, "12");
    let [red, green, blue] = at(&at_hour(&mut stage, "9"), 0.5, 0.5);
    assert!(at(&noon, 0.5, 0.5) == [255; 3] && red < green && green < blue, "{red} {green} {blue}");
    stage.size = [256; 2];
    let night = at_hour(&mut stage, "0");
    let stars = night.rgba.chunks(4).take(256 * 100).filter(|pixel| pixel[0] > at(&night, 0.05, 0.5)[0] + 40).count();
    assert!(at(&night, 0.5, 0.5)[0] > 180 && at(&night, 0.05, 0.5)[2] < 90 && (10..2000).contains(&stars), "{stars}");
    drop(stage);
    let [red, _, blue] = at(&at_hour(&mut looking(vec3(-1.0, 0.03, 0.0)), "18.1"), 0.5, 0.5);
    assert!(red > blue + 40, "{red} {blue}");
}

#[test]
fn a_kilometre_of_air_takes_fifteen_in_a_hundred() {
    let mut stage = Stage::new(DEVICES[0], 0.3, Transform::IDENTITY);
    let camera = stage.camera;
    stage
        .scene()
        .edit_camera(camera, |it| it.projection = stagelight::Projection::perspective(0.3, 1.0, 2000.0))
        .unwrap();
    stage.card(unlit(RED), 60.0, [-60.0, 0.0, -1000.0]);
    stage.card(unlit(BLACK), 60.0, [60.0, 0.0, -1000.0]);
    stage.set("exposure", "0.5");
    let picture = at_hour(&mut stage, "12");
    let light = |x| stagelight::assets::srgb_to_linear(f32::from(at(&picture, x, 0.5)[0]) / 255.0) * 2.0;
    assert!(
        (light(0.4) - light(0.6) - (-0.16_f32).exp()).abs() < 0.02 && light(0.6) > 0.02,
        "{} {}",
        light(0.4),
        light(0.6)
    );
    stage.set("haze", "0");
    assert_eq!(at(&stage.draw(), 0.6, 0.5), BLACK);
}

#[test]
fn the_day_looks_the_same_beside_lamps_in_real_units() {
    let mut stage = Stage::above();
    let alone = on_floor(&at_hour(&mut stage, "10"), 3.0, 3.0);
    stage.block(vec3(20.0, 0.0, 0.0), vec3(24.0, 1.0, 4.0));
    stage.scene().spawn_light(Light::point(54_000.0).range(8.0), Transform::from_xyz(22.0, 4.0, 2.0)).unwrap();
    assert_near(on_floor(&stage.draw(), 3.0, 3.0), alone, 2);
    stage.set("sun_illuminance", "100000");
    assert_near(on_floor(&stage.draw(), 3.0, 3.0), alone, 30);
}

#[test]
fn a_moods_sky_darkens_with_the_night() {
    let mut stage = looking(vec3(0.0, 0.5, -1.0));
    for mood in ["day", "storm"] {
        stage.set("mood", mood);
        stage.renderer.settle(drop).unwrap();
        let [noon, night] = ["12", "1"]
            .map(|hour| at_hour(&mut stage, hour).rgba.iter().step_by(4).map(|red| u32::from(*red)).sum::<u32>());
        assert!(night * 10 < noon * 7, "{mood}: {night} for {noon}");
    }
}

#[test]
fn rain_and_wet_ground_stay_out_from_under_a_roof() {
    let under_roof =
        |device| Stage::new(device, 0.7, Transform::from_xyz(0.0, 1.5, 0.0).looking_at(vec3(0.0, 0.0, -5.0), Vec3::Y));
    everywhere(under_roof, |stage| {
        stage.size = [128; 2];
        stage.set("ambient", "1");
        stage.block(vec3(-20.0, -1.0, -20.0), vec3(20.0, 0.0, 5.0));
        let mut mood = Mood::default();
        stage.feature::<Ambience>().custom = Some(mood);
        let dry = stage.draw();
        // Over all that lies to the left.
        let roof = stage.place(shapes::cube(vec3(30.0, 0.05, 60.0)), grey(), Transform::from_xyz(-15.0, 4.0, 0.0));
        (mood.rain, mood.wetness, mood.horizon) = (1.0, 1.0, Vec3::X * 9.0);
        stage.feature::<Ambience>().custom = Some(mood);
        let drops = |picture: &Image, columns: std::ops::Range<u32>| {
            let each = columns.flat_map(|x| (40..128).map(move |y| picture.pixel(x, y)));
            each.filter(|pixel| pixel[0] > pixel[1].saturating_add(40)).count()
        };
        stage.draw();
        let picture = stage.draw();
        assert!(drops(&picture, 0..60) == 0 && drops(&picture, 68..128) > 10);
        assert!(
            at(&picture, 0.2, 0.8)[1].abs_diff(at(&dry, 0.2, 0.8)[1]) < 2
                && at(&picture, 0.8, 0.8)[1] + 10 < at(&dry, 0.8, 0.8)[1]
        );
        stage.scene().set_translation(roof, vec3(15.0, 4.0, 0.0)).unwrap();
        let picture = stage.draw();
        assert!(drops(&picture, 0..60) > 10 && drops(&picture, 68..128) == 0);
    });
}
