//! Captures and their reports.

use std::process::Command;

use base64::Engine;
use serde_json::{Value, json};
use stagelight::capture::{Detail, Report};
use stagelight::glam::Vec3;
use stagelight::{AlphaMode, Backend, Light, Material, Tier, Transform, View};

use crate::stage::*;

const NASTY: &str = "</script><b id=mine>Größe<!--";

fn dissect(stage: &mut Stage) -> (Report, stagelight::Image) {
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let report = stagelight::dissect(&mut stage.renderer, View::new(stage.camera, &canvas)).unwrap();
    (report, stage.renderer.read(&canvas).unwrap())
}

fn figures(report: &Report) -> Value {
    serde_json::from_str(&report.to_json()).unwrap()
}

fn stage_index(report: &Report, id: &str) -> usize {
    report.capture().pipeline.stages.iter().position(|stage| stage.id == id).unwrap()
}

/// An opaque red card on the left, and a blended blue one on the right. Each covers 16 by 16 pixels.
fn two_cards(stage: &mut Stage) {
    let red = stage.card(unlit(RED).named(NASTY), 0.5, [-1.0, 0.0, 0.0]);
    stage.scene().set_node_name(red, NASTY).unwrap();
    stage.card(unlit(BLUE).alpha(AlphaMode::Blend), 0.5, [1.0, 0.0, 0.0]);
}

#[test]
fn capturing_changes_no_pixel_and_shows_each_stage_on_every_device() {
    for (device, antialias) in DEVICES.into_iter().zip(["off", "msaa", "fxaa"]) {
        let mut stage = Stage::front_on(device);
        two_cards(&mut stage);
        stage.set("antialias", antialias);
        let (before, (report, during), after) = (stage.draw(), dissect(&mut stage), stage.draw());
        assert!(before == during && during == after, "{device:?}");

        let [opaque, blended] = ["Opaque", "Transparent"].map(|id| &report.capture().stages[stage_index(&report, id)]);
        let sides = |picture: &Option<std::sync::Arc<stagelight::capture::Picture>>| {
            [0.25, 0.75].map(|x| at(&picture.as_ref().unwrap().image, x, 0.5).map(|part| part / 200 * 255))
        };
        assert_eq!(
            [sides(&opaque.frame), sides(&blended.frame), sides(&blended.alone)],
            [[RED, BLACK], [RED, BLUE], [BLACK, BLUE]],
            "{device:?}"
        );
        let last = report.capture().stages.iter().rev().find_map(|stage| stage.frame.as_ref());
        assert!(last.unwrap().image == during, "{device:?}");
    }
}

#[test]
fn a_stage_has_its_own_draws_pixels_edges_and_depth() {
    let mut stage = Stage::front_on((Backend::Vulkan, Tier::Auto));
    two_cards(&mut stage);
    let (report, _) = dissect(&mut stage);
    let index = stage_index(&report, "Opaque");
    let (opaque, captured) = (&figures(&report)["stages"][index], &report.capture().stages[index]);
    assert_eq!((&opaque["draw_calls"], &opaque["triangles"]), (&1.into(), &2.into()));
    // A rasteriser also runs the shader beside a triangle's edge.
    assert!((256..=512).contains(&opaque["pixels"].as_u64().unwrap()), "{opaque}");
    assert!(opaque["xml"].as_str().unwrap().contains("<DrawGeometry") && opaque["line"].as_u64().unwrap() > 1);
    let edges = captured.wireframe.as_ref().unwrap().image.rgba.chunks(4).filter(|pixel| pixel[0] > 0).count();
    assert!((70..=90).contains(&edges), "four sides and a diagonal of 16 pixels, not {edges}");
    let depth = captured.writes.iter().find(|picture| picture.name.ends_with("depth")).unwrap();
    assert_eq!([0.25, 0.75].map(|x| at(&depth.image, x, 0.5)), [[255; 3], BLACK]);
}

#[test]
fn a_figure_that_the_device_cannot_measure_is_null_and_the_next_frame_is_steady_again() {
    let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
    two_cards(&mut stage);
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let view = View::new(stage.camera, &canvas);
    let stats = stage.renderer.render(&[view.captured(Detail::Costs)]).unwrap();
    let total = figures(&Report::take(&mut stage.renderer, &stats).unwrap())["total"].take();
    assert!(
        total["pixels"].is_null() && total["gpu_ms"].is_null() && total["draw_calls"] == stats.draw_calls,
        "{total}"
    );
    let [_, steady] = [(); 2].map(|()| stage.renderer.render(&[view]).unwrap());
    assert_eq!((steady.draw_calls, steady.graph_compiles, steady.gpu_objects_created), (stats.draw_calls, 0, 0));
    assert!(Report::take(&mut stage.renderer, &steady).is_err());
}

#[test]
fn each_object_is_told_why_it_cannot_be_seen() {
    let mut stage = Stage::front();
    stage.pipeline(r#"<Pipeline><CommandQueue><Stage id="All"><ClearTarget depthBuf="true" colBuf0="true"/><DrawGeometry context="FORWARD" class="~Ghost"/></Stage></CommandQueue></Pipeline>"#);
    stage.write("broken.wesl", "fn surface(");
    let cases = [
        ("drawn", unlit(RED), [0.0, 0.0, 1.0]),
        ("occluded", unlit(RED), [0.0, 0.0, -5.0]),
        ("outside-frustum", unlit(RED), [9.0, 0.0, 0.0]),
        ("hidden", unlit(RED), [1.0, 0.0, 0.0]),
        ("other-layer", unlit(RED), [1.0, 0.0, 0.0]),
        ("filtered-by-class", unlit(RED).class("Ghost"), [1.0, 0.0, 0.0]),
        ("no-context", unlit(RED).alpha(AlphaMode::Blend), [1.0, 0.0, 0.0]),
        ("failed-to-load", Material::with_shader("broken.wesl"), [1.0, 0.0, 0.0]),
    ];
    for (name, material, place) in cases {
        let (node, scene) = (stage.card(material, 0.5, place), stage.scene());
        scene.set_node_name(node, name).unwrap();
        scene.set_visible(node, name != "hidden").unwrap();
        scene.set_layers(node, u32::from(name != "other-layer")).unwrap();
    }
    let figures = figures(&dissect(&mut stage).0);
    let objects = figures["objects"].as_array().unwrap();
    assert!(objects.len() == 8 && objects.iter().all(|object| object["name"] == object["fate"]), "{objects:#?}");
    assert!(figures["problems"][0].as_str().unwrap().contains("broken.wesl"));
}

#[test]
fn advice_names_an_unread_target_a_needless_copy_a_needless_split_and_a_broken_batch() {
    let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
    let advice = |stage: &mut Stage| {
        let figures = figures(&dissect(stage).0);
        figures["advice"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["id"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    two_cards(&mut stage);
    assert_eq!(advice(&mut stage), [""; 0]);

    let scene = stage.scene();
    let (mesh, materials) =
        (scene.add_mesh(quad(0.1)).unwrap(), [RED, GREEN].map(|color| scene.add_material(unlit(color)).unwrap()));
    (0..20).for_each(|index| {
        _ = scene.spawn(mesh, materials[usize::from(index == 0)], Transform::from_translation(Vec3::Y)).unwrap()
    });
    let (draw, copy) = (
        r#"<DrawGeometry context="FORWARD"/>"#,
        r#"<DrawQuad shader="shaders/stagelight/copy.wesl" context="STRETCH"/>"#,
    );
    let begin = |target: &str| {
        format!(r#"<SwitchTarget target="{target}"/><ClearTarget depthBuf="true" colBuf0="true"/>{draw}"#)
    };
    let show = |from: &str, to: &str| {
        format!(r#"<SwitchTarget target="{to}"/><BindBuffer sampler="source" sourceRT="{from}" bufIndex="0"/>{copy}"#)
    };
    let targets =
        ["A", "B", "LOST"].map(|id| format!(r#"<RenderTarget id="{id}" depthBuf="true" numColBufs="1"/>"#)).concat();
    let resume = format!(r#"<SwitchTarget target="A"/><BindBuffer sampler="source" sourceRT="B" bufIndex="0"/>{draw}"#);
    let commands = [begin("LOST"), begin("A"), begin("B"), resume, show("A", "A"), show("A", "")].concat();
    stage.pipeline(&format!(
        "<Pipeline><Setup>{targets}</Setup><CommandQueue><Stage>{commands}</Stage></CommandQueue></Pipeline>"
    ));
    assert_eq!(advice(&mut stage), ["unread-target", "avoidable-copy", "avoidable-split", "broken-batch"]);
}

#[test]
fn a_first_frame_says_so_and_counts_the_lights_that_its_own_readback_does() {
    let build = || {
        let mut stage = Stage::above_on((Backend::Vulkan, Tier::Auto));
        // Two reach only the air over the floor, which the GPU alone can tell.
        for [x, y] in [[-2.0, 1.0], [0.0, 6.0], [1.0, 6.0]] {
            crate::lights::lamp(&mut stage, Light::point(8.0).range(2.0), [x, y, 0.0]);
        }
        stage.block(Vec3::new(-2.6, 0.0, 0.4), Vec3::new(-2.2, 0.4, 0.8));
        stage
    };
    let (late, faces) = crate::lights::figures(&mut build());
    let mut stage = build();
    let [first, second] = [(); 2].map(|()| figures(&dissect(&mut stage).0));
    assert_eq!((&first["is_first_frame"], &second["is_first_frame"]), (&true.into(), &false.into()));
    assert!(faces > 0 && late.counter("lights.shaded") == Some(1));
    for (figures, faces) in [(first, faces), (second, 0)] {
        assert_eq!(
            (&figures["counters"]["lights.shaded"], &figures["counters"]["shadow_views_drawn"]),
            (&1.into(), &faces.into())
        );
    }
}

#[test]
fn a_stages_draws_alone_leave_out_its_copy_of_the_picture() {
    use stagelight::features::particles::{Blend, Play};

    use crate::particle_looks::{play, square};
    let mut stage = Stage::front();
    stage.card(unlit(RED), 2.0, [0.0, 0.0, -1.0]);
    play(&mut stage, [square().blend(Blend::Heat(0.3)), square().color([0.0, 1.0, 0.0, 1.0])], Play::at([0.0; 3]));
    let (report, _) = dissect(&mut stage);
    let alone = &report.capture().stages[stage_index(&report, "Particles")].alone.as_ref().unwrap().image;
    assert!(at(alone, 0.5, 0.5)[1] > 200 && at(alone, 0.1, 0.1) == BLACK);
}

/// What `dissect_driver.js` sees of a report in a narrow window, opened at a link to the stage `Sky`.
fn seen_in_chromium(stage: &Stage, report: &Report) -> Value {
    let driver = format!("<body><script>{}</script>", include_str!("dissect_driver.js"));
    let page = stage.write("frame.html", report.to_html().unwrap().replacen("<body>", &driver, 1));

    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    let quiet =
        ["background-networking", "component-update", "gpu", "quic", "sync"].map(|name| format!("--disable-{name}"));
    chromium
        .args(["--headless", "--no-first-run", "--enable-logging=stderr", "--dump-dom"])
        .args(["--window-size=520,900", "--virtual-time-budget=20000"])
        .args(quiet);
    // Chromium refuses to run as root with its sandbox.
    #[cfg(unix)]
    chromium.args((std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0).then_some("--no-sandbox"));
    let output = chromium
        .arg(format!("--user-data-dir={}", stage.folder.path().join("profile").display()))
        .arg(format!("file://{}#stage-Sky", page.display()))
        .output();
    let output = output.expect("this test needs Chromium: run scripts/setup, or name it in CHROMIUM");
    let (dom, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(!log.contains("CONSOLE"), "{log}");
    let (_, rest) = dom.split_once("data-seen=\"").unwrap_or_else(|| panic!("the driver did not finish: {log}"));
    serde_json::from_str(&percent_encoding::percent_decode_str(rest.split('"').next().unwrap()).decode_utf8().unwrap())
        .unwrap()
}

#[test]
fn the_page_works_in_chromium_asks_for_nothing_and_ends_with_the_exact_frame() {
    let mut stage = Stage::front();
    two_cards(&mut stage);
    stage.sun(Vec3::ONE);
    for _ in 0..248 {
        stage.card(unlit(RED), 0.01, [-1.0, 0.0, 0.1]);
    }
    // A target of the user's, whose name has nothing to do with shadows.
    stage.pipeline(
        r#"<Pipeline><Setup><RenderTarget id="NOT_A_SHADOW" depthBuf="false" numColBufs="1" scale="0.5"/></Setup><CommandQueue>
        <Stage id="Aside"><SwitchTarget target="NOT_A_SHADOW"/><ClearTarget colBuf0="true"/></Stage>
        <Include source="stagelight/forward.pipeline.xml"/></CommandQueue></Pipeline>"#,
    );
    let (report, frame) = dissect(&mut stage);
    let seen = seen_in_chromium(&stage, &report);

    let (stages, index) = (&seen["stages"], |id| stage_index(&report, id));
    let ids: Vec<&str> = report.capture().pipeline.stages.iter().map(|stage| stage.id.as_str()).collect();
    assert_eq!((&stages["titles"], &stages["changed"][index("Transparent")]), (&json!(ids), &json!("256")));
    let reasons =
        ["Transparent", "Clear", "SunShadows", "Grass"].map(|id| stages["reasons"][index(id)].as_str().unwrap());
    assert_eq!(
        reasons.map(|reason| &reason[..reason.len().min(14)]),
        ["", "No pixel chang", "It draws to ot", "It did not run"]
    );
    assert!(stages["faintest"].as_f64().unwrap() >= 4.5, "{}", stages["faintest"]);
    let png = base64::engine::general_purpose::STANDARD
        .decode(stages["last"].as_str().unwrap().strip_prefix("data:image/png;base64,").unwrap());
    assert_eq!(image::load_from_memory(&png.unwrap()).unwrap().to_rgba8().into_raw(), frame.rgba);

    // At "After", all of the earlier picture is clipped away.
    let at = json!([["inset(0px 0px 0px 100%)", 100], ["inset(0px 0px 0px 30%)", 30]]);
    assert_eq!(seen["wipe"], json!({ "ends": ["Before", "After"], "labels": ["After", "Before"], "at": at }));
    assert_eq!(seen["navigation"], json!({ "movedByClick": false, "stepped": ["Sky", true], "linked": "Opaque" }));
    assert_eq!(seen["costs"], json!({ "inOrder": "Aside", "most": "SunShadows", "least": "0" }));
    assert_eq!((&seen["objects"]["atFirst"], &seen["objects"]["distinct"]), (&json!(200), &json!(250)));
    assert_eq!((&seen["objects"]["found"], &seen["objects"]["counts"][0]), (&json!([NASTY]), &json!("All 1")));
    let expected = json!({ "opened": "Sky", "cut": [], "isFirst": true, "shadowMaps": ["sun shadows"], "history": [],
        "zooms": [true, true], "injected": false, "requests": 0 });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&seen[key], value, "{key}");
    }
}

#[test]
fn the_page_explains_motion_vectors_history_and_the_preset() {
    let mut stage = Stage::front();
    two_cards(&mut stage);
    stage.set("quality", "medium");
    stage.set("antialias", "taa");
    let [_, (report, _)] = [(); 2].map(|()| dissect(&mut stage));
    let seen = seen_in_chromium(&stage, &report);
    let history = seen["history"].as_array().unwrap();
    assert!(history.contains(&json!("frame_motion")) && history.contains(&json!("previous taa colors")), "{history:?}");
    assert!(seen["preset"].as_str().unwrap().starts_with("The preset is medium.") && seen["isFirst"] == false);
}
