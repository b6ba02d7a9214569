//! A grid of heights, and the surface that it stands for: two triangles in each cell, parted from its least corner.

use std::ops::{Add, Mul, RangeInclusive};
use std::path::Path;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use stagelight_assets::{Content, Diagnostic, Place, read_heights};
use stagelight_core::Error;
use stagelight_scene::SceneError;

use crate::common::checks::{check_numbers, require};

/// Cells along the side of a block, whose range of heights lets a ray skip it.
const BLOCK: u32 = 16;

/// Heights in metres, in rows that run along x, starting at the least z. It can be made on any thread.
#[derive(Clone, PartialEq)]
pub struct Heightmap {
    size: UVec2,
    heights: Vec<f32>,
    /// The least and the greatest height of each block.
    blocks: Vec<Vec2>,
    range: Vec2,
}

impl std::fmt::Debug for Heightmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Heightmap({}x{})", self.size.x, self.size.y)
    }
}

/// A value within a cell, from those at its corners: least x and z, greater x, greater z, and both.
pub(super) fn on_triangles<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(corners: [T; 4], at: Vec2) -> T {
    let (most, least) = (at.max_element(), at.min_element());
    corners[0] * (1.0 - most) + corners[if at.x > at.y { 1 } else { 2 }] * (most - least) + corners[3] * least
}

/// Every point of a rectangle, its far sides included, row by row.
pub(super) fn points(low: UVec2, high: UVec2) -> impl Iterator<Item = UVec2> + Clone {
    (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| UVec2::new(x, z)))
}

fn joined(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x.min(b.x), a.y.max(b.y))
}

const NO_RANGE: Vec2 = Vec2::new(f32::MAX, f32::MIN);

impl Heightmap {
    /// The most heights along a side.
    pub const MAX_SIDE: u32 = 16_385;

    /// From `size[0]` heights along x for each of `size[1]` along z.
    pub fn new(size: [u32; 2], heights: Vec<f32>) -> Result<Self, SceneError> {
        let (size, given) = (Self::checked(size)?, heights.len());
        let needed = size.element_product() as usize;
        require(given == needed, || {
            format!("a height map of {}x{} takes {needed} heights, not {given}", size.x, size.y)
        })?;
        heights.par_chunks(1 << 16).try_for_each(|part| check_numbers("height map", part.iter().copied()))?;
        let mut map = Self { size, heights, blocks: Vec::new(), range: Vec2::ZERO };
        let count = map.block_count();
        let each = (0..count.element_product()).into_par_iter();
        map.blocks = each.map(|index| map.measure(UVec2::new(index % count.x, index / count.x))).collect();
        map.range = map.blocks.iter().copied().fold(NO_RANGE, joined);
        Ok(map)
    }

    /// From a function of the column and the row, which is called on several threads.
    pub fn from_fn(size: [u32; 2], height: impl Fn(u32, u32) -> f32 + Sync) -> Result<Self, SceneError> {
        let each = (0..Self::checked(size)?.element_product()).into_par_iter();
        Self::new(size, each.map(|index| height(index % size[0], index / size[0])).collect())
    }

    /// From words, in which 0 and 65,535 stand for the ends of `metres`.
    pub fn from_words(size: [u32; 2], words: &[u16], metres: RangeInclusive<f32>) -> Result<Self, SceneError> {
        let (low, step) = (*metres.start(), (metres.end() - metres.start()) / 65_535.0);
        Self::new(size, words.iter().map(|word| low + f32::from(*word) * step).collect())
    }

    /// From a grey image of 8 or 16 bits, or a square `.r16` or `.raw` file. Black and white stand for the ends of
    /// `metres`, and the top row has the least z.
    pub fn load(content: &Content, path: impl AsRef<Path>, metres: RangeInclusive<f32>) -> Result<Self, Error> {
        let file = content.locate(path.as_ref())?;
        let (place, (size, words)) = (Place::file(file.name.clone()), read_heights(&file, &content.limits)?);
        drop(file);
        Ok(Self::from_words(size, &words, metres)
            .map_err(|cause| Diagnostic::error(cause.id(), cause.to_string()).at(place))?)
    }

    /// The numbers of heights along x and z.
    pub fn size(&self) -> [u32; 2] {
        self.size.into()
    }

    /// Every height, row by row.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    fn checked(size @ [columns, rows]: [u32; 2]) -> Result<UVec2, SceneError> {
        require(size.iter().all(|side| (2..=Self::MAX_SIDE).contains(side)), || {
            format!("a height map of {columns}x{rows} cannot be a terrain; give sides from 2 to {}", Self::MAX_SIDE)
        })?;
        Ok(size.into())
    }

    pub(super) fn cells(&self) -> UVec2 {
        self.size - 1
    }

    pub(super) fn highest(&self) -> f32 {
        self.range.y
    }

    pub(super) fn at(&self, point: UVec2) -> f32 {
        self.heights[(point.y * self.size.x + point.x) as usize]
    }

    /// The cell that holds a point, which is measured in cells, and where in it that lies.
    pub(super) fn cell_of(&self, point: Vec2) -> (UVec2, Vec2) {
        let cell = point.as_uvec2().min(self.cells() - 1);
        (cell, (point - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE))
    }

    pub(super) fn height_in(&self, cell: UVec2, within: Vec2) -> f32 {
        on_triangles([UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| self.at(cell + corner)), within)
    }

    /// Replaces the heights of a rectangle, its far sides included.
    pub(super) fn write(&mut self, low: UVec2, high: UVec2, heights: &[f32]) {
        for (point, height) in points(low, high).zip(heights) {
            self.heights[(point.y * self.size.x + point.x) as usize] = *height;
        }
        let count = self.block_count();
        for block in points(low.saturating_sub(UVec2::ONE) / BLOCK, (high / BLOCK).min(count - 1)) {
            let range = self.measure(block);
            self.blocks[(block.y * count.x + block.x) as usize] = range;
            self.range = joined(self.range, range);
        }
    }

    fn block_count(&self) -> UVec2 {
        (self.cells() + BLOCK - 1) / BLOCK
    }

    fn measure(&self, block: UVec2) -> Vec2 {
        let each = points(block * BLOCK, ((block + 1) * BLOCK).min(self.cells()));
        each.map(|point| Vec2::splat(self.at(point))).fold(NO_RANGE, joined)
    }

    /// How far along a ray it first crosses the surface, from either side. x and z are measured in cells.
    pub(super) fn cast(&self, origin: DVec3, direction: DVec3, is_hole: impl Fn(UVec2) -> bool) -> Option<f64> {
        let corner = |cell: UVec2, height: f32| DVec3::new(cell.x.into(), height.into(), cell.y.into());
        // With room above and below, so that flat ground is crossed and not just touched.
        let (low, high) = (corner(UVec2::ZERO, self.range.x) - DVec3::Y, corner(self.cells(), self.range.y) + DVec3::Y);
        let mut span = [0.0, f64::MAX];
        for axis in 0..3 {
            let [a, b] = [low, high].map(|side| (side[axis] - origin[axis]) / direction[axis]);
            if direction[axis] != 0.0 {
                span = [span[0].max(a.min(b)), span[1].min(a.max(b))];
            } else if !(low[axis]..=high[axis]).contains(&origin[axis]) {
                return None;
            }
        }
        let (at, count) = (|distance: f64| origin + direction * distance, self.block_count());
        let blocks = squares(origin.xz() / f64::from(BLOCK), direction.xz() / f64::from(BLOCK), span, count);
        let near = blocks.filter(|(block, span)| {
            let (range, [a, b]) = (self.blocks[(block.y * count.x + block.x) as usize], span.map(|end| at(end).y));
            a.min(b) <= f64::from(range.y) + 1e-3 && a.max(b) >= f64::from(range.x) - 1e-3
        });
        near.flat_map(|(_, span)| squares(origin.xz(), direction.xz(), span, self.cells())).find_map(
            |(cell, [enters, leaves])| {
                let within = |distance: f64| at(distance).xz() - cell.as_dvec2();
                // Neighbours must agree on the edge that they share, or a ray could slip between them.
                let above = |distance: f64| {
                    let (cell, within) = self.cell_of(at(distance).xz().as_vec2());
                    at(distance).y - f64::from(self.height_in(cell, within))
                };
                let diagonal = enters + (within(enters).y - within(enters).x) / (direction.x - direction.z);
                let fold = if (enters..leaves).contains(&diagonal) { diagonal } else { leaves };
                [(enters, fold), (fold, leaves)].into_iter().find_map(|(from, to)| {
                    let (first, last) = (above(from), above(to));
                    (first * last <= 0.0 && first != last && !is_hole(cell))
                        .then(|| from + (to - from) * first / (first - last))
                })
            },
        )
    }
}

/// The unit squares of a grid that a line passes through, in order, each with the part of `span` that lies in it.
fn squares(origin: DVec2, direction: DVec2, span: [f64; 2], count: UVec2) -> impl Iterator<Item = (UVec2, [f64; 2])> {
    let first = (origin + direction * span[0]).as_uvec2().min(count - 1);
    let mut next = (span[0] <= span[1]).then_some((first, span[0]));
    std::iter::from_fn(move || {
        let (square, enters) = next.take()?;
        let ahead = square.as_dvec2() + DVec2::select(direction.cmpgt(DVec2::ZERO), DVec2::ONE, DVec2::ZERO);
        let exits = DVec2::select(direction.cmpeq(DVec2::ZERO), DVec2::MAX, (ahead - origin) / direction);
        let (axis, mut onward) = (exits.min_position(), square);
        onward[axis] = onward[axis].wrapping_add_signed(direction[axis].signum() as i32);
        let goes_on = exits[axis] < span[1] && onward[axis] < count[axis];
        let leaves = if goes_on { exits[axis].max(enters) } else { span[1] };
        next = goes_on.then_some((onward, leaves));
        Some((square, [enters, leaves]))
    })
}
