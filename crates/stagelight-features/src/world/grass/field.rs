//! The tufts sorted into cells, which serve both culling and bending.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use stagelight_scene::{Aabb, Frustum};

use super::{Bender, Tuft};
use crate::common::area::Area;

const CELL_METRES: f32 = 2.5;
const MOST_CELLS: u32 = 128;
/// The seconds in which a tuft goes 63% of the way when it is pushed, and when it is let go.
const PUSH_SECONDS: f32 = 0.06;
const RECOVERY_SECONDS: f32 = 0.5;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    tuft: u32,
    /// The way that it leans along x and z. A length of 1 is as far as it goes.
    bend: [f32; 2],
}

#[derive(Clone)]
struct Cell {
    tufts: Range<usize>,
    bounds: Aabb,
}

pub(super) struct Field {
    pub area: Area,
    count: UVec2,
    cells: Vec<Cell>,
    widest: f32,
    /// In the order of the tufts.
    instances: Vec<Instance>,
    /// The strongest push on each in this frame, or `None` for one that is not in `bending`.
    pushes: Vec<Option<Vec2>>,
    /// Those that are pushed or still springing back.
    bending: Vec<usize>,
}

impl Field {
    /// Sorts the tufts by cell.
    pub fn new(tufts: &mut [Tuft]) -> Self {
        let widest = tufts.iter().map(|tuft| tuft.radius).fold(0.0, f32::max);
        let area = Area::under(&Aabb::from_points(tufts.iter().map(|tuft| tuft.position)).expanded(widest * 2.0 + 0.5));
        let count = UVec2::from(area.texels(CELL_METRES.recip(), MOST_CELLS));
        let mut field = Self {
            area,
            count,
            cells: vec![Cell { tufts: 0..0, bounds: Aabb::EMPTY }; count.element_product() as usize],
            widest,
            instances: (0..tufts.len() as u32).map(|tuft| Instance { tuft, bend: [0.0; 2] }).collect(),
            pushes: vec![None; tufts.len()],
            bending: Vec::new(),
        };
        tufts.sort_by_cached_key(|tuft| field.index(field.cell_at(tuft.position)));
        for (at, tuft) in tufts.iter().enumerate() {
            let index = field.index(field.cell_at(tuft.position));
            let cell = &mut field.cells[index];
            cell.tufts = if cell.tufts.is_empty() { at..at + 1 } else { cell.tufts.start..at + 1 };
            let reach = Aabb::from_points([tuft.position]).expanded(tuft.radius + tuft.height);
            cell.bounds = cell.bounds.union(&reach);
        }
        field
    }

    fn cell_at(&self, position: Vec3) -> UVec2 {
        (self.area.uv(position) * self.count.as_vec2()).as_uvec2().min(self.count - 1)
    }

    fn index(&self, cell: UVec2) -> usize {
        (cell.y * self.count.x + cell.x) as usize
    }

    /// Replaces `visible` with the tufts of every cell in the frustum.
    pub fn cull(&self, frustum: &Frustum, visible: &mut Vec<Instance>) {
        visible.clear();
        for cell in self.cells.iter().filter(|cell| !cell.tufts.is_empty() && frustum.intersects_aabb(&cell.bounds)) {
            visible.extend_from_slice(&self.instances[cell.tufts.clone()]);
        }
    }

    /// Pushes on the tufts that a bender touches.
    pub fn press(&mut self, tufts: &[Tuft], bender: &Bender) {
        let farthest = bender.radius + self.widest * 2.0;
        let (low, high) = (self.cell_at(bender.position - farthest), self.cell_at(bender.position + farthest));
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| UVec2::new(x, y))) {
            for at in self.cells[self.index(cell)].tufts.clone() {
                let (tuft, away) = (&tufts[at], (tufts[at].position - bender.position).xz());
                let reach = bender.radius + tuft.radius * 2.0;
                let level = (bender.position.y - tuft.position.y).abs() <= tuft.height.max(bender.radius);
                if away.length_squared() < reach * reach && level && reach > 0.0 {
                    let push = away.normalize_or(Vec2::X) * ((reach - away.length()) / (tuft.radius * 2.0)).min(1.0);
                    self.bending.extend(self.pushes[at].is_none().then_some(at));
                    let strongest = self.pushes[at].get_or_insert(push);
                    if push.length_squared() > strongest.length_squared() {
                        *strongest = push;
                    }
                }
            }
        }
    }

    /// Moves each bend toward this frame's push, and forgets the push.
    pub fn spring(&mut self, seconds: f32) {
        let [pushed, released] = [PUSH_SECONDS, RECOVERY_SECONDS].map(|time| 1.0 - (-seconds / time).exp());
        self.bending.retain(|&at| {
            let (push, bend) = (self.pushes[at].unwrap_or_default(), Vec2::from(self.instances[at].bend));
            let bend = bend.lerp(push, if push.length_squared() > bend.length_squared() { pushed } else { released });
            let moves = bend.length_squared() > 1e-5;
            self.instances[at].bend = if moves { bend.into() } else { [0.0; 2] };
            self.pushes[at] = moves.then_some(Vec2::ZERO);
            moves
        });
    }

    /// How thickly grass stands over each texel of the area, for its baked shadows.
    pub fn cover(&self, tufts: &[Tuft]) -> ([u32; 2], Vec<u8>) {
        /// A wider tuft is drawn this wide, so that the time stays bounded.
        const MOST_TEXELS: f32 = 12.0;
        let size = UVec2::from(self.area.texels(8.0, 1024));
        let mut texels = vec![0_u8; size.element_product() as usize];
        for tuft in tufts {
            let center = self.area.uv(tuft.position) * size.as_vec2();
            let reach = (tuft.radius * 1.4 * size.x as f32 / self.area.size().x).clamp(1.0, MOST_TEXELS);
            let (low, high) = ((center - reach).as_uvec2(), (center + reach).ceil().as_uvec2().min(size));
            let depth = (tuft.height * 1.4).min(0.85);
            for at in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| UVec2::new(x, y))) {
                let share = (1.0 - (at.as_vec2() + 0.5).distance_squared(center) / (reach * reach)).max(0.0) * depth;
                let texel = &mut texels[(at.y * size.x + at.x) as usize];
                *texel += (f32::from(255 - *texel) * share) as u8;
            }
        }
        (size.into(), texels)
    }
}
