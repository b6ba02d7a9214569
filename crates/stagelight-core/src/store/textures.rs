//! The scene's textures on the GPU, samplers, and the stand-ins for what is not bound.

mod fitting;
mod partial_blocks;
mod staged;

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_assets::{AlphaUse, Diagnostic, Filter, Sampler, TextureData, TextureKind, Wrap};
use stagelight_scene::TextureId;
use wgpu::{TextureFormat as F, TextureSampleType, TextureUsages, TextureViewDimension};

pub(crate) use fitting::{Sampling, TextureUse};
use fitting::{fitted, gpu_format};
pub(crate) use staged::{StagedTexture, is_placeholder, placeholder_texture};

use crate::Gpu;

/// Past this many cutoffs for one texture, as when a material animates its own, the rest share the mips for blending.
const MOST_CUTOFFS: usize = 3;

/// One form of a texture on the GPU.
struct Upload {
    asked: TextureUse,
    /// What that came to. Uploads that agree on it have one view.
    made: TextureUse,
    view: wgpu::TextureView,
}

#[derive(Default)]
pub(crate) struct TextureStore {
    /// By slot.
    uploads: Vec<Vec<Upload>>,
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
        asked: impl Into<TextureUse>,
    ) -> Result<wgpu::TextureView, Diagnostic> {
        let (held, asked) = (self.uploads_of(id), asked.into());
        // A camera's texture exists once, in the encoding that its first user asked for.
        if let Some(known) = held.iter().find(|known| known.asked == asked || data.levels.is_empty()) {
            return Ok(known.view.clone());
        }
        let mut made = asked.on(data);
        let is_cutout = |usage: TextureUse| matches!(usage.alpha, AlphaUse::Mask(_));
        if is_cutout(made) && held.iter().filter(|known| is_cutout(known.made)).count() >= MOST_CUTOFFS {
            made = TextureUse { alpha: AlphaUse::Blend, ..made }.on(data);
        }
        let view = match held.iter().find(|known| known.made == made) {
            Some(known) => known.view.clone(),
            None => upload(gpu, data, made)?,
        };
        held.push(Upload { asked, made, view: view.clone() });
        Ok(view)
    }

    fn uploads_of(&mut self, id: TextureId) -> &mut Vec<Upload> {
        self.uploads.resize_with(self.uploads.len().max(id.index() + 1), Vec::new);
        &mut self.uploads[id.index()]
    }

    /// Brings a changed texture up to date; `None` removes it. `region` is x, y, width and height.
    pub fn update(&mut self, gpu: &Gpu, slot: usize, data: Option<&TextureData>, region: Option<[u32; 4]>) {
        let Some(held) = self.uploads.get_mut(slot) else { return };
        let count = held.len();
        let edit = data.zip(region);
        held.retain(|Upload { asked, made, view }| {
            let is_plain = |usage: TextureUse| usage.alpha == AlphaUse::Data;
            edit.is_some_and(|(data, _)| {
                [view.texture().width(), view.texture().height()] == [data.width, data.height]
                    && is_plain(asked.on(data)) == is_plain(*made)
            })
        });
        self.revision += u64::from(held.len() != count);
        let Some((data, region)) = edit else { return };
        for (index, Upload { made, view, .. }) in held.iter().enumerate() {
            if held[..index].iter().all(|earlier| earlier.made != *made) {
                // Clear texels take their colour from anywhere.
                let region = (made.alpha == AlphaUse::Data).then_some(region);
                write(gpu, view.texture(), &fitted(Sampling::of(gpu), data, *made), region);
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

pub(crate) fn upload(
    gpu: &Gpu,
    data: &TextureData,
    usage: impl Into<TextureUse>,
) -> Result<wgpu::TextureView, Diagnostic> {
    let (usage, sampling) = (usage.into(), Sampling::of(gpu));
    let data = fitted(sampling, data, usage);
    sampling.check(&data)?;
    let view = allocate(gpu, &data, usage.srgb);
    write(gpu, view.texture(), &data, None);
    Ok(view)
}

/// `data` has been [`fitted`].
fn allocate(gpu: &Gpu, data: &TextureData, srgb: bool) -> wgpu::TextureView {
    let format = gpu_format(data.format).unwrap_or(F::Rgba8Unorm);
    let format = if srgb { format.add_srgb_suffix() } else { format };
    let dimension = match data.kind {
        TextureKind::Cube => TextureViewDimension::Cube,
        TextureKind::Array { .. } => TextureViewDimension::D2Array,
        _ => TextureViewDimension::D2,
    };
    let usage = if data.levels.is_empty() { TextureUsages::RENDER_ATTACHMENT } else { TextureUsages::COPY_DST };
    let size = wgpu::Extent3d { width: data.width, height: data.height, depth_or_array_layers: data.face_count() };
    create(gpu, &data.name, size, data.levels.len().max(1) as u32, format, dimension, usage)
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
    let texture = gpu.create(|device| {
        partial_blocks::create(device, &descriptor).unwrap_or_else(|| device.create_texture(&descriptor))
    });
    texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(shape), ..Default::default() })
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
