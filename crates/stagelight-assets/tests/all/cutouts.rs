//! Mips for textures whose alpha says where a surface is.

use stagelight_assets::{AlphaMode, AlphaUse, TextureData};

const SIDE: u32 = 128;
type Pattern = fn(u32, u32) -> bool;

/// Green where `solid`, and clear magenta elsewhere.
fn cutout(solid: Pattern) -> TextureData {
    let texel = |at: u32| if solid(at % SIDE, at / SIDE) { [0, 255, 0, 255] } else { [255, 0, 255, 0] };
    TextureData::rgba8(SIDE, SIDE, (0..SIDE * SIDE).flat_map(texel).collect())
}

/// The share of the texture that passes `cutoff`, under trilinear filtering at a level of detail.
fn covered(texture: &TextureData, detail: f32, cutoff: f32) -> f32 {
    let bilinear = |level: usize, uv: [f32; 2]| {
        let level = level.min(texture.levels.len() - 1);
        let side = texture.level_size(level)[0] as usize;
        let [x, y] = uv.map(|along| (along + 1.0) * side as f32 - 0.5);
        let at =
            |x: f32, y: f32| f32::from(texture.levels[level][(y as usize % side * side + x as usize % side) * 4 + 3]);
        let row = |y| at(x, y) * (1.0 - x.fract()) + at(x + 1.0, y) * x.fract();
        (row(y) * (1.0 - y.fract()) + row(y + 1.0) * y.fract()) / 255.0
    };
    let mut random = fastrand::Rng::with_seed(1);
    let passes = |_: &u32| {
        let (uv, level) = ([random.f32(), random.f32()], detail as usize);
        bilinear(level, uv) * (1.0 - detail.fract()) + bilinear(level + 1, uv) * detail.fract() >= cutoff
    };
    (0..4000).filter(passes).count() as f32 / 4000.0
}

#[test]
fn a_cut_out_covers_as_much_at_every_distance() {
    let patterns: [Pattern; 4] = [
        |x, y| x % 16 < 2 || y % 16 < 2,
        |x, y| (x + y) % 32 < 3 || (x + SIDE - y) % 32 < 3,
        |x, y| x % 8 >= 3 || y % 8 >= 3,
        |x, y| x.abs_diff(64).pow(2) + 3 * y.abs_diff(64).pow(2) < 2250,
    ];
    for (index, pattern) in patterns.into_iter().enumerate() {
        let share = (0..SIDE * SIDE).filter(|at| pattern(at % SIDE, at / SIDE)).count() as f32 / (SIDE * SIDE) as f32;
        for cutoff in [0.3, 0.5, 0.75] {
            let alpha = AlphaUse::of("base_color_map", AlphaMode::Mask(cutoff), 1.0);
            let chain = cutout(pattern).filtered_for(alpha, true).unwrap();
            chain.validate().unwrap();
            for detail in [1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 9.0] {
                let seen = covered(&chain, detail, cutoff);
                assert!(
                    (seen - share).abs() < 0.07,
                    "pattern {index}, cutoff {cutoff}, level {detail}: {seen} for {share}"
                );
            }
        }
    }
    assert_eq!(covered(&cutout(patterns[0]).with_mips(true), 4.0, 0.5), 0.0, "plain mips lose the fence");
}

#[test]
fn clear_texels_lend_no_colour_to_any_level() {
    let leaves = cutout(|x, y| x % 37 < 5 && y % 23 < 3);
    for alpha in [AlphaUse::Blend, AlphaUse::Mask(128)] {
        let chain = leaves.filtered_for(alpha, true).unwrap();
        assert!(chain.levels.iter().flat_map(|level| level.chunks(4)).all(|texel| texel[..3] == [0, 255, 0]));
        assert!(chain.levels[0].chunks(4).zip(leaves.levels[0].chunks(4)).all(|(new, old)| new[3] == old[3]));
    }
    let blended = leaves.filtered_for(AlphaUse::Blend, true).unwrap();
    assert_eq!(
        blended.levels[3].iter().skip(3).step_by(4).collect::<Vec<_>>(),
        leaves.with_mips(true).levels[3].iter().skip(3).step_by(4).collect::<Vec<_>>()
    );
}

#[test]
fn alpha_that_is_data_or_unused_is_left_alone() {
    assert_eq!(AlphaUse::of("base_color_map", AlphaMode::Opaque, 1.0), AlphaUse::Data);
    assert_eq!(AlphaUse::of("metallic_roughness_map", AlphaMode::Blend, 1.0), AlphaUse::Data);
    assert_eq!(AlphaUse::of("base_color_map", AlphaMode::Mask(0.0), 1.0), AlphaUse::Data);
    assert_eq!(AlphaUse::of("base_color_map", AlphaMode::Mask(0.25), 0.5), AlphaUse::Mask(128));
    assert_eq!(cutout(|x, _| x < 9).filtered_for(AlphaUse::Data, true), None);
    assert_eq!(cutout(|_, _| true).filtered_for(AlphaUse::Blend, true), None);
}

#[test]
fn a_files_own_mips_are_replaced_only_if_they_lose_coverage() {
    assert_eq!(cutout(|x, _| x < 64).with_mips(true).filtered_for(AlphaUse::Mask(128), true), None);
    let fence = cutout(|x, _| x % 8 < 2).with_mips(true).filtered_for(AlphaUse::Mask(128), true).unwrap();
    assert!((covered(&fence, 3.0, 0.5) - 0.25).abs() < 0.1);
}
