//! Uploads only the matrices of a great many movers, and has the GPU put each in its object's row.
//! Whole rows are twice the bytes, and bring the unmoved rows between them too.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use stagelight_scene::render::ObjectRow;

use crate::kernel::{GrowingBuffer, Kernel, KernelBindings};
use crate::{Gpu, Resource};

const WORKGROUP: usize = 64;
/// `Movers::count`, and the padding after it.
const HEADER: usize = 16;
/// Staging memory of 2 MiB is used again and stays in cache. Far more is mapped afresh, a page at a time, in every frame.
const MOVERS_A_WRITE: usize = 32 * 1024;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Moved {
    matrix: [Vec4; 3],
    low: Vec3,
    object: u32,
}

pub(crate) struct RowScatter {
    kernel: Kernel,
    bindings: KernelBindings,
    buffer: GrowingBuffer,
}

impl Default for RowScatter {
    fn default() -> Self {
        let (bindings, buffer) = Default::default();
        Self { kernel: Kernel::new("scatter rows", include_str!("row_scatter.wgsl")), bindings, buffer }
    }
}

impl RowScatter {
    /// Fewer movers are not worth a dispatch.
    pub const FEWEST: usize = 2048;

    /// `table` holds `rows`, but for the placements of `movers`.
    pub fn upload(&mut self, gpu: &Gpu, table: Resource, rows: &[ObjectRow], movers: &[u32]) {
        for part in movers.chunks(MOVERS_A_WRITE) {
            self.upload_part(gpu, table.clone(), rows, part);
        }
    }

    fn upload_part(&mut self, gpu: &Gpu, table: Resource, rows: &[ObjectRow], movers: &[u32]) {
        let bytes = HEADER + movers.len() * size_of::<Moved>();
        let buffer = self.buffer.holding(gpu, "movers", bytes, wgpu::BufferUsages::STORAGE);
        let size = wgpu::BufferSize::new(bytes as u64);
        let Some(mut staging) = size.and_then(|size| gpu.queue().write_buffer_with(buffer, 0, size)) else { return };
        staging.slice(..HEADER).copy_from_slice(bytemuck::bytes_of(&[movers.len() as u32; 4]));
        let packed = movers.iter().map(|&object| {
            let row = &rows[object as usize];
            bytemuck::cast::<_, [u8; 64]>(Moved { matrix: row.world_from_mesh, low: row.low.truncate(), object })
        });
        staging.slice(HEADER..).into_chunks().0.write_iter(packed);
        drop(staging);
        let resources = [Resource::Buffer(buffer.clone()), table];
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        self.kernel
            .dispatch(gpu, &mut self.bindings, &resources, movers.len().div_ceil(WORKGROUP) as u32)
            .record(&mut encoder);
        gpu.submit(encoder);
    }
}
