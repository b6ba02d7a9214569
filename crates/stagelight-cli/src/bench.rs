//! `bench`: times frames and counts what they do.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanBytes;
use serde::Serialize;
use stagelight::Stats;

use crate::args::BenchArgs;
use crate::report::{self, Progress};
use crate::session::Session;

/// Counts are means over the measured frames, except the last two, which are totals.
#[derive(Serialize)]
struct Figures {
    adapter: String,
    quality: &'static str,
    first_frame_s: f64,
    frame_ms: FrameTimes,
    process_cpu_ms: Option<f64>,
    draw_calls: f64,
    triangles: f64,
    passes: Passes,
    transient_bytes: f64,
    transient_bytes_unshared: f64,
    lights: Lights,
    shadow_views_drawn: Option<f64>,
    graph_compiles: u64,
    gpu_objects_created: u64,
}

#[derive(Serialize)]
struct FrameTimes {
    median: f64,
    p99: f64,
}

#[derive(Serialize)]
struct Passes {
    declared: f64,
    culled: f64,
    gpu: f64,
}

#[derive(Serialize)]
struct Lights {
    total: Option<f64>,
    in_frustum: Option<f64>,
    shaded: Option<f64>,
}

/// Sums over frames. A feature's counter also has the number of frames that could measure it.
#[derive(Default)]
struct Totals {
    counts: [u64; 9],
    counters: [(u64, u32); 4],
}

impl Totals {
    fn add(&mut self, stats: &Stats) {
        let counts = [
            stats.draw_calls.into(),
            stats.triangles,
            stats.passes_declared.into(),
            stats.passes_culled.into(),
            stats.gpu_passes.into(),
            stats.transient_bytes,
            stats.transient_bytes_unshared,
            stats.graph_compiles.into(),
            stats.gpu_objects_created,
        ];
        for (total, count) in self.counts.iter_mut().zip(counts) {
            *total += count;
        }
        let names = ["lights.total", "lights.in_frustum", "lights.shaded", "shadow_views_drawn"];
        for ((total, frames), name) in self.counters.iter_mut().zip(names) {
            if let Some(count) = stats.counter(name) {
                (*total, *frames) = (*total + count, *frames + 1);
            }
        }
    }
}

pub fn run(args: &BenchArgs, started: Instant) -> Result<()> {
    let (mut session, canvas) = Session::headless(&args.scene, &args.options, None)?;
    let (mut progress, mut first_frame) = (Progress::new("Measuring"), None);
    let mut draw = |frame: u32| -> Result<(Stats, Duration)> {
        let begun = Instant::now();
        let stats = session.play(args.options.time_of(frame), &canvas)?;
        session.renderer.gpu().wait()?;
        let taken = begun.elapsed();
        first_frame.get_or_insert_with(|| started.elapsed());
        progress.show((frame + 1) as f32 / (args.warmup + args.frames) as f32);
        Ok((stats, taken))
    };
    (0..args.warmup).try_for_each(|frame| draw(frame).map(drop))?;
    let (mut totals, mut times) = (Totals::default(), Vec::with_capacity(args.frames as usize));
    let cpu_before = process_cpu_ms();
    for frame in args.warmup..args.warmup + args.frames {
        let (stats, taken) = draw(frame)?;
        totals.add(&stats);
        times.push(taken.as_secs_f64() * 1e3);
    }
    let cpu_ms = process_cpu_ms().zip(cpu_before).map(|(after, before)| after - before);
    drop(progress);

    let frames = f64::from(args.frames);
    let [means @ .., graph_compiles, gpu_objects_created] = totals.counts;
    let [draw_calls, triangles, declared, culled, gpu, transient_bytes, transient_bytes_unshared] =
        means.map(|total| total as f64 / frames);
    let [total, in_frustum, shaded, shadow_views_drawn] =
        totals.counters.map(|(total, frames)| (frames > 0).then(|| total as f64 / f64::from(frames)));
    let figures = Figures {
        adapter: session.renderer.gpu().describe(),
        quality: session.renderer.settings().quality().name(),
        first_frame_s: first_frame.unwrap_or_default().as_secs_f64(),
        frame_ms: FrameTimes::of(times),
        process_cpu_ms: cpu_ms.map(|total| total / frames),
        draw_calls,
        triangles,
        passes: Passes { declared, culled, gpu },
        transient_bytes,
        transient_bytes_unshared,
        lights: Lights { total, in_frustum, shaded },
        shadow_views_drawn,
        graph_compiles,
        gpu_objects_created,
    };
    report::result(if args.json { serde_json::to_string(&figures)? } else { figures.to_string() })
}

/// The time that all of this process's threads have run for, a software rasteriser's included.
#[cfg(unix)]
fn process_cpu_ms() -> Option<f64> {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Some(time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 * 1e-6)
}

#[cfg(not(unix))]
fn process_cpu_ms() -> Option<f64> {
    None
}

impl FrameTimes {
    /// `times` holds at least one.
    fn of(mut times: Vec<f64>) -> Self {
        times.sort_unstable_by(f64::total_cmp);
        let count = times.len();
        Self { median: times[(count - 1) / 2].midpoint(times[count / 2]), p99: times[(count * 99).div_ceil(100) - 1] }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = |value: Option<f64>, digits| value.map_or("?".into(), |value| format!("{value:.digits$}"));
        let (FrameTimes { median, p99 }, Passes { declared, culled, gpu }) = (&self.frame_ms, &self.passes);
        let [total, in_frustum, shaded] =
            [self.lights.total, self.lights.in_frustum, self.lights.shaded].map(|count| known(count, 1));
        let [shared, unshared] = [self.transient_bytes, self.transient_bytes_unshared].map(|n| HumanBytes(n as u64));
        writeln!(f, "adapter       {}", self.adapter)?;
        writeln!(f, "first frame   {:.3} s", self.first_frame_s)?;
        writeln!(f, "frame         {median:.3} ms median, {p99:.3} ms at the 99th percentile")?;
        writeln!(f, "process CPU   {} ms", known(self.process_cpu_ms, 3))?;
        writeln!(f, "draws         {:.1}, of {:.0} triangles", self.draw_calls, self.triangles)?;
        writeln!(f, "passes        {declared:.1} declared, {culled:.1} culled, {gpu:.1} on the GPU")?;
        writeln!(f, "transient     {shared}, or {unshared} unshared")?;
        writeln!(f, "lights        {total} in all, {in_frustum} in the frustum, {shaded} shaded")?;
        writeln!(f, "shadow views  {} drawn", known(self.shadow_views_drawn, 1))?;
        write!(
            f,
            "in total      {} graph compiles, {} GPU objects created",
            self.graph_compiles, self.gpu_objects_created
        )
    }
}

#[cfg(test)]
mod tests {
    use super::FrameTimes;

    #[test]
    fn the_median_and_percentile_follow_their_definitions() {
        let of = |count: u32| {
            let times = FrameTimes::of((1..=count).rev().map(f64::from).collect());
            (times.median, times.p99)
        };
        assert_eq!([of(1), of(4), of(101), of(200)], [(1.0, 1.0), (2.5, 4.0), (51.0, 100.0), (100.5, 198.0)]);
    }
}
