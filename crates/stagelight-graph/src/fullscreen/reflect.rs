//! Reads a full-screen shader's bindings, and declares what it really uses.

use wgpu::naga::{self, AddressSpace, ImageClass, ImageDimension, ScalarKind, TypeInner};
use wgpu::{BindingType, BufferBindingType, BufferUsages, SamplerBindingType, TextureSampleType, TextureViewDimension};

use super::Bound;
use crate::{PassBuilder, TextureDesc};

pub(super) const VERTEX_ENTRY: &str = "stagelight_fullscreen_vertex";

/// Goes after the user's text, so that their line numbers hold.
const VERTEX: &str = "
struct StagelightFullscreenVertex { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn stagelight_fullscreen_vertex(@builtin(vertex_index) index: u32) -> StagelightFullscreenVertex {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return StagelightFullscreenVertex(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
";

pub(super) enum Source {
    Bound(Bound),
    Sampler,
}

pub(super) struct Binding {
    pub entry: wgpu::BindGroupLayoutEntry,
    pub source: Source,
}

pub(super) struct Shader {
    pub wgsl: String,
    pub bindings: Vec<Binding>,
}

pub(super) fn reflect(fragment: &str, bound: &[(String, Bound)], b: &mut PassBuilder) -> Result<Shader, String> {
    let wgsl = [fragment.trim_start_matches('\u{feff}'), VERTEX].concat();
    let module = naga::front::wgsl::parse_str(&wgsl).map_err(|error| error.emit_to_string(&wgsl))?;
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all());
    let analysis = validator.validate(&module).map_err(|error| error.emit_to_string(&wgsl))?;
    let mut fragments = module.entry_points.iter().enumerate().filter(|(_, e)| e.stage == naga::ShaderStage::Fragment);
    let (Some((entry_point, _)), None) = (fragments.next(), fragments.next()) else {
        return Err("the shader must have exactly one @fragment function".into());
    };
    let function = analysis.get_entry_point(entry_point);

    let variables =
        || module.global_variables.iter().filter_map(|(id, v)| Some((id, v, v.name.as_deref()?, v.binding?)));
    for (index, (name, _)) in bound.iter().enumerate() {
        if !variables().any(|(_, _, known, _)| known == name) {
            let known: Vec<_> = variables().map(|(_, _, known, _)| known).collect();
            return Err(format!("the shader has no binding {name:?}; it has {known:?}"));
        } else if bound[..index].iter().any(|(earlier, _)| earlier == name) {
            return Err(format!("{name:?} is bound twice; bind it once"));
        }
    }

    let find = |name: &str| bound.iter().find(|(known, _)| known == name).map(|&(_, bound)| bound);
    let filterable = |name: &str, b: &PassBuilder| match find(name) {
        Some(Bound::Texture(part)) => b.desc(part.texture()).is_some_and(is_filterable),
        _ => false,
    };
    let mut bindings = Vec::new();
    for (id, variable, name, place) in variables().filter(|&(id, ..)| !function[id].is_empty()) {
        if place.group != 0 {
            return Err(format!("{name:?} is in group {}; move it to @group(0)", place.group));
        }
        let ty = match (&module.types[variable.ty].inner, variable.space, find(name)) {
            (TypeInner::Sampler { comparison: true }, _, None) => BindingType::Sampler(SamplerBindingType::Comparison),
            (TypeInner::Sampler { .. }, _, None) => {
                let mut images = function.sampling_set.iter().filter(|pair| pair.sampler == id);
                let filters =
                    images.all(|pair| filterable(module.global_variables[pair.image].name.as_deref().unwrap_or(""), b));
                BindingType::Sampler(if filters {
                    SamplerBindingType::Filtering
                } else {
                    SamplerBindingType::NonFiltering
                })
            }
            (_, _, None) => return Err(format!("nothing is bound to {name:?}; call read or read_buffer")),
            (&TypeInner::Image { dim, arrayed, class }, _, Some(Bound::Texture(part))) => {
                b.read(part);
                texture_type(dim, arrayed, class, filterable(name, b))
                    .ok_or_else(|| format!("{name:?} must be a sampled 2D, array or cube texture"))?
            }
            (_, AddressSpace::Uniform, Some(Bound::Buffer(buffer))) => {
                b.read_buffer(buffer, BufferUsages::UNIFORM);
                buffer_type(BufferBindingType::Uniform, &module, variable)
            }
            (_, AddressSpace::Storage { access: naga::StorageAccess::LOAD }, Some(Bound::Buffer(buffer))) => {
                b.read_buffer(buffer, BufferUsages::STORAGE);
                buffer_type(BufferBindingType::Storage { read_only: true }, &module, variable)
            }
            _ => {
                return Err(format!(
                    "{name:?} does not fit what is bound to it; use read for a texture, \
                     and read_buffer for a uniform or a read-only storage buffer"
                ));
            }
        };
        let visibility = wgpu::ShaderStages::FRAGMENT;
        let entry = wgpu::BindGroupLayoutEntry { binding: place.binding, visibility, ty, count: None };
        bindings.push(Binding { entry, source: find(name).map_or(Source::Sampler, Source::Bound) });
    }
    Ok(Shader { wgsl, bindings })
}

fn is_filterable(desc: TextureDesc) -> bool {
    desc.samples == 1 && desc.format.sample_type(None, None) == Some(TextureSampleType::Float { filterable: true })
}

fn buffer_type(ty: BufferBindingType, module: &naga::Module, variable: &naga::GlobalVariable) -> BindingType {
    let size = module.types[variable.ty].inner.size(module.to_ctx());
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: wgpu::BufferSize::new(size.into()) }
}

fn texture_type(dim: ImageDimension, arrayed: bool, class: ImageClass, filterable: bool) -> Option<BindingType> {
    let view_dimension = match (dim, arrayed) {
        (ImageDimension::D2, false) => TextureViewDimension::D2,
        (ImageDimension::D2, true) => TextureViewDimension::D2Array,
        (ImageDimension::D3, false) => TextureViewDimension::D3,
        (ImageDimension::Cube, false) => TextureViewDimension::Cube,
        (ImageDimension::Cube, true) => TextureViewDimension::CubeArray,
        _ => return None,
    };
    let (sample_type, multisampled) = match class {
        ImageClass::Sampled { kind: ScalarKind::Uint, multi } => (TextureSampleType::Uint, multi),
        ImageClass::Sampled { kind: ScalarKind::Sint, multi } => (TextureSampleType::Sint, multi),
        ImageClass::Sampled { multi, .. } => (TextureSampleType::Float { filterable }, multi),
        ImageClass::Depth { multi } => (TextureSampleType::Depth, multi),
        _ => return None,
    };
    Some(BindingType::Texture { sample_type, view_dimension, multisampled })
}
