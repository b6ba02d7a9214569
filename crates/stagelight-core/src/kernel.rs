//! Compute shaders that the renderer runs for itself, ahead of a view's graph.

use smallvec::SmallVec;

use crate::{Gpu, Resource};

/// A shader in plain WGSL, with one entry point. It binds its resources in group 0, numbered from 0.
pub(crate) struct Kernel {
    label: &'static str,
    source: &'static str,
    pipeline: Option<wgpu::ComputePipeline>,
}

/// What one use of a kernel bound last, so that a steady frame makes nothing.
#[derive(Default)]
pub(crate) struct KernelBindings(Option<(SmallVec<[Resource; 6]>, wgpu::BindGroup)>);

pub(crate) struct Dispatch {
    label: &'static str,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    workgroups: u32,
}

impl Kernel {
    pub fn new(label: &'static str, source: &'static str) -> Self {
        Self { label, source, pipeline: None }
    }

    pub fn dispatch(
        &mut self,
        gpu: &Gpu,
        kept: &mut KernelBindings,
        resources: &[Resource],
        workgroups: u32,
    ) -> Dispatch {
        let label = Some(self.label);
        let pipeline = self.pipeline.get_or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(self.source.into());
            let module =
                &gpu.create(|device| device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }));
            let compilation_options = Default::default();
            let descriptor = wgpu::ComputePipelineDescriptor {
                label,
                layout: None,
                module,
                entry_point: None,
                compilation_options,
                cache: None,
            };
            gpu.create(|device| device.create_compute_pipeline(&descriptor))
        });
        kept.0.take_if(|(bound, _)| bound[..] != *resources);
        let (_, group) = kept.0.get_or_insert_with(|| {
            let entries = (0..).zip(resources).filter_map(|(binding, resource)| match resource {
                Resource::Buffer(buffer) => {
                    Some(wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
                }
                Resource::Texture(view) => {
                    Some(wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(view) })
                }
                _ => None,
            });
            let (layout, entries) = (&pipeline.get_bind_group_layout(0), &entries.collect::<Vec<_>>());
            let group =
                gpu.create(|device| device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries }));
            (resources.iter().cloned().collect(), group)
        });
        Dispatch { label: self.label, pipeline: pipeline.clone(), group: group.clone(), workgroups }
    }
}

impl Dispatch {
    /// Workgroups along one axis that every device can run.
    pub const MOST_WORKGROUPS: usize = 65_535;

    pub fn record(self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(self.label), timestamp_writes: None });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(self.workgroups, 1, 1);
    }
}

/// A buffer that grows to hold what it is asked to, and then loses its contents.
#[derive(Default)]
pub(crate) struct GrowingBuffer(Option<wgpu::Buffer>);

impl GrowingBuffer {
    pub fn holding(&mut self, gpu: &Gpu, label: &str, bytes: usize, usage: wgpu::BufferUsages) -> &wgpu::Buffer {
        self.0.take_if(|buffer| buffer.size() < bytes as u64);
        let most = gpu.device().limits().max_storage_buffer_binding_size;
        self.0.get_or_insert_with(|| gpu.buffer(label, (bytes as u64 * 5 / 4).min(most / 16 * 16), usage))
    }

    pub fn filled<T: bytemuck::Pod>(
        &mut self,
        gpu: &Gpu,
        label: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> Resource {
        let buffer = self.holding(gpu, label, size_of_val(items), usage);
        gpu.queue().write_buffer(buffer, 0, bytemuck::cast_slice(items));
        Resource::Buffer(buffer.clone())
    }

    pub fn get(&self) -> Option<&wgpu::Buffer> {
        self.0.as_ref()
    }
}
