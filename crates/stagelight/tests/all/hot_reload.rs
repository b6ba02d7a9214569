//! Files are edited, broken and mended under a running renderer.
#![cfg(feature = "hot-reload")]

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use stagelight::{Error, Transform, Watcher};

use crate::stage::*;

/// Polls as a game's loop would, until a save has been acted on. The limit only ends a test that has failed.
#[track_caller]
fn saved(watcher: &mut Watcher, stage: &mut Stage) -> Result<(), Error> {
    let started = Instant::now();
    while !watcher.poll(&mut stage.renderer)? {
        assert!(started.elapsed() < Duration::from_secs(20), "the save was not noticed");
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

/// The colour in the middle, once every part of a save has been acted on without an error.
#[track_caller]
fn shows(watcher: &mut Watcher, stage: &mut Stage, expected: [u8; 3]) {
    let started = Instant::now();
    loop {
        let outcome = saved(watcher, stage);
        let found = at(&stage.renderer.snapshot(stage.camera, stage.size).unwrap(), 0.5, 0.5);
        if outcome.is_ok() && found == expected {
            return drop(stage.renderer.take_diagnostics());
        }
        assert!(started.elapsed() < Duration::from_secs(20), "found {found:?} after {outcome:?}");
    }
}

/// The text of the next failed reload.
#[track_caller]
fn fails(watcher: &mut Watcher, stage: &mut Stage) -> String {
    std::iter::repeat_with(|| saved(watcher, stage)).find_map(Result::err).unwrap().to_string()
}

fn middle(stage: &mut Stage) -> [u8; 3] {
    at(&stage.draw(), 0.5, 0.5)
}

fn fill(imports: &str, color: &str) -> String {
    format!("{imports}\n@fragment\nfn fill() -> @location(0) vec4f {{\n    return vec4f({color}, 1.0);\n}}\n")
}

fn pipeline(commands: &str) -> String {
    format!("<Pipeline><CommandQueue><Stage id=\"Fill\">\n{commands}\n</Stage></CommandQueue></Pipeline>")
}

/// A stage whose frame is the red shader `fill.wesl`, through `fill.pipeline.xml`.
fn filled() -> (Stage, Watcher) {
    let mut stage = Stage::front();
    stage.write("fill.wesl", fill("", "1.0, 0.0, 0.0"));
    let file = stage.write("fill.pipeline.xml", pipeline(r#"<DrawQuad shader="fill.wesl" />"#));
    stage.pipeline(file.to_str().unwrap());
    assert_eq!(middle(&mut stage), RED);
    let watcher = Watcher::new(&stage.renderer).unwrap();
    (stage, watcher)
}

fn paint(path: &Path, color: [u8; 3]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    image::RgbImage::from_pixel(2, 2, color.into()).save(path).unwrap();
}

#[test]
fn a_shader_is_edited_broken_and_mended() {
    let (mut stage, mut watcher) = filled();
    assert!(!watcher.poll(&mut stage.renderer).unwrap());

    stage.write("fill.wesl", fill("", "0.0, 1.0, 0.0"));
    shows(&mut watcher, &mut stage, GREEN);

    stage.write("fill.wesl", fill("", "0.0, 0.0, blue"));
    let error = fails(&mut watcher, &mut stage);
    assert!(error.contains("fill.wesl:4:"), "{error}");
    assert_eq!(middle(&mut stage), GREEN);

    stage.write("fill.wesl", fill("", "0.0, 0.0, 1.0"));
    shows(&mut watcher, &mut stage, BLUE);
}

#[test]
fn only_the_shaders_that_use_a_changed_file_are_built_again() {
    let (mut stage, _) = filled();
    let (file, unused) = (stage.write("fill.wesl", fill("", "0.0, 1.0, 0.0")), stage.folder.path().join("unused.wesl"));
    let tonemap = stage.folder.path().join("shaders/stagelight/tonemap.wesl");
    stage.renderer.load_pipeline("forward").unwrap();
    assert!(stage.renderer.files().contains(&tonemap));
    stage.renderer.reload(&[tonemap, unused]).unwrap();
    assert_eq!(middle(&mut stage), RED);
    stage.renderer.reload(&[file]).unwrap();
    assert_eq!(middle(&mut stage), GREEN);
}

#[test]
fn an_editor_may_save_by_rename_again_and_again() {
    let (mut stage, mut watcher) = filled();
    let file = stage.folder.path().join("fill.wesl");
    fs::rename(stage.write(".fill.swap", fill("", "0.0, 1.0, 0.0")), &file).unwrap();
    shows(&mut watcher, &mut stage, GREEN);

    fs::rename(&file, file.with_extension("backup")).unwrap();
    stage.write("fill.wesl", fill("", "0.0, 0.0, 1.0"));
    shows(&mut watcher, &mut stage, BLUE);
}

#[test]
fn an_import_may_be_named_before_it_or_its_folder_exists() {
    let (mut stage, mut watcher) = filled();
    stage.write("fill.wesl", fill("import package::paints::house::COLOR;", "COLOR"));
    assert!(fails(&mut watcher, &mut stage).contains("house"));
    assert_eq!(middle(&mut stage), RED);

    stage.write("paints/house.wesl", "const COLOR = vec3f(0.0, 1.0, 0.0);");
    shows(&mut watcher, &mut stage, GREEN);

    fs::remove_dir_all(stage.folder.path().join("paints")).unwrap();
    stage.write("paints/house.wesl", "const COLOR = vec3f(0.0, 0.0, 1.0);");
    shows(&mut watcher, &mut stage, BLUE);
    stage.write("paints/house.wesl", "const COLOR = vec3f(1.0, 0.0, 0.0);");
    shows(&mut watcher, &mut stage, RED);
}

#[test]
fn a_broken_pipeline_is_reported_until_the_shader_that_it_names_appears() {
    let (mut stage, mut watcher) = filled();
    stage.write("fill.pipeline.xml", pipeline(r#"<DrawQuad shader="other.wesl" />"#));
    assert!(fails(&mut watcher, &mut stage).contains("other.wesl"));
    assert_eq!(middle(&mut stage), RED);

    stage.write("fill.wesl", fill("", "0.0, 1.0, 0.0"));
    assert!(fails(&mut watcher, &mut stage).contains("other.wesl"));
    assert_eq!(middle(&mut stage), GREEN);

    stage.write("other.wesl", fill("", "0.0, 0.0, 1.0"));
    shows(&mut watcher, &mut stage, BLUE);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_to_the_file_that_is_edited() {
    let (mut stage, mut watcher) = filled();
    let (link, elsewhere) = (stage.folder.path().join("fill.wesl"), tempfile::tempdir().unwrap());
    stage.renderer.edit_content(|content| content.add_root(elsewhere.path()));
    stage.draw();
    let real = elsewhere.path().join("real.wesl");
    fs::write(&real, fill("", "0.0, 1.0, 0.0")).unwrap();
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    shows(&mut watcher, &mut stage, GREEN);
    fs::write(&real, fill("", "0.0, 0.0, 1.0")).unwrap();
    shows(&mut watcher, &mut stage, BLUE);
}

#[test]
fn a_material_that_is_loaded_later_is_watched_with_its_texture() {
    let material = |blue: u8| {
        format!(
            r#"<Material><Shader source="shaders/pbr.wesl" /><Uniform name="base_color" a="1" b="1" c="{blue}" d="1" />
            <Sampler name="base_color_map" map="maps/skin.png" /></Material>"#
        )
    };
    let mut stage = Stage::front();
    stage.set("view", "albedo");
    let mut watcher = Watcher::new(&stage.renderer).unwrap();
    stage.write("skin.material.xml", material(1));
    let skin = stage.renderer.load_material("skin.material.xml").unwrap();
    let card = stage.scene().add_mesh(quad(1.0)).unwrap();
    stage.scene().spawn(card, skin, Transform::IDENTITY).unwrap();
    assert!(stage.renderer.take_diagnostics().has("missing-file"));

    let texture = stage.folder.path().join("maps/skin.png");
    paint(&texture, RED);
    shows(&mut watcher, &mut stage, RED);
    paint(&texture, [0, 255, 255]);
    shows(&mut watcher, &mut stage, [0, 255, 255]);
    stage.write("skin.material.xml", material(0));
    shows(&mut watcher, &mut stage, GREEN);

    fs::write(&texture, "half a picture").unwrap();
    assert!(fails(&mut watcher, &mut stage).contains("skin.png"));
    assert_eq!(middle(&mut stage), GREEN);
}

#[test]
fn a_model_is_exported_again() {
    let model = |[red, green, blue]: [u8; 3]| {
        serde_json::json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1]}}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "corners.bin", "byteLength": 36}],
        })
        .to_string()
    };
    let corners = |x: f32| bytemuck::cast::<_, [u32; 9]>([x - 1.0, -1.0, 0.0, x + 1.0, -1.0, 0.0, x, 1.0, 0.0]);
    let mut stage = Stage::front();
    stage.set("view", "albedo");
    stage.write("corners.bin", bytemuck::cast_slice(&corners(0.0)));
    let file = stage.write("sail.gltf", model([1, 0, 0]));
    let sail = stage.renderer.load_model(file).unwrap();
    stage.scene().instantiate(sail, None).unwrap();
    let mut watcher = Watcher::new(&stage.renderer).unwrap();

    stage.write("sail.gltf", model([0, 1, 0]));
    shows(&mut watcher, &mut stage, GREEN);
    stage.write("sail.gltf", "{");
    assert!(fails(&mut watcher, &mut stage).contains("sail.gltf"));
    assert_eq!(middle(&mut stage), GREEN);
    stage.write("sail.gltf", model([0, 0, 1]));
    shows(&mut watcher, &mut stage, BLUE);
    stage.write("corners.bin", bytemuck::cast_slice(&corners(1.5)));
    shows(&mut watcher, &mut stage, BLACK);
}
