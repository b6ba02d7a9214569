//! GPU pipelines, layouts and bind groups, each made once however many draws use it.

use std::borrow::Cow;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use stagelight_graph::TargetLayout;

use crate::shader::{Binding, Compiled, DrawKind, RenderState};
use crate::store::{INSTANCE_LOCATION, MeshFormat, Resource};
use crate::{Error, Gpu};

/// The layout of one of a feature's own vertex buffers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexStream {
    stride: u64,
    step_mode: wgpu::VertexStepMode,
    attributes: Vec<wgpu::VertexAttribute>,
}

impl VertexStream {
    /// A buffer of `T`, which steps once a vertex or once an instance. `wgpu::vertex_attr_array!` writes the attributes.
    pub fn of<T>(step_mode: wgpu::VertexStepMode, attributes: &[wgpu::VertexAttribute]) -> Self {
        Self { stride: size_of::<T>() as u64, step_mode, attributes: attributes.into() }
    }

    /// The instance list, then the mesh's streams up to the last that the shader reads.
    pub(super) fn for_mesh(format: MeshFormat, inputs: u32) -> Vec<Self> {
        let instance = wgpu::vertex_attr_array![INSTANCE_LOCATION => Uint32];
        let streams = (0..2).map(|stream| Self {
            stride: format.stride(stream),
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: format.attributes(stream, inputs),
        });
        let used = streams.enumerate().filter(|(at, stream)| *at == 0 || !stream.attributes.is_empty());
        std::iter::once(Self::of::<u32>(wgpu::VertexStepMode::Instance, &instance))
            .chain(used.map(|(_, stream)| stream))
            .collect()
    }
}

/// All of a render pipeline but its shader and its target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fixed {
    pub kind: DrawKind,
    pub state: RenderState,
    pub topology: wgpu::PrimitiveTopology,
    pub mirrored: bool,
    pub streams: Vec<VertexStream>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

struct Program {
    /// Also keeps the address that this is filed under from being reused.
    owner: Weak<Compiled>,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    pipelines: FxHashMap<(Fixed, TargetLayout), Result<Pipeline, String>>,
}

#[derive(Default)]
pub(crate) struct Pipelines {
    programs: FxHashMap<usize, Program>,
    layouts: FxHashMap<Vec<wgpu::BindGroupLayoutEntry>, wgpu::BindGroupLayout>,
    groups: FxHashMap<(wgpu::BindGroupLayout, Vec<Resource>), Weak<wgpu::BindGroup>>,
    /// Whether something may have fallen out of use since the last sweep.
    pub untidy: bool,
    /// How many pipelines have been compiled.
    pub compiled: u64,
}

impl Pipelines {
    pub(super) fn pipeline(
        &mut self,
        gpu: &Gpu,
        compiled: &Arc<Compiled>,
        fixed: &Fixed,
        target: TargetLayout,
    ) -> Result<Pipeline, String> {
        let address = Arc::as_ptr(compiled) as usize;
        if !self.programs.contains_key(&address) {
            let program = gpu.catch(|| self.program(gpu, compiled)).map_err(|error| error.to_string())?;
            self.programs.insert(address, program);
        }
        let Some(Program { module, layout, pipelines, .. }) = self.programs.get_mut(&address) else {
            return Err(String::new());
        };
        let made = pipelines.entry((fixed.clone(), target)).or_insert_with(|| {
            self.compiled += 1;
            let make = |device: &wgpu::Device| match fixed.kind {
                DrawKind::Compute => {
                    Pipeline::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                        label: Some(&compiled.label),
                        layout: Some(layout),
                        module,
                        entry_point: None,
                        compilation_options: Default::default(),
                        cache: None,
                    }))
                }
                _ => Pipeline::Render(render_pipeline(device, compiled, module, layout, fixed, &target)),
            };
            gpu.catch(|| gpu.create(make)).map_err(|error| error.to_string())
        });
        made.clone()
    }

    pub(super) fn bind_group(
        &mut self,
        gpu: &Gpu,
        label: &str,
        bindings: &[Binding],
        resources: Vec<Resource>,
    ) -> Result<Arc<wgpu::BindGroup>, Error> {
        let key = (self.layout(gpu, bindings), resources);
        if let Some(group) = self.groups.get(&key).and_then(Weak::upgrade) {
            return Ok(group);
        }
        let entries = bindings.iter().zip(&key.1).map(|(binding, resource)| wgpu::BindGroupEntry {
            binding: binding.entry.binding,
            resource: match resource {
                Resource::Buffer(buffer) => {
                    let size =
                        wgpu::BufferSize::new(binding.size as u64).filter(|_| binding.entry.ty.has_dynamic_offset());
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
                }
                Resource::Texture(view) => wgpu::BindingResource::TextureView(view),
                Resource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            },
        });
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some(label), layout: &key.0, entries: &entries.collect::<Vec<_>>() };
        let group = Arc::new(gpu.catch(|| gpu.create(|device| device.create_bind_group(&descriptor)))?);
        self.groups.insert(key, Arc::downgrade(&group));
        self.untidy = true;
        Ok(group)
    }

    /// Lets go of what no draw uses any more.
    pub fn sweep(&mut self) {
        if std::mem::take(&mut self.untidy) {
            self.groups.retain(|_, group| group.strong_count() > 0);
            self.programs.retain(|_, program| program.owner.strong_count() > 0);
        }
    }

    fn layout(&mut self, gpu: &Gpu, bindings: &[Binding]) -> wgpu::BindGroupLayout {
        let made =
            self.layouts.entry(bindings.iter().map(|binding| binding.entry).collect()).or_insert_with_key(|entries| {
                gpu.create(|device| {
                    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
                })
            });
        made.clone()
    }

    fn program(&mut self, gpu: &Gpu, compiled: &Arc<Compiled>) -> Program {
        let label = Some(compiled.label.as_str());
        let source = wgpu::ShaderSource::Naga(Cow::Owned(compiled.module.clone()));
        let module = gpu.create(|device| device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }));
        let groups =
            compiled.groups.each_ref().map(|bindings| (!bindings.is_empty()).then(|| self.layout(gpu, bindings)));
        let used = groups.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let bind_group_layouts = &groups.each_ref().map(Option::as_ref)[..used];
        let descriptor = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts, immediate_size: 0 };
        let layout = gpu.create(|device| device.create_pipeline_layout(&descriptor));
        Program { owner: Arc::downgrade(compiled), module, layout, pipelines: FxHashMap::default() }
    }
}

fn render_pipeline(
    device: &wgpu::Device,
    compiled: &Compiled,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    fixed: &Fixed,
    target: &TargetLayout,
) -> wgpu::RenderPipeline {
    let (state, solid) = (&fixed.state, fixed.kind == DrawKind::Geometry);
    let buffers: Vec<_> = (fixed.streams.iter())
        .map(|stream| {
            Some(wgpu::VertexBufferLayout {
                array_stride: stream.stride,
                step_mode: stream.step_mode,
                attributes: &stream.attributes,
            })
        })
        .collect();
    let mut targets = target.color_targets(state.blend, state.write_mask.unwrap_or(wgpu::ColorWrites::ALL));
    for (slot, color) in targets.iter_mut().flatten().enumerate() {
        if compiled.outputs >> slot & 1 == 0 {
            (color.blend, color.write_mask) = (None, wgpu::ColorWrites::empty());
        }
    }
    let default_test = if solid { wgpu::CompareFunction::GreaterEqual } else { wgpu::CompareFunction::Always };
    let mut depth_stencil =
        target.depth_stencil(state.depth_test.unwrap_or(default_test), state.depth_write.unwrap_or(solid));
    let triangles =
        matches!(fixed.topology, wgpu::PrimitiveTopology::TriangleList | wgpu::PrimitiveTopology::TriangleStrip);
    if let Some(depth) = &mut depth_stencil {
        if let Some(stencil) = state.stencil.filter(|_| depth.format.has_stencil_aspect()) {
            depth.stencil = wgpu::StencilState {
                front: stencil.face,
                back: stencil.face,
                read_mask: stencil.mask,
                write_mask: stencil.mask,
            };
        }
        if triangles {
            depth.bias = wgpu::DepthBiasState {
                constant: state.depth_bias[0],
                slope_scale: state.depth_bias[1] as f32 / 256.0,
                clamp: 0.0,
            };
        }
    }
    let compilation_options = wgpu::PipelineCompilationOptions::default;
    // wgpu wants a fragment stage wherever the pass has colour buffers, even for a draw that writes only depth.
    let silent = (!compiled.has_fragment && !targets.is_empty()).then(|| {
        let source = wgpu::ShaderSource::Wgsl("@fragment fn nothing() {}".into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    });
    let fragment = silent.as_ref().or(compiled.has_fragment.then_some(module));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&compiled.label),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            buffers: &buffers,
        },
        fragment: fragment.map(|module| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            targets: &targets,
        }),
        primitive: wgpu::PrimitiveState {
            topology: fixed.topology,
            front_face: if fixed.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: state.cull.unwrap_or(solid.then_some(wgpu::Face::Back)),
            ..Default::default()
        },
        depth_stencil,
        multisample: target.multisample(),
        multiview_mask: None,
        cache: None,
    })
}
