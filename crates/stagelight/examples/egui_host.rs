//! A host that owns its device and swap chain, lends them to the renderer, and draws egui over the same frame:
//! `cargo run --example egui_host`.

use std::{error::Error, sync::Arc};

use stagelight::{Camera, CameraId, Gpu, Material, MaterialId, Renderer, Tier, Transform, View, shapes, wgpu};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent};

struct Host {
    renderer: Renderer,
    camera: CameraId,
    paint: MaterialId,
    color: [f32; 3],
    egui: egui_winit::State,
    painter: egui_wgpu::Renderer,
    device: wgpu::Device,
    queue: wgpu::Queue,
    config: wgpu::SurfaceConfiguration,
    surface: wgpu::Surface<'static>,
    window: Arc<Window>,
}

impl Host {
    fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("egui host"))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        // Any device will do. This one has the features that the renderer can make use of.
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Gpu::device_descriptor(&adapter, Tier::Auto)))?;
        let config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw to the window")?;

        let mut renderer = stagelight::renderer(Gpu::from_device(&adapter, device.clone(), queue.clone(), Tier::Auto));
        let scene = renderer.scene_mut();
        let (ball, paint) =
            (scene.add_mesh(shapes::sphere(1.0, 48))?, scene.add_material(Material::pbr().roughness(0.3))?);
        scene.spawn(ball, paint, Transform::IDENTITY)?;
        let camera = scene.spawn_camera(Camera::default(), Transform::from_xyz(0.0, 0.0, 3.0))?;

        let (context, mut fonts) = (egui::Context::default(), egui::FontDefinitions::empty());
        fonts.font_data.insert("sans".into(), egui::FontData::from_static(dejavu::sans::regular()).into());
        for family in fonts.families.values_mut() {
            family.push("sans".into());
        }
        context.set_fonts(fonts);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, None);
        let painter = egui_wgpu::Renderer::new(&device, config.format, Default::default());
        let color = [0.8, 0.1, 0.1];
        Ok(Self { renderer, camera, paint, color, egui, painter, device, queue, config, surface, window })
    }

    fn draw(&mut self) -> Result<(), stagelight::Error> {
        self.window.request_redraw();
        let size: (u32, u32) = self.window.inner_size().into();
        if size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (size.0.max(1), size.1.max(1));
            self.surface.configure(&self.device, &self.config);
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            self.surface.configure(&self.device, &self.config);
            return Ok(());
        };
        let target = frame.texture.create_view(&Default::default());

        // The renderer submits its own work, so whatever the host submits next lies over it.
        self.renderer.scene_mut().set_uniform(
            self.paint,
            "base_color",
            stagelight::glam::Vec3::from(self.color).extend(1.0),
        )?;
        let stats = self.renderer.render(&[View::new(self.camera, &target)])?;
        self.draw_panel(&target, stats.draw_calls);
        self.queue.present(frame);
        Ok(())
    }

    fn draw_panel(&mut self, target: &wgpu::TextureView, draw_calls: u32) {
        let context = self.egui.egui_ctx().clone();
        let mut output = context.run_ui(self.egui.take_egui_input(&self.window), |ui| {
            egui::Window::new("Paint").show(ui, |ui| {
                for (part, name) in self.color.iter_mut().zip(["red", "green", "blue"]) {
                    ui.add(egui::Slider::new(part, 0.0..=1.0).text(name));
                }
                ui.label(format!("{draw_calls} draw calls"));
            });
        });
        self.egui.handle_platform_output(&self.window, output.platform_output);
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas.iter() {
                self.painter.update_texture(&self.device, &self.queue, id, delta);
            }
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let size_in_pixels = [self.config.width, self.config.height];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(&self.device, &self.queue, &mut encoder, &shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        self.painter.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &shapes, &screen);
        self.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.painter.free_texture(&id);
        }
    }
}

struct App(Option<Host>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Some(Host::new(events).unwrap_or_else(|error| panic!("{error}")));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::RedrawRequested, Some(host)) => host.draw().unwrap_or_else(|error| panic!("{error}")),
            (WindowEvent::CloseRequested, host) => {
                *host = None;
                events.exit();
            }
            (event, Some(host)) => _ = host.egui.on_window_event(&host.window, &event),
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
