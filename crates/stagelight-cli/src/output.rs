//! Files that are written whole or not at all.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::Result;
use stagelight::{Canvas, Diagnostic, Renderer};

use crate::settings;

/// Why a file cannot be written.
pub fn refusal(path: &Path, cause: impl Display) -> Diagnostic {
    Diagnostic::error("unwritable-file", format!("cannot write {}: {cause}", path.display()))
}

/// Fails now if writing this file after a long job would. Any extension but its own is refused, which keeps a slip
/// of the arguments from writing over a model.
pub fn check(path: &Path, extension: &str) -> Result<(), Diagnostic> {
    if path.is_dir() {
        return Err(refusal(path, "it is a folder").help("name a file inside it"));
    }
    if path.extension().is_some_and(|own| !own.eq_ignore_ascii_case(extension)) {
        return Err(refusal(path, "that is another kind of file").help(format!("end the name with .{extension}")));
    }
    if is_stream(path) { Ok(()) } else { try_folder(path) }
}

/// Writes what was drawn as a PNG, which has alpha only if the background has.
pub fn write_picture(path: &Path, renderer: &Renderer, canvas: &Canvas) -> Result<()> {
    let mut image = renderer.read(canvas)?;
    if !settings::has_alpha(renderer) {
        for alpha in image.rgba.iter_mut().skip(3).step_by(4) {
            *alpha = u8::MAX;
        }
    }
    Ok(image.save_png(path)?)
}

/// A device or pipe, such as /dev/stdout, which a rename would replace.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Makes a file beside `path`, and removes it again.
fn try_folder(path: &Path) -> Result<(), Diagnostic> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(refusal(path, format_args!("there is no folder {}", folder.display())));
    }
    let made = tempfile::Builder::new().prefix(".stagelight-").tempfile_in(folder);
    made.map(drop).map_err(|cause| refusal(path, cause.kind()))
}

/// A name in the current folder that no file has: `STEM.EXTENSION`, else `STEM-2.EXTENSION`, and so on.
pub fn unused_name(stem: &str, extension: &str) -> PathBuf {
    let (mut path, mut number) = (PathBuf::from(format!("{stem}.{extension}")), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = format!("{stem}-{number}.{extension}").into();
    }
    std::path::absolute(&path).unwrap_or(path)
}
