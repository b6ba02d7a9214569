//! The one texture that holds every table which is not a buffer. GL and WebGL2 give a shader only 16 textures.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use crate::Gpu;

/// Rows across it, and across it on a device whose textures are smaller. `stagelight::tables` has the same.
const WIDTH: u32 = 8192;
const NARROW_WIDTH: u32 = 2048;
/// The first line stays zero, for a shader whose table has not been shared.
const FIRST_LINE: u32 = 1;
/// Spare lines that are too few to give back.
const SLACK_LINES: u32 = 16;

/// The part of the tables' shared texture that one [`Table`](crate::Table) has, for as long as a clone of this lasts.
#[derive(Clone, Debug)]
pub struct TableRows {
    lines: Arc<Lines>,
    /// Whether it is here only because it is too large for a buffer.
    pub(super) overflowed: bool,
}

#[derive(Debug)]
struct Lines {
    /// It changes when the texture is packed again.
    first: AtomicU32,
    count: u32,
    width: u32,
}

impl TableRows {
    pub(crate) fn first_row(&self) -> u32 {
        self.lines.first.load(Relaxed) * self.lines.width
    }

    pub(super) fn capacity(&self) -> usize {
        self.lines.count as usize * self.lines.width as usize
    }
}

impl PartialEq for TableRows {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lines, &other.lines)
    }
}

impl Eq for TableRows {}

impl Hash for TableRows {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.lines).hash(state);
    }
}

/// Tables take whole lines, one after another. When the end is reached, those still in use move to a new texture.
#[derive(Debug, Default)]
pub(crate) struct TableTexture {
    pub view: Option<wgpu::TextureView>,
    tables: Vec<Weak<Lines>>,
    /// The first line that has never been given out.
    end: u32,
}

pub(crate) fn is_narrow(gpu: &Gpu) -> bool {
    gpu.capabilities().max_texture_side < WIDTH
}

pub(super) fn width(gpu: &Gpu) -> u32 {
    if is_narrow(gpu) { NARROW_WIDTH } else { WIDTH }
}

/// Lines in the largest texture. Drivers count a texture's bytes in 31 bits.
fn most_lines(gpu: &Gpu) -> u32 {
    gpu.capabilities().max_texture_side.min(i32::MAX as u32 / (width(gpu) * 16))
}

impl TableTexture {
    /// Room for `wanted` rows or, if the device has too little, for as many as it can. That is at least one line.
    /// `old` is the table's room so far, whose rows are not needed.
    pub(super) fn allocate(&mut self, gpu: &Gpu, [needed, wanted]: [usize; 2], old: Option<&TableRows>) -> TableRows {
        self.tables.retain(|table| old.is_none_or(|old| table.as_ptr() != Arc::as_ptr(&old.lines)));
        let lines = |rows: usize| u32::try_from(rows.div_ceil(width(gpu) as usize)).unwrap_or(u32::MAX);
        // The last lines are kept for the small tables, which one huge one must not put out.
        let free = most_lines(gpu).saturating_sub(self.used());
        let spare = free.saturating_sub(4 * SLACK_LINES);
        let count = lines(wanted).min(lines(needed).max(spare / 2)).min(spare.max(free / 8)).max(1);
        if self.end + count > self.height() {
            self.pack(gpu, count);
        }
        let first = self.end.min(self.height() - count);
        let table = Arc::new(Lines { first: first.into(), count, width: width(gpu) });
        self.end = first + count;
        self.tables.push(Arc::downgrade(&table));
        TableRows { lines: table, overflowed: false }
    }

    /// Gives back the texture's memory if most of it is no longer used.
    pub fn trim(&mut self, gpu: &Gpu) {
        if self.height() > 4 * self.used() + SLACK_LINES {
            self.pack(gpu, 0);
        }
    }

    /// Forgets a texture that no table uses, which may be one that the device failed to make.
    pub fn forget_if_unused(&mut self) {
        if self.used() == FIRST_LINE {
            *self = Self::default();
        }
    }

    fn height(&self) -> u32 {
        self.view.as_ref().map_or(0, |view| view.texture().height())
    }

    fn used(&self) -> u32 {
        FIRST_LINE + self.tables.iter().filter_map(Weak::upgrade).map(|table| table.count).sum::<u32>()
    }

    /// Moves the tables to the start of a new texture that has room for `more` lines.
    fn pack(&mut self, gpu: &Gpu, more: u32) {
        use wgpu::TextureUsages as U;
        self.tables.retain(|table| table.strong_count() > 0);
        let lines = self.used() + more;
        let size = [width(gpu), (lines + lines / 8 + SLACK_LINES).min(most_lines(gpu))];
        let new = gpu.texture("tables", size, wgpu::TextureFormat::Rgba32Uint, U::COPY_DST | U::COPY_SRC);
        self.end = FIRST_LINE;
        let Some(old) = self.view.replace(new.clone()) else { return };
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        for table in self.tables.iter().filter_map(Weak::upgrade) {
            let first = self.end.min(size[1] - table.count);
            let at = |y| wgpu::Origin3d { x: 0, y, z: 0 };
            encoder.copy_texture_to_texture(
                wgpu::TexelCopyTextureInfo {
                    origin: at(table.first.swap(first, Relaxed)),
                    ..old.texture().as_image_copy()
                },
                wgpu::TexelCopyTextureInfo { origin: at(first), ..new.texture().as_image_copy() },
                wgpu::Extent3d { width: size[0], height: table.count, depth_or_array_layers: 1 },
            );
            self.end = first + table.count;
        }
        // Submitted at once: the queue's next writes to the new texture must land after this copy.
        gpu.queue().submit([encoder.finish()]);
    }

    /// Writes whole rows, the first of which is `at` in the table.
    pub(super) fn write(&self, gpu: &Gpu, table: &TableRows, at: usize, mut bytes: &[u8]) {
        /// Bounds the staging memory of one write.
        const MOST_LINES: usize = 256;
        let Some(view) = &self.view else { return };
        let (line, mut at) = (table.lines.width as usize, table.first_row() as usize + at);
        // Rectangles: the rest of the first line, whole lines, and the start of the last.
        while !bytes.is_empty() {
            let (x, y, rows) = (at % line, at / line, bytes.len() / 16);
            let width = rows.min(line - x);
            let height = if width == line { (rows / line).min(MOST_LINES) } else { 1 };
            let (part, rest) = bytes.split_at(width * height * 16);
            let origin = wgpu::Origin3d { x: x as u32, y: y as u32, z: 0 };
            gpu.queue().write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() },
                part,
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(width as u32 * 16), rows_per_image: None },
                wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
            );
            (at, bytes) = (at + width * height, rest);
        }
    }
}
