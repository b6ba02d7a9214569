//! Texture files, and mip chains.

use glam::Vec4;
use image::{DynamicImage, ImageFormat};
use stagelight_assets::{Diagnostic, Limits, Located, TexelFormat, TextureData, TextureKind, read_texture};

use crate::samples::textures::*;

fn try_read(bytes: Vec<u8>) -> Result<TextureData, Diagnostic> {
    read_texture(&Located::in_memory("sample", bytes), &Limits::default())
}

fn read(bytes: Vec<u8>) -> TextureData {
    try_read(bytes).unwrap()
}

fn texels(bytes: Vec<u8>) -> Vec<u8> {
    read(bytes).decompressed().levels.remove(0)
}

/// Red and blue, with the texels of each row at 0, 1, 2/3 and 1/3 of the way from blue.
const BC1_RAMP: [u8; 8] = [0x00, 0xf8, 0x1f, 0x00, 0xe4, 0xe4, 0xe4, 0xe4];

#[test]
fn lossless_pictures_give_their_texels() {
    let mut files = vec![encode(DynamicImage::from(pattern()).to_rgb16(), ImageFormat::Png)];
    files.extend([ImageFormat::Png, ImageFormat::Tga, ImageFormat::Bmp].map(|format| encode(pattern(), format)));
    files.extend(cfg!(feature = "webp").then(|| encode(pattern(), ImageFormat::WebP)));
    for file in files {
        assert_eq!(texels(file), pattern().into_raw());
    }
}

#[test]
fn a_tga_reads_the_same_from_each_corner() {
    for (origin, stored) in [(0x20, [1, 2, 3, 4]), (0x00, [3, 4, 1, 2]), (0x30, [2, 1, 4, 3]), (0x10, [4, 3, 2, 1])] {
        assert_eq!(texels(tga(3, 8, origin, [2, 2], &[], &stored)), [1, 2, 3, 4].map(|g| [g, g, g, 255]).concat());
    }
}

#[test]
fn a_tga_may_have_a_palette_runs_or_a_wrong_alpha_count() {
    assert_eq!(texels(tga(9, 8, 0, [2, 1], &[0, 0, 0, 1, 2, 3], &[0x81, 1])), [3, 2, 1, 255, 3, 2, 1, 255]);
    assert_eq!(texels(tga(2, 16, 8, [1, 1], &[], &[0x00, 0x7c])), [255, 0, 0, 255]);
    assert_eq!(texels(tga(2, 24, 8, [1, 1], &[], &[1, 2, 3])), [3, 2, 1, 255]);
    assert_eq!(texels(tga(3, 16, 0, [1, 1], &[], &[9, 7])), [9, 9, 9, 7]);
}

#[test]
fn high_range_texels_keep_their_values_and_stay_finite() {
    let sun = image::Rgb32FImage::from_raw(1, 1, vec![1024.0, 512.0, 64.0]).unwrap();
    let floats = [1024.0_f32, 512.0, 64.0, 1.0].map(f32::to_le_bytes).concat();
    let shared_exponent = (26_u32 << 27 | 16 << 18 | 128 << 9 | 256).to_le_bytes();
    let small_floats = (21_u32 << 27 | 24 << 17 | 25 << 6).to_le_bytes();
    for file in [
        encode(sun, ImageFormat::Hdr),
        dds10(2, [1, 1], &floats),
        dds10(67, [1, 1], &shared_exponent),
        ktx2(122, [1, 1], Plain, "", &small_floats),
        ktx2(106, [1, 1], Zstd, "", &floats[..12]),
    ] {
        assert_eq!(read(file).texel(0, 0, 0), Vec4::new(1024.0, 512.0, 64.0, 1.0));
    }
    let wild = [f32::INFINITY, f32::NAN, -1e9].map(f32::to_le_bytes).concat();
    assert_eq!(read(dds10(6, [1, 1], &wild)).texel(0, 0, 0), Vec4::new(65504.0, 0.0, -65504.0, 1.0));
}

#[test]
fn blocks_stay_compressed_and_decode_at_any_size() {
    let texture = read(dds(four_cc(b"DXT1"), [5, 2], 1, false, &BC1_RAMP.repeat(2)));
    assert_eq!((texture.format, texture.levels[0].len()), (TexelFormat::Bc1, 16));
    let row = [[255, 0, 0, 255], [0, 0, 255, 255], [170, 0, 85, 255], [85, 0, 170, 255], [255, 0, 0, 255]].concat();
    assert_eq!(texture.decompressed().levels, [row.repeat(2)]);
}

#[test]
fn single_texels_agree_with_whole_decodes() {
    for texture in all().into_iter().map(read) {
        let plain = texture.decompressed();
        plain.validate().unwrap();
        for at in 0..texture.face_count() * texture.width * texture.height {
            let (face, x, y) =
                (at / texture.width / texture.height, at % texture.width, at / texture.width % texture.height);
            assert_eq!(texture.texel(face, x, y), plain.texel(face, x, y), "{:?}", texture.format);
        }
    }
}

#[test]
fn a_dds_cube_is_regrouped_by_level() {
    let data: Vec<u8> = (0..6).flat_map(|face| [face, face, face, face, 10 + face]).collect();
    let cube = read(dds([0x2_0000, 0, 8, 0xff, 0, 0, 0], [2, 2], 2, true, &data));
    assert_eq!((cube.kind, cube.texel(4, 1, 1).y), (TextureKind::Cube, 4.0 / 255.0));
    assert_eq!(cube.levels[1], (10..16).flat_map(|grey| [grey, grey, grey, 255]).collect::<Vec<u8>>());
}

#[test]
fn arrays_are_read_from_every_container() {
    let layers = [[1, 2, 3, 255], [4, 5, 6, 255], [7, 8, 9, 255]];
    let with_word = |mut file: Vec<u8>, at: usize| {
        file[at..at + 4].copy_from_slice(&3_u32.to_le_bytes());
        file
    };
    for file in [
        with_word(dds10(28, [1, 1], layers.as_flattened()), 140),
        with_word(ktx1([0x1401, 1, 0x1908, 0x8058], [1, 1], "", layers.as_flattened()), 48),
        with_word(ktx1([0x1401, 1, 0x1907, 0x8051], [1, 1], "", &[1, 2, 3, 4, 5, 6, 7, 8, 9]), 48),
        with_word(ktx2(37, [1, 1], Zstd, "KTXorientation\0ru\0", layers.as_flattened()), 32),
    ] {
        let array = read(file);
        assert_eq!((array.kind, &array.levels[0][..]), (TextureKind::Array { layers: 3 }, layers.as_flattened()));
    }
    if cfg!(feature = "basis") {
        let array = read(with_word(ktx2(0, [4, 4], Plain, "", layers.map(uastc_block).as_flattened()), 32));
        assert!((array.texel(2, 0, 0).x * 255.0 - 7.0).abs() < 1.01);
    }
    assert_eq!(TextureData::rgba8_array(1, 1, 0, Vec::new()).validate().unwrap_err().id, "invalid-texture");
}

#[test]
fn a_dds_with_fewer_mips_than_it_claims_gives_those_it_has() {
    let grey = [0x2_0000, 0, 8, 0xff, 0, 0, 0];
    assert_eq!(read(dds(grey, [4, 4], 3, false, &[9; 16])).levels.len(), 1);
    assert_eq!(read(dds(grey, [4, 4], 3, false, &[9; 20])).levels.len(), 2);
    let faces: Vec<u8> = (0..6).flat_map(|face| [face; 4]).collect();
    assert_eq!(read(dds(grey, [2, 2], 2, true, &faces)).texel(5, 0, 0).x, 5.0 / 255.0);
    assert_eq!(try_read(dds(grey, [4, 4], 3, false, &[9; 18])).unwrap_err().id, "broken-texture");
}

#[test]
fn sixteen_bits_survive_reading_and_mips() {
    let steps = [1000_u16, 1002];
    let bytes: Vec<u8> = steps.iter().flat_map(|step| step.to_le_bytes()).collect();
    let picture = image::ImageBuffer::<image::Luma<u16>, _>::from_raw(2, 1, steps.to_vec()).unwrap();
    for file in [
        encode(picture, ImageFormat::Png),
        dds10(56, [2, 1], &bytes),
        ktx1([0x1403, 2, 0x1909, 0x8042], [2, 1], "", &bytes),
        ktx2(70, [2, 1], Plain, "KTXorientation\0ru\0", &bytes),
    ] {
        let texture = read(file);
        assert_eq!([0, 1].map(|x| (texture.texel(0, x, 0) * 65535.0).round().x), [1000.0, 1002.0]);
        assert_eq!(texture.texel(0, 0, 0).w, 1.0);
        assert_eq!(texture.with_mips(false).levels[1][..2], 1001_u16.to_le_bytes());
    }
}

#[test]
fn light_past_half_floats_is_listed() {
    let floats = [1.0, 1.0, 1.0, 262_144.0, 131_072.0, 65_536.0_f32];
    let bytes: Vec<u8> = floats.iter().flat_map(|value| value.to_le_bytes()).collect();
    for file in [
        encode(image::Rgb32FImage::from_raw(1, 2, floats.to_vec()).unwrap(), ImageFormat::Hdr),
        dds10(6, [1, 2], &bytes),
        ktx2(106, [1, 2], Plain, "KTXorientation\0ru\0", &[&bytes[12..], &bytes[..12]].concat()),
    ] {
        let texture = read(file);
        assert_eq!(texture.overflow, [(1, glam::Vec3::from_slice(&floats[3..]))]);
        assert_eq!(texture.texel(0, 0, 1).x, 65504.0);
    }
}

#[test]
fn radiance_files_may_have_any_signature_and_orientation() {
    // A picture three wide and two high, numbered from its top left, in the order that each header stores it.
    for (size, order) in [
        ("-Y 2 +X 3", [1, 2, 3, 4, 5, 6]),
        ("-Y 2 -X 3", [3, 2, 1, 6, 5, 4]),
        ("+Y 2 +X 3", [4, 5, 6, 1, 2, 3]),
        ("+Y 2 -X 3", [6, 5, 4, 3, 2, 1]),
        ("+X 3 -Y 2", [1, 4, 2, 5, 3, 6]),
        ("-X 3 -Y 2", [3, 6, 2, 5, 1, 4]),
        ("+X 3 +Y 2", [4, 1, 5, 2, 6, 3]),
        ("-X 3 +Y 2", [6, 3, 5, 2, 4, 1]),
    ] {
        for signature in ["RADIANCE", "RGBE"] {
            let header = format!("#?{signature}\nFORMAT=32-bit_rle_rgbe\n\n{size}\n");
            let texture = read(header.bytes().chain(order.into_iter().flat_map(|n| [n, 0, 0, 136])).collect());
            let reds: Vec<f32> = (0..6).map(|at| texture.texel(0, at % 3, at / 3).x).collect();
            assert_eq!(reds, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "{size}");
        }
    }
}

#[cfg(feature = "basis")]
#[test]
fn basis_can_become_astc_or_etc2_until_it_is_edited() {
    let mut texture = read(ktx2(0, [4, 4], Plain, "", &uastc_block([200, 100, 50, 128])));
    for (astc, format) in
        [(true, TexelFormat::Astc { block_width: 4, block_height: 4 }), (false, TexelFormat::Etc2Rgba)]
    {
        let other = texture.transcoded(astc).unwrap();
        assert_eq!(other.format, format);
        assert!((other.texel(0, 1, 2) * 255.0).abs_diff_eq(Vec4::new(200.0, 100.0, 50.0, 128.0), 8.0));
    }
    texture.levels[0][5] ^= 1;
    assert_eq!(texture.transcoded(true), None);
}

#[test]
fn masks_scale_to_the_full_range() {
    let red_and_half_green = (31_u16 << 11 | 32 << 5).to_le_bytes();
    let file = dds([0x40, 0, 16, 0xf800, 0x7e0, 0x1f, 0], [1, 1], 0, false, &red_and_half_green);
    assert_eq!(texels(file), [255, 130, 0, 255]);
}

#[test]
fn one_channel_formats_fill_red() {
    // Endpoints of +1 and -1; the first texel takes the second.
    assert_eq!(texels(dds10(81, [2, 1], &[0x7f, 0x80, 1, 0, 0, 0, 0, 0])), [0, 0, 0, 255, 255, 0, 0, 255]);
    // Base 100 and multiplier 2. The first texel has the modifier +14, and the others -3.
    let eac = ktx1([0, 1, 0, 0x9270], [2, 1], "", &[100, 0x20, 0xe0, 0, 0, 0, 0, 0]);
    assert_eq!(texels(eac), [128, 0, 0, 255, 94, 0, 0, 255]);
}

#[test]
fn bc1_has_holes_only_if_it_has_alpha() {
    let holes = [0, 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];
    assert_eq!(texels(ktx2(133, [1, 1], Plain, "", &holes)), [0, 0, 0, 0]);
    assert_eq!(texels(ktx2(131, [1, 1], Plain, "", &holes)), [0, 0, 0, 255]);
    assert_eq!(read(ktx2(131, [4, 4], Plain, "", &BC1_RAMP)).format, TexelFormat::Bc1);
}

#[test]
fn ktx_padding_orientation_and_swizzles_are_undone() {
    let rgb = [0x1401, 1, 0x1907, 0x8051];
    for file in [
        ktx1(rgb, [1, 2], "", &[1, 2, 3, 0, 4, 5, 6, 0]),
        ktx1(rgb, [1, 2], "", &[1, 2, 3, 4, 5, 6]),
        ktx1(rgb, [1, 2], "KTXorientation\0S=r,T=u\0", &[4, 5, 6, 0, 1, 2, 3, 0]),
        ktx2(23, [2, 1], Plain, "KTXorientation\0ld\0", &[4, 5, 6, 1, 2, 3]),
        ktx2(37, [2, 1], Zstd, "KTXswizzle\0abg1\0", &[0, 3, 2, 1, 0, 6, 5, 4]),
        ktx2(23, [2, 1], Zlib, "", &[1, 2, 3, 4, 5, 6]),
    ] {
        assert_eq!(texels(file), [1, 2, 3, 255, 4, 5, 6, 255]);
    }
}

#[test]
fn basis_under_zlib_is_refused_by_name() {
    let problem = try_read(ktx2(0, [4, 4], Zlib, "", &uastc_block([0; 4]))).unwrap_err();
    assert!(problem.to_string().contains("Basis Universal under zlib"), "{problem}");
}

#[test]
fn a_big_endian_ktx_gives_the_same_texels() {
    let little = ktx1([0x1406, 4, 0x1903, 0x822e], [1, 1], "", &2.5_f32.to_le_bytes());
    let mut big = little.clone();
    big[12..].chunks_mut(4).for_each(<[u8]>::reverse);
    assert_eq!([little, big].map(|file| read(file).texel(0, 0, 0).x), [2.5; 2]);
}

#[cfg(feature = "basis")]
#[test]
fn basis_becomes_bc7_where_whole_blocks_fit() {
    for (side, format) in [(4, TexelFormat::Bc7), (3, TexelFormat::Rgba8)] {
        let texture = read(ktx2(0, [side; 2], Zstd, "", &uastc_block([200, 100, 50, 255])));
        assert_eq!(texture.format, format);
        assert!((texture.texel(0, 1, 2) * 255.0).abs_diff_eq(Vec4::new(200.0, 100.0, 50.0, 255.0), 1.01));
    }
}

#[cfg(feature = "basis")]
#[test]
fn basis_takes_unpadded_metadata_and_refuses_ranges_outside_the_file() {
    let clean = ktx2(0, [4, 4], Plain, "KTXwriter\0ours\0", &uastc_block([200, 100, 50, 255]));
    let edited = |at: usize, bytes: &[u8]| [&clean[..at], bytes, &clean[at + bytes.len()..]].concat();
    // The metadata's length: a word and 15 bytes, without the byte that pads them.
    assert_eq!(read(edited(60, &19_u32.to_le_bytes())).levels, read(clean.clone()).levels);
    // The offsets of the global data and of the level.
    for at in [64, 80] {
        let problem = try_read(edited(at, &(u64::MAX - 3).to_le_bytes())).unwrap_err();
        assert!(problem.message.contains("ends before"), "{problem}");
    }
}

#[test]
fn bad_files_are_refused_by_name() {
    for (file, id) in [
        (Vec::new(), "broken-texture"),
        (b"<html>".to_vec(), "broken-texture"),
        (dds10(71, [0, 4], &[0; 8]), "broken-texture"),
        (dds10(71, [8, 8], &[0; 31]), "broken-texture"),
        (dds10(71, [u32::MAX; 2], &[]), "over-limit"),
        (dds10(103, [4, 4], &[0; 64]), "unsupported-texture"),
    ] {
        let problem = try_read(file).unwrap_err();
        assert!(problem.id == id && problem.message.contains("sample"), "{problem}");
    }
    let mut limits = Limits::default();
    limits.texture_side = 2;
    let file = Located::in_memory("wide", encode(pattern(), ImageFormat::Png));
    assert_eq!(read_texture(&file, &limits).unwrap_err().id, "over-limit");
}

#[test]
fn validation_compares_the_size_with_the_levels() {
    TextureData::placeholder().validate().unwrap();
    let mut too_many_levels = TextureData::rgba8(1, 1, vec![0; 4]);
    too_many_levels.levels.push(vec![0; 4]);
    for texture in [TextureData::rgba8(2, 2, vec![0; 15]), TextureData::rgba8(0, 0, Vec::new()), too_many_levels] {
        assert_eq!(texture.validate().unwrap_err().id, "invalid-texture");
    }
}

#[test]
fn mips_average_light_rather_than_bytes() {
    let pair = TextureData::rgba8(2, 1, [[0; 4], [255; 4]].concat());
    assert_eq!(pair.with_mips(true).levels[1], [188, 188, 188, 128]);
    assert_eq!(pair.with_mips(false).levels[1], [128; 4]);
    for grey in 0..=255 {
        assert_eq!(TextureData::rgba8(3, 2, vec![grey; 24]).with_mips(true).levels[1], [grey; 4]);
    }
}

#[test]
fn mips_of_any_size_keep_each_faces_mean() {
    let mut random = fastrand::Rng::with_seed(2);
    for (width, height, faces) in [(1, 1, 1), (7, 1, 1), (1, 6, 1), (13, 22, 1), (5, 5, 6)] {
        let values: Vec<f32> = (0..width * height * faces * 4).map(|_| random.u8(..).into()).collect();
        let halves = values.iter().flat_map(|&value| half::f16::from_f32(value).to_le_bytes()).collect();
        let mut texture = TextureData::rgba8(width, height, halves);
        texture.format = TexelFormat::Rgba16Float;
        texture.kind = if faces == 6 { TextureKind::Cube } else { TextureKind::Flat };
        let chain = texture.with_mips(false);
        chain.validate().unwrap();
        assert_eq!(chain.level_size(chain.levels.len() - 1), [1, 1]);
        for (face, last) in values.chunks((width * height * 4) as usize).zip(chain.levels.last().unwrap().chunks(8)) {
            let mean = face.iter().step_by(4).sum::<f32>() / (width * height) as f32;
            assert!((half::f16::from_le_bytes([last[0], last[1]]).to_f32() - mean).abs() < 0.2, "{width}x{height}");
        }
    }
}
