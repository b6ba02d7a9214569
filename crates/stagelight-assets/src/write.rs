//! Files that are written whole or not at all.

use std::io::Write;
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::Diagnostic;

/// Writes a file, and leaves any earlier one as it was on a failure.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        // A rename would replace a device or a pipe, such as /dev/stdout.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return std::fs::write(path, bytes);
        }
        // A link goes on pointing at its file.
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let file = draft(&real, bytes)?;
        if let Ok(earlier) = real.metadata() {
            // Some file systems have no permissions to set.
            _ = file.as_file().set_permissions(earlier.permissions());
        }
        file.persist(&real).map(drop).map_err(|refused| refused.error)
    };
    write().map_err(|cause| Diagnostic::error("unwritable-file", format!("cannot write {}: {cause}", path.display())))
}

/// Writes a file whole or not at all, and fails with [`std::io::ErrorKind::AlreadyExists`] rather than replace one.
pub fn write_new_file(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    draft(path, bytes)?.persist_noclobber(path).map(drop).map_err(|refused| refused.error)
}

/// A file beside `path` that holds `bytes`, and is removed when it is dropped.
fn draft(path: &Path, bytes: &[u8]) -> std::io::Result<tempfile::NamedTempFile> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    // A plain new file has the permissions that the user expects, which a temporary one lacks.
    let create = |draft: &Path| std::fs::File::create_new(draft);
    let mut file = tempfile::Builder::new().prefix(".stagelight-").make_in(folder, create)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Rows of four bytes a pixel, as a PNG. It has alpha only if some pixel is not opaque.
pub fn encode_png([width, height]: [u32; 2], rgba: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Diagnostic::error("bad-size", format!("a picture of {width}x{height} cannot be made a PNG: {cause}"))
    };
    if rgba.len() as u128 != u128::from(width) * u128::from(height) * 4 {
        return Err(refuse(&format_args!("it has {} bytes", rgba.len())));
    }
    let (pixels, mut png) = (rgba.as_chunks::<4>().0, Vec::new());
    let encoder = PngEncoder::new(&mut png);
    let encoded = if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
        let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        encoder.write_image(rgb.as_flattened(), width, height, ExtendedColorType::Rgb8)
    } else {
        encoder.write_image(rgba, width, height, ExtendedColorType::Rgba8)
    };
    encoded.map(|()| png).map_err(|cause| refuse(&cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_png_has_alpha_only_if_it_needs_it() {
        let decoded = |rgba: [u8; 4]| image::load_from_memory(&encode_png([1, 1], &rgba).unwrap()).unwrap();
        assert_eq!(decoded([1, 2, 3, 255]).as_bytes(), [1, 2, 3]);
        assert_eq!(decoded([1, 2, 3, 4]).as_bytes(), [1, 2, 3, 4]);
        assert_eq!(encode_png([2, 1], &[0; 4]).unwrap_err().id, "bad-size");
    }

    #[cfg(unix)]
    #[test]
    fn a_private_file_stays_private_and_a_reader_of_the_old_one_sees_all_of_it() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.bin");
        write_new_file(&path, b"first").unwrap();
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o600)).unwrap();
        let reader = std::fs::File::open(&path).unwrap();
        write_file(&path, b"2").unwrap();
        assert_eq!(std::io::read_to_string(reader).unwrap(), "first");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_file_is_replaced_whole_and_no_draft_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.bin");
        write_file(&path, b"first").and_then(|()| write_file(&path, b"2")).unwrap();
        for bad in [path.join("below"), folder.path().into()] {
            assert_eq!(write_file(&bad, b"3").unwrap_err().id, "unwritable-file");
        }
        assert_eq!(write_new_file(&path, b"4").unwrap_err().kind(), std::io::ErrorKind::AlreadyExists);
        assert_eq!(std::fs::read(&path).unwrap(), b"2");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
