//! Ground from height maps. It is made of the scene's own objects, so every pipeline and every effect sees it.

mod heightmap;
mod horde3d;
mod layers;
mod mesher;
mod patches;
mod quadtree;
mod tile;

use glam::{DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
pub use heightmap::Heightmap;
use heightmap::points;
pub use layers::{Layer, material};
use patches::{MOST_VIEWERS, Patches, Placed, Staleness};
use stagelight_assets::{Diagnostic, Transform};
use stagelight_core::{Feature, Frame, Hook, Registry, Setting, SettingId, SharedId};
use stagelight_scene::{Material, NodeId, Ray, Scene, SceneError};
use tile::Surroundings;
pub use tile::Tile;

use crate::common::area::Area;
use crate::common::checks::{check_count, check_numbers, require};
use crate::common::handles::Numbered;

/// The flag that a tile's material needs. It slides vertices from one level of detail to the next.
pub const TERRAIN: &str = "TERRAIN";

/// A tile that [`Terrain`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileId(u64);

/// Where a ray meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundHit {
    /// What it met.
    pub tile: TileId,
    /// Metres along the ray.
    pub distance: f32,
    /// In the world.
    pub point: Vec3,
    /// As [`Terrain::normal`] gives it.
    pub normal: Vec3,
}

/// The ground: any number of [`Tile`]s, which may come and go in any frame. Tiles meet with no seam if they have one
/// spacing, and share the row of heights along a whole side.
///
/// Queries answer for the height map itself, whatever level is drawn. Points are `(x, z)` in the world.
#[derive(Default)]
pub struct Terrain {
    tiles: Numbered<Placed>,
    patches: Patches,
    nodes: horde3d::Nodes,
    detail: SettingId,
    uniform: SharedId,
}

impl Terrain {
    /// The most tiles.
    pub const MAX_TILES: usize = 4096;
    /// The most cells of one tile that are holes.
    pub const MAX_HOLES: usize = 1 << 18;

    /// Adds a tile, on a new node.
    pub fn add(&mut self, scene: &mut Scene, tile: Tile) -> Result<TileId, SceneError> {
        check_count("tiles", self.tiles.len() + 1, Self::MAX_TILES)?;
        check_numbers("tile", tile.origin.extend(tile.spacing).to_array())?;
        require(tile.spacing > 0.0, || format!("a tile's spacing must be above 0, not {}", tile.spacing))?;
        tile.area().check()?;
        let material = scene.material(tile.material)?;
        require(material.has_flag(TERRAIN), || format!("a tile's material needs the flag {TERRAIN}"))?;
        // Sliding keeps a vertex within its patch's box.
        if material.uniform_value(Material::MAX_DISPLACEMENT).is_none() {
            scene.set_uniform(tile.material, Material::MAX_DISPLACEMENT, 0.0)?;
        }
        let node = scene.add_node("terrain", tile.parent, Transform::from_translation(tile.origin))?;
        self.outdate(&tile.area(), Staleness::Bordered);
        Ok(TileId(self.tiles.add(Placed::new(tile, node))))
    }

    /// Takes a tile out, and returns it with its edits and holes. Removing its node does that too.
    pub fn remove(&mut self, scene: &mut Scene, id: TileId) -> Result<Tile, SceneError> {
        let placed = self.tiles.remove(id.0).ok_or(SceneError::StaleHandle("tile"))?;
        placed.remove_from(scene);
        self.outdate(&placed.tile.area(), Staleness::Bordered);
        Ok(placed.tile)
    }

    /// Every tile, with the node that [`Scene::raycast`] names when it meets it. Hide that node, but do not move it.
    pub fn tiles(&self) -> impl Iterator<Item = (TileId, &Tile, NodeId)> {
        let in_world = self.tiles.iter().filter(|(_, placed)| placed.tile.parent.is_none());
        in_world.map(|(number, placed)| (TileId(*number), &placed.tile, placed.node))
    }

    /// The world's y at a point; `None` off the terrain or in a hole.
    pub fn height(&self, point: impl Into<Vec2>) -> Option<f32> {
        self.under(point.into()).map(|(tile, cell, within)| tile.origin.y + tile.map.height_in(cell, within))
    }

    /// The smooth unit normal there.
    pub fn normal(&self, point: impl Into<Vec2>) -> Option<Vec3> {
        self.under(point.into()).map(|(tile, cell, within)| self.around(tile).normal_in(cell, within))
    }

    /// The nearest point of the ground along a ray, from above or below. Rays pass through holes.
    pub fn raycast(&self, ray: Ray) -> Option<GroundHit> {
        let direction = ray.direction.try_normalize().filter(|_| ray.origin.is_finite())?.as_dvec3();
        let hits = self.tiles().filter_map(|(id, tile, _)| {
            let scale = DVec3::splat(tile.spacing.into()).with_y(1.0);
            let origin = (ray.origin.as_dvec3() - tile.origin.as_dvec3()) / scale;
            Some((tile.map.cast(origin, direction / scale, |cell| tile.holes.contains(&cell))?, id, tile))
        });
        let (distance, id, tile) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let point = (ray.origin.as_dvec3() + direction * distance).as_vec3();
        let (cell, within) = tile.map.cell_of(tile.in_cells(point.xz()));
        Some(GroundHit {
            tile: id,
            distance: distance as f32,
            point,
            normal: self.around(tile).normal_in(cell, within),
        })
    }

    /// Tries `count` random points of an area, and gives those that are on the ground, each with its normal: for grass,
    /// trees and rocks. The same seed gives the same points.
    pub fn scatter(&self, area: Area, count: usize, seed: u64) -> impl Iterator<Item = (Vec3, Vec3)> {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..count).filter_map(move |_| {
            let point = area.min + area.size() * Vec2::new(random.f32(), random.f32());
            Some((point.extend(self.height(point)?).xzy(), self.normal(point)?))
        })
    }

    /// Replaces each height in an area with what `height` makes of its point and its present y. After an error, nothing
    /// has changed.
    pub fn edit(&mut self, area: Area, height: impl Fn(Vec2, f32) -> f32) -> Result<(), SceneError> {
        area.check()?;
        let mut edits = Vec::new();
        for (index, Placed { tile, .. }) in self.in_world() {
            let Some((low, high)) = tile.points_in(&area) else { continue };
            let edited = |point| height(tile.place(point), tile.origin.y + tile.map.at(point)) - tile.origin.y;
            let heights: Vec<f32> = points(low, high).map(edited).collect();
            check_numbers("height", heights.iter().copied())?;
            edits.push((index, low, high, heights));
        }
        for (index, low, high, heights) in edits {
            self.tiles.at_mut(index).tile.map.write(low, high, &heights);
        }
        self.outdate(&area, Staleness::Edited);
        Ok(())
    }

    /// Opens or closes each cell whose middle is in an area, as `is_hole` says of that point.
    pub fn set_holes(&mut self, area: Area, is_hole: impl Fn(Vec2) -> bool) -> Result<(), SceneError> {
        area.check()?;
        let mut edits = Vec::new();
        for (index, Placed { tile, .. }) in self.in_world() {
            let half = tile.spacing / 2.0;
            let Some((low, high)) = tile.points_in(&Area::new(area.min - half, area.max - half)) else { continue };
            let is_outside = |cell: &&UVec2| cell.cmplt(low).any() || cell.cmpgt(high).any();
            let opened = points(low, high.min(tile.map.cells() - 1)).filter(|cell| is_hole(tile.place(*cell) + half));
            let holes = tile.holes.iter().filter(is_outside).copied().chain(opened).take(Self::MAX_HOLES + 1);
            let holes: rustc_hash::FxHashSet<UVec2> = holes.collect();
            require(holes.len() <= Self::MAX_HOLES, || format!("a tile can have at most {} holes", Self::MAX_HOLES))?;
            edits.push((index, holes));
        }
        for (index, holes) in edits {
            self.tiles.at_mut(index).tile.holes = holes;
        }
        self.outdate(&area, Staleness::Edited);
        Ok(())
    }

    /// Each tile that has no parent, with its index.
    fn in_world(&self) -> impl Iterator<Item = (usize, &Placed)> {
        self.tiles.values().enumerate().filter(|(_, placed)| placed.tile.parent.is_none())
    }

    fn under(&self, point: Vec2) -> Option<(&Tile, UVec2, Vec2)> {
        self.tiles().find_map(|(_, tile, _)| {
            let (cell, within) = tile.cell_under(point).filter(|(cell, _)| !tile.holes.contains(cell))?;
            Some((tile, cell, within))
        })
    }

    fn around<'a>(&'a self, tile: &'a Tile) -> Surroundings<'a> {
        Surroundings::of(tile, self.tiles.values().map(|placed| &placed.tile))
    }

    fn outdate(&mut self, area: &Area, staleness: Staleness) {
        for index in 0..self.tiles.len() {
            let placed = self.tiles.at_mut(index);
            if staleness == Staleness::Edited || placed.tile.touches(area) {
                placed.outdate(area, staleness);
            }
        }
    }
}

impl Feature for Terrain {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "terrain", "terrain_morph");
        let about = "Multiplies the distances to which each of the terrain's levels of detail reaches.";
        self.detail = registry.setting(Setting::number("terrain_detail", "1", 1.0..=4.0, about));
        self.uniform = registry.shared("terrain_viewers");
        registry.hook(Hook::Vertex, -100, "TERRAIN && MESH_UV1 && MESH_TANGENTS", "stagelight::terrain_morph::slide");
    }

    fn edit_scene(&mut self, frame: &mut Frame) {
        while let Some(&(number, _)) = { self.tiles.iter().find(|(_, placed)| !frame.scene.contains_node(placed.node)) }
        {
            self.remove(&mut frame.scene, TileId(number)).ok();
        }
        self.follow_nodes(frame);
        if self.tiles.is_empty() {
            return;
        }
        let detail = frame.settings.number(self.detail).unwrap_or(1.0);
        if let Err(cause) = self.patches.update(&mut self.tiles, detail, frame) {
            frame.report(Diagnostic::error(cause.id(), format!("a part of the terrain is not drawn: {cause}")));
        }
        let mut rows = [Vec4::new(0.0, 1e18, 0.0, detail); MOST_VIEWERS];
        for (row, viewer) in rows.iter_mut().zip(&self.patches.viewers) {
            *row = viewer.extend(detail);
        }
        rows[1].w = self.patches.viewers.len() as f32;
        frame.write_uniform(self.uniform, &rows);
    }
}
