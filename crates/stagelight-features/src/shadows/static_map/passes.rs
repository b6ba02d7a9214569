//! The passes that draw the stale part of the map. In a steady frame none has work.

use std::ops::Range;

use glam::{Mat4, Vec3};
use stagelight_core::{Draw, DrawDesc, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, ViewSlot};
use stagelight_graph::{Init, PassInfo, TextureDesc};
use stagelight_scene::render::{CullQuery, Motion};

use super::window::Window;
use super::{Baked, FORMAT, StaticShadows, paint};

const SHADER: &str = "shaders/stagelight/static_shadow_bake.wesl";

pub(super) fn declare(feature: &StaticShadows, lowering: &mut Lowering<'_>) {
    let most = lowering.frame().gpu.capabilities().max_texture_side;
    let side = (lowering.setting(feature.size).parse::<f32>().unwrap_or_default() as u32).min(most);
    let square = |format| TextureDesc::new(format).fixed(side, side);
    let begin = |name: &str| PassDesc::new(format!("StaticShadows {name}")).sets_dynamic_state().early();
    let casters = |lowering: &mut Lowering<'_>, mut pass: PassDesc, deepest: bool| {
        let clear = lowering.draw(&mut pass, DrawDesc::quad().shader(SHADER).context("CLEAR"));
        let geometry = lowering.geometry(&mut pass, GeometryDesc::new("SHADOWMAP").ignores_clock());
        lowering.add(pass, Casters { deepest, clear, geometry, batches: 0..0, view: ViewSlot::default() });
    };

    let map = lowering.import("static shadows", feature.map, square(FORMAT));
    casters(lowering, begin("bake").depth(map, Init::Keep), false);
    // Only an artist needs these, so a check of the pipeline does not count them.
    if lowering.frame_flag(feature.paint.compared) {
        let ground = lowering.texture("static shadows' ground", square(FORMAT));
        casters(lowering, begin("ground").depth(ground, Init::Clear([0.0; 4])), true);
        let difference = lowering.import("static shadow paint", feature.paint.difference_name, square(paint::FORMAT));
        let mut pass = begin("paint").color(difference, Init::Keep);
        let compare =
            DrawDesc::quad().shader(SHADER).context("COMPARE").texture("nearest", map).texture("deepest", ground);
        let compare = lowering.draw(&mut pass, compare);
        lowering.add(pass, Compare(compare));
        lowering.publish("static_shadow_difference", difference);
    }
    lowering.publish("static_shadow_map", map);
}

fn keep_to_stale(feature: &StaticShadows, pass: &mut wgpu::RenderPass<'_>) {
    if let Some([x, y, width, height]) = feature.baked.as_ref().and_then(Baked::stale_texels) {
        pass.set_scissor_rect(x, y, width, height);
    }
}

struct Casters {
    /// Keeps the last surface along each ray that faces the sun, instead of the first.
    deepest: bool,
    clear: Draw,
    geometry: Geometry,
    batches: Range<usize>,
    view: ViewSlot,
}

impl Pass for Casters {
    type Feature = StaticShadows;

    fn plan(&mut self, feature: &mut StaticShadows, frame: &mut Frame) -> bool {
        let Some(baked) = feature.baked.as_ref().filter(|baked| baked.stale_texels().is_some()) else { return false };
        let mut view = baked.window.viewpoint();
        if self.deepest {
            let turned = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
            view.clip_from_view = turned * view.clip_from_view;
        }
        // All that is on the stale texels' rays, with room for their rounding.
        let whole = baked.window.bounds;
        let mut bounds = baked.stale.expanded(whole.half_extents().truncate().max_element() * 6.0 / baked.side as f32);
        (bounds.min.z, bounds.max.z) = (whole.min.z, whole.max.z);
        let planes = Window { bounds, ..baked.window }.viewpoint().frustum();
        let query = CullQuery { casters_only: true, motion: Motion::StaticOnly, ..CullQuery::new(planes) };
        frame.scene.cull(&query, &mut feature.casters);
        self.geometry.begin(frame);
        self.batches = self.geometry.add_coarse(frame, &feature.casters, view.eye(), 0.0);
        self.view = frame.push_view(&view, [baked.side; 2]);
        self.clear.plan(frame)
    }

    fn prepare(&mut self, _: &mut StaticShadows, frame: &mut Frame, info: &PassInfo) {
        self.clear.prepare(frame, info);
        self.geometry.prepare(frame, info);
    }

    fn render(
        &mut self,
        feature: &mut StaticShadows,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        _: &PassInfo,
    ) {
        keep_to_stale(feature, pass);
        self.clear.cover(pass, frame);
        self.geometry.record_range(pass, frame, self.batches.clone(), self.view);
        frame.count(feature.views_drawn, Some(1));
        feature.baked.iter_mut().for_each(|baked| baked.drawn = true);
    }
}

struct Compare(Draw);

impl Pass for Compare {
    type Feature = StaticShadows;

    fn plan(&mut self, feature: &mut StaticShadows, frame: &mut Frame) -> bool {
        feature.baked.as_ref().and_then(Baked::stale_texels).is_some() && self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut StaticShadows, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(
        &mut self,
        feature: &mut StaticShadows,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        _: &PassInfo,
    ) {
        keep_to_stale(feature, pass);
        self.0.cover(pass, frame);
    }
}
