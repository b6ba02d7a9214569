//! Edits settings and materials' values.

use egui::{ComboBox, DragValue, Grid, TextEdit, Ui};
use glam::Vec4;
use stagelight_assets::{InputKind, MATERIAL_LAYERS, MaterialLayer};
use stagelight_core::{Error, Renderer, Setting};
use stagelight_scene::{Material, Scene};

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
        let (search, mut edits) = (self.search.to_lowercase(), Vec::new());
        let named = scene.materials().map(|(id, material)| (id, material, format!("{} {}", id.index(), material.name)));
        for (id, material, title) in
            named.filter(|(.., title)| title.to_lowercase().contains(&search)).take(MOST_MATERIALS)
        {
            ui.collapsing(title, |ui| {
                edits.extend(edit_material(ui, material).into_iter().map(|(name, value)| (id, name.to_owned(), value)));
            });
        }
        for (id, name, value) in edits {
            self.note(scene.set_uniform(id, &name, value).map_err(Error::from));
        }
    }
}

/// Shows a material's values, with the defaults of its layers, and returns those to set.
fn edit_material<'a>(ui: &mut Ui, material: &'a Material) -> Vec<(&'a str, Vec4)> {
    // A name with a dot in it is an animation's own.
    let own = material.uniforms.iter().map(|(name, value)| (name.as_str(), *value));
    let own = own.filter(|(name, _)| !name.contains('.'));
    let layers = MATERIAL_LAYERS.iter().filter(|layer| material.has_flag(layer.flag));
    let unset = layers.flat_map(defaults).filter(|(name, _)| material.uniform_value(name).is_none());
    let mut edits = Vec::new();
    for (name, value) in own.chain(unset.map(|(name, value)| (name as &str, value))) {
        let edited = edit_value(ui, name, value);
        if edited != value {
            edits.push((name, edited));
        }
    }
    for (name, _) in &material.textures {
        ui.weak(name);
    }
    ui.menu_button("Add a layer", |ui| {
        for layer in MATERIAL_LAYERS.iter().filter(|layer| !material.has_flag(layer.flag)) {
            if ui.button(layer.extension).clicked() {
                edits.extend(defaults(layer).next());
            }
        }
    });
    edits
}

/// A layer's uniforms, of which the first switches it on.
fn defaults(layer: &MaterialLayer) -> impl Iterator<Item = (&'static str, Vec4)> {
    layer.inputs.iter().filter_map(|input| Some((input.name, input.kind.default_value()?)))
}

fn edit_value(ui: &mut Ui, name: &str, value: Vec4) -> Vec4 {
    let input = MATERIAL_LAYERS.iter().flat_map(|layer| layer.inputs).find(|input| input.name == name);
    let count = match input.map(|input| input.kind) {
        Some(InputKind::Number(_)) => 1,
        Some(InputKind::Color(_)) => 3,
        _ => 4,
    };
    let mut parts = value.to_array();
    ui.horizontal_wrapped(|ui| {
        ui.label(name);
        if count == 3 {
            let mut color = [parts[0], parts[1], parts[2]];
            if ui.color_edit_button_rgb(&mut color).changed() {
                parts[..3].copy_from_slice(&color);
            }
        } else if name.contains("color") {
            ui.color_edit_button_rgba_unmultiplied(&mut parts);
        }
        for part in &mut parts[..count] {
            ui.add(DragValue::new(part).speed(0.01).max_decimals(3));
        }
    });
    Vec4::from_array(parts)
}
