//! Meshes share a few large buffers, so that going from one to the next rarely binds anything.

mod staged;

use std::ops::Range;

use glam::{UVec2, UVec4};
use range_alloc::RangeAllocator;
use stagelight_assets::{Diagnostic, MeshData, Topology};
use stagelight_scene::MeshId;

pub(crate) use staged::StagedMesh;

use super::Table;
use super::face_priority::face_priority;
use super::morphs::morph_entries;
use super::simplify::{Layers, Simplified, Simplifier};
use super::vertices::MeshFormat;
use crate::Gpu;

/// Buffers of equally many items, which grow together.
struct Heap {
    usage: wgpu::BufferUsages,
    strides: Vec<u64>,
    buffers: Vec<wgpu::Buffer>,
    ranges: RangeAllocator<u32>,
}

impl Heap {
    fn new(usage: wgpu::BufferUsages, strides: Vec<u64>) -> Self {
        Self {
            usage: usage | wgpu::BufferUsages::COPY_SRC,
            strides,
            buffers: Vec::new(),
            ranges: RangeAllocator::new(0..0),
        }
    }

    /// `None` if the device allows no buffer that large.
    fn allocate(&mut self, gpu: &Gpu, count: usize) -> Option<Range<u32>> {
        let count = u32::try_from(count).ok()?;
        if let Ok(range) = self.ranges.allocate_range(count) {
            return Some(range);
        }
        let most = (gpu.device().limits().max_buffer_size / self.strides.iter().max()?).min(u64::from(u32::MAX)) as u32;
        let capacity = self.ranges.initial_range().end;
        let needed = capacity.checked_add(count).filter(|needed| *needed <= most)?;
        let capacity = needed.max(capacity.saturating_mul(2)).max(1 << 14).min(most);
        let grown: Vec<_> =
            self.strides.iter().map(|stride| gpu.buffer("meshes", stride * u64::from(capacity), self.usage)).collect();
        if !self.buffers.is_empty() {
            // Submitted at once: the queue's next writes to the new buffers must land after this copy.
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            for (old, new) in self.buffers.iter().zip(&grown) {
                encoder.copy_buffer_to_buffer(old, 0, new, 0, old.size());
            }
            gpu.queue().submit([encoder.finish()]);
        }
        self.buffers = grown;
        self.ranges.grow_to(capacity);
        self.ranges.allocate_range(count).ok()
    }

    fn write(&self, gpu: &Gpu, stream: usize, first: u32, bytes: &[u8]) {
        if !bytes.is_empty() {
            gpu.queue().write_buffer(&self.buffers[stream], u64::from(first) * self.strides[stream], bytes);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GpuMesh {
    pub format: MeshFormat,
    pub topology: Topology,
    /// Which heap holds its vertices.
    pub heap: usize,
    /// Indices count from the start of the heap, since WebGL2 has no base vertex.
    pub indices: Range<u32>,
    /// Coarser forms, finest first: the error in the mesh's own units, and the indices.
    pub simplified: Vec<(f32, Range<u32>)>,
    /// The simplifier's job that will give them.
    job: Option<u64>,
    /// Its edges as a list of lines, once they have been asked for.
    edges: Option<Range<u32>>,
    /// Its triangles for blending, once they have been asked for: see [`MeshStore::layered`].
    layered: Option<Option<Range<u32>>>,
    vertices: Range<u32>,
    morph_rows: Range<u32>,
}

pub(crate) struct MeshStore {
    meshes: Vec<Option<GpuMesh>>,
    vertices: Vec<(MeshFormat, Heap)>,
    indices: Heap,
    morph_rows: Vec<UVec4>,
    morph_ranges: RangeAllocator<u32>,
    pub morph_table: Table,
    pub simplifier: Simplifier,
    pub layers: Layers,
    /// Whether any mesh has had simplified forms.
    pub has_levels: bool,
    scratch: Vec<u8>,
    /// The slots of meshes that have moved, or changed their format.
    pub journal: stagelight_scene::render::Journal,
}

impl Default for MeshStore {
    fn default() -> Self {
        Self {
            meshes: Vec::new(),
            vertices: Vec::new(),
            indices: Heap::new(wgpu::BufferUsages::INDEX, vec![4]),
            morph_rows: Vec::new(),
            morph_ranges: RangeAllocator::new(0..u32::MAX),
            morph_table: Table::new("morph offsets"),
            simplifier: Simplifier::default(),
            layers: Layers::default(),
            has_levels: false,
            scratch: Vec::new(),
            journal: Default::default(),
        }
    }
}

impl MeshStore {
    /// `None` for a mesh with nothing to draw.
    pub fn get(&self, id: MeshId) -> Option<&GpuMesh> {
        self.meshes.get(id.index())?.as_ref()
    }

    pub fn vertex_buffers(&self, heap: usize) -> &[wgpu::Buffer] {
        &self.vertices[heap].1.buffers
    }

    pub fn index_buffer(&self) -> Option<&wgpu::Buffer> {
        self.indices.buffers.first()
    }

    /// Brings the mesh in a slot up to date; `None` removes it. One of the same shape is rewritten in place.
    /// A mesh whose vertices are edited may be again in every frame, so only a `fresh` one is simplified.
    pub fn update(&mut self, gpu: &Gpu, slot: usize, mesh: Option<&MeshData>, fresh: bool) -> Result<(), Diagnostic> {
        self.meshes.resize(self.meshes.len().max(slot + 1), None);
        self.drop_derived(slot);
        if fresh {
            self.journal.note(slot as u32);
        }
        let mesh = mesh.filter(|mesh| !mesh.indices.is_empty() && !mesh.positions.is_empty());
        let Some(mesh) = mesh else {
            self.free(slot);
            return Ok(());
        };
        let (morph_rows, mut morph_spans) = morph_entries(mesh);
        let shape = (MeshFormat::of(mesh), mesh.topology, mesh.positions.len(), mesh.indices.len(), morph_rows.len());
        let in_place = self.meshes[slot].clone().filter(|held| {
            shape == (held.format, held.topology, held.vertices.len(), held.indices.len(), held.morph_rows.len())
        });
        let placed =
            in_place.or_else(|| self.place(gpu, slot, mesh, morph_rows.len())).ok_or_else(|| no_room(&mesh.name))?;

        if !mesh.morph_targets.is_empty() {
            self.write_morph_rows(gpu, placed.morph_rows.start as usize, &morph_rows);
            for span in morph_spans.iter_mut() {
                *span += UVec2::new(placed.morph_rows.start, 0);
            }
        }
        for stream in 0..2 {
            placed.format.pack(stream, mesh, &morph_spans, &mut self.scratch);
            self.vertices[placed.heap].1.write(gpu, stream, placed.vertices.start, &self.scratch);
        }
        self.write_indices(gpu, placed.indices.start, &mesh.indices, placed.vertices.start);
        self.meshes[slot] = Some(GpuMesh { job: fresh.then(|| self.simplifier.start(slot, mesh)).flatten(), ..placed });
        Ok(())
    }

    /// Uploads the simplified meshes that are ready or, with `waits`, all of them. `adopted` is given each one's slot.
    pub fn adopt_simplified(&mut self, gpu: &Gpu, waits: bool, mut adopted: impl FnMut(usize)) {
        for (slot, job, levels) in self.simplifier.take(waits) {
            let Some(mut mesh) = self.meshes[slot].take_if(|mesh| mesh.job == Some(job)) else { continue };
            for Simplified { error, indices } in levels {
                let Some(range) = self.indices.allocate(gpu, indices.len()) else { break };
                self.write_indices(gpu, range.start, &indices, mesh.vertices.start);
                mesh.simplified.push((error, range));
                self.journal.note(slot as u32);
            }
            if !mesh.simplified.is_empty() {
                self.has_levels = true;
                adopted(slot);
            }
            self.meshes[slot] = Some(mesh);
        }
    }

    /// The indices of a triangle mesh's edges, each once.
    pub fn edges(&mut self, gpu: &Gpu, id: MeshId, mesh: &MeshData) -> Option<Range<u32>> {
        let GpuMesh { edges, vertices, .. } = self.get(id)?.clone();
        edges.or_else(|| {
            let sides = mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let mut sides: Vec<[u32; 2]> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
            sides.sort_unstable();
            sides.dedup();
            let range = self.indices.allocate(gpu, sides.len() * 2)?;
            self.write_indices(gpu, range.start, sides.as_flattened(), vertices.start);
            Some(self.meshes[id.index()].as_mut()?.edges.insert(range).clone())
        })
    }

    /// A triangle mesh's indices in the order to blend its front faces. As many again follow them, for its back faces.
    /// `None` if the order does not matter.
    pub fn layered(&mut self, gpu: &Gpu, id: MeshId, mesh: &MeshData) -> Option<Range<u32>> {
        let GpuMesh { layered, vertices, .. } = self.get(id)?.clone();
        let both = layered.unwrap_or_else(|| {
            let order = face_priority(mesh)?;
            let both: Vec<u32> = order.iter().chain(order.iter().rev()).flatten().copied().collect();
            let range = self.indices.allocate(gpu, both.len())?;
            self.write_indices(gpu, range.start, &both, vertices.start);
            Some(range)
        });
        self.meshes[id.index()].as_mut()?.layered = Some(both.clone());
        both.map(|both| both.start..both.start.midpoint(both.end))
    }

    fn drop_derived(&mut self, slot: usize) {
        let Some(mesh) = &mut self.meshes[slot] else { return };
        for indices in mesh
            .simplified
            .drain(..)
            .map(|(_, indices)| indices)
            .chain(mesh.edges.take())
            .chain(mesh.layered.take().flatten())
        {
            self.indices.ranges.free_range(indices);
            self.journal.note(slot as u32);
        }
    }

    fn write_indices(&mut self, gpu: &Gpu, at: u32, indices: &[u32], first_vertex: u32) {
        self.scratch.clear();
        self.scratch.extend(indices.iter().flat_map(|index| (index + first_vertex).to_le_bytes()));
        self.indices.write(gpu, 0, at, &self.scratch);
    }

    fn write_morph_rows(&mut self, gpu: &Gpu, first: usize, rows: &[UVec4]) {
        let range = first..first + rows.len();
        self.morph_rows.resize(self.morph_rows.len().max(range.end), UVec4::ZERO);
        self.morph_rows[range.clone()].copy_from_slice(rows);
        self.morph_table.upload_changed(gpu, &self.morph_rows, [range]);
    }

    /// Lets the table of morph offsets shrink. Fails while the device has no room for them all.
    pub fn tidy_morphs(&mut self, gpu: &Gpu) -> Result<(), Diagnostic> {
        if self.morph_table.resource().is_some() {
            self.morph_table.upload_changed(gpu, &self.morph_rows, []);
        }
        if self.morph_table.is_cut_short() { Err(super::table::no_room("morph offsets")) } else { Ok(()) }
    }

    fn place(&mut self, gpu: &Gpu, slot: usize, mesh: &MeshData, morph_rows: usize) -> Option<GpuMesh> {
        self.free(slot);
        self.journal.note(slot as u32);
        self.reserve(gpu, MeshFormat::of(mesh), mesh.topology, [mesh.positions.len(), mesh.indices.len(), morph_rows])
    }

    /// Finds room for so many vertices, indices and morph rows.
    fn reserve(&mut self, gpu: &Gpu, format: MeshFormat, topology: Topology, counts: [usize; 3]) -> Option<GpuMesh> {
        let [vertices, indices, morph_rows] = counts;
        let heap = self.vertices.iter().position(|(held, _)| *held == format).unwrap_or_else(|| {
            self.vertices
                .push((format, Heap::new(wgpu::BufferUsages::VERTEX, vec![format.stride(0), format.stride(1)])));
            self.vertices.len() - 1
        });
        let vertices = self.vertices[heap].1.allocate(gpu, vertices)?;
        let Some(indices) = self.indices.allocate(gpu, indices) else {
            self.vertices[heap].1.ranges.free_range(vertices);
            return None;
        };
        let morph_rows =
            if morph_rows == 0 { 0..0 } else { self.morph_ranges.allocate_range(morph_rows as u32).ok()? };
        Some(GpuMesh {
            format,
            topology,
            heap,
            indices,
            simplified: Vec::new(),
            job: None,
            edges: None,
            layered: None,
            vertices,
            morph_rows,
        })
    }

    fn free(&mut self, slot: usize) {
        let Some(mesh) = self.meshes[slot].take() else { return };
        self.release(mesh);
        self.journal.note(slot as u32);
    }

    fn release(&mut self, mesh: GpuMesh) {
        self.vertices[mesh.heap].1.ranges.free_range(mesh.vertices);
        self.indices.ranges.free_range(mesh.indices);
        if !mesh.morph_rows.is_empty() {
            self.morph_ranges.free_range(mesh.morph_rows);
            let end = self.morph_ranges.allocated_ranges().last().map_or(0, |last| last.end as usize);
            self.morph_rows.truncate(end);
            self.morph_rows.shrink_to(2 * end);
        }
    }
}

fn no_room(mesh: &str) -> Diagnostic {
    Diagnostic::error("mesh-too-large", format!("the device has no room for the mesh \"{mesh}\""))
}
