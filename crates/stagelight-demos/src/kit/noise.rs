//! Seeded noise and random numbers.

use stagelight::glam::{IVec2, Vec2, Vec3};

/// A seeded stream of random numbers.
#[derive(Clone, Debug)]
pub(crate) struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// From `-reach` to `reach`.
    pub fn within(&mut self, reach: f32) -> f32 {
        self.range(-reach, reach)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// An evenly spread point of a disc round the origin.
    pub fn in_disc(&mut self, radius: f32) -> Vec2 {
        Vec2::from_angle(self.range(0.0, std::f32::consts::TAU)) * self.0.f32().sqrt() * radius
    }

    pub fn noise(&mut self) -> Noise {
        Noise::new(self.0.u64(..))
    }
}

/// Smooth random fields whose features are about one unit across.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise {
    seed: u32,
    period: Option<IVec2>,
}

/// Where a point lies in a pattern of irregular cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    /// The point that the cell has grown round.
    pub centre: Vec2,
    /// The distance to the nearest border.
    pub edge: f32,
    /// From 0 to 1, and the same all over the cell.
    pub id: f32,
}

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self { seed: (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32, period: None }
    }

    /// Makes the flat fields repeat after so many units, for a texture that tiles.
    pub fn tiled(self, across: i32, down: i32) -> Self {
        Self { period: Some(IVec2::new(across, down)), ..self }
    }

    #[inline]
    fn bits(self, x: i32, y: i32) -> u32 {
        let (x, y) = self.period.map_or((x, y), |period| (x.rem_euclid(period.x), y.rem_euclid(period.y)));
        let bits = (x as u32).wrapping_mul(0x8da6_b343) ^ (y as u32).wrapping_mul(0xd816_3841) ^ self.seed;
        let bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
        let bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
        bits ^ bits >> 16
    }

    /// From 0 to 1, with no likeness between neighbours: for picking a look for each tile or plank.
    #[inline]
    pub fn hash(self, x: i32, y: i32) -> f32 {
        (self.bits(x, y) >> 8) as f32 / 16_777_216.0
    }

    /// From -1 to 1.
    #[inline]
    pub fn at(self, point: Vec2) -> f32 {
        let corner = point.floor();
        let (x, y, within) = (corner.x as i32, corner.y as i32, point - corner);
        let blend = within * within * (3.0 - 2.0 * within);
        let row = |y| self.hash(x, y) * (1.0 - blend.x) + self.hash(x + 1, y) * blend.x;
        (row(y) * (1.0 - blend.y) + row(y + 1) * blend.y) * 2.0 - 1.0
    }

    /// From -1 to 1, through space.
    pub fn solid(self, point: Vec3) -> f32 {
        let floor = point.z.floor();
        let slice = |z: f32| self.layer(z as i32 as u32).at(point.truncate());
        let blend = super::ease(0.0, 1.0, point.z - floor);
        slice(floor) * (1.0 - blend) + slice(floor + 1.0) * blend
    }

    /// Layers of [`at`](Self::at), each twice as fine and half as strong. From -1 to 1, and mostly within half that.
    #[inline]
    pub fn fractal(self, point: Vec2, octaves: u32) -> f32 {
        let (mut sum, mut total) = (0.0, 0.0);
        for octave in 0..octaves {
            let scale = 1 << octave;
            let finer = Self { period: self.period.map(|period| period * scale), ..self.layer(octave) };
            sum += finer.at(point * scale as f32 + octave as f32 * 0.37) / scale as f32;
            total += 1.0 / scale as f32;
        }
        sum / total
    }

    /// Another field that has nothing in common with this one.
    #[inline]
    pub fn layer(self, index: u32) -> Self {
        Self { seed: self.seed.wrapping_add(index.wrapping_mul(0x632b_e5ab)), ..self }
    }

    /// Cells, as of flagstones or dried mud. A `jitter` of 0 gives squares, and 1 the least order.
    pub fn cell(self, point: Vec2, jitter: f32) -> Cell {
        let home = point.floor().as_ivec2();
        let sites: [(Vec2, u32); 9] = std::array::from_fn(|index| {
            let square = home + IVec2::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
            let bits = self.bits(square.x, square.y);
            let offset = Vec2::new((bits & 1023) as f32, (bits >> 10 & 1023) as f32) / 1023.0 - 0.5;
            (square.as_vec2() + 0.5 + offset * jitter, bits >> 20)
        });
        let nearer = |a: (Vec2, u32), b: (Vec2, u32)| {
            if a.0.distance_squared(point) <= b.0.distance_squared(point) { a } else { b }
        };
        let (centre, id) = sites.into_iter().fold(sites[0], nearer);
        let border =
            |(other, _): (Vec2, u32)| Some(((centre + other) * 0.5 - point).dot((other - centre).try_normalize()?));
        Cell { centre, edge: sites.into_iter().filter_map(border).fold(f32::MAX, f32::min), id: id as f32 / 4096.0 }
    }
}
