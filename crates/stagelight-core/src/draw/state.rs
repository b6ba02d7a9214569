//! One pipeline with its bindings.

use std::sync::Arc;

use stagelight_assets::Diagnostic;
use stagelight_graph::PassInfo;

use super::Scope;
use super::bindings::{Chain, Lookup, overriding};
use super::families::Owner;
use super::pipelines::{Fixed, Pipeline};
use crate::Frame;
use crate::shader::Compiled;
use crate::store::Resource;

/// A pipeline and its two bind groups.
pub(super) type Ready = (Pipeline, [Option<Arc<wgpu::BindGroup>>; 2]);

pub(super) struct State {
    pub compiled: Arc<Compiled>,
    pub fixed: Fixed,
    /// Whether it is a stock context that blends.
    pub blends_over: bool,
    /// `None` if the shader binds nothing of a material's.
    pub owner: Option<Owner>,
    /// Whether group 0 has the view, at a dynamic offset.
    pub uses_view: bool,
    /// `None` until prepared, and after a failure.
    pub ready: Option<Ready>,
    /// What it had before the last change of storage, which a ping-pong history brings back in every other frame.
    pub previous: Option<Ready>,
    /// How many of its pass's choices hold it.
    pub users: u32,
    overriding: Chain,
    /// By group and position, the buffers of uniforms that are filled by name.
    uniforms: Vec<(usize, usize, wgpu::Buffer)>,
    /// Likewise, those that hold shared values, or the place of its rows in the table of materials.
    blocks: Vec<(usize, usize, Arc<wgpu::Buffer>)>,
}

impl State {
    pub fn new(
        frame: &mut Frame,
        compiled: Arc<Compiled>,
        fixed: Fixed,
        owner: Option<Owner>,
        blends_over: bool,
    ) -> Self {
        let mut blocks = Vec::new();
        if let (Some(block), Some(Owner::Family(family))) = (&compiled.material_rows, owner) {
            let place = frame.material_table.hold(&frame.gpu, &frame.scene, &frame.families, block, family);
            let places = compiled.groups[1].iter().enumerate().filter(|(_, binding)| binding.name == block.name);
            blocks.extend(places.map(|(at, _)| (1, at, place.clone())));
        }
        let uses_view = compiled.groups[0].iter().any(|binding| binding.entry.ty.has_dynamic_offset());
        let (ready, previous, users, overriding, uniforms) = Default::default();
        Self { compiled, fixed, blends_over, owner, uses_view, ready, previous, users, overriding, uniforms, blocks }
    }

    /// Makes its pipeline and bind groups, and fills the uniforms that are new.
    pub fn bind_afresh(&mut self, scope: &Scope, frame: &mut Frame, info: &PassInfo) {
        let known = self.uniforms.len();
        self.overriding = overriding(&frame.scene, scope, self.material(frame));
        self.ready = self.resolve(scope, frame, info).map_err(|problem| frame.report(problem)).ok();
        self.fill(scope, frame, known);
    }

    /// Writes its uniforms, from this one on.
    pub fn fill(&self, scope: &Scope, frame: &mut Frame, first: usize) {
        let lookup = Lookup { scope, own: self.material(frame), overriding: &self.overriding };
        for (group, at, buffer) in &self.uniforms[first..] {
            lookup.fill(&frame.scene, &self.compiled.groups[*group][*at], &mut frame.scratch);
            frame.gpu.queue().write_buffer(buffer, 0, &frame.scratch);
        }
    }

    fn material(&self, frame: &Frame) -> Option<stagelight_scene::MaterialId> {
        frame.families.material(self.owner?, &frame.scene)
    }

    fn resolve(&mut self, scope: &Scope, frame: &mut Frame, info: &PassInfo) -> Result<Ready, Diagnostic> {
        let compiled = self.compiled.clone();
        let label = &compiled.label;
        let refused = |cause: String| {
            Diagnostic::error("draw-refused", format!("{} cannot draw with {label}: {cause}", scope.label))
        };
        let fixed = Fixed { edges: frame.draws_edges, ..self.fixed.clone() };
        let pipeline = frame.pipelines.pipeline(&frame.gpu, &self.compiled, &fixed, *info.layout()).map_err(refused)?;
        let overriding = self.overriding.clone();
        let lookup = Lookup { scope, own: self.material(frame), overriding: &overriding };
        let mut groups = [None, None];
        for (group, bindings) in compiled.groups.iter().enumerate().filter(|(_, bindings)| !bindings.is_empty()) {
            let mut resources = Vec::new();
            for (at, binding) in bindings.iter().enumerate() {
                if let (Some(count), Some(Owner::Family(family))) = (binding.entry.count, self.owner) {
                    let first = resources.len();
                    for own in frame.families.seated(family, &frame.scene) {
                        resources.push(Lookup { own, ..lookup }.texture(frame, info, binding, label)?);
                    }
                    resources.resize(first + count.get() as usize, resources[first].clone());
                    continue;
                }
                resources.push(match binding.entry.ty {
                    wgpu::BindingType::Sampler(_) => lookup.sampler(frame, info, binding),
                    wgpu::BindingType::Buffer { .. } => lookup
                        .offered(frame, info, &binding.name)
                        .unwrap_or_else(|| Resource::Buffer(self.filled_buffer(&lookup, frame, group, at))),
                    _ => lookup.texture(frame, info, binding, label)?,
                });
            }
            let made = frame.pipelines.bind_group(&frame.gpu, &scope.label, bindings, resources);
            groups[group] = Some(made.map_err(|error| refused(error.to_string()))?);
        }
        Ok((pipeline, groups))
    }

    /// The buffer of a binding that nothing offers one for.
    fn filled_buffer(&mut self, lookup: &Lookup, frame: &mut Frame, group: usize, at: usize) -> wgpu::Buffer {
        let shared = self.blocks.iter().map(|(group, at, buffer)| (*group, *at, &**buffer));
        let mut held = self.uniforms.iter().map(|(group, at, buffer)| (*group, *at, buffer)).chain(shared);
        if let Some((.., buffer)) = held.find(|held| (held.0, held.1) == (group, at)) {
            return buffer.clone();
        }
        let binding = &self.compiled.groups[group][at];
        let is_uniform =
            matches!(binding.entry.ty, wgpu::BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, .. });
        let values = lookup.shared_values(frame, group, binding);
        if is_uniform && !values.is_empty() {
            Lookup { scope: lookup.scope, own: None, overriding: &[] }.fill(&frame.scene, binding, &mut frame.scratch);
            let block = frame.shared.block(&frame.gpu, values, &frame.scratch);
            self.blocks.push((group, at, block.clone()));
            return (*block).clone();
        }
        let usage = if is_uniform { wgpu::BufferUsages::UNIFORM } else { wgpu::BufferUsages::STORAGE };
        let buffer = frame.gpu.buffer(&lookup.scope.label, binding.size as u64, usage);
        self.uniforms.push((group, at, buffer.clone()));
        buffer
    }
}
