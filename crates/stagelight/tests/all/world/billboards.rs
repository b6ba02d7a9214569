use stagelight::features::billboards::*;
use stagelight::features::overlay::{Anchor, Color, Font, HealthBar, Indicators, Overlay, Scale};
use stagelight::glam::{Quat, Vec3, vec3};
use stagelight::{AlphaMode, Material, TextureData, TextureId};

use super::*;
use crate::particle_looks::assert_spans;

fn white(stage: &mut Stage) -> TextureId {
    stage.scene().add_texture(TextureData::rgba8(4, 4, vec![255; 64])).unwrap()
}

fn only(stage: &mut Stage, billboard: Billboard) -> Image {
    stage.feature::<Billboards>().clear();
    stage.feature::<Billboards>().add(billboard).unwrap();
    stage.draw()
}

#[test]
fn sizes_are_metres_or_pixels_about_an_anchor() {
    let mut stage = Stage::front();
    let (map, behind) = (white(&mut stage), -2.0 / 10f32.to_radians().tan());
    assert_spans(&only(&mut stage, Billboard::image(map, Vec3::X, [1.0, 2.0])), [0.5, -1.0, 1.5, 1.0]);
    // Twice as far away.
    let far = Billboard::image(map, Vec3::Z * behind, [2.0, 2.0]).anchor(Anchor::BOTTOM_LEFT);
    assert_spans(&only(&mut stage, far), [0.0, 0.0, 1.0, 1.0]);
    assert_spans(
        &only(&mut stage, Billboard::image(map, Vec3::Z * behind, [32.0, 16.0]).in_pixels()),
        [-1.0, -0.5, 1.0, 0.5],
    );
    let turned = Alignment::Fixed(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    assert_spans(
        &only(&mut stage, Billboard::image(map, Vec3::ZERO, [1.0, 2.0]).aligned(turned)),
        [-1.0, -0.5, 1.0, 0.5],
    );
    // DejaVu's full block is 0.77 em wide.
    let picture = only(&mut stage, Billboard::text("██", Vec3::ZERO, 1.5));
    assert_eq!((0..64).filter(|x| picture.pixel(*x, 32)[0] > 128).count().abs_diff(37) / 3, 0);
    assert!(stage.feature::<Billboards>().add(Billboard::text("", Vec3::NAN, 1.0)).is_err());
}

#[test]
fn walls_hide_them_unless_on_top_and_glass_tints_those_behind_it() {
    everywhere(Stage::front_on, |stage| {
        let map = white(stage);
        stage.card(unlit(BLUE), 0.9, [-1.0, 1.0, 0.0]);
        stage.card(Material::unlit([0.0, 0.0, 0.0, 0.5]).alpha(AlphaMode::Blend), 0.9, [1.0, 1.0, 0.0]);
        stage.set("ambient", "0.25");
        let red = |x: f32, y: f32, z: f32| Billboard::image(map, [x, y, z], [0.5, 0.5]).color([1.0, 0.0, 0.0, 1.0]);
        let all = [red(-1.4, 1.0, -0.3), red(-0.6, 1.0, -0.3).on_top(), red(0.6, 1.0, -0.3), red(1.4, 1.0, 0.3)];
        // The camera is 11.39 m from the last.
        for billboard in all.into_iter().chain([red(-1.0, -1.0, 0.0).lit(), red(0.0, -1.0, 0.0).fade(10.39..12.39)]) {
            stage.feature::<Billboards>().add(billboard).unwrap();
        }
        let picture = stage.draw();
        let half = [srgb(0.5), 0, 0];
        for (x, y, color) in [
            (-1.4, 1.0, BLUE),
            (-0.6, 1.0, RED),
            (0.6, 1.0, half),
            (1.4, 1.0, RED),
            (-1.0, -1.0, [srgb(0.25), 0, 0]),
            (0.0, -1.0, half),
        ] {
            assert_near(on_wall(&picture, x, y), color, 2);
        }
    });
}

#[test]
fn ten_thousand_of_several_images_and_texts_take_one_draw() {
    let mut stage = Stage::front_on((Backend::Noop, Tier::Low));
    let (maps, before) = ([white(&mut stage), white(&mut stage)], stats(&mut stage));
    for index in 0..10_000 {
        let place = vec3((index % 100) as f32, (index / 100) as f32, (index % 7) as f32) * 0.02 - 1.0;
        let billboard = if index % 10 == 0 {
            Billboard::text(index, place, 0.2)
        } else {
            Billboard::image(maps[index % 2], place, [0.1, 0.1])
        };
        stage.feature::<Billboards>().add(billboard).unwrap();
    }
    let after = stats(&mut stage);
    assert!(after.draw_calls == before.draw_calls + 1 && after.triangles > 20_000);
}

#[test]
fn a_health_bar_hides_behind_a_wall_and_fades_with_distance() {
    everywhere(Stage::front_on, |stage| {
        stage.card(unlit(BLUE), 1.0, [-1.0, 1.0, 1.0]);
        let indicators = stage.feature::<Indicators>();
        indicators.set_scale(Scale::Pixels(1.0));
        let bar = |x: f32, y: f32| HealthBar::at([x, y, 0.0], 1.0).size(40.0, 8.0).color(Color::rgb(0xff0000));
        for bar in [
            bar(0.0, 1.5).behind_walls(),
            bar(0.0, 0.5),
            bar(0.0, -0.5).fade(5.0..11.0),
            bar(0.0, -1.5).fade(10.0..13.0),
        ] {
            indicators.add_bar(bar).unwrap();
        }
        let picture = stage.draw();
        let red = |x, y| on_wall(&picture, x, y)[0];
        assert!(on_wall(&picture, -0.8, 1.5) == BLUE && red(0.8, 1.5) > 200 && red(-0.8, 0.5) > 200);
        assert!(red(0.0, -0.5) == 0 && (60..red(0.8, 1.5) - 15).contains(&red(0.0, -1.5)));
    });
}

#[test]
fn a_font_that_is_added_once_serves_all_text() {
    let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
    // DejaVu Sans lacks this APL symbol, and the monospaced face has it.
    let say = |stage: &mut Stage| {
        let mut text = stagelight::features::overlay::FloatingText::new("⍝", Vec3::ZERO);
        text.style.font = Font::SANS;
        stage.feature::<Billboards>().add(Billboard::text("⍝", Vec3::ZERO, 1.0)).unwrap();
        stage.feature::<Indicators>().float(text, 0.0).unwrap();
        stats(stage);
        stage.renderer.take_diagnostics()
    };
    assert!(say(&mut stage).has("missing-glyph"));
    let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
    stage.feature::<Overlay>().add_font(&Font::MONO);
    assert!(say(&mut stage).is_empty());
}
