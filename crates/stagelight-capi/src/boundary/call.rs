//! Runs the body of a call: finds and locks its renderer, stops a panic, and turns a failure into a code.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::callbacks::is_reading;
use super::{Callback, Failure, Outcome};
use crate::api::errors::sl_result::{self, *};
use crate::api::renderer::sl_error_fn;
use crate::handles::new_handle;
use crate::host::Host;

/// Empty once it is destroyed, for a thread that was already waiting for it. A panic leaves it poisoned.
type Shared = Arc<Mutex<Option<Host>>>;

static RENDERERS: RwLock<Vec<(u64, Shared)>> = RwLock::new(Vec::new());

pub(crate) fn add_renderer(host: Host) -> u64 {
    let handle = new_handle();
    RENDERERS.write().unwrap_or_else(PoisonError::into_inner).push((handle, Arc::new(Mutex::new(Some(host)))));
    handle
}

/// Waits for any call that is using it.
pub(crate) fn remove_renderer(handle: u64) -> Outcome<Option<Host>> {
    let shared = find(handle)?;
    RENDERERS.write().unwrap_or_else(PoisonError::into_inner).retain(|(known, _)| *known != handle);
    Ok(shared.lock().unwrap_or_else(PoisonError::into_inner).take())
}

fn find(handle: u64) -> Outcome<Shared> {
    if is_reading() {
        return Err(Failure::new(SL_ERROR_IN_USE, "in-callback", "a renderer cannot be used from a read callback"));
    }
    let renderers = RENDERERS.read().unwrap_or_else(PoisonError::into_inner);
    let found = renderers.iter().find(|(known, _)| *known == handle);
    found.map(|(_, shared)| shared.clone()).ok_or_else(|| Failure::handle("renderer"))
}

/// A call on a renderer.
pub(crate) fn with<F: FnOnce(&mut Host) -> Outcome>(renderer: u64, body: F) -> sl_result {
    let mut body = Some(body);
    run(std::any::type_name::<F>(), &mut |on_error| {
        lock(renderer, on_error, &mut |host| body.take().map_or(Ok(()), |body| body(host)))
    })
}

/// A call that needs no renderer.
pub(crate) fn alone<F: FnOnce() -> Outcome>(body: F) -> sl_result {
    let mut body = Some(body);
    run(std::any::type_name::<F>(), &mut |_| body.take().map_or(Ok(()), |body| body()))
}

/// A call that makes a renderer. It sets the callback that its errors go to, once it knows that.
pub(crate) fn opening<F: FnOnce(&mut Callback<sl_error_fn>) -> Outcome>(body: F) -> sl_result {
    let mut body = Some(body);
    run(std::any::type_name::<F>(), &mut |on_error| body.take().map_or(Ok(()), |body| body(on_error)))
}

fn lock(renderer: u64, on_error: &mut Callback<sl_error_fn>, body: &mut dyn FnMut(&mut Host) -> Outcome) -> Outcome {
    let shared = find(renderer)?;
    let mut host = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let host = host.as_mut().ok_or_else(|| Failure::handle("renderer"))?;
    *on_error = host.on_error;
    if shared.is_poisoned() {
        let message = "an earlier call met a bug in Stagelight, so this renderer can only be destroyed";
        return Err(Failure::new(SL_ERROR_INTERNAL, "internal", message));
    }
    body(host)
}

/// `closure` is the type's name of a closure in an exported function, and so holds that function's name.
fn run(closure: &str, body: &mut dyn FnMut(&mut Callback<sl_error_fn>) -> Outcome) -> sl_result {
    let mut on_error = Callback(None, std::ptr::null_mut());
    let failure = match catch_unwind(AssertUnwindSafe(|| body(&mut on_error))) {
        Ok(Ok(())) => return SL_OK,
        Ok(Err(Failure { code: SL_NONE, .. })) => return SL_NONE,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
            let message = format!("Stagelight has a bug: {}", cause.unwrap_or("it panicked"));
            Failure::new(SL_ERROR_INTERNAL, "internal", message)
        }
    };
    let (code, function) = (failure.code, closure.split("::").find(|part| part.starts_with("sl_")));
    // The renderer is unlocked by now, so the callback may use it.
    if let Ok(message) = catch_unwind(AssertUnwindSafe(|| failure.record(function.unwrap_or("stagelight")))) {
        on_error.report(code, &message);
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::errors::sl_last_error;
    use crate::api::renderer::{sl_backend, sl_renderer_desc, sl_renderer_destroy};

    #[test]
    fn a_panic_is_an_error_and_spoils_only_its_own_renderer() {
        let desc = sl_renderer_desc { backend: sl_backend::SL_BACKEND_NOOP.into(), ..Default::default() };
        let [spoilt, sound] = [(); 2].map(|()| add_renderer(Host::new(&desc).ok().unwrap()));
        assert_eq!(with(spoilt, |_| panic!("on purpose")), SL_ERROR_INTERNAL);
        assert!(sl_last_error().get("").ok().unwrap().contains("on purpose"));
        assert_eq!([spoilt, sound].map(|renderer| with(renderer, |_| Ok(()))), [SL_ERROR_INTERNAL, SL_OK]);
        assert_eq!([spoilt, sound].map(|renderer| sl_renderer_destroy(renderer)), [SL_OK; 2]);
    }
}
