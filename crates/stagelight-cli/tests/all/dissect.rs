//! `dissect`.

use crate::program::*;

#[test]
fn it_writes_a_page_and_prints_the_same_figures() {
    let folder = Folder::new();
    let figures = folder
        .ends(0, &format!("dissect card.gltf {FRONT} {PLAIN} --size 32x32 --frames 2 -o frame.html --json"))
        .json();
    let opaque = figures["stages"].as_array().unwrap().iter().find(|stage| stage["id"] == "Opaque").unwrap();
    assert_eq!((&opaque["triangles"], &figures["objects"][0]["fate"]), (&2.into(), &"drawn".into()));
    assert!(folder.read("frame.html").contains(&format!("\"cpu_ms\":{}", opaque["cpu_ms"])));
    folder.ends(2, "dissect card.gltf");
    folder.ends(1, "dissect missing.gltf -o frame.html");
    assert!(folder.read("frame.html").starts_with("<!doctype html>"));
}
