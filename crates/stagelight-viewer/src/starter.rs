//! The built-in files that a user starts from to change a stock pipeline.

use stagelight::assets::PBR_SHADER;
use stagelight::{Content, Diagnostic};

/// A stock pipeline, the files `with`, the standard shader, and all that those name.
///
/// The pipeline is first, under its file's name alone: its folder becomes a content root, in which the others override
/// the originals.
pub fn files<'a>(content: &'a Content, pipeline: &str, with: &[String]) -> Result<Vec<BuiltIn<'a>>, Diagnostic> {
    let mut wanted = vec![find_stock(content, pipeline)?];
    for path in with.iter().map(String::as_str).chain([PBR_SHADER]) {
        let file = find_built_in(content, path)?;
        wanted.extend(Some(file).filter(|file| !wanted.contains(file)));
    }
    Ok(with_all_named(content, wanted))
}

/// A built-in file's content path and bytes.
pub type BuiltIn<'a> = (&'a str, &'a [u8]);

fn find_built_in<'a>(content: &'a Content, wanted: &str) -> Result<BuiltIn<'a>, Diagnostic> {
    content.built_ins().find(|(path, _)| *path == wanted).ok_or_else(|| {
        Diagnostic::error("missing-file", format!("there is no built-in file \"{wanted}\""))
            .suggest(wanted, content.built_ins().map(|(path, _)| path))
    })
}

/// Each stock pipeline's name, and its file.
pub fn stock_pipelines(content: &Content) -> impl Iterator<Item = (&str, BuiltIn<'_>)> {
    content.built_ins().filter_map(|(path, bytes)| {
        let file = path.strip_prefix("stagelight/").filter(|file| !file.contains('/'))?;
        Some((file.strip_suffix(".pipeline.xml")?, (file, bytes)))
    })
}

/// A stock pipeline, under its file's name alone.
fn find_stock<'a>(content: &'a Content, wanted: &str) -> Result<BuiltIn<'a>, Diagnostic> {
    let stock = || stock_pipelines(content);
    stock().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, file)| file).ok_or_else(|| {
        let names: Vec<&str> = stock().map(|(name, _)| name).collect();
        let message = format!("there is no stock pipeline \"{wanted}\"; they are {}", names.join(", "));
        Diagnostic::error("unknown-pipeline", message).suggest(wanted, names)
    })
}

/// The files, then each built-in file whose content path is the value of an attribute in one before it.
fn with_all_named<'a>(content: &'a Content, mut files: Vec<BuiltIn<'a>>) -> Vec<BuiltIn<'a>> {
    let mut next = 0;
    while let Some(&(path, bytes)) = files.get(next) {
        next += 1;
        let text = if path.ends_with(".xml") { String::from_utf8_lossy(bytes) } else { continue };
        for file in content.built_ins().filter(|(named, _)| text.contains(&format!("=\"{named}\""))) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
    }
    files
}
