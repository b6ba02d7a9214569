//! Range rings and marks that follow the ground and leave units alone.

mod decal;
#[cfg(feature = "world")]
pub mod surface;

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Draw, DrawDesc, Feature, Frame, Lowering, Pass, Registry, VertexStream};
use stagelight_graph::PassInfo;
use stagelight_scene::{MaterialId, SceneError};

use crate::common::checks::{check_count, check_numbers};
use crate::common::hook_points::UNLIT_COLOR;
use crate::common::instances::Instances;
use crate::common::on_demand::OnDemand;
use crate::common::scene_depth::{ground_depth, scene_target};
use crate::common::unit_depth::{register_depth, unit_depth};
pub use decal::Decal;
use decal::Rows;

/// The vertices of a box as one strip.
const BOX_STRIP: u32 = 14;

/// The command `<DrawDecals/>`, which paints a list of decals, later ones on top. All but images take one draw.
///
/// The list stays until it is changed. A game whose marks move calls [`clear`](Self::clear) and adds them every frame.
#[derive(Default)]
pub struct Decals {
    rows: Vec<Rows>,
    /// Neighbours with one material, and where each run ends.
    runs: Vec<(Option<MaterialId>, u32)>,
    uploaded: bool,
    instances: Instances,
    command: OnDemand,
}

impl Decals {
    /// The most decals.
    pub const MAX_DECALS: usize = 65_536;

    /// Adds a decal on top of the others. One with no size is left out.
    pub fn add(&mut self, decal: Decal) -> Result<(), SceneError> {
        check_count("decals", self.rows.len() + 1, Self::MAX_DECALS)?;
        let rows = decal.rows();
        check_numbers("decal", rows.iter().flat_map(|row| row.to_array()))?;
        if decal.shows() {
            self.rows.push(rows);
            self.runs.pop_if(|(material, _)| *material == decal.material);
            self.runs.push((decal.material, self.rows.len() as u32));
            self.uploaded = false;
        }
        Ok(())
    }

    /// Removes every decal.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.runs.clear();
    }
}

impl Feature for Decals {
    fn register(&mut self, registry: &mut Registry<'_>) {
        register_depth(registry);
        shaders!(registry, "decals", "decal_shapes");
        registry.hook_point(&UNLIT_COLOR);
        self.command = OnDemand::new(registry, "DrawDecals", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if !self.command.is_wanted(lowering) {
            return Ok(());
        }
        let target = scene_target(lowering, "DrawDecals")?;
        unit_depth(lowering, target)?;
        let attributes =
            wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4];
        let streams = [VertexStream::of::<Rows>(wgpu::VertexStepMode::Instance, &attributes)];
        let mut pass = lowering.on_target("DrawDecals").first_color_only().without_depth();
        let depth = ground_depth(lowering, &pass)?;
        let desc = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleStrip, streams);
        let draw =
            lowering.draw(&mut pass, desc.shader("shaders/stagelight/decals.wesl").texture("drawn_depth", depth));
        lowering.add(pass, Boxes(draw));
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.command.note(frame, "decals", !self.rows.is_empty());
    }

    fn forget_gpu(&mut self) {
        (self.instances, self.uploaded) = Default::default();
    }
}

struct Boxes(Draw);

impl Pass for Boxes {
    type Feature = Decals;

    fn plan(&mut self, decals: &mut Decals, frame: &mut Frame) -> bool {
        if decals.rows.is_empty() {
            return false;
        }
        if !std::mem::replace(&mut decals.uploaded, true) {
            decals.instances.upload(&frame.gpu, "decals", &decals.rows);
        }
        for material in decals.runs.iter().filter_map(|(material, _)| *material) {
            if let Err(stale) = frame.scene.material(material).map(drop) {
                frame.report(Diagnostic::error("stale-handle", format!("a decal is not drawn: {stale}")));
            }
            self.0.plan_material(frame, material);
        }
        self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut Decals, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, decals: &mut Decals, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let mut start = 0;
        for &(material, end) in &decals.runs {
            let run = std::mem::replace(&mut start, end)..end;
            let record = |pass: &mut wgpu::RenderPass<'_>| {
                decals.instances.bind(pass);
                frame.count_draws(1, u64::from(BOX_STRIP - 2) * run.len() as u64);
                pass.draw(0..BOX_STRIP, run);
            };
            match material {
                Some(material) => self.0.bind_material(pass, material, record),
                None => self.0.bind(pass, record),
            }
        }
    }
}
