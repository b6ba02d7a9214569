//! Coarser index lists for a mesh, made in the background. They use the mesh's own vertices.

mod gaps;
mod layers;
#[cfg(feature = "simplify")]
mod levels;
mod surface;

use stagelight_assets::{MeshData, Topology};

pub(crate) use layers::Layers;
#[cfg(feature = "simplify")]
use levels::levels;
#[cfg(feature = "simplify")]
pub use levels::simplified_mesh;

use super::weld::Welds;
use crate::Task;

/// Fewer triangles than this cost less than the extra draw that a level brings.
const FEWEST_TRIANGLES: usize = 256;

/// Surfaces are layers if they are closer than this share of their size. Any further apart, and they are a few pixels
/// in all before an error can span the gap.
const WIDEST_GAP: f32 = 1.0 / 32.0;
/// Each of two layers may stray by twice its estimated error, towards the other.
const GAP_PER_ERROR: f32 = 4.0;

/// One coarser form of a mesh.
pub(super) struct Simplified {
    /// How far its surface strays, in the mesh's own units.
    pub error: f32,
    pub indices: Vec<u32>,
}

/// A mesh's slot, the number of the job, and its levels, finest first.
type Done = (usize, u64, Vec<Simplified>);

#[derive(Default)]
pub(crate) struct Simplifier {
    /// Each with its mesh's slot and its number.
    jobs: Vec<(usize, u64, Task<Vec<Simplified>>)>,
    started: u64,
    /// Whether any view would draw a simplified mesh.
    pub is_wanted: bool,
}

impl Simplifier {
    /// Starts on a mesh if it could gain, and returns the job's number.
    pub(super) fn start(&mut self, slot: usize, mesh: &MeshData, welds: Welds) -> Option<u64> {
        if !could_gain(mesh) {
            return None;
        }
        self.started += 1;
        let mesh = mesh.clone();
        self.jobs.push((slot, self.started, Task::spawn(async move || simplified(&mesh, &welds).await)));
        Some(self.started)
    }

    /// The jobs that have finished or, with `waits`, all of them.
    pub(super) fn take(&mut self, waits: bool) -> Vec<Done> {
        let mut done = Vec::new();
        self.jobs.retain_mut(|(slot, job, task)| {
            let Some(levels) = task.take(waits) else { return true };
            done.push((*slot, *job, levels.unwrap_or_default()));
            false
        });
        done
    }

    pub fn progress(&self) -> Option<f32> {
        (!self.jobs.is_empty()).then(|| 1.0 - self.jobs.len() as f32 / self.started as f32)
    }
}

/// A mesh's levels, made on this thread.
pub(super) async fn simplified(mesh: &MeshData, welds: &Welds) -> Vec<Simplified> {
    let levels = if could_gain(mesh) { levels(mesh, welds.welded(&mesh.indices)).await } else { Vec::new() };
    levels.into_iter().map(|level| Simplified { indices: welds.with_twin(level.indices), ..level }).collect()
}

pub(super) fn could_gain(mesh: &MeshData) -> bool {
    // A morph target can raise detail where the rest shape has none.
    cfg!(feature = "simplify")
        && mesh.topology == Topology::Triangles
        && mesh.indices.len() >= FEWEST_TRIANGLES * 3
        && mesh.morph_targets.is_empty()
        && !mesh.unsimplified
}

#[cfg(not(feature = "simplify"))]
async fn levels(_: &MeshData, _: Vec<u32>) -> Vec<Simplified> {
    Vec::new()
}
