//! A tile of wave patterns: broad noise in red, fine noise in green, and a web of bright lines in blue.

use glam::{IVec2, Vec2, Vec3};
use stagelight_assets::TextureData;

const SIDE: u32 = 256;

/// Random points, one in each cell of a grid that wraps.
struct Lattice {
    cells: i32,
    points: Vec<Vec2>,
}

impl Lattice {
    fn new(cells: i32, random: &mut fastrand::Rng) -> Self {
        Self { cells, points: (0..cells * cells).map(|_| Vec2::new(random.f32(), random.f32())).collect() }
    }

    fn point(&self, cell: IVec2) -> Vec2 {
        self.points[(cell.y.rem_euclid(self.cells) * self.cells + cell.x.rem_euclid(self.cells)) as usize]
    }

    /// Two smooth noises from 0 to 1.
    fn noise(&self, uv: Vec2) -> Vec2 {
        let at = uv * self.cells as f32;
        let (cell, t) = (at.floor().as_ivec2(), at - at.floor());
        let t = t * t * (3.0 - 2.0 * t);
        let row = |y| self.point(cell + IVec2::new(0, y)).lerp(self.point(cell + IVec2::new(1, y)), t.x);
        row(0).lerp(row(1), t.y)
    }

    /// 1 on the borders between the points' regions, falling away on both sides. Corners fill in, as ink would.
    fn web(&self, uv: Vec2) -> f32 {
        let at = uv * self.cells as f32;
        let neighbours = (0..9).map(|index| at.floor().as_ivec2() + IVec2::new(index % 3 - 1, index / 3 - 1));
        let weights = neighbours.map(|cell| (-at.distance(cell.as_vec2() + 0.15 + self.point(cell) * 0.7) * 9.0).exp());
        let (sum, nearest) = weights.fold((0.0, 0.0_f32), |(sum, most), weight| (sum + weight, most.max(weight)));
        (1.0 - nearest / sum) * 1.5
    }
}

pub(super) fn texture() -> TextureData {
    let mut random = fastrand::Rng::with_seed(7);
    let [broad, medium, fine, cells] = [4, 9, 20, 7].map(|cells| Lattice::new(cells, &mut random));
    let texels = (0..SIDE * SIDE).flat_map(|index| {
        let uv = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        let [broad, medium, fine] = [&broad, &medium, &fine].map(|lattice| lattice.noise(uv));
        let web = cells.web(uv + (medium - 0.5) * 0.06 + (fine - 0.5) * 0.012);
        let texel = Vec3::new(broad.x * 0.65 + medium.x * 0.35, medium.y * 0.45 + fine.y * 0.55, web).extend(1.0);
        texel.to_array().map(|part| (part * 255.0) as u8)
    });
    TextureData::rgba8(SIDE, SIDE, texels.collect())
}
