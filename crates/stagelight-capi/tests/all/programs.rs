//! Runs the programs of `tests/c`. Each says what it checks.

use std::process::Command;

use crate::display::Display;
use crate::installed::{compile, folder, in_crate, program, run};

fn built(name: &str, packages: &[&str]) -> Command {
    let path = folder(name).join(name);
    compile(&in_crate(&format!("tests/c/{name}.c")), packages, &path);
    program(&path)
}

macro_rules! programs {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            run(&mut built(stringify!($name), &["stagelight"]));
        }
    )*};
}

programs!(drawing, errors, files, scene, structs);

#[test]
fn links() {
    let mut program = built("links", &["stagelight"]);
    let work = program.get_current_dir().unwrap().to_owned();
    std::fs::create_dir_all(work.join("models")).unwrap();
    for (link, target) in [("models/inner.bin", "own.bin"), ("models/outer.bin", "../private.bin")] {
        std::fs::write(work.join("models").join(target), [0; 36]).unwrap();
        std::fs::remove_file(work.join(link)).ok();
        std::os::unix::fs::symlink(target, work.join(link)).unwrap();
    }
    run(&mut program);
}

#[test]
fn effects() {
    let mut program = built("effects", &["stagelight"]);
    std::fs::write(program.get_current_dir().unwrap().join("mono.ttf"), dejavu::sans_mono::regular()).unwrap();
    run(&mut program);
}

#[test]
fn windows() {
    let display = Display::open(&folder("windows-display"), [640, 360]);
    run(built("windows", &["stagelight", "x11-xcb"]).env("DISPLAY", &display.name));
}
