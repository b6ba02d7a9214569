//! How much one shader may bind.

use stagelight_assets::Diagnostic;
use wgpu::{BindingType, BufferBindingType};

use super::{Binding, Compiled};
use crate::Gpu;

/// A kind of binding: its name, its test, and how many the device allows.
type Kind = (&'static str, fn(&BindingType) -> bool, u32);

/// Bindings are counted over both stages, since GL has one set of texture units for a whole program.
#[derive(Clone, Default)]
pub(crate) struct BindingBudget(Vec<Kind>);

impl BindingBudget {
    pub fn of(gpu: &Gpu) -> Self {
        let limits = gpu.device().limits();
        Self(vec![
            ("textures", |ty| matches!(ty, BindingType::Texture { .. }), limits.max_sampled_textures_per_shader_stage),
            ("samplers", |ty| matches!(ty, BindingType::Sampler(_)), limits.max_samplers_per_shader_stage),
            (
                "uniform buffers",
                |ty| matches!(ty, BindingType::Buffer { ty: BufferBindingType::Uniform, .. }),
                limits.max_uniform_buffers_per_shader_stage,
            ),
            (
                "storage buffers",
                |ty| matches!(ty, BindingType::Buffer { ty: BufferBindingType::Storage { .. }, .. }),
                limits.max_storage_buffers_per_shader_stage,
            ),
        ])
    }

    /// The error lists what took the slots.
    pub(super) fn check(&self, compiled: &Compiled) -> Result<(), Diagnostic> {
        for &(kind, counts, most) in &self.0 {
            let lists = compiled.groups.each_ref().map(|group| {
                let counted = group.iter().filter(|binding| counts(&binding.entry.ty));
                counted.map(|binding: &Binding| binding.name.as_str()).collect::<Vec<_>>()
            });
            let count = lists[0].len() + lists[1].len();
            if count > most as usize {
                let [shared, own] = lists.map(|names| if names.is_empty() { "none".into() } else { names.join(", ") });
                let message = format!(
                    "{} binds {count} {kind}, and this device allows {most}. Its own: {own}. The renderer's: {shared}",
                    compiled.label
                );
                let help = "put textures in one array or atlas, mark one @expendable, or switch an effect off";
                return Err(Diagnostic::error("binding-budget", message).help(help));
            }
        }
        Ok(())
    }
}
