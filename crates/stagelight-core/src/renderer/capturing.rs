//! Draws a view that the host asked to have taken apart.

use super::{PipelineId, Renderer};
use crate::capture::{GeometryLog, Meter};
use crate::{Capture, Detail, Error};

impl Renderer {
    /// What the last [`captured`](crate::View::captured) view found.
    pub fn take_capture(&mut self) -> Option<Capture> {
        self.capture.take()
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
                recorder.map(|recorder| recorder.finish(&mut self.world, pipeline)).transpose()
            });
        (self.world.meter, self.world.frame.geometry_log) = (None, None);
        self.capture = captured?;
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
