//! `dissect`.

use crate::program::*;

#[test]
fn it_writes_a_page_and_prints_the_same_figures() {
    let folder = Folder::new();
    let line = format!("dissect card.gltf {FRONT} {PLAIN} --size 32x32 --frames 2 -o frame.html --json");
    let figures = folder.ends(0, &line).json();
    let opaque = figures["stages"].as_array().unwrap().iter().find(|stage| stage["id"] == "Opaque").unwrap();
    assert_eq!((&opaque["triangles"], &figures["objects"][0]["fate"]), (&2.into(), &"drawn".into()));
    // Both texts are parsed, since a float that is parsed and printed again may change in its last digit.
    let page = folder.read("frame.html");
    let mut values = serde_json::Deserializer::from_str(page.split_once(r#"{"figures":"#).unwrap().1).into_iter();
    let in_page: serde_json::Value = values.next().unwrap().unwrap();
    assert_eq!(in_page, figures);
    let is_first = |frames: &str| {
        folder.ends(0, &format!("dissect card.gltf --size 32x32 --json {frames}")).json()["is_first_frame"] == true
    };
    assert!(is_first("--frames 1") && !is_first(""));

    folder.ends(2, "dissect card.gltf");
    folder.ends(1, "dissect missing.gltf -o frame.html");
    assert!(folder.read("frame.html").starts_with("<!doctype html>"));
}
