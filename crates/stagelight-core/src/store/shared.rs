//! Buffers and textures that a feature offers to every shader under a name.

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
}

#[derive(Default)]
struct Entry {
    name: String,
    resource: Option<Resource>,
    /// What a uniform last held, so that an unchanged one is not uploaded.
    bytes: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct SharedResources {
    entries: Vec<Entry>,
    /// Changes when any name comes to mean another GPU object.
    pub revision: u64,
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
        self.entries.iter().find(|entry| entry.name == name)?.resource.as_ref()
    }

    pub fn set(&mut self, id: SharedId, resource: Option<Resource>) {
        if self.entries[id.0].resource != resource {
            self.entries[id.0].resource = resource;
            self.entries[id.0].bytes.clear();
            self.revision += 1;
        }
    }

    pub fn write_uniform(&mut self, gpu: &Gpu, id: SharedId, bytes: &[u8]) {
        if self.entries[id.0].bytes.len() != bytes.len() {
            let buffer = gpu.buffer(&self.entries[id.0].name, bytes.len() as u64, wgpu::BufferUsages::UNIFORM);
            self.set(id, Some(Resource::Buffer(buffer)));
        }
        if let Entry { resource: Some(Resource::Buffer(buffer)), bytes: held, .. } = &mut self.entries[id.0]
            && held != bytes
        {
            gpu.queue().write_buffer(buffer, 0, bytes);
            bytes.clone_into(held);
        }
    }

    pub fn forget_gpu(&mut self) {
        (0..self.entries.len()).for_each(|index| self.set(SharedId(index), None));
    }
}
