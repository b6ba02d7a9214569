//! Horde3D's overlays: quads that are drawn with materials of the host's choice.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use stagelight_assets::pipeline::BufferIndex;
use stagelight_core::{Draw, DrawDesc, Flag, Frame, Lowering, Pass, VertexStream};
use stagelight_graph::PassInfo;
use stagelight_scene::{MaterialId, SceneError};

use super::Overlay;
use super::painter::MOST_ITEMS;
use crate::common::instances::Instances;

/// `Instance` in `stagelight::horde3d_overlay`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    corners: [[f32; 4]; 4],
    color: [f32; 4],
}

#[derive(Default)]
pub(super) struct Shown {
    quads: Vec<Instance>,
    runs: Vec<(MaterialId, Range<usize>)>,
    pub in_use: Flag,
}

impl Shown {
    pub fn is_empty(&self) -> bool {
        self.quads.is_empty()
    }

    pub fn clear(&mut self) {
        self.quads.clear();
        self.runs.clear();
    }

    pub fn lower(&self, context: &str, lowering: &mut Lowering<'_>) {
        if !lowering.frame_flag(self.in_use) || lowering.target_buffer(BufferIndex::Color(0)).is_none() {
            return;
        }
        lowering.upscale();
        let attributes =
            wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4];
        let stream = VertexStream::of::<Instance>(wgpu::VertexStepMode::Instance, &attributes);
        let mut pass = lowering.on_target_colors(&format!("DrawOverlays {context}")).first_color_only();
        let desc = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleStrip, [stream])
            .context(context)
            .flag("HORDE3D_OVERLAY");
        let draw = lowering.draw(&mut pass, desc);
        lowering.add(pass, MaterialPass { draw, instances: Instances::default() });
    }
}

impl Overlay {
    /// Shows quads as Horde3D's `h3dShowOverlays` does, under all that is painted, until
    /// [`clear_quads`](Self::clear_quads). The material's shader is `shaders/overlay.shader` or one like it.
    ///
    /// A quad is four corners in order round it, each x, y, u and v. y runs from 0 at the view's top to 1 at its
    /// bottom, x from 0 to the view's aspect, and v upward. `color` multiplies the material's `albedoMap`.
    pub fn show_quads(
        &mut self,
        quads: &[[[f32; 4]; 4]],
        color: [f32; 4],
        material: MaterialId,
    ) -> Result<(), SceneError> {
        let Shown { quads: shown, runs, .. } = &mut self.shown;
        if !quads.as_flattened().as_flattened().iter().chain(&color).all(|value| value.is_finite()) {
            return Err(SceneError::NotFinite("overlay"));
        }
        if shown.len() + quads.len() > MOST_ITEMS {
            return Err(SceneError::Invalid(format!("at most {MOST_ITEMS} quads can be shown; clear the old ones")));
        }
        let start = shown.len();
        shown.extend(quads.iter().map(|&corners| Instance { corners, color }));
        match runs.last_mut() {
            Some((last, run)) if *last == material => run.end = shown.len(),
            _ => runs.extend((start < shown.len()).then_some((material, start..shown.len()))),
        }
        Ok(())
    }

    /// Removes what [`show_quads`](Self::show_quads) added.
    pub fn clear_quads(&mut self) {
        self.shown.clear();
    }
}

struct MaterialPass {
    draw: Draw,
    instances: Instances,
}

impl Pass for MaterialPass {
    type Feature = Overlay;

    fn plan(&mut self, overlay: &mut Overlay, frame: &mut Frame) -> bool {
        overlay.shown.runs.iter().filter(|(material, _)| self.draw.plan_material(frame, *material)).count() > 0
    }

    fn prepare(&mut self, overlay: &mut Overlay, frame: &mut Frame, info: &PassInfo) {
        self.instances.upload(&frame.gpu, "Horde3D overlays", &overlay.shown.quads);
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, overlay: &mut Overlay, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        for (material, run) in &overlay.shown.runs {
            self.draw.bind_material(pass, *material, |pass| self.instances.draw::<Instance>(run, frame, pass));
        }
    }
}
