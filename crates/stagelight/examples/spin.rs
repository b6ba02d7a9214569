//! A spinning model in a window: `cargo run --example spin [MODEL.glb]`.

use std::{error::Error, sync::Arc, time::Instant};

use stagelight::glam::{Quat, Vec3};
use stagelight::{Camera, CameraId, Material, NodeId, Renderer, Surface, Transform, shapes};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent};

fn populate(renderer: &mut Renderer) -> Result<(NodeId, CameraId), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).map(|path| renderer.load_model(path)).transpose()?;
    let scene = renderer.scene_mut();
    let cube = scene.add_mesh(shapes::cube(Vec3::ONE))?;
    let red = scene.add_material(Material::pbr().base_color([0.8, 0.1, 0.1, 1.0]))?;
    let model = match file {
        Some(file) => scene.instantiate(file, None)?,
        None => scene.spawn(cube, red, Transform::IDENTITY)?,
    };
    let bounds = scene.world_bounds(model)?;
    let eye = Transform::from_translation(bounds.center() + Vec3::new(0.0, 0.9, 2.2) * bounds.radius());
    Ok((model, scene.spawn_camera(Camera::default(), eye.looking_at(bounds.center(), Vec3::Y))?))
}

struct App(Option<(Arc<Window>, Surface, Renderer, NodeId, CameraId)>, Instant);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("Spin")).expect("window"));
        let surface = Surface::new(window.clone(), Default::default()).expect("a device");
        let mut renderer = stagelight::renderer(surface.gpu().clone());
        let (model, camera) = populate(&mut renderer).unwrap_or_else(|error| panic!("{error}"));
        self.0 = Some((window, surface, renderer, model, camera));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((window, surface, renderer, model, camera)) = &mut self.0 else { return };
        if event == WindowEvent::RedrawRequested {
            let turned = Quat::from_rotation_y(self.1.elapsed().as_secs_f32());
            renderer.scene_mut().set_rotation(*model, turned).expect("the model");
            surface.draw(renderer, *camera, window.inner_size()).expect("a frame");
            window.request_redraw();
        } else if event == WindowEvent::CloseRequested {
            self.0 = None;
            events.exit();
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None, Instant::now()))?)
}
