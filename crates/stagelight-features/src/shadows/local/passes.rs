//! The two passes that redraw faces: one for each atlas.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use stagelight_core::{
    Draw, DrawDesc, Feature, Frame, Geometry, Lowering, Pass, PassDesc, Topic, VertexStream, ViewSlot,
};
use stagelight_graph::{BufferRef, Init, PassInfo, TextureDesc};
use stagelight_scene::render::Visible;
use wgpu::util::DrawIndexedIndirectArgs;

use super::cache::Layer;
use super::{ATLAS_NAMES, FORMAT, Method, Redraw, SLOTS_PER_ENTRY, ShadowAtlas};
use crate::shadows::casters;

/// One face of one atlas, to be drawn if its light needs it and it does not hold this version.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Job {
    /// Two corners in the atlas's clip space.
    pub rectangle: Vec4,
    pub light: u32,
    pub face: u32,
    pub slot: u32,
    pub version: u32,
    /// An index into the draws until it is uploaded, and then a word of the buffer.
    pub first_draw: u32,
    pub draws: u32,
    pub outcome: u32,
    pub padding: u32,
}

/// A view's jobs and their draws, which the feature that owns the atlas uploads one after the other.
#[derive(Default)]
pub(crate) struct Jobs {
    pub list: Vec<Job>,
    /// Whether the GPU may call jobs off. Only then are there indirect draws.
    pub indirect: bool,
    pub draws: Vec<DrawIndexedIndirectArgs>,
    pub buffer: Option<wgpu::Buffer>,
    /// Bytes before the first job.
    pub start: u64,
}

impl Jobs {
    /// In bytes.
    pub fn job_offset(&self, job: usize) -> u64 {
        self.start + (job * size_of::<Job>()) as u64
    }

    /// In bytes.
    pub fn draw_offset(&self, draw: usize) -> u64 {
        self.job_offset(self.list.len()) + (draw * size_of::<DrawIndexedIndirectArgs>()) as u64
    }
}

/// `jobs` is their buffer, if the GPU edits it, and `shadows` finds the atlas in the feature that owns it.
pub(crate) fn lower<F: Feature>(
    lowering: &mut Lowering<'_>,
    jobs: Option<BufferRef>,
    shadows: fn(&mut F) -> &mut ShadowAtlas,
) {
    let [kept, live] = ATLAS_NAMES.map(|name| {
        let id = lowering.shared(name);
        lowering.import(name, id, TextureDesc::new(FORMAT))
    });
    let plans = [
        ("static light shadows", kept, &[Method::Keep][..]),
        ("light shadows", live, &[Method::Whole, Method::Restore]),
    ];
    for (name, atlas, methods) in plans {
        let mut pass = PassDesc::new(name).depth(atlas, Init::Keep).sets_dynamic_state().plans_last();
        if let Some(jobs) = jobs {
            pass = pass.reads_buffer(jobs, wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDIRECT);
        }
        let reset = |method: &Method| {
            let jobs =
                VertexStream::of::<Job>(wgpu::VertexStepMode::Instance, &wgpu::vertex_attr_array![0 => Float32x4]);
            let draw = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleStrip, [jobs])
                .shader("shaders/stagelight/shadow_reset.wesl");
            let draw = match method {
                Method::Restore => draw.context("RESTORE").texture("static_casters", kept),
                _ => draw.context("CLEAR"),
            };
            (*method, lowering.draw(&mut pass, draw), 0..0)
        };
        let resets = methods.iter().map(reset).collect();
        let casters = lowering.geometry(&mut pass, casters::geometry("SHADOWMAP"));
        lowering.add(pass, Faces { shadows, resets, casters, objects: Vec::new(), views: Vec::new(), first_draw: 0 });
    }
    lowering.explain(
        live,
        Topic::Shadows,
        "The atlas of every other light's shadow: six faces for a point light, and one for a spot.",
    );
    lowering.publish(ATLAS_NAMES[Layer::Live as usize], live);
    lowering.set_flag("LIGHT_SHADOWS", true);
    crate::shadows::Softness::publish_depths(lowering, "light_atlas_depths", live);
}

struct Faces<F> {
    shadows: fn(&mut F) -> &mut ShadowAtlas,
    /// Each method with what starts its faces, and its part of the view's jobs.
    resets: Vec<(Method, Draw, Range<usize>)>,
    casters: Geometry,
    objects: Vec<Visible>,
    /// Each face that has casters: its square, its view and its batches.
    views: Vec<([u32; 3], ViewSlot, Range<usize>)>,
    /// Where its batches start among the view's indirect draws.
    first_draw: usize,
}

impl<F: Feature> Pass for Faces<F> {
    type Feature = F;

    fn plan(&mut self, feature: &mut F, frame: &mut Frame) -> bool {
        let shadows = (self.shadows)(feature);
        if self.resets.iter().all(|(method, ..)| shadows.redraws[*method as usize].is_empty()) {
            return false;
        }
        self.casters.begin(frame);
        self.views.clear();
        self.first_draw = shadows.jobs.draws.len();
        let clip_per_texel = Vec2::new(2.0, -2.0) / Vec2::from(shadows.atlas.size().map(|side| side as f32));
        let clip = |x: u32, y: u32| Vec2::new(x as f32, y as f32) * clip_per_texel + Vec2::new(-1.0, 1.0);
        for (method, reset, jobs) in &mut self.resets {
            let (first_job, layer) = (shadows.jobs.list.len(), method.layer() as usize);
            reset.plan(frame);
            for &Redraw { light, shadow, face } in &shadows.redraws[*method as usize] {
                let entry = &shadows.entries[shadow.entry];
                let shown =
                    entry.casters[method.casters()].iter().flatten().filter(|(_, faces)| faces >> face & 1 == 1);
                self.objects.clear();
                self.objects.extend(shown.map(|(caster, _)| caster));
                // Whole, or a face would depend on when the simplified meshes arrived.
                let batches = self.casters.add_coarse(frame, &self.objects, shadow.lens.origin.as_vec3(), 0.0);
                let square @ [x, y, side] = shadow.lens.square(shadow.block, face);
                shadows.jobs.list.push(Job {
                    rectangle: Vec4::from((clip(x, y), clip(x + side, y + side))),
                    light,
                    face: face as u32,
                    slot: (shadow.entry * SLOTS_PER_ENTRY + face * 2 + layer) as u32,
                    version: entry.faces[face].wanted[layer],
                    first_draw: (self.first_draw + batches.start) as u32,
                    draws: batches.len() as u32,
                    ..Job::default()
                });
                if !batches.is_empty() {
                    let view = frame.push_view(&shadow.lens.viewpoint(shadow.block, face), [side; 2]);
                    self.views.push((square, view, batches));
                }
            }
            *jobs = first_job..shadows.jobs.list.len();
        }
        if shadows.jobs.indirect {
            shadows.jobs.draws.extend(self.casters.batches().iter().map(|batch| DrawIndexedIndirectArgs {
                index_count: batch.indices.len() as u32,
                instance_count: batch.instances.len() as u32,
                first_index: batch.indices.start,
                base_vertex: 0,
                first_instance: batch.instances.start,
            }));
        }
        true
    }

    fn prepare(&mut self, _: &mut F, frame: &mut Frame, info: &PassInfo) {
        for (_, reset, _) in &mut self.resets {
            reset.prepare(frame, info);
        }
        self.casters.prepare(frame, info);
    }

    fn render(&mut self, feature: &mut F, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let work = &(self.shadows)(feature).jobs;
        let Some(buffer) = &work.buffer else { return };
        for (_, reset, jobs) in self.resets.iter().filter(|(.., jobs)| !jobs.is_empty()) {
            reset.bind(pass, |pass| {
                pass.set_vertex_buffer(0, buffer.slice(work.job_offset(jobs.start)..work.job_offset(jobs.end)));
                pass.draw(0..4, 0..jobs.len() as u32);
            });
            frame.count_draws(1, 2 * jobs.len() as u64);
        }
        for ([x, y, side], view, batches) in &self.views {
            pass.set_viewport(*x as f32, *y as f32, *side as f32, *side as f32, 0.0, 1.0);
            if work.indirect {
                self.casters.record_with(pass, frame, batches.clone(), *view, |pass, run| {
                    let offset = work.draw_offset(self.first_draw + run.start);
                    pass.multi_draw_indexed_indirect(buffer, offset, run.len() as u32);
                });
            } else {
                self.casters.record_range(pass, frame, batches.clone(), *view);
            }
        }
    }
}
