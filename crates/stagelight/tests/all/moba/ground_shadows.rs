use stagelight::TextureData;
use stagelight::features::grass::{Grass, Tuft};
use stagelight::features::ground::Area;
use stagelight::features::ground_shadows::GroundShadows;
use stagelight::features::static_geometry::painted;

use super::*;

/// An unlit floor keeps a third in shadow.
fn shaded() -> [u8; 3] {
    [srgb(1.0 / 3.0); 3]
}

/// A sun at 45 degrees, which throws a shadow as far along +X as its caster is high.
fn sunlit(pipeline: &str, floor: Material) -> Stage {
    let mut stage = floored(pipeline, floor);
    stage.sun(Vec3::new(-1.0, 1.0, 0.0));
    let shadows = feature::<GroundShadows>(&mut stage);
    (shadows.color, shadows.occlusion) = (Vec3::ZERO, 0.0);
    stage
}

#[test]
fn a_unit_casts_a_soft_shadow_that_follows_it() {
    for pipeline in ["moba", &forward_with("<DrawGroundShadows />", "")] {
        let mut stage = sunlit(pipeline, unlit(WHITE));
        let caster = tile(&mut stage, unit(RED), 1.0, [-2.0, 2.0, 0.0]);
        let picture = stage.draw();
        assert_near(seen(&picture, 0.0, 0.0), shaded(), 1);
        assert_eq!([(0.8, 0.0), (0.0, 0.8), (-2.0, 0.0)].map(|(x, z)| seen(&picture, x, z)), [WHITE, WHITE, RED]);
        let edge = [0.47, 0.53].map(|z| seen(&picture, 0.0, z)[0]);
        assert!(shaded()[0] + 10 < edge[0] && edge[0] < edge[1] && edge[1] < 245, "{edge:?}");

        stage.scene().set_translation(caster, Vec3::new(-2.0, 3.0, 2.0)).unwrap();
        let picture = stage.draw();
        assert_near(seen(&picture, 1.0, 2.0), shaded(), 1);
        assert_eq!(seen(&picture, 0.0, 0.0), WHITE);
        stage.set("shadows", "off");
        assert_eq!(seen(&stage.draw(), 1.0, 2.0), WHITE);
    }
}

#[test]
fn a_unit_out_of_view_casts_into_it_but_not_on_what_is_nearer_the_sun() {
    let mut stage = sunlit("moba", unlit(WHITE));
    tile(&mut stage, unit(RED), 1.0, [-6.0, 4.0, -2.0]);
    tile(&mut stage, unit(RED), 1.0, [0.0, 1.0, 2.0]);
    let roof = tile(&mut stage, unlit(WHITE), 1.0, [-2.0, 3.0, 2.0]);
    stage.scene().set_casts_shadows(roof, false).unwrap();
    let picture = stage.draw();
    assert_near(seen(&picture, -2.0, -2.0), shaded(), 1);
    assert_near(seen(&picture, 1.0, 2.0), shaded(), 1);
    assert_eq!(seen(&picture, -2.0, 2.0), WHITE);
}

#[test]
fn scenery_is_baked_once_and_again_when_it_changes() {
    let mut stage = sunlit("moba", painted());
    let roof = tile(&mut stage, unlit(RED), 2.0, [-2.0, 3.0, 0.0]);
    tile(&mut stage, unlit(WHITE).class("Unit"), 0.5, [0.0, 1.0, 0.5]);
    let picture = stage.draw();
    // The painted material's light wraps: (cos 45 + 0.3) / 1.3.
    let lit = [srgb((0.5_f32.sqrt() + 0.3) / 1.3); 3];
    assert_near(seen(&picture, 3.0, 0.0), lit, 1);
    assert_near(seen(&picture, 1.0, -0.5), BLACK, 1);
    assert_near(seen(&picture, 0.0, 0.5), shaded(), 1);
    // The floor, the roof, the unit twice, and ink, two blurs, the sky, and tone mapping.
    assert_eq!(whole::stats(&mut stage).draw_calls, 9);

    stage.scene().remove_node(roof).unwrap();
    assert_near(seen(&stage.draw(), 1.0, -0.5), lit, 1);
    // A newcomer casts at once, as if it moved, and is baked when it has kept still.
    tile(&mut stage, unlit(RED), 2.0, [-2.0, 3.0, -2.0]);
    assert_near(seen(&stage.draw(), 1.0, -2.0), BLACK, 1);
    stage.renderer.settle(drop).unwrap();
    assert_near(seen(&stage.draw(), 1.0, -2.0), BLACK, 1);
    assert_eq!(whole::stats(&mut stage).draw_calls, 9);
}

#[test]
fn the_ground_darkens_beside_scenery_and_under_grass() {
    let mut stage = white_floor("moba");
    stage.sun(Vec3::Y);
    let pipeline = stage.pipeline("moba");
    stage.renderer.set_stage(pipeline, "Grass", false).unwrap();
    stage.block(Vec3::new(-3.0, 0.0, -1.0), Vec3::new(-1.0, 2.0, 1.0));
    let bare = stage.draw();
    assert!(seen(&bare, -0.75, 0.0)[0] < 250 && seen(&bare, 2.0, 0.0) == WHITE);
    feature::<Grass>(&mut stage).plant(&[Tuft::new(Vec3::X * 2.0)]).unwrap();
    let planted = stage.draw();
    assert!(seen(&planted, 2.0, 0.0)[0] < 215 && seen(&planted, 3.0, 0.0) == WHITE);
}

#[test]
fn an_artists_shadows_replace_the_bake() {
    let mut stage = sunlit("moba", unlit(WHITE));
    tile(&mut stage, unlit(RED), 2.0, [-2.0, 3.0, 0.0]);
    let texels = (0..64).flat_map(|at| [u8::from(at < 48) * 255; 4]).collect();
    let texture = stage.scene().add_texture(TextureData::rgba8(8, 8, texels)).unwrap();
    feature::<GroundShadows>(&mut stage).set_painted(Some((texture, Area::centered([8.0, 8.0])))).unwrap();
    let picture = stage.draw();
    assert_eq!(seen(&picture, 1.0, 0.0), WHITE);
    assert_near(seen(&picture, 1.0, 3.0), shaded(), 1);

    stage.scene().remove_texture(texture).unwrap();
    let picture = stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    assert!(stage.renderer.take_diagnostics().has("stale-handle"));
    assert_near(seen(&picture, 1.0, 0.0), shaded(), 1);
}
