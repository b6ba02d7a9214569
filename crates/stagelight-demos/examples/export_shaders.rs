//! Writes the WGSL of every stock shader variant that the demos and some models need, for other compilers to try.
//!
//!     cargo run -p stagelight-demos --example export_shaders -- FOLDER [MODEL...]
//!
//! Each preset gets a folder of its own. It needs no GPU.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};

use stagelight::{Backend, Camera, CameraId, Gpu, Renderer, Tier, Transform, View};

const PIPELINES: [&str; 5] = ["forward", "deferred", "hdr", "moba", "mobile"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let folder = arguments.next().ok_or("usage: export_shaders FOLDER [MODEL...]")?;
    let models: Vec<PathBuf> = arguments.collect();
    for quality in ["low", "medium", "high"] {
        let mut shaders = BTreeSet::new();
        let fresh = || -> Result<Renderer, stagelight::Error> {
            let mut renderer = stagelight::renderer(Gpu::open(Backend::Noop, Tier::Auto)?);
            renderer.set("quality", quality)?;
            Ok(renderer)
        };
        for name in stagelight_demos::NAMES {
            let mut renderer = fresh()?;
            let mut demo = stagelight_demos::build(name, &mut renderer, &Default::default())?;
            demo.update(&mut renderer, 0.0, [1280, 720], &Default::default())?;
            link(&mut renderer, demo.camera(), &[demo.pipeline()], &mut shaders)?;
        }
        let mut renderer = fresh()?;
        for path in &models {
            let model = renderer.load_model(path)?;
            renderer.scene_mut().instantiate(model, None)?;
        }
        let camera = renderer.scene_mut().spawn_camera(Camera::default(), Transform::from_xyz(0.0, 1.0, 5.0))?;
        link(&mut renderer, camera, &PIPELINES, &mut shaders)?;
        write(&folder.join(quality), &shaders)?;
    }
    Ok(())
}

fn link(
    renderer: &mut Renderer,
    camera: CameraId,
    pipelines: &[&str],
    shaders: &mut BTreeSet<(String, String)>,
) -> Result<(), stagelight::Error> {
    let canvas = renderer.canvas([1280, 720])?;
    renderer.settle(|_| {})?;
    for name in pipelines {
        let view = View::new(camera, &canvas).pipeline(renderer.load_pipeline(name)?);
        // Some effects join the frame only once a scene has used them.
        renderer.render(&[view])?;
        while !renderer.warm_up(&view)?.is_ready {}
    }
    shaders.extend(renderer.linked_shaders().map(|(label, text)| (label.into(), text.into())));
    Ok(())
}

fn write(folder: &Path, shaders: &BTreeSet<(String, String)>) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    for (index, (label, text)) in shaders.iter().enumerate() {
        let name = label.trim_start_matches("shaders/").replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
        std::fs::write(folder.join(format!("{index:03}_{name}.wgsl")), text)?;
    }
    Ok(())
}
