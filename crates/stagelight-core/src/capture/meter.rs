//! Measures each pass of a captured view. The GPU's figures come from queries, which are read once the view is done.

use std::time::Duration;

use stagelight_graph::Timestamps;
use web_time::Instant;

use super::PassCost;
use crate::lower::Step;
use crate::waiting::Waiting;
use crate::{Error, Frame, Gpu};

/// Queries that are handed out in order, so that only those which were written are resolved.
struct Queries {
    set: wgpu::QuerySet,
    /// The pass that each is for.
    owners: Vec<usize>,
    readable: Option<wgpu::Buffer>,
}

impl Queries {
    fn new(gpu: &Gpu, needs: wgpu::Features, ty: wgpu::QueryType, count: usize) -> Option<Self> {
        let count = (count as u32).clamp(1, wgpu::QUERY_SET_MAX_QUERIES);
        let descriptor = wgpu::QuerySetDescriptor { label: Some("capture"), ty, count };
        (gpu.capabilities().draws && gpu.device().features().contains(needs)).then(|| Self {
            set: gpu.device().create_query_set(&descriptor),
            owners: Vec::new(),
            readable: None,
        })
    }

    /// The first of so many queries for a pass.
    fn take(&mut self, pass: usize, count: u32) -> Option<u32> {
        let first = Some(self.owners.len() as u32).filter(|first| first + count <= self.set.count())?;
        self.owners.extend((0..count).map(|_| pass));
        Some(first)
    }

    fn resolve(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let (count, bytes) = (self.owners.len() as u32, self.owners.len() as u64 * u64::from(wgpu::QUERY_SIZE));
        if count > 0 {
            let resolved =
                gpu.buffer("capture", bytes, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
            let readable = self.readable.insert(gpu.buffer("capture", bytes, wgpu::BufferUsages::MAP_READ));
            encoder.resolve_query_set(&self.set, 0..count, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, readable, 0, bytes);
        }
    }

    /// Each query's pass and value.
    async fn read(own: Option<Self>, gpu: &Gpu, how: Waiting) -> Result<Vec<(usize, u64)>, Error> {
        let Some(Self { owners, readable: Some(buffer), .. }) = own else { return Ok(Vec::new()) };
        let values: Vec<u64> = gpu.read_buffer(&buffer, how, bytemuck::pod_collect_to_vec).await?;
        Ok(owners.into_iter().zip(values).collect())
    }
}

pub(crate) struct Meter {
    pub costs: Vec<PassCost>,
    times: Option<Queries>,
    fragments: Option<Queries>,
}

impl Meter {
    /// `stages` has each pass's stage.
    pub fn new(gpu: &Gpu, stages: impl ExactSizeIterator<Item = usize>) -> Self {
        let times = Queries::new(gpu, wgpu::Features::TIMESTAMP_QUERY, wgpu::QueryType::Timestamp, stages.len() * 2);
        let invocations =
            wgpu::QueryType::PipelineStatistics(wgpu::PipelineStatisticsTypes::FRAGMENT_SHADER_INVOCATIONS);
        let fragments = Queries::new(gpu, wgpu::Features::PIPELINE_STATISTICS_QUERY, invocations, stages.len());
        let nothing = PassCost {
            pixels: fragments.as_ref().map(|_| 0),
            gpu: times.as_ref().map(|_| Duration::ZERO),
            ..PassCost::default()
        };
        Self { costs: stages.map(|stage| PassCost { stage, ..nothing }).collect(), times, fragments }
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
        let fragments = self.fragments.as_mut().filter(|_| matches!(step, Step::Render(..)));
        let has_work = match (step, fragments.and_then(|queries| Some((queries.take(index, 1)?, &queries.set)))) {
            (Step::Render(pass, info), Some((query, set))) => {
                pass.begin_pipeline_statistics_query(set, query);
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

    /// Where the GPU pass that is charged to the pass at `index` is to write its times.
    pub fn timestamps(&mut self, index: usize) -> Option<Timestamps> {
        let times = self.times.as_mut()?;
        let begin = times.take(index, 2)?;
        Some(Timestamps { query_set: times.set.clone(), begin, end: begin + 1 })
    }

    /// Call it after the last pass.
    pub fn resolve(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        for queries in self.times.iter_mut().chain(&mut self.fragments) {
            queries.resolve(gpu, encoder);
        }
    }

    pub(super) async fn read(self, gpu: &Gpu, how: Waiting) -> Result<Vec<PassCost>, Error> {
        let mut costs = self.costs;
        for &[(pass, begin), (_, end)] in Queries::read(self.times, gpu, how).await?.as_chunks().0 {
            let nanoseconds = end.saturating_sub(begin) as f64 * f64::from(gpu.queue().get_timestamp_period());
            costs[pass].gpu = costs[pass].gpu.map(|so_far| so_far + Duration::from_nanos(nanoseconds as u64));
        }
        for (pass, invocations) in Queries::read(self.fragments, gpu, how).await? {
            costs[pass].pixels = costs[pass].pixels.map(|so_far| so_far + invocations);
        }
        Ok(costs)
    }
}
