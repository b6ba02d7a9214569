//! The storage that a host lends to a graph.

use crate::view::Views;

pub(crate) struct ImportedTexture {
    pub view: wgpu::TextureView,
    /// Mips, layers and aspects, made from the view's texture when a pass asks for less than the whole.
    pub parts: Views,
}

#[derive(Default)]
pub(crate) struct Import {
    pub texture: Option<ImportedTexture>,
    /// History textures alternate, so the parts of the last one are kept for its return.
    previous: Option<ImportedTexture>,
    /// Of the last view, even once that is released.
    size: Option<[u32; 2]>,
    pub buffer: Option<wgpu::Buffer>,
}

impl Import {
    pub fn set_texture(&mut self, view: &wgpu::TextureView) {
        if self.texture.as_ref().is_some_and(|current| current.view == *view) {
            return;
        }
        let returning = self.previous.take().filter(|previous| previous.view == *view);
        let next = returning.unwrap_or_else(|| ImportedTexture { view: view.clone(), parts: Views::default() });
        self.previous = self.texture.replace(next).filter(|previous| !previous.parts.is_empty());
        let texture = view.texture();
        self.size = (texture.mip_level_count() == 1).then(|| [texture.width(), texture.height()]);
    }

    pub fn release_texture(&mut self) {
        (self.texture, self.previous) = (None, None);
    }

    /// The size of its view, where that is certain: a view of a texture with mips may start at any of them.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.size
    }
}
