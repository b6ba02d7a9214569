//! A mesh that a worker has packed, on its way to the GPU over several frames. Nothing draws it until it is adopted.

use glam::UVec4;
use stagelight_assets::{Diagnostic, MeshData};
use stagelight_scene::MeshId;

use super::{GpuMesh, Kind, MeshStore, no_room};
use crate::Gpu;
use crate::store::Budget;
use crate::store::morphs::morph_entries;
use crate::store::simplify::{Simplified, simplified};
use crate::store::vertices::MeshFormat;
use crate::store::weld::Welds;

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
    kind: Kind,
    /// Whether it has whatever simplified forms it could.
    is_simplified: bool,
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
    pub async fn new(mesh: &MeshData, is_simplified: bool) -> Option<Self> {
        if mesh.indices.is_empty() || mesh.positions.is_empty() {
            return None;
        }
        let (format, (morph_rows, morph_spans)) = (MeshFormat::of(mesh), morph_entries(mesh));
        let [places, others] = [0, 1].map(|stream| {
            let mut bytes = Vec::with_capacity(mesh.positions.len() * format.stride(stream) as usize);
            format.pack(stream, mesh, &morph_spans, &mut bytes);
            bytes
        });
        let welds = Welds::of(mesh, [&places, &others]);
        let indices = welds.with_twin(welds.welded(&mesh.indices));
        let (kind, counts) =
            ((format, mesh.topology, welds.has_twins()), [mesh.positions.len(), indices.len(), morph_rows.len()]);
        let levels = if is_simplified { simplified(mesh, &welds).await } else { Vec::new() };
        let mut parts: Vec<Part> = levels.into_iter().rev().map(Part::Level).collect();
        parts.extend([
            Part::Indices(indices),
            Part::MorphRows(morph_rows),
            Part::Vertices(0, places),
            Part::Vertices(1, others),
        ]);
        Some(Self { name: mesh.name.clone(), kind, is_simplified, counts, parts, sent: 0, placed: None })
    }

    /// The size of its parts that are not yet wholly written.
    pub fn bytes(&self) -> usize {
        self.parts.iter().map(Part::bytes).sum()
    }
}

impl MeshStore {
    /// Writes as much of a mesh as the budget allows. True once all of it is written.
    pub fn stage(&mut self, gpu: &Gpu, mesh: &mut StagedMesh, budget: &mut Budget) -> Result<bool, Diagnostic> {
        let StagedMesh { name, kind, counts, parts, sent, placed, .. } = mesh;
        let placed = match placed {
            Some(placed) => placed,
            None => placed.insert(self.reserve(gpu, *kind, *counts).ok_or_else(|| no_room(name))?),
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
                    self.vertices[at.source.heap as usize].1.write(
                        gpu,
                        *stream,
                        at.vertices.start + items.start as u32,
                        bytes,
                    );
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
                    let Some(range) = self.indices.allocate(gpu, at.source, indices.len()) else { return true };
                    at.simplified.push((*error, range));
                }
                (at.simplified[at.simplified.len() - 1].1.start, indices)
            }
        };
        let per_word = at.source.per_word() as usize;
        budget.send(sent, indices.len().div_ceil(per_word), size_of::<u32>(), |words| {
            let items = words.start * per_word..indices.len().min(words.end * per_word);
            self.indices.write(gpu, at.index_owner(), first + items.start as u32, &indices[items]);
        })
    }

    /// Makes a wholly written mesh the scene's mesh `id`.
    pub fn adopt(&mut self, id: MeshId, mesh: StagedMesh) {
        let slot = id.index();
        if mesh.is_simplified {
            self.put_off.remove(&id);
        } else {
            self.put_off.insert(id);
        }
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
                self.indices.free(placed.source, indices.clone());
            }
            self.release(placed);
        }
    }
}
