//! The passes that draw particles. None is declared until something needs it.

use std::ops::Range;

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{BufferIndex, ClassFilter, Command, CommandKind};
use stagelight_core::{BlendOrder, Draw, DrawDesc, Frame, Lowering, Pass};
use stagelight_graph::PassInfo;
use stagelight_scene::MaterialId;

use super::Particles;
use super::arrange::Arrangement;
use super::update::Names;

const SHADER: &str = "shaders/stagelight/particles.wesl";

fn quads() -> DrawDesc {
    DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, [])
}

pub(super) fn lower(names: &Names, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
    if lowering.target_buffer(BufferIndex::Color(0)).is_none() {
        return Ok(());
    }
    if let CommandKind::DrawGeometry { context, class, .. } = &command.kind {
        if !context.is_empty() && lowering.frame_flag(names.uses_horde3d) {
            let mut pass = lowering.on_target(&format!("Emitters {context}")).first_color_only();
            let draw = lowering.draw(&mut pass, quads().context(context).flag("HORDE3D_PARTICLES"));
            lowering.add(pass, Horde3dPass { draw, class: class.clone(), runs: Vec::new() });
        }
        return Ok(());
    }
    // Distortion comes first, so that the flames that cause it stay crisp.
    if lowering.frame_flag(names.uses_distortion) {
        add_effects(names, lowering, true)?;
    }
    if lowering.frame_flag(names.uses_effects) {
        add_effects(names, lowering, false)?;
    }
    Ok(())
}

fn add_effects(names: &Names, lowering: &mut Lowering<'_>, distorts: bool) -> Result<(), Diagnostic> {
    let (name, context) = if distorts { ("Distortion", "DISTORTION") } else { ("DrawParticles", "COLOR") };
    let (mut pass, mut desc) = (lowering.on_target(name).first_color_only(), quads().shader(SHADER).context(context));
    let target = lowering.target_id().to_owned();
    let sorted = !distorts && lowering.has_sorted_draws();
    if sorted {
        pass = pass.sorted();
    }
    let samples = lowering.target_buffer(BufferIndex::Depth).map(|depth| depth.samples);
    // Where single samples cannot be read, hard edges are a smaller loss than the anti-aliasing would be.
    let readable = samples == Some(1) || (samples.is_some() && lowering.frame().gpu.capabilities().multisampled_loads);
    if readable && lowering.frame_flag(names.uses_softness) {
        if samples == Some(1) && !sorted {
            // Testing depth in the shader saves a copy of the buffer.
            (pass, desc) = (pass.without_depth(), desc.flag("TESTS_DEPTH"));
        }
        desc = desc.flag("SOFT").texture("scene_depth", lowering.sample_target(&target, BufferIndex::Depth, &pass)?);
    }
    if !distorts && lowering.frame_flag(names.uses_light) {
        desc = crate::shading::in_air::lit(desc);
    }
    if distorts {
        desc = desc.texture("scene_color", lowering.sample_target(&target, BufferIndex::Color(0), &pass)?);
    }
    let draw = lowering.draw(&mut pass, desc);
    lowering.add(pass, EffectsPass { draw, distorts, quads: 0..0 });
    Ok(())
}

fn draw_quads(arrangement: &Arrangement, quads: &Range<u32>, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>) {
    if let Some((indices, _)) = &arrangement.indices {
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(quads.start * 6..quads.end * 6, 0, 0..1);
        frame.count_draws(1, quads.len() as u64 * 2);
    }
}

struct EffectsPass {
    draw: Draw,
    distorts: bool,
    quads: Range<u32>,
}

impl Pass for EffectsPass {
    type Feature = Particles;

    fn plan(&mut self, particles: &mut Particles, frame: &mut Frame) -> bool {
        let arrangement = particles.arrange(frame);
        self.quads = if self.distorts { &arrangement.distorting } else { &arrangement.colored }.clone();
        !self.quads.is_empty() && self.draw.plan(frame)
    }

    fn prepare(&mut self, _: &mut Particles, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, particles: &mut Particles, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.draw.bind(pass, |pass| draw_quads(&particles.arrangement, &self.quads, frame, pass));
    }

    fn arrange(&mut self, particles: &mut Particles, frame: &mut Frame, order: &mut BlendOrder) {
        particles.interleave(frame, order);
    }

    fn render_run(
        &mut self,
        particles: &mut Particles,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        run: Range<u32>,
    ) {
        self.draw.bind(pass, |pass| draw_quads(&particles.arrangement, &run, frame, pass));
    }
}

struct Horde3dPass {
    draw: Draw,
    class: ClassFilter,
    runs: Vec<(MaterialId, Range<u32>)>,
}

impl Pass for Horde3dPass {
    type Feature = Particles;

    fn plan(&mut self, particles: &mut Particles, frame: &mut Frame) -> bool {
        self.runs.clone_from(&particles.arrange(frame).horde3d);
        self.runs.retain(|(id, _)| {
            frame.scene.material(*id).is_ok_and(|material| Frame::class_selects(&self.class, material))
                && self.draw.plan_material(frame, *id)
        });
        !self.runs.is_empty()
    }

    fn prepare(&mut self, _: &mut Particles, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, particles: &mut Particles, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        for (material, quads) in &self.runs {
            self.draw.bind_material(pass, *material, |pass| draw_quads(&particles.arrangement, quads, frame, pass));
        }
    }
}
