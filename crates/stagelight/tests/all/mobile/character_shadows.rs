use stagelight::features::character_shadows::{Character, RECEIVER};
use stagelight::{NodeId, Transform, shapes};

use super::*;

/// A sunlit floor that takes characters' shadows, under the stock command with these attributes, and no cascades.
fn street(device: (Backend, Tier), attributes: &str) -> Stage {
    let mut stage = Stage::above_on(device);
    let id = stage.pipeline(&format!(
        r#"<Pipeline><CommandQueue><Stage><CharacterShadows {attributes} /></Stage>
        <Include source="stagelight/mobile.pipeline.xml" /></CommandQueue></Pipeline>"#
    ));
    stage.renderer.set_stage(id, "SunShadows", false).unwrap();
    stage.sun(WEST);
    let (floor, _) = stage.scene().materials().next().unwrap();
    stage.scene().edit_material(floor, |material| material.flags.push(RECEIVER.into())).unwrap();
    stage
}

/// A small plate 2 m up, whose shadow is centred on x = 0 at this z.
fn figure(stage: &mut Stage, z: f32, side: f32, priority: i32) -> NodeId {
    let node = stage.place(shapes::cube(Vec3::new(side, 0.01, side)), grey(), Transform::from_xyz(-2.0, 2.0, z));
    stage.scene().attach(node, Character::default().priority(priority), &[]).unwrap();
    node
}

const ROWS: [f32; 5] = [-3.0, -1.5, 0.0, 1.5, 3.0];

fn shaded(stage: &mut Stage) -> [bool; 5] {
    let picture = stage.draw();
    ROWS.map(|z| on_floor(&picture, 0.0, z) == BLACK)
}

#[test]
fn the_four_of_highest_priority_and_then_size_cast_in_one_pass() {
    for device in DEVICES {
        let mut stage = street(device, "");
        for (z, (side, priority)) in ROWS.into_iter().zip([(0.5, 1), (0.6, 0), (1.0, 0), (0.8, 0), (0.9, 0)]) {
            figure(&mut stage, z, side, priority);
        }
        assert_eq!(shaded(&mut stage), [true, false, true, true, true]);
        let picture = stage.draw();
        assert_eq!([-0.7, -0.35, 0.35, 0.7].map(|x| on_floor(&picture, x, 0.0) == BLACK), [false, true, true, false]);
        // Silhouettes, their blur, the scene and the tone map.
        let stats = frame(&mut stage);
        assert_eq!((stats.gpu_passes, stats.counter("character_shadows")), (4, Some(4)));
    }
}

#[test]
fn further_layers_hold_more_and_separate_textures_give_the_same_picture() {
    for device in DEVICES {
        let [packed, separate] =
            [(r#"count="8""#, 5), (r#"count="4" channels="1""#, 4)].map(|(attributes, expected)| {
                let mut stage = street(device, attributes);
                ROWS.into_iter().zip(0..).for_each(|(z, index)| _ = figure(&mut stage, z, 0.8, -index));
                assert_eq!(shaded(&mut stage), [true, true, true, true, expected == 5]);
                stage.draw()
            });
        assert_eq!(packed.rgba[..64 * 48 * 4], separate.rgba[..64 * 48 * 4]);
    }
}

#[test]
fn overlapping_shadows_do_not_double_and_only_receivers_behind_take_them() {
    let mut stage = street(ANY, r#"strength="0.5""#);
    for z in [0.0, 0.2, 3.0] {
        figure(&mut stage, z, 1.0, 0);
    }
    stage.block(Vec3::new(-1.0, 0.0, 2.0), Vec3::new(1.0, 0.01, 4.0));
    // Below the floor, so the floor is between it and the sun.
    let buried = figure(&mut stage, 0.0, 1.0, 0);
    stage.scene().set_translation(buried, Vec3::new(2.0, -2.0, -2.0)).unwrap();
    let picture = stage.draw();
    let share = |z: f32| light(on_floor(&picture, 0.0, z)) / light(on_floor(&picture, 1.2, z));
    assert!((share(0.1) - 0.5).abs() < 0.02 && (share(-0.4) - 0.5).abs() < 0.02);
    assert!((share(3.0) - 1.0).abs() < 0.02 && (share(-2.0) - 1.0).abs() < 0.02);
}

#[test]
fn a_shadow_that_loses_its_place_fades_and_no_count_compiles() {
    let mut stage = street(ANY, r#"count="1" fade="1""#);
    let (first, second) = (figure(&mut stage, -1.5, 1.0, 0), figure(&mut stage, 1.5, 1.0, 1));
    stage.scene().set_visible(second, false).unwrap();
    let sunlit = light(on_floor(&stage.draw(), 0.0, 1.5));
    stage.scene().set_visible(second, true).unwrap();
    for expected in [[0.25, 1.0], [0.5, 1.0], [0.75, 1.0], [1.0, 0.75], [1.0, 0.5]] {
        stage.scene().advance(0.25);
        let picture = stage.draw();
        let found = [-1.5, 1.5].map(|z| light(on_floor(&picture, 0.0, z)) / sunlit);
        assert!((found[0] - expected[0]).abs() + (found[1] - expected[1]).abs() < 0.04, "{found:?}");
    }
    for (shown, count) in [(false, 0), (true, 1)] {
        [first, second].into_iter().for_each(|node| stage.scene().set_visible(node, shown).unwrap());
        let stats = frame(&mut stage);
        assert_eq!(
            (stats.pipeline_compiles, stats.graph_compiles, stats.counter("character_shadows")),
            (0, 0, Some(count))
        );
    }
}

#[test]
fn a_stand_in_casts_instead() {
    let mut stage = street(ANY, "");
    let body = stage.block(Vec3::new(-2.5, 2.0, -0.5), Vec3::new(-1.5, 2.01, 0.5));
    let stand_in = stage.block(Vec3::new(-2.5, 2.0, 1.0), Vec3::new(-1.5, 2.01, 2.0));
    stage.scene().set_layers(stand_in, 0).unwrap();
    stage.scene().attach(body, Character::default().stand_in(stand_in), &[]).unwrap();
    assert_eq!(shaded(&mut stage), [false, false, false, true, false]);
}

#[test]
fn what_a_character_picks_up_casts_with_it_until_it_is_dropped() {
    let mut stage = street((Backend::Auto, Tier::Auto), "");
    let holder = stage.scene().add_node("", None, Transform::IDENTITY).unwrap();
    stage.scene().attach(holder, Character::default(), &[]).unwrap();
    let [body, sword] = [0.0, 1.5]
        .map(|z| stage.place(shapes::cube(Vec3::new(0.8, 0.01, 0.8)), grey(), Transform::from_xyz(-2.0, 2.0, z)));
    stage.scene().set_parent(body, Some(holder)).unwrap();
    for parent in [None, Some(holder), None] {
        stage.scene().set_parent(sword, parent).unwrap();
        assert_eq!(shaded(&mut stage), [false, false, true, parent.is_some(), false]);
    }
}
