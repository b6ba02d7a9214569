//! Measures each pass of a captured view.

use std::time::{Duration, Instant};

use stagelight_graph::Timestamps;

use super::PassCost;
use crate::lower::Step;
use crate::{Error, Frame, Gpu};

pub(crate) struct Meter {
    pub costs: Vec<PassCost>,
    times: Option<wgpu::QuerySet>,
    fragments: Option<wgpu::QuerySet>,
    /// Whether the present GPU pass has used each of those.
    used: [bool; 2],
}

impl Meter {
    /// `stages` has each pass's stage.
    pub fn new(gpu: &Gpu, stages: impl Iterator<Item = usize>) -> Self {
        let queries = |needs, ty, count| {
            let descriptor = wgpu::QuerySetDescriptor { label: Some("capture"), ty, count };
            (gpu.capabilities().draws && gpu.device().features().contains(needs))
                .then(|| gpu.device().create_query_set(&descriptor))
        };
        let times = queries(wgpu::Features::TIMESTAMP_QUERY, wgpu::QueryType::Timestamp, 2);
        let invocations =
            wgpu::QueryType::PipelineStatistics(wgpu::PipelineStatisticsTypes::FRAGMENT_SHADER_INVOCATIONS);
        let fragments = queries(wgpu::Features::PIPELINE_STATISTICS_QUERY, invocations, 1);
        let nothing = PassCost {
            pixels: fragments.as_ref().map(|_| 0),
            gpu: times.as_ref().map(|_| Duration::ZERO),
            ..PassCost::default()
        };
        Self { costs: stages.map(|stage| PassCost { stage, ..nothing }).collect(), times, fragments, used: [false; 2] }
    }

    /// Charges a step to the pass at `index`.
    #[cold]
    pub fn measure(
        &mut self,
        index: usize,
        frame: &mut Frame,
        step: Step<'_, '_>,
        mut run: impl FnMut(&mut Frame, Step<'_, '_>) -> bool,
    ) -> bool {
        let (draw_calls, triangles, start) = (frame.stats.draw_calls, frame.stats.triangles, Instant::now());
        let has_work = match (step, &self.fragments) {
            (Step::Render(pass, info), Some(fragments)) => {
                self.used[1] = true;
                pass.begin_pipeline_statistics_query(fragments, 0);
                run(frame, Step::Render(pass, info));
                pass.end_pipeline_statistics_query();
                true
            }
            (step, _) => run(frame, step),
        };
        let cost = &mut self.costs[index];
        cost.cpu += start.elapsed();
        cost.draw_calls += frame.stats.draw_calls - draw_calls;
        cost.triangles += frame.stats.triangles - triangles;
        has_work
    }

    pub fn timestamps(&mut self) -> Option<Timestamps> {
        self.used[0] = self.times.is_some();
        Some(Timestamps { query_set: self.times.clone()?, begin: 0, end: 1 })
    }

    /// Waits for the GPU pass that has just been recorded, and charges it to the pass at `index`.
    pub fn collect(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, index: usize) -> Result<(), Error> {
        let used = std::mem::take(&mut self.used);
        let mut read = |queries: Option<&wgpu::QuerySet>, count: u32| {
            let Some(queries) = queries else { return Ok(None) };
            let resolved = gpu.buffer("capture", 16, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
            let readable = gpu.buffer("capture", 16, wgpu::BufferUsages::MAP_READ);
            encoder.resolve_query_set(queries, 0..count, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, 16);
            submit_so_far(gpu, encoder);
            gpu.read_buffer(&readable, bytemuck::pod_read_unaligned::<[u64; 2]>).map(Some)
        };
        if let Some([begin, end]) = read(self.times.as_ref().filter(|_| used[0]), 2)? {
            let nanoseconds = end.saturating_sub(begin) as f64 * f64::from(gpu.queue().get_timestamp_period());
            self.costs[index].gpu = Some(Duration::from_nanos(nanoseconds as u64));
        }
        if let Some([invocations, _]) = read(self.fragments.as_ref().filter(|_| used[1]), 1)? {
            self.costs[index].pixels = Some(invocations);
        }
        Ok(())
    }
}

/// Submits all that has been recorded. Recording can then go on.
pub(super) fn submit_so_far(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
    let recorded = std::mem::replace(encoder, gpu.device().create_command_encoder(&Default::default()));
    gpu.queue().submit([recorded.finish()]);
}
