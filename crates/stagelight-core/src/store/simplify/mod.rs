//! Coarser index lists for a mesh, made in the background. They use the mesh's own vertices.

mod gaps;
mod layers;
#[cfg(feature = "simplify")]
mod levels;
mod surface;

use std::sync::mpsc::{Receiver, Sender, channel};

use stagelight_assets::{MeshData, Topology};

pub(crate) use layers::Layers;
#[cfg(feature = "simplify")]
use levels::levels;
#[cfg(feature = "simplify")]
pub use levels::simplified_mesh;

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

pub(crate) struct Simplifier {
    sender: Sender<Done>,
    receiver: Receiver<Done>,
    started: u64,
    finished: u64,
}

impl Default for Simplifier {
    fn default() -> Self {
        let (sender, receiver) = channel();
        Self { sender, receiver, started: 0, finished: 0 }
    }
}

impl Simplifier {
    /// Starts on a mesh if it could gain, and returns the job's number.
    pub fn start(&mut self, slot: usize, mesh: &MeshData) -> Option<u64> {
        if !could_gain(mesh) {
            return None;
        }
        self.started += 1;
        let (mesh, job, sender) = (mesh.clone(), self.started, self.sender.clone());
        // The renderer may be gone by then.
        crate::workers::spawn(move || _ = sender.send((slot, job, levels(&mesh))));
        Some(job)
    }

    /// The next finished job. With `waits`, it is `None` only when none is left.
    pub(super) fn take(&mut self, waits: bool) -> Option<Done> {
        self.progress()?;
        let done = if waits { self.receiver.recv().ok() } else { self.receiver.try_recv().ok() }?;
        self.finished += 1;
        Some(done)
    }

    pub fn progress(&self) -> Option<f32> {
        (self.finished < self.started).then(|| self.finished as f32 / self.started as f32)
    }
}

/// A mesh's levels, made on this thread.
pub(super) fn simplified(mesh: &MeshData) -> Vec<Simplified> {
    if could_gain(mesh) { levels(mesh) } else { Vec::new() }
}

fn could_gain(mesh: &MeshData) -> bool {
    // A morph target can raise detail where the rest shape has none.
    cfg!(feature = "simplify")
        && mesh.topology == Topology::Triangles
        && mesh.indices.len() >= FEWEST_TRIANGLES * 3
        && mesh.morph_targets.is_empty()
        && !mesh.unsimplified
}

#[cfg(not(feature = "simplify"))]
fn levels(_: &MeshData) -> Vec<Simplified> {
    Vec::new()
}
