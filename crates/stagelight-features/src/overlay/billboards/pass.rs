//! The pass that draws billboards in their turn.

use std::ops::Range;

use stagelight_assets::Diagnostic;
use stagelight_core::{BlendOrder, Draw, DrawDesc, Frame, Lowering, Pass, VertexStream};
use stagelight_graph::PassInfo;
use stagelight_scene::{Aabb, MaterialId};

use super::Billboards;
use super::layout::{Layout, Quad};
use crate::common::instances::Instances;
use crate::common::scene_depth::scene_target;
use crate::shading::in_air;

pub(super) fn lower(billboards: &Billboards, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
    scene_target(lowering, "DrawBillboards")?;
    let stream = VertexStream::of::<Quad>(wgpu::VertexStepMode::Instance, &Quad::ATTRIBUTES);
    let desc = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleStrip, [stream])
        .shader("shaders/stagelight/billboards.wesl");
    let desc = desc.shared("glyph_atlas", billboards.sheet.shared[0]).shared("image_atlas", billboards.sheet.shared[1]);
    let desc = if lowering.frame_flag(billboards.uses_light) { in_air::lit(desc) } else { desc };
    let mut pass = lowering.on_target("DrawBillboards").first_color_only().sorted();
    let (draw, (layout, sorted, turns, instances)) = (lowering.draw(&mut pass, desc), Default::default());
    lowering.add(pass, BillboardPass { draw, layout, sorted, turns, instances });
    Ok(())
}

struct BillboardPass {
    draw: Draw,
    layout: Layout,
    /// The quads as they are drawn, and each billboard's among them.
    sorted: Vec<Quad>,
    turns: Vec<(Option<MaterialId>, Range<usize>)>,
    instances: Instances,
}

impl Pass for BillboardPass {
    type Feature = Billboards;

    fn plan(&mut self, Billboards { held, sheet, .. }: &mut Billboards, frame: &mut Frame) -> bool {
        sheet.fill(frame, |sheet, frame| self.layout.fill(held.values(), sheet, frame));
        for material in self.layout.in_scene.iter().chain(&self.layout.on_top).filter_map(|shown| shown.material) {
            self.draw.plan_material(frame, material);
        }
        !self.layout.quads.is_empty() && self.draw.plan(frame)
    }

    fn sort(&mut self, _: &mut Billboards, _: &mut Frame, order: &mut BlendOrder) {
        for shown in &self.layout.in_scene {
            order.add(&shown.bounds);
        }
    }

    fn arrange(&mut self, _: &mut Billboards, _: &mut Frame, order: &mut BlendOrder) {
        let Layout { quads, in_scene, on_top } = &self.layout;
        self.sorted.clear();
        self.turns.clear();
        for shown in order.own().map(|number| &in_scene[number as usize]).chain(on_top) {
            self.turns.push((shown.material, self.sorted.len()..self.sorted.len() + shown.quads.len()));
            self.sorted.extend_from_slice(&quads[shown.quads.clone()]);
        }
        if !on_top.is_empty() {
            // Past the end, so that it follows what other passes put there.
            let bounds = on_top.iter().fold(Aabb::EMPTY, |all, shown| all.union(&shown.bounds));
            order.insert(order.end() + 1, in_scene.len() as u32..self.turns.len() as u32, &bounds);
        }
    }

    fn prepare(&mut self, _: &mut Billboards, frame: &mut Frame, info: &PassInfo) {
        self.instances.upload(&frame.gpu, "billboards", &self.sorted);
        self.draw.prepare(frame, info);
    }

    fn render_run(&mut self, _: &mut Billboards, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, run: Range<u32>) {
        for alike in self.turns[run.start as usize..run.end as usize].chunk_by(|a, b| a.0 == b.0) {
            let quads = alike[0].1.start..alike[alike.len() - 1].1.end;
            let record = |pass: &mut wgpu::RenderPass<'_>| self.instances.draw::<Quad>(&quads, frame, pass);
            match alike[0].0 {
                _ if quads.is_empty() => {}
                Some(material) => self.draw.bind_material(pass, material, record),
                None => self.draw.bind(pass, record),
            }
        }
    }
}
