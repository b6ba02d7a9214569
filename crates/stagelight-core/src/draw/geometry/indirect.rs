//! GPU-driven drawing of a great many movers: a compute shader culls them for each view, chooses their levels and fills
//! indirect draws. The CPU lists them only when the set changes, and culls the few that bend or swap meshes.
//!
//! The instances of a draw come in no fixed order, so this serves views that draw only depth. The camera's passes choose
//! on the CPU, where all must agree on each level to the bit, and where features read and edit what is visible.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use stagelight_assets::pipeline::DrawOrder;
use stagelight_scene::render::{CullQuery, Frustum};
use wgpu::BufferUsages as Usage;
use wgpu::util::DrawIndexedIndirectArgs;

use super::batcher::{Batch, Side};
use super::{Geometry, Slots};
use crate::kernel::{Dispatch, GrowingBuffer, Kernel, KernelBindings};
use crate::{Frame, Resource, ViewSlot};

const WORKGROUP: usize = 64;
/// Fewer are culled and batched on the CPU in less time than a dispatch takes to record.
const MOVERS: Range<usize> = 4096..Dispatch::MOST_WORKGROUPS * WORKGROUP;
/// Every draw is recorded for every view, empty or not, so there must be far fewer of them than of objects.
const OBJECTS_A_DRAW: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ViewUniform {
    planes: [Vec4; Frustum::MAX_PLANES],
    plane_count: u32,
    object_count: u32,
    tolerance: f32,
    padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Candidate {
    object: u32,
    draw: u32,
    most_error: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Level {
    center: Vec3,
    error: f32,
    half: Vec3,
    coarser: u32,
}

#[derive(Default)]
struct ViewBuffers {
    uniform: GrowingBuffer,
    draws: GrowingBuffer,
    instances: GrowingBuffer,
    bindings: KernelBindings,
}

/// The revisions of the movers, of the slots and of the limits on error, with the layers, and the objects left out.
type Listing = ([u64; 3], u32, bool, u64);

pub(super) struct IndirectDraws {
    listed_at: Option<Listing>,
    candidates: Vec<Candidate>,
    /// Those that are not rigid.
    others: Vec<u32>,
    /// By draw, in the order to record them: its slot, and how many objects could be in it.
    slots: Vec<(u32, u32)>,
    levels: Vec<Level>,
    draws: Vec<DrawIndexedIndirectArgs>,
    buffers: [GrowingBuffer; 2],
    views: Vec<ViewBuffers>,
    /// How many of those this frame has used.
    view_count: usize,
    kernel: Kernel,
}

impl Default for IndirectDraws {
    fn default() -> Self {
        let (listed_at, candidates, others, slots, levels, draws, buffers, views, view_count) = Default::default();
        let kernel = Kernel::new("cull movers", include_str!("cull.wgsl"));
        Self { listed_at, candidates, others, slots, levels, draws, buffers, views, view_count, kernel }
    }
}

impl IndirectDraws {
    pub fn begin(&mut self) {
        self.view_count = 0;
    }

    fn list(&mut self, frame: &Frame, slots: &Slots, query: &CullQuery, left_out: &[stagelight_scene::ObjectId]) {
        let scene = &frame.scene;
        self.candidates.clear();
        self.others.clear();
        // By the slot of a whole mesh: a batch that has it, and its count of objects.
        let mut meshes = FxHashMap::<u32, (u32, u32)>::default();
        for found in scene.moving_objects(query).filter(|it| left_out.iter().all(|id| id.index() != it.object as usize))
        {
            if !scene.is_rigid(found.object) {
                self.others.push(found.object);
            } else if let Some((_, whole)) = slots.levels(found.batch).next() {
                meshes.entry(whole).or_insert((found.batch, 0)).1 += 1;
                let most_error = frame.meshes.layers.most_error(found.object).min(f32::MAX);
                self.candidates.push(Candidate { object: found.object, draw: whole, most_error });
            }
        }
        self.slots.clear();
        self.slots.extend(
            meshes.values().flat_map(|&(batch, count)| slots.levels(batch).map(move |(_, slot)| (slot, count))),
        );
        self.slots.sort_unstable_by_key(|(slot, _)| {
            (slots.slots[*slot as usize].rank(), slots.slots[*slot as usize].indices)
        });
        let draws: FxHashMap<u32, u32> = self.slots.iter().map(|(slot, _)| *slot).zip(0..).collect();
        self.levels.clear();
        self.levels.resize(self.slots.len(), Level::zeroed());
        for &(batch, _) in meshes.values() {
            let mesh = scene.batches()[batch as usize]
                .and_then(|batch| scene.mesh_bounds(batch.mesh).ok())
                .unwrap_or_default();
            let coarser = slots.levels(batch).skip(1).map(|(_, slot)| draws[&slot]).chain([u32::MAX]);
            for ((error, slot), coarser) in slots.levels(batch).zip(coarser) {
                self.levels[draws[&slot] as usize] =
                    Level { center: mesh.center(), error, half: mesh.half_extents(), coarser };
            }
        }
        for candidate in &mut self.candidates {
            candidate.draw = draws[&candidate.draw];
        }
        self.draws.clear();
        self.draws.extend(self.slots.iter().scan(0, |end, &(slot, count)| {
            let ([first_index, last], first_instance) =
                (slots.slots[slot as usize].indices, std::mem::replace(end, *end + count));
            Some(DrawIndexedIndirectArgs {
                index_count: last - first_index,
                instance_count: 0,
                first_index,
                base_vertex: 0,
                first_instance,
            })
        }));
        if self.pays(frame) {
            self.buffers[0].filled(&frame.gpu, "movers to cull", &self.candidates, Usage::STORAGE);
            self.buffers[1].filled(&frame.gpu, "movers' levels", &self.levels, Usage::STORAGE);
        }
    }

    fn instance_bytes(&self) -> usize {
        self.draws
            .last()
            .zip(self.slots.last())
            .map_or(0, |(draw, (_, count))| 4 * (draw.first_instance + count) as usize)
    }

    fn pays(&self, frame: &Frame) -> bool {
        MOVERS.contains(&self.candidates.len())
            && self.slots.len() * OBJECTS_A_DRAW <= self.candidates.len()
            && self.instance_bytes() as u64 <= frame.gpu.device().limits().max_storage_buffer_binding_size
    }

    /// Has one more view culled, and returns its number.
    fn dispatch(&mut self, frame: &mut Frame, planes: &[Vec4], tolerance: f32, object_rows: Resource) -> Option<u32> {
        let [candidates, levels] = self.buffers.each_ref().map(|buffer| buffer.get().cloned().map(Resource::Buffer));
        let (gpu, bytes) = (&frame.gpu, self.instance_bytes());
        let mut uniform = ViewUniform {
            plane_count: planes.len() as u32,
            object_count: self.candidates.len() as u32,
            tolerance,
            ..Zeroable::zeroed()
        };
        uniform.planes[..planes.len()].copy_from_slice(planes);
        self.views.resize_with(self.views.len().max(self.view_count + 1), ViewBuffers::default);
        let view = &mut self.views[self.view_count];
        let resources = [
            view.uniform.filled(gpu, "view to cull for", &[uniform], Usage::UNIFORM),
            candidates?,
            levels?,
            object_rows,
            view.draws.filled(gpu, "movers' draws", &self.draws, Usage::STORAGE | Usage::INDIRECT),
            Resource::Buffer(
                view.instances.holding(gpu, "culled movers", bytes, Usage::STORAGE | Usage::VERTEX).clone(),
            ),
        ];
        let workgroups = self.candidates.len().div_ceil(WORKGROUP) as u32;
        frame.dispatches.push(self.kernel.dispatch(gpu, &mut view.bindings, &resources, workgroups));
        self.view_count += 1;
        Some(self.view_count as u32 - 1)
    }
}

impl Geometry {
    /// As [`add_coarse`](Self::add_coarse) with the moving objects that a query finds, but for those `left_out`, if they
    /// are so many that the GPU should find them. Otherwise it adds nothing. The view must draw only depth, through
    /// [`record_range`](Self::record_range).
    pub fn add_movers_on_gpu(
        &mut self,
        frame: &mut Frame,
        query: &CullQuery,
        left_out: &[stagelight_scene::ObjectId],
        texel: f32,
    ) -> Option<Range<usize>> {
        let (count, revision) = frame.scene.movers();
        let can_draw =
            frame.suits_gpu && frame.gpu.device().features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
        // A capture counts what is drawn.
        if !can_draw || !MOVERS.contains(&count) || frame.is_captured || self.order != DrawOrder::Batched {
            return None;
        }
        let object_rows = frame.shared.find("object_rows")?.clone();
        let indirect = self.indirect.get_or_insert_default();
        let revisions = [revision, self.mappings, frame.meshes.layers.revision];
        let listing = (revisions, query.layers, query.casters_only, stagelight_assets::fingerprint(left_out));
        if indirect.listed_at.replace(listing) != Some(listing) {
            indirect.list(frame, &self.slots, query, left_out);
        }
        if !indirect.pays(frame) {
            return None;
        }
        let view = indirect.dispatch(frame, query.planes.planes(), texel * frame.mesh_error, object_rows)?;
        let mut others = std::mem::take(&mut self.kept);
        others.clear();
        frame.scene.cull_among(query, &indirect.others, &mut others);
        let first = self.add_coarse(frame, &others, Vec3::ZERO, texel).start;
        self.kept = others;
        let indirect = self.indirect.as_ref()?;
        self.batcher.batches.extend(indirect.slots.iter().zip(&indirect.draws).zip(&indirect.levels).map(
            |((&(slot, count), draw), level)| Batch {
                indices: draw.first_index..draw.first_index + draw.index_count,
                // Triangles are counted as they are before the GPU has chosen.
                instances: 0..if level.error == 0.0 { count } else { 0 },
                slot,
                side: Side::Both,
                indirect: Some(view),
            },
        ));
        Some(first..self.batcher.batches.len())
    }

    /// `range` is all of one view's batches that the GPU fills.
    pub(super) fn record_indirect(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &mut Frame,
        range: Range<usize>,
        view: ViewSlot,
    ) {
        let own =
            self.batcher.batches[range.clone()].first().and_then(|batch| batch.indirect).zip(self.indirect.as_ref());
        let buffers = own.map(|(number, indirect)| &indirect.views[number as usize]);
        let Some((draws, instances)) = buffers.and_then(|it| it.draws.get().zip(it.instances.get())) else { return };
        self.record_with(pass, frame, range.clone(), view, |pass, run| {
            pass.set_vertex_buffer(0, instances.slice(..));
            let offset = (run.start - range.start) * size_of::<DrawIndexedIndirectArgs>();
            pass.multi_draw_indexed_indirect(draws, offset as u64, run.len() as u32);
        });
    }
}
