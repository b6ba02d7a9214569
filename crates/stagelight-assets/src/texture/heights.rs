//! Height maps, which are read as one number to a texel: a large one would not fit in memory as a texture.

use super::{broken, check_size, picture};
use crate::{Diagnostic, Limits, Located, Place};

/// Reads the size and the grey levels of an ordinary image, or of a square `.r16` or `.raw` file of little-endian words.
/// Black is 0 and white 65,535, whatever the file's depth.
pub fn read_heights(file: &Located, limits: &Limits) -> Result<([u32; 2], Vec<u16>), Diagnostic> {
    let extension = file.name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let read = if matches!(&*extension, "r16" | "raw") { read_raw } else { picture::read_grey };
    let found = std::panic::catch_unwind(|| read(&file.bytes, limits));
    found.unwrap_or_else(|_| Err(broken("its decoder failed"))).map_err(|mut problem| {
        problem.message = format!("cannot read the height map {}: {}", file.name, problem.message);
        problem.at(Place::file(file.name.clone()))
    })
}

fn read_raw(bytes: &[u8], limits: &Limits) -> Result<([u32; 2], Vec<u16>), Diagnostic> {
    let side = (bytes.len() / 2).isqrt();
    if side * side * 2 != bytes.len() {
        let cause = format!("{} bytes are no square of 16-bit heights", bytes.len());
        return Err(broken(cause).help("export it with 16 bits and equal sides, or as a PNG"));
    }
    check_size(side as u32, side as u32, 2, limits)?;
    Ok(([side as u32; 2], bytes.as_chunks().0.iter().map(|word| u16::from_le_bytes(*word)).collect()))
}
