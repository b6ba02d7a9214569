//! Drawing in two dimensions over the picture: a HUD with [`Overlay`], and marks over units with [`Indicators`].

#[cfg(feature = "world")]
pub mod billboards;
mod horde3d;
mod images;
mod indicators;
mod minimap;
mod painter;
mod pass;
mod quads;
mod sheet;
mod style;
mod text;

use glam::Vec2;
pub use indicators::{BarId, FloatingText, HealthBar, Indicators};
pub use minimap::Minimap;
pub(crate) use painter::Item;
pub use painter::Painter;
pub(crate) use pass::{Paints, SheetPass};
pub(crate) use quads::Batch as QuadBatch;
pub(crate) use sheet::Sheet;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Frame, Lowering, Registry};
pub use style::{Anchor, Color, Picture, Rect, Scale, Style, TextStyle};
pub use text::Font;

use crate::common::attributes;

/// The context of `DrawOverlays` that draws what is painted, and the one that it has unless it names another.
const CONTEXT: &str = "OVERLAY";

/// The opacity of what fades out between two distances from the camera.
fn faded(between: Option<[f32; 2]>, distance: f32) -> f32 {
    between.map_or(1.0, |[start, end]| ((end - distance) / (end - start).max(1e-6)).clamp(0.0, 1.0))
}

/// Shapes, images and text over the picture, drawn at the command `DrawOverlays`: all of them in one draw, but for
/// images that are large or changing.
pub struct Overlay {
    /// In order of their numbers.
    layers: Vec<(i32, Vec<painter::Item>)>,
    scale: Scale,
    sheet: sheet::Sheet,
    shown: horde3d::Shown,
}

impl Default for Overlay {
    fn default() -> Self {
        Self { layers: Vec::new(), scale: Scale::Pixels(1.0), sheet: Default::default(), shown: Default::default() }
    }
}

impl Overlay {
    /// Empties layer 0, and returns a painter for it. What is painted stays until the layer is next emptied.
    pub fn paint(&mut self) -> Painter<'_> {
        self.paint_layer(0)
    }

    /// As [`paint`](Self::paint), for any layer. Higher layers lie over lower ones. With one each, a HUD, a menu and
    /// debug labels are painted when they please.
    pub fn paint_layer(&mut self, layer: i32) -> Painter<'_> {
        self.paint_more(layer).emptied()
    }

    /// A painter that adds to what a layer already holds.
    pub fn paint_more(&mut self, layer: i32) -> Painter<'_> {
        let index = self.layers.binary_search_by_key(&layer, |(number, _)| *number).unwrap_or_else(|index| {
            self.layers.insert(index, (layer, Vec::new()));
            index
        });
        Painter::new(&mut self.layers[index].1, &mut self.sheet.fonts)
    }

    /// Empties every layer, and removes the quads.
    pub fn clear(&mut self) {
        for (_, items) in &mut self.layers {
            items.clear();
        }
        self.shown.clear();
    }

    /// How large a unit is. It starts as one pixel.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// Sets how large a unit is, also for what is painted already.
    pub fn set_scale(&mut self, scale: Scale) {
        self.scale = scale;
    }

    /// Offers a font's glyphs to any of the renderer's text whose own font lacks them: the HUD's, the indicators' and the
    /// billboards'. A font that a style names needs no adding.
    pub fn add_font(&mut self, font: &Font) {
        self.sheet.fonts.added.with(|added| added.push(font.clone()));
    }
}

impl Feature for Overlay {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "horde3d_overlay");
        registry.replace_shader("shaders/overlay.shader", "shaders/stagelight/horde3d_overlay.wesl");
        registry.command("DrawOverlays", &["context"]);
        self.sheet.register(registry, "overlay");
        self.shown.in_use = registry.flag("USES_HORDE3D_OVERLAYS");
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let context = Some(attributes::text(command, "context")).filter(|named| !named.is_empty());
        let context = context.unwrap_or(CONTEXT);
        self.shown.lower(context, lowering);
        if context == CONTEXT {
            pass::SheetPass::<Self>::add("DrawOverlays", &self.sheet, lowering);
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let is_painted = self.layers.iter().any(|(_, items)| !items.is_empty());
        self.sheet.begin_frame(frame, is_painted);
        if is_painted || !self.shown.is_empty() {
            frame.needs_command("DrawOverlays", "the HUD");
        }
        if !self.shown.is_empty() {
            frame.set_flag(self.shown.in_use, true);
        }
    }

    fn forget_gpu(&mut self) {
        self.sheet.forget_gpu();
    }
}

impl pass::Paints for Overlay {
    fn compose(&mut self, frame: &mut Frame, size: Vec2, batch: &mut quads::Batch) {
        self.sheet.compose(self.layers.iter().map(|(_, items)| &items[..]), (self.scale, size), frame, batch);
    }
}
