use stagelight::features::fog_of_war::{FogOfWar, Sight};
use stagelight::features::ground::Area;

use super::*;

/// Fog that multiplies by a quarter.
fn fogged(pipeline: &str) -> Stage {
    let mut stage = white_floor(pipeline);
    let fog = feature::<FogOfWar>(&mut stage);
    (fog.tint, fog.fade_seconds) = (Vec3::splat(0.25), 1.0);
    fog.cover(Area::centered([8.0, 8.0])).unwrap();
    stage
}

#[test]
fn each_cell_darkens_its_own_ground_by_its_value() {
    for pipeline in ["moba", &forward_with("<UpdateFogOfWar />", "")] {
        let mut stage = fogged(pipeline);
        // Seen at the top left, and half seen along the bottom.
        let value = |at: usize| if at / 128 >= 64 { 128 } else { u8::from(at % 128 < 64) * 255 };
        feature::<FogOfWar>(&mut stage).set_grid(&(0..128 * 128).map(value).collect::<Vec<_>>()).unwrap();
        let picture = stage.draw();
        assert_eq!(seen(&picture, -2.0, -2.0), WHITE);
        assert_near(seen(&picture, 2.0, -2.0), [srgb(0.25); 3], 1);
        assert_near(seen(&picture, 2.0, 2.0), [srgb(0.25 + 0.75 * 128.0 / 255.0); 3], 1);

        feature::<FogOfWar>(&mut stage).uncover();
        assert_eq!(seen(&stage.draw(), 2.0, -2.0), WHITE);
    }
}

#[test]
fn a_staircase_of_cells_becomes_a_straight_contour() {
    let mut stage = fogged("moba");
    let fog = feature::<FogOfWar>(&mut stage);
    fog.cover_with_cells(Area::centered([8.0, 8.0]), [16, 16]).unwrap();
    fog.set_grid(&(0..256).map(|at| u8::from(at % 16 > at / 16) * 255).collect::<Vec<_>>()).unwrap();
    let picture = stage.draw();
    // Cells are 8 pixels wide, and the middle of the steps lies half a cell off the diagonal.
    for along in 40..72 {
        assert!(picture.pixel(along + 4, along)[0].abs_diff(srgb(0.625)) <= 2, "at {along}");
    }
}

#[test]
fn a_change_fades_in_by_time_and_then_the_passes_rest() {
    let mut stage = fogged("moba");
    assert_near(seen(&stage.draw(), 0.0, 0.0), [srgb(0.25); 3], 1);
    feature::<FogOfWar>(&mut stage).set_grid(&[255; 128 * 128]).unwrap();
    draw_after(&mut stage, 0.125);
    let left = 0.05_f32.powf(0.25);
    assert_near(seen(&draw_after(&mut stage, 0.125), 0.0, 0.0), [srgb(1.0 - 0.75 * left); 3], 1);
    let fading = whole::stats(&mut stage).draw_calls;
    assert_eq!(seen(&draw_after(&mut stage, 2.0), 0.0, 0.0), WHITE);
    assert_eq!(whole::stats(&mut stage).draw_calls, fading - 2);
}

#[test]
fn sight_ends_at_its_radius_and_behind_blockers() {
    let mut fog = FogOfWar::default();
    fog.cover(Area::centered([128.0, 128.0])).unwrap();
    fog.block_circle(Vec3::new(10.0, 0.0, 0.0), 3.0).unwrap();
    fog.fill_from_sight(&[Sight::new(Vec3::ZERO, 30.0), Sight::new(Vec3::new(70.0, 0.0, 50.0), 10.0)]).unwrap();
    let sees = |x, z| fog.is_visible(Vec3::new(x, 0.0, z));
    assert!(sees(-29.2, 0.2) && !sees(-30.8, 0.2) && sees(-20.2, -20.2) && !sees(-22.2, -22.2));
    // The rock's near face is seen. At x = 20 its shadow reaches 20 tan(asin(0.3)) = 6.3 m to each side.
    assert!(sees(7.5, 0.2) && !sees(20.2, 0.2) && !sees(20.2, 4.2) && !sees(20.2, -4.2));
    assert!(sees(20.2, 9.2) && sees(20.2, -9.2));
    // The eye that is 6 m outside the grid sees 4 m into it.
    assert!(sees(61.2, 50.2) && !sees(58.2, 50.2));
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut fog = FogOfWar::default();
    assert!(fog.set_grid(&[]).unwrap_err().to_string().contains("cover"));
    assert_eq!(fog.cover(Area::new([1.0, 0.0], [0.0, 1.0])).unwrap_err().id(), "invalid-data");
    assert_eq!(fog.cover(Area::centered([f32::NAN, 1.0])).unwrap_err().id(), "not-finite");
    assert!(fog.cover_with_cells(Area::centered([1.0, 1.0]), [0, u32::MAX]).is_err());
    fog.cover(Area::centered([8.0, 8.0])).unwrap();
    fog.fill_from_sight(&[Sight::new(Vec3::ZERO, 1e6), Sight::new(Vec3::splat(1e6), -1.0)]).unwrap();
    assert!(fog.set_grid(&[0; 100]).unwrap_err().to_string().contains("16384 values, not 100"));
    assert_eq!(fog.fill_from_sight(&[Sight::new(Vec3::NAN, 1.0)]).unwrap_err().id(), "not-finite");
    assert!(fog.grid().iter().all(|cell| *cell == 255) && fog.is_visible(Vec3::NAN));
}
