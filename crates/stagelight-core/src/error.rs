//! Why a call failed.

use stagelight_assets::{Diagnostic, Diagnostics, Severity};
use stagelight_graph::GraphError;
use stagelight_scene::SceneError;

use crate::Backend;

const NO_ADAPTER_HELP: &str = if cfg!(target_family = "wasm") {
    "This needs a browser with WebGPU or WebGL2, and with hardware acceleration switched on"
} else if cfg!(target_os = "linux") {
    "Install your GPU's driver or, on Debian and Ubuntu, Mesa's software ones: \
     apt-get install mesa-vulkan-drivers libegl1 libgl1-mesa-dri"
} else {
    "Install your GPU's driver"
};

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, setting or name was wrong.
    #[error(transparent)]
    Input(#[from] Diagnostics),
    /// The scene refused a handle or value.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A feature declared its passes wrongly.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The machine has no driver for the backend.
    #[error("no graphics adapter was found for the backend {0:?}. {NO_ADAPTER_HELP}")]
    NoAdapter(Backend),
    /// The device stopped working. [`Renderer::replace_gpu`](crate::Renderer::replace_gpu) recovers.
    #[error("the graphics device was lost: {0}")]
    DeviceLost(String),
    /// The device had no memory left.
    #[error("the graphics device is out of memory")]
    OutOfMemory,
    /// The device refused a request.
    #[error("the graphics device refused a request: {0}")]
    Device(String),
    /// A [`Surface`](crate::Surface) cannot draw to its window.
    #[error("the window cannot be drawn to: {0}")]
    Surface(String),
}

impl Error {
    /// Names the kind of problem, such as `missing-file`; of several, the first error's. Ids last; wording may change.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Input(problems) => {
                let first = problems.iter().min_by_key(|problem| problem.severity != Severity::Error);
                first.map_or("bad-input", |problem| problem.id)
            }
            Self::Scene(error) => error.id(),
            Self::Graph(error) => error.kind.id(),
            Self::NoAdapter(_) => "no-adapter",
            Self::DeviceLost(_) => "device-lost",
            Self::OutOfMemory => "out-of-memory",
            Self::Device(_) => "device-refused",
            Self::Surface(_) => "bad-surface",
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(diagnostic.into())
    }
}
