//! `KHR_materials_pbrSpecularGlossiness` converted to metallic-roughness, textures included.

use glam::{Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::images::Images;
use super::json::SpecularGlossiness;
use super::reflectance::Reflectance;
use super::{Job, Result};
use crate::texture::{linear_to_srgb, srgb_to_linear};
use crate::{TextureData, TextureSlot};

/// What a surface that is not metal reflects head on.
const DIELECTRIC: f32 = 0.04;

type Slot = Option<TextureSlot<usize>>;

/// The first of the two textures baked for each pair of images and factors.
#[derive(Default)]
pub(super) struct Converter(FxHashMap<([Option<usize>; 2], [u32; 8]), usize>);

impl Converter {
    pub fn convert(
        &mut self,
        job: &Job,
        images: &mut Images,
        values: &SpecularGlossiness,
        diffuse_map: Slot,
        specular_map: Slot,
    ) -> Result<Reflectance> {
        let diffuse = values.diffuse_factor.map_or(Vec4::ONE, Vec4::from);
        let specular =
            values.specular_factor.map_or(Vec3::ONE, Vec3::from).extend(values.glossiness_factor.unwrap_or(1.0));
        let plain = solve(diffuse, specular);
        let Some(mapping) = diffuse_map.clone().or(specular_map.clone()) else { return Ok(plain) };
        if specular_map.is_none() && plain.metallic == 0.0 {
            return Ok(Reflectance { base_color_map: diffuse_map, ..plain });
        }

        let sources = [&diffuse_map, &specular_map].map(|slot| slot.as_ref().map(|slot| slot.texture));
        let key = (sources, bytemuck::cast([diffuse, specular]));
        let first = match self.0.get(&key) {
            Some(&first) => first,
            None => {
                let baked = bake(job, sources.map(|source| Some(&images.textures[source?])), [diffuse, specular])?;
                let first = images.textures.len();
                images.textures.extend(baked);
                *self.0.entry(key).or_insert(first)
            }
        };
        Ok(Reflectance {
            base_color_map: Some(TextureSlot { texture: first, srgb: Some(true), ..mapping }),
            metallic_roughness_map: Some(TextureSlot { texture: first + 1, srgb: Some(false), ..mapping }),
            ..Reflectance::DEFAULT
        })
    }
}

/// The base colour and metalness that reflect as much, diffusely and head on. `specular.w` is the glossiness.
fn solve(diffuse: Vec4, specular: Vec4) -> Reflectance {
    let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
    let (reflected, scattered) = (specular.truncate(), diffuse.truncate() * (1.0 - specular.truncate().max_element()));
    // With metalness m, scattered = base * (1 - DIELECTRIC) * (1 - m) and reflected = DIELECTRIC * (1 - m) + base * m.
    // Taking the base out leaves a quadratic in m.
    let b = brightness(scattered) / (1.0 - DIELECTRIC) + brightness(reflected) - 2.0 * DIELECTRIC;
    let c = DIELECTRIC - brightness(reflected);
    let root = ((b * b - 4.0 * DIELECTRIC * c).max(0.0).sqrt() - b) / (2.0 * DIELECTRIC);
    let metallic = if c > -1e-4 { 0.0 } else { root.clamp(0.0, 1.0) };
    let from_diffuse = scattered / ((1.0 - DIELECTRIC) * (1.0 - metallic).max(1e-4));
    let from_specular = (reflected - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
    let base_color = from_diffuse.lerp(from_specular, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE);
    Reflectance {
        base_color: base_color.extend(diffuse.w),
        metallic,
        roughness: 1.0 - specular.w,
        ..Reflectance::DEFAULT
    }
}

/// A base colour texture and a metallic-roughness one, as large as the larger source.
fn bake(job: &Job, sources: [Option<&TextureData>; 2], factors: [Vec4; 2]) -> Result<[TextureData; 2]> {
    let present = || sources.iter().flatten();
    let (width, height) = present().fold((1, 1), |(w, h), source| (source.width.max(w), source.height.max(h)));
    job.spend(width as usize * height as usize, 8)?;
    let name = present().next().map_or("", |source| &source.name);
    let sources = sources.map(|source| source.map(TextureData::decompressed));
    let linear: [f32; 256] = std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0));
    let byte = |value: f32| (value * 255.0 + 0.5) as u8;

    let convert = |at: usize| {
        let (x, y) = (at as u64 % u64::from(width), at as u64 / u64::from(width));
        let [diffuse, specular] = [0, 1].map(|which| {
            let Some(source) = &sources[which] else { return factors[which] };
            let nearest = |at: u64, side: u32, of: u32| (at * u64::from(side) / u64::from(of)) as u32;
            let texel = source.texel(0, nearest(x, source.width, width), nearest(y, source.height, height));
            factors[which] * texel.truncate().map(|value| linear[usize::from(byte(value))]).extend(texel.w)
        });
        let Reflectance { base_color, metallic, roughness, .. } = solve(diffuse, specular);
        let encoded = base_color.truncate().map(linear_to_srgb).extend(base_color.w);
        (encoded.to_array().map(byte), [255, byte(roughness), byte(metallic), 255])
    };
    let (colors, metals): (Vec<_>, Vec<_>) = (0..width as usize * height as usize).into_par_iter().map(convert).unzip();
    Ok([("base colour", colors), ("metallic-roughness", metals)].map(|(role, texels)| TextureData {
        name: format!("{role} from {name}"),
        ..TextureData::rgba8(width, height, texels.into_flattened())
    }))
}
