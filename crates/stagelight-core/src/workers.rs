//! Long jobs. They run on threads apart from rayon's global pool, where a frame's own parallel work would have to
//! queue behind them. With no threads, frames run them a slice at a time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use stagelight_assets::paced::{HAS_THREADS, Slice, run_until};
use web_time::Instant;

/// How often a worker looks whether its job is still wanted, and whether an idle one can go on.
const WORKER_SLICE: Duration = Duration::from_millis(2);

/// `None` where there are no threads, as on the web.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    // At least two, so that one slow file does not hold up all else.
    pool(std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 16))
});

fn pool(threads: usize) -> Option<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("stagelight-{index}"));
    HAS_THREADS.then(|| builder.build().ok()).flatten()
}

/// A job that has no thread, and its task's token.
type Queued = (Pin<Box<dyn Future<Output = ()>>>, Weak<()>);

thread_local!(static QUEUE: RefCell<VecDeque<Queued>> = const { RefCell::new(VecDeque::new()) });

/// A job ended in a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Panicked;

/// A job in the background. Dropping it ends the job at its next [`pause`](stagelight_assets::paced::pause).
///
/// Where there are no threads, each frame gives the jobs `job_budget` milliseconds, so a long one should pause often.
/// It may await nothing else.
#[derive(Debug)]
pub struct Task<T> {
    /// The lock only makes it `Sync`.
    result: Mutex<Receiver<T>>,
    /// The job goes on while this lasts.
    token: Arc<()>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts a job. Parallel iterators within it stay on the workers.
    pub fn spawn(job: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self::spawn_on(POOL.as_ref(), job)
    }

    /// Starts a job on so many threads of its own, where 0 is one for each core: for one that would hold up all others.
    pub fn spawn_apart(threads: usize, job: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        // A pool that is dropped finishes its work first.
        Self::spawn_on(pool(threads).as_ref(), job)
    }

    fn spawn_on(pool: Option<&ThreadPool>, job: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        let ((sender, receiver), token) = (channel(), Arc::new(()));
        let wanted = Arc::downgrade(&token);
        match pool {
            // Rayon would answer a panic by ending the process.
            Some(pool) => pool.spawn_fifo(move || _ = catch_unwind(AssertUnwindSafe(|| work(job, &sender, &wanted)))),
            None => QUEUE.with_borrow_mut(|queue| {
                queue.push_back((Box::pin(async move { _ = sender.send(job().await) }), wanted))
            }),
        }
        Self { result: Mutex::new(receiver), token }
    }

    /// The job's outcome, if it has ended. Ask no more after that. With `waits` it does end, unless it needs a download
    /// on the web.
    pub fn take(&mut self, waits: bool) -> Option<Result<T, Panicked>> {
        let is_own = |(_, token): &Queued| token.as_ptr() == Arc::as_ptr(&self.token);
        let queued = waits.then(|| QUEUE.with_borrow_mut(|queue| queue.remove(queue.iter().position(is_own)?)));
        if let Some(mut job) = queued.flatten()
            && run_until(job.0.as_mut(), None) == Slice::Idle
        {
            QUEUE.with_borrow_mut(|queue| queue.push_back(job));
            return None;
        }
        let receiver = self.result.get_mut().unwrap_or_else(PoisonError::into_inner);
        match if waits { receiver.recv().map_err(TryRecvError::from) } else { receiver.try_recv() } {
            Ok(value) => Some(Ok(value)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Panicked)),
        }
    }
}

fn work<T>(job: impl AsyncFnOnce() -> T, sender: &Sender<T>, wanted: &Weak<()>) {
    let mut job = pin!(job());
    while wanted.strong_count() > 0 {
        match run_until(job.as_mut(), Some(Instant::now() + WORKER_SLICE)) {
            Slice::Done(value) => return drop(sender.send(value)),
            Slice::Paused => {}
            Slice::Idle => std::thread::sleep(WORKER_SLICE),
        }
    }
}

/// Runs the jobs that have no thread, in turn, for about this long. One always gets a turn.
pub(crate) fn run_queued(budget: Duration) {
    let count = QUEUE.with_borrow(VecDeque::len);
    if count == 0 {
        return;
    }
    let deadline = Instant::now() + budget;
    for _ in 0..count {
        // Out of the queue while it runs, since it may start others.
        let Some(mut job) = QUEUE.with_borrow_mut(VecDeque::pop_front) else { return };
        if job.1.strong_count() > 0 && run_until(job.0.as_mut(), Some(deadline)) != Slice::Done(()) {
            QUEUE.with_borrow_mut(|queue| queue.push_back(job));
        }
        if Instant::now() >= deadline {
            return;
        }
    }
}

/// Drops what holds so many bytes. Giving tens of megabytes back to the system takes milliseconds.
pub(crate) fn free(value: impl Send + 'static, bytes: usize) {
    if let Some(pool) = POOL.as_ref().filter(|_| bytes > 1 << 20) {
        pool.spawn_fifo(move || drop(value));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use stagelight_assets::paced::{idle, pause};

    use super::*;

    /// Counts to three, with a pause after each step.
    fn counting(pool: Option<&ThreadPool>) -> (Task<u32>, Arc<AtomicU32>) {
        let steps = Arc::<AtomicU32>::default();
        let own = steps.clone();
        let job = async move || {
            while own.fetch_add(1, Relaxed) < 2 {
                pause().await;
            }
            own.load(Relaxed)
        };
        (Task::spawn_on(pool, job), steps)
    }

    #[test]
    fn with_no_threads_jobs_take_turns_and_a_dropped_one_ends() {
        let [(mut first, a), (second, b)] = [counting(None), counting(None)];
        let mut seen = Vec::new();
        for _ in 0..3 {
            run_queued(Duration::ZERO);
            seen.push([a.load(Relaxed), b.load(Relaxed)]);
        }
        assert_eq!((seen, first.take(false)), (vec![[1, 0], [1, 1], [2, 1]], None));
        drop(second);
        assert_eq!(first.take(true), Some(Ok(3)));
        run_queued(Duration::ZERO);
        assert_eq!((b.load(Relaxed), QUEUE.with_borrow(VecDeque::len)), (1, 0));
    }

    #[test]
    fn with_no_threads_an_idle_job_is_not_waited_for() {
        let mut task = Task::spawn_on(None, async || idle().await);
        assert_eq!([task.take(true), task.take(true)], [None, Some(Ok(()))]);
    }

    #[test]
    fn a_worker_gives_the_same_result_and_outlives_a_panic() {
        assert_eq!(Task::<()>::spawn(async || panic!("on purpose")).take(true), Some(Err(Panicked)));
        assert_eq!(counting(POOL.as_ref()).0.take(true), Some(Ok(3)));
    }
}
