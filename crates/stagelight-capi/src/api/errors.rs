//! Results and problems.
//!
//! A call that fails changes nothing, unless it says so. A single handle that it would have given becomes 0, and its
//! other outputs are left alone. Any output may be NULL.

use std::cell::RefCell;

use super::prelude::*;
use crate::boundary::{Growable, Problem, last_failure};

/// How a call went. Errors are below 0, and later releases may add more of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum sl_result {
    /// It was done.
    SL_OK = 0,
    /// No error, but there was nothing to give, so outputs are as after an error. Only a call that says so returns it.
    SL_NONE = 1,
    /// A pointer was NULL, a number was out of range or not finite, or data contradicted itself.
    SL_ERROR_ARGUMENT = -1,
    /// A handle named nothing of its kind in this renderer.
    SL_ERROR_HANDLE = -2,
    /// No file, node, clip, setting or stage has that name.
    SL_ERROR_NOT_FOUND = -3,
    /// A file is broken, or could not be read or written.
    SL_ERROR_FILE = -4,
    /// Something still uses it.
    SL_ERROR_IN_USE = -5,
    /// The program asked for something that is newer than the library.
    SL_ERROR_UNSUPPORTED = -6,
    /// The machine has no driver for the backend, or none that can draw to the window.
    SL_ERROR_NO_DEVICE = -7,
    /// The device refused a request, or was lost in a call that cannot open it again.
    SL_ERROR_DEVICE = -8,
    /// The device has no memory left.
    SL_ERROR_OUT_OF_MEMORY = -9,
    /// The window cannot be drawn to.
    SL_ERROR_WINDOW = -10,
    /// Stagelight has a bug. The renderer can now only be destroyed; other renderers go on.
    SL_ERROR_INTERNAL = -11,
}

/// An error or a warning. Its texts are never NULL.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_problem {
    struct_size: u32,
    /// False for a warning.
    is_error: sl_bool,
    /// From 1, or 0 if it has no line.
    line: u32,
    /// From 1, in characters.
    column: u32,
    /// Its kind, such as "missing-file". Ids stay the same; wording may change.
    id: Text,
    /// What is wrong.
    message: Text,
    /// The file that it is in, or "".
    file: Text,
    /// What to do about it, or "".
    help: Text,
    /// All of these, laid out for a log.
    text: Text,
}

growable!(sl_problem {});

impl From<&Problem> for sl_problem {
    fn from(problem: &Problem) -> Self {
        let [line, column] = problem.line_and_column;
        let [id, message, file, help, text] =
            [&problem.id, &problem.message, &problem.file, &problem.help, &problem.text].map(|lent| lent.text());
        Self { is_error: problem.is_error.into(), line, column, id, message, file, help, text, ..Self::defaults() }
    }
}

/// The message of this thread's last error, or "" before its first. It lasts until the thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn sl_last_error() -> Text {
    last_failure(|last| (!last.problems.is_empty()).then(|| last.message.text())).unwrap_or(c"".into())
}

/// The id of that error, such as "missing-file". It lasts as long.
#[unsafe(no_mangle)]
pub extern "C" fn sl_last_error_id() -> Text {
    last_failure(|last| Some(last.problems.first()?.id.text())).unwrap_or(c"".into())
}

/// One of that error's problems, of which a broken file may have several, or `SL_NONE` past the last.
#[unsafe(no_mangle)]
pub extern "C" fn sl_last_error_problem(index: usize, problem: Out<sl_problem>) -> sl_result {
    alone(|| problem.desc(|| last_failure(|last| last.problems.get(index).map(Into::into)).ok_or(Failure::NONE)))
}

/// Takes the oldest problem that did not stop a call, such as a model's missing texture or a material's broken shader,
/// or returns `SL_NONE`. Its texts last until this thread takes another.
#[unsafe(no_mangle)]
pub extern "C" fn sl_problem_take(renderer: sl_renderer, problem: Out<sl_problem>) -> sl_result {
    thread_local! {
        static TAKEN: RefCell<Option<Problem>> = const { RefCell::new(None) };
    }
    with(renderer, |host| {
        problem.desc(|| {
            if host.unread.is_empty() {
                host.unread.extend(std::mem::take(&mut host.warnings));
                host.unread.extend(host.renderer.take_diagnostics());
            }
            let next = Problem::new(&host.unread.pop_front().ok_or(Failure::NONE)?);
            TAKEN.try_with(|taken| (&*taken.borrow_mut().insert(next)).into()).map_err(|_| Failure::NONE)
        })
    })
}
