//! Records a bound schedule.

use crate::compile::{Group, Target};
use crate::declaration::Part;
use crate::graph::Member;
use crate::info::Frame;
use crate::plan::Load;
use crate::view::ViewKey;
use crate::{GpuPassInfo, GraphError, MAX_COLOR_TARGETS, Observer, PassInfo, PassKind, Timestamps};

/// Counts for one frame of one graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct FrameReport {
    /// Enabled passes.
    pub declared: u32,
    /// Those of them that had no work, or whose results nothing needed.
    pub culled: u32,
    /// The render, compute and copy passes that the rest became.
    pub gpu_passes: u32,
    /// The estimated size of the storage behind transient resources.
    pub transient_bytes: u64,
    /// What that would be if none were shared.
    pub transient_bytes_unshared: u64,
    /// The graph compiled. Reusing a recent plan does not count.
    pub compiled: bool,
}

pub(crate) fn record<C>(
    frame: &Frame,
    members: &mut [Member<C>],
    encoder: &mut wgpu::CommandEncoder,
    ctx: &mut C,
    mut observer: Option<&mut dyn Observer<C>>,
) -> Result<(), GraphError> {
    let check = || frame.fault.get().cloned().map_or(Ok(()), Err);
    for index in 0..frame.schedule.groups.len() {
        for (pass, info) in recording(frame, index) {
            members[pass].pass.prepare(&info, ctx);
        }
    }
    check()?;

    for (index, group) in frame.schedule.groups.iter().enumerate() {
        let observed = GpuPassInfo { frame, index };
        let mut timestamps = None;
        if let Some(observer) = &mut observer {
            observer.before(&observed, encoder, ctx);
            timestamps = (group.kind != PassKind::Copy).then(|| observer.timestamps(&observed, ctx)).flatten();
        }
        match group.kind {
            PassKind::Render => {
                let mut gpu_pass = begin_render(frame, group, observed.label(), timestamps.as_ref(), encoder);
                let mut state_changed = false;
                for (pass, info) in recording(frame, index) {
                    if state_changed {
                        reset_dynamic_state(&mut gpu_pass, info.target_size());
                    }
                    members[pass].pass.render(&mut gpu_pass, &info, ctx);
                    state_changed = frame.input.nodes[pass].declaration.dynamic_state;
                }
                // GL resolves with a blit, which the scissor would clip.
                if state_changed && frame.schedule.targets_of(group).iter().any(|t| t.attachment.resolve.is_some()) {
                    reset_dynamic_state(&mut gpu_pass, frame.binding.target_sizes[index]);
                }
            }
            PassKind::Compute => {
                let mut gpu_pass = begin_compute(observed.label(), timestamps.as_ref(), encoder);
                for (pass, info) in recording(frame, index) {
                    members[pass].pass.compute(&mut gpu_pass, &info, ctx);
                }
            }
            PassKind::Copy => {
                for (pass, info) in recording(frame, index) {
                    members[pass].pass.encode(encoder, &info, ctx);
                }
            }
        }
        check()?;
        if let Some(observer) = &mut observer {
            observer.after(&observed, encoder, ctx);
        }
    }
    Ok(())
}

/// The passes of a group that have something to record.
pub(crate) fn recording<'a>(frame: &'a Frame, group: usize) -> impl Iterator<Item = (usize, PassInfo<'a>)> {
    let steps = &frame.schedule.steps;
    let indices = frame.schedule.groups[group].steps.clone().filter(|&step| steps[step].records);
    indices.map(move |step| (steps[step].pass as usize, PassInfo { frame, group, step }))
}

fn operations<V: Default>(frame: &Frame, target: &Target, clear: impl Fn([f32; 4]) -> V) -> wgpu::Operations<V> {
    let load = match (target.load(), frame.input.options.dont_care) {
        (Load::Load, _) => wgpu::LoadOp::Load,
        (Load::Clear(value), _) => wgpu::LoadOp::Clear(clear(value)),
        (Load::DontCare, Some(token)) => wgpu::LoadOp::DontCare(token),
        (Load::DontCare, None) => wgpu::LoadOp::Clear(V::default()),
    };
    wgpu::Operations { load, store: if target.needed { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard } }
}

fn begin_render<'e>(
    frame: &Frame,
    group: &Group,
    label: &str,
    timestamps: Option<&Timestamps>,
    encoder: &'e mut wgpu::CommandEncoder,
) -> wgpu::RenderPass<'e> {
    let view = |part: Part| frame.view(ViewKey::attachment(part)).expect("binding made a view of every attachment");
    let mut colors = [const { None }; MAX_COLOR_TARGETS];
    let mut color_count = 0;
    let mut depth = None;
    for target in frame.schedule.targets_of(group) {
        let part = target.attachment.part;
        if target.attachment.is_depth {
            let format = frame.input.registry.texture(part.resource).format;
            depth = Some(wgpu::RenderPassDepthStencilAttachment {
                view: view(part),
                depth_ops: format.has_depth_aspect().then(|| operations(frame, target, |value| value[0])),
                stencil_ops: format.has_stencil_aspect().then(|| operations(frame, target, |_| 0)),
            });
        } else {
            colors[color_count] = Some(wgpu::RenderPassColorAttachment {
                view: view(part),
                depth_slice: frame.input.registry.get(part.resource).is_volume().then_some(part.layer.into()),
                resolve_target: target.attachment.resolve.map(view),
                ops: operations(frame, target, |value| {
                    let [r, g, b, a] = value.map(f64::from);
                    wgpu::Color { r, g, b, a }
                }),
            });
            color_count += 1;
        }
    }
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &colors[..color_count],
        depth_stencil_attachment: depth,
        timestamp_writes: timestamps.map(|times| wgpu::RenderPassTimestampWrites {
            query_set: &times.query_set,
            beginning_of_pass_write_index: Some(times.begin),
            end_of_pass_write_index: Some(times.end),
        }),
        ..Default::default()
    })
}

fn begin_compute<'e>(
    label: &str,
    timestamps: Option<&Timestamps>,
    encoder: &'e mut wgpu::CommandEncoder,
) -> wgpu::ComputePass<'e> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(label),
        timestamp_writes: timestamps.map(|times| wgpu::ComputePassTimestampWrites {
            query_set: &times.query_set,
            beginning_of_pass_write_index: Some(times.begin),
            end_of_pass_write_index: Some(times.end),
        }),
    })
}

fn reset_dynamic_state(pass: &mut wgpu::RenderPass, [width, height]: [u32; 2]) {
    pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
    pass.set_scissor_rect(0, 0, width, height);
    pass.set_stencil_reference(0);
    pass.set_blend_constant(wgpu::Color::TRANSPARENT);
}
