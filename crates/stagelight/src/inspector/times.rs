//! Plots of the frame's time and of each stage's, beside the stages' switches.

use std::collections::VecDeque;

use egui::{Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};
use stagelight_core::{Capture, Error, PipelineId, Renderer};

const FRAMES_PLOTTED: usize = 180;
const SAMPLES_PLOTTED: usize = 30;

#[derive(Default)]
pub(super) struct Times {
    /// Milliseconds, the latest last.
    frames: VecDeque<f32>,
    stages: Vec<StageTimes>,
}

#[derive(Clone, Default)]
struct StageTimes {
    cpu: f32,
    gpu: Option<f32>,
    /// Their sums.
    history: VecDeque<f32>,
}

impl Times {
    pub fn note_frame(&mut self, seconds: f32) {
        push(&mut self.frames, seconds * 1e3, FRAMES_PLOTTED);
    }

    pub fn note_stages(&mut self, capture: &Capture) {
        self.stages.resize(capture.stages.len(), StageTimes::default());
        let measures_gpu = capture.passes.iter().all(|pass| pass.gpu.is_some());
        for (index, stage) in self.stages.iter_mut().enumerate() {
            let passes = || capture.passes.iter().filter(|pass| pass.stage == index);
            stage.cpu = passes().fold(0.0, |sum, pass| sum + pass.cpu.as_secs_f32() * 1e3);
            stage.gpu = measures_gpu
                .then(|| passes().filter_map(|pass| pass.gpu).fold(0.0, |sum, time| sum + time.as_secs_f32() * 1e3));
            push(&mut stage.history, stage.cpu + stage.gpu.unwrap_or(0.0), SAMPLES_PLOTTED);
        }
    }

    pub fn plot(&self, ui: &mut Ui) {
        let longest = self.frames.iter().copied().fold(0.0, f32::max);
        ui.label(format!("Frame {:.1} ms, at worst {longest:.1}", self.frames.back().unwrap_or(&0.0)));
        plot(ui, vec2(ui.available_width(), 44.0), &self.frames, FRAMES_PLOTTED, longest);
    }

    pub fn stages(&self, ui: &mut Ui, renderer: &mut Renderer, pipeline: PipelineId) -> Result<(), Error> {
        let longest = self.stages.iter().flat_map(|stage| &stage.history).copied().fold(0.0, f32::max);
        let (stages, mut switched) = (renderer.stages(pipeline)?, None);
        egui::Grid::new("stages").striped(true).spacing([8.0, 1.0]).show(ui, |ui| {
            for heading in ["", "CPU", "GPU", "ms"] {
                _ = ui.weak(heading);
            }
            ui.end_row();
            for (index, (id, mut on)) in stages.enumerate() {
                if ui.checkbox(&mut on, id).changed() {
                    switched = Some((id.to_owned(), on));
                }
                if let Some(StageTimes { cpu, gpu, history }) = self.stages.get(index) {
                    ui.monospace(format!("{cpu:5.2}"));
                    ui.monospace(gpu.map_or("  n/a".into(), |gpu| format!("{gpu:6.2}")));
                    plot(ui, vec2(64.0, 14.0), history, SAMPLES_PLOTTED, longest);
                }
                ui.end_row();
            }
        });
        switched.map_or(Ok(()), |(id, on)| renderer.set_stage(pipeline, &id, on))
    }
}

fn push(values: &mut VecDeque<f32>, value: f32, most: usize) {
    values.drain(..(values.len() + 1).saturating_sub(most));
    values.push_back(value);
}

/// The latest value is at the right.
fn plot(ui: &mut Ui, size: Vec2, values: &VecDeque<f32>, most: usize, top: f32) {
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
    let point = |(age, value): (usize, &f32)| {
        pos2(
            rect.right() - rect.width() * age as f32 / most as f32,
            rect.bottom() - 1.0 - (rect.height() - 2.0) * value / top.max(1e-6),
        )
    };
    ui.painter().add(Shape::line(
        values.iter().rev().enumerate().map(point).collect(),
        Stroke::new(1.2, ui.visuals().warn_fg_color),
    ));
}
