//! Radiance pictures may name any program after their `#?`, and run from any corner along either axis. The decoder
//! takes only `#?RADIANCE` and rows from the top left.

use std::borrow::Cow;

use image::metadata::Orientation;

/// The file with a header that the decoder takes, and what turns its picture the right way up.
/// One that is not understood is left for the decoder to refuse.
pub(super) fn standardized(file: &[u8]) -> (Cow<'_, [u8]>, Orientation) {
    rewritten(file).unwrap_or((file.into(), Orientation::NoTransforms))
}

fn rewritten(file: &[u8]) -> Option<(Cow<'_, [u8]>, Orientation)> {
    let line_end = |from: usize| Some(from + file[from..].iter().position(|&byte| byte == b'\n')?);
    let size_start = file.windows(2).position(|pair| pair == b"\n\n")? + 2;
    let (signature_end, size_end) = (line_end(0)?, line_end(size_start)?);
    let mut words = str::from_utf8(&file[size_start..size_end]).ok()?.split_whitespace();
    let [across_lines, lines, along_lines, length] = [words.next()?, words.next()?, words.next()?, words.next()?];
    // Radiance's Y is up, so `-Y` runs down from the top.
    let orientation = match [across_lines, along_lines] {
        ["-Y", "+X"] if file.starts_with(b"#?RADIANCE") => return None,
        ["-Y", "+X"] => Orientation::NoTransforms,
        ["-Y", "-X"] => Orientation::FlipHorizontal,
        ["+Y", "+X"] => Orientation::FlipVertical,
        ["+Y", "-X"] => Orientation::Rotate180,
        ["+X", "-Y"] => Orientation::Rotate90FlipH,
        ["-X", "-Y"] => Orientation::Rotate90,
        ["+X", "+Y"] => Orientation::Rotate270,
        ["-X", "+Y"] => Orientation::Rotate270FlipH,
        _ => return None,
    };
    let size = format!("-Y {lines} +X {length}");
    let parts = [b"#?RADIANCE", &file[signature_end..size_start], size.as_bytes(), &file[size_end..]];
    Some((parts.concat().into(), orientation))
}
