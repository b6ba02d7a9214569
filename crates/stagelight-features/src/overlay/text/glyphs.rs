//! Glyphs, drawn at the size that they are shown at and kept in an atlas.

use cosmic_text::{CacheKey, CacheKeyFlags, SwashCache, SwashContent, SwashImage};
use glam::{IVec2, UVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;
use stagelight_core::Frame;

use super::{Fonts, Shaped};
use crate::common::atlas::{Atlas, Cell};
use crate::overlay::{Color, Rect, TextStyle};

/// Pixels to the em. Larger text is magnified from this, and its edges are sharpened.
const LARGEST: f32 = 192.0;
/// Below this, a glyph is drawn at each quarter of a pixel, which keeps the spacing even.
const SMALL: f32 = 40.0;
const WIDEST_OUTLINE: f32 = 12.0;
/// A damaged font can ask for a picture of any size.
const LONGEST_SIDE: u32 = 1024;

/// A glyph at one size, with its outline's width in quarters of a pixel.
type Key = (CacheKey, u8);

#[derive(Clone, Copy)]
struct Placed {
    /// Its top left, from the pen.
    offset: Vec2,
    is_colored: bool,
}

/// A glyph on the screen.
pub(in crate::overlay) struct Shown {
    pub rect: Rect,
    pub cell: Cell,
    pub color: Color,
    /// Pixels to a texel; `None` for a glyph with colours of its own.
    pub magnification: Option<f32>,
}

pub(in crate::overlay) struct Glyphs {
    pub atlas: Atlas<Key>,
    /// `None` for a glyph with no picture, such as a space.
    placed: FxHashMap<Key, Option<Placed>>,
    scaler: Option<SwashCache>,
}

impl Default for Glyphs {
    fn default() -> Self {
        Self { atlas: Atlas::of_glyphs("glyphs"), placed: FxHashMap::default(), scaler: None }
    }
}

impl Glyphs {
    /// As [`Atlas::make_room`].
    pub fn make_room(&mut self, frame: &Frame) -> bool {
        let emptied = self.atlas.make_room(frame);
        self.placed.retain(|_, _| !emptied);
        emptied
    }

    /// Shows a text's outlines and then its letters. `at` and `clip` are pixels, and `scale` is pixels to a unit.
    pub fn lay(
        &mut self,
        (frame, fonts): (&Frame, &mut Fonts),
        (shaped, style): (&Shaped, &TextStyle),
        (at, scale, clip): (Vec2, f32, Rect),
        mut show: impl FnMut(Shown),
    ) {
        let wanted = style.size * scale;
        let em = (wanted.min(LARGEST) * 4.0).round() / 4.0;
        if em < 1.0 || style.zoom <= 0.0 {
            return;
        }
        let magnification = (wanted / LARGEST).max(1.0) * style.zoom;
        let (align, extent) = (Vec2::from(style.align), wanted.min(LARGEST));
        let outline = (style.outline.0 * scale * extent / wanted).clamp(0.0, WIDEST_OUTLINE);
        let outline = (outline > 0.0).then(|| ((outline.max(0.75) * 4.0).round() as u8, style.outline.1));
        let reach = clip.inset(-2.0 * (em + WIDEST_OUTLINE) * magnification);
        for (quarters, color) in outline.into_iter().chain([(0, style.color)]) {
            for glyph in &shaped.glyphs {
                let pen = (glyph.at - Vec2::new(glyph.line_width, shaped.size.y) * align) * extent;
                if !reach.contains(at + pen * magnification) {
                    continue;
                }
                let pen = (if em < SMALL { pen.x } else { pen.x.round() }, pen.y.round());
                let (key, x, y) = CacheKey::new(glyph.face, glyph.id, em, pen, glyph.weight, CacheKeyFlags::empty());
                let Some((cell, placed)) = self.find(frame, fonts, (key, quarters)) else { continue };
                let min = at + (IVec2::new(x, y).as_vec2() + placed.offset) * magnification;
                show(Shown {
                    rect: Rect { min, max: min + cell.size * magnification },
                    cell,
                    color: if placed.is_colored { Color([255, 255, 255, color.0[3]]) } else { color },
                    magnification: Some(magnification).filter(|_| !placed.is_colored),
                });
            }
        }
    }

    fn find(&mut self, frame: &Frame, fonts: &mut Fonts, key: Key) -> Option<(Cell, Placed)> {
        match (self.placed.get(&key), self.atlas.get(&key)) {
            (Some(None), _) => return None,
            (Some(Some(placed)), Some(cell)) => return Some((cell, *placed)),
            _ => {}
        }
        let image = self.scaler.get_or_insert_with(SwashCache::new).get_image_uncached(fonts.system(), key.0);
        let fits = |side: u32| (1..=LONGEST_SIDE).contains(&side);
        let Some(image) = image.filter(|image| fits(image.placement.width) && fits(image.placement.height)) else {
            self.placed.insert(key, None);
            return None;
        };
        let radius = f32::from(key.1) / 4.0;
        // One clear texel more, so that the picture's edge is not repeated.
        let margin = radius.ceil() as i32 + 1;
        let size = UVec2::new(image.placement.width, image.placement.height) + 2 * margin as u32;
        let is_colored = image.content == SwashContent::Color && key.1 == 0;
        let light: Vec<f32> =
            (0..=255).filter(|_| is_colored).map(|byte| self.atlas.decode(byte as f32 / 255.0)).collect();
        let cell = self.atlas.insert(frame, key, size, |at| {
            let at = at.as_ivec2() - margin;
            let [red, green, blue, alpha] = texel(&image, at);
            match is_colored {
                true => {
                    let [red, green, blue] = [red, green, blue].map(|byte| light[usize::from(byte)]);
                    Vec4::new(red, green, blue, 1.0) * f32::from(alpha) / 255.0
                }
                false => Vec4::splat(if key.1 == 0 { f32::from(alpha) / 255.0 } else { widened(&image, at, radius) }),
            }
        })?;
        let offset = (IVec2::new(image.placement.left, -image.placement.top) - margin).as_vec2();
        self.placed.insert(key, Some(Placed { offset, is_colored }));
        Some((cell, Placed { offset, is_colored }))
    }
}

fn texel(image: &SwashImage, at: IVec2) -> [u8; 4] {
    let (width, height) = (image.placement.width as i32, image.placement.height as i32);
    if !(0..width).contains(&at.x) || !(0..height).contains(&at.y) {
        return [0; 4];
    }
    let index = (at.y * width + at.x) as usize;
    match image.content {
        SwashContent::Mask => [255, 255, 255, image.data.get(index).copied().unwrap_or(0)],
        _ => image.data.as_chunks().0.get(index).copied().unwrap_or_default(),
    }
}

/// The coverage of a glyph that has grown by `radius` pixels on every side.
fn widened(image: &SwashImage, at: IVec2, radius: f32) -> f32 {
    let reach = radius.ceil() as i32;
    let steps = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
    let covered = steps.map(|step| (step, texel(image, at + step)[3])).filter(|(_, alpha)| *alpha > 0);
    let coverage = covered.map(|(step, alpha)| f32::from(alpha) / 255.0 + radius - step.as_vec2().length());
    coverage.fold(0.0, f32::max).min(1.0)
}
