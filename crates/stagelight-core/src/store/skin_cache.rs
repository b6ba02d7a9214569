//! Skins a figure once, in a compute shader, if a view is going to draw it several times. Any other is skinned by the
//! vertex stage, which costs no memory.
//!
//! The buffer has a row with the count of objects, then a word for each object, and then two rows for each vertex. An
//! object's word is 0, or the row that its vertex of index 0 would have, with 1 added.

use std::ops::Range;

use stagelight_scene::Scene;

use super::{GpuMesh, MeshStore, VertexSource};
use crate::kernel::{Dispatch, GrowingBuffer, Kernel, KernelBindings};
use crate::{Gpu, Resource};

/// A figure is cached if the view draws at least this many times the indices of its whole mesh.
const FEWEST_DRAWINGS: usize = 3;
/// 64 MiB.
const MOST_VERTICES: usize = 1 << 21;
const VERTICES_A_JOB: usize = 512;

/// The jobs for one heap of vertices, after a header.
#[derive(Default)]
struct HeapJobs {
    source: Option<VertexSource>,
    words: Vec<u32>,
    buffer: GrowingBuffer,
    bindings: KernelBindings,
}

pub(crate) struct SkinCache {
    /// By object: the indices that this view draws of it.
    drawn: Vec<u32>,
    listed: Vec<u32>,
    /// The buffer's first part, and the words in it that are not zero.
    header: Vec<u32>,
    used: Range<usize>,
    buffer: GrowingBuffer,
    heaps: Vec<HeapJobs>,
    kernel: Kernel,
    /// How many objects this view has in it.
    pub count: u64,
}

impl Default for SkinCache {
    fn default() -> Self {
        let (drawn, listed, header, used, buffer, heaps) = Default::default();
        Self {
            drawn,
            listed,
            header,
            used,
            buffer,
            heaps,
            count: 0,
            kernel: Kernel::new("skin", include_str!("skin_cache.wgsl")),
        }
    }
}

impl SkinCache {
    /// Says that so many indices of each of these objects are to be drawn, by a shader that can read the cache.
    pub fn note_draw(&mut self, objects: &[u32], indices: u32) {
        for &object in objects {
            self.drawn.resize(self.drawn.len().max(object as usize + 1), 0);
            let drawn = &mut self.drawn[object as usize];
            if std::mem::replace(drawn, drawn.saturating_add(indices)) == 0 {
                self.listed.push(object);
            }
        }
    }

    /// Once a view has planned: chooses its figures, adds the work of skinning them, and returns the buffer to share.
    /// The scene's joints start at `joint_rows` in the tables' texture.
    pub fn fill(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        meshes: &MeshStore,
        joint_rows: u32,
        work: &mut Vec<Dispatch>,
    ) -> Option<Resource> {
        let before = std::mem::take(&mut self.used);
        self.header[before.clone()].fill(0);
        self.header.resize(self.header.len().max(4 + self.drawn.len().next_multiple_of(1024)), 0);
        let (mut vertices, mut jobs) = (0, 0);
        self.count = 0;
        let mut listed = std::mem::take(&mut self.listed);
        for object in listed.drain(..) {
            let drawn = std::mem::take(&mut self.drawn[object as usize]);
            let Some(mesh) = worth_caching(gpu, scene, meshes, object, drawn as usize) else { continue };
            let pieces = mesh.vertices.len().div_ceil(VERTICES_A_JOB);
            if vertices + mesh.vertices.len() <= MOST_VERTICES && jobs + pieces <= Dispatch::MOST_WORKGROUPS {
                let first_joint_row = joint_rows + scene.object_rows()[object as usize].skin_offset;
                // Even, so that adding 1 never gives 0.
                let first_row = (self.header.len() / 4).next_multiple_of(2) + 2 * vertices;
                self.add(object, mesh, first_joint_row, first_row as u32);
                (vertices, jobs) = (vertices + mesh.vertices.len(), jobs + pieces);
            }
        }
        self.listed = listed;
        if vertices == 0 && before.is_empty() {
            return self.buffer.get().cloned().map(Resource::Buffer);
        }
        let bytes = size_of_val(&self.header[..]) + 16 + 32 * vertices;
        let buffer = self.buffer.holding(gpu, "skinned vertices", bytes, wgpu::BufferUsages::STORAGE);
        // Up to the last word in use. The count keeps shaders from any later one.
        self.header[0] = self.used.end.saturating_sub(4) as u32;
        gpu.queue().write_buffer(buffer, 0, bytemuck::cast_slice(&self.header[..self.used.end.max(4)]));
        let (output, table) = (Resource::Buffer(buffer.clone()), gpu.table_texture().view.clone()?);
        for HeapJobs { source, words, buffer, bindings } in &mut self.heaps {
            let Some(source) = source.take() else { continue };
            let list = buffer.filled(gpu, "skinning jobs", words, wgpu::BufferUsages::STORAGE);
            let input = Resource::Buffer(meshes.vertex_buffers(source).1[0].clone());
            let resources = [list, input, Resource::Texture(table.clone()), output.clone()];
            work.push(self.kernel.dispatch(gpu, bindings, &resources, words.len() as u32 / 4));
        }
        Some(output)
    }

    fn add(&mut self, object: u32, mesh: &GpuMesh, first_joint_row: u32, first_row: u32) {
        let word = 4 + object as usize;
        self.count += 1;
        self.header[word] = first_row.wrapping_sub(2 * (mesh.vertices.start - mesh.source.base)).wrapping_add(1);
        self.used = 4..self.used.end.max(word + 1);
        self.heaps.resize_with(self.heaps.len().max(mesh.source.heap as usize + 1), HeapJobs::default);
        let heap = &mut self.heaps[mesh.source.heap as usize];
        if heap.source.replace(mesh.source).is_none() {
            heap.words.clear();
            heap.words.extend([mesh.format.stride(0) as u32 / 4, mesh.format.joint_sets()]);
        }
        for first in mesh.vertices.clone().step_by(VERTICES_A_JOB) {
            let count = (mesh.vertices.end - first).min(VERTICES_A_JOB as u32);
            heap.words.extend([first, count, first_joint_row, first_row + 2 * (first - mesh.vertices.start)]);
        }
    }
}

/// An object's mesh, if that is the only one that it has and is drawn often enough.
fn worth_caching<'a>(
    gpu: &Gpu,
    scene: &Scene,
    meshes: &'a MeshStore,
    object: u32,
    indices: usize,
) -> Option<&'a GpuMesh> {
    let info = scene.object_info(object);
    let mesh =
        meshes.get(info.mesh).filter(|mesh| indices >= FEWEST_DRAWINGS * mesh.drawn(&mesh.indices, false).len())?;
    let can_bind =
        meshes.vertex_buffers(mesh.source).1[0].size() <= gpu.device().limits().max_storage_buffer_binding_size;
    (can_bind && scene.lod_levels(info.id).ok()?.next().is_none()).then_some(mesh)
}
