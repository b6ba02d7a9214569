//! A typeface, as a value that belongs to no renderer.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use cosmic_text::fontdb::{Database, FaceInfo, Source};
use cosmic_text::skrifa::FontRef;
use cosmic_text::skrifa::raw::TableProvider;
use stagelight_assets::{Diagnostic, Place};

/// A typeface. It is cheap to clone, and works with any renderer.
#[derive(Clone)]
pub struct Font {
    pub(super) id: u64,
    face: Option<Arc<FaceInfo>>,
}

impl Font {
    /// DejaVu Sans, which covers Latin, Greek, Cyrillic, Arabic, Hebrew and many symbols.
    pub const SANS: Self = Self { id: 0, face: None };
    /// DejaVu Sans Bold.
    pub const BOLD: Self = Self { id: 1, face: None };
    /// DejaVu Sans Mono.
    pub const MONO: Self = Self { id: 2, face: None };

    /// A TrueType or OpenType file, or the first face of a collection. `name` is for the error.
    pub fn from_bytes(name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, Diagnostic> {
        static NEXT: AtomicU64 = AtomicU64::new(3);
        let bytes = bytes.into();
        let is_whole = FontRef::from_index(&bytes, 0).is_ok_and(|font| {
            font.head().is_ok_and(|head| head.units_per_em() > 0) && font.cmap().is_ok() && font.hmtx().is_ok()
        });
        let face = first_face(bytes).filter(|_| is_whole).ok_or_else(|| {
            let problem = Diagnostic::error("bad-font", "this is not a whole TrueType or OpenType font");
            problem.at(Place::file(name)).help("give a .ttf, .otf or .ttc file; WOFF is not read")
        })?;
        Ok(Self { id: NEXT.fetch_add(1, Ordering::Relaxed), face: Some(Arc::new(face)) })
    }

    pub(super) fn face(&self) -> Option<FaceInfo> {
        let built_in = || match self.id {
            0 => dejavu::sans::regular(),
            1 => dejavu::sans::bold(),
            _ => dejavu::sans_mono::regular(),
        };
        self.face.as_deref().cloned().or_else(|| first_face(built_in().into()))
    }
}

fn first_face(bytes: Cow<'static, [u8]>) -> Option<FaceInfo> {
    let mut database = Database::new();
    database.load_font_source(Source::Binary(Arc::new(bytes)));
    database.faces().next().cloned()
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Font").field(&self.id).finish()
    }
}
