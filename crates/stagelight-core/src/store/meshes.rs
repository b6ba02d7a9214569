//! Meshes share a few large buffers, so that going from one to the next rarely binds anything.

mod heap;
mod indices;
mod staged;

use std::ops::Range;

use glam::{UVec2, UVec4};
use range_alloc::RangeAllocator;
use rustc_hash::FxHashSet;
use stagelight_assets::{Diagnostic, MeshData, Topology};
use stagelight_scene::{MeshId, Scene};

use heap::Heap;
use indices::IndexHeap;
pub(crate) use indices::VertexSource;
pub(crate) use staged::StagedMesh;

use super::Table;
use super::face_priority::face_priority;
use super::morphs::morph_entries;
use super::simplify::{Layers, Simplified, Simplifier, could_gain};
use super::vertices::MeshFormat;
use super::weld::Welds;
use crate::Gpu;

/// A mesh's format, its topology, and whether its lists have twins.
type Kind = (MeshFormat, Topology, bool);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GpuMesh {
    pub format: MeshFormat,
    pub topology: Topology,
    pub source: VertexSource,
    /// Whether the second half of `indices`, and of each simplified list, is its [twin](Welds::with_twin).
    pub has_twins: bool,
    pub indices: Range<u32>,
    /// Coarser forms, finest first: the error in the mesh's own units, and the indices.
    pub simplified: Vec<(f32, Range<u32>)>,
    /// The simplifier's job that will give them.
    job: Option<u64>,
    /// Its edges as a list of lines, once they have been asked for.
    edges: Option<Range<u32>>,
    /// Its triangles for blending, once they have been asked for: see [`MeshStore::layered`].
    layered: Option<Option<Range<u32>>>,
    pub vertices: Range<u32>,
    morph_rows: Range<u32>,
}

impl GpuMesh {
    /// The part of one of its lists to draw.
    pub fn drawn(&self, list: &Range<u32>, only_places: bool) -> Range<u32> {
        let middle = list.start.midpoint(list.end);
        match (self.has_twins, only_places) {
            (false, _) => list.clone(),
            (true, false) => list.start..middle,
            (true, true) => middle..list.end,
        }
    }

    fn index_owner(&self) -> (VertexSource, u32) {
        (self.source, self.vertices.start)
    }
}

pub(crate) struct MeshStore {
    meshes: Vec<Option<GpuMesh>>,
    vertices: Vec<(MeshFormat, Heap)>,
    indices: IndexHeap,
    morph_rows: Vec<UVec4>,
    morph_ranges: RangeAllocator<u32>,
    pub morph_table: Table,
    pub simplifier: Simplifier,
    pub layers: Layers,
    /// Whether any mesh has had simplified forms.
    pub has_levels: bool,
    /// Those that were not simplified because no view would have drawn the result.
    put_off: FxHashSet<MeshId>,
    /// For each stream.
    scratch: [Vec<u8>; 2],
    /// The slots of meshes that have moved, or changed their format.
    pub journal: stagelight_scene::render::Journal,
}

impl Default for MeshStore {
    fn default() -> Self {
        Self {
            meshes: Vec::new(),
            vertices: Vec::new(),
            indices: IndexHeap::default(),
            morph_rows: Vec::new(),
            morph_ranges: RangeAllocator::new(0..u32::MAX),
            morph_table: Table::new("morph offsets"),
            simplifier: Simplifier::default(),
            layers: Layers::default(),
            has_levels: false,
            put_off: FxHashSet::default(),
            scratch: Default::default(),
            journal: Default::default(),
        }
    }
}

impl MeshStore {
    /// `None` for a mesh with nothing to draw.
    pub fn get(&self, id: MeshId) -> Option<&GpuMesh> {
        self.meshes.get(id.index())?.as_ref()
    }

    pub fn vertex_buffers(&self, source: VertexSource) -> (MeshFormat, &[wgpu::Buffer]) {
        let (format, heap) = &self.vertices[source.heap as usize];
        (*format, &heap.buffers)
    }

    pub fn index_buffer(&self) -> Option<&wgpu::Buffer> {
        self.indices.buffer()
    }

    /// Brings a mesh up to date; `None` removes it. One of the same shape is rewritten in place. A mesh whose vertices
    /// are edited may be again in every frame, so only a `fresh` one is welded and simplified.
    pub fn update(&mut self, gpu: &Gpu, id: MeshId, mesh: Option<&MeshData>, fresh: bool) -> Result<(), Diagnostic> {
        let slot = id.index();
        self.meshes.resize(self.meshes.len().max(slot + 1), None);
        self.drop_derived(slot);
        self.put_off.remove(&id);
        if fresh {
            self.journal.note(slot as u32);
        }
        let mesh = mesh.filter(|mesh| !mesh.indices.is_empty() && !mesh.positions.is_empty());
        let Some(mesh) = mesh else {
            self.free(slot);
            return Ok(());
        };
        let (format, (morph_rows, morph_spans)) = (MeshFormat::of(mesh), morph_entries(mesh));
        self.pack(mesh, &morph_spans);
        let welds = if fresh { Welds::of(mesh, [&self.scratch[0], &self.scratch[1]]) } else { Welds::default() };
        let indices = welds.with_twin(welds.welded(&mesh.indices));
        let counts = [mesh.positions.len(), indices.len(), morph_rows.len()];
        let in_place = self.meshes[slot].clone().filter(|held| {
            let same_indices = !fresh && held.has_twins && held.indices.len() == 2 * indices.len()
                || (held.has_twins, held.indices.len()) == (welds.has_twins(), indices.len());
            same_indices
                && (held.format, held.topology) == (format, mesh.topology)
                && [held.vertices.len(), held.morph_rows.len()] == [counts[0], counts[2]]
        });
        let placed = in_place.or_else(|| {
            self.free(slot);
            self.journal.note(slot as u32);
            self.reserve(gpu, (format, mesh.topology, welds.has_twins()), counts)
        });
        let placed = placed.ok_or_else(|| no_room(&mesh.name))?;
        if !mesh.morph_targets.is_empty() {
            self.write_morph_rows(gpu, placed.morph_rows.start as usize, &morph_rows);
        }
        for (stream, bytes) in self.scratch.iter_mut().enumerate() {
            format.shift_morphs(stream, bytes, placed.morph_rows.start);
            self.vertices[placed.source.heap as usize].1.write(gpu, stream, placed.vertices.start, bytes);
        }
        // An edit may have parted vertices that the twin had as one.
        let indices = if placed.indices.len() > indices.len() { indices.repeat(2) } else { indices };
        self.indices.write(gpu, placed.index_owner(), placed.indices.start, &indices);
        let job = if fresh { self.simplify(id, mesh, welds) } else { None };
        self.meshes[slot] = Some(GpuMesh { job, ..placed });
        Ok(())
    }

    fn pack(&mut self, mesh: &MeshData, morph_spans: &[UVec2]) {
        for (stream, bytes) in self.scratch.iter_mut().enumerate() {
            MeshFormat::of(mesh).pack(stream, mesh, morph_spans, bytes);
        }
    }

    /// Returns the number of the job, if there is one.
    fn simplify(&mut self, id: MeshId, mesh: &MeshData, welds: Welds) -> Option<u64> {
        if !self.simplifier.is_wanted {
            self.put_off.insert(id);
            return None;
        }
        self.simplifier.start(id.index(), mesh, welds)
    }

    /// Starts on the meshes that came while none was to be simplified.
    pub fn simplify_the_rest(&mut self, scene: &Scene) {
        if !self.simplifier.is_wanted || self.put_off.is_empty() {
            return;
        }
        for id in std::mem::take(&mut self.put_off) {
            let Some(mesh) = scene.mesh(id).ok().filter(|mesh| could_gain(mesh)) else { continue };
            self.pack(mesh, &[]);
            let job = self.simplify(id, mesh, Welds::of(mesh, [&self.scratch[0], &self.scratch[1]]));
            if let Some(held) = &mut self.meshes[id.index()] {
                held.job = job;
            }
        }
    }

    /// Uploads the simplified meshes that are ready or, with `waits`, all of them. `adopted` is given each one's slot.
    pub fn adopt_simplified(&mut self, gpu: &Gpu, waits: bool, mut adopted: impl FnMut(usize)) {
        for (slot, job, levels) in self.simplifier.take(waits) {
            let Some(mut mesh) = self.meshes[slot].take_if(|mesh| mesh.job == Some(job)) else { continue };
            for Simplified { error, indices } in levels {
                let Some(range) = self.indices.add(gpu, mesh.index_owner(), &indices) else { break };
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
        let (edges, owner) = self.get(id).map(|held| (held.edges.clone(), held.index_owner()))?;
        edges.or_else(|| {
            let sides = mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let mut sides: Vec<[u32; 2]> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
            sides.sort_unstable();
            sides.dedup();
            let range = self.indices.add(gpu, owner, sides.as_flattened())?;
            Some(self.meshes[id.index()].as_mut()?.edges.insert(range).clone())
        })
    }

    /// A triangle mesh's indices in the order to blend its front faces. As many again follow them, for its back faces.
    /// `None` if the order does not matter.
    pub fn layered(&mut self, gpu: &Gpu, id: MeshId, mesh: &MeshData) -> Option<Range<u32>> {
        let (layered, owner) = self.get(id).map(|held| (held.layered.clone(), held.index_owner()))?;
        let both = layered.unwrap_or_else(|| {
            let order = face_priority(mesh)?;
            let both: Vec<u32> = order.iter().chain(order.iter().rev()).flatten().copied().collect();
            self.indices.add(gpu, owner, &both)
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
            self.indices.free(mesh.source, indices);
            self.journal.note(slot as u32);
        }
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

    /// Finds room for so many vertices, indices and morph rows.
    fn reserve(&mut self, gpu: &Gpu, (format, topology, has_twins): Kind, counts: [usize; 3]) -> Option<GpuMesh> {
        let [vertices, indices, morph_rows] = counts;
        let heap = self.vertices.iter().position(|(held, _)| *held == format).unwrap_or_else(|| {
            let mut usage = wgpu::BufferUsages::VERTEX;
            usage.set(wgpu::BufferUsages::STORAGE, gpu.capabilities().compute && format.joint_sets() > 0);
            self.vertices.push((format, Heap::new(usage, vec![format.stride(0), format.stride(1)])));
            self.vertices.len() - 1
        });
        let vertices = self.vertices[heap].1.allocate(gpu, vertices)?;
        let source = VertexSource::of(heap, &vertices);
        let Some(indices) = self.indices.allocate(gpu, source, indices) else {
            self.vertices[heap].1.ranges.free_range(vertices);
            return None;
        };
        let morph_rows =
            if morph_rows == 0 { 0..0 } else { self.morph_ranges.allocate_range(morph_rows as u32).ok()? };
        Some(GpuMesh {
            format,
            topology,
            source,
            has_twins,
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
        self.vertices[mesh.source.heap as usize].1.ranges.free_range(mesh.vertices);
        self.indices.free(mesh.source, mesh.indices);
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
