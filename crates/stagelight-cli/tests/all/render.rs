//! `render`: cameras, time, and the files that it writes.

use image::ColorType;
use serde_json::json;

use crate::program::*;

#[test]
fn the_camera_options_take_either_form_and_negative_numbers() {
    let folder = Folder::new();
    let spaced = folder.render("card.gltf --eye -1,-1,2 --target -1,-1,0 --fov 90 --time -1");
    assert_eq!([at(&spaced, 0.75, 0.25), at(&spaced, 0.5, 0.5)], [RED, BLACK]);
    assert_eq!(spaced.pixels().filter(|pixel| pixel.0 == RED).count(), 8 * 8);
    assert_eq!(spaced, folder.render("card.gltf --eye=-1,-1,2 --target=-1,-1,0 --fov=90 --time=-1"));
}

#[test]
fn a_model_with_no_camera_fills_the_picture_whatever_its_size_and_place() {
    let folder = Folder::new();
    for (scale, shift) in [(1.0, 0.0), (1e-3, 0.0), (500.0, 4000.0)] {
        let mut model = card();
        model["nodes"][0] = json!({"mesh": 0, "scale": [scale, scale, scale], "translation": [shift, shift, 0.0]});
        folder.write("card.gltf", model.to_string());
        let picture = folder.render("card.gltf --animation none --size 100x100");
        let drawn = || picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == RED);
        let (top, bottom) = (drawn().map(|(_, y, _)| y).min().unwrap(), drawn().map(|(_, y, _)| y).max().unwrap());
        assert!((5..9).contains(&top) && (91..95).contains(&bottom), "{scale}: rows {top} to {bottom}");
    }
}

#[test]
fn a_good_run_on_a_server_prints_no_error() {
    let folder = Folder::new();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_stagelight"));
    command.arg("render").arg(folder.path("card.gltf")).args(["--size", "8x8", "-o"]).arg(folder.path("out.png"));
    let output =
        command.env_remove("XDG_RUNTIME_DIR").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("error"), "{said}");
}

#[test]
fn one_picture_frames_its_own_pose_and_numbered_ones_share_a_camera() {
    let folder = Folder::new();
    let red = |picture: &image::RgbImage| picture.pixels().filter(|pixel| pixel.0 == RED).count();
    let [early, late] = [0, 1].map(|time| red(&folder.render(&format!("card.gltf --animation Slide --time {time}"))));
    let still = red(&folder.render("card.gltf --animation none"));
    assert!(early.abs_diff(still) * 50 < still && late.abs_diff(still) * 50 < still, "{early} {late} {still}");
    folder.ends(0, &format!("render card.gltf {PLAIN} --size 32x32 --animation Slide --frames 2 --fps 1 -o {{}}.png"));
    assert_ne!(folder.picture("0.png"), folder.picture("1.png"));
}

#[test]
fn the_files_first_camera_is_used() {
    let (folder, mut model) = (Folder::new(), card());
    model["cameras"] =
        json!([{"type": "perspective", "perspective": {"yfov": std::f32::consts::FRAC_PI_2, "znear": 0.1}}]);
    model["nodes"] = json!([{"mesh": 0}, {"camera": 0, "translation": [1, 0, 2]}]);
    model["scenes"][0]["nodes"] = json!([0, 1]);
    folder.write("card.gltf", model.to_string());
    let picture = folder.render("card.gltf");
    assert_eq!([at(&picture, 0.25, 0.5), at(&picture, 0.5, 0.5)], [RED, BLACK]);
}

#[test]
fn braces_number_the_frames_and_otherwise_the_last_is_kept() {
    let folder = Folder::new();
    let options = format!("card.gltf {FRONT} --frames 11 --fps 10");
    folder.ends(0, &format!("render {options} {PLAIN} --size 32x32 --animation Slide -o {{}}.png"));
    assert_eq!(folder.names(), (0..11).map(|frame| format!("{frame:02}.png")).collect::<Vec<_>>());
    let [first, last] = ["00.png", "10.png"].map(|name| folder.picture(name).into_rgb8());
    assert_eq!([at(&first, 0.5, 0.5), at(&last, 0.5, 0.5), at(&last, 0.75, 0.5)], [RED, BLACK, RED]);
    assert_eq!(last, folder.render(&format!("{options} --animation 1")));
    assert_eq!(last, folder.render(&format!("card.gltf {FRONT} --animation Slide --time 3")));
}

#[test]
fn a_picture_has_alpha_only_if_its_background_has() {
    let folder = Folder::new();
    folder.render("card.gltf --background 204060ff");
    assert_eq!(folder.picture("out.png").color(), ColorType::Rgb8);
    assert_eq!(at(&folder.picture("out.png").into_rgb8(), 0.0, 0.0), [32, 64, 96]);
    folder.render("card.gltf --background 00000000");
    let picture = folder.picture("out.png").into_rgba8();
    assert_eq!([picture[(0, 0)].0, picture[(16, 16)].0], [[0; 4], [255, 0, 0, 255]]);
}

#[test]
fn a_horde3d_scene_is_not_encoded_and_uses_its_cameras_pipeline() {
    let folder = Folder::new();
    folder.write("level/a.scene.xml", r#"<Group><Camera name="eye" pipeline="own.pipeline.xml" /></Group>"#);
    folder.write("level/own.pipeline.xml", pipeline(r#"<ClearTarget colBuf0="true" col_R="0.2" col_A="1" />"#));
    assert_eq!(at(&folder.render("level/a.scene.xml"), 0.5, 0.5), [51, 0, 0]);
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_earlier_picture() {
    let folder = Folder::new();
    folder.write("out.png", "earlier");
    folder.write("cut.gltf", &card().to_string()[..100]);
    folder.write("bad.wesl", fill("1.0, 0.0, blue"));
    folder.write("bad.pipeline.xml", pipeline(r#"<DrawQuad shader="bad.wesl" />"#));
    let before = folder.names();
    for (line, parts) in [
        ("gone.glb", &["missing-file", "gone.glb"][..]),
        ("cut.gltf", &["cut.gltf"]),
        ("demo:nowhere", &["unknown-demo"]),
        ("card.gltf --pipeline bad.pipeline.xml", &["bad.wesl:3:"]),
        ("card.gltf --pipeline forwrad", &["did you mean \"forward\""]),
        ("card.gltf --set tonmap=none", &["did you mean \"tonemap\""]),
        ("card.gltf --set tonemap=vivid", &["vivid", "aces"]),
        ("card.gltf --set tier=lowe", &["did you mean \"low\""]),
        ("card.gltf --stage Tonmap=off", &["did you mean \"Tonemap\""]),
        ("card.gltf --animation Slid", &["did you mean \"Slide\""]),
        ("card.gltf --content nowhere", &["nowhere"]),
        ("card.gltf --eye 1,1,1 --target 1,1,1", &["bad-camera"]),
        ("card.gltf --size 32768x32768", &["32768"]),
        ("card.gltf -o card.gltf", &["unwritable-file", ".png"]),
        ("card.gltf -o nowhere/out.png", &["unwritable-file", "nowhere"]),
    ] {
        assert_eq!(folder.ends(1, &format!("render -o out.png --size 8x8 {line}")).says(parts).out, "");
        assert_eq!((folder.read("out.png").as_str(), &folder.names()), ("earlier", &before), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_it_says_what_to_install() {
    let outcome = Folder::new().ends(1, "render card.gltf -o out.png --backend metal");
    outcome.says(&["no graphics adapter", "mesa-vulkan-drivers"]);
}
