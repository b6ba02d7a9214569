//! The two kinds of pass that every mode is made of. A mode gives each a function that plans it.

use std::marker::PhantomData;
use std::ops::Range;

use smallvec::SmallVec;
use stagelight_core::{
    Draw, DrawDesc, Feature, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, ViewSlot, Viewpoint,
};
use stagelight_graph::{PassInfo, TextureRef};
use stagelight_scene::ObjectId;
use stagelight_scene::render::{CullQuery, Visible};

use super::tiles::Tiles;
use crate::shadows::casters;

/// How the tiles of a kept map are reset before casters are drawn to them.
#[derive(Clone, Copy)]
pub(super) enum Reset {
    /// The map is not kept.
    Never,
    Clear,
    /// To the static casters in this map.
    Restore(TextureRef),
}

/// One square of a kept map.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub left: u32,
    pub side: u32,
    pub reset: Tiles,
    /// Casters draw nothing outside the rectangle round these.
    pub drawn: Tiles,
}

/// What a pass draws in this frame.
pub(super) struct DrawList {
    /// The casters of the next view.
    pub casters: Vec<Visible>,
    pub geometry: Geometry,
    reset: Option<Draw>,
    views: Vec<(ViewSlot, Range<usize>, Option<Square>)>,
}

impl DrawList {
    /// Compiles for every material of the scene, and must come before the first view of a frame.
    pub fn begin(&mut self, frame: &mut Frame) {
        self.geometry.begin(frame);
        if let Some(reset) = &mut self.reset {
            reset.plan(frame);
        }
    }

    /// Draws the casters over a whole target of `size`. Meshes are simplified to suit a texel of so many metres.
    /// False if there is nothing to draw.
    pub fn add(&mut self, frame: &mut Frame, view: &Viewpoint, size: [u32; 2], texel: f32) -> bool {
        let batches = self.geometry.add_coarse(frame, &self.casters, view.eye(), texel);
        let drawn = !batches.is_empty();
        self.views.push((frame.push_view(view, size), batches, None));
        drawn
    }

    /// As [`add`](Self::add), for part of a kept map.
    pub fn add_square(&mut self, frame: &mut Frame, mut view: Viewpoint, square: Square, texel: f32) {
        view.extra = square.reset.for_shader();
        let batches = self.geometry.add_coarse(frame, &self.casters, view.eye(), texel);
        self.views.push((frame.push_view(&view, [square.side; 2]), batches, Some(square)));
    }

    /// As [`add_square`](Self::add_square) with the moving casters that a query finds, if the GPU is to find them.
    pub fn add_movers(
        &mut self,
        frame: &mut Frame,
        mut view: Viewpoint,
        square: Square,
        texel: f32,
        query: CullQuery,
    ) -> bool {
        view.extra = square.reset.for_shader();
        let skies: SmallVec<[ObjectId; 8]> = casters::skies(frame).into();
        let batches = self.geometry.add_movers_on_gpu(frame, &CullQuery { casters_only: true, ..query }, &skies, texel);
        batches
            .map(|batches| self.views.push((frame.push_view(&view, [square.side; 2]), batches, Some(square))))
            .is_some()
    }

    pub fn view_count(&self) -> usize {
        self.views.len()
    }
}

/// Adds a pass that draws casters. `plan` fills its list, and says whether it has work.
pub(super) fn add_casters<F: Feature>(
    lowering: &mut Lowering<'_>,
    pass: PassDesc,
    casters: GeometryDesc,
    reset: Reset,
    plan: impl FnMut(&mut F, &mut Frame, &mut DrawList) -> bool + Send + 'static,
) {
    let tiles = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, [])
        .shader("shaders/stagelight/shadow_reset.wesl")
        .flag("RESET_TILES");
    let reset = match reset {
        Reset::Never => None,
        Reset::Clear => Some(tiles.context("CLEAR")),
        Reset::Restore(source) => Some(tiles.context("RESTORE").texture("static_casters", source)),
    };
    let mut pass = if reset.is_some() { pass.early().sets_dynamic_state() } else { pass.early() };
    let reset = reset.map(|desc| lowering.draw(&mut pass, desc));
    let geometry = lowering.geometry(&mut pass, casters);
    let list = DrawList { casters: Vec::new(), geometry, reset, views: Vec::new() };
    lowering.add(pass, CasterPass { list, plan, feature: PhantomData });
}

struct CasterPass<F, P> {
    list: DrawList,
    plan: P,
    feature: PhantomData<F>,
}

impl<F: Feature, P: FnMut(&mut F, &mut Frame, &mut DrawList) -> bool + Send + 'static> Pass for CasterPass<F, P> {
    type Feature = F;

    fn plan(&mut self, feature: &mut F, frame: &mut Frame) -> bool {
        self.list.views.clear();
        (self.plan)(feature, frame, &mut self.list)
    }

    fn prepare(&mut self, _: &mut F, frame: &mut Frame, info: &PassInfo) {
        if let Some(reset) = &mut self.list.reset {
            reset.prepare(frame, info);
        }
        self.list.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut F, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let DrawList { geometry, reset, views, .. } = &mut self.list;
        for (view, batches, square) in &*views {
            if let (Some(Square { left, side, drawn, .. }), Some(reset)) = (*square, &mut *reset) {
                let ([x, y, width, height], tiles) = (drawn.rectangle(side), Tiles::ACROSS.pow(2));
                pass.set_viewport(left as f32, 0.0, side as f32, side as f32, 0.0, 1.0);
                pass.set_scissor_rect(left + x, y, width, height);
                reset.set_view(*view);
                reset.bind(pass, |pass| pass.draw(0..6 * tiles, 0..1));
                frame.count_draws(1, u64::from(2 * tiles));
            }
            geometry.record_range(pass, frame, batches.clone(), *view);
        }
    }
}

/// What a full-screen pass over a shadow map does in this frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    /// It has no work.
    Skip,
    /// It stays in the graph's plan, but draws nothing.
    Idle,
    All,
    /// A left, top, width and height. The pass must say that it sets dynamic state.
    Part([u32; 4]),
}

/// Adds a full-screen pass, such as a blur.
pub(super) fn add_quad<F: Feature>(
    lowering: &mut Lowering<'_>,
    pass: PassDesc,
    quad: DrawDesc,
    plan: impl Fn(&F) -> Cover + Send + 'static,
) {
    let mut pass = pass.early();
    let draw = lowering.draw(&mut pass, quad);
    lowering.add(pass, QuadPass { draw, plan, feature: PhantomData });
}

struct QuadPass<F, P> {
    draw: Draw,
    plan: P,
    feature: PhantomData<F>,
}

impl<F: Feature, P: Fn(&F) -> Cover + Send + 'static> Pass for QuadPass<F, P> {
    type Feature = F;

    fn plan(&mut self, feature: &mut F, frame: &mut Frame) -> bool {
        (self.plan)(feature) != Cover::Skip && self.draw.plan(frame)
    }

    fn prepare(&mut self, _: &mut F, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, feature: &mut F, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        match (self.plan)(feature) {
            Cover::Skip | Cover::Idle => return,
            Cover::All => {}
            Cover::Part([x, y, width, height]) => pass.set_scissor_rect(x, y, width, height),
        }
        self.draw.cover(pass, frame);
    }
}
