//! The textures and buffers behind transient resources.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::view::Views;
use crate::{Size, TextureDesc};

/// A number that is never given out again, by any pool.
fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Storage with its size resolved and its usage known.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Request {
    Texture(TextureDesc, wgpu::TextureUsages),
    Buffer(u64, wgpu::BufferUsages),
}

pub(crate) enum Object {
    Texture(wgpu::Texture, Views),
    Buffer(wgpu::Buffer),
}

pub(crate) struct Entry {
    pub id: u64,
    pub object: Object,
    request: Request,
    bytes: u64,
    last_frame: u64,
    /// The claim that last took it, so that one graph never takes it twice.
    claim: u64,
}

/// What a [`Pool`] holds and has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct PoolStats {
    /// Textures held now.
    pub textures: usize,
    /// Buffers held now.
    pub buffers: usize,
    /// Their estimated size.
    pub bytes: u64,
    /// Textures, views and buffers made so far. It does not rise in a steady frame.
    pub objects_created: u64,
    /// Textures and buffers freed so far.
    pub objects_freed: u64,
}

/// Storage for the transient resources of any number of graphs.
///
/// Graphs execute one after another, so each can use all of it: two cameras of the same size need the memory of one.
/// A graph gets the same storage each frame, for as long as its plan and size stay the same.
pub struct Pool {
    pub(crate) device: wgpu::Device,
    pub(crate) entries: Vec<Entry>,
    /// Changes when entries move, which outdates the indices that graphs hold.
    pub(crate) epoch: u64,
    pub(crate) objects_created: u64,
    objects_freed: u64,
    frame: u64,
    claim: u64,
    idle_frames: u64,
    idle_bytes: u64,
}

impl Pool {
    /// An empty pool that keeps unused storage for 120 frames, and at most 256 MiB of it.
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            entries: Vec::new(),
            epoch: unique(),
            objects_created: 0,
            objects_freed: 0,
            frame: 0,
            claim: 0,
            idle_frames: 120,
            idle_bytes: 256 << 20,
        }
    }

    /// The device that it allocates from.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Sets how long unused storage is kept, and how much of it. A camera that draws every Nth frame needs `frames`
    /// to be at least N. The limit on bytes bounds what dragging a window's edge leaves behind.
    pub fn set_idle_limits(&mut self, frames: u32, bytes: u64) {
        (self.idle_frames, self.idle_bytes) = (frames.into(), bytes);
    }

    /// Frees what has gone unused. Call it once a frame, after submitting the work of every graph.
    pub fn end_frame(&mut self) {
        let freed = self.objects_freed;
        loop {
            let idle = || self.entries.iter().enumerate().filter(|(_, entry)| entry.last_frame < self.frame);
            let Some((index, oldest)) = idle().min_by_key(|(_, entry)| entry.last_frame) else { break };
            let bytes: u64 = idle().map(|(_, entry)| entry.bytes).sum();
            if self.frame - oldest.last_frame <= self.idle_frames && bytes <= self.idle_bytes {
                break;
            }
            // Dropping would not be enough: a pass's cached bind group may still hold it.
            match self.entries.remove(index).object {
                Object::Texture(texture, _) => texture.destroy(),
                Object::Buffer(buffer) => buffer.destroy(),
            }
            self.objects_freed += 1;
            self.epoch = unique();
        }
        if self.objects_freed != freed {
            // wgpu keeps a destroyed texture's views and bind groups until a poll, and a game need never poll.
            _ = self.device.poll(wgpu::PollType::Poll);
        }
        self.frame += 1;
    }

    /// What it holds and has done.
    pub fn stats(&self) -> PoolStats {
        let textures = self.entries.iter().filter(|entry| matches!(entry.object, Object::Texture(..))).count();
        PoolStats {
            textures,
            buffers: self.entries.len() - textures,
            bytes: self.entries.iter().map(|entry| entry.bytes).sum(),
            objects_created: self.objects_created,
            objects_freed: self.objects_freed,
        }
    }

    /// Starts a series of [`take`](Self::take)s that all get different entries.
    pub(crate) fn begin_claim(&mut self) {
        self.claim += 1;
    }

    /// Always takes the first that fits, so the same series of requests gets the same entries.
    pub(crate) fn take(&mut self, request: Request, label: &str) -> usize {
        let found = self.entries.iter().position(|entry| entry.claim != self.claim && entry.request == request);
        let index = found.unwrap_or_else(|| {
            let (object, bytes) = match request {
                Request::Texture(desc, usage) => {
                    let texture = create_texture(&self.device, &desc, usage, label);
                    let bytes = desc.bytes([texture.width(), texture.height()]);
                    (Object::Texture(texture, Views::default()), bytes)
                }
                Request::Buffer(size, usage) => (Object::Buffer(create_buffer(&self.device, size, usage, label)), size),
            };
            self.entries.push(Entry { id: unique(), object, request, bytes, last_frame: self.frame, claim: 0 });
            self.objects_created += 1;
            self.entries.len() - 1
        });
        self.entries[index].claim = self.claim;
        index
    }

    pub(crate) fn touch(&mut self, index: usize) {
        self.entries[index].last_frame = self.frame;
    }
}

impl Request {
    pub fn texture(desc: &TextureDesc, [width, height]: [u32; 2], usage: wgpu::TextureUsages) -> Self {
        Self::Texture(desc.size(Size::Fixed(width, height)), usage)
    }
}

/// `desc` has a fixed size.
pub(crate) fn create_texture(
    device: &wgpu::Device,
    desc: &TextureDesc,
    usage: wgpu::TextureUsages,
    label: &str,
) -> wgpu::Texture {
    let [width, height] = desc.size.resolve([1, 1]);
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: desc.allocated_layers() },
        mip_level_count: desc.mips,
        sample_count: desc.samples,
        dimension: desc.dimension().compatible_texture_dimension(),
        format: desc.format,
        usage,
        view_formats: &[],
    })
}

pub(crate) fn create_buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages, label: &str) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}
