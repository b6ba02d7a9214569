//! Text in the overlay.

use stagelight::features::overlay::{Anchor, Color, Font, Overlay, TextStyle};

use super::overlay::paint;
use super::prelude::*;
use crate::host::Host;

/// A built-in typeface. They cover Latin, Greek, Cyrillic, Arabic, Hebrew and many symbols.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum sl_face {
    SL_FACE_SANS = 0,
    SL_FACE_BOLD = 1,
    SL_FACE_MONO = 2,
}

/// How text looks.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_text_desc {
    struct_size: u32,
    /// `SL_FACE_SANS`.
    face: Choice<sl_face>,
    /// A font to use instead of `face`; 0.
    font: sl_font,
    /// The font's em, in units; 16. Lines are 1.2 of it apart.
    size: f32,
    /// White.
    color: sl_color,
    /// The point of its box that lies at its position, as shares of the box; {0, 0}, which is the top left.
    align: sl_vec2,
    /// Lines break to fit this width; 0 for never.
    wrap: f32,
    /// The width of a line round each letter; 0.
    outline: f32,
    /// That line's colour; black.
    outline_color: sl_color,
    /// Magnifies it about its position; 1. Animate this and not `size`, which draws the letters anew.
    zoom: f32,
}

growable!(sl_text_desc { size: 16.0, color: u32::MAX, outline_color: 0xff, zoom: 1.0 });

impl sl_text_desc {
    pub(super) fn style(&self, host: &Host) -> Outcome<TextStyle> {
        let font = match (self.face.get()?, self.font) {
            (sl_face::SL_FACE_SANS, 0) => Font::SANS,
            (sl_face::SL_FACE_BOLD, 0) => Font::BOLD,
            (sl_face::SL_FACE_MONO, 0) => Font::MONO,
            (_, font) => host.fonts.get(font)?.clone(),
        };
        let mut style = TextStyle::new(self.size, Color::rgba(self.color)).font(font).zoom(self.zoom);
        style.wrap = Some(self.wrap).filter(|width| *width != 0.0);
        Ok(style.align(Anchor(self.align.x, self.align.y)).outline(self.outline, Color::rgba(self.outline_color)))
    }
}

/// Loads a TrueType or OpenType font, for as long as the renderer lasts. Any text whose own font lacks a letter can
/// then take it from this one.
#[unsafe(no_mangle)]
pub extern "C" fn sl_font_load(renderer: sl_renderer, path: Text, font: Found<sl_font>) -> sl_result {
    with(renderer, |host| {
        let (path, content) = (path.get("the path")?, host.renderer.content());
        let file = content.locate(path.as_ref())?;
        let loaded = Font::from_bytes(&file.name, file.bytes)?;
        host.feature::<Overlay>()?.add_font(&loaded);
        font.put(host.fonts.add(loaded))
    })
}

/// Paints text of any script and direction. `desc` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_text(
    renderer: sl_renderer,
    position: sl_vec2,
    text: Text,
    desc: In<sl_text_desc>,
) -> sl_result {
    with(renderer, |host| {
        let (text, style) = (text.get("the text")?, desc.desc()?.style(host)?);
        paint(host, |painter| _ = painter.text(position, text, &style))
    })
}

/// The size of the box that a text would fill.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_measure_text(
    renderer: sl_renderer,
    text: Text,
    desc: In<sl_text_desc>,
    size: Out<sl_vec2>,
) -> sl_result {
    with(renderer, |host| {
        let (text, style) = (text.get("the text")?, desc.desc()?.style(host)?);
        size.put(paint(host, |painter| painter.measure(text, &style))?)
    })
}
