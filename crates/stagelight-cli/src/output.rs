//! Files that are written whole or not at all.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use stagelight::Image;
use tempfile::NamedTempFile;

/// Fails now if writing this file after a long job would.
pub fn check(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "cannot write {}: it is a folder; name a file inside it", path.display());
    if is_stream(path) { Ok(()) } else { draft(path).map(drop) }
}

/// Writes a file, and leaves any earlier one as it was on a failure.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let failed = || format!("cannot write {}", path.display());
    if is_stream(path) {
        return std::fs::write(path, bytes).with_context(failed);
    }
    // A link goes on pointing at its file.
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut file = draft(&real)?;
    file.write_all(bytes).with_context(failed)?;
    file.persist(&real).map(drop).map_err(|failure| failure.error).with_context(failed)
}

/// The picture as a PNG file, with or without its alpha.
pub fn png(image: &Image, alpha: bool) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new(&mut bytes);
    if alpha {
        encoder.write_image(&image.rgba, image.width, image.height, ExtendedColorType::Rgba8)?;
    } else {
        let rgb: Vec<[u8; 3]> = image.rgba.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        encoder.write_image(rgb.as_flattened(), image.width, image.height, ExtendedColorType::Rgb8)?;
    }
    Ok(bytes)
}

/// A device or pipe, such as /dev/stdout, which a rename would replace.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn draft(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "cannot write {}: there is no folder {}", path.display(), folder.display());
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default. The umask narrows this as it does for any new file.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.prefix(".stagelight-").tempfile_in(folder).with_context(|| format!("cannot write {}", path.display()))
}
