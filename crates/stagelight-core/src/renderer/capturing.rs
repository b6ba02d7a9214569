//! Draws a view that the host asked to have taken apart.

use super::{PipelineId, Renderer};
use crate::capture::{GeometryLog, Meter, Recording};
use crate::waiting::{MAY_BLOCK, Waiting, block_on};
use crate::{Capture, Detail, Error};

pub(super) enum Captured {
    /// A page may not wait for it within the frame.
    OnGpu(Box<Recording>),
    Read(Box<Capture>),
}

impl Renderer {
    /// What the last [`captured`](crate::View::captured) view found. A page awaits
    /// [`take_capture_async`](Self::take_capture_async).
    pub fn take_capture(&mut self) -> Option<Capture> {
        match self.capture.take_if(|captured| matches!(captured, Captured::Read(_)))? {
            Captured::Read(capture) => Some(*capture),
            Captured::OnGpu(_) => None,
        }
    }

    /// As [`take_capture`](Self::take_capture), for a page too.
    pub async fn take_capture_async(&mut self) -> Result<Option<Capture>, Error> {
        match self.capture.take() {
            Some(Captured::OnGpu(recording)) => self.read_capture(*recording, Waiting::Yields).await.map(Some),
            Some(Captured::Read(capture)) => Ok(Some(*capture)),
            None => Ok(None),
        }
    }

    async fn read_capture(&mut self, recording: Recording, how: Waiting) -> Result<Capture, Error> {
        let mut capture = recording.read(how).await?;
        for feature in &mut self.world.features {
            let corrections = feature.recount(&mut self.world.frame).into_iter();
            let counters = &self.world.frame.stats.counters;
            capture.corrections.extend(corrections.map(|(counter, change)| (counters[counter.0].0, change)));
        }
        Ok(capture)
    }

    pub(super) fn execute_captured(
        &mut self,
        state: usize,
        pipeline: PipelineId,
        target: &wgpu::TextureView,
        detail: Detail,
    ) -> Result<(), Error> {
        let (gpu, lowered, texture) = (self.gpu().clone(), &self.views[state].lowered[0], target.texture());
        let last_stage = lowered.shape.switches.len();
        self.world.meter = Some(Meter::new(&gpu, lowered.nodes.iter().map(|(_, stage)| stage.unwrap_or(last_stage))));
        self.world.frame.geometry_log = (detail == Detail::Everything).then(GeometryLog::default);
        // A window's texture cannot be read, so the stages draw to a twin of it.
        let unreadable =
            !lowered.shape.output.indirect && !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
        let twin = (unreadable && detail == Detail::Everything).then(|| {
            gpu.texture(
                "capture",
                [texture.width(), texture.height()],
                texture.format(),
                wgpu::TextureUsages::RENDER_ATTACHMENT,
            )
        });
        let captured = self
            .execute(state, twin.as_ref().unwrap_or(target), super::frames::Part::All, Some(detail))
            .and_then(|recorder| {
                let pipeline = &self.pipelines[self.pipeline_index(pipeline)?].data;
                Ok(recorder.map(|recorder| recorder.finish(&mut self.world, pipeline)))
            });
        (self.world.meter, self.world.frame.geometry_log) = (None, None);
        self.capture = match captured? {
            Some(recording) if MAY_BLOCK => {
                Some(Captured::Read(block_on("render", self.read_capture(recording, Waiting::Blocks))?.into()))
            }
            recording => recording.map(|recording| Captured::OnGpu(recording.into())),
        };
        if let Some(twin) = twin {
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            wgpu::util::TextureBlitter::new(gpu.device(), texture.format()).copy(
                gpu.device(),
                &mut encoder,
                &twin,
                target,
            );
            gpu.queue().submit([encoder.finish()]);
        }
        Ok(())
    }
}
