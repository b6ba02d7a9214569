//! The core of a material, whichever of the two models its file gives it in.

use glam::Vec4;

use crate::TextureSlot;

/// The part of a material that the two workflows describe differently.
pub(super) struct Reflectance {
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub base_color_map: Option<TextureSlot<usize>>,
    pub metallic_roughness_map: Option<TextureSlot<usize>>,
}

impl Reflectance {
    pub const DEFAULT: Self = Self {
        base_color: Vec4::ONE,
        metallic: 1.0,
        roughness: 1.0,
        base_color_map: None,
        metallic_roughness_map: None,
    };
}
