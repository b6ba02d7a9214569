//! Writes `NAME.png` for each model, with no window: `cargo run --example thumbnails MODEL.glb...`.

use std::path::Path;
use std::process::ExitCode;

use stagelight::glam::Vec3;
use stagelight::{Camera, CameraId, Error, Image, NodeId, Projection, Renderer, Transform};

const SIZE: [u32; 2] = [256, 256];
const FOV: f32 = 0.5;

fn photograph(renderer: &mut Renderer, camera: CameraId, root: NodeId) -> Result<Image, Error> {
    let scene = renderer.scene_mut();
    let bounds = scene.world_bounds(root)?;
    // From this far, the sphere round the model just fills the picture.
    let distance = bounds.radius() / (FOV / 2.0).sin();
    let eye = Transform::from_translation(bounds.center() + Vec3::new(0.5, 0.4, 1.0).normalize() * distance);
    scene.set_transform(scene.camera_node(camera)?, eye.looking_at(bounds.center(), Vec3::Y))?;
    scene.set_camera(camera, Camera::new(Projection::perspective(FOV, distance / 100.0, f32::INFINITY)))?;
    renderer.snapshot(camera, SIZE)
}

fn thumbnail(renderer: &mut Renderer, camera: CameraId, path: &Path) -> Result<(), Error> {
    let model = renderer.load_model(path)?;
    let root = renderer.scene_mut().instantiate(model, None)?;
    let picture = photograph(renderer, camera, root);
    renderer.scene_mut().remove_node(root)?;
    renderer.scene_mut().remove_model(model)?;
    picture?.save_png(Path::new(path.file_name().unwrap_or_default()).with_extension("png"))
}

fn main() -> Result<ExitCode, Error> {
    // One renderer serves every model, so that each shader is compiled only once.
    let (mut renderer, mut status) = (stagelight::headless()?, ExitCode::SUCCESS);
    renderer.set("background", "00000000")?;
    renderer.set("antialias", "msaa")?;
    let camera = renderer.scene_mut().spawn_camera(Camera::default(), Transform::IDENTITY)?;
    for path in std::env::args_os().skip(1) {
        if let Err(error) = thumbnail(&mut renderer, camera, path.as_ref()) {
            eprintln!("{error}");
            status = ExitCode::FAILURE;
        }
        for warning in renderer.take_diagnostics().iter() {
            eprintln!("{warning}");
        }
    }
    Ok(status)
}
