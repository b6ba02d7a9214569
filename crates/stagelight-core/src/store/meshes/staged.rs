//! A mesh that a worker has packed, on its way to the GPU over several frames. Nothing draws it until it is adopted.

use glam::UVec4;
use stagelight_assets::{Diagnostic, MeshData, Topology};

use super::{GpuMesh, MeshStore, no_room};
use crate::Gpu;
use crate::store::Budget;
use crate::store::morphs::morph_entries;
use crate::store::simplify::{Simplified, simplified};
use crate::store::vertices::MeshFormat;

/// What is still to be written.
enum Part {
    Vertices(usize, Vec<u8>),
    MorphRows(Vec<UVec4>),
    Indices(Vec<u32>),
    Level(Simplified),
}

impl Part {
    fn bytes(&self) -> usize {
        match self {
            Self::Vertices(_, bytes) => bytes.len(),
            Self::MorphRows(rows) => size_of_val(&rows[..]),
            Self::Indices(indices) | Self::Level(Simplified { indices, .. }) => size_of_val(&indices[..]),
        }
    }
}

pub(crate) struct StagedMesh {
    name: String,
    format: MeshFormat,
    topology: Topology,
    /// Of vertices, indices and morph rows.
    counts: [usize; 3],
    /// The last is next. Each is dropped once it is written.
    parts: Vec<Part>,
    /// Items of the next part.
    sent: usize,
    placed: Option<GpuMesh>,
}

impl StagedMesh {
    /// `None` for a mesh with nothing to draw.
    pub async fn new(mesh: &MeshData) -> Option<Self> {
        if mesh.indices.is_empty() || mesh.positions.is_empty() {
            return None;
        }
        let (format, (morph_rows, morph_spans)) = (MeshFormat::of(mesh), morph_entries(mesh));
        let counts = [mesh.positions.len(), mesh.indices.len(), morph_rows.len()];
        let mut parts: Vec<Part> = simplified(mesh).await.into_iter().rev().map(Part::Level).collect();
        parts.extend([Part::Indices(mesh.indices.clone()), Part::MorphRows(morph_rows)]);
        parts.extend([0, 1].map(|stream| {
            let mut bytes = Vec::with_capacity(counts[0] * format.stride(stream) as usize);
            format.pack(stream, mesh, &morph_spans, &mut bytes);
            Part::Vertices(stream, bytes)
        }));
        Some(Self { name: mesh.name.clone(), format, topology: mesh.topology, counts, parts, sent: 0, placed: None })
    }

    /// The size of its parts that are not yet wholly written.
    pub fn bytes(&self) -> usize {
        self.parts.iter().map(Part::bytes).sum()
    }
}

impl MeshStore {
    /// Writes as much of a mesh as the budget allows. True once all of it is written.
    pub fn stage(&mut self, gpu: &Gpu, mesh: &mut StagedMesh, budget: &mut Budget) -> Result<bool, Diagnostic> {
        let StagedMesh { name, format, topology, counts, parts, sent, placed } = mesh;
        let placed = match placed {
            Some(placed) => placed,
            None => placed.insert(self.reserve(gpu, *format, *topology, *counts).ok_or_else(|| no_room(name))?),
        };
        while let Some(part) = parts.last_mut() {
            if !self.stage_part(gpu, part, placed, sent, budget) {
                return Ok(false);
            }
            let bytes = part.bytes();
            crate::workers::free(parts.pop(), bytes);
        }
        Ok(true)
    }

    fn stage_part(
        &mut self,
        gpu: &Gpu,
        part: &mut Part,
        at: &mut GpuMesh,
        sent: &mut usize,
        budget: &mut Budget,
    ) -> bool {
        let (first, indices) = match part {
            Part::Vertices(stream, bytes) => {
                let stride = at.format.stride(*stream) as usize;
                return budget.send(sent, at.vertices.len(), stride, |items| {
                    let bytes = &mut bytes[items.start * stride..items.end * stride];
                    at.format.shift_morphs(*stream, bytes, at.morph_rows.start);
                    self.vertices[at.heap].1.write(gpu, *stream, at.vertices.start + items.start as u32, bytes);
                });
            }
            Part::MorphRows(rows) => {
                return budget.send(sent, rows.len(), size_of::<UVec4>(), |items| {
                    self.write_morph_rows(gpu, at.morph_rows.start as usize + items.start, &rows[items]);
                });
            }
            Part::Indices(indices) => (at.indices.start, indices),
            Part::Level(Simplified { error, indices }) => {
                // Each level is shorter than the one before, so its length tells whether it has its range yet.
                if at.simplified.last().is_none_or(|(_, range)| range.len() != indices.len()) {
                    let Some(range) = self.indices.allocate(gpu, indices.len()) else { return true };
                    at.simplified.push((*error, range));
                }
                (at.simplified[at.simplified.len() - 1].1.start, indices)
            }
        };
        budget.send(sent, indices.len(), size_of::<u32>(), |items| {
            self.write_indices(gpu, first + items.start as u32, &indices[items], at.vertices.start);
        })
    }

    /// Makes a wholly written mesh the one in a slot.
    pub fn adopt(&mut self, slot: usize, mesh: StagedMesh) {
        self.meshes.resize(self.meshes.len().max(slot + 1), None);
        self.drop_derived(slot);
        self.free(slot);
        self.has_levels |= mesh.placed.as_ref().is_some_and(|placed| !placed.simplified.is_empty());
        self.meshes[slot] = mesh.placed;
        self.journal.note(slot as u32);
    }

    /// Gives back the room of a mesh that will not be adopted.
    pub fn discard(&mut self, mesh: StagedMesh) {
        if let Some(placed) = mesh.placed {
            for (_, indices) in placed.simplified.iter() {
                self.indices.ranges.free_range(indices.clone());
            }
            self.release(placed);
        }
    }
}
