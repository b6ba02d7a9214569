use stagelight::AlphaMode;
use stagelight::features::outlines::SpecialOutlines;
use stagelight::features::picking::{Hit, Picking};

use super::*;

#[test]
fn each_outline_has_its_colour_fades_outward_and_lies_over_what_hides_its_object() {
    for pipeline in ["moba", &forward_with("", "<DrawOutlines />")] {
        let mut stage = floored(pipeline, unlit(BLACK));
        (stage.size, feature::<SpecialOutlines>(&mut stage).width) = ([270, 270], 32.0);
        stage.set("shadows", "off");
        let [left, right] = [-2.0, 2.0].map(|x| tile(&mut stage, unlit(WHITE), 2.0, [x, 1.0, 0.0]));
        tile(&mut stage, unlit(BLUE), 1.0, [-2.0, 2.0, 1.0]);
        let outlines = feature::<SpecialOutlines>(&mut stage);
        outlines.set(left, Vec3::Z).unwrap();
        outlines.set(right, Vec3::Y).unwrap();
        outlines.set(left, Vec3::X).unwrap();
        assert_eq!(outlines.set(left, Vec3::NAN).unwrap_err().id(), "not-finite");
        // It reaches 8 pixels, which is 0.24 m.
        let picture = stage.draw();
        assert_near(seen(&picture, -0.98, 0.0), RED, 2);
        assert_near(seen(&picture, 0.98, 0.0), GREEN, 2);
        assert_near(seen(&picture, -2.0, 1.02), RED, 30);
        assert!((30..230).contains(&seen(&picture, -0.85, 0.0)[0]));
        assert_eq!([-1.05, -0.7].map(|x| seen(&picture, x, 0.0)), [WHITE, BLACK]);

        feature::<SpecialOutlines>(&mut stage).remove(left);
        stage.scene().remove_node(right).unwrap();
        let picture = stage.draw();
        assert_eq!([-0.98, 0.98].map(|x| seen(&picture, x, 0.0)), [BLACK; 2]);
    }
}

fn pick(stage: &mut Stage, pixel: [u32; 2]) -> Option<Hit> {
    let camera = stage.camera;
    feature::<Picking>(stage).point_at(camera, pixel);
    stage.draw();
    assert!(feature::<Picking>(stage).latest().is_none_or(|pick| pick.pixel != pixel), "the frame waited");
    stage.draw();
    let pick = feature::<Picking>(stage).latest().unwrap();
    assert_eq!(pick.pixel, pixel);
    pick.hit
}

#[test]
fn a_pixel_gives_its_nearest_solid_object_a_frame_later_on_every_device() {
    for device in DEVICES {
        let mut stage = empty_on(device, "moba");
        // Pixels 48 to 79, and above it 64 to 79 across and 48 to 63 down.
        let low = tile(&mut stage, unlit(RED), 2.0, [0.0, 1.0, 0.0]);
        let high = tile(&mut stage, unit(GREEN), 1.0, [0.5, 2.0, -0.5]);
        tile(&mut stage, Material::unlit([1.0, 1.0, 1.0, 0.2]).alpha(AlphaMode::Mask(0.5)), 6.0, [0.0, 3.0, 0.0]);
        let hit = pick(&mut stage, [64, 63]).unwrap();
        assert!(hit.node == high && hit.position.distance(Vec3::new(1.0 / 32.0, 2.0, -1.0 / 32.0)) < 1e-3, "{hit:?}");
        assert_eq!([[63, 63], [64, 64]].map(|pixel| pick(&mut stage, pixel).unwrap().node), [low; 2]);
        assert_eq!([[47, 64], [u32::MAX, 0]].map(|pixel| pick(&mut stage, pixel)), [None; 2]);

        stage.scene().set_layers(high, 2).unwrap();
        feature::<Picking>(&mut stage).layers = 1;
        assert_eq!(pick(&mut stage, [70, 55]).unwrap().node, low);
        feature::<Picking>(&mut stage).stop();
        stage.draw();
        assert_eq!(feature::<Picking>(&mut stage).latest(), None);
    }
}

#[test]
fn a_width_that_is_no_number_counts_as_the_least() {
    let mut stage = floored("moba", unlit(BLACK));
    let square = tile(&mut stage, unlit(WHITE), 2.0, [0.0, 1.0, 0.0]);
    feature::<SpecialOutlines>(&mut stage).set(square, Vec3::X).unwrap();
    let [least, unknown] = [0.0, f32::NAN].map(|width| {
        feature::<SpecialOutlines>(&mut stage).width = width;
        stage.draw()
    });
    assert_eq!(differing(&least, &unknown, 0), 0.0);
}
