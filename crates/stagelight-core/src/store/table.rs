//! An array of 16-byte rows that shaders index: a storage buffer, or part of a texture where no buffer will do.

use std::ops::Range;

use stagelight_assets::Diagnostic;

use super::Resource;
use crate::Gpu;

const ROW_BYTES: usize = 16;
/// The least that a buffer holds.
const FEWEST_ROWS: usize = 2048;
/// A table of more rows than this shrinks, once it has been three quarters empty for so many uploads in a row.
/// One that views take turns in would otherwise be made afresh for each.
const SMALL_ROWS: usize = 1 << 16;
const UPLOADS_BEFORE_SHRINKING: u32 = 60;

/// An array of 16-byte rows that any shader stage can index, on any device.
///
/// Share it under a name with [`Frame::share`](crate::Frame::share). A shader then calls `table::NAME::row(index)`
/// for a `vec4f`, or `table::NAME::bits(index)` for a `vec4u`.
#[derive(Debug)]
pub struct Table {
    label: &'static str,
    resource: Option<Resource>,
    /// In rows.
    capacity: usize,
    /// The rows that it was last given, which are more than `capacity` if the device has no room for them.
    count: usize,
    /// The rows to make room for ahead of need, and those that room was last asked for.
    reserved: usize,
    asked: usize,
    sparse_uploads: u32,
    in_texture: bool,
}

impl Table {
    /// A table with no storage yet.
    pub fn new(label: &'static str) -> Self {
        Self {
            label,
            resource: None,
            capacity: 0,
            count: 0,
            reserved: 0,
            asked: 0,
            sparse_uploads: 0,
            in_texture: false,
        }
    }

    /// One that is a texture on every device, which shaders read as `texture_table::NAME`. Where neighbouring pixels
    /// may read different rows, a software rasteriser reads that about three times as fast as a buffer.
    pub fn in_texture(label: &'static str) -> Self {
        Self { in_texture: true, ..Self::new(label) }
    }

    /// What to share, once something has been uploaded. It changes when the table grows or shrinks.
    pub fn resource(&self) -> Option<Resource> {
        self.resource.clone()
    }

    /// Has the next uploads keep room for this many items, so that a list that fills slowly grows it only once.
    pub fn reserve<T>(&mut self, items: usize) {
        self.reserved = items * size_of::<T>() / ROW_BYTES;
    }

    /// Uploads all of `rows`, whose size in bytes is a multiple of 16.
    pub fn upload<T: bytemuck::Pod>(&mut self, gpu: &Gpu, rows: &[T]) {
        self.upload_changed(gpu, rows, std::iter::once(0..rows.len()));
    }

    /// Uploads the items of `rows` in the `changed` ranges, or all of them if the table has to grow or shrink.
    /// Call it before the passes that read the table prepare.
    pub fn upload_changed<T: bytemuck::Pod>(
        &mut self,
        gpu: &Gpu,
        rows: &[T],
        changed: impl IntoIterator<Item = Range<usize>>,
    ) {
        let bytes: &[u8] = bytemuck::cast_slice(rows);
        let (count, scale) = (bytes.len() / ROW_BYTES, size_of::<T>());
        let is_sparse = self.capacity > SMALL_ROWS && count.max(self.reserved) < self.capacity / 4;
        self.sparse_uploads = if is_sparse { self.sparse_uploads + 1 } else { 0 };
        // One that has met the device's limit would only meet it again.
        let grows = (count > self.capacity && !self.is_cut_short())
            || (self.reserved > self.capacity && self.asked <= self.capacity);
        self.count = count;
        if self.resource.is_none() || grows || self.sparse_uploads > UPLOADS_BEFORE_SHRINKING {
            self.allocate(gpu, count);
            return self.write(gpu, bytes, 0..count);
        }
        for range in changed {
            self.write(gpu, bytes, range.start * scale / ROW_BYTES..(range.end * scale).div_ceil(ROW_BYTES).min(count));
        }
    }

    /// Whether the device had no room for its last rows.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.count > self.capacity
    }

    fn allocate(&mut self, gpu: &Gpu, rows: usize) {
        self.asked = rows.max(self.reserved);
        let (limits, wanted) = (gpu.device().limits(), (self.asked * 3 / 2).max(1).next_multiple_of(FEWEST_ROWS));
        let bindable = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / ROW_BYTES as u64;
        let bindable = usize::try_from(bindable).unwrap_or(usize::MAX);
        self.sparse_uploads = 0;
        self.resource = Some(if gpu.capabilities().compute && !self.in_texture && rows <= bindable {
            self.capacity = wanted.min(bindable);
            Resource::Buffer(gpu.buffer(self.label, (self.capacity * ROW_BYTES) as u64, wgpu::BufferUsages::STORAGE))
        } else {
            let old = if let Some(Resource::Rows(old)) = &self.resource { Some(old) } else { None };
            let mut room = gpu.table_texture().allocate(gpu, [rows, wanted], old);
            room.overflowed = gpu.capabilities().compute && !self.in_texture;
            self.capacity = room.capacity();
            Resource::Rows(room)
        });
    }

    fn write(&self, gpu: &Gpu, bytes: &[u8], rows: Range<usize>) {
        let bytes = bytes.get(rows.start * ROW_BYTES..rows.end.min(self.capacity) * ROW_BYTES).unwrap_or_default();
        match &self.resource {
            _ if bytes.is_empty() => {}
            Some(Resource::Buffer(buffer)) => gpu.queue().write_buffer(buffer, (rows.start * ROW_BYTES) as u64, bytes),
            Some(Resource::Rows(room)) => gpu.table_texture().write(gpu, room, rows.start, bytes),
            _ => {}
        }
    }
}

pub(crate) fn no_room(what: &str) -> Diagnostic {
    Diagnostic::error("table-too-large", format!("the device has no room for all of the scene's {what}"))
        .help("remove some; the rest are drawn as ever")
}

/// The flag that is set while the table of this name is too large for a buffer.
pub(crate) fn overflow_flag(name: &str) -> String {
    format!("TOO_LARGE_{name}")
}
