//! Shapes, images and text over the picture. A unit is a pixel of a 64x64 view unless a test says otherwise.

use stagelight::features::overlay::*;
use stagelight::glam::{Vec2, Vec3};
use stagelight::{Backend, Camera, Gpu, Image, Material, TextureData, TextureId, TextureRegion, Tier, Transform};

use crate::particle_life::frame;
use crate::particle_looks::WHITE;
use crate::stage::*;

fn overlay(stage: &mut Stage) -> &mut Overlay {
    stage.renderer.feature_mut().unwrap()
}

pub fn color([red, green, blue]: [u8; 3]) -> Color {
    Color([red, green, blue, 255])
}

pub fn pixel(picture: &Image, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = picture.pixel(x, y);
    [red, green, blue]
}

/// The left, top, right and bottom of the pixels that pass a test.
pub fn extent(picture: &Image, passes: impl Fn([u8; 3]) -> bool) -> [u32; 4] {
    let points = (0..picture.height).flat_map(|y| (0..picture.width).map(move |x| (x, y)));
    points
        .filter(|(x, y)| passes(pixel(picture, *x, *y)))
        .fold([u32::MAX, u32::MAX, 0, 0], |[l, t, r, b], (x, y)| [l.min(x), t.min(y), r.max(x + 1), b.max(y + 1)])
}

fn texture(stage: &mut Stage, side: u32, texel: impl Fn(u32, u32) -> [u8; 3]) -> TextureId {
    let texels = (0..side * side).flat_map(|index| color(texel(index % side, index / side)).0);
    stage.scene().add_texture(TextureData::rgba8(side, side, texels.collect())).unwrap()
}

#[test]
fn rectangles_are_anchored_scaled_clipped_and_layered() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        overlay(&mut stage).set_scale(Scale::Height(32.0));
        overlay(&mut stage).paint_layer(1).rect(Rect::new(0.0, 0.0, 2.0, 2.0), Color::rgba(0xffffff80));
        let mut painter = overlay(&mut stage).paint();
        painter.rect(Rect::new(1.0, 1.0, 4.0, 3.0), Color::rgb(0x804020));
        painter.anchored(Anchor::BOTTOM_RIGHT).rect(Rect::new(-5.0, -3.0, 4.0, 2.0), color(RED));
        let mut outer = painter.clipped(Rect::new(10.0, 10.0, 10.0, 10.0));
        outer.clipped(Rect::new(15.0, 0.0, 99.0, 12.0)).rect(Rect::new(0.0, 0.0, 32.0, 32.0), color(GREEN));
        painter.at_world(Vec3::new(-1.0, -1.0, 0.0)).rect(Rect::new(0.0, 0.0, 1.0, 1.0), color(BLUE));
        painter.at_world(Vec3::Z * 99.0).rect(Rect::new(0.0, 0.0, 1.0, 1.0), color(BLUE));
        let picture = stage.draw();
        assert_eq!(extent(&picture, |found| found == [0x80, 0x40, 0x20]), [2, 2, 10, 8]);
        assert_eq!(extent(&picture, |found| found == RED), [54, 58, 62, 62]);
        assert_eq!(extent(&picture, |found| found == GREEN), [30, 20, 40, 24]);
        assert_eq!(extent(&picture, |found| found == BLUE), [16, 48, 18, 50]);
        assert_near(pixel(&picture, 0, 0), [srgb(128.0 / 255.0); 3], 1);
        assert!(pixel(&picture, 3, 3)[2] > 180, "layer 1 lies over layer 0");
    }
}

#[test]
fn circles_borders_lines_and_sweeps_cover_their_areas() {
    let mut stage = Stage::front();
    let mut area = |paint: &dyn Fn(&mut Painter<'_>)| {
        paint(&mut overlay(&mut stage).paint());
        let picture = stage.draw();
        let light =
            |value: u8| (0..=1000).map(|step| step as f32 / 1000.0).find(|light| srgb(*light) >= value).unwrap();
        (picture.rgba.chunks(4).map(|pixel| light(pixel[0])).sum::<f32>(), picture)
    };
    let (square, pi) = (Rect::new(12.0, 12.0, 40.0, 40.0), std::f32::consts::PI);
    type Paint<'a> = &'a dyn Fn(&mut Painter<'_>);
    let cases: [(Paint, f32); 5] = [
        (&|painter| painter.circle([32.0, 32.0], 20.0, Color::WHITE), pi * 400.0),
        (&|painter| painter.rect(square, Style::stroke(2.0, Color::WHITE)), 1600.0 - 36.0 * 36.0),
        (&|painter| painter.rect(square, Style::fill(Color::WHITE).rounded(10.0)), 1200.0 + pi * 100.0),
        (&|painter| painter.line([10.0, 10.0], [40.0, 50.0], 4.0, Color::WHITE), 200.0 + pi * 4.0),
        (&|painter| painter.sweep(square, 0.625, Color::WHITE), 1000.0),
    ];
    for (paint, expected) in cases {
        let (found, _) = area(paint);
        assert!((found / expected - 1.0).abs() < 0.015, "found {found}, expected {expected}");
    }
    let (_, quarter) = area(&|painter| painter.sweep(square, 0.25, Color::WHITE));
    assert_eq!(extent(&quarter, |found| found[0] > 200), [12, 12, 32, 32], "the hand passes the top left last");
}

#[test]
fn a_nine_slice_keeps_its_corners() {
    let mut stage = Stage::front();
    let is_edge = |at: u32| usize::from(!(4..8).contains(&at));
    let panel = texture(&mut stage, 12, |x, y| [BLUE, GREEN, RED][is_edge(x) + is_edge(y)]);
    overlay(&mut stage).paint().nine_slice(Rect::new(2.0, 10.0, 60.0, 30.0), panel, [4.0; 4], 2.0);
    let picture = stage.draw();
    assert_eq!(extent(&picture, |found| found == BLUE), [10, 18, 54, 32]);
    assert_eq!(extent(&picture, |found| found == RED), [2, 10, 62, 40]);
    assert_eq!([(9, 17), (10, 17), (9, 18)].map(|(x, y)| pixel(&picture, x, y)), [RED, GREEN, GREEN]);
}

#[test]
fn images_and_text_share_one_draw_and_match_separate_ones() {
    let pictures = DEVICES.map(|device| {
        let mut stage = Stage::front_on(device);
        let empty = frame(&mut stage).draw_calls;
        let icons: Vec<_> =
            (0..4).map(|n| texture(&mut stage, 16, |x, y| [x as u8 * 16, y as u8 * 16, n * 80])).collect();
        let mut painter = overlay(&mut stage).paint();
        for (icon, left) in icons.iter().zip([0.0, 16.0, 32.0, 48.0]) {
            painter.image(Rect::new(left, 0.0, 16.0, 16.0), *icon);
            painter.image(Rect::new(left, 16.0, 16.0, 16.0), Picture::new(*icon).region(Rect::new(3.0, 5.0, 1.0, 1.0)));
            painter.text([left, 40.0], "Q", &TextStyle::default());
        }
        let (packed, stats) = (stage.draw(), frame(&mut stage));
        assert_eq!((stats.draw_calls, stats.gpu_objects_created), (empty + 1, 0));
        assert_near(pixel(&packed, 16 + 7, 9), [112, 144, 80], 1);
        assert_near(pixel(&packed, 63, 31), [48, 80, 240], 1);
        stage.set("optimize", "off");
        assert_eq!(differing(&packed, &stage.draw(), 1), 0.0);
        assert_eq!(frame(&mut stage).draw_calls, empty + 4);
        packed
    });
    assert!(pictures.iter().all(|picture| differing(picture, &pictures[0], 2) == 0.0));
}

#[test]
fn an_image_follows_its_texture_and_survives_a_new_device() {
    let mut stage = Stage::front();
    let (small, large) = (texture(&mut stage, 1, |_, _| RED), texture(&mut stage, 600, |_, _| BLUE));
    let mut painter = overlay(&mut stage).paint();
    painter.image(Rect::new(0.0, 0.0, 8.0, 8.0), small);
    painter.image(Rect::new(8.0, 0.0, 8.0, 8.0), large);
    painter.text([0.0, 20.0], "Text", &TextStyle::default());
    assert_eq!([4, 12].map(|x| pixel(&stage.draw(), x, 4)), [RED, BLUE]);
    stage.scene().update_texture(small, TextureRegion::new(0, 0, 1, 1), &color(GREEN).0).unwrap();
    let updated = stage.draw();
    assert_eq!(pixel(&updated, 4, 4), GREEN);
    stage.renderer.replace_gpu(Gpu::open(Backend::Auto, Tier::Low).unwrap());
    assert_eq!(differing(&updated, &stage.draw(), 1), 0.0);

    overlay(&mut stage).clear();
    _ = [stage.draw(), stage.draw()];
    stage.scene().remove_texture(large).unwrap();
}

#[test]
fn text_has_the_size_that_its_font_gives_at_any_scale() {
    let mut stage = Stage::front();
    stage.size = [320, 320];
    // In DejaVu Sans, of an em of 2048, H advances 1540. Its ink runs from 201 to 1339, and is 1493 high.
    for (size, scale) in [(20.0, 1.0), (20.0, 4.0), (250.0, 1.0)] {
        overlay(&mut stage).set_scale(Scale::Pixels(scale));
        let style = TextStyle::new(size, Color::WHITE).align(Anchor::CENTER);
        let bounds = overlay(&mut stage).paint().anchored(Anchor::CENTER).text(Vec2::ZERO, 'H', &style);
        assert!(bounds.max.abs_diff_eq(Vec2::new(770.0 / 2048.0, 0.6) * size, 0.01), "{bounds:?}");
        let [left, top, right, bottom] = extent(&stage.draw(), |found| found[0] > 150).map(|edge| edge as f32);
        let unit = size * scale / 2048.0;
        for (found, expected) in
            [(left, 160.0 - 569.0 * unit), (right, 160.0 + 569.0 * unit), (bottom - top, 1493.0 * unit)]
        {
            assert!((found - expected).abs() <= 1.5, "{size} x {scale}: found {found}, expected {expected}");
        }
    }
    overlay(&mut stage).paint().text([100.0, 100.0], 'H', &TextStyle::new(60.0, Color::WHITE).outline(3.0, color(RED)));
    let picture = stage.draw();
    let (letter, all) = (extent(&picture, |found| found[1] > 150), extent(&picture, |found| found[0] > 150));
    assert!(letter.iter().zip(all).all(|(letter, all)| letter.abs_diff(all) == 3), "{letter:?} {all:?}");
}

#[test]
fn text_is_shaped_wrapped_and_laid_out_in_its_own_direction() {
    let mut stage = Stage::front();
    let style = TextStyle::new(20.0, Color::WHITE);
    let mut painter = overlay(&mut stage).paint();
    let mut width = |text: &str| painter.measure(text, &style).x;
    assert!(width("AV") < width("A") + width("V") - 0.5, "kerning");
    assert_eq!(width("e\u{301}"), width("e"), "a combining mark");
    assert!(width("\u{628}\u{628}\u{628}") < 2.0 * width("\u{628}"), "Arabic letters join");
    assert_eq!(painter.measure("one two three", &style.clone().wrap(60.0)).y, 72.0);
    assert_eq!(painter.measure("a\r\n\u{5d0}\u{2029}b\u{1c}\u{5d0}", &style).y, 96.0);
    // The tall lamed comes first, and so stands on the right.
    painter.text([0.0, 0.0], "\u{5dc}\u{5d5}\u{5d5}\u{5d5}", &style);
    let picture = stage.draw();
    let [_, top, right, _] = extent(&picture, |found| found[0] > 150);
    assert!((0..right / 2).all(|x| pixel(&picture, x, top) == BLACK));
}

#[test]
fn any_text_has_a_finite_box() {
    let (mut overlay, mut dice) = (Overlay::default(), fastrand::Rng::with_seed(5));
    // Controls and Latin, marks, Hebrew and Arabic, direction marks and joiners, Chinese, selectors, emoji.
    let blocks =
        [0..0x100, 0x300..0x370, 0x590..0x700, 0x2000..0x2070, 0x4e00..0x4e10, 0xfe00..0xff00, 0x1f600..0x1f640];
    for _ in 0..500 {
        let mut letter = || char::from_u32(dice.choice(&blocks).map(|block| dice.u32(block.clone()))?);
        let text: String = (0..12).filter_map(|_| letter()).collect();
        let size = overlay.paint().measure(&text, &TextStyle::default().wrap(dice.f32() * 100.0 - 10.0));
        assert!(size.is_finite() && size.min_element() >= 0.0, "{text:?}: {size}");
    }
}

#[test]
fn a_hosts_font_is_used_by_name_and_for_missing_glyphs() {
    let mut stage = Stage::front();
    // Only the serif face has this letter.
    let (rare, style) = ("\u{1d434}", TextStyle::new(30.0, Color::WHITE));
    overlay(&mut stage).paint().text([4.0, 4.0], rare, &style);
    let boxed = stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    assert!(stage.renderer.take_diagnostics().has("missing-glyph"));
    assert!(extent(&boxed, |found| found[0] > 150)[3] > 20, "a box stands for it");

    let font = Font::from_bytes("serif", dejavu::serif::italic()).unwrap();
    overlay(&mut stage).add_font(&font);
    overlay(&mut stage).paint().text([4.0, 4.0], rare, &style);
    let fallback = stage.draw();
    overlay(&mut stage).paint().text([4.0, 4.0], rare, &style.font(font));
    assert!(differing(&fallback, &boxed, 8) > 0.01 && differing(&fallback, &stage.draw(), 0) == 0.0);
    for bytes in [&b"not a font"[..], &dejavu::serif::italic()[..4000]] {
        assert_eq!(Font::from_bytes("broken.ttf", bytes).unwrap_err().id, "bad-font");
    }
}

#[test]
fn glyphs_outlive_an_atlas_that_grows() {
    let mut stage = Stage::front();
    let mut paint = |crowd: u32| {
        let mut painter = overlay(&mut stage).paint();
        painter.text([0.0, 0.0], "Same", &TextStyle::default());
        (0..crowd)
            .for_each(|size| _ = painter.text([0.0, 0.0], 'W', &TextStyle::new(150.0 + size as f32, Color::CLEAR)));
        stage.draw()
    };
    assert_eq!(differing(&paint(0), &paint(30), 0), 0.0);
}

#[test]
fn a_minimap_places_icons_and_the_cameras_frame() {
    let mut stage = Stage::above();
    let terrain = texture(&mut stage, 1, |_, _| BLUE);
    // Two pixels a metre. The camera sees x and z from -4 to 4.
    let map = Minimap::new(Rect::new(8.0, 8.0, 48.0, 48.0), Rect::new(-8.0, -12.0, 24.0, 24.0), terrain);
    assert_eq!(map.to_world(Vec2::new(44.0, 20.0)), Vec3::new(10.0, 0.0, -6.0));
    overlay(&mut stage).paint().minimap(&map.frame(2.0, Color::WHITE), |icons| {
        icons.rect(Rect::around(map.to_map(Vec3::new(10.0, 5.0, -6.0)), [4.0, 4.0]), color(RED));
        icons.rect(Rect::around(map.to_map(Vec3::new(16.0, 0.0, 12.0)), [4.0, 4.0]), color(GREEN));
    });
    let picture = stage.draw();
    assert_eq!(extent(&picture, |found| found == BLUE), [8, 8, 56, 56]);
    assert_eq!(extent(&picture, |found| found == RED), [42, 18, 46, 22]);
    assert_eq!(extent(&picture, |found| found == GREEN), [54, 54, 56, 56]);
    assert_eq!(extent(&picture, |found| found == WHITE), [15, 23, 33, 41]);
    assert_eq!(pixel(&picture, 24, 32), BLUE);
}

#[test]
fn a_minimap_shows_the_fog_of_war() {
    let mut stage = crate::particle_looks::half_in_fog(DEVICES[0]);
    let terrain = texture(&mut stage, 1, |_, _| GREEN);
    let map = Minimap::new(Rect::new(0.0, 0.0, 64.0, 64.0), Rect::new(-2.0, -4.0, 8.0, 8.0), terrain);
    overlay(&mut stage).paint().minimap(&map.fog(Color::rgba(0xff0000c0)), |_| {});
    let picture = stage.draw();
    assert_eq!(pixel(&picture, 8, 32), GREEN);
    assert_near(pixel(&picture, 24, 32), [srgb(192.0 / 255.0), srgb(63.0 / 255.0), 0], 1);
}

#[test]
fn bad_numbers_and_other_cameras_items_are_left_out() {
    let mut stage = Stage::front();
    let other = stage.scene().spawn_camera(Camera::default(), Transform::IDENTITY).unwrap();
    let mut painter = overlay(&mut stage).paint();
    let whole = Rect::new(0.0, 0.0, 64.0, 64.0);
    painter.for_camera(other).rect(whole, color(RED));
    painter.rect(Rect::new(f32::NAN, 0.0, 9.0, 9.0), Color::WHITE);
    painter.circle([9.0, 9.0], f32::INFINITY, Color::WHITE);
    painter.sweep(whole, f32::NAN, Color::WHITE);
    painter.at_world(Vec3::NAN).rect(whole, Color::WHITE);
    painter.image(whole, TextureId::from_bits(0));
    for size in [f32::NAN, 0.0, -4.0] {
        painter.text([0.0, 0.0], "a b", &TextStyle::new(size, Color::WHITE).wrap(9.0));
    }
    let picture = stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    assert!(picture.rgba.chunks(4).all(|pixel| pixel[..3] == BLACK));
    let warnings = stage.renderer.take_diagnostics();
    assert!(warnings.has("not-finite") && warnings.has("stale-handle") && !warnings.has_errors(), "{warnings}");
    assert_eq!(pixel(&stage.renderer.snapshot(other, stage.size).unwrap(), 9, 9), RED);
}

#[test]
fn horde3d_quads_span_the_aspect_and_their_v_runs_upward() {
    let mut stage = Stage::front();
    stage.size = [128, 64];
    let map = texture(&mut stage, 16, |_, y| if y < 8 { WHITE } else { BLUE });
    let material = Material::with_shader("shaders/overlay.shader").texture("albedoMap", map);
    let material = stage.scene().add_material(material).unwrap();
    let quad = [[1.0, 0.0, 0.0, 1.0], [1.0, 0.5, 0.0, 0.0], [2.0, 0.5, 1.0, 0.0], [2.0, 0.0, 1.0, 1.0]];
    overlay(&mut stage).show_quads(&[quad], [1.0, 0.0, 1.0, 1.0], material).unwrap();
    let picture = stage.draw();
    assert_eq!(extent(&picture, |found| found != BLACK), [64, 0, 128, 32]);
    assert_eq!([8, 24].map(|y| pixel(&picture, 96, y)), [[255, 0, 255], BLUE]);
    overlay(&mut stage).clear_quads();
    assert_eq!(pixel(&stage.draw(), 96, 8), BLACK);
}
