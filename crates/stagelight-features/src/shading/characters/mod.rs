//! A character shader in two forms: per pixel for those who are near, and per vertex for those who are far.

use glam::Vec4;
use stagelight_assets::{PBR_SHADER, TexelFormat, TextureData};
use stagelight_core::{Feature, Frame, Hook, Registry, Resource, SharedId};
use stagelight_scene::Material;

use crate::common::material_set::MaterialSet;

/// The shader's content path. It takes all that glTF's material does.
pub const SHADER: &str = "shaders/character.wesl";
/// The material flag that picks the far form.
pub const FAR: &str = "FAR";

/// Texels across the highlight's falloff, and down its roughness.
const LOOKUP_SIZE: [u32; 2] = [256, 32];

/// A glTF material, lit per pixel by the character shader.
pub fn near(mut material: Material) -> Material {
    material.shader = Some(SHADER.into());
    material.flags.retain(|flag| flag != FAR);
    material
}

/// A glTF or character material, lit per vertex and with no normal or detail maps. One with a shader of its own stays
/// as it is.
pub fn far(mut material: Material) -> Material {
    if ![Some(PBR_SHADER), Some(SHADER)].contains(&material.shader.as_deref()) {
        return material;
    }
    material.textures.retain(|(name, _)| !["normal_map", "detail_map", "detail_normal_map"].contains(&name.as_str()));
    near(material).flag(FAR)
}

/// The character shader, and the table that it looks its highlights up in.
#[derive(Default)]
pub struct Characters {
    materials: MaterialSet,
    lookup: SharedId,
    uploaded: bool,
}

impl Feature for Characters {
    fn register(&mut self, registry: &mut Registry<'_>) {
        registry.file(SHADER, include_bytes!("character.wesl").as_slice());
        self.lookup = registry.shared("highlights");
        super::vertex_lit::register_varyings(registry);
        registry.hook(Hook::Varyings, 100, "VERTEX_LIT_DIRECT", "package::shaders::character::light_vertex");
        // Its vertices carry the light, so it needs them all. Levels of detail still apply.
        registry.imply(FAR, "UNSIMPLIFIED");
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.materials.update(frame, |material| material.shader.as_deref() == Some(SHADER));
        if !self.materials.is_empty() && !std::mem::replace(&mut self.uploaded, true) {
            let view = frame.upload_texture(&highlights(), false);
            frame.share(self.lookup, view.map(Resource::Texture));
        }
    }

    fn forget_gpu(&mut self) {
        self.uploaded = false;
    }
}

/// Blinn's highlight, as bright at its peak as glTF's of the same roughness. Columns go by the square root of one
/// minus the cosine, which gives a tight highlight several of them.
fn highlights() -> TextureData {
    let [width, height] = LOOKUP_SIZE;
    let texel = |index: u32| {
        let (away, roughness) =
            ((index % width) as f32 / (width - 1) as f32, (index / width) as f32 / (height - 1) as f32);
        let power = 2.0 / roughness.max(0.12).powi(4) - 2.0;
        let value = (power + 2.0) / 8.0 * (1.0 - away * away).powf(power);
        Vec4::splat(value).to_array().map(half::f16::from_f32)
    };
    let texels: Vec<_> = (0..width * height).map(texel).collect();
    let mut texture = TextureData::rgba8(width, height, bytemuck::cast_slice(&texels).to_vec());
    (texture.name, texture.format, texture.generate_mips) = ("highlights".into(), TexelFormat::Rgba16Float, false);
    texture
}
