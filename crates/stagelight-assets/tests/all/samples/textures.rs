//! Writers for each texture container.

use std::io::{Cursor, Read};

use image::{DynamicImage, ImageFormat, RgbaImage};

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Three by two, with every texel different.
pub fn pattern() -> RgbaImage {
    RgbaImage::from_fn(3, 2, |x, y| [100 * x as u8, 200 * y as u8, 50, 255].into())
}

pub fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn tga(kind: u8, depth: u8, descriptor: u8, [width, height]: [u8; 2], palette: &[u8], data: &[u8]) -> Vec<u8> {
    let (mapped, entries) = (u8::from(!palette.is_empty()), palette.len() as u8 / 3);
    let header = [0, mapped, kind, 0, 0, entries, 0, 24 * mapped, 0, 0, 0, 0, width, 0, height, 0, depth, descriptor];
    [&header, palette, data].concat()
}

/// `format` is the flags, the four characters, the bits a texel and the four masks.
pub fn dds(format: [u32; 7], [width, height]: [u32; 2], levels: u32, cube: bool, data: &[u8]) -> Vec<u8> {
    let (start, end) = ([124, 0x2_1007, height, width, 0, 0, levels], [0x1000, if cube { 0xfe00 } else { 0 }, 0, 0, 0]);
    [b"DDS ", &words(&[&start[..], &[0; 11], &[32], &format, &end].concat())[..], data].concat()
}

pub fn four_cc(code: &[u8; 4]) -> [u32; 7] {
    [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0]
}

pub fn dds10(dxgi_format: u32, size: [u32; 2], data: &[u8]) -> Vec<u8> {
    dds(four_cc(b"DX10"), size, 1, false, &[&words(&[dxgi_format, 3, 0, 1, 0]), data].concat())
}

fn metadata(entry: &str) -> Vec<u8> {
    let padding = vec![0; entry.len().next_multiple_of(4) - entry.len()];
    if entry.is_empty() { Vec::new() } else { [&words(&[entry.len() as u32]), entry.as_bytes(), &padding].concat() }
}

/// `format` is `glType`, `glTypeSize`, `glFormat` and `glInternalFormat`.
pub fn ktx1(format: [u32; 4], [width, height]: [u32; 2], entry: &str, data: &[u8]) -> Vec<u8> {
    let metadata = metadata(entry);
    let header = words(&[&[0x0403_0201], &format[..], &[0, width, height, 0, 0, 1, 1, metadata.len() as u32]].concat());
    [b"\xabKTX 11\xbb\r\n\x1a\n", &header[..], &metadata, &words(&[data.len() as u32]), data].concat()
}

/// KTX 2's supercompression schemes, by their numbers.
#[derive(Clone, Copy)]
pub enum Packing {
    Plain = 0,
    Zstd = 2,
    Zlib = 3,
}
pub use Packing::*;

/// Vulkan's format 0 makes it UASTC.
pub fn ktx2(format: u32, [width, height]: [u32; 2], packing: Packing, entry: &str, data: &[u8]) -> Vec<u8> {
    let mut stored = Vec::new();
    match packing {
        Plain => stored.extend(data),
        Zstd => ruzstd::encoding::compress(data, &mut stored, ruzstd::encoding::CompressionLevel::Fastest),
        Zlib => _ = flate2::read::ZlibEncoder::new(data, Default::default()).read_to_end(&mut stored).unwrap(),
    }
    let descriptor = words(&[44, 0, 40 << 16 | 2, 0x01_01a6, 0x0303, 16, 0, 127 << 16 | 3 << 24, 0, 0, u32::MAX]);
    let metadata = metadata(entry);
    let (metadata_start, metadata_length) = (104 + 44, metadata.len() as u32);
    let header = [format, 1, width, height, 0, 0, 1, 1, packing as u32];
    let index = [104, 44, metadata_start, metadata_length, 0, 0, 0, 0];
    let level = [metadata_start + metadata_length, 0, stored.len() as u32, 0, data.len() as u32, 0];
    let header = words(&[&header[..], &index, &level].concat());
    [b"\xabKTX 20\xbb\r\n\x1a\n", &header[..], &descriptor, &metadata, &stored].concat()
}

/// UASTC's mode for a block of one colour.
pub fn uastc_block(rgba: [u8; 4]) -> [u8; 16] {
    // It also holds the nearest ETC1 block: differential, the first table, its second step, and five bits a channel.
    let [r, g, b, _] = rgba.map(|channel| u128::from(channel >> 3));
    let etc1 = 1 | 1 << 4 | r << 6 | g << 11 | b << 16;
    (0x17 | u128::from(u32::from_le_bytes(rgba)) << 5 | etc1 << 37).to_le_bytes()
}

/// One file of each kind.
pub fn all() -> Vec<Vec<u8>> {
    let noise: Vec<u8> = (0..1024_u32).map(|at| (at.wrapping_mul(0x9e37_79b9) >> 24) as u8).collect();
    let picture = DynamicImage::from(pattern());
    let mut files = vec![
        encode(picture.to_rgb8(), ImageFormat::Jpeg),
        encode(picture.to_rgb32f(), ImageFormat::Hdr),
        tga(9, 8, 0x20, [2, 2], &noise[..6], &[0x81, 0, 0x01, 1, 0]),
        dds([0x41, 0, 16, 0x7c00, 0x3e0, 0x1f, 0x8000], [3, 3], 2, false, &noise[..20]),
        dds(four_cc(b"DXT5"), [4, 4], 3, true, &noise[..288]),
        ktx1([0x1401, 1, 0x1907, 0x8051], [3, 2], "KTXorientation\0S=r,T=u\0", &noise[..24]),
        ktx2(109, [2, 2], Zstd, "KTXswizzle\0bgr1\0", &noise[..64]),
        ktx2(43, [4, 3], Zlib, "", &noise[..48]),
    ];
    files.extend([ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif].map(|format| encode(pattern(), format)));
    files.extend([26, 67, 71, 84, 96, 98].map(|format| dds10(format, [5, 3], &noise[..64])));
    files.extend([0x9276, 0x9278, 0x9273, 0x93b4].map(|format| ktx1([0, 1, 0, format], [7, 5], "", &noise[..64])));
    files.extend(cfg!(feature = "webp").then(|| encode(pattern(), ImageFormat::WebP)));
    files.extend(cfg!(feature = "basis").then(|| ktx2(0, [4, 4], Plain, "", &uastc_block([1, 2, 3, 4]))));
    files
}
