//! Has the driver compile one pipeline, on any thread.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use stagelight_graph::TargetLayout;

use super::pipelines::{Fixed, Pipeline};
use crate::shader::{Compiled, DrawKind};
use crate::{Error, Gpu};

/// A program, and why the device would not have it.
type Refusal = (Weak<Compiled>, String);

/// The programs that a browser's WebGPU has refused. It says so only after they have been handed out.
#[derive(Clone, Default)]
pub(super) struct Refusals(Arc<Mutex<Vec<Refusal>>>);

impl Refusals {
    /// A function that notes an error against a program.
    pub fn note_for(&self, program: &Arc<Compiled>) -> impl FnOnce(&Error) + use<> {
        let (list, program) = (self.0.clone(), Arc::downgrade(program));
        move |error| list.lock().unwrap_or_else(PoisonError::into_inner).push((program, error.to_string()))
    }

    pub fn take(&self) -> Vec<Refusal> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub(super) fn shader_module(gpu: &Gpu, label: Option<&str>, module: naga::Module) -> wgpu::ShaderModule {
    #[cfg(target_family = "wasm")]
    let text = (gpu.backend() == wgpu::Backend::BrowserWebGpu).then(|| browser_wgsl(&module)).flatten();
    #[cfg(not(target_family = "wasm"))]
    let text = None::<String>;
    let source =
        text.map_or(wgpu::ShaderSource::Naga(Cow::Owned(module)), |text| wgpu::ShaderSource::Wgsl(text.into()));
    gpu.create(|device| device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }))
}

/// A browser refuses a texture sample under a branch that varies, which every other backend takes.
#[cfg(target_family = "wasm")]
fn browser_wgsl(module: &naga::Module) -> Option<String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module).ok()?;
    let text = naga::back::wgsl::write_string(module, &info, naga::back::wgsl::WriterFlags::empty()).ok()?;
    Some(format!("diagnostic(off, derivative_uniformity);\n{text}"))
}

/// All that one pipeline is made from.
pub(super) struct Order {
    pub gpu: Gpu,
    pub compiled: Arc<Compiled>,
    /// For the vertex or compute stage, and for the fragment stage.
    pub modules: [wgpu::ShaderModule; 2],
    pub layout: wgpu::PipelineLayout,
    pub fixed: Fixed,
    pub target: TargetLayout,
    pub cache: Option<wgpu::PipelineCache>,
    pub refusals: Refusals,
}

impl Order {
    pub fn compile(&self) -> Result<Pipeline, String> {
        let make = |device: &wgpu::Device| match self.fixed.kind {
            DrawKind::Compute => Pipeline::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&self.compiled.label),
                layout: Some(&self.layout),
                module: &self.modules[0],
                entry_point: None,
                compilation_options: Default::default(),
                cache: self.cache.as_ref(),
            })),
            _ => {
                let groups = self.compiled.groups.iter().enumerate();
                let entries = groups.flat_map(|(group, bindings)| bindings.iter().map(move |it| (group, it.entry)));
                Pipeline::Render(self.gpu.render_pipeline(entries, || render_pipeline(device, self)))
            }
        };
        self.gpu
            .catch_late(|| self.gpu.create(make), self.refusals.note_for(&self.compiled))
            .map_err(|error| error.to_string())
    }
}

fn render_pipeline(
    device: &wgpu::Device,
    Order { compiled, modules: [module, fragment_module], layout, fixed, target, cache, .. }: &Order,
) -> wgpu::RenderPipeline {
    let over_all = fixed.state.over_all();
    let (state, outputs) = if fixed.edges { (&over_all, 1) } else { (&fixed.state, compiled.outputs) };
    let solid = fixed.kind == DrawKind::Geometry;
    let buffers: Vec<_> = (fixed.streams.iter())
        .map(|stream| {
            Some(wgpu::VertexBufferLayout {
                array_stride: stream.stride,
                step_mode: stream.step_mode,
                attributes: &stream.attributes,
            })
        })
        .collect();
    let mut targets = target.color_targets(None, state.write_mask.unwrap_or(wgpu::ColorWrites::ALL));
    for (slot, color) in targets.iter_mut().flatten().enumerate() {
        if outputs >> slot & 1 == 0 || target.is_masked(slot) {
            color.write_mask = wgpu::ColorWrites::empty();
        } else {
            color.blend = state.blend(slot);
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
    let stand_in = (fixed.edges || (!compiled.has_fragment && !targets.is_empty())).then(|| {
        let white = "@fragment fn white() -> @location(0) vec4f { return vec4f(1.0); }";
        let source = wgpu::ShaderSource::Wgsl(if fixed.edges { white } else { "@fragment fn nothing() {}" }.into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    });
    let fragment = stand_in.as_ref().or(compiled.has_fragment.then_some(fragment_module));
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
            polygon_mode: if fixed.edges && triangles { wgpu::PolygonMode::Line } else { wgpu::PolygonMode::Fill },
            cull_mode: state.cull.unwrap_or(solid.then_some(wgpu::Face::Back)),
            ..Default::default()
        },
        depth_stencil,
        multisample: wgpu::MultisampleState {
            alpha_to_coverage_enabled: state.alpha_to_coverage && target.multisample().count > 1 && !targets.is_empty(),
            ..target.multisample()
        },
        multiview_mask: None,
        cache: cache.as_ref(),
    })
}
