//! Builds the examples in each way that the manual gives, and runs them.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::display::{Display, Running};
use crate::installed::{STRICT, compile, folder, in_crate, prefix, program, run};

const PANEL: [u8; 3] = [0x10, 0x20, 0x30];

fn leads(pixel: [u8; 3], channel: usize) -> bool {
    (0..3).all(|other| other == channel || pixel[channel].saturating_sub(pixel[other]) > 15)
}

fn check_headless(path: &Path, is_static: bool) {
    assert_eq!(run(Command::new("readelf").arg("-d").arg(path)).contains("libstagelight"), !is_static);
    let printed: Vec<u8> = run(&mut program(path)).split_whitespace().map(|word| word.parse().unwrap()).collect();
    let &[red_box, green_ground, panel] = printed.as_chunks().0 else { panic!("{printed:?}") };
    assert!(leads(red_box, 0) && leads(green_ground, 1) && panel == PANEL, "{printed:?}");
    assert!(std::fs::read(path.with_file_name("headless.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn pkg_config_builds_the_example_against_either_library() {
    for package in ["stagelight", "stagelight-static"] {
        let path = folder(package).join("headless");
        compile(&in_crate("examples/headless.c"), &[package], &path);
        check_headless(&path, package.ends_with("static"));
    }
}

#[test]
fn cmake_builds_the_examples_against_either_library() {
    let build = folder("cmake");
    let options =
        [format!("-DCMAKE_PREFIX_PATH={}", prefix().display()), format!("-DCMAKE_C_FLAGS={}", STRICT.join(" "))];
    run(Command::new("cmake").arg("-S").arg(in_crate("examples")).arg("-B").arg(&build).args(options));
    run(Command::new("cmake").arg("--build").arg(&build));
    check_headless(&build.join("headless"), false);
    check_headless(&build.join("headless-static"), true);
    assert!(build.join("window").exists());
}

#[test]
fn the_header_is_c_and_cpp_and_has_no_padding() {
    let header = prefix().join("include/stagelight.h");
    for (language, standard) in [("c", "c99"), ("c", "c2x"), ("c++", "c++11"), ("c++", "c++20")] {
        let mut cc = Command::new("cc");
        cc.args(["-fsyntax-only", "-Wpadded", "-Wconversion", &format!("-std={standard}"), "-x", language]);
        // Windows defines these as nothing.
        run(cc.args(STRICT).args(["-Dnear=", "-Dfar=", "-Dsmall=", "-Dinterface=1"]).arg(&header));
    }
    let source = folder("cpp").join("main.cpp");
    std::fs::write(&source, "#include <stagelight.h>\nint main() { return sl_light_desc_default().shadows - 1; }")
        .unwrap();
    let mut cpp = Command::new("c++");
    cpp.arg(&source).arg("-I").arg(prefix().join("include")).arg("-L").arg(prefix().join("lib")).arg("-lstagelight");
    run(cpp.arg("-o").arg(source.with_extension("")));
    run(&mut program(&source.with_extension("")));
}

#[test]
fn the_sdl_example_draws_in_its_window_and_follows_the_mouse() {
    let work = folder("window");
    compile(&in_crate("examples/window.c"), &["stagelight", "sdl2"], &work.join("window"));
    let display = Display::open(&work, [640, 360]);
    let pixel = |x: usize, y: usize| display.pixels()[y * 640 + x];
    display.send("mousemove 5 100");
    let mut command = program(&work.join("window"));
    let mut window = Running(command.env("DISPLAY", &display.name).env("SDL_VIDEODRIVER", "x11").spawn().unwrap());
    // Only a test that has failed waits this long.
    let deadline = Instant::now() + Duration::from_secs(180);
    let mut until = |what: &str, holds: &dyn Fn() -> bool| {
        while !holds() {
            assert!(window.0.try_wait().unwrap().is_none() && Instant::now() < deadline, "never saw {what}");
            std::thread::sleep(Duration::from_millis(50));
        }
    };
    until("the red box", &|| leads(pixel(320, 180), 0) && pixel(200, 28) == PANEL);
    display.send("mousemove 320 180");
    until("the box turn blue", &|| leads(pixel(320, 180), 2));
    // SDL turns this signal into the event that closing the window gives.
    run(Command::new("sh").args(["-c", &format!("kill -TERM {}", window.0.id())]));
    assert!(window.0.wait().unwrap().success());
}
