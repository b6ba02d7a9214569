//! Files that arrive some time after they are asked for, and the calls that do not block.

use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};

use pollster::block_on;
use stagelight::{Content, Download, Downloads, LoadState, View};

use crate::stage::*;

const TRIANGLE: &str = r#"{ "asset": { "version": "2.0" }, "extensionsUsed": ["KHR_materials_unlit"],
    "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
    "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0, 1, 0, 1] }, "extensions": { "KHR_materials_unlit": {} } }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "corners.bin", "byteLength": 36 }] }"#;

fn write_triangle(stage: &Stage) -> std::path::PathBuf {
    let corners = [-1f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
    stage.write("corners.bin", corners.map(f32::to_le_bytes).as_flattened());
    stage.write("triangle.gltf", TRIANGLE)
}

fn download_with(stage: &mut Stage, start: impl Fn(Download) + Send + Sync + 'static) {
    stage.renderer.edit_content(|content: &mut Content| content.set_source(Arc::new(Downloads::new(start))));
}

fn from_disk(download: Download) {
    let bytes = std::fs::read(download.path());
    download.finish(bytes);
}

#[test]
fn a_model_waits_for_its_buffer_and_asks_for_each_file_once() {
    let mut stage = Stage::front();
    let (path, (sender, requests)) = (write_triangle(&stage), channel());
    download_with(&mut stage, move |download| sender.send(download).unwrap());
    let model = stage.renderer.load_model_in_background(&path).unwrap();
    stage.scene().instantiate(model, None).unwrap();
    for name in ["triangle.gltf", "corners.bin"] {
        let download = requests.recv().unwrap();
        stage.renderer.advance_loads().unwrap();
        assert!(
            download.path().ends_with(name) && matches!(stage.renderer.model_state(model), Ok(LoadState::Loading(_)))
        );
        from_disk(download);
    }
    block_on(stage.renderer.settle_async(drop)).unwrap();
    assert_eq!((stage.renderer.model_state(model).unwrap(), requests.try_iter().count()), (LoadState::Ready, 0));
}

#[test]
fn a_download_that_is_given_up_fails_its_model_by_name() {
    let mut stage = Stage::front();
    let path = write_triangle(&stage);
    download_with(&mut stage, |download| {
        if download.path().ends_with("corners.bin") { drop(download) } else { from_disk(download) }
    });
    let model = stage.renderer.load_model_in_background(&path).unwrap();
    stage.renderer.settle(drop).unwrap();
    let Ok(LoadState::Failed(problems)) = stage.renderer.model_state(model) else { panic!("it should have failed") };
    assert!(problems.to_string().contains("corners.bin"), "{problems}");
}

#[test]
fn a_call_is_made_again_as_its_files_arrive_and_the_picture_is_read_without_blocking() {
    let mut stage = Stage::front();
    let (path, asked) = (write_triangle(&stage), Arc::new(Mutex::new(0)));
    let count = asked.clone();
    download_with(&mut stage, move |download| {
        *count.lock().unwrap() += 1;
        std::thread::spawn(|| from_disk(download));
    });
    let (camera, renderer) = (stage.camera, &mut stage.renderer);
    assert_eq!(renderer.load_model(&path).unwrap_err().id(), "pending-file");
    let picture = block_on(async {
        let model = renderer.when_fetched(|renderer| renderer.load_model(&path)).await?;
        renderer.scene_mut().instantiate(model, None)?;
        let canvas = renderer.canvas([64, 64])?;
        renderer.settle_async(drop).await?;
        renderer.render(&[View::new(camera, &canvas)])?;
        renderer.settle_async(drop).await?;
        renderer.render(&[View::new(camera, &canvas)])?;
        renderer.read_async(&canvas).await
    });
    assert_eq!(at(&picture.unwrap(), 0.5, 0.5), GREEN);
    assert!(*asked.lock().unwrap() >= 2);
}
