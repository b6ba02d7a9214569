//! Shows any texture of the frame, as a stage left it.

use std::sync::Arc;

use egui::{ColorImage, ComboBox, TextureHandle, TextureOptions, Ui};
use stagelight_core::{Capture, Picture};

#[derive(Default)]
pub(super) struct Targets {
    /// Whether the next frame is to be captured for them.
    pub is_wanted: bool,
    is_live: bool,
    shows_alpha: bool,
    /// Each with its stage's name and its own.
    pictures: Vec<(String, Arc<Picture>)>,
    chosen: String,
    shown: Option<TextureHandle>,
}

impl Targets {
    pub fn note(&mut self, capture: &Capture) {
        if std::mem::take(&mut self.is_wanted) {
            let stages = capture.pipeline.stages.iter().zip(&capture.stages);
            let is_new = |picture: &Arc<Picture>| {
                !capture.stages.iter().flat_map(|stage| &stage.writes).any(|written| written.name == picture.name)
            };
            let named = stages.flat_map(|(stage, captured)| {
                let pictures = captured.writes.iter().chain(captured.reads.iter().filter(|picture| is_new(picture)));
                pictures.map(|picture| (format!("{}: {}", stage.id, picture.name), picture.clone()))
            });
            (self.pictures, self.shown) = (named.collect(), None);
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let before = (self.chosen.clone(), self.shows_alpha);
        ui.horizontal(|ui| {
            self.is_wanted |= ui.button("Refresh").clicked() || self.is_live || self.pictures.is_empty();
            ui.checkbox(&mut self.is_live, "Live").on_hover_text("Every frame is read back, which is slow");
            ui.checkbox(&mut self.shows_alpha, "Alpha");
        });
        let Some((name, picture)) =
            self.pictures.iter().find(|(name, _)| *name == self.chosen).or(self.pictures.last())
        else {
            return;
        };
        ComboBox::from_id_salt("target").selected_text(name).width(ui.available_width()).show_ui(ui, |ui| {
            for (name, _) in &self.pictures {
                _ = ui.selectable_value(&mut self.chosen, name.clone(), name);
            }
        });
        let shown = self.shown.get_or_insert_with(|| {
            let image = picture.alpha.as_ref().filter(|_| self.shows_alpha).unwrap_or(&picture.image);
            let side = ui.input(|input| input.max_texture_side);
            let whole =
                ColorImage::from_rgba_premultiplied([image.width, image.height].map(|side| side as usize), &image.rgba);
            ui.ctx().load_texture(
                "target",
                whole.region_by_pixels([0; 2], whole.resolution().map(|own| own.min(side))),
                TextureOptions::LINEAR,
            )
        });
        ui.add(egui::Image::new(&*shown).max_width(ui.available_width()));
        ui.weak(&picture.caption);
        self.shown.take_if(|_| before != (self.chosen.clone(), self.shows_alpha));
    }
}
