//! When each frame ends, and what the process has used.

use bevy::{
    prelude::*,
    render::{
        render_resource::{CachedPipelineState, PipelineCache},
        renderer::RenderDevice,
    },
};
use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

/// One row per rendered frame: when the GPU finished, pipelines known, pending, failed.
#[derive(Resource, Clone, Default)]
pub struct FrameLog(pub Arc<Mutex<Vec<(Instant, usize, usize, usize)>>>);

/// Runs in the render world, so it is right with pipelined rendering too.
pub fn end_of_frame(device: Res<RenderDevice>, cache: Res<PipelineCache>, log: Res<FrameLog>) {
    let wait = wgpu::PollType::Wait { submission_index: None, timeout: None };
    device.wgpu_device().poll(wait).expect("GPU wait");
    let pending = cache.waiting_pipelines().count();
    let bad = cache.pipelines().filter(|p| !matches!(p.state, CachedPipelineState::Ok(_))).count();
    let row = (Instant::now(), cache.pipelines().count(), pending, bad.saturating_sub(pending));
    log.0.lock().unwrap().push(row);
}

/// (process CPU ms over all threads, peak RSS MiB)
pub fn usage() -> (f64, f64) {
    // SAFETY: plain out-parameters.
    unsafe {
        let mut t: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut t);
        let mut r: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut r);
        (t.tv_sec as f64 * 1e3 + t.tv_nsec as f64 / 1e6, r.ru_maxrss as f64 / 1024.0)
    }
}
