//! Line of sight on a grid. Sight spreads outward from the eye, and each cell takes what passed through the two
//! neighbours that its ray came between. That visits a cell once, and leaves a soft edge behind a blocker.

use glam::{IVec2, UVec2};

use super::Sight;
use crate::common::area::Area;

pub(super) struct Cells<'a> {
    pub area: Area,
    pub count: UVec2,
    pub seen: &'a mut [u8],
    pub blockers: &'a [bool],
}

/// For each cell of one quadrant, the share of sight that leaves it.
#[derive(Default)]
pub(super) struct Sweep(Vec<f32>);

impl Sweep {
    pub fn reveal(&mut self, cells: &mut Cells<'_>, sight: &Sight) {
        let (count, metres) = (cells.count.as_ivec2(), cells.area.size() / cells.count.as_vec2());
        let eye = cells.area.uv(sight.position) * count.as_vec2();
        // An eye outside the grid looks in from the nearest cell.
        let origin = eye.as_ivec2().clamp(IVec2::ZERO, count - 1);
        let reach = (sight.radius / metres + 1.0).ceil().as_ivec2();
        let per_cell = metres.max_element().recip();
        for step in [IVec2::new(1, 1), IVec2::new(-1, 1), IVec2::new(1, -1), IVec2::new(-1, -1)] {
            let room = IVec2::select(step.cmpgt(IVec2::ZERO), count - 1 - origin, origin);
            let [width, height] = (reach.min(room) + 1).to_array().map(|side| side as usize);
            self.0.resize(self.0.len().max(width * height), 0.0);
            for y in 0..height {
                for x in 0..width {
                    let cell = origin + step * IVec2::new(x as i32, y as i32);
                    let index = (cell.y * count.x + cell.x) as usize;
                    let arrives = self.arriving(x, y, width);
                    self.0[y * width + x] = if cells.blockers[index] && x + y > 0 { 0.0 } else { arrives };
                    // The rim is a cell wide, so that it glides as the eye moves.
                    let distance = ((cell.as_vec2() + 0.5 - eye) * metres).length();
                    let within = ((sight.radius - distance) * per_cell + 0.5).clamp(0.0, 1.0);
                    // Each step blurs a shadow's edge, which this steepens again.
                    let clear = (arrives * 2.0 - 0.5).clamp(0.0, 1.0);
                    cells.seen[index] = cells.seen[index].max((clear * within * 255.0 + 0.5) as u8);
                }
            }
        }
    }

    fn arriving(&self, x: usize, y: usize, width: usize) -> f32 {
        let at = y * width + x;
        let (straight, slope) = match (x, y) {
            (0, 0) => return 1.0,
            (_, 0) => return self.0[at - 1],
            (0, _) => return self.0[at - width],
            _ if x > y => (self.0[at - 1], y as f32 / x as f32),
            _ => (self.0[at - width], x as f32 / y as f32),
        };
        straight + (self.0[at - width - 1] - straight) * slope
    }
}
