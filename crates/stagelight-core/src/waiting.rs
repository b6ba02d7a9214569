//! The two ways to wait. Each call that waits is written once, as a future, and its blocking form runs that.

use stagelight_assets::Diagnostic;

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Waiting {
    /// The thread sleeps in the driver.
    Blocks,
    /// The future gives way, and looks again later.
    Yields,
}

/// Whether the thread may wait. Nothing that a page waits for happens until it returns to the browser.
pub(crate) const MAY_BLOCK: bool = cfg!(not(target_family = "wasm"));

/// Runs the future of the call `name`, unless this is a page.
pub(crate) fn block_on<T>(name: &str, call: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    if !MAY_BLOCK {
        let problem = Diagnostic::error("would-block", format!("{name} waits, which a page may not"));
        return Err(problem.help(format!("await {name}_async")).into());
    }
    pollster::block_on(call)
}

/// Lets the device, the workers and the host's other tasks go on for a moment.
#[cfg(not(target_family = "wasm"))]
pub(crate) async fn next_turn() {
    use std::task::Poll;
    let mut is_set = false;
    std::future::poll_fn(|context| {
        if std::mem::replace(&mut is_set, true) {
            return Poll::Ready(());
        }
        // A thread's sleep is the one timer that every executor has.
        let waker = context.waker().clone();
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(2));
            waker.wake();
        });
        Poll::Pending
    })
    .await;
}

/// Lets the device and the page go on for a moment.
#[cfg(target_family = "wasm")]
pub(crate) async fn next_turn() {
    use wasm_bindgen::prelude::*;
    use wasm_bindgen_futures::js_sys::{Function, Promise};
    #[wasm_bindgen]
    extern "C" {
        /// The global one, which a worker has too.
        #[wasm_bindgen(js_name = setTimeout)]
        fn set_timeout(callback: &Function);
    }
    _ = wasm_bindgen_futures::JsFuture::from(Promise::new(&mut |resolve, _| set_timeout(&resolve))).await;
}
