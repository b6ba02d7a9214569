//! What a scene refuses.

/// A refused call. The scene is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A handle of this kind names nothing in this scene.
    #[error("this {0} handle names nothing: the {0} was removed, or belongs to another scene")]
    StaleHandle(&'static str),
    /// This value holds a NaN or an infinity.
    #[error("the {0} holds a NaN or an infinity; give finite numbers")]
    NotFinite(&'static str),
    /// A node would be its own ancestor, or a material its own link.
    #[error("this would make a {0} depend on itself; choose one outside its own chain")]
    Cycle(&'static str),
    /// A resource of this kind is still used.
    #[error("this {0} is still in use; remove or change whatever uses it first")]
    InUse(&'static str),
    /// The data contradicts itself or the scene. The text gives the cause.
    #[error("{0}")]
    Invalid(String),
}

impl SceneError {
    /// A name for the kind of error that stays the same when the wording changes.
    pub fn id(&self) -> &'static str {
        match self {
            Self::StaleHandle(_) => "stale-handle",
            Self::NotFinite(_) => "not-finite",
            Self::Cycle(_) => "cycle",
            Self::InUse(_) => "in-use",
            Self::Invalid(_) => "invalid-data",
        }
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, SceneError>;

pub(crate) fn finite(is_finite: bool, what: &'static str) -> Result {
    if is_finite { Ok(()) } else { Err(SceneError::NotFinite(what)) }
}

/// Returns [`SceneError::Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::SceneError::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;
