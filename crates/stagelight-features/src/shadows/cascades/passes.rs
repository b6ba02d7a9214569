//! The two passes that bring the shadow maps up to date.

use std::ops::Range;

use stagelight_core::{Draw, Frame, Geometry, Pass, ViewSlot};
use stagelight_graph::PassInfo;
use stagelight_scene::Aabb;
use stagelight_scene::render::{CullQuery, Motion, Visible};

use super::SunShadows;
use super::cache::{Cache, Slot, Tiles};
use super::fit::world_planes;

/// Resets some tiles of each cascade, and draws either the static casters or the moving ones over them.
pub(super) struct Casters {
    motion: Motion,
    reset: Draw,
    geometry: Geometry,
    found: Vec<Visible>,
    redraws: Vec<Redraw>,
    texels: u32,
}

struct Redraw {
    slot: usize,
    view: ViewSlot,
    batches: Range<usize>,
}

impl Casters {
    pub fn new(motion: Motion, reset: Draw, geometry: Geometry) -> Self {
        Self { motion, reset, geometry, found: Vec::new(), redraws: Vec::new(), texels: 0 }
    }

    /// Finds a cascade's casters, and returns the tiles to reset; `None` if it is up to date.
    fn find(&mut self, cache: &mut Cache, index: usize, frame: &Frame) -> Option<Tiles> {
        let (cascade, light_from_world) = (cache.cascades[index], &cache.light_from_world);
        let Slot { stale, differing, stirred, moving, .. } = &mut cache.slots[index];
        let query = |volume: Aabb| CullQuery {
            planes: world_planes(light_from_world, &volume),
            casters_only: true,
            motion: self.motion,
            ..*frame.query()
        };
        let widened =
            |tiles: Tiles| if self.geometry.moves_vertices() && !tiles.is_empty() { Tiles::ALL } else { tiles };
        if self.motion == Motion::StaticOnly {
            let stale = Some(widened(std::mem::take(stale))).filter(|stale| !stale.is_empty())?;
            // At their finest, since what is kept must not depend on where the camera was.
            frame.scene.cull(&CullQuery { lod: None, ..query(stale.volume(&cascade.window)) }, &mut self.found);
            *differing |= stale;
            *stirred = true;
            return Some(stale);
        }
        let mut reach = cascade.receivers.expanded(cascade.window.side / 128.0);
        reach.max.z = cascade.window.volume().max.z;
        frame.scene.cull(&query(reach), &mut self.found);
        if !std::mem::take(stirred) && *moving == self.found {
            return None;
        }
        moving.clone_from(&self.found);
        let reset = widened(std::mem::take(differing));
        for caster in &self.found {
            differing.add(&cascade.window, &frame.scene.object_bounds(caster.object).transformed(light_from_world));
        }
        Some(reset).filter(|reset| !(reset.is_empty() && self.found.is_empty()))
    }
}

impl Pass for Casters {
    type Feature = SunShadows;

    fn plan(&mut self, feature: &mut SunShadows, frame: &mut Frame) -> bool {
        if self.motion == Motion::StaticOnly {
            feature.place_cascades(frame);
        }
        self.redraws.clear();
        let Some(cache) = frame.camera_id().and_then(|camera| feature.caches.get_mut(&camera)) else { return false };
        if cache.cascades.is_empty() {
            return false;
        }
        self.texels = cache.room.0;
        self.reset.plan(frame);
        self.geometry.begin(frame);
        for slot in 0..cache.cascades.len() {
            let Some(tiles) = self.find(cache, slot, frame) else { continue };
            let mut viewpoint = cache.cascades[slot].window.viewpoint(&cache.light_from_world);
            viewpoint.extra = tiles.for_shader();
            let view = frame.push_view(&viewpoint, [self.texels; 2]);
            // Static casters are whole, or what is kept would depend on when their simplified forms arrived.
            let texel = if self.motion == Motion::MovingOnly {
                cache.cascades[slot].window.side / self.texels as f32
            } else {
                0.0
            };
            let batches = self.geometry.add_coarse(frame, &self.found, viewpoint.eye(), texel);
            self.redraws.push(Redraw { slot, view, batches });
        }
        if self.motion == Motion::MovingOnly {
            frame.count(feature.views_drawn, Some(self.redraws.len() as u64));
        }
        !self.redraws.is_empty()
    }

    fn prepare(&mut self, _: &mut SunShadows, frame: &mut Frame, info: &PassInfo) {
        self.reset.prepare(frame, info);
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut SunShadows, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let (side, tiles) = (self.texels as f32, Tiles::ACROSS.pow(2) as u32);
        for Redraw { slot, view, batches } in &self.redraws {
            pass.set_viewport(*slot as f32 * side, 0.0, side, side, 0.0, 1.0);
            pass.set_scissor_rect(*slot as u32 * self.texels, 0, self.texels, self.texels);
            self.reset.set_view(*view);
            self.reset.bind(pass, |pass| pass.draw(0..6 * tiles, 0..1));
            frame.count_draws(1, u64::from(2 * tiles));
            self.geometry.record_range(pass, frame, batches.clone(), *view);
        }
    }
}
