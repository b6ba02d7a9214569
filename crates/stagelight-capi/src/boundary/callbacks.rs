//! Calls into the host, and texts that it is lent.

use std::cell::Cell;
use std::ffi::{CStr, CString, c_void};

use super::Text;
use crate::api::errors::sl_result;
use crate::api::renderer::{sl_error_fn, sl_read_fn};

/// An `sl_result` that a host returns, which may be any number.
pub(crate) type AnyResult = i32;

/// A text that C can point at for as long as this lives.
#[derive(Default)]
pub(crate) struct Lent(CString);

impl Lent {
    pub fn new(text: &str) -> Self {
        Self(CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default())
    }

    pub fn text(&self) -> Text {
        Text(self.0.as_ptr())
    }
}

impl From<Lent> for CString {
    fn from(lent: Lent) -> Self {
        lent.0
    }
}

impl From<&'static CStr> for Text {
    fn from(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }
}

/// A host's function, which may be null, with the pointer that it asked to be given.
#[derive(Clone, Copy)]
pub(crate) struct Callback<F>(pub F, pub *mut c_void);

// SAFETY: the pointer is only handed back, and the header says that a callback may run on any thread.
unsafe impl<F: Send> Send for Callback<F> {}

thread_local! {
    static IS_READING: Cell<bool> = const { Cell::new(false) };
    static IS_REPORTING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is in a host's `read`, for which a renderer may be waiting while it is locked.
pub(super) fn is_reading() -> bool {
    IS_READING.get()
}

impl Callback<sl_read_fn> {
    pub fn read(self, path: &str, request: u64) -> AnyResult {
        let Some(read) = self.0 else { return sl_result::SL_NONE as i32 };
        let path = Lent::new(path);
        IS_READING.set(true);
        // SAFETY: the host gave a function of this type, and `path` outlives the call.
        let code = unsafe { read(self.1, path.text(), request) };
        IS_READING.set(false);
        code
    }
}

impl Callback<sl_error_fn> {
    /// A call that fails inside the callback is not reported again, which could go on for ever.
    pub(super) fn report(self, code: sl_result, message: &CStr) {
        if let Some(report) = self.0
            && !IS_REPORTING.replace(true)
        {
            // SAFETY: the host gave a function of this type, and `message` outlives the call.
            unsafe { report(self.1, code, Text(message.as_ptr())) };
            IS_REPORTING.set(false);
        }
    }
}
