//! GPU pipelines, layouts and bind groups, each made once however many draws use it.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use stagelight_graph::TargetLayout;

use super::compiler::{Order, Refusals, shader_module};
use crate::shader::{Binding, Compiled, DrawKind, RenderState};
use crate::store::{INSTANCE_LOCATION, MeshFormat, Resource};
use crate::{Error, Gpu, Task};

/// The layout of one of a feature's own vertex buffers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexStream {
    pub(super) stride: u64,
    pub(super) step_mode: wgpu::VertexStepMode,
    pub(super) attributes: Vec<wgpu::VertexAttribute>,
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
    /// Draws only the edges of its triangles, in white and over everything.
    pub edges: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

/// A program's address, and the rest of a pipeline.
type Key = (usize, Fixed, TargetLayout);

struct Program {
    /// Also keeps the address that this is filed under from being reused.
    owner: Weak<Compiled>,
    modules: [wgpu::ShaderModule; 2],
    layout: wgpu::PipelineLayout,
    pipelines: FxHashMap<(Fixed, TargetLayout), Result<Pipeline, String>>,
    /// Why a browser refused some part of it, after that had seemed to succeed.
    refusal: Option<String>,
}

pub(crate) struct Pipelines {
    pub driver_cache: Option<wgpu::PipelineCache>,
    /// Those being compiled in the background, and how many of these have been so far.
    pending: Vec<(Key, Task<Result<Pipeline, String>>)>,
    adopted: usize,
    refusals: Refusals,
    programs: FxHashMap<usize, Program>,
    layouts: FxHashMap<Vec<wgpu::BindGroupLayoutEntry>, wgpu::BindGroupLayout>,
    groups: FxHashMap<(wgpu::BindGroupLayout, Vec<Resource>), Weak<wgpu::BindGroup>>,
    /// Whether something may have fallen out of use since the last sweep.
    pub untidy: bool,
    /// Frames since then.
    unswept: usize,
    /// How many pipelines have been compiled.
    pub compiled: u64,
}

impl Pipelines {
    #[allow(unsafe_code, reason = "making a cache is unsafe only for the data that it starts from")]
    pub fn new(gpu: &Gpu) -> Self {
        let descriptor = wgpu::PipelineCacheDescriptor { label: Some("stagelight"), data: None, fallback: true };
        let has_cache = gpu.device().features().contains(wgpu::Features::PIPELINE_CACHE);
        Self {
            // SAFETY: it starts from no data.
            driver_cache: has_cache.then(|| unsafe { gpu.device().create_pipeline_cache(&descriptor) }),
            pending: Vec::new(),
            adopted: 0,
            refusals: Refusals::default(),
            programs: FxHashMap::default(),
            layouts: FxHashMap::default(),
            groups: FxHashMap::default(),
            untidy: false,
            unswept: 0,
            compiled: 0,
        }
    }

    pub(super) fn pipeline(
        &mut self,
        gpu: &Gpu,
        compiled: &Arc<Compiled>,
        fixed: &Fixed,
        target: TargetLayout,
    ) -> Result<Pipeline, String> {
        let key = (Arc::as_ptr(compiled) as usize, fixed.clone(), target);
        if let Some(known) = self.known(&key) {
            return known.clone();
        }
        let made = self.order(gpu, compiled, fixed, target)?.compile();
        self.keep(key, made.clone());
        made
    }

    /// Starts to compile a pipeline on another thread, unless it has been or is being.
    pub(super) fn compile_ahead(&mut self, gpu: &Gpu, compiled: &Arc<Compiled>, fixed: &Fixed, target: TargetLayout) {
        let key = (Arc::as_ptr(compiled) as usize, fixed.clone(), target);
        if self.known(&key).is_some() || self.pending.iter().any(|(other, _)| *other == key) {
            return;
        }
        // A program that the device refuses is reported when it is first drawn.
        let Ok(order) = self.order(gpu, compiled, fixed, target) else { return };
        // A GL context belongs to one thread at a time, and wgpu panics if it waits long for it. A browser's WebGPU
        // compiles in the background by itself.
        if matches!(gpu.backend(), wgpu::Backend::Gl | wgpu::Backend::BrowserWebGpu) {
            self.keep(key, order.compile());
        } else {
            self.pending.push((key, Task::spawn(async move || order.compile())));
        }
    }

    /// Takes in what has been compiled in the background, and returns the share that has.
    pub fn adopt_compiled(&mut self) -> f32 {
        for (key, mut task) in std::mem::take(&mut self.pending) {
            if let Some(made) = task.take(false) {
                self.adopted += 1;
                self.keep(key, made.unwrap_or_else(|_| Err("compiling it ended in a panic".into())));
            } else {
                self.pending.push((key, task));
            }
        }
        if self.pending.is_empty() {
            self.adopted = 0;
            return 1.0;
        }
        self.adopted as f32 / (self.adopted + self.pending.len()) as f32
    }

    fn known(&self, (program, fixed, target): &Key) -> Option<&Result<Pipeline, String>> {
        self.programs.get(program)?.pipelines.get(&(fixed.clone(), *target))
    }

    fn keep(&mut self, (program, fixed, target): Key, made: Result<Pipeline, String>) {
        self.compiled += 1;
        self.programs.entry(program).and_modify(|program| _ = program.pipelines.entry((fixed, target)).or_insert(made));
    }

    fn order(
        &mut self,
        gpu: &Gpu,
        compiled: &Arc<Compiled>,
        fixed: &Fixed,
        target: TargetLayout,
    ) -> Result<Order, String> {
        let address = Arc::as_ptr(compiled) as usize;
        if !self.programs.contains_key(&address) {
            let late = self.refusals.note_for(compiled);
            let program = gpu.catch_late(|| self.program(gpu, compiled), late).map_err(|error| error.to_string())?;
            self.programs.insert(address, program);
        }
        let Program { modules, layout, refusal, .. } = &self.programs[&address];
        if let Some(refusal) = refusal {
            return Err(refusal.clone());
        }
        let (modules, layout, cache) = (modules.clone(), layout.clone(), self.driver_cache.clone());
        Ok(Order {
            gpu: gpu.clone(),
            compiled: compiled.clone(),
            modules,
            layout,
            fixed: fixed.clone(),
            target,
            cache,
            refusals: self.refusals.clone(),
        })
    }

    /// An array of bindings takes as many resources as it is long.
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
        fn view(resource: &Resource) -> Option<&wgpu::TextureView> {
            if let Resource::Texture(view) = resource { Some(view) } else { None }
        }
        let views: Vec<_> = key.1.iter().filter_map(view).collect();
        let (mut resources, mut views) = (&key.1[..], &views[..]);
        let entries = bindings.iter().filter_map(|binding| {
            let count = binding.entry.count.map_or(1, |count| count.get() as usize);
            let own = resources.split_off(..count)?;
            let own_views = views.split_off(..own.iter().filter_map(view).count())?;
            let resource = match &own[0] {
                _ if binding.entry.count.is_some() => wgpu::BindingResource::TextureViewArray(own_views),
                Resource::Buffer(buffer) => {
                    let size =
                        wgpu::BufferSize::new(binding.size as u64).filter(|_| binding.entry.ty.has_dynamic_offset());
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
                }
                Resource::Texture(view) => {
                    gpu.before_binding(view);
                    wgpu::BindingResource::TextureView(view)
                }
                Resource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                // wgpu then reports the binding as missing.
                Resource::Rows(_) => return None,
            };
            Some(wgpu::BindGroupEntry { binding: binding.entry.binding, resource })
        });
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some(label), layout: &key.0, entries: &entries.collect::<Vec<_>>() };
        let group = Arc::new(gpu.catch(|| gpu.create(|device| device.create_bind_group(&descriptor)))?);
        self.groups.insert(key, Arc::downgrade(&group));
        self.untidy = true;
        Ok(group)
    }

    /// Drops the pipelines of programs that the device has since refused. True if there were any.
    pub fn drop_refused(&mut self) -> bool {
        let refused = self.refusals.take();
        for (owner, cause) in &refused {
            if let Some(program) = self.programs.get_mut(&(owner.as_ptr() as usize)) {
                program.pipelines.clear();
                program.refusal.get_or_insert_with(|| cause.clone());
            }
        }
        !refused.is_empty()
    }

    /// Lets go of what no draw uses any more.
    pub fn sweep(&mut self) {
        self.adopt_compiled();
        // A pending pipeline is filed under its program's address, which must not be reused meanwhile.
        // With many bind groups it waits for some frames, so that one change does not cost as much as all of them.
        self.unswept += 1;
        if self.pending.is_empty() && self.unswept > self.groups.len() / 256 && std::mem::take(&mut self.untidy) {
            self.unswept = 0;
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
        let create = |module| shader_module(gpu, label, module);
        let module = create(compiled.module.clone());
        let modules = if compiled.has_fragment && gpu.device().adapter_info().backend == wgpu::Backend::Gl {
            [module, create(crate::shader::with_variant_position(&compiled.module))]
        } else {
            [module.clone(), module]
        };
        let groups =
            compiled.groups.each_ref().map(|bindings| (!bindings.is_empty()).then(|| self.layout(gpu, bindings)));
        let used = groups.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let bind_group_layouts = &groups.each_ref().map(Option::as_ref)[..used];
        let descriptor = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts, immediate_size: 0 };
        let layout = gpu.create(|device| device.create_pipeline_layout(&descriptor));
        Program { owner: Arc::downgrade(compiled), modules, layout, pipelines: FxHashMap::default(), refusal: None }
    }
}
