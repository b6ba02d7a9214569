//! Two players chase each other round a pillar, each in half of one window: `cargo run --example split_screen`.

use std::{error::Error, f32::consts::PI, sync::Arc, time::Instant};

use stagelight::features::overlay::{Color, Overlay, TextStyle};
use stagelight::glam::{Quat, Vec2, Vec3};
use stagelight::{Camera, CameraId, Light, Material, NodeId, Renderer, Scene, Surface, Transform, View, shapes};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent};

/// A ball on a circular track, with a camera that rides behind it.
fn add_player(scene: &mut Scene, color: [f32; 4]) -> Result<(NodeId, CameraId), Box<dyn Error>> {
    let ball = scene.add_mesh(shapes::sphere(0.5, 32))?;
    let paint = scene.add_material(Material::pbr().base_color(color).roughness(0.5))?;
    let arm = scene.add_node("arm", None, Transform::IDENTITY)?;
    let body = scene.add_node("body", Some(arm), Transform::from_xyz(3.0, 0.5, 0.0))?;
    scene.add_object(body, ball, paint)?;
    let seat =
        scene.add_node("seat", Some(body), Transform::from_xyz(2.0, 1.6, 3.0).looking_at(Vec3::ZERO, Vec3::Y))?;
    Ok((arm, scene.add_camera(seat, Camera::default())?))
}

struct Game {
    renderer: Renderer,
    surface: Surface,
    window: Arc<Window>,
    players: [(NodeId, CameraId); 2],
    started: Instant,
}

impl Game {
    fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("Split screen"))?);
        let surface = Surface::new(window.clone(), Default::default())?;
        let mut renderer = stagelight::renderer(surface.gpu().clone());
        let scene = renderer.scene_mut();
        let stone = scene.add_material(Material::pbr().base_color([0.4, 0.4, 0.4, 1.0]))?;
        for mesh in [shapes::plane(Vec2::splat(30.0)), shapes::cylinder(0.8, 5.0, 32)] {
            let mesh = scene.add_mesh(mesh)?;
            scene.spawn(mesh, stone, Transform::IDENTITY)?;
        }
        scene
            .spawn_light(Light::directional(3.0), Transform::from_xyz(1.0, 2.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y))?;
        let players = [add_player(scene, [0.8, 0.05, 0.05, 1.0])?, add_player(scene, [0.05, 0.15, 0.8, 1.0])?];

        let mut painter = renderer.feature_mut::<Overlay>()?.paint();
        for ((_, camera), name) in players.into_iter().zip(["Red", "Blue"]) {
            painter.for_camera(camera).text(
                [16.0, 12.0],
                name,
                &TextStyle::new(28.0, Color::WHITE).outline(2.0, Color::BLACK),
            );
        }
        Ok(Self { renderer, surface, window, players, started: Instant::now() })
    }

    fn draw(&mut self) -> Result<(), stagelight::Error> {
        let [(red_arm, red_camera), (blue_arm, blue_camera)] = self.players;
        let (scene, angle) = (self.renderer.scene_mut(), self.started.elapsed().as_secs_f32() * 0.5);
        scene.set_rotation(red_arm, Quat::from_rotation_y(angle))?;
        scene.set_rotation(blue_arm, Quat::from_rotation_y(angle + PI * 0.6))?;

        self.window.request_redraw();
        self.surface.recover(&mut self.renderer)?;
        let Some(frame) = self.surface.acquire(self.window.inner_size())? else { return Ok(()) };
        let [width, height] = frame.size();
        if width < 2 {
            return Ok(());
        }
        self.renderer.render(&[
            View::new(red_camera, &frame).viewport(0, 0, width / 2, height),
            View::new(blue_camera, &frame).viewport(width / 2, 0, width - width / 2, height),
        ])?;
        frame.present();
        Ok(())
    }
}

struct App(Option<Game>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Some(Game::new(events).unwrap_or_else(|error| panic!("{error}")));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::RedrawRequested, Some(game)) => game.draw().unwrap_or_else(|error| panic!("{error}")),
            (WindowEvent::CloseRequested, game) => {
                *game = None;
                events.exit();
            }
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
