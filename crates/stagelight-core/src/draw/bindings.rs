//! Finds what each name in a shader stands for.
//!
//! Later sources win: the shader's default, what a feature shares, the material, the pass's bindings, the stage's
//! link, and last the material's own links.

use std::ops::Range;

use glam::Vec4;
use naga::ScalarKind;
use smallvec::SmallVec;
use stagelight_assets::{AlphaMode, AlphaUse, Diagnostic, Sampler, TextureKind, TextureSlot, Wrap};
use stagelight_graph::PassInfo;
use stagelight_scene::{Material, MaterialId, Scene, TextureId};

use super::{Bound, Scope};
use crate::shader::{Binding, FlagSet, Member, Shaders};
use crate::store::{Resource, Sampling, TextureUse};
use crate::{Frame, SharedId};

/// Links are followed no further, which also ends a cycle made through the API.
const MAX_LINKS: usize = 16;

pub(super) type Chain = SmallVec<[MaterialId; 4]>;

/// The materials that override `own`, the strongest last.
pub(super) fn overriding(scene: &Scene, scope: &Scope, own: Option<MaterialId>) -> Chain {
    let link = |id: &MaterialId| scene.material(*id).ok()?.link;
    let starts = scope.links.iter().copied().chain(own.as_ref().and_then(link));
    starts.flat_map(|start| std::iter::successors(Some(start), link).take(MAX_LINKS)).collect()
}

/// A material's value for a name. Its cutoff and its textures' transforms are values too.
pub(super) fn material_value(material: &Material, name: &str) -> Option<Vec4> {
    let transform_row = || {
        let (texture, row) = name
            .strip_suffix("_u")
            .map(|texture| (texture, 0))
            .or(name.strip_suffix("_v").map(|texture| (texture, 1)))?;
        let slot = slot_of(material, texture)?;
        Some(slot.transform.matrix2.row(row).extend(slot.transform.translation[row]).extend(slot.uv_set as f32))
    };
    match material.alpha {
        AlphaMode::Mask(cutoff) if name == "alpha_cutoff" => Some(Vec4::splat(cutoff)),
        _ => material.uniform_value(name).or_else(transform_row),
    }
}

fn slot_of<'a>(material: &'a Material, name: &str) -> Option<&'a TextureSlot<TextureId>> {
    material.textures.iter().rfind(|(known, _)| known == name).map(|(_, slot)| slot)
}

/// The flags that say of a texture's name that it was drawn and not loaded, and that it holds depth.
pub(crate) fn texture_flags(shaders: &mut Shaders, name: &str, [is_drawn, is_depth]: [bool; 2], flags: &mut FlagSet) {
    for (kind, on) in [("DRAWN", is_drawn), ("DEPTH_IN", is_depth)] {
        flags.set(shaders.flag(&format!("{kind}_{}", name.to_uppercase())), on);
    }
}

/// Sets those flags for a material's cameras' textures, and for what overrides the pass's bindings.
pub(super) fn material_texture_flags(frame: &mut Frame, scope: &Scope, own: Option<MaterialId>, flags: &mut FlagSet) {
    let owners = own
        .map(|id| (id, false))
        .into_iter()
        .chain(overriding(&frame.scene, scope, own).into_iter().map(|id| (id, true)));
    for (material, overrides) in owners.filter_map(|(id, overrides)| Some((frame.scene.material(id).ok()?, overrides)))
    {
        for (name, slot) in &material.textures {
            let is_drawn = frame.scene.texture(slot.texture).is_ok_and(|data| data.levels.is_empty());
            if overrides || (is_drawn && scope.bound.iter().all(|(bound, _)| bound != name)) {
                texture_flags(&mut frame.shaders, name, [is_drawn, false], flags);
            }
        }
    }
}

/// Writes each member of a uniform into its bytes.
pub(super) fn fill_block(binding: &Binding, value: impl Fn(&Member) -> Vec4, bytes: &mut [u8]) {
    for member in binding.variables.iter().flat_map(|variable| &variable.members) {
        let value = value(member);
        let bits = match member.kind {
            ScalarKind::Sint => value.as_ivec4().as_uvec4().to_array(),
            ScalarKind::Uint => value.as_uvec4().to_array(),
            _ => value.to_array().map(f32::to_bits),
        };
        bytes[member.offset..][..member.components * 4]
            .copy_from_slice(bytemuck::cast_slice(&bits[..member.components]));
    }
}

/// The sources of one draw.
pub(super) struct Lookup<'a> {
    pub scope: &'a Scope,
    pub own: Option<MaterialId>,
    pub overriding: &'a [MaterialId],
}

enum TextureSource {
    Slot(TextureSlot<TextureId>),
    Pass(Resource),
    Nothing,
}

impl Lookup<'_> {
    /// The bytes of a uniform whose members are found by name.
    pub fn fill(&self, scene: &Scene, binding: &Binding, bytes: &mut Vec<u8>) {
        bytes.clear();
        bytes.resize(binding.size, 0);
        fill_block(binding, |member| self.value(scene, member), bytes);
    }

    fn value(&self, scene: &Scene, member: &Member) -> Vec4 {
        let from = |id: &MaterialId| material_value(scene.material(*id).ok()?, &member.name);
        let set_for = |owner: Option<MaterialId>| {
            let set =
                self.scope.uniforms.iter().rfind(|(material, name, _)| *material == owner && *name == member.name);
            set.map(|(.., value)| *value)
        };
        let strongest_first = self.overriding.iter().rev().chain(&self.own);
        set_for(None)
            .or_else(|| strongest_first.into_iter().find_map(|id| set_for(Some(*id)).or_else(|| from(id))))
            .unwrap_or(member.default)
    }

    /// The shared values that a buffer holds, with their places. None, if it takes its members from the material.
    pub fn shared_values(&self, frame: &Frame, group: usize, binding: &Binding) -> Vec<(SharedId, Range<usize>)> {
        let id = |name: &str| match self.scope.bound.iter().rfind(|(known, _)| known == name) {
            Some((_, Bound::Shared(id))) => Some(*id),
            _ => frame.shared.id(name).filter(|_| group == 0),
        };
        binding.variables.iter().filter_map(|variable| Some((id(&variable.name)?, variable.bytes.clone()))).collect()
    }

    /// What the pass or a feature offers under a name.
    pub fn offered(&self, frame: &Frame, info: &PassInfo, name: &str) -> Option<Resource> {
        self.bound(frame, info, name).or_else(|| frame.shared.find(name).cloned())
    }

    fn bound(&self, frame: &Frame, info: &PassInfo, name: &str) -> Option<Resource> {
        self.scope.bound.iter().rfind(|(known, _)| known == name).and_then(|(_, bound)| match *bound {
            Bound::Texture(part) => Some(Resource::Texture(info.view(part).clone())),
            Bound::Buffer(buffer) => Some(Resource::Buffer(info.buffer(buffer).clone())),
            Bound::Shared(id) => frame.shared.get(id).cloned(),
        })
    }

    fn texture_source(&self, frame: &Frame, info: &PassInfo, name: &str) -> TextureSource {
        let from = |id: &MaterialId| slot_of(frame.scene.material(*id).ok()?, name).cloned().map(TextureSource::Slot);
        (self.overriding.iter().rev().find_map(from))
            .or_else(|| self.bound(frame, info, name).map(TextureSource::Pass))
            .or_else(|| self.own.as_ref().and_then(from))
            .or_else(|| frame.shared.find(name).cloned().map(TextureSource::Pass))
            .unwrap_or(TextureSource::Nothing)
    }

    /// As `texture_source`, falling back on the shader's image.
    fn source_for(&self, frame: &mut Frame, info: &PassInfo, binding: &Binding) -> TextureSource {
        match (self.texture_source(frame, info, &binding.texture), &binding.hints.image) {
            (TextureSource::Nothing, Some(path)) => {
                frame.image(path).map_or(TextureSource::Nothing, |id| TextureSource::Slot(TextureSlot::new(id)))
            }
            (source, _) => source,
        }
    }

    /// `shader` is for messages.
    pub fn texture(
        &self,
        frame: &mut Frame,
        info: &PassInfo,
        binding: &Binding,
        shader: &str,
    ) -> Result<Resource, Diagnostic> {
        let source = self.source_for(frame, info, binding);
        if let (TextureSource::Nothing, true, Some((names, place))) =
            (&source, binding.hints.expected, &self.scope.offered)
        {
            let (name, list) = (&binding.name, names.join(", "));
            let message = format!("nothing binds the sampler \"{name}\" of {shader}; the pipeline binds {list} here");
            let problem = Diagnostic::warning("unbound-sampler", message).at(place.clone());
            frame.report(problem.help("name it in a <BindBuffer>, or in a material's <Sampler>"));
        }
        if let TextureSource::Pass(resource) = source {
            return Ok(resource);
        }
        let wgpu::BindingType::Texture { sample_type, view_dimension, .. } = binding.entry.ty else {
            return Err(Diagnostic::error(
                "unbound-texture",
                format!("nothing is bound to the storage texture \"{}\"", binding.name),
            ));
        };
        if let TextureSource::Slot(slot) = source
            && let Ok(data) = frame.scene.texture(slot.texture)
            && !crate::store::is_placeholder(data)
        {
            // A camera's texture holds colour, whichever slot first shows it.
            let srgb =
                (slot.srgb.unwrap_or(binding.hints.srgb) || data.levels.is_empty()) && !frame.scene.gamma_space();
            let shape = if data.kind == TextureKind::Cube {
                wgpu::TextureViewDimension::Cube
            } else {
                wgpu::TextureViewDimension::D2
            };
            let layered = view_dimension == wgpu::TextureViewDimension::D2Array
                && data.kind != TextureKind::Cube
                && !data.levels.is_empty();
            let waste = Sampling::of(&frame.gpu).waste(data);
            let view = if shape == view_dimension || layered {
                let alpha = self.own.and_then(|id| frame.scene.material(id).ok()).map_or(AlphaUse::Data, |own| {
                    AlphaUse::of(&binding.name, own.alpha, own.uniform_value("base_color").map_or(1.0, |color| color.w))
                });
                frame.textures.view(&frame.gpu, slot.texture, data, TextureUse { srgb, layered, alpha })
            } else {
                let message = format!(
                    "the texture \"{}\" is {shape:?}, but \"{}\" needs {view_dimension:?}",
                    data.name, binding.name
                );
                Err(Diagnostic::warning("texture-shape", message))
            };
            if let Some(waste) = waste {
                frame.report(waste);
            }
            match view {
                Ok(view) => return Ok(Resource::Texture(view)),
                Err(problem) => frame.report(problem),
            }
        }
        let color = binding.hints.default.unwrap_or(Vec4::ONE);
        Ok(Resource::Texture(frame.textures.stand_in(&frame.gpu, color, view_dimension, sample_type)))
    }

    pub fn sampler(&self, frame: &mut Frame, info: &PassInfo, binding: &Binding) -> Resource {
        if let Some(shared @ Resource::Sampler(_)) = frame.shared.find(&binding.name) {
            return shared.clone();
        }
        let mut clamping = Sampler::default();
        clamping.wrap = [Wrap::Clamp; 2];
        let (sampler, anisotropy) = match self.source_for(frame, info, binding) {
            TextureSource::Slot(slot) => (slot.sampler.or(binding.hints.sampler).unwrap_or_default(), frame.anisotropy),
            _ => (binding.hints.sampler.unwrap_or(clamping), 1),
        };
        let compares = binding.entry.ty == wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        Resource::Sampler(frame.textures.sampler(&frame.gpu, sampler, anisotropy, compares))
    }
}
