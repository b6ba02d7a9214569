//! What is to be read from files, and the part of that work which any thread can do.

use std::path::{Path, PathBuf};

use stagelight_assets::{Content, Diagnostic, Diagnostics, TextureData, read_material, read_model_paced, read_texture};
use stagelight_scene::render::CheckedModel;
use stagelight_scene::{ModelId, Scene, TextureId};

#[derive(Clone)]
pub(crate) enum Origin {
    Model(PathBuf),
    /// A content path.
    Material(String),
    /// A file or a content path.
    Texture {
        path: PathBuf,
        /// Whether it is wanted as linear values, and as sRGB.
        encodings: [bool; 2],
        /// Whether it may be given mips.
        mips: bool,
    },
}

/// The handle that a file's contents go to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asset {
    Model(ModelId),
    Texture(TextureId),
}

impl Asset {
    pub fn is_in(self, scene: &Scene) -> bool {
        match self {
            Self::Model(id) => scene.model_sources(id).is_ok(),
            Self::Texture(id) => scene.texture(id).is_ok(),
        }
    }
}

pub(crate) enum Contents {
    Model(Box<CheckedModel>),
    Texture(TextureData),
}

/// What came of reading an origin.
pub(crate) struct Reading<T> {
    pub result: Result<T, Diagnostics>,
    pub warnings: Diagnostics,
    /// Every file that was tried.
    pub sources: Vec<PathBuf>,
}

impl<T> Reading<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reading<U> {
        Reading { result: self.result.map(convert), warnings: self.warnings, sources: self.sources }
    }
}

impl Origin {
    pub fn path(&self) -> &Path {
        match self {
            Self::Model(path) | Self::Texture { path, .. } => path,
            Self::Material(path) => path.as_ref(),
        }
    }

    pub async fn read(&self, content: &Content) -> Reading<Contents> {
        let mut warnings = Diagnostics::default();
        let (result, sources) = content
            .trace_paced(async |content| {
                let (model, id) = match self {
                    Self::Model(path) => (read_model_paced(content, path, &mut warnings).await?, "bad-model"),
                    Self::Material(path) => (read_material(content, path, &mut warnings)?, "bad-material"),
                    Self::Texture { path, mips, .. } => {
                        let mut texture = read_texture(&content.locate(path)?, &content.limits)?;
                        texture.generate_mips &= mips;
                        return Ok(Contents::Texture(texture));
                    }
                };
                let refused = |error| Diagnostic::error(id, format!("{}: {error}", self.path().display()));
                Ok(Contents::Model(Box::new(CheckedModel::new(model).map_err(refused)?)))
            })
            .await;
        Reading { result, warnings, sources }
    }
}
