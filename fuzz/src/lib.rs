//! One function for each reader. It tells whether the bytes were accepted, and panics if a promise was broken.

pub mod horde3d;
mod private;
#[path = "../../crates/stagelight-assets/tests/all/samples/mod.rs"]
pub mod samples;

use std::io;
use std::path::Path;
use std::sync::{Arc, Once};

use stagelight_assets::*;
use stagelight_core::FrontEnd;
use stagelight_features::common;
use stagelight_features::horde3d::Glsl;
pub use stagelight_features::lighting::probes::{Bake, ProbeGrid};
use stagelight_scene::{Playback, Scene};

use crate::samples::promises::{check_model, check_texture};

/// The sample files in memory, with one of them replaced. No input reaches the disk.
struct Files {
    replaced: &'static str,
    bytes: Vec<u8>,
}

impl ByteSource for Files {
    fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
        match path.strip_prefix("root").ok().and_then(Path::to_str) {
            Some(name) if name == self.replaced => Ok(self.bytes.clone()),
            name => name.and_then(horde3d::file).ok_or(io::ErrorKind::NotFound.into()),
        }
    }
}

/// Limits are low, so that input within them is never taken for running out of memory or time.
fn content(replaced: &'static str, bytes: &[u8]) -> Content {
    // Handing work to another thread would take longer than the work.
    static POOL: Once = Once::new();
    POOL.call_once(|| _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global());
    let mut content = Content::with_source(Arc::new(Files { replaced, bytes: bytes.to_vec() }));
    content.add_root("root");
    content.limits.decoded_bytes = 4 << 20;
    content.limits.nodes = 10_000;
    content
}

fn alone(bytes: &[u8]) -> (Located, Content) {
    (Located::in_memory("input", bytes.to_vec()), content("", &[]))
}

/// Problems are also put into words, since that slices the input's text, and a model is also placed and played.
fn is_model(read: impl FnOnce(&mut Diagnostics) -> Result<ModelData, Diagnostics>) -> bool {
    let mut warnings = Diagnostics::default();
    let result = read(&mut warnings).inspect(check_model).map_err(|problems| problems.to_string());
    let accepted = warnings.to_string().is_empty() && result.is_ok();
    let mut scene = Scene::default();
    if let Ok(Ok(model)) = result.map(|data| scene.add_model(data)) {
        let clips = scene.model_clips(model).unwrap().to_vec();
        if let (Ok(instance), Some(clip)) = (scene.instantiate(model, None), clips.first()) {
            scene.play(instance, *clip, Playback::looping()).unwrap();
        }
        scene.advance(0.4);
        scene.update();
    }
    accepted
}

fn is_scene(content: &Content) -> bool {
    is_model(|warnings| read_horde3d_scene(content, Path::new("root/a.scene.xml"), warnings))
}

fn is_gltf(bytes: &[u8]) -> bool {
    let (file, content) = alone(bytes);
    is_model(|warnings| read_gltf_file(&content, &file, warnings))
}

fn is_texture(bytes: &[u8]) -> bool {
    let (file, content) = alone(bytes);
    read_texture(&file, &content.limits).inspect(check_texture).is_ok()
}

// Formats that share an entry point have a target each, so that each gets its full time.

pub fn gltf(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"glTF") && is_gltf(bytes)
}

pub fn glb(bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF") && is_gltf(bytes)
}

pub fn dds(bytes: &[u8]) -> bool {
    bytes.starts_with(b"DDS ") && is_texture(bytes)
}

pub fn ktx1(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xabKTX 11") && is_texture(bytes)
}

pub fn ktx2(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xabKTX 20") && is_texture(bytes)
}

pub fn picture(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"DDS ") && !bytes.starts_with(b"\xabKTX") && is_texture(bytes)
}

pub fn moods(bytes: &[u8]) -> bool {
    let (file, content) = alone(bytes);
    private::ambience::read(&file, &content.limits)
}

pub fn shader(bytes: &[u8]) -> bool {
    private::shader::read(&String::from_utf8_lossy(bytes))
}

/// The file can include itself as `a.glsl`. Each context is translated for a mesh with every flag, and for a quad.
pub fn glsl(bytes: &[u8]) -> bool {
    let read = Glsl.read(&Located::in_memory("input", bytes.to_vec()), &content("a.glsl", bytes));
    let Ok(shader) = read.map_err(|problem| problem.to_string()) else { return false };
    let translates = |context: &String, flagged: bool| {
        let mut has_flag = |flag: &str| flagged && (flag == "MESH" || flag.starts_with("_F"));
        shader.translate(context, &mut has_flag).map_err(|problem| problem.to_string()).is_ok()
    };
    shader.contexts().iter().take(4).fold(true, |all, context| all & translates(context, true) & translates(context, false))
}

pub fn pipeline(bytes: &[u8]) -> bool {
    let ((file, content), mut problems) = (alone(bytes), Diagnostics::default());
    pipeline::read_pipeline(&content, &file, &mut problems);
    problems.to_string().is_empty()
}

pub fn material(bytes: &[u8]) -> bool {
    is_model(|warnings| read_material(&content("a.material.xml", bytes), "a.material.xml", warnings))
}

pub fn scene(bytes: &[u8]) -> bool {
    is_scene(&content("a.scene.xml", bytes))
}

pub fn geometry(bytes: &[u8]) -> bool {
    is_scene(&content("a.geo", bytes))
}

pub fn animation(bytes: &[u8]) -> bool {
    let (file, content) = alone(bytes);
    read_horde3d_animation(&file, &content.limits).is_ok()
}

pub fn particles(bytes: &[u8]) -> bool {
    let (file, content) = alone(bytes);
    read_horde3d_particle_effect(&file, &content.limits, &mut Diagnostics::default()).is_ok()
}

pub fn effect(bytes: &[u8]) -> bool {
    let mut warnings = Diagnostics::default();
    let effect = particles::Effect::read(&content("a.effect.xml", bytes), "a.effect.xml", &mut warnings);
    let effect = effect.inspect(|effect| effect.validate().unwrap()).map_err(|problems| problems.to_string());
    warnings.to_string().is_empty() && effect.is_ok()
}

pub fn probes(bytes: &[u8]) -> bool {
    let bytes = private::probes::signed(bytes);
    let check = |grid: &ProbeGrid| {
        let light = grid.light_at(grid.bounds().center(), glam::Vec3::Y);
        assert!(light.radiance.is_finite() && light.sky.is_finite() && grid.to_bytes() == bytes);
    };
    ProbeGrid::from_bytes(&bytes).inspect(check).is_ok()
}
