//! Sprites and text in the world.

mod billboard;
mod layout;
mod pass;

pub use billboard::{Alignment, Billboard, Face};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Flag, Frame, Lowering, Registry};
use stagelight_scene::SceneError;

use super::sheet::Sheet;
use crate::common::checks::check_count;
use crate::common::handles::Numbered;
use crate::common::hook_points::UNLIT_COLOR;

/// A billboard that [`Billboards`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BillboardId(u64);

/// The command `<DrawBillboards/>`. They take their turns by depth with all else that blends, and neighbours in that
/// order share a draw, but for images that are large or changing.
#[derive(Default)]
pub struct Billboards {
    held: Numbered<Billboard>,
    sheet: Sheet,
    /// Whether any has been lit, and whether any has had a node.
    has_lit: bool,
    has_nodes: bool,
    uses_light: Flag,
}

impl Billboards {
    /// The most billboards.
    pub const MAX_BILLBOARDS: usize = 1 << 18;

    /// Adds one. Of two at one place, the later lies on top.
    pub fn add(&mut self, billboard: Billboard) -> Result<BillboardId, SceneError> {
        check_count("billboards", self.held.len() + 1, Self::MAX_BILLBOARDS)?;
        self.admit(&billboard)?;
        Ok(BillboardId(self.held.add(billboard)))
    }

    /// Changes one. After an error, it is as it was.
    pub fn edit(&mut self, id: BillboardId, edit: impl FnOnce(&mut Billboard)) -> Result<(), SceneError> {
        let index = self.held.find(id.0, "billboard")?;
        let mut edited = self.held[index].1.clone();
        edit(&mut edited);
        self.admit(&edited)?;
        *self.held.at_mut(index) = edited;
        Ok(())
    }

    /// Removes one, if it is still there.
    pub fn remove(&mut self, id: BillboardId) {
        self.held.remove(id.0);
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.held.retain(|_| false);
    }

    fn admit(&mut self, billboard: &Billboard) -> Result<(), SceneError> {
        billboard.check()?;
        self.has_lit |= billboard.is_lit;
        self.has_nodes |= billboard.node.is_some();
        Ok(())
    }
}

impl Feature for Billboards {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "billboards");
        crate::shading::in_air::register(registry);
        registry.hook_point(&UNLIT_COLOR);
        registry.command("DrawBillboards", &[]);
        self.sheet.register(registry, "billboards");
        self.uses_light = registry.flag("USES_LIT_BILLBOARDS");
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if lowering.in_use(self.sheet.in_use) { pass::lower(self, lowering) } else { Ok(()) }
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        if self.has_nodes {
            self.held.retain(|billboard| billboard.node.is_none_or(|node| frame.scene.contains_node(node)));
        }
        self.sheet.begin_frame(frame, !self.held.is_empty());
        frame.set_flag(self.uses_light, self.has_lit);
        if !self.held.is_empty() {
            frame.needs_command("DrawBillboards", "billboards");
        }
    }

    fn forget_gpu(&mut self) {
        self.sheet.forget_gpu();
    }
}
