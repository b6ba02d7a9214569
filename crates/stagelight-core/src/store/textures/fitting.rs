//! A texture's data, brought into a form that a device can sample and that suits its use.

use std::borrow::Cow;

use stagelight_assets::{AlphaUse, Diagnostic, TexelFormat, TextureData, TextureKind};
use wgpu::{Features, TextureFormat as F};

use super::partial_blocks;
use crate::Gpu;

/// How a shader reads a texture. Each way may need its own copy: GL cannot view one texture in two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TextureUse {
    pub srgb: bool,
    /// As an array.
    pub layered: bool,
    pub alpha: AlphaUse,
}

impl From<bool> for TextureUse {
    fn from(srgb: bool) -> Self {
        Self { srgb, ..Self::default() }
    }
}

impl TextureUse {
    /// Without what makes no difference to this texture.
    pub(super) fn on(self, data: &TextureData) -> Self {
        Self { alpha: self.alpha.on(data), ..self }
    }
}

/// Which textures a device can sample.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    features: Features,
    backend: wgpu::Backend,
    longest_side: u32,
    most_layers: u32,
}

impl Sampling {
    pub fn of(gpu: &Gpu) -> Self {
        Self {
            features: gpu.texture_features(),
            backend: gpu.backend(),
            longest_side: gpu.capabilities().max_texture_side,
            most_layers: gpu.device().limits().max_texture_array_layers,
        }
    }

    fn has(self, format: TexelFormat) -> bool {
        gpu_format(format).is_some_and(|format| self.features.contains(format.required_features()))
    }

    fn takes(self, data: &TextureData) -> bool {
        let [across, down] = data.format.block_size();
        let is_whole = data.width.is_multiple_of(across) && data.height.is_multiple_of(down);
        let is_allowed = gpu_format(data.format).is_some_and(|format| partial_blocks::allowed(self.backend, format));
        self.has(data.format) && (is_whole || is_allowed)
    }

    /// Fails for a texture that is still too large once it has been fitted.
    pub(super) fn check(self, data: &TextureData) -> Result<(), Diagnostic> {
        let TextureData { name, width, height, .. } = data;
        let message = if *width.max(height) > self.longest_side {
            format!("the texture \"{name}\" is {width}x{height}; this device allows {} a side", self.longest_side)
        } else if data.face_count() > self.most_layers {
            format!(
                "the texture \"{name}\" needs {} layers; this device allows {}",
                data.face_count(),
                self.most_layers
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::warning("texture-too-large", message))
    }

    /// A warning for a texture that is decoded only because its size is no whole number of blocks.
    pub fn waste(self, data: &TextureData) -> Option<Diagnostic> {
        let TextureData { name, width, height, format: TexelFormat::Astc { block_width, block_height }, .. } = data
        else {
            return None;
        };
        (self.has(data.format) && !self.takes(data)).then(|| {
            let message =
                format!("the texture \"{name}\" is {width}x{height}, so this device must hold it uncompressed");
            let help = format!("make it a whole number of {block_width}x{block_height} blocks");
            Diagnostic::warning("texture-decoded", message).help(help)
        })
    }
}

/// The texture in the shape that is asked for, decoded if need be, with mips, and no larger than the device's limit.
pub(super) fn fitted(sampling: Sampling, data: &TextureData, usage: TextureUse) -> Cow<'_, TextureData> {
    let mut data = Cow::Borrowed(data);
    if let Some(filtered) = data.filtered_for(usage.alpha, usage.srgb) {
        data = Cow::Owned(filtered);
    }
    let astc = sampling.features.contains(Features::TEXTURE_COMPRESSION_ASTC);
    if !sampling.has(TexelFormat::Bc7) && (astc || sampling.has(TexelFormat::Etc2Rgba)) {
        data = data.transcoded(astc).filter(|other| sampling.takes(other)).map_or(data, Cow::Owned);
    }
    if matches!(data.kind, TextureKind::Array { .. }) && !usage.layered {
        data = Cow::Owned(data.first_layer());
    }
    // No format decodes 16-bit sRGB as it is sampled.
    if data.format == TexelFormat::Rgba16 && (usage.srgb || !sampling.has(TexelFormat::Rgba16)) {
        data = Cow::Owned(data.rgba16_as_halves(usage.srgb));
    }
    let most = sampling.longest_side;
    if data.format.is_compressed() && (!sampling.takes(&data) || data.width.max(data.height) > most) {
        data = Cow::Owned(data.decompressed());
    }
    // A chain of its own may end before it is small enough.
    let is_short =
        (data.width.max(data.height) >> data.levels.len().saturating_sub(1)) > most && !data.levels.is_empty();
    if (is_short || data.generate_mips && data.levels.len() == 1) && !data.format.is_compressed() {
        data = Cow::Owned(data.with_mips(usage.srgb));
    }
    while data.width.max(data.height) > most && data.levels.len() > 1 {
        let smaller = data.to_mut();
        smaller.levels.remove(0);
        (smaller.width, smaller.height) = ((smaller.width / 2).max(1), (smaller.height / 2).max(1));
    }
    if usage.layered {
        make_array(&mut data, sampling.backend);
    }
    data
}

fn make_array(data: &mut Cow<'_, TextureData>, backend: wgpu::Backend) {
    let layers = data.face_count();
    // wgpu's GL backend takes one layer for a flat texture, and a multiple of six square ones for cubes. The spare
    // layer repeats the last, which is what an index past the end reads.
    if backend == wgpu::Backend::Gl && (layers == 1 || layers.is_multiple_of(6) && data.width == data.height) {
        let data = data.to_mut();
        for level in &mut data.levels {
            level.extend_from_within(level.len() - level.len() / layers as usize..);
        }
        data.kind = TextureKind::Array { layers: layers + 1 };
    } else if data.kind == TextureKind::Flat {
        data.to_mut().kind = TextureKind::Array { layers };
    }
}

pub(super) fn gpu_format(format: TexelFormat) -> Option<F> {
    use wgpu::AstcBlock::*;
    Some(match format {
        TexelFormat::Rgba8 => F::Rgba8Unorm,
        TexelFormat::Rgba16Float => F::Rgba16Float,
        TexelFormat::Rgba16 => F::Rgba16Unorm,
        TexelFormat::Bc1 => F::Bc1RgbaUnorm,
        TexelFormat::Bc2 => F::Bc2RgbaUnorm,
        TexelFormat::Bc3 => F::Bc3RgbaUnorm,
        TexelFormat::Bc4 => F::Bc4RUnorm,
        TexelFormat::Bc5 => F::Bc5RgUnorm,
        TexelFormat::Bc6h => F::Bc6hRgbUfloat,
        TexelFormat::Bc7 => F::Bc7RgbaUnorm,
        TexelFormat::Etc2Rgb => F::Etc2Rgb8Unorm,
        TexelFormat::Etc2RgbA1 => F::Etc2Rgb8A1Unorm,
        TexelFormat::Etc2Rgba => F::Etc2Rgba8Unorm,
        TexelFormat::EacR => F::EacR11Unorm,
        TexelFormat::EacRg => F::EacRg11Unorm,
        TexelFormat::Astc { block_width, block_height } => {
            let blocks = [B4x4, B5x4, B5x5, B6x5, B6x6, B8x5, B8x6, B8x8, B10x5, B10x6, B10x8, B10x10, B12x10, B12x12];
            let mut formats = blocks.into_iter().map(|block| F::Astc { block, channel: wgpu::AstcChannel::Unorm });
            formats.find(|format| format.block_dimensions() == (block_width.into(), block_height.into()))?
        }
        _ => return None,
    })
}
