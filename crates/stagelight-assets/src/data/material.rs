//! Materials: a shader, its flags, and values bound by name.

use std::path::PathBuf;

use glam::{Affine2, Vec4};

use crate::{Place, Sampler};

/// The shader of glTF's metallic-roughness materials.
///
/// Its uniforms are `base_color`, `emissive`, `metallic`, `roughness`, `normal_scale` and `occlusion_strength`, with
/// glTF's defaults. Its textures are `base_color_map`, `metallic_roughness_map`, `normal_map`, `occlusion_map` and
/// `emissive_map`. The flag `UNLIT` shows the base colour as it is. [`MATERIAL_LAYERS`](crate::MATERIAL_LAYERS) lists
/// the inputs of glTF's extensions.
pub const PBR_SHADER: &str = "shaders/pbr.wesl";

/// What a surface's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface has a hole wherever alpha is below this cutoff.
    Mask(f32),
    /// Coverage. The material also answers to the classes `Transparent` and `Translucent`.
    Blend,
}

/// A texture as one material uses it. `T` names the texture: an index in a file's data, a handle in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureSlot<T> {
    /// The texture.
    pub texture: T,
    /// `None` leaves the choice to the shader.
    pub sampler: Option<Sampler>,
    /// Whether 8-bit texels are sRGB-encoded; `None` leaves the choice to the shader.
    pub srgb: Option<bool>,
    /// Which of the mesh's two sets of coordinates to use.
    pub uv_set: u32,
    /// Applied to those coordinates.
    pub transform: Affine2,
}

impl<T> TextureSlot<T> {
    /// The texture with the shader's sampler and the first set of coordinates.
    pub fn new(texture: T) -> Self {
        Self { texture, sampler: None, srgb: None, uv_set: 0, transform: Affine2::IDENTITY }
    }
}

/// A material as a file gives it. Indices point into the [`ModelData`](crate::ModelData) that holds it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MaterialData {
    /// For a material file, its path as other files write it.
    pub name: String,
    /// The material file, if there is one. Hot reload watches it.
    pub source: Option<PathBuf>,
    /// A content path. A material with none only lends its values to others.
    pub shader: Option<String>,
    /// Dot-separated levels that a pipeline's `class` filters match.
    pub class: String,
    /// Flags that select the shader's variant. Horde3D's `_F01_Skinning` arrives as `_F01`.
    pub flags: Vec<String>,
    /// Values by name; a shader takes as many components as it declares.
    pub uniforms: Vec<(String, Vec4)>,
    /// Textures by name.
    pub textures: Vec<(String, TextureSlot<usize>)>,
    /// A material whose values override this one's.
    pub link: Option<usize>,
    /// What alpha means.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn, and lit with the normal reversed.
    pub double_sided: bool,
    /// Where the file wrote each uniform, sampler and flag name, and the shader's path, for later messages.
    #[doc(hidden)]
    pub places: Vec<(String, Place)>,
}
