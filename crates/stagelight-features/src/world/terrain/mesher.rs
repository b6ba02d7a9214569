//! A patch's mesh. Each vertex also has what `terrain_morph.wesl` needs: in `uv1`, the rise to its parent's surface and
//! the size of its cell, and in its tangent, that surface's normal.

use std::ops::{Add, Mul};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use stagelight_assets::MeshData;

use super::heightmap::{on_triangles, points};
use super::quadtree::Patch;
use super::tile::{Surroundings, Tile};

/// What is interpolated.
#[derive(Clone, Copy)]
struct Ground {
    height: f32,
    normal: Vec3,
}

impl Add for Ground {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { height: self.height + other.height, normal: self.normal + other.normal }
    }
}

impl Mul<f32> for Ground {
    type Output = Self;

    fn mul(self, share: f32) -> Self {
        Self { height: self.height * share, normal: self.normal * share }
    }
}

/// The ground at every `step`th point of a patch, and at its far sides.
struct Grid {
    corner: UVec2,
    end: UVec2,
    step: u32,
    cells: UVec2,
    samples: Vec<Ground>,
}

impl Grid {
    fn new(around: &Surroundings<'_>, corner: UVec2, end: UVec2, step: u32) -> Self {
        let mut grid = Self { corner, end, step, cells: (end - corner + step - 1) / step, samples: Vec::new() };
        let sample = |point| Ground { height: around.tile.map.at(point), normal: around.normal(point, step) };
        grid.samples = points(UVec2::ZERO, grid.cells).map(|at| sample(grid.point(at))).collect();
        grid
    }

    fn point(&self, at: UVec2) -> UVec2 {
        (self.corner + at * self.step).min(self.end)
    }

    fn index(&self, at: UVec2) -> u32 {
        at.y * (self.cells.x + 1) + at.x
    }

    fn corners(&self, cell: UVec2) -> [u32; 4] {
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| self.index(cell + corner))
    }

    fn cell_of(&self, point: UVec2) -> UVec2 {
        ((point - self.corner) / self.step).min(self.cells - 1)
    }

    fn ground(&self, point: UVec2) -> Ground {
        let cell = self.cell_of(point);
        let (low, high) = (self.point(cell), self.point(cell + 1));
        let corners = self.corners(cell).map(|index| self.samples[index as usize]);
        on_triangles(corners, (point - low).as_vec2() / (high - low).as_vec2())
    }
}

struct Mesher<'a> {
    tile: &'a Tile,
    own: Grid,
    parent: Grid,
    mesh: MeshData,
}

impl Mesher<'_> {
    fn add_vertex(&mut self, point: UVec2, own: Ground) -> u32 {
        let (parent, Tile { spacing, map, .. }, mesh) = (self.parent.ground(point), self.tile, &mut self.mesh);
        mesh.positions.push((point.as_vec2() * *spacing).extend(own.height).xzy());
        mesh.normals.push(own.normal.normalize());
        mesh.tangents.push(parent.normal.normalize().extend(1.0));
        mesh.uvs[0].push(point.as_vec2() / map.cells().as_vec2());
        mesh.uvs[1].push(Vec2::new(parent.height - own.height, self.own.step as f32 * spacing));
        mesh.positions.len() as u32 - 1
    }

    fn add_quad(&mut self, [least, along_x, along_z, greatest]: [u32; 4]) {
        self.mesh.indices.extend([least, greatest, along_x, least, along_z, greatest]);
    }

    /// Covers a square of the tile's cells but for its holes, so that they have one outline at every level.
    fn add_holed(&mut self, low: UVec2, side: u32, holes: &[UVec2]) {
        let high = (low + side).min(self.own.end);
        if low.cmpge(high).any() || holes.len() == (high - low).element_product() as usize {
            return;
        } else if holes.is_empty() {
            let corners = [low, high.with_y(low.y), low.with_y(high.y), high];
            let corners = corners.map(|point| self.add_vertex(point, self.own.ground(point)));
            return self.add_quad(corners);
        }
        for quarter in points(UVec2::ZERO, UVec2::ONE) {
            let within: Vec<UVec2> =
                holes.iter().copied().filter(|hole| (hole - low) / (side / 2) == quarter).collect();
            self.add_holed(low + quarter * (side / 2), side / 2, &within);
        }
    }

    /// A lip that leans out under the next patch, where rounding would otherwise open pinholes along the seam.
    fn add_skirt(&mut self, first: UVec2, along: glam::IVec2, is_whole: &[bool]) {
        let cell = self.own.step as f32 * self.tile.spacing;
        let offset = Vec3::new(along.y as f32 * 0.02, -0.1, along.x as f32 * -0.02) * cell;
        let count = self.own.cells[usize::from(along.x == 0)] as i32;
        let edge = (0..=count).map(|step| first.wrapping_add_signed(along * step));
        let mut last: Option<(UVec2, u32)> = None;
        for at in edge {
            let top = self.own.index(at);
            let hem = self.add_vertex(self.own.point(at), self.own.samples[top as usize]);
            self.mesh.positions[hem as usize] += offset;
            self.mesh.uvs[1][hem as usize].y = -cell;
            if let Some((before, last_hem)) = last.replace((at, hem))
                && is_whole[self.own.index(before.min(at).min(self.own.cells - 1)) as usize]
            {
                self.add_quad([self.own.index(before), last_hem, top, hem]);
            }
        }
    }
}

/// `None` if it is all holes.
pub(super) fn mesh(around: &Surroundings<'_>, patch: Patch) -> Option<MeshData> {
    let (tile, end) = (around.tile, patch.end(around.tile));
    let [own, parent] = [patch.step, patch.step * 2].map(|step| Grid::new(around, patch.corner, end, step));
    let (cells, mut mesh) = (own.cells, MeshData::default());
    (mesh.name, mesh.unsimplified) = ("terrain".into(), true);
    let count = own.samples.len() + 2 * (cells.element_sum() as usize + 2);
    mesh.indices.reserve_exact(6 * (cells.element_product() + 2 * cells.element_sum()) as usize);
    (mesh.positions, mesh.normals, mesh.tangents) =
        (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
    mesh.uvs = [(); 2].map(|()| Vec::with_capacity(count));
    let mut mesher = Mesher { tile, own, parent, mesh };
    for (index, at) in points(UVec2::ZERO, cells).enumerate() {
        mesher.add_vertex(mesher.own.point(at), mesher.own.samples[index]);
    }

    let is_inside = |hole: &UVec2| hole.cmpge(patch.corner).all() && hole.cmplt(end).all();
    let mut holes: Vec<UVec2> = tile.holes.iter().copied().filter(is_inside).collect();
    holes.sort_unstable_by_key(|hole| mesher.own.index(mesher.own.cell_of(*hole)));
    let (mut left, mut is_whole) = (&holes[..], vec![true; mesher.own.samples.len()]);
    for cell in points(UVec2::ZERO, cells - 1) {
        let within;
        (within, left) = left.split_at(left.iter().take_while(|hole| mesher.own.cell_of(**hole) == cell).count());
        if within.is_empty() {
            mesher.add_quad(mesher.own.corners(cell));
        } else {
            is_whole[mesher.own.index(cell) as usize] = false;
            mesher.add_holed(mesher.own.point(cell), patch.step, within);
        }
    }
    let starts = [UVec2::ZERO, cells.with_y(0), cells, cells.with_x(0)];
    for (first, along) in starts.into_iter().zip([[1, 0], [0, 1], [-1, 0], [0, -1]]) {
        mesher.add_skirt(first, along.into(), &is_whole);
    }
    Some(mesher.mesh).filter(|mesh| !mesh.indices.is_empty())
}
