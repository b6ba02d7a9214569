//! The views that passes need of a texture, made once each.

use wgpu::{TextureUsages, TextureViewDimension};

use crate::declaration::{ALL, Part, Use};
use crate::{Shape, TextureDesc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Attachment,
    Sampled,
    Storage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ViewKey {
    pub part: Part,
    pub role: Role,
}

impl ViewKey {
    pub fn attachment(part: Part) -> Self {
        Self { part, role: Role::Attachment }
    }

    /// The view that a use of a texture binds. A copy has none.
    pub fn of(used: &Use) -> Option<Self> {
        let role = match TextureUsages::from_bits_retain(used.usage) {
            TextureUsages::TEXTURE_BINDING => Role::Sampled,
            TextureUsages::STORAGE_BINDING => Role::Storage,
            _ => return None,
        };
        Some(Self { part: used.part, role })
    }

    fn dimension(self, desc: &TextureDesc) -> TextureViewDimension {
        match desc.dimension() {
            // An attachment names its slice apart from its view.
            TextureViewDimension::D3 => TextureViewDimension::D3,
            _ if self.part.layer != ALL => TextureViewDimension::D2,
            TextureViewDimension::Cube | TextureViewDimension::CubeArray if self.role == Role::Storage => {
                TextureViewDimension::D2Array
            }
            whole => whole,
        }
    }

    fn is_depth_only(self, desc: &TextureDesc) -> bool {
        self.role == Role::Sampled && desc.format.is_combined_depth_stencil_format()
    }

    /// Whether a view of the whole texture will do.
    pub fn is_whole(self, desc: &TextureDesc) -> bool {
        (self.part.mip == ALL || desc.mips == 1)
            && self.dimension(desc) == desc.dimension()
            && !self.is_depth_only(desc)
    }

    pub fn create(self, texture: &wgpu::Texture, desc: &TextureDesc, label: &str) -> wgpu::TextureView {
        let range = |index: u16, count: u32| if index == ALL { (0, count) } else { (u32::from(index), 1) };
        let (base_mip_level, mips) = range(self.part.mip, desc.mips);
        let layer = if desc.shape == Shape::Volume { ALL } else { self.part.layer };
        let (base_array_layer, layers) = range(layer, desc.array_layers());
        let depth_only = self.is_depth_only(desc);
        texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some(label),
            format: (!depth_only).then_some(desc.format),
            dimension: Some(self.dimension(desc)),
            aspect: if depth_only { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All },
            base_mip_level,
            mip_level_count: Some(mips),
            base_array_layer,
            array_layer_count: Some(layers),
            ..Default::default()
        })
    }
}

/// The views of one texture, whichever resources take turns in it.
#[derive(Default)]
pub(crate) struct Views(Vec<(ViewKey, wgpu::TextureView)>);

impl Views {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: ViewKey) -> Option<&wgpu::TextureView> {
        let identity = |key: ViewKey| (key.part.mip, key.part.layer, key.role);
        self.0.iter().find(|(known, _)| identity(*known) == identity(key)).map(|(_, view)| view)
    }

    /// Returns whether the view had to be made.
    pub fn ensure(&mut self, key: ViewKey, texture: &wgpu::Texture, desc: &TextureDesc, label: &str) -> bool {
        let missing = self.get(key).is_none();
        if missing {
            self.0.push((key, key.create(texture, desc, label)));
        }
        missing
    }
}
