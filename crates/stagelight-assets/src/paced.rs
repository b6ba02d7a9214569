//! Long work that can be done a slice at a time, for a page, which has no threads to leave it to.
//!
//! Such work is a future that awaits only what this module gives. Nothing wakes it: whoever runs it polls it again.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use rayon::prelude::*;
use web_time::Instant;

/// Whether work can be shared among threads.
pub const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));

thread_local! {
    /// When the present slice ends.
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    static IS_IDLE: Cell<bool> = const { Cell::new(false) };
}

/// How a slice of work ended.
#[derive(Debug, PartialEq, Eq)]
pub enum Slice<T> {
    /// The work is done.
    Done(T),
    /// Its time was up.
    Paused,
    /// It waits for something else, such as a download.
    Idle,
}

/// Runs `work` until its first [`pause`] after the deadline.
pub fn run_until<F: Future + ?Sized>(work: Pin<&mut F>, deadline: Option<Instant>) -> Slice<F::Output> {
    /// Puts back the deadline of an outer slice, even after a panic.
    struct Outer(Option<Instant>);
    impl Drop for Outer {
        fn drop(&mut self) {
            DEADLINE.set(self.0);
        }
    }
    let _outer = Outer(DEADLINE.replace(deadline));
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => Slice::Done(value),
        Poll::Pending if IS_IDLE.take() => Slice::Idle,
        Poll::Pending => Slice::Paused,
    }
}

/// Runs all of `work`, which must not wait for anything.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    match run_until(pin!(work), None) {
        Slice::Done(value) => value,
        _ => unreachable!("work with no deadline does not pause"),
    }
}

/// Ends the slice if its time is up.
pub async fn pause() {
    if DEADLINE.get().is_some_and(|deadline| Instant::now() >= deadline) {
        end_slice().await;
    }
}

/// Ends the slice, since there is nothing to do for now.
pub async fn idle() {
    IS_IDLE.set(true);
    end_slice().await;
}

async fn end_slice() {
    let mut has_ended = false;
    poll_fn(|_| if std::mem::replace(&mut has_ended, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}

/// Maps on all threads or, with none, an item at a time with a pause after each.
pub async fn map<T: Send, U: Send>(items: Vec<T>, work: impl AsyncFn(T) -> U + Sync) -> Vec<U> {
    if HAS_THREADS {
        return items.into_par_iter().map(|item| at_once(work(item))).collect();
    }
    let mut results = Vec::with_capacity(items.len());
    for item in items {
        results.push(work(item).await);
        pause().await;
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_whose_time_is_up_takes_one_step_a_slice() {
        let steps = Cell::new(0);
        let mut work = pin!(async {
            for _ in 0..2 {
                // Work within work runs whole, and leaves the deadline as it was.
                at_once(pause());
                steps.set(steps.get() + 1);
                pause().await;
            }
            idle().await;
            "whole"
        });
        let slices = [(); 4].map(|()| (run_until(work.as_mut(), Some(Instant::now())), steps.get()));
        assert_eq!(slices, [(Slice::Paused, 1), (Slice::Paused, 2), (Slice::Idle, 2), (Slice::Done("whole"), 2)]);
    }
}
