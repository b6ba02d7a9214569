use stagelight::features::static_shadows::StaticShadows;
use stagelight::{Aabb, Gpu, NodeId};

use super::*;

/// A roof 2 m up, which shades x from -1 to 1 and z from -1 to 1.
fn roofed(device: (Backend, Tier)) -> (Stage, NodeId) {
    let mut stage = floor(device);
    stage.sun(WEST);
    stage.set("static_shadow_size", "512");
    let roof = stage.block(Vec3::new(-3.0, 2.0, -1.0), Vec3::new(-1.0, 2.01, 1.0));
    let region = Aabb::new(Vec3::new(-4.0, 0.0, -4.0), Vec3::new(4.0, 3.0, 4.0));
    stage.renderer.feature_mut::<StaticShadows>().unwrap().bake(region);
    (stage, roof)
}

#[test]
fn the_map_shades_the_floor_and_what_moves_and_is_drawn_once() {
    for device in DEVICES {
        let (mut stage, _) = roofed(device);
        let cart = stage.block(Vec3::new(-0.4, 0.0, 2.6), Vec3::new(0.4, 0.1, 3.4));
        stage.draw();
        stage.scene().set_translation(cart, Vec3::new(0.0, 0.05, 2.0)).unwrap();
        let picture = stage.draw();
        let sunlit = on_floor(&picture, 3.0, -3.0);
        assert!((light(sunlit) - 0.48 * 0.5f32.sqrt()).abs() < 0.02, "{sunlit:?}");
        assert_eq!([-0.8, 0.0, 0.8].map(|x| on_floor(&picture, x, 0.0)), [BLACK; 3]);
        [(1.2, 0.0), (0.0, -1.2), (0.0, 2.0)]
            .into_iter()
            .for_each(|(x, z)| assert_near(on_floor(&picture, x, z), sunlit, 3));

        stage.scene().set_translation(cart, Vec3::new(0.0, 0.05, 0.0)).unwrap();
        assert_eq!(frame(&mut stage).counter("shadow_views_drawn"), Some(0));
        assert_eq!(on_floor(&stage.draw(), 0.0, 0.0), BLACK);
    }
}

#[test]
fn a_change_redraws_its_part_as_a_whole_bake_would() {
    let (mut stage, roof) = roofed(ANY);
    stage.block(Vec3::new(-3.0, 2.0, 2.0), Vec3::new(-1.0, 2.01, 3.0));
    stage.draw();
    stage.scene().remove_node(roof).unwrap();
    stage.block(Vec3::new(-1.0, 2.0, -3.0), Vec3::new(0.0, 2.01, -2.0));
    let patched = stage.draw();
    assert_eq!(
        [(0.0, 2.5), (1.5, -2.5), (0.0, 0.0)].map(|(x, z)| on_floor(&patched, x, z) == BLACK),
        [true, true, false]
    );
    stage.renderer.replace_gpu(Gpu::open(ANY.0, ANY.1).unwrap());
    assert_eq!(differing(&patched, &stage.draw(), 0), 0.0);
}

#[test]
fn on_bakes_any_scene_and_off_leaves_it_to_the_cascades() {
    let (mut stage, _) = roofed(ANY);
    stage.renderer.feature_mut::<StaticShadows>().unwrap().clear();
    let mobile = stage.pipeline("mobile");
    stage.renderer.set_stage(mobile, "SunShadows", false).unwrap();
    for (mode, shaded) in [("auto", false), ("on", true), ("off", false)] {
        stage.set("static_shadows", mode);
        assert_eq!(on_floor(&stage.draw(), 0.0, 0.0) == BLACK, shaded, "{mode}");
    }
    stage.renderer.set_stage(mobile, "SunShadows", true).unwrap();
    assert_eq!(on_floor(&stage.draw(), 0.0, 0.0), BLACK);
}

#[test]
fn an_exported_map_comes_back_with_painted_light_shade_and_colour() {
    for device in DEVICES {
        let (mut stage, _) = roofed(device);
        let path = stage.folder.path().join("sun.png");
        stage.set("static_shadow_export", path.to_str().unwrap());
        let plain = stage.draw();
        let mut painting = image::open(&path).unwrap().into_rgb8();
        // The sun sees the region 8 m wide and (8 + 3) / sqrt 2 high, and the roof 2 by 2 / sqrt 2.
        let dark = painting.pixels().filter(|texel| texel.0 == BLACK).count() as f32 / (512.0 * 512.0);
        assert!((dark / (4.0 / 88.0) - 1.0).abs() < 0.06, "{dark}");

        stage.set("static_shadow_paint", "sun.png");
        assert_eq!(differing(&plain, &stage.draw(), 3), 0.0);
        assert!(stage.renderer.files().contains(&path));

        // Looking along +X, +Z is on the right.
        for (x, _, texel) in painting.enumerate_pixels_mut() {
            texel.0 = if x < 128 {
                BLACK
            } else if x < 384 {
                [255; 3]
            } else {
                RED
            };
        }
        painting.save(&path).unwrap();
        stage.renderer.reload(std::slice::from_ref(&path)).unwrap();
        let (painted, sunlit) = (stage.draw(), on_floor(&plain, 2.0, 3.0));
        assert_near(on_floor(&painted, 0.0, 0.0), sunlit, 3);
        assert_near(on_floor(&painted, 2.0, -3.0), BLACK, 1);
        assert_near(on_floor(&painted, 2.0, 3.0), [sunlit[0], 0, 0], 1);

        std::fs::write(&path, "half a file").unwrap();
        assert!(stage.renderer.reload(&[path]).is_err());
        assert_eq!(differing(&painted, &stage.draw(), 0), 0.0);
    }
}

#[test]
fn a_missing_painting_is_taken_up_when_it_appears() {
    let (mut stage, _) = roofed(ANY);
    assert_ne!(on_floor(&stage.draw(), 2.0, 3.0), BLACK);
    let mut night = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(4, 4).write_to(&mut night, image::ImageFormat::Png).unwrap();
    stage.set("static_shadow_paint", "late.png");
    stage.appears("late.png", night.into_inner());
    assert_near(on_floor(&stage.draw(), 2.0, 3.0), BLACK, 1);
}

#[test]
fn an_export_never_replaces_a_file_and_a_missing_painting_is_reported() {
    let (mut stage, _) = roofed(ANY);
    let path = stage.write("painted.png", "hours of work");
    stage.set("static_shadow_export", path.to_str().unwrap());
    stage.set("static_shadow_paint", "absent.png");
    assert_eq!(problems(&mut stage), ["missing-file", "export-failed"]);
    assert_eq!(std::fs::read(path).unwrap(), b"hours of work");
}
