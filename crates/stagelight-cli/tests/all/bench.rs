//! `bench` and its JSON.

use serde_json::json;

use crate::program::*;

#[test]
fn the_figures_are_one_object_with_means_and_totals() {
    let line = format!("bench card.gltf --backend noop --frames 4 --set ambient=0 {PLAIN}");
    let folder = Folder::new();
    let figures = folder.ends(0, &format!("{line} --json --warmup 3")).json();
    for pointer in ["/first_frame_s", "/frame_ms/median", "/frame_ms/p99", "/passes/declared", "/passes/gpu"] {
        assert!(figures.pointer(pointer).unwrap().as_f64().unwrap() > 0.0, "{pointer}");
    }
    for pointer in ["/process_cpu_ms", "/passes/culled", "/lights/in_frustum", "/lights/shaded", "/shadow_views_drawn"]
    {
        assert!(figures.pointer(pointer).is_some(), "{pointer}");
    }
    assert!(figures["adapter"].as_str().unwrap().contains("Noop"));
    assert!(figures["transient_bytes"].as_f64().unwrap() <= figures["transient_bytes_unshared"].as_f64().unwrap());
    assert_eq!([&figures["graph_compiles"], &figures["gpu_objects_created"]], [&json!(0); 2]);

    let cold = folder.ends(0, &format!("{line} --json --warmup 0")).json();
    assert_eq!(cold["graph_compiles"], 1);
    assert!(folder.ends(0, &line).out.contains("ms median"));
}

#[test]
fn draws_and_triangles_are_counted_for_each_frame() {
    let folder = Folder::new();
    folder.write("once.pipeline.xml", pipeline(r#"<DrawGeometry context="FORWARD" />"#));
    let figures =
        folder.ends(0, "bench card.gltf --backend noop --json --pipeline once.pipeline.xml --set ambient=0").json();
    assert_eq!([&figures["draw_calls"], &figures["triangles"]], [&json!(1.0), &json!(2.0)]);
}
