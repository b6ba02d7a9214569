//! Threads for long jobs. They are apart from rayon's global pool, where a frame's own parallel work would have to
//! queue behind them.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// `None` where there are no threads, as on the web.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    // At least two, so that one slow file does not hold up all else.
    let threads = std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 16);
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("stagelight-{index}")).build().ok()
});

/// Drops what holds so many bytes. Giving tens of megabytes back to the system takes milliseconds.
pub(crate) fn free(value: impl Send + 'static, bytes: usize) {
    if bytes > 1 << 20 {
        spawn(move || drop(value));
    }
}

/// Runs a job on a worker or, if there are none, at once. Parallel iterators within it stay on the workers.
pub fn spawn(job: impl FnOnce() + Send + 'static) {
    match &*POOL {
        Some(pool) => pool.spawn_fifo(job),
        None => job(),
    }
}
