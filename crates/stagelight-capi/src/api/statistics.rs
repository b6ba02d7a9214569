//! Statistics.

use super::prelude::*;
use crate::boundary::Growable;

/// What the last `sl_render` did, summed over its views.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_stats {
    struct_size: u32,
    /// Draws that the CPU submitted, with shadow and depth passes.
    draw_calls: u32,
    /// The triangles of those draws, before any culling on the GPU.
    triangles: u64,
    /// Bytes of the textures and buffers that last no longer than a view.
    transient_bytes: u64,
    /// Buffers, textures, pipelines and the like that were made. A steady frame makes none.
    gpu_objects_created: u64,
    /// Passes that the pipeline declared.
    passes_declared: u32,
    /// Those with nothing to draw, or whose results nothing read.
    passes_culled: u32,
    /// The GPU passes that the rest were merged into.
    gpu_passes: u32,
    /// Render graphs that were compiled.
    graph_compiles: u32,
    /// GPU pipelines that were compiled.
    pipeline_compiles: u32,
    /// How many objects the scene has now.
    objects: u32,
}

growable!(sl_stats {});

/// What the last `sl_render` did.
#[unsafe(no_mangle)]
pub extern "C" fn sl_stats_get(renderer: sl_renderer, stats: Out<sl_stats>) -> sl_result {
    with(renderer, |host| {
        let last = &host.stats;
        stats.desc(|| {
            Ok(sl_stats {
                draw_calls: last.draw_calls,
                triangles: last.triangles,
                transient_bytes: last.transient_bytes,
                gpu_objects_created: last.gpu_objects_created,
                passes_declared: last.passes_declared,
                passes_culled: last.passes_culled,
                gpu_passes: last.gpu_passes,
                graph_compiles: last.graph_compiles,
                pipeline_compiles: last.pipeline_compiles,
                objects: host.renderer.scene().object_count() as u32,
                ..Growable::defaults()
            })
        })
    })
}

/// An effect's own figure for that frame, such as "lights.shaded", "shadow_views_drawn" or "particles.live".
/// `SL_NONE` means that this device cannot measure it, or that no frame has been drawn.
#[unsafe(no_mangle)]
pub extern "C" fn sl_counter_get(renderer: sl_renderer, name: Text, value: Out<u64>) -> sl_result {
    with(renderer, |host| {
        let name = name.get("the name")?;
        host.stats.counters().next().ok_or(Failure::NONE)?;
        let unknown = || Failure::unknown("counter", name, host.stats.counters().map(|(known, _)| known));
        let (_, found) = host.stats.counters().find(|(known, _)| *known == name).ok_or_else(unknown)?;
        value.put(found.ok_or(Failure::NONE)?)
    })
}

/// The name of the counter at an index, or `SL_NONE` past the last.
#[unsafe(no_mangle)]
pub extern "C" fn sl_counter_get_name(
    renderer: sl_renderer,
    index: usize,
    name: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> sl_result {
    with(renderer, |host| name.text(capacity, length, host.stats.counters().nth(index).ok_or(Failure::NONE)?.0))
}
