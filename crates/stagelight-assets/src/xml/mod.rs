//! The XML layer under every Stagelight format, for features that read files of their own.
//!
//! It accepts what Horde3D does (a bare `&`, `--` in comments, stray text, repeated attributes), and knows the place
//! of every element and attribute.
//!
//! ```
//! use stagelight_assets::{Content, Diagnostics, xml::Document};
//!
//! let mut content = Content::default();
//! content.add_built_in("mist.xml", &br#"<Mist density="0.25" hieght="2" />"#[..]);
//! let mut problems = Diagnostics::default();
//! let document = Document::parse(&content.find("mist.xml")?, &content.limits, &mut problems)?;
//! let mut mist = document.root_named("Mist")?.attributes(&["density", "height"], &mut problems);
//! assert_eq!(mist.number("density", 1.0), 0.25);
//! assert!(problems.has("unknown-attribute"));
//! # Ok::<(), stagelight_assets::Diagnostic>(())
//! ```

mod attributes;
mod document;
mod parse;
#[cfg(test)]
mod schema_tests;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod tokens;
pub(crate) mod value;

pub use attributes::Attributes;
pub use document::{Document, Element, FORMAT_VERSION};
