//! Turns wgpu's errors, which would otherwise be panics, into values.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use super::Gpu;
use crate::Error;

impl Gpu {
    /// Runs `work`, and returns the first wgpu error that it caused. A browser's WebGPU answers later, so there a later
    /// frame or wait returns it.
    pub(crate) fn catch<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        self.catch_late(work, |_| {})
    }

    /// As [`catch`](Self::catch), and `late` is shown an error that comes later.
    pub(crate) fn catch_late<T>(
        &self,
        work: impl FnOnce() -> T,
        late: impl FnOnce(&Error) + 'static,
    ) -> Result<T, Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [outer, middle, inner] = [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let value = work();
        let answers = [inner, middle, outer].map(wgpu::ErrorScopeGuard::pop);
        let first = async move {
            for answer in answers {
                if let Some(error) = answer.await {
                    return Some(device_error(error));
                }
            }
            None
        };
        if self.backend == wgpu::Backend::BrowserWebGpu {
            self.await_answer(Box::pin(first), late);
            return Ok(value);
        }
        match pin!(first).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(error) => error.map_or(Ok(value), Err),
            Poll::Pending => Err(Error::Device("it did not say whether a request succeeded".into())),
        }
    }

    #[cfg(target_family = "wasm")]
    fn await_answer(&self, answer: Pin<Box<dyn Future<Output = Option<Error>>>>, late: impl FnOnce(&Error) + 'static) {
        use std::sync::atomic::Ordering::Relaxed;
        let shared = self.shared.clone();
        shared.open_scopes.fetch_add(1, Relaxed);
        wasm_bindgen_futures::spawn_local(async move {
            if let Some(error) = answer.await {
                late(&error);
                shared.stray.lock().unwrap_or_else(std::sync::PoisonError::into_inner).get_or_insert(error);
            }
            shared.open_scopes.fetch_sub(1, Relaxed);
        });
    }

    #[cfg(not(target_family = "wasm"))]
    fn await_answer(&self, _: Pin<Box<dyn Future<Output = Option<Error>>>>, _: impl FnOnce(&Error)) {
        unreachable!("only a page has a browser's WebGPU");
    }
}

pub(super) fn device_error(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory,
        other => Error::Device(other.to_string()),
    }
}
