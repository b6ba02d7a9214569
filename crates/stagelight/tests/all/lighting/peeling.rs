use stagelight::AlphaMode;

use super::*;

fn pane(color: [f32; 3]) -> Material {
    Material::unlit(Vec3::from(color).extend(0.5)).alpha(AlphaMode::Blend).double_sided()
}

fn turned(angle: f32, z: f32) -> Transform {
    Transform { rotation: Quat::from_rotation_y(angle), ..Transform::from_xyz(0.0, 0.0, z) }
}

#[test]
fn panes_that_cross_are_each_in_front_on_their_own_side() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.set("transparency", "peeled");
        stage.place(quad(1.5), pane([1.0, 0.0, 0.0]), turned(0.7, 0.0));
        stage.place(quad(1.5), pane([0.0, 1.0, 0.0]), turned(-0.7, 0.0));
        stage.card(unlit(BLUE), 0.3, [0.0, 1.0, 2.0]);
        for pipeline in &PIPELINES[..if device == DEVICES[0] { 5 } else { 1 }] {
            stage.pipeline(pipeline);
            let picture = stage.draw();
            assert_near(at(&picture, 0.35, 0.5), [srgb(0.5), srgb(0.25), 0], 1);
            assert_near(at(&picture, 0.65, 0.5), [srgb(0.25), srgb(0.5), 0], 1);
            assert_near(at(&picture, 0.5, 0.2), BLUE, 1);
        }
    }
}

#[test]
fn a_pane_that_crosses_nothing_keeps_its_place_between_those_that_do() {
    let mut stage = Stage::front();
    stage.set("transparency", "peeled");
    for z in [-4.0, 4.0] {
        stage.place(quad(1.0), pane([1.0, 0.0, 0.0]), turned(0.7, z));
        stage.place(quad(1.0), pane([0.0, 1.0, 0.0]), turned(-0.7, z));
    }
    stage.card(pane([0.0, 0.0, 1.0]), 1.0, [0.0; 3]);
    let [red, green, blue] = at(&stage.draw(), 0.42, 0.5);
    // The fourth peeled layer goes with the third.
    assert_near([red, green, blue], [srgb(0.5 + 0.0625), srgb(0.25 + 0.03125), srgb(0.125)], 1);
}

#[test]
fn where_nothing_crosses_peeling_gives_the_sorted_picture() {
    let mut stage = Stage::front();
    for layer in 0..6 {
        let (share, place) = (layer as f32 / 5.0, Transform::from_xyz(0.1 * layer as f32, 0.0, layer as f32 - 3.0));
        stage.place(shapes::cube(Vec3::new(2.0, 2.0, 0.5)), pane([share, 1.0 - share, 0.5]), place);
    }
    let sorted = stage.draw();
    stage.set("transparency", "peeled");
    assert_eq!(differing(&stage.draw(), &sorted, 2), 0.0);
}
