//! One camera's shadow maps, and which parts of them are out of date.
//!
//! Static casters are kept in one texture. The other, which surfaces sample, is a copy with the moving casters added.
//! Each holds the cascades side by side, and each cascade is brought up to date in tiles.

use stagelight_core::{Frame, Resource};
use stagelight_scene::render::{CullQuery, Motion, Visible};

use super::fit::{Cascade, MOST_CASCADES};
use crate::shadows::casters;
use crate::shadows::directional::light_view::LightView;
use crate::shadows::directional::passes::{DrawList, Square};
use crate::shadows::directional::tiles::Tiles;

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// With more moving casters than this, restoring all of a cascade costs less than finding the tiles that they touch.
const MOST_TRACKED: usize = 2048;

/// One cascade's place in the two textures.
#[derive(Default)]
struct Slot {
    /// What it was drawn for.
    view: Option<LightView>,
    /// Tiles whose static casters must be drawn again.
    stale: Tiles,
    /// Tiles in which the sampled texture differs from the static one.
    differing: Tiles,
    /// Whether the sampled texture is out of date.
    dirty: bool,
    /// The moving casters that it holds, unless the GPU chose them.
    moving: Vec<Visible>,
    is_unlisted: bool,
}

#[derive(Default)]
pub(super) struct Cache {
    pub cascades: Vec<Cascade>,
    slots: [Slot; MOST_CASCADES],
    layers: u32,
    /// The static texture, if static casters are drawn, and the sampled one.
    pub textures: [Option<Resource>; 2],
    /// Texels along a cascade's side, and how many cascades the textures have room for.
    texels: u32,
    capacity: u32,
    /// The number of the last frame that used it.
    pub used_at: u64,
    /// Whether its camera has been one of several in a frame.
    pub has_company: bool,
}

impl Cache {
    pub fn note_changes(&mut self, frame: &Frame) {
        for Slot { view, stale, dirty, .. } in &mut self.slots {
            let Some(view) = view else { continue };
            if self.textures[0].is_some() {
                stale.add_changes(view, frame);
            }
            let mut moving = frame.changes.caster_regions.iter().filter(|(_, moving)| *moving);
            *dirty = *dirty || moving.any(|(region, _)| view.space.bounds(region).intersects(&view.volume()));
        }
    }

    /// Makes room for `cascades`, and marks as stale each slot that was drawn for something else.
    pub fn adopt(&mut self, frame: &Frame, texels: u32, has_statics: bool, keeps: bool) {
        let (needed, wanted) = (self.cascades.len() as u32, [has_statics, true]);
        let outgrown = self.textures.each_ref().map(Option::is_some) != wanted
            || (needed > 0 && (self.texels != texels || self.capacity < needed));
        if outgrown {
            // Shaders need a texture to bind even when there is no sun.
            (self.texels, self.capacity) = if needed == 0 { (1, 1) } else { (texels, needed) };
            let (size, usage) = ([self.texels * self.capacity, self.texels], wgpu::TextureUsages::RENDER_ATTACHMENT);
            let make = || Resource::Texture(frame.gpu.texture("sun shadows", size, FORMAT, usage));
            self.textures = wanted.map(|wanted| wanted.then(make));
        }
        let keeps = keeps && !outgrown && self.layers == frame.query().layers;
        (self.layers, self.used_at) = (frame.query().layers, frame.number());
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let view = self.cascades.get(index).map(|cascade| cascade.view);
            if std::mem::replace(&mut slot.view, view) != view || !keeps {
                (slot.stale, slot.differing, slot.dirty) = (Tiles::ALL, Tiles::ALL, true);
            }
        }
    }

    pub fn draw_static(&mut self, frame: &mut Frame, list: &mut DrawList) -> bool {
        list.begin(frame);
        for ((index, Cascade { view, .. }), slot) in (0..).zip(&self.cascades).zip(&mut self.slots) {
            let reset = std::mem::take(&mut slot.stale);
            if !reset.is_empty() {
                slot.differing |= reset;
                slot.dirty = true;
                let query = CullQuery { layers: self.layers, ..reset.static_casters(view) };
                casters::cull(frame, query, &mut list.casters);
                // Whole, or what is kept would depend on when their simplified forms arrived.
                let square = Square { left: index * self.texels, side: self.texels, reset, drawn: reset };
                list.add_square(frame, view.viewpoint(), square, 0.0);
            }
        }
        list.view_count() > 0
    }

    pub fn draw_moving(&mut self, frame: &mut Frame, list: &mut DrawList) -> bool {
        list.begin(frame);
        for ((index, Cascade { view, casters, .. }), slot) in (0..).zip(&self.cascades).zip(&mut self.slots) {
            let query = CullQuery { planes: *casters, motion: Motion::MovingOnly, ..*frame.query() };
            let texel = view.size.x / self.texels as f32;
            let square = |reset| Square { left: index * self.texels, side: self.texels, reset, drawn: Tiles::ALL };
            if slot.dirty && list.add_movers(frame, view.viewpoint(), square(slot.differing), texel, query) {
                (slot.dirty, slot.differing, slot.is_unlisted) = (false, Tiles::ALL, true);
                continue;
            }
            casters::cull(frame, query, &mut list.casters);
            if !(std::mem::take(&mut slot.dirty) | std::mem::take(&mut slot.is_unlisted)) && slot.moving == list.casters
            {
                continue;
            }
            slot.moving.clone_from(&list.casters);
            let reset = std::mem::take(&mut slot.differing);
            if list.casters.len() > MOST_TRACKED {
                slot.differing = Tiles::ALL;
            } else {
                for caster in &list.casters {
                    slot.differing.add(view, &frame.scene.cull_bounds(caster.object));
                }
            }
            if !reset.is_empty() || !list.casters.is_empty() {
                list.add_square(frame, view.viewpoint(), square(reset), texel);
            }
        }
        list.view_count() > 0
    }
}
