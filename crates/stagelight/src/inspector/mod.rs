//! A live panel for egui, which any host can embed.

mod editors;
mod targets;
mod times;

use egui::{CollapsingHeader, Ui};
use stagelight_core::{Capture, Detail, PipelineId, Renderer, Stats, View};

use crate::capture::Report;
use targets::Targets;
use times::Times;

/// Seconds that one step moves a paused scene on by.
const STEP: f64 = 1.0 / 60.0;
/// Measuring makes a frame wait for the GPU, so only one in this many is.
const MEASURED_EVERY: u32 = 10;

/// Switches stages, edits settings and materials, shows targets and times, pauses, and freezes culling.
///
/// ```no_run
/// # fn frame(renderer: &mut stagelight::Renderer, view: stagelight::View, pipeline: stagelight::PipelineId,
/// #     inspector: &mut stagelight::Inspector, ui: &mut egui::Ui, seconds: f64) -> Result<(), Box<dyn std::error::Error>> {
/// renderer.scene_mut().advance(inspector.advance(seconds));
/// let stats = renderer.render(&[inspector.watch(view)])?;
/// if let Some(report) = inspector.observe(renderer, &stats) {
///     std::fs::write("frame.html", report.to_html()?)?;
/// }
/// inspector.ui(ui, renderer, pipeline);
/// # Ok(()) }
/// ```
#[derive(Default)]
pub struct Inspector {
    /// Whether the scene's clock stands still.
    pub paused: bool,
    steps: bool,
    freezes_culling: bool,
    saves_report: bool,
    /// Whether the last frame showed the section of times.
    measures: bool,
    frames: u32,
    times: Times,
    targets: Targets,
    editors: editors::Editors,
}

impl Inspector {
    /// Takes the seconds since the last frame, and returns those by which to move the scene on.
    pub fn advance(&mut self, seconds: f64) -> f64 {
        // A frame that was measured says nothing of the others.
        if !self.frames.is_multiple_of(MEASURED_EVERY) || !self.measures {
            self.times.note_frame(seconds as f32);
        }
        match (self.paused, std::mem::take(&mut self.steps)) {
            (false, _) => seconds,
            (true, steps) => STEP * f64::from(u8::from(steps)),
        }
    }

    /// The view to draw in place of the one to inspect. It is the same unless the panel has asked for something.
    pub fn watch<'a>(&mut self, view: View<'a>) -> View<'a> {
        self.frames = self.frames.wrapping_add(1);
        let view = if self.freezes_culling { view.frozen_culling() } else { view };
        let measures = std::mem::take(&mut self.measures) && self.frames.is_multiple_of(MEASURED_EVERY);
        match (self.saves_report || self.targets.is_wanted, measures) {
            (true, _) => view.captured(Detail::Everything),
            (false, true) => view.captured(Detail::Costs),
            (false, false) => view,
        }
    }

    /// Takes in the frame that has just been drawn. Returns its report if the user asked to save one.
    pub fn observe(&mut self, renderer: &mut Renderer, stats: &Stats) -> Option<Report> {
        if std::mem::take(&mut self.saves_report) {
            return Report::take(renderer, stats).ok();
        }
        let capture: Capture = renderer.take_capture()?;
        self.times.note_stages(&capture);
        self.targets.note(&capture);
        None
    }

    /// Shows the panel for the pipeline that draws the watched view.
    pub fn ui(&mut self, ui: &mut Ui, renderer: &mut Renderer, pipeline: PipelineId) {
        ui.horizontal_wrapped(|ui| {
            ui.toggle_value(&mut self.paused, "Pause");
            self.steps |= ui.add_enabled(self.paused, egui::Button::new("Step")).clicked();
            ui.toggle_value(&mut self.freezes_culling, "Freeze culling")
                .on_hover_text("Move the camera to see what is left out");
            self.saves_report |= ui.button("Save report").clicked();
        });
        self.editors.problem(ui);
        CollapsingHeader::new("Stages and times").default_open(true).show(ui, |ui| {
            self.measures = true;
            self.times.plot(ui);
            self.editors.note(self.times.stages(ui, renderer, pipeline));
        });
        ui.collapsing("Targets", |ui| self.targets.ui(ui));
        ui.collapsing("Settings", |ui| self.editors.settings(ui, renderer));
        ui.collapsing("Materials", |ui| self.editors.materials(ui, renderer.scene_mut()));
    }
}
