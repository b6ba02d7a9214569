//! `view` and `demo`: a window that shows a scene, and reloads its files as they are saved.
//!
//! [`Surface`] owns the swap chain and the device, [`Viewer`] the scene and its clock, and [`Panels`] what is laid
//! over it.

mod keys;
mod loading;
mod painter;
mod panels;
mod viewer;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use stagelight::{Diagnostic, Gpu, Surface, SurfaceOptions};
use stagelight_demos::Input;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use crate::args::{DemoArgs, RenderArgs, SceneOptions, ViewArgs};
use crate::{output, render, report, session};
use keys::Action;
use loading::Loading;
use painter::Painter;
use panels::Panels;
use viewer::Viewer;

/// How long to wait between frames while there is no scene to show, or nowhere to show it.
const IDLE_WAIT: Duration = Duration::from_millis(50);

pub fn view(args: &ViewArgs) -> Result<()> {
    let events = EventLoop::new().map_err(|_| {
        Diagnostic::error("no-display", "there is no display to open a window on")
            .help("`stagelight render SCENE -o OUT.png` needs none")
    })?;
    show(events, &args.scene, &args.options)
}

pub fn demo(args: &DemoArgs) -> Result<()> {
    let name = args.name.as_deref().or(stagelight_demos::NAMES.first().copied()).unwrap_or_default();
    let scene = PathBuf::from(format!("demo:{name}"));
    let Ok(events) = EventLoop::new() else {
        let output = output::unused_name(name, "png");
        report::say("There is no display, so this draws one frame to a file.");
        render::run(RenderArgs { scene, output: output.clone(), frames: 1, options: args.options.clone() })?;
        return report::result(output.display());
    };
    show(events, &scene, &args.options)
}

fn show(events: EventLoop<()>, scene: &Path, options: &SceneOptions) -> Result<()> {
    let mut app = App { scene, options, open: None, outcome: Ok(()) };
    events.run_app(&mut app).context("the window's event loop failed")?;
    app.outcome
}

struct App<'a> {
    scene: &'a Path,
    options: &'a SceneOptions,
    open: Option<Open>,
    outcome: Result<()>,
}

impl App<'_> {
    fn end_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = Open::new(events, self.scene, self.options).map(|open| self.open = Some(open));
            self.end_on_error(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) {
            let handled = open.handle(events, &event);
            self.end_on_error(events, handled);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &self.open else { return };
        match open.rests_until.filter(|until| *until > Instant::now()) {
            Some(until) => events.set_control_flow(ControlFlow::WaitUntil(until)),
            None => {
                events.set_control_flow(ControlFlow::Wait);
                open.window.request_redraw();
            }
        }
    }

    /// A surface must go before the connection to its display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

/// A window and all that is in it.
struct Open {
    /// Until it gives `viewer`.
    loading: Option<Loading>,
    viewer: Option<Viewer>,
    panels: Panels,
    painter: Painter,
    surface: Surface,
    window: Arc<Window>,
    input: Input,
    rests_until: Option<Instant>,
}

impl Open {
    fn new(events: &ActiveEventLoop, scene: &Path, options: &SceneOptions) -> Result<Self> {
        let name = scene.file_name().unwrap_or_default().to_string_lossy();
        let attributes = Window::default_attributes()
            .with_title(format!("{name} - Stagelight"))
            .with_inner_size(LogicalSize::<u32>::from(options.frame.size));
        let window = Arc::new(events.create_window(attributes).context("cannot open a window")?);
        let srgb = !session::is_gamma_space(scene);
        let wanted = SurfaceOptions::default().backend(options.backend).tier(options.frame.tier()?).srgb(srgb);
        let surface = Surface::new(window.clone(), wanted)?;
        Ok(Self {
            loading: Some(Loading::start(surface.gpu().clone(), scene, options)?),
            viewer: None,
            panels: Panels::new(&name),
            painter: Painter::new(&window, &surface),
            surface,
            window,
            input: Input::default(),
            rests_until: None,
        })
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        let taken = self.painter.takes(&self.window, event);
        keys::record(&mut self.input, event, taken);
        let shows_model = self.viewer.as_ref().is_some_and(|viewer| viewer.demo_help().is_none());
        match (event, keys::action(event, shows_model).filter(|_| !taken)) {
            (WindowEvent::RedrawRequested, _) => self.redraw()?,
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, _) | (_, Some(Action::Quit)) => events.exit(),
            (_, Some(action)) => {
                if let Err(error) = self.act(action) {
                    self.panels.announce(report::describe(&error));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match (action, &mut self.viewer) {
            (Action::Help, _) => self.panels.toggle_help(),
            (Action::Fullscreen, _) => {
                self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
            }
            (Action::LoseDevice, Some(_)) => lose_device(self.surface.gpu()),
            (Action::Pause, Some(viewer)) => viewer.session.inspector.paused ^= true,
            (Action::Inspect, _) => self.panels.inspects ^= true,
            (Action::Camera, Some(viewer)) => viewer.switch_camera()?,
            (Action::NextView, Some(viewer)) => self.panels.announce(format!("view={}", viewer.next_view()?)),
            (Action::NextAnimation, Some(viewer)) => self.panels.announce(viewer.next_animation()?),
            (Action::Screenshot, Some(viewer)) => {
                let path = output::unused_name("screenshot", "png");
                viewer.screenshot(&path, self.surface.size())?;
                self.panels.announce(format!("Saved {}", path.display()));
            }
            (Action::Quit, _) | (_, None) => {}
        }
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        if self.surface.gpu().is_lost() {
            self.surface.reopen_device()?;
            self.painter = Painter::new(&self.window, &self.surface);
            let news = "The graphics device was lost, and is open again.";
            report::say(news);
            self.panels.announce(news.into());
        }
        if let Some(loading) = &mut self.loading
            && let Some(viewer) = loading.advance(self.surface.gpu())?
        {
            self.panels.greet(&viewer);
            (self.viewer, self.loading) = (Some(viewer), None);
        }
        self.rests_until = Some(Instant::now() + IDLE_WAIT);
        let Some(frame) = self.surface.acquire(self.window.inner_size())? else { return Ok(()) };
        let target = frame.view();
        let mut drawn = false;
        if let Some(viewer) = &mut self.viewer {
            drawn = viewer.frame(self.surface.gpu(), target, &mut self.input);
            self.rests_until.take_if(|_| !viewer.is_frozen());
        }
        self.input.end_frame();
        if !self.surface.gpu().is_lost() {
            let loaded = self.loading.as_ref().and_then(Loading::progress);
            let show = |ui: &mut egui::Ui| self.panels.show(ui, self.viewer.as_mut(), loaded);
            self.painter.paint(&self.window, self.surface.gpu(), target, drawn, show);
            self.window.pre_present_notify();
            frame.present();
        }
        Ok(())
    }
}

/// Does what a driver's reset would.
fn lose_device(gpu: &Gpu) {
    gpu.device().destroy();
    // The loss is announced once the queue is empty.
    _ = gpu.wait();
}
