//! What a frame did.

use smallvec::SmallVec;

/// A figure registered with [`Registry::counter`](crate::Registry::counter).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CounterId(pub(crate) usize);

/// What one call of [`Renderer::render`](crate::Renderer::render) did, summed over its views.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Draws that the CPU submitted, with shadow and depth passes. A multi-draw counts each of its draws.
    pub draw_calls: u32,
    /// The triangles of those draws, before any culling on the GPU.
    pub triangles: u64,
    /// Passes that the pipeline declared.
    pub passes_declared: u32,
    /// Those with nothing to draw, or whose results nothing read.
    pub passes_culled: u32,
    /// The GPU passes that the rest were merged into.
    pub gpu_passes: u32,
    /// Bytes of the textures and buffers that last no longer than a view.
    pub transient_bytes: u64,
    /// What they would take if none shared storage.
    pub transient_bytes_unshared: u64,
    /// Graphs that were compiled. Reusing a plan is no compile.
    pub graph_compiles: u32,
    /// GPU pipelines that were compiled.
    pub pipeline_compiles: u32,
    /// Buffers, textures, bind groups, pipelines and the like that were made.
    pub gpu_objects_created: u64,
    /// Bytes that background loads uploaded.
    pub loaded_bytes: u64,
    /// Whether the device refused some of this frame, for a cause that an earlier frame returned as its error.
    pub device_failed: bool,
    pub(crate) counters: SmallVec<[(&'static str, Option<u64>); 24]>,
}

impl Stats {
    /// A feature's figure, such as `lights.shaded`. `None` if no feature has it, or this device cannot measure it.
    pub fn counter(&self, name: &str) -> Option<u64> {
        self.counters().find(|(known, _)| *known == name)?.1
    }

    /// Every feature's figures.
    pub fn counters(&self) -> impl Iterator<Item = (&'static str, Option<u64>)> {
        self.counters.iter().copied()
    }

    pub(crate) fn reset(&mut self) {
        let mut counters = std::mem::take(&mut self.counters);
        for (_, value) in counters.iter_mut() {
            *value = Some(0);
        }
        *self = Self { counters, ..Self::default() };
    }
}
