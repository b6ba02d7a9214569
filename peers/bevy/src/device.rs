//! A device that draws nothing.

use bevy::render::{
    renderer::{RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue, WgpuWrapper},
    settings::RenderCreation,
};
use std::sync::Arc;

pub fn bindless_features() -> wgpu::Features {
    wgpu::Features::TEXTURE_BINDING_ARRAY | wgpu::Features::BUFFER_BINDING_ARRAY
}

/// Bevy hard-codes `noop.enable = false`, so the device is made here, shaped like a desktop GPU.
pub fn noop_device(no_bindless: bool) -> RenderCreation {
    use wgpu::Features as F;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::NOOP,
        flags: wgpu::InstanceFlags::empty(),
        memory_budget_thresholds: Default::default(),
        display: None,
        backend_options: wgpu::BackendOptions { noop: wgpu::NoopBackendOptions { enable: true }, ..Default::default() },
    });
    let adapter = bevy::tasks::block_on(instance.request_adapter(&Default::default())).unwrap();
    // The no-op adapter reports no per-format capabilities: use WebGPU's guaranteed ones.
    let mut features = adapter.features()
        - F::all_experimental_mask()
        - F::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
        - F::MAPPABLE_PRIMARY_BUFFERS;
    if no_bindless {
        features.remove(bindless_features());
    }
    let many = 1 << 20;
    let limits = wgpu::Limits {
        max_texture_dimension_1d: 16384,
        max_texture_dimension_2d: 16384,
        max_texture_array_layers: 2048,
        max_bind_groups: 8,
        max_dynamic_uniform_buffers_per_pipeline_layout: 15,
        max_dynamic_storage_buffers_per_pipeline_layout: 16,
        max_sampled_textures_per_shader_stage: many,
        max_samplers_per_shader_stage: many,
        max_storage_buffers_per_shader_stage: many,
        max_storage_textures_per_shader_stage: many,
        max_uniform_buffers_per_shader_stage: many,
        max_binding_array_elements_per_shader_stage: many,
        max_binding_array_sampler_elements_per_shader_stage: many,
        max_storage_buffer_binding_size: 1 << 30,
        max_buffer_size: 1 << 30,
        max_vertex_attributes: 32,
        max_inter_stage_shader_variables: 31,
        max_color_attachment_bytes_per_sample: 128,
        max_compute_workgroup_storage_size: 49152,
        max_compute_invocations_per_workgroup: 1024,
        max_compute_workgroup_size_x: 1024,
        max_compute_workgroup_size_y: 1024,
        max_immediate_size: 256,
        min_uniform_buffer_offset_alignment: 64,
        min_storage_buffer_offset_alignment: 32,
        ..Default::default()
    };
    let (device, queue) = bevy::tasks::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: features,
        required_limits: limits,
        ..Default::default()
    }))
    .unwrap();
    RenderCreation::manual(
        RenderDevice::from(device),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    )
}
