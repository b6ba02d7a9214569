//! A captured view whose pictures and times are still on the GPU.

use std::sync::Arc;

use super::fates::Cover;
use super::pictures::Shot;
use super::{Capture, Fate, Meter};
use crate::waiting::Waiting;
use crate::{Error, Gpu};

/// The pictures of a [`StageCapture`](super::StageCapture), as places in the list of shots.
#[derive(Clone, Default)]
pub(super) struct StageShots {
    pub frame: Option<usize>,
    pub reads: Vec<usize>,
    pub writes: Vec<usize>,
    pub alone: Option<usize>,
    pub wireframe: Option<usize>,
}

pub(crate) struct Recording {
    pub(super) gpu: Gpu,
    /// All that the CPU knew.
    pub(super) capture: Capture,
    pub(super) meter: Option<Meter>,
    pub(super) shots: Vec<Shot>,
    pub(super) stages: Vec<StageShots>,
    /// The shots of depth buffers that may hide objects, in order.
    pub(super) depths: Vec<usize>,
    /// Of the objects that were drawn, by their places in the capture.
    pub(super) covers: Vec<(usize, Cover)>,
    pub(super) gamma_space: bool,
}

impl Recording {
    pub async fn read(self, how: Waiting) -> Result<Capture, Error> {
        let Self { gpu, mut capture, .. } = self;
        gpu.finish(how).await?;
        if let Some(meter) = self.meter {
            capture.passes = meter.read(&gpu, how).await?;
        }
        let (mut pictures, mut depth) = (Vec::new(), None);
        for (index, shot) in self.shots.into_iter().enumerate() {
            let texels = shot.read(&gpu, how).await?;
            pictures.push(Arc::new(shot.picture(&texels, self.gamma_space)));
            if self.depths.contains(&index) && texels.values.iter().any(|texel| texel[0].to_bits() != 0) {
                depth = Some(texels);
            }
        }
        let picture = |index: usize| pictures[index].clone();
        for (stage, shots) in capture.stages.iter_mut().zip(self.stages) {
            [stage.reads, stage.writes] = [shots.reads, shots.writes].map(|all| all.into_iter().map(picture).collect());
            [stage.frame, stage.alone, stage.wireframe] =
                [shots.frame, shots.alone, shots.wireframe].map(|it| it.map(picture));
        }
        for (object, _) in self.covers.iter().filter(|(_, cover)| depth.as_ref().is_some_and(|it| cover.is_behind(it)))
        {
            capture.objects[*object].1 = Fate::Occluded;
        }
        Ok(capture)
    }
}
