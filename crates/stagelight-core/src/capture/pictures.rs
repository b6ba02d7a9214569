//! Reads any texture back, and turns its values into colours that a person can read.

use std::sync::LazyLock;

use half::f16;
use rustc_hash::FxHashMap;
use stagelight_assets::linear_to_srgb;
use wgpu::{TextureFormat as F, TextureSampleType as T, TextureUsages as U};

use super::Picture;
use crate::waiting::Waiting;
use crate::{Error, Gpu, Image};

/// However small the view, a texture keeps this many texels along its longer side.
const LEAST_SIDE: u32 = 1024;
/// Light above this is squeezed toward white.
const SHOULDER: f32 = 0.75;

/// Every half float's byte, for the curves that are too slow to evaluate for each texel.
static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| table(linear_to_srgb));
static SQUEEZED: LazyLock<Vec<u8>> = LazyLock::new(|| table(|light| linear_to_srgb(squeezed(light))));

/// How a value becomes a byte.
enum Shading {
    /// The farthest and the nearest depth in the picture.
    Depth([f32; 2]),
    /// The value that is white.
    Linear(f32),
    /// The same, where grey is zero and black its negative.
    Signed(f32),
    Table(&'static [u8]),
}

impl Shading {
    fn byte(&self, value: f16) -> u8 {
        match *self {
            Self::Depth(_) if value == f16::ZERO => 0,
            Self::Depth([least, most]) => to_byte(1.0 - 0.85 * (most - value.to_f32()) / (most - least).max(1e-9)),
            Self::Linear(white) => to_byte(value.to_f32() / white),
            Self::Signed(white) => to_byte(0.5 + 0.5 * value.to_f32() / white),
            Self::Table(bytes) => bytes[usize::from(value.to_bits())],
        }
    }
}

/// A texture's values, in rows from the top.
pub(super) struct Texels {
    pub size: [u32; 2],
    pub values: Vec<[f16; 4]>,
}

/// A copy of a texture as it was at some point in a frame, still on the GPU.
pub(super) struct Shot {
    name: String,
    /// The original's.
    pub format: F,
    whole_size: [u32; 2],
    pub size: [u32; 2],
    copy: wgpu::Texture,
}

pub(super) struct Reader {
    gpu: Gpu,
    longest_side: u32,
    /// By the WGSL type of the texture's values.
    pipelines: FxHashMap<&'static str, wgpu::RenderPipeline>,
}

impl Reader {
    pub fn new(gpu: &Gpu, view: [u32; 2]) -> Self {
        Self { gpu: gpu.clone(), longest_side: view[0].max(view[1]).max(LEAST_SIDE), pipelines: FxHashMap::default() }
    }

    /// The first layer and mip level. `None` if shaders cannot read it.
    pub fn shoot(&mut self, encoder: &mut wgpu::CommandEncoder, name: &str, texture: &wgpu::Texture) -> Option<Shot> {
        let view = self.sampled_view(encoder, texture)?;
        let scale = (self.longest_side as f32 / texture.width().max(texture.height()) as f32).min(1.0);
        let size = [texture.width(), texture.height()].map(|side| ((side as f32 * scale).round() as u32).max(1));
        let copy = self.gpu.texture(
            "capture",
            [size[0].div_ceil(2), size[1]],
            F::Rgba32Uint,
            U::RENDER_ATTACHMENT | U::COPY_SRC,
        );
        let pipeline = self.pipeline(texture.format());
        self.gpu.before_binding(&view);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
        let group = self.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        let mut pass = color_pass(encoder, &copy, None, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, size[0]..size[0] + 1);
        let (format, whole_size) = (texture.format(), [texture.width(), texture.height()]);
        Some(Shot { name: name.into(), format, whole_size, size, copy: copy.texture().clone() })
    }

    fn sampled_view(&self, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture) -> Option<wgpu::TextureView> {
        let is_depth = texture.format().has_depth_aspect();
        let view = || {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                aspect: if is_depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All },
                mip_level_count: Some(1),
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        if texture.sample_count() > 1 {
            let resolved = (!is_depth).then(|| {
                self.gpu.texture("capture", [texture.width(), texture.height()], texture.format(), U::RENDER_ATTACHMENT)
            })?;
            drop(color_pass(encoder, &view(), Some(&resolved), wgpu::LoadOp::Load));
            return Some(resolved);
        }
        // GL cannot view one layer of several as a flat texture.
        let is_flat =
            texture.depth_or_array_layers() == 1 || self.gpu.device().adapter_info().backend != wgpu::Backend::Gl;
        (is_flat && texture.dimension() == wgpu::TextureDimension::D2 && texture.usage().contains(U::TEXTURE_BINDING))
            .then(view)
    }

    fn pipeline(&mut self, format: F) -> wgpu::RenderPipeline {
        let (scalar, sample_type) = match format.sample_type(None, None) {
            Some(T::Uint) => ("u32", T::Uint),
            Some(T::Sint) => ("i32", T::Sint),
            _ => ("f32", T::Float { filterable: false }),
        };
        let device = self.gpu.device();
        let made = self.pipelines.entry(scalar).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(include_str!("fetch.wgsl").replace("SCALAR", scalar).into());
            let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("capture"), source });
            let ty = wgpu::BindingType::Texture {
                sample_type,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            };
            let entries =
                &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }];
            let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&group)],
                ..Default::default()
            });
            let targets = &[Some(F::Rgba32Uint.into())];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("capture"),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        });
        made.clone()
    }
}

impl Shot {
    pub async fn read(&self, gpu: &Gpu, how: Waiting) -> Result<Texels, Error> {
        let bytes = gpu.read_texels(&self.copy, 16, how).await?;
        self.copy.destroy();
        let rows = bytes.chunks(self.copy.width() as usize * 16);
        let pixels = rows.flat_map(|row| &row.as_chunks::<8>().0[..self.size[0] as usize]);
        Ok(Texels { size: self.size, values: pixels.map(|pixel| bytemuck::cast(*pixel)).collect() })
    }

    pub fn picture(&self, Texels { size: [width, height], values }: &Texels, gamma_space: bool) -> Picture {
        let format = self.format;
        let image = |color: &dyn Fn(&[f16; 4]) -> [u8; 4]| Image {
            width: *width,
            height: *height,
            rgba: values.iter().map(color).collect::<Vec<_>>().into_flattened(),
        };
        let range = |channels: usize| {
            let finite = values
                .iter()
                .flat_map(|texel| &texel[..channels])
                .map(|value| value.to_f32())
                .filter(|value| value.is_finite() && *value != 0.0);
            finite.fold([f32::MAX, 0.0], |[least, most], value| [least.min(value), most.max(value)])
        };
        let is_float = matches!(format, F::Rgba16Float | F::Rgba32Float | F::Rg11b10Ufloat);
        let (shading, shown) = if format.has_depth_aspect() {
            (Shading::Depth(range(1)), "near is white, and nothing is black".into())
        } else if let [least @ ..0.0, most] = range(format.components().min(3).into())
            && (format.components() < 3 || most <= 1.0)
        {
            let white = most.max(-least);
            (Shading::Signed(white), format!("grey is 0, and full brightness is {white:.4}"))
        } else if format.components() < 3 {
            let white = range(format.components().into())[1].max(1.0);
            (Shading::Linear(white), format!("full brightness is {white:.2}"))
        } else if is_float && !gamma_space {
            (Shading::Table(&SQUEEZED), format!("light up to {:.2}, squeezed above {SHOULDER}", range(3)[1]))
        } else {
            (if format.is_srgb() { Shading::Table(&ENCODED) } else { Shading::Linear(1.0) }, "as stored".into())
        };
        let channels = if format.has_depth_aspect() || format.components() == 1 { [0; 3] } else { [0, 1, 2] };
        let varies = format.components() == 4 && values.iter().any(|texel| texel[3] != values[0][3]);
        let byte = |value: f16| shading.byte(value);
        Picture {
            name: self.name.clone(),
            caption: format!("{format:?}, {}x{}; {shown}", self.whole_size[0], self.whole_size[1]),
            image: image(&|texel| [byte(texel[channels[0]]), byte(texel[channels[1]]), byte(texel[channels[2]]), 255]),
            alpha: varies.then(|| {
                let grey = |alpha: u8| [alpha, alpha, alpha, 255];
                image(&|texel| grey(to_byte(texel[3].to_f32())))
            }),
        }
    }
}

fn color_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    resolve_target: Option<&wgpu::TextureView>,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let color = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target,
        ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("capture"),
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}

fn squeezed(light: f32) -> f32 {
    let room = 1.0 - SHOULDER;
    if light > SHOULDER { 1.0 - room * room / (light - SHOULDER + room) } else { light }
}

fn table(curve: fn(f32) -> f32) -> Vec<u8> {
    (0..=u16::MAX).map(|bits| to_byte(curve(f16::from_bits(bits).to_f32()))).collect()
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}
