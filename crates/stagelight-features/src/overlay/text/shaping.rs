//! From a string to placed glyphs. Shapes are in ems, so one serves every size and every view.

use std::sync::{Arc, Mutex};

use cosmic_text::fontdb::{Database, ID, Language};
use cosmic_text::{Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, Stretch, Style, Weight};
use glam::Vec2;
use rustc_hash::FxHashMap;
use stagelight_assets::fingerprint;
use stagelight_assets::{Diagnostic, Diagnostics};

use super::Font;

/// The size that text is laid out at.
const EM: f32 = 64.0;
const LINE_HEIGHT: f32 = 1.2;
/// Bytes of one text.
const LONGEST: usize = 1 << 16;
/// The cache is swept when it has gained this many shapes.
const SWEEP_AFTER: usize = 1024;

pub(in crate::overlay) struct Glyph {
    pub face: ID,
    pub weight: Weight,
    pub id: u16,
    /// On its baseline, from the top of the text and the left of its line.
    pub at: Vec2,
    pub line_width: f32,
}

#[derive(Default)]
pub(in crate::overlay) struct Shaped {
    pub size: Vec2,
    pub glyphs: Vec<Glyph>,
    text: String,
    /// The font's id and the bits of the width.
    setting: (u64, Option<u32>),
}

struct Known {
    id: u64,
    /// Its own, so that two fonts of one family can be told apart.
    family: String,
    traits: (Weight, Style, Stretch),
}

/// The fonts that the host has added, which all of a renderer's text shares.
#[derive(Clone, Default)]
pub(in crate::overlay) struct AddedFonts(Arc<Mutex<Vec<Font>>>);

impl AddedFonts {
    pub fn with<T>(&self, work: impl FnOnce(&mut Vec<Font>) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner))
    }
}

#[derive(Default)]
pub(in crate::overlay) struct Fonts {
    pub added: AddedFonts,
    /// How many of those it has taken in.
    taken: usize,
    /// Made on first use. It never looks at the machine's fonts, so text is the same everywhere.
    system: Option<FontSystem>,
    known: Vec<Known>,
    /// Each with whether it was used since the last sweep.
    shapes: FxHashMap<u64, (Arc<Shaped>, bool)>,
    kept: usize,
    pub scratch: String,
    pub warnings: Diagnostics,
}

impl Fonts {
    pub fn system(&mut self) -> &mut FontSystem {
        self.system.get_or_insert_with(|| FontSystem::new_with_locale_and_db("en-US".into(), Database::new()))
    }

    /// Makes a font available, by name and as a fallback, and returns its index.
    fn add(&mut self, font: &Font) -> Option<usize> {
        if self.known.is_empty() && *font != Font::SANS {
            self.add(&Font::SANS);
        }
        self.known.iter().position(|known| known.id == font.id).or_else(|| {
            let (mut face, family) = (font.face()?, format!("font {}", font.id));
            face.families = vec![(family.clone(), Language::English_UnitedStates)];
            self.known.push(Known { id: font.id, family, traits: (face.weight, face.style, face.stretch) });
            self.system().db_mut().push_face_info(face);
            // A glyph that was missing may be in this one.
            self.shapes.clear();
            Some(self.known.len() - 1)
        })
    }

    /// `width` is in ems.
    pub fn shape(&mut self, text: &str, font: &Font, width: Option<f32>) -> Arc<Shaped> {
        while let Some(font) = self.added.with(|added| added.get(self.taken).cloned()) {
            self.add(&font);
            self.taken += 1;
        }
        if text.len() > LONGEST {
            let message = format!("a text is longer than {LONGEST} bytes, so its end is left out");
            self.warnings.push(Diagnostic::warning("over-limit", message));
        }
        let (text, width) = (&text[..text.floor_char_boundary(LONGEST)], width.filter(|width| width.is_finite()));
        let setting = (font.id, width.map(f32::to_bits));
        let key = fingerprint((text, setting));
        if let Some((shaped, used)) = self.shapes.get_mut(&key)
            && (&*shaped.text, shaped.setting) == (text, setting)
        {
            *used = true;
            return shaped.clone();
        }
        if self.shapes.len() >= self.kept + SWEEP_AFTER {
            self.shapes.retain(|_, (shaped, used)| std::mem::take(used) || Arc::strong_count(shaped) > 1);
            self.kept = self.shapes.len();
        }
        let shaped = self.lay_out(text, font, width).unwrap_or_default();
        let shaped = Arc::new(Shaped { text: text.into(), setting, ..shaped });
        self.shapes.insert(key, (shaped.clone(), true));
        shaped
    }

    fn lay_out(&mut self, text: &str, font: &Font, width: Option<f32>) -> Option<Shaped> {
        let index = self.add(font)?;
        let (Known { family, traits: (weight, style, stretch), .. }, system) =
            (&self.known[index], self.system.as_mut()?);
        let attributes = Attrs::new().family(Family::Name(family)).weight(*weight).style(*style).stretch(*stretch);
        // The shaper takes each of its lines for one paragraph, and these end a paragraph too.
        let breaks = ['\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'];
        let text = text.replace("\r\n", "\n").replace(breaks, "\n").replace('\u{feff}', "");
        let mut buffer = Buffer::new_empty(Metrics::new(EM, EM * LINE_HEIGHT));
        buffer.set_size(width.map(|width| width * EM), None);
        buffer.set_text(&text, &attributes, Shaping::Advanced, Some(Align::Left));
        buffer.shape_until_scroll(system, false);

        let mut shaped = Shaped::default();
        for run in buffer.layout_runs() {
            let left = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let line_width = run.line_w / EM;
            shaped.size = shaped.size.max(Vec2::new(line_width, (run.line_top + run.line_height) / EM));
            for glyph in run.glyphs {
                let letter = run.text.get(glyph.start..).and_then(|rest| rest.chars().next()).unwrap_or_default();
                if letter.is_control() {
                    continue;
                }
                if glyph.glyph_id == 0 {
                    let message = format!("no font has U+{:04X}, so a box stands for it", u32::from(letter));
                    let help = "add a font that covers its script";
                    self.warnings.push(Diagnostic::warning("missing-glyph", message).help(help));
                }
                let at =
                    Vec2::new(glyph.x - left, run.line_y + glyph.y) / EM + Vec2::new(glyph.x_offset, -glyph.y_offset);
                let (face, weight, id) = (glyph.font_id, glyph.font_weight, glyph.glyph_id);
                shaped.glyphs.push(Glyph { face, weight, id, at, line_width });
            }
        }
        Some(shaped)
    }
}
