//! A texture that a worker has decoded, on its way to the GPU over several frames.

use stagelight_assets::{TextureData, TextureKind};
use stagelight_scene::TextureId;

use super::{Sampling, TextureStore, TextureUse, Upload, allocate, fitted};
use crate::Gpu;
use crate::store::Budget;

const PLACEHOLDER_NAME: &str = "(loading)";

/// What a texture's handle holds until its file is in.
pub(crate) fn placeholder_texture() -> TextureData {
    let mut grey = TextureData::rgba8(1, 1, vec![128, 128, 128, 255]);
    grey.name = PLACEHOLDER_NAME.into();
    grey
}

/// No one colour suits every slot, so a material draws as if this were not bound.
pub(crate) fn is_placeholder(data: &TextureData) -> bool {
    data.name == PLACEHOLDER_NAME
}

pub(crate) struct StagedTexture {
    asked: TextureUse,
    made: TextureUse,
    /// One that the device cannot hold is left for its first use to report.
    fits: bool,
    /// `None` if the device takes the texture as it is.
    fitted: Option<TextureData>,
    view: Option<wgpu::TextureView>,
    /// Whole faces, counted through the levels, and rows of blocks of the next.
    faces_sent: u32,
    rows_sent: usize,
    pub bytes: usize,
}

impl StagedTexture {
    pub fn new(sampling: Sampling, data: &TextureData, usage: TextureUse) -> Self {
        // Only the shader knows, but an array is likely to be read as one.
        let asked = TextureUse { layered: matches!(data.kind, TextureKind::Array { .. }), ..usage };
        let made = asked.on(data);
        let fitted = fitted(sampling, data, made);
        let fits = sampling.check(&fitted).is_ok();
        let bytes = fitted.levels.iter().map(Vec::len).sum();
        let fitted = if let std::borrow::Cow::Owned(own) = fitted { Some(own) } else { None };
        Self { asked, made, fits, fitted, view: None, faces_sent: 0, rows_sent: 0, bytes }
    }

    /// Writes as much as the budget allows of the texture that this was made from. True once all of it is written.
    pub fn stage(&mut self, gpu: &Gpu, original: &TextureData, budget: &mut Budget) -> bool {
        if !self.fits {
            return true;
        }
        let data = self.fitted.as_ref().unwrap_or(original);
        let texture = self.view.get_or_insert_with(|| allocate(gpu, data, self.made.srgb)).texture();
        let ([block_width, block_height], faces) = (data.format.block_size(), texture.depth_or_array_layers());
        while self.faces_sent < faces * data.levels.len() as u32 {
            let (mip_level, z) = (self.faces_sent / faces, self.faces_sent % faces);
            let size = texture.size().mip_level_size(mip_level, texture.dimension()).physical_size(texture.format());
            let (rows, row_bytes) = (size.height / block_height, size.width / block_width * data.format.block_bytes());
            let face = &data.levels[mip_level as usize][z as usize * rows as usize * row_bytes as usize..];
            let is_done = budget.send(&mut self.rows_sent, rows as usize, row_bytes as usize, |rows| {
                let origin = wgpu::Origin3d { x: 0, y: rows.start as u32 * block_height, z };
                gpu.queue().write_texture(
                    wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
                    &face[rows.start * row_bytes as usize..rows.end * row_bytes as usize],
                    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None },
                    wgpu::Extent3d { height: rows.len() as u32 * block_height, depth_or_array_layers: 1, ..size },
                );
            });
            if !is_done {
                return false;
            }
            self.faces_sent += 1;
        }
        crate::workers::free(self.fitted.take(), self.bytes);
        true
    }
}

impl TextureStore {
    /// Makes a wholly written texture the one behind a handle.
    pub fn adopt(&mut self, id: TextureId, texture: StagedTexture) {
        let (StagedTexture { asked, made, view, .. }, held) = (texture, self.uploads_of(id));
        held.retain(|known| known.asked != asked);
        let view = held.iter().find(|known| known.made == made).map(|known| known.view.clone()).or(view);
        held.extend(view.map(|view| Upload { asked, made, view }));
        self.revision += 1;
    }

    /// Whether a texture is on the GPU as linear values, and as sRGB.
    pub fn encodings(&self, id: TextureId) -> [bool; 2] {
        [false, true]
            .map(|srgb| self.uploads.get(id.index()).into_iter().flatten().any(|known| known.made.srgb == srgb))
    }
}
