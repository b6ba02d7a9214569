use stagelight::features::depth_of_field::{DepthOfField, Focus};

use super::*;

/// Metres from [`Stage::front`]'s camera to z = 0.
const DISTANCE: f32 = 11.343;
/// Pixels.
const RADIUS: u32 = 6;

fn focused(device: (Backend, Tier)) -> Stage {
    let mut stage = wall(device);
    stage.size = [128, 128];
    let focus = Focus::at(DISTANCE).near(7.0, 10.0).far(13.0, 16.0).radius(RADIUS as f32 / 128.0);
    stage.renderer.feature_mut::<DepthOfField>().unwrap().set_focus(stage.camera, focus);
    stage
}

fn row(picture: &Image, y: u32, channel: usize) -> Vec<u8> {
    (0..picture.width).map(|x| picture.pixel(x, y)[channel]).collect()
}

#[test]
fn the_far_field_blurs_and_a_sharp_object_has_no_halo() {
    for (device, antialias) in DEVICES.into_iter().zip(["msaa", "off", "off"]) {
        let mut stage = focused(device);
        stage.set("antialias", antialias);
        stage.card(unlit(GREEN), 10.0, [-10.0, 0.0, -10.0]);
        stage.card(unlit(BLUE), 10.0, [10.0, 0.0, -10.0]);
        // Pixels 32 to 95.
        stage.card(unlit(RED), 1.0, [0.0; 3]);
        let picture = stage.draw();
        let expected: Vec<u8> = (0..128).map(|x| if (32..96).contains(&x) { 255 } else { 0 }).collect();
        assert_eq!(row(&picture, 64, 0), expected);
        assert_eq!([31, 32].map(|x| picture.pixel(x, 64)[1]), [255, 0]);

        let blue = row(&picture, 10, 2);
        assert!(
            blue.is_sorted() && blue[64 - RADIUS as usize - 4] == 0 && blue[64 + RADIUS as usize + 3] == 255,
            "{blue:?}"
        );
        assert!((light([blue[63]; 3]) + light([blue[64]; 3]) - 1.0).abs() < 0.06 && blue[60] > 60, "{blue:?}");
    }
}

#[test]
fn the_near_field_spreads_over_what_is_sharp() {
    let mut stage = focused(ANY);
    stage.card(unlit(GREEN), 3.0, [0.0; 3]);
    stage.card(unlit(RED), 2.0, [-2.0, 0.0, 6.0]);
    let red = row(&stage.draw(), 64, 0);
    assert!(red[50] == 255 && red[66] > 100 && red[66] < 250 && red[76] == 0, "{red:?}");

    stage.set("focus", "off");
    assert_eq!(row(&stage.draw(), 64, 0)[63..65], [255, 0]);
    // Focused on the red card, which the green one behind must not soften.
    stage.set("focus", "5.3");
    assert_eq!(row(&stage.draw(), 64, 0)[63..65], [255, 0]);
}

#[test]
fn blurring_only_some_tiles_gives_the_picture_of_blurring_all() {
    let mut random = fastrand::Rng::with_seed(7);
    for (device, size) in DEVICES.into_iter().zip([[256, 256], [301, 173], [47, 210]]) {
        let mut stage = focused(device);
        stage.size = size;
        // Sharp strips, with a far wall seen through the gaps between them, and near specks.
        stage.card(unlit(BLUE), 10.0, [0.0, 0.0, -10.0]);
        stage.card(unlit(GREEN), 4.0, [-4.02, 0.0, 0.0]);
        stage.card(unlit(GREEN), 4.0, [4.0, -3.1, 0.0]);
        for _ in 0..5 {
            let [x, y] = [(); 2].map(|()| random.f32() * 1.8 - 0.9);
            stage.card(unlit(RED), 0.04, [x, y, 6.0]);
        }
        let tiled = stage.draw();
        stage.set("optimize", "off");
        assert_eq!(differing(&tiled, &stage.draw(), 0), 0.0, "{size:?}");
        stage.set("focus", "off");
        assert!(differing(&tiled, &stage.draw(), 0) > 0.005, "{size:?}");
    }
}
