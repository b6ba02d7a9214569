//! What is laid over the scene: the frame time, help, errors and notices.

use std::time::{Duration, Instant};

use egui::{Align2, Color32, RichText, Ui};

use super::keys;
use super::viewer::Viewer;
use crate::session::Session;

const NOTICE_TIME: Duration = Duration::from_secs(3);
/// How long a demo's controls show at the start.
const GREETING_TIME: Duration = Duration::from_secs(8);
/// Points from the window's edge.
const MARGIN: f32 = 8.0;
const SHADE: Color32 = Color32::from_black_alpha(190);
const ALARM: Color32 = Color32::from_rgb(88, 16, 20);
const TEXT: Color32 = Color32::from_gray(235);
const ACCENT: Color32 = Color32::from_rgb(255, 205, 110);

pub struct Panels {
    scene_name: String,
    pub inspects: bool,
    help: bool,
    greeted_at: Option<Instant>,
    notice: Option<(String, Instant)>,
}

impl Panels {
    pub fn new(scene_name: &str) -> Self {
        Self { scene_name: scene_name.into(), inspects: false, help: false, greeted_at: None, notice: None }
    }

    /// Shows a demo's controls for a while.
    pub fn greet(&mut self, viewer: &Viewer) {
        self.greeted_at = viewer.demo_help().filter(|help| !help.is_empty()).map(|_| Instant::now());
    }

    pub fn toggle_help(&mut self) {
        (self.help, self.greeted_at) = (!self.help, None);
    }

    /// Shows a line for a moment.
    pub fn announce(&mut self, text: String) {
        self.notice = Some((text, Instant::now()));
    }

    /// `viewer` is `None` while the scene loads, and `loaded` is then the share that is in, if that is known.
    pub fn show(&mut self, ui: &mut Ui, viewer: Option<&mut Viewer>, loaded: Option<f32>) {
        let Some(viewer) = viewer else {
            return panel(ui, "loading", Align2::CENTER_CENTER, SHADE, |ui| {
                let share = loaded.map_or(String::new(), |done| format!(" {:.0}%", done * 100.0));
                ui.label(format!("Loading {}…{share}", self.scene_name));
            });
        };
        panel(ui, "status", Align2::RIGHT_TOP, SHADE, |ui| status(ui, viewer));
        let Session { inspector, renderer, pipeline, .. } = &mut viewer.session;
        egui::Window::new("Inspector")
            .open(&mut self.inspects)
            .default_pos([MARGIN; 2])
            .default_size([320.0, 640.0])
            .vscroll(true)
            .show(ui.ctx(), |ui| inspector.ui(ui, renderer, *pipeline));
        if let Some(path) = viewer.saved_report.take() {
            self.announce(format!("Saved {}", path.display()));
        }
        if !viewer.errors.is_empty() {
            panel(ui, "errors", Align2::LEFT_BOTTOM, ALARM, |ui| errors(ui, viewer));
        }
        if self.help || self.greeted_at.is_some_and(|at| at.elapsed() < GREETING_TIME) {
            panel(ui, "help", Align2::LEFT_TOP, SHADE, |ui| help(ui, viewer, self.help));
        }
        if let Some((text, _)) = self.notice.as_ref().filter(|(_, at)| at.elapsed() < NOTICE_TIME) {
            panel(ui, "notice", Align2::CENTER_BOTTOM, SHADE, |ui| _ = ui.label(text));
        }
    }
}

/// Only the errors, which scroll, take the pointer from the scene.
fn panel(ui: &Ui, name: &str, corner: Align2, fill: Color32, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(name)).anchor(corner, corner.to_sign() * -MARGIN);
    area.interactable(fill == ALARM).fade_in(false).show(ui.ctx(), |ui| {
        egui::Frame::new().fill(fill).corner_radius(5).inner_margin(7).show(ui, |ui| {
            let style = ui.style_mut();
            (style.visuals.override_text_color, style.wrap_mode) = (Some(TEXT), Some(egui::TextWrapMode::Extend));
            style.interaction.selectable_labels = false;
            contents(ui);
        });
    });
}

fn status(ui: &mut Ui, viewer: &Viewer) {
    let (seconds, stats) = (viewer.frame_time.max(1e-6), &viewer.stats);
    ui.monospace(format!("{:5.1} ms {:4.0} fps   F1 help", seconds * 1e3, seconds.recip()));
    ui.label(RichText::new(format!("{} draws, {} triangles", stats.draw_calls, stats.triangles)).size(11.0));
    let reloaded = viewer.reloaded_at.is_some_and(|at| at.elapsed() < NOTICE_TIME) && viewer.errors.is_empty();
    let notes = [
        viewer.session.renderer.progress().map(|done| format!("Preparing: {:.0}%", done * 100.0)),
        viewer.warming().map(|done| format!("Compiling shaders: {:.0}%", done * 100.0)),
        viewer.session.inspector.paused.then(|| "Paused".into()),
        reloaded.then(|| "Reloaded".into()),
        (viewer.warnings > 0).then(|| format!("Warnings in the terminal: {}", viewer.warnings)),
    ];
    for note in notes.into_iter().flatten() {
        ui.colored_label(ACCENT, note);
    }
}

fn errors(ui: &mut Ui, viewer: &Viewer) {
    let room = ui.ctx().content_rect().size();
    ui.set_max_size(egui::vec2(room.x - MARGIN * 4.0, room.y * 0.45).max(egui::Vec2::ZERO));
    if viewer.reloaded_at.is_some() {
        ui.colored_label(ACCENT, "The last good version is shown. Save the file again to retry.");
    }
    egui::ScrollArea::vertical().min_scrolled_height(room.y * 0.4).show(ui, |ui| {
        ui.add(egui::Label::new(RichText::new(viewer.errors.join("\n\n")).monospace()).wrap());
    });
}

fn help(ui: &mut Ui, viewer: &Viewer, in_full: bool) {
    if let Some(controls) = viewer.demo_help().filter(|help| !help.is_empty() && !viewer.moves_camera()) {
        ui.label(controls.trim_end());
        ui.add_space(MARGIN);
    }
    let moves = stagelight_viewer::CONTROLS.into_iter().filter(|_| viewer.moves_camera());
    let keys = keys::bindings(viewer.demo_help().is_none()).map(|(_, name, _, about)| (*name, *about));
    egui::Grid::new("keys").show(ui, |ui| {
        for (name, about) in moves.chain(keys.take(if in_full { usize::MAX } else { 1 })) {
            ui.colored_label(ACCENT, name);
            ui.label(about);
            ui.end_row();
        }
    });
}
