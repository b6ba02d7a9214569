//! Why a call failed, kept for each thread until its next failure.

use std::cell::RefCell;
use std::ffi::CString;

use stagelight::{Diagnostic, Diagnostics, Error, SceneError, Severity};

use super::Lent;
use crate::api::errors::sl_result::{self, *};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// A result other than `SL_OK`, with its errors first and then any warnings.
pub(crate) struct Failure {
    pub code: sl_result,
    problems: Vec<Diagnostic>,
}

/// Returns `SL_ERROR_ARGUMENT` with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::boundary::Failure::argument(format!($($message)+)));
        }
    };
}
pub(crate) use require;

impl Failure {
    /// There was nothing to give, which is no error.
    pub const NONE: Self = Self { code: SL_NONE, problems: Vec::new() };

    pub fn new(code: sl_result, id: &'static str, message: impl Into<String>) -> Self {
        Self { code, problems: vec![Diagnostic::error(id, message)] }
    }

    pub fn argument(message: impl Into<String>) -> Self {
        Self::new(SL_ERROR_ARGUMENT, "bad-argument", message)
    }

    pub fn handle(kind: &str) -> Self {
        let causes = "it is 0, was destroyed, belongs to another renderer, or is of another kind";
        Self::new(SL_ERROR_HANDLE, "stale-handle", format!("the handle names no {kind}: {causes}"))
    }

    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Diagnostic::error("unknown-name", format!("there is no {kind} \"{name}\"")).suggest(name, known).into()
    }

    /// Makes this the thread's last failure, and returns its message.
    pub(super) fn record(self, function: &str) -> CString {
        let texts: Vec<String> = self.problems.iter().map(Diagnostic::to_string).collect();
        let message = format!("{function}: {}", texts.join("\n"));
        let last = Last { message: Lent::new(&message), problems: self.problems.iter().map(Problem::new).collect() };
        // A thread that is ending has lost its storage, and can only be given the code.
        _ = LAST.try_with(|slot| slot.replace(last));
        Lent::new(&message).into()
    }
}

impl From<Diagnostics> for Failure {
    fn from(problems: Diagnostics) -> Self {
        let mut problems: Vec<Diagnostic> = problems.into_iter().collect();
        problems.sort_by_key(|problem| problem.severity != Severity::Error);
        let code = match problems.first().map(|problem| problem.id) {
            Some("missing-file" | "unknown-name" | "unknown-pipeline" | "unknown-setting" | "unknown-stage") => {
                SL_ERROR_NOT_FOUND
            }
            Some("bad-backend" | "bad-bake" | "bad-setting" | "bad-size" | "bad-target") => SL_ERROR_ARGUMENT,
            _ => SL_ERROR_FILE,
        };
        Self { code, problems }
    }
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Diagnostics::from(problem).into()
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::StaleHandle(kind) => Self::handle(kind),
            SceneError::InUse(_) => Self::new(SL_ERROR_IN_USE, error.id(), error.to_string()),
            _ => Self::new(SL_ERROR_ARGUMENT, error.id(), error.to_string()),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Input(problems) => return problems.into(),
            Error::Scene(error) => return error.into(),
            Error::Graph(_) => SL_ERROR_FILE,
            Error::NoAdapter(_) => SL_ERROR_NO_DEVICE,
            Error::OutOfMemory => SL_ERROR_OUT_OF_MEMORY,
            Error::Surface(_) => SL_ERROR_WINDOW,
            _ => SL_ERROR_DEVICE,
        };
        Self::new(code, error.id(), error.to_string())
    }
}

/// A problem whose texts C can point at.
pub(crate) struct Problem {
    pub is_error: bool,
    pub line_and_column: [u32; 2],
    pub id: Lent,
    pub message: Lent,
    pub file: Lent,
    pub help: Lent,
    pub text: Lent,
}

impl Problem {
    pub fn new(problem: &Diagnostic) -> Self {
        let place = problem.place.as_deref();
        Self {
            is_error: problem.severity == Severity::Error,
            line_and_column: place.map_or([0; 2], |place| [place.line, place.column]),
            id: Lent::new(problem.id),
            message: Lent::new(&problem.message),
            file: Lent::new(place.map_or("", |place| &place.file)),
            help: Lent::new(problem.help.as_deref().unwrap_or_default()),
            text: Lent::new(&problem.to_string()),
        }
    }
}

#[derive(Default)]
pub(crate) struct Last {
    pub message: Lent,
    pub problems: Vec<Problem>,
}

thread_local! {
    static LAST: RefCell<Last> = RefCell::default();
}

pub(crate) fn last_failure<T>(read: impl FnOnce(&Last) -> Option<T>) -> Option<T> {
    LAST.try_with(|last| read(&last.borrow())).ok().flatten()
}
