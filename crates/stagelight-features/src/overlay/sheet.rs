//! The fonts and atlases that a feature paints with.

use glam::Vec2;
use stagelight_assets::Diagnostic;
use stagelight_core::{Flag, Frame, Registry, SettingId, SharedId};

use super::Scale;
use super::images::Images;
use super::painter::{Item, MOST_ITEMS};
use super::quads::{Batch, MOST_QUADS};
use super::text::{AddedFonts, Fonts, Glyphs};

#[derive(Default)]
pub(crate) struct Sheet {
    pub(super) fonts: Fonts,
    pub(super) glyphs: Glyphs,
    pub(super) images: Images,
    /// The two atlases.
    pub shared: [SharedId; 2],
    /// Set from when there is first something to draw.
    pub in_use: Flag,
    /// Set from when the scene first hides something of it.
    pub tests_depth: Flag,
    optimize: SettingId,
}

impl Sheet {
    pub fn register(&mut self, registry: &mut Registry<'_>, owner: &str) {
        shaders!(registry, "overlay");
        let own = std::mem::replace(&mut self.fonts.added, registry.blackboard_mut::<AddedFonts>().clone());
        let own = own.with(|own| own.clone());
        self.fonts.added.with(|all| all.extend(own));
        self.shared = ["glyphs", "images"].map(|atlas| registry.shared(&format!("{owner}_{atlas}")));
        self.in_use = registry.flag(&format!("USES_{}", owner.to_uppercase()));
        self.tests_depth = registry.flag(&format!("{}_TESTS_DEPTH", owner.to_uppercase()));
        // Naming them makes them bind once for a pass, and not for each material.
        _ = ["glyph_atlas", "image_atlas"].map(|name| registry.shared(name));
        self.optimize = registry.find_setting("optimize").unwrap_or_default();
    }

    pub fn begin_frame(&mut self, frame: &mut Frame, has_content: bool) {
        if has_content {
            frame.set_flag(self.in_use, true);
        }
        self.images.packs = frame.settings.is_on(self.optimize);
        self.images.begin_frame(frame);
    }

    /// Empties `items`, and returns a painter that fills them.
    pub fn painter<'a>(&'a mut self, items: &'a mut Vec<Item>) -> super::Painter<'a> {
        super::Painter::new(items, &mut self.fonts).emptied()
    }

    pub fn forget_gpu(&mut self) {
        self.glyphs.atlas.forget_gpu();
        self.images.atlas.forget_gpu();
    }

    /// Calls `lay` until the atlases hold all that it needs, and shares them.
    pub fn fill(&mut self, frame: &mut Frame, mut lay: impl FnMut(&mut Self, &mut Frame)) {
        self.glyphs.atlas.begin(frame);
        self.images.atlas.begin(frame);
        loop {
            lay(self, frame);
            if self.glyphs.atlas.is_hopelessly_full(frame) {
                let message = "one frame's glyphs do not all fit in their texture, so some are left out";
                frame.report(Diagnostic::warning("atlas-full", message).help("use fewer sizes of large text"));
            }
            let emptied = [self.glyphs.make_room(frame), self.images.atlas.make_room(frame)];
            if emptied == [false; 2] {
                break;
            }
        }
        frame.share(self.shared[0], self.glyphs.atlas.resource());
        frame.share(self.shared[1], self.images.atlas.resource());
        for warning in std::mem::take(&mut self.fonts.warnings) {
            frame.report(warning);
        }
    }

    /// Turns lists of items into the quads of a target of `size` pixels.
    pub fn compose<'a>(
        &mut self,
        lists: impl Iterator<Item = &'a [Item]> + Clone,
        (scale, size): (Scale, Vec2),
        frame: &mut Frame,
        batch: &mut Batch,
    ) {
        let view_height = frame.output_size()[1] as f32;
        let scale = scale.factor(view_height) * size.y / view_height;
        self.fill(frame, |sheet, frame| {
            batch.clear();
            for item in lists.clone().flatten() {
                sheet.lay(item, frame, size, scale, batch);
            }
        });
        if batch.met_bad_number {
            frame.report(Diagnostic::warning(
                "not-finite",
                "something painted holds a NaN or an infinity, and is left out",
            ));
        }
        if batch.quads.len() >= MOST_QUADS || lists.clone().any(|items| items.len() >= MOST_ITEMS) {
            let message =
                format!("a layer holds {MOST_ITEMS} items and a view {MOST_QUADS} quads; the rest are left out");
            frame.report(Diagnostic::warning("over-limit", message));
        }
    }
}
