//! A pass that runs one fragment shader over its targets.

mod reflect;

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use self::reflect::{Shader, Source};
use crate::{BufferRef, ErrorKind, GraphError, Init, Pass, PassBuilder, PassInfo, TargetLayout, TexturePart};

/// Enough for a history texture's two sides, at the sizes of a few cameras.
const RECENT_BIND_GROUPS: usize = 8;

#[derive(Clone, Copy)]
enum Bound {
    Texture(TexturePart),
    Buffer(BufferRef),
}

struct Target {
    part: TexturePart,
    init: Init,
    blend: Option<wgpu::BlendState>,
}

struct Pipeline {
    target_layout: TargetLayout,
    pipeline: wgpu::RenderPipeline,
    bind_layout: wgpu::BindGroupLayout,
    /// By binding.
    samplers: Vec<Option<wgpu::Sampler>>,
    /// By generation; the current one is last.
    bind_groups: Vec<(u64, wgpu::BindGroup)>,
}

/// A pass that runs one fragment shader over the whole of its targets, and binds by name.
///
/// The WGSL has one `@fragment` function, which may take `@location(0) uv: vec2f` (0,0 at the top left), and keeps its
/// bindings in group 0. Samplers need no binding: they clamp, and filter where the formats allow. One that compares
/// passes where the reference is at most the texel.
///
/// ```
/// # use stagelight_graph::{Fullscreen, Graph, TextureDesc};
/// # let mut graph = Graph::<()>::new();
/// # let desc = TextureDesc::new(wgpu::TextureFormat::Rgba8Unorm);
/// # let (photo, screen) = (graph.import_texture("photo", desc), graph.import_texture("screen", desc));
/// const INVERT: &str = "
///     @group(0) @binding(0) var source: texture_2d<f32>;
///     @group(0) @binding(1) var bilinear: sampler;
///     @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
///         return vec4(1.0 - textureSample(source, bilinear, uv).rgb, 1.0);
///     }";
/// graph.add_pass("invert", Fullscreen::new(INVERT).read("source", photo).write(screen));
/// # assert_eq!(graph.plan_all([8, 8]).unwrap().report.gpu_passes, 1);
/// ```
pub struct Fullscreen {
    wgsl: String,
    bound: Vec<(String, Bound)>,
    targets: Vec<Target>,
    shader: Option<Shader>,
    pipeline: Option<Result<Pipeline, GraphError>>,
}

impl Fullscreen {
    /// A pass with this fragment shader. Mistakes in it are reported by `plan` and `execute`, with their lines.
    pub fn new(wgsl: impl Into<String>) -> Self {
        Self { wgsl: wgsl.into(), bound: Vec::new(), targets: Vec::new(), shader: None, pipeline: None }
    }

    /// Binds a texture to the shader's variable `name`.
    pub fn read(mut self, name: impl Into<String>, texture: impl Into<TexturePart>) -> Self {
        self.bound.push((name.into(), Bound::Texture(texture.into())));
        self
    }

    /// Binds a buffer to the shader's uniform or read-only storage variable `name`.
    pub fn read_buffer(mut self, name: impl Into<String>, buffer: BufferRef) -> Self {
        self.bound.push((name.into(), Bound::Buffer(buffer)));
        self
    }

    /// Replaces `texture` with the shader's next output. A shader that discards needs [`target`](Self::target).
    pub fn write(self, texture: impl Into<TexturePart>) -> Self {
        self.target(texture, Init::Overwrite, None)
    }

    /// Blends the shader's next output into `texture`.
    pub fn blend(self, texture: impl Into<TexturePart>, blend: wgpu::BlendState) -> Self {
        self.target(texture, Init::Keep, Some(blend))
    }

    /// Draws the shader's next output to `texture`, which starts as `init` says.
    pub fn target(mut self, texture: impl Into<TexturePart>, init: Init, blend: Option<wgpu::BlendState>) -> Self {
        self.targets.push(Target { part: texture.into(), init, blend });
        self
    }

    fn build(&self, shader: &Shader, info: &PassInfo) -> Result<Pipeline, GraphError> {
        let (device, label, target_layout) = (info.device(), Some(info.name()), *info.layout());
        // Only the device can tell whether the outputs fit the formats, and whether it has what the shader needs.
        let scope = open_scope(device);
        let entries: Vec<_> = shader.bindings.iter().map(|binding| binding.entry).collect();
        let bind_layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bind_layout)],
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(shader.wgsl.as_str().into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let mut targets = target_layout.color_targets(None, wgpu::ColorWrites::ALL);
        for (state, target) in targets.iter_mut().flatten().zip(&self.targets) {
            state.blend = target.blend;
        }
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(reflect::VERTEX_ENTRY),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: target_layout.multisample(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        });
        check(scope, info)?;
        let samplers = entries.iter().map(|entry| sampler(device, entry.ty)).collect();
        Ok(Pipeline { target_layout, pipeline, bind_layout, samplers, bind_groups: Vec::new() })
    }
}

impl Pipeline {
    fn select_bind_group(&mut self, shader: &Shader, info: &PassInfo) -> Result<(), GraphError> {
        let generation = info.generation();
        if let Some(index) = self.bind_groups.iter().rposition(|(known, _)| *known == generation) {
            self.bind_groups[index..].rotate_left(1);
            return Ok(());
        }
        let entries = shader.bindings.iter().zip(&self.samplers).filter_map(|(binding, sampler)| {
            let resource = match binding.source {
                Source::Bound(Bound::Texture(part)) => wgpu::BindingResource::TextureView(info.view(part)),
                Source::Bound(Bound::Buffer(buffer)) => info.buffer(buffer).as_entire_binding(),
                Source::Sampler => wgpu::BindingResource::Sampler(sampler.as_ref()?),
            };
            Some(wgpu::BindGroupEntry { binding: binding.entry.binding, resource })
        });
        let scope = open_scope(info.device());
        let bind_group = info.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(info.name()),
            layout: &self.bind_layout,
            entries: &entries.collect::<Vec<_>>(),
        });
        check(scope, info)?;
        if self.bind_groups.len() == RECENT_BIND_GROUPS {
            self.bind_groups.remove(0);
        }
        self.bind_groups.push((generation, bind_group));
        Ok(())
    }
}

/// A browser's WebGPU answers too late for a frame, so there an error is left to the host's own scope or handler.
fn open_scope(device: &wgpu::Device) -> Option<wgpu::ErrorScopeGuard> {
    let answers_late = cfg!(target_family = "wasm") && device.adapter_info().backend == wgpu::Backend::BrowserWebGpu;
    (!answers_late).then(|| device.push_error_scope(wgpu::ErrorFilter::Validation))
}

fn check(scope: Option<wgpu::ErrorScopeGuard>, info: &PassInfo) -> Result<(), GraphError> {
    let Some(scope) = scope else { return Ok(()) };
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(error)) => Err(GraphError::new(ErrorKind::Shader, info.name(), "", error.to_string())),
        _ => Ok(()),
    }
}

fn sampler(device: &wgpu::Device, ty: wgpu::BindingType) -> Option<wgpu::Sampler> {
    let wgpu::BindingType::Sampler(kind) = ty else { return None };
    let mut descriptor = wgpu::SamplerDescriptor::default();
    if kind != wgpu::SamplerBindingType::NonFiltering {
        (descriptor.mag_filter, descriptor.min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        descriptor.mipmap_filter = wgpu::MipmapFilterMode::Linear;
    }
    descriptor.compare = (kind == wgpu::SamplerBindingType::Comparison).then_some(wgpu::CompareFunction::LessEqual);
    Some(device.create_sampler(&descriptor))
}

impl<C> Pass<C> for Fullscreen {
    fn setup(&mut self, b: &mut PassBuilder) {
        for target in &self.targets {
            b.color(target.part, target.init);
        }
        if self.targets.is_empty() {
            b.fail(ErrorKind::AttachmentMismatch, "", "it draws to nothing; call write, blend or target");
        }
        let shader = reflect::reflect(&self.wgsl, &self.bound, b);
        self.shader = shader.map_err(|message| b.fail(ErrorKind::Shader, "", message)).ok();
        self.pipeline = None;
    }

    fn prepare(&mut self, info: &PassInfo, _: &mut C) {
        let Some(shader) = &self.shader else { return };
        let outdated = |built: &Result<Pipeline, _>| built.as_ref().is_ok_and(|p| p.target_layout != *info.layout());
        if self.pipeline.as_ref().is_none_or(outdated) {
            self.pipeline = Some(self.build(shader, info));
        }
        let fault = match &mut self.pipeline {
            Some(Ok(pipeline)) => pipeline.select_bind_group(shader, info).err(),
            Some(Err(error)) => Some(error.clone()),
            None => None,
        };
        if let Some(fault) = fault {
            info.frame.fault.get_or_init(|| fault);
        }
    }

    fn render(&mut self, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo, _: &mut C) {
        let Some(Ok(Pipeline { pipeline, bind_groups, .. })) = &self.pipeline else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bind_groups.last().map(|(_, bind_group)| bind_group), &[]);
        pass.draw(0..3, 0..1);
    }
}
