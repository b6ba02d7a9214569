//! A material as rays see it: a colour and an emission, each with a small copy of its map.

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use stagelight_assets::{AlphaMode, TexelFormat, TextureData, Wrap, srgb_to_linear};
use stagelight_scene::{Material, Scene, TextureId};

use super::digest::Digest;

/// Texels along the side of a texture's copy. Bounced light shows no finer detail.
const THUMBNAIL_SIDE: u32 = 64;

/// By texture, and whether it is read as sRGB.
pub(super) type Thumbnails = FxHashMap<(TextureId, bool), Arc<SmallTexture>>;

#[derive(PartialEq)]
pub(super) struct SmallTexture {
    size: UVec2,
    /// Linear RGBA.
    texels: Vec<Vec4>,
}

impl SmallTexture {
    fn of(texture: &TextureData, srgb: bool) -> Self {
        let full = UVec2::new(texture.width, texture.height);
        let size = full.min(UVec2::splat(THUMBNAIL_SIDE));
        let decodes = srgb && texture.format.decompressed() == TexelFormat::Rgba8;
        let texels = (0..size.x * size.y).map(|at| {
            // A scattered tap in each block keeps the mean of a fine pattern, which a regular one would miss.
            let (cell, scatter) = (UVec2::new(at % size.x, at / size.x), Digest::default().word(at.into()).0);
            let tap = (cell * full + UVec2::new((scatter >> 16) as u32, (scatter >> 40) as u32) % full) / size;
            let texel = texture.texel(0, tap.x, tap.y).max(Vec4::ZERO).min(Vec4::splat(60_000.0));
            if decodes { texel.truncate().map(srgb_to_linear).extend(texel.w) } else { texel }
        });
        Self { size, texels: texels.collect() }
    }
}

#[derive(PartialEq)]
pub(super) struct Map {
    image: Arc<SmallTexture>,
    pub uv_set: usize,
    transform: Affine2,
    wrap: [Wrap; 2],
}

impl Map {
    #[inline]
    pub fn texel(&self, uv: Vec2) -> Vec4 {
        let (uv, image) = (self.transform.transform_point2(uv), &self.image);
        let uv = Vec2::new(wrapped(uv.x, self.wrap[0]), wrapped(uv.y, self.wrap[1]));
        let at = (uv * image.size.as_vec2()).as_uvec2().min(image.size - 1);
        image.texels[(at.y * image.size.x + at.x) as usize]
    }
}

#[derive(PartialEq)]
pub(super) struct BakeMaterial {
    pub color: Vec4,
    pub color_map: Option<Map>,
    pub emissive: Vec3,
    pub emissive_map: Option<Map>,
    pub unlit: bool,
    pub alpha: AlphaMode,
    pub double_sided: bool,
    /// Whether more light passes through it than not, as through glass.
    pub clear: bool,
    /// From 0 to 1: how plainly it shows its surroundings.
    pub gloss: f32,
    /// Whether it is a metal that is smooth all over.
    pub is_mirror: bool,
}

impl BakeMaterial {
    pub fn of(scene: &Scene, material: &Material, images: &mut Thumbnails) -> Self {
        let chain = || std::iter::successors(Some(material), |material| scene.material(material.link?).ok());
        let value = |name| chain().filter_map(|material| material.uniform_value(name)).last();
        let mut map = |name: &str| {
            let (_, slot) =
                chain().flat_map(|material| &material.textures).filter(|(known, _)| known == name).last()?;
            let texture = scene.texture(slot.texture).ok().filter(|texture| !texture.levels.is_empty())?;
            let srgb = slot.srgb.unwrap_or(true) && !scene.gamma_space();
            let image = images.entry((slot.texture, srgb)).or_insert_with(|| SmallTexture::of(texture, srgb).into());
            let (uv_set, wrap) = (slot.uv_set.min(1) as usize, slot.sampler.unwrap_or_default().wrap);
            Some(Map { image: image.clone(), uv_set, transform: slot.transform, wrap })
        };
        let color = value("base_color").unwrap_or(Vec4::ONE);
        let metallic = value("metallic").unwrap_or(Vec4::ONE).x;
        let passed = value("transmission").unwrap_or_default().x * (1.0 - metallic);
        let has_map = material.textures.iter().any(|(name, _)| name == "metallic_roughness_map");
        let roughness = value("roughness").unwrap_or(Vec4::ONE).x * if has_map { 0.4 } else { 1.0 };
        let coat = value("clearcoat").unwrap_or_default().x;
        Self {
            color,
            color_map: map("base_color_map"),
            emissive: value("emissive").unwrap_or_default().truncate().max(Vec3::ZERO),
            emissive_map: map("emissive_map"),
            unlit: material.flags.iter().any(|flag| flag == "UNLIT"),
            alpha: material.alpha,
            double_sided: material.double_sided,
            clear: material.alpha == AlphaMode::Blend || passed * color.truncate().element_sum() > 1.5,
            gloss: ((1.0 - roughness / 0.6) * metallic.clamp(0.4, 1.0)).max(0.5 * coat).clamp(0.0, 1.0),
            is_mirror: metallic > 0.9 && roughness < 0.5 && !has_map,
        }
    }

    pub fn emits(&self) -> bool {
        self.unlit || self.emissive != Vec3::ZERO
    }

    pub fn digest(&self) -> u64 {
        let cutoff = if let AlphaMode::Mask(cutoff) = self.alpha { cutoff } else { 0.0 };
        let switches = [self.unlit, self.double_sided, self.alpha == AlphaMode::Blend].map(u32::from);
        let start = Digest::default().numbers(self.color.as_ref()).numbers(self.emissive.extend(cutoff).as_ref());
        let with_map = |digest: Digest, map: &Option<Map>| match map {
            Some(Map { image, uv_set, transform, wrap }) => (digest.numbers(bytemuck::cast_slice(&image.texels)))
                .numbers(&transform.to_cols_array())
                .words([*uv_set as u32, wrap[0] as u32, wrap[1] as u32]),
            None => digest.word(0),
        };
        with_map(with_map(start.words(switches), &self.color_map), &self.emissive_map).0
    }
}

fn wrapped(along: f32, wrap: Wrap) -> f32 {
    match wrap {
        Wrap::Clamp => along,
        Wrap::Mirror => 1.0 - (along.rem_euclid(2.0) - 1.0).abs(),
        _ => along - along.floor(),
    }
}
