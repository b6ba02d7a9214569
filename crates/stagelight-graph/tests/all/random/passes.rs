//! Passes whose results depend on all that they declare, so that a wrong decision changes a pixel.

use std::collections::HashMap;

use stagelight_graph::{BufferRef, Init, Pass, PassBuilder, PassInfo, TargetLayout, TexturePart, TextureRef};
use wgpu::BufferUsages;

use crate::support::VIEW;

/// One row of the view takes the 256 bytes that copies align to.
pub const BUFFER_BYTES: u64 = 256 * VIEW[1] as u64;

const NOISE: &str = "
    @group(0) @binding(0) var source: texture_2d<f32>;
    fn noise(at: vec2u, salt: u32) -> vec4f {
        var seed = pack4x8unorm(textureLoad(source, at % textureDimensions(source), 0));
        seed = (seed ^ (salt * 0x9e3779b9u) ^ (at.x + at.y * 8u)) * 0x85ebca6bu;
        seed = (seed ^ (seed >> 15u)) * 0xc2b2ae35u;
        return unpack4x8unorm(seed ^ (seed >> 13u));
    }";

const VERTEX: &str = "
    struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) salt: u32 }
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
        let corner = vec2f(f32(index % 3u & 1u), f32(index % 3u >> 1u)) * 4.0 - 1.0;
        let salt = index / 3u;
        return Corner(vec4(corner, 0.1 + f32(salt % 7u) * 0.1 + corner.x * 0.04, 1.0), salt);
    }";

const COMPUTE: &str = "
    @group(0) @binding(1) var output: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {
        textureStore(output, at.xy, noise(at.xy, 99u));
    }";

#[derive(Default)]
pub struct Context {
    /// Bit `n % 64` is set if pass `n` has no work.
    pub idle: u64,
    pipelines: HashMap<(TargetLayout, bool), wgpu::RenderPipeline>,
    compute: Option<wgpu::ComputePipeline>,
    layouts: HashMap<bool, wgpu::BindGroupLayout>,
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub colors: Vec<(TexturePart, Init)>,
    pub depth: Option<(TextureRef, Init)>,
    pub resolve: Option<TexturePart>,
    pub source: TexturePart,
    pub no_draw: bool,
    pub subset: u8,
    pub scissor: bool,
}

#[derive(Clone, Debug)]
pub enum Job {
    Draw(Draw),
    Resolve(TextureRef, TextureRef),
    /// Writes the left half only, unless the flag is set.
    Compute(TexturePart, TextureRef, bool),
    Save(TextureRef, BufferRef),
    Restore(BufferRef, TextureRef),
}

pub struct RandomPass {
    pub job: Job,
    pub number: u32,
    pub bind_groups: HashMap<u64, wgpu::BindGroup>,
}

impl Draw {
    /// Otherwise it blends, and tests depth.
    fn overwrites(&self) -> bool {
        self.colors.iter().any(|(_, init)| *init == Init::Overwrite)
    }
}

impl Context {
    fn layout(&mut self, device: &wgpu::Device, compute: bool) -> wgpu::BindGroupLayout {
        let view_dimension = wgpu::TextureViewDimension::D2;
        let sample_type = wgpu::TextureSampleType::Float { filterable: false };
        let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureFormat::Rgba8Unorm);
        let visibility = if compute { wgpu::ShaderStages::COMPUTE } else { wgpu::ShaderStages::FRAGMENT };
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = [
            entry(0, wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }),
            entry(1, wgpu::BindingType::StorageTexture { access, format, view_dimension }),
        ];
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries[..1 + usize::from(compute)] };
        self.layouts.entry(compute).or_insert_with(|| device.create_bind_group_layout(&descriptor)).clone()
    }
}

fn program(
    device: &wgpu::Device,
    bindings: &wgpu::BindGroupLayout,
    wgsl: String,
) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(bindings)], ..Default::default() };
    (
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        device.create_pipeline_layout(&layout),
    )
}

fn draw_pipeline(info: &PassInfo, bindings: &wgpu::BindGroupLayout, overwrites: bool) -> wgpu::RenderPipeline {
    let targets = info.layout();
    let fields: String = targets.slots().map(|slot| format!("@location({slot}) c{slot}: vec4f,")).collect();
    let values: String =
        (0..targets.slots().count()).map(|n| format!("noise(vec2u(c.at.xy), c.salt * 8u + {n}u),")).collect();
    let fragment = match fields.as_str() {
        "" => "@fragment fn fragment(c: Corner) {}".into(),
        _ => format!("struct Out {{ {fields} }} @fragment fn fragment(c: Corner) -> Out {{ return Out({values}); }}"),
    };
    let (module, layout) = &program(info.device(), bindings, [NOISE, VERTEX, &fragment].concat());
    let compare = if overwrites { wgpu::CompareFunction::Always } else { wgpu::CompareFunction::Less };
    let colors =
        &targets.color_targets((!overwrites).then_some(wgpu::BlendState::ALPHA_BLENDING), wgpu::ColorWrites::ALL);
    let (entry_point, options) = (None, wgpu::PipelineCompilationOptions::default);
    info.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState { module, entry_point, compilation_options: options(), buffers: &[] },
        primitive: Default::default(),
        depth_stencil: targets.depth_stencil(compare, true),
        multisample: targets.multisample(),
        fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: options(), targets: colors }),
        multiview_mask: None,
        cache: None,
    })
}

fn compute_pipeline(device: &wgpu::Device, bindings: &wgpu::BindGroupLayout) -> wgpu::ComputePipeline {
    let (module, layout) = &program(device, bindings, [NOISE, COMPUTE].concat());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(layout),
        module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

impl Pass<Context> for RandomPass {
    fn setup(&mut self, b: &mut PassBuilder) {
        match &self.job {
            Job::Draw(draw) => {
                draw.colors.iter().for_each(|&(part, init)| _ = b.color(part, init));
                draw.depth.into_iter().for_each(|(texture, init)| _ = b.depth(texture, init));
                draw.resolve.into_iter().for_each(|into| _ = b.resolve(draw.colors[0].0, into));
                if draw.scissor {
                    b.sets_dynamic_state();
                }
                match draw.subset {
                    _ if draw.no_draw => b.no_draw(),
                    0 => b.read(draw.source),
                    1 => b.read(draw.source).allow_subset_merge(),
                    _ => b.read(draw.source).allow_shifted_merge(),
                }
            }
            &Job::Resolve(from, into) => b.resolve(from, into),
            &Job::Compute(source, output, false) => b.compute().read(source).write_storage(output),
            &Job::Compute(source, output, true) => b.compute().read(source).write_storage(output).overwrites(),
            &Job::Save(from, to) => b.copy_from(from).write_buffer(to, BufferUsages::COPY_DST).overwrites(),
            &Job::Restore(from, to) => b.read_buffer(from, BufferUsages::COPY_SRC).copy_to(to).overwrites(),
        };
    }

    fn has_work(&self, ctx: &Context) -> bool {
        !matches!(self.job, Job::Draw(_)) || ctx.idle >> (self.number % 64) & 1 == 0
    }

    fn prepare(&mut self, info: &PassInfo, ctx: &mut Context) {
        let device = info.device();
        let layout = &ctx.layout(device, matches!(self.job, Job::Compute(..)));
        let views = match &self.job {
            Job::Draw(draw) => {
                let key = (*info.layout(), draw.overwrites());
                ctx.pipelines.entry(key).or_insert_with(|| draw_pipeline(info, layout, key.1));
                vec![info.view(draw.source)]
            }
            &Job::Compute(source, output, _) => {
                ctx.compute.get_or_insert_with(|| compute_pipeline(device, layout));
                vec![info.view(source), info.view(output)]
            }
            _ => return,
        };
        self.bind_groups.entry(info.generation()).or_insert_with(|| {
            let entry =
                |(binding, view)| wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(view) };
            let entries = &(0..).zip(views).map(entry).collect::<Vec<_>>();
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        });
    }

    fn render(&mut self, pass: &mut wgpu::RenderPass<'_>, info: &PassInfo, ctx: &mut Context) {
        let Job::Draw(draw) = &self.job else { unreachable!("only draws record render commands") };
        if draw.scissor && !draw.overwrites() {
            pass.set_scissor_rect(1, 1, 2, 3);
        }
        pass.set_pipeline(&ctx.pipelines[&(*info.layout(), draw.overwrites())]);
        pass.set_bind_group(0, &self.bind_groups[&info.generation()], &[]);
        pass.draw(self.number * 3..self.number * 3 + 3, 0..1);
    }

    fn compute(&mut self, pass: &mut wgpu::ComputePass<'_>, info: &PassInfo, ctx: &mut Context) {
        let Job::Compute(_, output, whole) = self.job else { unreachable!("only compute jobs dispatch") };
        let [width, height] = info.size(output);
        pass.set_pipeline(ctx.compute.as_ref().unwrap());
        pass.set_bind_group(0, &self.bind_groups[&info.generation()], &[]);
        pass.dispatch_workgroups(if whole { width } else { width / 2 }, height, 1);
    }

    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, info: &PassInfo, _: &mut Context) {
        let (Job::Save(texture, buffer) | Job::Restore(buffer, texture)) = self.job else { unreachable!("not a copy") };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
        let (texture, buffer) =
            (info.texture(texture), wgpu::TexelCopyBufferInfo { buffer: info.buffer(buffer), layout });
        match self.job {
            Job::Save(..) => encoder.copy_texture_to_buffer(texture.as_image_copy(), buffer, texture.size()),
            _ => encoder.copy_buffer_to_texture(buffer, texture.as_image_copy(), texture.size()),
        }
    }
}
