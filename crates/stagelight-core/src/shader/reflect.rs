//! Validates linked text, and lists what it binds, reads and writes.

use std::num::NonZero;

use glam::Vec4;
use naga::{AddressSpace, ImageClass, ImageDimension, ScalarKind, TypeInner};
use stagelight_assets::{Diagnostic, Place};

use super::link::{Linked, Origin};
use super::packing::{BLOCKS, SLOT};
use super::source::TextureHints;
use super::texture_arrays::{SEAT, TEXTURES_AN_ARRAY};
use super::{facts, hooks, locate};

/// One member of a uniform struct that takes its value from a material.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub name: String,
    /// How the linked text names it, within its block.
    pub path: String,
    /// From the start of the buffer.
    pub offset: usize,
    pub components: usize,
    pub kind: ScalarKind,
    pub default: Vec4,
}

/// One variable of the source, and its place in a buffer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    pub name: String,
    pub bytes: std::ops::Range<usize>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Binding {
    /// As the shader's author wrote it.
    pub name: String,
    pub entry: wgpu::BindGroupLayoutEntry,
    /// For a sampler, those of its texture.
    pub hints: TextureHints,
    /// For a sampler, the name of the texture that it reads.
    pub texture: String,
    /// For a buffer, what it holds.
    pub variables: Vec<Variable>,
    /// For a texture, whether it must be as large as the target.
    pub by_pixel: bool,
    /// Bytes of a uniform.
    pub size: usize,
}

/// A valid shader. Materials whose shaders link to the same text share one.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub label: String,
    pub module: naga::Module,
    pub groups: [Vec<Binding>; 2],
    /// A bit for each vertex input location.
    pub inputs: u32,
    /// A bit for each colour buffer written.
    pub outputs: u32,
    pub has_fragment: bool,
    /// Whether it calls the hooks that add direct light.
    pub lit: bool,
    pub discards: bool,
    pub reads_frame_color: bool,
    /// Whether what it draws can change with the clock alone.
    pub reads_time: bool,
    pub workgroup_size: [u32; 3],
    /// If it reads its material's values from the table: the block whose bytes those rows hold.
    pub material_rows: Option<Binding>,
}

fn validate(linked: &Linked, wgsl: &str) -> Result<(naga::Module, naga::valid::ModuleInfo), Diagnostic> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| {
        let spans: Vec<_> = error.labels().filter_map(|(span, _)| span.to_range()).collect();
        let notes = error.labels().map(|(_, note)| note).filter(|note| !note.is_empty());
        locate::type_error(linked, &notes.fold(error.message().to_owned(), |text, note| text + "; " + note), &spans)
    })?;
    use naga::valid::Capabilities as C;
    let arrays = C::TEXTURE_AND_SAMPLER_BINDING_ARRAY | C::TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING;
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), C::default() | arrays);
    let info = validator.validate(&module).map_err(|error| {
        let mut spans: Vec<_> = error.spans().filter_map(|(span, _)| span.to_range()).collect();
        spans.reverse();
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
        locate::type_error(linked, &causes.last().map(ToString::to_string).unwrap_or_default(), &spans)
    })?;
    Ok((module, info))
}

/// `packed` is the linked text after [`pack`](super::packing::pack).
pub(super) fn compile(linked: &Linked, packed: &str, label: &str) -> Result<Compiled, Diagnostic> {
    // Only the text from before packing leads back to the author's lines.
    let (module, info) =
        validate(linked, packed).map_err(|problem| validate(linked, &linked.wgsl).err().unwrap_or(problem))?;

    let mut reads_time = false;
    let mut groups = [Vec::new(), Vec::new()];
    for (handle, variable) in module.global_variables.iter() {
        let Some(slot) = &variable.binding else { continue };
        let origin = |variable: &naga::GlobalVariable| variable.name.as_ref().and_then(|name| linked.origins.get(name));

        let mut visibility = wgpu::ShaderStages::empty();
        let mut pair = None;
        for (at, entry) in module.entry_points.iter().enumerate() {
            let usage = info.get_entry_point(at);
            if !usage[handle].is_empty() {
                visibility |= match entry.stage {
                    naga::ShaderStage::Vertex => wgpu::ShaderStages::VERTEX,
                    naga::ShaderStage::Fragment => wgpu::ShaderStages::FRAGMENT,
                    _ => wgpu::ShaderStages::COMPUTE,
                };
            }
            let sampled = usage.sampling_set.iter().filter(|key| key.image == handle || key.sampler == handle);
            pair = pair.or(sampled.map(|key| key.image).min());
        }
        let size = module.types[variable.ty].inner.size(module.to_ctx()) as usize;
        let Some(own) = origin(variable) else {
            let ty = wgpu::BindingType::Buffer {
                ty: match variable.space {
                    AddressSpace::Uniform => wgpu::BufferBindingType::Uniform,
                    _ => wgpu::BufferBindingType::Storage { read_only: true },
                },
                has_dynamic_offset: false,
                min_binding_size: None,
            };
            groups[slot.group as usize].push(Binding {
                name: BLOCKS[slot.group as usize].into(),
                entry: wgpu::BindGroupLayoutEntry { binding: slot.binding, visibility, ty, count: None },
                hints: TextureHints::default(),
                texture: String::new(),
                variables: packed_variables(&module, variable.ty, linked),
                by_pixel: false,
                size,
            });
            continue;
        };
        reads_time |= own.item == "view" && facts::reads_member(&module, handle, "time");
        let texture = pair.and_then(|image| origin(&module.global_variables[image])).unwrap_or(own);
        // Only `texture_arrays` writes these.
        let (element, count) = match module.types[variable.ty].inner {
            TypeInner::BindingArray { base, .. } if packed.contains(SEAT) => (base, NonZero::new(TEXTURES_AN_ARRAY)),
            _ => (variable.ty, None),
        };
        let ty =
            binding_type(&module, (variable.space, element), pair.is_some(), own.item == "view").ok_or_else(|| {
                let message = format!("\"{}\" has a type that cannot be bound", own.item);
                Diagnostic::error("shader-type", message).at(Place::file(own.module.name.clone()))
            })?;
        let hints = [own, texture].into_iter().find_map(|origin| origin.module.textures.get(&origin.item));
        groups[slot.group as usize].push(Binding {
            name: own.name(),
            entry: wgpu::BindGroupLayoutEntry { binding: slot.binding, visibility, ty, count },
            hints: hints.cloned().unwrap_or_default(),
            texture: texture.name(),
            variables: vec![describe(&module, variable.ty, 0, own, linked)],
            by_pixel: facts::loads_own_pixel(&module, handle),
            size,
        });
    }
    for group in groups.iter_mut() {
        group.sort_by_key(|binding| binding.entry.binding);
    }

    let lit = (module.functions.iter().filter_map(|(_, function)| linked.origins.get(function.name.as_ref()?)))
        .any(|origin| origin.item == "direct" && &*origin.module.name == hooks::MODULE);
    let entry = |stage| module.entry_points.iter().find(|entry| entry.stage == stage);
    let arguments = entry(naga::ShaderStage::Vertex).into_iter().flat_map(|entry| &entry.function.arguments);
    let result = entry(naga::ShaderStage::Fragment).and_then(|entry| entry.function.result.as_ref());
    Ok(Compiled {
        label: label.into(),
        reads_frame_color: groups.iter().flatten().any(|binding| binding.name == "frame_color"),
        groups,
        inputs: arguments.fold(0, |bits, input| bits | locations(&module, input.ty, input.binding.as_ref())),
        outputs: result.map_or(0, |result| locations(&module, result.ty, result.binding.as_ref())),
        lit,
        has_fragment: entry(naga::ShaderStage::Fragment).is_some(),
        reads_time,
        discards: facts::discards(&module),
        workgroup_size: entry(naga::ShaderStage::Compute).map_or([0; 3], |entry| entry.workgroup_size),
        material_rows: None,
        module,
    })
}

impl Compiled {
    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.groups.iter().flatten().find(|binding| binding.name == name)
    }

    /// Only a shader with uniforms in buffers of their own has a fourth.
    pub(super) fn skip_fourth_uniforms(&mut self) {
        let stages = [wgpu::ShaderStages::VERTEX, wgpu::ShaderStages::FRAGMENT, wgpu::ShaderStages::COMPUTE];
        for (below, stage) in (1..).zip(stages) {
            skip_fourth_uniform(&mut self.groups, stage, below);
        }
    }
}

/// Mesa 22.3's lavapipe overruns an array, and crashes, when a branch depends on a stage's fourth uniform buffer.
/// This gives that place to a second binding of a buffer, which the shader never reads, `below` the fourth's number.
fn skip_fourth_uniform(groups: &mut [Vec<Binding>; 2], stage: wgpu::ShaderStages, below: u32) {
    let is_uniform = |binding: &Binding| {
        matches!(binding.entry.ty, wgpu::BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, .. })
    };
    let places = (0..2).flat_map(|group| (0..groups[group].len()).map(move |at| (group, at)));
    let uniforms: Vec<(usize, usize)> = places
        .filter(|&(group, at)| is_uniform(&groups[group][at]) && groups[group][at].entry.visibility.contains(stage))
        .collect();
    let [_, _, third, (group, at), ..] = uniforms[..] else { return };
    let fourth = &groups[group][at];
    // A second view would need a second dynamic offset.
    let mut unread =
        if fourth.entry.ty.has_dynamic_offset() { groups[third.0][third.1].clone() } else { fourth.clone() };
    (unread.entry.binding, unread.entry.visibility) = (fourth.entry.binding - below, stage);
    groups[group].push(unread);
    groups[group].sort_by_key(|binding| binding.entry.binding);
}

fn locations(module: &naga::Module, ty: naga::Handle<naga::Type>, binding: Option<&naga::Binding>) -> u32 {
    match (binding, &module.types[ty].inner) {
        (Some(naga::Binding::Location { location, .. }), _) => 1_u32.checked_shl(*location).unwrap_or(0),
        (None, TypeInner::Struct { members, .. }) => {
            members.iter().fold(0, |bits, member| bits | locations(module, member.ty, member.binding.as_ref()))
        }
        _ => 0,
    }
}

fn packed_variables(module: &naga::Module, block: naga::Handle<naga::Type>, linked: &Linked) -> Vec<Variable> {
    let members_of = |ty: naga::Handle<naga::Type>| match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => &members[..],
        _ => &[],
    };
    let described = members_of(block).iter().filter_map(|slot| {
        let own = linked.origins.get(slot.name.as_ref()?)?;
        let is_wrapped = module.types[slot.ty].name.as_ref().is_some_and(|name| name.ends_with(SLOT));
        let ty = if is_wrapped { members_of(slot.ty).first()?.ty } else { slot.ty };
        let mut variable = describe(module, ty, slot.offset as usize, own, linked);
        let within = if is_wrapped { ".value" } else { "" };
        for member in &mut variable.members {
            member.path = format!("{}{within}{}", slot.name.as_ref()?, member.path);
        }
        Some(variable)
    });
    described.collect()
}

fn describe(
    module: &naga::Module,
    ty: naga::Handle<naga::Type>,
    start: usize,
    own: &Origin,
    linked: &Linked,
) -> Variable {
    let bytes = start..start + module.types[ty].inner.size(module.to_ctx()) as usize;
    Variable { name: own.name(), bytes, members: members(module, ty, start, own, linked) }
}

/// The scalars and vectors of a uniform. One that is no struct is its own only member.
fn members(
    module: &naga::Module,
    ty: naga::Handle<naga::Type>,
    start: usize,
    own: &Origin,
    linked: &Linked,
) -> Vec<Member> {
    let is_struct = matches!(module.types[ty].inner, TypeInner::Struct { .. });
    let member = |name: &str, ty: naga::Handle<naga::Type>, offset: u32, default: Option<Vec4>| {
        let (size, scalar) = module.types[ty].inner.vector_size_and_scalar()?;
        let components = size.map_or(1, |size| size as usize);
        Some(Member {
            name: name.into(),
            path: if is_struct { format!(".{name}") } else { String::new() },
            offset: start + offset as usize,
            components,
            kind: scalar.kind,
            default: default.unwrap_or_default(),
        })
    };
    let TypeInner::Struct { members, .. } = &module.types[ty].inner else {
        let default = own.module.textures.get(&own.item).and_then(|hints| hints.default);
        return member(&own.name(), ty, 0, default).into_iter().collect();
    };
    let origin = module.types[ty].name.as_ref().and_then(|name| linked.origins.get(name));
    let described = members.iter().filter_map(|field| {
        let name = field.name.clone()?;
        let default = origin.and_then(|origin| origin.module.defaults.get(&(origin.item.clone(), name.clone())));
        member(&name, field.ty, field.offset, default.copied())
    });
    described.collect()
}

fn binding_type(
    module: &naga::Module,
    (space, ty): (AddressSpace, naga::Handle<naga::Type>),
    sampled: bool,
    dynamic: bool,
) -> Option<wgpu::BindingType> {
    use wgpu::{BindingType as B, TextureSampleType as T, TextureViewDimension as D};
    let buffer = |ty| B::Buffer { ty, has_dynamic_offset: dynamic, min_binding_size: None };
    Some(match (space, &module.types[ty].inner) {
        (AddressSpace::Uniform, _) => buffer(wgpu::BufferBindingType::Uniform),
        (AddressSpace::Storage { access }, _) => {
            buffer(wgpu::BufferBindingType::Storage { read_only: !access.contains(naga::StorageAccess::STORE) })
        }
        (_, TypeInner::Sampler { comparison: true }) => B::Sampler(wgpu::SamplerBindingType::Comparison),
        (_, TypeInner::Sampler { comparison: false }) => B::Sampler(wgpu::SamplerBindingType::Filtering),
        (_, TypeInner::Image { dim, arrayed, class }) => {
            let view_dimension = match (dim, arrayed) {
                (ImageDimension::D2, false) => D::D2,
                (ImageDimension::D2, true) => D::D2Array,
                (ImageDimension::Cube, false) => D::Cube,
                (ImageDimension::D3, _) => D::D3,
                _ => return None,
            };
            let (sample_type, multisampled) = match *class {
                ImageClass::Depth { multi } => (T::Depth, multi),
                ImageClass::Sampled { kind: ScalarKind::Uint, multi } => (T::Uint, multi),
                ImageClass::Sampled { kind: ScalarKind::Sint, multi } => (T::Sint, multi),
                // A texture that is only loaded from need not be filterable, so it can be a depth buffer.
                ImageClass::Sampled { multi, .. } => (T::Float { filterable: sampled }, multi),
                ImageClass::Storage { format, access } if !access.contains(naga::StorageAccess::LOAD) => {
                    let access = wgpu::StorageTextureAccess::WriteOnly;
                    return Some(B::StorageTexture { access, format: storage_format(format)?, view_dimension });
                }
                _ => return None,
            };
            B::Texture { sample_type, view_dimension, multisampled }
        }
        _ => return None,
    })
}

fn storage_format(format: naga::StorageFormat) -> Option<wgpu::TextureFormat> {
    use {naga::StorageFormat as S, wgpu::TextureFormat as T};
    Some(match format {
        S::Rgba8Unorm => T::Rgba8Unorm,
        S::Rgba16Float => T::Rgba16Float,
        S::Rgba32Float => T::Rgba32Float,
        S::Rgba32Uint => T::Rgba32Uint,
        S::Rg32Float => T::Rg32Float,
        S::R32Float => T::R32Float,
        S::R32Uint => T::R32Uint,
        _ => return None,
    })
}
