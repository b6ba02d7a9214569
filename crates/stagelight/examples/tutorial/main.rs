//! The game that docs/tutorial.md builds. Run it from this folder, where it finds `look/`.

mod game;
mod ripple;

use std::{error::Error, sync::Arc, time::Instant};

use stagelight::{Renderer, Surface, glam::Vec3};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent};

struct Open {
    game: game::Game,
    watcher: stagelight::Watcher,
    renderer: Renderer,
    surface: Surface,
    window: Arc<Window>,
    last_frame: Instant,
}

impl Open {
    fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("Coins"))?);
        let surface = Surface::new(window.clone(), Default::default())?;
        let mut renderer = stagelight::renderer(surface.gpu().clone());
        renderer.add_feature(ripple::Ripple::default());
        let pipeline = renderer.load_pipeline("look/game.pipeline.xml")?;
        renderer.set_default_pipeline(pipeline)?;
        let game = game::Game::new(renderer.scene_mut())?;
        let watcher = stagelight::Watcher::new(&renderer)?;
        Ok(Self { game, watcher, renderer, surface, window, last_frame: Instant::now() })
    }

    fn frame(&mut self) -> Result<(), stagelight::Error> {
        if let Err(problem) = self.watcher.poll(&mut self.renderer) {
            eprintln!("{problem}");
        }
        // A long frame must not carry the ball past a coin.
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32().min(0.1);
        self.game.update(&mut self.renderer, seconds)?;
        self.surface.draw(&mut self.renderer, self.game.camera, self.window.inner_size())?;
        for problem in self.renderer.take_diagnostics().iter() {
            eprintln!("{problem}");
        }
        self.window.request_redraw();
        Ok(())
    }
}

struct App(Option<Open>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Some(Open::new(events).unwrap_or_else(|error| panic!("{error}")));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.0 else { return };
        match event {
            WindowEvent::RedrawRequested => open.frame().unwrap_or_else(|error| panic!("{error}")),
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                open.game.heading = match event.logical_key {
                    Key::Named(NamedKey::ArrowLeft) => Vec3::NEG_X,
                    Key::Named(NamedKey::ArrowRight) => Vec3::X,
                    Key::Named(NamedKey::ArrowUp) => Vec3::NEG_Z,
                    Key::Named(NamedKey::ArrowDown) => Vec3::Z,
                    _ => Vec3::ZERO,
                }
            }
            WindowEvent::CloseRequested => {
                self.0 = None;
                events.exit();
            }
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
