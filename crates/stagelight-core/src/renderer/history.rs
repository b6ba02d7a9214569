//! The textures that one camera keeps from frame to frame.

use rustc_hash::FxHashMap;
use stagelight_graph::TextureDesc;

use crate::Gpu;
use crate::lower::Kept;

/// A texture, with its description and its size in pixels.
type Held = (TextureDesc, [u32; 2], wgpu::TextureView);

#[derive(Default)]
pub(super) struct Histories {
    /// By name: a plain history uses the first, and a ping-pong both.
    textures: FxHashMap<String, [Option<Held>; 2]>,
    swapped: bool,
}

impl Histories {
    /// Begins a frame: what each ping-pong wrote last is now its previous texture.
    pub fn swap(&mut self) {
        self.swapped = !self.swapped;
    }

    /// wgpu zeroes a new texture, which is colour 0 and, with reversed Z, depth far.
    pub fn texture(&mut self, gpu: &Gpu, kept: &Kept, view_size: [u32; 2]) -> &wgpu::TextureView {
        if !self.textures.contains_key(&kept.name) {
            self.textures.insert(kept.name.clone(), Default::default());
        }
        let side = kept.side.is_some_and(|side| side != self.swapped);
        let held = &mut self.textures.get_mut(&kept.name).expect("it was just inserted")[usize::from(side)];
        let (desc, size) = (kept.desc, kept.desc.size.resolve(view_size));
        held.take_if(|held| (held.0, held.1) != (desc, size));
        &held.get_or_insert_with(|| (desc, size, create(gpu, &kept.name, &desc, view_size))).2
    }
}

fn create(gpu: &Gpu, name: &str, desc: &TextureDesc, view_size: [u32; 2]) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    // GL makes a multisampled texture that can be sampled in a way that it cannot resolve.
    usage.set(wgpu::TextureUsages::TEXTURE_BINDING, desc.samples == 1 || gpu.capabilities().multisampled_loads);
    let allowed = desc.format.guaranteed_format_features(gpu.device().features()).allowed_usages;
    let storable = allowed.contains(wgpu::TextureUsages::STORAGE_BINDING);
    usage.set(wgpu::TextureUsages::STORAGE_BINDING, storable && desc.samples == 1 && gpu.capabilities().compute);
    gpu.create(|device| desc.create(device, view_size, usage, name))
}
