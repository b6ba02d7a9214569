//! A host's own source of bytes, and small files to put in it.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};

use serde_json::json;
use stagelight::glam::Vec3;
use stagelight::{ByteSource, MeshData, Renderer};

/// Files in memory. While it is shut, every read waits, as on a slow disk.
#[derive(Default)]
pub struct Archive {
    files: Mutex<HashMap<PathBuf, Vec<u8>>>,
    is_shut: Mutex<bool>,
    opened: Condvar,
}

impl Archive {
    /// Makes a renderer read from a new one.
    pub fn under(renderer: &mut Renderer) -> Arc<Self> {
        let archive = Arc::<Self>::default();
        renderer.edit_content(|content| content.set_source(archive.clone()));
        archive
    }

    pub fn put(&self, path: &str, bytes: impl Into<Vec<u8>>) -> PathBuf {
        self.files.lock().unwrap().insert(path.into(), bytes.into());
        path.into()
    }

    /// Only reads of models and images wait, so that frames can still look for their shaders.
    pub fn shut(&self, is_shut: bool) {
        *self.is_shut.lock().unwrap() = is_shut;
        self.opened.notify_all();
    }
}

impl ByteSource for Archive {
    fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
        assert!(!path.ends_with("panic.glb"), "this source has a fault, as the test expects");
        if path.extension().is_some_and(|extension| extension == "glb" || extension == "png") {
            drop(self.opened.wait_while(self.is_shut.lock().unwrap(), |is_shut| *is_shut));
        }
        self.files.lock().unwrap().get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

pub fn png(side: u32, color: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let mut file = io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(side, side, |x, y| color(x, y).into())
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

/// One unlit mesh with an image from a file of its own. With `lift`, a morph target raises it by that much.
pub fn glb(mesh: &MeshData, image: &str, lift: Option<f32>) -> Vec<u8> {
    let offsets = vec![Vec3::Y * lift.unwrap_or(0.0); mesh.positions.len()];
    let columns: [(&[u8], &str, u32, usize); 4] = [
        (bytemuck::cast_slice(&mesh.positions), "VEC3", 5126, mesh.positions.len()),
        (bytemuck::cast_slice(&mesh.uvs[0]), "VEC2", 5126, mesh.positions.len()),
        (bytemuck::cast_slice(&mesh.indices), "SCALAR", 5125, mesh.indices.len()),
        (bytemuck::cast_slice(&offsets), "VEC3", 5126, mesh.positions.len()),
    ];
    let (mut binary, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (bytes, kind, component, count) in columns {
        accessors.push(json!({"bufferView": views.len(), "componentType": component, "count": count, "type": kind}));
        views.push(json!({"buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len()}));
        binary.extend_from_slice(bytes);
    }
    let mut document = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "body", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
            "extensions": {"KHR_materials_unlit": {}},
        }],
        "textures": [{"source": 0}],
        "images": [{"uri": image}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": binary.len()}],
    });
    if lift.is_some() {
        document["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 3}]);
        document["meshes"][0]["weights"] = json!([1]);
    }
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", &binary].concat()
}
