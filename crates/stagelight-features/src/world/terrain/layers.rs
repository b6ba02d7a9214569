//! The material that blends layers by height, by slope and by a splat map.

use std::ops::RangeInclusive;

use glam::{UVec2, Vec3, Vec4};
use stagelight_assets::{TextureData, linear_to_srgb};
use stagelight_scene::{Material, Scene, SceneError, TextureId};

use super::TERRAIN;
use crate::common::checks::{check_numbers, require};
use crate::common::resample::resampled;

/// The shader has it too.
const MOST_LAYERS: usize = 8;
/// Texels along the side of a layer's textures.
const LARGEST: u32 = 2048;
/// Stands for no limit.
const FAR: f32 = 1e7;

/// One kind of ground. It covers the layers before it wherever its heights and its slopes both hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    color: Vec3,
    roughness: f32,
    color_map: Option<TextureId>,
    normal_map: Option<TextureId>,
    size: f32,
    /// The least and greatest height, and the least and greatest slope.
    rule: Vec4,
    channel: Option<u32>,
}

impl Layer {
    /// Matte ground of a linear colour, which lies everywhere.
    pub fn new(color: impl Into<Vec3>) -> Self {
        let rule = Vec4::new(-FAR, FAR, -FAR, FAR);
        Self { color: color.into(), roughness: 0.9, color_map: None, normal_map: None, size: 4.0, rule, channel: None }
    }

    /// An sRGB texture that multiplies the colour.
    #[must_use]
    pub fn color_map(self, texture: TextureId) -> Self {
        Self { color_map: Some(texture), ..self }
    }

    /// A normal map, with green up as in glTF.
    #[must_use]
    pub fn normal_map(self, texture: TextureId) -> Self {
        Self { normal_map: Some(texture), ..self }
    }

    /// The metres over which its textures repeat; 4 at first.
    #[must_use]
    pub fn size(self, metres: f32) -> Self {
        Self { size: metres, ..self }
    }

    /// Its roughness; 0.9 at first.
    #[must_use]
    pub fn roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Keeps it between two values of the world's y, which may be infinite.
    #[must_use]
    pub fn heights(self, metres: RangeInclusive<f32>) -> Self {
        Self { rule: self.rule.with_x(metres.start().clamp(-FAR, FAR)).with_y(metres.end().clamp(-FAR, FAR)), ..self }
    }

    /// Keeps it between two slopes, from 0 for level to 90 for sheer.
    #[must_use]
    pub fn slopes(self, degrees: RangeInclusive<f32>) -> Self {
        let (least, most) = degrees.into_inner();
        let rule =
            self.rule.with_z(if least <= 0.0 { -FAR } else { least }).with_w(if most >= 90.0 { FAR } else { most });
        Self { rule, ..self }
    }

    /// Lays it only where a channel of the material's `splat_map` says, from 0 for red to 3 for alpha.
    #[must_use]
    pub fn painted(self, channel: u32) -> Self {
        Self { channel: Some(channel), ..self }
    }

    fn check(&self) -> Result<(), SceneError> {
        check_numbers(
            "terrain layer",
            self.color.extend(self.roughness).to_array().into_iter().chain(self.rule.to_array()),
        )?;
        require((0.01..=4096.0).contains(&self.size), || {
            format!("a layer's size is from 0.01 to 4096 m, not {}", self.size)
        })?;
        require(self.rule.x <= self.rule.y && self.rule.z <= self.rule.w, || {
            "a layer's range must start at its lower end".into()
        })?;
        require(self.channel.is_none_or(|channel| channel < 4), || "a splat map's channels are 0 to 3".into())
    }
}

/// A material of up to eight layers, of which the first lies wherever no other does. Their textures are copied into
/// arrays that are added to the scene.
pub fn material(scene: &mut Scene, layers: &[Layer]) -> Result<Material, SceneError> {
    require((1..=MOST_LAYERS).contains(&layers.len()), || {
        format!("a terrain's material has from 1 to {MOST_LAYERS} layers, not {}", layers.len())
    })?;
    layers.iter().try_for_each(Layer::check)?;
    let colors = array(scene, layers.iter().map(|layer| layer.color_map), true, Vec4::ONE)?;
    let normals = array(scene, layers.iter().map(|layer| layer.normal_map), false, Vec4::new(0.5, 0.5, 1.0, 1.0))?;
    let mean = colors.as_ref().map_or(Vec3::ONE, |(_, mean)| *mean);
    // Bounce light takes the first layer's colour for the whole.
    let mut material = Material::with_shader("shaders/stagelight/terrain.wesl").named("terrain").flag(TERRAIN);
    material = material.base_color((layers[0].color * mean).extend(1.0)).metallic(0.0);
    for (index, layer) in layers.iter().enumerate() {
        let channel = layer.channel.map_or(0.0, |channel| channel as f32 + 1.0);
        material = material.uniform(&format!("layer{index}_color"), layer.color.extend(layer.roughness));
        material = material.uniform(&format!("layer{index}_rule"), layer.rule);
        material = material.uniform(&format!("layer{index}_use"), [layer.size, channel, 1.0, 0.0]);
    }
    for (name, array) in [("layer_colors", colors), ("layer_normals", normals)] {
        if let Some((array, _)) = array {
            material = material.texture(name, scene.add_texture(array)?);
        }
    }
    Ok(material)
}

/// The textures at the size of the largest, and the mean of the first. `None` if there are none.
fn array(
    scene: &Scene,
    textures: impl Iterator<Item = Option<TextureId>>,
    srgb: bool,
    blank: Vec4,
) -> Result<Option<(TextureData, Vec3)>, SceneError> {
    let images = textures.map(|id| id.map(|id| scene.texture(id)).transpose()).collect::<Result<Vec<_>, _>>()?;
    require(images.iter().flatten().all(|image| !image.levels.is_empty()), || {
        "a layer cannot use a render texture".into()
    })?;
    let Some(side) = images.iter().flatten().map(|image| image.width.max(image.height).min(LARGEST)).max() else {
        return Ok(None);
    };
    let (mut bytes, mut mean) = (Vec::new(), None);
    for image in &images {
        let blank = || vec![blank; (side * side) as usize];
        let texels = image.map_or_else(blank, |image| resampled(image, UVec2::splat(side), srgb, |texel| texel));
        mean.get_or_insert_with(|| {
            texels.iter().map(|texel| texel.as_dvec4()).sum::<glam::DVec4>() / texels.len() as f64
        });
        let encoded =
            texels.iter().map(|texel| if srgb { texel.truncate().map(linear_to_srgb) } else { texel.truncate() });
        bytes.extend(encoded.flat_map(|texel| texel.extend(1.0).to_array().map(|part| (part * 255.0 + 0.5) as u8)));
    }
    Ok(Some((
        TextureData::rgba8_array(side, side, images.len() as u32, bytes),
        mean.unwrap_or_default().as_vec4().truncate(),
    )))
}
