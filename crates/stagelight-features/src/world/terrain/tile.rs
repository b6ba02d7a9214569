//! One height map in the world.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;
use stagelight_scene::{DEFAULT_LAYERS, MaterialId, NodeId};

use super::heightmap::{Heightmap, on_triangles};
use crate::common::area::Area;

/// A height map with its place and its look.
#[derive(Clone, Debug)]
pub struct Tile {
    pub(super) map: Heightmap,
    pub(super) origin: Vec3,
    pub(super) spacing: f32,
    pub(super) material: MaterialId,
    pub(super) layers: u32,
    /// Cells.
    pub(super) holes: FxHashSet<UVec2>,
    /// The node whose space it lies in, if that is not the world's. It then has no neighbours and answers no query.
    pub(super) parent: Option<NodeId>,
}

impl Tile {
    /// Heights are `spacing` metres apart. The tile is centred on the world's origin until [`at`](Self::at) moves it.
    /// The material is from [`material`](super::material), or is any other with the flag [`TERRAIN`](super::TERRAIN).
    pub fn new(map: Heightmap, spacing: f32, material: MaterialId) -> Self {
        let origin = (map.cells().as_vec2() * spacing / -2.0).extend(0.0).xzy();
        Self { map, origin, spacing, material, layers: DEFAULT_LAYERS, holes: FxHashSet::default(), parent: None }
    }

    /// Puts the corner with the least x and z at this point, whose y is added to every height.
    #[must_use]
    pub fn at(self, corner: impl Into<Vec3>) -> Self {
        Self { origin: corner.into(), ..self }
    }

    /// Sets the layer mask of its objects.
    #[must_use]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Its heights, with every edit.
    pub fn heightmap(&self) -> &Heightmap {
        &self.map
    }

    /// The ground that it covers.
    pub fn area(&self) -> Area {
        Area::new(self.origin.xz(), self.place(self.map.cells()))
    }

    /// The x and z of a point of its grid.
    pub(super) fn place(&self, point: UVec2) -> Vec2 {
        self.origin.xz() + point.as_vec2() * self.spacing
    }

    pub(super) fn in_cells(&self, point: Vec2) -> Vec2 {
        (point - self.origin.xz()) / self.spacing
    }

    /// The cell under a point, and where in it that lies.
    pub(super) fn cell_under(&self, point: Vec2) -> Option<(UVec2, Vec2)> {
        let (point, slack) = (self.in_cells(point), 1e-3);
        let is_inside = point.cmpge(Vec2::splat(-slack)).all() && point.cmple(self.map.cells().as_vec2() + slack).all();
        is_inside.then(|| self.map.cell_of(point))
    }

    /// The first and the last point of its grid in an area.
    pub(super) fn points_in(&self, area: &Area) -> Option<(UVec2, UVec2)> {
        let low = (self.in_cells(area.min) - 1e-3).ceil().max(Vec2::ZERO);
        let high = (self.in_cells(area.max) + 1e-3).floor().min(self.map.cells().as_vec2());
        low.cmple(high).all().then(|| (low.as_uvec2(), high.as_uvec2()))
    }

    pub(super) fn touches(&self, area: &Area) -> bool {
        self.points_in(&Area::new(area.min - self.spacing, area.max + self.spacing)).is_some()
    }
}

/// A tile with those that border it, whose heights its normals need if there is to be no seam.
pub(super) struct Surroundings<'a> {
    pub tile: &'a Tile,
    neighbours: smallvec::SmallVec<[&'a Tile; 8]>,
}

impl<'a> Surroundings<'a> {
    pub fn of(tile: &'a Tile, all: impl Iterator<Item = &'a Tile>) -> Self {
        let area = tile.area();
        let others = all.filter(|other| !std::ptr::eq(*other, tile) && tile.parent.or(other.parent).is_none());
        Self { tile, neighbours: others.filter(|other| other.touches(&area)).collect() }
    }

    /// The height at a point of the tile's grid. Past the last tile, it is that of the edge, with the point there.
    fn sample(&self, point: IVec2) -> (IVec2, f32) {
        let Tile { map, origin, spacing, .. } = self.tile;
        let inside = point.clamp(IVec2::ZERO, map.cells().as_ivec2());
        let beyond = self.neighbours.iter().filter(|_| inside != point).find_map(|other| {
            let (cell, within) = other.cell_under(origin.xz() + point.as_vec2() * *spacing)?;
            Some((point, other.map.height_in(cell, within) + other.origin.y - origin.y))
        });
        beyond.unwrap_or_else(|| (inside, map.at(inside.as_uvec2())))
    }

    /// At a point of the grid, from the heights so many cells away.
    pub fn normal(&self, point: UVec2, step: u32) -> Vec3 {
        let [x, z] = [IVec2::X, IVec2::Y].map(|axis| {
            let [(from, low), (to, high)] =
                [-1, 1].map(|side| self.sample(point.as_ivec2() + axis * side * step as i32));
            (low - high) / ((to - from).element_sum() as f32 * self.tile.spacing)
        });
        Vec3::new(x, 1.0, z).normalize()
    }

    /// Smooth, as the finest level is shaded.
    pub fn normal_in(&self, cell: UVec2, within: Vec2) -> Vec3 {
        let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| self.normal(cell + corner, 1));
        on_triangles(corners, within).normalize()
    }
}
