//! Edits settings and materials' values.

use egui::{ComboBox, DragValue, Grid, TextEdit, Ui};
use stagelight_core::{Error, Renderer, Setting};
use stagelight_scene::Scene;

const MOST_MATERIALS: usize = 50;

#[derive(Default)]
pub(super) struct Editors {
    /// The setting whose text is being typed, and that text.
    typed: Option<(&'static str, String)>,
    search: String,
    problem: Option<String>,
}

impl Editors {
    pub fn note(&mut self, result: Result<(), Error>) {
        self.problem = result.err().map(|error| error.to_string()).or(self.problem.take());
    }

    pub fn problem(&mut self, ui: &mut Ui) {
        self.problem.take_if(|problem| {
            ui.add(
                egui::Label::new(egui::RichText::new(&*problem).color(ui.visuals().error_fg_color))
                    .sense(egui::Sense::click()),
            )
            .clicked()
        });
    }

    pub fn settings(&mut self, ui: &mut Ui, renderer: &mut Renderer) {
        let mut edit = None;
        Grid::new("settings").striped(true).show(ui, |ui| {
            for (setting, value) in renderer.settings().iter() {
                ui.label(setting.key()).on_hover_text(format!("{}\nIt takes {}.", setting.about(), setting.accepts()));
                edit = self.setting(ui, setting, value).map(|value| (setting.key(), value)).or(edit.take());
                ui.end_row();
            }
        });
        if let Some((key, value)) = edit {
            self.problem = None;
            self.note(renderer.set(key, &value));
        }
    }

    /// Returns a new value once it has been chosen, or typed and entered.
    fn setting(&mut self, ui: &mut Ui, setting: &Setting, value: &str) -> Option<String> {
        if setting.accepts() == setting.choices().join(", ") {
            let list = ComboBox::from_id_salt(setting.key()).selected_text(value);
            let chosen = list.show_ui(ui, |ui| {
                setting.choices().iter().filter(|word| ui.selectable_label(**word == value, **word).clicked()).last()
            });
            return chosen.inner.flatten().map(ToString::to_string);
        }
        let mut text = self.typed.take_if(|(key, _)| *key == setting.key()).map_or(value.to_owned(), |(_, text)| text);
        let field = ui.add(TextEdit::singleline(&mut text).desired_width(100.0));
        if field.has_focus() {
            self.typed = Some((setting.key(), text.clone()));
        }
        (field.lost_focus() && text != value).then_some(text)
    }

    pub fn materials(&mut self, ui: &mut Ui, scene: &mut Scene) {
        ui.add(TextEdit::singleline(&mut self.search).hint_text("Search"));
        let (search, mut edit) = (self.search.to_lowercase(), None);
        let named = scene.materials().map(|(id, material)| (id, material, format!("{} {}", id.index(), material.name)));
        for (id, material, title) in
            named.filter(|(.., title)| title.to_lowercase().contains(&search)).take(MOST_MATERIALS)
        {
            ui.collapsing(title, |ui| {
                for (name, value) in &material.uniforms {
                    let mut parts = value.to_array();
                    ui.horizontal_wrapped(|ui| {
                        ui.label(name);
                        if name.contains("color") {
                            ui.color_edit_button_rgba_unmultiplied(&mut parts);
                        }
                        parts.iter_mut().for_each(|part| _ = ui.add(DragValue::new(part).speed(0.01).max_decimals(3)));
                    });
                    if parts != value.to_array() {
                        edit = Some((id, name.clone(), glam::Vec4::from_array(parts)));
                    }
                }
            });
        }
        if let Some((id, name, value)) = edit {
            self.note(scene.set_uniform(id, &name, value).map_err(Error::from));
        }
    }
}
