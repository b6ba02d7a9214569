/// What went wrong, for code and tests to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A pass reads or keeps something that no earlier pass writes.
    NeverWritten,
    /// A pass asked for a resource that its setup did not declare.
    Undeclared,
    /// A pass's attachments or resolves do not fit together.
    AttachmentMismatch,
    /// A pass reads what it writes, or writes it twice.
    Feedback,
    /// A description, mip or layer is out of range.
    InvalidResource,
    /// An import is not set, or lacks a usage that a pass needs.
    BadImport,
    /// A reference belongs to another graph.
    ForeignReference,
    /// The device cannot do what was declared.
    Unsupported,
    /// A full-screen pass's shader does not compile, or does not fit what the pass binds.
    Shader,
}

impl ErrorKind {
    /// A stable id, such as `never-written`.
    pub fn id(self) -> &'static str {
        match self {
            Self::NeverWritten => "never-written",
            Self::Undeclared => "undeclared-access",
            Self::AttachmentMismatch => "attachment-mismatch",
            Self::Feedback => "feedback",
            Self::InvalidResource => "invalid-resource",
            Self::BadImport => "bad-import",
            Self::ForeignReference => "foreign-reference",
            Self::Unsupported => "unsupported",
            Self::Shader => "shader",
        }
    }
}

/// Why a graph cannot be planned or executed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {}{message}", kind.id(), place(pass, resource))]
#[non_exhaustive]
pub struct GraphError {
    /// What went wrong.
    pub kind: ErrorKind,
    /// The name of the pass at fault; empty if there is none.
    pub pass: String,
    /// The name of the resource at fault; empty if there is none.
    pub resource: String,
    /// The cause and its remedy.
    pub message: String,
}

impl GraphError {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, pass: &str, resource: &str, message: impl Into<String>) -> Self {
        Self { kind, pass: pass.into(), resource: resource.into(), message: message.into() }
    }

    pub(crate) fn foreign(pass: &str) -> Self {
        let message = "this reference belongs to another graph; use one that this graph gave out";
        Self::new(ErrorKind::ForeignReference, pass, "", message)
    }
}

fn place(pass: &str, resource: &str) -> String {
    match (pass, resource) {
        ("", "") => String::new(),
        (_, "") => format!("pass {pass:?}: "),
        ("", _) => format!("resource {resource:?}: "),
        _ => format!("pass {pass:?}, resource {resource:?}: "),
    }
}
