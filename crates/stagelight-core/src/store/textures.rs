//! The scene's textures on the GPU, samplers, and the stand-ins for what is not bound.

mod staged;

use std::borrow::Cow;

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_assets::{Diagnostic, Filter, Sampler, TexelFormat, TextureData, TextureKind, Wrap};
use stagelight_scene::TextureId;
use wgpu::{TextureFormat as F, TextureSampleType, TextureUsages, TextureViewDimension};

pub(crate) use staged::{StagedTexture, is_placeholder, placeholder_texture};

use crate::Gpu;

/// Which textures a device can sample.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    features: wgpu::Features,
    longest_side: u32,
}

impl Sampling {
    pub fn of(gpu: &Gpu) -> Self {
        Self { features: gpu.device().features(), longest_side: gpu.capabilities().max_texture_side }
    }
}

#[derive(Default)]
pub(crate) struct TextureStore {
    /// By slot, then by whether it is read as sRGB: GL cannot view one texture both ways.
    views: Vec<[Option<wgpu::TextureView>; 2]>,
    samplers: FxHashMap<(Sampler, u16, bool), wgpu::Sampler>,
    stand_ins: FxHashMap<([u8; 4], TextureViewDimension, F), wgpu::TextureView>,
    /// Changes when a texture that was in use comes to be another GPU object.
    pub revision: u64,
}

impl TextureStore {
    /// The texture, uploaded on its first use.
    pub fn view(
        &mut self,
        gpu: &Gpu,
        id: TextureId,
        data: &TextureData,
        srgb: bool,
    ) -> Result<wgpu::TextureView, Diagnostic> {
        self.views.resize(self.views.len().max(id.index() + 1), Default::default());
        let held = &mut self.views[id.index()];
        // A camera's texture exists once, in the encoding that its first user asked for.
        if let Some(view) =
            held.iter().flatten().next().filter(|_| data.levels.is_empty()).or(held[usize::from(srgb)].as_ref())
        {
            return Ok(view.clone());
        }
        Ok(held[usize::from(srgb)].insert(upload(gpu, data, srgb)?).clone())
    }

    /// Brings a changed texture up to date; `None` removes it. `region` is x, y, width and height.
    pub fn update(&mut self, gpu: &Gpu, slot: usize, data: Option<&TextureData>, region: Option<[u32; 4]>) {
        for (srgb, held) in [false, true].into_iter().zip(self.views.get_mut(slot).into_iter().flatten()) {
            match (held.as_ref(), data, region) {
                (None, ..) => {}
                (Some(view), Some(data), Some(region)) if view.texture().size() == extent(data) => {
                    write(gpu, view.texture(), &fitted(Sampling::of(gpu), data, srgb), Some(region));
                }
                _ => {
                    *held = None;
                    self.revision += 1;
                }
            }
        }
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampler: Sampler, anisotropy: u16, compares: bool) -> wgpu::Sampler {
        let trilinear = [Some(sampler.magnify), Some(sampler.minify), sampler.mips] == [Some(Filter::Linear); 3];
        let anisotropy_clamp = if trilinear && !compares { anisotropy } else { 1 };
        let address = |wrap| match wrap {
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            _ => wgpu::AddressMode::Repeat,
        };
        let filter =
            |filter| if filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
        let blends_mips = sampler.mips == Some(Filter::Linear) && !compares;
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u: address(sampler.wrap[0]),
            address_mode_v: address(sampler.wrap[1]),
            address_mode_w: address(sampler.wrap[0]),
            mag_filter: filter(sampler.magnify),
            min_filter: filter(sampler.minify),
            mipmap_filter: if blends_mips { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
            // Not 0, which would make every read a magnification.
            lod_max_clamp: if sampler.mips.is_some() { 32.0 } else { 0.25 },
            // Reversed Z: a point is lit if it is at least as near as what the map holds.
            compare: compares.then_some(wgpu::CompareFunction::GreaterEqual),
            anisotropy_clamp,
            ..Default::default()
        };
        let made = self.samplers.entry((sampler, anisotropy_clamp, compares));
        made.or_insert_with(|| gpu.create(|device| device.create_sampler(&descriptor))).clone()
    }

    /// One texel of `color`. Depth is far, and integers are 0.
    pub fn stand_in(
        &mut self,
        gpu: &Gpu,
        color: Vec4,
        dimension: TextureViewDimension,
        kind: TextureSampleType,
    ) -> wgpu::TextureView {
        let (format, color) = match kind {
            TextureSampleType::Float { .. } => {
                (F::Rgba8Unorm, color.to_array().map(|part| (part * 255.0).round() as u8))
            }
            TextureSampleType::Depth => (F::Depth32Float, [0; 4]),
            TextureSampleType::Sint => (F::Rgba8Sint, [0; 4]),
            TextureSampleType::Uint => (F::Rgba8Uint, [0; 4]),
        };
        let made = self.stand_ins.entry((color, dimension, format)).or_insert_with(|| {
            // GL takes one layer for a flat texture, so an array has two.
            let layers = match dimension {
                TextureViewDimension::Cube => 6,
                TextureViewDimension::D2Array => 2,
                _ => 1,
            };
            let size = wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: layers };
            let usage =
                if format == F::Depth32Float { TextureUsages::RENDER_ATTACHMENT } else { TextureUsages::COPY_DST };
            let view = create(gpu, "stand-in", size, 1, format, dimension, usage);
            if format != F::Depth32Float {
                let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4), rows_per_image: Some(1) };
                gpu.queue().write_texture(view.texture().as_image_copy(), &color.repeat(layers as usize), layout, size);
            }
            view
        });
        made.clone()
    }
}

pub(crate) fn upload(gpu: &Gpu, data: &TextureData, srgb: bool) -> Result<wgpu::TextureView, Diagnostic> {
    let (data, most) = (fitted(Sampling::of(gpu), data, srgb), gpu.capabilities().max_texture_side);
    if data.width.max(data.height) > most {
        let message = format!(
            "the texture \"{}\" is {}x{}; this device allows {most} a side",
            data.name, data.width, data.height
        );
        return Err(Diagnostic::warning("texture-too-large", message));
    }
    let view = allocate(gpu, &data, srgb);
    write(gpu, view.texture(), &data, None);
    Ok(view)
}

fn allocate(gpu: &Gpu, data: &TextureData, srgb: bool) -> wgpu::TextureView {
    let format = gpu_format(data.format).unwrap_or(F::Rgba8Unorm);
    let format = if srgb { format.add_srgb_suffix() } else { format };
    let dimension = if data.kind == TextureKind::Cube { TextureViewDimension::Cube } else { TextureViewDimension::D2 };
    let usage = if data.levels.is_empty() { TextureUsages::RENDER_ATTACHMENT } else { TextureUsages::COPY_DST };
    create(gpu, &data.name, extent(data), data.levels.len().max(1) as u32, format, dimension, usage)
}

fn extent(data: &TextureData) -> wgpu::Extent3d {
    let depth_or_array_layers = if data.kind == TextureKind::Cube { 6 } else { 1 };
    wgpu::Extent3d { width: data.width, height: data.height, depth_or_array_layers }
}

fn create(
    gpu: &Gpu,
    label: &str,
    size: wgpu::Extent3d,
    mips: u32,
    format: F,
    shape: TextureViewDimension,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: mips,
        sample_count: 1,
        dimension: shape.compatible_texture_dimension(),
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = gpu.create(|device| device.create_texture(&descriptor));
    texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(shape), ..Default::default() })
}

/// The texture in a form that this device can sample: decoded if need be, with mips, and no larger than its limit.
fn fitted(sampling: Sampling, data: &TextureData, srgb: bool) -> Cow<'_, TextureData> {
    let mut data = Cow::Borrowed(data);
    let [block_width, block_height] = data.format.block_size();
    let most = sampling.longest_side;
    let oversized = data.width.max(data.height) > most;
    let supported =
        gpu_format(data.format).is_some_and(|format| sampling.features.contains(format.required_features()));
    if block_width > 1 && (!supported || oversized || data.width % block_width != 0 || data.height % block_height != 0)
    {
        data = Cow::Owned(data.decompressed());
    }
    // A chain of its own may end before it is small enough.
    let is_short =
        (data.width.max(data.height) >> data.levels.len().saturating_sub(1)) > most && !data.levels.is_empty();
    if (is_short || data.generate_mips && data.levels.len() == 1) && data.format.block_size() == [1, 1] {
        data = Cow::Owned(data.with_mips(srgb));
    }
    while data.width.max(data.height) > most && data.levels.len() > 1 {
        let smaller = data.to_mut();
        smaller.levels.remove(0);
        (smaller.width, smaller.height) = ((smaller.width / 2).max(1), (smaller.height / 2).max(1));
    }
    data
}

/// `region` narrows the write to the largest level; smaller levels are written whole.
fn write(gpu: &Gpu, texture: &wgpu::Texture, data: &TextureData, region: Option<[u32; 4]>) {
    let ([block_width, block_height], block_bytes) = (data.format.block_size(), data.format.block_bytes());
    for (mip_level, bytes) in (0..texture.mip_level_count()).zip(&data.levels) {
        let whole =
            texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2).physical_size(texture.format());
        let [x, y, width, height] =
            region.filter(|_| mip_level == 0 && block_width == 1).unwrap_or([0, 0, whole.width, whole.height]);
        let row_bytes = whole.width / block_width * block_bytes;
        gpu.queue().write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout {
                offset: u64::from(y) * u64::from(row_bytes) + u64::from(x * block_bytes),
                bytes_per_row: Some(row_bytes),
                rows_per_image: Some(whole.height / block_height),
            },
            wgpu::Extent3d { width, height, ..whole },
        );
    }
}

fn gpu_format(format: TexelFormat) -> Option<F> {
    use wgpu::AstcBlock::*;
    Some(match format {
        TexelFormat::Rgba8 => F::Rgba8Unorm,
        TexelFormat::Rgba16Float => F::Rgba16Float,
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
