//! Image files to [`TextureData`], and what a renderer must do to one on the CPU.

mod alpha;
mod astc;
#[cfg(feature = "basis")]
mod basis;
mod blocks;
mod container;
mod coverage;
mod dds;
mod heights;
mod ktx1;
mod ktx2;
mod mips;
mod picture;
mod radiance;
mod stored;
mod texels;

pub use alpha::AlphaUse;
pub use heights::read_heights;
pub use mips::{linear_to_srgb, srgb_to_linear};

use std::sync::OnceLock;

use crate::{Diagnostic, Limits, Located, Place, TextureData};

/// Reads a PNG, JPEG, WebP, TGA, BMP, GIF, Radiance HDR, DDS or KTX file. Its content decides which, not its name.
pub fn read_texture(file: &Located, limits: &Limits) -> Result<TextureData, Diagnostic> {
    let texture = decode_texture(&file.name, &file.bytes, limits);
    let texture = texture.map_err(|problem| problem.at(Place::file(file.name.clone())))?;
    Ok(TextureData { source: file.path.clone(), ..texture })
}

/// Like [`read_texture`], for an image that is part of another file.
pub(crate) fn decode_texture(name: &str, bytes: &[u8], limits: &Limits) -> Result<TextureData, Diagnostic> {
    decode_within(name, bytes, &Allowance { limits, measured: None })
}

/// The bytes that an image decodes to, from its header alone; 0 if it would be refused there.
pub(crate) fn decoded_bytes(bytes: &[u8], limits: &Limits) -> u64 {
    let measured = OnceLock::new();
    decode_within("", bytes, &Allowance { limits, measured: Some(&measured) }).ok();
    measured.into_inner().unwrap_or(0)
}

/// What a reader may allocate.
struct Allowance<'a> {
    limits: &'a Limits,
    /// Present if only the size is wanted.
    measured: Option<&'a OnceLock<u64>>,
}

impl Allowance<'_> {
    /// A reader calls this with the size of its result before it decodes, and so stops here if it is only measuring.
    fn take(&self, bytes: u64) -> Result<(), Diagnostic> {
        let Some(measured) = self.measured else { return Ok(()) };
        measured.get_or_init(|| bytes);
        Err(broken("it was only measured"))
    }
}

fn decode_within(name: &str, bytes: &[u8], allowance: &Allowance) -> Result<TextureData, Diagnostic> {
    let read = match bytes {
        _ if bytes.starts_with(dds::MAGIC) => dds::read,
        _ if bytes.starts_with(ktx1::MAGIC) => ktx1::read,
        _ if bytes.starts_with(ktx2::MAGIC) => ktx2::read,
        _ => picture::read,
    };
    // A fault in one of the decoding libraries should cost the host a texture, not its process.
    let decoded =
        std::panic::catch_unwind(|| read(bytes, allowance)).unwrap_or_else(|_| Err(broken("its decoder failed")));
    match decoded.and_then(|texture| texture.validate().map(|()| texture)) {
        Ok(texture) => Ok(TextureData { name: name.into(), ..texture }),
        Err(mut problem) => {
            problem.message = format!("cannot read the texture {name}: {}", problem.message);
            Err(problem)
        }
    }
}

fn broken(cause: impl ToString) -> Diagnostic {
    Diagnostic::error("broken-texture", cause.to_string()).help("export the image again")
}

fn cut_off() -> Diagnostic {
    broken("the file ends before its texels do")
}

fn unsupported(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unsupported-texture", format!("{what} is not supported"))
        .help("save it as a flat, cube or array texture in RGBA8, RGBA16F, BC1 to BC7, ETC2 or ASTC, or as a PNG")
}

/// Refuses a size before anything is allocated for it. `texel_bytes` covers all faces.
fn check_size(width: u32, height: u32, texel_bytes: u64, limits: &Limits) -> Result<(), Diagnostic> {
    if width == 0 || height == 0 {
        return Err(broken(format!("its size is {width}x{height}")));
    }
    let bytes = (u64::from(width) * u64::from(height)).saturating_mul(texel_bytes);
    let (limit, field) = if width.max(height) > limits.texture_side {
        (format!("{} texels a side", limits.texture_side), "texture_side")
    } else if bytes > limits.decoded_bytes {
        (format!("{} decoded bytes", limits.decoded_bytes), "decoded_bytes")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("over-limit", format!("{width}x{height} is over the limit of {limit}"))
        .help(format!("scale it down, or raise `Limits::{field}`")))
}

/// The first `N` little-endian words of a header.
fn words<const N: usize>(bytes: &[u8]) -> Result<[u32; N], Diagnostic> {
    let header = bytes.as_chunks().0.first_chunk::<N>().ok_or_else(|| broken("the file ends inside its header"))?;
    Ok(header.map(u32::from_le_bytes))
}
