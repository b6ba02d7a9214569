//! Mips in which a cut-out covers as much as it does close up.
//!
//! Averaging takes thin parts below the cutoff. As in Castaño's "Computing Alpha Mipmaps", alpha is moved until enough
//! passes, but block by block, so that a fence survives beside a solid leaf. Where a pattern has blurred to an even
//! tone, no threshold can split it, and noise decides, as in Yuksel's "Alpha Distribution for Alpha Testing".

use std::hash::BuildHasher;

use glam::Vec2;
use rayon::prelude::*;

use crate::TextureData;

/// Texels along a block's side. The chain ends at about one block, since fewer texels cannot hold a share.
const BLOCK: usize = 8;
/// The weight of the larger level in the blend that a block is measured in. Two levels' dots differ, so a
/// level that was right on its own would be thin for most of the distances that use it.
const LARGER_WEIGHT: f32 = 0.2;

/// One value for each texel of a face.
struct Plane {
    width: usize,
    height: usize,
    values: Vec<f32>,
}

impl Plane {
    fn of(texels: &[[u8; 4]], [width, height]: [u32; 2], value: impl Fn(f32) -> f32) -> Self {
        let values = texels.iter().map(|texel| value(texel[3].into())).collect();
        Self { width: width as usize, height: height as usize, values }
    }

    fn at(&self, x: isize, y: isize) -> f32 {
        let wrap = |at: isize, side: usize| {
            if (at as usize) < side { at as usize } else { at.rem_euclid(side as isize) as usize }
        };
        self.values[wrap(y, self.height) * self.width + wrap(x, self.width)]
    }

    fn bilinear(&self, uv: Vec2) -> f32 {
        let place = uv * Vec2::new(self.width as f32, self.height as f32) - 0.5;
        let (corner, part) = (place.floor(), place - place.floor());
        let (x, y) = (corner.x as isize, corner.y as isize);
        let row = |y| self.at(x, y) * (1.0 - part.x) + self.at(x + 1, y) * part.x;
        row(y) * (1.0 - part.y) + row(y + 1) * part.y
    }

    /// The least and the greatest value among a texel and its neighbours.
    fn range(&self, index: usize) -> (f32, f32) {
        let (x, y) = ((index % self.width) as isize, (index / self.width) as isize);
        let around = (0..9).map(|at| self.at(x + at % 3 - 1, y + at / 3 - 1));
        around.fold((1.0, 0.0), |(least, most), value| (value.min(least), value.max(most)))
    }
}

/// Whether a file's own `Rgba8` mips cover about as much as its first level.
pub(super) fn is_kept(texture: &TextureData, cutoff: u8) -> bool {
    let share = |level: &Vec<u8>| {
        let texels = level.as_chunks::<4>().0;
        texels.iter().filter(|texel| texel[3] >= cutoff).count() as f32 / texels.len() as f32
    };
    let first = share(&texture.levels[0]);
    let allowed = 0.25 * first.min(1.0 - first) + 0.01;
    let mut telling = texture.levels.iter().filter(|level| level.len() / 4 >= 4 * BLOCK * BLOCK);
    telling.all(|level| (share(level) - first).abs() <= allowed)
}

/// Turns the alpha of each `Rgba8` level after the first from the share that it covers into what `cutoff` should test.
pub(super) fn keep(texture: &mut TextureData, cutoff: u8) {
    let texels = |level: usize| texture.level_size(level).iter().product::<u32>() as usize;
    let count = 1 + (0..texture.levels.len() - 1).take_while(|level| texels(*level) > BLOCK * BLOCK).count();
    texture.levels.truncate(count);
    // Filtering is linear, so alpha must go as far above the cutoff as below for an edge to stay where it is.
    let middle = f32::from(cutoff) - 0.5;
    let span = 2.0 * middle.min(255.0 - middle);
    for level in 1..count {
        let (faces, sizes) = (texture.face_count() as usize, [level - 1, level].map(|level| texture.level_size(level)));
        let [.., larger, own] = &mut texture.levels[..=level] else { continue };
        let (larger, own) = (larger.as_chunks::<4>().0, own.as_chunks_mut::<4>().0);
        let face_texels = own.len() / faces;
        for (larger, own) in larger.chunks(larger.len() / faces).zip(own.chunks_mut(face_texels)) {
            let shares = Plane::of(own, sizes[1], |alpha| alpha / 255.0);
            let margins = margins(&shares, &Plane::of(larger, sizes[0], |alpha| (alpha - middle) / span));
            for (index, (texel, margin)) in own.iter_mut().zip(margins).enumerate() {
                // Deep inside, it stays whole, since a vertex's alpha may yet scale it.
                let is_inside = texel[3] == u8::MAX && (span >= 254.0 && margin >= 0.5 || shares.range(index).0 == 1.0);
                texel[3] = if is_inside { u8::MAX } else { (middle + margin * span + 0.5) as u8 };
            }
        }
    }
}

/// How far each texel should be above the cutoff, from about -0.5 to 0.5. `larger` holds that for the level before.
fn margins(shares: &Plane, larger: &Plane) -> Vec<f32> {
    let Plane { width, height, .. } = *shares;
    // How much detail a texel has lost: none on an edge between full and empty, and most in an even tone of a half.
    let blur = |(index, &share): (usize, &f32)| {
        let mixed = 2.0 * (share * (1.0 - share)).sqrt();
        let (least, most) = if mixed > 0.0 { shares.range(index) } else { (0.0, 1.0) };
        mixed * (1.0 - (most - least))
    };
    let blurs: Vec<f32> = shares.values.par_iter().enumerate().with_min_len(1 << 14).map(blur).collect();
    let noisy = |(index, (share, blur)): (usize, (&f32, &f32))| {
        let centre = Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
        // Dots go where the larger level has its own. Otherwise a blend of the two would show few of either.
        let inherited = larger.bilinear(centre / Vec2::new(width as f32, height as f32)) - (share - 0.5);
        share - 0.5 + blur * (noise(index, width) + 2.0 * inherited)
    };
    let field = Plane { width, height, values: shares.values.iter().zip(&blurs).enumerate().map(noisy).collect() };

    let mut margins = field.values.clone();
    margins.par_chunks_mut(width * BLOCK).enumerate().with_min_len(8).for_each(|(band, margins)| {
        let (top, rows) = (band * BLOCK, margins.len() / width);
        let mut samples = Vec::new();
        for left in (0..width).step_by(BLOCK) {
            let columns = BLOCK.min(width - left);
            let block = || (0..rows).flat_map(|y| (left..left + columns).map(move |x| y * width + x));
            let sum = |values: &[f32]| block().map(|at| values[top * width + at]).sum::<f32>();
            if sum(&blurs) < 0.25 {
                continue;
            }
            samples.clear();
            samples.extend((0..4 * rows * columns).map(|index| {
                // Roberts's R2 sequence spreads them evenly, and in step with no pattern of texels.
                let within = (Vec2::new(0.754_877_7, 0.569_840_3) * index as f32 + 0.5).fract();
                let place = Vec2::new(left as f32, top as f32) + within * Vec2::new(columns as f32, rows as f32);
                let uv = place / Vec2::new(width as f32, height as f32);
                field.bilinear(uv) + larger.bilinear(uv) * LARGER_WEIGHT / (1.0 - LARGER_WEIGHT)
            }));
            let passing = ((4.0 * sum(&shares.values)).round() as usize).clamp(1, samples.len());
            let failing = samples.len() - passing;
            let shift = *samples.select_nth_unstable_by(failing, f32::total_cmp).1;
            for at in block() {
                // What is wholly there, or wholly not, stays so.
                let moved = margins[at] - shift;
                margins[at] = match shares.values[top * width + at] {
                    0.0 => moved.min(-0.05),
                    1.0 => moved.max(0.05),
                    _ => moved,
                };
            }
        }
    });
    margins
}

/// From -1 to 1, and different for each texel of each level. Most of it is near 0: a few strong peaks cover about as
/// much filtered as at the centres of texels, and an even spread does not.
fn noise(index: usize, width: usize) -> f32 {
    let hash = |value: u64| rustc_hash::FxBuildHasher.hash_one(value.to_le_bytes().as_slice());
    ((hash(hash(index as u64) ^ width as u64) & 0xffff) as f32 / 32768.0 - 1.0).powi(3)
}
