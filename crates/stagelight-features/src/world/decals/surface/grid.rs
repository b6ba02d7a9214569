//! A hashed grid of the world, which lists the decals that may touch a point. It serves any view, a mirror's too.

use glam::{IVec3, Vec3};
use stagelight_scene::Aabb;

/// The cells that a decal may take on average. A few vast ones make every cell larger.
const CELLS_EACH: f32 = 24.0;

#[derive(Default)]
pub(super) struct Grid {
    pub cells_per_metre: f32,
    /// Where each bucket's list starts, and where the last ends; then the lists, each in rising order.
    pub words: Vec<u32>,
    pub buckets: u32,
    /// Scratch space: buckets with their decals.
    entries: Vec<(u32, u32)>,
}

/// As the shader has it.
fn hash(cell: IVec3) -> u32 {
    let parts = cell.as_uvec3().wrapping_mul([0x8da6_b343, 0xd816_3841, 0xcb1a_b31f].into());
    parts.x.wrapping_add(parts.y).wrapping_add(parts.z) >> 12
}

impl Grid {
    pub fn build(&mut self, boxes: &[Aabb]) {
        let cells = |bounds: &Aabb, scale: f32| [bounds.min, bounds.max].map(|corner| (corner * scale).floor());
        let count = |scale: f32| {
            let each = boxes.iter().map(|bounds| cells(bounds, scale));
            each.map(|[low, high]| (high - low + Vec3::ONE).element_product()).sum::<f32>()
        };
        let typical =
            boxes.iter().map(|bounds| bounds.radius().max(1e-6).log2()).sum::<f32>() / boxes.len().max(1) as f32;
        // Far from the grid's origin, a cell's number must still be exact.
        let farthest = boxes.iter().map(|bounds| bounds.max.max(-bounds.min).max_element()).fold(1e-6, f32::max);
        let mut scale = (-typical.round()).exp2().min(65_536.0 / farthest);
        while count(scale) > CELLS_EACH * boxes.len() as f32 + 2048.0 {
            scale /= 2.0;
        }
        (self.cells_per_metre, self.buckets) = (scale, (2 * count(scale) as u32).max(64).next_power_of_two());
        self.entries.clear();
        for (decal, bounds) in (0..).zip(boxes) {
            let [low, high] = cells(bounds, scale).map(|corner| corner.as_ivec3());
            let columns = (low.z..=high.z).flat_map(|z| (low.x..=high.x).map(move |x| (x, z)));
            let each = columns.flat_map(|(x, z)| (low.y..=high.y).map(move |y| IVec3::new(x, y, z)));
            self.entries.extend(each.map(|cell| (hash(cell) & (self.buckets - 1), decal)));
        }
        self.entries.sort_unstable();
        self.entries.dedup();
        self.words.clear();
        let mut passed = 0;
        self.words.extend((0..=self.buckets).map(|bucket| {
            passed += self.entries[passed..].iter().take_while(|entry| entry.0 < bucket).count();
            self.buckets + 1 + passed as u32
        }));
        self.words.extend(self.entries.iter().map(|(_, decal)| decal));
        self.words.resize(self.words.len().next_multiple_of(4), 0);
    }
}
