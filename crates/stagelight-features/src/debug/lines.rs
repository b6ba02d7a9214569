//! The pass that draws line segments, as one quad each.

use stagelight_core::{Draw, DrawDesc, Frame, Lowering, Pass, PassDesc, VertexStream};
use stagelight_graph::PassInfo;

use super::DebugDraw;
use super::shapes::Segment;
use crate::common::instances::Instances;

pub(super) struct LinePass {
    draw: Draw,
    on_top: bool,
    instances: Instances,
}

impl LinePass {
    pub fn add(lowering: &mut Lowering<'_>, mut pass: PassDesc, on_top: bool) {
        let attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4];
        let stream = VertexStream::of::<Segment>(wgpu::VertexStepMode::Instance, &attributes);
        let desc = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleStrip, [stream])
            .shader("shaders/stagelight/debug_lines.wesl");
        let draw = lowering.draw(&mut pass, desc);
        lowering.add(pass, Self { draw, on_top, instances: Instances::default() });
    }
}

impl Pass for LinePass {
    type Feature = DebugDraw;

    fn plan(&mut self, debug: &mut DebugDraw, frame: &mut Frame) -> bool {
        !debug.shown.lines[usize::from(self.on_top)].is_empty() && self.draw.plan(frame)
    }

    fn prepare(&mut self, debug: &mut DebugDraw, frame: &mut Frame, info: &PassInfo) {
        self.instances.upload(&frame.gpu, "debug lines", &debug.shown.lines[usize::from(self.on_top)]);
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, debug: &mut DebugDraw, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let all = 0..debug.shown.lines[usize::from(self.on_top)].len();
        self.draw.bind(pass, |pass| self.instances.draw::<Segment>(&all, frame, pass));
    }
}
