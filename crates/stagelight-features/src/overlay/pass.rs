//! The pass that draws a feature's quads.

use std::marker::PhantomData;

use glam::{UVec2, Vec2};
use stagelight_assets::pipeline::BufferIndex;
use stagelight_core::{Draw, DrawDesc, Feature, Frame, Lowering, Pass, VertexStream};
use stagelight_graph::{PassInfo, Size};

use super::quads::{Batch, Quad};
use super::sheet::Sheet;
use crate::common::instances::Instances;

pub(super) const SHADER: &str = "shaders/stagelight/overlay.wesl";

/// A feature that paints.
pub(crate) trait Paints: Feature {
    /// Fills `batch` for a target of `size` pixels.
    fn compose(&mut self, frame: &mut Frame, size: Vec2, batch: &mut Batch);
}

pub(crate) struct SheetPass<F> {
    draw: Draw,
    size: Size,
    batch: Batch,
    instances: Instances,
    feature: PhantomData<fn(F)>,
}

impl<F: Paints> SheetPass<F> {
    /// Adds one on the current target, once the sheet has had something to draw.
    pub fn add(name: &str, sheet: &Sheet, lowering: &mut Lowering<'_>) {
        if !lowering.frame_flag(sheet.in_use) {
            return;
        }
        lowering.upscale();
        let Some(target) = lowering.target_buffer(BufferIndex::Color(0)) else { return };
        let stream = VertexStream::of::<Quad>(wgpu::VertexStepMode::Instance, &Quad::ATTRIBUTES);
        let desc = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleStrip, [stream]).shader(SHADER);
        let desc = desc.shared("glyph_atlas", sheet.shared[0]).shared("image_atlas", sheet.shared[1]);
        let desc = if lowering.frame_flag(sheet.tests_depth) { desc.flag("TESTS_DEPTH") } else { desc };
        let mut pass = lowering.on_target_colors(name).first_color_only();
        let draw = lowering.draw(&mut pass, desc);
        let (batch, instances) = Default::default();
        lowering.add(pass, Self { draw, size: target.size, batch, instances, feature: PhantomData });
    }
}

impl<F: Paints> Pass for SheetPass<F> {
    type Feature = F;

    fn plan(&mut self, feature: &mut F, frame: &mut Frame) -> bool {
        feature.compose(frame, UVec2::from(self.size.resolve(frame.size())).as_vec2(), &mut self.batch);
        self.batch.runs.retain(|(material, _)| match material {
            Some(material) => self.draw.plan_material(frame, *material),
            None => self.draw.plan(frame),
        });
        !self.batch.runs.is_empty()
    }

    fn prepare(&mut self, _: &mut F, frame: &mut Frame, info: &PassInfo) {
        self.instances.upload(&frame.gpu, "overlay quads", &self.batch.quads);
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, _: &mut F, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        for (material, run) in &self.batch.runs {
            let record = |pass: &mut wgpu::RenderPass<'_>| self.instances.draw::<Quad>(run, frame, pass);
            match material {
                Some(material) => self.draw.bind_material(pass, *material, record),
                None => self.draw.bind(pass, record),
            }
        }
    }
}
