//! Runs egui, and paints it over a frame.

use egui::{FontData, FontDefinitions, FontFamily};
use stagelight::{Gpu, Surface, wgpu};
use winit::event::WindowEvent;
use winit::window::Window;

/// Shows while there is no picture.
const BLANK: wgpu::Color = wgpu::Color { r: 0.02, g: 0.02, b: 0.025, a: 1.0 };

/// It belongs to one device.
pub struct Painter {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
}

impl Painter {
    pub fn new(window: &Window, surface: &Surface) -> Self {
        // wgpu would panic at an error in a pass of egui's.
        let warn = |error| crate::report::say(format_args!("warning: {error}"));
        surface.gpu().device().on_uncaptured_error(std::sync::Arc::new(warn));
        let (context, mut fonts) = (egui::Context::default(), FontDefinitions::empty());
        for (family, bytes) in
            [(FontFamily::Proportional, dejavu::sans::regular()), (FontFamily::Monospace, dejavu::sans_mono::regular())]
        {
            fonts.font_data.insert(family.to_string(), FontData::from_static(bytes).into());
            fonts.families.insert(family.clone(), vec![family.to_string()]);
        }
        context.set_fonts(fonts);
        context.set_theme(egui::Theme::Dark);
        let (scale, side) = (window.scale_factor() as f32, surface.gpu().capabilities().max_texture_side as usize);
        Self {
            state: egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, Some(side)),
            renderer: egui_wgpu::Renderer::new(surface.gpu().device(), surface.format(), Default::default()),
        }
    }

    /// Offers egui an event. True if it was meant for a panel, and not for the scene.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if matches!(event, WindowEvent::KeyboardInput { .. }) && !self.state.egui_ctx().egui_wants_keyboard_input() {
            // egui would keep Tab for itself.
            return false;
        }
        self.state.on_window_event(window, event).consumed
    }

    /// Lays what `show` builds over the target, which is cleared first unless it was `drawn` to.
    pub fn paint(
        &mut self,
        window: &Window,
        gpu: &Gpu,
        target: &wgpu::TextureView,
        drawn: bool,
        show: impl FnMut(&mut egui::Ui),
    ) {
        let (device, queue, context) = (gpu.device(), gpu.queue(), self.state.egui_ctx().clone());
        let mut output = context.run_ui(self.state.take_egui_input(window), show);
        self.state.handle_platform_output(window, output.platform_output);
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas.iter() {
                self.renderer.update_texture(device, queue, id, delta);
            }
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.texture().width(), target.texture().height()],
            pixels_per_point: output.pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let load = if drawn { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(BLANK) };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("panels"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
    }
}
