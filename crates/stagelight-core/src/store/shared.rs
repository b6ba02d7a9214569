//! Buffers and textures that a feature offers to every shader under a name.

use std::ops::Range;
use std::sync::{Arc, Weak};

use super::TableRows;
use crate::Gpu;

/// A name registered with [`Registry::shared`](crate::Registry::shared).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SharedId(usize);

/// Something that a shader binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// A uniform or storage buffer.
    Buffer(wgpu::Buffer),
    /// A texture. Unless the shader says otherwise, its sampler clamps and is trilinear.
    Texture(wgpu::TextureView),
    /// A sampler.
    Sampler(wgpu::Sampler),
    /// A [`Table`](crate::Table) that is not in a buffer. Only its accessors can read it.
    Rows(TableRows),
}

#[derive(Default)]
struct Entry {
    name: String,
    resource: Option<Resource>,
    /// A uniform's value. Empty until one is written.
    bytes: Vec<u8>,
    /// The count of writes when that last changed.
    written_at: u64,
    /// Whether shaders have been told that it is a table too large for a buffer.
    overflowed: bool,
}

/// A uniform buffer that holds several shared values. Every shader with the same layout binds the same one.
struct Block {
    buffer: Weak<wgpu::Buffer>,
    values: Vec<(SharedId, Range<usize>)>,
    /// What it holds where no value has been written.
    initial: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct SharedResources {
    entries: Vec<Entry>,
    blocks: Vec<Block>,
    /// The count of changes to uniforms, and how many of them the blocks hold.
    writes: u64,
    uploaded: u64,
    scratch: Vec<u8>,
}

impl SharedResources {
    pub fn register(&mut self, name: &str) -> SharedId {
        SharedId(self.entries.iter().position(|entry| entry.name == name).unwrap_or_else(|| {
            self.entries.push(Entry { name: name.into(), ..Entry::default() });
            self.entries.len() - 1
        }))
    }

    pub fn get(&self, id: SharedId) -> Option<&Resource> {
        self.entries[id.0].resource.as_ref()
    }

    pub fn find(&self, name: &str) -> Option<&Resource> {
        self.bindable(self.id(name)?)
    }

    /// What a name stands for, unless that is a table in the tables' texture, which is only a uniform to a shader.
    pub fn bindable(&self, id: SharedId) -> Option<&Resource> {
        self.get(id).filter(|it| !matches!(it, Resource::Rows(_)))
    }

    pub fn id(&self, name: &str) -> Option<SharedId> {
        self.entries.iter().position(|entry| entry.name == name).map(SharedId)
    }

    pub fn name(&self, id: SharedId) -> &str {
        &self.entries[id.0].name
    }

    pub fn set(&mut self, id: SharedId, resource: Option<Resource>) {
        self.entries[id.0].resource = resource;
        match &self.entries[id.0].resource {
            Some(Resource::Rows(rows)) => self.store(id, &rows.first_row().to_ne_bytes()),
            _ => self.store(id, &[]),
        }
    }

    /// Gives each table in the tables' texture its present first row. `overflows` hears of each name whose table has
    /// become too large for a buffer, or no longer is.
    pub fn follow_tables(&mut self, mut overflows: impl FnMut(&str, bool)) {
        for index in 0..self.entries.len() {
            let entry = &mut self.entries[index];
            let (first_row, overflowed) = match &entry.resource {
                Some(Resource::Rows(rows)) => (Some(rows.first_row()), rows.overflowed),
                _ => (None, false),
            };
            if std::mem::replace(&mut entry.overflowed, overflowed) != overflowed {
                overflows(&entry.name, overflowed);
            }
            if let Some(first_row) = first_row {
                self.store(SharedId(index), &first_row.to_ne_bytes());
            }
        }
    }

    pub fn write_uniform(&mut self, id: SharedId, bytes: &[u8]) {
        self.entries[id.0].resource = None;
        self.store(id, bytes);
    }

    fn store(&mut self, id: SharedId, bytes: &[u8]) {
        let entry = &mut self.entries[id.0];
        if entry.bytes != bytes {
            self.writes += 1;
            bytes.clone_into(&mut entry.bytes);
            entry.written_at = self.writes;
        }
    }

    /// A buffer that [`upload_blocks`](Self::upload_blocks) keeps filled with these values for as long as it is held.
    pub fn block(&mut self, gpu: &Gpu, values: Vec<(SharedId, Range<usize>)>, initial: &[u8]) -> Arc<wgpu::Buffer> {
        let mut alike = self.blocks.iter().filter(|block| block.values == values && block.initial == initial);
        if let Some(buffer) = alike.find_map(|block| block.buffer.upgrade()) {
            return buffer;
        }
        let buffer = Arc::new(gpu.buffer("shared uniforms", initial.len() as u64, wgpu::BufferUsages::UNIFORM));
        let block = Block { buffer: Arc::downgrade(&buffer), values, initial: initial.into() };
        block.upload(gpu, &self.entries, &mut self.scratch);
        self.blocks.retain(|block| block.buffer.strong_count() > 0);
        self.blocks.push(block);
        buffer
    }

    /// Uploads each block of which a value has changed.
    pub fn upload_blocks(&mut self, gpu: &Gpu) {
        let since = std::mem::replace(&mut self.uploaded, self.writes);
        for block in self.blocks.iter().filter(|_| since != self.writes) {
            if block.values.iter().any(|(id, _)| self.entries[id.0].written_at > since) {
                block.upload(gpu, &self.entries, &mut self.scratch);
            }
        }
    }

    pub fn forget_gpu(&mut self) {
        for index in 0..self.entries.len() {
            self.set(SharedId(index), None);
        }
        self.blocks.clear();
    }
}

impl Block {
    fn upload(&self, gpu: &Gpu, entries: &[Entry], bytes: &mut Vec<u8>) {
        let Some(buffer) = self.buffer.upgrade() else { return };
        bytes.clone_from(&self.initial);
        for (id, range) in &self.values {
            let value = &entries[id.0].bytes;
            let length = value.len().min(range.len());
            bytes[range.start..][..length].copy_from_slice(&value[..length]);
        }
        gpu.queue().write_buffer(&buffer, 0, bytes);
    }
}
